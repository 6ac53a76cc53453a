"""Untidy run folders: threads that come and go, helpers, lost passes, shared counters."""
from dataclasses import replace

import pytest
from pytest import approx

from made_up import PASSES, job, write_pass, write_run
from reporting import has_words

pytest_plugins = ["reporting"]

PLAN = [PASSES[1], PASSES[2], PASSES[3]]


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


def total(rows, event):
    return sum(row.counts[event] for row in rows)


def test_a_thread_that_a_pass_lacks_is_listed_and_has_no_values_there(report, run):
    rows = job(1, 3)
    write_run(run, rows, PLAN)
    write_pass(run, 3, rows[:2], PLAN)
    values = report.values(run)
    assert "l1_busy" in values.row(0, 1) and "l1_busy" not in values.row(0, 2)
    assert values.numbers(0, 2)["instructions"] == rows[2].counts["EFFECTIVE_INST_SPEC"]
    assert values.numbers(0)["pipeline.fp_a"] == approx(
        100 * total(rows[:2], "FLA_VAL") / total(rows[:2], "CPU_CYCLES"))
    assert has_words(report.warnings(run), "thread 2", "pass 3")


def test_threads_are_joined_by_creator_not_by_order_of_creation(report, run):
    """Threads 1 and 2 each start a child, and in the second pass the other child comes first."""
    rows = job(1, 5)
    rows[3].cells, rows[4].cells = {"creator": 1, "ordinal": 0}, {"creator": 2, "ordinal": 0}
    expected = report.csv(write_run(run, rows, PLAN))
    write_pass(run, 2, rows[:3] + [replace(rows[4], thread=3), replace(rows[3], thread=4)], PLAN)
    assert [line for line in report.csv(run).splitlines() if ",event." not in line] == [
        line for line in expected.splitlines() if ",event." not in line]


def test_threads_are_numbered_as_openmp_numbers_them(report, run):
    rows = job(1, 3)
    for row, number in zip(rows, (0, 2, 1)):
        row.cells = {"omp": number}
    values = report.values(write_run(run, rows, PLAN))
    assert values.numbers(0, 1)["cycles"] == rows[2].counts["CPU_CYCLES"]


def test_a_helper_comes_last_and_stays_out_of_the_balance_and_the_mean_bands(report, run, tmp_path):
    shell, *workers = job(1, 3)
    shell = replace(shell.but(cpu_ns=10**6, elapsed_ns=10**9), cells={"role": "helper"})
    values = report.values(write_run(run, [shell, *workers], PLAN))
    alone = report.values(write_run(
        tmp_path / "alone", [replace(row, thread=row.thread - 1) for row in workers], PLAN))
    assert [row.get("role") for row in report.json(run)["rows"]][2:] == ["worker"] * 2 + ["helper"]
    for name in ("load_balance", "instruction_balance", "cycle.load", "cycle.off_cpu", "l2_busy"):
        assert values.numbers(0)[name] == approx(alone.numbers(0)[name]), name
    assert values.numbers(0)["cpu_time"] == approx(alone.numbers(0)["cpu_time"] + .001)
    assert "load_balance" not in values.row(0, 2)
    assert not any(value.flag for value in values.row(0, 2).values())


def test_a_starter_stays_out_of_the_balance(report, run):
    rows = [row.but(cpu_ns=cpu) for row, cpu in zip(job(1, 3), (10**6, 10**9, 5 * 10**8))]
    rows[0].cells = {"role": "starter"}
    assert report.values(write_run(run, rows, [[]])).numbers(0)["load_balance"] == approx(75)


