#include "pa-collect/burst/bursts.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ptrace.h>

#include "pa-collect/burst/intake.h"
#include "pa-collect/burst/odometer.h"
#include "pa-collect/burst/schedule.h"
#include "pa-collect/burst/timing.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/translate/excursion.h"
#include "pa-collect/translate/fitness.h"

#ifdef HAVE_TRANSLATOR

#define BURST_NS MILLISECOND_NS
#define LONG_BURST_NS (3 * MILLISECOND_NS)
#define SLIGHT_DRAG 0.1
#define LONGEST_WINDOW_NS (8 * MILLISECOND_NS)
#define LONGEST_TRANSLATING_NS (4 * MILLISECOND_NS)
/* A process must have worked this long before it is worth a cache of its own. */
#define PROVING_NS (15 * MILLISECOND_NS)
/* A thread that took this long to get a CPU for its stop could hold the collector up as long. */
#define STARVING_NS (30 * MILLISECOND_NS)
#define RELEASE_TIMEOUT_NS SECOND_NS
#define YOUTH_NS SECOND_NS
#define DYING_NS (SECOND_NS / 4) /* from a process's end to its parent's SIGCHLD */
#define SPARE_CPUS 0.7

enum { MOST_TRIED = 4, MOST_GUESTS = 256 };
/* A window in code that is still being translated would cost most, and tell least. */
enum { SETTLED_LEGS = 4 };

struct visited_thread {
    uint64_t unseen_ns; /* sampled since its last burst */
    uint64_t usual_ns;  /* the same, smoothed over its latest bursts */
    uint64_t tried_ns;
};

struct visited_process {
    struct guest *guest;
    struct address_range code; /* of its latest guest, whose samples may still come */
    uint64_t sampled_ns;       /* since its exec */
    bool is_refused;
};

struct bursts {
    struct bursts_request request;
    struct burst_record record;
    struct schedule schedule;
    struct visited_thread *threads; /* both by number */
    size_t thread_count;
    struct visited_process *processes;
    size_t process_count;
    size_t guest_count;
    uint64_t sampled_ns;
    const char *obstacle;
    struct brief_stop stop;
    uint64_t asked_ns;
    struct followed_thread *asked; /* to stop, and not yet let go; or NULL */
};

/* One thread's stay. */
struct turn {
    struct followed_thread *thread;
    struct excursion excursion;
    struct task_reading before;
    struct task_reading after;
    uint64_t start_ns;
    uint32_t context;
};

struct bursts *bursts_new(const struct bursts_request *request)
{
    struct bursts *bursts = allocate(1, sizeof *bursts);
    bursts->request = *request;
    bursts->obstacle = "the program ran its own code for too short a time";
    burst_record_init(&bursts->record);
    schedule_init(&bursts->schedule);
    return bursts;
}

void bursts_free(struct bursts *bursts)
{
    if (!bursts)
        return;
    for (size_t i = 0; i < bursts->process_count; i++)
        guest_close(bursts->processes[i].guest);
    burst_record_free(&bursts->record);
    schedule_free(&bursts->schedule);
    free(bursts->threads);
    free(bursts->processes);
    free(bursts);
}

static struct visited_thread *thread_of(struct bursts *bursts, const struct followed_thread *thread)
{
    while (bursts->thread_count <= thread->number)
        (void)APPEND(bursts->threads, bursts->thread_count);
    return &bursts->threads[thread->number];
}

static struct visited_process *process_of(struct bursts *bursts,
                                          const struct followed_thread *thread)
{
    while (bursts->process_count <= thread->process->number)
        (void)APPEND(bursts->processes, bursts->process_count);
    return &bursts->processes[thread->process->number];
}

bool bursts_hold_address(struct bursts *bursts, const struct followed_thread *thread,
                         uint64_t address)
{
    const struct visited_process *process = bursts ? process_of(bursts, thread) : NULL;
    return process && address >= process->code.start && address < process->code.end;
}

bool bursts_claim_sample(struct bursts *bursts, const struct followed_thread *thread,
                         uint64_t address, uint64_t weight_ns)
{
    if (!bursts)
        return false;
    struct visited_process *process = process_of(bursts, thread);
    if (bursts_hold_address(bursts, thread, address))
        return true;
    thread_of(bursts, thread)->unseen_ns += weight_ns;
    process->sampled_ns += weight_ns;
    bursts->sampled_ns += weight_ns;
    return false;
}

