#include "pa-report/read/perf/perf_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number_set.h"
#include "core/util/text.h"

struct finder {
    struct perf_rows *rows;
    const struct perf_block *block;
    const struct perf_series_list *series;
    const char *path;
    struct run *run;
};

/* Old versions give milliseconds without their unit, and new ones nanoseconds. */
long double perf_nanoseconds(const struct perf_line *line)
{
    const bool looks_short =
        line->run_ns ? line->value * 1000 < (long double)line->run_ns : line->has_fraction;
    const bool is_msec = span_is(line->unit, "msec") || (!line->unit.length && looks_short);
    return is_msec ? line->value * 1e6L : line->value;
}

static bool is_named(const struct finder *finder, size_t count, const char *name)
{
    return same_text(finder->series->items[finder->block->counts[count].series].event.name, name);
}

/* Where the last whole interval ends. perf prints as many lines for each, unless threads come and
 * go or hide their zeros. */
static size_t whole_count(const struct finder *finder)
{
    const struct perf_block *block = finder->block;
    size_t starts[2] = {0, 0};
    for (size_t i = 1; i < block->count; i++) {
        if (block->counts[i].line.stamp_ns != block->counts[i - 1].line.stamp_ns) {
            starts[0] = starts[1];
            starts[1] = i;
        }
    }
    if (block->count - starts[1] >= starts[1] - starts[0] ||
        (finder->rows->kind == THREAD_OF_PROGRAM &&
         block->counts[block->count - 1].series == block->counts[starts[1] - 1].series))
        return block->count;
    run_note(finder->run, NOTE_PARTIAL,
             "%s:%zu: the last interval lacks some of its lines, so it is left out", finder->path,
             block->counts[starts[1]].line_number);
    return starts[1];
}

static uint32_t place_of(struct perf_rows *rows, struct number_set *places,
                         const struct perf_count *count)
{
    const char *name = count->line.place.start;
    const uint32_t place = number_set_add(places, count->place);
    if (place == rows->place_count) {
        const char *digits = name + strlen(name);
        while (digits > name && strchr("0123456789", digits[-1]))
            digits--;
        const bool has_number = rows->kind != THREAD_CORE && rows->kind != THREAD_DIE;
        const bool is_bare = rows->kind == THREAD_CPU && digits == name;
        *APPEND(rows->places, rows->place_count) = (struct perf_place){
            arena_format(&rows->arena, "%s%s", is_bare ? "CPU" : "", name),
            has_number ? (uint32_t)(strtoul(digits, NULL, 10) & INT32_MAX) : place};
    }
    return place;
}

static void assign_rows(const struct finder *finder)
{
    struct perf_rows *rows = finder->rows;
    const struct perf_block *block = finder->block;
    const size_t end = whole_count(finder);
    struct number_set places = {0};
    struct number_set keys = {0}; /* a cgroup and a place, in the interval at hand */
    size_t first = 0;             /* that interval's first row */
    memset(rows->of_counts, 0xff, block->count * sizeof *rows->of_counts);
    for (size_t i = 0; i < end; i++) {
        const struct perf_line *line = &block->counts[i].line;
        if (line->kind != rows->kind) {
            run_note(finder->run, NOTE_WARNING,
                     "%s: %s is left out, as it is not given for each %s", finder->path,
                     finder->series->items[block->counts[i].series].printed,
                     thread_kind_names[rows->kind]);
            continue;
        }
        if (rows->count && line->stamp_ns != rows->items[first].stamp_ns) {
            first = rows->count;
            number_set_free(&keys);
        }
        const uint32_t place = place_of(rows, &places, &block->counts[i]);
        rows->of_counts[i] =
            (uint32_t)first + number_set_add(&keys, number_pair(block->counts[i].cgroup, place));
        if (rows->of_counts[i] == rows->count)
            *APPEND(rows->items, rows->count) =
                (struct perf_row){.place = place,
                                  .cgroup = line->cgroup.start,
                                  .stamp_ns = line->stamp_ns,
                                  .line = block->counts[i].line_number};
    }
    number_set_free(&keys);
    number_set_free(&places);
}

static int by_number(const void *left, const void *right)
{
    const struct perf_place *a = *(struct perf_place *const *)left;
    const struct perf_place *b = *(struct perf_place *const *)right;
    return a->number != b->number ? COMPARE(a->number, b->number) : strcmp(a->name, b->name);
}

/* perf lists threads by their counts; their ids give the order of creation. */
static void number_threads(const struct perf_rows *rows)
{
    struct perf_place **sorted = allocate(rows->place_count, sizeof(struct perf_place *));
    for (size_t i = 0; i < rows->place_count; i++)
        sorted[i] = &rows->places[i];
    qsort(sorted, rows->place_count, sizeof(struct perf_place *), by_number);
    for (uint32_t i = 0; i < rows->place_count; i++)
        sorted[i]->number = i;
    free(sorted);
}

static size_t interval_end(const struct perf_rows *rows, size_t first)
{
    size_t end = first;
    while (end < rows->count && rows->items[end].stamp_ns == rows->items[first].stamp_ns)
        end++;
    return end;
}

