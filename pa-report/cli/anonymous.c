#include "pa-report/cli/anonymous.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/secrets/shell_words.h"
#include "core/util/text.h"
#include "pa-report/cli/anonymous_text.h"

/* Returns its number. */
static uint32_t add_folder_of(struct names *folders, const char *path)
{
    const char *name = base_name(path);
    AUTO_FREE char *folder = format_text("%.*s", (int)(name - path) - (name > path), path);
    return names_add(folders, folder);
}

static void gather_names(struct private_names *names, const struct run *run)
{
    for (uint32_t i = 0; i < run->hosts.count; i++)
        names_add(&names->hosts, run->hosts.items[i]);
    for (size_t r = 0; r < run->recording_count; r++) {
        const struct recording *recording = run->recordings[r];
        add_folder_of(&names->folders, recording->path);
        names_add(&names->folders, recording->folder);
        for (size_t t = 0; t < recording->thread_count; t++)
            if (*recording->threads[t].node)
                names_add(&names->hosts, recording->threads[t].node);
    }
}

static void clean_text(const struct private_names *names, struct run *run, const char **text)
{
    if (*text)
        *text = arena_adopt(&run->arena, anonymous_text(names, *text));
}

/* Without its quotes, as perf gives it, the first word may be part of a folder's name. */
static void keep_program(struct run_info *kept, const char *command, bool is_quoted)
{
    struct shell_word word;
    if (!shell_word_read(command, is_quoted ? QUOTED_FOR_SHELL : NOT_QUOTED, &word))
        return;
    const bool is_sure = is_quoted ? !strchr(word.value, ' ') /* it may have retitled itself */
                                   : !strchr(word.end, '/');
    if (is_sure)
        run_info_set(kept, "Program", "%s", base_name(word.value));
    free(word.value);
}

static void clean_info(const struct private_names *names, const struct recording *recording,
                       struct run_info *info)
{
    struct arena texts = {0};
    struct run_info kept = {0};
    for (uint32_t i = 0; i < info->keys.count; i++) {
        const char *key = info->keys.items[i];
        if (info->values[i] == recording->command)
            keep_program(&kept, info->values[i], recording_is_own(recording));
        else if (info->values[i] != recording->folder)
            run_info_set(&kept, arena_adopt(&texts, anonymous_text(names, key)), "%s",
                         (char *)arena_adopt(&texts, anonymous_text(names, info->values[i])));
    }
    arena_free(&texts);
    run_info_free(info);
    *info = kept;
}

static void clean_recording(const struct private_names *names, struct run *run,
                            struct recording *recording)
{
    clean_info(names, recording, &recording->facts);
    recording->command = recording->folder = "";
    clean_info(names, recording, &recording->details);
    const char *node = "";
    const char *alias = "";
    for (size_t t = 0; !recording->borrows_threads && t < recording->thread_count; t++) {
        struct recorded_thread *thread = &recording->threads[t];
        if (!same_text(thread->node, node)) {
            node = thread->node;
            alias = arena_adopt(&run->arena, anonymous_host(names, node));
        }
        thread->node = alias;
    }
}

/* Files of one name in two folders must stay two files, so a folder keeps a number. */
static void clean_input_paths(const struct runs *runs)
{
    AUTO(names_free) struct names folders = {0};
    for (size_t i = 0; i < runs->count; i++)
        for (size_t r = 0; r < runs->picked[i]->recording_count; r++)
            add_folder_of(&folders, runs->picked[i]->recordings[r]->path);
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = runs->picked[i];
        for (size_t r = 0; r < run->recording_count; r++) {
            const char **path = &run->recordings[r]->path;
            *path = folders.count == 1
                        ? base_name(*path)
                        : arena_format(&run->arena, "folder%" PRIu32 "/%s",
                                       add_folder_of(&folders, *path) + 1, base_name(*path));
        }
    }
}

struct code_cleaner {
    struct code_map *code;
    struct names file_names;
    uint32_t *new_texts; /* for each old one; 0 until it is known */
};

