"""Call stacks of programs whose calls are known from their source."""
import csv
import io
import shutil
import signal
import subprocess
from collections import Counter

import pytest

from collecting import wait_until
from sampled import Samples, way_named
from sampled import sample_fixture  # noqa: F401

pytest_plugins = ["reporting"]

each_source = pytest.mark.parametrize("name", ["perf", "timer"])

TEAM = """#include "tests/programs/burn.h"
__attribute__((noinline)) void region(long ms) {
#pragma omp parallel num_threads(2)
    burn(ms);
    __asm__ volatile("");
}
int main(void) { region(200); return 0; }
"""
JIT = """#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
int main(void) {
    /* push rbp; mov rbp, rsp; again: dec rdi; jnz again; pop rbp; ret */
    static const char code[] = "\\x55\\x48\\x89\\xe5\\x48\\xff\\xcf\\x75\\xfb\\x5d\\xc3";
    void *page = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char path[40];
    sprintf(path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    fprintf(map, "%lx b old\\n%lx b LMade;<b>=run\\n", (long)page, (long)page);
    fclose(map);
    puts(path);
    ((void (*)(long))memcpy(page, code, sizeof code))(500000000);
    return 0;
}
"""


@pytest.fixture(autouse=True)
def with_libdw(sample):
    if "libdw             yes" not in sample("--doctor").stdout:
        pytest.skip("pa-collect was built without libdw")


def take(sample, name, *words):
    way = way_named(sample, name)
    return sample(*way.options, *words, deny=way.deny)


def table(report, sample, name, *words):
    return list(csv.DictReader(io.StringIO(report.csv("--table", name, sample.folder, *words))))


def seconds_through(stacks, *calls):
    return sum(float(row["seconds"]) for row in stacks
               if f";{';'.join(calls)};" in f";{row['stack']};")


def compile_text(repo, folder, text, *flags):
    (folder / "made.c").write_text(text)
    if subprocess.run(["cc", "-O2", "-g", "-D_GNU_SOURCE", "-I", repo, *flags, folder / "made.c",
                       "-o", folder / "made"]).returncode:
        pytest.skip(f"the compiler lacks {' '.join(flags)}")
    return folder / "made"


def line_of(repo, mark):
    lines = (repo / "tests/programs/callers.c").read_text().splitlines()
    return str(next(number for number, line in enumerate(lines, 1) if mark in line))


@pytest.mark.alone
@each_source
def test_time_goes_to_its_callers_through_inlined_code_and_signals(sample, report, programs, name):
    take(sample, name, programs / "callers", "light:150", "heavy:150", "signal:150", "large:150")
    stacks = table(report, sample, "stacks")
    whole = sum(float(row["seconds"]) for row in stacks)
    sampled = sum(float(row["weight_ns"]) for row in Samples(sample).rows) / 1e9
    assert whole == pytest.approx(sampled, rel=1e-3)
    for calls, sixths in ((("main", "light", "work"), 1), (("main", "heavy", "middle", "work"), 3)):
        assert seconds_through(stacks, *calls) / whole == pytest.approx(sixths / 6, abs=0.12)
    handled = [row for row in stacks if ";handler;work" in row["stack"]]
    assert handled and all(";main;interrupted;" in row["stack"] for row in handled)
    # A copy of the stack is too short for that frame, but a stopped thread's is read to its end.
    outer = "[cut]" if name == "perf" else "main"
    assert seconds_through(stacks, outer, "large", "work") == seconds_through(stacks, "large") > 0


@pytest.mark.alone
@each_source
def test_sleep_has_its_line_even_behind_a_frame_pointer(sample, report, programs, repo, name):
    take(sample, name, programs / "callers", "nap:300", "framed:200")
    sites = {row["function"]: row for row in table(report, sample, "callsites")
             if row["kind"] == "asleep"}
    if not sites and "Yama" in sample("--doctor").stdout:
        pytest.skip("Yama hides a sleeping thread's stack")
    assert (sites["nap"]["line"], sites["nap"]["callee"]) == (line_of(repo, "sleeps"), "usleep")
    assert 0.03 < float(sites["nap"]["seconds"]) < 1
    if "Zydis             yes" in sample("--doctor").stdout:
        assert not [row for row in Samples(sample).table("stacks")
                    if (row["kind"], row["cut"]) == ("asleep", "1") and float(row["samples"]) > 2]


@pytest.mark.alone
def test_page_faults_have_their_line(sample, report, programs, repo):
    take(sample, "perf", programs / "callers", "touch:60")
    most = next(row for row in table(report, sample, "callsites") if row["kind"] == "page_fault")
    assert (most["function"], most["line"]) == ("touch", line_of(repo, "faults"))
    assert 20000 < float(most["page_faults"]) < 65000


@pytest.mark.alone
def test_a_teams_work_lies_under_the_call_that_opened_it(sample, report, repo, tmp_path):
    take(sample, "perf", compile_text(repo, tmp_path, TEAM, "-fopenmp"))
    working = [row for row in table(report, sample, "stacks") if ";burn" in row["stack"]]
    assert seconds_through(working, "main", "region") == pytest.approx(0.4, abs=0.12)


@pytest.mark.alone
def test_generated_code_has_its_name_and_its_caller(sample, report, repo, tmp_path):
    if "x86_64" not in subprocess.check_output(["uname", "-m"], text=True):
        pytest.skip("the generated code is for x86-64")
    result = take(sample, "perf", compile_text(repo, tmp_path, JIT))
    (tmp_path / result.stdout.strip()).unlink()
    assert seconds_through(table(report, sample, "stacks"), "main", "LMade,<b>=run") > 0.02
    report.done(sample.folder, "-o", "page.html")
    assert "<b>=run" not in (report.folder / "page.html").read_text()


