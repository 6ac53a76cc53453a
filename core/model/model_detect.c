/* Chooses a built-in model from the `detect` and `fallback_for` entries of the model files. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/model.h"
#include "core/util/builtin_tree.h"
#include "core/util/text.h"

/* Whether the first line "KEY : VALUE" has a value that fits the pattern. */
static bool has_line(const char *cpuinfo, const char *key, const char *pattern)
{
    for (const char *line = cpuinfo; *line; line += strspn(line, "\n")) {
        const char *end = line + strcspn(line, "\n");
        if (starts_with(line, key)) {
            const char *colon = line + strlen(key) + strspn(line + strlen(key), " \t");
            if (*colon == ':') {
                const char *start = colon + 1 + strspn(colon + 1, " \t");
                char *value = format_text("%.*s", (int)(end - start), start);
                const bool fits = fnmatch(pattern, value, 0) == 0;
                free(value);
                return fits;
            }
        }
        line = end;
    }
    return false;
}

/* How many events a list names, if the input has them all; else 0. */
static size_t count_events(const char *list, const struct names *spellings)
{
    char *words = event_spelling(list);
    char *rest = NULL;
    size_t count = 0;
    const char *word = strtok_r(words, " ", &rest);
    for (; word && names_find(spellings, word) != NO_INDEX; word = strtok_r(NULL, " ", &rest))
        count++;
    count = word ? 0 : count;
    free(words);
    return count;
}

/* 0 if it does not fit. A line of the machine outweighs any number of events. */
static size_t weigh(const struct node *alternative, const char *machine,
                    const struct names *spellings)
{
    enum { LINE_WEIGHT = 1000 };
    size_t total = 0;
    for (size_t i = 0; i < alternative->count; i++) {
        const struct node *entry = alternative->items[i];
        const size_t weight = same_text(entry->key->text, "events")
                                  ? count_events(entry->text, spellings)
                              : has_line(machine, entry->key->text, entry->text) ? LINE_WEIGHT
                                                                                 : 0;
        if (!weight)
            return 0;
        total += weight;
    }
    return total;
}

static size_t weigh_model(const struct builtin_file *file, const char *key, const char *machine,
                          const struct names *spellings)
{
    struct arena arena = {0};
    struct error ignored; /* the tests detect every built-in model */
    const struct node *detect = node_get(builtin_tree(&arena, file, key, &ignored), key);
    size_t best = 0;
    for (size_t i = 0; i < node_count(detect); i++) {
        const size_t weight = weigh(detect->items[i], machine, spellings);
        best = weight > best ? weight : best;
    }
    arena_free(&arena);
    /* At equal weight, a CPU goes before a family. */
    return 2 * best + (best && !strstr(file->text, "\nabstract: true"));
}

bool model_is_built_in(const char *name)
{
    for (const struct builtin_file *file = builtin_files; file->folder; file++)
        if (same_text(file->folder, "models") && same_text_any_case(file->name, name))
            return true;
    return false;
}

static const char *choose(const char *key, const char *machine, const struct names *spellings)
{
    const char *chosen = FALLBACK_MODEL;
    size_t best = 0;
    for (const struct builtin_file *file = builtin_files; file->folder; file++) {
        const size_t weight =
            same_text(file->folder, "models") ? weigh_model(file, key, machine, spellings) : 0;
        if (weight > best) {
            best = weight;
            chosen = file->name;
        }
    }
    return chosen;
}

const char *model_detect_input(const char *machine, const struct names *events)
{
    struct names spellings = {0};
    for (uint32_t i = 0; i < events->count; i++) {
        char *spelling = event_spelling(events->items[i]);
        names_add(&spellings, spelling);
        free(spelling);
    }
    const char *chosen = choose("detect", machine, &spellings);
    names_free(&spellings);
    return chosen;
}

const char *model_detect(const char *cpuinfo)
{
    return model_detect_input(cpuinfo, &(struct names){0});
}

const char *model_detect_architecture(const char *cpuinfo)
{
    return choose("fallback_for", cpuinfo, &(struct names){0});
}
