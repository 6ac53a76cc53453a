/* YAML as a tree whose nodes know their file, line and column. */
#ifndef CORE_UTIL_YAML_TREE_H
#define CORE_UTIL_YAML_TREE_H

#include <stdint.h>

#include "core/util/error.h"
#include "core/util/memory.h"

enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    uint32_t key_hash;
    const char *text;       /* of a scalar; else "" */
    const struct node *key; /* if it is a map's value */
    const struct node **items;
    size_t count;
    const char *path;
    const char *source; /* the file's whole text */
    size_t line;
    size_t column;
    bool built_in;
};

/* `path` and `text` must live as long as the arena. Refuses empty and repeated keys. */
const struct node *yaml_tree_parse(struct arena *arena, const char *path, const char *text,
                                   bool built_in, struct error *error);

/* `top` laid over `base`: maps merge key by key, null removes a key, anything else replaces. */
const struct node *node_merge(struct arena *arena, const struct node *base, const struct node *top);

/* NULL if `map` is NULL or lacks the key. */
const struct node *node_get(const struct node *map, const char *key);
/* 0 for NULL. */
size_t node_count(const struct node *node);

/* Sets "PATH:LINE:COLUMN: message", pointing `offset` bytes into a scalar. */
void node_error(const struct node *node, size_t offset, struct error *error, const char *format,
                ...) PRINTF_LIKE(4, 5);
#define NODE_FAIL(node, ...) (node_error((node), 0, __VA_ARGS__), false)

/* These checks accept NULL, and the readers leave their result alone if the key is absent. Lists
 * of keys and words end with NULL. */
bool node_expect(const struct node *node, enum node_kind kind, struct error *error);
bool node_expect_keys(const struct node *map, const char *const *keys, struct error *error);
bool node_require(const struct node *map, const char *key, struct error *error);
bool node_read_text(const struct node *map, const char *key, const char **text,
                    struct error *error);
bool node_read_real(const struct node *map, const char *key, double *value, struct error *error);
bool node_read_flag(const struct node *map, const char *key, bool *flag, struct error *error);
bool node_read_word(const struct node *map, const char *key, const char *const *words, int *index,
                    struct error *error);
/* Which of `words` a scalar is. */
bool node_word(const struct node *node, const char *const *words, int *index, struct error *error);

#endif
