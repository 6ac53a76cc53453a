"""The default run's bursts change nothing that a program does, and estimate what it executed."""
import csv
import hashlib
import lzma
import os
import random
import signal
import subprocess
import sys

import pytest

from collecting import Collector, process_status, wait_until
from exactly import need_exact_pass
from test_translation import COUNTED, RELEASED

SAMPLING_PASS = 2
EAGER = {**os.environ, "CYCLEBOOK_BURST_RATE": "100"}
ROUNDS, ELEMENTS, SWEEPS = 400_000_000, 1 << 25, 20  # as in known.c


@pytest.fixture(name="collect")
def collect_fixture(pa_collect, programs, tmp_path):
    need_exact_pass(pa_collect)
    if subprocess.run([programs / "awkward_lives", "traceme"], cwd=tmp_path).returncode:
        pytest.skip("ptrace is denied on this machine")
    collect = Collector(pa_collect, programs, tmp_path, passes=[])
    collect.need_no_pmu()
    return collect


@pytest.fixture(scope="module")
def known(pa_collect, repo, tmp_path_factory):
    need_exact_pass(pa_collect)
    program = tmp_path_factory.mktemp("known") / "known"
    subprocess.run(["cc", "-O1", "-g", "-pthread", f"-I{repo}", "-o", program,
                    repo / "tests/programs/bursts/known.c",
                    pa_collect.parents[1] / "lib/libparegion.a"], check=True)
    return program


def bursts_made(collect):
    info = collect.info(SAMPLING_PASS)
    assert "bursts.count" in info, info.get("no_bursts")
    return int(info["bursts.count"])


BUSY = {"patched": "0 stale\n", "made-writable": "0 stale\n", "reloaded": "0 stale\n",
        "contexts": f"0 foreign, {2000 % 256} stores\n", "sleeps": "0 interrupted\n",
        "forked": "translated\n0 interrupted\n"}


@pytest.mark.parametrize("deny", ["", "perf"])
@pytest.mark.parametrize("name", BUSY)
def test_busy_program_cannot_tell(collect, name, deny):
    for answer in "12" if name == "reloaded" else "":
        source = (f"__attribute__((noinline)) static int inner(void) {{ return {answer}; }}\n"
                  "int answer(void) { return inner(); }\n")
        subprocess.run(["cc", "-shared", "-fPIC", "-Wl,--build-id", "-xc", "-", "-o",
                        f"{answer}.so"], input=source, text=True, cwd=collect.cwd, check=True)
    result = collect(collect.programs / "burst_stories", name, env=EAGER, deny=deny)
    assert result.stdout == BUSY[name]
    assert bursts_made(collect) > 0


def test_end_of_a_child_wakes_no_other_thread(collect):
    collect.need_perf()
    assert collect(collect.programs / "burst_stories", "children", env=EAGER).stdout == (
        "0 interrupted\n")


def test_stories_of_the_exact_pass_hold_under_bursts(collect):
    stories = {**COUNTED, **{line: output for line, (output, _) in RELEASED.items()}}
    script = "".join(f"{collect.programs}/{line}\n" for line in stories)
    assert collect("sh", "-ec", script, env=EAGER).stdout == "".join(stories.values())
    assert bursts_made(collect) > 0


def test_compressor_and_interpreter_give_the_same_bytes(collect):
    generator = random.Random(1)
    words = [generator.randbytes(generator.randrange(2, 9)) for _ in range(3000)]
    data = b" ".join(generator.choices(words, k=100_000))
    (collect.cwd / "data").write_bytes(data)
    script = ("import hashlib, lzma, threading; data = open('data', 'rb').read(); packed = []\n"
              "thread = threading.Thread(target=lambda: packed.append(lzma.compress(data)))\n"
              "thread.start(); words = sorted(data.split(), key=lambda w: (w[::-1], len(w)))\n"
              "thread.join(); print(hashlib.sha256(packed[0] + b''.join(words)).hexdigest())")
    ordered = b"".join(sorted(data.split(), key=lambda word: (word[::-1], len(word))))
    expected = hashlib.sha256(lzma.compress(data) + ordered).hexdigest()
    assert collect(sys.executable, "-c", script, env=EAGER).stdout == expected + "\n"
    assert bursts_made(collect) > 0


@pytest.mark.parametrize("options, deny, cause", [
    (["--exact", "never"], "", "--exact never"), (["--no-ptrace"], "", "--no-ptrace"),
    ([], "ptrace", "ptrace, which is denied")])
