/* Counts as a reader finds them: no formula, and no join between files. */
#ifndef CORE_COUNTS_COUNTS_H
#define CORE_COUNTS_COUNTS_H

#include "core/counts/basis.h"
#include "core/counts/profile.h"
#include "core/counts/region_nesting.h"
#include "core/counts/run_folder.h"
#include "core/util/memory.h"
#include "core/util/names.h"

#define WHOLE_PROGRAM "all"

/* A share or ratio that a tool printed is kept in the column printed.NAME, multiplied by its row's
 * weight. So rows add up as counts do, and the quotient of two sums is a weighted mean. */
#define PRINTED_PREFIX "printed."
#define PRINTED_WEIGHT_EVENT "printed_weight"

/* Half the error range of an estimated count, as a part of it. */
struct count_error {
    float whole;
    float common; /* the part of that which all estimates of the row share */
};

struct count_column {
    const char *event; /* a name or a code, as the file has it */
    /* A core type, or one box of an uncore unit; may be NULL. The join adds up a recording's
     * columns of one event on different PMUs. */
    const char *pmu;
    const char *unit; /* NULL for a count */
    double scale;     /* the value is the count times this; 1 at first */
    enum basis basis;
    bool shares_coverage; /* a hardware counter, which ran for the row's coverage only */
    bool is_timing;       /* a time or a system count, which holds for an undisturbed run only */
    bool is_socket_wide;  /* with other jobs' part; counted only on the rows that read it */
    bool unsupported;     /* the tool said that the machine cannot count it */
    uint64_t *counts;     /* these have an item for each row */
    bool *counted;
    float *coverage;            /* NULL, or see column_set_scaled() */
    struct count_error *errors; /* NULL unless the counts are estimates that state theirs */
};

/* What a row's counts belong to. From THREAD_CORE on, it may have run several threads at once. */
enum thread_kind {
    THREAD_OF_PROGRAM,
    THREAD_CPU,
    THREAD_CORE,
    THREAD_DIE,
    THREAD_SOCKET,
    THREAD_NODE,
    THREAD_UNNAMED, /* all of a process: only the `all` rows are reported */
};
extern const char *const thread_kind_names[];

/* Unknown numbers are NO_INDEX. */
struct recorded_thread {
    uint32_t process;
    uint32_t order;   /* of creation, within its process and pass */
    uint32_t creator; /* the creator's `order` */
    uint32_t ordinal; /* under that creator; with it, the thread's identity across passes */
    uint32_t omp;     /* the number that it keeps in the report */
    uint32_t group;
    enum thread_role role;
    const char *name;
    const char *node;
    enum thread_kind kind;
};

struct recorded_row {
    uint32_t region; /* in the recording's regions */
    uint32_t thread; /* in the recording's threads; NO_INDEX for a total of process `part` */
    uint32_t line;
    uint64_t interval_ns; /* where its interval ends; 0 for the whole run */
    float coverage;       /* share of the time in which the hardware counters ran */
};

/* A figure as another tool printed it. No formula reads it, and it is never added up. */
struct quote {
    const char *group; /* the group or event with which it was printed; may be "" */
    const char *name;  /* with its unit */
    double value;
    uint32_t row;     /* in the recording; once that is joined, in the run, or NO_INDEX */
    bool is_doubtful; /* a count that it may be made of cannot be right */
};

enum pass_status { PASS_COMPLETE, PASS_PARTIAL, PASS_FAILED };
extern const char *const pass_status_names[];

/* A property that all passes of one job share. */
struct job_trait {
    const char *name;
    const char *value;
    uint32_t line;
};

enum counting_tool {
    TOOL_OTHER,
    TOOL_PA_COLLECT,
    TOOL_PERF,
    TOOL_LIKWID_PERFCTR,
    TOOL_LIKWID_MPIRUN,
    TOOL_PAPI,
    TOOL_TABLE,
};

enum kernel_events { KERNEL_UNSTATED, KERNEL_LEFT_OUT, KERNEL_COUNTED };

/* What made the counts, and what it can see. */
struct count_source {
    enum counting_tool tool;
    enum kernel_events kernel; /* whether the hardware events include the kernel's work */
    bool is_kernel_unseen;     /* CPU time comes from cycles that leave the kernel out */
    bool is_general_tool;      /* as perf is: no timers or samples tell spinning from work */
    bool counts_idle;          /* CPU time includes idle time */
};

/* A count is not scaled up from fewer turns on the counters than this. */
enum { FEWEST_TURNS = 4 };

/* One file's part of one pass. */
struct recording {
    const char *path;
    uint32_t line;       /* of the heading above its counts */
    uint32_t pass;       /* from 1; 0 if only its events tell which pass it is */
    const char *name;    /* of a numbered pass, if the input has a better one than its number */
    uint32_t part;       /* tells the files of one pass apart: the rank */
    uint32_t part_count; /* how many the pass should have; 0 if unknown */
    enum pass_kind kind;
    enum pass_status status;
    const char *other_work; /* what shows that it did other work than the first pass, or NULL */
    bool is_system_wide;    /* it counts whole CPUs, whatever ran on them, and not one program */
    bool is_of_one_run;     /* it shares one run of the program with the other such passes */
    uint64_t turn_ns;       /* then, how long a group keeps the counters */
    const char *collect_options; /* pa-collect's for the same plan, each after a blank; or NULL */
    struct count_source source;
    const char *command; /* these two are "", or the very strings that `facts` holds */
    const char *folder;
    const char *exit_status; /* unless it is complete */
    const char *started;
    const char *hidden_digest; /* of its command, if a value is hidden there; else "" */
    struct job_trait *traits;
    size_t trait_count;
    struct run_info facts;      /* for people: what ran, and where */
    struct run_info details;    /* for people: how it was measured */
    struct run_info parameters; /* the model's, as the file states them */

