"""How a report reads: the Summary's order and words, labels in view, and the printout's length."""
import re

import openpyxl
from pytest import approx

from made_up import job, write_fapp
from shared_reports import poppler
from test_hot_spots import APP, CODE, SECOND, write_pass
from workbook import Grid, all_cells, all_text, cells_at, charts_of, libreoffice_convert

pytest_plugins = ["reporting"]


def phased_run(folder, lines=0, status="complete"):
    """For 4 s two threads wait for loads, and for 4.5 s one divides. Thread 1 works half as long.
    The source has as many more hot lines as `lines`."""
    folder.mkdir()
    samples = [("all", thread, thread, second * SECOND, APP, hex(0x1000 + 4 * (second > 3)), count,
                count * 10**6, "cycle.exec.fp" if second > 3 else "cycle.load")
               for second in range(9) for thread in range(2 if second < 4 else 1)
               for count in [500 if second == 8 else 1000]]
    samples += [("all", 0, 0, 8 * SECOND, APP, hex(0x2000 + 4 * n), 10, 10**7, "cycle.exec.fp")
                for n in range(lines)]
    code = [(row[0], hex(row[1]), *row[2:]) for row in CODE[:2]] + [
        (APP, hex(0x2000 + 4 * n), f"f{n}", "", "/src/solve.c", 100 + 20 * n, "nop")
        for n in range(lines)]
    source = [("/src/solve.c", n, f"x[{n}] = y;") for n in range(1, 100 + 20 * lines)]
    write_pass(folder, 1, "counting",
               {thread: {"elapsed_ns": int(8.5 * SECOND), "cpu_ns": int(cpu * SECOND),
                         "kernel_ns": 1000} for thread, cpu in ((0, 8.5), (1, 4))},
               info={"cpu_model": "Acme Rocket 9", "status": status, "exit_status": 0})
    write_pass(folder, 2, "sampling",
               {thread: {"elapsed_ns": int(8.5 * SECOND), "SAMPLES": 4000 + fp // 10**6,
                         "SAMPLED_NS": 4 * SECOND + fp, "SAMPLED_LOAD_NS": 4 * SECOND,
                         "SAMPLED_EXEC_FP_NS": fp}
                for thread, fp in ((0, 9 * SECOND // 2), (1, 0))},
               [("samples", "region thread cpu time_ns object address samples weight_ns band",
                 samples),
                ("code", "object address function inlined file line instruction", code),
                *[("source", "file line text", source)] * bool(lines)],
               {"sampling.bucket_ns": SECOND, "cpu_model": "Acme Rocket 9"})
    return folder


def test_the_summary_has_the_chart_findings_functions_and_then_the_timeline(report, tmp_path):
    text = report.done("-o", "run.xlsx", "--format", "text", phased_run(tmp_path / "run")).stdout
    book = openpyxl.load_workbook(tmp_path / "run.xlsx")
    bands, timeline = charts_of(book["Summary"])
    rows = [next(cell.row for cell in all_cells(book["Summary"])
                 if str(cell.value).startswith(word))
            for word in ("Findings", "Hot spots by function")]
    assert bands.anchor._from.row < rows[0] < rows[1] < timeline.anchor._from.row
    assert {cells_at(book, one.tx.strRef.f)[0].value:
            [cell.value for cell in cells_at(book, one.val.numRef.f)]
            for one in timeline.series} == {"Load wait": approx([2] * 4 + [0] * 4),
                                            "FP operation wait": approx([0] * 4 + [1] * 4)}
    assert "Acme Rocket 9" in text.splitlines()[0] and "Generic" not in text
    assert "Load balance (% of the busiest thread" in text and "Kernel time" not in text
    assert not {"Source", "SIMD", "Cache"} & set(book.sheetnames)
    assert "no source text" in all_text(book["Hot spots"])


def test_a_band_keeps_its_character_whatever_others_there_are(report, tmp_path):
    def marks(rows, name):
        text = report.done("--format", "text", write_fapp(tmp_path / name, rows, [1, 2])).stdout
        return {band: mark for mark, band in re.findall(r"(\S)\1 ([A-Z][A-Za-z ]+) \d", text)}

    usual = marks(job(1, 2), "usual")
    fewer = marks([row.but(LD_COMP_WAIT=0) for row in job(1, 2)], "fewer")
    assert "Load wait" in usual.keys() - fewer.keys() and "Operation wait" in fewer
    assert all(usual[band] == fewer[band] for band in usual.keys() & fewer.keys())


def test_a_partial_run_is_announced_once(report, tmp_path):
    report.done("-o", "run.xlsx", phased_run(tmp_path / "run", status="partial"))
    text = all_text(openpyxl.load_workbook(tmp_path / "run.xlsx")["Summary"])
    assert text.lower().count("pass 1 is partial") == 1


def test_labels_stay_in_view_and_detail_is_folded(report, tmp_path):
    report.done("-o", "run.xlsx", write_fapp(tmp_path / "run", job(1, 2)))
    book = openpyxl.load_workbook(tmp_path / "run.xlsx")
    for name, main, detail in [("Cycle accounting", "Load wait", "L2 wait"),
                               ("Instructions", "Loads", "Integer load")]:
        sheet, grid = book[name], Grid(book[name])
        assert grid.heading_cells[0].column == 1 and sheet.sheet_view.pane.xSplit == 3
        columns = [sheet.column_dimensions[cell.column_letter] for cell in grid.heading_cells]
        assert not columns[grid.column(main, "%")].hidden
        folded = columns[grid.column(detail, "%")]
        assert folded.hidden and folded.outlineLevel == 1
        assert sum(not column.hidden for column in columns) < 25


def test_many_hot_lines_print_on_twenty_pages_with_share_and_code_together(report, tmp_path):
    report.done("-o", "run.xlsx", phased_run(tmp_path / "run", lines=120))
    pdf, = libreoffice_convert([tmp_path / "run.xlsx"], "pdf", tmp_path.parent / "office")
    text = poppler("pdftotext", "-layout", pdf, "-")
    assert 10 < text.count("\f") <= 20 and "Printed in part" in text
    assert re.search(r"solve\.c +10 +58\.4 +8,000 +Load wait 100% +x\[10\] = y;", text)
