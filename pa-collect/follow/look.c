/* What a thread has used, for one that cannot be stopped and read at its end. */
#include <errno.h>

#include "pa-collect/follow/watcher.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/mpi_threads.h"

#define YOUNG_NS (200 * MILLISECOND_NS)
#define LONGEST_LOOK_NS SECOND_NS
/* /proc brings a running thread's CPU time up to date at the scheduler's tick. */
#define USUAL_TICK_NS (4 * MILLISECOND_NS)
/* A look stands for a thread only if it covers this much of its CPU time. */
#define ENOUGH_COVERAGE 0.9

enum { AGE_PER_LOOK = 64 }; /* so the last look misses little of a long life */
enum usage_counter { USAGE_CPU_TIME, USAGE_PAGE_FAULTS, USAGE_COUNTERS };

static const struct counter_list usage_counters = {
    .items = {{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK},
              {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS}},
    .count = USAGE_COUNTERS,
};

static void look_at_process(struct following *following, struct followed_process *process)
{
    char *program = proc_task_program(process->pid);
    process->is_protected |= !program && errno == EACCES;
    followed_process_set_program(process, program);
    thread_table_note_code_files(following->table, process->pid);
}

bool look_fully(struct following *following, struct followed_thread *thread)
{
    struct watched_thread *seen = watched(following, thread);
    const uint64_t now_ns = clock_now_ns();
    const uint64_t age_ns = amount_less(now_ns, thread->start_ns);
    seen->next_look_ns =
        now_ns + amount_min(amount_max(SHORTEST_LOOK_NS, age_ns / AGE_PER_LOOK), LONGEST_LOOK_NS);
    struct followed_process *process = thread->process;
    if (!thread->is_mpi_helper && age_ns < YOUNG_NS)
        thread->is_mpi_helper = mpi_threads_include(process->pid, thread->tid);
    struct task_reading reading;
    if (!proc_task_read(process->pid, thread->tid, &reading))
        return false;
    if (seen->is_final && thread->tid != process->pid)
        return !reading.has_exited;
    /* Its process must stay in the table until a scan has found the threads that go on. */
    if (seen->is_polled && reading.has_exited && reading.has_siblings &&
        process->live_threads == 1) {
        following->watcher->needs_scan = true;
        return true;
    }
    followed_thread_update(thread, &reading);
    seen->looked_ns = now_ns;
    seen->is_final = reading.has_exited;
    thread->polled = !reading.has_exited;
    if (reading.has_exited)
        return false;
    if (thread->tid == process->pid && (seen->is_polled || following->news_gaps))
        look_at_process(following, process);
    if (following->stream && perf_stream_cover(following->stream, reading.cpu)) {
        following->news_gaps++;
        following->watcher->needs_scan = true;
    }
    return true;
}

bool look_as_due(struct following *following, struct followed_thread *thread)
{
    const struct watched_thread *seen = watched(following, thread);
    struct task_usage now;
    if (clock_now_ns() >= seen->next_look_ns || seen->is_final)
        return look_fully(following, thread);
    if (seen->usage)
        return true;
    /* With no counters, all that it does after the last look is lost. */
    if (!proc_task_read_times(thread->process->pid, thread->tid, &now))
        return look_fully(following, thread);
    thread->usage.cpu_ns = amount_less(now.cpu_ns, thread->overhead.cpu_ns);
    thread->usage.run_queue_ns = amount_less(now.run_queue_ns, thread->overhead.run_queue_ns);
    thread->polled = true;
    return true;
}

static uint64_t counted_cpu_ns(const struct watched_thread *seen)
{
    uint64_t counts[USAGE_COUNTERS];
    struct counter_times times;
    const bool is_counted = seen->usage && counter_group_read(seen->usage, counts, &times);
    return is_counted ? counts[USAGE_CPU_TIME] : 0;
}

uint64_t look_at_cpu_time(const struct watched_thread *seen)
{
    return seen->earlier_cpu_ns + counted_cpu_ns(seen);
}

bool look_may_use_perf(const struct following *following, const struct followed_thread *thread)
{
    return following->stream && !thread->process->is_protected;
}

void look_open_counters(struct following *following, struct followed_thread *thread)
{
    struct watched_thread *seen = watched(following, thread);
    if (seen->usage || !look_may_use_perf(following, thread))
        return;
    if (!thread->started) {
        seen->usage = counter_group_open_at_exec(&usage_counters, thread->tid);
        return;
    }
    struct task_reading state;
    if (proc_task_read_state(thread->process->pid, thread->tid, &state))
        seen->earlier_faults = amount_less(state.usage.page_faults, thread->overhead.page_faults);
    struct task_usage times = {0};
    const uint64_t age_ns = amount_less(clock_now_ns(), thread->start_ns);
    const bool has_times = proc_task_read_times(thread->process->pid, thread->tid, &times);
    const uint64_t cpu_ns = amount_less(times.cpu_ns, thread->overhead.cpu_ns);
    seen->earlier_cpu_ns = cpu_ns;
    seen->usage = counter_group_open(&usage_counters, thread->tid);
    /* /proc lags only for a thread that is on a CPU. Its state there is the same while it waits for
     * one, but then its counter stands still. */
    if (has_times && counted_cpu_ns(seen) > 0)
        seen->earlier_cpu_ns = amount_max(
            cpu_ns, amount_min(amount_less(age_ns, times.run_queue_ns), cpu_ns + USUAL_TICK_NS));
}

void look_back(struct following *following, struct followed_thread *thread)
{
    struct watched_thread *seen = watched(following, thread);
    uint64_t counts[USAGE_COUNTERS];
    struct counter_times times;
    const bool is_counted = seen->usage && counter_group_read(seen->usage, counts, &times);
    counter_group_close(seen->usage);
    seen->usage = NULL;
    if (!is_counted || seen->is_final)
        return;
    struct task_usage *usage = &thread->usage;
    const uint64_t looked_cpu_ns = amount_or_zero(usage->cpu_ns);
    uint64_t cpu_ns = amount_max(seen->earlier_cpu_ns + counts[USAGE_CPU_TIME], looked_cpu_ns);
    /* perf's clock runs on while a hypervisor has the CPU, and the scheduler's does not. */
    if (seen->looked_ns)
        cpu_ns = amount_min(cpu_ns, looked_cpu_ns + USUAL_TICK_NS +
                                        amount_less(thread->end_ns, seen->looked_ns));
    /* perf leaves out the faults taken in system calls, and what /proc said is old. */
    const uint64_t faults = amount_max(seen->earlier_faults + counts[USAGE_PAGE_FAULTS],
                                       amount_or_zero(usage->page_faults));
    thread->polled = !seen->looked_ns || cpu_ns - looked_cpu_ns > SHORTEST_LOOK_NS + USUAL_TICK_NS;
    if (thread->polled && (double)looked_cpu_ns < ENOUGH_COVERAGE * (double)cpu_ns)
        *usage = task_usage_unknown;
    usage->cpu_ns = cpu_ns;
    usage->page_faults = faults;
}
