/* The trees of the built-in YAML files. Parsing them would take a third of a small report's time,
 * so scripts/pack_trees.c does that during the build. */
#ifndef CORE_UTIL_BUILTIN_TREE_H
#define CORE_UTIL_BUILTIN_TREE_H

#include "core/util/builtin_files.h"
#include "core/util/yaml_tree.h"

/* A node is followed by its items, and in a map each item by its key. It has no pointer, which the
 * dynamic linker would have to relocate. */
struct packed_node {
    enum node_kind kind;
    uint32_t key_hash;
    uint32_t text; /* a place in `texts` */
    uint32_t count;
    uint32_t line;
    uint32_t column;
    uint32_t descendants; /* keys among them */
};

/* All NULL in a build for another machine, where the packer cannot run. */
extern const struct packed_trees {
    const uint32_t *roots; /* places in `nodes`, numbered like builtin_files */
    const struct packed_node *nodes;
    const char *texts;
} packed_trees;

/* If `only_key` is not NULL, the other entries at the top may be left out. */
const struct node *builtin_tree(struct arena *arena, const struct builtin_file *file,
                                const char *only_key, struct error *error);

#endif
