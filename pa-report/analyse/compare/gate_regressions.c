/* The gate of --compare --check. */
#include <math.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/analyse/compare/changes.h"
#include "pa-report/analyse/compare/gate.h"
#include "pa-report/analyse/judge/absence.h"

static const double DEFAULT_PERCENT = 5;
/* Below this, start-up and the timer's steps decide what a clock or a counter reads. */
static const double SHORTEST_SECONDS = 0.001;
/* So that 1.05 against 1 is not "more than 5%" by its last bit. */
static const double ROUNDING = 1e-9;

struct margin {
    const char *metric;
    double percent; /* not negative */
    bool limits_fall;
};

static const struct metric *find_reported(const struct comparison *comparison, const char *name,
                                          struct error *error)
{
    struct suggestion suggestion = {.word = name};
    for (size_t run = 0; run < comparison->run_count; run++) {
        const struct model *model = comparison->runs[run].analysis->model;
        for (size_t i = 0; i < model->metric_count; i++) {
            if (model->metrics[i].internal)
                continue;
            if (same_text(model->metrics[i].name, name))
                return &model->metrics[i];
            suggestion_consider(&suggestion, model->metrics[i].name);
        }
    }
    error_set(error, "--margin: there is no metric '%s'", name);
    suggestion_append(&suggestion, error);
    return NULL;
}

/* More time, events or bytes is worse. For a rate, a guess could open the gate to a regression. */
static bool read_margin(struct gate *gate, const struct comparison *comparison, const char *text,
                        struct margin *margin, struct error *error)
{
    const char *equals = strchr(text, '=');
    char *number = arena_format(&gate->arena, "%s", equals ? equals + 1 : "");
    if (ends_with_any_case(number, "%"))
        number[strlen(number) - 1] = '\0';
    const bool has_sign = *number == '+' || *number == '-';
    if (!equals || !parse_real(number + has_sign, &margin->percent) || margin->percent < 0)
        return FAIL(error, "--margin %s: write METRIC=PERCENT, such as time=5 or mflops=-5", text);
    margin->metric = arena_format(&gate->arena, "%.*s", (int)(equals - text), text);
    margin->limits_fall = *number == '-';
    const struct metric *metric = find_reported(comparison, margin->metric, error);
    return metric &&
           (has_sign || word_index(metric->unit, WORDS("s", "count", "B")) >= 0 ||
            FAIL(error,
                 "--margin %s: write %s=+%s if a rise is a regression, or %s=-%s if a fall is",
                 text, margin->metric, number, margin->metric, number));
}

struct trial {
    struct gate *gate;
    const struct comparison *comparison;
    size_t run;
    const struct margin *margin;
};

static void report_absence(const struct trial *trial, uint32_t region, const struct change *change,
                           enum gate_outcome outcome)
{
    const bool in_baseline = isnan(change->before.number);
    const struct reading *reading = in_baseline ? &change->before : &change->after;
    const size_t run = in_baseline ? 0 : trial->run;
    const char *lead = outcome == GATE_FAULT ? "cannot check" : "not checked";
    const char *name = trial->comparison->regions.items[region];
    if (!isnan(reading->number)) {
        gate_add_line(trial->gate, outcome,
                      "%s: region '%s': %s is a class, or does not mean the same in %s and %s",
                      lead, name, trial->margin->metric, comparison_label(trial->comparison, 0),
                      comparison_label(trial->comparison, trial->run));
        return;
    }
    AUTO_FREE char *reason =
        reading->metric ? absence_reason(trial->comparison->runs[run].analysis, reading->index)
                        : copy_text("Its model has no such metric.");
    gate_add_line(trial->gate, outcome, "%s: region '%s': %s has no value in %s. %s", lead, name,
                  trial->margin->metric, comparison_label(trial->comparison, run),
                  reason ? reason : "It does not apply to a whole job.");
}

/* What may excuse a regression. It fails the gate all the same: the margin is the user's. */
static const char *describe_doubt(const struct trial *trial, uint32_t region,
                                  const struct change *change)
{
    struct arena *arena = &trial->gate->arena;
    const struct standing *own = comparison_standing(trial->comparison, region, trial->run);
    const struct model *model = trial->comparison->runs[trial->run].analysis->model;
    if (change->after.index != model->roles.time || isnan(own->speedup))
        return change->basis > BASIS_MEASURED
                   ? arena_format(arena, " (%s)", basis_names[change->basis])
                   : "";
    if (own->significance == SIGNIFICANCE_NOISE)
        return "; that is within the drift between passes, so it may be noise";
    if (!isnan(own->speedup_at_equal_clock))
        return arena_format(arena,
                            "; the clock changed too, and at equal clocks it would be %+.1f%%",
                            100 * (1 / own->speedup_at_equal_clock - 1));
    return own->significance == SIGNIFICANCE_UNKNOWN ? "; with one pass the noise is unknown" : "";
}

