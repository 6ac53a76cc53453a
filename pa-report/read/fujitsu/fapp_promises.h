/* What one record of fapp's says that others must hold. A cut between lines shows only so. */
#ifndef REPORT_READ_FAPP_PROMISES_H
#define REPORT_READ_FAPP_PROMISES_H

#include "core/counts/counts.h"
#include "core/util/csv_reader.h"

struct row_sums {
    uint64_t calls;
    uint64_t counts; /* of all other columns, modulo 2^64 */
    bool has_blank;
};

/* Of a process in a region. */
struct promise {
    uint32_t process;
    uint32_t region; /* NO_INDEX for any */
    size_t line;
    struct row_sums stated;
    struct row_sums threads;
    bool found;
};

/* Starts as {0}. */
struct promises {
    struct names regions;
    struct number_set keys;
    struct promise *items;
    uint32_t
        latest[2]; /* for a region, and for any: rows come in order, so this spares most look-ups */
};

/* Finds it, or adds it. The address holds until the next call. */
struct promise *promises_find(struct promises *promises, uint32_t process, uint32_t region);
/* Fails at the `last` record if threads are missing, and warns if they do not add up. */
bool promises_check(const struct promises *promises, struct run *run, const struct csv_record *last,
                    struct error *error);
void promises_free(struct promises *promises);

#endif
