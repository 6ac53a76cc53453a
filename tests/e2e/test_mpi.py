"""Jobs of each real MPI on this machine. In tests/jobs/, rank r computes for (r + 1) * 200 ms."""
import csv
import signal

import pytest

from collecting import PATIENCE_S, wait_until
from collecting import collect_fixture  # noqa: F401
from exactly import need_exact_pass
from waiting import build_fixture  # noqa: F401
from waiting import environment, need, whole_rows

pytest_plugins = ["reporting"]

each_mpi = pytest.mark.parametrize("mpi", ["openmpi", "mpich"])


def launcher(mpi):
    return "--launcher", f"{need(f'mpirun.{mpi}')} -np 2"


def uneven(build, mpi):
    return build(f"mpicc.{mpi}", "../jobs/uneven.c", "-g")


def table(collect, name, rank):
    with open(collect.folder / f"pass02-rank{rank}.{name}.csv", newline="") as file:
        return {(row["object"], row["address"]) for row in csv.DictReader(file)}


@pytest.mark.alone
@each_mpi
@pytest.mark.parametrize("compiler, source", [("mpicc", "uneven.c"), ("mpifort", "uneven.f90")])
def test_the_report_shows_a_known_imbalance(collect, report, build, mpi, compiler, source):
    program = build(f"{compiler}.{mpi}", f"../jobs/{source}", "-g")
    collect(*launcher(mpi), program, env=environment())
    values = report.values("run")
    for rank, seconds in enumerate([0.2, 0.4]):
        row, = [row for row in whole_rows(collect, rank) if row["role"] == "worker"]
        assert (int(row["cpu_ns"]) - int(row["wait_cpu_ns"])) / 1e9 == pytest.approx(
            seconds + 0.02, abs=0.04)
        assert values.numbers(rank, 0)["cpu_time"] == pytest.approx(int(row["cpu_ns"]) / 1e9)
    # The mean over the longest is 75%, however long rank 0 spins at the barrier.
    assert values.numbers()["load_balance"] == pytest.approx(76, abs=6)


@pytest.mark.alone
def test_every_kind_of_pass_runs_once_with_the_same_input(collect, report, build):
    need_exact_pass(collect.binary)
    collect.passes = ("--exact", "always")
    result = collect(*launcher("mpich"), "--before-pass", "echo reset", "--report", "job.csv",
                     uneven(build, "mpich"), env=environment(), input="deck\n")
    assert result.stdout == "read deck\n" * 3
    for once_a_pass in ("reset\n", " of 3"):
        assert result.stderr.count(once_a_pass) == 3
    assert result.stderr.count("will run") == 1
    assert (collect.cwd / "job.csv").exists()
    values = report.values("run")
    assert all(values.numbers(rank)["instructions"] > 1e5 for rank in (0, 1))

    # Two measurements would never agree in every digit.
    first, second = ({key: value for key, value in collect.info(2, rank).items()
                      if "calibration" in key or "measured" in key} for rank in (0, 1))
    assert first == second
    # A rank may have seen another stride at the same address, and then keeps its own row.
    ours, theirs = (set(path.read_text().splitlines()[1:])
                    for path in collect.folder.glob("pass02-rank?.code.csv"))
    assert ours and not ours & theirs
    assert table(collect, "samples", 1) <= table(collect, "code", 0) | table(collect, "code", 1)


@each_mpi
def test_the_librarys_threads_are_helpers_with_nothing_preloaded(collect, build, mpi):
    collect(*launcher(mpi), "--no-waits", uneven(build, mpi), env=environment())
    main, *others = collect.rows(rank=1)
    if not others:
        pytest.skip("this MPI starts no thread")
    assert main["role"] == "worker"
    assert {row["role"] for row in others} == {"helper"}


@pytest.mark.alone
@pytest.mark.parametrize("mpi, how, status", [("openmpi", "exit", 3), ("mpich", "crash", 137)])
def test_a_rank_that_dies_is_named_and_the_other_is_kept(collect, report, build, mpi, how, status):
    result = collect(*launcher(mpi), uneven(build, mpi), how, env=environment(), status=status)
    assert f"rank 1 failed with status {status}; rank 0 had to stop early" in result.stderr
    assert [collect.info(rank=rank)["status"] for rank in (0, 1)] == ["partial", "failed"]
    assert "rank 1 is of a program that failed" in report.warnings("run")
    assert report.values("run").numbers(0)["cpu_time"] > 0


def test_a_lone_ranks_daemon_draws_no_warning(collect, build):
    assert "outlived" not in collect(uneven(build, "openmpi"), env=environment()).stderr


@pytest.mark.alone
def test_mpi_abort_loses_no_rank(collect, build):
    collect(*launcher("mpich"), uneven(build, "mpich"), "abort", env=environment(), status=3)
    assert int(collect.rows(rank=1)[0]["cpu_ns"]) > 390e6
    assert collect.info(rank=0)["status"] == "partial"


def test_a_signal_stops_the_job_and_resume_goes_on(collect):
    script = "test -e go || { touch started$PMI_RANK; exec sleep 300; }"
    words = (*launcher("mpich"), "--repeat", "2", "--resume", "sh", "-c", script)
    with collect.start(*words, env=environment()) as process:
        wait_until(lambda: len(list(collect.cwd.glob("started*"))) == 2)
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE_S) == 128 + signal.SIGTERM
    assert collect.statuses() == {1: "partial"}
    (collect.cwd / "go").touch()
    collect(*words, env=environment())
    assert {collect.info(number, rank)["status"]
            for number in (1, 2) for rank in (0, 1)} == {"complete"}
