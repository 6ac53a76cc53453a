"""--compare and --run, on made-up counts."""
import csv
import io
import json

import openpyxl
import pytest
from pytest import approx

from compared import BANDS, WORK, prose, thread, totals, write
from made_up import fapp_text, write_text
from paged import write_profiled
from reporting import has_words
from workbook import Grid, all_text, cells_at, charts_of

pytest_plugins = ["reporting"]


def everything(report, *arguments):
    """CSV, JSON's comparison, the terminal's text and the workbook, from one command."""
    text = report.done("-o", "c.csv", "-o", "c.json", "-o", "c.xlsx", "--format", "text",
                       *arguments).stdout
    folder = report.folder
    return ((folder / "c.csv").read_text(), json.loads((folder / "c.json").read_text()),
            prose(text), openpyxl.load_workbook(folder / "c.xlsx"))


def test_a_tuning_is_explained_in_every_output(report, tmp_path):
    write(tmp_path / "before", [thread(4, load=3), thread(2, process=1, load=1),
                                thread(1, "setup"), thread(1, "setup", 1)])
    write(tmp_path / "after", [thread(1.25, load=.05), thread(1, process=1, load=.05),
                               thread(.5, "pack"), thread(.5, "pack", 1)])
    table, data, text, book = everything(report, "--compare", "before", "after")

    values = totals(table)
    assert values["before", "solve", "speedup"] == 1
    assert values["after", "solve", "speedup"] == approx(3.2)
    assert totals(table, "1")["after", "solve", "speedup"] == approx(2)
    assert values["after", "solve", "change.time"] == approx(-2.75)
    assert values["after", "solve", "change.cycle.load"] == approx(.05 - 2)
    assert values["after", "solve", "change.cycle.idle"] == approx(.125 - 1)
    assert values["after", "solve", "change.ipc"] == approx(2 / 4.5 - 2 / 12)
    absent = {("after", "pack", "speedup"), ("before", "setup", "speedup"),
              ("before", "solve", "change.time"), ("after", "solve", "time_noise"),
              ("after", "solve", "scaling_efficiency"),
              ("after", "solve", "speedup_at_equal_clock")}
    assert not absent & set(values)

    assert [run["run"] for run in data["runs"]] == ["before", "after"]
    assert data["runs"][1]["rows"][0]["region"] == "pack"
    assert data["comparison"]["baseline"] == "before"
    after, = data["comparison"]["runs"]
    assert (after["only_in_baseline"], after["only_in_run"]) == (["setup"], ["pack"])
    solve, = after["regions"]
    assert (solve["speedup"], solve["significance"]) == (approx(3.2), "unknown")
    assert [(band["band"], band["change"]) for band in solve["bands"][:2]] == [
        ("cycle.load", approx(-1.95)), ("cycle.idle", approx(-.875))]
    gone = [finding for finding in after["findings"] if finding["fate"] == "gone"]
    assert gone and all(f["stake_before"] > 0 and f["stake_after"] is None for f in gone)

    assert has_words(text, "a speed-up of 3.20", "68.8% less time", "Load wait fell by 1.950 s",
                     "noise is unknown", "--repeat", "Only in before, not in after: setup",
                     "Findings that went or came")

    assert [sheet.title for sheet in book if sheet.sheet_state == "visible"] == [
        "Comparison", "Changes"]
    assert "a speed-up of 3.20" in all_text(book["Comparison"])
    chart, = charts_of(book["Comparison"])
    stacks = [[cell.value for cell in cells_at(book, series.val.numRef.f)]
              for series in chart.series]
    assert [sum(bar) for bar in zip(*stacks)] == approx([4, 1.25])
    rows = {tuple(cell.value for cell in (row[0], row[2], row[3])): [c.value for c in row[4:]]
            for row in Grid(book["Changes"]).rows}
    assert rows["solve", "Load wait", "s"] == approx([2, .05, -1.95, -97.5])
    assert rows["setup", "Time", "s"][:3] == [1, "n/a", "n/a"]


