"""The terminal and the pictures, and awkward names in every output."""
import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from made_up import job, write_fapp, write_text
from reporting import Values, has_words
from workbook import Grid, all_cells

pytest_plugins = ["reporting"]

ESCAPE = re.compile("\033\\[[0-9;]*m")


@pytest.fixture
def run(tmp_path):
    return write_fapp(tmp_path / "run", job(1, 2, ("all", "solve:1")), [1, 2])


def on_terminal(report, run, columns, **environment):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    with subprocess.Popen([report.program, "--format", "text", run], stdout=theirs,
                          stderr=subprocess.DEVNULL, env=environment) as child:
        os.close(theirs)
        output = b""
        try:
            while block := os.read(ours, 65536):
                output += block
        except OSError:  # how Linux ends a terminal's output
            pass
    os.close(ours)
    assert child.returncode == 0
    return output.decode()


def test_a_terminal_gets_coloured_bars_and_the_breaches(report, run):
    text = on_terminal(report, run, 100)
    assert len(set(re.findall("\033\\[48;5;(\\d+)m", text))) >= 5
    assert has_words(ESCAPE.sub("", text), "solve:1", "Load wait", "above 25")
    assert ESCAPE.findall(text)[-1] == "\033[0m"


@pytest.mark.parametrize("environment", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_without_colour_a_terminal_gets_what_a_pipe_does(report, run, environment):
    piped = report.done("--format", "text", "-o", "run.txt", run).stdout
    assert "\033" not in piped and has_words(piped, "Load wait", "above 25")
    assert on_terminal(report, run, 80, **environment).replace("\r", "") == piped
    assert (report.folder / "run.txt").read_text() == piped


@pytest.mark.parametrize("columns", [40, 60, 80])
def test_a_narrow_terminal_gets_no_longer_line(report, run, columns):
    text = ESCAPE.sub("", on_terminal(report, run, columns))
    assert [line for line in text.splitlines() if len(line) > columns] == []
    assert "above 25" in " ".join(text.split())
    assert "! breaches a threshold" in text


def test_a_bars_length_is_its_threads_time(report, tmp_path):
    rows = [row.but(elapsed_ns=seconds * 10**9) for row, seconds in zip(job(), (8, 4))]
    text = report.done("--format", "text", write_fapp(tmp_path / "run", rows, [2])).stdout
    long, short = (len(re.search(rf"^ *{thread} (\S{{10,}}) ", text, re.M)[1]) for thread in (0, 1))
    assert abs(long - 2 * short) <= 1


def test_the_png_is_a_whole_picture(report, run):
    report.done("-o", "chart.png", run)
    png = (report.folder / "chart.png").read_bytes()
    width, height = struct.unpack(">II", png[16:24])
    assert png.startswith(b"\x89PNG\r\n\x1a\n") and png[-8:-4] == b"IEND"
    assert width >= 800 and height >= 400 and len(png) > 10000


@pytest.mark.parametrize("threads", [1, 48])
def test_the_svg_draws_each_band_to_scale(report, tmp_path, threads):
    rows = job(1, threads)
    write_text(tmp_path / "red.yaml", "format: cyclebook-template 1\nextends: default\n"
                                      "colours: {cycle.sync: '#FF0000'}\n")
    report.done("-o", "chart.svg", "--template", "red.yaml",
                write_fapp(tmp_path / "run", rows, [2]))
    heights = []
    for element in ElementTree.parse(tmp_path / "chart.svg").iter():
        if "rgb(100%,0%,0%)" in "".join(element.attrib.values()).replace(" ", ""):
            ys = [float(number) for number in re.findall(r"[\d.]+", element.get("d"))[1::2]]
            heights.append(max(ys) - min(ys))
    expected = [row.counts["WFE_WFI_CYCLE"] for row in rows]
    assert threads < len(heights) <= threads + 2  # the mean, and the legend
    assert any([height / heights[first] for height in heights[first:first + threads]]
               == pytest.approx([count / expected[0] for count in expected], abs=.002)
               for first in range(len(heights) - threads + 1))


@pytest.mark.parametrize("name, shown", [
    ("=1+1", "=1+1"), ("行列の積", "行列の積"),
    ("\udcff\udcfe \ufffe \033[31m\nline", r"\xff\xfe \xef\xbf\xbe \x1b[31m\x0aline"),
    ('@"a,b"; \\ <&>\' _x0041_ %s%n', '@"a,b"; \\ <&>\' _x0041_ %s%n'),
    ("<r>rich</r>", "<r>rich</r>"), ("long" * 10000, "long" * 10000)],
    ids=["formula", "Japanese", "not UTF-8", "quotes and escapes", "markup", "long"])
def test_an_awkward_region_name_stays_text_in_every_output(report, tmp_path, name, shown):
    rows = job(1, 2, ("all", name, "zz"))
    outputs = [word for ending in ("xlsx", "csv", "json", "png", "svg", "txt")
               for word in ("-o", f"out.{ending}")]
    report.done(*outputs, write_fapp(tmp_path / "run", rows, [2]))

    guarded = "'" + shown if shown[0] in "=+-@" else shown
    assert Values((tmp_path / "out.csv").read_text()).numbers(0, 0, guarded)["cycles"] == (
        rows[2].counts["CPU_CYCLES"])
    run, = json.loads((tmp_path / "out.json").read_text())["runs"]
    assert {row["region"] for row in run["rows"]} == {"all", shown, "zz"}
    text = (tmp_path / "out.txt").read_text()
    assert shown[:20] in text and "\033" not in text
    ElementTree.parse(tmp_path / "out.svg")

    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        parts = {part: ElementTree.fromstring(archive.read(part)) for part in archive.namelist()}
    strings = [unescape("".join(item.itertext())) for item in parts["xl/sharedStrings.xml"]]
    assert "zz" in strings and any(string.strip()[:100] == shown[:100] for string in strings)
    assert max(map(len, strings)) <= 32767
    references = [element.text for part, root in parts.items() if "charts/" in part
                  for element in root.iter() if element.tag.endswith("}f")]
    assert references and all("!$" in reference for reference in references)
    formulas = {element.text for part, root in parts.items() if "worksheets/" in part
                for element in root.iter() if element.tag.endswith("}f")}
    assert all(re.match(r"IF\((INDEX\('|[$\w]+=[01],)|N\(INDEX\('|SUMPRODUCT\(|'Report'!", formula)
               and shown[:8] not in formula for formula in formulas)


def test_an_awkward_folder_name_is_text_too(report, tmp_path):
    run = write_fapp(tmp_path / "=cmd, 計測", job(), [1])
    report.done(run)
    book = openpyxl.load_workbook(tmp_path / "=cmd, 計測.xlsx")
    titles = [cell for cell in all_cells(book["Summary"]) if cell.value == run.name]
    assert [cell.data_type for cell in titles] == ["s"]
    assert len(Grid(book["Performance"]).rows) == 3
    assert report.csv(run).splitlines()[1].startswith("\"'=cmd, 計測\",")
