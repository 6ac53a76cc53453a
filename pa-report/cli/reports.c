#include "pa-report/cli/reports.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/rerun_advice.h"
#include "pa-report/document/run/events_to_add.h"

struct report_parts {
    struct analysis analysis;
    struct spot_finder *spot_finder;
    struct hot_regions spots;
    struct loops loops;
    struct arrays arrays;
    struct callers callers;
    struct waits waits;
    const struct rulebook *rulebook;
    bool *selected;
};

/* A selection's items are its patterns, its ranges, then its names of processes. */
static size_t count_items(const struct selection *selection)
{
    return selection->pattern_count + selection->range_count + selection->process_names.count;
}

/* Applies the items for which `kept` is true. */
static bool *apply_items(const struct selection *whole, const bool *kept,
                         const struct joined *joined, struct error *error)
{
    AUTO(selection_free) struct selection part = {0};
    for (size_t i = 0; i < whole->pattern_count; i++)
        if (*kept++)
            *APPEND(part.region_patterns, part.pattern_count) = whole->region_patterns[i];
    for (size_t i = 0; i < whole->range_count; i++)
        if (*kept++)
            *APPEND(part.ranks, part.range_count) = whole->ranks[i];
    for (uint32_t i = 0; i < whole->process_names.count; i++)
        if (*kept++)
            names_add(&part.process_names, whole->process_names.items[i]);
    return selection_apply(&part, joined, error);
}

static bool item_matches(const struct selection *whole, size_t item, const struct joined *joined,
                         struct error *error)
{
    AUTO_FREE bool *kept = allocate(count_items(whole), sizeof *kept);
    kept[item] = true;
    AUTO_FREE bool *rows = apply_items(whole, kept, joined, error);
    return rows != NULL;
}

/* Applies those items that match in this run, and marks them. NULL if that selects nothing. */
static bool *select_what_matches(const struct selection *whole, const struct joined *joined,
                                 bool *matched)
{
    AUTO_FREE bool *kept = allocate(count_items(whole), sizeof *kept);
    bool has_regions = !whole->pattern_count;
    bool has_processes = count_items(whole) == whole->pattern_count;
    struct error ignored;
    for (size_t i = 0; i < count_items(whole); i++) {
        kept[i] = item_matches(whole, i, joined, &ignored);
        matched[i] = matched[i] || kept[i];
        *(i < whole->pattern_count ? &has_regions : &has_processes) |= kept[i];
    }
    return has_regions && has_processes ? apply_items(whole, kept, joined, &ignored) : NULL;
}

/* Each item must match in some run, but need not in all. The error is of the first run. */
static bool select_rows(const struct reports *reports, const struct selection *selection,
                        struct error *error)
{
    const struct joined *first = &reports->parts[0].analysis.joined;
    if (reports->part_count == 1)
        return (reports->parts[0].selected = selection_apply(selection, first, error)) != NULL;
    AUTO_FREE bool *matched = allocate(count_items(selection), sizeof *matched);
    bool sound = false;
    for (size_t i = 0; i < reports->part_count; i++) {
        struct report_parts *parts = &reports->parts[i];
        parts->selected = select_what_matches(selection, &parts->analysis.joined, matched);
        sound = sound || parts->selected;
    }
    if (!sound)
        free(selection_apply(selection, first, error));
    for (size_t i = 0; sound && i < count_items(selection); i++)
        sound = matched[i] || item_matches(selection, i, first, error);
    return sound;
}

/* A template for one run need not say how several are shown. */
static const struct template *find_template(struct reports *reports, const struct rulebook *book,
                                            const char *requested, bool compares,
                                            struct error *error)
{
    struct template *template = &reports->templates[book->number];
    if (template->sheets)
        return template;
    const char *layout = model_referred_file(&book->model->template, requested, error);
    if (!layout || !template_load(template, layout, book->model, error))
        return NULL;
    if (!compares || template_find_sheet(template, SHEET_COMPARISON))
        return template;
    template_free(template);
    return template_load(template, "default", book->model, error) ? template : NULL;
}

