"""The default, in which groups of counters take turns within one run, on a real PMU driver.

In QEMU an instruction takes one cycle and one nanosecond.
"""
import csv
import io
import re

import pytest
from test_real_pmu import (GENERIC, MILLION, PROVING, info, passes, read_csv, report, reported,
                           succeed, worker_counts)

RERUN = "pa-collect --rerun --no-sampling --exact never"
# With four groups a thread needs 64 ms, and more when it shares a CPU, as its turns are uneven.
TEAM = [130, 170, 250]
TEAM_WORDS = " ".join(map(str, TEAM))
MARKED_FACTOR = 20
# Cycles are in every group, as are the Neoverse's instructions. On the A64FX this is in only one.
LONE_EVENT = "INST_RETIRED"


def counting_passes(reply):
    return [rows for number, rows in enumerate(passes(reply), 1)
            if info(reply, number)["kind"] == "counting"]


def values(pa_report, reply, metric, threads, basis, region="all"):
    rows = reported(pa_report, reply, metric, region)
    assert {rows[thread]["basis"] for thread in threads} == {basis}
    return [float(rows[thread]["value"]) for thread in threads]


def assert_agree(pa_report, rotated, separate, metric, threads, millions, region="all"):
    scaled = values(pa_report, rotated, metric, threads, "scaled", region)
    measured = values(pa_report, separate, metric, threads, "measured", region)
    print(metric, region, [f"{one / other - 1:+.4%}" for one, other in zip(scaled, measured)])
    assert measured == pytest.approx([length * MILLION for length in millions], rel=0.001)
    assert scaled == pytest.approx(measured, rel=0.03)


@pytest.fixture(scope="module", params=["loops", "loops-dynamic"])
def team_run(request, neoverse):
    """A static program's threads are found by perf's records; the others ask for counters."""
    script = f"echo ran; exec {request.param} {TEAM_WORDS}"
    return succeed(neoverse, f"pa-collect -o run sh -c '{script}'")


@pytest.fixture(scope="module")
def team_rerun(neoverse):
    return succeed(neoverse, f"{PROVING} {RERUN} -l single -o run loops {TEAM_WORDS}")


def test_events_that_never_move_are_left_out_and_give_no_band(pa_report, team_rerun):
    assert "must move them" in team_rerun.stderr
    assert info(team_rerun)["plan.1"].split() == ["CPU_CYCLES", "INSTRUCTIONS"]
    assert not reported(pa_report, team_rerun, "cycle.commit")


def test_the_program_runs_once_and_every_group_has_turns(team_run):
    assert team_run.stdout == "ran\n"
    assert info(team_run)["followed_by"] == "attaching"
    groups = counting_passes(team_run)
    assert len(groups) == 4
    for number, rows in enumerate(groups, 1):
        for event in info(team_run)[f"plan.{number}"].split():
            assert len(worker_counts(rows, event)) == len(TEAM)
    turns = zip(*(worker_counts(rows, "running_ns") for rows in groups))
    for running, enabled in zip(turns, worker_counts(groups[0], "enabled_ns")):
        assert 0 < min(running) and max(running) < enabled / 2
        assert sum(running) == pytest.approx(enabled, rel=0.02)


@pytest.mark.parametrize("metric", ["cycles", "instructions"])
def test_threads_of_different_lengths_agree_with_separate_passes(pa_report, team_run, team_rerun,
                                                                 metric):
    assert_agree(pa_report, team_run, team_rerun, metric, "123", TEAM)


def run_both_ways(a64fx, program):
    rotated = succeed(a64fx, f"pa-collect -l brief -e {LONE_EVENT} -o run {program}")
    assert [LONE_EVENT in rows[0] for rows in counting_passes(rotated)].count(True) == 1
    return rotated, succeed(a64fx, f"{RERUN} -l single -e {LONE_EVENT} -o run {program}")


def test_one_thread_agrees_with_separate_passes(pa_report, a64fx):
    rotated, separate = run_both_ways(a64fx, "loops-dynamic 150")
    for metric in ("cycles", f"event.{LONE_EVENT}"):
        assert_agree(pa_report, rotated, separate, metric, "1", [150])
    assert 0 < float(reported(pa_report, rotated, "scaling_error")["1"]["value"]) < 50


def test_long_regions_agree_with_separate_passes(pa_report, a64fx):
    rotated, separate = run_both_ways(a64fx, f"marked {MARKED_FACTOR}")
    for metric in ("cycles", f"event.{LONE_EVENT}"):
        for region, thread, millions in (("inner", "0", 6), ("own", "2", 7), ("outer", "2", 13)):
            assert_agree(pa_report, rotated, separate, metric, thread, [MARKED_FACTOR * millions],
                         region)


