"""Findings and POP efficiency, from made-up counts whose answers are worked by hand."""
import csv
import io
import re

import openpyxl
import pytest

from compared import prose
from made_up import EVENTS, Row, write_pass, write_run, write_text
from reporting import has_words
from workbook import all_cells, all_text, cells_at

pytest_plugins = ["reporting"]

HZ = 2e9
# An A64FX loop with nothing to find, in events per cycle. 70% of its cycles commit.
HEALTHY = {"EFFECTIVE_INST_SPEC": 1.5, "SIMD_INST_RETIRED": 1, "LD_SPEC": .4, "ASE_SVE_LD_SPEC": .4,
           "FP_SPEC": .5, "FP_SCALE_OPS_SPEC": 1, "FP_DP_SCALE_OPS_SPEC": 1,
           "FLA_VAL": .3, "FLA_VAL_PRD_CNT": 4.8, "L1_PIPE0_VAL": .4, "BR_PRED": .1}
STALLS = ("LD_COMP_WAIT", "EU_COMP_WAIT", "BR_COMP_WAIT", "ROB_EMPTY")
SCALAR = {"FP_SCALE_OPS_SPEC": 0, "FP_DP_SCALE_OPS_SPEC": 0, "FP_FIXED_OPS_SPEC": .5,
          "FP_DP_FIXED_OPS_SPEC": .5, "SIMD_INST_RETIRED": 0}
INTEGER = {"FP_SPEC": 0, "FP_SCALE_OPS_SPEC": 0, "FP_DP_SCALE_OPS_SPEC": 0, "ASE_SVE_LD_SPEC": 0}
CHAIN = {"EU_COMP_WAIT": .5, "FL_COMP_WAIT": .5}
MEMORY = {"LD_COMP_WAIT": .6, "LD_COMP_WAIT_L2_MISS": .6}
OUTER = {"LD_COMP_WAIT": .4, "LD_COMP_WAIT_L1_MISS": .4}


def misses(rate, demand=0, to_memory=True):
    l1 = {"L1D_CACHE_REFILL": rate, "L1D_CACHE_REFILL_PRF": rate * (1 - demand)}
    return l1 | ({"L2D_CACHE_REFILL": rate, "L2D_CACHE_REFILL_DM": rate * demand} if to_memory
                 else {})


def thread(region="all", seconds=1.0, rates={}, busy=None, process=0, number=0, **cells):
    """`busy` is its time on a CPU."""
    cpu = seconds if busy is None else busy
    rates = HEALTHY | rates
    rates["0INST_COMMIT"] = max(.3, sum(rates.get(name, 0) for name in STALLS))
    counts = {name: round(cpu * HZ * rates.get(name, 0)) for name in EVENTS}
    counts |= {"CPU_CYCLES": round(cpu * HZ), "cpu_ns": round(cpu * 1e9), "calls": 1,
               "elapsed_ns": round(seconds * 1e9)}
    return Row(region, process, number, process, counts, cells=cells)


def own(seconds):
    return {"exclusive.elapsed_ns": round(seconds * 1e9)}


def write(folder, rows):
    columns = {name: "" for row in rows for name in row.cells}
    for row in rows:
        row.cells = {**columns, "run_queue_ns": 0, "kernel_ns": 0, "page_faults_count": 0,
                     **row.cells}
    return write_run(folder / "run", rows, [[name for name in EVENTS if name[:2] != "0x"]])


def listed(findings):
    return [(f["region"], f["id"], f["stake_seconds"] and pytest.approx(f["stake_seconds"], 0.01))
            for f in findings]


def table(report, *arguments):
    return list(csv.DictReader(io.StringIO(report.csv("--table", "findings", *arguments))))


