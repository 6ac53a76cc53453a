#include "pa-collect/run/identity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/counts/run_secrets.h"
#include "core/secrets/keyed_digest.h"
#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/program.h"

static void set_taken(struct run_info *info, const char *key, char *value)
{
    if (*value)
        run_info_set(info, key, "%s", value);
    free(value);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

static void describe_model(const struct model *model, struct run_info *identity)
{
    run_info_set(identity, "model", "%s", model->name);
    if (model->user_file_count == 0)
        return;
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < model->user_file_count; i++)
        hash = hash_text(hash, model->user_files[i].text);
    run_info_set(identity, "model_files", "%zu", model->user_file_count);
    run_info_set(identity, "model_digest", "%016" PRIx64, hash);
}

static void describe_plan(const struct setup *setup, struct run_info *identity)
{
    run_info_set(identity, "level", "%s", level_names[setup->options->level]);
    run_info_set(identity, "has_sampling", "%d", setup->sampling_pass != 0);
    /* One run stays the same run when an exact pass is added to it. */
    const bool is_added = setup->is_one_run && setup->exact_pass;
    run_info_set(identity, "has_exact", "%d", setup->exact_pass && !is_added);
    run_info_set(identity, "passes", "%u", setup->pass_count - is_added);
    for (uint32_t pass = 1; pass <= setup->counting_passes; pass++) {
        char *key = format_text("plan.%u", pass);
        set_taken(identity, key, plan_event_names(setup_counters(setup, pass), true));
        free(key);
    }
    set_taken(identity, "software_events", plan_event_names(setup_counters(setup, 1), false));
}

void identity_describe(const struct setup *setup, struct run_info *identity)
{
    set_taken(identity, "command", program_quote(setup->options->command));
    if (setup->options->attach_pid)
        run_info_set(identity, "attached", "%u", setup->options->attach_pid);
    set_taken(identity, "program_digest", program_digest(setup->program));
    run_info_set(identity, "cpu_model", "%s", setup->machine.cpu_model);
    if (setup->machine.vector_bits)
        run_info_set(identity, "parameter.vector_bits", "%u", setup->machine.vector_bits);
    describe_model(setup->model, identity);
    describe_plan(setup, identity);
    run_info_set(identity, "parameter.kernel_counted", "%d", setup->options->kernel);
    run_info_set(identity, "bind", "%d", setup->options->bind);
    if (setup->machine.job.ranks > 1)
        run_info_set(identity, "ranks", "%u", setup->machine.job.ranks);
    if (setup->is_one_run)
        run_info_set(identity, "one_run", "1");
    if (setup->options->interval_ns)
        run_info_set(identity, "interval_ns", "%" PRIu64, setup->options->interval_ns);
    if (setup->options->no_waits)
        run_info_set(identity, "no_waits", "1");
    if (setup->options->region_level)
        run_info_set(identity, "region_level", "%d", setup->options->region_level);

    uint64_t hash = HASH_START;
    for (uint32_t i = 0; i < identity->keys.count; i++)
        hash = hash_text(hash_text(hash, identity->keys.items[i]), identity->values[i]);
    run_info_set(identity, "run_id", "%016" PRIx64, hash);
    keyed_digest_use_stored_key();
    run_secrets_hide(identity);
}

static char *find_hidden_difference(const struct run_info *identity, const struct run_info *stored)
{
    if (run_secrets_match(run_info_get(identity, RUN_HIDDEN_KEY),
                          run_info_get(stored, RUN_HIDDEN_KEY)) != HIDDEN_DIFFERENT)
        return NULL;
    return format_text("a value that is HIDDEN in its command, %s, is not this run's",
                       run_info_get(stored, "command"));
}

static char *describe_difference(const char *key, const char *stored, const char *now)
{
    static const struct {
        const char *key;
        const char *words;
    } opaque[] = {
        {"program_digest", "the program's binary has changed since"},
        {"model_digest", "the model's file has changed since"},
        {"parameter.kernel_counted", "only one of the two has --kernel"},
        {"has_sampling", "only one of the two has --no-sampling"},
        {"has_exact", "only one of the two has --exact never"},
        {"one_run", "only one of the two has --rerun"},
        {"bind", "only one of the two has --bind"},
        {"run_id", "it counted other events, or another version of pa-collect made it"},
    };
    for (size_t i = 0; i < COUNT_OF(opaque); i++)
        if (same_text(key, opaque[i].key))
            return copy_text(opaque[i].words);
    return format_text("its '%s' is '%s', and this run's is '%s'", key, stored, now);
}

char *identity_difference(const struct run_info *identity, const struct run_info *stored)
{
    if (same_text(run_info_get(identity, "run_id"), run_info_get(stored, "run_id")))
        return find_hidden_difference(identity, stored);
    /* A run of one rank has no such key, so the walk below would miss it. */
    const char *ranks = run_info_get(stored, "ranks");
    if (!*run_info_get(identity, "ranks") && *ranks && !same_text(ranks, "1"))
        return describe_difference("ranks", ranks, "1");
    if (!same_text(run_info_get(identity, "one_run"), run_info_get(stored, "one_run")))
        return describe_difference("one_run", "", "");
    uint32_t i = 0;
    while (same_text(identity->values[i], run_info_get(stored, identity->keys.items[i])))
        i++; /* stops at run_id, if not before */
    const char *key = identity->keys.items[i];
    return describe_difference(key, run_info_get(stored, key), identity->values[i]);
}

char *identity_difference_on_any_node(const struct run_info *identity,
                                      const struct run_info *stored)
{
    static const char *const keys[] = {"command", "program_digest", "level",      "has_exact",
                                       "bind",    "one_run",        "interval_ns"};
    char *difference = NULL;
    for (size_t i = 0; i < COUNT_OF(keys) && !difference; i++) {
        const char *then = run_info_get(stored, keys[i]);
        const char *now = run_info_get(identity, keys[i]);
        if (!same_text(then, now))
            difference = describe_difference(keys[i], then, now);
    }
    if (!difference)
        difference = find_hidden_difference(identity, stored);
    return difference;
}
