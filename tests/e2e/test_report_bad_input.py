"""Bad input and failed writes: exit 1, the file, line and cause, and nothing lost."""
import os
import re
import resource
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from made_up import PASSES, fapp_text, job, write_fapp, write_pass, write_run, write_text
from reporting import has_words

pytest_plugins = ["reporting"]

ROWS = job(2, 2, ("all", "solve:1"))
PLAN = [PASSES[1], PASSES[2]]
ENDINGS = ["xlsx", "csv", "json", "png", "svg", "txt"]


def line_of(text, part):
    return text[:text.index(part)].count("\n") + 1


def cuts_of(text, step):
    """After every line, and at every step-th byte. Losing only the last newline loses nothing."""
    line_ends = {match.end() for match in re.finditer("\n", text)}
    return sorted(size for size in line_ends | set(range(0, len(text), step))
                  if size < len(text) - 1)


def assert_every_cut_is_refused(report, folder, name, step):
    text = (folder / name).read_text()

    def refusal(size):
        copy = shutil.copytree(folder, folder.parent / f"cut{size}")
        write_text(copy / name, text[:size])
        return size, report.run("--format", "csv", copy)

    with ThreadPoolExecutor(2) as pool:
        for size, result in pool.map(refusal, cuts_of(text, step)):
            assert (result.returncode, result.stdout) == (1, ""), text[:size]
            stem = re.escape(name.split(".")[0])
            assert re.search(rf"{stem}[.a-z]+:\d+: .*(cut|empty|not a number)",
                             result.stderr), text[:size]


def test_a_fapp_file_cut_anywhere(report, tmp_path):
    assert_every_cut_is_refused(report, write_fapp(tmp_path / "run", ROWS, [1]), "pa1.csv", 89)


@pytest.mark.parametrize("name", ["pass02-rank0.counts.csv", "pass02-rank0.info.csv"])
def test_a_run_folders_file_cut_anywhere(report, tmp_path, name):
    assert_every_cut_is_refused(report, write_run(tmp_path / "run", ROWS[:4], PLAN), name, 67)


@pytest.mark.parametrize("size", [0, 5, 400, -3])
def test_one_cut_pass_among_whole_ones_stops_the_report(report, tmp_path, size):
    path = write_fapp(tmp_path / "run", ROWS, [1, 2, 3]) / "pa2.csv"
    path.write_bytes(path.read_bytes()[:size])
    assert re.search(r"pa2.csv:\d+: ", report.refusal("run"))


@pytest.mark.parametrize("content, cause", [
    (b"", "empty"), (b"\n \n", "empty"), (b"name,age\nAda,36\n", "not a counter file"),
    (b"\x7fELF\x02\x01\x01\x00\x00", "not a text file"), (b"\xfd7zXZ\x00\x00", "xz"),
    (b"PK\x03\x04\x14\x00\x00", "zip")])
def test_an_empty_or_foreign_file(report, tmp_path, content, cause):
    (tmp_path / "pa1.csv").write_bytes(content)
    assert has_words(report.refusal("pa1.csv"), "pa1.csv:1: ", cause)


def test_a_missing_file_and_an_empty_folder(report, tmp_path):
    (tmp_path / "nothing").mkdir()
    assert has_words(report.refusal("absent.csv"), "absent.csv", "No such file")
    assert has_words(report.refusal("nothing"), "nothing", "folder")


def test_other_files_may_share_the_folder(report, tmp_path):
    expected = report.csv(write_fapp(tmp_path / "run", ROWS, [1]))
    write_text(tmp_path / "run/job.sh", "#!/bin/sh\n")
    (tmp_path / "run/a.out").write_bytes(b"\x7fELF\x02\x00")
    report.done("-o", "run/values.csv", "-o", "run/values.json", "-o", "run/run.xlsx", "run")
    assert report.csv("run") == expected


@pytest.mark.parametrize("source", ["fapp", "run folder"])
@pytest.mark.parametrize("count, cause", [
    ("-5", "negative"), ("12x4", "not a number"), ("NaN", "not a number"), ("inf", "not a number"),
    ("0x10", "not a number"), (str(2**64), "64 bits"), ("1e30", "64 bits"),
    ("2.5", "whole number")])
def test_a_bad_count(report, tmp_path, source, count, cause):
    if source == "fapp":
        path = write_fapp(tmp_path / "run", ROWS, [1, 2]) / "pa2.csv"
    else:
        path = write_run(tmp_path / "run", ROWS, PLAN) / "pass02-rank1.counts.csv"
    text, good = path.read_text(), str(ROWS[5].counts["LD_COMP_WAIT"])
    path.write_text(text.replace(good, count))
    assert has_words(report.refusal("run"), f"{path.name}:{line_of(text, good)}: ", count, cause)