static void add_report(struct report_set *set, struct report_parts *parts,
                       const struct template *template, const struct options *options)
{
    const struct analysis *analysis = &parts->analysis;
    parts->spot_finder = spot_finder_new(analysis, &options->spots);
    parts->spots = hot_regions_find(parts->spot_finder, parts->selected);
    parts->loops = loops_find(analysis, parts->selected, &parts->spots);
    parts->arrays = arrays_find(analysis, parts->selected, &parts->spots);
    parts->callers = callers_find(analysis, parts->selected, &options->spots.filters);
    parts->waits = waits_find(analysis, parts->selected);
    set->items[set->count++] = (struct report){.analysis = analysis,
                                               .hot_regions = &parts->spots,
                                               .loops = &parts->loops,
                                               .arrays = &parts->arrays,
                                               .callers = &parts->callers,
                                               .waits = &parts->waits,
                                               .template = template,
                                               .selected = parts->selected};
    events_to_add_note(analysis, template);
    rerun_add_notes(analysis);
}

static bool add_reports(struct reports *reports, const struct options *options, struct error *error)
{
    size_t count = 0;
    for (struct report_parts *parts = reports->parts; parts < reports->parts + reports->part_count;
         parts++) {
        if (!parts->selected && options->runs.compare)
            parts->selected = allocate(parts->analysis.joined.row_count, sizeof *parts->selected);
        count += parts->selected != NULL;
    }
    for (struct report_parts *parts = reports->parts; parts < reports->parts + reports->part_count;
         parts++) {
        if (!parts->selected)
            continue;
        const struct template *template =
            find_template(reports, parts->rulebook, options->template, count > 1, error);
        if (!template)
            return false;
        add_report(&reports->set, parts, template, options);
        if (count > 1)
            evaluation_drop_steps(parts->analysis.evaluation);
    }
    return true;
}

/* As after --compare with a shell pattern for each run's files. */
static bool are_passes_of_one_run(const struct joined *a, const struct joined *b)
{
    const char *path = a->passes[0].recordings[0]->path;
    const char *other = b->passes[0].recordings[0]->path;
    const ptrdiff_t folder = base_name(path) - path;
    return a->missing_pass_count && b->missing_pass_count && !same_text(path, other) &&
           !same_text(a->passes[0].name, b->passes[0].name) && base_name(other) - other == folder &&
           strncmp(path, other, (size_t)folder) == 0;
}

static bool compare_runs(struct reports *reports, const struct options *options,
                         struct error *error)
{
    struct report_set *set = &reports->set;
    for (size_t i = 0; i < options->output_count; i++)
        if (options->outputs[i].format == FORMAT_TEXT && options->table >= TABLE_HOT_SPOTS)
            return FAIL(error,
                        "--table %s as text shows one run, and there are %zu; choose one "
                        "with --run, or add --format csv",
                        csv_table_names[options->table], set->count);
    if (are_passes_of_one_run(&set->items[0].analysis->joined, &set->items[1].analysis->joined))
        run_note(set->items[1].analysis->run, NOTE_WARNING,
                 "it looks like another pass of the baseline's run; --compare takes each input for "
                 "a whole run, so give each run's folder");
    AUTO_FREE struct compared_run *runs = allocate(set->count, sizeof *runs);
    bool of_speed = true;
    for (size_t i = 0; i < set->count; i++) {
        runs[i] = (struct compared_run){set->items[i].analysis, set->items[i].selected,
                                        set->items[i].hot_regions, set->items[i].loops};
        of_speed = of_speed &&
                   template_find_sheet(set->items[i].template, SHEET_COMPARISON)->gives_speedups;
    }
    set->comparison = comparison_new(runs, set->count,
                                     !options->runs.compare ? COMPARISON_SIDE_BY_SIDE
                                     : of_speed             ? COMPARISON_OF_SPEED
                                                            : COMPARISON_OF_FIGURES);
    return true;
}

static bool check_stacks(const struct report_set *set, const struct options *options,
                         struct error *error)
{
    bool is_folded = false;
    for (size_t i = 0; i < options->output_count; i++)
        is_folded = is_folded || options->outputs[i].format == FORMAT_FOLDED;
    if (is_folded && set->count > 1)
        return FAIL(error, "folded stacks are of one run, and there are %zu; choose one with --run",
                    set->count);
    bool has_stacks = false;
    for (size_t i = 0; i < set->count; i++)
        has_stacks = has_stacks || set->items[i].callers->count;
    return has_stacks || (!is_folded && options->table < TABLE_STACKS) ||
           FAIL(error, "%s: it has no call stacks: %s", options->inputs[0],
                set->items[0].callers->obstacle);
}

