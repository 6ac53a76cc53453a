/* Prints the definition of `packed_trees`, for core/util/builtin_tree.h. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/util/builtin_tree.h"
#include "core/util/names.h"
#include "core/util/text.h"

static struct name_map places; /* of the texts, which are kept once each */
static uint32_t text_size;

static uint32_t place_of(const char *text)
{
    const uint32_t known = places.keys.count;
    uint32_t *place = name_map_at(&places, text);
    if (places.keys.count > known) {
        *place = text_size;
        text_size += (uint32_t)strlen(text) + 1;
    }
    return *place;
}

static size_t count_descendants(const struct node *node)
{
    size_t count = node->kind == NODE_MAP ? 2 * node->count : node->count;
    for (size_t i = 0; i < node->count; i++)
        count += count_descendants(node->items[i]);
    return count;
}

static void print_node(const struct node *node)
{
    printf("{%d,%" PRIu32 "u,%" PRIu32 ",%zu,%zu,%zu,%zu},\n", (int)node->kind, node->key_hash,
           place_of(node->text), node->count, node->line, node->column, count_descendants(node));
    for (size_t i = 0; i < node->count; i++)
        print_node(node->items[i]);
    if (node->key)
        print_node(node->key);
}

static void print_texts(void)
{
    puts("static const char texts[] =");
    for (uint32_t i = 0; i < places.keys.count; i++) {
        putchar('"');
        for (const unsigned char *at = (unsigned char *)places.keys.items[i]; *at; at++)
            printf(isalnum(*at) || *at == ' ' ? "%c" : "\\%03o", *at);
        puts("\\0\"");
    }
    puts(";");
}

int main(void)
{
    AUTO(text_free) struct text roots = {0};
    AUTO(arena_free) struct arena arena = {0};
    size_t node_count = 0;
    puts("#include \"core/util/builtin_tree.h\"\nstatic const struct packed_node nodes[] = {");
    for (const struct builtin_file *file = builtin_files; file->folder; file++) {
        text_add(&roots, "%zu,", node_count);
        if (strchr(file->name, '.')) /* not YAML */
            continue;
        struct error error;
        const struct node *root = yaml_tree_parse(&arena, file->name, file->text, true, &error);
        if (!root)
            return EXIT_FAILURE; /* the programs then parse it, and say what is wrong */
        print_node(root);
        node_count += 1 + count_descendants(root);
    }
    printf("};\nstatic const uint32_t roots[] = {%s};\n", roots.data);
    print_texts();
    puts("const struct packed_trees packed_trees = {roots, nodes, texts};");
    return fflush(stdout) || ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
