"""Exact counts of tests/programs/counted.c, whose loops are written in assembly."""
import csv
import os
import subprocess
import sys

import pytest

from exactly import exact_fixture, need_cpu_flags  # noqa: F401

# In a round of each thread of `each-kernel`: the main one, then scalar, SSE, AVX and FMA code.
DOUBLE = [0, 2, 0, 2 * 2, 0, 2 * 4, 0, 2 * 4 + 2, 0]
SINGLE = [0, 0, 2, 0, 2 * 4, 0, 2 * 8, 0, 2 * 8 + 2]
BUILDS = {"pie": ["-fPIE", "-pie"], "fixed": ["-fno-pie", "-no-pie"],
          "shared": ["-fPIC", "-shared"]}


def build(exact, repo, kind):
    if kind == "static":
        return exact.collect.programs / "counted-static"
    program = exact.collect.cwd / kind
    compile_ = ["cc", "-O2", "-pthread", "-fopenmp", "-o"]
    subprocess.run([*compile_, program, *BUILDS[kind], repo / "tests/programs/counted.c"],
                   check=True)
    if kind != "shared":
        return program
    subprocess.run([*compile_, program.with_name("user"), program], check=True)
    return program.with_name("user")


@pytest.mark.parametrize("kind", [*BUILDS, "static"])
def test_fp_operations_of_each_thread_equal_the_analytic_count(exact, repo, kind):
    need_cpu_flags("avx2", "fma")
    exact.collect(build(exact, repo, kind), "each-kernel", "1009")
    assert exact.column("EXACT_FP_OPS_DP") == [1009 * each for each in DOUBLE]
    assert exact.column("EXACT_FP_OPS_SP") == [1009 * each for each in SINGLE]
    assert exact.column("EXACT_FP_OPS") == [1009 * (a + b) for a, b in zip(DOUBLE, SINGLE)]
    assert exact.column("EXACT_MIX_FMA_SIMD") == [0] * 7 + [1009] * 2
    assert exact.column("EXACT_MIX_FP_SCALAR") == [0] + [2 * 1009] * 2 + [0] * 6
    for row in exact.rows():
        mix = [int(count) for name, count in row.items() if name.startswith("EXACT_MIX_")]
        assert sum(mix) == int(row["EXACT_INSTRUCTIONS"])
    assert exact.info()["parameter.exact_same_work"] == "1"
    assert exact.warnings() == ""


def added_by_a_round(exact, mode):
    """A program's start varies by some dozens of instructions with the place of its stack."""
    counts = []
    for rounds in ("200000", "100000"):
        exact.collect.folder.mkdir(exist_ok=True)
        for path in exact.collect.folder.iterdir():
            path.unlink()
        exact.collect(exact.counted, mode, rounds)
        counts.append({name: int(count) for name, count in exact.rows()[0].items()
                       if name.startswith("EXACT_")})
    added = {name[6:]: round((more - counts[1][name]) / 100000, 2)
             for name, more in counts[0].items()}
    return {name: count for name, count in added.items() if count}


def test_every_column_grows_by_what_a_round_holds(exact):
    assert added_by_a_round(exact, "plain") == {
        "INSTRUCTIONS": 4, "FP_OPS": 2, "FP_OPS_DP": 2, "INT_OPS": 1,
        "LOAD_STORES": 1, "MIX_FP_SCALAR": 2, "MIX_INT_SCALAR": 1, "MIX_BRANCH": 1}


def test_a_repeated_instruction_counts_once(exact):
    added = added_by_a_round(exact, "fill")
    assert added["MIX_STORE_INT"] == 1
    assert added["INSTRUCTIONS"] < 20


@pytest.mark.parametrize("name", ["counted", "counted-static"])
def test_fork_and_exec_neither_repeat_nor_lose_work_even_without_symbols(exact, name):
    stripped = exact.collect.cwd / "stripped"
    subprocess.run(["strip", "-o", stripped, exact.collect.programs / name], check=True)
    exact.collect(stripped, "family", "1000")
    assert exact.column("EXACT_FP_OPS_DP") == [2000, 2000, 4000, 2000]
    assert exact.column("EXACT_FP_OPS_SP") == [2000, 0, 0, 8000]


@pytest.mark.parametrize("mode, operations", [
    ("one-after-another", [0, 2000, 2000, 2000]),
    ("threads-then-exec", [0, 2000]),
    ("threads-in-both", [0, 2000, 0, 2000]),
    ("kill-child", [0, 2000]),
])
def test_threads_keep_their_counts_however_they_begin_and_end(exact, mode, operations):
    exact.collect(exact.counted, mode, "1000")
    assert exact.column("EXACT_FP_OPS") == operations


def test_a_dynamic_schedule_is_counted_in_full(exact):
    exact.collect(exact.counted, "dynamic", "1000")
    assert sum(exact.column("EXACT_FP_OPS")) == 2 * 1000 * (1 + 2 + 3 + 4)


def test_generated_code_is_counted(exact):
    assert added_by_a_round(exact, "generated") == {
        "INSTRUCTIONS": 2, "INT_OPS": 1, "MIX_INT_SCALAR": 1, "MIX_BRANCH": 1}


