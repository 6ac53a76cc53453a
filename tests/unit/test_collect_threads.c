/* What is concluded from a pass's threads: roles, kernel time and doubts about the counts. */
#include "tests/unit/core_checks.h"

#include "pa-collect/count/coverage.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/run/checks.h"
#include "pa-collect/threads/kernel_time.h"
#include "pa-collect/threads/roles.h"
#include "pa-collect/threads/unread.h"

#define MS MILLISECOND_NS

static struct thread_table table;
static struct warnings warnings;

static int set_up(__attribute__((unused)) void **state)
{
    thread_table_init(&table, 4);
    return 0;
}

static int tear_down(__attribute__((unused)) void **state)
{
    thread_table_free(&table);
    warnings_free(&warnings);
    return 0;
}

/* A new process if it has a program, else a thread beside its creator. */
static struct followed_thread *add(struct followed_thread *creator, const char *program,
                                   uint64_t cpu_ms)
{
    const pid_t tid = (pid_t)table.thread_count + 100;
    struct followed_thread *thread =
        thread_table_add(&table, program ? tid : creator->process->pid, tid);
    if (creator)
        followed_thread_set_creator(thread, creator);
    followed_process_set_program(thread->process, program ? copy_text(program) : NULL);
    thread->usage.cpu_ns = thread->end_ns = cpu_ms * MS;
    return thread;
}

TEST(main_thread_of_a_large_uneven_team_is_a_worker)
{
    struct followed_thread *main = add(NULL, "/solver", 100);
    for (int i = 1; i < 48; i++)
        add(main, NULL, 1000);
    roles_assign(&table);
    assert_int_equal(main->role, ROLE_WORKER);
    main->usage.cpu_ns = 10 * MS;
    roles_assign(&table);
    assert_int_equal(main->role, ROLE_STARTER);
}

TEST(a_thread_that_only_sleeps_is_a_helper_outside_openmp)
{
    struct followed_thread *main = add(NULL, "/solver", 1000);
    struct followed_thread *logger = add(main, NULL, 1);
    struct followed_thread *idle_in_team = add(main, NULL, 1);
    const struct followed_thread *soon_done = add(main, NULL, 1);
    logger->end_ns = idle_in_team->end_ns = main->end_ns;
    roles_assign(&table);
    roles_enlist(idle_in_team);
    assert_int_equal(logger->role, ROLE_HELPER);
    assert_int_equal(idle_in_team->role, ROLE_WORKER);
    assert_int_equal(soon_done->role, ROLE_WORKER);
}

TEST(a_script_may_run_several_real_programs)
{
    struct followed_thread *shell = add(NULL, "/bin/bash", 3);
    const struct followed_thread *copy = add(shell, "/bin/cp", 20);
    const struct followed_thread *mesher = add(shell, "/mesher", 400);
    const struct followed_thread *solver = add(shell, "/solver", 1000);
    const struct followed_thread *small_solver = add(shell, "/solver", 20);
    roles_assign(&table);
    assert_int_equal(shell->role, ROLE_HELPER);
    assert_int_equal(copy->role, ROLE_HELPER);
    assert_int_equal(mesher->role, ROLE_WORKER);
    assert_int_equal(small_solver->role, ROLE_WORKER);
    assert_ptr_equal(roles_busiest_worker(&table), solver);
}

TEST(a_small_command_that_is_run_often_is_the_work)
{
    struct followed_thread *shell = add(NULL, "/bin/bash", 3);
    const struct followed_thread *once = add(shell, "/bin/seq", 5);
    for (int i = 0; i < 500; i++)
        add(shell, i % 2 ? "/bin/grep" : "/bin/cut", 1);
    roles_assign(&table);
    assert_int_equal(once->role, ROLE_HELPER);
    assert_int_equal(table.threads[2]->role, ROLE_WORKER);
    assert_int_equal(table.threads[3]->role, ROLE_WORKER);
}

TEST(a_shell_that_does_the_work_is_a_worker)
{
    struct followed_thread *shell = add(NULL, "/bin/bash", 900);
    add(shell, "/bin/date", 1);
    roles_assign(&table);
    assert_int_equal(shell->role, ROLE_WORKER);
}

static void give_ticks(struct followed_thread *thread, uint64_t user_ms, uint64_t kernel_ms)
{
    thread->usage.coarse_user_ns = user_ms * MS;
    thread->usage.coarse_kernel_ns = kernel_ms * MS;
}

TEST(short_threads_share_the_kernel_time_that_is_left)
{
    struct followed_thread *main = add(NULL, "/solver", 1000);
    struct followed_thread *child = add(main, "/child", 500);
    give_ticks(main, 900, 100);
    give_ticks(child, 0, 500);
    child->process->kernel_ns = 500 * MS;
    for (int i = 0; i < 100; i++)
        give_ticks(add(main, NULL, 4), 0, 0);
    main->process->user_ns = (900 + 300) * MS;
    main->process->kernel_ns = (100 + 500 + 100) * MS;

    kernel_time_assign(&table, 10 * MS);
    assert_int_equal(main->kernel_ns, 100 * MS);
    assert_int_equal(main->kernel_estimate_ns, NOT_COUNTED);
    assert_int_equal(child->kernel_ns, 500 * MS);
    assert_int_equal(table.threads[2]->kernel_ns, NOT_COUNTED);
    assert_int_equal(table.threads[2]->kernel_estimate_ns, 1 * MS);
}

