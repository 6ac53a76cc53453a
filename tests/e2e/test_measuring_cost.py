"""The collector's own cost is a band of its own, and is never blamed on the program."""
import pytest

from made_up import PASSES, Row, job, write_pass, write_run

pytest_plugins = ["reporting"]

MS = 1_000_000


def write_costly(folder, kernel=0, stopped=0, library=0, **info):
    """Of a second, 400 ms are in user code, 300 in the kernel and 300 off the CPU."""
    times = {"calls": 1, "elapsed_ns": 1000 * MS, "cpu_ns": 700 * MS}
    info = {"model": "generic", "no_counters": "none here", "one_run": 1, **info}
    counted = {"kernel_ns": 300 * MS, "run_queue_ns": 0, "measuring_kernel_ns": kernel * MS,
               "measuring_stopped_ns": stopped * MS}
    sampled = {"SAMPLES": 400, "SAMPLED_NS": 400 * MS, "SAMPLED_SYNC_NS": 0,
               "SAMPLED_COMMIT_NS": (400 - library) * MS, "SAMPLED_MEASURING_NS": library * MS}
    write_pass(folder, 1, [Row("all", 0, 0, 0, times, cells=counted)], [[], []], info)
    write_pass(folder, 2, [Row("all", 0, 0, 0, times, cells=sampled)], [[], []],
               {**info, "kind": "sampling"})
    return folder


@pytest.mark.parametrize("model", ["generic", "skylake", "zen4"])
def test_the_cost_comes_out_of_the_other_bands(report, tmp_path, model):
    values = report.values(write_costly(tmp_path / "run", 250, 280, 100, model=model))
    for row in (values.row(), values.row(0, 0)):
        expected = {"cycle.measuring": .63, "cycle.kernel": .05, "cycle.off_cpu": .02,
                    "cycle.commit": .3, "cycle.other": 0, "cycle_residual": 0, "busy_time": .35}
        assert {name: row[name].number for name in expected} == pytest.approx(expected)
        assert row["cycle.measuring"].basis == "estimated"


def test_no_finding_blames_the_program(report, tmp_path):
    def found(run):
        return {finding["id"] for finding in report.json(run)["findings"]}
    blaming = {"kernel_time", "sleep_or_io"}
    assert blaming <= found(write_costly(tmp_path / "own"))
    assert not blaming & found(write_costly(tmp_path / "ours", 290, 290))


def test_an_estimate_takes_no_more_than_there_is(report, tmp_path):
    row = report.values(write_costly(tmp_path / "run", 900, 900)).numbers()
    assert (row["cycle.measuring"], row["cycle.commit"]) == pytest.approx((.6, .4))


def test_counted_bands_make_room_for_it(report, tmp_path):
    row, = job(threads=1)
    row.cells.update(kernel_ns=200 * MS, measuring_kernel_ns=150 * MS)
    for counted in (0, 1):
        run = write_run(tmp_path / f"run{counted}", [row], [PASSES[2]],
                        {"parameter.kernel_counted": counted})
        numbers = report.values(run).numbers(0, 0)
        assert numbers["cycle.measuring"] == pytest.approx(.15)
        assert numbers["cycle_residual"] == 0
        assert numbers["load_balance"] > 95
        assert numbers.get("cycle.kernel") == (None if counted else pytest.approx(.05))


def test_a_negligible_cost_is_no_band_and_weakens_none(report, tmp_path):
    run = write_costly(tmp_path / "run", 2, 1, 1)
    row = report.values(run).row()
    assert "cycle.measuring" not in row and row["cycle.off_cpu"].basis == "measured"
    assert row["measuring_time"].number == pytest.approx(.004)
    assert "measuring" not in report.done("--format", "text", run).stdout


@pytest.mark.parametrize("cost, followed_by, option", [
    ({"library": 80, "kernel": 20}, "ptrace", "--no-waits"),
    ({"stopped": 80, "library": 20}, "ptrace", "--no-ptrace"),
    ({"kernel": 80}, "events", "--no-sampling"), ({"kernel": 20, "stopped": 20}, "ptrace", None)])
def test_a_high_cost_gets_one_warning_with_its_remedy(report, tmp_path, cost, followed_by, option):
    run = write_costly(tmp_path / "run", **cost, followed_by=followed_by)
    warnings = [text for text in report.json(run)["warnings"] if "measuring" in text]
    assert [option in text for text in warnings] == ([True] if option else [])
