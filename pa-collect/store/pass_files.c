#include "pa-collect/store/pass_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/output_file.h"
#include "core/util/text.h"
#include "pa-collect/os/program.h"

/* Files that are written but have no name yet. The info file is the last. */
struct drafts {
    struct draft {
        char *path;
        struct output_file *file;
    } * items;
    size_t count;
};

/* Every pass of the run writes the same text, so replacing another job's copy does no harm. */
static bool store_model(const char *folder, const struct model *model, struct error *error)
{
    bool stored = true;
    for (size_t i = 0; stored && i < model->user_file_count; i++) {
        char *path = model_stored_path(folder, i);
        struct output_file *output = output_file_open(path, error);
        if (output)
            fputs(model->user_files[i].text, output_file_stream(output));
        stored = output && output_file_publish(output, OUTPUT_REPLACE, error);
        free(path);
    }
    return stored;
}

/* It is closed before the next is opened, since descriptors may be scarce. */
static bool close_last(const struct drafts *drafts, struct error *error)
{
    return !drafts->count || output_file_sync(drafts->items[drafts->count - 1].file, error) ||
           FAIL(error, "%s; --resume then runs the passes that are missing", error->text);
}

static FILE *add_draft(struct drafts *drafts, const char *stem, const char *suffix,
                       struct error *error)
{
    if (!close_last(drafts, error))
        return NULL;
    struct draft *draft = APPEND(drafts->items, drafts->count);
    draft->path = format_text("%s%s", stem, suffix);
    draft->file = output_file_open(draft->path, error);
    return draft->file ? output_file_stream(draft->file) : NULL;
}

/* A field never holds a line break, so each line after the header is a row. */
static size_t count_rows(const struct output_table *table)
{
    size_t lines = 0;
    for (size_t i = 0; i < table->length; i++)
        lines += table->text[i] == '\n';
    return lines ? lines - 1 : 0;
}

static bool draft_table(struct drafts *drafts, const char *stem, const struct output_table *table,
                        struct run_info *info, struct error *error)
{
    if (fflush(table->stream) != 0 || ferror(table->stream))
        return FAIL(error, "there is not enough memory for the table '%s'", table->name);
    char *suffix = format_text(".%s.csv", table->name);
    char *key = format_text("rows.%s", table->name);
    FILE *file = add_draft(drafts, stem, suffix, error);
    if (file)
        fwrite(table->text, 1, table->length, file);
    run_info_set(info, key, "%zu", count_rows(table));
    free(key);
    free(suffix);
    return file != NULL;
}

static bool draft_all(struct drafts *drafts, const char *stem, const struct pass_files *files,
                      struct error *error)
{
    FILE *file = add_draft(drafts, stem, RUN_COUNTS_SUFFIX, error);
    if (!file)
        return false;
    const struct pass_output *output = files->output;
    counts_file_write(output, files->context, file);
    for (size_t i = 0; i < output->table_count; i++)
        if (!draft_table(drafts, stem, output->tables[i], files->info, error))
            return false;
    file = add_draft(drafts, stem, RUN_INFO_SUFFIX, error);
    if (!file)
        return false;
    run_info_write(files->info, output->row_count, file);
    return close_last(drafts, error);
}

/* An earlier attempt may have had tables that this one lacks. */
static void remove_tables(const char *folder, const char *stem)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    char *prefix = format_text("%s.", program_base_name(stem));
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (starts_with(entry->d_name, prefix) && ends_with_any_case(entry->d_name, ".csv"))
            unlinkat(dirfd(listing), entry->d_name, 0);
    free(prefix);
    closedir(listing);
}

/* An info file vouches for the files beside it, so an old one goes before they change. */
static bool clear_the_way(const struct pass_files *files, const char *stem, const char *info_path,
                          struct error *error)
{
    if (files->replaces && unlink(info_path) != 0 && errno != ENOENT)
        return FAIL(error, "%s: cannot replace it: %s", info_path, strerror(errno));
    if (files->replaces)
        remove_tables(files->folder, stem);
    return access(info_path, F_OK) != 0 ||
           FAIL(error, "%s: another pa-collect wrote this pass meanwhile, and its copy is kept",
                info_path);
}

bool pass_files_write(const struct pass_files *files, struct error *error)
{
    char *stem = run_file_path(files->folder, files->pass, files->context->rank, "");
    struct drafts drafts = {0};
    bool written = store_model(files->folder, files->model, error) &&
                   draft_all(&drafts, stem, files, error) &&
                   clear_the_way(files, stem, drafts.items[drafts.count - 1].path, error);
    for (size_t i = 0; i < drafts.count; i++) {
        const enum output_mode mode = i + 1 < drafts.count ? OUTPUT_REPLACE : OUTPUT_NEVER_REPLACE;
        if (written)
            written = output_file_publish(drafts.items[i].file, mode, error);
        else
            output_file_discard(drafts.items[i].file);
        free(drafts.items[i].path);
    }
    free(drafts.items);
    free(stem);
    return written;
}
