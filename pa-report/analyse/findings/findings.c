#include "pa-report/analyse/findings/findings.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/findings/finding_lines.h"
#include "pa-report/analyse/findings/finding_merge.h"
#include "pa-report/analyse/findings/finding_places.h"
#include "pa-report/analyse/findings/finding_words.h"
#include "pa-report/analyse/findings/nesting.h"
#include "pa-report/analyse/findings/place_verdicts.h"
#include "pa-report/analyse/findings/thread_excess.h"

/* Of the longest marked region. A shorter one cannot matter. */
static const double LEAST_REGION = 0.01;
static const double NEARLY_ALL = 0.95;

/* With less of its time outside other regions than this, a region holds some. */
static const double LEAF_OWN_TIME = 0.99;

struct region_state {
    struct judged_region judged;
    struct code_places places;
    double time;
    bool is_shown;
    bool is_long; /* enough to count in the regions around it */
    bool is_in_shown;
    bool has_finding;
    /* The region itself, then the outermost of those inside it that have findings. */
    struct region_part *family;
    size_t family_count;
    size_t place; /* in the family that is being gathered, if it is there */
};

struct search {
    const struct analysis *analysis;
    const struct finding_rules *rules;
    struct region_figures *figures;
    struct spot_finder *spots;
    struct nesting *nesting;
    struct findings *findings;
    struct region_state *regions;
    struct region_state *region; /* the one in hand */
    double program_time;
    struct stack_index stacks;
    struct place_finder *places; /* NULL if the run has none */
    struct thread_excess excess; /* of the region in hand */
    double *site_seconds;        /* for finding_line() */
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

/* A short region is judged only where nothing much longer is selected. */
static void choose_regions(struct search *search, const bool *selected, uint32_t focus)
{
    const struct analysis *analysis = search->analysis;
    const uint32_t whole = names_find(&analysis->joined.regions, WHOLE_PROGRAM);
    double longest = 0;
    double longest_selected = 0;
    for (uint32_t i = 0; i < analysis->joined.regions.count; i++) {
        const uint32_t region = analysis->regions_by_time[i];
        const bool is_selected =
            focus == NO_INDEX ? selected[analysis->job_rows[region]] : region == focus;
        struct region_state *state = &search->regions[region];
        state->judged =
            (struct judged_region){.region = region, .row = row_of_region(analysis, region)};
        const double time = time_of(analysis, state->judged.row);
        if (region == whole) {
            search->program_time = time;
        } else {
            longest = fmax(longest, time);
            longest_selected = is_selected ? fmax(longest_selected, time) : longest_selected;
        }
        state->is_long = region == whole || time >= LEAST_REGION * longest;
        state->is_shown =
            is_selected && (region == whole || time >= LEAST_REGION * longest_selected);
    }
}

static void mark_regions_in_shown(const struct search *search)
{
    for (uint32_t i = search->analysis->joined.regions.count; i-- > 0;) {
        const uint32_t region = nesting_order(search->nesting)[i];
        const struct region_state *state = &search->regions[region];
        size_t count;
        const struct child_region *children = nesting_children(search->nesting, region, &count);
        for (size_t c = 0; c < count; c++)
            search->regions[children[c].region].is_in_shown |=
                state->is_shown || state->is_in_shown;
    }
}

static void add_to_family(const struct search *search, struct region_part part)
{
    struct region_state *outer = search->region;
    struct region_state *inner = &search->regions[part.region->region];
    if (inner->place >= outer->family_count || outer->family[inner->place].region != part.region) {
        inner->place = outer->family_count;
        APPEND(outer->family, outer->family_count)->region = part.region;
    }
    outer->family[inner->place].share += part.share;
}

static void gather_family(const struct search *search)
{
    size_t count;
    const struct child_region *children =
        nesting_children(search->nesting, search->region->judged.region, &count);
    add_to_family(search, (struct region_part){&search->region->judged, 1});
    for (const struct child_region *child = children; child < children + count; child++) {
        const struct region_state *inner = &search->regions[child->region];
        if (inner->has_finding && inner->is_long)
            add_to_family(search, (struct region_part){&inner->judged, child->share});
        else
            for (size_t i = 1; i < inner->family_count; i++)
                add_to_family(search, (struct region_part){inner->family[i].region,
                                                           inner->family[i].share * child->share});
    }
}

static struct figure figure_of(const struct search *search, const struct formula *formula,
                               double if_none)
{
    return figure_in(search, formula, &search->region->judged, if_none);
}

/* What the inner regions have of a rule's stake or bound. */
static double inner_part(const struct search *search, const struct finding_rule *rule,
                         const struct formula *seconds)
{
    const struct region_state *state = search->region;
    double sum = 0;
    for (size_t i = 1; rule->kind != FINDING_MEASUREMENT && i < state->family_count; i++)
        sum += state->family[i].share *
               fmax(0, region_figure(search->figures, seconds, state->family[i].region).number);
    return sum;
}

static double bound_of(const struct search *search, const struct finding *finding)
{
    const struct finding_rule *rule = finding->rule;
    return rule->bound ? fmax(finding->stake, figure_of(search, rule->bound, NAN).number -
                                                  inner_part(search, rule, rule->bound))
                       : finding->stake;
}

/* On a busy machine, work that goes also no longer waits for a CPU. A place's time, and what a rule
 * saves, already allow for the program's own crowding of its CPUs. */
static void add_forecast(const struct search *search, struct finding *finding)
{
    if (isnan(finding->bound))
        return;
    const bool is_work = finding->rule->kind != FINDING_MEASUREMENT;
    const double by_all =
        is_work ? fmax(1, figure_of(search, search->rules->slowdown, 1).number) : 1;
    const double by_others =
        fmin(by_all, fmax(1, figure_of(search, search->rules->slowdown_by_others, 1).number));
    const double most = fmin(by_others * finding->bound, finding->region_time);
    finding->forecast = forecast_of(saving_scaled(finding->saving, by_others), most,
                                    finding->is_untimed ? NAN : finding->program_time);
    finding->bound =
        finding->is_of_places ? most : fmin(by_all * finding->bound, finding->region_time);
}

static struct finding start_finding(const struct search *search, const struct finding_rule *rule)
{
    const struct region_state *state = search->region;
    return (struct finding){.rule = rule,
                            .region = search->analysis->joined.regions.items[state->judged.region],
                            .row = state->judged.row,
                            .leader = NO_INDEX,
                            .stake = NAN,
                            .bound = NAN,
                            .saving = saving_of_seconds(NAN),
                            .forecast = {NAN, NAN},
                            .region_time = state->time,
                            .is_untimed = !figure_holds(figure_of(search, search->rules->timed, 1)),
                            .program_time = search->program_time};
}

static void add_finding(const struct search *search, struct finding finding,
                        const struct message *message, const struct subject *subject)
{
    const struct region_state *state = search->region;
    finding_take_message(&finding, message, subject, &search->findings->arena);
    add_forecast(search, &finding);
    finding.may_nest =
        !nesting_knows_parents(search->nesting, state->judged.region) &&
        !(figure_of(search, search->rules->own_time, NAN).number >= LEAF_OWN_TIME * state->time);
    *APPEND(search->findings->items, search->findings->count) = finding;
}

static void add_region_finding(const struct search *search, struct finding finding)
{
    const struct finding_rule *rule = finding.rule;
    const struct region_state *state = search->region;
    const struct code_map *code = &search->analysis->run->code;
    if (rule->culprit == BLAMES_BUSIEST_THREAD && search->excess.site_seconds)
        finding.spot = finding_line_of_most(code, state->judged.spots, search->excess.site_seconds);
    else
        finding.spot =
            finding_line(search->figures, code, rule, state->family,
                         finding.leaves_out_inner ? state->family_count : 1, search->site_seconds);
    finding_go_to_own_code(&finding, &search->stacks, state->judged.region);
    if (rule->culprit > BLAMES_BUSIEST_THREAD)
        finding_go_to_call(&finding, search->analysis, &search->stacks, state->judged.region);
    const struct subject subject = {search->analysis,
                                    search->figures,
                                    &state->judged,
                                    {[MENTION_LONE] = search->excess.lone_names}};
    add_finding(search, finding, &rule->message, &subject);
}

static bool try_rule(const struct search *search, const struct finding_rule *rule)
{
    const struct figure when = figure_of(search, rule->when, 1);
    const struct figure stake = figure_of(search, rule->stake, NAN);
    const double time = search->region->time;
    if ((!rule->when && !rule->stake) || !figure_holds(when) ||
        (rule->stake && isnan(stake.number)))
        return false;
    struct finding finding = start_finding(search, rule);
    finding.basis = stake.basis;
    finding.is_guess = when.basis == BASIS_SIMULATED;
    if (rule->stake) {
        const double inner = inner_part(search, rule, rule->stake);
        finding.stake = fmin(stake.number, time) - inner;
        finding.leaves_out_inner = inner > 0;
        const double surely = fmin(stake.number - stake.range, time) - inner;
        if (!(surely > 0 && surely >= figure_of(search, rule->least, 0).number))
            return false;
        finding.bound = bound_of(search, &finding);
        finding.saving = saving_of_seconds(figure_of(search, rule->saves, NAN).number *
                                           finding.stake / stake.number);
    }
    if (search->region->is_shown)
        add_region_finding(search, finding);
    return true;
}

/* The places of one diagnosis make one finding, which speaks of the first. */
static bool try_verdicts(const struct search *search, const struct place_verdict *verdicts,
                         size_t count)
{
    const struct diagnosis *diagnosis = verdicts->diagnosis;
    const struct region_state *state = search->region;
    struct arena *arena = &search->findings->arena;
    struct finding finding = start_finding(search, diagnosis->rule);
    const struct place_verdict sum = place_verdicts_sum(verdicts, count, state->time);
    if (!(sum.stake >= figure_of(search, diagnosis->rule->least, 0).number))
        return false;
    if (!state->is_shown)
        return true;
    finding.is_of_places = true;
    finding.basis = BASIS_ESTIMATED;
    finding.stake = sum.stake;
    finding.bound = sum.bound;
    finding.saving = sum.saving;
    finding.leaves_out_inner = sum.leaves_out_inner;
    const struct array_line *array = sum.place->arrays[diagnosis->culprit];
    finding.array = array ? arena_format(arena, "%s", array->label) : NULL;
    struct judged_region judged = state->judged;
    const struct code_place line = place_verdicts_first_line(verdicts, count);
    judged.place = &line;
    struct subject subject = {search->analysis, search->figures, &judged, {NULL}};
    subject_mention_place(&subject, arena, diagnosis->culprit,
                          finding_go_to_place(&finding, &search->stacks, judged.region, sum.place,
                                              diagnosis->culprit));
    subject.mentions[MENTION_OTHERS] =
        place_verdicts_name_others(&search->analysis->run->code, arena, verdicts, count);
    add_finding(search, finding, &diagnosis->message, &subject);
    return true;
}

static void judge_places(const struct search *search)
{
    struct region_state *state = search->region;
    state->places = code_places_find(search->places, state->judged.spots);
    state->judged.places = &state->places;
    size_t count;
    AUTO_FREE struct place_verdict *verdicts = place_verdicts_find(
        search->figures, search->rules, state->family, state->family_count, &count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && verdicts[end].diagnosis == verdicts[first].diagnosis)
            end++;
        state->has_finding |= try_verdicts(search, verdicts + first, end - first);
    }
}

