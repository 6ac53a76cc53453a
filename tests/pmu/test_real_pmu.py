"""pa-collect on a real PMU driver. `loops 2 4` runs threads of 2 and 4 million instructions."""
import csv
import io
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

MILLION = 1_000_000
# What glibc runs to start and end a thread: about 330 instructions.
MOST_OVERHEAD = 1000
PARANOID = "/proc/sys/kernel/perf_event_paranoid"
COUNT = "pa-collect --rerun --no-sampling --exact never"
GENERIC = f"{COUNT} --model generic"  # which takes one pass
PROVING = "unset CYCLEBOOK_TRUST_EVENTS;"
WORK_WARNING = "instructions than pass"


def succeed(guest, command):
    reply = guest.run(command)
    assert reply.status == 0, reply.stderr
    return reply


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def passes(reply):
    return [read_csv(path) for path in sorted(reply.files.glob("run/*.counts.csv"))]


def info(reply, number=1):
    rows = read_csv(reply.files / f"run/pass{number:02}-rank0.info.csv")
    return {row["key"]: row["value"] for row in rows}


def worker_counts(rows, event):
    counts = [row[event] for row in rows if row["role"] == "worker"]
    assert all(counts), f"a thread has no {event}: {counts}"
    return [int(count) for count in counts]


