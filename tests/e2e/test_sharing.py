"""The PDF, the page's data and the pictures, against the workbook and the CSV."""
import itertools
import os
import re
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest

from colour_vision import least_difference
from made_up import job, write_fapp, write_run, write_text
from mainframe import day_of_two_systems
from reporting import Reporter, Values, has_words
from shared_reports import NUMBER, as_prose, cell_words, page_sheets, poppler, shows, two_a4_pages
from workbook import Grid, cells_at, charts_of, title_of

pytest_plugins = ["reporting"]

METRIC_SHEETS = ("Cycle accounting", "Performance", "Throughput", "SIMD", "Cache", "Instructions",
                 "Load balance")
KERNEL = "kernel:1"


@pytest.fixture(scope="module")
def outputs(pa_report, tmp_path_factory):
    """Every output of one run, in which process 1 is the slowest of 2."""
    folder = tmp_path_factory.mktemp("outputs")
    rows = [row.but(elapsed_ns=row.counts["elapsed_ns"] + 10**8 * (row.process == 1))
            for row in job(2, 12, ("all", KERNEL))]
    Reporter(pa_report, folder).done(
        *(f"-oout.{ending}" for ending in ("xlsx", "pdf", "html", "csv")), "-obands.svg",
        "--chart=thread_bands", "-oroof.svg", "--chart=roofline", write_fapp(folder / "run", rows))
    return folder


@pytest.fixture(scope="module")
def book(outputs):
    return openpyxl.load_workbook(outputs / "out.xlsx", data_only=True)


def label_of(heading):
    unit = heading.rpartition("(")[2].rstrip(")").split(",")[0]
    return title_of(heading) + ("" if unit in ("count", "ratio") else f" ({unit})")


def thread_rows(text, columns):
    """Label and numbers of the lines that end in that many numbers."""
    lines = (re.match(r"\s*(\D.*?)  +(.*)", line) for line in text.splitlines())
    rows = ((line[1], line[2].split()[-columns:]) for line in lines if line)
    return {label: words for label, words in rows
            if len(words) == columns and all(re.fullmatch(NUMBER, word) for word in words)}


def test_the_pdf_gives_the_workbooks_figures_for_the_slowest_process(outputs, book):
    text = two_a4_pages(outputs / "out.pdf")
    assert f"Region {KERNEL}, process 1 (the slowest of 2)" in text
    assert has_words(text, "Findings", "Where each thread's time went", *METRIC_SHEETS)
    by_thread = thread_rows(text, 13)
    compared = 0
    for grid in (Grid(book[name]) for name in METRIC_SHEETS):
        keys = grid.keys()
        rows = [grid.rows[keys.index((KERNEL, "1", str(thread)))] for thread in ("all", *range(12))]
        for column, heading in enumerate(grid.headings[3:], 3):
            label, values = label_of(heading), [row[column].value for row in rows]
            is_amount = "%" not in label and any(
                other.startswith(f"{title_of(heading)} (%") for other in grid.headings)
            if heading.startswith("Rule") or is_amount or not isinstance(values[0], (int, float)):
                continue
            if label in by_thread:
                assert all(map(shows, by_thread[label], values)), label
                compared += 1
            else:
                name = re.escape(label).replace(r"\ of\ instructions", "(?: of instructions)?")
                listed = re.findall(rf"(?:^ ?|  ){name} +(?:{NUMBER}(?: ?s)? +)?"
                                    rf"({NUMBER})(?: |$)", text, re.MULTILINE)
                assert any(shows(number, values[0]) for number in listed), label
    assert compared >= 30


def test_the_pdf_marks_the_cells_that_the_csv_flags(outputs):
    by_thread = thread_rows(two_a4_pages(outputs / "out.pdf"), 13)
    values = Values((outputs / "out.csv").read_text())
    for label, metric in (("Load wait (% of time)", "share.cycle.load"),
                          ("Commit (% of time)", "share.cycle.commit"),
                          ("L1D miss rate (% of accesses)", "l1d_miss_rate"),
                          ("Load balance (% of the busiest thread)", "load_balance")):
        assert [number.endswith("!") for number in by_thread[label]] == [
            bool(values.row(1, thread, KERNEL)[metric].flag) for thread in ("all", *range(12))]
    assert by_thread["Load wait (% of time)"][0].endswith("!")


def test_region_and_process_choose_what_the_pdf_is_about(report, outputs):
    report.done("-o", "out.pdf", "--region", "all", "--process", 0, outputs / "run")
    text = two_a4_pages(report.folder / "out.pdf")
    assert "Region all, process 0\n" in text and KERNEL not in text
    assert shows(thread_rows(text, 13)["Time (s)"][4],
                 Values((outputs / "out.csv").read_text()).numbers(0, 3)["time"])


