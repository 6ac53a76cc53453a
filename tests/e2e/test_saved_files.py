"""Every format's sample, saved as people save files, gives the clean sample's values."""
import codecs
import csv
import gzip
import io
import random
import re
import shutil
import subprocess

import pytest

from made_up import PASSES, job, write_fapp, write_run
from perf_output import plain_lines, text_block
from reporting import Values, has_words
from samples import FROZEN, TEXTS, smf_dumps

pytest_plugins = ["reporting"]

SAMPLES = {name: text for files in TEXTS.values() for name, text in files.items()}
TABLE = "region,thread,cycles\n{},0,5000\n"
COUNTS = {"task-clock": 2000.0, "cycles": 6000000000}


def values(report, content, *options, name="input"):
    (report.folder / name).write_bytes(content)
    return report.csv(*options, name)


def refusal(report, content, *options):
    (report.folder / "input").write_bytes(content)
    return report.refusal(*options, "input")


def as_spreadsheet(text):
    """Semicolons, every field quoted, rows padded to one width, and a title."""
    rows = [["My run"], [], *csv.reader(io.StringIO(text))]
    width = max(map(len, rows))
    output = io.StringIO()
    csv.writer(output, delimiter=";", quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
        row + [""] * (width - len(row)) for row in rows)
    return output.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_that_went_through_windows_and_mail(report, name):
    text = SAMPLES[name]
    expected = values(report, text.encode())
    saved = as_spreadsheet(text) if name.endswith(".csv") else "My run\n\n" + text
    content = gzip.compress(saved.replace("\n", "\r\n").encode("utf-16"))
    assert values(report, content, name="input.gz") == expected


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["perf.txt", "table.csv", "pa1.csv"])
def test_utf16_without_a_mark(report, name, encoding):
    assert values(report, SAMPLES[name].encode(encoding)) == values(report, SAMPLES[name].encode())


@pytest.mark.parametrize("name", ["perf.txt", "likwid.txt", "run.CNT", "pairs.txt",
                                  "hpmcount.txt"])
def test_text_from_a_terminal_or_a_web_page(report, name):
    lines = SAMPLES[name].replace(" ", "\u00a0").splitlines()
    pasted = "".join(f"\033[1;32m{line}\033[0m \n" for line in lines)
    assert values(report, pasted.encode()) == values(report, SAMPLES[name].encode())


@pytest.mark.parametrize("name, old, new", [
    ("plain.csv", "msec", "MSEC"), ("marked.csv", "Group 1 Raw", "group 1 raw"),
    ("marked.csv", "Event,Counter,HWThread", "EVENT,COUNTER,HWTHREAD"), ("k.csv", "Range", "RANGE"),
    ("rank_000000.json", "delta", "DELTA"), ("long.csv", "0,1.25,cycles", "0,1.25,CYCLES"),
    ("turned.csv", "8000456\n", "8000456\nTotal,13000579,13000579\n"),
    ("hybrid.txt", "%)\n", "%)\n\n"), ("table.csv", "time", "wall_s")])
def test_other_spellings(report, name, old, new):
    assert old in SAMPLES[name]
    changed = SAMPLES[name].replace(old, new).rstrip()
    assert values(report, changed.encode()) == values(report, SAMPLES[name].encode())


def test_what_cannot_be_read_is_named(report):
    seconds = SAMPLES["plain.csv"].replace("msec", "sec")
    assert has_words(refusal(report, seconds.encode()), "input:1: ", "not in 'sec'")
    indexed = "".join(f"{i},{line}\n" for i, line in enumerate(SAMPLES["pa1.csv"].splitlines()))
    assert has_words(refusal(report, indexed.encode()), "column 2", "to the front")
    either_way = SAMPLES["lshwc.csv"].replace("2025-03-26", "3/4/2025")
    assert has_words(refusal(report, either_way.encode()), "input:2: ", "day and month")
    values(report, "NaN".join(SAMPLES["hybrid.txt"].rsplit("1,234,567", 1)).encode())
    assert has_words(report.warnings("input"), "input:9: ", "left out")


