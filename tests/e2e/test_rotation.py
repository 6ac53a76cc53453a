"""Groups of counters that take turns in one run. The counts are made up, and their truth known."""
import random
import shlex

import openpyxl
import pytest

from made_up import PASSES, write_pass, write_text, Row
from rotating import (MS, SHAPES, TURN_NS, USUAL, WORK, Phase, Thread, kind_of_work, program,
                      write_rotation)

pytest_plugins = ["reporting"]

BRIEF = [PASSES[number] for number in range(1, 6)]
PAIRS = [[WORK, "LD_SPEC"], [WORK, "ST_SPEC"], [WORK, "FP_SPEC"], [WORK, "BR_PRED"]]
RERUN = "pa-collect --rerun -l detail -- ./solver --made-up"


def steady(ms, **options):
    return Thread([Phase(round(ms * MS))], **options)


def top_bands(numbers):
    return {name: value for name, value in numbers.items()
            if name.startswith("cycle.") and name.count(".") == 1}


def test_counts_are_scaled_with_their_coverage_and_an_error(report, tmp_path):
    thread = steady(2000)
    run = write_rotation(tmp_path / "run", [thread], BRIEF)
    for row in (report.values(run).row(), report.values(run).row(0, 0)):
        assert row["l1d_misses"].basis == row["cycle.load"].basis == "scaled"
        assert row["l1d_misses"].number == pytest.approx(thread.truth("L1D_CACHE_REFILL"))
        assert row["scaling_coverage"].number == pytest.approx(20)
        assert row["coverage.LD_SPEC"].number == pytest.approx(20)
        assert row["scaling_error"].number == pytest.approx(100 * (.8 / 100) ** .5, rel=.01)
        assert sum(top_bands({n: v.number for n, v in row.items()}).values()) == pytest.approx(2)
    assert report.warnings(run) == ""
    text = " ".join(report.done("--format", "text", run).stdout.split())
    assert "one run" in text and "coverage of 20% and an error of about 9%" in text


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("groups, turns", [(2, 25), (4, 6), (4, 60)])
def test_the_error_holds_the_truth_nine_times_in_ten(report, tmp_path, shape, groups, turns):
    chance = random.Random(7)
    threads = [Thread(program(shape, groups * turns * TURN_NS, groups, chance),
                      start_ns=chance.randrange(groups * TURN_NS)) for _ in range(100)]
    values = report.values(write_rotation(tmp_path / "run", threads, PAIRS[:groups]))
    held = []
    for number, thread in enumerate(threads):
        row = values.numbers(0, number)
        held += [abs(row[f"event.{event}"] - thread.truth(event))
                 <= row[f"event.{event}"] * row["scaling_error"] / 100
                 for _, event in PAIRS[:groups] if f"event.{event}" in row]
    assert len(held) >= 70 * groups
    assert sum(held) >= .9 * len(held)