static void note_sleepers(const struct finder *finder)
{
    enum { MOST_NAMED = 4 };
    const struct perf_rows *rows = finder->rows;
    bool *ran = allocate(rows->place_count, sizeof *ran);
    struct text names = {0};
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        ran[rows->items[i].place] |= rows->items[i].is_shown;
    for (size_t i = 0; i < rows->place_count; i++)
        if (!ran[i] && ++count <= MOST_NAMED)
            text_add_item(&names, ", ", rows->places[i].name);
    if (count > MOST_NAMED)
        text_add(&names, " and %zu more", count - MOST_NAMED);
    if (count)
        run_note(finder->run, NOTE_REMARK,
                 "nothing ran on %s while perf counted (<not counted>), so %s no row", names.data,
                 count > 1 ? "they have" : "it has");
    free(names.data);
    free(ran);
}

/* A sleeping thread is "not counted", which must not make the sum over the others unknown. */
static void hide_sleepers(const struct finder *finder)
{
    struct perf_rows *rows = finder->rows;
    for (size_t i = 0; i < finder->block->count; i++) {
        const struct perf_line *line = &finder->block->counts[i].line;
        const bool ran =
            line->state == PERF_COUNTED || (line->state == PERF_NOT_COUNTED && line->coverage < 1);
        if (rows->of_counts[i] != NO_INDEX && ran && !rows->items[rows->of_counts[i]].is_shown &&
            !is_named(finder, i, "duration_time") && !is_named(finder, i, "user_time") &&
            !is_named(finder, i, "system_time"))
            rows->items[rows->of_counts[i]].is_shown = true;
    }
    for (size_t first = 0, end; first < rows->count; first = end) {
        end = interval_end(rows, first);
        bool any = false;
        for (size_t i = first; i < end; i++)
            any = any || rows->items[i].is_shown;
        const bool keeps_time = !any && (rows->place_count == 1 || !rows->items[first].stamp_ns);
        for (size_t i = first; keeps_time && i < end; i++)
            rows->items[i].is_shown = true;
    }
    note_sleepers(finder);
}

/* The elapsed time of the first interval, or of the block, where a count gives it; else 0. */
static uint64_t counted_time(const struct finder *finder)
{
    const struct perf_block *block = finder->block;
    const bool counts_cpus =
        finder->rows->kind != THREAD_UNNAMED && finder->rows->kind != THREAD_OF_PROGRAM;
    long double longest = 0;
    for (size_t i = 0; i < block->count; i++) {
        const struct perf_line *line = &block->counts[i].line;
        if (line->state != PERF_COUNTED || line->stamp_ns != block->counts[0].line.stamp_ns)
            continue;
        if (is_named(finder, i, "duration_time"))
            return (uint64_t)fminl(perf_nanoseconds(line), 1e18L);
        /* A CPU's clock runs whether or not the CPU is busy. */
        if (counts_cpus && line->cpus && !line->cgroup.length && is_named(finder, i, "cpu-clock"))
            longest = fmaxl(longest, perf_nanoseconds(line) / line->cpus);
    }
    return (uint64_t)fminl(roundl(longest), 1e18L);
}

/* The first stamp is the first interval's length, unless the file is an excerpt. */
static uint64_t first_length(const struct finder *finder)
{
    struct perf_rows *rows = finder->rows;
    const uint64_t stamp = rows->items[0].stamp_ns;
    const uint64_t counted = counted_time(finder);
    const size_t second = interval_end(rows, 0);
    const bool second_is_whole = second < rows->count && interval_end(rows, second) < rows->count;
    const uint64_t next = second < rows->count ? rows->items[second].stamp_ns - stamp : 0;
    const uint64_t evidence = counted ? counted : second_is_whole ? next : 0;
    const bool may_be_excerpt =
        finder->block->style == PERF_TEXT && !finder->block->has_interval_heading;
    if (evidence ? stamp < evidence / 4 * 7 : !may_be_excerpt)
        return stamp;
    rows->has_estimated_time = !counted && evidence;
    run_note(finder->run, NOTE_WARNING,
             "%s:%zu: the intervals %s not start with the run's first, so %s", finder->path,
             rows->items[0].line, evidence ? "do" : "may",
             counted    ? "the figures cover only these"
             : evidence ? "the first here is taken to be as long as the second"
                        : "their time is not known");
    return evidence;
}

static void set_times(const struct finder *finder)
{
    struct perf_rows *rows = finder->rows;
    uint64_t length = rows->items[0].stamp_ns      ? first_length(finder)
                      : finder->block->has_elapsed ? finder->block->elapsed_ns
                                                   : counted_time(finder);
    for (size_t i = 0; i < rows->count; i++) {
        if (i && rows->items[i].stamp_ns != rows->items[i - 1].stamp_ns)
            length = rows->items[i].stamp_ns - rows->items[i - 1].stamp_ns;
        rows->items[i].elapsed_ns = length;
    }
}

void perf_rows_find(struct perf_rows *rows, const struct perf_block *block,
                    const struct perf_series_list *series, const char *path, struct run *run)
{
    const struct finder finder = {rows, block, series, path, run};
    rows->kind = block->count ? block->counts[0].line.kind : THREAD_UNNAMED;
    rows->of_counts = arena_allocate(&rows->arena, block->count, sizeof *rows->of_counts);
    assign_rows(&finder);
    if (!rows->count) { /* perf stat --null gives times alone */
        *APPEND(rows->places, rows->place_count) = (struct perf_place){"", 0};
        *APPEND(rows->items, rows->count) =
            (struct perf_row){.cgroup = "", .line = block->line_number};
    }
    if (rows->kind == THREAD_OF_PROGRAM)
        number_threads(rows);
    hide_sleepers(&finder);
    set_times(&finder);
}

void perf_rows_free(struct perf_rows *rows)
{
    free(rows->places);
    free(rows->items);
    arena_free(&rows->arena);
}
