#include "pa-collect/exact/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "pa-collect/exact/slowest.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/program.h"

/* Shares of the sampled time, without waiting, that count as evidence. */
#define OTHER_PATH_SHARE 0.05
#define UNEXPLAINED_SHARE 0.2
#define MOVED_SHARE 0.12
#define LEAST_SAMPLES 10.0
/* How far beyond its slowest pace code may be; more where the program never looks at a clock. */
#define MARGIN_WITH_CLOCK 1.5
#define MARGIN_WITHOUT_CLOCK 6.0
/* Blame can miss by an instruction, so memory may explain more than was blamed on it. */
#define MEMORY_BLAME_MARGIN 3.0
/* What a hypervisor spends on a first touch looks like the instruction's own time. */
#define PAGE_FAULT_NS 10000.0
#define LEAST_SLOWDOWN 2.0
#define SAME_WORK_CPU_RATIO 1.25
#define MOST_IPC 12.0
#define LEAST_JUDGED_NS (50 * MILLISECOND_NS)

/* The unit of comparison: a function, or a page of code that is in none. */
struct stretch {
    struct code_object *object;
    uint64_t start;
    double samples;
    double weight_ns;
    double memory_weight_ns;
    double executions;
    struct slowest_time slowest;
};

struct stretches {
    struct names keys;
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
           code_object_bytes(sample->object, sample->address, &bytes) > 0 &&
           !native_is_string_routine(sample->object, sample->address);
}

static uint64_t stretch_start(struct code_object *object, uint64_t address)
{
    struct code_function function;
    return code_object_function(object, address, &function) ? function.start
                                                            : address / 4096 * 4096;
}

static char *stretch_key(struct code_object *object, uint64_t address)
{
    return format_text("%p %" PRIx64, (void *)object, stretch_start(object, address));
}

static bool may_await_memory(enum band band)
{
    return band != BAND_COMMIT && band != BAND_EXEC_INT && band != BAND_EXEC_FP &&
           band != BAND_BRANCH;
}

static uint32_t add_sample(struct stretches *all, const struct native_sample *sample)
{
    char *key = stretch_key(sample->object, sample->address);
    const uint32_t index = names_add(&all->keys, key);
    free(key);
    if (index == all->count)
        *APPEND(all->items, all->count) = (struct stretch){
            .object = sample->object, .start = stretch_start(sample->object, sample->address)};
    all->items[index].samples += sample->samples;
    all->items[index].weight_ns += sample->weight_ns;
    all->items[index].memory_weight_ns += may_await_memory(sample->band) ? sample->weight_ns : 0;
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
        char *key = stretch_key(site->object, site->address);
        all.of_site[i] = names_find(&all.keys, key);
        free(key);
        if (all.of_site[i] < all.count)
            all.items[all.of_site[i]].executions += (double)site_executions(site, site->costs);
    }
    return all;
}

static void stretches_free(struct stretches *all)
{
    names_free(&all->keys);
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
        /* The C library has paths that only threads running at once will take. */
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
    char *evidence = format_text("%.0f%% of its native samples are in code that never ran there, "
                                 "such as %s; if it picks code by CPU, fix its choice at AVX2, as "
                                 "OPENBLAS_CORETYPE=Haswell does",
                                 100 * samples / all->working_samples, place);
    free(place);
    return evidence;
}

/* Valgrind hides the vDSO, so there is no count to hold these samples against. */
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

static double margin_for(const struct census *census)
{
    const char *const *clocks =
        WORDS("*clock_gettime*", "*gettimeofday*", "time", "clock", "times", "getrusage", "alarm",
              "setitimer", "timer_settime*", "*nanosleep*", "pthread_cond_timedwait*");
    return census_match_function(&census->functions, clocks) ? MARGIN_WITH_CLOCK
                                                             : MARGIN_WITHOUT_CLOCK;
}

static char *say_too_few(const char *place)
{
    return format_text("%s ran too few instructions there to account for its native time, as in a "
                       "loop limited by time or after a checkpoint; give it a fixed amount of work",
                       place);
}

static char *find_short_stretch(const struct native_run *native, const struct census *census,
                                const struct stretches *all, const struct slowest_rules *rules)
{
    for (size_t i = 0; i < census->site_count; i++)
        if (all->of_site[i] < all->count)
            slowest_add(&all->items[all->of_site[i]].slowest, &census->sites[i], rules);
    /* A timer's samples also stand for time in the kernel. */
    const double scale = fmin(1, (double)native->user_ns / native->total_weight_ns);
    const double margin = margin_for(census);
    const struct stretch *hottest = NULL;
    double samples = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct stretch *stretch = &all->items[i];
        double memory_ns = stretch->slowest.memory_ns;
        if (rules->kept_pace)
            memory_ns = fmin(memory_ns, stretch->memory_weight_ns * MEMORY_BLAME_MARGIN);
        memory_ns += fmin(stretch->slowest.misses, (double)native->page_faults) * PAGE_FAULT_NS;
        if (stretch->executions == 0 ||
            stretch->weight_ns * scale <= stretch->slowest.core_ns * margin + memory_ns)
            continue;
        samples += stretch->samples;
        if (!hottest || stretch->samples > hottest->samples)
            hottest = stretch;
    }
    if (!hottest || !is_evidence(all, samples, UNEXPLAINED_SHARE) ||
        samples / native->total_samples * native->total_weight_ns < (double)LEAST_JUDGED_NS / 2)
        return NULL;
    char *place = name_place(hottest->object, hottest->start);
    char *evidence = say_too_few(place);
    free(place);
    return evidence;
}

