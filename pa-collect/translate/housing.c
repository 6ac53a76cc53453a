/* Giving each new program and thread its memory, and taking that back. */
#include "pa-collect/translate/runner.h"

#ifdef HAVE_TRANSLATOR

#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/translate/calls.h"

static void close_space(struct translator *translator, struct space *space)
{
    translator->spaces[space->plan.number] = NULL;
    drop_agenda(translator);
    history_learn(&translator->history, &space->cache, space->plan.number);
    space_close(space);
    free(space);
}

static bool move_in(struct translator *translator, struct runner *runner, struct space *space)
{
    runner->area_address = space_take_area(space, runner->thread->tid, &translator->failure);
    if (!runner->area_address) {
        if (space->thread_count == 0)
            close_space(translator, space);
        return false;
    }
    runner->space = space;
    runner->memory_number = space->memory_number;
    runner->flavour =
        translator->request.logging == LOGGING_ALL ? FLAVOUR_LOGGING : FLAVOUR_COUNTING;
    space->thread_count++;
    return true;
}

static bool move_into_new(struct translator *translator, struct runner *runner,
                          struct space_plan plan)
{
    plan.number = translator->space_count;
    struct space *space = allocate(1, sizeof *space);
    translator->spaces =
        reallocate(translator->spaces, translator->space_count + 1, sizeof(struct space *));
    translator->spaces[translator->space_count++] = space;
    *space = (struct space){.objects = translator->request.objects,
                            .cache.blocks = translator->request.blocks,
                            .plan = plan,
                            .memory_number = translator->memory_count++};
    if (!space_open(space, runner->thread->tid, &translator->failure)) {
        close_space(translator, space);
        return false;
    }
    calls_list_reviewed(space->cache.tables);
    return move_in(translator, runner, space);
}

bool house_program(struct translator *translator, struct runner *runner)
{
    return move_into_new(translator, runner, (struct space_plan){0});
}

bool house_apart(struct translator *translator, struct runner *runner)
{
    struct space *space = runner->space;
    const struct space_plan plan = space->plan;
    house_leave(translator, runner);
    history_learn(&translator->history, &space->cache, plan.number);
    return move_into_new(translator, runner, plan);
}

/* A child that is not housed yet has the code of the time of its fork. Code that differs between
 * processes would be translated anew at each turn. */
void house_expect_fork(struct translator *translator, struct runner *runner)
{
    struct space *space = runner->space;
    if (!space->admits_forks)
        space->admits_forks = space->thread_count == 1 && space->unhoused_forks == 0 &&
                              !space_has_changeable_code(space);
    space->unhoused_forks++;
    if (!space->admits_forks) {
        book_counters(translator, runner, false);
        history_learn(&translator->history, &space->cache, space->plan.number);
    }
}

static bool house_fork(struct translator *translator, struct runner *runner, struct space_plan plan,
                       struct space *parents)
{
    if (parents)
        parents->unhoused_forks--;
    if (!parents || !parents->admits_forks || parents->thread_count == parents->plan.area_count)
        return move_into_new(translator, runner, plan);
    parents->has_had_forks = true;
    space_turn_to(parents, runner->thread->tid, translator->memory_count++);
    return move_in(translator, runner, parents);
}

/* Its creator may have ended already, so the child itself is asked. */
bool house_child(struct translator *translator, struct runner *runner,
                 const struct system_call *creation)
{
    const struct followed_thread *thread = runner->thread;
    uint64_t words[sizeof(struct space_plan) / sizeof(uint64_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (syscall(SYS_ptrace, PTRACE_PEEKDATA, thread->tid, TABLES_ADDRESS + i * sizeof *words,
                    &words[i]) != 0)
            return FAIL(&translator->failure, "a process keeps its memory from being read");
    const struct space_plan plan = {words[0], words[1], words[2], words[3]};
    struct space *space =
        plan.number < translator->space_count ? translator->spaces[plan.number] : NULL;
    if (thread->tid == thread->process->pid && !calls_share_memory(thread->tid, creation))
        return house_fork(translator, runner, plan, space);
    if (!space)
        return FAIL(&translator->failure,
                    "a process ended while another was starting in its memory");
    return move_in(translator, runner, space);
}

void house_leave(struct translator *translator, struct runner *runner)
{
    struct space *space = runner->space;
    if (!space)
        return;
    book_log(translator, runner, true);
    book_counters(translator, runner, true);
    /* A thread that it has just made may not have had its first stop yet. */
    const bool has_heir = runner->thread->ended && runner->thread->process->live_threads > 0;
    if (--space->thread_count == 0 && !has_heir)
        close_space(translator, space);
    else
        space_return_area(space, runner->area_address);
    free(runner->booked);
    free(runner->cut);
    *runner = (struct runner){.thread = runner->thread, .course = COURSE_NATIVE};
}

#endif
