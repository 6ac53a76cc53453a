#include "pa-collect/run/exact_command.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/secrets/secrets.h"
#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/program.h"

static void add_word(struct text *command, const char *word)
{
    char *copy = copy_text(word);
    char *quoted = program_quote((char *const[]){copy, NULL});
    text_add_item(command, " ", quoted);
    free(quoted);
    free(copy);
}

/* Adds the words in front of the program's name, without a last "--". */
static void add_own_words(struct text *command, char *const *program)
{
    struct arena words = {0};
    FILE *file = fopen("/proc/self/cmdline", "re");
    char *word = NULL;
    size_t capacity = 0;
    while (file && getdelim(&word, &capacity, '\0', file) > 0)
        arena_adopt(&words, copy_text(word));
    free(word);
    if (file)
        fclose(file);
    size_t count = words.block_count;
    for (; *program && count > 0; program++)
        count--;
    if (count > 0 && same_text(words.blocks[count - 1], "--"))
        count--;
    for (size_t i = 0; i < count; i++)
        add_word(command, words.blocks[i]);
    arena_free(&words);
}

char *exact_command_of(const struct collect_options *options, const char *folder)
{
    struct text command = {0};
    add_own_words(&command, options->command);
    if (!options->folder) {
        add_word(&command, "-o");
        add_word(&command, folder);
    }
    if (!options->resume)
        add_word(&command, "--resume");
    if (options->exact != EXACT_ALWAYS) /* the last one counts */
        text_add(&command, " --exact always");
    if (options->command[0][0] == '-')
        add_word(&command, "--");
    for (char *const *word = options->command; *word; word++)
        add_word(&command, *word);
    char *hidden = secrets_hide_in_command(command.data, QUOTED_FOR_SHELL);
    free(command.data);
    return hidden;
}
