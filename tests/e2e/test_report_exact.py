"""What the report makes of the exact pass's columns, on made-up counts."""
import pytest

from test_job_report import write_pass
from test_models_x86 import G, run_folder

pytest_plugins = ["reporting"]

MODELS = ["generic", "zen3", "skylake"]
# Every second load misses L1D, which is four times the rate of a sweep.
LOADS = {"EXACT_INSTRUCTIONS": 4 * G, "EXACT_LOAD_STORES": G, "EXACT_SIMD_LOAD_STORES": 0,
         "SIM_L1D_MISSES": G // 2}


@pytest.fixture(name="folder")
def folder_fixture(tmp_path):
    """Two seconds, of which 80% wait for loads."""
    def write(counts, model="generic"):
        run = run_folder(tmp_path / "run", model, {}, samples={"COMMIT": .2, "LOAD": .8})
        write_pass(run, 3, 0, [{"thread": 0, **LOADS, **counts}], model=model, kind="exact")
        return run
    return write


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("more, lines", [({}, 1000), ({"SIM_LLC_WRITE_BACKS": 400}, 1400)])
def test_traffic_has_the_write_backs_where_they_were_simulated(report, folder, model, more, lines):
    run = folder({"SIM_L2_MISSES": 3000, "SIM_LLC_MISSES": 1000, **more}, model)
    row = report.values(run).row()
    assert [(row[name].number, row[name].basis) for name in ("l2_misses", "llc_misses", "mem_bytes")
            ] == [(3000, "simulated"), (1000, "simulated"), (64 * lines, "simulated")]


@pytest.mark.parametrize("model", MODELS)
def test_each_miss_that_was_not_simulated_names_the_option(report, folder, model):
    empty = {f"SIM_{name}_MISSES": "" for name in ("L1I", "L1D", "L2", "LLC", "BRANCH")}
    reasons = report.json(folder({"EXACT_MIX_BRANCH": G, **empty}, model))["not_available"]
    for metric in ("l1i_miss_rate", "l1d_miss_rate", "l2_miss_rate", "llc_miss_rate",
                   "branch_miss_rate", "mem_bytes", "mem_throughput"):
        assert "-l detail --exact always" in reasons[metric], metric


def test_active_lanes_are_given_only_where_one_was_masked(report, folder):
    run = folder({"EXACT_FP_OPS": 3 * G, "EXACT_FP_IDLE_OPS": 5 * G})
    assert report.values(run).row()["fp_active_lanes"].number == 37.5
    assert "idle_lanes" in report.csv("--table", "findings", run)
    run = folder({"EXACT_FP_OPS": 3 * G, "EXACT_FP_IDLE_OPS": 0})
    assert "No mask" in report.json(run)["not_available"]["fp_active_lanes"]


@pytest.mark.parametrize("l2_misses, finding", [(G // 100, "cache_thrashing"),
                                                (G // 2, "strided_access")])
def test_without_the_last_level_no_finding_blames_memory(report, folder, l2_misses, finding):
    found = {each["id"] for each in report.json(folder({"SIM_L2_MISSES": l2_misses}))["findings"]}
    assert found == {finding}
