#include "pa-collect/plan/catalogue.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-collect/plan/perf_names.h"
#include "pa-collect/plan/pfm_names.h"

static uint32_t perf_type_of(const struct event *event)
{
    if (event->type != EVENT_SYSTEM &&
        (!event->has_code || event->pmu || event->scope == SCOPE_SOCKET))
        return COUNTER_NOT_OF_A_CORE;
    switch (event->type) {
    case EVENT_RAW:
        return PERF_TYPE_RAW;
    case EVENT_HARDWARE:
        return PERF_TYPE_HARDWARE;
    case EVENT_CACHE:
        return PERF_TYPE_HW_CACHE;
    case EVENT_SYSTEM:
        break;
    }
    return COUNTER_NOT_NEEDED;
}

const char *catalogue_main_core_type(const struct model *model)
{
    struct names types = {0};
    size_t *counts = allocate(model->event_count, sizeof *counts);
    const char *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < model->event_count; i++) {
        const char *type = model->events[i].core_type;
        if (type && ++counts[names_add(&types, type)] > most) {
            best = type;
            most++;
        }
    }
    free(counts);
    names_free(&types);
    return best;
}

void catalogue_init(struct catalogue *catalogue, const struct model *model)
{
    *catalogue = (struct catalogue){.model = model, .core_type = catalogue_main_core_type(model)};
    for (size_t i = 0; i < model->event_count; i++) {
        const struct event *event = &model->events[i];
        *APPEND(catalogue->events, catalogue->count) = (struct counter){
            .name = event->name,
            .type = perf_type_of(event),
            .config = event->code,
            .config1 = event->config1,
            .core_type = event->core_type,
            .fixed_bit =
                event->fixed < sizeof(uint32_t) * CHAR_BIT ? UINT32_C(1) << event->fixed : 0,
            .is_share = event->leader != NO_INDEX && !event->counters && event->fixed == NO_INDEX,
        };
    }
}

void catalogue_free(struct catalogue *catalogue)
{
    free(catalogue->events);
}

static bool parse_raw_code(const char *name, struct counter *counter)
{
    char *hexadecimal =
        tolower((unsigned char)name[0]) == 'r' ? format_text("0x%s", name + 1) : copy_text(name);
    counter->type = PERF_TYPE_RAW;
    const bool is_code =
        starts_with(hexadecimal, "0x") && parse_unsigned(hexadecimal, &counter->config);
    free(hexadecimal);
    return is_code;
}

static bool refuse_name(const struct catalogue *catalogue, const char *name, const char *advice,
                        struct error *error)
{
    struct suggestion suggestion = {.word = name};
    for (const struct counter *known = perf_names; known->name; known++)
        suggestion_consider(&suggestion, known->name);
    for (uint32_t i = 0; i < catalogue->count; i++)
        suggestion_consider(&suggestion, catalogue->events[i].name);
    error_set(error, "there is no event '%s' (pa-collect --list shows them)", name);
    if (advice)
        error_set(error, "%s; %s", error->text, advice);
    return suggestion_append(&suggestion, error);
}

static uint32_t find_or_add(struct catalogue *catalogue, const struct counter *counter)
{
    for (uint32_t i = 0; i < catalogue->count; i++) {
        const struct counter *known = &catalogue->events[i];
        if (known->type == counter->type && known->config == counter->config &&
            known->config1 == counter->config1 &&
            same_text(known->core_type ? known->core_type : "",
                      counter->core_type ? counter->core_type : ""))
            return i;
    }
    *APPEND(catalogue->events, catalogue->count) = *counter;
    return catalogue->count - 1;
}

bool catalogue_resolve(struct catalogue *catalogue, const char *name, uint32_t *event,
                       struct error *error)
{
    *event = model_find_event(catalogue->model, name);
    const struct event *known = *event != NO_INDEX ? &catalogue->model->events[*event] : NULL;
    struct counter counter = {.name = name};
    const char *advice = NULL;
    /* The model may know an event by its name alone, where perf or libpfm has its code. */
    const bool is_found = (!known || (!known->has_code && known->type != EVENT_SYSTEM)) &&
                          (perf_names_find(name, &counter) || parse_raw_code(name, &counter) ||
                           pfm_names_find(name, &counter, &advice));
    if (known && !is_found)
        return known->pass == PASS_COUNTING ||
               FAIL(error, "%s comes from the %s pass, and needs no -e", name,
                    pass_kind_names[known->pass]);
    if (!is_found)
        return refuse_name(catalogue, name, advice, error);
    /* A code means another thing on another type of core. */
    if (counter.type == PERF_TYPE_RAW)
        counter.core_type = catalogue->core_type;
    /* perf counts none of these without the kernel, and would count our own ptrace stops. */
    if (!counter_is_hardware(&counter) && counter.config == PERF_COUNT_SW_CONTEXT_SWITCHES)
        counter = (struct counter){
            .name = "context_switches_count", .type = COUNTER_NOT_NEEDED, .config = counter.config};
    const bool is_cycles =
        counter.type == PERF_TYPE_HARDWARE && counter.config == PERF_COUNT_HW_CPU_CYCLES;
    *event = is_cycles ? catalogue->model->cycles_event : find_or_add(catalogue, &counter);
    return true;
}
