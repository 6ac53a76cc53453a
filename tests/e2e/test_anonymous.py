"""--anonymous: markers in every private place, and none in any output."""
import csv
import io
import shutil

import pytest

import mainframe
from leaking import everything, markers
from made_up import write_text

pytest_plugins = ["reporting"]

INFO = {
    "command": "'/MARKBIN dir/sums' MARKARG --in=/MARKDATA/x 'a MARKQUOTED b'",
    "directory": "/home/MARKHOME MARKBLANK/work", "host": "MARKHOST.example",
    "warning.1": "pass 1 changed files that the next pass will find: MARKSUB/out, /MARKA b/c/d",
    "warning.2": "misses are not simulated: too slow; to get them, remove MARKOLD x/pass03 and "
                 "run: pa-collect --launcher 'mpirun -H MARKPEER' ./sums MARKADVICE",
    "warning.3": "MARKHOST.example is n/a in /home/MARKHOME MARKBLANK/work"}
CELLS = {"object": "/MARKOBJECT/{}", "file": "../MARKFILE/{}", "text": "{} // MARKSOURCE"}


def plant(source, folder):
    """A copy of a real run folder, with markers in all that is private."""
    for path in source.glob("*.csv"):
        heading, *rows = csv.reader(io.StringIO(path.read_text()))
        if path.name.endswith(".info.csv"):
            rows = {**dict(rows), **INFO}
            rows = {**rows, **({"rows.source": 1} if "rows.source" in rows else {})}.items()
        else:
            rows += [["./sums.c", "15", "sum += x;"]] if path.name.endswith(".source.csv") else []
            rows = [[CELLS.get(name, "{}").format(cell) if cell else "" for name, cell
                     in zip(heading, row)] for row in rows]
        text = io.StringIO()
        csv.writer(text).writerows([heading, *rows])
        write_text(folder / path.name, text.getvalue())
    write_text(folder / "stray.csv", "no counts")
    return folder


@pytest.fixture
def planted(repo, tmp_path):
    return plant(repo / "fixtures/frozen/run-format-1-tables", tmp_path / "MARKUP MARKTOO/MARKRUN")


def test_a_run_folder_keeps_only_its_figures_and_code_names(report, planted, tmp_path):
    arguments = [planted]
    for kind, parent in ("thresholds", "default"), ("template", "default"), ("model", "generic"):
        arguments += [f"--{kind}", write_text(tmp_path / f"MARKOWN/{kind}.yaml",
                                              f"format: cyclebook-{kind} 1\nextends: {parent}\n")]
    tables = ("hotspots", "waits")
    shown = markers(everything(report, *arguments, tables=tables))
    assert not {"MARKARG", "MARKHOME", "MARKHOST", "MARKADVICE", "MARKOBJECT", "MARKFILE",
                "MARKSOURCE", "MARKUP", "MARKRUN"} - shown
    text = everything(report, "--anonymous", *arguments, tables=tables)
    assert not markers(text)
    assert all(kept in text for kept in ("sums.c", "host1 is n/a", "not simulated: too slow"))
    assert report.values("--anonymous", planted).rows == report.values(planted).rows


def test_compared_runs_lose_their_folders(report, planted, tmp_path):
    other = shutil.copytree(planted, tmp_path / "MARKOTHER/MARKRUN")
    text = everything(report, "--anonymous", "--compare", planted.relative_to(tmp_path), other)
    assert not markers(text) and "run2 against run1" in text


def test_files_of_one_name_stay_apart(report, planted):
    for path in planted.glob("*.code.csv"):
        lines = path.read_text().splitlines(keepends=True)
        path.write_text("".join(line.replace("MARKFILE", f"MARKFILE/{number % 3}")
                                for number, line in enumerate(lines)))
    plain, anonymous = (report.csv("--table", "hotspots", *option, planted).splitlines()
                        for option in ((), ("--anonymous",)))
    assert len(plain) == len(anonymous) and any("sums.c#2" in line for line in anonymous)


def test_perf_loses_its_command_even_in_advice(report, tmp_path):
    for name, event in ("a", "instructions"), ("b", "cycles"):
        write_text(tmp_path / f"MARKDIR/{name}.txt", f"""
 Performance counter stats for '/MARKBIN dir/solver MARKARG{name.upper()}':

          1,000.00 msec task-clock
     1,000,000,000      {event}

       1.000000000 seconds time elapsed
""")
    assert {"MARKARGA", "MARKARGB"} < markers(everything(report, "MARKDIR/a.txt", "MARKDIR/b.txt"))
    text = everything(report, "--anonymous", "MARKDIR/a.txt", "MARKDIR/b.txt")
    assert not markers(text) and "pa-collect -- PROGRAM" in text


def test_systems_get_numbers_and_can_still_be_selected(report, tmp_path):
    (tmp_path / "day.smf").write_bytes(mainframe.day_of_two_systems(quarters=4))
    assert "SYSA" in everything(report, "day.smf")
    text = everything(report, "--anonymous", "--process", "SYSB", "day.smf")
    assert "host2" in text and "SYSA" not in text and "SYSB" not in text
