/* What to do at each stop of a thread. */
#include "pa-collect/translate/visit.h"

#ifdef HAVE_TRANSLATOR

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

#include "core/util/memory.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/cut_call.h"
#include "pa-collect/os/signal_handlers.h"
#include "pa-collect/translate/calls.h"
#include "pa-region/engine.h"

#define DEAREST_WINDOW_NS (15 * MILLISECOND_NS)

/* The kernel's codes for a call that is to start again. */
enum { FIRST_RESTART = 512, LAST_RESTART = 516 };

static const char *const causes[] = {
    [UNSUPPORTED_SEGMENT] = "the program uses the gs register, which counting needs",
    [UNSUPPORTED_TRANSFER] = "the program makes a far jump, or a 32-bit system call",
    [UNSUPPORTED_STEPPING] = "the program steps through its own instructions"};

struct translator *translator_new(const struct translator_request *request)
{
    struct translator *translator = allocate(1, sizeof *translator);
    translator->request = *request;
    translator->start_ns = clock_now_ns();
    return translator;
}

void translator_free(struct translator *translator)
{
    if (!translator)
        return;
    for (size_t i = 0; i < translator->runner_count; i++)
        free(translator->runners[i].booked);
    for (size_t i = 0; i < translator->space_count; i++) {
        if (translator->spaces[i])
            space_close(translator->spaces[i]);
        free(translator->spaces[i]);
    }
    history_free(&translator->history);
    free(translator->runners);
    free(translator->spaces);
    free(translator);
}

const char *translator_failure(const struct translator *translator)
{
    return translator->has_failed ? translator->failure.text : NULL;
}

bool translator_has_seen_marks(const struct translator *translator)
{
    return translator->has_seen_marks;
}

/* The registers are the program's. */
static void enter(struct visit *visit, bool is_looked_up)
{
    struct runner *runner = visit->runner;
    if (registers_are_stepping(&visit->registers)) {
        visit_give_up_because(visit, causes[UNSUPPORTED_STEPPING]);
        return;
    }
    struct translator *translator = visit->translator;
    struct destination destination = {registers_address(&visit->registers), runner->flavour,
                                      is_looked_up, NULL, NULL};
    /* A window is over too soon to gain by either. */
    if (runner->flavour == FLAVOUR_COUNTING || translator->request.logging == LOGGING_ALL) {
        destination.history = &translator->history;
        destination.agenda = &translator->agenda;
    }
    const uint64_t start_ns = clock_now_ns();
    const enum finding finding = space_find(runner->space, visit->tid, &destination);
    if (runner->flavour == FLAVOUR_LOGGING)
        runner->window_ns += 2 * (clock_now_ns() - start_ns); /* with the trap */
    if (finding == FOUND_NO_ROOM) {
        visit_give_up_because(visit,
                              "the program has run more code than there is room to translate");
        return;
    }
    runner->course = finding == FOUND ? COURSE_CACHE : COURSE_TO_FAULT;
    runner->is_at_unread_code = finding != FOUND;
    area_of(runner)->gate = GATE_OPEN;
    registers_jump(&visit->registers, destination.address);
    registers_set_area(&visit->registers, runner->area_address);
    visit->has_changed = true;
}

/* It then comes to the same call again. The new cache takes the place of the one that it is in. */
static void move_out(struct visit *visit, const struct trap *trap)
{
    struct registers in_own_code = visit->registers;
    registers_pass_call(&in_own_code);
    registers_write(visit->tid, &in_own_code);
    book_point(visit->translator, visit->runner, trap->point);
    if (house_apart(visit->translator, visit->runner))
        enter(visit, false);
    else
        visit_give_up_unless_killed(visit);
}

