/* Faults that a model can have and still load. */
#ifndef REPORT_LINT_LINT_H
#define REPORT_LINT_LINT_H

#include <stdio.h>

#include "core/model/model.h"

/* Prints a line for each fault. Fails if the model does not load, or has one. */
bool lint_model(const char *name_or_path, FILE *file, struct error *error);

/* Prints the name and title of each built-in model of a CPU. */
bool list_models(FILE *file, struct error *error);

/* For the checks. */
struct lint {
    const struct model *model;
    const char *source;
    FILE *file;
    size_t fault_count;
};

void lint_fault(struct lint *lint, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
void lint_units(struct lint *lint);
void lint_closure(struct lint *lint);

#endif
