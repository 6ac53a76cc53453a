"""Workbooks keep to Excel's rules for names and sizes, and outputs to a cap on memory."""
import json
import re
import resource
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest

from made_up import job, write_fapp, write_text
from reporting import has_words
from workbook import Grid

pytest_plugins = ["reporting"]

MIB = 2**20


@pytest.fixture
def run(tmp_path):
    return write_fapp(tmp_path / "run", job(1, 2), [1, 2])


def template(tmp_path, *names):
    return write_text(tmp_path / "sheets.yaml", "format: cyclebook-template 1\nextends: default\n"
                      "sheets:\n" + "".join(f"  {json.dumps(name, ensure_ascii=False)}: "
                                            "{sections: {Rates: [ipc], Bands: [cycle.*]}}\n"
                                            for name in names))


def defined_names(path):
    root = ElementTree.fromstring(zipfile.ZipFile(path).read("xl/workbook.xml"))
    return [(name.get("name"), name.text) for name in root.iterfind(".//{*}definedName")]


def test_a_sheet_that_is_named_like_a_cell_or_a_number_is_quoted(report, run, tmp_path):
    names = ["L2", "R1C1", "R", "c", "XFD1048576", "2026", "1.5", "TRUE", "a#b!", "表" * 31]
    report.done("--template", template(tmp_path, *names), "-o", "book.xlsx", run)
    references = [text for _, text in defined_names(tmp_path / "book.xlsx")]
    assert all(re.fullmatch(r"('[^']+'![$\w:]+,?)+", text) for text in references)
    assert all(any(text.startswith(f"'{name}'!") for text in references) for name in names)
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert all(Grid(book[name]).cell(("all", "0", "1"), "IPC").value for name in names)


@pytest.mark.parametrize("names, cause", [
    (["a\x01b"], "printable"), (["\U0001d400" * 16], "31"), (["Été", "éTÉ"], "already")])
def test_a_sheets_name_that_excel_forbids_is_refused(report, run, tmp_path, names, cause):
    assert has_words(report.refusal("--template", template(tmp_path, *names), run),
                     "sheets.yaml:", cause)


def test_limits_get_names_that_differ_by_more_than_case(report, run, tmp_path):
    metrics = ["twice", "TWICE", "Twice", "a.b", "a__b", "x" * 300, "x" * 301]
    write_text(tmp_path / "model.yaml", "format: cyclebook-model 1\nextends: a64fx\n" + "".join(
        f"{part}:\n" + "".join(f"  {name}: {value(n)}\n" for n, name in enumerate(metrics))
        for part, value in [("metrics", lambda n: f"{{unit: ratio, title: Metric {n}}}"),
                            ("formulas", lambda n: "2 * ipc")]))
    write_text(tmp_path / "limits.yaml", "format: cyclebook-thresholds 1\nrules:\n" + "".join(
        f"  {name}: {{below: {10 + number}, why: Low.}}\n" for number, name in enumerate(metrics)))
    report.done("--model", "model.yaml", "--thresholds", "limits.yaml", "-o", "book.xlsx", run)
    cells = {name: text for name, text in defined_names(tmp_path / "book.xlsx")
             if name.startswith("limit_")}
    assert len({name.lower() for name in cells}) == len(metrics)
    assert max(map(len, cells)) <= 255
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    grid = Grid(book["Performance"])
    limits = {}
    for area in grid.sheet.conditional_formatting:
        name = re.search(r"limit_[\w.]+", area.rules[0].formula[0])[0]
        first = grid.sheet[str(area.sqref).split(":")[0]]
        limits[grid.heading_of(first)] = book["Thresholds"][
            cells[name].split("!")[1].replace("$", "")].value
    assert limits == {f"Metric {n} (ratio)": 10 + n for n in range(len(metrics))}


@pytest.mark.parametrize("events, columns", [(3000, 3003), (17000, 16384)])
def test_counters_shows_the_events_that_fit_and_counts_the_rest(report, tmp_path, events, columns):
    write_text(tmp_path / "table.csv",
               "event,count\n" + "".join(f"E{n:05},{n + 1}\n" for n in range(events)))
    report.done("-o", "book.xlsx", "table.csv")
    rows = list(openpyxl.load_workbook(tmp_path / "book.xlsx", read_only=True)["Counters"].values)
    assert rows[-1][3:] == tuple(range(1, columns - 2))
    assert (f"other {events + 3 - columns} do not fit" in rows[1][0]) == (events == 17000)


@pytest.mark.parametrize("ending", ["xlsx", "png", "pdf", "html"])
def test_under_a_cap_on_memory_an_output_is_whole_or_absent(report, tmp_path, ending):
    if b"__asan_init" in report.program.read_bytes():
        pytest.skip("AddressSanitizer cannot start under a cap on addresses")
    folder = write_fapp(tmp_path / "run", job(4, 12))

    def capped(mib, *arguments):
        return report.run(*arguments, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_AS, (mib * MIB, mib * MIB)))

    least = next(mib for mib in range(16, 2000, 4) if capped(mib, "--version").returncode == 0)
    for mib in range(least + 4, least + 400, 4):
        result = capped(mib, "-o", f"out.{ending}", folder)
        if result.returncode == 0:
            break
        assert result.returncode == 1 and "memory" in result.stderr, (mib, result.stderr)
        assert [path.name for path in tmp_path.iterdir()] == ["run"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"out.{ending}", "run"]
    report.done("-o", f"free.{ending}", folder)
    assert (tmp_path / f"out.{ending}").stat().st_size == pytest.approx(
        (tmp_path / f"free.{ending}").stat().st_size, abs=16)