# Each runs for a second. The stake is the band that the cause holds up, unless it is worked here.
CAUSES = {
    "memory_bandwidth": (MEMORY | misses(.1) | {"L2D_CACHE_WB": .35, "LD_SPEC": 1}, .6),
    "memory_latency": (MEMORY | misses(.002, .1), .6),
    "missing_prefetch": (MEMORY | misses(.01, .5), .6),
    "strided_access": (MEMORY | INTEGER | misses(.1, .9), .6),
    "gather_scatter": ({"LD_COMP_WAIT": .45, "SVE_LD_GATHER_SPEC": .3}, .45),
    "cache_thrashing": (OUTER | INTEGER | misses(.1, .9, False), .4),
    "cache_bandwidth": (OUTER | misses(.1, 0, False) | {"L2_PIPE_VAL": 1.7}, .4),
    "cache_latency": (OUTER | misses(.02, .3, False), .4),
    "l1_latency": ({"LD_COMP_WAIT": .3}, .3),
    # 0.004 walks a cycle, of 50 cycles each.
    "tlb_misses": ({"LD_COMP_WAIT": .3, "L2D_TLB_REFILL": .004}, .2),
    "store_waits": ({"ROB_EMPTY": .35, "ROB_EMPTY_STQ_BUSY": .35}, .35),
    "scalar_code": (SCALAR, 7 / 8),
    # Half of the 70% that commits.
    "idle_lanes": ({"FLA_VAL_PRD_CNT": 2.4}, .35),
    "dependency_chain": (CHAIN, .5),
    # A third of the instructions, so of the 70%.
    "register_spills": ({"SVE_LDR_REG_SPEC": .3, "ST_SPEC": .2, "ASE_SVE_ST_SPEC": .2,
                         "SVE_STR_REG_SPEC": .2}, .7 / 3),
    # The fetch waits follow 0.02 mispredictions a cycle, so they belong to them.
    "branch_misses": ({"BR_COMP_WAIT": .1, "ROB_EMPTY": .2, "BR_MIS_PRED": .02}, .3),
    "instruction_fetch": ({"ROB_EMPTY": .25, "L1I_CACHE_REFILL": .01}, .25),
    "fp_limit": ({"FP_SCALE_OPS_SPEC": 7, "FP_DP_SCALE_OPS_SPEC": 7, "FP_SPEC": 1.4} | CHAIN, None),
}


def test_each_cause_gets_its_own_finding_and_no_other(report, tmp_path):
    rows = [thread(name, rates=rates, **own(1)) for name, (rates, _) in CAUSES.items()]
    findings = report.json(write(tmp_path, [*rows, thread("healthy", **own(1))]))["findings"]
    assert sorted(listed(findings), key=lambda found: found[0]) == [
        (name, name, stake) for name, (_, stake) in sorted(CAUSES.items())]
    stakes = [finding["stake_seconds"] or 0 for finding in findings]
    assert stakes == sorted(stakes, reverse=True)
    assert [finding["rank"] for finding in findings] == list(range(1, len(CAUSES) + 1))
    by_id = {finding["id"]: finding for finding in findings}
    assert by_id["dependency_chain"]["evidence"][0] == {
        "name": "share.cycle.exec.fp", "value": pytest.approx(50), "unit": "%", "basis": "measured"}
    assert [merged["id"] for merged in by_id["gather_scatter"]["also"]] == ["l1_latency"]
    assert (by_id["cache_thrashing"]["confidence"], by_id["fp_limit"]["kind"]) == ("guess", "limit")


def test_the_summary_opens_with_five_and_links_their_evidence(report, tmp_path):
    run = write(tmp_path, [thread(name, rates=rates, **own(1))
                           for name, (rates, _) in CAUSES.items()])
    text = report.done("-o", "out.xlsx", "--format", "text", run).stdout
    assert re.findall(r"^(\d)\. ", text, re.M) == list("12345")
    assert text.index("Where each thread's time went") < text.index("1. Scalar code") < (
        text.index("Threshold breaches"))
    assert has_words(prose(text), "0.875 s at stake", "all 18 findings")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert "1. Scalar code" in all_text(book["Summary"])
    cell = next(cell for cell in all_cells(book["Summary"])
                if str(cell.value).startswith("Memory wait 60"))
    assert cells_at(book, cell.hyperlink.location)[0].value == pytest.approx(60)


