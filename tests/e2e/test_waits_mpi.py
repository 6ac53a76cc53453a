"""MPI's waits, with each real MPI and each language binding."""
import csv
import shutil
import subprocess
import sys

import pytest

from collecting import MS, Collector
from collecting import collect_fixture  # noqa: F401
from waiting import (COUNTING, assert_within_5_percent, environment, own_waits, run_ranks, total,
                     waits_of, whole_rows)
from waiting import build_fixture  # noqa: F401

each_mpi = pytest.mark.parametrize("mpi", ["openmpi", "mpich"])

# (routine, size class): calls. 1,000 doubles arrive in a buffer for 100,000.
EVERY_RANK = {("MPI_Init", ""): 1, ("MPI_Barrier", ""): 1, ("MPI_Allreduce", "8"): 4,
              ("MPI_Finalize", ""): 1}
BY_RANK = [{("MPI_Send", "8192"): 4}, {("MPI_Recv", "8192"): 4}]
ONLY_IN_C = {("MPI_Ssend", "0"): 1, ("MPI_Wait", "8"): 1, ("MPI_Bcast", "1048576"): 1,
             ("MPI_Gather", "1024"): 1, ("MPI_Win_allocate", ""): 1, ("MPI_Win_fence", ""): 2,
             ("MPI_Win_free", ""): 1}


def worker(collect, rank):
    """Every other thread, the MPI library's or a script's, must be a helper."""
    row, = [row for row in whole_rows(collect, rank) if row["role"] != "helper"]
    return row


def mpi_waits(collect, rank):
    return [row for row in waits_of(collect, worker(collect, rank), rank) if row["kind"] == "mpi"]


def calls_of(waits):
    return {(row["routine"], row["bytes"]): int(row["calls"]) for row in waits}


def check_ranks(collect, output, others):
    for rank in (0, 1):
        waits = mpi_waits(collect, rank)
        assert calls_of(waits) == {**EVERY_RANK, **BY_RANK[rank], **others}
        row = worker(collect, rank)
        assert int(row["mpi_wait_ns"]) == sum(int(wait["wait_ns"]) for wait in waits)
        assert int(row["mpi_calls"]) == sum(calls_of(waits).values())
    timed_ns = total(mpi_waits(collect, 1), "wait_ns", "MPI_Recv", "MPI_Allreduce")
    assert_within_5_percent(worker(collect, 1), timed_ns, own_waits(output)[1])


@pytest.mark.alone
@each_mpi
def test_c_behind_a_script(collect, build, mpi):
    program = build(f"mpicc.{mpi}", "messages.c")
    result = run_ranks(collect, mpi, "sh", "-c", f"date >/dev/null; {program}; exit $?")
    check_ranks(collect, result.stdout, ONLY_IN_C)
    assert "not measured" not in result.stderr
    for wait in mpi_waits(collect, 1):
        assert 0 < int(wait["shortest_ns"] or 1) * int(wait["calls"]) <= int(wait["wait_ns"])
    assert all(wait["shortest_ns"] for wait in mpi_waits(collect, 0) if wait["bytes"] == "8192")


@pytest.mark.alone
@each_mpi
@pytest.mark.parametrize("binding", ["HEADER", "MODULE", "F08"])
def test_fortran_calls_are_seen_once(collect, build, mpi, binding):
    program = build(f"mpifort.{mpi}", "messages.F90", f"-D{binding}")
    check_ranks(collect, run_ranks(collect, mpi, program).stdout, {})


@pytest.mark.alone
@each_mpi
def test_samples_in_the_library_are_waiting(collect, build, mpi):
    collect.need_no_pmu()
    program = build(f"mpicc.{mpi}", "messages.c")
    collect.passes = ("--no-waits",)
    run_ranks(collect, mpi, "--pass", "2", program)
    sampled = [[sum(int(row[column] or 0) for row in collect.rows(2, rank))
                for column in ("SAMPLED_SYNC_NS", "SAMPLED_NS")] for rank in (0, 1)]
    working, waiting = (everything - sync for sync, everything in sampled)
    assert sampled[1][0] > 0
    assert working - waiting > 150 * MS  # rank 0 burns 200 ms, and rank 1 only spins


@pytest.mark.alone
def test_a_polling_loop_is_waiting_between_its_calls_too(collect, build):
    polled_ns = int(run_ranks(collect, "mpich", build("mpicc.mpich", "polling.c")).stdout)
    with open(next(collect.cwd.glob("*/pass01-rank0.waits.csv")), newline="") as file:
        timed_ns = sum(int(row["wait_ns"]) for row in csv.DictReader(file)
                       if row["routine"] == "MPI_Iprobe")
    assert timed_ns > 0.8 * polled_ns > 0


@pytest.mark.alone
def test_the_users_own_wrapper_still_runs(collect, build):
    tool = build("mpicc.mpich", "other_tool.c", "-DFOR_MPI", "-shared", "-fPIC")
    program = build("mpicc.mpich", "messages.c")
    output = run_ranks(collect, "mpich", "sh", "-c",
                       f'LD_PRELOAD="{tool}:$LD_PRELOAD" exec {program}').stdout
    assert output.count("other tool") == 2
    check_ranks(collect, output, ONLY_IN_C)


def test_the_daemon_of_a_lone_rank_is_a_helper(collect, build):
    collect(*COUNTING, build("mpicc.openmpi", "messages.c"), env=environment())
    assert len(whole_rows(collect)) > 1
    assert calls_of(mpi_waits(collect, 0)) == {("MPI_Init", ""): 1, ("MPI_Finalize", ""): 1}


def test_python(collect):
    config = subprocess.run([sys.executable, "-c", "import mpi4py; print(mpi4py.get_config())"],
                            capture_output=True, text=True)
    if "openmpi" not in config.stdout and "/usr/bin/mpicc" not in config.stdout:
        pytest.skip("mpi4py is not installed for the system's Open MPI")
    script = "from mpi4py import MPI\nfor _ in range(3): MPI.COMM_WORLD.Bcast(bytearray(100))"
    run_ranks(collect, "openmpi", sys.executable, "-c", script)
    assert calls_of(mpi_waits(collect, 1))["MPI_Bcast", "128"] == 3


def test_another_mpis_part_is_never_loaded(pa_collect, programs, build, tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copytree(pa_collect.parents[1] / "lib/cyclebook", tmp_path / "lib/cyclebook",
                    ignore=shutil.ignore_patterns("libpa-wait-mpi-*"))
    collect = Collector(shutil.copy(pa_collect, tmp_path / "bin"), programs, tmp_path)
    result = run_ranks(collect, "mpich", build("mpicc.mpich", "messages.c"))
    assert "MPI waits are not measured" in result.stderr and "make MPICC=" in result.stderr
    assert not worker(collect, 1).get("mpi_wait_ns")
