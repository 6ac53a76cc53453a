/* Finding blocks by address and time, and what the addresses of sightings show. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/util/memory.h"
#include "pa-collect/sample/huge_pages.h"
#include "pa-collect/sample/sighting_evidence.h"

static struct logged_block records[LOGGED_BLOCKS];

static void log_block(size_t record, uint64_t start, uint64_t bytes, uint64_t born_ns,
                      uint64_t died_ns, uint32_t weight)
{
    records[record] = (struct logged_block){~start, bytes, born_ns, died_ns, .weight = weight};
    records[record].seal = block_seal(&records[record]);
}

static void an_address_belongs_to_the_block_of_its_time(void **state)
{
    (void)state;
    struct block_list list = {0};
    log_block(0, 0x10000, 0x10000, 1, BLOCK_LIVES, 1);
    log_block(100, 0x11000, 0x2000, 10, 20, 1);
    log_block(101, 0x11800, 0x1000, 30, BLOCK_LIVES, 1);
    log_block(102, 0x30000, 0x1000, 1, BLOCK_LIVES, 1);
    records[102].bytes++; /* torn */
    block_list_fill(&list, records, LOGGED_BLOCKS, 0);
    assert_int_equal(block_list_find(&list, 0x12000, 15)->record, 100);
    assert_int_equal(block_list_find(&list, 0x12000, 25)->record, 0);
    assert_int_equal(block_list_find(&list, 0x12000, 35)->record, 101);
    assert_null(block_list_find(&list, 0x20000, 35));
    assert_null(block_list_find(&list, 0x30000, 35));
    block_list_free(&list);
}

static void neighbours_must_be_alive_near_and_on_both_sides(void **state)
{
    (void)state;
    struct block_list list = {0};
    const struct listed_block *found[NEIGHBOURS];
    log_block(200, 0x100000, 48, 1, BLOCK_LIVES, 64); /* one in each 4 KiB */
    log_block(201, 0x101000, 48, 1, 50, 64);
    log_block(202, 0x900000, 48, 1, BLOCK_LIVES, 64);
    block_list_fill(&list, records, LOGGED_BLOCKS, 0);
    assert_int_equal(block_list_neighbours(&list, 0x100800, 10, found), 2);
    assert_int_equal(block_list_neighbours(&list, 0x100800, 60, found), 0);
    assert_int_equal(block_list_neighbours(&list, 0x500000, 10, found), 0);
    block_list_free(&list);
}

static enum sharing sharing_of(struct array_sighting reader, struct array_sighting writer)
{
    reader.is_exact = writer.is_exact = writer.stores = true;
    reader.bytes = writer.bytes = 8;
    struct named_sighting both[] = {{.seen = &reader}, {.seen = &writer}};
    sightings_find_sharing(both, COUNT_OF(both), 100);
    return both[both[0].seen == &reader ? 0 : 1].sharing;
}

static void sharing_needs_another_cpu_to_write_the_line_meanwhile(void **state)
{
    (void)state;
    const struct array_sighting reader = {.address = 0x1000};
    const struct {
        struct array_sighting writer;
        enum sharing sharing;
    } cases[] = {{{.address = 0x1008, .thread = 1, .cpu = 1}, SHARING_FALSE},
                 {{.address = 0x1004, .thread = 1, .cpu = 1}, SHARING_TRUE},
                 {{.address = 0x1040, .thread = 1, .cpu = 1}, SHARING_NONE},
                 {{.address = 0x1008, .thread = 0, .cpu = 1}, SHARING_NONE},
                 {{.address = 0x1008, .thread = 1, .cpu = 0}, SHARING_NONE},
                 {{.address = 0x1008, .thread = 1, .cpu = 1, .process = 1}, SHARING_NONE},
                 {{.address = 0x1008, .thread = 1, .cpu = 1, .time_ns = 101}, SHARING_NONE}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(sharing_of(reader, cases[i].writer), cases[i].sharing);
}

static void a_span_leaves_out_the_gap_between_two_blocks(void **state)
{
    (void)state;
    enum { COUNT = 200, STEP = 8192 };
    struct array_sighting seen[COUNT];
    struct named_sighting sightings[COUNT];
    for (uint64_t i = 0; i < COUNT; i++) {
        seen[i] = (struct array_sighting){.address = i * STEP + (i / 100 << 40), .is_exact = true};
        sightings[i] = (struct named_sighting){.seen = &seen[i]};
    }
    assert_in_range(sightings_span(sightings, COUNT), COUNT * STEP, COUNT * STEP * 11 / 10);
}

static void lines_in_use_are_counted_by_how_often_samples_meet(void **state)
{
    (void)state;
    enum { COUNT = 2000, LINES = 5000, PITCH = 8192 };
    static struct array_sighting seen[COUNT];
    static struct named_sighting sightings[COUNT];
    struct array_catalogue catalogue = {0};
    const uint32_t array = array_catalogue_add(&catalogue, (struct named_array){.name = "pages"});
    uint64_t random = 1;
    /* Each sample shows two fields of one line. */
    for (uint32_t i = 0; i < COUNT; i++) {
        random = i % 2 ? random : random * UINT64_C(6364136223846793005) + 1;
        seen[i] = (struct array_sighting){.address = (random >> 33) % LINES * PITCH + i % 2 * 8,
                                          .serial = i / 2,
                                          .is_exact = true};
        sightings[i] = (struct named_sighting){.seen = &seen[i], .array = array};
    }
    sightings_count_lines(sightings, COUNT, &catalogue);
    assert_in_range(catalogue.items[array].touched_bytes / 64, LINES * 3 / 4, LINES * 4 / 3);
    array_catalogue_free(&catalogue);
}

static void huge_pages_of_both_kinds_count(void **state)
{
    (void)state;
    assert_int_equal(
        huge_pages_bytes_in("MemTotal:  9000 kB\nAnonHugePages:   4096 kB\nHugePages_Total:  5\n"
                            "HugePages_Free:   2\nHugepagesize:  2048 kB\n"),
        10 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_belongs_to_the_block_of_its_time),
        cmocka_unit_test(neighbours_must_be_alive_near_and_on_both_sides),
        cmocka_unit_test(sharing_needs_another_cpu_to_write_the_line_meanwhile),
        cmocka_unit_test(a_span_leaves_out_the_gap_between_two_blocks),
        cmocka_unit_test(lines_in_use_are_counted_by_how_often_samples_meet),
        cmocka_unit_test(huge_pages_of_both_kinds_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