def test_a_tuned_run_has_none_and_a_poorly_measured_one_is_not_called_tuned(report, tmp_path):
    run = write(tmp_path, [thread()])
    assert "No findings: no known cause" in report.done("--format", "text", run).stdout
    assert table(report, run) == []
    bare = write_run(tmp_path / "bare", [thread()], [["EFFECTIVE_INST_SPEC"]])
    assert "too little was measured" in report.done("--format", "text", bare).stdout


def chains(share):
    return {"EU_COMP_WAIT": share, "FL_COMP_WAIT": share}


def state_nesting(run, *rows):
    """Each row is a region, its parent and the seconds in it."""
    write_text(run / "pass01-rank0.nesting.csv", "region,parent,elapsed_ns\n" + "".join(
        f"{region},{parent},{round(seconds * 1e9)}\n" for region, parent, seconds in rows))
    info = run / "pass01-rank0.info.csv"
    write_text(info, info.read_text() + f"rows.nesting,{len(rows)}\n")
    return run


def stakes(report, *arguments):
    return [(region, stake) for region, _, stake in listed(report.json(*arguments)["findings"])]


def test_time_in_an_inner_region_is_not_counted_again(report, tmp_path):
    """inner, in outer, has 1 s of chains; outer itself 0.6 s; beside them, other has 0.25 s."""
    run = write(tmp_path, [thread("all", 5, chains(1.85 / 5), **own(.5)),
                           thread("outer", 4, chains(.4), **own(2)),
                           thread("inner", 2, chains(.5), **own(2)),
                           thread("other", .5, chains(.5), **own(.5))])
    state_nesting(run, ("outer", "all", 4), ("inner", "outer", 2), ("other", "all", .5))
    findings = report.json(run)["findings"]
    assert listed(findings) == [("inner", "dependency_chain", 1), ("outer", "dependency_chain", .6),
                                ("other", "dependency_chain", .25)]
    assert findings[0]["max_program_speedup"] == pytest.approx(
        5 / (5 - findings[0]["max_gain_seconds"]))
    assert stakes(report, "--region", "outer", run) == [("outer", .6)]
    text = report.done("--format", "text", "--region", "all", run).stdout
    assert "hides the findings of 3 inner regions" in text and "No findings" not in text


def two_phases(folder):
    """Only a1 and a2, in A, have chains. By its time alone, a1 would fit better into B."""
    return write(folder, [thread("all", 17, chains(2.75 / 17), **own(.3)),
                          thread("A", 9.5, chains(2.75 / 9.5), **own(4)),
                          thread("B", 7.2, **own(4)), thread("b", 3.2, **own(3.2)),
                          thread("a1", 3, chains(.5), **own(3)),
                          thread("a2", 2.5, chains(.5), **own(2.5))])


def test_the_stored_parent_counts_and_not_the_one_that_fits(report, tmp_path):
    run = state_nesting(two_phases(tmp_path), ("A", "all", 9.5), ("B", "all", 7.2),
                        ("a1", "A", 3), ("a2", "A", 2.5), ("b", "B", 3.2))
    assert stakes(report, run) == [("a1", 1.5), ("a2", 1.25)]
    assert stakes(report, "--region", "A", "--region", "a2", run) == [("a2", 1.25)]


def test_without_stored_parents_none_is_guessed(report, tmp_path):
    row, = table(report, two_phases(tmp_path))
    assert (row["region"], float(row["stake_seconds"]), row["also"]) == (
        "A", pytest.approx(2.75), "dependency_chain in a1; dependency_chain in a2")


def test_a_region_with_two_parents_is_shared_between_them(report, tmp_path):
    """A has 3 s of kernel, with 1.5 s of chains, and 1 s of its own; B has 1 s of it, and none."""
    run = write(tmp_path, [thread("all", 8, chains(3 / 8)), thread("A", 5, chains(.5)),
                           thread("B", 3, chains(.5 / 3)), thread("kernel", 4, chains(.5))])
    state_nesting(run, ("A", "all", 5), ("B", "all", 3), ("kernel", "A", 3), ("kernel", "B", 1))
    assert stakes(report, run) == [("kernel", 2), ("A", 1)]


