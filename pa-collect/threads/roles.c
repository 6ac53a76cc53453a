#include "pa-collect/threads/roles.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/program.h"

/* What doing nothing costs: a command's start, a shell's, and creating one thread. */
#define TRIVIAL_COMMAND_NS (10 * MILLISECOND_NS)
#define TRIVIAL_SHELL_NS (50 * MILLISECOND_NS)
#define START_NS (2 * MILLISECOND_NS)
#define CREATION_NS (200 * MICROSECOND_NS)

/* A tenth is small; a twentieth is negligible. */
enum { SMALL = 10, NEGLIGIBLE = 20 };

static const char *const wrapper_names[] = {
    "sh",      "ash",   "dash",    "bash",   "ksh",  "ksh93",   "mksh",
    "zsh",     "csh",   "bsd-csh", "tcsh",   "fish", "busybox", "time",
    "timeout", "xargs", "flock",   "setsid", "sudo", "make",    NULL};

struct process_summary {
    uint64_t cpu_ns;
    uint64_t family_cpu_ns;  /* with its descendants */
    uint64_t program_cpu_ns; /* of all the processes of its program */
    bool has_children;
    bool is_helper;
};

static uint64_t life_of(const struct followed_process *process)
{
    return process->main->end_ns - process->main->start_ns;
}

static const char *program_of(const struct followed_process *process)
{
    return process->program ? process->program : "";
}

static bool is_wrapper_name(const char *program)
{
    /* Without ptrace, a short script is known only by its own name. */
    return program && (word_index(program_base_name(program), wrapper_names) >= 0 ||
                       ends_with_any_case(program, ".sh"));
}

static bool is_wrapper(const struct followed_process *process,
                       const struct process_summary *summaries)
{
    return summaries[process->number].has_children && is_wrapper_name(process->program);
}

static void add_up_programs(const struct thread_table *table, struct process_summary *summaries)
{
    struct names programs = {0};
    uint64_t *totals = allocate(table->process_count, sizeof *totals);
    for (size_t i = 0; i < table->process_count; i++)
        totals[names_add(&programs, program_of(table->processes[i]))] += summaries[i].cpu_ns;
    for (size_t i = 0; i < table->process_count; i++)
        summaries[i].program_cpu_ns =
            totals[names_find(&programs, program_of(table->processes[i]))];
    free(totals);
    names_free(&programs);
}

static struct process_summary *summarise(const struct thread_table *table)
{
    struct process_summary *summaries = allocate(table->process_count, sizeof *summaries);
    for (size_t i = 0; i < table->thread_count; i++)
        summaries[table->threads[i]->process->number].cpu_ns +=
            followed_thread_cpu_ns(table->threads[i]);
    for (size_t i = table->process_count; i-- > 0;) {
        const struct followed_process *parent = table->processes[i]->parent;
        summaries[i].family_cpu_ns += summaries[i].cpu_ns;
        if (parent) {
            summaries[parent->number].family_cpu_ns += summaries[i].family_cpu_ns;
            summaries[parent->number].has_children = true;
        }
    }
    add_up_programs(table, summaries);
    return summaries;
}

/* A process of the busiest program that is no wrapper; where all are trivial, the one that lived
 * longest. */
static const struct followed_process *find_real_program(const struct thread_table *table,
                                                        const struct process_summary *summaries)
{
    const struct followed_process *busiest = NULL;
    const struct followed_process *oldest = NULL;
    for (size_t i = 0; i < table->process_count; i++) {
        const struct followed_process *process = table->processes[i];
        if (is_wrapper(process, summaries))
            continue;
        if (!busiest || summaries[i].program_cpu_ns > summaries[busiest->number].program_cpu_ns)
            busiest = process;
        if (!oldest || life_of(process) > life_of(oldest))
            oldest = process;
    }
    return busiest && summaries[busiest->number].program_cpu_ns > TRIVIAL_COMMAND_NS ? busiest
                                                                                     : oldest;
}

static uint64_t weight_of(const struct process_summary *summary)
{
    return amount_max(summary->family_cpu_ns, summary->program_cpu_ns);
}