def test_switches_that_user_mode_cannot_see_are_not_zero(report):
    def switches(event):
        text = text_block(plain_lines(COUNTS | {event: 0}))
        return Values(values(report, text.encode())).numbers().get("context_switches")

    assert (switches("context-switches"), switches("context-switches:u")) == (0, None)


@pytest.mark.parametrize("region, encoding", [("計算表", "cp932"), ("résumé", "latin1")])
def test_names_in_an_old_encoding_are_converted_only_when_it_is_named(report, region, encoding):
    content = TABLE.format(region).encode(encoding)
    assert (region, "0", "0") in Values(values(report, content, "--encoding", encoding)).rows
    assert has_words(report.warnings("input"), "input:2: ", "not UTF-8", "--encoding")
    clean = TABLE.format(region).encode()
    assert (region, "0", "0") in Values(values(report, clean, "--encoding", encoding)).rows


def test_an_encoding_that_does_not_fit_is_refused(report):
    content = TABLE.format("café,").encode("latin1")
    assert has_words(refusal(report, content, "--encoding", "cp932"), "input:2: ", "cp932")
    assert "iconv -l" in report.refusal("--encoding", "cp0", "input", status=2)
    papi = SAMPLES["rank_000000.json"].replace("solve", "é").encode("latin1")
    assert has_words(refusal(report, papi), "not UTF-8", "--encoding")


def test_a_model_from_windows_or_a_web_page(report, tmp_path):
    text = "# 計算\n" + (FROZEN / "model-format-1.yaml").read_text()
    counts = SAMPLES["pa1.csv"].encode()

    def with_model(content, *options):
        (tmp_path / "mine.yaml").write_bytes(content)
        return values(report, counts, "--model", "mine.yaml", *options)

    expected = with_model(text.encode())
    pasted = text.replace(" ", "\u00a0").replace("\n", "\r\n")
    assert with_model(gzip.compress(pasted.encode("utf-16"))) == expected
    assert with_model(text.encode("cp932"), "--encoding", "cp932") == expected
    assert has_words(report.refusal("--model", "mine.yaml", "input"), "mine.yaml:1:", "--encoding")


def pack(folder):
    for path in list(folder.iterdir()):
        path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()


@pytest.mark.parametrize("name", ["run-format-1-tables", "run-format-1-sockets"])
def test_a_run_folder_after_gzip_r(report, tmp_path, name):
    run = shutil.copytree(FROZEN / name, tmp_path / "run")
    expected = report.json(run)
    pack(run)
    assert str(report.json(run)).replace(".gz", "") == str(expected)


@pytest.mark.parametrize("change", [str.upper, str.lower, str.swapcase])
def test_a_run_folder_whose_headings_changed_their_case(report, tmp_path, change):
    run = shutil.copytree(FROZEN / "run-format-1-tables", tmp_path / "run")
    assert "letter case" not in report.warnings(run)
    for path in run.glob("*.counts.csv"):
        heading, rows = path.read_text().split("\n", 1)
        path.write_text(f"{change(heading)}\n{rows}")
    assert "letter case was changed" in report.warnings(run)


def test_an_info_file_with_its_columns_turned(report, tmp_path):
    run = write_run(tmp_path / "run", job(), [PASSES[1]])
    expected = report.csv(run)
    path = run / "pass01-rank0.info.csv"
    rows = list(csv.reader(io.StringIO(path.read_text())))
    path.write_text("".join(f"{value},{key}\n" for key, value in rows))
    assert report.csv(run) == expected


def test_gzip_of_smf_in_two_members_on_standard_input(report, tmp_path):
    dump = smf_dumps()["blocked.smf"]
    expected = values(report, dump, name="stdin")
    packed = gzip.compress(dump[:1000]) + gzip.compress(dump[1000:]) + bytes(100)
    piped = subprocess.run([report.program, "--format", "csv", "-"], input=packed,
                           capture_output=True, timeout=120)
    assert piped.stdout.decode() == expected


def test_passes_from_excel_joined_with_cat(report, tmp_path):
    run = write_fapp(tmp_path / "run", job(), [1, 2])
    joined = b"".join(codecs.BOM_UTF8 + path.read_bytes() for path in sorted(run.iterdir()))
    assert Values(values(report, joined)).rows == report.values(run).rows


