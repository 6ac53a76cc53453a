"""Arrays of programs whose data is known from their source, and of a made-up run."""
import csv
import io
import json
import platform
import re
import shutil
import subprocess

import openpyxl
import pytest
from pytest import approx

from bursting import G, thread, write_bursts
from sampled import sample_fixture  # noqa: F401
from sampled import way_named

pytest_plugins = ["reporting"]

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 is decoded")


def table(report, folder, *words):
    return list(csv.DictReader(io.StringIO(report.csv("--table", "arrays", folder, *words))))


def build(repo, folder, compiler, name, *flags):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    source = repo / "tests/arrays" / name
    subprocess.run([compiler, "-O2", "-g", *flags, source, "-o", "made"], check=True, cwd=folder)
    return folder / "made", source


def marked_lines(source):
    """The names in a comment at the end of a line, each with that line's number."""
    return {name: number for number, line in enumerate(source.read_text().splitlines(), 1)
            for mark in re.findall(r"\S +(?:/\*|!) ([a-z ]+?)(?: \*/)?$", line)
            for name in mark.split()}


def sample_arrays(sample, report, program):
    if "libdw             yes" not in sample("--doctor").stdout:
        pytest.skip("pa-collect was built without libdw")
    way = way_named(sample, "perf")
    sample(*way.options, program, deny=way.deny)
    return [row for row in table(report, sample.folder)
            if float(row["seconds"]) > .01 and row["array"] != "places"]


@on_x86
@pytest.mark.alone
def test_each_kind_of_data_is_named_by_its_own_line(sample, report, repo, tmp_path):
    """`second` has the addresses of `first`, and only a forked child uses `kept`."""
    program, source = build(repo, tmp_path, "gcc", "kinds.c")
    rows = sample_arrays(sample, report, program)
    lines = marked_lines(source)
    expected = {"table": "global", "first": "heap", "second": "heap", "kept": "heap",
                "pages": "mapped", "nodes": "nodes", "local": "stack"}
    hot = {int(row["line"]): row for row in rows if row["line"]}
    assert {line: row["kind"] for line, row in hot.items()} == {
        lines[name]: kind for name, kind in expected.items()}
    for name in expected.keys() - {"nodes"}:
        assert hot[lines[name]]["array"] == ("store.kept" if name == "kept" else name)
        assert int(hot[lines[name]]["bytes"]) == (1 << 20 if name == "local" else 1 << 22)
    assert hot[lines["nodes"]]["array"] == f"kinds.c:{lines['nodes']}"


@on_x86
@pytest.mark.alone
def test_containers_are_named_by_their_variables(sample, report, repo, tmp_path):
    program, source = build(repo, tmp_path, "g++", "containers.cpp")
    rows = sample_arrays(sample, report, program)
    assert {row["array"]: int(row["line"]) for row in rows
            if row["kind"] == "heap"} == marked_lines(source)


def watched(pa_collect, *command):
    library = pa_collect.parent.parent / "lib/cyclebook/libpa-wait.so"
    return subprocess.run(command, env={"LD_PRELOAD": str(library)}).returncode


@on_x86
@pytest.mark.parametrize("flags", [(), ("-fno-plt",), ("-no-pie", "-fno-pie")])
def test_watching_allocations_changes_nothing(pa_collect, repo, tmp_path, flags):
    program, _ = build(repo, tmp_path, "gcc", "unchanged.c", *flags)
    assert watched(pa_collect, program) == 0


@on_x86
def test_allocating_does_not_call_the_programs_own_clock(pa_collect, repo, tmp_path):
    program, _ = build(repo, tmp_path, "gcc", "own_clock.c", "-rdynamic")
    assert watched(pa_collect, program) == 0