static bool was_rerun_alike(const struct native_run *native)
{
    return (double)native->cpu_ns <= (double)native->sampled_cpu_ns * SAME_WORK_CPU_RATIO;
}

static char *compare_totals(const struct native_run *native, const struct census *census,
                            const struct slowest_rules *rules)
{
    struct slowest_time slowest = {0};
    double instructions = 0;
    for (size_t i = 0; i < census->site_count; i++) {
        const struct counted_site *site = &census->sites[i];
        slowest_add(&slowest, site, rules);
        instructions += site->is_waiting ? 0 : (double)site_executions(site, site->costs);
    }
    if (instructions > (double)(native->cpu_ns + LEAST_JUDGED_NS) / native->cycle_ns * MOST_IPC)
        return copy_text("it ran more instructions there than fit into its native time, as when it "
                         "polls for something; make it sleep while it waits");
    /* With no samples, spinning cannot be told from work. */
    const bool may_spin = native->threads.count > 1;
    /* Samples of a pass that did less than the first vouch for nothing. */
    const bool has_witness = native->total_samples > 0 && was_rerun_alike(native);
    const double margin = native->changed_files ? MARGIN_WITH_CLOCK : margin_for(census);
    if (!has_witness && !may_spin && native->user_ns > LEAST_JUDGED_NS &&
        (double)native->user_ns > slowest.core_ns * margin + slowest.memory_ns)
        return say_too_few("it");
    return NULL;
}

char *compare_find_other_work(const struct native_run *native, const struct census *census,
                              bool was_simulated, uint64_t valgrind_cpu_ns)
{
    struct stretches all = find_stretches(native, census);
    const struct slowest_rules rules = {
        .cycle_ns = native->cycle_ns,
        .was_simulated = was_simulated,
        .kept_pace =
            (double)valgrind_cpu_ns<LEAST_SLOWDOWN * fmin(all.working_ns, (double)native->user_ns),
                                    .has_threads = native->threads.count> 1,
    };
    char *evidence = find_other_path(native, census, &all);
    if (!evidence)
        evidence = find_clock_watching(native, &all);
    if (!evidence && native->total_weight_ns > 0)
        evidence = find_short_stretch(native, census, &all, &rules);
    if (!evidence)
        evidence = compare_totals(native, census, &rules);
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
    struct names keys;
    double *samples;
    size_t count;
};

static void add_surplus(struct surpluses *surpluses, uint32_t thread, uint32_t stretch,
                        double samples)
{
    char key[32];
    snprintf(key, sizeof key, "%u %u", thread, stretch);
    const uint32_t index = names_add(&surpluses->keys, key);
    if (index == surpluses->count)
        *APPEND(surpluses->samples, surpluses->count) = 0;
    surpluses->samples[index] += samples;
}

static double count_moved_samples(const struct native_run *native, const struct census *census,
                                  const struct stretches *all)
{
    struct surpluses surpluses = {0};
    for (size_t i = 0; i < native->sample_count; i++) {
        const uint32_t index = all->of_sample[i];
        if (index < all->count && all->items[index].executions > 0)
            add_surplus(&surpluses, native->samples[i].thread, index, native->samples[i].samples);
    }
    for (size_t i = 0; i < census->visit_count; i++) {
        const struct visit *visit = &census->visits[i];
        const uint32_t index = all->of_site[visit->site];
        const double executions =
            (double)(int64_t)site_executions(&census->sites[visit->site], visit->costs);
        if (index < all->count && all->items[index].executions > 0)
            add_surplus(&surpluses, visit->thread, index,
                        -executions / all->items[index].executions * all->items[index].samples);
    }
    double moved = 0;
    for (size_t i = 0; i < surpluses.count; i++) /* each is one thread's gain and another's loss */
        moved += fmax(0, fabs(surpluses.samples[i]) - 1) / 2;
    names_free(&surpluses.keys);
    free(surpluses.samples);
    return moved;
}

char *compare_find_moved_work(const struct native_run *native, const struct census *census)
{
    if (native->threads.count <= 1)
        return NULL;
    const char *dealer = census_match_function(
        &census->functions,
        WORDS("GOMP_loop*dynamic_next*", "GOMP_loop*guided_next*", "GOMP_loop*runtime_next*",
              "GOMP_task", "GOMP_taskloop*", "GOMP_sections_next*", "__kmpc_dispatch_next*",
              "__kmpc_omp_task"));
    if (dealer)
        return format_text("the program deals out work as threads ask for it (%s), and under "
                           "Valgrind they run one at a time",
                           dealer);
    if (!native->sampled_whole)
        return NULL;
    struct stretches all = find_stretches(native, census);
    const double moved = count_moved_samples(native, census, &all);
    char *evidence = NULL;
    if (is_evidence(&all, moved - sqrt(all.working_samples), MOVED_SHARE))
        evidence = format_text("%.0f%% of the native samples fell on other threads than the "
                               "instructions did under Valgrind, as with a dynamic schedule",
                               100 * moved / all.working_samples);
    stretches_free(&all);
    return evidence;
}
