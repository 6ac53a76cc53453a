#include "pa-collect/count/counting.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "pa-collect/count/coverage.h"
#include "pa-collect/count/sockets.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/descriptors.h"
#include "pa-collect/os/kernel_file.h"

#define SHARES_READ_EVERY_NS (250 * MILLISECOND_NS)
#define USUAL_TURN_NS (4 * MILLISECOND_NS)

struct socket_group {
    struct socket_events events;
    struct socket_counters *open;
    struct run_info counts;
};

struct counting {
    struct instrument instrument;
    const char *work_event;
    bool may_scale;
    uint64_t shares_due_ns;
    size_t uncounted_threads;
    int failure; /* an errno */
    size_t group_count;
    struct socket_group sockets[];
};

static bool prepare(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)self;
    (void)error;
    execution->marks.greets |= counter_set_slot_count(execution->counters) > 0;
    return true;
}

static bool start(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)error;
    struct counting *counting = (struct counting *)self;
    for (size_t i = 0; i < counting->group_count; i++) {
        struct socket_group *group = &counting->sockets[i];
        group->open = socket_counters_open(group->events.events, group->events.count,
                                           counting->may_scale, &execution->warnings);
    }
    return true;
}

static void open_counters(struct counting *counting, const struct counter_set *set,
                          struct followed_thread *thread)
{
    thread->counters = thread_counters_open(set, thread->tid, !thread->started);
    if (thread->counters || errno == ESRCH)
        return;
    counting->uncounted_threads++;
    counting->failure = errno;
}

static void notice(struct instrument *self, struct execution *execution, enum thread_event event,
                   struct followed_thread *thread)
{
    if (event == THREAD_READY && counter_set_slot_count(execution->counters) > 0)
        open_counters((struct counting *)self, execution->counters, thread);
    if (event != THREAD_ENDED || !thread->counters)
        return;
    /* The counters of a protected program stopped at its exec. */
    if (!thread->process->is_protected)
        thread_counters_read(thread->counters, &thread->enabled_ns, thread->values);
    thread_counters_close(thread->counters);
    thread->counters = NULL;
}

/* The CPU keeps a share in 8 bits, of all that the leader counted since it was last read. Each
 * context switch can add that much error, so the count must start afresh often. */
static uint64_t refresh_shares(struct instrument *self, struct execution *execution)
{
    struct counting *counting = (struct counting *)self;
    const struct thread_table *table = &execution->threads;
    if (!counter_set_has_shares(execution->counters))
        return FOREVER_NS;
    if (clock_now_ns() < counting->shares_due_ns)
        return amount_less(counting->shares_due_ns, clock_now_ns());
    uint64_t enabled_ns;
    uint64_t *values = allocate(table->value_count, sizeof *values);
    for (size_t i = 0; i < table->live_count; i++)
        if (table->live[i]->counters)
            thread_counters_read(table->live[i]->counters, &enabled_ns, values);
    free(values);
    counting->shares_due_ns = clock_now_ns() + SHARES_READ_EVERY_NS;
    return SHARES_READ_EVERY_NS;
}

static void stop(struct instrument *self, struct execution *execution)
{
    struct counting *counting = (struct counting *)self;
    for (size_t i = 0; i < counting->group_count; i++) {
        struct socket_group *group = &counting->sockets[i];
        if (group->open)
            socket_counters_close(group->open, &group->counts, &execution->warnings);
        group->open = NULL;
    }
}

static void finish(struct instrument *self, struct execution *execution)
{
    const struct counting *counting = (struct counting *)self;
    if (counting->uncounted_threads)
        warnings_add(&execution->warnings, "%zu thread%s could not be given counters: %s%s",
                     counting->uncounted_threads, message_plural(counting->uncounted_threads),
                     strerror(counting->failure),
                     counting->failure == EMFILE ? "; " RAISE_FILE_LIMIT : "");
    coverage_check(&execution->threads, execution->counters, &execution->warnings);
}

/* The longest among the cores' PMUs. */
static uint64_t turn_ns(void)
{
    glob_t found = {0};
    glob(PMU_FOLDER "/{cpu,cpu_*,arm*}/perf_event_mux_interval_ms", GLOB_BRACE, NULL, &found);
    uint64_t longest_ns = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        int64_t milliseconds;
        if (kernel_file_number(found.gl_pathv[i], &milliseconds) && milliseconds > 0)
            longest_ns = amount_max(longest_ns, (uint64_t)milliseconds * MILLISECOND_NS);
    }
    globfree(&found);
    return longest_ns ? longest_ns : USUAL_TURN_NS;
}

/* What was missed before the counters were opened counts as time that they did not run. */
static void write_row(const struct counter_set *set, size_t group, const uint32_t *places,
                      struct output_row *row)
{
    const struct counter_list *list = counter_set_group(set, group);
    const struct counter_reading reading =
        counter_set_reading(set, group, row->followed->enabled_ns, row->followed->values);
    if (reading.times.enabled_ns == NOT_COUNTED)
        return;
    const uint64_t meant_ns = reading.times.enabled_ns + row->followed->uncounted_ns;
    if (counter_list_hardware_count(list) > 0 || row->followed->uncounted_ns > meant_ns / 100)
        row->times = (struct counter_times){meant_ns, reading.times.running_ns};
    for (size_t i = 0; (reading.times.running_ns > 0 || meant_ns == 0) && i < list->count; i++)
        row->values[places[i]] = reading.counts[i];
}

static void write_pass(struct instrument *self, struct execution *execution, size_t group,
                       struct pass_output *output)
{
    const struct counting *counting = (struct counting *)self;
    const struct counter_set *set = execution->counters;
    const struct counter_list *list = counter_set_group(set, group);
    instrument_add_rows(execution, output);
    uint32_t places[MOST_COUNTERS] = {0};
    for (size_t i = 0; i < list->count; i++)
        places[i] = pass_output_add_column(output, list->items[i].name);
    for (size_t i = 0; list->count > 0 && i < output->row_count; i++)
        write_row(set, group, places, &output->rows[i]);

    const uint64_t work = coverage_total_work(&execution->threads, set, counting->work_event);
    if (work != NOT_COUNTED)
        run_info_set(&output->info, "work_count", "%" PRIu64, work);
    if (counter_set_takes_turns(set))
        run_info_set(&output->info, "turn_ns", "%" PRIu64, turn_ns());
    run_info_copy(&output->info, &counting->sockets[group].counts);
}

static void free_counting(struct instrument *self)
{
    struct counting *counting = (struct counting *)self;
    for (size_t i = 0; i < counting->group_count; i++)
        run_info_free(&counting->sockets[i].counts);
    free(counting);
}

struct instrument *counting_new(const struct counting_request *request)
{
    static const struct instrument_type type = {.prepare = prepare,
                                                .start = start,
                                                .notice = notice,
                                                .poll = refresh_shares,
                                                .stop = stop,
                                                .finish = finish,
                                                .write = write_pass,
                                                .free = free_counting};
    struct counting *counting =
        allocate(1, sizeof *counting + request->group_count * sizeof *counting->sockets);
    counting->instrument.type = &type;
    counting->may_scale = request->may_scale;
    counting->work_event = request->work_event;
    counting->group_count = request->group_count;
    for (size_t i = 0; i < request->group_count; i++)
        counting->sockets[i].events = request->sockets[i];
    return &counting->instrument;
}
