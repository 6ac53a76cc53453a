#include "pa-report/document/template.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/data_file.h"
#include "core/util/text.h"
#include "pa-report/document/document.h"
#include "pa-report/document/palette.h"

enum { MAX_SHEET_NAME = 31, MIN_ROW_BUDGET = 10, MAX_ROW_BUDGET = 1000000 };

struct loader {
    struct template *template;
    const struct model *model;
    bool *shown; /* for each metric, whether a sheet names it */
    struct error *error;
};

static void add_to_list(struct metric_list *list, uint32_t metric)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->metrics[i] == metric)
            return;
    list->metrics[list->count++] = metric;
}

static bool add_matches(const struct loader *loader, const struct node *pattern,
                        struct metric_list *list)
{
    const struct model *model = loader->model;
    bool matched = false;
    for (size_t i = 0; i < model->metric_count; i++) {
        const uint32_t metric = loader->template->order[i];
        if (!model->metrics[metric].internal &&
            fits_pattern(model->metrics[metric].name, pattern->text)) {
            add_to_list(list, metric);
            matched = true;
        }
    }
    /* A built-in template serves every model, so it may name what only some have. */
    return matched || pattern->built_in || strchr(pattern->text, '*') ||
           model_expect_metric(model, pattern, loader->error) != NO_INDEX;
}

static void start_list(const struct loader *loader, const struct node *node,
                       struct metric_list *list)
{
    list->title = node->key->text;
    list->metrics = arena_allocate(&loader->template->arena, loader->model->metric_count,
                                   sizeof *list->metrics);
}

static bool read_needs(const struct loader *loader, const struct node *pattern,
                       struct metric_list *list)
{
    if (!pattern || !node_expect(pattern, NODE_SCALAR, loader->error))
        return !pattern;
    start_list(loader, pattern, list);
    return add_matches(loader, pattern, list);
}

static bool read_list(const struct loader *loader, const struct node *node,
                      struct metric_list *list)
{
    if (!node || !node_expect(node, NODE_LIST, loader->error))
        return !node;
    start_list(loader, node, list);
    for (size_t i = 0; i < node->count; i++) {
        if (same_text(node->items[i]->text, "others"))
            list->takes_others = true;
        else if (!add_matches(loader, node->items[i], list))
            return false;
    }
    return true;
}

static bool read_tree_name(const struct loader *loader, const struct node *name, uint32_t *tree)
{
    *tree = NO_INDEX;
    for (uint32_t i = 0; name && i < loader->model->tree_count; i++)
        if (same_text(loader->model->trees[i].name, name->text))
            *tree = i;
    return !name || *tree != NO_INDEX || name->built_in ||
           NODE_FAIL(name, loader->error, "the model '%s' has no tree '%s'", loader->model->name,
                     name->text);
}

/* `keys` mean nothing in another layout. */
static bool expect_survey(const struct loader *loader, const struct node *node,
                          const char *const *keys)
{
    for (; !loader->template->is_survey && *keys; keys++)
        if (node_get(node, *keys))
            return NODE_FAIL(node_get(node, *keys)->key, loader->error,
                             "only a template with 'survey', such as ibm-z, takes this key");
    return true;
}

static bool read_survey_chart(const struct loader *loader, const struct node *node,
                              struct chart_plan *chart)
{
    const struct node *against = node_get(node, "against");
    chart->against =
        against ? model_expect_metric(loader->model, against, loader->error) : NO_INDEX;
    if (loader->template->is_survey && node_get(node, "tree"))
        return NODE_FAIL(node_get(node, "tree")->key, loader->error,
                         "in a survey, list the parts under 'metrics', with 'stacked: true'");
    return (!against || chart->against != NO_INDEX) &&
           expect_survey(loader, node, WORDS("lines", "against")) &&
           node_read_text(node, "axis", &chart->axis, loader->error) &&
           node_read_flag(node, "lines", &chart->has_lines, loader->error);
}

