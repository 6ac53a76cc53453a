/* One address space of the program: the memory that we share with it, and where its code lies. */
#ifndef PA_COLLECT_TRANSLATE_SPACE_H
#define PA_COLLECT_TRANSLATE_SPACE_H

#include "core/util/error.h"
#include "pa-collect/translate/cache/machine.h"
#include "pa-collect/translate/history.h"

enum { PAGE_BYTES = 4096 };

struct address_range {
    uint64_t start;
    uint64_t end;
};

struct code_range {
    struct address_range addresses;
    struct code_object *object;
    uint64_t bias;
    uint64_t inode;
    bool may_change;
    bool is_translated; /* in part */
    bool is_refused;
    const struct witness *witness;
};

/* The caller sets the first four fields, and the rest is zero. */
struct space {
    struct code_objects *objects;
    struct code_cache cache; /* only its `blocks` */
    struct space_plan plan;  /* its number; all of it, for a process that was forked */
    /* Where not every thread is traced: sets a new range's last two fields. Else NULL. */
    void (*review)(struct space *space, struct code_range *range);

    uint8_t *shared;
    int memory; /* /proc/PID/mem */
    struct code_range *ranges;
    size_t range_count;
    bool *areas_in_use; /* for those that have been made writable */
    size_t area_count;
    size_t thread_count;
    /* A forked child stays in its parent's space for as long as they have the same code and one
     * thread each. */
    bool admits_forks;
    bool has_had_forks;
    size_t unhoused_forks;     /* at least as many as are still to be seen */
    uint64_t memory_number;    /* of the process that `memory` reads */
    struct index_map foreseen; /* the history's districts that have been translated */
};

/* Each takes a stopped thread of the space. This one must be its only thread. */
bool space_open(struct space *space, pid_t tid, struct error *error);
void space_close(struct space *space);
/* Reads this thread's memory from now on, if that has another number. */
void space_turn_to(struct space *space, pid_t tid, uint64_t memory_number);
/* These two are for a thread at a trap. The first is for a new limit on the address space. */
bool space_fit_limit(struct space *space, pid_t tid, uint64_t address_limit, struct error *error);
/* Gives the program back the addresses of the areas that are not in use. */
void space_shrink(struct space *space, pid_t tid);
/* Gives it back all, once no thread will run in the cache again. */
void space_vacate(const struct space *space, pid_t tid);

/* Returns the area's address in the process, or 0. */
uint64_t space_take_area(struct space *space, pid_t tid, struct error *error);
struct thread_area *space_area(const struct space *space, uint64_t address);
void space_return_area(struct space *space, uint64_t address);

enum finding { FOUND, FOUND_NO_CODE, FOUND_NO_ROOM };

enum { MOST_FRAGMENTS_AHEAD = 128 };

/* What has been read of the program since a trap. */
struct source_window {
    uint64_t start;
    size_t length;
    uint8_t bytes[4 * MOST_SOURCE_BYTES];
};

/* Code that a thread may need soon. */
struct agenda {
    struct space *space;
    pid_t tid;
    enum flavour flavour;
    struct successor items[MOST_FRAGMENTS_AHEAD];
    size_t count;
    size_t done;
    struct source_window window;
};

struct destination {
    uint64_t address; /* the program's, and then its translation's */
    enum flavour flavour;
    bool is_looked_up;
    const struct history *history; /* these two may be NULL */
    struct agenda *agenda;         /* gets what there was no time for */
};

/* NULL if there is no code. It lasts until the next is found. */
struct code_range *space_find_range(struct space *space, pid_t tid, uint64_t address);
/* Translates the code there, unless that is done. */
enum finding space_find(struct space *space, pid_t tid, struct destination *destination);
/* Translates a little of it while the thread runs. False if nothing is left. It is void once the
 * space is closed or has forgotten anything. */
bool agenda_advance(struct agenda *agenda);

bool space_has_ours_in(const struct space *space, struct address_range range);
bool space_has_changeable_code(const struct space *space);
bool space_has_code_in(const struct space *space, struct address_range range);
/* Once the range has been mapped, unmapped or protected anew. */
void space_forget(struct space *space, struct address_range range);

#endif
