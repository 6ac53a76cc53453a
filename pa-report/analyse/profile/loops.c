#include "pa-report/analyse/profile/loops.h"

#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/profile/loop_shape.h"

const struct loop_figure_kind loop_figure_kinds[LOOP_FIGURE_COUNT] = {
    [LOOP_SECONDS] = {"seconds", "s", false},
    [LOOP_SHARE] = {"share", "%", false},
    [LOOP_OWN_SHARE] = {"own_share", "%", false},
    [LOOP_ITERATIONS] = {"iterations", "count", true},
    [LOOP_TRIPS] = {"trip_count", "count", true},
    [LOOP_CYCLES] = {"cycles_per_iteration", "cycle", true},
    [LOOP_LEAST_CYCLES] = {"least_cycles", "cycle", false},
    [LOOP_INSTRUCTIONS] = {"instructions", "count", true},
    [LOOP_IPC] = {"ipc", "ratio", true},
    [LOOP_FP_OPS] = {"fp_ops", "count", true},
    [LOOP_MFLOPS] = {"mflops", "MFLOPS", true},
    [LOOP_VECTOR_BITS] = {"vector_bits", "bit", false},
    [LOOP_LOAD_BYTES] = {"load_bytes", "B", true},
    [LOOP_STORE_BYTES] = {"store_bytes", "B", true},
    [LOOP_L1D_MISSES] = {"l1d_misses", "count", true},
    [LOOP_L2_MISSES] = {"l2_misses", "count", true},
    [LOOP_MEMORY_BYTES] = {"mem_bytes", "B", true},
    [LOOP_MEMORY_THROUGHPUT] = {"mem_throughput", "GB/s", true},
    [LOOP_INTENSITY] = {"arithmetic_intensity", "op/B", true},
    [LOOP_FOOTPRINT] = {"footprint_bytes", "B", false},
};

static const struct amount UNKNOWN = {NAN, 0, BASIS_EXACT};

struct lister {
    const struct analysis *analysis;
    const struct code_map *code;
    struct arena *arena;
    struct region_loops *region;
    const struct values *simulated; /* by figure, from per_instruction() */
    uint32_t job_row;
    double selected_seconds;
    struct loop_time *times; /* these have an item for each of the code map's loops */
    struct loop_shape *shapes;
    struct region_work work;
};

struct loop_time *loop_times_find(const struct code_map *code, const struct hot_spots *spots)
{
    const struct spot_list *list = &spots->lists[SPOT_INSTRUCTION];
    struct loop_time *times = allocate(code->loop_count, sizeof *times);
    for (size_t i = list->count; i-- > 0;) {
        const struct spot *spot = &list->items[i];
        const uint32_t innermost = code->sites[spot->site].loop;
        for (uint32_t loop = innermost; loop != NO_INDEX; loop = code->loops[loop].parent) {
            struct loop_time *time = &times[loop];
            time->hottest_site = spot->site;
            time->samples += spot->samples;
            time->seconds += spot->seconds;
            time->own_seconds += loop == innermost ? spot->seconds : 0;
            for (size_t b = 0; b < spots->band_count; b++)
                time->bands[b] += spot->bands[b] * spot->seconds;
        }
    }
    return times;
}

static struct amount estimate(double number)
{
    return (struct amount){number, 0, BASIS_ESTIMATED};
}

static double error_of(struct amount amount)
{
    return amount.number > 0 ? amount.range / amount.number : 0;
}

/* The errors are taken as independent. */
static struct amount ratio(struct amount above, struct amount below)
{
    if (!(below.number > 0))
        return UNKNOWN;
    const double number = above.number / below.number;
    return (struct amount){number, number * hypot(error_of(above), error_of(below)),
                           (enum basis)weaker(above.basis, below.basis)};
}

/* The model's metric of the figure's name; failing that, its count of work. */
static uint32_t metric_like(const struct model *model, enum loop_figure figure)
{
    const uint32_t metric = model_find_metric(model, loop_figure_kinds[figure].name);
    return metric == NO_INDEX ? model->roles.work : metric;
}

/* A simulated figure for each instruction, whose range is the simulation's own: the error of the
 * number of instructions cancels. */
static struct values per_instruction(const struct analysis *analysis, enum loop_figure figure)
{
    struct formula above = {.kind = FORMULA_METRIC, .index = metric_like(analysis->model, figure)};
    struct formula below = {.kind = FORMULA_METRIC, .index = analysis->model->roles.work};
    const struct formula quotient = {
        .kind = FORMULA_DIVIDE, .operands = {&above, &below}, .operand_count = 2};
    return evaluate_formula(analysis->evaluation, &quotient);
}