def test_without_counters_there_are_times_and_a_reason(report, run):
    row = job()[0].but(elapsed_ns=2 * 10**9, cpu_ns=15 * 10**8)
    row.cells = {"kernel_ns": 25 * 10**7}
    write_run(run, [row], [[]], {"model": "generic", "no_counters": "the machine has no PMU"})
    numbers = report.values(run).numbers(0, 0)
    expected = {"time": 2, "cpu_time": 1.5, "cycle.off_cpu": .5, "cycle.kernel": .25,
                "cycle.other": 1.25, "page_faults": 100}
    assert {name: numbers[name] for name in expected} == approx(expected)
    assert not {"cycles", "ipc", "cycle.commit", "mflops"} & set(numbers)
    assert "no PMU" in report.json(run)["not_available"]["ipc"]


@pytest.mark.parametrize("kernel_counted, counted_seconds", [(0, 1), (1, 1.5)])
def test_the_bands_divide_the_time_in_which_events_counted(report, run, kernel_counted,
                                                           counted_seconds):
    row = job()[0].but(elapsed_ns=2 * 10**9, cpu_ns=15 * 10**8)
    row.cells = {"kernel_ns": 5 * 10**8}
    write_run(run, [row], PLAN, {"parameter.kernel_counted": kernel_counted})
    numbers = report.values(run).numbers(0, 0)
    assert numbers["cycle.load"] == approx(
        counted_seconds * row.counts["LD_COMP_WAIT"] / row.counts["CPU_CYCLES"])
    assert numbers.get("cycle.kernel") == (None if kernel_counted else approx(.5))


def test_multiplexed_counts_are_scaled_and_say_so(report, run):
    rows = job(1, 3)
    rows[1].cells = {"enabled_ns": 10**9, "running_ns": 25 * 10**7}
    values = report.values(write_run(run, rows, PLAN[:1]))
    scaled, whole = values.row(0, 1), values.row(0, 0)
    assert scaled["instructions"].number == approx(4 * rows[1].counts["EFFECTIVE_INST_SPEC"])
    assert scaled["page_faults"].number == 101
    assert [row["instructions"].basis for row in (whole, scaled, values.row(0))] == [
        "measured", "scaled", "scaled"]
    assert (scaled["time"].basis, scaled["mips"].basis) == ("measured", "scaled")
    assert has_words(report.warnings(run), "25.0%", "scaled")


def test_counters_that_never_ran_give_no_value(report, run):
    rows = job()
    rows[1].cells = {"running_ns": 0, "EFFECTIVE_INST_SPEC": 0, "CPU_CYCLES": 0}
    values = report.values(write_run(run, rows, PLAN[:1]))
    assert "time" in values.row(0, 1)
    assert "instructions" not in values.row(0, 1) and "instructions" not in values.row(0)


def test_a_pmu_that_reads_zero_gives_no_bands(report, run):
    rows = [row.but(**dict.fromkeys(PASSES[2], 0)) for row in job()]
    numbers = report.values(write_run(run, rows, PLAN)).numbers()
    assert "ipc" in numbers and not {"cycle.commit", "cycle.load"} & set(numbers)
    assert has_words(report.warnings(run), "0INST_COMMIT", "zero")


@pytest.mark.parametrize("status", ["partial", "failed"])
def test_an_unfinished_pass_is_left_out_beside_finished_ones(report, run, status):
    write_run(run, job(), PLAN)
    write_pass(run, 3, job(), PLAN, {"status": status, "exit_status": 143})
    assert "l1_busy" not in report.values(run).row()
    assert report.json(run)["missing_passes"] == ["3"]
    assert has_words(report.warnings(run), "pass 3", status, "143")


def test_a_partial_pass_alone_is_reported_with_a_warning(report, run):
    rows = job()
    write_pass(run, 1, rows, PLAN, {"status": "partial", "exit_status": 143})
    assert report.values(run).numbers()["instructions"] == total(rows, "EFFECTIVE_INST_SPEC")
    assert report.json(run)["passes"][0]["status"] == "partial"
    assert has_words(report.warnings(run), "pass 1", "partial")


def test_counts_without_their_info_file_are_left_out(report, run):
    (write_run(run, job(), PLAN) / "pass03-rank0.info.csv").unlink()
    assert "l1_busy" not in report.values(run).row()
    assert has_words(report.warnings(run), "pass03-rank0.counts.csv", "pass 3 is missing")


