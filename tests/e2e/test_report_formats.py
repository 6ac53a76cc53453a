"""What later releases must keep: the frozen samples, the columns and keys, the metric names."""
import hashlib
import io
import json

import openpyxl
import pandas
import pytest
from pytest import approx

from made_up import job, write_fapp
from workbook import Grid, charts_of

pytest_plugins = ["reporting"]

PROMISED_UNITS = {
    "s": "time cpu_time cycle.commit cycle.commit.1 cycle.commit.2 cycle.commit.3 cycle.commit.4 "
         "cycle.commit.other cycle.load cycle.load.l1 cycle.load.l1.int cycle.load.l1.fp "
         "cycle.load.l2 cycle.load.l2.int cycle.load.l2.fp cycle.load.mem cycle.load.mem.int "
         "cycle.load.mem.fp cycle.load.prefetch_port cycle.load.other cycle.exec cycle.exec.int "
         "cycle.exec.fp cycle.store cycle.branch cycle.fetch cycle.sync cycle.off_cpu cycle.idle "
         "cycle.other",
    "count": "calls cycles instructions fp_ops fp_ops_dp fp_ops_sp int_ops load_stores l1d_misses "
             "l2_misses mix.load mix.load.gather mix.store mix.store.scatter mix.fp mix.fp.fma "
             "mix.int mix.prefetch mix.branch mix.permute mix.other",
    "%": "fp_peak_ratio l1_busy l2_busy mem_busy simd_rate simd_fp_rate simd_int_rate "
         "simd_load_store_rate fp_active_lanes l1i_miss_rate l1d_miss_rate l1d_miss_demand "
         "l1d_miss_hwpf l1d_miss_swpf l2_miss_rate l2_miss_demand l2_miss_pf l1_dtlb_miss_rate "
         "l2_dtlb_miss_rate branch_miss_rate load_balance instruction_balance",
    "ratio": "ipc ipc_useful cpi", "GB/s": "l2_throughput mem_throughput", "B": "mem_bytes",
    "MIPS": "mips", "MFLOPS": "mflops mflops_dp", "MINOPS": "minops", "W": "power_core"}


@pytest.fixture
def frozen(repo):
    return repo / "fixtures/frozen"


@pytest.fixture
def stencil(repo):
    return repo / "fixtures/stencil"


def assert_has(numbers, expected):
    assert {name: numbers.get(name) for name in expected} == approx(expected, rel=1e-12)


def test_the_frozen_samples_are_as_released(frozen):
    paths = sorted([*frozen.glob("*-format-1.yaml"), *frozen.glob("run-format-1/*")])
    assert hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest() == (
        "9a054aa91a1eaf44a743aea4a817d0699e00d4df68c77a12b14ad67feca15eca")


def test_run_folder_format_1(report, frozen):
    """Worked out by hand. The threads' counts stand as 4 : 3 in rank 0, and 3 : 2 in rank 1."""
    values = report.values(frozen / "run-format-1")
    assert_has(values.numbers(0, 0, "solve"), {
        "time": 1, "cpu_time": .8, "calls": 10, "clock": 2, "ipc": .75, "mflops": 2000,
        "l1d_miss_rate": 2, "page_faults": 100, "cycle.commit": .2, "cycle.commit.1": .1,
        "cycle.load": .3, "cycle.load.prefetch_port": .02, "cycle.exec": .1, "cycle.store": .02,
        "cycle.sync": .08, "cycle.fetch": .04, "cycle.other": .06, "cycle.kernel": 0,
        "cycle.off_cpu": .2})
    assert_has(values.numbers(1, "all", "solve"), {
        "time": .75, "cpu_time": 1, "instructions": 15e8, "cycle.load": .1875, "cycle.idle": .125})
    assert_has(values.numbers(), {"time": 2, "fp_ops": 12e9, "mflops": 6000, "cycle.idle": .5})
    assert report.json(frozen / "run-format-1")["warnings"] == []


def test_run_folder_format_1_with_its_tables(report, frozen):
    """The counts follow from sums.c, and the times stand in the folder's first pass."""
    folder = frozen / "run-format-1-tables"
    content = b"".join(path.read_bytes() for path in sorted(folder.iterdir()))
    assert hashlib.sha256(content).hexdigest() == (
        "db6172787cc9f09234ffeae0101e193327043b9ac4035468a4b88d47def5b297")
    values = report.values(folder)
    assert_has(values.numbers(0, 0, "step"), {
        "time": .21718294, "calls": 4, "call_time_max": .072193761, "fp_ops": 12e7, "samples": 188})
    assert_has(values.numbers(0, 1, "solve"), {
        "fp_ops": 4e7, "barrier_wait_calls": 4, "cycle.sync": .114737764})

    def first(table, query):
        text = report.csv("--table", table, folder)
        return pandas.read_csv(io.StringIO(text)).query(query).iloc[0]
    spot = first("hotspots", "by == 'line'")
    assert (spot.line, spot.instructions, spot.band) == (15, 16e7, "cycle.exec.fp")
    assert first("waits", "routine == 'omp barrier'").calls == 8


