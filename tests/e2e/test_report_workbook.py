"""The workbook, as openpyxl and LibreOffice read it."""
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from pytest import approx

from made_up import PASSES, job, write_fapp, write_pass, write_run, write_text
from reporting import Reporter, has_words
from workbook import Grid, all_cells, all_text, cells_at, charts_of, libreoffice_convert, title_of

pytest_plugins = ["reporting"]

METRIC_SHEETS = ["Cycle accounting", "Performance", "Throughput", "SIMD", "Cache", "Instructions",
                 "Load balance"]
GRID_SHEETS = [*METRIC_SHEETS, "Thresholds", "Counters", "Definitions"]
ROWS = job(2, 3, ("all", "solve:1"))
A4 = 9


@pytest.fixture(scope="module")
def whole(pa_report, tmp_path_factory):
    """A report of all 17 passes: its workbook and its CSV."""
    folder = tmp_path_factory.mktemp("workbook")
    values = Reporter(pa_report, folder).values("-o", "run.xlsx", write_fapp(folder / "run", ROWS))
    return openpyxl.load_workbook(folder / "run.xlsx"), values


def book_of(report, *arguments):
    report.done("-o", "book.xlsx", *arguments)
    return openpyxl.load_workbook(report.folder / "book.xlsx")


def metric_names(book):
    """From a column's title and unit to the metrics that Definitions lists under them."""
    names = {}
    for record in Grid(book["Definitions"]).records():
        name, title = record["Name"].value, record["Title"].value
        names.setdefault((title, record["Unit"].value), set()).add(name)
        names.setdefault((title, "%"), set()).add(f"share.{name}")
    return names


def metric_cells(book, values):
    """Each cell of a thread, process or job that has a CSV value, with that value."""
    names = metric_names(book)
    for sheet in METRIC_SHEETS:
        grid = Grid(book[sheet])
        for index, heading in enumerate(grid.headings):
            unit = re.search(r" \(([^(,]*)[^(]*\)$", heading)
            for row in grid.rows if unit else []:
                known = values.rows.get(grid.key(row))
                if known:
                    found = names[title_of(heading), unit[1].split(" of ")[0]] & set(known)
                    assert len(found) <= 1, f"{heading} could be any of {found}"
                    yield row[index], known[found.pop()] if found else None


def test_without_options_it_writes_a_workbook_and_prints_a_summary(report, tmp_path):
    result = report.done(write_fapp(tmp_path / "data/case7", ROWS, [1, 2]))
    assert "solve:1" in result.stdout and "case7.xlsx" in result.stderr
    assert openpyxl.load_workbook(tmp_path / "case7.xlsx").active.title == "Summary"


def test_every_sheet_is_there_and_prints_on_a4(whole):
    book, _ = whole
    assert {"Summary", "Quality", *GRID_SHEETS} <= {
        sheet.title for sheet in book if sheet.sheet_state == "visible"}
    assert {int(sheet.page_setup.paperSize) for sheet in book} == {A4}


@pytest.mark.parametrize("name", GRID_SHEETS)
def test_headings_are_frozen_and_the_filter_covers_the_table(whole, name):
    sheet = whole[0][name]
    grid = Grid(sheet)
    assert sheet.sheet_view.pane.state == "frozen"
    assert sheet.sheet_view.pane.ySplit == grid.heading_cells[0].row
    assert all(grid.headings)
    if name in METRIC_SHEETS:
        assert set(whole[1].rows) <= set(grid.keys())


def test_every_cell_is_the_csvs_number_with_a_format_and_no_metric_is_left_out(whole):
    book, values = whole
    shown = set()
    for cell, value in metric_cells(book, values):
        if value is None:
            assert not isinstance(cell.value, (int, float)), cell
            continue
        assert cell.data_type == "n" and cell.value == approx(value.number, rel=1e-14), cell
        assert cell.number_format != "General"
        assert ("≈" in cell.number_format) == (value.basis == "estimated"), cell
        shown.add(id(value))
    assert [name for name, value in values.row(0).items() if id(value) not in shown
            and value.number and not name.startswith("event.")] == []


def test_counters_holds_the_raw_counts(whole):
    grid = Grid(whole[0]["Counters"])
    for row in ROWS:
        for event in ("LD_COMP_WAIT", "BUS_WRITE_TOTAL_PCI", "0x0391"):
            assert grid.cell((row.region, str(row.process), str(row.thread)),
                             event).value == row.counts[event]


def test_definitions_gives_meaning_unit_formula_and_events(whole):
    record, = [record for record in Grid(whole[0]["Definitions"]).records()
               if record["Name"].value == "l1d_miss_rate"]
    assert record["Unit"].value == "%" and record["Meaning"].value and record["Formula"].value
    assert set(record["Events"].value.split(", ")) == {"L1D_CACHE_REFILL", "LD_SPEC", "ST_SPEC"}