def test_a_count_that_lost_digits_no_longer_adds_up_to_its_process_row(report, tmp_path):
    good = str(ROWS[1].counts["EFFECTIVE_INST_SPEC"])
    text = fapp_text(ROWS, PASSES[1])
    write_text(tmp_path / "pa1.csv", text.replace(good, good[:-3]))
    line = line_of(text, '"FAPP-cpupa","Process"')
    assert has_words(report.warnings("pa1.csv"), f"pa1.csv:{line}: ", "add up")


def test_a_repeated_row(report, tmp_path):
    text = fapp_text(ROWS, PASSES[1])
    write_text(tmp_path / "pa1.csv", text + text.splitlines(True)[-1])
    line = len(text.splitlines()) + 1
    assert has_words(report.refusal("pa1.csv"), f"pa1.csv:{line}: ", "repeated")


def slower(factor, **changes):
    return [replace(row.but(elapsed_ns=int(row.counts["elapsed_ns"] * factor)), **changes)
            for row in ROWS]


OTHER_JOBS = {
    "more threads": fapp_text(job(2, 3, ("all", "solve:1")), PASSES[2]),
    "fewer processes": fapp_text(ROWS[:4], PASSES[2]),
    "another region": fapp_text(job(2, 2, ("all", "solve:2")), PASSES[2]),
    "another vector length": fapp_text(ROWS, PASSES[2], vector_bits=256),
    "five times the work": fapp_text(
        [row.but(EFFECTIVE_INST_SPEC=5 * row.counts["EFFECTIVE_INST_SPEC"]) for row in ROWS],
        PASSES[16]),
    "another clock": fapp_text(ROWS, PASSES[2], mhz=2200),
    "three times as long": fapp_text(slower(3), PASSES[2]),
    "longer, on another node": fapp_text(slower(1.2, node="node-b"), PASSES[2])}


@pytest.mark.parametrize("difference", OTHER_JOBS)
def test_imported_passes_from_different_jobs(report, tmp_path, difference):
    write_text(write_fapp(tmp_path / "run", ROWS, [1]) / "pa2.csv", OTHER_JOBS[difference])
    message = report.refusal("run")
    assert re.search(r"pa2.csv:\d+: ", message) and has_words(message, "pa1.csv", "different job")


def test_same_job_overrides_the_times_but_not_the_shape(report, tmp_path):
    run = write_fapp(tmp_path / "run", ROWS, [1])
    write_text(run / "pa2.csv", OTHER_JOBS["three times as long"])
    assert "drift" in report.warnings("--same-job", run)
    write_text(run / "pa2.csv", OTHER_JOBS["more threads"])
    assert "different job" in report.refusal("--same-job", run)


def test_passes_of_two_runs_or_two_tools(report, tmp_path):
    write_run(tmp_path / "run", ROWS, PLAN)
    assert "different job" in report.refusal("run", write_fapp(tmp_path / "fapp", ROWS, [3]))
    write_pass(tmp_path / "run", 2, ROWS, PLAN, {"run_id": "0123456789abcdef"})
    assert has_words(report.refusal("run"), "pass02-rank0", "different job")


def test_two_copies_of_a_pass_count_once_unless_they_conflict(report, tmp_path):
    run = write_fapp(tmp_path / "run", ROWS, [1, 2])
    expected = report.csv(run)
    write_text(run / "pa2 (copy).csv", fapp_text(ROWS[::-1], PASSES[2]))
    assert report.csv(run) == expected
    changed = ROWS[0].but(ROB_EMPTY=ROWS[0].counts["ROB_EMPTY"] + 1)
    write_text(run / "pa2 (copy).csv", fapp_text([changed, *ROWS[1:]], PASSES[2]))
    message = report.refusal(run)
    assert re.search(r"csv:\d+: ", message)
    assert has_words(message, "pa2.csv", "pa2 (copy).csv", "conflict")


def test_two_runs_of_one_command_conflict(report, tmp_path):
    write_run(tmp_path / "monday", job(seed=1), PLAN)
    write_run(tmp_path / "tuesday", job(seed=2), PLAN)
    assert has_words(report.refusal("monday", "tuesday"), "monday/", "tuesday/", "conflict")


