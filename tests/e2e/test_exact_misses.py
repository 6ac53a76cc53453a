"""Simulated misses of programs whose answer is known, and what the report makes of them."""
import subprocess

import pytest

from exactly import exact_fixture  # noqa: F401

pytest_plugins = ["reporting"]

LINES_IN_A_MIB = 2 ** 20 // 64
STREAMED_LINES = 512 * LINES_IN_A_MIB
WHOLE = ("-l", "detail", "--exact", "always")


@pytest.fixture(name="misses")
def misses_fixture(exact):
    """Runs a mode of tests/programs/counted.c in a fresh folder. A column that is empty is None."""
    exact.collect.need_no_pmu()

    def run(*words, options=()):
        for path in exact.collect.folder.glob("*"):
            path.unlink()
        exact.collect(*options, exact.counted, *map(str, words))
        row, = exact.rows()
        return {name[4:]: int(count) if count else None for name, count in row.items()
                if name.startswith("SIM_")}
    return run


def cache_kib(name):
    size = subprocess.check_output(["getconf", f"LEVEL{name}CACHE_SIZE"], text=True).strip()
    if not size.isdigit() or size == "0":
        pytest.skip(f"the C library does not know the size of the cache {name}")
    return int(size) // 1024


def test_a_stream_past_the_caches_reads_and_writes_each_line(exact, misses, report):
    """Two sweeps of 256 MiB. What is in the caches at the end has not been written back."""
    found = misses("stream", 256 * 1024, 512, options=WHOLE)
    kept_lines = int(exact.info()["exact.llc"].split()[0]) // 64
    if kept_lines > STREAMED_LINES / 4:
        pytest.skip("the last-level cache holds too much of the array")
    assert exact.info()["exact.simulated"] == "all"
    for level in ("L1D", "L2", "LLC"):
        assert found[f"{level}_MISSES"] == pytest.approx(STREAMED_LINES, rel=0.01)
    assert found["LLC_WRITE_BACKS"] == pytest.approx(STREAMED_LINES - kept_lines, rel=0.01)
    row = report.values(exact.collect.folder).row()
    assert row["mem_bytes"].number == 64 * (found["LLC_MISSES"] + found["LLC_WRITE_BACKS"])
    assert row["l2_misses"].number == found["L2_MISSES"]
    assert row["mem_bytes"].basis == row["l2_misses"].basis == "simulated"


@pytest.mark.alone
def test_windows_agree_with_the_whole_simulation_on_an_array_that_fits_l2(exact, misses):
    """Windows need a run of some tenths of a second."""
    kib = 4 * cache_kib("1_D")
    whole, windows = misses("stream", kib, 128, options=WHOLE), misses("stream", kib, 16384)
    assert exact.info()["exact.simulated"] == "windows"
    assert int(exact.info()["exact.l1d"].split()[0]) == kib // 4 * 1024
    for found, lines in ((whole, 128 * LINES_IN_A_MIB), (windows, 16384 * LINES_IN_A_MIB)):
        assert found["L1D_MISSES"] == pytest.approx(lines, rel=0.02)
        assert found["L2_MISSES"] < lines / 50
        assert found["L1I_MISSES"] < lines / 50
    assert whole["LLC_WRITE_BACKS"] == 0


@pytest.mark.alone
def test_windows_leave_the_last_level_to_the_option_that_gives_it(exact, misses, report):
    found = misses("stream", 256 * 1024, 512)
    assert found["L2_MISSES"] == pytest.approx(STREAMED_LINES, rel=0.02)
    assert found["LLC_MISSES"] is None and found["LLC_WRITE_BACKS"] is None
    reasons = report.json(exact.collect.folder)["not_available"]
    for metric in ("llc_misses", "llc_miss_rate", "mem_bytes", "mem_throughput"):
        assert "-l detail --exact always" in reasons[metric]


@pytest.mark.alone
@pytest.mark.parametrize("options, rounds", [((), 100000000), (WHOLE, 1000000)])
@pytest.mark.parametrize("mode, share", [("random-branches", 0.5), ("alternating-branches", 0)])
def test_only_random_branches_are_mispredicted(misses, options, rounds, mode, share):
    found = misses(mode, rounds, options=options)
    assert found["BRANCH_MISSES"] / rounds == pytest.approx(share, abs=0.02)