/* Two files of one name must stay two, or their lines and addresses would mix. */
static void clean_file(struct code_cleaner *cleaner, uint32_t *text)
{
    if (*text && !cleaner->new_texts[*text]) {
        const char *base = base_name(cleaner->code->texts.items[*text]);
        char *name = copy_text(base);
        for (unsigned copy = 2; names_find(&cleaner->file_names, name) != NO_INDEX; copy++) {
            free(name);
            name = format_text("%s#%u", base, copy);
        }
        names_add(&cleaner->file_names, name);
        cleaner->new_texts[*text] = code_map_text(cleaner->code, name);
        free(name);
    }
    *text = cleaner->new_texts[*text];
}

/* A compiler may name a lambda after the place where it stands. */
static void clean_function(struct code_map *code, uint32_t *text)
{
    const char *name = code->texts.items[*text];
    if (!strchr(name, '/') || strstr(name, "operator/"))
        return;
    AUTO_FREE char *cleaned = anonymous_paths(name);
    *text = code_map_text(code, cleaned);
}

static void clean_code(struct code_map *code)
{
    struct code_cleaner cleaner = {code,
                                   .new_texts = allocate(code->texts.count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < code->site_keys.count; i++) {
        clean_file(&cleaner, &code->sites[i].object);
        clean_file(&cleaner, &code->sites[i].file);
        clean_function(code, &code->sites[i].function);
        clean_function(code, &code->sites[i].inlined);
    }
    for (size_t i = 0; i < code->loop_count; i++) {
        clean_file(&cleaner, &code->loops[i].file);
        clean_function(code, &code->loops[i].function);
    }
    for (uint32_t i = 0; i < code->frame_keys.count; i++) {
        clean_file(&cleaner, &code->frames[i].object);
        clean_file(&cleaner, &code->frames[i].file);
        clean_function(code, &code->frames[i].function);
    }
    for (uint32_t i = 0; i < code->array_keys.count; i++) {
        clean_file(&cleaner, &code->arrays[i].file);
        clean_function(code, &code->arrays[i].function);
        clean_function(code, &code->arrays[i].name);
    }
    free(cleaner.new_texts);
    names_free(&cleaner.file_names);
    number_set_free(&code->line_keys);
    code->is_source_withheld = true;
}

/* As --process does, it overlooks case if nothing else fits. NULL if there is no such host. */
static const char *find_host(const struct names *hosts, const char *name)
{
    if (names_find(hosts, name) != NO_INDEX)
        return name;
    for (uint32_t i = 0; i < hosts->count; i++)
        if (same_text_any_case(hosts->items[i], name))
            return hosts->items[i];
    return NULL;
}

/* A name that no run has is left for the error that follows. */
static void rename_systems(const struct private_names *names, struct names *systems)
{
    struct names renamed = {0};
    for (uint32_t i = 0; i < systems->count; i++) {
        const char *host = find_host(&names->hosts, systems->items[i]);
        AUTO_FREE char *alias = host ? anonymous_host(names, host) : copy_text(systems->items[i]);
        names_add(&renamed, alias);
    }
    names_free(systems);
    *systems = renamed;
}

static void clean_run(const struct private_names *names, struct run *run)
{
    for (size_t i = 0; i < run->note_count; i++)
        clean_text(names, run, &run->notes[i].text);
    for (size_t i = 0; i < COUNT_OF(run->skipped); i++)
        clean_text(names, run, &run->skipped[i]);
    clean_text(names, run, &run->failed_rerun);
    clean_text(names, run, &run->no_counters);
    clean_text(names, run, &run->no_bands);
    clean_text(names, run, &run->no_bursts);
    clean_text(names, run, &run->no_stacks);
    for (uint32_t i = 0; i < run->region_places.keys.count; i++)
        run_info_set(&run->region_places, run->region_places.keys.items[i], "%s",
                     base_name(run->region_places.values[i]));
    for (size_t i = 0; i < run->recording_count; i++)
        clean_recording(names, run, run->recordings[i]);
    rename_systems(names, &run->process_names);
    clean_code(&run->code);
}

void anonymise(struct runs *runs, struct options *options)
{
    struct private_names names = {0};
    for (size_t i = 0; i < options->input_count; i++)
        add_folder_of(&names.folders, options->inputs[i]);
    for (size_t i = 0; i < runs->count; i++)
        gather_names(&names, runs->picked[i]);
    for (size_t i = 0; i < runs->count; i++)
        clean_run(&names, runs->picked[i]);
    rename_systems(&names, &options->selection.process_names);
    clean_input_paths(runs);
    runs_number(runs);
    names_free(&names.hosts);
    names_free(&names.folders);
}