def test_regions_that_hold_each_other_by_turns(report, tmp_path):
    """Each is open for 3 of the 4 s: alone, around the other and inside it."""
    run = write(tmp_path, [thread("all", 4, chains(.5)), thread("A", 3, chains(.5)),
                           thread("B", 3, chains(.5))])
    state_nesting(run, ("A", "all", 2), ("A", "B", 1), ("B", "all", 2), ("B", "A", 1))
    assert stakes(report, run) == [("B", 1.5), ("A", 1)]


def test_the_bound_leaves_what_no_rewrite_can_save(report, tmp_path):
    """4 operations a cycle are an eighth of the peak. A line of 256 bytes every 8 cycles is 64 of
    the memory's 256 GB/s, and only a change of the access pattern can save that."""
    traffic = misses(.125) | {"LD_SPEC": 1}
    run = write(tmp_path, [
        thread("chain", rates=CHAIN, **own(1)),
        thread("streaming chain", rates=CHAIN | traffic, **own(1)),
        thread("gathers", rates=CAUSES["gather_scatter"][0] | traffic, **own(1))])
    bounds = {found["region"]: (found["stake_seconds"], found["max_gain_seconds"],
                                found["max_speedup"]) for found in report.json(run)["findings"]}
    assert bounds == {"chain": pytest.approx((.5, .875, 8)),
                      "streaming chain": pytest.approx((.5, .75, 4)),
                      "gathers": pytest.approx((.45, .875, 8))}
    assert not re.search("at most|Expect", prose(report.done("--format", "text", run).stdout))


def test_work_that_goes_no_longer_waits_for_a_cpu(report, tmp_path):
    """It ran for half of the time, and 0.4 s of that second was sleep, so 0.8 s may go."""
    run = write(tmp_path, [thread(seconds=2, busy=.6, run_queue_ns=10**9)])
    assert {found["id"]: (found["stake_seconds"], found["max_gain_seconds"])
            for found in report.json(run)["findings"]} == {
        "oversubscription": pytest.approx((1, 1)), "sleep_or_io": pytest.approx((.4, .8))}


@pytest.mark.parametrize("marked, place", [(2, 3), (6, 5)])
def test_the_rest_of_the_program_follows_marked_regions_but_is_shown(report, tmp_path, marked,
                                                                     place):
    run = write(tmp_path, [thread("all", 20, SCALAR | CHAIN, **own(20 - marked)),
                           *(thread(f"loop{i}", 1, CHAIN, **own(1)) for i in range(marked))])
    rest, = [row for row in table(report, run) if row["region"] == "all"]
    assert (rest["rank"], rest["also"]) == (str(place), "dependency_chain in all")
    assert "marked regions first" in report.done("--format", "text", run).stdout


def test_load_waits_of_no_known_level_make_memory_only_a_guess(report, tmp_path):
    rates = misses(.05, .1) | {"LD_COMP_WAIT": .6, "SVE_LD_GATHER_SPEC": .3}
    events = [name for name in EVENTS if name[:2] != "0x" and "LD_COMP_WAIT_" not in name]
    run = write_run(tmp_path / "run", [thread(rates=rates)], [events])
    assert [(row["id"], row["confidence"], float(row["stake_seconds"]))
            for row in table(report, run)] == [("gather_scatter", "likely", pytest.approx(.6)),
                                               ("memory_latency", "guess", pytest.approx(.6))]


def test_exclusive_figures_lose_nothing_more(report, tmp_path):
    rows = [thread("all", 3, CHAIN), thread("inner", 2, CHAIN)]
    for row, part in zip(rows, [1 / 3, 1]):
        row.cells = {f"exclusive.{name}": round(count * part) for name, count in row.counts.items()
                     if name != "calls" and name[:2] != "0x"}
    run = write(tmp_path, rows)
    for options in [], ["--exclusive"]:
        assert listed(report.json(*options, run)["findings"]) == [
            ("inner", "dependency_chain", 1), ("all", "dependency_chain", .5)]


