/* A model's events: reading them, and finding them by any tool's name. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/model_storage.h"
#include "core/util/number.h"
#include "core/util/text.h"

/* Above the width of any core. */
enum { USUAL_MOST_PER_CYCLE = 16 };

char *event_spelling(const char *name)
{
    char *spelling = copy_text(name);
    for (char *letter = spelling; *letter; letter++)
        *letter = (char)(strchr(".-:", *letter) ? '_' : toupper((unsigned char)*letter));
    return spelling;
}

/* `core_type` is NULL for an event of any type, and "" for one that has none. */
static char *spelling_key(const char *name, const char *core_type)
{
    char *spelling = event_spelling(name);
    char *key = format_text("%s%s%s", spelling, core_type ? "@" : "", core_type ? core_type : "");
    free(spelling);
    return key;
}

static const char *core_type_of(const struct event *event)
{
    return event->core_type ? event->core_type : "";
}

static uint32_t find_by_code(const struct model *model, const char *name, const char *core_type)
{
    char *spelling = name[0] == 'r' ? format_text("0x%s", name + 1) : copy_text(name);
    uint64_t code = 0;
    const bool is_code =
        spelling[0] == '0' && (spelling[1] | 0x20) == 'x' && parse_unsigned(spelling, &code);
    free(spelling);
    for (uint32_t i = 0; is_code && i < model->event_count; i++) {
        const struct event *event = &model->events[i];
        if (event->type == EVENT_RAW && event->has_code && event->code == code && !event->pmu &&
            !event->config1 && (!core_type || same_text(core_type, core_type_of(event))))
            return i;
    }
    return NO_INDEX;
}

static uint32_t find_spelled(const struct model *model, const char *name, const char *core_type)
{
    const uint32_t exact = names_find(&model->storage->event_names, name);
    if (exact != NO_INDEX &&
        (!core_type || same_text(core_type, core_type_of(&model->events[exact]))))
        return exact;
    char *key = spelling_key(name, core_type);
    const uint32_t found = names_find(&model->storage->spellings, key);
    free(key);
    return found == NO_INDEX ? find_by_code(model, name, core_type)
                             : model->storage->spelled_events[found];
}

uint32_t model_find_event(const struct model *model, const char *name)
{
    const uint32_t exact = names_find(&model->storage->event_names, name);
    if (exact != NO_INDEX)
        return exact;
    const uint32_t shared = find_spelled(model, name, "");
    return shared != NO_INDEX ? shared : find_spelled(model, name, NULL);
}

static bool is_core_type(const struct model *model, const char *pmu)
{
    for (size_t i = 0; pmu && i < model->event_count; i++)
        if (model->events[i].core_type && same_text(model->events[i].core_type, pmu))
            return true;
    return false;
}

size_t model_match_events(const struct model *model, const char *name, const char *pmu,
                          uint32_t events[MOST_MATCHES])
{
    const bool is_typed = is_core_type(model, pmu);
    const uint32_t found[MOST_MATCHES] = {is_typed ? find_spelled(model, name, "")
                                                   : model_find_event(model, name),
                                          is_typed ? find_spelled(model, name, pmu) : NO_INDEX};
    size_t count = 0;
    for (size_t i = 0; i < MOST_MATCHES; i++)
        if (found[i] != NO_INDEX)
            events[count++] = found[i];
    return count;
}

bool model_read_event_name(const struct model *model, const struct node *scalar, uint32_t *event,
                           struct error *error)
{
    if (!node_expect(scalar, NODE_SCALAR, error))
        return false;
    *event = model_find_event(model, scalar->text);
    if (*event != NO_INDEX)
        return true;
    struct suggestion suggestion = {.word = scalar->text};
    for (size_t i = 0; i < model->event_count; i++)
        suggestion_consider(&suggestion, model->events[i].name);
    node_error(scalar, 0, error, "there is no event '%s' under 'events'", scalar->text);
    return suggestion_append(&suggestion, error);
}

static bool read_code(const struct node *event, const char *key, uint64_t *code,
                      struct error *error)
{
    const struct node *node = node_get(event, key);
    return !node || parse_unsigned(node->text, code) ||
           NODE_FAIL(node, error, "'%s' is not an event code; write it like 0x80c0", node->text);
}

