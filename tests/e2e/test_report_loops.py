"""The loops of a made-up run: 2 s of setting up, then 8 s of a triad in a nest of two loops."""
import csv
import io

import openpyxl
import pytest
from pytest import approx

from bursting import G, thread, write_bursts, write_pass
from workbook import Grid

pytest_plugins = ["reporting"]

OUTER, INNER = "0x10", "0x20"
ROWS = 1000
PLACE = {"object": "/home/user/triad", "function": "triad", "file": "/home/user/triad.c"}
# Address, loop, FP operations, vector bits, bytes loaded and stored, executions, and seconds.
CODE = [("0x8", "", 0, 0, 0, 8, G, 2), (OUTER, OUTER, 0, 0, 0, 0, ROWS, 0),
        (INNER, INNER, 0, 256, 32, 0, G, 6), ("0x24", INNER, 8, 256, 32, 0, G, 0),
        ("0x28", INNER, 0, 256, 0, 32, G, 2), ("0x2c", INNER, 0, 0, 0, 0, G, 0),
        ("0x30", OUTER, 0, 0, 0, 0, ROWS, 0)]


def made_up_tables(regions=("all",), error=.05, native_cycles=""):
    loop = {**PLACE, "address": OUTER, "parent": "", "line": 7, "entries": "",
            "throughput_cycles": "", "latency_cycles": "", "native_cycles": "",
            "footprint_bytes": ""}
    rows = [(region, *row) for region in regions for row in CODE if region == "all" or row[1]]
    return {
        "loops": [loop, {**loop, "address": INNER, "parent": OUTER, "line": 8, "entries": OUTER,
                         "throughput_cycles": 1.5, "latency_cycles": 1,
                         "native_cycles": native_cycles}],
        "code": [{**PLACE, "address": address, "inlined": "", "line": 9 if loop else 3,
                  "instruction": "", "loop": loop, "fp_ops": ops, "vector_bits": bits,
                  "load_bytes": loaded, "store_bytes": stored,
                  "always_runs": 1 if loop == INNER else "",
                  "stride_bytes": 32 if address == "0x28" else ""}
                 for address, loop, ops, bits, loaded, stored, _, _ in CODE],
        "samples": [{**PLACE, "region": region, "thread": 0, "cpu": 0, "time_ns": 0,
                     "address": address, "samples": 1000 * seconds, "weight_ns": seconds * G,
                     "band": "cycle.store" if stored else "cycle.load"}
                    for region, address, _, _, _, _, stored, _, seconds in rows if seconds],
        "bursts": [{**PLACE, "region": region, "address": address, "executions": count,
                    "error": error, "l1d_misses": count * (loaded + stored) // 64,
                    "l2_misses": "", "memory_bytes": count * (loaded + 2 * stored),
                    "stride_bytes": 4096 if address == INNER else ""}
                   for region, address, _, _, _, loaded, stored, count, _ in rows]}


@pytest.fixture(name="run")
def run_fixture(tmp_path):
    def write(tables, regions=("all",), exact=False):
        rows = [{"region": region, **thread(seconds=10 if region == "all" else 8)}
                for region in regions]
        folder = write_bursts(tmp_path / "run", *rows, tables=tables)
        if exact:
            write_pass(folder, 3, "exact", [{"thread": 0, "EXACT_FP_OPS": 8 * G}], {"executed": [
                {**PLACE, "line": "", "address": row[0], "executions": row[6]} for row in CODE]})
        return folder
    return write


def without_bursts(**options):
    return {name: rows for name, rows in made_up_tables(**options).items() if name != "bursts"}


def loops(report, *arguments, region="all"):
    rows = csv.DictReader(io.StringIO(report.csv("--table", "loops", *arguments)))
    return {row["address"]: row for row in rows if row["region"] == region}


def numbers(row, *names):
    return [float(row[name]) if row[name] else None for name in names]


def test_bursts_give_each_loop_its_work(report, run):
    folder = run(made_up_tables())
    assert report.warnings(folder) == ""
    inner, outer = (loops(report, folder)[address] for address in (INNER, OUTER))
    expected = {"seconds": 8, "share": 80, "fp_ops": 8e9, "mflops": 1000, "trip_count": 1e6,
                "cycles_per_iteration": 16, "least_cycles": 1.5, "vector_bits": 256, "ipc": .25,
                "load_bytes": 64e9, "store_bytes": 32e9, "mem_throughput": 16, "l2_misses": None,
                "arithmetic_intensity": 1 / 16, "cycle.load": 75, "mflops_error": 50}
    assert numbers(inner, *expected) == approx(list(expected.values()))
    assert [inner[name] for name in ("function", "file", "line", "parent", "basis", "strides")] == [
        "triad", "/home/user/triad.c", "8", OUTER, "estimated", "32 4096 irregular"]
    assert numbers(outer, "seconds", "own_share", "fp_ops", "instructions", "iterations") == [
        8, 0, 8e9, 4e9 + 2 * ROWS, ROWS]