def test_regions_of_unknown_nesting_share_one_finding(report, tmp_path):
    row, = table(report, write(tmp_path, [thread("all", 2, CHAIN), thread("a,b", 2, CHAIN),
                                          thread("=c", 1.5, CHAIN)]))
    assert (row["region"], row["stake_seconds"], row["also"]) == ("a,b", "1",
                                                                  "dependency_chain in =c")
    assert list(row) == ("run region rank id kind title stake_seconds stake_share basis "
                         "max_gain_seconds max_speedup max_program_speedup confidence function "
                         "file line cause try evidence also array forecast_low "
                         "forecast_high").split()


def waiting(region, works, kind="barrier", process=0, **cells):
    """A team that takes a second, and sleeps in timed waits for the rest of its work."""
    return [thread(region, busy=work, process=process, number=number, **own(1), **cells,
                   **{f"{kind}_wait_ns": round(1e9 - work * 1e9), f"{kind}_calls": 10,
                      "wait_cpu_ns": 0})
            for number, work in enumerate(works)]


def test_threads_waits_and_the_system(report, tmp_path):
    def alone(region, **more):
        return thread(region, **own(1), **more)
    run = write(tmp_path, [
        *waiting("serial_time", [1, .2, .2, .2]), *waiting("thread_imbalance", [.4, .6, .8, 1]),
        *waiting("barrier_waits", [.7] * 4), *waiting("lock_waits", [.25] * 4, "lock"),
        *waiting("serial_or_uneven", [1, .5]),
        alone("kernel_time", kernel_ns=4 * 10**8),
        alone("page_faults", kernel_ns=4 * 10**8, page_faults_count=200000),
        alone("sleep_or_io", busy=.3), alone("oversubscription", busy=.5, run_queue_ns=5 * 10**8),
        alone("marker_cost", marker_ns=2 * 10**8),
        *waiting("unbound_threads", [1, 1], migrations_count=500, allowed_cpus=8),
        *waiting("bound", [1, 1], migrations_count=1, allowed_cpus=1)])
    stakes = {"serial_time": .6, "thread_imbalance": .3, "barrier_waits": .3, "lock_waits": .75,
              "serial_or_uneven": .25, "kernel_time": .4, "page_faults": .4, "sleep_or_io": .7,
              "oversubscription": .5, "marker_cost": .2, "unbound_threads": .05}
    assert sorted(listed(report.json(run)["findings"]), key=lambda found: found[0]) == [
        (name, name, stake) for name, stake in sorted(stakes.items())]


@pytest.mark.parametrize("resident_bytes, has_forecast", [(10**7, True), (8 * 10**8, False)])
def test_only_pages_that_come_again_can_be_saved(report, tmp_path, resident_bytes, has_forecast):
    """200,000 pages are 819 MB."""
    run = write(tmp_path, [thread("all", **own(1), kernel_ns=4 * 10**8, page_faults_count=200000)])
    row, = table(report, "--set", f"resident_bytes={resident_bytes}", run)
    assert (row["id"], bool(row["forecast_low"])) == ("page_faults", has_forecast)


def test_no_gain_exceeds_what_the_cpus_allow(report, tmp_path):
    """1.6 s of work take two CPUs 0.8 s at the least."""
    run = write(tmp_path, waiting("all", [.2, .2, .2, 1]))
    row, = table(report, "--set", "usable_cpus=2", run)
    assert (row["id"], float(row["stake_seconds"]), float(row["forecast_high"])) == (
        "thread_imbalance", pytest.approx(.2), pytest.approx(1 / .8))
    assert "schedule(" not in row["try"]
    assert "schedule(" in table(report, "--set", "uses_openmp=1", run)[0]["try"]


def test_a_run_too_short_gets_no_advice_about_its_code(report, tmp_path):
    assert listed(report.json(write(tmp_path, [thread(seconds=.004, rates=CHAIN)]))["findings"]) \
        == [("all", "short_run", None)]