static void close_guest(struct bursts *bursts, struct visited_process *process)
{
    bursts->guest_count -= process->guest != NULL;
    guest_close(process->guest);
    process->guest = NULL;
    process->sampled_ns = 0;
}

/* The thread that has run longest since its last burst, of those not tried in this turn. */
static struct followed_thread *choose(struct bursts *bursts, uint64_t now_ns)
{
    const struct thread_table *table = bursts->request.following->table;
    struct followed_thread *chosen = NULL;
    uint64_t most_ns = 0;
    for (size_t i = 0; i < table->live_count; i++) {
        struct followed_thread *thread = table->live[i];
        const struct visited_process *process = process_of(bursts, thread);
        const struct visited_thread *visited = thread_of(bursts, thread);
        const bool is_open =
            process->guest || (process->sampled_ns * bursts->schedule.eagerness >= PROVING_NS &&
                               bursts->guest_count < MOST_GUESTS);
        if (is_open && !process->is_refused &&
            visited->unseen_ns + (bursts->schedule.eagerness > 1) > most_ns &&
            visited->tried_ns != now_ns && followed_process_may_be_stopped(thread->process)) {
            chosen = thread;
            most_ns = visited->unseen_ns;
        }
    }
    return chosen;
}

static void refuse(struct bursts *bursts, struct visited_process *process, const char *obstacle)
{
    bursts->obstacle = obstacle;
    process->is_refused = true;
    close_guest(bursts, process);
}

/* The kernel keeps even an ignored SIGCHLD for a traced thread. If that one is stopped it wakes
 * another, whose epoll_wait() then fails. Most children that end at all do so young. */
static bool may_lose_child(const struct thread_table *table, const struct followed_process *process,
                           uint64_t now_ns)
{
    for (size_t i = table->process_count; process->live_threads > 1 && i-- > 0;) {
        const struct followed_process *other = table->processes[i];
        if (other->main->start_ns + YOUTH_NS < now_ns)
            break;
        if (other->parent == process &&
            (other->live_threads > 0 || other->main->end_ns + DYING_NS > now_ns))
            return true;
    }
    return false;
}

static void ask(struct bursts *bursts)
{
    struct following *following = bursts->request.following;
    following_catch_up(following);
    for (size_t i = 0; i < bursts->process_count; i++)
        if (bursts->processes[i].guest && following->table->processes[i]->live_threads == 0)
            close_guest(bursts, &bursts->processes[i]);
    const uint64_t now_ns = clock_now_ns();
    struct followed_thread *thread;
    for (size_t tries = 0; tries < MOST_TRIED && (thread = choose(bursts, now_ns)); tries++) {
        const pid_t pid = thread->process->pid;
        struct visited_thread *visited = thread_of(bursts, thread);
        struct task_reading reading;
        visited->tried_ns = now_ns;
        if (may_lose_child(following->table, thread->process, now_ns) ||
            !proc_task_read_state(pid, thread->tid, &reading) || !reading.is_running) {
            visited->unseen_ns /= 2; /* so that sleepers do not keep the turn from others */
            continue;
        }
        /* Even a stop would be in the way of a leak checker. */
        const char *obstacle =
            process_of(bursts, thread)->guest ? NULL : fitness_for_memory(thread->tid);
        if (obstacle) {
            refuse(bursts, process_of(bursts, thread), obstacle);
            return;
        }
        if (process_of(bursts, thread)->guest)
            guest_prepare_log(process_of(bursts, thread)->guest, bursts->record.window_bytes);
        bursts->asked_ns = clock_now_ns();
        bursts->stop = (struct brief_stop){
            .pid = pid, .tid = thread->tid, .is_our_child = pid == following->child->pid};
        if (brief_stop_request(&bursts->stop))
            bursts->asked = thread;
        else if (errno == EPERM)
            bursts->obstacle = "the program may not be traced, or a debugger holds it";
        return;
    }
}

/* NULL unless the stopped thread may go into translated code now. */
static struct guest *admit(struct bursts *bursts, struct turn *turn)
{
    const struct followed_thread *thread = turn->thread;
    struct visited_process *process = process_of(bursts, thread);
    struct registers *registers = &turn->excursion.registers;
    if (thread->ended || turn->start_ns - bursts->asked_ns > STARVING_NS ||
        !brief_stop_is_plain(&bursts->stop) || !registers_read(thread->tid, registers) ||
        registers_last_call(registers).number >= 0 ||
        ptrace(PTRACE_SETOPTIONS, thread->tid, NULL, PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL))
        return NULL;
    const char *obstacle = fitness_for_burst(thread->tid, registers);
    if (!obstacle && !process->guest && !(obstacle = fitness_for_memory(thread->tid))) {
        process->guest =
            guest_open(bursts->request.objects, &bursts->record.blocks, thread, &obstacle);
        bursts->guest_count += process->guest != NULL;
    } else if (!obstacle && !guest_check(process->guest, thread)) {
        close_guest(bursts, process);
        process->code = (struct address_range){0};
    }
    if (obstacle)
        refuse(bursts, process, obstacle);
    if (process->guest) {
        const struct code_cache *cache = guest_cache(process->guest);
        process->code = (struct address_range){cache->address, cache->address + cache->bytes};
    }
    return process->guest;
}