/* An instruction states the error of its executions only. */
static struct amount with_own_error(const struct lister *lister, struct amount amount,
                                    enum loop_figure figure)
{
    const struct values *region = &lister->simulated[figure];
    const double number = region->numbers[lister->job_row];
    const double error = number > 0 ? values_range(region, lister->job_row) / number : 0;
    const struct model *model = lister->analysis->model;
    amount.range = hypot(amount.range, amount.number * error);
    /* A zero has no range to show that the simulation saw too little. */
    return amount.number == 0 &&
                   range_is_too_wide(model->metrics[metric_like(model, figure)].widest, 1, error,
                                     NAN)
               ? UNKNOWN
               : amount;
}

/* Iterations overlap where a loop is short or starts its chain anew, and then it beats the chain.
 */
static void find_least_cycles(const struct code_loop *loop, struct loop_line *line)
{
    const struct amount cycles = line->figures[LOOP_CYCLES];
    const bool is_chained = loop->latency_cycles > loop->throughput_cycles &&
                            !(1.1 * (cycles.number + cycles.range) < loop->latency_cycles);
    const bool is_known = loop->throughput_cycles > 0;
    line->figures[LOOP_LEAST_CYCLES] =
        is_known ? estimate(is_chained ? loop->latency_cycles : loop->throughput_cycles) : UNKNOWN;
    line->limit = !is_known ? "" : is_chained ? "latency" : "throughput";
}

static void find_figures(const struct lister *lister, uint32_t index, struct loop_line *line)
{
    const struct analysis *analysis = lister->analysis;
    const struct loop_time *time = &lister->times[index];
    const struct loop_work *work = &lister->work.loops[index];
    const double hertz =
        1e9 * analysis_value(analysis, analysis->model->roles.clock, lister->job_row);
    const struct amount seconds = {time->seconds, time->seconds * work->time_error,
                                   BASIS_ESTIMATED};
    const struct amount cycles = ratio(seconds, estimate(1 / hertz));
    struct amount *figures = line->figures;
    figures[LOOP_SECONDS] = estimate(time->seconds);
    figures[LOOP_SHARE] = estimate(100 * time->seconds / lister->selected_seconds);
    figures[LOOP_OWN_SHARE] = estimate(100 * time->own_seconds / lister->selected_seconds);
    figures[LOOP_ITERATIONS] = work->iterations.number > 0 ? work->iterations : UNKNOWN;
    figures[LOOP_TRIPS] = ratio(figures[LOOP_ITERATIONS], work->entries);
    figures[LOOP_CYCLES] = ratio(cycles, work->iterations);
    figures[LOOP_INSTRUCTIONS] = work->totals[WORK_INSTRUCTIONS];
    figures[LOOP_IPC] = ratio(figures[LOOP_INSTRUCTIONS], cycles);
    figures[LOOP_FP_OPS] = work->totals[WORK_FP_OPS];
    figures[LOOP_MFLOPS] = ratio(ratio(figures[LOOP_FP_OPS], seconds), estimate(1e6));
    figures[LOOP_VECTOR_BITS] =
        (struct amount){loop_shape_vector_bits(&lister->shapes[index]), 0, BASIS_EXACT};
    figures[LOOP_LOAD_BYTES] = work->totals[WORK_LOAD_BYTES];
    figures[LOOP_STORE_BYTES] = work->totals[WORK_STORE_BYTES];
    figures[LOOP_L1D_MISSES] =
        with_own_error(lister, work->totals[WORK_L1D_MISSES], LOOP_L1D_MISSES);
    figures[LOOP_L2_MISSES] = with_own_error(lister, work->totals[WORK_L2_MISSES], LOOP_L2_MISSES);
    const struct amount bytes =
        with_own_error(lister, work->totals[WORK_MEMORY_BYTES], LOOP_MEMORY_BYTES);
    figures[LOOP_MEMORY_BYTES] = bytes;
    figures[LOOP_MEMORY_THROUGHPUT] = ratio(ratio(bytes, seconds), estimate(1e9));
    /* Both are scaled from the same executions, so the greater error will do. */
    figures[LOOP_INTENSITY] = ratio(figures[LOOP_FP_OPS], bytes);
    figures[LOOP_INTENSITY].range =
        figures[LOOP_INTENSITY].number * fmax(error_of(bytes), error_of(figures[LOOP_FP_OPS]));
    figures[LOOP_FOOTPRINT] =
        line->loop->footprint_bytes > 0 ? estimate(line->loop->footprint_bytes) : UNKNOWN;
    find_least_cycles(line->loop, line);
}

static void withhold_wide_ranges(const struct lister *lister, struct loop_line *line)
{
    for (enum loop_figure i = 0; i < LOOP_FIGURE_COUNT; i++) {
        struct amount *figure = &line->figures[i];
        const struct metric *like =
            &lister->analysis->model->metrics[metric_like(lister->analysis->model, i)];
        const bool is_too_wide =
            range_is_too_wide(like->widest, figure->number, figure->range, NAN);
        lister->region->has_withheld |= is_too_wide;
        if (is_too_wide || isnan(figure->number))
            *figure = UNKNOWN;
    }
}