static bool read_chart(const struct loader *loader, const struct node *node,
                       struct chart_plan *chart)
{
    *chart =
        (struct chart_plan){.name = node->key->text, .title = node->key->text, .tree = NO_INDEX};
    int bars = BARS_THREADS;
    if (!node_expect_keys(node,
                          WORDS("title", "bars", "tree", "shares", "metrics", "stacked", "axis",
                                "lines", "against", "unless"),
                          loader->error) ||
        !node_read_text(node, "title", &chart->title, loader->error) ||
        !node_read_word(node, "bars", WORDS("threads", "processes", "intervals"), &bars,
                        loader->error) ||
        !read_survey_chart(loader, node, chart) ||
        !node_read_flag(node, "stacked", &chart->stacked, loader->error) ||
        !node_read_flag(node, "shares", &chart->shares, loader->error) ||
        !read_list(loader, node_get(node, "metrics"), &chart->metrics))
        return false;
    chart->bars = (enum bar_kind)bars;
    const struct node *unless = node_get(node, "unless");
    chart->unless = unless ? model_expect_metric(loader->model, unless, loader->error) : NO_INDEX;
    if (unless && chart->unless == NO_INDEX)
        return false;
    const struct node *tree = node_get(node, "tree");
    if (!tree == !node_get(node, "metrics"))
        return NODE_FAIL(node->key, loader->error, "give a chart either 'tree' or 'metrics'");
    if (!read_tree_name(loader, tree, &chart->tree))
        return false;
    for (size_t i = 1; i < chart->metrics.count; i++)
        if (!same_text(loader->model->metrics[chart->metrics.metrics[i]].unit,
                       loader->model->metrics[chart->metrics.metrics[0]].unit))
            return NODE_FAIL(node_get(node, "metrics"), loader->error,
                             "these metrics differ in unit, so they cannot share an axis");
    return true;
}

static bool read_chart_names(const struct loader *loader, const struct node *list,
                             struct sheet_plan *sheet)
{
    struct template *template = loader->template;
    const char **names = arena_allocate(&template->arena, template->chart_count + 1, sizeof *names);
    for (size_t i = 0; i < template->chart_count; i++)
        names[i] = template->charts[i].name;
    if (!node_expect(list, NODE_LIST, loader->error))
        return false;
    sheet->charts = arena_allocate(&template->arena, node_count(list), sizeof *sheet->charts);
    for (size_t i = 0; i < node_count(list); i++) {
        int index;
        if (!node_word(list->items[i], names, &index, loader->error))
            return false;
        sheet->charts[sheet->chart_count++] = (size_t)index;
    }
    return true;
}

/* As Excel tells names apart: in any script, without regard to case. */
static bool same_sheet_name(const char *a, const char *b)
{
    char *first = g_utf8_casefold(a, -1);
    char *second = g_utf8_casefold(b, -1);
    const bool same = same_text(first, second);
    g_free(first);
    g_free(second);
    return same;
}

static bool check_sheet_name(const struct loader *loader, const struct node *key)
{
    const char *name = key->text;
    char *printable = printable_copy(name);
    const bool is_printable = same_text(name, printable);
    free(printable);
    glong length = 0; /* as Excel counts it */
    g_free(g_utf8_to_utf16(name, -1, NULL, &length, NULL));
    if (!is_printable || !length || length > MAX_SHEET_NAME || strpbrk(name, "[]:*?/\\'\"") ||
        word_index(name, WORDS("History", CHART_DATA_SHEET)) >= 0)
        return NODE_FAIL(
            key, loader->error,
            "a sheet's name has at most %d printable characters, none of []:*?/\\'\", and is not "
            "'History' or '%s'",
            MAX_SHEET_NAME, CHART_DATA_SHEET);
    for (size_t i = 0; i < loader->template->sheet_count; i++)
        if (same_sheet_name(loader->template->sheets[i].name, name))
            return NODE_FAIL(key, loader->error,
                             "there is already a sheet '%s'; spell it the same "
                             "to change it",
                             loader->template->sheets[i].name);
    return true;
}

