#include "core/model/formula.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

const char *const row_size_names[] = {"threads",      "groups",        "processes",  "merged",
                                      "sockets_read", "turn_coverage", "turn_error", NULL};

/* Evaluation recurses over the tree, so its size is bounded here. */
enum { MAX_TERMS = 400 };

static const struct infix {
    const char *spelling;
    enum formula_kind kind;
    int precedence;
} INFIXES[] = {
    {"or", FORMULA_OR, 1},         {"and", FORMULA_AND, 2},
    {"<=", FORMULA_LESS_EQUAL, 3}, {">=", FORMULA_GREATER_EQUAL, 3},
    {"==", FORMULA_EQUAL, 3},      {"!=", FORMULA_NOT_EQUAL, 3},
    {"<", FORMULA_LESS, 3},        {">", FORMULA_GREATER, 3},
    {"+", FORMULA_ADD, 4},         {"-", FORMULA_SUBTRACT, 4},
    {"*", FORMULA_MULTIPLY, 5},    {"/", FORMULA_DIVIDE, 5},
};

static const struct function {
    const char *name;
    size_t argument_count;
    enum formula_kind kind;
    bool takes_more; /* f(a, b, c) is f(f(a, b), c) */
    enum { VALUES, PRESENCE, ABSENCE } asks;
} FUNCTIONS[] = {
    {"min", 2, FORMULA_MIN, true, VALUES},
    {"max", 2, FORMULA_MAX, true, VALUES},
    {"power", 2, FORMULA_POWER, false, VALUES},
    {"either", 2, FORMULA_EITHER, true, VALUES},
    {"has", 1, FORMULA_EITHER, true, PRESENCE},
    {"lacks", 1, FORMULA_EITHER, true, ABSENCE},
    {"given", 2, FORMULA_REQUIRE, false, PRESENCE},
    {"if", 3, FORMULA_IF, false, VALUES},
    {"require", 2, FORMULA_REQUIRE, false, VALUES},
    {"estimate", 1, FORMULA_ESTIMATE, false, VALUES},
    {"beside", 2, FORMULA_BESIDE, false, VALUES},
    {"max_of_threads", 1, FORMULA_MAX_OF_THREADS, false, VALUES},
    {"max_of_processes", 1, FORMULA_MAX_OF_PROCESSES, false, VALUES},
    {"of_process", 1, FORMULA_OF_PROCESS, false, VALUES},
    {"of_whole", 1, FORMULA_OF_WHOLE, false, VALUES},
    {"max_of_job", 1, FORMULA_MAX_OF_JOB, false, VALUES},
};

struct parser {
    struct arena *arena;
    const struct node *scalar;
    const char *at;
    size_t terms;
    struct error *error;
};

static struct formula *parse_expression(struct parser *parser, int weakest);

static size_t name_length(const char *text)
{
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.')
        end++;
    return (size_t)(end - text);
}

static size_t offset_of(const struct parser *parser)
{
    return (size_t)(parser->at - parser->scalar->text);
}

static char peek(struct parser *parser)
{
    while (*parser->at == ' ')
        parser->at++;
    return *parser->at;
}

static bool accept(struct parser *parser, char symbol)
{
    if (peek(parser) != symbol)
        return false;
    parser->at++;
    return true;
}

static struct formula *expected(struct parser *parser, const char *what)
{
    if (peek(parser))
        node_error(parser->scalar, offset_of(parser), parser->error,
                   "the formula needs %s before '%s'", what, parser->at);
    else
        node_error(parser->scalar, 0, parser->error, "the formula ends where it needs %s", what);
    return NULL;
}

static struct formula *make(struct parser *parser, enum formula_kind kind, struct formula *left,
                            struct formula *right)
{
    struct formula *formula = arena_allocate(parser->arena, 1, sizeof *formula);
    formula->kind = kind;
    formula->offset = left ? left->offset : offset_of(parser);
    formula->operands[0] = left;
    formula->operands[1] = right;
    formula->operand_count = left ? 2 : 0;
    return formula;
}

/* Length of the number at `text`, or 0. 0INST_COMMIT is a name. */
static size_t number_length(const char *text, double *number)
{
    if (!isdigit((unsigned char)text[0]) && text[0] != '.')
        return 0;
    char *end;
    *number = strtod(text, &end);
    return name_length(end) || !isfinite(*number) ? 0 : (size_t)(end - text);
}

bool formula_is_name(const char *text)
{
    double number;
    return text[0] && !text[name_length(text)] && !number_length(text, &number) &&
           !same_text(text, "and") && !same_text(text, "or");
}

static const struct function *find_function(struct parser *parser, const struct formula *call)
{
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (same_text(FUNCTIONS[i].name, call->name))
            return &FUNCTIONS[i];
    struct suggestion suggestion = {.word = call->name};
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        suggestion_consider(&suggestion, FUNCTIONS[i].name);
    node_error(parser->scalar, call->offset, parser->error, "there is no function '%s'",
               call->name);
    suggestion_append(&suggestion, parser->error);
    return NULL;
}

