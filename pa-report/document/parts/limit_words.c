#include "pa-report/document/parts/limit_words.h"

#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/document.h"

/* How an operator is spoken, and how tightly it binds. */
static const struct operator_words {
    const char *before;
    const char *between;
    int strength;
} OPERATORS[FORMULA_OF_WHOLE + 1] = {
    [FORMULA_OR] = {"", " or ", 1},
    [FORMULA_AND] = {"", " and ", 2},
    [FORMULA_LESS] = {"", " is under ", 3},
    [FORMULA_LESS_EQUAL] = {"", " is at most ", 3},
    [FORMULA_GREATER] = {"", " is over ", 3},
    [FORMULA_GREATER_EQUAL] = {"", " is at least ", 3},
    [FORMULA_EQUAL] = {"", " is ", 3},
    [FORMULA_NOT_EQUAL] = {"", " is not ", 3},
    [FORMULA_ADD] = {"", " plus ", 4},
    [FORMULA_SUBTRACT] = {"", " less ", 4},
    [FORMULA_MULTIPLY] = {"", " times ", 5},
    [FORMULA_DIVIDE] = {"", " over ", 5},
    [FORMULA_POWER] = {"", " to the power of ", 6},
    [FORMULA_MIN] = {"the lesser of ", " and ", 6},
    [FORMULA_MAX] = {"the greater of ", " and ", 6},
    [FORMULA_IF] = {"if ", " then ", 1},
    [FORMULA_MAX_OF_THREADS] = {"the threads' greatest ", NULL, 7},
    [FORMULA_MAX_OF_PROCESSES] = {"the processes' greatest ", NULL, 7},
    [FORMULA_MAX_OF_JOB] = {"the job's greatest ", NULL, 7},
    [FORMULA_OF_PROCESS] = {"the process's ", NULL, 7},
    [FORMULA_OF_WHOLE] = {"the whole run's ", NULL, 7},
};

/* The operand that gives the value, where the others only stand in for it or guard it. */
static const struct formula *main_operand(const struct formula *formula)
{
    while (formula->operand_count && !OPERATORS[formula->kind].before)
        formula = formula->operands[formula->kind == FORMULA_REQUIRE];
    return formula;
}

static void add_name(struct text *text, const struct model *model, const struct formula *formula)
{
    const struct metric *metric =
        formula->kind == FORMULA_METRIC ? &model->metrics[formula->index] : NULL;
    if (metric && metric->share_of != NO_INDEX) {
        text_add(text, "share of %s (%%)", model->metrics[metric->share_of].title);
    } else if (metric && !metric->internal) {
        AUTO_FREE char *title = title_with_unit(metric->title, metric->unit);
        text_add(text, "%s", title);
    } else {
        for (const char *at = formula->name; *at; at++)
            text_add(text, "%c", *at == '_' && formula->kind != FORMULA_EVENT ? ' ' : *at);
    }
}

static void add_words(struct text *text, const struct model *model, const struct formula *whole,
                      int outer_strength)
{
    const struct formula *formula = main_operand(whole);
    const struct operator_words *words = &OPERATORS[formula->kind];
    if (formula->kind == FORMULA_NUMBER) {
        char buffer[CELL_TEXT_SIZE];
        const struct cell number = number_cell(formula->number, 0);
        if (formula->number == floor(formula->number))
            text_add(text, "%s", cell_text(&number, buffer));
        else
            text_add(text, "%g", formula->number);
    } else if (!formula->operand_count) {
        add_name(text, model, formula);
    } else if (formula->operand_count == 2 && isinf(formula->operands[1]->number)) {
        /* So has() and lacks() are parsed. */
        add_words(text, model, formula->operands[0], words->strength);
        text_add(text, formula->kind == FORMULA_LESS ? " is unknown" : " is known");
    } else {
        const bool is_bracketed = words->strength < outer_strength;
        text_add(text, "%s%s", is_bracketed ? "(" : "", words->before);
        for (size_t i = 0; i < formula->operand_count; i++) {
            text_add(text, "%s", i == 0 ? "" : i == 1 ? words->between : " else ");
            add_words(text, model, formula->operands[i], words->strength + (i > 0));
        }
        text_add(text, "%s", is_bracketed ? ")" : "");
    }
}

static const char *describe_condition(struct arena *arena, const struct model *model,
                                      const char *start, const struct formula *condition)
{
    if (!condition)
        return NULL;
    struct text text = {0};
    text_add(&text, "%s", start);
    add_words(&text, model, condition, 0);
    text_add(&text, ".");
    return arena_adopt(arena, text_take(&text));
}

const char *const *rule_exemptions(struct arena *arena, const struct analysis *analysis,
                                   const struct rule *rule)
{
    static const char needs[] = "The limit holds only where it is sure that ";
    const struct model *model = analysis->model;
    const char **words = arena_allocate(arena, VERDICT_COUNT, sizeof *words);
    words[VERDICT_OTHER_KIND_OF_ROW] = "The limit is not meant for this kind of row.";
    words[VERDICT_NO_WORKER] = "The limit holds only for threads that do the program's work.";
    words[VERDICT_COMMON_CONDITION_FAILS] =
        describe_condition(arena, model, needs, analysis->thresholds.when);
    words[VERDICT_CONDITION_FAILS] = describe_condition(arena, model, needs, rule->when);
    words[VERDICT_EXCUSED] =
        describe_condition(arena, model, "It is no fault where ", rule->unless);
    words[VERDICT_IN_DOUBT] = "Its error range reaches to the other side of the limit.";
    return words;
}