static void judge(const struct trial *trial, uint32_t region, const struct change *change)
{
    struct gate *gate = trial->gate;
    const struct margin *margin = trial->margin;
    const double worsening = margin->limits_fall ? -change->difference : change->difference;
    gate->judged++;
    if (worsening <= fabs(change->before.number) * (margin->percent + ROUNDING) / 100)
        return;
    if (!change_is_sure(change)) {
        gate_add_line(gate, GATE_REMARK,
                      "in doubt: region '%s': %s %s by %s, which is within the error range of %s; "
                      "pa-collect --rerun counts it",
                      trial->comparison->regions.items[region], margin->metric,
                      margin->limits_fall ? "fell" : "rose",
                      gate_amount(gate, change->after.metric, worsening),
                      gate_amount(gate, change->after.metric, change_range(change)));
        return;
    }
    gate_add_line(
        gate, GATE_BREACH,
        "regression: region '%s': %s %s%s, from %s in %s to %s in %s; the margin is %g%%%s",
        trial->comparison->regions.items[region], margin->metric,
        margin->limits_fall ? "fell" : "rose",
        isnan(change->percent) ? ""
                               : arena_format(&gate->arena, " by %.3g%%", fabs(change->percent)),
        gate_amount(gate, change->before.metric, change->before.number),
        comparison_label(trial->comparison, 0),
        gate_amount(gate, change->after.metric, change->after.number),
        comparison_label(trial->comparison, trial->run), margin->percent,
        describe_doubt(trial, region, change));
}

static bool is_short(const struct trial *trial, uint32_t region)
{
    return comparison_standing(trial->comparison, region, 0)->time < SHORTEST_SECONDS &&
           comparison_standing(trial->comparison, region, trial->run)->time < SHORTEST_SECONDS;
}

/* What the shared regions offer. */
struct survey {
    bool has_value;
    bool has_long_region; /* with a value */
};

static struct survey survey_regions(const struct trial *trial)
{
    struct survey survey = {0};
    for (uint32_t region = 0; region < trial->comparison->regions.count; region++) {
        if (isnan(changes_find(trial->comparison, region, trial->run, trial->margin->metric)
                      .difference))
            continue;
        survey.has_value = true;
        survey.has_long_region = survey.has_long_region || !is_short(trial, region);
    }
    return survey;
}

static bool has_usual_work(const struct trial *trial, uint32_t region, size_t run,
                           const struct reading *reading)
{
    return !reading->metric ||
           gate_check_work(trial->gate, trial->comparison->runs[run].analysis, reading->index,
                           comparison_standing(trial->comparison, region, run)->region);
}

static void check_margin(const struct trial *trial)
{
    const struct comparison *comparison = trial->comparison;
    const char *metric = trial->margin->metric;
    const struct survey survey = survey_regions(trial);
    size_t short_regions = 0;
    for (uint32_t region = 0; region < comparison->regions.count; region++) {
        if (!comparison_shares(comparison, region, trial->run))
            continue;
        const struct change change = changes_find(comparison, region, trial->run, metric);
        const bool in_neither = isnan(change.before.number) && isnan(change.after.number);
        const bool is_baseline_usual = has_usual_work(trial, region, 0, &change.before);
        if (!has_usual_work(trial, region, trial->run, &change.after) || !is_baseline_usual)
            continue;
        if (isnan(change.difference))
            report_absence(trial, region, &change,
                           survey.has_value && in_neither ? GATE_REMARK : GATE_FAULT);
        else if ((change.before.basis == BASIS_EXACT) != (change.after.basis == BASIS_EXACT))
            gate_add_line(trial->gate, GATE_FAULT,
                          "cannot check: region '%s': %s is %s in %s but %s in %s; collect both "
                          "in the same way",
                          comparison->regions.items[region], metric,
                          basis_names[change.before.basis], comparison_label(comparison, 0),
                          basis_names[change.after.basis],
                          comparison_label(comparison, trial->run));
        else if (change.basis != BASIS_EXACT && survey.has_long_region && is_short(trial, region))
            short_regions++;
        else
            judge(trial, region, &change);
    }
    if (short_regions)
        gate_add_line(trial->gate, GATE_REMARK,
                      "not checked: %s in %zu region%s of under a millisecond", metric,
                      short_regions, short_regions == 1 ? "" : "s");
}

static void check_regions_are_shared(struct gate *gate, const struct comparison *comparison,
                                     size_t run)
{
    bool any = false;
    for (uint32_t region = 0; region < comparison->regions.count; region++) {
        const bool in_baseline = comparison_standing(comparison, region, 0)->region != NO_INDEX;
        const bool in_run = comparison_standing(comparison, region, run)->region != NO_INDEX;
        any = any || (in_baseline && in_run);
        if (in_baseline != in_run)
            gate_add_line(gate, GATE_REMARK, "not checked: region '%s' is not in %s",
                          comparison->regions.items[region],
                          comparison_label(comparison, in_run ? 0 : run));
    }
    if (!any)
        gate_add_line(gate, GATE_FAULT, "cannot check: %s and %s share no selected region",
                      comparison_label(comparison, 0), comparison_label(comparison, run));
}

bool gate_check_regressions(struct gate *gate, const struct comparison *comparison,
                            const char *const *margins, size_t margin_count, struct error *error)
{
    if (!margin_count && comparison->kind != COMPARISON_OF_SPEED)
        return FAIL(error, "--check: the template says that these runs' times are no measure of "
                           "speed; name a metric, as in --margin METRIC=+5");
    const struct model *model = comparison->runs[0].analysis->model;
    const size_t count = margin_count ? margin_count : 1;
    struct margin *parsed = arena_allocate(&gate->arena, count, sizeof *parsed);
    parsed[0] = (struct margin){model->metrics[model->roles.time].name, DEFAULT_PERCENT, false};
    for (size_t i = 0; i < margin_count; i++)
        if (!read_margin(gate, comparison, margins[i], &parsed[i], error))
            return false;
    for (size_t run = 0; run < comparison->run_count; run++) {
        gate_check_whole(gate, comparison->runs[run].analysis);
        if (run)
            check_regions_are_shared(gate, comparison, run);
        for (size_t i = 0; run && i < count; i++)
            check_margin(&(struct trial){gate, comparison, run, &parsed[i]});
    }
    return true;
}
