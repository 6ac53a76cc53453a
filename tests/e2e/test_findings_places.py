"""Findings about places, from made-up loops. Each has a region of its own, of 1 s at 2 GHz."""
import csv
import io

import pytest

from bursting import G, thread, write_bursts, write_pass
from compared import prose
from made_up import write_text
from reporting import has_words

pytest_plugins = ["reporting"]

MB = 10**6
FILE = {"object": "/home/user/app", "file": "/home/user/a.c"}
INSTRUCTION = {"inlined": "", "instruction": "", "fp_ops": 0, "vector_bits": 0, "load_bytes": 0,
               "store_bytes": 0, "always_runs": 1, "stride_bytes": "", "kind": "move",
               "motion": "", "step_bytes": "", "used_bytes": "", "span_bytes": ""}
LOOP = {"entries": "", "throughput_cycles": "", "latency_cycles": "", "native_cycles": "",
        "footprint_bytes": "", "chain": "", "chain_cycles": "", "streams": "", "stream_bytes": "",
        "written_bytes": "", "lines_in_set": "", "blocked_loads": "",
        "repeated_divisions": ""}
MULTIPLY = {"kind": "fp", "fp_ops": 1}


def load(motion, span, step="", used=8, **more):
    return {"load_bytes": 8, "motion": motion, "span_bytes": span, "step_bytes": step,
            "used_bytes": used if step else "", **more}


def loop(band, cycles, *body, **facts):
    """All of its time is on the first instruction. Its instructions need 2 cycles."""
    return band, body, {"throughput_cycles": 2, "native_cycles": cycles, "chain": "none", **facts}


NEAR = load("sequential", 8000, 8)
COLUMN = loop("load", 40, load("column", 64 * MB, 16000), streams=1, stream_bytes=64)
# By the finding that each should get, and words that tell it from the others with that id.
CAUSES = {
    ("strided_access", "stride of 16,000 bytes"): COLUMN,
    ("strided_access", "16 bytes of every 128 bytes"):
        loop("load", 20, load("field", 128 * MB, 128, 16), streams=1, stream_bytes=64),
    ("cache_thrashing", "its 256 lines"):
        loop("load", 14, load("column", 256 * 4096, 4096), streams=1, stream_bytes=64),
    ("cache_thrashing", "14 streams"):
        loop("load", 30, load("sequential", 64 * MB, 8), streams=14, stream_bytes=112,
             lines_in_set=14),
    ("memory_latency", "follows pointers"):
        loop("load", 300, load("chased", 64 * MB), chain="pointer", chain_cycles=4),
    ("memory_latency", "through indices"): loop("load", 30, load("indirect", 64 * MB)),
    ("tlb_misses", "at random over 1 GB"): loop("load", 60, load("computed", 1000 * MB)),
    ("memory_bandwidth", "in order"):
        loop("load", 12, load("sequential", 200 * MB, 8), streams=3, stream_bytes=96),
    ("false_sharing", "one cache line of `grid`"):
        loop("store", 30, load("fixed", "", store_bytes=8)),
    ("store_forwarding", "takes 8 cycles"):
        loop("load", 8, load("fixed", "", store_bytes=8), chain="memory", chain_cycles=8),
    ("dependency_chain", "Each addition"):
        loop("exec.fp", 4, MULTIPLY, NEAR, chain="reduction", chain_cycles=4),
    ("dependency_chain", "cannot be vectorised"):
        loop("exec.fp", 8, MULTIPLY, NEAR, chain="recurrence", chain_cycles=8),
    ("scalar_code", "a vector holds 4"): loop("commit", 2, MULTIPLY, NEAR),
    ("scalar_code", "a vector holds 32"):
        loop("commit", 2, {"kind": "integer"}, {**NEAR, "load_bytes": 1}),
    ("branch_misses", "no pattern"): loop("branch", 12, {"kind": "branch"}, NEAR),
    ("divisions", "integer divisions"): loop("exec.int", 14, {"kind": "int_divide"}, NEAR),
}
HEALTHY = {
    "vectorised": loop("commit", 2, {**MULTIPLY, "vector_bits": 256}, {**NEAR, "vector_bits": 256}),
    "predicted": loop("branch", 2.5, {"kind": "branch"}, load("indirect", 8000))}


def add_loop(tables, region, number, made_up):
    """It is at line 41 of a function of its own, inside a loop at line 40."""
    band, body, facts = made_up
    place = {**FILE, "function": f"f{number}"}
    outer, inner = 0x100 * (number + 1), 0x100 * (number + 1) + 4
    tables["loops"] += [{**place, **LOOP, "address": hex(outer), "parent": "", "line": 40},
                        {**place, **LOOP, "address": hex(inner), "parent": hex(outer), "line": 41,
                         **facts}]
    tables["code"] += [{**place, **INSTRUCTION, "address": hex(inner + i), "line": 42,
                        "loop": hex(inner), **instruction} for i, instruction in enumerate(body)]
    at = {"region": region, "object": FILE["object"], "address": hex(inner)}
    tables["samples"].append({**at, "thread": 0, "cpu": 0, "time_ns": 0, "samples": 1000,
                              "weight_ns": G, "band": f"cycle.{band}"})
    tables["accesses"].append({**at, "array": 0, "samples": 100, "true_sharing": 0,
                               "false_sharing": .9 if band == "store" else 0, "span_bytes": ""})


