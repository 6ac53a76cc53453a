#include "pa-collect/translate/visit.h"

#ifdef HAVE_TRANSLATOR

#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>

/* One that comes back from being stuck in the kernel may find the program's own mappings there. */
static bool is_last_in_space(const struct translator *translator, const struct runner *runner)
{
    for (const struct runner *each = translator->runners;
         each < translator->runners + translator->runner_count; each++)
        if (each != runner && share_memory(each, runner) && each->course != COURSE_NATIVE)
            return false;
    return runner->space && runner->course != COURSE_NATIVE && !runner->thread->ended;
}

/* The registers are the program's. */
static void go_native(struct visit *visit)
{
    struct runner *runner = visit->runner;
    if (visit->is_in_no_call && is_last_in_space(visit->translator, runner))
        space_vacate(runner->space, visit->tid);
    runner->course = COURSE_NATIVE;
    registers_set_area(&visit->registers, 0);
    visit->has_changed = true;
}

void visit_give_up(struct visit *visit)
{
    visit->translator->has_failed = visit->stop->wants_release = true;
    go_native(visit);
}

void visit_give_up_because(struct visit *visit, const char *cause)
{
    error_set(&visit->translator->failure, "%s", cause);
    visit_give_up(visit);
}

void visit_give_up_unless_killed(struct visit *visit)
{
    siginfo_t news;
    if (ptrace(PTRACE_GETSIGINFO, visit->tid, NULL, &news) == 0 &&
        news.si_code >> 8 != PTRACE_EVENT_EXIT)
        visit_give_up(visit);
    else
        visit->runner->course = COURSE_NATIVE;
}

static bool is_in_cache(const struct visit *visit)
{
    const struct space *space = visit->runner->space;
    return space && code_cache_holds(&space->cache, registers_address(&visit->registers));
}

struct point visit_step_out(struct visit *visit)
{
    struct runner *runner = visit->runner;
    visit->has_changed = true;
    return machine_leave(&runner->space->cache, area_of(runner), &visit->registers);
}

void visit_leave(struct visit *visit)
{
    struct runner *runner = visit->runner;
    if (runner->course == COURSE_TO_CALL)
        book_point(visit->translator, runner, runner->call_point);
    if (!is_in_cache(visit))
        return;
    runner->owes_stop |= machine_has_trapped(&runner->space->cache, &visit->registers);
    book_point(visit->translator, runner, visit_step_out(visit));
}

bool visit_is_trap(const struct visit *visit)
{
    return !visit->stop->event && visit->stop->signal == SIGSTOP && is_in_cache(visit) &&
           machine_has_trapped(&visit->runner->space->cache, &visit->registers);
}

bool visit_has_stepped(const struct visit *visit)
{
    const enum course course = visit->runner->course;
    siginfo_t news;
    return (course == COURSE_TO_HANDLER || course == COURSE_TO_FAULT) && !visit->stop->event &&
           visit->stop->signal == SIGTRAP &&
           ptrace(PTRACE_GETSIGINFO, visit->tid, NULL, &news) == 0 && news.si_code > 0 &&
           news.si_code != SI_KERNEL;
}

bool visit_pays_stop(const struct visit *visit)
{
    const bool pays =
        !visit->stop->event && visit->stop->signal == SIGSTOP && visit->runner->owes_stop;
    visit->runner->owes_stop &= !pays;
    return pays;
}

void visit_swallow_signal(struct visit *visit)
{
    visit->stop->delivered = 0;
    visit->is_in_no_call = true;
}

void visit_end_cut_call(struct visit *visit)
{
    struct runner *runner = visit->runner;
    cut_call_finish(runner->cut, visit->tid);
    runner->cut = NULL;
    runner->course = COURSE_CACHE;
    registers_read(visit->tid, &visit->registers);
    registers_jump(&visit->registers, registers_address(&visit->registers));
    visit->has_changed = true;
}

/* What is left of a transfer that the stop has cut short. The registers are its own call's after.
 */
static struct cut_call_part *take_rest(struct visit *visit, size_t *count)
{
    struct runner *runner = visit->runner;
    if (runner->course == COURSE_IN_REST && visit->stop->is_at_call)
        visit->is_in_no_call &= cut_call_advance(runner->cut, visit->tid);
    else if (runner->course == COURSE_CACHE && visit->is_in_no_call)
        runner->cut = cut_call_continue(visit->tid);
    *count = 0;
    if (!runner->cut)
        return NULL;
    struct cut_call_part *parts =
        visit->is_in_no_call ? cut_call_list_rest(runner->cut, visit->tid, count) : NULL;
    visit_end_cut_call(visit);
    return parts;
}

void visit_release(struct visit *visit)
{
    struct runner *runner = visit->runner;
    const bool was_trap = visit_is_trap(visit);
    const bool was_step = visit_has_stepped(visit);
    if (was_step && runner->course == COURSE_TO_HANDLER)
        machine_mend_frame(visit->tid, &visit->registers);
    if (was_trap || visit_pays_stop(visit) || was_step)
        visit_swallow_signal(visit);
    size_t part_count;
    struct cut_call_part *parts = take_rest(visit, &part_count);
    visit_leave(visit);
    runner->owes_stop &= !was_trap;
    if (part_count > 0)
        machine_finish_alone(visit->tid, machine_call_place(&runner->space->cache), parts,
                             part_count, &visit->registers);
    free(parts);
    go_native(visit);
}

#endif
