"""What the default's single run gives, and which options run the program again."""
import os
import re
import subprocess

import pytest

from collecting import MS, Collector
from sampled import Samples

pytest_plugins = ["reporting"]

COUNTED = ("sh", "-c", "echo >> runs")


@pytest.fixture
def plain(pa_collect, programs, tmp_path):
    return Collector(pa_collect, programs, tmp_path, passes=())


def runs(collect):
    return (collect.cwd / "runs").read_text().count("\n")


@pytest.mark.parametrize("options", [
    [], ["-l", "detail"], ["--exact", "auto"], ["--exact-budget", "1000"], ["--bind"],
    ["--interval", "0.1"], ["-e", "page-faults"], ["--launcher", "env"],
    ["--one-run", "--resume", "--before-pass", "true", "--time-limit", "100"]])
def test_these_run_the_program_once(plain, options):
    plain(*options, "--report", "out.xlsx", *COUNTED)
    assert runs(plain) == 1 and (plain.cwd / "out.xlsx").exists()


@pytest.mark.parametrize("options, count", [
    (["--rerun"], 2), (["--resume"], 2), (["--repeat", "2"], 3), (["--before-pass", "true"], 2),
    (["--time-limit", "100"], 2), (["--pass", "2"], 1)])
def test_these_give_each_pass_a_run(plain, options, count):
    plain.need_perf()
    plain("--exact", "never", *options, *COUNTED)
    assert runs(plain) == count == len(plain.statuses())
    assert "one_run" not in plain.info(2)


def test_resuming_a_whole_run_does_not_run_it_again(plain):
    plain(*COUNTED)
    before = plain.contents()
    plain("--resume", "--exact", "never", *COUNTED)
    assert runs(plain) == 1 and plain.contents() == before


def test_resume_notices_a_rebuilt_library(plain):
    def build(value):
        (plain.cwd / "l.c").write_text(f"int f(void) {{ return {value}; }}")
        subprocess.run("cc -shared -fPIC l.c -o libl.so", shell=True, check=True, cwd=plain.cwd)

    build(0)
    (plain.cwd / "p.c").write_text("int f(void); int main(void) { return f() > 1; }")
    subprocess.run("cc p.c -L. -ll -Wl,-rpath,$PWD -o p", shell=True, check=True, cwd=plain.cwd)
    plain("--exact", "never", "--pass", "1", "./p")
    build(1)
    assert "libl.so" in plain("--exact", "never", "--resume", "./p", status=125).stderr
    assert list(plain.statuses()) == [1]


@pytest.mark.alone
@pytest.mark.parametrize("guard", [[], ["deny", "perf"]], ids=["as is", "perf denied"])
def test_a_process_that_the_program_killed_did_not_outlive_it(pa_collect, programs, tmp_path,
                                                              guard):
    """On one CPU, and in the idle class, it cannot die before the collector has looked."""
    cpu = min(os.sched_getaffinity(0))
    script = ("chrt --idle 0 yes > /dev/null & "
              "until grep -qx yes /proc/$!/comm; do sleep 0.02; done; sleep 0.1; kill $!")
    said = subprocess.run(["taskset", "-c", str(cpu), *guard, pa_collect, "sh", "-c", script],
                          env={**os.environ, "PATH": f"{programs}:{os.environ['PATH']}"},
                          cwd=tmp_path, check=True, text=True, capture_output=True).stderr
    assert "outlived" not in said
    rows = (tmp_path / "sh-run1/pass01-rank0.counts.csv").read_text()
    assert ",yes," in rows and "partial" not in rows


@pytest.mark.alone
def test_the_rate_falls_and_samples_keep_their_weight(plain, programs):
    plain.need_perf()
    plain("sh", "-c", '"$0" first:1200; "$0" second:600', programs / "hot")
    samples = Samples(plain)
    assert int(samples.info["sampling.later_rate_hz"]) < int(samples.info["sampling.rate_hz"])
    late = max((row for row in samples.threads if int(row["SAMPLES"]) > 50),
               key=lambda row: int(row["start_ns"]))
    assert int(late["SAMPLES"]) == pytest.approx(0.6 * 499, rel=0.15)
    assert int(late["SAMPLED_NS"]) == pytest.approx(600 * MS, rel=0.15)


@pytest.mark.alone
def test_work_after_a_storm_of_threads_is_still_sampled_and_counted(plain, programs):
    plain.need_perf()
    plain("-e", "task-clock", "sh", "-c", '"$0" one-after-another 5000; "$1" first:600',
          programs / "lives", programs / "hot")
    samples = Samples(plain)
    assert len(plain.rows()) >= 5003
    busiest = max(plain.rows(), key=lambda row: int(row["task-clock"] or 0))
    coverage = int(busiest["running_ns"] or 1) / int(busiest["enabled_ns"] or 1)
    assert int(busiest["task-clock"]) / coverage == pytest.approx(600 * MS, rel=0.15)
    assert samples.functions(samples.threads[int(busiest["thread"])])["spin_first"] >= 70


SHORT_WORK = 'for each in $(seq 25); do "$1" first:20; done'


def sampled_ns_in(collect, function):
    samples = Samples(collect)
    total_ns = sum(int(row["SAMPLED_NS"]) for row in samples.threads)
    return total_ns * samples.functions()[function] / 100


@pytest.mark.alone
def test_short_work_after_a_storm_of_threads_is_sampled_from_its_start(plain, programs):
    plain.need_perf()
    plain("--sample-rate", "2000", "sh", "-c",
          f'"$0" one-after-another 2000; sleep 0.3; {SHORT_WORK}',
          programs / "lives", programs / "hot")
    assert sampled_ns_in(plain, "spin_first") == pytest.approx(500 * MS, rel=0.15)
    assert [row["name"] for row in plain.rows()].count("hot") == 25
    assert [row["name"] for row in plain.rows()].count("lives") == 2001


@pytest.mark.alone
def test_a_warning_says_how_much_a_storm_hid_from_the_sampler(plain, programs):
    plain.need_perf()
    plain("--sample-rate", "2000", "sh", "-c",
          f'"$0" one-after-another 20000 & {SHORT_WORK}; wait',
          programs / "lives", programs / "hot")
    said = re.search(r"hot spots leave out (\d+)% of the CPU time", plain.warnings())
    cpu_ns = sum(int(row["cpu_ns"] or 0) for row in plain.rows())
    admitted_ns = cpu_ns * int(said[1]) / 100 if said else 0
    seen_ns = sum(int(row["cpu_ns"] or 0) for row in plain.rows() if row["name"] == "hot")
    assert sampled_ns_in(plain, "spin_first") + admitted_ns > 0.85 * seen_ns
    assert admitted_ns < cpu_ns - sampled_ns_in(plain, "spin_first") / 2


@pytest.mark.alone
@pytest.mark.parametrize("command", [
    ["sh", "-c", "for each in $(seq 300); do /bin/true; done"],
    ["lives-static", "one-after-another", "3000"]])
def test_the_cpu_time_of_many_short_lives_is_the_kernels(plain, programs, report, command):
    plain.need_perf()
    output = plain("bash", "-c", 'TIMEFORMAT="%U %S"; { time "$@"; } 2>&1', "bash", *command,
                   env={**os.environ, "PATH": f"{programs}:{os.environ['PATH']}",
                        "LC_ALL": "C"}).stdout
    whole = report.values("run").row()
    assert whole["cpu_time"].number == pytest.approx(sum(map(float, output.split())), rel=0.3)
