"""A user's own model, thresholds and template, and mistakes in them."""
import shutil

import openpyxl
import pytest
from pytest import approx

from made_up import job, write_fapp, write_run, write_text
from reporting import has_words
from workbook import Grid, all_text

pytest_plugins = ["reporting"]

ROWS = job(1, 2)
START = {"model": "format: cyclebook-model 1\nextends: a64fx\n",
         "thresholds": "format: cyclebook-thresholds 1\nextends: a64fx\n",
         "template": "format: cyclebook-template 1\nextends: default\n"}
OWN_METRIC = START["model"] + """\
events:
  MYSTERY: {code: 0x0391}
parameters:
  weight: {value: 2}
metrics:
  mystery_rate: {title: Mystery rate, unit: ratio}
formulas:
  mystery_rate: weight * MYSTERY / cycles
"""


@pytest.fixture(autouse=True)
def run(tmp_path):
    return write_fapp(tmp_path / "run", ROWS, [1, 2, 17])


def mystery_rate(weight):
    return approx(weight * ROWS[0].counts["0x0391"] / ROWS[0].counts["CPU_CYCLES"])


def test_a_model_adds_a_metric_that_reaches_the_workbook(report, tmp_path):
    write_text(tmp_path / "mine.yaml", OWN_METRIC)
    numbers = report.values("--model", "mine.yaml", "-o", "run.xlsx", "run").numbers(0, 0)
    assert numbers["mystery_rate"] == mystery_rate(2)
    assert numbers["mflops"] == report.values("run").numbers(0, 0)["mflops"]
    assert Grid(openpyxl.load_workbook(tmp_path / "run.xlsx")["Performance"]).cell(
        ("all", "0", "0"), "Mystery rate").value == mystery_rate(2)
    assert report.values("--model", "mine.yaml", "--set", "weight=5",
                         "run").numbers(0, 0)["mystery_rate"] == mystery_rate(5)


def test_a_file_extends_another_beside_it(report, tmp_path):
    write_text(tmp_path / "site/common.yaml", OWN_METRIC)
    write_text(tmp_path / "site/mine.yaml", "format: cyclebook-model 1\nextends: common.yaml\n"
               "parameters: {weight: {value: 3}}\nformulas: {simd_rate: ~}\n")
    numbers = report.values("--model", "site/mine.yaml", "run").numbers(0, 0)
    assert numbers["mystery_rate"] == mystery_rate(3) and "simd_rate" not in numbers


@pytest.mark.parametrize("formula, expected", [
    ("has(MYSTERY)", 1), ("has(0 - MYSTERY)", 1), ("has(0)", 1), ("has(L1_PIPE0_VAL)", 0),
    ("has(1 / 0)", 0), ("has(L1_PIPE0_VAL, 1 / 0, MYSTERY)", 1), ("lacks(L1_PIPE0_VAL, 1 / 0)", 1),
    ("lacks(L1_PIPE0_VAL, 0 - MYSTERY)", 0), ("given(0 - MYSTERY, 7)", 7), ("given(0, -7)", -7),
    ("given(L1_PIPE0_VAL, 7)", None)])
def test_a_formula_asks_whether_a_value_is_present(report, tmp_path, formula, expected):
    write_text(tmp_path / "mine.yaml", OWN_METRIC.replace("weight * MYSTERY / cycles", formula))
    numbers = report.values("--model", "mine.yaml", "run").numbers(0, 0)
    assert numbers.get("mystery_rate") == expected


def test_a_model_names_thresholds_beside_it(report, tmp_path):
    write_text(tmp_path / "site/mine.yaml", START["model"] + "thresholds: limits.yaml\n")
    write_text(tmp_path / "site/limits.yaml", START["thresholds"] + "rules: {ipc: {below: 1}}\n")
    assert report.values("--model", "site/mine.yaml", "run").row()["ipc"].flag == "low"


