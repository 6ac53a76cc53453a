"""Sampled bands, exact counts and hot spots, from a run folder whose answers are worked by hand."""
import csv
import io
import json
import subprocess

import openpyxl
import pytest

SECOND = 10**9
APP, LIBM, GOMP = "/opt/app", "/lib/libm.so.6", "/lib/libgomp.so.1"

# thread, cpu, second, object, address, samples of 1 ms, band
SAMPLES = [
    (0, 0, 0, APP, 0x1000, 600, "cycle.load"),
    (0, 0, 1, APP, 0x1004, 200, "cycle.exec.fp"),
    (0, 0, 1, APP, 0x1100, 200, "cycle.branch"),
    (1, 1, 0, APP, 0x1000, 300, "cycle.load"),
    (1, 1, 1, LIBM, 0x1000, 100, "cycle.exec.fp"),
    (1, 1, 1, GOMP, 0x2000, 100, "cycle.sync"),
]
CODE = [
    (APP, 0x1000, "solve(double*)", "", "/src/solve.c", 10, "movsd xmm0, [rax]"),
    (APP, 0x1004, "solve(double*)", "norm", "/src/solve.c", 11, "divsd xmm0, xmm1"),
    (APP, 0x1100, "tree::pick", "", "/src/solve.c", 30, "jne 0x1120"),
    (LIBM, 0x1000, "", "", "", "", "mulsd xmm0, xmm0"),
    (GOMP, 0x2000, "", "", "", "", "pause"),
]
EXECUTED = [
    (APP, 0x1000, 100_000_000, "/src/solve.c", 10, "solve(double*)"),
    (APP, 0x1002, 200_000_000, "/src/solve.c", 10, "solve(double*)"),
    (APP, 0x1004, 100_000_000, "/src/solve.c", 11, "solve(double*)"),
    (APP, 0x1100, 900_000_000, "/src/solve.c", 30, "tree::pick"),
    (GOMP, 0x2000, 1_000, "", "", ""),
]
SOURCE = [("/src/solve.c", 9, "for (;;) {"), ("/src/solve.c", 10, "    x = a[i];"),
          ("/src/solve.c", 11, "=x / y;"), ("/src/solve.c", 30, "if (x)")]


