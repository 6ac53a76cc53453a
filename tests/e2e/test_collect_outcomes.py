"""Exit statuses that are no failure, launchers that start nothing, and where threads ran."""
import os
import sys

import pytest

from collecting import collect_fixture  # noqa: F401
from exactly import exact_fixture  # noqa: F401

TWO_RANKS = "sh -c 'for r in 0 1; do PMI_RANK=$r PMI_SIZE=2 \"$@\" || exit; done' mock"


@pytest.mark.parametrize("words", [["1,3"], ["any"], ["3", "--launcher", TWO_RANKS]])
def test_an_accepted_status_lets_the_run_go_on(collect, words):
    collect("--repeat", "2", "--accept-exit", *words, "sh", "-c", "exit 3")
    assert collect.statuses() == {1: "complete", 2: "complete"}
    assert collect.info(2)["exit_status"] == "3"


def test_an_accepted_status_keeps_the_samples_and_exact_counts(exact):
    exact.collect("--accept-exit", "1", "--exact", "always", "false")
    assert exact.collect.info(2).get("skipped", "").count("status") == 0
    assert exact.column("EXACT_INSTRUCTIONS")[0] > 0


@pytest.mark.parametrize("accepted, script, status", [("1", "exit 3", 3), ("any", "kill $$", 143)])
def test_other_endings_are_still_failures(collect, accepted, script, status):
    said = collect("--accept-exit", accepted, "sh", "-c", script, status=status).stderr
    assert collect.statuses() == {1: "failed"}
    assert ("--accept-exit" in said) == (status == 3)


def test_a_program_that_cannot_start_is_never_accepted(collect):
    script = collect.cwd / "script"
    script.write_text("#!/no/such/interpreter\n")
    script.chmod(0o755)
    collect("--accept-exit", "any", script, status=127)


@pytest.mark.parametrize("statuses", ["", "256", "1,", "-1", "one"])
def test_a_list_of_statuses_is_checked(collect, statuses):
    assert "such as 1,3" in collect(f"--accept-exit={statuses}", "true", status=125).stderr


def test_a_missing_launcher_leaves_nothing_to_resume(collect):
    said = collect("--launcher", "nosuchrun -n 2", "true", status=127).stderr
    assert "--launcher" in said and "--resume" not in said


def test_a_threads_cpus_and_moves_are_stored(collect):
    cpus = sorted(os.sched_getaffinity(0))
    moves = [f"cpu={cpu}" for cpu in cpus[:2] * 5]
    collect(collect.programs / "scripted", "thread=mover", "{", *moves, "sleep=50", "}", "join")
    main, mover = collect.rows()
    assert (int(main["allowed_cpus"]), int(mover["allowed_cpus"])) == (len(cpus), 1)
    if len(cpus) > 1 and os.path.exists("/proc/self/sched"):
        assert int(mover["migrations_count"]) >= 9


def test_threads_that_an_interpreter_starts_are_all_listed(collect):
    script = ("import threading\n"
              "team = [threading.Thread(target=sum, args=[range(9999)]) for _ in range(3)]\n"
              "for thread in team: thread.start()")
    collect(sys.executable, "-S", "-c", script)
    assert [row["creator"] for row in collect.rows()] == ["", "0", "0", "0"]
    assert all(int(row["cpu_ns"]) > 0 for row in collect.rows())
