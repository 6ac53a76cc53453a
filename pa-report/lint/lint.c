#include "pa-report/lint/lint.h"

#include "core/util/builtin_files.h"
#include "core/util/memory.h"
#include "core/util/text.h"

void lint_fault(struct lint *lint, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *fault = format_text_list(format, arguments);
    va_end(arguments);
    AUTO_FREE char *line = format_text("%s: %s: %s", lint->source, name, fault);
    AUTO_FREE char *printable = printable_copy(line);
    fprintf(lint->file, "%s\n", printable);
    lint->fault_count++;
}

static bool same_or_both_null(const char *a, const char *b)
{
    return a && b ? same_text(a, b) : a == b;
}

static bool same_encoding(const struct event *a, const struct event *b)
{
    return a->has_code && b->has_code && a->type == b->type && a->code == b->code &&
           a->config1 == b->config1 && same_or_both_null(a->pmu, b->pmu) &&
           same_or_both_null(a->core_type, b->core_type);
}

static void lint_name(struct lint *lint, uint32_t index, const char *name)
{
    const struct event *event = &lint->model->events[index];
    uint32_t found[MOST_MATCHES] = {NO_INDEX, NO_INDEX};
    model_match_events(lint->model, name, event->core_type, found);
    if (found[0] != index && found[1] != index)
        lint_fault(lint, event->name, "its alias '%s' leads to %s; keep it on one of them", name,
                   lint->model->events[found[found[1] != NO_INDEX]].name);
}

static void lint_event(struct lint *lint, uint32_t index)
{
    const struct model *model = lint->model;
    const struct event *event = &model->events[index];
    for (uint32_t other = 0; other < index; other++)
        if (same_encoding(event, &model->events[other]))
            lint_fault(lint, event->name,
                       "it has the code of %s; make it an alias, or mend the code",
                       model->events[other].name);
    for (size_t i = 0; i < event->alias_count; i++)
        lint_name(lint, index, event->aliases[i]);
    const uint32_t most = model->counters_without_smt;
    if (event->counters && !event->pmu && (uint32_t)__builtin_ctzll(event->counters) >= most)
        lint_fault(lint, event->name, "it may use none of the model's %u counters", most);
    if (event->pmu && event->scope == SCOPE_THREAD)
        lint_fault(lint, event->name,
                   "a PMU outside the core cannot count a thread; add scope: socket");
}

bool lint_model(const char *name_or_path, FILE *file, struct error *error)
{
    struct model *model = model_load(name_or_path, error);
    if (!model)
        return false;
    struct lint lint = {model, name_or_path, file, 0};
    for (uint32_t i = 0; i < model->event_count; i++)
        lint_event(&lint, i);
    lint_units(&lint);
    lint_closure(&lint);
    if (!lint.fault_count)
        fprintf(file, "No fault found in %zu events and %zu metrics and steps.\n",
                model->event_count, model->metric_count);
    model_free(model);
    return !lint.fault_count || FAIL(error, "%s: %zu fault%s", name_or_path, lint.fault_count,
                                     lint.fault_count == 1 ? "" : "s");
}

bool list_models(FILE *file, struct error *error)
{
    for (const struct builtin_file *each = builtin_files; each->folder; each++) {
        if (!same_text(each->folder, "models"))
            continue;
        struct model *model = model_load(each->name, error);
        if (!model)
            return false;
        if (!model->is_abstract)
            fprintf(file, "%-18s %s\n", model->name, model->title);
        model_free(model);
    }
    return true;
}
