#include "pa-collect/burst/timing.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/burst/odometer.h"
#include "pa-collect/os/amount.h"

#define USUAL_MHZ 3000.0
/* The kernel's work to stop a thread and send it on, and the caches that this leaves cold. */
#define LEG_NS 20000.0
#define DEAREST_FAULT_NS 2e5
#define LEAST_USER_SHARE 0.2
/* By what share of itself the time of legs may be off. */
#define LEG_DOUBT 0.35
/* How far legs, faults, and the pace of the same work scatter from one burst to the next. */
#define LEG_SCATTER 0.75
#define FAULT_SCATTER 0.04
#define PACE_SCATTER 0.15
/* The model of the slowdown. A lookup takes a few cycles. The CPU also has to learn its targets,
 * and the ways of all branches, anew at their new places, which costs where they are varied. */
#define LEAST_DRAG 0.015
#define MOST_DRAG 1.9
#define LOOKUP_CYCLES 4.5
#define VARIED_LOOKUP_CYCLES 21.0
#define BRANCH_DRAG 0.18
/* What gives half of those costs: the variety of blocks, and counter steps in a cycle. */
#define HALF_VARIETY 7.0
#define HALF_STEPS 0.05
/* That model's own scatter from program to program, as a share of the slowdown that it gives. */
#define MODEL_DOUBT 0.22
#define MISSED_JUMP_CYCLES 20.0
#define USUAL_BYTES_PER_CYCLE 8.0
#define BRISK_BYTES_PER_CYCLE 4.5
#define LARGE_VARIETY 60.0
#define LEAST_SCALE 0.25
#define MOST_SCALE 6.0
#define LEAST_DOUBT 0.075

enum { PHASE_BURSTS = 8, LEAST_LAPS = 8 };

static double level_off(double ratio)
{
    return ratio / (1 + ratio);
}

/* The slowdown, less 1, that the model expects of this much time in translated code. */
static double drag_of(const struct burst *burst, double user_ns, double mhz)
{
    const double cycles = user_ns * mhz / 1000;
    const double variety = level_off(pow(burst->variety / HALF_VARIETY, 2));
    return fmin(MOST_DRAG,
                LEAST_DRAG +
                    (LOOKUP_CYCLES + VARIED_LOOKUP_CYCLES * variety) * burst->lookups / cycles +
                    BRANCH_DRAG * variety * level_off(pow(burst->steps / cycles / HALF_STEPS, 2)));
}

/* Code that does little but jump through a table runs at the pace of the CPU's predictions, which
 * for the translation may be several times better or worse. No model knows which. */
static double doubt_of_jumps(const struct burst *burst, double user_ns, double mhz)
{
    const double cycles = user_ns * mhz / 1000;
    const double unexplained = cycles - burst->code_bytes / USUAL_BYTES_PER_CYCLE;
    return pow(fmax(0, fmin(MISSED_JUMP_CYCLES * burst->jumps, unexplained)) / cycles, 3);
}

/* The model takes all stalls for the program's own. But where another thread shares the core, a
 * large body of code runs slowly, and its translation slows in proportion. */
static double doubt_of_stalls(const struct burst *burst, double user_ns, double mhz)
{
    const double brisk_ns = burst->code_bytes / BRISK_BYTES_PER_CYCLE * 1000 / mhz + 1;
    const double more =
        (1 + drag_of(burst, brisk_ns, mhz)) / (1 + drag_of(burst, user_ns, mhz)) - 1;
    return fmax(0, more) / 2 * level_off(pow(burst->variety / LARGE_VARIETY, 2));
}

static double user_time_of(const struct burst *burst, double fault_ns)
{
    const double taken_ns = LEG_NS * burst->legs + fault_ns * (double)burst->page_faults;
    return fmax((double)burst->cpu_ns - taken_ns, LEAST_USER_SHARE * (double)burst->cpu_ns + 1);
}

double timing_expected_drag(const struct burst *burst)
{
    return drag_of(burst, user_time_of(burst, 0), USUAL_MHZ);
}