def test_model_format_1(report, frozen):
    arguments = ["--model", frozen / "model-format-1.yaml", frozen / "run-format-1"]
    values = report.values(*arguments)
    assert_has(values.numbers(0, "all", "solve"), {
        "fp_peak_ratio": 100 * 5 / (4 * 16), "sample_intensity": 5 / 64, "sample_most_loads": 3e8,
        "sample_guess": 3, "access.read": 5.25e8, "access.other": 1.75e8, "share.access.read": 75,
        "sample_step": None})
    guess = values.row(0, 0)["sample_guess"]
    assert (guess.number, guess.basis) == (-2, "estimated")
    assert report.json(*arguments)["not_available"]["sample_uncounted"] == "No event counts it."


def test_thresholds_format_1(report, frozen):
    values = report.values("--thresholds", frozen / "thresholds-format-1.yaml",
                           frozen / "run-format-1")
    assert [[values.row(*key, "solve")[name].flag
             for name in ("ipc", "l1d_miss_rate", "share.cycle.load")]
            for key in [(0, 0), (0, "all"), ("all", "all"), (1, 1)]] == [
        ["low", "high", ""], ["", "high", ""], ["low", "high", ""], ["", "", ""]]


def test_template_format_1(report, frozen, tmp_path):
    report.done("-o", "run.xlsx", "--template", frozen / "template-format-1.yaml",
                frozen / "run-format-1")
    book = openpyxl.load_workbook(tmp_path / "run.xlsx")
    assert [sheet.title for sheet in book if sheet.sheet_state == "visible"] == [
        "Front", "Mine", "Limits", "Checks", "Raw", "Terms"]
    grid = Grid(book["Mine"])
    assert [grid.cell(("solve", "0", "0"), title).value
            for title in ("FP rate", "Load wait", "Page faults")] == approx([2000, .3, 100])
    assert charts_of(book["Front"]) and charts_of(book["Mine"])


def test_the_csv_columns_and_the_promised_metrics(report, stencil):
    table = pandas.read_csv(io.StringIO(report.csv(stencil)), keep_default_na=False)
    assert ",".join(table) == (
        "run,region,process,thread,interval,metric,value,unit,basis,flag,error")
    assert table.value.dtype == float and "" not in set(table.unit)
    assert [set(table[name]) for name in ("run", "region", "process", "thread", "interval")] == [
        {"stencil"}, {"all", "sweep:1"}, {"all", "0", "1"}, {"all", "0", "1", "2", "3"}, {"all"}]
    units = dict(zip(table.metric, table.unit))
    promised = {name: unit for unit, names in PROMISED_UNITS.items() for name in names.split()}
    assert {name: units.get(name) for name in promised} == promised
    assert report.csv("--table", "groups", stencil).startswith(
        "run,region,node,group,interval,metric,value,unit,basis,flag,error\n")


def test_the_json_keys_and_that_it_carries_what_the_csv_does(report, stencil):
    document = json.loads(report.done("--format", "json", stencil).stdout)
    assert (document["format"], document["format_version"]) == ("cyclebook-report", 1)
    run, = document["runs"]
    assert set(run) >= {"run", "facts", "model", "parameters", "not_available", "warnings",
                        "remarks", "passes", "missing_passes", "rows", "groups"}
    assert (run["run"], run["model"], run["parameters"]["vector_bits"]) == ("stencil", "a64fx", 512)
    assert set(run["passes"][0]) >= {"name", "status", "started", "regions"}
    assert set(run["passes"][0]["regions"]["all"]) >= {"time", "clock", "instructions"}
    assert set(run["rows"][-1]) >= {"interval", "name", "role"}
    for key, table, outer, inner in [("rows", "values", "process", "thread"),
                                     ("groups", "groups", "node", "group")]:
        assert {(row["region"], str(row[outer]), str(row[inner])): {
            name: (value["value"], value["unit"], value["basis"], value.get("flag", ""))
            for name, value in row["values"].items()} for row in run[key]} == {
            key: {name: (value.number, value.unit, value.basis, value.flag)
                  for name, value in row.items()}
            for key, row in report.values("--table", table, stencil).rows.items()}


def test_values_have_full_precision(report, tmp_path):
    rows = [job()[0].but(EFFECTIVE_INST_SPEC=10**9, CPU_CYCLES=3 * 10**9)]
    assert report.values(write_fapp(tmp_path / "run", rows, [1])).numbers()["ipc"] == 1 / 3


def test_the_newcomers_sample_is_complete_and_sound(report, stencil):
    run = report.json(stencil)
    assert (len(run["passes"]), run["missing_passes"], run["warnings"]) == (17, [], [])