static bool read_usage(const struct followed_thread *thread, struct task_reading *reading)
{
    return proc_task_read_times(thread->process->pid, thread->tid, &reading->usage) &&
           proc_task_read_state(thread->process->pid, thread->tid, reading);
}

/* On this node, so far. */
static double count_busy_cpus(const struct bursts *bursts)
{
    return (double)(bursts->sampled_ns * bursts->request.following->collectors) /
           (double)(clock_now_ns() - bursts->schedule.start_ns);
}

static bool has_spare_cpu(const struct bursts *bursts)
{
    return bursts->request.cpus - count_busy_cpus(bursts) > SPARE_CPUS;
}

/* Where translated code is hardly slower, a longer burst costs little more, and meets more loops.
 * In a team it would favour the end of each parallel loop, where the last thread runs alone. */
static uint64_t next_length_ns(const struct burst_record *record,
                               const struct followed_thread *thread)
{
    const struct burst *last =
        record->burst_count ? &record->bursts[record->burst_count - 1] : NULL;
    return last && thread->process->live_threads == 1 && timing_expected_drag(last) < SLIGHT_DRAG
               ? LONG_BURST_NS
               : BURST_NS;
}

/* False if it ran no translated code, or has died. */
static bool travel(struct bursts *bursts, struct turn *turn)
{
    const struct followed_thread *thread = turn->thread;
    struct excursion *excursion = &turn->excursion;
    struct burst_record *record = &bursts->record;
    if (!read_usage(thread, &turn->before)) {
        bursts->obstacle = "this kernel does not keep a thread's exact CPU time in /proc";
        return false;
    }
    const bool is_window =
        record->simulator && record->burst_count > 0 &&
        record->bursts[record->burst_count - 1].legs <= SETTLED_LEGS &&
        schedule_wants_window(&bursts->schedule, registers_address(&excursion->registers));
    excursion->flavour = is_window ? FLAVOUR_LOGGING : FLAVOUR_COUNTING;
    excursion->length_ns = is_window ? LONGEST_WINDOW_NS : next_length_ns(record, thread);
    excursion->longest_ns = excursion->length_ns + LONGEST_TRANSLATING_NS;
    excursion->may_work_ahead = has_spare_cpu(bursts);
    if (is_window)
        guest_start_log(excursion->guest, record->window_bytes);
    if (region_service_has_regions(bursts->request.regions))
        region_service_context(bursts->request.regions, thread, clock_now_ns(), &turn->context);
    odometer_start(record->odometer, (uint32_t)thread->number, thread->tid,
                   turn->before.usage.cpu_ns);
    if (!excursion_make(excursion) || !read_usage(thread, &turn->after))
        return false;
    const bool is_burst = !is_window && excursion->legs > 0;
    odometer_stop(record->odometer, (uint32_t)thread->number, thread->tid, turn->after.usage.cpu_ns,
                  is_burst ? (uint32_t)record->burst_count : NO_INDEX);
    if (excursion->legs == 0)
        bursts->obstacle = "the program runs code that it makes as it goes, as a JIT does";
    return excursion->legs > 0;
}

/* The simulator's time holds the program up only if it has no CPU to spare. */
static uint64_t take_window(struct bursts *bursts, const struct turn *turn,
                            struct tally_group group)
{
    const uint64_t start_ns = clock_thread_cpu_ns();
    const uint32_t collectors = bursts->request.following->collectors;
    const double busy_cpus = count_busy_cpus(bursts);
    const uint32_t processes =
        collectors * (uint32_t)fmin((double)bursts->guest_count, ceil(busy_cpus / collectors));
    intake_window(&bursts->record, turn->excursion.guest,
                  (struct window){group, (uint32_t)turn->thread->process->number,
                                  turn->after.usage.cpu_ns - turn->before.usage.cpu_ns,
                                  turn->after.resident_bytes, processes, fmax(1, busy_cpus), NULL,
                                  0});
    return has_spare_cpu(bursts) ? 0 : clock_thread_cpu_ns() - start_ns;
}