def test_a_lost_counts_file_and_a_later_format(report, tmp_path):
    (write_run(tmp_path / "lost", ROWS, PLAN) / "pass02-rank1.counts.csv").unlink()
    assert has_words(report.refusal("lost"), "pass02-rank1.counts.csv", "missing")
    write_run(tmp_path / "later", ROWS, PLAN, {"format_version": 2})
    assert has_words(report.refusal("later"), "info.csv:3: ", "newer")


@pytest.mark.parametrize("arguments, status, word", [
    (["--tabel", "groups"], 2, "--table"), (["-o", "report.doc"], 2, ".xlsx"),
    (["--table", "sheets"], 2, "groups"), (["--process", "3-1"], 2, "3-1"),
    (["--set", "fp_peak"], 2, "NAME=VALUE"), (["--set", "mem_peak_gbs=-1"], 2, "number"),
    (["--set", "mem_peak_gb=1"], 2, "mem_peak_gbs"), (["--format", "json"], 2, "once"),
    (["--region", "slove"], 1, "solve:1"), (["--process", "0,7"], 1, "0 to 1"),
    (["--model", "a46fx"], 1, "a64fx"), (["--thresholds", "absent.yaml"], 1, "absent.yaml")])
def test_a_wrong_option_says_what_would_be_right(report, tmp_path, arguments, status, word):
    run = write_fapp(tmp_path / "run", ROWS, [1])
    assert word in report.refusal(*arguments, run, status=status)


def test_no_input_is_a_usage_error(report):
    assert "--help" in report.refusal(status=2)


@pytest.fixture
def older(report, tmp_path):
    """A folder, which is TMPDIR too, with older outputs that must be all there is afterwards."""
    write_fapp(tmp_path / "run", ROWS, [1, 2])
    folder = tmp_path / "out"
    before = {write_text(folder / f"report.{ending}", "older") for ending in ENDINGS}
    yield {"env": {**os.environ, "TMPDIR": str(folder)}}
    assert set(folder.iterdir()) == before
    assert {path.read_bytes() for path in before} == {b"older"}


def size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_full_disk(report, older, ending):
    result = report.run("-o", f"out/report.{ending}", "run", preexec_fn=size_limit(512), **older)
    assert result.returncode == 1
    assert has_words(result.stderr, f"out/report.{ending}", "space")


def test_a_disk_that_fills_under_a_part_but_holds_the_zip(report, tmp_path, older):
    """libxlsxwriter then reports success, and packs the part that was cut."""
    rows = job(1, 1, [f"{number}{'&' * 1900}" for number in range(20)])
    alike = [row.but(**ROWS[0].counts) for row in rows]
    report.done("-o", "whole.xlsx", write_fapp(tmp_path / "large", alike, [1]))
    with zipfile.ZipFile(tmp_path / "whole.xlsx") as whole:
        size = whole.getinfo("xl/sharedStrings.xml").file_size - 1000
    assert size > (tmp_path / "whole.xlsx").stat().st_size
    result = report.run("-o", "out/report.xlsx", "large", preexec_fn=size_limit(size), **older)
    assert result.returncode == 1 and "out/report.xlsx" in result.stderr


def test_a_disk_that_fills_as_the_rows_are_put_in(report, tmp_path, older):
    report.done("-o", "whole.xlsx", write_fapp(tmp_path / "large", job(4, 12)))
    size = (tmp_path / "whole.xlsx").stat().st_size - 100
    result = report.run("-o", "out/report.xlsx", "large", preexec_fn=size_limit(size), **older)
    assert result.returncode == 1 and has_words(result.stderr, "out/report.xlsx", "space")


def test_one_failed_output_keeps_all_the_older_ones(report, older):
    result = report.run("-o", "out/report.xlsx", "-o", "absent/report.csv", "run", **older)
    assert result.returncode == 1 and "absent/report.csv" in result.stderr


def test_bad_input_keeps_the_older_workbook(report, tmp_path, older):
    write_text(tmp_path / "run/pa3.csv", "")
    assert report.run("-o", "out/report.xlsx", "run", **older).returncode == 1


@pytest.mark.parametrize("form", ["text", "csv", "json"])
def test_a_full_standard_output(report, tmp_path, form):
    with open("/dev/full", "w") as full:
        result = report.run("--format", form, write_fapp(tmp_path / "run", ROWS, [1]), stdout=full)
    assert result.returncode == 1 and has_words(result.stderr, "standard output", "No space")


def test_an_input_is_never_overwritten(report, tmp_path):
    path = write_fapp(tmp_path / "run", ROWS, [1]) / "pa1.csv"
    before = path.read_bytes()
    assert report.run("-o", path, "run").returncode == 1
    assert path.read_bytes() == before
