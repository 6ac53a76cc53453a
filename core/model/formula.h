/* The formula language of models and thresholds, described in docs/models.md. */
#ifndef CORE_MODEL_FORMULA_H
#define CORE_MODEL_FORMULA_H

#include <stdint.h>

#include "core/util/yaml_tree.h"

enum formula_kind {
    FORMULA_NUMBER,
    FORMULA_NAME, /* resolved into one of the next four */
    FORMULA_EVENT,
    FORMULA_METRIC,
    FORMULA_PARAMETER,
    FORMULA_SIZE,
    FORMULA_ADD,
    FORMULA_SUBTRACT,
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE,
    FORMULA_LESS,
    FORMULA_LESS_EQUAL,
    FORMULA_GREATER,
    FORMULA_GREATER_EQUAL,
    FORMULA_EQUAL,
    FORMULA_NOT_EQUAL,
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_MIN,
    FORMULA_MAX,
    FORMULA_POWER,
    FORMULA_IF,
    FORMULA_REQUIRE,
    FORMULA_EITHER,
    FORMULA_ESTIMATE,
    FORMULA_BESIDE,
    FORMULA_MAX_OF_THREADS,
    FORMULA_MAX_OF_PROCESSES,
    FORMULA_MAX_OF_JOB,
    FORMULA_OF_PROCESS,
    FORMULA_OF_WHOLE,
};

/* What a FORMULA_SIZE counts on a row. */
enum row_size {
    SIZE_THREADS,
    SIZE_GROUPS,
    SIZE_PROCESSES,
    SIZE_MERGED,
    SIZE_SOCKETS_READ,
    SIZE_TURN_COVERAGE,
    SIZE_TURN_ERROR
};
extern const char *const row_size_names[];

struct formula {
    enum formula_kind kind;
    double number;
    const char *name;
    uint32_t index; /* of the event, metric, parameter or size */
    size_t offset;  /* in the text, for messages */
    struct formula *operands[3];
    size_t operand_count;
};

/* Parses a scalar. Names are left as FORMULA_NAME. */
struct formula *formula_parse(struct arena *arena, const struct node *scalar, struct error *error);

/* Whether a formula can spell this as a name. */
bool formula_is_name(const char *text);

/* For the kinds from FORMULA_ADD to FORMULA_POWER. Truth is 1 or 0. */
double formula_apply(enum formula_kind kind, double left, double right);

#endif