static bool read_number(const struct node *node, uint32_t least, uint32_t most, uint32_t *number,
                        struct error *error)
{
    uint64_t value = *number;
    if (node && (!parse_unsigned(node->text, &value) || value < least || value > most))
        return NODE_FAIL(node, error, "give a whole number from %u to %u", least, most);
    *number = (uint32_t)value;
    return true;
}

static bool read_constraints(const struct node *node, struct event *event, struct error *error)
{
    const struct node *counters = node_get(node, "counters");
    if (!node_expect(counters, NODE_LIST, error) ||
        !read_number(node_get(node, "fixed"), 0, MAX_COUNTERS - 1, &event->fixed, error) ||
        !read_number(node_get(node, "width"), 1, 2, &event->width, error) ||
        !read_number(node_get(node, "most_per_cycle"), 1, UINT16_MAX, &event->most_per_cycle,
                     error))
        return false;
    event->counters = counters ? 0 : ANY_COUNTER;
    for (size_t i = 0; counters && i < counters->count; i++) {
        uint32_t counter = 0;
        if (!read_number(counters->items[i], 0, MAX_COUNTERS - 1, &counter, error))
            return false;
        event->counters |= UINT64_C(1) << counter;
    }
    return event->counters || event->fixed != NO_INDEX || node_get(node, "leader") ||
           NODE_FAIL(counters, error, "it could use no counter; list some, or give 'fixed'");
}

static bool read_aliases(struct arena *arena, const struct node *list, struct event *event,
                         struct error *error)
{
    if (!node_expect(list, NODE_LIST, error))
        return false;
    event->alias_count = node_count(list);
    event->aliases = list ? arena_allocate(arena, list->count, sizeof *event->aliases) : NULL;
    for (size_t i = 0; list && i < list->count; i++) {
        if (!node_expect(list->items[i], NODE_SCALAR, error))
            return false;
        event->aliases[i] = list->items[i]->text;
    }
    return true;
}

static bool read_kinds(const struct node *node, struct event *event, struct error *error)
{
    int type = EVENT_RAW;
    int scope = SCOPE_THREAD;
    int pass = PASS_COUNTING;
    int basis = BASIS_EXACT;
    const bool sound =
        node_read_word(node, "pass", pass_kind_names, &pass, error) &&
        node_read_word(node, "basis", basis_names, &basis, error) &&
        node_read_word(node, "type", WORDS("raw", "hardware", "cache", "system"), &type, error) &&
        node_read_word(node, "scope", WORDS("thread", "group", "setting", "socket"), &scope, error);
    event->type = (enum event_type)type;
    event->scope = (enum event_scope)scope;
    event->pass = (enum pass_kind)pass;
    event->basis = (enum basis)basis;
    return sound;
}

static bool read_event(struct model *model, const struct node *node, const char *core_type,
                       struct error *error)
{
    struct event *event = APPEND(model->events, model->event_count);
    *event = (struct event){.name = node->key->text,
                            .about = "",
                            .unit = "count",
                            .has_code = node_get(node, "code") != NULL,
                            .fixed = NO_INDEX,
                            .width = 1,
                            .most_per_cycle = USUAL_MOST_PER_CYCLE,
                            .leader = NO_INDEX,
                            .estimate = NO_INDEX};
    if (!model_claim_name(model, &model->storage->event_names, event->name, node->key, error) ||
        !node_expect_keys(node,
                          WORDS("code", "type", "scope", "pass", "basis", "unit", "never_zero",
                                "about", "missing", "config1", "aliases", "counters", "fixed",
                                "width", "leader", "core_type", "pmu", "estimate",
                                "most_per_cycle"),
                          error) ||
        !read_kinds(node, event, error) || !node_read_text(node, "pmu", &event->pmu, error))
        return false;
    if (event->type == EVENT_RAW && event->scope != SCOPE_SOCKET && !event->pmu)
        event->core_type = core_type;
    return node_read_text(node, "missing", &event->missing, error) &&
           node_read_flag(node, "never_zero", &event->never_zero, error) &&
           node_read_text(node, "unit", &event->unit, error) &&
           node_read_text(node, "about", &event->about, error) &&
           node_read_text(node, "core_type", &event->core_type, error) &&
           read_code(node, "code", &event->code, error) &&
           read_code(node, "config1", &event->config1, error) &&
           read_constraints(node, event, error) &&
           read_aliases(&model->storage->arena, node_get(node, "aliases"), event, error);
}

