#include "pa-report/analyse/judge/rulebooks.h"

#include <stdlib.h>

#include "core/util/text.h"

struct rulebooks {
    const char *model;
    const char *thresholds;
    struct names sources;    /* a model's name or path, or a run folder followed by a slash */
    struct rulebook **items; /* for each source */
    struct names clues;      /* a machine's description and its events */
    const char **detected;   /* for each clue */
};

struct rulebooks *rulebooks_new(const char *model, const char *thresholds)
{
    struct rulebooks *rulebooks = allocate(1, sizeof *rulebooks);
    *rulebooks = (struct rulebooks){.model = model, .thresholds = thresholds};
    return rulebooks;
}

void rulebooks_free(struct rulebooks *rulebooks)
{
    if (!rulebooks)
        return;
    for (uint32_t i = 0; i < rulebooks->sources.count; i++) {
        threshold_file_free(rulebooks->items[i]->thresholds);
        model_free(rulebooks->items[i]->model);
        free(rulebooks->items[i]);
    }
    names_free(&rulebooks->sources);
    names_free(&rulebooks->clues);
    free(rulebooks->items);
    free(rulebooks->detected);
    free(rulebooks);
}

static const char *detect_model(struct rulebooks *rulebooks, struct run *run)
{
    const char *machine = run->machine ? run->machine : "";
    struct names events = {0};
    for (size_t r = 0; r < run->recording_count; r++) {
        for (size_t i = 0; i < run->recordings[r]->column_count; i++) {
            const struct count_column *column = &run->recordings[r]->columns[i];
            names_add(&events, column->event);
            if (column->pmu) /* a core type shows a hybrid CPU */
                names_add(&events, column->pmu);
        }
    }
    struct text clue = {0};
    text_add(&clue, "%s\n", machine);
    for (uint32_t i = 0; i < events.count; i++)
        text_add_item(&clue, "\t", events.items[i]);
    size_t known = rulebooks->clues.count;
    const uint32_t index = names_add(&rulebooks->clues, clue.data);
    if (index == known)
        *APPEND(rulebooks->detected, known) = model_detect_input(machine, &events);
    free(clue.data);
    names_free(&events);
    if (same_text(rulebooks->detected[index], FALLBACK_MODEL))
        run_note(
            run, NOTE_WARNING,
            "%s, so the %s model is used; if there is a model for the CPU, --model NAME gives more",
            run->machine ? "no model knows this CPU" : "the input does not name its CPU",
            FALLBACK_MODEL);
    return rulebooks->detected[index];
}

const struct rulebook *rulebooks_find(struct rulebooks *rulebooks, struct run *run,
                                      struct error *error)
{
    const bool is_stored = !rulebooks->model && run->model_folder;
    if (!rulebooks->model && !is_stored && run->model_name && !model_is_built_in(run->model_name)) {
        error_set(error,
                  "%s: it was collected with the model '%s', which this Cyclebook lacks; "
                  "use a newer Cyclebook, or give --model",
                  run->label, run->model_name);
        return NULL;
    }
    const char *source = rulebooks->model  ? rulebooks->model
                         : is_stored       ? arena_format(&run->arena, "%s/", run->model_folder)
                         : run->model_name ? run->model_name
                                           : detect_model(rulebooks, run);
    const uint32_t known = rulebooks->sources.count;
    const uint32_t number = names_add(&rulebooks->sources, source);
    if (number < known)
        return rulebooks->items[number];
    struct rulebook *book = allocate(1, sizeof *book);
    rulebooks->items = make_room(rulebooks->items, number, sizeof(struct rulebook *));
    rulebooks->items[number] = book;
    book->number = number;
    book->model =
        is_stored ? model_load_stored(run->model_folder, error) : model_load(source, error);
    const char *file =
        book->model ? model_referred_file(&book->model->thresholds, rulebooks->thresholds, error)
                    : NULL;
    book->thresholds = file ? threshold_file_load(file, book->model, error) : NULL;
    return book->thresholds ? book : NULL;
}