/* Returns by how much the turn has held the program up. */
static uint64_t take_in(struct bursts *bursts, const struct turn *turn, uint64_t held_ns)
{
    struct followed_thread *thread = turn->thread;
    struct visited_thread *visited = thread_of(bursts, thread);
    const struct task_usage *before = &turn->before.usage;
    const struct task_usage *after = &turn->after.usage;
    const uint64_t cpu_ns = after->cpu_ns - before->cpu_ns;
    const uint64_t faults = after->page_faults - before->page_faults;
    const uint64_t own_faults = guest_claim_faults(turn->excursion.guest, faults);
    const uint64_t stopped_ns =
        amount_less(held_ns, cpu_ns + after->run_queue_ns - before->run_queue_ns);
    const struct tally_group group = {(uint32_t)thread->number, turn->context};
    thread->overhead.page_faults += own_faults;
    thread->measuring_stopped_ns += stopped_ns;
    bursts->request.exempt(bursts->request.owner, thread, cpu_ns);
    if (turn->excursion.flavour == FLAVOUR_LOGGING)
        return stopped_ns + cpu_ns + take_window(bursts, turn, group);
    visited->usual_ns =
        visited->usual_ns ? (7 * visited->usual_ns + visited->unseen_ns) / 8 : visited->unseen_ns;
    intake_burst(&bursts->record, turn->excursion.guest,
                 (struct burst){.group = group,
                                .process = (uint32_t)thread->process->number,
                                .legs = turn->excursion.legs,
                                .page_faults = faults,
                                .cpu_ns = cpu_ns,
                                .length_ns = turn->excursion.length_ns,
                                .stands_for_ns = amount_max(visited->usual_ns, BURST_NS)});
    visited->unseen_ns = 0;
    return stopped_ns +
           timing_expected_cost_ns(&bursts->record.bursts[bursts->record.burst_count - 1]);
}

static void serve(struct bursts *bursts)
{
    enum stop_state state = brief_stop_poll(&bursts->stop);
    if (state == STOP_REACHED) {
        struct turn turn = {
            .thread = bursts->asked, .excursion.stop = &bursts->stop, .start_ns = clock_now_ns()};
        turn.excursion.guest = admit(bursts, &turn);
        const bool has_travelled = turn.excursion.guest && travel(bursts, &turn);
        state = brief_stop_release(&bursts->stop);
        uint64_t held_ns = clock_now_ns() - turn.start_ns;
        turn.thread->overhead.context_switches += 1 + turn.excursion.legs;
        if (has_travelled)
            held_ns = take_in(bursts, &turn, held_ns);
        else
            schedule_try_again(&bursts->schedule);
        schedule_charge(&bursts->schedule, held_ns, turn.excursion.flavour == FLAVOUR_LOGGING);
    }
    if (state == STOP_OVER)
        bursts->asked = NULL;
}

uint64_t bursts_poll(struct bursts *bursts, bool may_begin)
{
    if (!bursts)
        return FOREVER_NS;
    if (!bursts->schedule.start_ns || bursts->sampled_ns == 0)
        bursts->schedule.start_ns = clock_now_ns();
    if (!bursts->asked && !may_begin)
        return MILLISECOND_NS;
    if (!bursts->asked && schedule_take_turn(&bursts->schedule))
        ask(bursts);
    if (!bursts->asked)
        return amount_less(bursts->schedule.due_ns, clock_now_ns());
    serve(bursts);
    /* A burst takes in the SIGCHLD of others too, who must now look for their news. */
    return bursts->asked ? MILLISECOND_NS : 0;
}

void bursts_stop(struct bursts *bursts)
{
    if (!bursts || !bursts->asked)
        return;
    brief_stop_hurry(&bursts->stop);
    const uint64_t deadline_ns = clock_now_ns() + RELEASE_TIMEOUT_NS;
    while (brief_stop_await(&bursts->stop, deadline_ns) == STOP_REACHED &&
           brief_stop_release(&bursts->stop) != STOP_OVER)
        continue;
    bursts->asked = NULL;
}

struct burst_summary bursts_summary(const struct bursts *bursts)
{
    if (!bursts)
        return (struct burst_summary){0};
    return (struct burst_summary){bursts->record.burst_count ? &bursts->record : NULL,
                                  bursts->obstacle};
}

#endif
