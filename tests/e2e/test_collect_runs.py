"""Runs of several passes, their folder, and the command line."""
import os
import platform
import resource
import shutil
import subprocess

import pytest

from collecting import COUNTING_ONLY, Collector
from collecting import collect_fixture  # noqa: F401

COUNT_RUNS = ["sh", "-c", "echo >> runs; [ $(wc -l < runs) != $(cat fail-at) ]"]


def fail_at(collect, run):
    (collect.cwd / "fail-at").write_text(str(run))


def test_info_holds_the_command_and_the_machine(collect):
    result = collect("--repeat", "2", "true")
    assert "will run true 2 times" in result.stderr and "pass 2 of 2, about" in result.stderr
    info = collect.info(2)
    assert info.items() >= {
        "format": "cyclebook-run", "format_version": "1", "pass": "2", "passes": "2",
        "kind": "counting", "rank": "0", "ranks": "1", "status": "complete", "exit_status": "0",
        "command": "true", "directory": str(collect.cwd), "host": platform.node(),
        "kernel": platform.release(), "cpus": str(len(os.sched_getaffinity(0))), "level": "single",
        "parameter.kernel_counted": "0", "run_id": collect.info(1)["run_id"],
    }.items()
    assert list(info)[-1] == "rows"


def test_every_key_and_column_is_documented(collect, repo):
    collect("--no-ptrace", "true")
    manual = (repo / "docs/run-folder.md").read_text()
    columns = list(collect.rows()[0])
    for name in [*collect.info(), *columns[:columns.index("context_switches_count")]]:
        assert f"`{name.split('.')[0]}" in manual


@pytest.mark.parametrize("name, stored", [
    (b"=1+1", "'=1+1"), (b'a) R 1,"b', 'a) R 1,"b'), ("計算".encode(), "計算"),
    (b"\xff\n", r"\xff\x0a")])
def test_odd_thread_names_stay_text(collect, name, stored):
    program = collect.cwd / os.fsdecode(name)
    shutil.copy(shutil.which("sh"), program)
    collect(program, "-c", ":")
    assert collect.rows()[0]["name"].lower() == stored.lower()
    assert collect.rows()[0]["status"] == "complete"


