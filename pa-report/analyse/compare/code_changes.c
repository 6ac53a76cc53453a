#include "pa-report/analyse/compare/code_changes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

/* Of the longer run's sampled time. */
static const double LEAST_CHANGE = 0.01;
/* Hundreds of functions are tested at once, so two would let some through by chance. */
static const double DEVIATIONS = 3;

struct entry {
    struct code_time time;
    const char *text; /* of a loop's line, without its indent; or "" */
    bool is_matched;
};

struct side {
    struct entry *items; /* by function, then by line */
    size_t count;
    double seconds;
    double sample_seconds;
};

const struct hot_spots *compared_spots(const struct comparison *comparison, uint32_t region,
                                       size_t run)
{
    const struct hot_regions *hot = comparison->runs[run].hot_regions;
    const uint32_t own = comparison_standing(comparison, region, run)->region;
    for (size_t i = 0; !comparison->subjects[region].process && i < hot->count; i++)
        if (hot->items[i].region_index == own)
            return &hot->items[i];
    return NULL;
}

/* A program may be built under another name, so only unnamed code goes by its object. */
static int compare_functions(const struct code_time *a, const struct code_time *b)
{
    const int order = strcmp(a->function, b->function);
    return order || *a->function ? order : strcmp(base_name(a->file), base_name(b->file));
}

static int by_place(const void *left, const void *right)
{
    const struct code_time *a = &((const struct entry *)left)->time;
    const struct code_time *b = &((const struct entry *)right)->time;
    const int order = compare_functions(a, b);
    return order ? order : COMPARE(a->line, b->line);
}

static const char *text_of_line(const struct code_map *code, const struct code_loop *loop)
{
    const uint32_t index = number_set_find(&code->line_keys, number_pair(loop->file, loop->line));
    const char *text = index == NO_INDEX ? "" : code->texts.items[code->lines[index].text];
    return text + strspn(text, " \t");
}

static void add_loops(struct side *side, const struct compared_run *run,
                      const struct hot_spots *spots)
{
    for (size_t r = 0; r < run->loops->count; r++) {
        const struct region_loops *loops = &run->loops->regions[r];
        for (size_t i = 0; loops->spots->region_index == spots->region_index && i < loops->count;
             i++) {
            const struct loop_line *line = &loops->lines[i];
            const double seconds = line->figures[LOOP_SECONDS].number *
                                   line->figures[LOOP_OWN_SHARE].number /
                                   line->figures[LOOP_SHARE].number;
            /* Addresses differ between builds, so a loop with no line is left to its function. */
            if (seconds > 0 && line->loop->line)
                *APPEND(side->items, side->count) =
                    (struct entry){.time = {line->function, line->file, line->loop->line, seconds,
                                            seconds / side->sample_seconds},
                                   .text = text_of_line(&run->analysis->run->code, line->loop)};
        }
    }
}

/* A compiler makes several loops of one, such as a vector loop and its remainder. */
static void merge_equals(struct side *side)
{
    if (!side->count)
        return;
    qsort(side->items, side->count, sizeof *side->items, by_place);
    size_t last = 0;
    for (size_t i = 1; i < side->count; i++) {
        if (by_place(&side->items[last], &side->items[i])) {
            side->items[++last] = side->items[i];
        } else {
            side->items[last].time.seconds += side->items[i].time.seconds;
            side->items[last].time.samples += side->items[i].time.samples;
        }
    }
    side->count = last + 1;
}

static struct side side_of(const struct compared_run *run, const struct hot_spots *spots,
                           enum code_kind kind)
{
    const struct spot_list *functions = &spots->lists[SPOT_FUNCTION];
    struct side side = {0};
    for (size_t i = 0; i < functions->count; i++) {
        const struct spot *spot = &functions->items[i];
        side.seconds += spot->seconds;
        if (kind == CODE_FUNCTION)
            *APPEND(side.items, side.count) = (struct entry){
                .time = {spot->function, spot->object, 0, spot->seconds, spot->samples},
                .text = ""};
    }
    side.sample_seconds = side.seconds / spots->selected_samples;
    if (kind == CODE_LOOP)
        add_loops(&side, run, spots);
    merge_equals(&side);
    return side;
}

struct matcher {
    struct side before;
    struct side after;
    struct code_changes changes;
};

/* No sample is no proof of no time, so a count's variance is one more than the count. */
static double variance_of(const struct side *side, const struct code_time *time)
{
    return (time->samples + 1) * side->sample_seconds * side->sample_seconds;
}

