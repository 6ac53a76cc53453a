#include "pa-collect/exact/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/program.h"

/* Shares of the sampled time, without waiting, that count as evidence. */
#define OTHER_PATH_SHARE 0.05
#define UNEXPLAINED_SHARE 0.2
#define MOVED_SHARE 0.12
#define LEAST_SAMPLES 10.0
/* Counting never makes a program faster, but a busy machine may have slowed the earlier passes. */
#define LEAST_CPU_RATIO 0.5
/* Less than a counter's step costs, with its share of the other inserted code. */
#define CYCLES_PER_COUNTER_STEP 0.3
#define SAME_TIME_SHARE 0.02
#define NOTABLE_COUNTING 0.05
#define WAITING_PER_COLLECTOR_TIME 2.0
#define LEAST_TIMED_NS (200 * MILLISECOND_NS)
#define SAME_WORK_CPU_RATIO 1.25
#define MOST_IPC 12.0
#define LEAST_JUDGED_NS (50 * MILLISECOND_NS)

/* The unit of comparison: a function, or a page of code that is in none. */
struct stretch {
    struct code_object *object;
    uint64_t start;
    double samples;
    double weight_ns;
    double executions;
};

struct stretches {
    struct index_map keys;
    struct stretch *items;
    size_t count;
    uint32_t *of_sample; /* NO_INDEX for one that cannot be compared */
    uint32_t *of_site;   /* NO_INDEX where there are no samples */
    double working_samples;
    double working_ns;
};

static bool is_comparable(const struct native_sample *sample)
{
    const uint8_t *bytes;
    return !sample->is_waiting && sample->band != BAND_SYNC &&
           code_object_path(sample->object)[0] == '/' &&
           code_object_bytes(sample->object, sample->address, &bytes) > 0;
}

static uint64_t stretch_key(const struct code_object *object, uint64_t start)
{
    return (uintptr_t)object * UINT64_C(0x9e3779b97f4a7c15) ^ start;
}

static uint32_t add_sample(struct stretches *all, const struct native_sample *sample)
{
    const uint32_t index = index_map_add(
        &all->keys, stretch_key(sample->object, census_stretch(sample->object, sample->address)),
        all->count);
    if (index == all->count)
        *APPEND(all->items, all->count) = (struct stretch){
            .object = sample->object, .start = census_stretch(sample->object, sample->address)};
    all->items[index].samples += sample->samples;
    all->items[index].weight_ns += sample->weight_ns;
    return index;
}

static struct stretches find_stretches(const struct native_run *native, const struct census *census)
{
    struct stretches all = {.of_sample = allocate(native->sample_count, sizeof(uint32_t)),
                            .of_site = allocate(census->site_count, sizeof(uint32_t))};
    for (size_t i = 0; i < native->sample_count; i++) {
        const struct native_sample *sample = &native->samples[i];
        all.of_sample[i] = is_comparable(sample) ? add_sample(&all, sample) : NO_INDEX;
        all.working_samples += sample->is_waiting ? 0 : sample->samples;
        all.working_ns += sample->is_waiting ? 0 : sample->weight_ns;
    }
    for (size_t i = 0; i < census->site_count; i++) {
        const struct counted_site *site = &census->sites[i];
        all.of_site[i] = index_map_find(&all.keys, stretch_key(site->object, site->stretch));
        if (all.of_site[i] < all.count)
            all.items[all.of_site[i]].executions += (double)site->executions;
    }
    return all;
}

static void stretches_free(struct stretches *all)
{
    index_map_free(&all->keys);
    free(all->items);
    free(all->of_sample);
    free(all->of_site);
}

static char *name_place(struct code_object *object, uint64_t address)
{
    struct code_function function;
    if (code_object_function(object, address, &function) && function.name)
        return copy_text(function.name);
    return format_text("%s+0x%" PRIx64, program_base_name(code_object_path(object)), address);
}

static bool is_evidence(const struct stretches *all, double samples, double share)
{
    return samples >= LEAST_SAMPLES && samples > all->working_samples * share;
}