def efficiencies(values, prefix=""):
    return [values.get(prefix + "parallel_efficiency"),
            values.get((prefix or "pop_") + "load_balance"),
            values.get(prefix + "communication_efficiency")]


def test_pop_for_mpi(report, tmp_path):
    run = write(tmp_path, [row for rank, work in enumerate([.8, .4, .6, .2])
                           for row in waiting("all", [work], "mpi", rank)])
    values = report.values(run).numbers()
    assert efficiencies(values) == efficiencies(values, "mpi_") == pytest.approx([50, 62.5, 80])
    assert efficiencies(values, "omp_") == [None] * 3
    assert listed(report.json(run)["findings"]) == [("all", "rank_imbalance", .3),
                                                    ("all", "mpi_waits", .2)]


def test_pop_for_threads(report, tmp_path):
    values = report.values(write(tmp_path, waiting("all", [.9, .3])))
    assert efficiencies(values.numbers()) == pytest.approx([60, 200 / 3, 90])
    assert efficiencies(values.numbers(), "omp_") == pytest.approx([60, 200 / 3, 90])
    assert efficiencies(values.numbers(), "mpi_") == [None] * 3
    assert efficiencies(values.numbers(0, 1)) == [None] * 3


def test_pop_for_a_hybrid_job(report, tmp_path):
    """The ranks are outside MPI for 0.9 and 0.6 s; their threads work for 0.8, 0.4, 0.6, 0.2 s."""
    rows = [*waiting("all", [.8, .4]), *waiting("all", [.6, .2], process=1)]
    for row, mpi in zip(rows, [10**8, 0, 4 * 10**8, 0]):
        row.cells |= {"mpi_wait_ns": mpi, "mpi_calls": mpi and 5,
                      "barrier_wait_ns": row.cells["barrier_wait_ns"] - mpi}
    values = report.values("-o", "out.xlsx", write(tmp_path, rows)).numbers()
    assert efficiencies(values) == pytest.approx([50, 62.5, 80])
    assert efficiencies(values, "mpi_") == pytest.approx([75, 250 / 3, 90])
    assert efficiencies(values, "omp_") == pytest.approx([200 / 3, 75, 800 / 9])
    assert "MPI parallel efficiency" in all_text(
        openpyxl.load_workbook(tmp_path / "out.xlsx")["Load balance"])


def sampled_run(folder, code):
    """A second with no PMU. `code` has a function, a line, an instruction, samples and a band.
    The function f/g is g, inlined in f."""
    def add(name, heading, rows):
        with open(folder / f"pass02-rank0.{name}.csv", "w", newline="") as file:
            csv.writer(file).writerows([heading.split(), *rows])
        return {f"rows.{name}": len(rows)}

    bands = {f"SAMPLED_{band.upper().replace('.', '_')}_NS":
             sum(site[3] for site in code if site[4] == band) * 10**6
             for band in ("commit", "load", "store", "exec.int", "exec.fp", "branch", "sync")}
    write_run(folder, [thread()], [[]], {"model": "generic", "passes": 2})
    tables = add("samples", "region thread cpu time_ns object address samples weight_ns band",
                 [["all", 0, 0, 0, "/app", hex(at), count, count * 10**6, f"cycle.{band}"]
                  for at, (*_, count, band) in enumerate(code) if count])
    tables |= add("code", "object address function inlined file line instruction",
                  [["/app", hex(at), *function.partition("/")[::2], "/src/a.c", line, text]
                   for at, (function, line, text, *_) in enumerate(code)])
    write_pass(folder, 2, [thread(SAMPLES=1000, SAMPLED_NS=10**9, **bands)], [[], []],
               {"model": "generic", "kind": "sampling", **tables})
    return folder