def write_csv(path, heading, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([heading, *rows])
    return len(rows)


def write_pass(folder, number, kind, threads, tables=(), info=()):
    stem = folder / f"pass{number:02}-rank0"
    columns = list(next(iter(threads.values()), {}))
    rows = [["all", 0, thread, 0 if thread == 1 else "", "" if thread == "all" else 0, "worker",
             *counts.values(), "complete"] for thread, counts in threads.items()]
    keys = {"format": "cyclebook-run", "format_version": 1, "pass": number, "rank": 0,
            "kind": kind, "status": "complete", "model": "generic",
            "no_counters": "this machine has no PMU", **dict(info)}
    for name, heading, table in tables:
        keys[f"rows.{name}"] = write_csv(stem.with_suffix(f".{name}.csv"), heading.split(), table)
    keys["rows"] = write_csv(
        stem.with_suffix(".counts.csv"),
        ["region", "process", "thread", "creator", "ordinal", "role", *columns, "status"], rows)
    write_csv(stem.with_suffix(".info.csv"), ["key", "value"], list(keys.items()))


def sampled(thread, scale):
    def nanoseconds(band):
        return sum(s[5] for s in SAMPLES if s[0] == thread and band in (s[6], "")) * 10**6
    bands = {f"SAMPLED_{band.upper().replace('.', '_')}_NS": nanoseconds(f"cycle.{band}")
             for band in ("commit", "load", "store", "exec.int", "exec.fp", "branch", "sync")}
    return {"elapsed_ns": 9 * SECOND, "SAMPLES": int(nanoseconds("") // 10**6 * scale),
            "SAMPLED_NS": nanoseconds(""), **bands, "WAIT_ASLEEP_NS": thread * 4 * SECOND,
            "WAIT_ASLEEP_SYNC_NS": thread * 3 * SECOND}


def exact(instructions, flops):
    return {"elapsed_ns": 99 * SECOND, "EXACT_INSTRUCTIONS": instructions, "EXACT_FP_OPS": flops,
            "EXACT_LOAD_STORES": 1000, "SIM_L1D_MISSES": 125}


def make_run(folder, sample_scale=1, totals_only=False, sampling_info=(), exact_info=()):
    """Thread 0 runs 2 s; thread 1 runs 1 s of its 2 s, and sleeps 3/4 of the rest at a barrier."""
    folder.mkdir()
    write_pass(folder, 1, "counting", {
        thread: {"elapsed_ns": 2 * SECOND, "cpu_ns": cpu * SECOND, "kernel_ns": 0}
        for thread, cpu in ((0, 2), (1, 1))})
    write_pass(
        folder, 2, "sampling", {thread: sampled(thread, sample_scale) for thread in (0, 1)},
        [("samples", "region thread cpu time_ns object address samples weight_ns band",
          [("all", t, cpu, s * SECOND, o, hex(a), n, n * 10**6, band)
           for t, cpu, s, o, a, n, band in SAMPLES]),
         ("code", "object address function inlined file line instruction",
          [(row[0], hex(row[1]), *row[2:]) for row in CODE]),
         ("source", "file line text", SOURCE)],
        {"sampling.bucket_ns": SECOND, "sampling.lost": 7, "parameter.measured_mhz": 2000.0,
         **dict(sampling_info)})
    write_pass(
        folder, 3, "exact",
        {"all": exact(1_300_000_000, 6_000_000)} if totals_only else
        {0: exact(1_000_000_000, 4_000_000), 1: exact(300_000_000, 2_000_000)},
        [("executed", "object address executions file line function",
          [(row[0], hex(row[1]), *row[2:]) for row in EXECUTED])], exact_info)
    return folder


@pytest.fixture
def run(tmp_path):
    return make_run(tmp_path / "run")


@pytest.fixture
def report(pa_report):
    def call(*arguments, status=0):
        done = subprocess.run([pa_report, *arguments], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done
    return call


def values(report, folder):
    rows = csv.DictReader(io.StringIO(report("--format", "csv", folder).stdout))
    return {(row["thread"], row["metric"]): (pytest.approx(float(row["value"])), row["basis"])
            for row in rows if row["process"] == "0"}


def spots(report, folder, by, *options):
    text = report("--format", "csv", "--table", "hotspots", *options, folder).stdout
    return [row for row in csv.DictReader(io.StringIO(text)) if row["by"] == by]


def column(rows, name):
    return [pytest.approx(float(row[name])) if row[name] else None for row in rows]


def test_sampled_bands_are_shares_of_the_first_passes_time(report, run):
    found = values(report, run)
    assert found["0", "time"] == (2, "measured")
    assert found["0", "cycle.load"] == (1.2, "estimated")
    assert found["0", "cycle.exec"] == (0.4, "estimated")
    assert found["0", "samples"][0] == 1000
    assert found["0", "sample_error"][0] == 100 * 1.96 * (0.25 / 1000) ** 0.5


def test_spinning_and_sleeping_are_both_synchronisation(report, run):
    found = values(report, run)
    assert found["1", "cycle.sync"][0] == 0.2 + 0.75
    assert found["1", "cycle.off_cpu"][0] == 0.25
    assert found["1", "load_balance"] == (100 * 0.8 / 2, "estimated")


@pytest.mark.parametrize("how", [{"sample_scale": 0.01},
                                 {"sampling_info": {"parameter.sampled_whole": 0}}])
def test_too_few_samples_or_part_of_the_run_give_no_bands(report, tmp_path, how):
    found = values(report, make_run(tmp_path / "run", **how))
    assert ("0", "cycle.load") not in found
    assert found["0", "cycle.other"][0] == 2


def test_exact_counts_take_the_native_time_and_keep_their_basis(report, run):
    found = values(report, run)
    assert found["0", "fp_ops"] == (4e6, "exact")
    assert found["all", "mflops"][0] == 3
    assert found["0", "ipc"] == (0.25, "estimated")
    assert found["0", "l1d_miss_rate"] == (12.5, "simulated")
    assert found["1", "instruction_balance"][0] == 30


def test_totals_only_leave_the_threads_without_counts(report, tmp_path):
    found = values(report, make_run(tmp_path / "run", totals_only=True))
    assert found["all", "fp_ops"] == (6e6, "exact")
    assert found["all", "mflops"][0] == 3
    assert not {("0", "fp_ops"), ("all", "instruction_balance")} & found.keys()


def test_other_work_withholds_rates_and_cpi(report, tmp_path):
    run = make_run(tmp_path / "run", exact_info={"parameter.exact_same_work": 0})
    assert not {("all", "mflops"), ("0", "mips"), ("0", "ipc")} & values(report, run).keys()
    assert values(report, run)["0", "fp_ops"] == (4e6, "estimated")
    assert {row["cpi"] for row in spots(report, run, "line")} == {""}
    reasons = json.loads(report("--format", "json", run).stdout)["runs"][0]["not_available"]
    assert "other work" in reasons["mflops"]


@pytest.mark.parametrize("cpu_seconds, changed_files, basis", [
    (3, 0, "measured"), (3, 1, "estimated"), (1.8, 0, "estimated"), (1.2, 0, None)])
def test_a_rerun_that_may_do_less_weakens_the_rates(report, run, cpu_seconds, changed_files, basis):
    write_pass(run, 2, "sampling", {
        thread: {**sampled(thread, 1), "cpu_ns": int(cpu_seconds * SECOND / 2)}
        for thread in (0, 1)}, info={"changed_files": changed_files})
    assert values(report, run).get(("0", "mflops"), (None, None))[1] == basis


def test_a_skipped_pass_is_the_reason_for_what_it_would_give(report, run):
    write_pass(run, 3, "exact", {}, info={"skipped": "it needs ptrace"})
    (run / "pass03-rank0.executed.csv").unlink()
    done = report("--format", "json", run)
    reasons = json.loads(done.stdout)["runs"][0]["not_available"]
    assert "it needs ptrace" in done.stderr
    assert "it needs ptrace" in reasons["mflops"]
    assert "no PMU" in reasons["l2_dtlb_miss_rate"]


def test_a_run_with_only_samples_takes_its_time_from_them(report, run):
    for path in [*run.glob("pass01*"), *run.glob("pass03*")]:
        path.unlink()
    assert values(report, run)["0", "time"][0] == 9


def test_spots_by_line_function_object_and_unit(report, run):
    lines = spots(report, run, "line")
    assert [(row["line"], row["function"]) for row in lines[:3]] == [
        ("10", "solve(double*)"), ("11", "norm"), ("30", "tree::pick")]
    assert column(lines[:1], "share_of_all") == [60]
    solve = spots(report, run, "function")[0]
    assert (solve["band"], column([solve], "cycle.load")) == ("cycle.load", [100 * 900 / 1100])
    assert [(row["object"], row["samples"]) for row in spots(report, run, "object")] == [
        (APP, "1300"), (GOMP, "100"), (LIBM, "100")]
    assert [(row["address"], row["samples"]) for row in spots(report, run, "unit")[:2]] == [
        ("0x1000", "1100"), ("0x1100", "200")]
    assert spots(report, run, "unit", "--address-unit", "4096")[0]["samples"] == "1300"


def test_cpi_counts_instructions_that_had_no_sample(report, run):
    line = spots(report, run, "line")[:1]
    assert column(line, "cpi") == [0.9 * 2e9 / 3e8]
    assert column(line, "relative_cpi") == [6 / (1.3 * 2e9 / 1.3e9)]
    assert [row["cpi"] for row in spots(report, run, "object")[1:]] == ["", ""]


@pytest.mark.parametrize("options, selected", [
    ("--include time=0-1", 900),
    ("--include time=0.5-", 450 + 600),
    ("--include time=0-0.75 --include time=0.5-1 --exclude time=0.25-0.5", 675),
    ("--include cpu=1", 500),
    ("--exclude thread=1-", 1000),
    ("--include object=libm* --include object=/lib/libgomp*", 200),
    ("--include function=solve", 1100),
    ("--include function=norm", 200),
    ("--include function=pick", 200),
    ("--include address=0x1000-0x10ff --include object=app --exclude cpu=0", 300),
])
def test_filters(report, run, options, selected):
    rows = spots(report, run, "object", *options.split())
    assert sum(float(row["samples"]) for row in rows) == pytest.approx(selected)
    assert sum(float(row["share_of_all"]) for row in rows) == pytest.approx(selected / 15)
    assert sum(float(row["share_of_selected"]) for row in rows) == pytest.approx(100)


def test_no_cpi_for_a_part_of_the_threads(report, run):
    assert spots(report, run, "line", "--include", "thread=0")[0]["cpi"] == ""


@pytest.mark.parametrize("options", [
    "--include speed=1", "--include time=1", "--include time=2-1", "--exclude cpu=a",
    "--include address=1200", "--include object=", "--address-unit 48", "--address-unit 4"])
def test_bad_filters_are_usage_errors(report, run, options):
    assert options in report(*options.split(), run, status=2).stderr


def test_text_names_lines_and_stripped_code(report, run):
    assert "solve.c:10" in report("--format", "text", run).stdout
    assert "libm.so.6+0x1000" in report("--table", "hotspots", run).stdout


def test_rows_link_to_marked_source_and_disassembly(report, run, tmp_path):
    report("-o", tmp_path / "out.xlsx", run)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")

    def linked_row(text):
        cell = next(c for row in book["Hot spots"] for c in row if c.value == text)
        sheet, place = cell.hyperlink.location.replace("'", "").split("!")
        return book[sheet][book[sheet][place].row]

    hot = linked_row("solve.c:10")
    assert {"    x = a[i];", 900} <= {cell.value for cell in hot}
    assert hot[0].fill.fgColor.rgb != hot[0].offset(row=-1).fill.fgColor.rgb
    assert [c.data_type for c in linked_row("solve.c:11") if c.value == "=x / y;"] == ["s"]
    assert "mulsd xmm0, xmm0" in {cell.value for cell in linked_row("libm.so.6+0x1000")}
    assert any(row[1].value == "sampling.lost" and 7 in {c.value for c in row}
               for row in book["Quality"])


@pytest.mark.parametrize("table", ["samples", "code", "source", "executed"])
def test_a_cut_table_is_refused(report, run, table):
    path = next(run.glob(f"*.{table}.csv"))
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert f"{path}:" in report("--format", "csv", run, status=1).stderr


def test_a_run_without_samples_says_so(report, run):
    for path in run.glob("pass02*"):
        path.unlink()
    assert "no samples" in report("--table", "hotspots", run, status=1).stderr


@pytest.mark.parametrize("cpu_seconds, basis, status", [(3, "exact", 0), (0.2, "estimated", 1)])
def test_counts_are_not_exact_after_a_rerun_that_did_less(pa_report, report, run, cpu_seconds,
                                                          basis, status):
    write_pass(run, 2, "sampling", {
        thread: {**sampled(thread, 1), "cpu_ns": int(cpu_seconds * SECOND / 2)}
        for thread in (0, 1)})
    assert values(report, run)["0", "fp_ops"] == (4e6, basis)
    for margin, expected in ("fp_ops=1", status), ("cycle.load=1", status), ("time=1", 0):
        assert subprocess.run([pa_report, "--compare", "--check", "--margin", margin, "--format",
                               "csv", run, run], capture_output=True).returncode == expected
