/* What the translator's files share: its threads, and taking them into and out of the cache. */
#ifndef PA_COLLECT_TRANSLATE_RUNNER_H
#define PA_COLLECT_TRANSLATE_RUNNER_H

#include "pa-collect/translate/space.h"
#include "pa-collect/translate/translator.h"

enum course {
    COURSE_NEW,
    COURSE_CACHE,
    COURSE_TO_CALL, /* these two are for a system call that is watched */
    COURSE_IN_CALL,
    COURSE_TO_REST, /* these two are for what is left of a call that a signal has cut short */
    COURSE_IN_REST,
    COURSE_TO_HANDLER,
    COURSE_TO_FAULT, /* it is at bytes that are no instruction that we know */
    COURSE_NATIVE,
};

/* A thread of the program. */
struct runner {
    const struct followed_thread *thread;
    struct space *space;
    uint64_t memory_number; /* the same for all threads that share their memory */
    uint64_t area_address;
    enum course course;
    enum flavour flavour;
    bool owes_stop;          /* its SIGSTOP for a trap is still to come, and has no use now */
    bool is_at_unread_code;  /* rather than at bytes that were read, in COURSE_TO_FAULT */
    struct point call_point; /* to book if a handler runs before its watched call begins */
    struct cut_call *cut;
    uint64_t *booked; /* its counters when they were last booked, or NULL for zeros */
    size_t booked_count;
    uint32_t log_taken; /* in bytes */
    uint64_t window_ns; /* spent on translating for its present window */
    bool has_full_log;  /* which is still to be taken */
};

struct translator {
    struct translator_request request;
    struct runner *runners; /* by the threads' numbers */
    size_t runner_count;
    struct space **spaces; /* by their numbers; NULL once closed */
    size_t space_count;
    uint64_t memory_count;
    struct history history;
    struct agenda agenda; /* of the latest stop */
    struct error failure;
    bool has_failed;
    bool has_seen_marks;
    uint64_t start_ns;
    uint64_t logging_ns; /* what windows have cost */
    uint64_t next_window_ns;
    size_t known_blocks; /* at the last chance of a window */
    size_t next_logger;  /* among the live threads */
};

static inline struct thread_area *area_of(const struct runner *runner)
{
    return space_area(runner->space, runner->area_address);
}

static inline bool share_memory(const struct runner *first, const struct runner *second)
{
    return first->space && second->space && first->memory_number == second->memory_number;
}

static inline bool has_housemates(const struct runner *runner)
{
    return runner->space->admits_forks && runner->space->thread_count > 1;
}

static inline void drop_agenda(struct translator *translator)
{
    translator->agenda.count = translator->agenda.done;
}

/* booking.c */
void book_counters(struct translator *translator, struct runner *runner, bool is_last);
/* What the counters missed, or counted too soon, for a thread that leaves the cache there. */
void book_point(struct translator *translator, const struct runner *runner, struct point point);
/* Hands on what is new in its log. A thread that is not logging may also `rewind`. */
void book_log(struct translator *translator, struct runner *runner, bool rewinds);

/* housing.c. These three set the translator's failure if they return false. */
bool house_program(struct translator *translator, struct runner *runner);
bool house_child(struct translator *translator, struct runner *runner,
                 const struct system_call *creation);
/* Gives a process that shares its space with others one of its own. */
bool house_apart(struct translator *translator, struct runner *runner);
/* Before it forks. */
void house_expect_fork(struct translator *translator, struct runner *runner);
/* Books all that it has, and gives up its area. */
void house_leave(struct translator *translator, struct runner *runner);

#endif
