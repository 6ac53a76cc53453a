#include "core/util/builtin_tree.h"
#include "core/util/yaml_tree.h"
#include "tests/unit/core_checks.h"

static struct arena arena;
static struct error error;

static const struct node *merge(const char *base_text, const char *top_text)
{
    const struct node *base = yaml_tree_parse(&arena, "base.yaml", base_text, true, &error);
    const struct node *top = yaml_tree_parse(&arena, "top.yaml", top_text, false, &error);
    assert_non_null(base);
    assert_non_null(top);
    return node_merge(&arena, base, top);
}

/* In YAML's flow style, without blanks. */
static const char *spelled(const struct node *node)
{
    if (node->kind == NODE_NULL || node->kind == NODE_SCALAR)
        return node->text;
    const char *items = "";
    for (size_t i = 0; i < node->count; i++)
        items = arena_format(&arena, "%s%s%s%s%s", items, i ? "," : "",
                             node->kind == NODE_MAP ? node->items[i]->key->text : "",
                             node->kind == NODE_MAP ? ":" : "", spelled(node->items[i]));
    return arena_format(&arena, node->kind == NODE_MAP ? "{%s}" : "[%s]", items);
}

TEST(maps_merge_key_by_key_and_keep_the_bases_order)
{
    assert_string_equal(spelled(merge("{a: {x: 1, y: 2}, b: 3}", "{c: 4, a: {z: 5, x: 6}}")),
                        "{a:{x:6,y:2,z:5},b:3,c:4}");
}

TEST(lists_and_scalars_are_replaced)
{
    assert_string_equal(spelled(merge("{a: [1, 2], b: {x: 1}, c: 1}", "{a: [3], b: 2, c: {y: 4}}")),
                        "{a:[3],b:2,c:{y:4}}");
}

TEST(null_removes_a_key_unless_it_is_quoted)
{
    assert_string_equal(
        spelled(merge("{a: 1, b: {x: 1, y: 2}, c: 3}", "{a: ~, b: {x: null}, c: '~'}")),
        "{b:{y:2},c:~}");
}

TEST(a_null_that_removes_nothing_is_a_mistake)
{
    assert_false(node_expect(node_get(merge("rule: {}", "\nrlue: ~"), "rlue"), NODE_MAP, &error));
    assert_contains(error.text, "top.yaml:2:1: ");
}

TEST(a_merged_value_knows_its_own_file)
{
    const struct node *map = node_get(merge("m:\n  kept: x\n  changed: x", "m: {changed: y}"), "m");
    double value;
    assert_false(node_read_real(map, "kept", &value, &error));
    assert_contains(error.text, "base.yaml:2:9: ");
    assert_false(node_read_real(map, "changed", &value, &error));
    assert_contains(error.text, "top.yaml:1:14: ");
}

TEST(what_libyaml_lets_through_is_refused)
{
    static const char *const cases[][2] = {
        {"a: 1\nb: 2\na: 3", "f.yaml:3:1: "}, {"a:\nb: 2", "f.yaml:1:1: "},
        {"a: #fff", "f.yaml:1:1: "},          {"a: {about: one, two}", "f.yaml:1:17: "},
        {"[x]: 1", "f.yaml:1:1: "},           {"a: 1\n---\nb: 2", "f.yaml:2:1: "},
        {"# nothing", "f.yaml:1:1: "},        {"a: 1\nb: x\xff", "f.yaml:2:5: "},
        {"a: &a [*a]", "f.yaml:1:4: "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(yaml_tree_parse(&arena, "f.yaml", cases[i][0], false, &error));
        assert_contains(error.text, cases[i][1]);
    }
}

static void assert_same_tree(const struct node *a, const struct node *b)
{
    assert_true(a->kind == b->kind && a->line == b->line && a->column == b->column);
    assert_true(a->count == b->count && !a->key == !b->key && a->source == b->source);
    assert_string_equal(a->text, b->text);
    if (a->key)
        assert_same_tree(a->key, b->key);
    for (size_t i = 0; i < a->count; i++)
        assert_same_tree(a->kind == NODE_MAP ? node_get(a, b->items[i]->key->text) : a->items[i],
                         b->items[i]);
}

TEST(a_built_in_tree_is_what_libyaml_reads)
{
    assert_non_null(packed_trees.roots);
    for (const struct builtin_file *file = builtin_files; file->folder; file++)
        if (!strchr(file->name, '.'))
            assert_same_tree(builtin_tree(&arena, file, NULL, &error),
                             yaml_tree_parse(&arena, file->name, file->text, true, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_merge_key_by_key_and_keep_the_bases_order),
        cmocka_unit_test(lists_and_scalars_are_replaced),
        cmocka_unit_test(null_removes_a_key_unless_it_is_quoted),
        cmocka_unit_test(a_null_that_removes_nothing_is_a_mistake),
        cmocka_unit_test(a_merged_value_knows_its_own_file),
        cmocka_unit_test(what_libyaml_lets_through_is_refused),
        cmocka_unit_test(a_built_in_tree_is_what_libyaml_reads),
    };
    const int failed = cmocka_run_group_tests_name("yaml_tree", tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