static void review_call(struct visit *visit, const struct trap *trap)
{
    struct translator *translator = visit->translator;
    struct runner *runner = visit->runner;
    const struct system_call call = registers_next_call(&visit->registers);
    if (runner->space->admits_forks && calls_need_own_space(runner->space, visit->tid, &call)) {
        if (has_housemates(runner)) {
            move_out(visit, trap);
            return;
        }
        runner->space->admits_forks = false;
    }
    area_of(runner)->gate = GATE_IN_CALL;
    switch (calls_review(runner->space, visit->tid, &call, &translator->failure)) {
    case VERDICT_PASS:
        registers_jump(&visit->registers, runner->space->cache.address + trap->argument);
        break;
    case VERDICT_WATCH:
        runner->course = COURSE_TO_CALL;
        runner->call_point = trap->point;
        if (call.number == SYS_execve || call.number == SYS_execveat) /* while its regions last */
            book_counters(translator, runner, false);
        if (calls_fork(visit->tid, &call))
            house_expect_fork(translator, runner);
        break;
    case VERDICT_REFUSE:
        registers_refuse_call(&visit->registers, ENOSYS);
        enter(visit, false);
        break;
    case VERDICT_GIVE_UP:
        if (!has_housemates(runner)) /* in case its last thread cannot vacate the space */
            space_shrink(runner->space, visit->tid);
        visit_give_up(visit);
        break;
    }
}

static void book_before_mark(struct visit *visit)
{
    struct translator *translator = visit->translator;
    const bool is_for_all = registers_mark(&visit->registers) == ENGINE_PROCESS;
    struct runner *first = is_for_all ? translator->runners : visit->runner;
    translator->has_seen_marks = true;
    for (struct runner *each = first; each < first + (is_for_all ? translator->runner_count : 1);
         each++) {
        if (!share_memory(each, visit->runner))
            continue;
        book_counters(translator, each, false);
        book_log(translator, each, false);
    }
}

static void end_log(struct visit *visit)
{
    struct runner *runner = visit->runner;
    if (visit->translator->request.logging == LOGGING_ALL) {
        book_log(visit->translator, runner, true);
        return;
    }
    runner->flavour = FLAVOUR_COUNTING;
    runner->has_full_log = true;
    visit->translator->logging_ns += runner->window_ns;
    runner->window_ns = 0;
}

/* What it has translated stays, so a later window gets further. */
static bool is_window_too_dear(const struct visit *visit)
{
    return visit->translator->request.logging == LOGGING_WINDOWS &&
           visit->runner->window_ns > DEAREST_WINDOW_NS;
}

static void take_trap(struct visit *visit)
{
    struct runner *runner = visit->runner;
    struct code_cache *cache = &runner->space->cache;
    struct trap trap = cache->traps[area_of(runner)->trap % cache->trap_count];
    visit_step_out(visit);
    runner->owes_stop = false; /* a SIGCONT has discarded that one */
    if (trap.reason == TRAP_CALL) {
        review_call(visit, &trap);
        return;
    }
    if (trap.reason == TRAP_MARK) {
        trap.point.done_bytes += (uint16_t)trap.argument;
        registers_jump(&visit->registers, trap.point.address + trap.argument);
    }
    book_point(visit->translator, runner, trap.point);
    /* Bytes that are no instruction may be one by the next time. */
    if (trap.reason == TRAP_UNSUPPORTED)
        machine_unlink(cache, code_cache_fragment(cache, trap.point.address, runner->flavour));
    if (trap.reason == TRAP_STALE)
        machine_unlink(cache, trap.argument);
    if (trap.reason == TRAP_MARK)
        book_before_mark(visit);
    if (trap.reason == TRAP_LOG_FULL || is_window_too_dear(visit))
        end_log(visit);
    if (trap.reason != TRAP_UNSUPPORTED)
        enter(visit, trap.reason == TRAP_LOOKUP);
    else if (trap.argument == UNSUPPORTED_UNKNOWN)
        runner->course = COURSE_TO_FAULT;
    else
        visit_give_up_because(visit, causes[trap.argument]);
}

static void take_call_stop(struct visit *visit)
{
    struct runner *runner = visit->runner;
    if (runner->course == COURSE_TO_CALL) {
        runner->course = COURSE_IN_CALL;
        runner->call_point = (struct point){0};
        return;
    }
    const struct system_call call = registers_last_call(&visit->registers);
    const int64_t result = registers_result(&visit->registers);
    if (call.number >= 0 && -result >= FIRST_RESTART && -result <= LAST_RESTART) {
        runner->course = COURSE_TO_CALL;
        return;
    }
    if (runner->space)
        calls_conclude(runner->space, &call, result);
    if (runner->space || house_program(visit->translator, runner))
        enter(visit, false);
    else
        visit_give_up_unless_killed(visit);
}

