"""The sheet Report: its cached values, and what LibreOffice makes of another choice."""
import re
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from pytest import approx

from made_up import PASSES, job, write_fapp, write_run, write_text
from reporting import Reporter, has_words
from workbook import Grid, all_text, cells_at, charts_of, libreoffice_convert

pytest_plugins = ["reporting"]

# A spreadsheet would take these for a formula, a number, patterns, a list, or each other.
NAMES = ["=1+1", "007", "7", "s*", "solve", "SOLVE", 'a,"b"']
SECONDS = {(name, process): 1 + number + process / 2
           for number, name in enumerate(NAMES) for process in range(2)}
# Without what Report does not read, which openpyxl is slow to load.
LEAN = """format: cyclebook-template 1
extends: default
sheets: {Summary: ~, Quality: ~, Counters: ~, Definitions: ~, Heat map: ~, Roofline: ~,
         Cycle accounting: {charts: [], outline: ~}, Instructions: {charts: [], outline: ~},
         Load balance: {charts: [], slowest: false}}
"""


def made_up_rows():
    """Process 0 has two threads, and its second keeps L1 busy in region 007. Process 1 has three.
    """
    rows = []
    for row in job(2, 3, NAMES):
        busy = 9 if (row.region, row.process, row.thread) == ("007", 0, 1) else 2
        nanoseconds = int(1e9 * SECONDS[row.region, row.process]) + 10**7 * row.thread
        scale = nanoseconds / row.counts["elapsed_ns"]
        row = replace(row, counts={name: int(count * scale) for name, count in row.counts.items()})
        pipe = row.counts["CPU_CYCLES"] * busy // 10
        if row.process or row.thread < 2:
            rows.append(row.but(elapsed_ns=nanoseconds, L1_PIPE0_VAL=pipe, L1_PIPE1_VAL=pipe))
    return rows


