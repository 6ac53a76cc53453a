/* Loads a model file, and finds things in it by name. */
#include "core/model/model.h"

#include <stdlib.h>

#include "core/model/data_file.h"
#include "core/model/model_storage.h"
#include "core/util/number.h"
#include "core/util/text.h"

const char *const level_names[] = {"single", "brief", "standard", "detail", NULL};

uint32_t model_find_metric(const struct model *model, const char *name)
{
    return names_find(&model->storage->metric_names, name);
}

const char *spoken_unit(const char *unit)
{
    return word_index(unit, WORDS("count", "ratio")) < 0 ? unit : "";
}

uint32_t model_find_parameter(const struct model *model, const char *name)
{
    return names_find(&model->storage->parameter_names, name);
}

bool model_claim_name(struct model *model, struct names *names, const char *name,
                      const struct node *where, struct error *error)
{
    const struct model_storage *storage = model->storage;
    if (!formula_is_name(name))
        return NODE_FAIL(where, error, "'%s' cannot be a name; use letters, digits, '_' and '.'",
                         name);
    if (names_find(&storage->event_names, name) != NO_INDEX ||
        names_find(&storage->metric_names, name) != NO_INDEX ||
        names_find(&storage->parameter_names, name) != NO_INDEX ||
        word_index(name, row_size_names) >= 0)
        return NODE_FAIL(where, error, "the name '%s' is taken in this model; choose another",
                         name);
    names_add(names, name);
    return true;
}

static bool read_parameter(struct model *model, const struct node *node, struct error *error)
{
    struct parameter *parameter = APPEND(model->parameters, model->parameter_count);
    *parameter = (struct parameter){.name = node->key->text,
                                    .about = "",
                                    .unit = "",
                                    .has_value = node_get(node, "value") != NULL};
    return model_claim_name(model, &model->storage->parameter_names, parameter->name, node->key,
                            error) &&
           node_expect_keys(node, WORDS("value", "unit", "about"), error) &&
           node_read_real(node, "value", &parameter->value, error) &&
           node_read_text(node, "unit", &parameter->unit, error) &&
           node_read_text(node, "about", &parameter->about, error);
}

static bool read_event_set(struct model *model, const struct node *list, struct event_set *set,
                           struct error *error)
{
    if (!list || !node_expect(list, NODE_LIST, error))
        return !list;
    set->name = list->key->text;
    set->event_count = list->count;
    set->events = arena_allocate(&model->storage->arena, list->count, sizeof *set->events);
    for (size_t i = 0; i < list->count; i++)
        if (!model_read_event_name(model, list->items[i], &set->events[i], error))
            return false;
    return true;
}

static bool read_event_sets(struct model *model, const struct node *map, struct event_set **sets,
                            size_t *count, struct error *error)
{
    *count = node_count(map);
    *sets = arena_allocate(&model->storage->arena, *count, sizeof **sets);
    if (!node_expect(map, NODE_MAP, error))
        return false;
    for (size_t i = 0; i < *count; i++)
        if (!read_event_set(model, map->items[i], &(*sets)[i], error))
            return false;
    return true;
}

static bool read_caution(struct model *model, const struct node *node, struct error *error)
{
    struct caution *caution = APPEND(model->cautions, model->caution_count);
    if (!node_expect_keys(node, WORDS("when", "says"), error) ||
        !node_require(node, "when", error) || !node_require(node, "says", error) ||
        !node_read_text(node, "says", &caution->text, error))
        return false;
    caution->when =
        model_parse_formula(model, &model->storage->arena, node_get(node, "when"), error);
    return caution->when != NULL;
}

static bool read_each(struct model *model, const struct node *map,
                      bool (*read)(struct model *, const struct node *, struct error *),
                      struct error *error)
{
    if (!node_expect(map, NODE_MAP, error))
        return false;
    for (size_t i = 0; i < node_count(map); i++)
        if (!read(model, map->items[i], error))
            return false;
    return true;
}

static bool read_counter_count(const struct node *node, uint32_t *counters, struct error *error)
{
    uint64_t count = *counters;
    if (node && (!parse_unsigned(node->text, &count) || count < 1 || count > MAX_COUNTERS))
        return NODE_FAIL(node, error, "give a whole number from 1 to %d", MAX_COUNTERS);
    *counters = (uint32_t)count;
    return true;
}

static bool read_counters(struct model *model, const struct node *root, struct error *error)
{
    if (!node_require(root, "counters", error) || !node_require(root, "cycles_event", error) ||
        !read_counter_count(node_get(root, "counters"), &model->counters, error))
        return false;
    model->counters_without_smt = model->counters;
    return read_counter_count(node_get(root, "counters_without_smt"), &model->counters_without_smt,
                              error) &&
           node_read_flag(root, "cycle_counter", &model->has_cycle_counter, error) &&
           model_read_event_name(model, node_get(root, "cycles_event"), &model->cycles_event,
                                 error) &&
           read_event_set(model, node_get(root, "work_events"), &model->work_events, error) &&
           read_event_sets(model, node_get(root, "together"), &model->together,
                           &model->together_count, error) &&
           read_event_sets(model, node_get(root, "vendor_passes"), &model->vendor_passes,
                           &model->vendor_pass_count, error);
}