@on_x86
@pytest.mark.parametrize("kept_by", ["deep binding", "versions"])
def test_code_stays_with_the_allocator_that_the_loader_gives_it(pa_collect, repo, tmp_path,
                                                                kept_by):
    def part(name, *flags):
        made, _ = build(repo, tmp_path, "gcc", "two_allocators.c", "-Wl,-z,lazy", *flags)
        return made.rename(tmp_path / name)

    (tmp_path / "map").write_text(f"{'OWN' * (kept_by == 'versions')} {{ global: *; }};")
    allocator = part("second.so", "-DALLOCATOR", "-shared", "-fPIC", "-Wl,--version-script,map")
    command = [part("program", "-Wl,--no-as-needed", allocator, "-ldl")]
    if kept_by == "deep binding":
        command.append(part("plugin.so", "-DPLUGIN", "-shared", "-fPIC"))
    assert watched(pa_collect, *command) == subprocess.run(command, env={}).returncode == 0


PLACE = {"object": "/home/user/solve", "function": "solve", "file": "/home/user/solve.c"}
# Address, seconds, stride, and how many samples showed each array; "" is data with no name.
ACCESSES = [("0x10", 6, 16000, {0: 30, 1: 10, "": 20}), ("0x14", 3, 8, {1: 50}),
            ("0x18", 1, 8, {2: 1})]


def made_up_tables():
    array = {"kind": "heap", "name": "", "function": "main", "file": "/home/user/main.c",
             "bytes": 1 << 20, "blocks": 1}
    return {
        "code": [{**PLACE, "address": address, "inlined": "", "line": 9, "instruction": "",
                  "loop": "", "fp_ops": 0, "vector_bits": 0, "load_bytes": 8, "store_bytes": 0,
                  "always_runs": "", "stride_bytes": stride} for address, _, stride, _ in ACCESSES],
        "samples": [{**PLACE, "region": "all", "thread": 0, "cpu": 0, "time_ns": 0,
                     "address": address, "samples": 1000 * seconds, "weight_ns": seconds * G,
                     "band": "cycle.load"} for address, seconds, _, _ in ACCESSES],
        "arrays": [{**array, "array": number, "name": name, "line": 18 + number}
                   for number, name in enumerate(["grid", "", "rare"])],
        "accesses": [{"region": "all", "object": PLACE["object"], "address": address,
                      "array": array, "samples": samples, "false_sharing": .5 * (array == 0),
                      "true_sharing": 0, "span_bytes": ""}
                     for address, _, _, seen in ACCESSES for array, samples in seen.items()]}


@pytest.fixture(name="run")
def run_fixture(tmp_path):
    return lambda tables: write_bursts(tmp_path / "run", {"region": "all", **thread(seconds=10)},
                                       tables=tables)


def test_an_instructions_time_is_divided_among_its_arrays(report, run):
    """One sample cannot speak for a thousand, so `rare` gets no time."""
    rows = table(report, run(made_up_tables()))
    assert [(row["array"], float(row["seconds"]), row["pattern"], row["stride_bytes"],
             float(row["false_sharing_seconds"])) for row in rows] == [
        ("main.c:19", approx(4), "sequential", "8", 0),
        ("grid", approx(3), "strided", "16000", approx(1.5))]


def test_json_and_the_workbook_have_the_arrays_and_can_hide_their_folders(pa_report, run, tmp_path):
    subprocess.run([pa_report, "--anonymous", run(made_up_tables()), "-o", tmp_path / "a.json",
                    "-o", tmp_path / "a.xlsx"], check=True)
    arrays = json.loads((tmp_path / "a.json").read_text())["runs"][0]["arrays"]
    assert [(row["array"], row["file"]) for row in arrays] == [
        ("main.c:19", "main.c"), ("grid", "main.c")]
    rows = openpyxl.load_workbook(tmp_path / "a.xlsx")["Arrays"].iter_rows(values_only=True)
    assert ("grid", "main.c:18", 1 << 20, 3, 30, "stride 16000 B") in [row[:6] for row in rows]


@pytest.mark.parametrize("name, column, value", [
    ("accesses", "array", 3), ("accesses", "false_sharing", 2), ("arrays", "array", 7)])
def test_a_damaged_table_is_refused_with_its_line(pa_report, run, name, column, value):
    tables = made_up_tables()
    tables[name][0][column] = value
    result = subprocess.run([pa_report, "--table", "arrays", run(tables)], capture_output=True,
                            text=True)
    assert result.returncode == 1 and f"{name}.csv:2: " in result.stderr