uint64_t timing_expected_cost_ns(const struct burst *burst)
{
    return amount_less(burst->cpu_ns,
                       (uint64_t)(user_time_of(burst, 0) / (1 + timing_expected_drag(burst))));
}

double timing_weight(const struct burst *burst, double blur_ns, double worth_ns)
{
    /* One that ran over, as when the host took the CPU away, is still only one observation. */
    const double overrun = fmax(1, (double)burst->cpu_ns / (double)burst->length_ns / 1.25);
    return (double)burst->stands_for_ns / overrun /
           (1 + pow(blur_ns / (PACE_SCATTER * worth_ns + 1), 2));
}

/* A process's kernel time is mostly that of its page faults, if it has many. */
double *timing_fault_costs(const struct thread_table *threads)
{
    double *costs_ns = allocate(threads->process_count, sizeof *costs_ns);
    double *faults = allocate(threads->process_count, sizeof *faults);
    for (size_t i = 0; i < threads->thread_count; i++) {
        const struct followed_thread *thread = threads->threads[i];
        costs_ns[thread->process->number] += (double)followed_thread_kernel_ns(thread);
        faults[thread->process->number] += (double)amount_or_zero(thread->usage.page_faults);
    }
    for (size_t i = 0; i < threads->process_count; i++)
        costs_ns[i] = fmin(DEAREST_FAULT_NS, 0.9 * costs_ns[i] / (faults[i] + 100));
    free(faults);
    return costs_ns;
}

/* What a word says of the drag of some bursts, as a multiple of the model's. */
struct verdict {
    uint32_t process;
    uint32_t first_burst;
    uint32_t last_burst;
    double scale;
    double doubt; /* one standard error */
};

struct hearing {
    const struct burst_record *record;
    const struct thread_table *threads;
    const struct burst_time *times; /* `native_ns` is still the time in translated code */
    const double *drags;
    struct verdict *verdicts;
    size_t count;
};

static void hear(void *context, const struct odometer_reading *reading)
{
    struct hearing *hearing = context;
    const struct followed_thread *thread = hearing->threads->threads[reading->thread];
    const struct odometer_lap *end = reading->laps + reading->lap_count;
    double in_gaps = 0, in_bursts = 0, burst_ns = 0, expected_ns = 0, weights = 0,
           squared_weights = 0;
    for (const struct odometer_lap *lap = reading->laps; lap < end; lap++) {
        const struct burst_time *time = &hearing->times[lap->burst];
        const double share = time->weight * time->native_ns;
        in_gaps += share * lap->in_gap / lap->gap_ns;
        in_bursts += time->weight * lap->in_burst;
        burst_ns += share;
        expected_ns += share / (1 + hearing->drags[lap->burst]);
        weights += share;
        squared_weights += share * share;
    }
    const double laps = weights * weights / squared_weights;
    if (in_gaps <= 0 || in_bursts <= 0 || !(laps > LEAST_LAPS))
        return;
    double squares = 0;
    for (const struct odometer_lap *lap = reading->laps; lap < end; lap++) {
        const struct burst_time *time = &hearing->times[lap->burst];
        const double off = time->weight * (lap->in_burst / in_bursts -
                                           time->native_ns * lap->in_gap / lap->gap_ns / in_gaps);
        squares += off * off;
    }
    /* A gap's time includes the kernel's, and a burst's does not. */
    const double in_kernel = fmin(0.9, (double)followed_thread_kernel_ns(thread) /
                                           (double)(followed_thread_cpu_ns(thread) + 1));
    const double slowdown = in_gaps / (1 - in_kernel) / in_bursts;
    const double drag = burst_ns / expected_ns - 1;
    const double doubt =
        slowdown * hypot(sqrt(squares * (laps + 4) / (laps - 1)), 0.01 + in_kernel);
    if (drag > 0)
        *APPEND(hearing->verdicts, hearing->count) =
            (struct verdict){(uint32_t)thread->process->number, reading->laps->burst, end[-1].burst,
                             (slowdown - 1) / drag, doubt / drag};
}

static int compare_verdicts(const void *left, const void *right)
{
    return COMPARE(((const struct verdict *)left)->scale, ((const struct verdict *)right)->scale);
}