static bool read_sections(const struct loader *loader, const struct node *sections,
                          struct sheet_plan *sheet)
{
    if (!node_expect(sections, NODE_MAP, loader->error))
        return false;
    sheet->section_count = node_count(sections);
    sheet->sections =
        arena_allocate(&loader->template->arena, sheet->section_count, sizeof *sheet->sections);
    for (size_t i = 0; i < sheet->section_count; i++) {
        if (!read_list(loader, sections->items[i], &sheet->sections[i]))
            return false;
        for (size_t j = 0; sheet->kind == SHEET_METRICS && j < sheet->sections[i].count; j++) {
            loader->shown[sheet->sections[i].metrics[j]] = true;
            loader->template->by_group[sheet->sections[i].metrics[j]] |= sheet->shows_groups;
        }
    }
    return true;
}

static bool read_view_keys(const struct loader *loader, const struct node *node,
                           struct sheet_plan *sheet)
{
    const char *const *keys =
        WORDS("intensity", "rate", "peak", "ridge", "core_peak", "core_ridge");
    for (size_t i = 0; sheet->kind == SHEET_ROOFLINE && i < ROOFLINE_METRIC_COUNT; i++) {
        sheet->roofline[i] = NO_INDEX;
        if (i >= ROOFLINE_CORE_PEAK && !node_get(node, keys[i]))
            continue;
        if (!node_require(node, keys[i], loader->error))
            return false;
        const struct node *name = node_get(node, keys[i]);
        sheet->roofline[i] = model_expect_metric(loader->model, name, loader->error);
        if (sheet->roofline[i] == NO_INDEX && !name->built_in)
            return false;
    }
    return ((sheet->kind != SHEET_HEAT_MAP && sheet->kind != SHEET_RANKS) ||
            node_require(node, "metrics", loader->error)) &&
           read_list(loader, node_get(node, "metrics"), &sheet->headline) &&
           read_list(loader, node_get(node, "other_intensities"), &sheet->other_intensities) &&
           read_list(loader, node_get(node, "other_rates"), &sheet->other_rates) &&
           node_read_flag(node, "speedup", &sheet->gives_speedups, loader->error);
}

const char *const sheet_kind_names[SHEET_KIND_COUNT + 1] = {
    [SHEET_METRICS] = "metrics",       [SHEET_SUMMARY] = "summary",
    [SHEET_THRESHOLDS] = "thresholds", [SHEET_QUALITY] = "quality",
    [SHEET_COUNTERS] = "counters",     [SHEET_DEFINITIONS] = "definitions",
    [SHEET_WAITS] = "waits",           [SHEET_ROOFLINE] = "roofline",
    [SHEET_HEAT_MAP] = "heat_map",     [SHEET_RANKS] = "ranks",
    [SHEET_HOT_SPOTS] = "hot_spots",   [SHEET_LOOPS] = "loops",
    [SHEET_ARRAYS] = "arrays",         [SHEET_CALLERS] = "callers",
    [SHEET_SOURCE] = "source",         [SHEET_DISASSEMBLY] = "disassembly",
    [SHEET_PRINTED] = "printed",       [SHEET_COMPARISON] = "comparison",
    [SHEET_CHANGES] = "changes",
};