@pytest.fixture(scope="module")
def book(pa_report, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    run = write_run(folder / "run", made_up_rows(), [PASSES[number] for number in range(1, 6)])
    write_text(folder / "lean.yaml", LEAN)
    Reporter(pa_report, folder).done("-o", "run.xlsx", "--template", "lean.yaml", run)
    return folder / "run.xlsx"


def lines(sheet):
    return {row[0]: [value for value in row[1:] if value not in (None, "")]
            for row in sheet.iter_rows(values_only=True) if row[0]}


def choices(book):
    sheet = book["Report"]
    return {sheet.cell(sheet[str(rule.sqref)].row, 1).value:
            [cell.value for cell in cells_at(book, rule.formula1)]
            for rule in sheet.data_validations.dataValidation
            if rule.type == "list" and not rule.showDropDown}


def bar_heights(book, values):
    chart, = charts_of(book["Report"])
    return [sum(bar) for bar in zip(*([cell.value for cell in cells_at(values, one.val.numRef.f)]
                                      for one in chart.series))]


def times(region, process):
    threads = [SECONDS[region, process] + thread / 100 for thread in range(2 + process)]
    return approx([max(threads), *threads], abs=1e-6)


def test_it_opens_on_the_slowest_process_with_six_tables_and_every_choice(book):
    values = openpyxl.load_workbook(book, data_only=True)
    found = lines(values["Report"])
    assert values.sheetnames[1] == "Report"
    assert (found["Region"], found["Process"]) == ([NAMES[-1]], ["1"])
    for table in ("Performance", "Memory and cache throughput", "SIMD", "Cache", "Instructions",
                  "Load balance"):
        assert found[table] == ["Process", "Thread 0", "Thread 1", "Thread 2"]
    assert found["Time (s)"] == times(NAMES[-1], 1)
    assert bar_heights(values, values) == times(NAMES[-1], 1)
    offered = choices(openpyxl.load_workbook(book))
    assert (sorted(offered["Region"]), offered["Process"]) == (sorted(NAMES), ["0", "1", "all"])
    assert values["Report"]["B3"].number_format == "@"
    assert not any("vba" in name.lower() for name in zipfile.ZipFile(book).namelist())


def test_the_charts_own_copy_of_its_values_is_right(book):
    chart, = charts_of(openpyxl.load_workbook(book)["Report"])
    assert [sum(float(point.v) for point in bar) for bar in zip(
        *(one.val.numRef.numCache.pt for one in chart.series))] == times(NAMES[-1], 1)


def with_choice(source, name, region, process, reverse=False):
    """Saving drops every cached value. `reverse` sorts a sheet that Report reads."""
    book = openpyxl.load_workbook(source)
    book["Report"]["B3"], book["Report"]["B4"] = region, process
    book["Report"]["B3"].data_type = "s"
    if reverse:
        rows = Grid(book["Performance"]).rows
        for row, values in zip(rows, reversed([[(cell.value, cell.data_type) for cell in row]
                                               for row in rows])):
            for cell, (value, kind) in zip(row, values):
                cell.value, cell.data_type = value, kind
    book.save(source.parent / f"{name}.xlsx")
    return source.parent / f"{name}.xlsx"


def test_libreoffice_redraws_it_for_another_choice(book):
    picks = [(NAMES[-1], "1"), ("=1+1", 0), ("s*", "1"), ("SOLVE", "0"), ("7", "all"), ("007", "5")]
    edited = [with_choice(book, f"pick{number}", *pick, reverse=number == 2)
              for number, pick in enumerate(picks)]
    same, formula, pattern, capitals, whole, missing = (
        openpyxl.load_workbook(path, data_only=True)
        for path in libreoffice_convert(edited, "xlsx", book.parent.parent / "office"))
    original = openpyxl.load_workbook(book, data_only=True)
    for sheet in ("Report", "Chart data"):
        assert [[value or None for value in row] for row in same[sheet].values if any(row)] == [
            approx([value or None for value in row]) for row in original[sheet].values if any(row)]
    for values, pick in ((formula, ("=1+1", 0)), (pattern, ("s*", 1)), (capitals, ("SOLVE", 0))):
        assert lines(values["Report"])["Time (s)"] == times(*pick)
        assert [height for height in bar_heights(original, values) if height] == times(*pick)
    assert lines(formula["Report"])["Cache"] == ["Process", "Thread 0", "Thread 1"]
    assert lines(whole["Report"])["Cache"] == ["Job", "Process 0", "Process 1"]
    assert lines(whole["Report"])["Time (s)"] == approx([3.52, 3.01, 3.52])
    assert lines(missing["Report"])["Time (s)"] == []
    assert "no figures" in all_text(missing["Report"])


def test_pink_follows_the_choice(book):
    pages = libreoffice_convert([with_choice(book, "busy", "007", "0"),
                                 with_choice(book, "calm", "7", "0")],
                                "html", book.parent.parent / "office")

    def pink_cells(page):
        line = re.search(r"<em>Report<.*?>L1 busy rate (.*?)</tr>", page.read_text(), re.DOTALL)[1]
        return ["#FFC7D8" in cell for cell in re.findall(r"<td[^>]*sdval[^>]*>", line)]

    assert [pink_cells(page) for page in pages] == [[False, False, True], [False] * 3]


def test_a_large_job_offers_a_part_and_says_so(report, tmp_path):
    rows = [row.but(elapsed_ns=2 * row.counts["elapsed_ns"]) if row.process == 7 else row
            for row in job(10, 14, ("all", "solve:1"))]
    write_text(tmp_path / "small.yaml",
               "format: cyclebook-template 1\nextends: default\nrow_budget: 100\n")
    report.done("-o", "run.xlsx", "--template", "small.yaml",
                write_fapp(tmp_path / "run", rows, [1]))
    book = openpyxl.load_workbook(tmp_path / "run.xlsx", data_only=True)
    offered = choices(book)["Process"]
    assert {"slowest", "7", "all"} < set(offered) and len(offered) < 12
    assert has_words(all_text(book["Report"]), "Process 7, beside 12 of its 14 threads",
                     "not every process", "--process")


def test_an_empty_sheet_stays_if_a_template_names_it(report, tmp_path):
    write_text(tmp_path / "own.yaml", "format: cyclebook-template 1\nextends: default\n"
               "sheets: {SIMD: {kind: metrics}}\n")
    report.done("-o", "run.xlsx", "--template", "own.yaml",
                write_fapp(tmp_path / "run", job(1, 2), [2]))
    book = openpyxl.load_workbook(tmp_path / "run.xlsx")
    assert "no figures" in all_text(book["SIMD"]) and "Cache" not in book.sheetnames


@pytest.mark.parametrize("text, has_lists", [
    ("sheets: {Report: {sections: {Mine: [ipc]}}}", False), ("report: ~", False),
    ("sheets: {Cache: ~, Cycle accounting: ~}", True)])
def test_a_template_may_have_its_own_report_or_none(report, tmp_path, text, has_lists):
    write_text(tmp_path / "own.yaml", f"format: cyclebook-template 1\nextends: default\n{text}\n")
    report.done("-o", "run.xlsx", "--template", "own.yaml",
                write_fapp(tmp_path / "run", job(1, 2), [1, 2]))
    book = openpyxl.load_workbook(tmp_path / "run.xlsx")
    assert any(sheet.data_validations.count for sheet in book) == has_lists
    assert ("Report" in book.sheetnames) == (text != "report: ~")
