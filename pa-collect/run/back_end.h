/* What the driver needs of the place where the program runs: here, here as one rank of a job, or
 * under a launcher. */
#ifndef PA_COLLECT_RUN_BACK_END_H
#define PA_COLLECT_RUN_BACK_END_H

#include "pa-collect/launch/changed_files.h"
#include "pa-collect/launch/input.h"
#include "pa-collect/run/checks.h"
#include "pa-collect/run/progress.h"
#include "pa-collect/run/time_limit.h"
#include "pa-collect/store/claim.h"
#include "pa-collect/store/folder.h"

struct collection {
    struct setup *setup;
    const struct collect_options *options;
    const struct back_end *back_end;
    struct run_info identity;
    struct collect_folder folder;
    struct progress progress;
    struct time_limit limit;
    struct replayed_input *input;
    struct file_watch *watch; /* NULL if no execution follows another */
    uint32_t watched_pass;
    struct earlier_work work;
    bool has_passes;       /* the folder holds something to report */
    bool cannot_run_again; /* the program failed when it was run again */
    int exit_status;
    struct error error;
};

/* An execution whose turn has come. */
struct turn {
    struct planned_execution planned;
    struct stored_pass earlier; /* what the folder holds of its passes, taken together */
    struct kit *kit;            /* its instruments, where it runs here */
    char *obstacle;             /* why the program is not to be measured for it, or NULL */
    bool is_jobs_obstacle;      /* every rank has it */
    uint64_t budget_ns;         /* of one that slows the program by much */
    uint64_t expected_ns;
    uint64_t start_ns;
    struct warnings warnings; /* given before it ran */
};

/* Each that returns false has set run->error. */
struct back_end {
    /* Fails if the folder holds, or is getting, passes of another run. */
    bool (*check_folder)(struct collection *run);
    /* A pass is complete if it is so on every rank. */
    bool (*look_up)(struct collection *run, uint32_t pass, struct stored_pass *stored);
    /* Keeps other collectors off the execution. It may leave `claim` NULL. */
    bool (*claim)(struct collection *run, uint32_t pass, struct claim **claim);
    /* Sets the turn's obstacle and expected time. */
    void (*judge)(struct collection *run, struct turn *turn);
    /* Stores the obstacle in place of its passes. */
    bool (*skip)(struct collection *run, struct turn *turn);
    /* Runs the program, stores the passes, and sets run->exit_status. */
    bool (*execute)(struct collection *run, struct turn *turn);
};

extern const struct back_end local_back_end;
extern const struct back_end rank_back_end;
extern const struct back_end launcher_back_end;

/* For a back end, once the program has run. Returns how many files it changed, or NOT_COUNTED if
 * they are not watched. */
uint64_t driver_note_changed_files(struct collection *run, const struct turn *turn,
                                   struct warnings *warnings);

#endif
