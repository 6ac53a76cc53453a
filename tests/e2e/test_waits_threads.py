"""OpenMP's and POSIX threads' waits, against what the programs time for themselves."""
import pytest

from collecting import collect_fixture  # noqa: F401
from waiting import (COUNTING, assert_within_5_percent, environment, omp_thread, own_waits, total,
                     waits_of, whole_rows)
from waiting import build_fixture  # noqa: F401

ROUNDS = 5
SPINNING = {"OMP_WAIT_POLICY": "active", "GOMP_SPINCOUNT": "infinite", "KMP_USE_YIELD": "0"}
SLEEPING = {"OMP_WAIT_POLICY": "passive"}

each_runtime = pytest.mark.parametrize("compiler", ["gcc", "clang"])


@pytest.fixture
def run_openmp(collect, build):
    def run(compiler, way, settings=SLEEPING, flags=()):
        program = build(compiler, "openmp.c", "-fopenmp", *flags)
        return collect(*COUNTING, program, way, env=environment(OMP_SCHEDULE="static", **settings))
    return run


@pytest.mark.alone
@each_runtime
@pytest.mark.parametrize("settings", [SPINNING, SLEEPING], ids=["spinning", "sleeping"])
def test_barrier(collect, run_openmp, compiler, settings):
    own = own_waits(run_openmp(compiler, "barrier", settings).stdout)
    thread = omp_thread(collect, 1)
    waits = waits_of(collect, thread)
    assert total(waits, "calls", "omp barrier") == ROUNDS
    assert_within_5_percent(thread, total(waits, "wait_ns", "omp barrier"), own[1])
    assert int(thread["barrier_wait_ns"]) == sum(int(row["wait_ns"]) for row in waits)
    assert thread["lock_wait_ns"] == thread["lock_calls"] == "0"
    assert not thread.get("mpi_wait_ns")
    if settings is SPINNING:  # the thread does nothing else
        assert int(thread["wait_cpu_ns"]) == pytest.approx(int(thread["cpu_ns"]), rel=0.05, abs=3e6)
    else:
        assert int(thread["wait_cpu_ns"]) < own[1] / 10


@pytest.mark.alone
@each_runtime
@pytest.mark.parametrize("way, routine, kind, calls", [
    ("tasks", "omp barrier", "barrier", 1),
    ("critical", "omp critical", "lock", ROUNDS),
    ("lock", "omp_set_lock", "lock", ROUNDS),
])
def test_construct(collect, run_openmp, compiler, way, routine, kind, calls):
    own = own_waits(run_openmp(compiler, way).stdout)
    thread = omp_thread(collect, 1)
    wait, = [row for row in waits_of(collect, thread) if row["routine"] == routine]
    assert (wait["kind"], wait["bytes"], int(wait["calls"])) == (kind, "", calls)
    assert_within_5_percent(thread, wait["wait_ns"], own[1])


@pytest.mark.alone
@each_runtime
@pytest.mark.parametrize("way, threads, calls", [("loop", [1], ROUNDS + 1),
                                                 ("regions", [0, 1], ROUNDS)])
def test_implicit_barriers(collect, run_openmp, compiler, way, threads, calls):
    output = run_openmp(compiler, way).stdout
    own = own_waits(output)
    for number in threads:
        thread = omp_thread(collect, number)
        assert int(thread["barrier_calls"]) == calls
        idle = total(waits_of(collect, thread), "calls", "omp parallel end and idle")
        assert idle == number * (ROUNDS if way == "regions" else 1)
        # A worker also waits while the program exits, which the program cannot time.
        exiting_ns = int(thread["elapsed_ns"]) - int(output.split()[-1]) if number else 0
        assert_within_5_percent(thread, thread["barrier_wait_ns"], own[number], exiting_ns)


@pytest.mark.parametrize("flags", [("-fno-plt", "-Wl,-z,now,-z,relro"), ("-fno-pie", "-no-pie"),
                                   ("-Wl,--hash-style=sysv",), ("-rdynamic",)])
def test_any_way_of_linking(collect, run_openmp, flags):
    run_openmp("gcc", "critical", flags=flags)
    assert omp_thread(collect, 1)["lock_calls"] == str(ROUNDS)


@each_runtime
def test_nested_teams_and_task_reductions_still_work(collect, run_openmp, compiler):
    assert f"sum {4 + 225 + 2000 + 100000}\n" in run_openmp(compiler, "constructs").stdout
    rows = whole_rows(collect)
    assert sorted(row["omp"] for row in rows if row["omp"]) == ["0", "1"]
    assert len(rows) >= 3  # libomp may give both inner teams the same worker
    assert all(0 < int(row["barrier_wait_ns"]) <= int(row["elapsed_ns"]) for row in rows)


@pytest.mark.alone
def test_a_warning_where_the_timing_costs_much(collect, run_openmp):
    errors = run_openmp("gcc", "many").stderr
    assert "200000 barriers and locks" in errors and "--no-waits" in errors
    assert whole_rows(collect)[0]["lock_calls"] == "200000"


@pytest.mark.alone
def test_fortran(collect, build):
    own = own_waits(collect(*COUNTING, build("gfortran", "openmp.f90", "-fopenmp"),
                            env=environment(**SLEEPING)).stdout)
    thread = omp_thread(collect, 1)
    waits = waits_of(collect, thread)
    assert total(waits, "calls", "omp barrier") == total(waits, "calls", "omp_set_lock") == 1
    assert_within_5_percent(thread, total(waits, "wait_ns", "omp barrier", "omp_set_lock"), own[1])


@pytest.mark.alone
@pytest.mark.parametrize("way, routine, kind", [
    ("mutex", "pthread_mutex_lock", "lock"),
    ("rwlock", "pthread_rwlock_rdlock", "lock"),
    ("condition", "pthread_cond_wait", "lock"),
    ("barrier", "pthread_barrier_wait", "barrier"),
])
def test_posix_threads(collect, build, way, routine, kind):
    own = own_waits(collect(*COUNTING, build("gcc", "pthreads.c"), way).stdout)
    thread = whole_rows(collect)[0]
    wait, = waits_of(collect, thread)
    assert (wait["routine"], wait["kind"], wait["calls"]) == (routine, kind, "1")
    assert_within_5_percent(thread, wait["wait_ns"], own[0])