static void add_line(const struct lister *lister, uint32_t index)
{
    const struct code_map *code = lister->code;
    const struct code_loop *loop = &code->loops[index];
    char *const *texts = code->texts.items;
    struct loop_line *line = APPEND(lister->region->lines, lister->region->count);
    *line = (struct loop_line){
        .loop = loop,
        .object = texts[code->sites[loop->header].object],
        .function = texts[loop->function],
        .file = texts[loop->file],
        .remark = texts[loop->remark],
        .address = code->sites[loop->header].address,
        .parent_address = loop->depth ? code->sites[code->loops[loop->parent].header].address : 0,
        .depth = loop->depth,
        .site = lister->times[index].hottest_site,
        .strides = arena_adopt(lister->arena, loop_shape_strides(&lister->shapes[index]))};
    for (size_t b = 0; b < lister->region->spots->band_count; b++)
        line->bands[b] = lister->times[index].bands[b] / lister->times[index].seconds;
    find_figures(lister, index, line);
    withhold_wide_ranges(lister, line);
}

struct sampled_loop {
    uint32_t parent;
    uint32_t index;
    double seconds;
};

static int by_parent_and_time(const void *left, const void *right)
{
    const struct sampled_loop *a = left;
    const struct sampled_loop *b = right;
    if (a->parent != b->parent)
        return COMPARE(a->parent, b->parent);
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds) : COMPARE(a->index, b->index);
}

struct families {
    struct sampled_loop *loops; /* in that order */
    size_t count;
    size_t *first_children; /* for each loop, then for the outermost ones; 0 if it has none */
};

static void add_family(const struct lister *lister, const struct families *families,
                       uint32_t parent)
{
    size_t i = families->first_children[parent == NO_INDEX ? lister->code->loop_count : parent];
    for (; i < families->count && families->loops[i].parent == parent; i++) {
        add_line(lister, families->loops[i].index);
        add_family(lister, families, families->loops[i].index);
    }
}

static struct families find_families(const struct lister *lister)
{
    const size_t loop_count = lister->code->loop_count;
    struct families families = {.loops = allocate(loop_count, sizeof *families.loops),
                                .first_children = allocate(loop_count + 1, sizeof(size_t))};
    for (uint32_t i = 0; i < loop_count; i++)
        if (lister->times[i].seconds > 0)
            families.loops[families.count++] =
                (struct sampled_loop){lister->code->loops[i].parent, i, lister->times[i].seconds};
    qsort(families.loops, families.count, sizeof *families.loops, by_parent_and_time);
    for (size_t i = families.count; i-- > 0;) {
        const uint32_t parent = families.loops[i].parent;
        families.first_children[parent == NO_INDEX ? loop_count : parent] = i;
    }
    return families;
}

static void list_region(struct lister *lister, struct work_finder *finder)
{
    const struct analysis *analysis = lister->analysis;
    lister->job_row = analysis->job_rows[lister->region->spots->region_index];
    lister->times = loop_times_find(lister->code, lister->region->spots);
    const struct spot_list *list = &lister->region->spots->lists[SPOT_INSTRUCTION];
    for (size_t i = list->count; i-- > 0;)
        lister->selected_seconds += list->items[i].seconds;
    const struct families families = find_families(lister);
    lister->work = work_finder_region(finder, lister->region->spots, lister->times);
    lister->shapes = loop_shapes_find(lister->code, &lister->work, lister->times);
    add_family(lister, &families, NO_INDEX);
    free(lister->shapes);
    free(families.loops);
    free(families.first_children);
    free(lister->times);
}

struct loops loops_find(const struct analysis *analysis, const bool *selected,
                        const struct hot_regions *hot_regions)
{
    struct loops loops = {0};
    const struct code_map *code = &analysis->run->code;
    if (!code->loop_count)
        return loops;
    struct values simulated[LOOP_FIGURE_COUNT] = {0};
    for (enum loop_figure i = LOOP_L1D_MISSES; i <= LOOP_MEMORY_BYTES; i++)
        simulated[i] = per_instruction(analysis, i);
    struct work_finder *finder = work_finder_new(analysis, selected);
    for (size_t i = 0; i < hot_regions->count; i++) {
        struct region_loops region = {.spots = &hot_regions->items[i]};
        list_region(&(struct lister){.analysis = analysis,
                                     .code = code,
                                     .simulated = simulated,
                                     .arena = &loops.arena,
                                     .region = &region},
                    finder);
        if (region.count)
            *APPEND(loops.regions, loops.count) = region;
    }
    work_finder_free(finder);
    for (size_t i = 0; i < LOOP_FIGURE_COUNT; i++)
        values_free(&simulated[i]);
    return loops;
}

void loops_free(struct loops *loops)
{
    for (size_t i = 0; i < loops->count; i++)
        free(loops->regions[i].lines);
    free(loops->regions);
    arena_free(&loops->arena);
}

size_t loop_main_band(const struct region_loops *region, const struct loop_line *line)
{
    return largest_band(line->bands, region->spots->band_count);
}