def test_default_folder_is_always_a_fresh_one(pa_collect, tmp_path):
    for _ in range(2):
        subprocess.run([pa_collect, *COUNTING_ONLY, "true"], cwd=tmp_path, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["true-run1", "true-run2"]


def test_run_is_never_overwritten(collect):
    collect("echo", "ran")
    before = collect.contents()
    for again in ([], ["--pass", "1"]):
        result = collect(*again, "echo", "ran", status=125)
        assert result.stdout == "" and "already holds pass 1" in result.stderr
    assert collect("--resume", "echo", "ran").stdout == ""
    assert collect.contents() == before


def test_failed_pass_stops_the_run_and_resume_finishes_it(collect):
    fail_at(collect, 2)
    assert "exited with status 1" in collect("--repeat", "3", *COUNT_RUNS, status=1).stderr
    assert collect.statuses() == {1: "complete", 2: "failed"}
    before = collect.contents()

    fail_at(collect, 3)
    collect("--repeat", "3", "--resume", *COUNT_RUNS, status=1)
    assert collect.contents() == before

    assert "2 times" in collect("--repeat", "3", "--resume", *COUNT_RUNS).stderr
    assert collect.statuses() == {1: "complete", 2: "complete", 3: "complete"}
    assert (collect.cwd / "runs").read_text() == 5 * "\n"
    assert all(collect.contents()[name] == before[name] for name in before if "pass01" in name)


def test_counts_without_their_info_are_no_pass(collect):
    collect("true")
    (collect.folder / "pass01-rank0.info.csv").unlink()
    (collect.folder / "pass01-rank0.counts.csv").write_text("left by a crash")
    collect("--resume", "true")
    assert collect.rows()[0]["name"] == "true"


def test_cut_info_file_is_refused_by_name(collect):
    collect("true")
    path = collect.folder / "pass01-rank0.info.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:9]))
    assert "pass01-rank0.info.csv:9: " in collect("--resume", "true", status=125).stderr


@pytest.mark.parametrize("words, difference", [
    (["--repeat", "2", "true", "other"], "'command' is 'true', and this run's is 'true other'"),
    (["--repeat", "3", "true"], "'passes' is '2'"),
    (["--repeat", "2", "--bind", "true"], "--bind"),
])
def test_another_run_is_refused_with_what_differs(collect, words, difference):
    collect("--repeat", "2", "--pass", "1", "true")
    for joining in (["--resume"], ["--pass", "2"]):
        assert difference in collect(*joining, *words, status=125).stderr
    assert collect.statuses() == {1: "complete"}


def test_resume_on_another_cpu_is_refused(collect):
    collect("--repeat", "2", "--pass", "1", "true")
    info = collect.info()
    path = collect.folder / "pass01-rank0.info.csv"
    path.write_text(path.read_text().replace(info["cpu_model"], "Z80").replace(info["run_id"], "1"))
    assert "'cpu_model' is 'Z80'" in collect("--repeat", "2", "--resume", "true", status=125).stderr


@pytest.mark.parametrize("command", [["./team", "burn:30"], ["sh", "-c", "./team burn:30; true"]])
def test_rebuilt_binary_is_refused_even_behind_a_wrapper(collect, programs, command):
    shutil.copy(programs / "team", collect.cwd / "team")
    collect("--repeat", "2", "--pass", "1", *command)
    shutil.copy(programs / "team-static", collect.cwd / "team")
    assert "has changed" in collect("--repeat", "2", "--resume", *command, status=125).stderr


def test_separate_jobs_share_a_folder_at_once(collect):
    waiting = ["--repeat", "3", "sh", "-c", "echo ready; cat"]
    with collect.start("--pass", "3", *waiting) as third:
        third.stdout.readline()
        assert "is running pass 3" in collect("--pass", "3", *waiting, status=125).stderr
        assert "another run" in collect("--repeat", "3", "--pass", "1", "true", status=125).stderr
        collect("--pass", "1", *waiting)
        third.stdin.close()
        assert third.wait() == 0
    assert collect.statuses() == {1: "complete", 3: "complete"}


def test_each_rank_writes_its_own_files(collect):
    for rank in "01":
        collect("true", env={**os.environ, "PMI_RANK": rank, "PMI_SIZE": "2"})
    assert (collect.info(rank=1)["ranks"], collect.rows(rank=1)[0]["process"]) == ("2", "1")


def test_full_disk_leaves_nothing_half_written(collect, programs):
    result = collect(programs / "lives", "one-after-another", "200", status=125,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert "pass01-rank0.counts.csv: cannot write it" in result.stderr
    assert not collect.folder.exists()


def test_before_pass_runs_before_each_pass(collect):
    result = collect("--repeat", "2", "--before-pass", "echo hook | tee -a log", "sh", "-c",
                     "echo program >> log")
    assert (collect.cwd / "log").read_text().split() == 2 * ["hook", "program"]
    assert result.stdout == ""


def test_failed_before_pass_stops_the_run(collect):
    result = collect("--repeat", "3", "--before-pass", "mkdir once", "echo", "ran", status=125)
    assert result.stdout == "ran\n" and "pass 2 was not run" in result.stderr


@pytest.mark.parametrize("script, name", [
    ("touch checkpoint", "checkpoint"), ("echo >> data/old", "data/old"),
    ("rm -f data/old", "data/old"), ('touch "${0#*=}"', "../outside")])
def test_changed_files_are_warned_of_once(pa_collect, programs, tmp_path, script, name):
    collect = Collector(pa_collect, programs, tmp_path / "work")
    (collect.cwd / "data").mkdir(parents=True)
    (collect.cwd / "data/old").write_text("state")
    result = collect("--repeat", "3", "sh", "-c", script, "--out=../outside")
    assert f"pass 1 changed files that the next pass will find: {name};" in collect.warnings(1)
    assert result.stderr.count("changed files") == 1


@pytest.mark.parametrize("files, is_incomplete", [(4990, False), (5010, True)])
def test_watch_says_once_what_it_does_not_cover(collect, files, is_incomplete):
    for number in range(files):
        (collect.cwd / str(number)).touch()
    result = collect("--repeat", "3", "true")
    assert result.stderr.count("noticed only in the working folder") == 1
    assert result.stderr.count("only the first 5000 files") == is_incomplete
    assert ("may have made changes that go unnoticed" in collect.warnings(1)) == is_incomplete


def test_files_that_before_pass_resets_are_not_warned_of(collect):
    collect("--repeat", "2", "--before-pass", "rm -f checkpoint", "touch", "checkpoint", "result")
    assert "will find: result;" in collect.warnings(1) + collect.warnings(2)


def test_redirected_output_is_no_changed_file(collect):
    with open(collect.cwd / "job.log", "w") as log:
        subprocess.run(collect.command(["--repeat", "2", "echo", "ran"]), cwd=collect.cwd,
                       stdin=subprocess.DEVNULL, stdout=log, stderr=log, check=True)
    assert collect.warnings(1) + collect.warnings(2) == ""


def test_users_model_is_stored_with_the_run(collect):
    text = "format: cyclebook-model 1\nextends: generic\ntitle: Mine\n"
    (collect.cwd / "mine.yaml").write_text(text)
    collect("--model", "mine.yaml", "true")
    assert collect.info()["model_files"] == "1"
    assert (collect.folder / "model-1.yaml").read_text() == text


def test_hardware_event_without_a_pmu_is_missing_not_zero(collect):
    collect.need_no_pmu()
    result = collect("-l", "detail", "-e", "instructions", "true")
    assert collect.info()["no_counters"] in result.stderr
    assert "instructions is not counted" in collect.warnings()
    assert collect.statuses() == {1: "complete"}
    assert not [name for name in collect.rows()[0] if "instructions" in name.lower()]


@pytest.mark.parametrize("level, most", [("single", 1), ("brief", 5), ("standard", 11),
                                         ("detail", 17)])
def test_a64fx_plan_is_no_longer_than_fujitsus(collect, level, most):
    def passes(level):
        output = collect("--plan", "--model", "a64fx", "-l", level).stdout
        return [line.split()[2:] for line in output.splitlines() if line.startswith("pass ")]

    plan = passes(level)
    assert 1 <= len(plan) <= most and not collect.folder.exists()
    assert all(events[0] == "CPU_CYCLES" and len(set(events)) == len(events) <= 9
               for events in plan)
    assert all(set(own) - {"EFFECTIVE_INST_SPEC"} <= set(longer)
               for own, longer in zip(plan, passes("detail")))
    assert all("EFFECTIVE_INST_SPEC" in events or len(events) == 9 for events in plan)


@pytest.mark.parametrize("words, message", [
    ([], "name a program"),
    (["--levle", "brief", "true"], "did you mean '--level'"),
    (["-x", "true"], "no option -x"),
    (["--bind=yes", "true"], "--bind takes no value"),
    (["--report"], "--report needs a value"),
    (["-l", "detial", "true"], "did you mean 'detail'"),
    (["-e", "page-fautls", "true"], "did you mean 'page-faults'"),
    (["-e", ",", "true"], "names no event"),
    (["--pass", "0", "true"], "whole number from 1"),
    (["--pass", "2", "true"], "no pass 2"),
    (["--repeat", "-1", "true"], "whole number from 1"),
    (["--model", "a46fx", "true"], "a64fx"),
    (["--report", "no/such/folder.xlsx", "echo", "ran"], "create its folder"),
])
def test_mistakes_are_explained_before_anything_runs(collect, words, message):
    result = collect(*words, status=125)
    assert message in result.stderr and result.stdout == ""
    assert not collect.folder.exists()


def test_raw_events_of_another_cpu_are_refused(collect):
    if "Model: a64fx" in collect("--plan").stdout:
        pytest.skip("this machine is an A64FX")
    assert "for another CPU" in collect("--model", "a64fx", "true", status=125).stderr


def test_report_needs_pa_report_before_the_program_runs(collect):
    collect.binary = shutil.copy(collect.binary, collect.cwd)
    result = collect("--report", "out.xlsx", "/bin/echo", "ran", status=125,
                     env={**os.environ, "PATH": str(collect.cwd)})
    assert result.stdout == "" and "needs pa-report" in result.stderr


def test_report_goes_on_to_the_workbook(collect, programs, pa_report):
    result = collect("--report", "out.xlsx", programs / "team", "burn:20")
    assert (collect.cwd / "out.xlsx").read_bytes().startswith(b"PK")
    assert result.stdout == ""


def test_report_of_an_unknown_kind_is_refused_before_the_program_runs(collect, pa_report):
    result = collect("--report", "out.unknown", "/bin/echo", "ran", status=125)
    assert result.stdout == "" and ".xlsx" in result.stderr


def test_failed_report_keeps_the_counts(collect, pa_report):
    result = collect("--report", "out.xlsx", "mkdir", "out.xlsx", status=125)
    assert "counts are safe" in result.stderr
    assert collect.statuses() == {1: "complete"}
