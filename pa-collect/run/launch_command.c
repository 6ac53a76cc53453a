#include "pa-collect/run/launch_command.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/child.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/proc_task.h"

struct words {
    char **items;
    size_t count;
    struct arena arena;
};

static void add(struct words *words, char *word)
{
    *APPEND(words->items, words->count) = word;
}

static void add_rank_options(struct words *words, const struct launch *launch)
{
    const struct collect_options *options = launch->options;
    struct arena *arena = &words->arena;
    for (size_t i = 0; i < options->rank_word_count; i++)
        add(words, options->rank_words[i]);
    if (options->may_rerun) {
        add(words, arena_format(arena, "--pass"));
        add(words, arena_format(arena, "%u", launch->pass));
    }
    /* Whole, since a launcher can give the ranks another working folder. */
    const char *folder = arena_adopt(arena, realpath(launch->folder, NULL));
    add(words, arena_format(arena, "--output=%s", folder ? folder : launch->folder));
    add(words, arena_format(arena, "--as-rank=%s", launch->obstacle ? launch->obstacle : ""));
    if (launch->exact_budget_ns != FOREVER_NS)
        add(words,
            arena_format(arena, "--exact-budget=%.3f", clock_seconds(launch->exact_budget_ns)));
    if (options->command[0][0] == '-')
        add(words, arena_format(arena, "--"));
}

/* The shell splits the launcher's words, as it would have on the command line. */
static void make_command(struct words *words, const struct launch *launch)
{
    struct arena *arena = &words->arena;
    char *own = arena_adopt(arena, proc_task_program(getpid()));
    add(words, arena_format(arena, "sh"));
    add(words, arena_format(arena, "-c"));
    add(words, arena_format(arena, "exec env %s \"$@\"", launch->options->launcher));
    add(words, arena_format(arena, "--launcher"));
    add(words, own ? own : arena_format(arena, "pa-collect"));
    add_rank_options(words, launch);
    for (char *const *word = launch->options->command; *word; word++)
        add(words, *word);
    add(words, NULL);
}

bool launch_command_run(const struct launch *launch, struct replayed_input *input, int *exit_status,
                        struct error *error)
{
    struct words words = {0};
    make_command(&words, launch);
    struct child_request request = {
        .path = "/bin/sh", .arguments = words.items, .output = STDOUT_FILENO, .dies_gently = true};
    struct child child = {0};
    const bool started = replayed_input_rewind(input, &request.input, error) &&
                         child_start(&request, &child, error) && replayed_input_start(input, error);
    if (started) {
        child_release(&child);
        child_wait(&child);
        *exit_status = child.exit_status;
    }
    child_close(&child);
    replayed_input_stop(input);
    free(words.items);
    arena_free(&words.arena);
    return started;
}