@pytest.fixture(name="stored")
def stored_fixture(sample, programs):
    """A run whose stacks are replaced by ones with round figures."""
    sample(programs / "callers", "light:1")
    tables = {
        "frames": ["object,address,function,file,line,inlined,own,frame",
                   "/home/ann/a.out,0x10,main,/home/ann/a.c,3,0,1,0",
                   "/home/ann/a.out,0x20,walk,/home/ann/a.c,7,0,1,1",
                   "/lib/libm.so.6,0x30,exp,,,0,0,2",
                   "/lib/libm.so.6,0x40,,,,0,0,3"],
        "stacks": ["region,thread,kind,cut,frames,band,samples,amount",
                   "all,0,running,0,0 1,cycle.load,10,1000000000",
                   "all,0,running,0,0 1 1 1,cycle.load,20,2000000000",
                   "all,0,running,0,0 1 2 3,cycle.commit,40,4000000000",
                   "all,0,running,1,1,cycle.load,5,500000000"]}
    info = sample.folder / "pass02-rank0.info.csv"
    lines = info.read_text().splitlines()
    for name, rows in tables.items():
        (sample.folder / f"pass02-rank0.{name}.csv").write_text("\n".join(rows) + "\n")
        lines = [f"rows.{name},{len(rows) - 1}" if line.startswith(f"rows.{name},") else line
                 for line in lines]
    info.write_text("\n".join(lines) + "\n")
    return sample


def test_stored_stacks_give_inclusive_times_sites_and_folded_lines(stored, report):
    assert {row["function"]: (float(row["seconds"]), float(row["own_seconds"]))
            for row in table(report, stored, "callers")} == {
        "walk": (7.5, 3.5), "main": (7, 0), "exp": (4, 0), "libm.so.6+0x40": (4, 4)}
    assert [(row["kind"], row["file"], row["line"], row["callee"], float(row["seconds"]))
            for row in table(report, stored, "callsites", "--anonymous")] == [
        ("library", "a.c", "7", "exp", 4)]
    assert Counter(report.done("--format", "folded", stored.folder).stdout.splitlines()) == Counter(
        ["main;walk 1000000", "main;walk;walk;walk 2000000",
         "main;walk;exp;libm.so.6+0x40 4000000", "[cut];walk 500000"])
    assert "For 7% of it the outer callers are unknown" in " ".join(
        report.done("--table", "callers", stored.folder).stdout.split())
    report.done("--anonymous", stored.folder, "-o", "page.html")
    assert "/home/ann" not in (report.folder / "page.html").read_text()


def test_a_stack_with_an_unknown_frame_is_refused_with_its_line(stored, report):
    path = stored.folder / "pass02-rank0.stacks.csv"
    path.write_text(path.read_text().replace("0 1 2 3", "0 1 2 4"))
    result = report.run("--table", "stacks", stored.folder)
    assert result.returncode and "stacks.csv:4: '0 1 2 4' is not a list of rows" in result.stderr


def test_a_run_without_stacks_says_why(sample, report, programs):
    sample("--no-stacks", programs / "callers", "light:1")
    assert not list(sample.folder.glob("*.stacks.csv"))
    result = report.run("--table", "stacks", sample.folder)
    assert result.returncode and "no call stacks: --no-stacks was given" in result.stderr


@pytest.mark.alone
def test_moved_sources_are_found_by_the_map(sample, repo, tmp_path):
    text = ("int main(void) { for (volatile long i = 0; i < 200000000; i++) /* moved */; }\n")
    program = compile_text(repo, tmp_path, text, f"-fdebug-prefix-map={tmp_path}=/gone")
    sample("--source-map", f"/gone={tmp_path}", program)
    assert [(row["file"], row["text"]) for row in Samples(sample).table("source")
            if "moved" in row["text"]] == [("/gone/made.c", text.strip())]


def test_attaching_waits_for_a_name_and_tells_how_it_stands(sample, programs, tmp_path):
    sample.need_perf()
    program = shutil.copy(programs / "hot", tmp_path / f"awaited-{tmp_path.parent.name}-server")
    with sample.start("--attach", program.name) as collector:
        assert "waiting for a process named" in collector.stderr.readline()
        with subprocess.Popen([program, "serve"], stdin=subprocess.PIPE,
                              stdout=subprocess.DEVNULL) as server:
            assert str(server.pid) in collector.stderr.readline()
            collector.send_signal(signal.SIGURG)
            assert "pass 1 has run for" in collector.stderr.readline()
        wait_until(lambda: collector.poll() is not None)
        assert (collector.returncode, server.returncode) == (0, 0)


def test_attaching_to_all_samples_each_process(sample, pa_collect, tmp_path):
    """In a PID namespace, "all" is only a shell and its two programs."""
    sample.need_perf()
    apart = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if subprocess.run([*apart, "true"], capture_output=True).returncode:
        pytest.skip("no PID namespace can be made here")
    (tmp_path / "other.c").write_text("int main(void) { for (;;); } /* not ours to keep */\n")
    subprocess.run(["cc", "-g", "other.c", "-o", "other"], cwd=tmp_path, check=True)
    script = './other & sleep 60 & "$0" -q -o "$1" --attach all --duration 0.2'
    subprocess.run([*apart, "sh", "-c", script + "; exit $?", pa_collect, sample.folder],
                   check=True, cwd=tmp_path,
                   env={"PATH": "/usr/bin:/bin", "ASAN_OPTIONS": "detect_leaks=0"})
    with open(next(sample.folder.glob("*.counts.csv"))) as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 3 and all(row["SAMPLES"] for row in rows)
    assert not any(b"not ours" in path.read_bytes() for path in sample.folder.glob("*.csv"))
