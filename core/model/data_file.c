#include "core/model/data_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/builtin_tree.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "core/util/text_file.h"

static const struct {
    const char *folder;
    const char *noun;
} KINDS[] = {[DATA_MODEL] = {"models", "model"},
             [DATA_THRESHOLDS] = {"thresholds", "thresholds"},
             [DATA_TEMPLATE] = {"templates", "template"}};

struct loader {
    struct arena *arena;
    enum data_kind kind;
    const char *stored_folder; /* NULL unless the files are a run folder's copies */
    struct data_file *file;
    struct error *error;
};

char *data_file_stored_path(enum data_kind kind, const char *folder, size_t layer)
{
    return format_text("%s/%s-%zu.yaml", folder, KINDS[kind].noun, layer + 1);
}

static const struct builtin_file *find_builtin(enum data_kind kind, const char *name)
{
    for (const struct builtin_file *file = builtin_files; file->folder; file++)
        if (same_text(file->folder, KINDS[kind].folder) && same_text_any_case(file->name, name))
            return file;
    return NULL;
}

static bool no_such_file(const struct loader *loader, const char *name)
{
    AUTO(text_free) struct text names = {0};
    struct suggestion suggestion = {.word = name};
    for (const struct builtin_file *file = builtin_files; file->folder; file++) {
        if (same_text(file->folder, KINDS[loader->kind].folder)) {
            text_add_item(&names, ", ", file->name);
            suggestion_consider(&suggestion, file->name);
        }
    }
    error_set(loader->error, "no %s '%s': it is neither a file nor built in (%s)",
              KINDS[loader->kind].noun, name,
              loader->kind == DATA_MODEL ? "pa-report --list-models shows those" : names.data);
    return suggestion_append(&suggestion, loader->error);
}

static bool check_format(const struct loader *loader, const struct node *root)
{
    const char *expected = arena_format(loader->arena, "cyclebook-%s ", KINDS[loader->kind].noun);
    const struct node *format = node_get(root, "format");
    uint64_t version;
    if (!format || !starts_with(format->text, expected) ||
        !parse_unsigned(format->text + strlen(expected), &version) || version == 0)
        return NODE_FAIL(format ? format : root, loader->error,
                         "a %s file starts with the line 'format: %s%d'", KINDS[loader->kind].noun,
                         expected, DATA_FORMAT_VERSION);
    if (version > DATA_FORMAT_VERSION)
        return NODE_FAIL(format, loader->error,
                         "this Cyclebook reads format %d at most; use a newer Cyclebook",
                         DATA_FORMAT_VERSION);
    return true;
}

/* A file's `extends` is relative to that file. */
static const char *user_path(const struct loader *loader, const char *name, const struct node *from)
{
    if (loader->stored_folder)
        return arena_adopt(
            loader->arena,
            path_as_stored(arena_adopt(loader->arena,
                                       data_file_stored_path(loader->kind, loader->stored_folder,
                                                             loader->file->layer_count))));
    const char *slash = from && name[0] != '/' ? strrchr(from->path, '/') : NULL;
    return arena_format(loader->arena, "%.*s%s", slash ? (int)(slash + 1 - from->path) : 0,
                        slash ? from->path : "", name);
}

static bool read_user_file(const struct loader *loader, const char *name, const char *path,
                           char **text)
{
    struct stat status;
    if (loader->stored_folder && (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)))
        return FAIL(loader->error, "%s: the run's own %s file is gone; give it with --%s", path,
                    KINDS[loader->kind].noun, KINDS[loader->kind].noun);
    if (stat(path, &status) != 0)
        return no_such_file(loader, name);
    const enum text_file_status outcome = text_file_read(path, text, loader->error);
    if (outcome == TEXT_FILE_BINARY)
        return FAIL(
            loader->error,
            "%s:1: it is not a text file, or is UTF-16 with no byte-order mark; save it as UTF-8",
            path);
    if (outcome != TEXT_FILE_OK)
        return false;
    text_clean_pasted(*text);
    return true;
}

/* `from` is the `extends` that asks for it, if any. */
static const struct node *read_layer(const struct loader *loader, const char *name,
                                     const struct node *from)
{
    const struct builtin_file *builtin = find_builtin(loader->kind, name);
    if (builtin)
        return builtin_tree(loader->arena, builtin, NULL, loader->error);
    const char *path = user_path(loader, name, from);
    char *text = NULL;
    if (!read_user_file(loader, name, path, &text)) {
        if (from)
            node_error(from, 0, loader->error, "%s", loader->error->text);
        return NULL;
    }
    return yaml_tree_parse(loader->arena, path, arena_adopt(loader->arena, text), false,
                           loader->error);
}

static bool load(const struct loader *loader, const char *name)
{
    struct data_file *file = loader->file;
    *file = (struct data_file){.is_stored = loader->stored_folder != NULL};
    const struct node *extends = NULL;
    do {
        if (file->layer_count == DATA_MAX_LAYERS)
            return NODE_FAIL(extends, loader->error,
                             "these files extend each other in a circle; end with a built-in one");
        const struct node *layer = read_layer(loader, extends ? extends->text : name, extends);
        if (!layer || !check_format(loader, layer))
            return false;
        file->layers[file->layer_count++] = layer;
        extends = node_get(layer, "extends");
        if (!node_expect(extends, NODE_SCALAR, loader->error))
            return false;
    } while (extends);

    file->root = file->layers[file->layer_count - 1];
    for (size_t i = file->layer_count - 1; i-- > 0;)
        file->root = node_merge(loader->arena, file->root, file->layers[i]);
    const char *path = base_name(file->layers[0]->path);
    const char *base = arena_format(loader->arena, "%.*s", (int)unpacked_path_length(path), path);
    const char *ending = strrchr(base, '.') ? strrchr(base, '.') : base + strlen(base);
    file->name = arena_format(loader->arena, "%.*s", (int)(ending - base), base);
    return true;
}

bool data_file_load(struct arena *arena, enum data_kind kind, const char *name_or_path,
                    struct data_file *file, struct error *error)
{
    return load(&(struct loader){arena, kind, NULL, file, error}, name_or_path);
}

bool data_file_load_stored(struct arena *arena, enum data_kind kind, const char *folder,
                           struct data_file *file, struct error *error)
{
    return load(&(struct loader){arena, kind, folder, file, error}, "");
}

const char *data_file_locate(struct arena *arena, enum data_kind kind, const struct node *reference,
                             bool from_run_folder, struct error *error)
{
    if (find_builtin(kind, reference->text))
        return reference->text;
    const struct loader loader = {.arena = arena, .kind = kind, .error = error};
    const char *path = user_path(&loader, reference->text, reference);
    struct stat status;
    if (from_run_folder)
        error_set(error, "the run folder does not hold '%s'; give it with --%s", reference->text,
                  KINDS[kind].noun);
    else if (stat(path, &status) == 0)
        return path;
    else
        no_such_file(&loader, reference->text);
    node_error(reference, 0, error, "%s", error->text);
    return NULL;
}
