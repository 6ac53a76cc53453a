/* Works out each formula's unit, as a power of the second and a power of ten. That catches a rate
 * that is not divided by time, and a forgotten 100 or 1e9. Counts, bytes and joules are all plain
 * numbers here, since formulas turn one into another with literal factors. */
#include <math.h>
#include <stdlib.h>

#include "core/model/formula.h"
#include "core/util/text.h"
#include "pa-report/lint/lint.h"

enum certainty { UNVISITED, UNKNOWN, LITERAL, KNOWN };

struct unit {
    enum certainty certainty;
    int seconds;
    int tens;
};

static const struct {
    const char *name;
    int seconds;
    int tens;
} UNITS[] = {{"count", 0, 0},    {"ratio", 0, 0}, {"B", 0, 0},       {"J", 0, 0},
             {"op/cycle", 0, 0}, {"op/B", 0, 0},  {"bit", 0, 0},     {"%", 0, -2},
             {"MPKI", 0, -3},    {"nJ", 0, -9},   {"s", 1, 0},       {"ms", 1, -3},
             {"us", 1, -6},      {"ns", 1, -9},   {"W", -1, 0},      {"MHz", -1, 6},
             {"GHz", -1, 9},     {"MIPS", -1, 6}, {"MFLOPS", -1, 6}, {"MINOPS", -1, 6},
             {"MB/s", -1, 6},    {"GB/s", -1, 9}, {"APKI", 0, -3},   {"/s", -1, 0}};

static const struct unit PLAIN = {KNOWN, 0, 0};
static const struct unit ANY = {UNKNOWN, 0, 0};

struct checker {
    struct lint *lint;
    struct unit *units; /* for each metric */
};

static struct unit unit_named(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(UNITS); i++)
        if (same_text(UNITS[i].name, name))
            return (struct unit){KNOWN, UNITS[i].seconds, UNITS[i].tens};
    return ANY;
}

/* As a factor, 100, 1000 and so on convert a unit. Beside another term a literal takes its unit. */
static struct unit unit_of_literal(double number)
{
    const double tens = number >= 100 ? log10(number) : 0;
    return (struct unit){LITERAL, 0, tens == floor(tens) ? -(int)tens : 0};
}

static bool differ(struct unit a, struct unit b)
{
    return a.certainty == KNOWN && b.certainty == KNOWN &&
           (a.seconds != b.seconds || a.tens != b.tens);
}

static void report(const struct checker *checker, const char *name, const char *what, struct unit a,
                   struct unit b)
{
    if (a.seconds != b.seconds)
        lint_fault(checker->lint, name, "%s: one has seconds to the power %d, the other to %d",
                   what, a.seconds, b.seconds);
    else
        lint_fault(checker->lint, name, "%s by a factor of 1e%d", what, abs(a.tens - b.tens));
}

static struct unit alike(const struct checker *checker, const char *name, struct unit a,
                         struct unit b)
{
    if (differ(a, b)) {
        report(checker, name, "terms that must have one unit differ", a, b);
        return ANY;
    }
    if (a.certainty == LITERAL && b.certainty == LITERAL)
        return unit_of_literal(1);
    return a.certainty == KNOWN || b.certainty == LITERAL ? a : b;
}

static struct unit product(struct unit a, struct unit b, int sign)
{
    if (a.certainty == UNKNOWN || b.certainty == UNKNOWN)
        return ANY;
    return (struct unit){a.certainty == KNOWN ? KNOWN : b.certainty, a.seconds + sign * b.seconds,
                         a.tens + sign * b.tens};
}

static struct unit unit_of_metric(const struct checker *checker, uint32_t index);

static struct unit unit_of_leaf(const struct checker *checker, const struct formula *formula)
{
    const struct model *model = checker->lint->model;
    switch (formula->kind) {
    case FORMULA_EVENT:
        return unit_named(model->events[formula->index].unit);
    case FORMULA_METRIC:
        return unit_of_metric(checker, formula->index);
    case FORMULA_PARAMETER:
        return *model->parameters[formula->index].unit
                   ? unit_named(model->parameters[formula->index].unit)
                   : unit_of_literal(1);
    case FORMULA_NUMBER:
        return unit_of_literal(formula->number);
    default:
        return PLAIN;
    }
}

static struct unit unit_of(const struct checker *checker, const char *name,
                           const struct formula *formula)
{
    if (!formula->operand_count)
        return unit_of_leaf(checker, formula);
    struct unit units[COUNT_OF(formula->operands)] = {ANY, ANY, ANY};
    for (size_t i = 0; i < formula->operand_count; i++)
        units[i] = unit_of(checker, name, formula->operands[i]);
    if (formula->kind >= FORMULA_LESS && formula->kind <= FORMULA_OR)
        return unit_of_literal(1);
    switch (formula->kind) {
    case FORMULA_MULTIPLY:
    case FORMULA_DIVIDE:
        return product(units[0], units[1], formula->kind == FORMULA_DIVIDE ? -1 : 1);
    case FORMULA_POWER:
        return ANY;
    case FORMULA_IF:
        return alike(checker, name, units[1], units[2]);
    case FORMULA_REQUIRE:
        return units[1];
    case FORMULA_BESIDE:
        return units[0];
    default:
        return formula->operand_count == 1 ? units[0] : alike(checker, name, units[0], units[1]);
    }
}

static struct unit unit_of_metric(const struct checker *checker, uint32_t index)
{
    struct unit *unit = &checker->units[index];
    if (unit->certainty != UNVISITED)
        return *unit;
    const struct metric *metric = &checker->lint->model->metrics[index];
    const struct unit stated = unit_named(metric->unit);
    const struct unit found =
        metric->formula ? unit_of(checker, metric->name, metric->formula) : ANY;
    if (differ(stated, found))
        report(checker, metric->name, "its formula and its stated unit differ", found, stated);
    return *unit = stated.certainty == KNOWN || !metric->internal ? stated : found;
}

void lint_units(struct lint *lint)
{
    const struct model *model = lint->model;
    const struct checker checker = {lint, allocate(model->metric_count, sizeof *checker.units)};
    for (uint32_t i = 0; i < model->metric_count; i++)
        unit_of_metric(&checker, i);
    free(checker.units);
}