def test_a_change_within_the_drift_is_noise(report, tmp_path):
    times = {"base": [1, 1.04, .98, 1.01], "same": [1.05, 1.02, 1.06, 1.03],
             "slow": [1.2, 1.21, 1.19, 1.2], "one_slow_pass": [.8, .81, .8, .96],
             "once_near": [1.03], "once_far": [1.5]}
    for name, passes in times.items():
        write(tmp_path / name, *([thread(seconds)] for seconds in passes))
    table, data, _, _ = everything(report, "--compare", *times)
    assert [run["regions"][0]["significance"] for run in data["comparison"]["runs"]] == [
        "noise", "real", "real", "noise", "unknown"]
    assert totals(table)["same", "solve", "time_noise"] == approx(6 + 4)
    assert ("once_far", "solve", "time_noise") not in totals(table)
    text = prose(report.done("--compare", "--format", "text", "base", "same").stdout)
    assert "the change of +5.0% is noise" in text and "explain the difference" not in text


def test_the_clock_is_told_from_the_code(report, tmp_path):
    write(tmp_path / "base", [thread(2.2), thread(1, "sleep", on_cpu=.01)])
    write(tmp_path / "boost", [thread(2, ghz=2.2), thread(1, "sleep", ghz=2.2, on_cpu=.01)])
    write(tmp_path / "both", [thread(1, ghz=2.2)])
    table, _, text, _ = everything(report, "--compare", "base", "boost", "both")
    values = totals(table)
    assert values["boost", "solve", "speedup"] == approx(1.1)
    assert values["boost", "solve", "speedup_at_equal_clock"] == approx(1)
    assert values["both", "solve", "speedup_at_equal_clock"] == approx(2)
    assert values["boost", "sleep", "speedup_at_equal_clock"] == approx(1 / 1.001)
    assert "rose from 2.00 to 2.20 GHz" in text
    assert text.count("the change is of the clock, not of the code") == 1


def test_scaling_counts_the_threads_of_all_processes(report, tmp_path):
    write(tmp_path / "t2", [thread(8, number=n) for n in range(2)])
    write(tmp_path / "t8", [thread(2.5, process=p, number=n) for p in range(2) for n in range(4)])
    write(tmp_path / "t4", [thread(4, number=n) for n in range(4)])
    table, _, text, book = everything(report, "--compare", "t2", "t8", "t4")
    values = totals(table)
    assert [values[run, "solve", "scaling_efficiency"] for run in ("t2", "t4", "t8")] == approx(
        [100, 100, 80])
    assert "8 threads against 2: an efficiency of 80%" in text
    measured, ideal = charts_of(book["Comparison"])[1].series
    points = [[cell.value for cell in cells_at(book, axis.numRef.f)]
              for axis in (measured.xVal, measured.yVal, ideal.xVal, ideal.yVal)]
    assert points == [[2, 4, 8], approx([1, 2, 3.2]), [2, 8], [1, 4]]


def test_what_one_format_lacks_is_no_change(report, tmp_path):
    """The fapp file has no bands, so all of its time is in the band that takes what is left."""
    write(tmp_path / "ours", [thread(4, load=3)])
    write_text(tmp_path / "theirs.csv", fapp_text([thread(2)], WORK))
    table, data, text, _ = everything(report, "--compare", "ours", "theirs.csv")
    values = totals(table)
    assert values["theirs", "solve", "speedup"] == approx(2)
    assert values["theirs", "solve", "cycle.other"] == approx(2)
    assert ("theirs", "solve", "change.cycle.other") not in values
    theirs, = data["comparison"]["runs"]
    assert (theirs["regions"][0]["bands"], theirs["regions"][0]["unexplained"]) == ([], approx(-2))
    assert {finding["fate"] for finding in theirs["findings"]} == {"unknown"}
    assert "does not say where" in text


