#include "core/util/builtin_tree.h"

#include "core/util/text.h"

static struct node *unpack(struct arena *arena, const struct node *origin,
                           const struct packed_node *packed, const char *only_key)
{
    struct node *node = arena_allocate(arena, 1, sizeof *node);
    *node = *origin;
    node->kind = packed->kind;
    node->key_hash = packed->key_hash;
    node->text = packed_trees.texts + packed->text;
    node->line = packed->line;
    node->column = packed->column;
    node->items =
        packed->count ? arena_allocate(arena, packed->count, sizeof(struct node *)) : NULL;
    const struct packed_node *next = packed + 1;
    for (uint32_t i = 0; i < packed->count; i++) {
        const struct packed_node *value = next;
        next += 1 + value->descendants;
        const struct packed_node *key = packed->kind == NODE_MAP ? next++ : NULL;
        if (key && only_key && !same_text(packed_trees.texts + key->text, only_key))
            continue;
        struct node *item = unpack(arena, origin, value, NULL);
        item->key = key ? unpack(arena, origin, key, NULL) : NULL;
        node->items[node->count++] = item;
    }
    return node;
}

const struct node *builtin_tree(struct arena *arena, const struct builtin_file *file,
                                const char *only_key, struct error *error)
{
    const char *path = arena_format(arena, "%s/%s.yaml", file->folder, file->name);
    if (!packed_trees.roots)
        return yaml_tree_parse(arena, path, file->text, true, error);
    const struct node origin = {.path = path, .source = file->text, .built_in = true};
    return unpack(arena, &origin, &packed_trees.nodes[packed_trees.roots[file - builtin_files]],
                  only_key);
}