@pytest.mark.parametrize("lost_pass, totals", [(1, ["time", "cpu_time", "instructions", "mflops"]),
                                               (3, ["l1_busy"])])
def test_a_rank_that_a_pass_lost_leaves_no_job_total(report, run, lost_pass, totals):
    for path in write_run(run, job(2, 2), PLAN).glob(f"pass0{lost_pass}-rank1.*"):
        path.unlink()
    values = report.values(run)
    assert set(totals) <= set(values.row(0))
    assert not set(totals) & (set(values.row(1)) | set(values.row()))
    assert has_words(report.warnings(run), f"pass {lost_pass}", "missing")


def test_a_rank_that_every_pass_lost_is_named(report, run):
    for path in write_run(run, job(3, 1), PLAN).glob("*-rank1.*"):
        path.unlink()
    assert has_words(report.warnings(run), "rank", "1")


def test_passes_that_agree_give_no_warning(report, run):
    assert report.json(write_run(run, job(2, 2, ("all", "solve")), PLAN))["warnings"] == []


def test_a_pass_that_did_other_work_is_caught_in_its_region(report, run):
    plan = [PASSES[1], ["EFFECTIVE_INST_SPEC", "LD_SPEC"]]
    whole, solve = job(1, 1, ("all", "solve"))
    write_run(run, [whole, solve], plan)
    more = solve.but(EFFECTIVE_INST_SPEC=solve.counts["EFFECTIVE_INST_SPEC"] * 11 // 10)
    write_pass(run, 2, [whole, more], plan)
    warning, = report.json(run)["warnings"]
    assert has_words(warning, "solve", "pass 2", "10.0%", "instructions")


@pytest.mark.parametrize("number, percent, word", [(1, 20, "cold"), (2, 6, "drift"), (2, 4, None)])
def test_drift_above_5_percent_and_a_cold_start_are_warned_of(report, run, number, percent, word):
    row = job()[0]
    write_run(run, [row], PLAN)
    write_pass(run, number, [row.but(elapsed_ns=row.counts["elapsed_ns"] * (100 + percent) // 100)],
               PLAN)
    warnings = report.warnings(run)
    assert has_words(warnings, word, f"{percent}.0%") if word else warnings == ""


def test_bands_that_overshoot_are_squeezed_marked_and_warned_of(report, run):
    row = job()[0]
    excess = row.counts["CPU_CYCLES"] // 10
    plan = [PASSES[2], PASSES[6]]
    write_run(run, [row.but(FL_COMP_WAIT=row.counts["EU_COMP_WAIT"] + excess)], plan)
    values = report.values(run).row(0, 0)
    assert values["cycle.exec.int"].number == 0
    assert values["cycle.exec.fp"].number == approx(values["cycle.exec"].number)
    assert values["cycle.exec.fp"].basis == "estimated"
    assert values["cycle_residual"].number == approx(values["cpu_time"].number / 10)
    assert has_words(report.warnings(run), "10% more", "Band residual")


def test_keys_and_columns_of_a_later_release_are_accepted(report, run):
    rows = job()
    for row in rows:
        row.cells = {"LATER_EVENT": 21}
    write_run(run, rows, PLAN[:1], {"later_key": "anything"})
    assert report.values(run).numbers()["event.LATER_EVENT"] == 42


def test_a_ratio_of_passes_with_different_threads_is_not_called_measured(report, run):
    """Three threads' misses over one thread's loads would read three times too high."""
    rows, plan = job(1, 3), [PASSES[4], PASSES[5]]
    write_run(run, rows, plan)
    write_pass(run, 2, rows[:1], plan)
    values = report.values(run)
    rate, own = values.row(0)["l1d_miss_rate"], values.row(0, 0)["l1d_miss_rate"]
    assert own.basis == "measured"
    assert rate.basis == "estimated"