def test_fapps_numbered_region_is_another_tools_plain_one(report, tmp_path):
    """But not where two numbers have one name, or a run has both forms."""
    write_text(tmp_path / "fapp.csv", fapp_text(
        [thread(4, "solve:1", load=3), thread(1, "two:1"), thread(1, "two:2"), thread(1, "both:1")],
        [*WORK, *BANDS]))
    write(tmp_path / "ours", [thread(2, load=1), thread(1, "two"), thread(1, "both"),
                              thread(.5, "both:1")])
    table, data, text, _ = everything(report, "--compare", "fapp.csv", "ours")
    ours, = data["comparison"]["runs"]
    assert {region["region"]: region["speedup"] for region in ours["regions"]} == {
        "solve": approx(2), "both:1": approx(2)}
    assert (ours["only_in_baseline"], ours["only_in_run"]) == (["two:1", "two:2"], ["both", "two"])
    assert [(found["region"], found["fate"]) for found in ours["findings"]
            if found["id"] == "load_waits"] == [("solve", "remains")]
    assert totals(table)["ours", "solve", "change.time"] == approx(-2)
    assert "Its region solve is taken to be the baseline's solve:1." in text
    back = report.run("--compare", "--check", "--format", "csv", "--region", "solve", "ours",
                      "fapp.csv")
    assert back.returncode == 3 and "region 'solve': time rose by 100%" in back.stderr
    assert totals(back.stdout)["fapp", "solve:1", "speedup"] == approx(.5)


def test_text_fits_80_columns_by_wrapping_its_tables(report, tmp_path):
    for name, load in ("first", 3), ("second", 2), ("third", 1):
        write(tmp_path / name, [thread(load + 1, "conjugate_gradient", EU_COMP_WAIT=2 * 10**9)],
              events=[*WORK, *BANDS])
    text = report.done("--compare", "--format", "text", "first", "second", "third").stdout
    assert max(map(len, text.splitlines())) <= 80 and "…" not in text
    lines = text.partition("Findings that went or came\n")[2].partition("\n\n")[0].splitlines()
    start, end = lines[0].index("Finding"), lines[0].index("Region")
    assert "Operation waits: a dependency chain" in prose(" ".join(
        line[start:end] for line in lines))
    assert text.endswith("\n~ is estimated, scaled or simulated.\n")


def test_a_template_can_compare_figures_without_speed(report, tmp_path):
    write(tmp_path / "old", [thread(2)])
    write(tmp_path / "new", [thread(1.5)])
    write_text(tmp_path / "t.yaml", "format: cyclebook-template 1\nextends: default\n"
                                    "sheets: {Comparison: {speedup: false, headline: [cpi]}}\n")
    table, _, text, _ = everything(report, "--template", "t.yaml", "--compare", "old", "new")
    assert totals(table)["new", "solve", "change.cpi"] == approx(-1)
    assert ",speedup," not in table and "speed-up" not in text.lower()
    assert has_words(text, "CPI", "3.00 in new, against 4.00 in old", "-25.0%")


def test_a_template_for_one_run_still_compares(report, repo):
    stencil = repo / "fixtures/stencil"
    text = report.done("--template", repo / "fixtures/frozen/template-format-1.yaml", "--format",
                       "text", "--compare", stencil, stencil).stdout
    assert "stencil#2 against stencil" in text


def test_passes_given_as_runs_get_a_warning(report, repo):
    passes = [repo / f"fixtures/stencil/pa{number}.csv" for number in (1, 2)]
    assert "give each run's folder" in report.done("--compare", "-o", "c.csv", *passes).stderr


def test_runs_of_one_name_are_told_apart_by_their_paths(report, tmp_path):
    write(tmp_path / "old/run", [thread(2)])
    write(tmp_path / "new/run", [thread(1)])
    result = report.done("--compare", tmp_path / "old/run", f"{tmp_path}/new/run/")
    assert "new/run against old/run" in result.stdout
    assert (tmp_path / "old_run-vs-new_run.xlsx").exists()


def test_a_region_need_match_in_one_run_only(report, tmp_path):
    write(tmp_path / "a", [thread(2), thread(1, "old")])
    write(tmp_path / "b", [thread(1)])
    table, _, text, _ = everything(report, "--compare", "--region", "old", "a", "b")
    assert {key[:2] for key in totals(table)} == {("a", "old")}
    assert "nothing to compare" in text
    assert "--region nil" in report.refusal("--compare", "--region", "old", "--region", "nil",
                                            "a", "b")
    assert "two runs" in report.refusal("--compare", "a", status=2)


@pytest.fixture
def three_runs(tmp_path):
    return write_text(tmp_path / "sweep.txt", "".join(f"""
 Performance counter stats for './solver {size}':

          {seconds * 1000:.2f} msec task-clock
        {seconds * 2 * 10**9}      cycles
        {size * 10**9}      instructions

       {seconds}.000000000 seconds time elapsed

""" for size, seconds in [(1, 6), (2, 3), (3, 2)]))