def bar_heights(book, chart):
    series = [[cell.value or 0 for cell in cells_at(book, one.val.numRef.f)]
              for one in chart.series]
    labels = chart.series[0].cat.strRef or chart.series[0].cat.numRef
    return dict(zip((str(cell.value) for cell in cells_at(book, labels.f)), map(sum, zip(*series))))


@pytest.mark.parametrize("processes, threads", [(1, 1), (2, 3), (4, 12)])
def test_native_charts_stack_to_each_threads_time(report, tmp_path, processes, threads):
    rows = job(processes, threads)
    book = book_of(report, write_fapp(tmp_path / "run", rows, [1, 2, 6, 7]))
    for sheet in ("Summary", "Cycle accounting"):
        chart = charts_of(book[sheet])[0]
        assert chart.grouping == "stacked" and len(chart.series) > 12
        heights = [height for label, height in bar_heights(book, chart).items()
                   if label[-1].isdigit()]
        assert heights == approx([row.counts["elapsed_ns"] / 1e9 for row in rows])


def test_the_mix_chart_stacks_to_100_and_the_balance_has_a_chart(whole):
    book, _ = whole
    heights = bar_heights(book, charts_of(book["Instructions"])[0])
    assert len(heights) >= 6 and list(heights.values()) == approx([100] * len(heights))
    assert charts_of(book["Load balance"])


def test_a_band_has_one_colour_everywhere_and_shares_it_with_none(whole):
    book, _ = whole
    summary, accounting = ([one.graphicalProperties.solidFill.srgbClr
                            for one in charts_of(book[sheet])[0].series]
                           for sheet in ("Summary", "Cycle accounting"))
    assert summary == accounting and len(set(map(str, summary))) == len(summary)


def test_each_breach_links_to_its_cell(whole):
    book, values = whole
    breaching = {(cell.parent.title, cell.coordinate)
                 for cell, value in metric_cells(book, values) if value and value.flag}
    followed = set()
    for link in (cell for cell in all_cells(book["Summary"])
                 if cell.hyperlink and "(% of " in cell.value):
        target, = cells_at(book, link.hyperlink.location)
        grid, beside = Grid(target.parent), [cell.value for cell in link.parent[link.row]]
        region = grid.key(grid.row_of(target))[0]
        assert (target.parent.title, target.coordinate) in breaching
        assert grid.heading_of(target) == link.value and target.value in beside and region in beside
        followed.add((region, link.value))
    assert followed == {(region, title) for region in ("all", "solve:1")
                        for title in ("Load wait (% of time)",
                                      "L1D miss rate (% of accesses)")}


def is_coloured(book, cell):
    """Works out the cell's conditional formats, which are each an AND of comparisons."""
    def value_of(word):
        if word in book.defined_names:
            return cells_at(book, book.defined_names[word].attr_text)[0].value
        column = re.fullmatch(r"\$([A-Z]+)\d+", word)
        return cell.parent[f"{column[1]}{cell.row}"].value if column else float(word)

    def holds(term):
        left, sign, right = re.split("([<>=])", term)
        left, right = value_of(left), value_of(right)
        return {"<": left < right, ">": left > right, "=": left == right}[sign]

    return any(all(map(holds, re.fullmatch(r"AND\(ISNUMBER\(.*?\),(.*)\)", rule.formula[0])[1]
                       .split(",")))
               for area in cell.parent.conditional_formatting if cell.coordinate in area
               for rule in area.rules)


def test_conditional_formats_colour_exactly_the_flagged_cells(report, tmp_path):
    """Thread 1 passes the miss limit on counts too small to matter."""
    rows = job(1, 3)
    rows[1] = rows[1].but(LD_SPEC=100, ST_SPEC=0, L1D_CACHE_REFILL=50)
    rows[2] = rows[2].but(L1_PIPE0_VAL=2 * rows[2].counts["CPU_CYCLES"], SIMD_INST_RETIRED=1)
    run = write_fapp(tmp_path / "run", rows, range(1, 6))
    book, values = book_of(report, run), report.values(run)
    pairs = [(cell, value) for cell, value in metric_cells(book, values) if value]
    assert {value.flag for _, value in pairs} == {"", "high", "low"}
    assert [cell for cell, value in pairs if is_coloured(book, cell) != bool(value.flag)] == []


def limit_cell(book, metric):
    return next(record["Limit"] for record in Grid(book["Thresholds"]).records()
                if record["Name"].value == metric)


def test_thresholds_gives_each_limit_with_its_reason(whole):
    book, _ = whole
    assert [limit_cell(book, name).value for name in ("l1_busy", "l2_busy", "mem_busy")] == [
        80, 80, 90]
    assert all(record["Why"].value for record in Grid(book["Thresholds"]).records())


