"""Samples, sleep and exact counts by region, and the report made of them."""
import csv
import io
import subprocess

import pytest
from collecting import MS, Collector
from exactly import need_exact_pass
from scripting import MAIN, rows_of, run_script, table

SAMPLING_PASS = 2


@pytest.fixture(name="sample")
def sample_fixture(pa_collect, programs, tmp_path):
    return Collector(pa_collect, programs, tmp_path, ("--exact", "never"))


@pytest.fixture(name="count_exactly")
def count_exactly_fixture(pa_collect, programs, tmp_path):
    need_exact_pass(pa_collect)
    return Collector(pa_collect, programs, tmp_path, ("--no-sampling", "--exact", "always"))


@pytest.mark.alone
@pytest.mark.parametrize("deny", ["", "perf"])
def test_samples_fall_in_their_regions(sample, deny):
    run_script(sample, "+both repeat=500 { [a adds=200000 ]a [m muls=200000 ]m } "
               "thread=t { adds=100000000 } join -both pause muls=50000000", deny=deny)
    functions = {(row["object"], row["address"]): row["function"]
                 for row in table(sample, "code", SAMPLING_PASS)}
    found = {}
    for row in table(sample, "samples", SAMPLING_PASS):
        function = functions[row["object"], row["address"]]
        if function in ("adds", "muls"):
            key = row["region"], row["thread"], function
            found[key] = found.get(key, 0) + float(row["samples"])
    assert {key for key in found if key[0] != "all"} == {
        ("a", "0", "adds"), ("m", "0", "muls"),
        ("both", "0", "adds"), ("both", "0", "muls"), ("both", "1", "adds")}
    assert found["a", "0", "adds"] == pytest.approx(found["all", "0", "adds"])
    assert found["m", "0", "muls"] < found["all", "0", "muls"]
    rows = rows_of(sample, SAMPLING_PASS)
    assert (sum(int(row["exclusive.SAMPLES"]) for key, row in rows.items() if key[1] == MAIN)
            == int(rows["all", MAIN]["SAMPLES"]))
    assert rows["a", MAIN]["exclusive.SAMPLES"] == rows["a", MAIN]["SAMPLES"]
    assert rows["both", "t"]["SAMPLES"] == rows["all", "t"]["SAMPLES"]


@pytest.mark.alone
def test_sleep_falls_in_its_region(sample):
    run_script(sample, "thread=t { meet=2 sleep=300 meet=2 } meet=2 [sync meet=2 ]sync "
               "[nap sleep=300 ]nap join")
    rows = rows_of(sample, SAMPLING_PASS)
    if rows["all", MAIN]["WAIT_ASLEEP_NS"] == "":
        pytest.skip("the kernel does not say why threads sleep")
    assert int(rows["sync", MAIN]["WAIT_ASLEEP_SYNC_NS"]) > 100 * MS
    assert int(rows["nap", MAIN]["WAIT_ASLEEP_NS"]) > 100 * MS
    assert rows["nap", MAIN]["WAIT_ASLEEP_SYNC_NS"] == "0"


@pytest.mark.alone
def test_exact_counts_by_region(count_exactly, pa_report):
    count_exactly.passes = ("--rerun", "--no-sampling", "--exact-budget", "3")
    run_script(count_exactly, "adds=1 +a adds=20 thread=t { muls=300 [b muls=4000 ]b meet=2 meet=2 "
               "} meet=2 +c adds=50000 -c pause adds=600000 resume meet=2 join -a "
               "[d repeat=20000 { [often adds=100 ]often } ]d")
    operations = {key: int(row["EXACT_FP_OPS"]) for key, row in rows_of(count_exactly, 2).items()}
    assert operations == {("all", MAIN): 2650021, ("all", "t"): 4300, ("a", MAIN): 50020,
                          ("a", "t"): 4300, ("b", "t"): 4000, ("c", MAIN): 50000, ("c", "t"): 0,
                          ("d", MAIN): 2000000}
    assert "no exact counts for the region 'often'" in count_exactly.warnings(2)

    text = subprocess.run([pa_report, "--format", "csv", count_exactly.folder], check=True,
                          capture_output=True, text=True).stdout
    values = {(row["region"], row["metric"]): float(row["value"])
              for row in csv.DictReader(io.StringIO(text))
              if (row["process"], row["thread"]) == ("0", "all") and row["unit"]}
    assert values["a", "fp_ops"] == 54320
    assert values["often", "calls"] == 20000 and ("often", "fp_ops") not in values


def test_exact_counts_of_threads_that_follow_one_another_and_of_a_child(count_exactly):
    run_script(count_exactly, "+a repeat=3 { thread=t { adds=100 } join } -a adds=7 "
               "fork { +b muls=50 -b } join")
    assert {(row["region"], int(row["thread"])):
            (int(row["EXACT_FP_OPS"]), int(row["exclusive.EXACT_FP_OPS"]))
            for row in count_exactly.rows(2)} == {
        ("all", 0): (7, 7), ("a", 0): (0, 0), ("all", 4): (50, 0), ("b", 4): (50, 50),
        **{("all", thread): (100, 0) for thread in (1, 2, 3)},
        **{("a", thread): (100, 100) for thread in (1, 2, 3)}}
