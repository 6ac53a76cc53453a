/* The heading of a plain table: what each column holds. */
#ifndef REPORT_READ_TABLE_HEADING_H
#define REPORT_READ_TABLE_HEADING_H

#include "core/counts/counts.h"
#include "core/util/csv_reader.h"

enum table_key {
    KEY_RUN,
    KEY_PASS,
    KEY_REGION,
    KEY_PROCESS,
    KEY_THREAD,
    KEY_INTERVAL,
    KEY_EVENT,
    KEY_COUNT,
    KEY_UNIT,
    TABLE_KEY_COUNT,
};

enum table_shape {
    TABLE_ROW_A_THREAD,
    TABLE_ROW_A_COUNT,
    TABLE_ROW_AN_EVENT, /* and a column a thread */
};

struct table_heading {
    enum table_shape shape;
    size_t places[TABLE_KEY_COUNT]; /* NO_FIELD for a key that it lacks */
    enum thread_kind kind;
};

/* What a name in a table stands for. */
struct table_quantity {
    const char *event;
    const char *pmu;    /* or NULL */
    double nanoseconds; /* in one unit of a time; 0 for a count */
};

/* False if the record is no such heading. */
bool table_heading_read(const struct csv_record *record, struct table_heading *heading);
bool table_is_key(const struct table_heading *heading, size_t place);
/* `unit` may be "". The strings live in the arena. False if a time has a unit that is none. */
bool table_quantity_of(struct arena *arena, const char *name, const char *unit,
                       struct table_quantity *quantity);

#endif
