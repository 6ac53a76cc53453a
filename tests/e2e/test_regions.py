"""Regions in counting passes. The scripts' words are explained in tests/regions/scripted.c."""
import os
import resource
import subprocess

import pytest
from collecting import MS, assert_burnt, collect_fixture  # noqa: F401
from scripting import MAIN, problems, rows_of, run_script, table


def assert_cpu(rows, expected, column="cpu_ns"):
    for key, milliseconds in expected.items():
        assert_burnt({"key": key, "cpu_ns": rows[key][column]}, milliseconds)


def regions_of(rows):
    return {key for key in rows if key[0] != "all"}


TEAM = ("thread=early { burn=30 meet=2 meet=2 burn=20 } meet=2 +team burn=10 meet=2 "
        "thread=brief { burn=30 } join thread=late { burn=40 meet=2 meet=2 burn=30 } "
        "meet=2 -team meet=2 join")


@pytest.mark.parametrize("program, options, deny", [
    (MAIN, [], ""), (MAIN + "-static", [], ""), (MAIN, [], "perf"),
    (MAIN, ["-e", "page-faults"], ""), (MAIN, ["--no-ptrace", "-e", "page-faults"], "")])
def test_each_thread_counts_for_its_part(collect, program, options, deny):
    if options:
        collect.need_perf()
    rows = run_script(collect, TEAM, *options, program=program, deny=deny)
    assert_cpu(rows, {("team", MAIN): 10, ("team", "early"): 20, ("team", "brief"): 30,
                      ("team", "late"): 40, ("all", "late"): 70})
    assert {row["status"] for row in rows.values()} == {"complete"}
    assert rows["team", "brief"]["elapsed_ns"] == rows["all", "brief"]["elapsed_ns"]
    assert problems(collect) == {"team": ""}
    assert [key for key, row in rows.items() if row["duration_max_ns"]] == [("team", MAIN)]


def test_regions_work_with_neither_ptrace_nor_perf(collect):
    run_script(collect, "+a thread=t { [b burn=20 ]b meet=2 meet=2 } burn=30 meet=2 -a "
               "meet=2 join fork { [c burn=10 ]c } join", deny="ptrace,perf")
    by_region = {(row["region"], row["thread"]): row for row in collect.rows()}
    assert_cpu(by_region, {("a", "0"): 30, ("a", "1"): 20, ("b", "1"): 20, ("c", "2"): 10})


def test_nesting_overlap_and_recursion(collect):
    rows = run_script(collect, "burn=20 +a burn=20 [b burn=30 -a burn=40 ]b "
                      "[r burn=10 [r burn=10 ]r burn=10 ]r")
    assert_cpu(rows, {("a", MAIN): 50, ("b", MAIN): 70, ("r", MAIN): 30})
    assert_cpu(rows, {("a", MAIN): 20, ("b", MAIN): 70, ("r", MAIN): 30, ("all", MAIN): 20},
               "exclusive.cpu_ns")
    assert (rows["r", MAIN]["calls"], rows["r", MAIN]["duration_max_ns"]) == ("2", "")
    assert (sum(int(row["exclusive.elapsed_ns"]) for row in rows.values())
            == int(rows["all", MAIN]["elapsed_ns"]))


def test_each_parent_is_stored_with_the_time_in_it(collect):
    """k is called from a and from b. late begins in a, but outlasts it."""
    rows = run_script(collect, "+a [k burn=2 ]k [late burn=2 -a ]late "
                      "[b [k [leaf burn=2 ]leaf ]k ]b +open")
    times = {(row["region"], row["parent"]): int(row["elapsed_ns"])
             for row in table(collect, "nesting")}
    assert {pair for pair, time in times.items() if time} == {
        ("a", "all"), ("b", "all"), ("late", "all"), ("k", "a"), ("k", "b"), ("leaf", "k")}
    assert times["k", "a"] + times["k", "b"] == int(rows["k", MAIN]["elapsed_ns"])
    assert times["open", "all"] == 0


def test_the_spread_of_two_calls(collect):
    row = run_script(collect, "[a sleep=5 ]a [a sleep=60 ]a")["a", MAIN]
    least, most = int(row["duration_min_ns"]), int(row["duration_max_ns"])
    assert row["calls"] == "2" and least >= 5 * MS and most >= 60 * MS
    assert least + most == int(row["elapsed_ns"])
    assert int(row["duration_stddev_ns"]) == pytest.approx((most - least) / 2, abs=1)