def test_samples_give_the_line_that_is_to_blame_for_each(report, tmp_path):
    run = sampled_run(tmp_path / "run", [
        ("walk", 5, "mov rax, [rax]", 450, "load"), ("pick", 9, "jnz 0x10", 300, "branch"),
        ("scale", 12, "div rcx", 200, "exec.int"), ("walk", 6, "mov rbx, [rbx]", 50, "load")])
    assert [(row["id"], row["function"], row["line"], row["stake_seconds"][:3], row["confidence"])
            for row in table(report, run)] == [("load_waits", "walk", "5", "0.5", "guess"),
                                               ("branch_misses", "pick", "9", "0.3", "likely"),
                                               ("divisions", "scale", "12", "0.2", "likely")]


def test_an_inlined_line_names_the_function_that_has_it(report, tmp_path):
    run = sampled_run(tmp_path / "run", [("walk/_mm_load_pd", 5, "mov rax, [rax]", 1000, "load")])
    assert "a.c:5 in _mm_load_pd, inlined in walk" in prose(
        report.done("--format", "text", run).stdout)


def test_a_full_pace_is_a_guess_where_the_code_may_be_scalar(report, tmp_path):
    run = sampled_run(tmp_path / "run", [("f", 3, "add rax, 1", 1000, "commit")])
    assert [(row["id"], row["confidence"]) for row in table(report, run)] == [
        ("instruction_limit", "guess")]


@pytest.mark.parametrize("operands, expected", [("eax, [rbp-0x18]", "unoptimised_build"),
                                                ("r14, [rbp-0x18]", "scalar_code")])
def test_the_hot_code_shows_how_it_was_built(report, tmp_path, operands, expected):
    run = sampled_run(tmp_path / "run", [("f", 3, f"mov {operands}", 0, "commit"),
                                         ("f", 3, "mulsd xmm0, xmm1", 1000, "commit")])
    assert [(row["id"], row["line"]) for row in table(report, run)] == [(expected, "3")]


def test_slots_alone_give_findings(report, tmp_path):
    write_text(tmp_path / "slots.yaml", "format: cyclebook-model 1\nextends: generic\nformulas:\n"
               "  topdown.retiring: 15\n  topdown.bad_speculation: 25\n  topdown.frontend: 5\n"
               "  topdown.backend: 55\n")
    run = write_run(tmp_path / "run", [thread()], [[]])
    assert listed(report.json("--model", "slots.yaml", run)["findings"]) == [
        ("all", "back_end_stalls", .55), ("all", "branch_misses", .25)]


def test_a_few_counts_with_no_elapsed_time_give_a_guess(report, tmp_path):
    """Half an instruction a cycle, where two would take a quarter of the time."""
    counts = write_text(tmp_path / "perf.csv", "2000.00,msec,task-clock,2000000000,100.00,,\n"
                        "6000000000,,cycles,2000000000,100.00,,\n"
                        "3000000000,,instructions,2000000000,100.00,,\n")
    assert [(row["id"], row["confidence"], row["stake_seconds"]) for row in table(report, counts)] \
        == [("low_ipc", "guess", "1.5")]
    assert "takes n/a" not in report.done("--format", "text", counts).stdout


def test_system_wide_counts_are_not_called_a_program(report, tmp_path):
    counts = write_text(tmp_path / "perf.txt", " Performance counter stats for 'system wide':\n\n"
                        "   2000.00 msec cpu-clock\n   6000000000 cycles\n"
                        "   3000000000 instructions\n\n   1.000000000 seconds time elapsed\n")
    text = prose(report.done("--format", "text", counts).stdout)
    assert has_words(text, "The system-wide count takes 1.000 s", "Few instructions complete",
                     "all that ran on the counted CPUs")
    assert "Expect" not in text and not re.search("(The|the whole) program", text)


def test_time_outside_user_code_is_a_finding(report, tmp_path):
    write_text(tmp_path / "user.yaml", "format: cyclebook-model 1\nextends: generic\nformulas:\n"
               "  cycle.off_cpu: ~\n  cycle.kernel_or_off_cpu: time - cpu_time\n")
    run = write_run(tmp_path / "run", [thread(busy=.25)], [[]])
    assert listed(report.json("--model", "user.yaml", run)["findings"]) == [
        ("all", "outside_user_code", .75)]


