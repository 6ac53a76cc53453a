#include "pa-report/cli/runs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/join/selection.h"
#include "pa-report/read/inputs.h"

enum { MOST_LISTED = 8 };

struct found_run {
    struct run *run;
    const char *path;  /* of its input */
    const char *place; /* "#2" in an input of several runs, else "" */
    const char *name;  /* the label that its input gave it */
    bool is_picked;
};

struct found_runs {
    struct found_run *items;
    size_t count;
};

static void add_found(struct found_runs *found, struct run *first, const char *path)
{
    for (struct run *run = first; run; run = run->next) {
        const char *place = first->next ? strrchr(run->label, '#') : NULL;
        *APPEND(found->items, found->count) =
            (struct found_run){run, path, place ? place : "", run->label, false};
    }
}

/* "before/run" and "after/run" are both called "run" until their paths tell them apart. */
static const char *label_from_path(const struct found_runs *found, const struct found_run *own)
{
    size_t shared = strlen(own->path);
    for (size_t i = 0; i < found->count; i++) {
        size_t same = 0;
        while (same < shared && found->items[i].path[same] == own->path[same])
            same++;
        shared = same_text(found->items[i].name, own->name) ? same : shared;
    }
    size_t end = strlen(own->path);
    while (end > 1 && own->path[end - 1] == '/')
        end--;
    size_t start = shared < end ? shared : end - 1;
    while (start && own->path[start - 1] != '/')
        start--;
    return run_text(own->run, arena_format(&own->run->arena, "%.*s%s", (int)(end - start),
                                           own->path + start, own->place));
}

static void make_labels_distinct(const struct found_runs *found)
{
    AUTO(names_free) struct names names = {0};
    AUTO(names_free) struct names shared = {0};
    AUTO(names_free) struct names taken = {0};
    for (size_t i = 0; i < found->count; i++) {
        const uint32_t known = names.count;
        if (names_add(&names, found->items[i].name) != known)
            names_add(&shared, found->items[i].name);
    }
    for (size_t i = 0; i < found->count; i++) {
        struct run *run = found->items[i].run;
        const char *label = names_find(&shared, run->label) == NO_INDEX
                                ? run->label
                                : label_from_path(found, &found->items[i]);
        run->label = label;
        for (size_t copy = 2; names_find(&taken, run->label) != NO_INDEX; copy++)
            run->label = arena_format(&run->arena, "%s#%zu", label, copy);
        names_add(&taken, run->label);
    }
}

static void pick(struct runs *runs, struct found_run *found)
{
    if (!found->is_picked)
        runs->picked[runs->count++] = found->run;
    found->is_picked = true;
}

static bool pick_places(struct runs *runs, const struct found_runs *found, const char *list)
{
    AUTO(selection_free) struct selection places = {0};
    struct error ignored;
    bool valid = selection_add_ranks(&places, list, &ignored) && !places.process_names.count;
    for (size_t i = 0; valid && i < places.range_count; i++) {
        valid = places.ranks[i].first >= 1 && places.ranks[i].last <= found->count;
        for (size_t place = places.ranks[i].first; valid && place <= places.ranks[i].last; place++)
            pick(runs, &found->items[place - 1]);
    }
    return valid;
}

/* A label wins over a place, since runs are often named by their thread counts. */
static bool apply_pick(struct runs *runs, const struct found_runs *found, const char *wanted,
                       struct error *error)
{
    bool any = false;
    for (size_t i = 0; i < found->count; i++) {
        const char *label = found->items[i].run->label;
        if (same_text(wanted, label) || fnmatch(wanted, label, 0) == 0) {
            pick(runs, &found->items[i]);
            any = true;
        }
    }
    if (any || pick_places(runs, found, wanted))
        return true;
    AUTO(text_free) struct text labels = {0};
    for (size_t i = 0; i < found->count && i <= MOST_LISTED; i++)
        text_add_item(&labels, ", ", i < MOST_LISTED ? found->items[i].run->label : "...");
    error_set(error, "--run %s: no run matches; give a place from 1 to %zu, or a label: %s", wanted,
              found->count, labels.data);
    return false;
}

static const char *label_of_all(const struct runs *runs)
{
    struct run *first = runs->picked[0];
    const char *last = runs->picked[runs->count - 1]->label;
    char *label = runs->count > 1 && runs->input_count > 1
                      ? arena_format(&first->arena, "%s-vs-%s", first->label, last)
                      : arena_format(&first->arena, "%s", first->label);
    if (runs->count > 1 && runs->input_count == 1 && strrchr(label, '#'))
        *strrchr(label, '#') = '\0';
    for (char *slash = label; (slash = strchr(slash, '/'));)
        *slash = '_';
    return label;
}

bool runs_read(struct runs *runs, const char *const *paths, size_t path_count,
               const struct run_request *request, const struct read_options *reading,
               struct error *error)
{
    runs->input_count = request->compare ? path_count : 1;
    runs->inputs = allocate(runs->input_count, sizeof *runs->inputs);
    struct found_runs found = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < runs->input_count; i++) {
        runs->inputs[i].options = *reading;
        sound = inputs_read(paths + i, request->compare ? 1 : path_count, &runs->inputs[i], error);
        if (sound)
            add_found(&found, &runs->inputs[i], paths[i]);
    }
    runs->picked = allocate(found.count, sizeof(struct run *));
    make_labels_distinct(&found);
    for (size_t i = 0; !request->pick_count && i < found.count; i++)
        pick(runs, &found.items[i]);
    for (size_t i = 0; sound && i < request->pick_count; i++)
        sound = apply_pick(runs, &found, request->picks[i], error);
    free(found.items);
    if (sound && runs->count)
        runs->label = runs->file_stem = label_of_all(runs);
    return sound;
}

void runs_number(struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        runs->picked[i]->label =
            runs->count > 1 ? arena_format(&runs->picked[i]->arena, "run%zu", i + 1) : "run";
    runs->label = runs->count > 1 ? "runs" : "run";
}

void runs_free(struct runs *runs)
{
    for (size_t i = 0; i < runs->input_count; i++)
        run_free(&runs->inputs[i]);
    free(runs->inputs);
    free(runs->picked);
}
