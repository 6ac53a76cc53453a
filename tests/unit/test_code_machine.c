/* The machine's loss and --doctor's remedies, from proc and cgroup trees that the tests lay out. */
#include "tests/unit/code_checks.h"

#include <errno.h>

#include "pa-collect/doctor/remedies.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/cgroup.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/threads/machine_loss.h"

#define MS MILLISECOND_NS
#define VERSION_2_MOUNT "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"

static void put(const char *path, const char *text)
{
    char *command = format_text("mkdir -p \"$(dirname '%s')\"", path);
    shell(command);
    free(command);
    write_file(path, text, strlen(text));
}

TEST(steal_is_summed_over_the_usable_cpus)
{
    put("proc/stat", "cpu  92301 18670 25759 596396 2061 0 618 792 0 0\n"
                     "cpu0 42690 9429 11490 303677 417 0 197 385 0 0\n"
                     "cpu1 49611 9241 14269 292719 1644 0 421 407 0 0\n"
                     "intr 1 2 3\n");
    cpu_set_t second;
    CPU_ZERO(&second);
    CPU_SET(1, &second);
    const struct machine_reading reading = machine_loss_read_tree(".", &second);
    assert_int_equal(reading.lost.steal_ns, 4070 * MS);
    assert_int_equal(reading.busy_ns, (49611 + 9241 + 14269 + 421) * 10 * MS);
    assert_int_equal(reading.lost.throttled_ns, NOT_COUNTED);
    assert_int_equal(machine_loss_read_tree(".", NULL).lost.steal_ns, 7920 * MS);
    put("proc/stat", "cpu  1 2 3 4\ncpu0 1 2 3 4\n");
    assert_int_equal(machine_loss_read_tree(".", NULL).lost.steal_ns, NOT_COUNTED);
}