/* A limit with no time on it says "nothing more to gain", so it waits for the others' silence. */
static void judge_region(struct search *search)
{
    const struct finding_rules *rules = search->rules;
    struct region_state *state = search->region;
    state->judged.spots = hot_spots_unfiltered(search->spots, state->judged.region);
    search->excess = thread_excess_find(search->analysis, search->spots, state->judged.region);
    state->judged.lone_seconds = search->excess.lone_seconds;
    state->time =
        figure_of(search, rules->time, time_of(search->analysis, state->judged.row)).number;
    const bool is_sound = figure_holds(figure_of(search, rules->when, 1));
    search->findings->could_judge |=
        state->is_shown && is_sound && figure_holds(figure_of(search, rules->informed, 0));
    if (is_sound && search->places && state->judged.spots && !state->judged.spots->is_part)
        judge_places(search);
    const bool places_suffice =
        state->places.count && figure_holds(figure_of(search, rules->by_place, 0));
    for (size_t turn = 0; turn < 2 * rules->count; turn++) {
        const struct finding_rule *rule = &rules->items[turn % rules->count];
        const bool waits = rule->kind == FINDING_LIMIT && !rule->stake;
        if (waits != (turn >= rules->count) || (rule->is_by_place && places_suffice) ||
            (waits && (state->has_finding || state->family_count > 1)))
            continue;
        if (rule->kind == FINDING_MEASUREMENT)
            try_rule(search, rule);
        else if (is_sound && try_rule(search, rule))
            state->has_finding = true;
    }
    thread_excess_free(&search->excess);
}