/* The SIGSTOP of the next trap would discard it. Each thread stops for us when one is sent. */
static bool has_blocked_continue(const struct visit *visit)
{
    const enum signal_hold hold = signal_find_hold(visit->tid, SIGCONT);
    const struct translator *translator = visit->translator;
    for (const struct runner *each = translator->runners;
         hold == HOLD_SHARED && each < translator->runners + translator->runner_count; each++)
        if (each->space && each->thread->process == visit->runner->thread->process &&
            signal_find_hold(each->thread->tid, SIGCONT) == HOLD_NONE)
            return false;
    return hold != HOLD_NONE;
}

static void take_interrupt(struct visit *visit)
{
    struct runner *runner = visit->runner;
    const struct system_call call = registers_last_call(&visit->registers);
    if (runner->course == COURSE_NEW) {
        if (house_child(visit->translator, runner, &call))
            enter(visit, false);
        else
            visit_give_up_unless_killed(visit);
    } else if (visit->stop->signal == SIGTRAP && has_blocked_continue(visit)) {
        visit_release(visit);
        runner->owes_stop = false; /* the SIGCONT came later, and has discarded it */
        visit_give_up_because(visit,
                              "the program has blocked a SIGCONT, which counting would discard");
    } else if (runner->course == COURSE_CACHE && area_of(runner)->gate == GATE_STOP_WANTED &&
               call.number < 0 && visit->stop->signal == SIGTRAP) {
        visit_leave(visit);
        runner->flavour = FLAVOUR_LOGGING;
        enter(visit, false);
    }
}

/* The kernel builds the handler's frame from the program's own registers, and a step then stops at
 * the handler's first instruction. A fault is moved back too, for the sake of a core file. */
static void deliver(struct visit *visit)
{
    const int signal = visit->stop->signal;
    siginfo_t news = {0};
    ptrace(PTRACE_GETSIGINFO, visit->tid, NULL, &news);
    const bool is_fault =
        news.si_code > 0 && (signal == SIGSEGV || signal == SIGBUS || signal == SIGILL ||
                             signal == SIGFPE || signal == SIGTRAP);
    if (!is_fault && !signal_has_handler(visit->tid, signal)) {
        if (visit->runner->course == COURSE_CACHE)
            visit->runner->cut = cut_call_continue(visit->tid);
        if (visit->runner->cut)
            visit->runner->course = COURSE_TO_REST;
        return;
    }
    const uint64_t place = registers_address(&visit->registers);
    visit_leave(visit);
    const uint64_t own_place = registers_address(&visit->registers);
    if (is_fault && (uintptr_t)news.si_addr == place) {
        memcpy(&news.si_addr, &own_place, sizeof own_place);
        ptrace(PTRACE_SETSIGINFO, visit->tid, NULL, &news);
    }
    visit->runner->course = COURSE_TO_HANDLER;
}

static void take_step(struct visit *visit)
{
    if (visit->runner->course == COURSE_TO_HANDLER) {
        machine_mend_frame(visit->tid, &visit->registers);
        enter(visit, false);
    } else if (visit->runner->is_at_unread_code) {
        visit_give_up_because(visit,
                              "the program keeps its code from being read, as by PR_SET_DUMPABLE");
    } else {
        error_set(&visit->translator->failure,
                  "the program has an instruction that cannot be decoded, before 0x%" PRIx64
                  "; build it for an older CPU, or Cyclebook with a newer Zydis",
                  registers_address(&visit->registers));
        visit_give_up(visit);
    }
}

static void take_signal(struct visit *visit)
{
    if (visit_is_trap(visit)) {
        visit_swallow_signal(visit);
        take_trap(visit);
    } else if (visit_pays_stop(visit)) {
        visit_swallow_signal(visit);
    } else if (visit_has_stepped(visit)) {
        visit_swallow_signal(visit);
        take_step(visit);
    } else {
        deliver(visit);
    }
}