def test_no_translated_code_runs(collect, options, deny, cause):
    collect.need_perf()
    result = collect(*options, collect.programs / "burst_stories", "mappings", env=EAGER, deny=deny)
    assert result.stdout == "untouched\n"
    assert cause in collect.info(SAMPLING_PASS)["no_bursts"]
    assert "BURST_INSTRUCTIONS" not in collect.rows(SAMPLING_PASS)[0]


def test_low_limit_on_address_space_is_left_to_the_program(collect):
    script = f"ulimit -v 700000; exec {collect.programs}/burst_stories mappings"
    assert collect("sh", "-c", f"exec sh -c '{script}'").stdout == "untouched\n"
    assert "ulimit -v" in collect.info(SAMPLING_PASS)["no_bursts"]


def test_program_does_not_outlive_a_collector_that_dies_in_a_burst(collect, known):
    with collect.start("sh", "-c", f"sh -c 'echo $$; exec {known} regions'; echo survived",
                       env=EAGER) as process:
        pid = int(process.stdout.readline())
        wait_until(lambda: process_status(pid).get("TracerPid") != "0")
        process.send_signal(signal.SIGKILL)
        assert process.stdout.read() == ""
    wait_until(lambda: not process_status(pid))


def assert_estimates(row, **expected):
    """Twice the range holds all but always, and is not so wide that it says nothing."""
    for name, value in expected.items():
        error = float(row["error.BURST_" + name])
        assert int(row["BURST_" + name]) == pytest.approx(value, rel=max(0.15, 2 * error)), name
        assert error < 0.4, name


@pytest.mark.alone
@pytest.mark.parametrize("deny", ["", "perf"])
def test_each_thread_gets_its_own_operations(collect, known, deny):
    collect(known, "threads", deny=deny)
    first, second = collect.rows(SAMPLING_PASS)
    assert_estimates(first, FP_OPS_DP=ROUNDS, INSTRUCTIONS=2 * ROUNDS)
    assert_estimates(second, FP_OPS_SP=4 * ROUNDS, INSTRUCTIONS=3 * ROUNDS, SIMD=ROUNDS)
    assert int(first["BURST_FP_OPS_SP"]) == int(second["BURST_FP_OPS_DP"]) == 0
    assert int(first["BURST_MIX_BRANCH"]) / int(first["BURST_INSTRUCTIONS"]) == pytest.approx(
        1 / 4, abs=0.01)


@pytest.mark.alone
def test_regions_and_loops_get_their_own_operations(collect, known, pa_report):
    collect(known, "regions")
    rows = {row["region"]: row for row in collect.rows(SAMPLING_PASS)}
    assert_estimates(rows["scalar"], FP_OPS=ROUNDS)
    assert_estimates(rows["packed"], FP_OPS=4 * ROUNDS)
    assert_estimates(rows["all"], FP_OPS=5 * ROUNDS)
    with open(collect.folder / "pass02-rank0.bursts.csv") as file:
        most = max(float(row["executions"]) for row in csv.DictReader(file)
                   if row["region"] == "packed")
    assert most == pytest.approx(ROUNDS, rel=0.25)


@pytest.mark.alone
def test_stream_reads_what_it_stores_to_and_writes_it_back(collect, known):
    sizes = subprocess.run(["getconf", "LEVEL3_CACHE_SIZE"], capture_output=True, text=True).stdout
    if not 0 < int(sizes.strip() or 0) <= 256 << 20:
        pytest.skip("the arrays may fit into this machine's last level")
    collect(known, "stream")
    row = next(row for row in collect.rows(SAMPLING_PASS) if row["region"] == "sweeps")
    accesses = int(row["BURST_LOAD_STORES"])
    assert int(row["BURST_L1D_MISSES"]) / accesses == pytest.approx(1 / 8, rel=0.05)
    assert int(row["BURST_L2_MISSES"]) / accesses == pytest.approx(1 / 8, rel=0.25)
    assert int(row["BURST_LLC_WRITE_BACKS"]) / int(row["BURST_LLC_MISSES"]) == pytest.approx(
        1 / 2, rel=0.25)
    assert accesses == pytest.approx(2 * ELEMENTS * SWEEPS, rel=0.4)
    with open(collect.folder / "pass02-rank0.bursts.csv") as file:
        assert "8" in {row["stride_bytes"] for row in csv.DictReader(file)}
