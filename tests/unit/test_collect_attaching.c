/* The method for kernels that report no inherited counts. pa-collect picks it only on those, so it
 * is called directly here, on this same program. */
#include "tests/unit/core_checks.h"

#include "pa-collect/count/pmu.h"
#include "pa-collect/follow/follow.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"
#include "tests/programs/burn.h"

static void *burn_for(void *milliseconds)
{
    burn(number_in(milliseconds));
    return NULL;
}

static void follow_own_threads(struct following *following)
{
    char words[][8] = {"team", "100", "200"};
    const struct child_request request = {
        .path = "/proc/self/exe",
        .arguments = (char *const[]){words[0], words[1], words[2], NULL},
        .output = STDOUT_FILENO,
    };
    struct error error;
    signals_take_over();
    assert_true(follow_by_attaching.open(following, &error));
    assert_true(child_start(&request, following->child, &error));
    assert_true(follow_by_attaching.attach(following, &error));
    follow_to_end(&follow_by_attaching, following);
    follow_by_attaching.close(following);
    child_close(following->child);
}

TEST(each_thread_gets_its_time_and_its_counts)
{
    if (!pmu_permits(pmu_trial, false)) {
        print_message("perf_event_open is denied on this machine\n");
        skip();
    }
    const struct counter_list counters = {
        .items = {{"task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK}}, .count = 1};
    struct child child;
    struct thread_table table;
    struct warnings warnings = {0};
    thread_table_init(&table, counters.count);
    follow_own_threads(&(struct following){
        .counters = &counters, .child = &child, .table = &table, .warnings = &warnings});

    assert_int_equal(child.exit_status, 0);
    assert_true(table.thread_count >= 3); /* a sanitizer adds its own */
    for (uint64_t i = 1; i <= 2; i++) {
        const struct followed_thread *thread = table.threads[i];
        const uint64_t aim_ns = i * 100 * MILLISECOND_NS;
        assert_in_range(thread->usage.cpu_ns, aim_ns - 12 * MILLISECOND_NS, aim_ns * 5 / 4);
        assert_in_range(thread->counts[0] + thread->uncounted_ns, aim_ns - 12 * MILLISECOND_NS,
                        aim_ns * 5 / 4);
        assert_ptr_equal(thread->creator, table.threads[0]);
    }
    thread_table_free(&table);
    warnings_free(&warnings);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        pthread_join(start(burn_for, argv[i]), NULL);
    if (argc > 1)
        return 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_thread_gets_its_time_and_its_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