static bool is_helper(const struct followed_process *process, const struct followed_process *real,
                      const struct process_summary *summaries)
{
    const struct process_summary *own = &summaries[process->number];
    const uint64_t real_ns = weight_of(&summaries[real->number]);
    /* A script that ends in exec is no longer a wrapper, but was one when it ran its commands. */
    const bool run_by_helper = process->parent && (summaries[process->parent->number].is_helper ||
                                                   is_wrapper_name(process->started_by));
    if (is_wrapper(process, summaries))
        return own->cpu_ns < amount_max(TRIVIAL_SHELL_NS, own->family_cpu_ns / SMALL);
    return run_by_helper && !same_text(program_of(process), program_of(real)) &&
           weight_of(own) < amount_max(TRIVIAL_COMMAND_NS, real_ns / SMALL);
}

static void find_helpers(const struct thread_table *table)
{
    struct process_summary *summaries = summarise(table);
    /* The real program is never a helper, so some thread is always left to be a worker. */
    const struct followed_process *real = find_real_program(table, summaries);
    for (size_t i = 0; real && i < table->process_count; i++)
        summaries[i].is_helper = is_helper(table->processes[i], real, summaries);
    for (size_t i = 0; i < table->thread_count; i++)
        table->threads[i]->role = summaries[table->threads[i]->process->number].is_helper ||
                                          table->threads[i]->is_mpi_helper
                                      ? ROLE_HELPER
                                      : ROLE_WORKER;
    free(summaries);
}

/* Against the total alone, each thread of a large team would look negligible. So a starter's own
 * work must also be negligible beside that of the busiest thread. */
static void find_starters(const struct thread_table *table)
{
    uint64_t total_ns = 0;
    uint64_t busiest_ns = 0;
    for (size_t i = 0; i < table->thread_count; i++) {
        if (table->threads[i]->role != ROLE_WORKER)
            continue;
        total_ns += followed_thread_cpu_ns(table->threads[i]);
        busiest_ns = amount_max(busiest_ns, followed_thread_cpu_ns(table->threads[i]));
    }
    for (size_t i = 0; i < table->process_count; i++) {
        struct followed_thread *main = table->processes[i]->main;
        const uint64_t work_ns =
            amount_less(followed_thread_cpu_ns(main), START_NS + main->created * CREATION_NS);
        if (main->role == ROLE_WORKER && main->created > 0 &&
            followed_thread_cpu_ns(main) * SMALL < total_ns && work_ns * NEGLIGIBLE < busiest_ns)
            main->role = ROLE_STARTER;
    }
}

/* A logger, a watchdog or an unused pool shares no work. But where even the busiest thread mostly
 * waits, it may be for one that sleeps in I/O. */
static void find_sleepers(const struct thread_table *table)
{
    const struct followed_thread *busiest = roles_busiest_worker(table);
    const uint64_t busiest_ns = followed_thread_cpu_ns(busiest);
    const uint64_t awake_ns = busiest_ns + amount_or_zero(busiest->usage.run_queue_ns);
    for (size_t i = 0; busiest_ns >= TRIVIAL_SHELL_NS && i < table->thread_count; i++) {
        struct followed_thread *thread = table->threads[i];
        const uint64_t life_ns = thread->end_ns - thread->start_ns;
        thread->only_sleeps =
            thread->role == ROLE_WORKER && thread != thread->process->main &&
            followed_thread_cpu_ns(thread) * NEGLIGIBLE < amount_min(busiest_ns, life_ns) &&
            2 * life_ns > busiest_ns && life_ns < 4 * awake_ns;
        if (thread->only_sleeps)
            thread->role = ROLE_HELPER;
    }
}

void roles_assign(const struct thread_table *table)
{
    find_helpers(table);
    if (table->thread_count)
        find_sleepers(table);
    find_starters(table);
}

void roles_enlist(struct followed_thread *thread)
{
    if (thread->only_sleeps)
        thread->role = ROLE_WORKER;
}

const struct followed_thread *roles_busiest_worker(const struct thread_table *table)
{
    const struct followed_thread *busiest = table->threads[0];
    for (size_t i = 1; i < table->thread_count; i++) {
        const struct followed_thread *thread = table->threads[i];
        if (thread->role == ROLE_WORKER &&
            (busiest->role != ROLE_WORKER ||
             followed_thread_cpu_ns(thread) > followed_thread_cpu_ns(busiest)))
            busiest = thread;
    }
    return busiest;
}