    struct names regions;
    struct recorded_thread *threads;
    size_t thread_count;
    bool borrows_threads;
    struct recorded_row *rows;
    size_t row_count;
    struct count_column *columns;
    size_t column_count;
    struct quote *quotes;
    size_t quote_count;
    struct names quoted_words;
    struct profile profile;
};

/* NOTE_PARTIAL is kept as a warning with `is_partial`. NOTE_ADVICE ends in a command to paste. */
enum note_kind { NOTE_WARNING, NOTE_PARTIAL, NOTE_MISSING_PASS, NOTE_REMARK, NOTE_ADVICE };

struct note {
    enum note_kind kind;
    const char *text;
    bool is_partial; /* the warning says that the figures cover only a part, so it leads the report
                      */
};

/* What the user tells the readers. */
struct read_options {
    bool is_hexadecimal; /* counts are, though nothing in the file marks them */
    bool is_anonymous;   /* no note may quote a command */
    bool has_period;     /* else a reader merges intervals where there are too many */
    int64_t period;      /* seconds by the clock into which intervals are merged; 0 for none */
};

/* Starts as {0}. Its strings live in its arena. */
struct run {
    struct arena arena;
    const char *label;
    const char *model_name;              /* if the input names a built-in model */
    const char *model_folder;            /* if the input holds the user's model files */
    const char *machine;                 /* else "key: value" lines, for model_detect() */
    const char *no_counters;             /* why no hardware event was counted, or NULL */
    const char *skipped[PASS_EXACT + 1]; /* why the pass of a kind gave nothing, or NULL */
    const char *failed_rerun; /* why a pass was lost to a failure of the program, or NULL */
    const char *no_bands;     /* why samples could not be given bands, or NULL */
    const char *no_stacks;    /* why it has no call stacks, or NULL */
    const char *no_bursts;    /* why no burst estimated the instructions, or NULL */
    struct read_options options;
    struct text buffer;          /* for one file after another, while they are read */
    void *gathered;              /* a reader's, until its `finish` */
    struct names process_names;  /* by rank, where processes have names, as systems do */
    struct names doubted_events; /* of a PMU with dead events, those that could not be proven */
    struct names hosts;       /* those that notes and facts may name, besides the threads' nodes */
    bool has_clock_intervals; /* they end at a local time since 1970, not one since the start */
    struct code_map code;
    struct region_nesting nesting;
    struct run_info region_places; /* a region's name to "FILE:LINE" */
    struct run_info plan;       /* pass number to event names, for the passes that were planned */
    uint64_t planned_passes;    /* of all kinds; 0 if the input does not say */
    struct names stored_passes; /* the numbers of those that it has, skipped ones too */
    struct recording **recordings;
    size_t recording_count;
    struct note *notes;
    size_t note_count;
    struct name_map note_places;
    struct name_map imported_passes; /* by which other tools' recordings are numbered */
    struct run *next;                /* where an input holds several runs */
};

/* A printable copy that lives as long as the run. */
const char *run_text(struct run *run, const char *text);
/* The same note is kept once. */
void run_note(struct run *run, enum note_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
struct recording *run_add_recording(struct run *run, const char *path);
/* Moves the recordings, notes and machine of `part` into the run, and frees the rest of it. */
void run_absorb(struct run *run, struct run *part);
/* The run that follows, which is made on first use. */
struct run *run_next(struct run *run);
/* Frees those that follow too. */
void run_free(struct run *run);

/* Add every column before the first row. A new row has nothing counted. */
struct count_column *recording_add_column(struct recording *recording, const char *event);
struct recorded_row *recording_add_row(struct recording *recording, const char *region,
                                       uint32_t thread, size_t line);
/* A thread, CPU or socket that is known by its number, and keeps it. Returns its place in the
 * recording's threads. `name` is its label, and must live as long as the run. */
uint32_t recording_add_thread(struct recording *recording, uint32_t process, enum thread_kind kind,
                              uint32_t number, const char *name);
/* For an event that was multiplexed on its own: the count is already scaled to the whole time, and
 * the counter ran for this share of it. Call it once the row exists. */
void column_set_scaled(const struct recording *recording, struct count_column *column, size_t row,
                       float coverage);
/* Copies its words. One that is not finite is left out. */
void recording_add_quote(struct recording *recording, struct quote quote);
void recording_add_trait(struct recording *recording, const char *name, const char *value,
                         size_t line);
/* Sets a fact, and returns the value as it is kept. */
const char *recording_add_fact(struct recording *recording, const char *title, const char *value);
/* Whether pa-collect made it. */
bool recording_is_own(const struct recording *recording);
/* Frees its threads, and uses the same ones of another recording of the run. */
void recording_borrow_threads(struct recording *recording, const struct recording *lender);
/* Frees the counts and their rows, once they have been copied. */
void recording_drop_counts(struct recording *recording);

#endif