static struct formula *make_number(struct parser *parser, double number)
{
    struct formula *formula = make(parser, FORMULA_NUMBER, NULL, NULL);
    formula->number = number;
    return formula;
}

/* A question about presence becomes a comparison that every number answers alike, and that is n/a
 * without one. So planners, evaluators and lints need not know has(), lacks() and given(). */
static struct formula *parse_argument(struct parser *parser, const struct function *function,
                                      bool is_asked_about)
{
    struct formula *argument = parse_expression(parser, 0);
    if (!argument || function->asks == VALUES || !is_asked_about)
        return argument;
    return make(parser, function->asks == PRESENCE ? FORMULA_GREATER_EQUAL : FORMULA_LESS, argument,
                make_number(parser, -DBL_MAX));
}

static struct formula *parse_call(struct parser *parser, struct formula *call)
{
    const struct function *function = find_function(parser, call);
    if (!function)
        return NULL;
    call->kind = function->kind;
    for (; call->operand_count < function->argument_count; call->operand_count++) {
        if (call->operand_count && !accept(parser, ','))
            return expected(parser, "a comma and another argument");
        call->operands[call->operand_count] =
            parse_argument(parser, function, call->operand_count == 0);
        if (!call->operands[call->operand_count])
            return NULL;
    }
    const bool gives_truth = function->kind == FORMULA_EITHER && function->asks != VALUES;
    if (gives_truth)
        call = call->operands[0];
    while (function->takes_more && accept(parser, ',')) {
        struct formula *next = parse_argument(parser, function, true);
        if (!next)
            return NULL;
        call = make(parser, function->kind, call, next);
    }
    if (gives_truth)
        call = make(parser, FORMULA_EITHER, call, make_number(parser, function->asks == ABSENCE));
    return accept(parser, ')') ? call : expected(parser, "')'");
}

static struct formula *parse_term(struct parser *parser)
{
    if (++parser->terms > MAX_TERMS) {
        node_error(parser->scalar, 0, parser->error,
                   "the formula has more than %d terms; split it into named steps", MAX_TERMS);
        return NULL;
    }
    if (accept(parser, '(')) {
        struct formula *inner = parse_expression(parser, 0);
        return !inner || accept(parser, ')') ? inner : expected(parser, "')'");
    }
    struct formula *term = make_number(parser, 0);
    if (accept(parser, '-')) {
        struct formula *negated = parse_term(parser);
        return negated ? make(parser, FORMULA_SUBTRACT, term, negated) : NULL;
    }
    size_t length = number_length(parser->at, &term->number);
    if (!length) {
        length = name_length(parser->at);
        if (!length)
            return expected(parser, "a number, a name or '('");
        term->kind = FORMULA_NAME;
        term->name = arena_copy(parser->arena, parser->at, length);
    }
    parser->at += length;
    return term->kind == FORMULA_NAME && accept(parser, '(') ? parse_call(parser, term) : term;
}

static const struct infix *peek_infix(struct parser *parser)
{
    peek(parser);
    for (size_t i = 0; i < COUNT_OF(INFIXES); i++) {
        const char *spelling = INFIXES[i].spelling;
        if (starts_with(parser->at, spelling) && name_length(parser->at) == name_length(spelling))
            return &INFIXES[i];
    }
    return NULL;
}

static struct formula *parse_expression(struct parser *parser, int weakest)
{
    struct formula *left = parse_term(parser);
    const struct infix *infix;
    while (left && (infix = peek_infix(parser)) && infix->precedence > weakest) {
        parser->at += strlen(infix->spelling);
        struct formula *right = parse_expression(parser, infix->precedence);
        left = right ? make(parser, infix->kind, left, right) : NULL;
    }
    return left;
}

struct formula *formula_parse(struct arena *arena, const struct node *scalar, struct error *error)
{
    if (!node_expect(scalar, NODE_SCALAR, error))
        return NULL;
    struct parser parser = {.arena = arena, .scalar = scalar, .at = scalar->text, .error = error};
    struct formula *formula = parse_expression(&parser, 0);
    return formula && peek(&parser) ? expected(&parser, "an operator") : formula;
}

double formula_apply(enum formula_kind kind, double left, double right)
{
    switch (kind) {
    case FORMULA_ADD:
        return left + right;
    case FORMULA_SUBTRACT:
        return left - right;
    case FORMULA_MULTIPLY:
        return left * right;
    case FORMULA_DIVIDE:
        return right == 0 ? NAN : left / right;
    case FORMULA_LESS:
        return left < right;
    case FORMULA_LESS_EQUAL:
        return left <= right;
    case FORMULA_GREATER:
        return left > right;
    case FORMULA_GREATER_EQUAL:
        return left >= right;
    case FORMULA_EQUAL:
        return left == right;
    case FORMULA_NOT_EQUAL:
        return left != right;
    case FORMULA_AND:
        return left != 0 && right != 0;
    case FORMULA_OR:
        return left != 0 || right != 0;
    case FORMULA_MIN:
        return fmin(left, right);
    case FORMULA_MAX:
        return fmax(left, right);
    case FORMULA_POWER:
        return pow(left, right);
    default:
        return NAN;
    }
}