def test_an_input_of_several_runs_is_shown_side_by_side(report, three_runs):
    table, data, text, book = everything(report, three_runs)
    assert table.count("run,region") == 1
    assert [totals(table)[f"sweep#{n}", "all", "time"] for n in (1, 2, 3)] == [6, 3, 2]
    assert [run["run"] for run in data["runs"]] == ["sweep#1", "sweep#2", "sweep#3"]
    assert ",speedup," not in table and "comparison" not in data
    assert "--run" in text and "--run" in all_text(book["Comparison"])


def test_run_picks_and_orders(report, three_runs):
    table = report.csv("--compare", "--run", "3", "--run", "sweep#[12]", three_runs)
    labels = [row["run"] for row in csv.DictReader(io.StringIO(table))]
    assert list(dict.fromkeys(labels)) == ["sweep#3", "sweep#1", "sweep#2"]
    assert totals(table)["sweep#1", "all", "speedup"] == approx(1 / 3)
    report.done("--run", "2", three_runs)
    assert "Performance" in openpyxl.load_workbook(report.folder / "sweep#2.xlsx").sheetnames
    assert has_words(report.refusal("--run", "4", three_runs), "--run 4", "1 to 3", "sweep#3")


def test_functions_and_loops_that_changed_are_named_though_their_lines_moved(report, tmp_path):
    """Seconds are of the whole run, of which region sweep has 80%."""
    load = "cycle.load"
    write_profiled(tmp_path / "before", [
        ("relax", 60, 6, load), ("relax", 70, 1, load), ("copy", 20, 2, load),
        ("add", 100, 1, load)])
    write_profiled(tmp_path / "after", [
        ("relax", 70, 2, load), ("relax", 80, 1, load), ("pack", 30, 3, load),
        ("add", 105, 1, load)])
    _, data, text, book = everything(report, "--compare", "before", "after")
    whole, = (region for region in data["comparison"]["runs"][0]["regions"]
              if region["region"] == "all")
    functions, loops = ([(row["function"], row.get("line"), round(row["seconds_before"], 6),
                          round(row["seconds_after"], 6)) for row in whole[kind]]
                        for kind in ("functions", "loops"))
    assert functions == [("relax", None, 7, 3), ("pack", None, 0, 3), ("copy", None, 2, 0)]
    assert loops == [("relax", 70, 6, 2), ("pack", 30, 0, 3), ("copy", 20, 2, 0)]
    assert has_words(text, "grid.c:70 (was 60) relax ~4.80 ~1.60 ~-3.20", "pack not seen ~2.40")
    assert "Region setup: the functions whose CPU time changed" in all_text(book["Changes"])


def test_a_finding_that_only_crossed_its_limit_is_not_new(report, tmp_path):
    """Half a second of waiting for loads is 5% of one run, and a quarter of the other."""
    for name, seconds, load in (("base", 10, .5), ("shorter", 2, .5), ("worse", 12, 3)):
        write(tmp_path / name, [thread(seconds, load=load)])
    _, data, text, _ = everything(report, "--compare", "base", "shorter", "worse")
    shorter, worse = ({finding["id"]: finding["fate"] for finding in run["findings"]
                       if finding["stake_before"] is None} for run in data["comparison"]["runs"])
    assert set(shorter.values()) == {"remains"} and worse == dict.fromkeys(shorter, "new")
    assert "was under" in text


def test_changes_that_cancel_out_give_no_part_past_the_whole(report, tmp_path):
    """Loads take 2.7 s less, and all else 2.2 s more."""
    write(tmp_path / "before", [thread(5, load=3)])
    write(tmp_path / "after", [thread(4.5, load=.3)])
    sheet = everything(report, "--compare", "before", "after")[3]["Comparison"]
    rows = {cells[0]: cells[3:] for row in sheet.iter_rows(values_only=True)
            if (cells := [value for value in row if value is not None])}
    assert rows["Load wait"] == approx([-2.7, 100]) and rows["Commit 1"] == approx([2.2])