def test_every_thread_may_call_a_process_region(collect):
    work = "{ repeat=3 { +a burn=10 meet=2 -a } }"
    rows = run_script(collect, f"thread=x {work} thread=y {work} join")
    assert_cpu(rows, {("a", "x"): 30, ("a", "y"): 30, ("a", MAIN): 0})
    assert rows["a", "x"]["calls"] == rows["a", "y"]["calls"] == "3"
    assert problems(collect) == {"a": ""}


def test_calls_add_up_when_threads_take_turns(collect):
    rows = run_script(collect, "thread=t { repeat=2 { meet=2 +a -a meet=2 } } "
                      "repeat=2 { +a -a meet=2 meet=2 } join")
    assert rows["a", MAIN]["calls"] == "4" and rows["a", MAIN]["duration_max_ns"]


@pytest.mark.alone
def test_threads_that_all_mark_at_once_lose_no_call(collect):
    work = "{ repeat=300 { +a [b +c% -a ]b -c% } }"
    rows = run_script(collect, " ".join(f"thread={name} {work}" for name in "wxyz") + " join")
    assert {rows["b", name]["calls"] for name in "wxyz"} == {"300"}
    assert all(300 <= int(rows["a", name]["calls"]) <= 1200 for name in "wxyz")
    assert set(problems(collect).values()) == {""} and "wrote over" not in collect.warnings()
    for name in "wxyz":
        assert (sum(int(row["exclusive.elapsed_ns"]) for key, row in rows.items() if key[1] == name)
                == pytest.approx(int(rows["all", name]["elapsed_ns"]), rel=0.05))


def test_a_thread_region_leaves_the_others_out(collect):
    rows = run_script(collect, "thread=t { meet=2 burn=10 } [a meet=2 join ]a")
    assert regions_of(rows) == {("a", MAIN)}


def test_a_pause_is_left_out_of_regions_only(collect):
    rows = run_script(collect, "+a burn=20 pause burn=30 thread=t { burn=10 } join [b burn=10 ]b "
                      "resume burn=10 -a")
    assert_cpu(rows, {("a", MAIN): 30, ("all", MAIN): 70})
    assert regions_of(rows) == {("a", MAIN)}


@pytest.mark.alone
def test_kernel_time_and_page_faults_go_to_their_regions(collect):
    rows = run_script(collect, "+k kernel=200 -k +u adds=200000000 -u +f touch=500 -f")
    kernel = {name: int(rows[name, MAIN]["kernel_ns"] or rows[name, MAIN]["kernel_estimate_ns"])
              for name in "ku"}
    assert kernel["k"] > 120 * MS and kernel["u"] < int(rows["u", MAIN]["cpu_ns"]) / 4
    assert 500 <= int(rows["f", MAIN]["page_faults_count"]) < 550


def test_misuse_is_reported_for_its_region(collect):
    rows = run_script(collect, "-stray ]lost +good burn=10 -good thread=t { [own burn=10 } join "
                      "+open burn=20")
    assert {name: text[:16] for name, text in problems(collect).items()} == {
        "stray": "a stop with no s", "lost": "a stop with no s", "good": "",
        "own": "it was left open", "open": "it was left open"}
    assert {key: rows[key]["status"] for key in regions_of(rows)} == {
        ("good", MAIN): "complete", ("own", "t"): "partial", ("open", MAIN): "partial"}
    assert_cpu(rows, {("good", MAIN): 10, ("own", "t"): 10, ("open", MAIN): 20})


def test_a_crash_keeps_the_regions(collect):
    rows = run_script(collect, "+good burn=10 -good +last burn=20 crash", status=137)
    assert_cpu(rows, {("good", MAIN): 10, ("last", MAIN): 20})
    assert rows["good", MAIN]["status"] == "complete" and rows["last", MAIN]["status"] == "partial"
    assert "crashed" in problems(collect)["last"]


def test_fork_and_exec(collect):
    run_script(collect, "+a fork { [b burn=20 ]b } join burn=10 -a exec +a burn=30 -a")
    rows = {(row["region"], row["thread"]): row for row in collect.rows()}
    assert regions_of(rows) == {("a", "0"), ("b", "1")}
    assert_cpu(rows, {("a", "0"): 40, ("b", "1"): 20})
    assert rows["a", "0"]["calls"] == "2"


def test_a_program_that_closes_our_descriptors_loses_only_counts(collect):
    collect.need_perf()
    row = run_script(collect, "[a ]a closeall [b burn=20 ]b", "-e", "page-faults")["b", MAIN]
    assert_burnt(row, 20)
    assert row["page-faults"] == ""


