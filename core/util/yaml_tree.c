#include "core/util/yaml_tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/util/input_limits.h"
#include "core/util/names.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "core/util/text_file.h"

static const size_t MOST_BYTES = (size_t)MOST_YAML_MIB * MEBIBYTE;

struct conversion {
    struct arena *arena;
    yaml_document_t *document;
    struct node origin;
    size_t node_count;
    size_t byte_count;
    struct error *error;
};

static struct node *convert(struct conversion *conversion, int index, size_t depth);

static uint32_t hash_of(const char *key)
{
    return (uint32_t)hash_bytes(HASH_START, key, strlen(key));
}

static void convert_scalar(struct arena *arena, const yaml_node_t *raw, struct node *node)
{
    char *text = copy_text((const char *)raw->data.scalar.value);
    size_t length = strlen(text);
    for (char *blank = text; (blank = strpbrk(blank, "\n\t"));)
        *blank = ' ';
    while (length && text[length - 1] == ' ')
        text[--length] = '\0';
    const bool null = raw->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                      (same_text(text, "~") || same_text(text, "null"));
    node->kind = null ? NODE_NULL : NODE_SCALAR;
    node->text = arena_adopt(arena, printable_copy(text));
    free(text);
}

static bool convert_list(struct conversion *conversion, const yaml_node_t *raw, struct node *node,
                         size_t depth)
{
    const yaml_node_item_t *items = raw->data.sequence.items.start;
    node->kind = NODE_LIST;
    node->count = (size_t)(raw->data.sequence.items.top - items);
    node->items = arena_allocate(conversion->arena, node->count, sizeof(struct node *));
    for (size_t i = 0; i < node->count; i++) {
        node->items[i] = convert(conversion, items[i], depth + 1);
        if (!node->items[i])
            return false;
    }
    return true;
}

static bool add_pair(struct conversion *conversion, const yaml_node_pair_t *pair, struct node *map,
                     size_t depth)
{
    const struct node *key = convert(conversion, pair->key, depth + 1);
    struct node *value = key ? convert(conversion, pair->value, depth + 1) : NULL;
    if (!value)
        return false;
    if (key->kind != NODE_SCALAR || !key->text[0])
        return NODE_FAIL(key, conversion->error, "a key must be a name");
    const struct node *earlier = node_get(map, key->text);
    if (earlier)
        return NODE_FAIL(key, conversion->error, "'%s' is already given on line %zu; keep one",
                         key->text, earlier->key->line);
    if (value->kind == NODE_SCALAR && !value->text[0])
        return NODE_FAIL(key, conversion->error,
                         "'%s' has no value; give one, and quote text that holds a comma or '#'",
                         key->text);
    value->key = key;
    value->key_hash = hash_of(key->text);
    map->items[map->count++] = value;
    return true;
}

static bool convert_map(struct conversion *conversion, const yaml_node_t *raw, struct node *node,
                        size_t depth)
{
    const yaml_node_pair_t *pairs = raw->data.mapping.pairs.start;
    const size_t count = (size_t)(raw->data.mapping.pairs.top - pairs);
    if (count > MOST_YAML_KEYS)
        return NODE_FAIL(node, conversion->error,
                         "it has more than the limit of %d keys; keep those you need",
                         MOST_YAML_KEYS);
    node->kind = NODE_MAP;
    node->items = arena_allocate(conversion->arena, count, sizeof(struct node *));
    for (size_t i = 0; i < count; i++)
        if (!add_pair(conversion, &pairs[i], node, depth))
            return false;
    return true;
}

static struct node *convert(struct conversion *conversion, int index, size_t depth)
{
    const yaml_node_t *raw = yaml_document_get_node(conversion->document, index);
    struct node *node = arena_allocate(conversion->arena, 1, sizeof *node);
    *node = conversion->origin;
    node->line = raw->start_mark.line + 1;
    node->column = raw->start_mark.column + 1;
    /* Aliases can make a small file expand without end. */
    conversion->byte_count += raw->type == YAML_SCALAR_NODE ? raw->data.scalar.length : 0;
    if (++conversion->node_count > MOST_YAML_VALUES || depth > MOST_YAML_DEPTH ||
        conversion->byte_count > MOST_BYTES) {
        node_error(node, 0, conversion->error,
                   "the file passes the limit of %d values, %d levels or %d MiB; check its aliases",
                   MOST_YAML_VALUES, MOST_YAML_DEPTH, MOST_YAML_MIB);
        return NULL;
    }
    if (raw->type == YAML_SEQUENCE_NODE)
        return convert_list(conversion, raw, node, depth) ? node : NULL;
    if (raw->type == YAML_MAPPING_NODE)
        return convert_map(conversion, raw, node, depth) ? node : NULL;
    convert_scalar(conversion->arena, raw, node);
    return node;
}

