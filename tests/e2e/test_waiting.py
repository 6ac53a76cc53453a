"""Waits for other threads are cycle.sync, and sleep and I/O are not. The program times its own."""
import os
import shutil
import subprocess

import pytest

from collecting import MS, Collector
from reporting import Reporter

SAMPLING_PASS = 2
WORK = ("2", "80")

pytestmark = pytest.mark.alone


@pytest.fixture(name="sample")
def sample_fixture(pa_collect, programs, tmp_path):
    """With no timed waits, which the report would prefer to the estimate that is tested here."""
    collect = Collector(pa_collect, programs, tmp_path, passes=("--exact", "never", "--no-waits"))
    collect.need_perf()
    return collect


@pytest.fixture(scope="module")
def with_libomp(repo, tmp_path_factory):
    program = tmp_path_factory.mktemp("libomp") / "waits"
    if not shutil.which("clang") or subprocess.run(
            ["clang", "-O1", "-fopenmp", f"-I{repo}", repo / "tests/programs/waits.c",
             "-o", program], capture_output=True).returncode != 0:
        pytest.skip("clang with libomp is not installed")
    return program


def asleep_ns(row):
    return int(row["elapsed_ns"]) - int(row["cpu_ns"]) - int(row["run_queue_ns"])


def measure(sample, program, how, policy=None):
    """The main thread's wait as found and as it was, both in the sampling pass: on a busy machine
    another pass waits for a different time."""
    env = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    if policy:
        env["OMP_WAIT_POLICY"] = policy
    true_ns = int(sample(program, how, *WORK, env=env).stdout.split()[-1])
    row = sample.rows(SAMPLING_PASS)[0]
    share = int(row["WAIT_ASLEEP_SYNC_NS"]) / max(1, int(row["WAIT_ASLEEP_NS"]))
    awake_ns = int(row["SAMPLED_SYNC_NS"]) + int(row["WAIT_KERNEL_SYNC_NS"] or 0)
    return awake_ns + share * asleep_ns(row), true_ns


def assert_found(sample, program, how, policy=None):
    found_ns, true_ns = measure(sample, program, how, policy)
    # The program's own clock cannot leave steal time out.
    stolen_ns = int(sample.info().get("machine.steal_ns") or 0)
    assert found_ns == pytest.approx(true_ns, rel=0.1, abs=20 * MS + stolen_ns)


@pytest.mark.parametrize("policy", ["active", "passive", None])
def test_libgomp(sample, programs, policy):
    assert_found(sample, programs / "waits", "openmp", policy)


@pytest.mark.parametrize("policy", ["active", "passive", None])
def test_libomp(sample, with_libomp, policy):
    assert_found(sample, with_libomp, "openmp", policy)


def test_static_libgomp(sample, programs):
    assert_found(sample, programs / "waits-static", "openmp", "active")


@pytest.mark.parametrize("how", ["barrier", "join", "mutex", "spin"])
def test_pthreads(sample, programs, how):
    assert_found(sample, programs / "waits", how)


def test_reading_a_pipe_is_not_sync(sample, programs):
    found_ns, true_ns = measure(sample, programs / "waits", "pipe")
    assert found_ns < 0.25 * true_ns


def test_one_threads_sleep_is_told_from_its_barrier(sample, programs):
    found_ns, true_ns = measure(sample, programs / "waits", "nap")
    napped_ns = 2 * 2 * 80 * MS
    assert abs(found_ns - true_ns) < napped_ns / 3


def test_the_report_shows_a_sleeping_barrier_as_sync(sample, programs, pa_report, tmp_path):
    result = sample(programs / "waits", "openmp", *WORK,
                    env={**os.environ, "OMP_WAIT_POLICY": "passive"})
    first_pass_wait_s = int(result.stdout.split()[0]) / 1e9
    stolen_s = int(sample.rows()[0]["steal_ns"] or 0) / 1e9
    bands = Reporter(pa_report, tmp_path).values(sample.folder).numbers(0, 0)
    assert bands["cycle.sync"] == pytest.approx(first_pass_wait_s, rel=0.1, abs=0.02 + stolen_s)