def rules(tmp_path, text):
    return write_text(tmp_path / "rules.yaml",
                      f"format: cyclebook-thresholds 1\nextends: a64fx\n{text}\n")


def test_the_frozen_rules_change_remove_and_add(report, repo, tmp_path):
    run = write(tmp_path, [thread(rates=CHAIN | SCALAR | {"BR_COMP_WAIT": .05})])
    findings = report.json("--thresholds", repo / "fixtures/frozen/findings-1.yaml",
                           run)["findings"]
    assert listed(findings) == [("all", "our_solver", .25), ("all", "branch_misses", .05)]
    assert [merged["id"] for merged in findings[0]["also"]] == ["dependency_chain"]
    assert findings[0]["evidence"][0]["name"] == "half_of_waits"


def test_a_file_can_have_no_findings(report, tmp_path):
    run = write(tmp_path, [thread(rates=CHAIN)])
    text = report.done("--thresholds", rules(tmp_path, "findings: ~"), "--format", "text", run)
    assert "finding" not in text.stdout.lower()


@pytest.mark.parametrize("text, words", [
    ("findings: {scalar_code: {when: simd_rat < 5}}", ["'simd_rat'", "did you mean 'simd_rate'"]),
    ("findings: {mine: {title: A, cause: B, try: C}}", ["stake"]),
    ("findings: {scalar_code: {covers: [idle_lane]}}", ["did you mean 'idle_lanes'"]),
    ("findings: {scalar_code: {evidence: [1 + ipc]}}", ["metric or a term"]),
    ("findings: {scalar_code: {stake: max_of_threads(own_code)}}", ["whole region only"]),
    ("terms: {mean_work: own_code}", ["'mean_work' depends on itself"]),
    ("terms: {ipc: 1}", ["another name"]),
    ("terms: {a: {function: 'x('}}", ["regular expression"]),
    ("terms: {a: {function: x, mix: y}}", ["give one of"])])
def test_a_mistake_in_a_rule_is_named(report, tmp_path, text, words):
    run = write(tmp_path, [thread()])
    assert has_words(report.refusal("--thresholds", rules(tmp_path, text), run),
                     "rules.yaml:3:", *words)


def test_every_name_in_the_built_in_rules_exists_in_some_model(repo):
    """A name that a model lacks is silently absent, so a misspelt one would never fire."""
    def keys(path):
        return set(re.findall(r"^  ([\w.]+):", path.read_text(), re.M))
    files = [repo / "thresholds/findings.yaml", repo / "thresholds/places.yaml"]
    known = set().union(*map(keys, [*files, *(repo / "models").glob("*.yaml")]))
    known |= {"share." + name for name in known}
    known |= {"place." + name for name in known if name.startswith("cycle.")}
    known |= set(re.findall(r'"(place\.\w+)"',
                            (repo / "pa-report/analyse/judge/place_figures.c").read_text()))
    text = "".join(file.read_text() for file in files)
    words = r"(?:cause|try): .*(?:\n      .*)*"
    quoted = re.findall(r"\{([\w.]+)[?}]", "".join(re.findall(words, text)))
    code = re.sub(words + r"|#.*|'[^']*'|(title|kind|unit|format|extends|blames): .*|[\w.]+:"
                  r"|[&*][a-z_]+", "", text)
    assert {*re.findall(r"(?<![\w.])[A-Za-z][\w.]*\b(?![(.])", code), *quoted} - known == {
        "and", "or", "true", "threads", "processes", "groups", "main_thread_alone",
        "place", "array", "outer", "callee", "remark", "lone"}


def test_the_manual_lists_every_finding(repo):
    rules_text = (repo / "thresholds/findings.yaml").read_text().partition("\nfindings:")[2]
    manual = (repo / "docs/tuning.md").read_text()
    assert [name for name in re.findall(r"^  (\w+):", rules_text, re.M)
            if f"`{name}`" not in manual] == []