static bool read_sheet(const struct loader *loader, const struct node *node)
{
    struct template *template = loader->template;
    struct sheet_plan sheet = {
        .name = node->key->text, .about = "", .gives_speedups = true, .is_users = !node->built_in};
    int kind = SHEET_METRICS;
    if (!check_sheet_name(loader, node->key) ||
        !node_read_word(node, "kind", sheet_kind_names, &kind, loader->error))
        return false;
    sheet.kind = (enum sheet_kind)kind;
    for (size_t i = 0; kind != SHEET_METRICS && i < template->sheet_count; i++)
        if (template->sheets[i].kind == sheet.kind)
            return NODE_FAIL(node->key, loader->error,
                             "the sheet '%s' is already of this kind; keep one",
                             template->sheets[i].name);
    const char *const *const keys_of_kind[SHEET_KIND_COUNT] = {
        [SHEET_METRICS] = WORDS("kind", "about", "charts", "sections", "groups", "intervals",
                                "slowest", "outline", "needs", "threads", "fold"),
        [SHEET_SUMMARY] = WORDS("kind", "charts", "headline", "regions"),
        [SHEET_ROOFLINE] = WORDS("kind", "about", "regions", "other_intensities", "other_rates",
                                 "intensity", "rate", "peak", "ridge", "core_peak", "core_ridge"),
        [SHEET_HEAT_MAP] = WORDS("kind", "about", "metrics"),
        [SHEET_RANKS] = WORDS("kind", "about", "metrics"),
        [SHEET_COMPARISON] = WORDS("kind", "charts", "headline", "speedup"),
        [SHEET_WAITS] = WORDS("kind", "charts")};
    const char *const *keys = keys_of_kind[kind] ? keys_of_kind[kind] : WORDS("kind");
    if (!read_needs(loader, node_get(node, "needs"), &sheet.needs) ||
        !node_expect_keys(node, keys, loader->error) ||
        !node_read_flag(node, "intervals", &sheet.shows_intervals, loader->error) ||
        (kind == SHEET_METRICS && !node_require(node, "sections", loader->error)) ||
        !node_read_text(node, "about", &sheet.about, loader->error) ||
        !expect_survey(loader, node, WORDS("threads")) ||
        !node_read_flag(node, "threads", &sheet.shows_threads, loader->error) ||
        !node_read_flag(node, "groups", &sheet.shows_groups, loader->error) ||
        !node_read_flag(node, "slowest", &sheet.names_slowest, loader->error) ||
        !read_tree_name(loader, node_get(node, "outline"), &sheet.outline) ||
        !read_list(loader, node_get(node, "headline"), &sheet.headline) ||
        !read_list(loader, node_get(node, "fold"), &sheet.folded) ||
        !read_view_keys(loader, node, &sheet) ||
        !read_list(loader, node_get(node, "regions"), &sheet.region_columns) ||
        !read_chart_names(loader, node_get(node, "charts"), &sheet) ||
        !read_sections(loader, node_get(node, "sections"), &sheet))
        return false;
    template->sheets[template->sheet_count++] = sheet;
    return true;
}

/* It comes second. It is not among `sheets`, where it would merge with a user's of its name. */
static bool read_report(const struct loader *loader, const struct node *node)
{
    struct template *template = loader->template;
    struct sheet_plan sheet = {.name = "Report", .about = "", .kind = SHEET_REPORT};
    if (!node_expect_keys(node, WORDS("about", "charts", "sections"), loader->error) ||
        !node_read_text(node, "about", &sheet.about, loader->error) ||
        !read_chart_names(loader, node_get(node, "charts"), &sheet) ||
        !read_sections(loader, node_get(node, "sections"), &sheet))
        return false;
    for (size_t i = 0; i < template->sheet_count; i++)
        if (same_sheet_name(template->sheets[i].name, sheet.name))
            return true;
    memmove(&template->sheets[2], &template->sheets[1],
            (template->sheet_count++ - 1) * sizeof sheet);
    template->sheets[1] = sheet;
    return true;
}

/* So that a metric added in a user's model appears without a template of their own. */
static void fill_others(const struct loader *loader, struct metric_list *list)
{
    const struct model *model = loader->model;
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (!loader->shown[i] && !model->metrics[i].internal &&
            model_owning_tree(model, i) == NO_INDEX)
            add_to_list(list, i);
}

/* Maps from a metric, or a pattern, to the whole that it is a percentage of, and to a number. */
static bool read_metric_notes(const struct loader *loader, const struct node *root)
{
    struct template *template = loader->template;
    const size_t count = loader->model->metric_count;
    const struct node *maps[] = {node_get(root, "percent_of"), node_get(root, "negligible")};
    template->wholes = arena_allocate(&template->arena, count, sizeof *template->wholes);
    template->negligible = arena_allocate(&template->arena, count, sizeof *template->negligible);
    AUTO_FREE uint32_t *metrics = allocate(count, sizeof *metrics);
    for (size_t m = 0; m < COUNT_OF(maps); m++) {
        if (!node_expect(maps[m], NODE_MAP, loader->error))
            return false;
        for (size_t i = 0; i < node_count(maps[m]); i++) {
            const struct node *key = maps[m]->items[i]->key;
            struct metric_list list = {.metrics = metrics};
            const uint32_t named = model_find_metric(loader->model, key->text);
            if (named != NO_INDEX)
                add_to_list(&list, named);
            else if (!add_matches(loader, key, &list))
                return false;
            for (size_t j = 0; j < list.count; j++)
                if (m ? !node_read_real(maps[m], key->text, &template->negligible[metrics[j]],
                                        loader->error)
                      : !node_read_text(maps[m], key->text, &template->wholes[metrics[j]],
                                        loader->error))
                    return false;
        }
    }
    return true;
}