/* A signal that does nothing to the program alone cuts a traced thread's transfer short, so the
 * rest is moved by further calls. Returns whether the stop needs nothing else. */
static bool mend_cut_call(struct visit *visit)
{
    const struct trace_stop *stop = visit->stop;
    struct runner *runner = visit->runner;
    const bool has_returned = stop->is_at_call && runner->course == COURSE_IN_REST;
    const bool goes_on =
        has_returned ? cut_call_advance(runner->cut, visit->tid)
                     : stop->event != PTRACE_EVENT_EXIT &&
                           !(stop->delivered && signal_has_handler(visit->tid, stop->delivered));
    if (goes_on) {
        runner->course = stop->is_at_call && !has_returned ? COURSE_IN_REST : COURSE_TO_REST;
        return true;
    }
    visit_end_cut_call(visit);
    return stop->is_at_call;
}

static void take_stop(struct visit *visit)
{
    const struct trace_stop *stop = visit->stop;
    struct runner *runner = visit->runner;
    visit->is_in_no_call =
        stop->is_at_call ? runner->course == COURSE_IN_CALL || runner->course == COURSE_IN_REST
                         : stop->event == PTRACE_EVENT_STOP && stop->signal == SIGTRAP;
    if (runner->cut && !stop->is_release && mend_cut_call(visit))
        return;
    if (stop->event == PTRACE_EVENT_EXEC) {
        house_leave(visit->translator, runner);
        runner->course = COURSE_IN_CALL;
    }
    if (stop->is_release) {
        visit_release(visit);
    } else if (stop->event == PTRACE_EVENT_EXIT) {
        visit_leave(visit);
        visit->has_changed = false;
    } else if (runner->course == COURSE_NATIVE) {
        return;
    } else if (stop->is_at_call) {
        take_call_stop(visit);
    } else if (stop->event == PTRACE_EVENT_STOP) {
        take_interrupt(visit);
    } else if (!stop->event) {
        take_signal(visit);
    }
}

void translator_steer(struct translator *translator, struct trace_stop *stop)
{
    static const enum resumption resumptions[COURSE_NATIVE + 1] = {
        [COURSE_TO_CALL] = RESUME_TO_CALL,     [COURSE_IN_CALL] = RESUME_TO_CALL,
        [COURSE_TO_REST] = RESUME_TO_CALL,     [COURSE_IN_REST] = RESUME_TO_CALL,
        [COURSE_TO_HANDLER] = RESUME_ONE_STEP, [COURSE_TO_FAULT] = RESUME_ONE_STEP};
    const struct followed_thread *thread = stop->thread;
    while (translator->runner_count <= thread->number) {
        const enum course course = translator->runner_count ? COURSE_NEW : COURSE_NATIVE;
        APPEND(translator->runners, translator->runner_count)->course = course;
    }
    struct visit visit = {.translator = translator,
                          .runner = &translator->runners[thread->number],
                          .stop = stop,
                          .tid = thread->tid};
    visit.runner->thread = thread;
    drop_agenda(translator);
    if (visit.runner->space && stop->event != PTRACE_EVENT_EXEC)
        space_turn_to(visit.runner->space, thread->tid, visit.runner->memory_number);
    errno = 0;
    if (registers_read(thread->tid, &visit.registers))
        take_stop(&visit);
    else if (errno == 0 && !stop->is_release)
        visit_give_up_because(&visit, "the program runs 32-bit code");
    if (visit.has_changed)
        registers_write(thread->tid, &visit.registers);
    stop->resumption = resumptions[visit.runner->course];
    stop->must_return = visit.runner->owes_stop;
}

bool translator_work_ahead(struct translator *translator)
{
    return !translator->has_failed && agenda_advance(&translator->agenda);
}

/* One that goes on has been released, or is stuck in the kernel and may yet need its area. */
void translator_note_end(struct translator *translator, const struct followed_thread *thread)
{
    if (thread->number < translator->runner_count && !thread->partial)
        house_leave(translator, &translator->runners[thread->number]);
}

#endif