/* Blame may fall on the instruction in front of a jump's target, which never runs. */
static bool ran_near(const struct census *census, const struct native_sample *sample)
{
    const uint8_t *bytes = NULL;
    struct instruction_class kind;
    const size_t available = code_object_bytes(sample->object, sample->address, &bytes);
    const size_t length = classify_instruction(bytes, available, &kind);
    return census_find(census, sample->object, sample->address) ||
           census_find(census, sample->object, sample->address + length);
}

static char *find_other_path(const struct native_run *native, const struct census *census,
                             const struct stretches *all)
{
    const struct native_sample *hottest = NULL;
    double samples = 0;
    for (size_t i = 0; i < native->sample_count; i++) {
        const struct native_sample *sample = &native->samples[i];
        /* The C library has paths that depend on how threads meet. */
        if (all->of_sample[i] == NO_INDEX || native_is_c_library(sample->object) ||
            ran_near(census, sample))
            continue;
        samples += sample->samples;
        if (!hottest || sample->samples > hottest->samples)
            hottest = sample;
    }
    if (!hottest || !is_evidence(all, samples, OTHER_PATH_SHARE))
        return NULL;
    char *place = name_place(hottest->object, hottest->address);
    char *evidence =
        format_text("%.0f%% of its native samples are in code that never ran then, such as %s",
                    100 * samples / all->working_samples, place);
    free(place);
    return evidence;
}

static char *find_clock_watching(const struct native_run *native, const struct stretches *all)
{
    double samples = 0;
    for (size_t i = 0; i < native->sample_count; i++)
        if (same_text(code_object_path(native->samples[i].object), CODE_OBJECT_VDSO))
            samples += native->samples[i].samples;
    if (!is_evidence(all, samples, UNEXPLAINED_SHARE))
        return NULL;
    return format_text("%.0f%% of its native samples are spent reading the clock, as in a loop "
                       "limited by time; give it a fixed amount of work",
                       100 * samples / all->working_samples);
}

static bool was_rerun_alike(const struct native_run *native)
{
    return (double)native->cpu_ns <= (double)native->sampled_cpu_ns * SAME_WORK_CPU_RATIO;
}

static char *compare_totals(const struct native_run *native, const struct census *census,
                            const struct stretches *all, uint64_t cpu_ns)
{
    double instructions = 0;
    for (size_t i = 0; i < census->site_count; i++)
        instructions += census->sites[i].is_waiting ? 0 : (double)census->sites[i].executions;
    if (instructions > (double)(native->cpu_ns + LEAST_JUDGED_NS) / native->cycle_ns * MOST_IPC)
        return copy_text("it ran more instructions than fit into its native time, as when it "
                         "polls for something; make it sleep while it waits");
    /* Spinning is not work, and only samples can tell the two apart. */
    double work_ns = native->threads.count > 1 ? 0 : (double)native->user_ns;
    if (native->total_weight_ns > 0)
        work_ns = (double)native->user_ns * all->working_ns / native->total_weight_ns;
    if (work_ns > (double)LEAST_JUDGED_NS && (double)cpu_ns < LEAST_CPU_RATIO * work_ns)
        return copy_text(
            "it used under half of its native CPU time, as in a loop limited by time or after a "
            "checkpoint; give it a fixed amount of work, or reset its files with --before-pass");
    return NULL;
}

/* The same work would have taken the native CPU time, and that of the counters on top. Where that
 * is little, a limit does little harm, and could not be told from noise. */
static char *find_time_limit(const struct native_run *native, const struct census *census,
                             const struct counted_times *times)
{
    const double elapsed = (double)times->elapsed_ns / (double)native->elapsed_ns;
    const double waited =
        WAITING_PER_COLLECTOR_TIME * (double)times->collector_ns / (double)native->elapsed_ns;
    const double counting_ns =
        (double)census->tally->counter_steps * CYCLES_PER_COUNTER_STEP * native->cycle_ns;
    if (native->user_ns < LEAST_TIMED_NS ||
        counting_ns < NOTABLE_COUNTING * (double)native->cpu_ns || elapsed < 1 - SAME_TIME_SHARE ||
        elapsed > 1 + SAME_TIME_SHARE + waited ||
        (double)times->cpu_ns > (double)native->cpu_ns + counting_ns)
        return NULL;
    return copy_text("it took as long as at first, though counting slows it, as in a loop limited "
                     "by time; give it a fixed amount of work");
}