static bool read_row_budget(struct template *template, const struct node *root, struct error *error)
{
    double budget = 2000;
    if (!node_read_real(root, "row_budget", &budget, error))
        return false;
    if (budget < MIN_ROW_BUDGET || budget > MAX_ROW_BUDGET || budget != floor(budget))
        return NODE_FAIL(node_get(root, "row_budget"), error, "give a whole number from %d to %d",
                         MIN_ROW_BUDGET, MAX_ROW_BUDGET);
    template->row_budget = (size_t)budget;
    return true;
}

static bool read_survey(struct template *template, const struct node *survey, struct error *error)
{
    static const char *const keys[] = {"region", "process", "thread", NULL};
    static const char *const usual[KEY_COLUMN_COUNT] = {"Region", "Process", "Thread"};
    template->is_survey = survey != NULL;
    bool sound = node_expect_keys(survey, keys, error);
    for (size_t i = 0; sound && i < KEY_COLUMN_COUNT; i++) {
        template->key_titles[i] = usual[i];
        sound = node_read_text(survey, keys[i], &template->key_titles[i], error);
    }
    return sound;
}

bool template_load(struct template *template, const char *name_or_path, const struct model *model,
                   struct error *error)
{
    struct data_file file;
    if (!data_file_load(&template->arena, DATA_TEMPLATE, name_or_path, &file, error))
        return false;
    const struct node *charts = node_get(file.root, "charts");
    const struct node *sheets = node_get(file.root, "sheets");
    if (!node_expect_keys(file.root,
                          WORDS("format", "extends", "row_budget", "survey", "colours", "letters",
                                "charts", "sheets", "report", "percent_of", "negligible"),
                          error) ||
        !node_expect(charts, NODE_MAP, error) || !node_expect(sheets, NODE_MAP, error) ||
        !read_survey(template, node_get(file.root, "survey"), error) ||
        !read_row_budget(template, file.root, error) ||
        !palette_read(template, model, file.root, error))
        return false;
    if (!node_count(sheets))
        return NODE_FAIL(file.root, error,
                         "a template needs 'sheets'; add some, or 'extends: default'");
    const struct loader loader = {
        template, model, arena_allocate(&template->arena, model->metric_count, sizeof(bool)),
        error};
    template->is_shown = loader.shown;
    if (!read_metric_notes(&loader, file.root))
        return false;
    template->by_group = arena_allocate(&template->arena, model->metric_count, sizeof(bool));
    template->charts =
        arena_allocate(&template->arena, node_count(charts), sizeof *template->charts);
    template->sheets =
        arena_allocate(&template->arena, sheets->count + 1, sizeof *template->sheets);
    for (size_t i = 0; i < node_count(charts); i++)
        if (!read_chart(&loader, charts->items[i], &template->charts[template->chart_count++]))
            return false;
    for (size_t i = 0; i < sheets->count; i++)
        if (!read_sheet(&loader, sheets->items[i]))
            return false;
    for (size_t i = 0; i < template->sheet_count; i++)
        for (size_t j = 0; j < template->sheets[i].section_count; j++)
            if (template->sheets[i].sections[j].takes_others)
                fill_others(&loader, &template->sheets[i].sections[j]);
    const struct node *report = node_get(file.root, "report");
    return !report || template->is_survey || read_report(&loader, report);
}

const struct sheet_plan *template_find_sheet(const struct template *template, enum sheet_kind kind)
{
    for (size_t i = 0; i < template->sheet_count; i++)
        if (template->sheets[i].kind == kind)
            return &template->sheets[i];
    return NULL;
}

void template_free(struct template *template)
{
    arena_free(&template->arena);
    *template = (struct template){0};
}