def write(folder, loops, seconds=1, touched_bytes="", half_commits=None):
    """`loops` is a list of regions and loops. `seconds` is the time of the region `all`.
    `half_commits` numbers a loop that spends half of its time in Commit."""
    tables = {"loops": [], "code": [], "samples": [], "accesses": [],
              "arrays": [{"array": 0, "kind": "heap", "name": "grid", "function": "main",
                          "file": "/home/user/main.c", "line": 18, "bytes": 0, "blocks": 1,
                          "touched_bytes": touched_bytes}]}
    for number, (region, made_up) in enumerate(loops):
        add_loop(tables, region, number, made_up)
    if half_commits is not None:
        sample = tables["samples"][half_commits]
        sample.update(samples=500, weight_ns=G // 2)
        tables["samples"].append({**sample, "band": "cycle.commit"})
    times = {region: 1 for region, _ in loops} | {"all": seconds}
    return write_bursts(folder / "run", *(
        {"region": region, **thread(seconds=time, bands={"COMMIT": .5, "LOAD": .5})}
        for region, time in times.items()), tables=tables)


def table(report, *arguments):
    return list(csv.DictReader(io.StringIO(report.csv("--table", "findings", *arguments))))


def test_each_cause_is_told_from_the_others(report, tmp_path):
    run = write(tmp_path, [*((words, made_up) for (_, words), made_up in CAUSES.items()),
                           *HEALTHY.items()], len(CAUSES) + len(HEALTHY))
    leaders = report.json(run)["findings"]
    found = [finding for leader in leaders for finding in (leader, *leader["also"])
             if finding["region"] != "all"]
    assert sorted((finding["id"], finding["region"]) for finding in found) == sorted(CAUSES)
    for finding in found:
        assert finding["region"] in finding["cause"]
        assert finding["cause"].startswith("The loop at a.c:41 takes 100% of the time.")
        assert (finding["file"], finding["line"]) == ("/home/user/a.c", 42)
        assert "{" not in finding["try"] and "n/a" not in finding["cause"]


def test_a_finding_reads_like_advice_and_forecasts_the_whole_run(report, tmp_path):
    """Swapped, an iteration streams 8 bytes at 16 GB/s, which is 1 cycle of its 40. The loop has
    half of the run, which so gets 1 / (0.5 + 0.5 / 40) times as fast, and never twice."""
    run = write(tmp_path, [("all", COLUMN), ("all", HEALTHY["vectorised"])], 2)
    assert has_words(
        prose(report.done("--format", "text", run).stdout),
        "The loop at a.c:41 takes 50% of the time. It walks `grid` (allocated at main.c:18) with a "
        "stride of 16,000 bytes, and uses 8 bytes of each cache line.",
        "Swap it with the outer loop at line 40", "to 2.0 times the speed of the whole run")
    row, = table(report, run)
    assert row["array"] == "grid"
    assert 1 < float(row["forecast_low"]) < 1 / (.5 + .5 / 40) < float(row["forecast_high"]) <= 2


def test_the_forecast_ranks_and_like_places_share_a_finding(report, tmp_path):
    """Three loops at the memory's limit hold more time than one that can be cured."""
    stream = CAUSES["memory_bandwidth", "in order"]
    run = write(tmp_path, [("all", COLUMN), *[("all", stream)] * 3], 4)
    assert [(row["id"], float(row["stake_seconds"]), row["forecast_low"] != "")
            for row in table(report, run)] == [("strided_access", 1, True),
                                               ("memory_bandwidth", 3, False)]


@pytest.mark.parametrize("stored_bytes, advice", [(64 * MB, "square blocks"), (8000, "Swap it")])
def test_only_a_second_matrix_keeps_loops_from_being_swapped(report, tmp_path, stored_bytes,
                                                             advice):
    made_up = loop("load", 40, load("column", 64 * MB, 16000),
                   load("sequential", stored_bytes, 8, store_bytes=8), streams=2, stream_bytes=72)
    row, = table(report, write(tmp_path, [("all", made_up)]))
    assert advice in row["try"]


def test_the_copies_of_a_loop_count_together(report, tmp_path):
    """Three functions have inlined the loop at line 41."""
    row, = table(report, write(tmp_path, [("all", COLUMN)] * 3 + [("all", HEALTHY["vectorised"])],
                               4))
    assert row["cause"].startswith("The loop at a.c:41 takes 75% of the time.")


def test_copies_add_up_by_their_time_whatever_part_is_at_stake(report, tmp_path):
    """Each has 1 s of the 4. One waits for loads all of the time, and the other for half."""
    waiting = loop("load", 30, load("fixed", ""))
    run = write(tmp_path, [("all", waiting), ("all", waiting), ("all", HEALTHY["vectorised"]),
                           ("all", HEALTHY["vectorised"])], 4, half_commits=0)
    row, = table(report, run)
    assert float(row["stake_seconds"]) == pytest.approx(1.5)
    assert row["cause"].startswith(
        "The loop at a.c:41 takes 50% of the time, and 75% of that waits")


def test_a_gain_that_the_model_cannot_bound_gets_no_top(report, tmp_path):
    run = write(tmp_path, [("all", CAUSES["branch_misses", "no pattern"])])
    row, = table(report, run)
    assert 1.2 < float(row["forecast_low"]) < 12 / 2 and row["forecast_high"] == ""
    assert "At least" in report.done("--format", "text", run).stdout


def test_only_a_division_by_the_same_number_has_a_forecast(report, tmp_path):
    """A multiplication in its place leaves the 2 cycles of the instructions, of 8."""
    for repeated in (0, 1):
        (folder := tmp_path / str(repeated)).mkdir()
        row, = table(report, write(folder, [("all", loop(
            "exec.fp", 8, {"kind": "fp_divide", "fp_ops": 1}, NEAR, repeated_divisions=repeated))]))
        assert row["id"] == "divisions" and bool(row["forecast_low"]) == bool(repeated)
    assert float(row["forecast_low"]) < 8 / 2 < float(row["forecast_high"])
    assert float(row["forecast_high"]) <= 2.001 * float(row["forecast_low"])


def test_few_lines_on_many_small_pages_miss_the_tlb(report, tmp_path):
    chase = CAUSES["memory_latency", "follows pointers"]
    run = write(tmp_path, [("all", chase)], touched_bytes=500000)
    assert table(report, run)[0]["id"] == "tlb_misses"
    assert table(report, "--set", f"huge_page_bytes={64 * MB}", run)[0]["id"] == "memory_latency"


def crowded(folder, threads, cpu_seconds, queue_seconds):
    """On 2 CPUs, each thread has a fifth of its CPU time in a loop that can be cured."""
    tables = {"loops": [], "code": [], "samples": [], "accesses": []}
    for number, made_up in enumerate([COLUMN, *[HEALTHY["vectorised"]] * 4]):
        add_loop(tables, "all", number, made_up)
    del tables["accesses"]
    tables["samples"] = [{**row, "thread": number, "weight_ns": int(cpu_seconds * G / 5)}
                         for row in tables["samples"] for number in range(threads)]
    times = {"elapsed_ns": (cpu_seconds + queue_seconds) * G, "cpu_ns": cpu_seconds * G,
             "run_queue_ns": queue_seconds * G, "kernel_ns": 0}
    machine = {"parameter.usable_cpus": 2, "parameter.measured_mhz": 2000}
    write_pass(folder, 1, "counting", [{"thread": i, **times} for i in range(threads)], {}, machine)
    write_pass(folder, 2, "sampling", [{**thread(i, seconds=cpu_seconds), **times}
                                       for i in range(threads)], tables, machine)
    return folder


@pytest.mark.parametrize("threads, queue_seconds", [(8, 15), (8, 35), (1, 15)])
def test_a_fifth_of_the_work_allows_a_quarter_more_speed(report, tmp_path, threads, queue_seconds):
    """Whether its own threads crowd the CPUs, or others do, or both."""
    row, = [row for row in table(report, crowded(tmp_path / "run", threads, 5, queue_seconds))
            if row["id"] == "strided_access"]
    assert "takes 20% of the time" in row["cause"]
    assert 1 < float(row["forecast_low"]) < float(row["forecast_high"]) == pytest.approx(1.25)


def rules(tmp_path, text):
    return write_text(tmp_path / "rules.yaml",
                      f"format: cyclebook-thresholds 1\nextends: default\n{text}\n")


def test_a_users_diagnosis_comes_first_and_old_words_keep_their_braces(report, tmp_path):
    ours = rules(tmp_path, """
findings: {old: {title: A, stake: 0.5 * time, cause: "if (x) {y}", try: B}}
places:
  ours: {finding: tlb_misses, when: place.stride > 4096, try: "A{callee? B}{outer? C {outer}}",
         cause: "{place}: {place.stride}"}""")
    assert [(row["id"], row["cause"], row["try"]) for row in
            table(report, "--thresholds", ours, write(tmp_path, [("all", COLUMN)]))] == [
        ("tlb_misses", "The loop at a.c:41: 16,000 bytes", "AC line 40"),
        ("old", "if (x) {y}", "B")]


@pytest.mark.parametrize("entry, words", [
    ("finding: divisons, cause: A", "did you mean 'divisions'"),
    ("finding: divisions, cause: '{place.strid}'", "did you mean 'place.stride'"),
    ("finding: divisions, cause: '{outer? A'", "come in pairs")])
def test_a_mistake_in_a_diagnosis_is_named(report, tmp_path, entry, words):
    ours = rules(tmp_path, f"places: {{ours: {{when: 1, try: B, {entry}}}}}")
    assert has_words(report.refusal("--thresholds", ours, write(tmp_path, [("all", COLUMN)])),
                     "rules.yaml:3:", words)
