#include "pa-collect/sample/sampler.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

/* The library's log of the open regions is a ring, so samples must not wait long. */
#define REGION_REST_NS (4 * MILLISECOND_NS)

enum { JOINING_ATTEMPTS = 4 };

static bool is_traced(const struct sampler *sampler)
{
    return sampler->setup->method == &follow_by_ptrace;
}

static struct perf_request request_of(const struct sampler *sampler, const pid_t *tids,
                                      size_t count)
{
    return (struct perf_request){.choice = sampler->choice,
                                 .register_mask = band_judge_register_mask(),
                                 .tids = tids,
                                 .tid_count = count};
}

static bool has_new_thread(pid_t pid, const struct id_list *known)
{
    const struct id_list now = proc_task_list_threads(pid);
    bool found = false;
    for (size_t i = 0; i < now.count; i++)
        found |= !id_list_has(known, now.ids[i]);
    free(now.ids);
    return found;
}

/* A thread that starts meanwhile may or may not inherit the events, so then we begin again. */
static void open_on_running(struct sampler *sampler, pid_t pid)
{
    for (int attempt = 1; !sampler->perf; attempt++) {
        const struct id_list threads = proc_task_list_threads(pid);
        const struct perf_request request = request_of(sampler, threads.ids, threads.count);
        sampler->perf = perf_source_open(&request, sampler->recorder);
        sampler->failure = sampler->perf ? 0 : errno;
        if (sampler->perf && attempt < JOINING_ATTEMPTS && has_new_thread(pid, &threads)) {
            perf_source_close(sampler->perf);
            sampler->perf = NULL;
        }
        free(threads.ids);
        if (sampler->failure)
            return;
    }
    recorder_read_maps(sampler->recorder);
}

static void open_on_child(struct sampler *sampler, pid_t pid)
{
    struct perf_request request = request_of(sampler, &pid, 1);
    request.news_at_exec = true;
    request.anchored = sampler->setup->method == &follow_by_inheritance;
    request.samples_at_exec = sampler->setup->options->delay_ns == 0;
    sampler->perf = perf_source_open(&request, sampler->recorder);
    sampler->failure = sampler->perf ? 0 : errno;
    if (sampler->perf && request.samples_at_exec)
        sampler->phase = SAMPLING_ON;
}

static void take_interruption(struct following *following, const struct followed_thread *thread)
{
    const struct sampler *sampler = following->observer;
    timer_source_take(sampler->timer, thread);
}

static void open_perf(struct sampler *sampler, const struct following *following)
{
    if (following->joins)
        open_on_running(sampler, following->child->pid);
    else
        open_on_child(sampler, following->child->pid);
}

/* Each source that fails gives way to the next. */
static void open_source(struct sampler *sampler, struct following *following)
{
    const uint32_t rate_hz = sampler->setup->options->sample_rate_hz;
    if (sampler->choice.source == SOURCE_CYCLES) {
        open_perf(sampler, following);
        if (sampler->failure) /* some kind of core may lack the event */
            sampler->choice = sampling_choose(SOURCE_CPU_CLOCK, rate_hz);
    }
    if (sampler->choice.source == SOURCE_CPU_CLOCK)
        open_perf(sampler, following);
    if (sampler->perf || !is_traced(sampler))
        return;
    sampler->failure = 0;
    sampler->choice = sampling_choose(SOURCE_TIMER, rate_hz);
    sampler->timer = timer_source_open(sampler->choice.period_ns, sampler->recorder);
    following->on_interruption = take_interruption;
}

static bool sampler_open(struct following *following, struct error *error)
{
    const struct sampler *sampler = following->observer;
    return sampler->setup->method->open(following, error);
}

static bool sampler_attach(struct following *following, struct error *error)
{
    struct sampler *sampler = following->observer;
    const struct collect_options *options = sampler->setup->options;
    struct recorder *recorder = sampler->recorder;
    if (!sampler->setup->method->attach(following, error))
        return false;
    recorder->adopts_threads = sampler->setup->method == &follow_by_polling;
    open_source(sampler, following);
    recorder->from_ns = clock_now_ns() + (following->joins ? 0 : options->delay_ns);
    if (options->duration_ns && !following->joins)
        recorder->until_ns = recorder->from_ns + options->duration_ns;
    if (sampler->failure)
        sampler->phase = SAMPLING_OVER;
    return !sampler->failure || !following->joins ||
           FAIL(error, "cannot sample process %d: %s", following->child->pid,
                perf_events_explain(sampler->failure));
}

static void enter_phase(struct sampler *sampler, enum sampling_phase phase)
{
    sampler->phase = phase;
    if (sampler->perf)
        perf_source_switch(sampler->perf, phase == SAMPLING_ON);
    else
        timer_source_switch(sampler->timer, phase == SAMPLING_ON);
}

/* Returns the time until the next phase. */
static uint64_t keep_to_window(struct sampler *sampler)
{
    const struct recorder *recorder = sampler->recorder;
    const uint64_t now_ns = clock_now_ns();
    if (sampler->phase == SAMPLING_DELAYED && now_ns >= recorder->from_ns)
        enter_phase(sampler, SAMPLING_ON);
    if (sampler->phase == SAMPLING_ON && now_ns >= recorder->until_ns)
        enter_phase(sampler, SAMPLING_OVER);
    if (sampler->phase == SAMPLING_OVER)
        return FOREVER_NS;
    return amount_less(sampler->phase == SAMPLING_ON ? recorder->until_ns : recorder->from_ns,
                       now_ns);
}

/* ptrace gives a thread its row before it runs, and at an exec may change its id: so its samples
 * are taken in first. The other methods learn of a thread later, and so go first themselves. */
static uint64_t sampler_update(struct following *following)
{
    struct sampler *sampler = following->observer;
    uint64_t rest_ns = keep_to_window(sampler);
    const uint64_t known_until_ns = clock_now_ns();
    if (sampler->perf && is_traced(sampler))
        rest_ns = amount_min(rest_ns, perf_source_drain(sampler->perf, known_until_ns));
    rest_ns = amount_min(rest_ns, sampler->setup->method->update(following));
    if (sampler->perf && !is_traced(sampler))
        rest_ns = amount_min(rest_ns, perf_source_drain(sampler->perf, known_until_ns));
    if (sampler->phase == SAMPLING_ON)
        rest_ns = amount_min(rest_ns, recorder_watch_sleep(sampler->recorder));
    if (sampler->perf && region_service_has_regions(sampler->recorder->regions))
        rest_ns = amount_min(rest_ns, REGION_REST_NS);
    if (sampler->timer)
        rest_ns = amount_min(rest_ns, timer_source_tick(sampler->timer));
    return rest_ns;
}

static void sampler_finish(struct following *following)
{
    struct sampler *sampler = following->observer;
    if (sampler->perf) {
        perf_source_switch(sampler->perf, false);
        /* Before the rows are finished, since it may add one. */
        if (sampler->recorder->adopts_threads)
            perf_source_drain(sampler->perf, FOREVER_NS);
        sampler->recorder->adopts_threads = false;
    }
    sampler->setup->method->finish(following);
    if (sampler->perf)
        perf_source_drain(sampler->perf, FOREVER_NS);
}

static void sampler_close(struct following *following)
{
    struct sampler *sampler = following->observer;
    perf_source_close(sampler->perf);
    timer_source_close(sampler->timer);
    sampler->setup->method->close(following);
}

const struct follow_method follow_and_sample = {
    .name = "sampling",
    .open = sampler_open,
    .attach = sampler_attach,
    .update = sampler_update,
    .finish = sampler_finish,
    .close = sampler_close,
};