def phase_for_each_group(plan, rounds=50):
    """Each group sees another kind of work, and the last spends half of its turn in the kernel."""
    chance = random.Random(3)
    kinds = [kind_of_work(chance) for _ in plan]
    one = [*(Phase(TURN_NS, kind) for kind in kinds[:-1]), Phase(TURN_NS // 2, kinds[-1]),
           Phase(TURN_NS // 2, in_kernel=True)]
    return Thread(one * rounds), kinds


def test_a_ratio_is_formed_within_its_group(report, tmp_path):
    plan = [[WORK, "BR_MIS_PRED", "LD_SPEC", "ST_SPEC"], [WORK, "0INST_COMMIT", "BR_PRED"],
            [WORK, "BR_MIS_PRED", "BR_PRED", "BR_COMP_WAIT"]]
    thread, (_, _, third) = phase_for_each_group(plan)
    run = write_rotation(tmp_path / "run", [thread], plan)
    model = write_text(tmp_path / "mine.yaml", """format: cyclebook-model 1
extends: a64fx
metrics: {wide: {unit: ratio}}
formulas: {wide: BR_MIS_PRED / BR_PRED + 0 * (LD_SPEC + ST_SPEC)}
""")
    row = report.values("--model", model, run).numbers(0, 0)
    rate = third["BR_MIS_PRED"] / third["BR_PRED"]
    assert (row["branch_miss_rate"], row["wide"]) == pytest.approx((100 * rate, rate), rel=1e-3)
    # The model divides this band's event by the cycles of another group.
    assert row["cycle.branch"] == pytest.approx(.5 * third["BR_COMP_WAIT"], rel=1e-3)
    assert "saw different phases" in report.warnings(run)


def test_what_every_group_counts_is_whole(report, tmp_path):
    thread, _ = phase_for_each_group(PAIRS)
    row = report.values(write_rotation(tmp_path / "run", [thread], PAIRS)).numbers()
    assert row["instructions"] == pytest.approx(thread.truth(WORK), rel=1e-6)
    assert row["ipc"] == pytest.approx(thread.truth(WORK) / thread.truth("CPU_CYCLES"), rel=1e-6)


def test_groups_are_not_compared_as_runs(report, tmp_path):
    thread, _ = phase_for_each_group(PAIRS)
    run = write_rotation(tmp_path / "run", [thread], PAIRS)
    assert "pass" not in report.warnings(run)
    faster = write_rotation(tmp_path / "faster", [steady(790)], PAIRS)
    assert "noise is unknown" in " ".join(
        report.done("--format", "text", "--compare", run, faster).stdout.split())


def test_a_short_region_is_not_available_and_gets_the_command(report, tmp_path):
    run = write_rotation(tmp_path / "run", [steady(2000), steady(30, region="setup")], BRIEF)
    row = report.values(run).numbers(region="setup")
    assert not {"l1d_misses", "mflops", "cycle.load", "scaling_error"} & set(row)
    assert row["cycles"] == pytest.approx(60e6)
    assert sum(top_bands(row).values()) == pytest.approx(.03)
    said = report.done("-o", "out.xlsx", run).stderr
    assert "region 'setup': too short" in said and f"{RERUN}\n" in said
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    for sheet in ("Summary", "Quality"):
        assert any(str(cell.value).endswith(RERUN) for row in book[sheet] for cell in row)


def test_groups_that_had_no_turn_are_not_dead_counters(report, tmp_path):
    run = write_rotation(tmp_path / "run", [steady(1)], BRIEF)
    assert "virtual" not in report.warnings(run)
    assert report.json(run)["not_available"]["l1d_misses"].endswith(RERUN)


def test_short_intervals_are_not_available(report, tmp_path):
    parts = [steady(20, cells={"interval_ns": 20 * MS * end}) for end in range(1, 51)]
    run = write_rotation(tmp_path / "run", [steady(1000), *parts], BRIEF)
    assert {row["interval"] for row in report.json(run)["rows"]
            if "mflops" in row["values"]} == {"all"}
    assert "most intervals: too short" in report.warnings(run)


@pytest.mark.parametrize("plan", [BRIEF, BRIEF[:1]], ids=["in turns", "one group"])
def test_a_few_uncounted_threads_are_scaled_over(report, tmp_path, plan):
    tiny = [steady(.5, late_ns=MS) for _ in range(200)]
    shell = steady(10, late_ns=9 * MS, cells={"role": "helper"})
    threads = [steady(2000), steady(2000), *tiny, shell]
    values = report.values(write_rotation(tmp_path / "run", threads, plan))
    for row in (values.row(), values.row(0)):
        assert row["event.L2D_CACHE_WB"].basis == "scaled"
        assert row["event.L2D_CACHE_WB"].number == pytest.approx(
            sum(thread.truth("L2D_CACHE_WB") for thread in threads), rel=1e-5)
        assert row["scaling_error"].number >= 100 * 110 / 4110
    assert "instructions" not in values.row(0, 2)
    assert values.numbers(0, 1)["instruction_balance"] == pytest.approx(100)
    assert sum(top_bands(values.numbers()).values()) == pytest.approx(2)


def test_a_core_groups_event_is_that_of_the_long_threads(report, tmp_path):
    threads = [steady(2000), steady(2000), *(steady(10) for _ in range(10))]
    row = report.values(write_rotation(tmp_path / "run", threads, BRIEF)).numbers()
    assert row["l2_busy"] == pytest.approx(100 * USUAL["L2_PIPE_VAL"] / 2)
    assert row["event.L2_PIPE_VAL"] == pytest.approx(threads[0].truth("L2_PIPE_VAL"))


def test_many_short_threads_leave_the_totals_not_available(report, tmp_path):
    run = write_rotation(tmp_path / "run", [steady(1000), *(steady(10) for _ in range(50))], BRIEF)
    values = report.values(run)
    assert {"l1d_misses", "cycle.load"} <= set(values.row(0, 0)) - set(values.row())
    assert sum(top_bands(values.numbers()).values()) == pytest.approx(1)
    assert "region 'all': too short" in report.warnings(run)


def test_time_before_the_counters_came_is_in_the_error(report, tmp_path):
    threads = [steady(4000, late_ns=late * MS) for late in (0, 1200, 3000)]
    values = report.values(write_rotation(tmp_path / "run", threads, BRIEF))
    assert values.numbers(0, 1)["scaling_error"] > 30 + values.numbers(0, 0)["scaling_error"]
    assert values.numbers(0, 1)["cycles"] == pytest.approx(8e9)
    assert "cycles" not in values.row(0, 2)


def test_a_run_that_failed_keeps_all_its_groups(report, tmp_path):
    run = write_rotation(tmp_path / "run", [steady(2000)], BRIEF,
                         {"status": "failed", "exit_status": 3})
    assert "mix.load" in report.values(run).row()
    assert report.warnings(run).count("failed") == 1


@pytest.mark.parametrize("turn_ns, is_short", [("", False), (10 * MS, True)])
def test_the_length_of_a_turn_decides_what_is_short(report, tmp_path, turn_ns, is_short):
    run = write_rotation(tmp_path / "run", [steady(100)], BRIEF, {"turn_ns": turn_ns})
    assert ("mflops" not in report.values(run).row()) == is_short


def test_a_turn_of_no_length_is_refused(report, tmp_path):
    run = write_rotation(tmp_path / "run", [steady(100)], BRIEF, {"turn_ns": 0})
    assert "turn_ns" in report.refusal(run)


def test_a_short_thread_gets_its_bands_from_samples(report, tmp_path):
    plan = [["CYCLES_RETIRING_1"], ["CYCLE_ACTIVITY.STALLS_MEM_ANY"]]
    rates = {"CPU_CYCLES": 1, plan[0][0]: .9, plan[1][0]: .1}
    info = {"model": "skylake", "one_run": 1}
    run = write_rotation(tmp_path / "run", [Thread([Phase(20 * MS, rates)])], plan, info)
    sampled = {"SAMPLES": 100, "SAMPLED_NS": 20 * MS, "SAMPLED_SYNC_NS": 0,
               "SAMPLED_COMMIT_NS": 5 * MS, "SAMPLED_LOAD_NS": 15 * MS}
    times = {"calls": 1, "elapsed_ns": 20 * MS, "cpu_ns": 20 * MS}
    write_pass(run, 3, [Row("all", 0, 0, 0, times, cells=sampled)], [*plan, []],
               {**info, "kind": "sampling"})
    for row in (report.values(run).row(), report.values(run).row(0, 0)):
        assert row["share.cycle.load"].number == pytest.approx(75)
        assert row["share.cycle.load"].basis == "estimated"


@pytest.mark.parametrize("spin_ms, useful, basis", [(0, 1, "scaled"), (100, .95, "estimated"),
                                                    (1000, None, None)])
def test_spinning_does_not_pass_for_work(report, tmp_path, spin_ms, useful, basis):
    threads = [steady(2000, cells={"wait_cpu_ns": ms * MS, "barrier_wait_ns": ms * MS,
                                   "barrier_calls": 1}) for ms in (0, spin_ms)]
    run = write_rotation(tmp_path / "run", threads, PAIRS)
    values = report.values(run)
    if useful:
        value = values.row(0, 1)["useful_instructions"]
        assert value.number == pytest.approx(useful * threads[1].truth(WORK))
        assert value.basis == basis
    else:
        for name in ("useful_instructions", "instruction_balance"):
            assert "--rerun" in report.json(run)["not_available"][name]


def test_without_counters_it_says_once_how_to_get_more(report, tmp_path):
    times = {"calls": 1, "elapsed_ns": 10**9, "cpu_ns": 10**9}
    write_pass(tmp_path / "my run", 1, [Row("all", 0, 0, 0, times)], [[]],
               {"one_run": 1, "model": "generic", "no_counters": "a virtual machine",
                "command": "./solver 'a b'", "bind": 1})
    said = report.done("-o", "out.xlsx", "my run").stderr
    assert said.count("pa-collect") == 1
    assert not {"SIMD", "Cache"} & set(openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames)
    assert shlex.split(said[said.index("pa-collect"):].splitlines()[0]) == [
        "pa-collect", "-o", "my run", "--resume", "--exact", "always", "-l", "detail", "--bind",
        "--", "./solver", "a b"]
    shared = report.done("--anonymous", "--format", "json", "my run").stdout
    assert "-o FOLDER" in shared and "my run" not in shared and "a b" not in shared
