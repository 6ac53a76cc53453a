"""--one-run and --interval on a real PMU driver."""
import pytest
from test_real_pmu import GENERIC, MILLION, info, passes, reported, succeed


def test_one_run_multiplexes_every_planned_pass(a64fx, pa_report):
    reply = succeed(a64fx, "pa-collect --one-run -l brief -o run sh -c 'echo ran; exec loops 400'")
    assert reply.stdout == "ran\n"
    assert len(passes(reply)) == int(info(reply)["passes"]) > 1
    coverages = []
    for number, rows in enumerate(passes(reply), 1):
        row, = [row for row in rows if row["role"] == "worker"]
        assert all(row[event] for event in info(reply)[f"plan.{number}"].split())
        coverages.append(int(row["running_ns"]) / int(row["enabled_ns"]))
        # In QEMU a cycle is an instruction.
        assert int(row["CPU_CYCLES"]) / coverages[-1] == pytest.approx(400 * MILLION, rel=0.05)
    assert max(coverages) < 0.5
    assert sum(coverages) == pytest.approx(1, abs=0.05)
    cycles = reported(pa_report, reply, "cycles")["all"]
    assert cycles["basis"] == "scaled"
    assert float(cycles["value"]) == pytest.approx(400 * MILLION, rel=0.01)
    error = reported(pa_report, reply, "scaling_error")["all"]
    assert 0 < float(error["value"]) < 50


def test_one_run_splits_every_pass_into_intervals(a64fx):
    reply = succeed(a64fx, "pa-collect --one-run --interval 0.04 -l brief -o run loops 100")
    for rows in passes(reply):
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
