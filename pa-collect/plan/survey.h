/* Which of the catalogue's events the cores can count, and how many at once: by trial, or for
 * another machine as the model says. */
#ifndef PA_COLLECT_PLAN_SURVEY_H
#define PA_COLLECT_PLAN_SURVEY_H

#include "pa-collect/count/pmu.h"
#include "pa-collect/count/proof.h"
#include "pa-collect/plan/catalogue.h"
#include "pa-collect/plan/seating.h"

/* The machine to plan for. */
struct plan_target {
    trial_function *run_trial;           /* NULL to plan from the model alone */
    const struct core_types *core_types; /* NULL unless the CPU is hybrid */
    bool has_smt;
    bool with_kernel;
    bool proves_events;        /* on kernels that must move them */
    bool is_unknown_to_kernel; /* which then gives any event any counter, and ignores config1 */
};

struct survey {
    struct plan_target target;
    const struct model *model;
    struct catalogue catalogue;
    bool *available;    /* for each event of the catalogue, from survey_take() on */
    enum proof *proofs; /* likewise */
    bool lacks_pairs;   /* the kernel gives one counter to an event that needs two */
    struct seating seating;
    uint32_t dead_counters[MOST_CORE_TYPES]; /* which the seating's room leaves out */
};

void survey_open(struct survey *survey, const struct model *model, struct plan_target target);
/* Call it once the catalogue is complete. */
void survey_take(struct survey *survey);
void survey_close(struct survey *survey);

/* A group of these events, with the cycles and any leader that they need. */
struct counter_list survey_group(const struct survey *survey, const uint32_t *events, size_t count);
/* Adds the model's events that are one core type's part of a member, and take no counter. */
void survey_add_views(const struct survey *survey, struct counter_list *list);
/* Whether that group passes its trial; with no trials, it does. */
bool survey_runs(const struct survey *survey, const uint32_t *events, size_t count);
/* Whether the event has a code for these cores, and passes its trial. */
bool survey_can_count(const struct survey *survey, uint32_t event);
/* The general counters that the model promises beside the cycles, on one type of core. */
uint32_t survey_promised_room(const struct survey *survey, size_t pmu);

/* Those that were found. A hybrid model's CPU may have come without its small cores, and then the
 * kernel knows of no types. */
struct core_types survey_core_types_for(const struct model *model, const struct core_types *found);
/* The core types that a model names, for planning without the machine. */
struct core_types survey_core_types_of(const struct model *model);

#endif
