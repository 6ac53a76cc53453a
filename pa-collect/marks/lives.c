#include "pa-collect/marks/lives.h"

#include <stdlib.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

static struct table_lives *lives_of(const struct region_service *service)
{
    const struct shared_table *table = &service->table;
    return table->header ? shared_table_at(table, table->settings.lives, sizeof(struct table_lives))
                         : NULL;
}

void lives_open(struct region_service *service)
{
    struct shared_table *table = &service->table;
    if (service->following->method != FOLLOW_PTRACE)
        table->settings.lives =
            table_take(table->header, table->settings.bytes, sizeof(struct table_lives));
    lives_pass_on(service, 0);
}

table_offset lives_take(const struct region_service *service)
{
    struct table_lives *lives = lives_of(service);
    return lives ? atomic_exchange(&lives->last_words, 0) : 0;
}

/* The program can write anywhere in the table. */
static bool are_possible(const struct region_service *service, const struct table_last_words *words)
{
    const uint64_t life_ns = words->end_ns - words->start_ns;
    const uint64_t most_ns = life_ns + life_ns / 100 + MILLISECOND_NS;
    return words->start_ns >= service->settings.start_ns && words->start_ns <= words->end_ns &&
           words->end_ns <= clock_now_ns() && words->cpu_ns <= most_ns &&
           words->held_ns <= life_ns && words->faults <= most_ns && words->switches <= most_ns &&
           (words->run_queue_ns == TABLE_UNKNOWN || words->run_queue_ns <= most_ns) &&
           words->tid > 0 && words->tid < TID_LIMIT;
}

static struct last_words translate(const struct table_last_words *told)
{
    const uint64_t tick_ns = proc_task_tick_ns();
    struct last_words words = {
        .pid = told->pid,
        .tid = told->tid,
        .creator_tid = told->creator_tid,
        .start_ns = told->start_ns,
        .end_ns = told->end_ns,
        .held_ns = told->held_ns,
        .has_slept = told->has_slept,
        .reading.cpu = told->cpu,
        .reading.usage = {.cpu_ns = told->cpu_ns,
                          .run_queue_ns = told->run_queue_ns,
                          .coarse_user_ns = told->user_ns / tick_ns * tick_ns,
                          .coarse_kernel_ns = told->kernel_ns / tick_ns * tick_ns,
                          .page_faults = told->faults,
                          .context_switches = amount_less(told->switches, told->held_ns > 0),
                          .migrations = NOT_COUNTED,
                          .allowed_cpus = told->allowed_cpus ? told->allowed_cpus : NOT_COUNTED},
    };
    memcpy(words.reading.name, told->name, sizeof words.reading.name - 1);
    return words;
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct last_words *)left)->start_ns,
                   ((const struct last_words *)right)->start_ns);
}

void lives_pass_on(const struct region_service *service, table_offset latest)
{
    struct table_lives *lives = lives_of(service);
    if (!lives)
        return;
    lives->greets = service->greets && !service->following->is_churning;
    struct last_words *all = NULL;
    size_t count = 0;
    for (struct table_last_words *record;
         (record = shared_table_at(&service->table, latest, sizeof *record));) {
        const struct table_last_words told = *record;
        record->earlier = 0; /* which rules out a loop */
        if (are_possible(service, &told))
            *APPEND(all, count) = translate(&told);
        latest = told.earlier;
    }
    if (all)
        qsort(all, count, sizeof *all, compare_starts);
    for (size_t i = 0; i < count; i++)
        following_take_last_words(service->following, &all[i]);
    free(all);
}
