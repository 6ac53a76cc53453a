/* Adding up samples, weighing them, and finding their objects. */
#include "tests/unit/core_checks.h"

#include "pa-collect/os/clock.h"
#include "pa-collect/sample/core_speed.h"
#include "pa-collect/sample/maps.h"

static void add(struct tally *tally, uint64_t address, uint64_t time_ns)
{
    tally_add(tally, (struct tally_cell){.place.address = address, .samples = 1, .weight_ns = 7},
              time_ns);
}

static uint64_t total_samples(const struct tally *tally)
{
    uint64_t total = 0;
    for (size_t i = 0; i < tally->capacity; i++) {
        assert_int_equal(tally->cells[i].weight_ns, 7 * tally->cells[i].samples);
        total += tally->cells[i].samples;
    }
    return total;
}

static void a_day_of_samples_takes_64_buckets_at_most(void **state)
{
    (void)state;
    enum { SECONDS = 86400, ADDRESSES = 10 };
    struct tally tally;
    tally_init(&tally);
    for (uint64_t second = 0; second < SECONDS; second++)
        add(&tally, second % ADDRESSES, second * SECOND_NS);
    assert_in_range(tally.used, 32 * ADDRESSES, 64 * ADDRESSES);
    assert_int_equal(total_samples(&tally), SECONDS);
    tally_free(&tally);
}

static void widening_keeps_each_sample_in_the_bucket_of_its_time(void **state)
{
    (void)state;
    struct tally tally;
    tally_init(&tally);
    for (uint64_t time_ns = 1; time_ns < 1000 * SECOND_NS; time_ns += time_ns / 3 + 1)
        add(&tally, time_ns, time_ns);
    for (size_t i = 0; i < tally.capacity; i++)
        if (tally.cells[i].samples)
            assert_int_equal(tally.cells[i].bucket, tally.cells[i].place.address / tally.bucket_ns);
    tally_free(&tally);
}

static void many_addresses_get_fewer_buckets(void **state)
{
    (void)state;
    enum { ADDRESSES = 10000, ROUNDS = 60 };
    struct tally tally;
    tally_init(&tally);
    for (uint64_t round = 0; round < ROUNDS; round++)
        for (uint64_t address = 0; address < ADDRESSES; address++)
            add(&tally, address, round * 10 * MILLISECOND_NS);
    assert_in_range(tally.used, 8 * ADDRESSES, 27 * ADDRESSES);
    assert_int_equal(total_samples(&tally), ADDRESSES * ROUNDS);
    tally_free(&tally);
}

/* Every third gap has a pause in it. */
static uint64_t weight_after(struct core_speed *speed, uint64_t gap_ns)
{
    uint64_t weight_ns = 0;
    for (int i = 0; i < 100; i++)
        weight_ns = core_speed_weigh(speed, 1, speed->last_ns + gap_ns + (i % 3 ? 0 : 900), 1000);
    return weight_ns;
}

static void a_sample_weighs_what_its_cycles_take_on_its_core(void **state)
{
    (void)state;
    struct core_speed fast = {0};
    struct core_speed slow = {0};
    assert_int_equal(weight_after(&fast, 800), 800);
    assert_int_equal(weight_after(&slow, 2000), 2000);
    assert_int_equal(weight_after(&fast, 1500), 1500); /* its clock has dropped */
}

static void gaps_between_threads_or_across_sleep_tell_nothing(void **state)
{
    (void)state;
    struct core_speed speed = {0};
    for (pid_t i = 1; i < 10; i++)
        assert_int_equal(core_speed_weigh(&speed, i, speed.last_ns + 10, 1000), 1000);
    assert_int_equal(weight_after(&speed, SECOND_NS), 1000);
}

static void map(struct process_maps *maps, const char *path, uint64_t start, uint64_t end)
{
    const struct code_mapping range = {
        .path = path, .inode = path[1] != '/', .pid = 5, .start = start, .end = end};
    process_maps_add(maps, &range, 0);
}

static void assert_place(struct process_maps *maps, pid_t pid, uint64_t address, const char *path,
                         uint64_t offset)
{
    const struct code_place place = process_maps_find(maps, pid, address);
    assert_string_equal(code_object_path(place.object), path);
    assert_int_equal(place.address, offset);
}

static void a_mapping_replaces_just_what_it_covers(void **state)
{
    (void)state;
    struct code_objects *objects = code_objects_new();
    struct process_maps *maps = process_maps_new(objects);
    map(maps, "/gone/old", 0x1000, 0x9000);
    process_maps_fork(maps, 5, 6);
    map(maps, "/gone/new", 0x3000, 0x5000);
    map(maps, "//anon", 0x8000, 0xa000);
    assert_place(maps, 5, 0x0fff, "[unknown]", 0x0fff);
    assert_place(maps, 5, 0x2fff, "/gone/old", 0x1fff);
    assert_place(maps, 5, 0x3000, "/gone/new", 0);
    assert_place(maps, 5, 0x5000, "/gone/old", 0x4000);
    assert_place(maps, 5, 0x8000, "[anon]", 0x8000);
    assert_place(maps, 5, 0xa000, "[unknown]", 0xa000);
    process_maps_clear(maps, 5);
    assert_place(maps, 5, 0x3000, "[unknown]", 0x3000);
    assert_place(maps, 6, 0x3000, "/gone/old", 0x2000);
    process_maps_free(maps);
    code_objects_free(objects);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_day_of_samples_takes_64_buckets_at_most),
        cmocka_unit_test(widening_keeps_each_sample_in_the_bucket_of_its_time),
        cmocka_unit_test(many_addresses_get_fewer_buckets),
        cmocka_unit_test(a_sample_weighs_what_its_cycles_take_on_its_core),
        cmocka_unit_test(gaps_between_threads_or_across_sleep_tell_nothing),
        cmocka_unit_test(a_mapping_replaces_just_what_it_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
