"""How a report reads: the Summary's order and words, labels in view, and the printout's length."""
import fnmatch
import re
from dataclasses import replace

import openpyxl
import yaml
from pytest import approx

import test_findings
from compared import WORK, prose, thread, write
from made_up import job, write_fapp, write_text
from paged import write_profiled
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
    assert [usual[band] for band in ("Commit", "Load wait", "Operation wait")] == list("CLO")


def test_a_band_has_one_letter_in_the_terminal_a_picture_and_the_page(report, tmp_path):
    head = "format: cyclebook-template 1\nextends: default\n"
    write_text(tmp_path / "own.yaml", head + "letters: {cycle.load: W}\n")
    text = report.done("--template", "own.yaml", "-o", "run.html", "--format", "text",
                       write_profiled(tmp_path / "run")).stdout
    report.done("--template", "own.yaml", "-o", "run.pdf", phased_run(tmp_path / "phased"))
    printed = poppler("pdftotext", "-layout", tmp_path / "run.pdf", "-")
    assert "WW Load wait" in text and "Timeline of the samples" in printed
    assert re.search(r"\bW +Load wait", printed) and re.search(r"\bF +FP operation wait", printed)
    page = (tmp_path / "run.html").read_text()
    assert set(re.findall(r'"name": ?"Load wait"[^{}]*"letter": ?"(.*?)"', page)) == {"W"}
    write_text(tmp_path / "own.yaml", head + "letters: {cycle.load: L1}\n")
    assert "one ASCII character" in report.refusal("--template", "own.yaml", "run")


def test_each_built_in_percentage_says_of_what(repo):
    def read(folder, key):
        return [item for path in (repo / folder).glob("*.yaml")
                for item in yaml.load(path.read_text(), yaml.CBaseLoader).get(key, {}).items()]

    patterns = [pattern for pattern, _ in read("templates", "percent_of")]
    percentages = {name for name, metric in read("models", "metrics") if isinstance(metric, dict)
                   and metric.get("unit") == "%" and metric.get("internal") != "true"
                   and not metric.get("title", "").startswith("Share of")}
    assert len(percentages) > 100
    assert {name for name in percentages
            if not any(fnmatch.fnmatch(name, pattern) for pattern in patterns)} == set()


def test_no_heading_has_a_bare_percent_sign(report, tmp_path):
    report.done("-o", "run.xlsx", write_profiled(tmp_path / "run"))
    sheets = [sheet for sheet in openpyxl.load_workbook(tmp_path / "run.xlsx")
              if sheet.auto_filter.ref]
    headings = {heading for sheet in sheets for heading in Grid(sheet).headings if "(%" in heading}
    assert len(headings) > 25
    assert {heading for heading in headings if not re.search(r"(?i)\bof\b|share", heading)} == set()


def test_evidence_that_does_not_bear_a_finding_out_is_left_out(report, tmp_path):
    """Gathers are 8 * 0.2 of 8 * 0.2 + 0.2 accesses to an L1D that is idle most of the time. Half
    of the FP instructions are scalar, but two thirds of all instructions are SIMD."""
    rates = {"LD_COMP_WAIT": .3, "SVE_LD_GATHER_SPEC": .2, "L1_PIPE0_VAL": .4,
             "FP_SCALE_OPS_SPEC": .5, "FP_DP_SCALE_OPS_SPEC": .5, "FP_FIXED_OPS_SPEC": .25,
             "FP_DP_FIXED_OPS_SPEC": .25, "FP_SPEC": .5}
    run = report.json(test_findings.write(tmp_path, [test_findings.thread(rates=rates)]))
    evidence = {finding["id"]: {item["name"]: item["value"] for item in finding["evidence"]}
                for finding in run["findings"]}
    assert evidence["gather_scatter"]["gather_share"] == approx(100 * 1.6 / 1.8)
    assert "l1_busy" not in evidence["gather_scatter"]
    assert "simd_fp_rate" in evidence["scalar_code"] and "simd_rate" not in evidence["scalar_code"]


def test_the_longest_waits_have_the_total_that_a_finding_cites(report, tmp_path):
    run = write_profiled(tmp_path / "run")
    waits, = run.glob("*.waits.csv")
    lines = waits.read_text().splitlines(keepends=True)
    waits.write_text("".join(lines).replace(",,10,", ",,4,"))
    text = prose(report.done("--format", "text", run).stdout)
    assert re.search(r"omp barrier 4 10\.0 All barrier calls 10 10\.0", text)


def test_every_sheet_names_the_same_rank_as_slowest(report, tmp_path):
    """Ranks end together, 3 a moment after the others. Rank 5 waits least. A page also has one
    value for a breach: the job's."""
    rows = [replace(thread(1.001 if rank == 3 else 1, "all", rank, load=.3 + rank / 100,
                           on_cpu=.9 if rank == 5 else .6), group=rank % 4) for rank in range(9)]
    report.done("-o", "run.xlsx", "-o", "run.pdf", write(tmp_path / "run", rows))
    book = openpyxl.load_workbook(tmp_path / "run.xlsx", data_only=True)

    def line(sheet, first):
        return next(cells for row in book[sheet].iter_rows(values_only=True)
                    if (cells := [cell for cell in row if cell is not None])[:1] == [first])

    assert line("Ranks", "Slowest")[1] == 5
    assert "the slowest is process 5," in all_text(book["Load balance"])
    assert "Process 5, beside" in all_text(book["Report"])
    assert "process 5 (the slowest of 9)" in poppler("pdftotext", tmp_path / "run.pdf", "-")
    assert line("Summary", "Load wait (% of time)")[1:3] == [approx(34 / 1.001), "the job"]


def test_a_comparison_says_what_keeps_it_from_judging_a_finding(report, tmp_path):
    write(tmp_path / "before", [thread(4, load=3)])
    write(tmp_path / "after", [thread(2)], events=WORK)
    report.done("--compare", "-o", "both.xlsx", "before", "after")
    assert "unknown: Load wait is n/a after" in all_text(
        openpyxl.load_workbook(tmp_path / "both.xlsx")["Comparison"])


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