def test_the_bands_add_up_to_each_threads_time(pa_report, team_run):
    rows = list(csv.DictReader(io.StringIO(report(pa_report, team_run).stdout)))
    for thread, length in zip("123", TEAM):
        own = {row["metric"]: row for row in rows if row["thread"] == thread}
        bands = {name: float(row["value"]) for name, row in own.items()
                 if re.fullmatch(r"cycle\.\w+", name)}
        assert sum(bands.values()) == pytest.approx(float(own["time"]["value"]), rel=1e-6)
        # QEMU never stalls. Linux moves a whole tick from user code to the kernel whenever one
        # happens to land there, so only the sum of the two is known closely.
        assert bands["cycle.commit"] + float(own["kernel_time"]["value"]) == pytest.approx(
            length / 1000, rel=0.02)
        assert bands["cycle.fetch"] == 0
        # They share out the time in user code, and so are no surer than the kernel's time.
        basis = "scaled" if own["kernel_time"]["basis"] == "measured" else "estimated"
        assert own["cycle.commit"]["basis"] == own["cycle.fetch"]["basis"] == basis
    kernel = reported(pa_report, team_run, "kernel_time")
    assert sum(float(kernel[thread]["value"]) for thread in "123") < 0.05 * sum(TEAM) / 1000


@pytest.mark.parametrize("team_run", ["loops-dynamic"], indirect=True)
def test_the_bands_are_scaled(pa_report, team_run):
    """A timer tick in the kernel can make one thread's an estimate."""
    rows = reported(pa_report, team_run, "cycle.commit")
    assert "scaled" in {rows[thread]["basis"] for thread in "123"}


def test_the_same_run_is_sampled(team_run):
    number = len(passes(team_run))
    assert info(team_run, number)["kind"] == "sampling"
    assert worker_counts(passes(team_run)[-1], "SAMPLED_NS") == pytest.approx(
        [length * MILLION for length in TEAM], rel=0.05)
    samples = read_csv(team_run.files / f"run/pass{number:02}-rank0.samples.csv")
    hottest = int(max(samples, key=lambda row: float(row["samples"]))["address"], 16)
    assert sum(float(row["weight_ns"]) for row in samples
               if abs(int(row["address"], 16) - hottest) <= 4) > 0.9 * sum(TEAM) * MILLION


@pytest.mark.parametrize("program", ["loops", "loops-dynamic"])
def test_waiting_for_a_cpu_is_not_taken_for_time_that_the_counters_missed(neoverse, program):
    millions = [2, 4, 6, 2, 4, 6]
    reply = succeed(neoverse, f"pa-collect -l single -o run {program} 2 4 6 2 4 6")
    rows = passes(reply)[0][1:]
    for row, length in zip(rows, millions, strict=True):
        missed_ns = int(row["enabled_ns"]) - int(row["running_ns"])
        assert int(row["INSTRUCTIONS"]) + missed_ns == pytest.approx(length * MILLION, rel=0.03)


def test_a_short_region_has_no_counts_until_the_reports_command_is_run(pa_report, neoverse):
    rotated = succeed(neoverse, "pa-collect -o run marked 1")
    assert reported(pa_report, rotated, "time", "own")
    assert not reported(pa_report, rotated, "stall.frontend", "own")
    said = report(pa_report, rotated).stderr
    assert re.search(r"'own'.*: too short for \d+ groups", said), said
    (command,) = re.findall(r": (pa-collect --rerun .* marked 1)$", said, re.MULTILINE)
    separate = succeed(neoverse, f"{command} && mv * run")
    assert values(pa_report, separate, "stall.frontend", "2", "measured", "own") == [0]
    assert values(pa_report, separate, "instructions", "2", "measured", "own") == pytest.approx(
        [7 * MILLION], rel=0.001)


def test_one_run_splits_every_pass_into_intervals(a64fx):
    reply = succeed(a64fx, "pa-collect --interval 0.04 -l brief -o run loops 100")
    for rows in counting_passes(reply):
        whole, *parts = [row for row in rows if row["role"] == "worker"]
        assert len(parts) > 1
        for column in ("CPU_CYCLES", "running_ns"):
            assert sum(int(row[column] or 0) for row in parts) == int(whole[column]) > 0


def test_intervals_share_out_every_instruction(neoverse):
    rows = passes(succeed(neoverse, f"{GENERIC} --interval 0.02 -o run loops 100"))[0]
    whole, *parts = [int(row["INSTRUCTIONS"]) for row in rows if row["role"] == "worker"]
    assert whole // MILLION == 100
    assert sum(parts) == whole
    assert len(parts) >= 4