def test_lanes_that_a_mask_switches_off_are_counted_apart(exact):
    need_cpu_flags("avx512f")
    exact.collect(exact.counted, "avx512", "1000")
    assert exact.column("EXACT_FP_OPS") == [1000 * (8 + 3)]
    assert exact.column("EXACT_FP_IDLE_OPS") == [1000 * 5]


def test_a_script_keeps_its_input_output_and_roles(exact):
    home = exact.collect.cwd
    script = home / "wrapper"
    script.write_text(f"#!/bin/sh\nread rounds\n{exact.counted} plain $rounds\necho did $rounds\n")
    script.chmod(0o755)
    before = set(os.listdir(home))
    result = exact.collect("-q", script, input="777\n")
    assert (result.stdout, result.stderr) == ("did 777\n" * 3, "")
    assert [(row["name"], row["role"], row["EXACT_FP_OPS"]) for row in exact.rows()] == [
        ("wrapper", "helper", "0"), ("counted", "worker", "1554")]
    assert set(os.listdir(home)) == before | {"run"}
    assert not list(exact.collect.folder.glob(".*"))


def test_openmp_threads_have_their_own_counts_without_the_runtimes(exact):
    exact.collect(exact.counted, "static", "2000000",
                  env={**os.environ, "OMP_WAIT_POLICY": "active"})
    assert exact.column("EXACT_FP_OPS") == [2 * 2000000 * (1 + 2), 2 * 2000000 * (3 + 4)]
    assert 0 <= exact.column("EXACT_INSTRUCTIONS")[1] - 4 * 2000000 * (3 + 4) < 100000
    assert min(exact.column("EXACT_WAITING")) > 0


@pytest.mark.alone
def test_a_programs_own_spin_loop_is_waiting(exact):
    exact.collect(exact.counted, "spin", "10000000")
    assert exact.column("EXACT_FP_OPS") == [0, 2 * 10000000, 0]
    assert exact.column("EXACT_INSTRUCTIONS")[2] < 10000
    assert exact.info()["parameter.exact_same_work"] == "1"


@pytest.mark.alone
def test_slow_fixed_work_that_reads_the_clock_raises_no_alarm(exact):
    exact.collect(exact.counted, "chase", str(2 ** 21))
    assert exact.info()["parameter.exact_same_work"] == "1"


def test_executions_reach_the_table_and_the_report(exact, pa_report):
    exact.collect(exact.counted, "plain", "10000019")
    exact.need_samples()
    program = str(exact.counted.resolve())
    with open(exact.collect.folder / "pass03-rank0.executed.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["object"] == program]
    assert [row["function"] for row in rows if row["executions"] == "10000019"] == [
        "scalar_double"] * 4
    report = subprocess.check_output([pa_report, "--format", "csv", exact.collect.folder],
                                     text=True)
    assert {(float(row["value"]), row["basis"]) for row in csv.DictReader(report.splitlines())
            if row["metric"] == "fp_ops"} == {(2 * 10000019, "exact")}


@pytest.mark.alone
@pytest.mark.parametrize("mode, rounds, operations, cause", [
    ("more-threads", 1000, 2 + 2, "other threads when it was counted (3) than at first (2)"),
    ("moved", 20000000, 2, "fell on other threads"),
])
def test_only_totals_are_given_where_threads_differ(exact, mode, rounds, operations, cause):
    exact.collect(exact.counted, mode, str(rounds))
    exact.need_samples()
    assert [(row["thread"], int(row["EXACT_FP_OPS"])) for row in exact.rows()] == [
        ("all", operations * rounds)]
    assert cause in exact.warnings()
    assert exact.info()["parameter.exact_same_work"] == "1"


@pytest.mark.alone
@pytest.mark.parametrize("level, mode, amount, cause", [
    ("single", "dispatch", "20000000", "code that never ran then, such as scalar_double"),
    ("single", "timed", "200", "reading the clock"),
    ("detail", "timed-coarsely", "300", "limited by time"),
])
def test_other_work_withholds_the_rates(exact, pa_report, level, mode, amount, cause):
    if level == "detail":
        exact.collect.need_no_pmu()
    result = exact.collect("-l", level, exact.counted, mode, amount)
    exact.need_samples()
    assert exact.info()["parameter.exact_same_work"] == "0"
    assert cause in exact.warnings() and cause in result.stderr
    report = subprocess.check_output([pa_report, "--format", "csv", exact.collect.folder],
                                     text=True)
    assert ",cpu_time," in report and ",mflops," not in report


@pytest.mark.alone
def test_an_interpreter_that_runs_for_a_fixed_time_gets_no_rates(exact):
    """It reads the clock too seldom for the samples to show, and counting slows it by much."""
    exact.collect(sys.executable, "-S", "-c", "import time\nend = time.time() + 1.5\n"
                  "while time.time() < end: sum(i * i for i in range(20000))")
    assert exact.info()["parameter.exact_same_work"] == "0"
    assert "limited by time" in exact.warnings()