def test_a_run_folder_carries_the_model_that_it_was_collected_with(report, tmp_path):
    rows = [row.but(MYSTERY=row.counts["0x0391"]) for row in ROWS]
    write_run(tmp_path / "own", rows, [["MYSTERY"]], {"model": "mine", "model_files": 1})
    assert "model-1.yaml" in report.refusal("own")
    write_text(tmp_path / "own/model-1.yaml", OWN_METRIC)
    moved = shutil.move(tmp_path / "own", tmp_path / "moved")
    assert report.values(moved).numbers(0, 0)["mystery_rate"] == mystery_rate(2)


def test_thresholds_change_add_and_remove_rules(report, tmp_path):
    write_text(tmp_path / "mine.yaml", START["thresholds"] + """\
rules:
  share.cycle.exec: {above: 5}
  share.cycle.load: ~
  ipc: {below: 1, when: threads > 1}
""")
    names = ("share.cycle.exec", "share.cycle.load", "ipc")
    usual, mine = report.values("run"), report.values("--thresholds", "mine.yaml", "run")
    assert [usual.row(0)[name].flag for name in names] == ["", "high", ""]
    assert [mine.row(0)[name].flag for name in names] == ["high", "", "low"]
    assert mine.row(0, 0)["ipc"].flag == ""


def test_one_thresholds_file_serves_every_model(report, tmp_path):
    write_text(tmp_path / "mine.yaml", START["thresholds"] + "rules: {time: {above: 1}}\n")
    assert report.values("--thresholds", "mine.yaml", "--model", "generic",
                         "run").row()["time"].flag == "high"


def test_a_template_adds_changes_and_removes_sheets(report, tmp_path):
    write_text(tmp_path / "mine.yaml", START["template"] + """\
sheets:
  Counters: ~
  SIMD: {about: Our own words.}
  チューニング:
    sections: {Speed: [mflops, ipc]}
""")
    report.done("--template", "mine.yaml", "-o", "run.xlsx", "run")
    book = openpyxl.load_workbook(tmp_path / "run.xlsx")
    assert "Counters" not in book.sheetnames and "Our own words." in all_text(book["SIMD"])
    assert Grid(book["チューニング"]).cell(("all", "0", "0"), "IPC").value == approx(
        ROWS[0].counts["EFFECTIVE_INST_SPEC"] / ROWS[0].counts["CPU_CYCLES"])


@pytest.mark.parametrize("model", ["a64fx", "generic", "base"])
def test_every_output_works_with_every_built_in_model(report, tmp_path, model):
    report.done("--model", model, "-o", "run.xlsx", "-o", "run.png", "-o", "run.txt", "run")
    assert Grid(openpyxl.load_workbook(tmp_path / "run.xlsx")["Performance"]).cell(
        ("all", "0", "0"), "Time").value == approx(ROWS[0].counts["elapsed_ns"] / 1e9)