/* Two groups of one event each. A group's values are its running time, and then its count. */
static const struct counter_list groups[] = {{.items = {{.name = "WORK"}}, .count = 1},
                                             {.items = {{.name = "WORK"}}, .count = 1}};

static void give_count(struct followed_thread *thread, size_t group, uint64_t running_ms,
                       uint64_t count)
{
    thread->enabled_ns = thread->usage.cpu_ns;
    thread->values[2 * group] = running_ms * MS;
    thread->values[2 * group + 1] = count;
}

TEST(work_leaves_out_helpers_and_is_unknown_if_a_count_is)
{
    struct counter_set *set = counter_set_new(groups, 1);
    struct followed_thread *helper = add(NULL, "/bin/sh", 1);
    struct followed_thread *first = add(helper, "/solver", 1);
    struct followed_thread *second = add(first, NULL, 1);
    helper->role = ROLE_HELPER;
    give_count(helper, 0, 1, 5);
    give_count(first, 0, 1, 700);
    assert_int_equal(coverage_total_work(&table, set, "WORK"), NOT_COUNTED);
    give_count(second, 0, 1, 300);
    assert_int_equal(coverage_total_work(&table, set, "WORK"), 1000);
    assert_int_equal(coverage_total_work(&table, set, "OTHER"), NOT_COUNTED);
    counter_set_free(set);
}

static void compare_work(struct earlier_work *work, uint32_t pass, const char *instructions)
{
    struct run_info info = {0};
    run_info_set(&info, "work_count", "%s", instructions);
    earlier_work_compare(work, &(struct planned_execution){.first_pass = pass, .group_count = 1},
                         &table, &info, &warnings);
    run_info_free(&info);
}

TEST(passes_that_did_different_work_are_warned_of)
{
    struct earlier_work work = {0};
    compare_work(&work, 1, "");
    compare_work(&work, 2, "1000");
    compare_work(&work, 3, "1049");
    assert_int_equal(warnings.count, 0);
    compare_work(&work, 4, "600");
    assert_int_equal(warnings.count, 1);
    assert_contains(warnings.items[0], "pass 4 ran 40.0% fewer instructions than pass 2");
}

TEST(multiplexing_is_never_silent)
{
    struct counter_set *set = counter_set_new(groups, 1);
    struct followed_thread *main = add(NULL, "/solver", 1000);
    give_count(main, 0, 1000, 1);
    coverage_check(&table, set, &warnings);
    assert_int_equal(warnings.count, 0);
    give_count(add(main, NULL, 1000), 0, 250, 1);
    coverage_check(&table, set, &warnings);
    assert_int_equal(warnings.count, 1);
    assert_contains(warnings.items[0],
                    "1 thread ran for only part of the time (as little as 25.0%");
    counter_set_free(set);
}

TEST(groups_that_take_turns_are_doubted_only_if_together_they_miss_time)
{
    struct counter_set *set = counter_set_new(groups, 2);
    struct followed_thread *main = add(NULL, "/solver", 1000);
    give_count(main, 0, 490, 1);
    give_count(main, 1, 500, 1);
    coverage_check(&table, set, &warnings);
    assert_int_equal(warnings.count, 0);
    give_count(main, 1, 110, 1);
    coverage_check(&table, set, &warnings);
    assert_int_equal(warnings.count, 1);
    assert_contains(warnings.items[0], "as little as 60.0%");
    counter_set_free(set);
}

static struct followed_thread *add_unread(struct followed_thread *creator, uint64_t life_ms)
{
    struct followed_thread *thread = add(creator, NULL, life_ms);
    thread->usage.cpu_ns = NOT_COUNTED;
    return thread;
}

TEST(threads_that_were_never_read_share_the_cpu_time_that_is_left)
{
    struct followed_thread *main = add(NULL, "/solver", 100);
    const struct followed_thread *brief = add_unread(main, 2);
    const struct followed_thread *longer = add_unread(main, 6);
    main->process->user_ns = 104 * MS;
    unread_time_share_out(&table, &warnings);
    assert_int_equal(main->cpu_estimate_ns, NOT_COUNTED);
    assert_int_equal(brief->cpu_estimate_ns, 1 * MS);
    assert_int_equal(longer->cpu_estimate_ns, 3 * MS);
    assert_int_equal(warnings.count, 0);
}

TEST(cpu_time_that_no_thread_can_have_used_is_warned_of)
{
    struct followed_thread *main = add(NULL, "/solver", 100);
    const struct followed_thread *brief = add_unread(main, 2);
    main->process->user_ns = 204 * MS;
    unread_time_share_out(&table, &warnings);
    assert_int_equal(brief->cpu_estimate_ns, 2 * MS);
    assert_int_equal(warnings.count, 1);
    assert_contains(warnings.items[0], "50% of the program's CPU time");
}

#define with_table(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_table(main_thread_of_a_large_uneven_team_is_a_worker),
        with_table(a_thread_that_only_sleeps_is_a_helper_outside_openmp),
        with_table(a_script_may_run_several_real_programs),
        with_table(a_small_command_that_is_run_often_is_the_work),
        with_table(a_shell_that_does_the_work_is_a_worker),
        with_table(short_threads_share_the_kernel_time_that_is_left),
        with_table(work_leaves_out_helpers_and_is_unknown_if_a_count_is),
        with_table(passes_that_did_different_work_are_warned_of),
        with_table(multiplexing_is_never_silent),
        with_table(groups_that_take_turns_are_doubted_only_if_together_they_miss_time),
        with_table(threads_that_were_never_read_share_the_cpu_time_that_is_left),
        with_table(cpu_time_that_no_thread_can_have_used_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