/* Either may be NULL. */
static void add_pair(struct matcher *matcher, struct entry *before, struct entry *after)
{
    struct code_change change = {0};
    if (before) {
        before->is_matched = true;
        change.before = before->time;
    }
    if (after) {
        after->is_matched = true;
        change.after = after->time;
    }
    const double deviation = sqrt(variance_of(&matcher->before, &change.before) +
                                  variance_of(&matcher->after, &change.after));
    const double least = LEAST_CHANGE * fmax(matcher->before.seconds, matcher->after.seconds);
    change.range = 2 * deviation;
    if (fabs(change.after.seconds - change.before.seconds) > fmax(least, DEVIATIONS * deviation))
        *APPEND(matcher->changes.items, matcher->changes.count) = change;
}

/* The entries of one function. */
struct span {
    struct entry *first;
    struct entry *end;
};

/* An edit moves lines, so loops are matched by the best evidence that is left. */
enum likeness { SAME_TEXT_AND_LINE, SAME_TEXT, SAME_LINE, SAME_ORDER };

static bool are_alike(const struct entry *a, const struct entry *b, enum likeness likeness)
{
    return (likeness > SAME_TEXT || (*a->text && same_text(a->text, b->text))) &&
           (likeness == SAME_TEXT || likeness == SAME_ORDER || a->time.line == b->time.line);
}

static size_t count_unmatched(struct span span)
{
    size_t count = 0;
    for (const struct entry *entry = span.first; entry < span.end; entry++)
        count += !entry->is_matched;
    return count;
}

static void match_function(struct matcher *matcher, struct span before, struct span after)
{
    for (enum likeness likeness = 0; likeness <= SAME_ORDER; likeness++) {
        if (likeness == SAME_ORDER && count_unmatched(before) != count_unmatched(after))
            break;
        for (struct entry *a = before.first; a < before.end; a++)
            for (struct entry *b = after.first; b < after.end && !a->is_matched; b++)
                if (!b->is_matched && are_alike(a, b, likeness))
                    add_pair(matcher, a, b);
    }
}

/* From `*next` on, which it moves past them. */
static struct span span_of(const struct side *side, size_t *next, const struct code_time *function)
{
    while (*next < side->count && compare_functions(&side->items[*next].time, function) < 0)
        ++*next;
    const size_t first = *next;
    while (*next < side->count && compare_functions(&side->items[*next].time, function) == 0)
        ++*next;
    return (struct span){side->items + first, side->items + *next};
}

static int greatest_first(const void *left, const void *right)
{
    const struct code_change *a = left;
    const struct code_change *b = right;
    const int order = COMPARE(fabs(b->after.seconds - b->before.seconds),
                              fabs(a->after.seconds - a->before.seconds));
    return order ? order : compare_functions(code_change_place(a), code_change_place(b));
}

struct code_changes code_changes_find(const struct comparison *comparison, uint32_t region,
                                      size_t run, enum code_kind kind)
{
    const struct hot_spots *before = compared_spots(comparison, region, 0);
    const struct hot_spots *after = compared_spots(comparison, region, run);
    if (!before || !after || !(before->selected_samples > 0 && after->selected_samples > 0) ||
        ((before->is_part || after->is_part) && !before->request->filters.count))
        return (struct code_changes){0};
    struct matcher matcher = {side_of(&comparison->runs[0], before, kind),
                              side_of(&comparison->runs[run], after, kind),
                              {0}};
    /* A run with no loops was not decoded, or has no lines. */
    matcher.changes.is_known = matcher.before.count && matcher.after.count;
    if (matcher.changes.is_known) {
        for (size_t a = 0, b = 0; a < matcher.before.count;) {
            const struct code_time *function = &matcher.before.items[a].time;
            match_function(&matcher, span_of(&matcher.before, &a, function),
                           span_of(&matcher.after, &b, function));
        }
        for (size_t i = 0; i < matcher.before.count; i++)
            if (!matcher.before.items[i].is_matched)
                add_pair(&matcher, &matcher.before.items[i], NULL);
        for (size_t i = 0; i < matcher.after.count; i++)
            if (!matcher.after.items[i].is_matched)
                add_pair(&matcher, NULL, &matcher.after.items[i]);
    }
    if (matcher.changes.count)
        qsort(matcher.changes.items, matcher.changes.count, sizeof *matcher.changes.items,
              greatest_first);
    free(matcher.before.items);
    free(matcher.after.items);
    return matcher.changes;
}