def test_names_of_any_bytes(collect):
    names = [b"all", b"", b'a,"b"\n', b"\xff", b"x~y", b"=1", b"n" * 2000]
    words = [sign + name for name in names for sign in (b"+", b"-")]
    collect("--", collect.programs / MAIN, *words)
    listed = problems(collect)
    assert list(listed) == ["all (region)", "(no name)", 'a,"b"\\x0a', "\\xff", "x\\x00y", "'=1",
                            "n" * 1024]
    assert "cut" in listed["n" * 1024]
    assert [row["region"] for row in collect.rows()] == ["all", *listed]
    assert {row["file"] for row in table(collect, "regions")} == {"tests/regions/scripted.c", ""}


def test_many_calls_take_no_more_memory(collect):
    script = "repeat=100 { [a ]a } memory memory repeat=200000 { [a ]a } memory"
    _, before, after = collect("--", collect.programs / MAIN, *script.split()).stdout.splitlines()
    row = rows_of(collect)["a", MAIN]
    assert before == after and row["calls"] == "200100"
    assert int(row["marker_ns"]) > int(row["elapsed_ns"]) / 100
    assert row["page_faults_count"] == ""


def test_a_thousand_regions(collect):
    rows = run_script(collect, "repeat=1000 { +r% } repeat=1000 { -r% }")
    assert regions_of(rows) == {(f"r{number}", MAIN) for number in range(1000)}


def test_short_threads_leave_few_descriptors_open(collect):
    collect.need_perf()
    script = "+a repeat=300 { thread=t { [b ]b } join } files -a"
    result = collect("-e", "page-faults", "--", collect.programs / MAIN, *script.split())
    regions = [row["region"] for row in collect.rows() if row["page-faults"]]
    assert (regions.count("a"), regions.count("b")) == (301, 300)
    assert int(result.stdout) < 50


def test_a_full_table_is_reported(collect):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))
    rows = run_script(collect, "repeat=3000 { [r% ]r% }", preexec_fn=limit)
    assert "is full" in collect.warnings()
    assert {rows[key]["status"] for key in regions_of(rows)} == {"partial"}


def test_waits_are_split_among_regions(collect):
    rows = run_script(collect, "+a thread=t { wait=1000 meet=2 meet=2 burn=20 meet=2 meet=2 "
                      "burn=30 done wait=0 burn=10 } meet=2 +b meet=2 meet=2 -b meet=2 join -a",
                      program=MAIN + "-static")  # so that no other wait is timed
    assert_cpu(rows, {("all", "t"): 60, ("a", "t"): 60, ("b", "t"): 20}, "wait_cpu_ns")
    assert rows["b", "t"]["mpi_wait_ns"] == rows["b", "t"]["elapsed_ns"]
    assert (rows["a", MAIN]["mpi_calls"], rows["a", "t"]["mpi_calls"]) == ("0", "2")
    assert [(row["region"], row["bytes"], row["calls"]) for row in table(collect, "waits")
            if row["kind"] == "mpi"] == [
        ("all", "1024", "1"), ("all", "", "1"), ("a", "1024", "1"), ("a", "", "1"),
        ("b", "1024", "1")]


@pytest.mark.parametrize("seed", [0, 199, 399, 599, 20, 220])
def test_a_scribbled_table_spares_the_whole_program(collect, seed):
    rows = run_script(collect, "repeat=20 { [r% wait=1 done ]r% } +a thread=t { [b ]b } join "
                      f"burn=10 scribble={seed} crash", status=137)
    assert int(rows["all", MAIN]["cpu_ns"]) >= 10 * MS
    assert "wrote over" in collect.warnings()
    assert all(int(row["elapsed_ns"]) < int(rows["all", MAIN]["elapsed_ns"]) + 2000 * MS
               for row in rows.values())


def test_without_a_collector_nothing_happens(programs):
    words = [programs / MAIN, "+a", "pause", "[b", "-c", "files"]
    alone = subprocess.run(words, capture_output=True, text=True, check=True)
    assert alone.stderr == ""
    orphan = subprocess.run(words, capture_output=True, text=True, check=True,
                            env={**os.environ, "PA_COLLECT_SOCKET": "cyclebook-gone"})
    assert orphan.stderr.count("cannot reach pa-collect") == 1
    assert orphan.stdout == alone.stdout
