/* The collector's checks on a table that the program may have written anywhere in. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "pa-collect/marks/catalogue.h"

enum { BYTES = 1 << 21 };

static int open_table(void **state)
{
    struct shared_table *table = *state = calloc(1, sizeof *table);
    return !shared_table_open(table, &(struct table_settings){.bytes = BYTES});
}

static int close_table(void **state)
{
    shared_table_close(*state);
    free(*state);
    return 0;
}

static table_offset add_node(const struct shared_table *table, struct table_node node)
{
    const table_offset offset = table_take(table->header, BYTES, 2 * sizeof(struct table_text));
    node.next = table->header->buckets[table_bucket_of(&node)];
    table->header->buckets[table_bucket_of(&node)] = offset;
    memcpy(shared_table_at(table, offset, sizeof node), &node, sizeof node);
    return offset;
}

static void records_must_lie_inside(void **state)
{
    const struct shared_table *table = *state;
    assert_non_null(shared_table_at(table, BYTES - 64, 64));
    assert_null(shared_table_at(table, BYTES - 64, 65));
    assert_null(shared_table_at(table, BYTES - 63, 1));
    assert_null(shared_table_at(table, BYTES, 0));
    assert_null(shared_table_at(table, 64, 8));
    assert_null(shared_table_at(table, UINT64_MAX - 63, 128));
}

static void the_table_cannot_shrink_or_overflow(void **state)
{
    const struct shared_table *table = *state;
    assert_int_equal(ftruncate(table->descriptor, 0), -1);
    assert_int_equal(table_take(table->header, BYTES, BYTES), 0);
    assert_true(table->header->overflowed);
    assert_true(shared_table_is_intact(table));
    table->header->used = 64;
    assert_int_equal(table_take(table->header, BYTES, 8), 0);
    assert_false(shared_table_is_intact(table));
}

static void a_changed_name_is_left_out(void **state)
{
    const struct shared_table *table = *state;
    shared_table_add_region(table, "changed", 0)->bytes[0] = 'C';
    shared_table_add_region(table, "endless", 0)->node.owner = UINT64_MAX;
    shared_table_add_region(table, "sound", 0);
    struct region_catalogue catalogue = {0};
    region_catalogue_read(&catalogue, table);
    assert_int_equal(catalogue.names.count, 1);
    assert_string_equal(catalogue.names.items[0], "sound");
    assert_int_equal(catalogue.damaged_records, 2);
    region_catalogue_free(&catalogue);
}

static void loops_are_not_followed(void **state)
{
    const struct shared_table *table = *state;
    struct table_text *region = shared_table_add_region(table, "loop", 0);
    region->node.next = table->header->buckets[table_bucket_of(&region->node)];
    struct region_catalogue catalogue = {0};
    region_catalogue_read(&catalogue, table);
    assert_int_equal(catalogue.names.count, 1);
    assert_int_equal(catalogue.damaged_records, 1);
    region_catalogue_free(&catalogue);

    const table_offset outer = add_node(table, (struct table_node){0, NODE_CONTEXT, 0, 7});
    table_offset context = add_node(table, (struct table_node){0, NODE_CONTEXT, outer, 8});
    ((struct table_node *)shared_table_at(table, outer, 1))->owner = context;
    assert_int_equal(shared_table_next_region(table, &context), 8);
    assert_int_equal(shared_table_next_region(table, &context), 0);
}

static void log_until(struct table_stack *stack, uint64_t count)
{
    for (; stack->logged < count; stack->logged++) {
        stack->short_log[stack->logged % TABLE_SHORT_LOG].time_ns = 100 + 10 * stack->logged;
        stack->short_log[stack->logged % TABLE_SHORT_LOG].context = (table_offset)stack->logged;
    }
}

static void the_log_knows_what_it_has_lost(void **state)
{
    struct table_stack stack = {0};
    table_offset context;
    log_until(&stack, 5);
    assert_int_equal(shared_table_context_at(*state, &stack, 99, &context), LOG_TOO_EARLY);
    assert_int_equal(shared_table_context_at(*state, &stack, 129, &context), LOG_FOUND);
    assert_int_equal(context, 2);
    log_until(&stack, 100);
    assert_int_equal(shared_table_context_at(*state, &stack, 129, &context), LOG_OVERWRITTEN);
    assert_int_equal(shared_table_context_at(*state, &stack, 900, &context), LOG_FOUND);
    assert_int_equal(context, 80);
}

#define TABLE_TEST(name) cmocka_unit_test_setup_teardown(name, open_table, close_table)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TABLE_TEST(records_must_lie_inside),        TABLE_TEST(the_table_cannot_shrink_or_overflow),
        TABLE_TEST(a_changed_name_is_left_out),     TABLE_TEST(loops_are_not_followed),
        TABLE_TEST(the_log_knows_what_it_has_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
