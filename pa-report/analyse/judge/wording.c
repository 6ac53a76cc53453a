#include "pa-report/analyse/judge/wording.h"

#include "core/util/text.h"

const char *const mention_names[] = {"place",  "array",  "outer", "callee",
                                     "remark", "others", "lone",  NULL};

enum { DEEPEST_CONDITION = 8 };

bool wording_read(struct wording *wording, struct arena *arena, const struct node *scalar,
                  figure_finder *find, const void *context, struct error *error)
{
    if (!node_expect(scalar, NODE_SCALAR, error))
        return false;
    size_t most = 1, open[DEEPEST_CONDITION], depth = 0;
    for (const char *at = scalar->text; (at = strpbrk(at, "{}")); at++)
        most += 2;
    *wording = (struct wording){arena_allocate(arena, most, sizeof *wording->phrases), 0};
    for (const char *at = scalar->text;;) {
        const size_t plain = strcspn(at, find ? "{}" : "");
        wording->phrases[wording->count++].text = arena_format(arena, "%.*s", (int)plain, at);
        at += plain;
        if (!find || (!*at && !depth))
            return true;
        if (*at == '}' && depth) {
            depth--;
            wording->phrases[open[depth]].guarded = wording->count - open[depth] - 1;
            at++;
            continue;
        }
        const size_t length = *at == '{' ? strcspn(++at, "?{}") : 0;
        if (!length || !at[length] || at[length] == '{' || depth == DEEPEST_CONDITION)
            return NODE_FAIL(scalar, error,
                             "braces hold {NAME} or {NAME? words}, and come in pairs");
        struct node name = *scalar;
        name.text = arena_format(arena, "%.*s", (int)length, at);
        const int mention = word_index(name.text, mention_names);
        struct phrase *phrase = &wording->phrases[wording->count];
        phrase->mention = mention < 0 ? MENTION_COUNT : (enum mention)mention;
        if (mention < 0 && !(phrase->figure = find(context, &name)))
            return false;
        if (at[length] == '?')
            open[depth++] = wording->count;
        wording->count++;
        at += length + 1 + (at[length] == '?' && at[length + 1] == ' ');
    }
}
