/* A pass's tables beside its counts. To add one, define a `struct profile_table`, declare it here
 * and list it in run_folder_profile.c. */
#ifndef REPORT_READ_PROFILE_TABLE_H
#define REPORT_READ_PROFILE_TABLE_H

#include "core/util/csv_text.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/run_folder/run_folder_tables.h"

enum { MAX_PLACES = 20 };
/* Places in `headings` that the functions below rely on. */
enum { OBJECT, ADDRESS, FUNCTION, FILE_NAME, LINE };
enum { REGION = 2, THREAD };

/* The `context` of a table's functions. */
struct profile_file {
    struct stored_pass_reader *reader;
    struct code_map *code;
    const char *const *headings;
    size_t places[MAX_PLACES];
    struct error *error;
};

struct profile_table {
    const char *name; /* as in pass01-rank0.NAME.csv */
    const char *headings[MAX_PLACES + 1];
    size_t required_headings; /* 0 for all; older folders lack the others */
    bool (*read_row)(void *context, const struct csv_record *row);
    size_t (*skim_rows)(void *context, const char **line); /* see stored_table.h */
    bool has_only_code;
};

extern const struct profile_table stored_loops, stored_code, stored_executed, stored_source;
extern const struct profile_table stored_samples, stored_bursts, stored_waits;
extern const struct profile_table stored_frames, stored_stacks, stored_arrays, stored_accesses;
extern const struct profile_table stored_regions, stored_nesting;

static inline const char *profile_text(const struct profile_file *file,
                                       const struct csv_record *row, size_t place)
{
    return csv_unguarded(csv_field(row, file->places[place]));
}

/* Each sets the error when it fails. */

/* The site of the row's OBJECT and ADDRESS. */
bool profile_site(const struct profile_file *file, const struct csv_record *row, uint32_t *site);
/* The site of another address in the row's OBJECT. */
bool profile_site_at(const struct profile_file *file, const struct csv_record *row,
                     const char *text, uint32_t *site);
/* The row's REGION and THREAD, which the counts file must have. */
bool profile_owner(const struct profile_file *file, const struct csv_record *row, uint32_t *region,
                   uint32_t *thread);
/* A blank field leaves `count` as it was. */
bool profile_count(const struct profile_file *file, const struct csv_record *row, size_t place,
                   uint64_t *count);
/* A blank field gives NAN. */
bool profile_figure(const struct profile_file *file, const struct csv_record *row, size_t place,
                    float *figure);

#endif