static void describe_syntax_error(const yaml_parser_t *parser, const char *path, const char *text,
                                  struct error *error)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        memory_exhausted();
    size_t line = parser->problem_mark.line + 1;
    size_t column = parser->problem_mark.column + 1;
    if (parser->error == YAML_READER_ERROR) { /* it has only a byte offset */
        for (size_t i = 0; i < parser->problem_offset && text[i]; i++) {
            line += text[i] == '\n';
            column = text[i] == '\n' ? 1 : column + 1;
        }
    }
    error_set(error, "%s:%zu:%zu: not valid YAML: %s; %s", path, line, column, parser->problem,
              parser->error == YAML_READER_ERROR
                  ? ENCODING_ADVICE
                  : "indent with blanks, and quote text that holds ': ' or starts with a symbol");
}

static bool ends_here(yaml_parser_t *parser, const char *path, const char *text,
                      struct error *error)
{
    yaml_document_t next;
    if (!yaml_parser_load(parser, &next)) {
        describe_syntax_error(parser, path, text, error);
        return false;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&next);
    const bool empty = !root || (root->type == YAML_SCALAR_NODE && !root->data.scalar.length);
    if (!empty)
        error_set(error, "%s:%zu:1: a second YAML document starts here; remove the '---'", path,
                  next.start_mark.line + 1);
    yaml_document_delete(&next);
    return empty;
}

/* libyaml's loader has no limits, and takes quadratic time in depth and in anchors. Syntax errors
 * are left to it. */