struct findings findings_find_within(const struct analysis *analysis, const bool *selected,
                                     const struct hot_regions *hot_regions, uint32_t focus)
{
    const uint32_t count = analysis->joined.regions.count;
    struct findings findings = {0};
    struct search search = {.analysis = analysis,
                            .rules = analysis->thresholds.findings,
                            .figures = region_figures_new(analysis),
                            .spots = hot_regions->finder,
                            .nesting = nesting_new(analysis),
                            .findings = &findings,
                            .regions = allocate(count, sizeof *search.regions),
                            .program_time = NAN,
                            .stacks = stack_index_of(analysis),
                            .site_seconds =
                                allocate(analysis->run->code.site_keys.count, sizeof(double))};
    if (search.rules->diagnosis_count)
        search.places = place_finder_new(analysis, search.spots, &search.stacks);
    choose_regions(&search, selected, focus);
    mark_regions_in_shown(&search);
    for (uint32_t i = 0; search.rules->count && i < count; i++) {
        struct region_state *state = &search.regions[nesting_order(search.nesting)[i]];
        const bool counts_in_shown = state->is_in_shown && state->is_long;
        state->is_shown |= counts_in_shown && selected[analysis->job_rows[state->judged.region]];
        search.region = state;
        gather_family(&search);
        if (state->is_shown || counts_in_shown)
            judge_region(&search);
        findings.unselected_inner += state->has_finding && !state->is_shown;
    }
    findings_merge_and_rank(&findings);
    for (uint32_t i = 0; i < count; i++) {
        free(search.regions[i].family);
        code_places_free(&search.regions[i].places);
    }
    place_finder_free(search.places);
    region_figures_free(search.figures);
    nesting_free(search.nesting);
    free(search.regions);
    stack_index_free(&search.stacks);
    free(search.site_seconds);
    return findings;
}

struct findings findings_find(const struct analysis *analysis, const bool *selected,
                              const struct hot_regions *hot_regions)
{
    return findings_find_within(analysis, selected, hot_regions, NO_INDEX);
}

void findings_free(struct findings *findings)
{
    arena_free(&findings->arena);
    free(findings->items);
    *findings = (struct findings){0};
}

bool finding_adds_news(const struct finding *leader, const struct finding *merged)
{
    if (merged->rule == leader->rule && merged->row == leader->row)
        return merged->is_of_places;
    if (merged->rule == leader->rule)
        return merged->rule->kind != FINDING_MEASUREMENT || isnan(merged->stake);
    return !merged->rule->is_fallback || !leader->rule->covers[merged->rule->index];
}

double speedup_by_saving(double saved, double time)
{
    return saved < NEARLY_ALL * time ? time / (time - saved) : NAN;
}