def test_exact_counts_win_and_bursts_still_give_the_traffic(report, run):
    inner = loops(report, run(made_up_tables(), exact=True))[INNER]
    assert inner["basis"] == "exact"
    assert numbers(inner, "fp_ops", "fp_ops_error", "mem_bytes") == approx([8e9, None, 128e9])


def test_a_region_with_all_of_a_loops_time_gets_its_exact_counts(report, run):
    regions = ("all", "solve")
    inner = loops(report, run(without_bursts(regions=regions), regions, exact=True),
                  region="solve")[INNER]
    assert (numbers(inner, "share", "fp_ops"), inner["basis"]) == ([100, 8e9], "estimated")


@pytest.mark.parametrize("native_cycles, mflops", [(20, 800), ("", None)])
def test_the_samples_alone_give_a_rate_if_they_show_the_iterations(report, run, native_cycles,
                                                                   mflops):
    found = loops(report, run(without_bursts(native_cycles=native_cycles)))
    for loop in found.values():
        assert numbers(loop, "seconds", "vector_bits", "mflops", "trip_count", "mem_bytes"
                       ) == approx([8, 256, mflops, None, None])
    assert found[INNER]["strides"] == "32 unknown"


def test_a_wide_range_leaves_the_time_and_the_static_facts(report, run):
    inner = loops(report, run(made_up_tables(error=.6)))[INNER]
    assert numbers(inner, "seconds", "least_cycles", "fp_ops", "mflops") == [8, 1.5, None, None]


def test_the_samples_rate_replaces_one_from_bursts_that_is_too_uncertain(report, run):
    inner = loops(report, run(made_up_tables(error=.6, native_cycles=20)))[INNER]
    assert numbers(inner, "mflops", "mflops_error") == approx([800, 120])


def test_accesses_that_were_not_simulated_are_not_taken_for_hits(report, run):
    tables = made_up_tables()
    tables["bursts"] = [{**row, "l1d_misses": "" if row["l1d_misses"] else 0}
                        for row in tables["bursts"]]
    assert numbers(loops(report, run(tables))[INNER], "l1d_misses", "mem_bytes") == [None, 128e9]


def test_a_filter_gives_no_counts_of_other_samples(report, run):
    inner = loops(report, "--exclude", "address=0x28-0x28", run(made_up_tables()))[INNER]
    assert numbers(inner, "seconds", "fp_ops") == [6, None]


def test_hot_spots_get_their_cpi_where_the_function_is_listed_whole(report, run):
    def line(tables):
        return next(spot for spot in report.json(run(tables))["hot_spots"] if spot["by"] == "line")
    tables = made_up_tables()
    assert [line(tables)[name] for name in ("cpi", "cpi_error")] == approx([4, .2], rel=1e-5)
    tables["code"] = [{**row, "fp_ops": ""} for row in tables["code"]]
    assert line(tables)["cpi"] is None


def test_every_output_has_the_loops(report, run, tmp_path):
    folder = run(made_up_tables())
    assert report.json(folder)["loops"][1]["values"]["mflops"] == {
        "value": approx(1000), "unit": "MFLOPS", "basis": "estimated", "error": approx(50)}
    assert "~1,000 ±5%" in report.done("--table", "loops", folder).stdout
    report.done("-o", "r.xlsx", "-o", "r.html", "-o", "r.pdf", folder)
    assert "triad.c:8" in (tmp_path / "r.html").read_text()
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    grid = Grid(book["Loops"])
    assert [(row[0].value, row[0].alignment.indent > grid.rows[0][0].alignment.indent,
             row[grid.column("FP rate")].value) for row in grid.rows
            ] == [("triad.c:7", False, approx(1000)), ("triad.c:8", True, approx(1000))]
    # The whole program reaches 80% of the roof, since setting up dilutes it.
    texts = {cell.value for row in book["Roofline"] for cell in row}
    assert {"triad.c:8", "100% of the memory roof"} <= texts and "triad.c:7" not in texts
    assert "/home/user" not in report.csv("--anonymous", "--table", "loops", folder)


@pytest.mark.parametrize("table, change, words", [
    ("loops", {"parent": INNER}, "not listed before"),
    ("loops", {"entries": "1 2 3 4 5"}, "at most"),
    ("loops", {"native_cycles": "fast"}, "not a number"), ("code", {"loop": "0x99"}, "not listed"),
    ("code", {"fp_ops": 70000}, "fp_ops"), ("bursts", {"region": "none"}, "lacks this region")])
def test_a_damaged_table_is_refused_with_its_line(report, run, table, change, words):
    tables = made_up_tables()
    tables[table][0].update(change)
    message = report.refusal(run(tables))
    assert f"{table}.csv:2" in message and words in message


def test_a_run_without_loops_says_so(report, repo):
    assert "no sampled loops" in report.refusal(
        "--table", "loops", repo / "fixtures/frozen/run-format-1-tables")