static bool check_tables(const struct report_set *set, const struct options *options,
                         struct error *error)
{
    if (!check_stacks(set, options, error))
        return false;
    bool has_waits = false;
    bool has_spots = false;
    bool has_loops = false;
    bool has_arrays = false;
    for (size_t i = 0; i < set->count; i++) {
        has_waits = has_waits || set->items[i].waits->count;
        has_loops = has_loops || set->items[i].loops->count;
        has_arrays = has_arrays || set->items[i].arrays->count;
        has_spots = has_spots || set->items[i].hot_regions->count;
    }
    if (options->table == TABLE_WAITS && !has_waits)
        return FAIL(error, "%s: its waits were not measured; pa-collect times them",
                    options->inputs[0]);
    if (options->table == TABLE_LOOPS && !has_loops)
        return FAIL(error,
                    "%s: it has no sampled loops; they come from this version of pa-collect, on "
                    "x86-64, where the samples fall in a loop",
                    options->inputs[0]);
    if (options->table == TABLE_ARRAYS && !has_arrays)
        return FAIL(error,
                    "%s: it has no named arrays; they come from this version of pa-collect, on "
                    "x86-64, where the samples fall on loads and stores",
                    options->inputs[0]);
    if (has_spots || (options->table != TABLE_HOT_SPOTS && !options->spots.filters.count))
        return true;
    const char *skipped = set->items[0].analysis->run->skipped[PASS_SAMPLING];
    return FAIL(error, "%s: it holds no samples, so it has no hot spots; %s", options->inputs[0],
                skipped ? skipped : "they come from pa-collect's sampling pass");
}

enum analysis_result reports_make(struct reports *reports, const struct runs *runs,
                                  const struct options *options, struct error *error)
{
    struct report_set *set = &reports->set;
    reports->parts = allocate(runs->count, sizeof *reports->parts);
    reports->templates = allocate(runs->count, sizeof *reports->templates);
    reports->rulebooks = rulebooks_new(options->request.model, options->request.thresholds);
    *set = (struct report_set){.label = runs->label,
                               .file_stem = runs->file_stem,
                               .items = allocate(runs->count, sizeof *set->items)};
    if (options->runs.compare && runs->count < 2) {
        error_set(error,
                  "--compare needs two runs or more, and has only %s; give the baseline first",
                  runs->picked[0]->label);
        return ANALYSIS_BAD_SETTING;
    }
    for (size_t i = 0; i < runs->count; i++) {
        struct report_parts *parts = &reports->parts[reports->part_count++];
        parts->rulebook = rulebooks_find(reports->rulebooks, runs->picked[i], error);
        const enum analysis_result result =
            parts->rulebook ? analysis_make(&parts->analysis, runs->picked[i], parts->rulebook,
                                            &options->request, error)
                            : ANALYSIS_FAILED;
        if (result != ANALYSIS_DONE)
            return result;
        if (runs->count > 1)
            evaluation_drop_steps(parts->analysis.evaluation);
    }
    const bool sound = select_rows(reports, &options->selection, error) &&
                       add_reports(reports, options, error) && check_tables(set, options, error) &&
                       (set->count == 1 || compare_runs(reports, options, error));
    return sound ? ANALYSIS_DONE : ANALYSIS_FAILED;
}

void reports_free(struct reports *reports)
{
    for (size_t i = 0; i < reports->part_count; i++) {
        struct report_parts *parts = &reports->parts[i];
        template_free(&reports->templates[i]);
        callers_free(&parts->callers);
        arrays_free(&parts->arrays);
        loops_free(&parts->loops);
        hot_regions_free(&parts->spots);
        spot_finder_free(parts->spot_finder);
        free(parts->waits.lines);
        free(parts->selected);
        analysis_free(&parts->analysis);
    }
    comparison_free(reports->set.comparison);
    rulebooks_free(reports->rulebooks);
    free(reports->templates);
    free(reports->parts);
    free(reports->set.items);
}