def assert_whole_loops(counts, millions):
    assert [count // MILLION for count in counts] == millions, counts
    assert all(count % MILLION < MOST_OVERHEAD for count in counts), counts


def assert_exact(counts, millions):
    """Each thread ran its loop and the same few instructions around it, to the last one."""
    assert_whole_loops(counts, millions)
    assert len({count % MILLION for count in counts}) == 1, counts


def report(pa_report, reply):
    own = Path(__file__).with_name("never-stalls.yaml")
    model = ["--model", own] if info(reply)["model"] == "neoverse-n1" else []
    return subprocess.run([pa_report, *model, "--format", "csv", reply.files / "run"], check=True,
                          capture_output=True, text=True)


def reported(pa_report, reply, metric, region="all"):
    rows = csv.DictReader(io.StringIO(report(pa_report, reply).stdout))
    return {row["thread"]: row for row in rows
            if (row["metric"], row["region"], row["process"]) == (metric, region, "0")}


@contextmanager
def paranoid(guest, level):
    assert guest.run(f"echo {level} > {PARANOID}", "root").status == 0
    yield
    guest.run(f"echo 2 > {PARANOID}", "root")


@pytest.fixture(scope="module")
def a64fx_run(a64fx):
    return succeed(a64fx, f"id -u; {COUNT} -l brief -e INST_RETIRED -o run loops 2 6 4")


@pytest.fixture(scope="module")
def generic_run(neoverse):
    return succeed(neoverse, f"{GENERIC} -o run loops 20 60 40")


def test_the_cpu_is_detected_and_its_models_passes_run(a64fx_run, neoverse):
    assert info(a64fx_run)["model"] == "a64fx"
    assert info(a64fx_run)["parameter.vector_bits"] == "512"
    reply = succeed(neoverse, f"{COUNT} -l brief -o run loops 2 4")
    assert info(reply)["model"] == "neoverse-n1"
    assert len(passes(reply)) > 1
    for rows in passes(reply):
        assert_exact(worker_counts(rows, "CPU_CYCLES"), [2, 4])


def test_an_ordinary_user_runs_several_passes_without_multiplexing(a64fx_run):
    assert a64fx_run.stdout == "1000\n"
    assert len(passes(a64fx_run)) == int(info(a64fx_run)["passes"]) > 1
    for number, rows in enumerate(passes(a64fx_run), 1):
        assert [row["role"] for row in rows] == ["starter", "worker", "worker", "worker"]
        for row in rows:
            assert int(row["running_ns"]) == int(row["enabled_ns"]) > 0
            assert all(row[event] for event in info(a64fx_run)[f"plan.{number}"].split())
        # In QEMU a cycle is an instruction.
        assert_exact(worker_counts(rows, "CPU_CYCLES"), [2, 6, 4])


@pytest.mark.parametrize("cpu, granted", [("a64fx", 9), ("neoverse", 7)])
def test_passes_fill_the_counters_that_the_cpu_grants(request, cpu, granted):
    events = [f"r{code:x}" for code in range(0x70, 0x7e)]
    reply = succeed(request.getfixturevalue(cpu),
                    f"{COUNT} -l single -e {','.join(events)} -o run loops 1")
    plan = [info(reply)[f"plan.{number + 1}"].split() for number in range(len(passes(reply)))]
    assert max(map(len, plan)) == granted
    for rows in passes(reply):
        assert all(int(row["running_ns"]) == int(row["enabled_ns"]) > 0 for row in rows)


def test_each_threads_instructions_are_exact(a64fx_run, generic_run):
    assert_exact(worker_counts(passes(generic_run)[0], "INSTRUCTIONS"), [20, 60, 40])
    counted = [rows for rows in passes(a64fx_run) if "INST_RETIRED" in rows[0]]
    assert counted
    for rows in counted:
        assert_exact(worker_counts(rows, "INST_RETIRED"), [2, 6, 4])


def test_many_threads_that_share_a_core_keep_their_own_counts(neoverse):
    reply = succeed(neoverse, f"{GENERIC} -o run loops {'1 2 3 ' * 16}")
    assert_exact(worker_counts(passes(reply)[0], "INSTRUCTIONS"), [1, 2, 3] * 16)


@pytest.mark.parametrize("method", ["", "--no-ptrace"])
def test_child_processes_of_a_script_are_counted(neoverse, method):
    script = "loops --wait 2 4; loops --wait 6 8; true"
    rows = passes(succeed(neoverse, f"{GENERIC} {method} -o run sh -c '{script}'"))[0]
    counts = [int(row["INSTRUCTIONS"] or 0) for row in rows]
    assert_whole_loops([count for count in counts if count > MILLION], [2, 4, 6, 8])


def test_without_ptrace_a_full_group_counts_each_thread_that_was_noticed_in_time(a64fx):
    reply = succeed(a64fx, f"{COUNT} --no-ptrace -l single -o run loops --wait {'4 8 6 ' * 8}")
    assert len(info(reply)["plan.1"].split()) == 9
    assert_whole_loops(worker_counts(passes(reply)[0][1:], "CPU_CYCLES"), [4, 8, 6] * 8)


# A static program's thread gets its counters only once the collector has had the CPU.
def test_without_ptrace_what_a_late_start_missed_is_on_record(pa_report, neoverse):
    millions = [20, 60, 40]
    reply = succeed(neoverse, f"{GENERIC} --no-ptrace -o run loops 20 60 40")
    workers = passes(reply)[0][1:]
    assert len(workers) == len(millions)
    for row, length in zip(workers, millions):
        count = int(row["INSTRUCTIONS"])
        missed_ns = int(row["enabled_ns"]) - int(row["running_ns"])
        assert count < length * MILLION + MOST_OVERHEAD
        # In QEMU an instruction takes a nanosecond.
        assert count + missed_ns == pytest.approx(length * MILLION, rel=0.01)
    assert "counted only once it has been noticed" in reply.stderr
    rows = reported(pa_report, reply, "instructions")
    assert [float(rows[thread]["value"]) for thread in "123"] == pytest.approx(
        [length * MILLION for length in millions], rel=0.01)


def test_a_raw_code_reaches_the_pmu(neoverse):
    # Arm's architecture gives 0x08 to instructions and 0x00 to software increments.
    rows = passes(succeed(neoverse, f"{GENERIC} -l single -e r8,r0 -o run loops 2 4"))[0]
    assert_exact(worker_counts(rows, "r8"), [2, 4])
    assert worker_counts(rows, "r0") == [0, 0]


def test_passes_run_as_separate_jobs_make_the_same_run(a64fx, a64fx_run):
    command = COUNT + " -l brief -e INST_RETIRED -o run --pass {} loops 2 6 4"
    reply = succeed(a64fx, f"{command.format(3)} && {command.format(1)}")
    assert [path.name for path in sorted(reply.files.glob("run/*.info.csv"))] == [
        "pass01-rank0.info.csv", "pass03-rank0.info.csv"]
    for number, rows in zip((1, 3), passes(reply)):
        assert info(reply, number)["run_id"] == info(a64fx_run)["run_id"]
        assert rows[0].keys() == passes(a64fx_run)[number - 1][0].keys()
        assert_exact(worker_counts(rows, "CPU_CYCLES"), [2, 6, 4])


def test_kernel_instructions_are_counted_on_request(neoverse):
    with paranoid(neoverse, 1):
        reply = neoverse.run(f"{GENERIC} --kernel -o run loops 20")
    assert reply.status == 0, reply.stderr
    assert info(reply)["parameter.kernel_counted"] == "1"
    (count,) = worker_counts(passes(reply)[0], "INSTRUCTIONS")
    assert 20 * MILLION + 10 * MOST_OVERHEAD < count < 21 * MILLION


def test_kernel_counting_that_is_forbidden_names_the_setting(neoverse):
    reply = neoverse.run(f"{GENERIC} --kernel -o run loops 1")
    assert reply.status == 125
    assert "perf_event_paranoid" in reply.stderr
    assert not passes(reply)


def test_debians_default_setting_still_gives_times_and_says_why(a64fx):
    with paranoid(a64fx, 3):
        reply = a64fx.run("pa-collect --no-sampling -o run loops-dynamic 20 40")
    assert reply.status == 0, reply.stderr
    assert "perf_event_paranoid is 3" in info(reply)["no_counters"]
    (rows,) = passes(reply)
    # In QEMU an instruction takes a nanosecond.
    assert worker_counts(rows, "cpu_ns") == pytest.approx([20 * MILLION, 40 * MILLION], rel=0.05)


def test_the_list_holds_only_what_this_pmu_counts(a64fx, neoverse):
    def listed(guest, options=""):
        text = succeed(guest, f"{PROVING} pa-collect --list {options}").stdout
        return re.findall(r"^  (\S+)", text, re.MULTILINE)

    own = listed(a64fx)
    assert "INST_RETIRED" in own
    assert not {"EFFECTIVE_INST_SPEC", "LD_SPEC", "FP_SCALE_OPS_SPEC"} & set(own)  # which read 0
    assert "4INST_COMMIT" in own  # which no kernel is sure to move
    generic = listed(neoverse, "--model generic")
    assert "INSTRUCTIONS" in generic
    assert "BRANCH_MISSES" not in generic  # QEMU lacks it, and the kernel knows


def test_a_counter_that_reads_zero_is_noticed(a64fx_run):
    assert "EFFECTIVE_INST_SPEC reads zero" in a64fx_run.stderr


@pytest.mark.parametrize("later, caught", [(10, False), (20, True)])
def test_passes_that_did_different_work_are_caught(neoverse, later, caught):
    # These events need a second pass, and leave it one counter for instructions.
    script = f"if [ -e done ]; then exec loops {later}; else : > done; exec loops 10; fi"
    reply = succeed(neoverse, f"{GENERIC} -e r70,r71,r72,r73,r74 -o run sh -c '{script}'")
    assert len(passes(reply)) == 2
    assert (WORK_WARNING in reply.stderr) == caught, reply.stderr
    assert any(WORK_WARNING in value for value in info(reply, 2).values()) == caught


def test_the_report_gives_each_threads_instructions(pa_report, generic_run):
    rows = reported(pa_report, generic_run, "instructions")
    assert_exact([float(rows[thread]["value"]) for thread in "123"], [20, 60, 40])
    assert {row["basis"] for row in rows.values()} == {"measured"}
    assert float(rows["all"]["value"]) == sum(
        int(row["INSTRUCTIONS"]) for row in passes(generic_run)[0])
    assert float(reported(pa_report, generic_run, "ipc")["1"]["value"]) == 1


def test_the_report_joins_passes_and_passes_over_a_dead_counter(pa_report, a64fx_run):
    rows = reported(pa_report, a64fx_run, "instructions")
    assert_exact([float(rows[thread]["value"]) for thread in "123"], [2, 6, 4])


@pytest.mark.parametrize("level, options, source", [
    (2, "", "cycles"), (2, "--no-ptrace", "cycles"), (3, "--sample-rate 1000", "timer")])
def test_each_thread_is_sampled_in_its_loop(neoverse, level, options, source):
    with paranoid(neoverse, level):
        reply = neoverse.run(f"pa-collect --rerun --model generic {options} -o run loops 40 120")
    assert reply.status == 0, reply.stderr
    assert info(reply, 2)["sampling.source"] == source
    # In QEMU an instruction takes a nanosecond.
    assert worker_counts(passes(reply)[1], "SAMPLED_NS") == pytest.approx(
        [40 * MILLION, 120 * MILLION], rel=0.15)
    samples = read_csv(reply.files / "run/pass02-rank0.samples.csv")
    hottest = int(max(samples, key=lambda row: float(row["samples"]))["address"], 16)
    assert sum(float(row["weight_ns"]) for row in samples
               if abs(int(row["address"], 16) - hottest) <= 4) > 0.85 * 160 * MILLION
    assert {row["band"] for row in samples} <= {"unknown", "cycle.sync"}
    assert info(reply, 2)["no_bands"] and info(reply, 3)["skipped"]


def test_samples_that_the_kernel_throttles_are_counted(a64fx):
    setting = "/proc/sys/kernel/perf_event_max_sample_rate"
    assert a64fx.run(f"echo 500 > {setting}", "root").status == 0
    reply = a64fx.run("pa-collect -l single -o run --pass 2 --sample-rate 4000 loops 100")
    a64fx.run(f"echo 100000 > {setting}", "root")
    (taken,) = worker_counts(passes(reply)[0], "SAMPLES")
    throttled = int(info(reply, 2)["sampling.throttled"])
    assert taken < 200 < throttled == int(info(reply, 2)["sampling.lost"])
    assert taken + throttled == pytest.approx(400, rel=0.3)
