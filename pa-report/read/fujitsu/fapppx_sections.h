/* The sections of one pass of fapppx: which hold the threads' counts, and whether all are there. */
#ifndef REPORT_READ_FAPPPX_SECTIONS_H
#define REPORT_READ_FAPPPX_SECTIONS_H

#include "core/counts/counts.h"
#include "core/util/csv_reader.h"

/* Each level's counts are the sums of the next one's. A serial program has only the first. */
enum fapppx_level { FAPPPX_JOB, FAPPPX_PROCESS, FAPPPX_THREAD };

enum {
    FAPPPX_HALF = 4,
    FAPPPX_SLOTS = 2 * FAPPPX_HALF,
    FAPPPX_CALLS = FAPPPX_SLOTS,
    FAPPPX_VALUES
};

/* One region in one section. */
struct fapppx_entry {
    enum fapppx_level level;
    uint32_t process;
    uint32_t thread;
    uint32_t region;
    size_t line;
    bool has_half[2];
    uint64_t values[FAPPPX_VALUES];
    bool counted[FAPPPX_VALUES];
};

/* Starts as {0}. */
struct fapppx_pass {
    uint64_t mhz;
    bool has_processes; /* these two as the opening lines announce */
    bool has_threads;
    uint64_t encodings[FAPPPX_SLOTS];
    size_t slot_count;
    struct names regions;
    struct names entry_keys;
    struct fapppx_entry *entries;
    size_t entry_count;
};

/* Such as "picl0.29": the counter and the encoding, which a model has as an event's alias. */
const char *fapppx_event_name(struct arena *arena, size_t slot, uint64_t encoding);

/* The entry of the region in the section, which is made on first use. */
struct fapppx_entry *fapppx_find_entry(struct fapppx_pass *pass, const struct fapppx_entry *section,
                                       const char *region, size_t line);

/* Fills the recording, unless the pass is cut short. `last` is its last record. */
bool fapppx_record(const struct fapppx_pass *pass, struct run *run, struct recording *recording,
                   const struct csv_record *last, struct error *error);
void fapppx_pass_free(struct fapppx_pass *pass);

#endif