/* The estimate of an event is declared by naming it, and comes from the sampling pass. */
static bool add_estimate(struct model *model, uint32_t index, const struct node *name,
                         struct error *error)
{
    if (!node_expect(name, NODE_SCALAR, error) ||
        !model_claim_name(model, &model->storage->event_names, name->text, name, error))
        return false;
    model->events[index].estimate = (uint32_t)model->event_count;
    const struct event counted = model->events[index];
    *APPEND(model->events, model->event_count) =
        (struct event){.name = name->text,
                       .about = arena_format(&model->storage->arena,
                                             "An estimate of %s, from bursts.", counted.name),
                       .unit = counted.unit,
                       .type = EVENT_SYSTEM,
                       .fixed = NO_INDEX,
                       .width = 1,
                       .leader = NO_INDEX,
                       .counters = ANY_COUNTER,
                       .pass = PASS_SAMPLING,
                       .estimate = NO_INDEX,
                       .basis = counted.basis > BASIS_ESTIMATED ? counted.basis : BASIS_ESTIMATED};
    return true;
}

/* The first event to claim a spelling keeps it. */
static void add_spelling(struct model *model, uint32_t event, const char *name)
{
    struct model_storage *storage = model->storage;
    const char *const core_types[] = {NULL, core_type_of(&model->events[event])};
    for (size_t i = 0; i < COUNT_OF(core_types); i++) {
        char *key = spelling_key(name, core_types[i]);
        uint32_t count = storage->spellings.count;
        if (names_add(&storage->spellings, key) == count)
            *APPEND(storage->spelled_events, count) = event;
        free(key);
    }
}

static void index_spellings(struct model *model)
{
    for (uint32_t i = 0; i < model->event_count; i++)
        add_spelling(model, i, model->events[i].name);
    for (uint32_t i = 0; i < model->event_count; i++)
        for (size_t a = 0; a < model->events[i].alias_count; a++)
            add_spelling(model, i, model->events[i].aliases[a]);
}

/* A later pattern overrides an earlier one. A family may name events that a CPU has removed. */
static bool read_movers(struct model *model, const struct node *map, struct error *error)
{
    if (!node_expect(map, NODE_MAP, error))
        return false;
    for (size_t i = 0; i < node_count(map); i++) {
        const struct node *kernel = map->items[i];
        if (!node_expect(kernel, NODE_SCALAR, error))
            return false;
        bool matched = kernel->built_in;
        for (size_t e = 0; e < model->event_count; e++) {
            if (fnmatch(kernel->key->text, model->events[e].name, 0) == 0) {
                model->events[e].moved_by = kernel->text;
                matched = true;
            }
        }
        if (!matched)
            return NODE_FAIL(kernel->key, error, "no event's name fits '%s'", kernel->key->text);
    }
    return true;
}

bool model_read_events(struct model *model, const struct node *root, struct error *error)
{
    const struct node *events = node_get(root, "events");
    const char *core_type = NULL;
    if (!node_expect(events, NODE_MAP, error) ||
        !node_read_text(root, "core_type", &core_type, error))
        return false;
    for (size_t i = 0; i < node_count(events); i++)
        if (!read_event(model, events->items[i], core_type, error))
            return false;
    for (uint32_t i = 0; i < node_count(events); i++) {
        const struct node *estimate = node_get(events->items[i], "estimate");
        if (estimate && !add_estimate(model, i, estimate, error))
            return false;
    }
    index_spellings(model);
    for (size_t i = 0; i < node_count(events); i++) {
        const struct node *leader = node_get(events->items[i], "leader");
        if (leader && !model_read_event_name(model, leader, &model->events[i].leader, error))
            return false;
    }
    return read_movers(model, node_get(root, "moved_by"), error);
}
