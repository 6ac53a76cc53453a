"""Bands from samples alone, on kernels that have one limit on any x86-64 CPU."""
import csv
import platform
import subprocess

import pytest

from collecting import Collector

BANDS = ("commit", "load", "store", "exec", "branch", "sync", "other")

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64",
                                reason="only x86-64 code gets bands from samples")


@pytest.fixture(name="collect")
def collect_fixture(pa_collect, programs, tmp_path):
    return Collector(pa_collect, programs, tmp_path, passes=("--exact", "never"))


def bands_of(collect, pa_report, source, flags=("-g",), deny=""):
    """Each band's share of the time in user code."""
    collect.need_no_pmu()
    subprocess.run(["cc", "-O2", *flags, "-o", collect.cwd / "kernel", source], check=True)
    collect("./kernel", deny=deny)
    info = collect.info(2)
    if reason := info.get("skipped") or info.get("no_bands"):
        pytest.skip(reason)
    report = subprocess.run([pa_report, "--format", "csv", collect.folder], check=True, text=True,
                            capture_output=True).stdout
    values = {row["metric"]: row["value"] for row in csv.DictReader(report.splitlines())
              if row["process"] == "all"}
    seconds = {band: float(values.get(f"cycle.{band}", 0)) for band in BANDS}
    return {band: value / sum(seconds.values()) for band, value in seconds.items()}


@pytest.mark.alone
@pytest.mark.parametrize("kernel, band", [
    ("chase_memory", "load"), ("fp_chain", "exec"), ("random_branch", "branch"),
    ("atomic_add", "sync"), ("independent_adds", "commit")])
def test_top_band(collect, pa_report, repo, kernel, band):
    shares = bands_of(collect, pa_report, repo / f"examples/kernels/design/{kernel}.c")
    assert shares[band] > 0.5, shares


@pytest.mark.alone
@pytest.mark.parametrize("flags, deny", [(["-s"], ""), (["-g"], "perf")],
                         ids=["stripped", "timer"])
def test_operands_that_hit_are_no_load_wait(collect, pa_report, repo, flags, deny):
    shares = bands_of(collect, pa_report, repo / "examples/kernels/design/fp_sum.c", flags, deny)
    assert shares["exec"] >= 0.4 and shares["load"] < 0.2, shares