@pytest.mark.parametrize("threads", [1, 48, 200])
def test_any_number_of_threads_fits_two_pages(report, threads):
    rows = job(1, threads, group_of=lambda process, thread: thread // 12)
    odd = threads // 7
    rows[odd] = rows[odd].but(BR_COMP_WAIT=rows[odd].counts["CPU_CYCLES"] // 3)
    report.done("-o", "out.pdf", write_fapp(report.folder / "run", rows))
    text = two_a4_pages(report.folder / "out.pdf")
    assert has_words(text, *METRIC_SHEETS) and "Cut short" not in text
    assert (f"show 10 of {threads} threads" in as_prose(text)) == (threads > 12)
    if threads > 12:
        shown = re.search(r"accounting, by thread +Amount +All +Min +Max(.*)", text)[1].split()
        _, lowest, highest, *own = thread_rows(text, 13)["Branch wait (% of time)"]
        assert own[shown.index(str(odd))] == highest and highest.endswith("!")
        assert float(lowest) < 2


def test_few_events_and_a_comparison_give_sound_pdfs(report, outputs):
    few = write_fapp(report.folder / "few", job(2, 12, ("all", KERNEL), seed=2), [1])
    report.done("-o", "few.pdf", few)
    assert has_words(as_prose(two_a4_pages(report.folder / "few.pdf")), "FP rate",
                     "What the figures mean")
    report.done("--compare", "-o", "both.pdf", "-o", "both.html", outputs / "run", few)
    text = two_a4_pages(report.folder / "both.pdf")
    assert "few against run" in text and "Speed-up" in text
    assert "Comparison" in page_sheets(report.folder / "both.html")


def test_a_day_of_a_mainframe_gives_its_charts_and_names_what_is_too_long(report):
    (report.folder / "day.smf").write_bytes(day_of_two_systems(quarters=24))
    report.done("-o", "day.pdf", "day.smf")
    assert has_words(as_prose(two_a4_pages(report.folder / "day.pdf")), "SYSA zIIP", "SYSB CP",
                     "CPU use over time", "03:00", "too long to print: Intervals")


def test_a_comparisons_second_page_has_its_changes(report):
    runs = [write_fapp(report.folder / name, job(1, 2, (KERNEL,)), [1, 2]) for name in "ab"]
    report.done("--compare", "-o", "out.pdf", *runs)
    assert has_words(two_a4_pages(report.folder / "out.pdf").split("\f")[1], "Changes", "Commit")


def test_a_long_heading_of_a_tile_is_not_cut(report):
    run = write_run(report.folder / "run", job(1, 2), [[]], {"model": "generic"})
    report.done("-o", "out.pdf", run)
    text = two_a4_pages(report.folder / "out.pdf")
    assert "Load balance (% of the busiest thread)" in text and "…" not in text


def test_other_scripts_are_drawn_with_their_own_fonts(report):
    if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", ":lang=ja"]):
        pytest.skip("no font has Japanese; run scripts/install-packages render")
    name = "行列 Ωμέγα ядро"
    run = write_fapp(report.folder / "run", job(1, 2, ("all", name, "\U00103456")), [2])
    assert "font" not in report.done("-o", "out.pdf", run).stderr
    assert f"Region {name}" in as_prose(two_a4_pages(report.folder / "out.pdf"))
    assert "no installed font" in report.done("-o", "out.svg", "--region=\U00103456", run).stderr


def test_a_long_name_that_is_not_utf8_and_a_machine_with_no_font_still_give_a_pdf(report):
    run = write_fapp(report.folder / "run", job(1, 2, ("all", "\udcff" + "long" * 5000)), [2])
    report.done("-o", "out.pdf", run)
    assert r"Region \xfflong" in two_a4_pages(report.folder / "out.pdf")
    fonts = write_text(report.folder / "fonts.conf", "<fontconfig></fontconfig>")
    report.done("-o", "bare.pdf", run, env={**os.environ, "FONTCONFIG_FILE": str(fonts)})
    assert "Performance" in poppler("pdftotext", report.folder / "bare.pdf", "-")


def test_the_page_holds_the_workbooks_sheets_cells_and_breaches(outputs, book):
    sheets = page_sheets(outputs / "out.html")
    assert [*sheets, "Chart data"] == [name for name in book.sheetnames if name != "Report"]
    breaches = set()
    for name in (*METRIC_SHEETS, "Counters"):
        grid, table = Grid(book[name]), sheets[name]["grid"]
        headings = [column["heading"] for column in table["columns"]]
        assert headings == grid.headings[:len(headings)] and len(table["rows"]) == len(grid.rows)
        for ours, theirs in zip(table["rows"], grid.rows):
            for cell, other in zip(ours["cells"], theirs):
                if isinstance(other.value, (int, float)):
                    assert shows(cell_words(cell), other.value), other
                else:
                    assert cell_words(cell) == (other.value or "")
                if name == "Cache" and isinstance(cell, dict) and cell.get("breached"):
                    assert cell["mark"] == "!"
                    breaches.add((*grid.key(theirs), grid.heading_of(other)))
    assert breaches == {(*key, "L1D miss rate (% of accesses)")
                        for key, row in Values((outputs / "out.csv").read_text()).rows.items()
                        if row["l1d_miss_rate"].flag} != set()


def test_the_pages_chart_is_the_workbooks(outputs, book):
    blocks = page_sheets(outputs / "out.html")["Summary"]["blocks"]
    ours, = (block["chart"]["bars"] for block in blocks
             if block["kind"] == "chart" and block["region"] == blocks[0]["region"])
    theirs, = charts_of(book["Summary"])
    assert len(ours["series"]) == len(theirs.series) > 10
    end = float(ours["ticks"][-1][1])
    for series, native in zip(ours["series"], theirs.series):
        assert series["name"] == cells_at(book, native.tx.strRef.f)[0].value and series["meaning"]
        assert series["colour"][1:].upper() == native.spPr.solidFill.srgbClr
        for (low, high, text), cell in zip(series["parts"], cells_at(book, native.val.numRef.f)):
            assert text == "n/a" if cell.value is None else shows(text, cell.value)
            assert (high - low) * end == pytest.approx(cell.value or 0, abs=1e-4)


def test_a_native_scatter_chart_holds_the_regions_point_on_log_axes(outputs, book):
    chart = charts_of(book["Roofline"])[0]
    assert chart.x_axis.scaling.logBase == chart.y_axis.scaling.logBase == 10
    point, = (series for series in chart.series if len(cells_at(book, series.yVal.numRef.f)) == 1)
    numbers = Values((outputs / "out.csv").read_text()).numbers(region=KERNEL)
    assert cells_at(book, point.yVal.numRef.f)[0].value == pytest.approx(numbers["mflops"])
    assert cells_at(book, point.xVal.numRef.f)[0].value == pytest.approx(
        numbers["fp_ops"] / numbers["mem_bytes"], rel=.05)


def test_each_picture_is_of_its_own_chart(outputs):
    dashed = {name: any("dasharray" in str(element.attrib)
                        for element in ElementTree.parse(outputs / name).iter())
              for name in ("bands.svg", "roof.svg")}
    assert dashed == {"bands.svg": False, "roof.svg": True}


def test_charts_are_listed_and_a_wrong_choice_is_explained(report, outputs):
    run = outputs / "run"
    names = [line.split()[0] for line in report.done("--list-charts", run).stdout.splitlines()]
    assert names[0] == "thread_bands" and {"thread_mix", "roofline"} < set(names)
    assert len(names) == len(set(names)) and not list(report.folder.iterdir())
    for arguments, status, words in (
            (["-oa.png", "--chart=roof"], 1, ("no chart 'roof'", *names)),
            (["-oa.pdf", "--chart=roofline"], 2, ("add -o FILE.png",)),
            (["-oa.png", "--chart=roofline", "--chart=thread_mix"], 2, ("once for each",))):
        done = report.run(*arguments, run)
        assert done.returncode == status and has_words(done.stderr, *words)
    assert not list(report.folder.iterdir())


def test_a_breach_in_the_workbook_is_boxed_as_well_as_pink(outputs):
    with zipfile.ZipFile(outputs / "out.xlsx") as archive:
        look, = re.findall(r"<dxf>.*?</dxf>", archive.read("xl/styles.xml").decode())
    assert all(f'<{side} style="thin">' in look for side in ("left", "right", "top", "bottom"))


def test_colour_blind_readers_can_tell_the_bands_apart(repo):
    assert least_difference("CC4444", "7A7A3C") < 12  # the simulation confuses red and olive
    colours = re.findall(r'^  (\w+\.[\w.]+): "#(\w{6})"',
                         (repo / "templates/default.yaml").read_text(), re.MULTILINE)
    assert len(colours) > 50
    for (a, one), (b, other) in itertools.combinations(sorted(colours), 2):
        tree, family = zip(a.split(".")[:2], b.split(".")[:2])
        if tree[0] == tree[1] and not b.startswith(a + "."):
            assert least_difference(one, other) >= (7 if family[0] == family[1] else 10), (a, b)