def test_cut_or_damaged_gzip_is_never_taken_for_whole(report, tmp_path):
    packed = gzip.compress(SAMPLES["intervals.csv"].encode())
    assert "cut short" in refusal(report, packed[:-1])
    assert "damaged" in refusal(report, packed[:-8] + bytes(4) + packed[-4:])
    run = write_fapp(tmp_path / "run", job(), [1, 2])
    pack(run)
    (run / "job.log.gz").write_bytes(packed[:-9])
    assert has_words(report.warnings(run), "left out", "job.log.gz", "cut short")
    (run / "pa2.csv.gz").write_bytes((run / "pa2.csv.gz").read_bytes()[:-9])
    assert has_words(report.refusal(run), "pa2.csv.gz", "cut short")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_cut_inside_a_line_is_refused_or_warned_of_or_changes_nothing(report, name):
    text = SAMPLES[name]
    places = [at for at in range(len(text) // 2, len(text)) if text[at - 1].isdigit()]
    (report.folder / "input").write_text(text[:random.Random(name).choice(places)])
    result = report.run("--format", "csv", "input")
    if result.returncode == 0 and "cut" not in result.stderr:
        assert result.stdout == values(report, text.encode())
    else:
        assert result.returncode in (0, 1)


def test_cuts_that_look_whole(report):
    share = SAMPLES["plain.csv"].rpartition("0.00,,")[0]
    assert "cut short" in refusal(report, share.encode())
    values(report, SAMPLES["hpmstat.txt"].rpartition(" clock time")[0].encode())
    assert "cut short" in report.warnings("input")
    values(report, "".join(SAMPLES["run.CNT"].splitlines(keepends=True)[:-2]).encode())
    assert has_words(report.warnings("input"), "last CPU", "cut short")


def with_column(text, title, cell):
    """fapp has a heading for each kind of row."""
    rows = list(csv.reader(io.StringIO(text)))
    width = max(map(len, rows))
    if not rows[0][0].startswith("LABEL-"):
        rows = [row + [""] * (width - len(row)) for row in rows]
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        row + [title if i == 0 or row[0].startswith("LABEL-") else cell(i)]
        for i, row in enumerate(rows))
    return output.getvalue()


NOTES = {"full": lambda i: "ran again", "sparse": lambda i: "" if i % 2 == 0 else "slow?"}


@pytest.mark.parametrize("notes", NOTES)
@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".csv")])
def test_a_column_of_notes_is_no_reason_to_refuse_a_file(report, name, notes):
    noted = with_column(SAMPLES[name], "Notes", NOTES[notes])
    assert values(report, noted.encode()) == values(report, SAMPLES[name].encode())


@pytest.mark.parametrize("name, old, new", [
    ("rank_000000.json", '"name":', '"remarks":"checked", "name":'),
    ("lshwc.csv", None, "Total,,,9,9,9\n```\n"), ("long.csv", None, "Total,,,,,,99\n"),
    ("k.csv", None, "Total,,9,9,9\n")])
def test_remarks_and_totals_change_nothing(report, name, old, new):
    assert old is None or old in SAMPLES[name]
    changed = SAMPLES[name].replace(old, new) if old else SAMPLES[name] + new
    assert values(report, changed.encode()) == values(report, SAMPLES[name].encode())


@pytest.mark.parametrize("notes", NOTES)
def test_notes_and_a_total_in_each_file_of_a_run_folder(report, tmp_path, notes):
    run = shutil.copytree(FROZEN / "run-format-1-tables", tmp_path / "run")
    expected = report.csv(run)
    for path in run.glob("*.csv"):
        path.write_text(with_column(path.read_text(), "Notes", NOTES[notes]) + "Total,,7\n")
    assert report.csv(run) == expected
    assert "'Notes' is left out" in report.warnings(run)


@pytest.mark.parametrize("name", ["pa1.csv", "lshwc.csv"])
def test_counts_that_were_saved_with_three_decimals(report, name):
    saved = re.sub(r'(?<=[,"])(\d+)(?="?(,|$))', r"\1.000", SAMPLES[name], flags=re.MULTILINE)
    assert saved != SAMPLES[name]
    assert values(report, saved.encode()) == values(report, SAMPLES[name].encode())