/* A clock, or a counter that other threads move too, shows no slowdown at all. A word says little
 * of the phases in which it did not count. */
static double credit_of(const struct verdict *verdict, uint32_t process, size_t burst)
{
    const bool is_credible =
        verdict->scale + verdict->doubt > LEAST_SCALE && verdict->scale < MOST_SCALE;
    const bool was_there =
        burst + PHASE_BURSTS >= verdict->first_burst && burst <= verdict->last_burst + PHASE_BURSTS;
    const double doubt = hypot(verdict->doubt, was_there ? 0 : 2 * MODEL_DOUBT);
    return is_credible && verdict->process == process ? 1 / (doubt * doubt) : 0;
}

/* The words move together, so their median is no surer than the best of them. */
static struct verdict agree(const struct hearing *hearing, size_t burst)
{
    const uint32_t process = hearing->record->bursts[burst].process;
    double total = 0;
    double best = 0;
    for (size_t i = 0; i < hearing->count; i++) {
        total += credit_of(&hearing->verdicts[i], process, burst);
        best = fmax(best, credit_of(&hearing->verdicts[i], process, burst));
    }
    double scale = 1;
    double sum = 0;
    for (size_t i = 0; i < hearing->count && sum < total / 2; i++) {
        sum += credit_of(&hearing->verdicts[i], process, burst);
        scale = hearing->verdicts[i].scale;
    }
    const double prior = 1 / (MODEL_DOUBT * MODEL_DOUBT);
    return (struct verdict){.scale = (prior + best * scale) / (prior + best),
                            .doubt = 1 / sqrt(prior + best)};
}

struct burst_time *timing_conclude(const struct burst_record *record,
                                   const struct thread_table *threads, double mhz)
{
    struct burst_time *times = allocate(record->burst_count, sizeof *times);
    mhz = mhz > 0 ? mhz : USUAL_MHZ;
    double *fault_costs_ns = timing_fault_costs(threads);
    double *drags = allocate(record->burst_count, sizeof *drags);
    for (size_t i = 0; i < record->burst_count; i++) {
        const struct burst *burst = &record->bursts[i];
        const double user_ns = user_time_of(burst, fault_costs_ns[burst->process]);
        const double taken = ((double)burst->cpu_ns - user_ns) / user_ns;
        const double in_legs = fmin(taken, LEG_NS * burst->legs / user_ns);
        const double blur_ns =
            hypot(LEG_SCATTER * LEG_NS * burst->legs, FAULT_SCATTER * (taken - in_legs) * user_ns);
        times[i] = (struct burst_time){user_ns, LEG_NS * burst->legs, blur_ns,
                                       timing_weight(burst, blur_ns, user_ns),
                                       fmin(0.4, LEG_DOUBT * in_legs)};
        drags[i] = drag_of(burst, user_ns, mhz);
    }
    struct hearing hearing = {record, threads, times, drags, NULL, 0};
    odometer_visit(record->odometer, hear, &hearing);
    if (hearing.count > 0)
        qsort(hearing.verdicts, hearing.count, sizeof *hearing.verdicts, compare_verdicts);
    for (size_t i = 0; i < record->burst_count; i++) {
        const struct verdict verdict = agree(&hearing, i);
        const double slowdown = 1 + fmax(0, verdict.scale) * drags[i];
        const double model_doubt =
            hypot(1.8 * MODEL_DOUBT * drags[i] / slowdown,
                  hypot(doubt_of_jumps(&record->bursts[i], times[i].native_ns, mhz),
                        doubt_of_stalls(&record->bursts[i], times[i].native_ns, mhz)));
        times[i].own_ns += times[i].native_ns * (1 - 1 / slowdown);
        times[i].native_ns /= slowdown;
        times[i].blur_ns /= slowdown;
        times[i].doubt =
            hypot(hypot(LEAST_DOUBT, times[i].doubt), model_doubt * verdict.doubt / MODEL_DOUBT);
    }
    free(hearing.verdicts);
    free(drags);
    free(fault_costs_ns);
    return times;
}
