/* What the files that load a model share. Nothing else includes this. */
#ifndef CORE_MODEL_MODEL_STORAGE_H
#define CORE_MODEL_MODEL_STORAGE_H

#include "core/model/formula.h"
#include "core/model/model.h"

struct model_storage {
    struct arena arena;
    /* Numbered like the model's arrays. */
    struct names event_names;
    struct names metric_names;
    struct names parameter_names;
    /* Keys are an event's spelling, alone, and followed by '@' and its core type or nothing. */
    struct names spellings;
    uint32_t *spelled_events;
};

/* Adds a name that no event, metric or parameter has yet. */
bool model_claim_name(struct model *model, struct names *names, const char *name,
                      const struct node *where, struct error *error);

enum { MAX_COUNTERS = 64 };

/* Reads `events`, `core_type` and `moved_by`. */
bool model_read_events(struct model *model, const struct node *root, struct error *error);
/* The event that a scalar names; else an error with a suggestion. */
bool model_read_event_name(const struct model *model, const struct node *scalar, uint32_t *event,
                           struct error *error);

/* Reads `metrics`, `trees`, `formulas`, `missing` and `levels`. */
bool model_read_metrics(struct model *model, const struct node *root, struct error *error);

bool model_read_ranges(struct model *model, const struct node *ranges, struct error *error);

/* Reads `stand_ins` and `likwid_groups`. */
bool model_read_imports(struct model *model, const struct node *root, struct error *error);

/* Refuses metrics that depend on themselves, and a user's step that nothing uses. */
bool model_check_formulas(const struct model *model, const struct node *formulas,
                          struct error *error);

#endif
