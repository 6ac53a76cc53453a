#include "pa-report/analyse/findings/findings.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/findings/finding_lines.h"
#include "pa-report/analyse/findings/finding_merge.h"
#include "pa-report/analyse/findings/nesting.h"

/* Of the longest marked region. A shorter one cannot matter. */
static const double LEAST_REGION = 0.01;
/* In percent. A smaller band or kind of instruction is no evidence. */
static const double LEAST_SHARE = 1;
static const double NEARLY_ALL = 0.95;

struct search {
    const struct analysis *analysis;
    const struct finding_rules *rules;
    struct region_figures *figures;
    struct findings *findings;
    /* These have an item for each judged region, the longest first. */
    struct judged_region *regions;
    struct nested_region *nesting;
    bool *has_finding;
    size_t region_count;
    /* The region in hand, then the outermost of those inside it that have findings. */
    const struct judged_region **family;
    size_t family_count;
};

static double time_of(const struct analysis *analysis, size_t row)
{
    return analysis_value(analysis, analysis->model->roles.time, row);
}

/* The job's; but a lone process's, or the slowest's if the job has no time. */
static uint32_t row_of_region(const struct analysis *analysis, uint32_t region)
{
    const uint32_t job = analysis->job_rows[region];
    uint32_t slowest = job;
    if (analysis->joined.process_count > 1 && !isnan(time_of(analysis, job)))
        return job;
    for (uint32_t row = job; row < analysis_region_end(analysis, region); row++)
        if (analysis->joined.rows[row].kind == ROW_PROCESS &&
            time_of(analysis, row) > (slowest == job ? 0 : time_of(analysis, slowest)))
            slowest = row;
    return slowest;
}

/* `if_none` stands for a formula that the rules do not have. */
static struct figure figure_in(const struct search *search, const struct formula *formula,
                               const struct judged_region *region, double if_none)
{
    return formula ? region_figure(search->figures, formula, region)
                   : (struct figure){if_none, BASIS_EXACT, 0};
}

static void add_region(struct search *search, uint32_t region, const struct hot_regions *hot)
{
    const struct analysis *analysis = search->analysis;
    const char *name = analysis->joined.regions.items[region];
    struct judged_region judged = {region, row_of_region(analysis, region), NULL};
    for (size_t i = 0; hot && i < hot->count; i++)
        if (hot->items[i].region == name)
            judged.spots = &hot->items[i];
    struct judged_region *kept = &search->regions[search->region_count];
    *kept = judged;
    search->nesting[search->region_count] = (struct nested_region){
        .time = figure_in(search, search->rules->time, kept, time_of(analysis, judged.row)).number,
        .own_time = figure_in(search, search->rules->own_time, kept, NAN).number,
        .is_whole_program = same_text(name, WHOLE_PROGRAM)};
    search->region_count++;
}

static void choose_regions(struct search *search, const bool *selected,
                           const struct hot_regions *hot)
{
    const struct analysis *analysis = search->analysis;
    const uint32_t whole = names_find(&analysis->joined.regions, WHOLE_PROGRAM);
    if (whole != NO_INDEX && selected[analysis->job_rows[whole]])
        add_region(search, whole, hot);
    double longest = 0;
    for (uint32_t i = 0; i < analysis->joined.regions.count; i++) {
        const uint32_t region = analysis->regions_by_time[i];
        if (region == whole || !selected[analysis->job_rows[region]])
            continue;
        const double time = time_of(analysis, row_of_region(analysis, region));
        longest = fmax(longest, time);
        if (time >= LEAST_REGION * longest)
            add_region(search, region, hot);
    }
    nesting_find(search->nesting, search->region_count);
}

static void gather_family(struct search *search, uint32_t outer)
{
    search->family[0] = &search->regions[outer];
    search->family_count = 1;
    for (uint32_t inner = outer + 1; inner < search->region_count; inner++) {
        uint32_t above = search->nesting[inner].parent;
        while (above != NO_INDEX && above != outer && !search->has_finding[above])
            above = search->nesting[above].parent;
        if (above == outer && search->has_finding[inner])
            search->family[search->family_count++] = &search->regions[inner];
    }
}

static struct figure figure_of(const struct search *search, const struct formula *formula,
                               double if_none)
{
    return figure_in(search, formula, search->family[0], if_none);
}

/* Beyond doubt. */
static bool holds(struct figure condition)
{
    return fabs(condition.number) > condition.range;
}

/* What the inner regions have of a rule's stake or bound. */
static double inner_part(const struct search *search, const struct finding_rule *rule,
                         const struct formula *seconds)
{
    double sum = 0;
    for (size_t i = 1; rule->kind != FINDING_MEASUREMENT && i < search->family_count; i++)
        sum += fmax(0, region_figure(search->figures, seconds, search->family[i]).number);
    return sum;
}

/* On a busy machine, work that goes also no longer waits for a CPU. */
static double bound_of(const struct search *search, const struct finding *finding)
{
    const struct finding_rule *rule = finding->rule;
    double bound = finding->stake;
    if (rule->bound)
        bound = fmax(bound, figure_of(search, rule->bound, NAN).number -
                                inner_part(search, rule, rule->bound));
    if (rule->kind != FINDING_MEASUREMENT)
        bound *= fmax(1, figure_of(search, search->rules->slowdown, 1).number);
    return fmin(bound, finding->region_time);
}

/* A band says nothing new after a part that is most of it. */
static bool repeats_a_part(const struct model *model, const struct finding *finding,
                           const struct evidence *whole)
{
    const uint32_t node = model->metrics[whole->metric].share_of;
    for (size_t i = 0; node != NO_INDEX && i < finding->evidence_count; i++) {
        const struct evidence *shown = &finding->evidence[i];
        const uint32_t part =
            shown->metric == NO_INDEX ? NO_INDEX : model->metrics[shown->metric].share_of;
        if (part != NO_INDEX && model->metrics[part].parent == node &&
            shown->figure.number > whole->figure.number / 2)
            return true;
    }
    return false;
}