TEST(version_2_is_throttled_by_an_ancestor)
{
    put("proc/self/cgroup", "0::/job/step\n");
    put("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" VERSION_2_MOUNT);
    put("sys/fs/cgroup/job/step/cpu.stat", "usage_usec 90\nuser_usec 80\nsystem_usec 10\n");
    put("sys/fs/cgroup/job/cpu.stat", "usage_usec 99\nnr_throttled 3\nthrottled_usec 250000\n");
    put("sys/fs/cgroup/job/cpu.max", "150000 100000\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    const struct cgroup_quota quota = cgroup_quota_read(".");
    assert_int_equal(quota.throttled_ns, 250 * MS);
    assert_true(quota.cpus == 1.5);
}

TEST(version_1_in_a_container_wins_over_version_2)
{
    put("proc/self/cgroup", "4:cpuset:/other\n3:cpu,cpuacct:/docker/ab\n0::/\n");
    put("proc/self/mountinfo", VERSION_2_MOUNT
        "38 36 0:34 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "39 36 0:33 /docker/a /wrong rw - cgroup cgroup rw,cpu,cpuacct\n"
        "37 36 0:33 /docker/ab /sys/my\\040cpu rw - cgroup cgroup rw,cpu,cpuacct\n");
    put("sys/my cpu/cpu.stat", "nr_periods 19\nnr_throttled 19\nthrottled_time 1413153311\n");
    put("sys/my cpu/cpu.cfs_quota_us", "25000\n");
    put("sys/my cpu/cpu.cfs_period_us", "100000\n");
    const struct cgroup_quota quota = cgroup_quota_read(".");
    assert_int_equal(quota.throttled_ns, 1413153311);
    assert_true(quota.cpus == 0.25);
}

/* Of the second of two threads, which has 3/4 of their CPU time and 1/4 of their waiting. */
static struct lost_time part_of(uint64_t steal_ns, uint64_t throttled_ns, uint64_t busy_ns)
{
    struct thread_table table;
    thread_table_init(&table, 0);
    thread_table_add(&table, 1, 1)->usage =
        (struct task_usage){.cpu_ns = 250 * MS, .run_queue_ns = 600 * MS};
    struct followed_thread *thread = thread_table_add(&table, 1, 2);
    thread->usage = (struct task_usage){.cpu_ns = 750 * MS, .run_queue_ns = 200 * MS};
    thread->start_ns = 0;
    thread->end_ns = SECOND_NS;
    const struct machine_reading before = {{0, 0}, 0};
    const struct machine_reading after = {{steal_ns, throttled_ns}, busy_ns};
    const struct machine_loss loss = machine_loss_between(&before, &after, &table);
    const struct lost_time lost = machine_loss_of(&loss, thread);
    thread_table_free(&table);
    return lost;
}

TEST(threads_get_their_part_and_not_other_programs)
{
    assert_int_equal(part_of(100 * MS, 0, SECOND_NS).steal_ns, 75 * MS);
    assert_int_equal(part_of(100 * MS, 0, 3 * SECOND_NS).steal_ns, 25 * MS);
    assert_int_equal(part_of(0, 400 * MS, 0).throttled_ns, 100 * MS);
    assert_int_equal(part_of(0, 9 * SECOND_NS, 0).throttled_ns, 200 * MS);
    assert_int_equal(part_of(NOT_COUNTED, 0, 0).steal_ns, NOT_COUNTED);
    assert_int_equal(part_of(0, NOT_COUNTED, 0).throttled_ns, NOT_COUNTED);
}

static struct facts all_is_well(void)
{
    return (struct facts){.surroundings = surroundings_read("."),
                          .is_x86 = true,
                          .has_perf = true,
                          .counts_kernel = true};
}

static void assert_remedy(const struct facts *facts, const char *wanted, const char *unwanted)
{
    char *list = remedies_list(facts);
    assert_contains(list, wanted);
    assert_null(strstr(list, unwanted));
    free(list);
}

TEST(a_setting_that_forbids_is_named_with_its_command)
{
    put("proc/sys/kernel/perf_event_paranoid", "3\n");
    put("proc/sys/kernel/yama/ptrace_scope", "2\n");
    put("proc/self/status", "Name:\tsh\nSeccomp:\t0\nSeccomp_filters:\t0\n");
    struct facts facts = all_is_well();
    assert_copy_equal(remedies_list(&facts), "");
    facts.has_perf = false;
    assert_remedy(&facts, "sudo sysctl kernel.perf_event_paranoid=2", "ptrace");
    facts.ptrace_errno = EPERM;
    assert_remedy(&facts, "sudo sysctl kernel.yama.ptrace_scope=1", "docker");
    facts.surroundings.ptrace_scope = 3;
    assert_remedy(&facts, "reboot", "sysctl kernel.yama");
}

TEST(each_container_gets_its_own_words)
{
    put("proc/sys/kernel/perf_event_paranoid", "2\n");
    put("proc/self/status", "Name:\tsh\nSeccomp:\t2\n");
    put(".dockerenv", "");
    struct facts facts = all_is_well();
    facts.has_perf = false;
    assert_remedy(&facts, "docker run --cap-add PERFMON", "sysctl");
    put("run/.containerenv", "");
    facts.surroundings = surroundings_read(".");
    assert_remedy(&facts, "podman run --cap-add PERFMON", "docker");
}

TEST(wsl_is_told_by_its_kernel)
{
    put("proc/sys/kernel/osrelease", "5.15.153.1-microsoft-standard-WSL2\n");
    assert_int_equal(surroundings_read(".").wsl, WSL_2);
    put("proc/sys/kernel/osrelease", "4.4.0-19041-Microsoft\n");
    struct facts facts = all_is_well();
    facts.has_perf = false;
    assert_remedy(&facts, "wsl --set-version", "CONFIG_PERF_EVENTS");
}

TEST(packages_are_offered_only_where_they_help)
{
    struct facts facts = all_is_well();
    facts.no_lines = facts.no_decoder = "missing";
    assert_remedy(&facts, "apt-get install libzydis-dev", "sysctl");
    facts.is_x86 = false;
    assert_remedy(&facts, "apt-get install libdw-dev", "zydis");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        code_test(steal_is_summed_over_the_usable_cpus),
        code_test(version_2_is_throttled_by_an_ancestor),
        code_test(version_1_in_a_container_wins_over_version_2),
        code_test(threads_get_their_part_and_not_other_programs),
        code_test(a_setting_that_forbids_is_named_with_its_command),
        code_test(each_container_gets_its_own_words),
        code_test(wsl_is_told_by_its_kernel),
        code_test(packages_are_offered_only_where_they_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
