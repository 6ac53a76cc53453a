"""--interval, --one-run and --time-limit."""
import csv
import io

import pytest

from collecting import MS, assert_burnt
from collecting import collect_fixture  # noqa: F401

pytest_plugins = ["reporting"]


def split(rows, name):
    whole, = [row for row in rows if row["name"] == name and not row["interval_ns"]]
    return whole, [row for row in rows if row["name"] == name and row["interval_ns"]]


def total(rows, column):
    return sum(int(row[column]) for row in rows)


@pytest.mark.alone
@pytest.mark.parametrize("method", [(), ("--no-ptrace",)])
def test_intervals_add_up_to_each_thread(collect, programs, method):
    collect(*method, "--interval", "0.05", programs / "team", "burn:300", "sleep:200")
    for name in ("burn:300", "sleep:200"):
        whole, parts = split(collect.rows(), name)
        ends = [int(row["interval_ns"]) for row in parts]
        assert len(ends) > 1 and ends == sorted(set(ends))
        assert all(end % (50 * MS) == 0 for end in ends)
        for column in ("elapsed_ns", "cpu_ns", "page_faults_count"):
            assert total(parts, column) == int(whole[column])


@pytest.mark.alone
def test_the_report_sees_the_phases(collect, report, programs):
    collect.passes = ("--one-run",)
    collect.need_no_pmu()
    collect("--interval", "0.2", "sh", "-c", f"sleep 0.6; exec {programs}/team burn:400")
    whole, parts = split(collect.rows(2), "burn:400")
    assert total(parts, "SAMPLES") == int(whole["SAMPLES"]) > 0
    cpu = {float(row["interval"]): float(row["value"])
           for row in csv.DictReader(io.StringIO(report.csv("run")))
           if (row["process"], row["thread"], row["metric"]) == ("0", "all", "cpu_time")
           and row["interval"] != "all"}
    assert sum(seconds for end, seconds in cpu.items() if end < 0.5) < 0.05
    assert sum(cpu.values()) == pytest.approx(0.42, abs=0.05)


def test_intervals_widen_in_a_long_run(collect):
    collect("--interval", "0.01", "sleep", "5.4")
    ends = [int(row["interval_ns"]) // MS for row in split(collect.rows(), "sleep")[1]]
    late = [end for end in ends if end > 5120]
    assert late and all(end % 20 == 0 for end in late)


@pytest.mark.alone
def test_one_run_without_a_pmu_both_counts_and_samples(collect, report, programs):
    collect.passes = ("--one-run",)
    collect.need_no_pmu()
    result = collect("sh", "-c", f"echo ran; exec {programs}/team burn:300")
    assert result.stdout == "ran\n"
    assert [collect.info(number)["kind"] for number in collect.statuses()].count("exact") == 0
    assert collect.info()["one_run"] == "1"
    assert_burnt(collect.named()["burn:300"], 300)
    assert total(collect.rows(2), "SAMPLED_NS") > 150 * MS
    assert report.values("run").numbers(0)["cpu_time"] == pytest.approx(0.32, abs=0.04)


def test_one_run_keeps_the_programs_failure(collect):
    collect.passes = ("--one-run",)
    assert collect("sh", "-c", "echo ran; exit 7", status=7).stdout == "ran\n"
    assert collect.statuses()[1] == "failed"


@pytest.mark.alone
@pytest.mark.parametrize("launcher", [(), ("--launcher", "env")])
def test_passes_that_cannot_fit_are_left_for_resume(collect, launcher):
    words = (*launcher, "--repeat", "3", "--resume", "sleep", "0.3")
    assert "skips passes 2 to 3" in collect("--time-limit", "0.5", *words).stderr
    assert collect.statuses() == {1: "complete"}
    # The folder tells a later job how long a pass takes.
    assert "skips passes 2 to 3" in collect("--time-limit", "0.2", *words).stderr
    collect("--time-limit", "0:10:00", *words)
    assert collect.statuses() == dict.fromkeys((1, 2, 3), "complete")


@pytest.mark.parametrize("limit", ["90", "1:30", "1:00:00", "2-12", "2-12:30:00"])
def test_slurms_times_are_accepted(collect, limit):
    assert "skips" not in collect("--time-limit", limit, "--repeat", "2", "true").stderr


@pytest.mark.parametrize("words", [
    ("--time-limit", "0"), ("--time-limit", "1:2:3:4"), ("--time-limit", "1:"),
    ("--time-limit", "-5"), ("--time-limit", "1h"), ("--interval", "0.001"),
    ("--one-run", "--repeat", "2"), ("--one-run", "--exact", "always")])
def test_bad_options_are_refused(collect, words):
    assert words[0] in collect(*words, "true", status=125).stderr