static bool read_reference(struct model *model, const struct data_file *file, const char *key,
                           enum data_kind kind, struct model_reference *reference,
                           struct error *error)
{
    const struct node *node = node_get(file->root, key);
    if (!node_expect(node, NODE_SCALAR, error))
        return false;
    reference->name =
        node ? data_file_locate(&model->storage->arena, kind, node, file->is_stored, error)
             : "default";
    reference->problem =
        reference->name ? NULL : arena_format(&model->storage->arena, "%s", error->text);
    return true;
}

const char *model_referred_file(const struct model_reference *reference, const char *requested,
                                struct error *error)
{
    if (!requested && !reference->name)
        error_set(error, "%s", reference->problem);
    return requested ? requested : reference->name;
}

static bool read_model(struct model *model, const struct data_file *file, struct error *error)
{
    const struct node *root = file->root;
    model->name = model->title = file->name;
    model->verified = "";

    model->group_title = "core group";
    for (size_t i = 0; i < file->layer_count && !file->layers[i]->built_in; i++)
        *APPEND(model->user_files, model->user_file_count) =
            (struct model_file){file->layers[i]->path, file->layers[i]->source};
    return node_expect_keys(root,
                            WORDS("format", "extends", "title", "verified", "detect", "thresholds",
                                  "template", "group_title", "counters", "cycle_counter",
                                  "cycles_event", "work_events", "parameters", "events", "together",
                                  "vendor_passes", "metrics", "trees", "formulas", "missing",
                                  "levels", "roles", "sampled_bands", "cautions", "abstract",
                                  "core_type", "counters_without_smt", "stand_ins", "likwid_groups",
                                  "ranges", "moved_by", "fallback_for"),
                            error) &&
           node_read_text(root, "title", &model->title, error) &&
           node_read_flag(file->layers[0], "abstract", &model->is_abstract, error) &&
           node_read_text(root, "verified", &model->verified, error) &&
           read_reference(model, file, "thresholds", DATA_THRESHOLDS, &model->thresholds, error) &&
           read_reference(model, file, "template", DATA_TEMPLATE, &model->template, error) &&
           node_read_text(root, "group_title", &model->group_title, error) &&
           read_each(model, node_get(root, "parameters"), read_parameter, error) &&
           model_read_events(model, root, error) && read_counters(model, root, error) &&
           model_read_metrics(model, root, error) && model_read_imports(model, root, error) &&
           read_each(model, node_get(root, "cautions"), read_caution, error);
}

typedef bool data_loader(struct arena *, enum data_kind, const char *, struct data_file *,
                         struct error *);

static struct model *load_with(data_loader *load, const char *source, struct error *error)
{
    struct model *model = allocate(1, sizeof *model);
    model->storage = allocate(1, sizeof *model->storage);
    struct data_file file;
    if (load(&model->storage->arena, DATA_MODEL, source, &file, error) &&
        read_model(model, &file, error))
        return model;
    model_free(model);
    return NULL;
}

struct model *model_load(const char *name_or_path, struct error *error)
{
    return load_with(data_file_load, name_or_path, error);
}

struct model *model_load_stored(const char *folder, struct error *error)
{
    return load_with(data_file_load_stored, folder, error);
}

char *model_stored_path(const char *folder, size_t index)
{
    return data_file_stored_path(DATA_MODEL, folder, index);
}

struct model *model_for_run(const struct model *original)
{
    struct model *model = allocate(1, sizeof *model);
    *model = *original;
    model->original = original;
    model->parameters = allocate(model->parameter_count, sizeof *model->parameters);
    for (size_t i = 0; i < model->parameter_count; i++)
        model->parameters[i] = original->parameters[i];
    return model;
}

void model_free(struct model *model)
{
    if (!model)
        return;
    if (model->original) {
        if (model->metrics != model->original->metrics)
            free(model->metrics);
        free(model->parameters);
        free(model);
        return;
    }
    arena_free(&model->storage->arena);
    names_free(&model->storage->event_names);
    names_free(&model->storage->metric_names);
    names_free(&model->storage->parameter_names);
    names_free(&model->storage->spellings);
    free(model->storage->spelled_events);
    free(model->storage);
    free(model->events);
    free(model->parameters);
    free(model->metrics);
    free(model->trees);
    free(model->cautions);
    free(model->user_files);
    free(model);
}
