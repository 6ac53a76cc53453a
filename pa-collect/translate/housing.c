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
                            .plan = plan};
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
    if (thread->tid == thread->process->pid && !calls_share_memory(thread->tid, creation))
        return move_into_new(translator, runner, plan);
    if (plan.number >= translator->space_count || !translator->spaces[plan.number])
        return FAIL(&translator->failure,
                    "a process ended while another was starting in its memory");
    return move_in(translator, runner, translator->spaces[plan.number]);
}

void house_leave(struct translator *translator, struct runner *runner)
{
    struct space *space = runner->space;
    if (!space)
        return;
    book_log(translator, runner, true);
    book_counters(translator, runner, true);
    if (--space->thread_count == 0)
        close_space(translator, space);
    else
        space_return_area(space, runner->area_address);
    free(runner->booked);
    free(runner->cut);
    *runner = (struct runner){.thread = runner->thread, .course = COURSE_NATIVE};
}

#endif
