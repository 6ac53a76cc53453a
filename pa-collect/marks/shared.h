/* The collector's side of the table. The program can write anywhere in it, so each record is copied
 * out, and its place and kind are checked, before it is believed. */
#ifndef PA_COLLECT_MARKS_SHARED_H
#define PA_COLLECT_MARKS_SHARED_H

#include "pa-region/table.h"

struct shared_table {
    struct table_header *header; /* NULL while it is closed */
    struct table_settings settings;
    int descriptor;
};

/* It is smaller than settings->bytes if a limit asks for that. False, with errno, on failure. */
bool shared_table_open(struct shared_table *table, const struct table_settings *settings);
/* Accepts one that is {0}. */
void shared_table_close(struct shared_table *table);
bool shared_table_is_intact(const struct shared_table *table);

/* Adds a region with these problems, before any process has the table. NULL if it is full. */
struct table_text *shared_table_add_region(const struct shared_table *table, const char *name,
                                           uint32_t problems);

/* NULL unless a record of that size can be there. */
void *shared_table_at(const struct shared_table *table, uint64_t offset, size_t bytes);
/* Copies a record that starts with a node of this kind. */
bool shared_table_copy(const struct shared_table *table, uint64_t offset, enum node_kind kind,
                       void *copy, size_t bytes);
/* A NODE_TEXT or NODE_REGION made printable, for the caller to free; NULL if it is damaged. */
char *shared_table_text(const struct shared_table *table, uint64_t offset, enum node_kind kind);

/* The context that a stack had at a time. */
enum log_answer { LOG_FOUND, LOG_TOO_EARLY, LOG_OVERWRITTEN };
enum log_answer shared_table_context_at(const struct shared_table *table,
                                        const struct table_stack *stack, uint64_t time_ns,
                                        table_offset *context);
/* Takes a context's innermost region, and leaves the rest. Returns 0 when there is no more. */
table_offset shared_table_next_region(const struct shared_table *table, table_offset *context);

#endif
