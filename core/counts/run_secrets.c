#include "core/counts/run_secrets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/secrets/keyed_digest.h"
#include "core/secrets/secrets.h"
#include "core/util/memory.h"
#include "core/util/text.h"

/* Of the keys from `command` up to `run_id`, which stand together. The caller frees it. */
static char *digest_of_identity(const struct run_info *info)
{
    uint64_t hash = HASH_START;
    for (uint32_t i = names_find(&info->keys, "command");
         i < info->keys.count && !same_text(info->keys.items[i], "run_id"); i++) {
        hash = hash_bytes(hash, info->keys.items[i], strlen(info->keys.items[i]) + 1);
        hash = hash_bytes(hash, info->values[i], strlen(info->values[i]) + 1);
    }
    return format_text("%016" PRIx64, hash);
}

void run_secrets_hide(struct run_info *info)
{
    struct arena texts = {0};
    const char *command = run_info_get(info, "command");
    const char *hidden = arena_adopt(&texts, secrets_hide_in_command(command, QUOTED_FOR_SHELL));
    if (!same_text(hidden, command) && !*run_info_get(info, RUN_HIDDEN_KEY)) {
        /* Not so once a spreadsheet has sorted the rows. */
        const bool is_in_order =
            same_text(arena_adopt(&texts, digest_of_identity(info)), run_info_get(info, "run_id"));
        run_info_set(info, RUN_HIDDEN_KEY, "%s",
                     (char *)arena_adopt(&texts, keyed_digest(command)));
        run_info_set(info, "command", "%s", hidden);
        if (is_in_order)
            run_info_set(info, "run_id", "%s",
                         (char *)arena_adopt(&texts, digest_of_identity(info)));
    }
    arena_free(&texts);
}

char *run_secrets_hide_in_value(const char *key, const char *value)
{
    const bool is_message = same_text(key, "skipped") || starts_with(key, "warning.");
    return is_message ? secrets_hide_in_message(value) : copy_text(value);
}

enum hidden_match run_secrets_match(const char *digest, const char *other)
{
    if (same_text(digest, other))
        return HIDDEN_SAME;
    const bool has_one_key = strncmp(digest, other, strcspn(digest, "-") + 1) == 0;
    return has_one_key || !*digest || !*other ? HIDDEN_DIFFERENT : HIDDEN_UNKNOWN;
}