def test_what_is_missing_is_left_out_or_marked_and_explained(report, tmp_path):
    rows, plan = job(1, 3), [PASSES[1], PASSES[3], PASSES[4]]
    write_pass(tmp_path / "run", 1, rows, plan)
    write_pass(tmp_path / "run", 2, rows[:2], plan)
    book = book_of(report, "run")
    assert Grid(book["Throughput"]).cell(("all", "0", "2"), "L1 busy rate").value == "n/a"
    assert "L2 throughput" not in map(title_of, Grid(book["Throughput"]).headings)
    assert has_words(all_text(book["Quality"]), "thread 2", "L2 throughput", "pass 3")


def test_the_row_budget_keeps_totals_and_the_slowest_process_and_says_so(report, tmp_path):
    rows = job(20, 4, ("all", "solve:1"))
    rows = [row.but(elapsed_ns=2 * row.counts["elapsed_ns"]) if row.process == 13 else row
            for row in rows]
    run = write_fapp(tmp_path / "run", rows, [1, 2])
    write_text(tmp_path / "small.yaml",
               "format: cyclebook-template 1\nextends: default\nrow_budget: 40\n")
    book = book_of(report, "--template", "small.yaml", run)
    for name in ("Performance", "Throughput", "Counters"):
        assert 2 * (1 + 3 * 5) <= len(Grid(book[name]).rows) <= 40
    assert {(region, *key) for region in ("all", "solve:1") for key in
            [("all", "all"), ("13", "all"), *(("13", str(thread)) for thread in range(4))]
            } <= set(Grid(book["Performance"]).keys())
    assert has_words(all_text(book["Summary"]), "left out", "40")
    assert len(report.values("--template", "small.yaml", run).rows) == 2 * (1 + 20 + 80)


def test_a_selection_reaches_the_workbook(report, tmp_path):
    book = book_of(report, "--region", "solve", "--process", "1",
                   write_fapp(tmp_path / "run", ROWS, [1]))
    assert {key[:2] for key in Grid(book["Performance"]).keys()} == {("solve:1", "all"),
                                                                     ("solve:1", "1")}


def test_a_run_without_counters_still_has_a_chart_and_a_reason(report, tmp_path):
    rows = job(1, 2)
    book = book_of(report, write_run(tmp_path / "run", rows, [[]],
                                     {"model": "generic", "no_counters": "there is no PMU"}))
    assert list(bar_heights(book, charts_of(book["Summary"])[0]).values())[-2:] == approx(
        [row.counts["elapsed_ns"] / 1e9 for row in rows])
    assert "no PMU" in all_text(book["Summary"])


def with_limit(source, target, metric, limit):
    """Changes the one cell, and leaves every other byte of the workbook alone."""
    book = openpyxl.load_workbook(source)
    part = f"xl/worksheets/sheet{book.sheetnames.index('Thresholds') + 1}.xml"
    pattern = rf'(<c r="{limit_cell(book, metric).coordinate}"[^>]*><v>)[^<]*'
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, rf"\g<1>{limit}", old.read(name).decode())
                         if name == part else old.read(name))
    return target


def test_libreoffice_recolours_when_a_limit_is_edited(report, tmp_path):
    rows = [row.but(CPU_CYCLES=10**9, L1_PIPE0_VAL=busy * 10**5, L1_PIPE1_VAL=busy * 10**5)
            for row, busy in zip(job(1, 3), (1230, 4560, 8910))]
    report.done("-o", "usual.xlsx", write_fapp(tmp_path / "run", rows, [3]))
    books = [tmp_path / "usual.xlsx",
             with_limit(tmp_path / "usual.xlsx", tmp_path / "strict.xlsx", "l1_busy", 40)]

    def fills(page):
        cells = [re.search(rf'<td[^>]*sdval="{rate}"[^>]*>', page.read_text())[0]
                 for rate in ("12.3", "45.6", "89.1")]
        return [re.findall(r'bgcolor="(#\w+)"', cell) for cell in cells]

    usual, strict = map(fills, libreoffice_convert(books, "html", tmp_path.parent / "office"))
    plain, _, pink = usual
    assert pink != plain and usual == [plain, plain, pink] and strict == [plain, pink, pink]


def test_libreoffice_prints_every_number_on_a4(report, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("poppler is not installed; run scripts/install-packages render")
    day_long = [row.but(**{name: count * 40000 for name, count in row.counts.items()})
                for row in job(2, 2)]
    report.done("-o", "run.xlsx", write_fapp(tmp_path / "run", day_long))
    pdf, = libreoffice_convert([tmp_path / "run.xlsx"], "pdf", tmp_path.parent / "office")
    text = subprocess.check_output(["pdftotext", pdf, "-"], text=True)
    assert all(name in text for name in GRID_SHEETS)
    assert f"{day_long[0].counts['LD_COMP_WAIT']:,}" in text
    assert not re.search("###|#NAME|#REF|#VALUE|Err:", text)
    assert "(A4)" in subprocess.check_output(["pdfinfo", pdf], text=True)