static void add_evidence(const struct search *search, const struct formula *name,
                         struct finding *finding)
{
    struct evidence evidence = {.metric = NO_INDEX, .figure = figure_of(search, name, NAN)};
    bool is_share;
    if (name->kind == FORMULA_METRIC) {
        const struct metric *metric = &search->analysis->model->metrics[name->index];
        evidence = (struct evidence){metric->name, metric->title, metric->unit, name->index,
                                     evidence.figure};
        is_share = metric->share_of != NO_INDEX;
        if (repeats_a_part(search->analysis->model, finding, &evidence))
            return;
    } else {
        const struct term *term = &search->rules->terms[name->index];
        evidence =
            (struct evidence){term->name, term->title, term->unit, NO_INDEX, evidence.figure};
        is_share = term->pattern != NULL;
    }
    if (evidence.figure.number >= (is_share ? LEAST_SHARE : -INFINITY))
        finding->evidence[finding->evidence_count++] = evidence;
}

static void add_finding(const struct search *search, struct finding finding)
{
    const struct analysis *analysis = search->analysis;
    const struct finding_rule *rule = finding.rule;
    const uint32_t whole = names_find(&analysis->joined.regions, WHOLE_PROGRAM);
    finding.program_time =
        whole == NO_INDEX ? NAN : time_of(analysis, row_of_region(analysis, whole));
    for (size_t i = 0; i < rule->evidence_count && finding.evidence_count < MOST_EVIDENCE; i++)
        add_evidence(search, rule->evidence[i], &finding);
    finding.spot = finding_line(search->figures, &analysis->run->code, rule, search->family,
                                finding.leaves_out_inner ? search->family_count : 1);
    *APPEND(search->findings->items, search->findings->count) = finding;
}

static bool try_rule(const struct search *search, const struct finding_rule *rule, uint32_t index)
{
    const struct figure when = figure_of(search, rule->when, 1);
    const struct figure stake = figure_of(search, rule->stake, NAN);
    const double time = search->nesting[index].time;
    if (!holds(when) || (rule->stake && isnan(stake.number)))
        return false;
    struct finding finding = {
        .rule = rule,
        .region = search->analysis->joined.regions.items[search->regions[index].region],
        .row = search->regions[index].row,
        .leader = NO_INDEX,
        .stake = NAN,
        .bound = NAN,
        .basis = stake.basis,
        .region_time = time,
        .is_guess =
            when.basis == BASIS_SIMULATED || fabs(figure_of(search, rule->guess, 0).number) > 0,
        .may_nest = isnan(search->nesting[index].own_time)};
    if (rule->stake) {
        const double inner = inner_part(search, rule, rule->stake);
        finding.stake = fmin(stake.number, time) - inner;
        finding.leaves_out_inner = inner > 0;
        const double surely = fmin(stake.number - stake.range, time) - inner;
        if (!(surely > 0 && surely >= figure_of(search, rule->least, 0).number))
            return false;
        finding.bound = bound_of(search, &finding);
    }
    add_finding(search, finding);
    return true;
}

/* A limit with no time on it says "nothing more to gain", so it waits for the others' silence. */
static void judge_region(struct search *search, uint32_t index)
{
    const struct finding_rules *rules = search->rules;
    gather_family(search, index);
    const bool is_sound = holds(figure_of(search, rules->when, 1));
    search->findings->could_judge |= is_sound && holds(figure_of(search, rules->informed, 0));
    for (size_t turn = 0; turn < 2 * rules->count; turn++) {
        const struct finding_rule *rule = &rules->items[turn % rules->count];
        const bool waits = rule->kind == FINDING_LIMIT && !rule->stake;
        if (waits != (turn >= rules->count) ||
            (waits && (search->has_finding[index] || search->family_count > 1)))
            continue;
        if (rule->kind == FINDING_MEASUREMENT)
            try_rule(search, rule, index);
        else if (is_sound && try_rule(search, rule, index))
            search->has_finding[index] = true;
    }
}

struct findings findings_find(const struct analysis *analysis, const bool *selected,
                              const struct hot_regions *hot_regions)
{
    const size_t most = analysis->joined.regions.count;
    struct findings findings = {0};
    struct search search = {.analysis = analysis,
                            .rules = &analysis->thresholds.findings,
                            .figures = region_figures_new(analysis),
                            .findings = &findings,
                            .regions = allocate(most, sizeof(struct judged_region)),
                            .nesting = allocate(most, sizeof(struct nested_region)),
                            .has_finding = allocate(most, sizeof(bool)),
                            .family = allocate(most, sizeof(struct judged_region *))};
    if (search.rules->count)
        choose_regions(&search, selected, hot_regions);
    for (size_t i = search.region_count; i-- > 0;)
        judge_region(&search, (uint32_t)i);
    findings_merge_and_rank(&findings);
    region_figures_free(search.figures);
    free(search.regions);
    free(search.nesting);
    free(search.has_finding);
    free(search.family);
    return findings;
}

void findings_free(struct findings *findings)
{
    free(findings->items);
    *findings = (struct findings){0};
}

bool finding_adds_news(const struct finding *leader, const struct finding *merged)
{
    if (merged->rule == leader->rule)
        return merged->rule->kind != FINDING_MEASUREMENT || isnan(merged->stake);
    return !merged->rule->is_fallback || !leader->rule->covers[merged->rule->index];
}

double speedup_by_saving(double saved, double time)
{
    return saved < NEARLY_ALL * time ? time / (time - saved) : NAN;
}