static bool check_size(const char *path, const char *text, struct error *error)
{
    if (strlen(text) > MOST_BYTES)
        return FAIL(error,
                    "%s:1:1: the file is larger than the limit of %d MiB; is it the right one?",
                    path, MOST_YAML_MIB);
    yaml_parser_t parser;
    yaml_token_t token;
    long depth = 0;
    size_t anchors = 0;
    size_t tokens = 0;
    bool fits = true;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    while (fits && yaml_parser_scan(&parser, &token) && token.type != YAML_NO_TOKEN) {
        const yaml_token_type_t type = token.type;
        const bool opens =
            type == YAML_FLOW_SEQUENCE_START_TOKEN || type == YAML_FLOW_MAPPING_START_TOKEN ||
            type == YAML_BLOCK_SEQUENCE_START_TOKEN || type == YAML_BLOCK_MAPPING_START_TOKEN;
        depth += opens - (type == YAML_FLOW_SEQUENCE_END_TOKEN ||
                          type == YAML_FLOW_MAPPING_END_TOKEN || type == YAML_BLOCK_END_TOKEN);
        anchors += type == YAML_ANCHOR_TOKEN;
        tokens += opens || type == YAML_SCALAR_TOKEN || type == YAML_ALIAS_TOKEN;
        fits =
            depth <= MOST_YAML_DEPTH && anchors <= MOST_YAML_ANCHORS && tokens <= MOST_YAML_VALUES;
        if (!fits)
            error_set(error,
                      "%s:%zu:%zu: the file passes the limit of %d values, %d levels or %d "
                      "anchors; make it simpler",
                      path, token.start_mark.line + 1, token.start_mark.column + 1,
                      MOST_YAML_VALUES, MOST_YAML_DEPTH, MOST_YAML_ANCHORS);
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    return fits;
}

const struct node *yaml_tree_parse(struct arena *arena, const char *path, const char *text,
                                   bool built_in, struct error *error)
{
    yaml_parser_t parser;
    yaml_document_t document;
    const struct node *root = NULL;
    if (!built_in && !check_size(path, text, error))
        return NULL;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    if (yaml_parser_load(&parser, &document)) {
        struct conversion conversion = {
            .arena = arena,
            .document = &document,
            .origin = {.text = "", .path = path, .source = text, .built_in = built_in},
            .error = error};
        if (!yaml_document_get_root_node(&document))
            error_set(error, "%s:1:1: the file is empty", path);
        else if (ends_here(&parser, path, text, error))
            root = convert(&conversion, 1, 0);
        yaml_document_delete(&document);
    } else {
        describe_syntax_error(&parser, path, text, error);
    }
    yaml_parser_delete(&parser);
    return root;
}

const struct node *node_merge(struct arena *arena, const struct node *base, const struct node *top)
{
    if (top->kind != NODE_MAP)
        return top;
    const size_t inherited = base && base->kind == NODE_MAP ? base->count : 0;
    struct node *merged = arena_allocate(arena, 1, sizeof *merged);
    *merged = *top;
    merged->items = arena_allocate(arena, inherited + top->count, sizeof(struct node *));
    merged->count = 0;
    for (size_t i = 0; i < inherited; i++) {
        const struct node *over = node_get(top, base->items[i]->key->text);
        if (!over || over->kind != NODE_NULL)
            merged->items[merged->count++] =
                over ? node_merge(arena, base->items[i], over) : base->items[i];
    }
    /* A null that removes nothing stays, so that its reader reports the mistyped key. */
    for (size_t i = 0; i < top->count; i++)
        if (!node_get(base, top->items[i]->key->text))
            merged->items[merged->count++] = top->items[i];
    return merged;
}

const struct node *node_get(const struct node *map, const char *key)
{
    const uint32_t hash = hash_of(key);
    const size_t count = map && map->kind == NODE_MAP ? map->count : 0;
    for (size_t i = 0; i < count; i++)
        if (map->items[i]->key_hash == hash && same_text(map->items[i]->key->text, key))
            return map->items[i];
    return NULL;
}

size_t node_count(const struct node *node)
{
    return node ? node->count : 0;
}

/* YAML folds a scalar's blanks and lines, so the place is found by counting other characters. */
static void locate(const struct node *node, size_t offset, size_t *line, size_t *column)
{
    size_t to_skip = 0;
    for (size_t i = 0; i < offset && node->text[i]; i++)
        to_skip += node->text[i] != ' ';
    const char *at = node->source;
    for (size_t i = 1; i < node->line && strchr(at, '\n'); i++)
        at = strchr(at, '\n') + 1;
    for (size_t i = 1; i < node->column && *at; i++)
        do
            at++;
        while (((unsigned char)*at & 0xc0) == 0x80);
    to_skip += *at == '"' || *at == '\'';
    if (*at == '>' || *at == '|')
        to_skip += strcspn(at, " \n");
    for (; *at && (to_skip || isspace((unsigned char)*at)); at++) {
        to_skip -= !isspace((unsigned char)*at);
        *line += *at == '\n';
        *column = *at == '\n' ? 1 : *column + 1;
    }
    if (!node->text[offset]) { /* the end of the scalar, not the start of whatever follows */
        *line = node->line;
        *column = node->column;
    }
}

void node_error(const struct node *node, size_t offset, struct error *error, const char *format,
                ...)
{
    size_t line = node->line;
    size_t column = node->column;
    if (offset)
        locate(node, offset, &line, &column);
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *cause = format_text_list(format, arguments);
    va_end(arguments);
    error_set(error, "%s:%zu:%zu: %s", node->path, line, column, cause);
}

bool node_expect(const struct node *node, enum node_kind kind, struct error *error)
{
    static const char *const kinds[] = {[NODE_SCALAR] = "a single value",
                                        [NODE_LIST] = "a list, such as [a, b]",
                                        [NODE_MAP] = "'key: value' entries"};
    if (!node || node->kind == kind)
        return true;
    if (node->kind == NODE_NULL && node->key)
        return NODE_FAIL(node->key, error, "there is no inherited '%s' to remove", node->key->text);
    return NODE_FAIL(node, error, "expected %s here", kinds[kind]);
}

bool node_word(const struct node *node, const char *const *words, int *index, struct error *error)
{
    if (!node_expect(node, NODE_SCALAR, error))
        return false;
    *index = word_index(node->text, words);
    if (*index >= 0)
        return true;
    AUTO(text_free) struct text choices = {0};
    struct suggestion suggestion = {.word = node->text};
    for (size_t i = 0; words[i]; i++) {
        text_add_item(&choices, ", ", words[i]);
        suggestion_consider(&suggestion, words[i]);
    }
    node_error(node, 0, error, "'%s' is not one of: %s", node->text, choices.data);
    return suggestion_append(&suggestion, error);
}

bool node_expect_keys(const struct node *map, const char *const *keys, struct error *error)
{
    if (!node_expect(map, NODE_MAP, error))
        return false;
    for (size_t i = 0; i < node_count(map); i++) {
        const struct node *key = map->items[i]->key;
        int index;
        if (!node_word(key, keys, &index, error))
            return false;
        if (!same_text(key->text, keys[index]))
            return NODE_FAIL(key, error, "keys are in lower case; write '%s'", keys[index]);
    }
    return true;
}

bool node_require(const struct node *map, const char *key, struct error *error)
{
    if (node_get(map, key))
        return true;
    return NODE_FAIL(map->key ? map->key : map, error, "'%s' is missing here; add it", key);
}

bool node_read_text(const struct node *map, const char *key, const char **text, struct error *error)
{
    const struct node *node = node_get(map, key);
    if (node)
        *text = node->text;
    return node_expect(node, NODE_SCALAR, error);
}

bool node_read_real(const struct node *map, const char *key, double *value, struct error *error)
{
    const struct node *node = node_get(map, key);
    if (!node_expect(node, NODE_SCALAR, error))
        return false;
    if (node && !parse_real(node->text, value))
        return NODE_FAIL(node, error, "'%s' is not a number; write it like 2.5", node->text);
    return true;
}

bool node_read_word(const struct node *map, const char *key, const char *const *words, int *index,
                    struct error *error)
{
    const struct node *node = node_get(map, key);
    return !node || node_word(node, words, index, error);
}

bool node_read_flag(const struct node *map, const char *key, bool *flag, struct error *error)
{
    int index = *flag;
    if (!node_read_word(map, key, WORDS("false", "true", "no", "yes"), &index, error))
        return false;
    *flag = index % 2;
    return true;
}
