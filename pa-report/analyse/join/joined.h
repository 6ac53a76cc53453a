/* A run's passes, joined on region, process and thread into one set of rows. */
#ifndef REPORT_ANALYSE_JOIN_JOINED_H
#define REPORT_ANALYSE_JOIN_JOINED_H

#include "core/counts/clock_time.h"
#include "core/counts/counts.h"
#include "core/model/model.h"

enum row_kind { ROW_THREAD, ROW_PROCESS, ROW_JOB, ROW_GROUP };
extern const char *const row_kind_names[];

/* A value's state is its basis, or one of these reasons for having none. When states meet in a
 * formula, the highest wins. */
enum absence {
    ABSENT_NOT_APPLICABLE = BASIS_SIMULATED + 1, /* to this kind of row */
    ABSENT_DIVISION_BY_ZERO,
    ABSENT_CONDITION,
    ABSENT_TOO_SHORT,     /* for groups of counters to take turns */
    ABSENT_TOO_UNCERTAIN, /* an estimate whose range is too wide to act on */
    ABSENT_NOT_COUNTED,
    ABSENT_NOT_IN_PASS,
};

static inline bool is_present(uint8_t state)
{
    return state <= BASIS_SIMULATED;
}

static inline uint8_t weaker(unsigned a, unsigned b)
{
    return (uint8_t)(a > b ? a : b);
}

struct thread {
    uint32_t process;
    uint32_t number;
    uint32_t group; /* in joined.groups */
    enum thread_role role;
    const char *name;
    enum thread_kind kind;
};

struct core_group {
    const char *node;
    uint32_t number; /* NO_INDEX if placement is unknown: then it stands for one process */
};

/* A region's rows are: the job, its core groups, then each process followed by its threads. */
struct row {
    enum row_kind kind;
    uint32_t region;
    uint32_t process; /* its rank, on process and thread rows */
    uint32_t item;    /* a thread row's thread, a group row's group */
    /* The rows that this one is a part of, or is; else NO_INDEX. */
    uint32_t job_row;
    uint32_t process_row;
    uint32_t group_row;
    uint32_t group_peer;  /* the first thread row of the same process and core group */
    uint64_t interval_ns; /* where its interval ends; 0 for the whole run */
    uint32_t whole_row;   /* on an interval's row, its like for the whole run; else NO_INDEX */
    uint32_t span; /* the rows from here on that are threads of its process, group and role; at
                      least 1 */
};

struct pass_column {
    const char *name;
    uint32_t event; /* in the model, or NO_INDEX */
    bool shares_coverage;
    uint64_t *counts; /* these two are set on thread rows, or on the row of a process that has only
                         a total */
    uint8_t *states;
    float *coverage; /* NULL unless it was multiplexed on its own; the counts are then scaled */
    bool *doubtful;  /* NULL, or for each row whether its count cannot be right */
    struct count_error *errors; /* NULL unless the counts are estimates that state theirs */
    double scale;               /* the value is the count times this */
    const char *unit;           /* of an event that the model lacks, or NULL */
    bool is_socket_wide;
    bool is_borrowed; /* its counts and states are the first pass's */
};

struct pass {
    const char *name;
    enum pass_kind kind;
    struct recording **recordings;
    uint32_t **thread_maps; /* for each recording, from its threads to the joined ones */
    bool *are_twins; /* for each recording, whether it has the rows of its like in the first pass */
    size_t recording_count;
    struct pass_column *columns;
    size_t column_count;
    struct names column_names; /* by which the join finds them */
    bool *has_row;
    bool has_all_rows; /* of threads */
    float *coverage;
    float *cycle_shares; /* NULL unless it is a group of the rotation: the part that it saw */
};

/* Totals are scaled over threads that are too short, up to this share of the weight. */
#define MOST_SHORT_SHARE 0.1

/* Groups of counters that shared one run: see rotation.h. The arrays have an item for each row. */
struct rotation {
    size_t group_count; /* 0 if each pass is a run of its own */
    double turn_ns;
    float *weights; /* the CPU time in which events count */
    float *errors;
    bool *is_short;
};

struct joined {
    struct arena arena;
    struct names regions; /* the whole program first, then by name */
    struct thread *threads;
    size_t thread_count;
    struct core_group *groups;
    size_t group_count;
    size_t process_count;
    const struct names *process_names; /* these two are the run's */
    bool has_clock_intervals;
    struct row *rows;
    size_t row_count;
    size_t whole_row_count; /* the rows of intervals follow these */
    struct pass *passes;    /* time comes from the first */
    size_t pass_count;
    struct rotation rotation;
    struct event_set *missing_passes; /* planned, or in the vendor's tool, but not in the input */
    size_t missing_pass_count;
};

/* Groups the recordings into passes, in order; refuses those of different jobs, and conflicts. */
bool passes_arrange(struct joined *joined, struct run *run, const struct model *model,
                    struct error *error);

/* Makes the rows, and moves the counts of the arranged passes onto them. */
bool join_rows(struct joined *joined, struct run *run, const struct model *model,
               struct error *error);

/* NULL if the pass lacks the event, or that is NO_INDEX. */
const struct pass_column *pass_find_column(const struct pass *pass, uint32_t event);
void pass_column_free(struct pass_column *column);
void joined_free(struct joined *joined);

enum event_scope column_scope(const struct model *model, const struct pass_column *column);
const char *column_unit(const struct model *model, const struct pass_column *column);

/* The thread's role, or ROLE_WORKER for a row that is no thread. */
static inline enum thread_role row_role(const struct joined *joined, size_t row)
{
    const struct row *key = &joined->rows[row];
    return key->kind == ROW_THREAD ? joined->threads[key->item].role : ROLE_WORKER;
}

/* THREAD_OF_PROGRAM for a row that is no thread. */
enum thread_kind row_thread_kind(const struct joined *joined, size_t row);
/* NULL if the process has only its rank. */
const char *process_name(const struct joined *joined, uint32_t rank);
/* When the row's interval ends, as a date and a time of day; NULL if it has only seconds. */
const char *row_clock_time(const struct joined *joined, const struct row *row,
                           char text[CLOCK_TIME_SIZE]);
/* Such as "process 2, thread 5". The caller frees it. */
char *row_description(const struct joined *joined, const struct model *model, size_t row);

#endif
