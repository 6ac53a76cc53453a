#include "pa-collect/run/shared_symbols.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"

#define LOOK_EVERY_NS (100 * MILLISECOND_NS)
#define PATIENCE_NS (5 * SECOND_NS)

static struct stored_pass look_at_first_rank(const struct collect_folder *folder, uint32_t pass)
{
    struct stored_pass stored;
    struct error error;
    collect_folder_read_pass(folder, pass, 0, &stored, &error);
    return stored;
}

bool shared_symbols_are_coming(const struct collect_folder *folder, uint32_t pass, uint32_t rank)
{
    return rank > 0 && !look_at_first_rank(folder, pass).exists;
}

static bool await_first_rank(const struct collect_folder *folder, uint32_t pass)
{
    const uint64_t end_ns = clock_now_ns() + PATIENCE_NS;
    struct stored_pass stored;
    while (!(stored = look_at_first_rank(folder, pass)).exists && clock_now_ns() < end_ns &&
           !signals_interruption())
        signals_wait(0, LOOK_EVERY_NS);
    return stored.is_complete;
}

/* A field never holds a line break, so a line is a row. */
static void drop_rows(struct output_table *table, char *saved)
{
    struct names known = {0};
    char *rest = NULL;
    strtok_r(saved, "\n", &rest); /* the header stays */
    for (const char *row; (row = strtok_r(NULL, "\n", &rest));)
        names_add(&known, row);
    fclose(table->stream);
    char *own = table->text;
    table->stream = must_exist(open_memstream(&table->text, &table->length));
    for (const char *row = strtok_r(own, "\n", &rest); row; row = strtok_r(NULL, "\n", &rest))
        if (names_find(&known, row) == NO_INDEX)
            fprintf(table->stream, "%s\n", row);
    free(own);
    names_free(&known);
}

void shared_symbols_leave_out(const struct collect_folder *folder, uint32_t pass,
                              struct pass_output *output)
{
    if (output->table_count == 0 || !await_first_rank(folder, pass))
        return;
    for (size_t i = 0; i < output->table_count; i++) {
        struct output_table *table = output->tables[i];
        if (word_index(table->name, WORDS("code", "source")) < 0)
            continue;
        char *suffix = format_text(".%s.csv", table->name);
        char *path = run_file_path(folder->path, pass, 0, suffix);
        char *saved;
        struct error error;
        if (text_file_read(path, &saved, &error) == TEXT_FILE_OK) {
            drop_rows(table, saved);
            free(saved);
        }
        free(path);
        free(suffix);
    }
}