# The message must point at the character after ^.
MISTAKES = [
    ("model", "^formulae: {}", "formulas"),
    ("model", "formulas:\n  ipc: instructions / ^cyles", "cycles"),
    ("model", "formulas:\n  ipc: \"2 * ^mx(1, 2)\"", "max"),
    ("model", "formulas:\n  ipc: >\n    instructions\n    / (cycles ^$ 2)", "')'"),
    ("model", "formulas:\n  ^mflop: fp_ops / time", "mflops"),
    ("model", "formulas:\n  ^cycle.other: 1", "tree"),
    ("model", "formulas:\n  ipc: 1\n  ^ipc: 2", "already"),
    ("model", "metrics:\n  ^mine: {title: Mine}", "unit"),
    ("model", "metrics:\n  ^cycle.mine: {unit: count}", "'s'"),
    ("model", "metrics:\n  mine: {title: 速さ, unit: s, aggregate: ^summ}", "sum"),
    ("model", "events:\n  MINE: {code: ^80c0}", "0x80c0"),
    ("model", "parameters:\n  mem_peak_gbs: {value: ^fast}", "number"),
    ("model", "parameters:\n  mem_peak_gbs: ^100", "key: value"),
    ("model", "levels:\n  brief: [ipc, ^mflop]", "mflops"),
    ("model", "title: A\n^\tverified: B", "YAML"),
    ("model", "thresholds: ^absent.yaml", "absent.yaml"),
    ("model", "template: ^defualt", "default"),
    ("thresholds", "rules:\n  ^l1_bussy: {above: 70}", "l1_busy"),
    ("thresholds", "rules:\n  ^l1_bussy: ~", "l1_bus"),
    ("thresholds", "rules:\n  ^l1_busy: {above: 90, below: 70}", "above"),
    ("thresholds", "rules:\n  l1_busy: {^abvoe: 70}", "above"),
    ("thresholds", "rules:\n  l1_busy: {above: 70^%}", "operator"),
    ("thresholds", "rules:\n  l1_busy: {above: 2 * ^ipc}", "when"),
    ("thresholds", "rules:\n  l1_busy: {above: ^1 / clock_mhz}", "--set"),
    ("thresholds", "rules:\n  l1_busy: {rows: [thread, ^rank]}", "process"),
    ("thresholds", "when: time > 1 and ^tiem < 9", "time"),
    ("template", "row_budget: ^3", "whole number"),
    ("template", "colours:\n  cycle.load: ^orange", "#"),
    ("template", "colours:\n  ^cycle.load: #FF8800", "quote"),
    ("template", "sheets:\n  Mine:\n    sections: {A: [ipc, ^mflop]}", "mflops"),
    ("template", "sheets:\n  ^A/B:\n    sections: {A: [ipc]}", "name"),
    ("template", "sheets:\n  ^cache:\n    sections: {A: [ipc]}", "Cache"),
    ("template", "sheets:\n  Cache: {charts: [^thread_band]}", "thread_bands"),
    ("template", "charts:\n  mine: {metrics: ^[ipc, mflops]}", "unit")]


@pytest.mark.parametrize("kind, text, word", MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_gets_its_file_line_and_column(report, tmp_path, kind, text, word):
    before = (START[kind] + text).partition("^")[0].split("\n")
    write_text(tmp_path / "mine.yaml", START[kind] + text.replace("^", "") + "\n")
    message = report.refusal(f"--{kind}", "mine.yaml", "run")
    assert f"mine.yaml:{len(before)}:{len(before[-1]) + 1}: " in message and word in message


def test_a_circle_of_formulas_is_reported_in_the_users_file(report, tmp_path):
    write_text(tmp_path / "mine.yaml", START["model"] + "formulas:\n  fp_ops: mflops * time\n")
    assert has_words(report.refusal("--model", "mine.yaml", "run"), "mine.yaml:4:", "fp_ops")


@pytest.mark.parametrize("text, place, word", [
    ("", "1:1", "empty"), ("rules: {}", "1:1", "format:"),
    ("format: cyclebook-model 1", "1:9", "cyclebook-thresholds"),
    ("format: cyclebook-thresholds 2", "1:9", "newer"),
    ("format: cyclebook-thresholds 1\nextends: mine.yaml", "2:10", "circle"),
    ("format: cyclebook-thresholds 1\nextends: defualt", "2:10", "default")])
def test_a_file_of_another_kind_or_version(report, tmp_path, text, place, word):
    write_text(tmp_path / "mine.yaml", text)
    message = report.refusal("--thresholds", "mine.yaml", "run")
    assert has_words(message, f"mine.yaml:{place}: ", word)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(report, tmp_path, encoding):
    (tmp_path / "mine.yaml").write_bytes(OWN_METRIC.replace("\n", "\r\n").encode(encoding))
    assert report.values("--model", "mine.yaml", "run").numbers(0, 0)["mystery_rate"] == (
        mystery_rate(2))
