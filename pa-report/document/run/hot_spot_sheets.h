/* What the sheets of hot spots, source and disassembly share. */
#ifndef REPORT_DOCUMENT_RUN_HOT_SPOT_SHEETS_H
#define REPORT_DOCUMENT_RUN_HOT_SPOT_SHEETS_H

#include "pa-report/document/run/sheets.h"

/* How many of a kind's hottest spots a sheet lists for the Nth hot region; 0 past the first few. */
size_t listed_spot_count(const struct composer *composer, size_t region, enum spot_kind kind);

/* Such as "solve.c:41", "solve" or "libm.so.6+0x1f40". */
const char *describe_spot(const struct composer *composer, enum spot_kind kind,
                          const struct spot *spot);
/* Such as "Load wait 82%", or "". */
const char *describe_largest_band(const struct composer *composer, const double *bands);
/* For the Nth of the sampled bands, as a share of a place's time. */
void add_sampled_band_column(const struct composer *composer, struct table *table, size_t index);
struct cell sampled_band_cell(double percent);

/* To the row of a site's source line, or of its instruction; NULL if no sheet shows it. */
const struct link *link_to_source(const struct composer *composer, uint32_t site);
const struct link *link_to_line(const struct composer *composer, const char *file, uint32_t line);
const struct link *link_to_instruction(const struct composer *composer, uint32_t site);
/* "" if the run does not hold it. */
const char *source_text(const struct composer *composer, uint32_t site);

/* Why there is no sheet of source or of disassembly, in sentences that follow a space; or "". */
const char *describe_missing_code(const struct composer *composer);

/* A heading and a short table of the hottest of a kind, for a page. */
void add_hottest(const struct composer *composer, struct sheet *sheet, size_t region,
                 enum spot_kind kind, size_t most);
/* Gives each place its hottest lines. Call it once the sheets that they link to are composed. */
void add_place_details(const struct composer *composer);
/* What was sampled and selected, in a sentence. */
const char *describe_samples(const struct composer *composer);

#endif