char *compare_find_other_work(const struct native_run *native, const struct census *census,
                              const struct counted_times *times)
{
    struct stretches all = find_stretches(native, census);
    char *evidence = find_other_path(native, census, &all);
    if (!evidence)
        evidence = find_clock_watching(native, &all);
    if (!evidence)
        evidence = find_time_limit(native, census, times);
    if (!evidence)
        evidence = compare_totals(native, census, &all, times->cpu_ns);
    stretches_free(&all);
    return evidence;
}

/* A program that does the same work writes as many files again, if under other names. But others
 * write files too, so the sampling pass may show that the file makes no difference. */
char *compare_find_unwritten_file(const struct native_run *native, struct file_watch *watch)
{
    const uint64_t expected = native->first_changes == NOT_COUNTED ? 1 : native->first_changes;
    if (was_rerun_alike(native) || file_watch_after_pass(watch) >= expected)
        return NULL;
    const char *path =
        file_watch_find_leftover(watch, native->first_began_ns, native->first_ended_ns);
    if (!path)
        return NULL;
    return format_text("the first pass wrote %s and this one did not, as with a checkpoint or a "
                       "cache; reset the program's files with --before-pass",
                       path);
}

/* For each thread and stretch, its samples less those that its instructions would earn it. */
struct surpluses {
    struct index_map keys;
    double *samples;
    size_t count;
};

static void add_surplus(struct surpluses *surpluses, uint32_t thread, uint32_t stretch,
                        double samples)
{
    const uint32_t index =
        index_map_add(&surpluses->keys, (uint64_t)thread << 32 | stretch, surpluses->count);
    if (index == surpluses->count)
        *APPEND(surpluses->samples, surpluses->count) = 0;
    surpluses->samples[index] += samples;
}

static double count_moved_samples(const struct native_run *native, struct census *census,
                                  const struct stretches *all, const uint32_t *native_numbers)
{
    struct surpluses surpluses = {0};
    for (size_t i = 0; i < native->sample_count; i++) {
        const uint32_t index = all->of_sample[i];
        if (index < all->count && all->items[index].executions > 0)
            add_surplus(&surpluses, native->samples[i].thread, index, native->samples[i].samples);
    }
    const struct execution_tally *tally = census->tally;
    for (const struct execution_count *count = tally->items; count < tally->items + tally->count;
         count++) {
        const struct site_list list = census_sites(census, count->block, count->length);
        const uint32_t index = count->is_of_idle_lanes ? NO_INDEX : all->of_site[list.items[0]];
        if (index < all->count && all->items[index].executions > 0)
            add_surplus(&surpluses, native_numbers[tally->groups[count->group].thread], index,
                        -(double)count->times * (double)list.count / all->items[index].executions *
                            all->items[index].samples);
    }
    double moved = 0;
    for (size_t i = 0; i < surpluses.count; i++) /* each is one thread's gain and another's loss */
        moved += fmax(0, fabs(surpluses.samples[i]) - 1) / 2;
    index_map_free(&surpluses.keys);
    free(surpluses.samples);
    return moved;
}

char *compare_find_moved_work(const struct native_run *native, struct census *census,
                              const uint32_t *native_numbers)
{
    if (native->threads.count <= 1 || !native->sampled_whole)
        return NULL;
    struct stretches all = find_stretches(native, census);
    const double moved = count_moved_samples(native, census, &all, native_numbers);
    char *evidence = NULL;
    if (is_evidence(&all, moved - sqrt(all.working_samples), MOVED_SHARE))
        evidence = format_text("%.0f%% of the native samples fell on other threads than the "
                               "instructions did, as when tasks go to whichever thread is free",
                               100 * moved / all.working_samples);
    stretches_free(&all);
    return evidence;
}
