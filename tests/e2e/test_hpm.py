"""The HPM Toolkit's output, and POWER4's metrics. Expected values are worked out by hand."""
import pytest
from pytest import approx

from hpm_output import (M, SET_5, SET_53, SET_56, SET_58, SET_59, SET_60, counters, hpmcount,
                        hpmstat, libhpm, section, wall_clock)
from imported import part, read, read_paths, refusal, save
from reporting import has_words

pytest_plugins = ["reporting"]

EVERY_SET = {"utilisation": 80, "mips": 1500, "ipc": 1.25}
FP_RESULTS = {"hpm.fp.results_per_cycle": 13 / 24, "hpm.fp.result_rate": 650,
              "hpm.fp.result_rate_user": 812.5}
L1 = {"hpm.l1.tlb_misses_per_cycle": 0.125, "loads_per_tlb_miss": 300, "hpm.l1.misses": 48e6,
      "hpm.l1.misses_per_cycle": 2, "hpm.l1.miss_traffic": 6.144e9, "hpm.l1.miss_bandwidth": 3.072,
      "load_stores": 1.2e9, "instructions_per_load_store": 2.5, "loads_per_miss": 25,
      "stores_per_miss": 25, "accesses_per_miss": 25, "l1d_hit_rate": 96}
BEYOND_L2 = {"hpm.l3.loads": 9e6, "hpm.l3.load_traffic": 1.152e9, "hpm.l3.load_bandwidth": 0.576,
             "hpm.l3.load_miss_rate": 25, "hpm.mem.load_traffic": 1.536e9,
             "hpm.mem.load_bandwidth": 0.768}
DERIVED = {
    60: (SET_60, {**EVERY_SET, **FP_RESULTS, "hpm.fp.load_stores": 8e8, "fp_ops": 2e9,
                  "hpm.fp.instructions_per_load_store": 3.75, "mflops": 1000, "fma_share": 90,
                  "hpm.fp.mflops_user": 1250, "computation_intensity": 2.5}),
    53: (SET_53, {**EVERY_SET, **FP_RESULTS, "int_ops": 5e8, "fp_ops": None, "fma_share": None}),
    56: (SET_56, {**EVERY_SET, **L1}),
    59: (SET_59, {**EVERY_SET, **L1, "hpm.l1.queues_empty": 25}),
    58: (SET_58, {**EVERY_SET, **BEYOND_L2, "hpm.l3.loads_per_cycle": 0.375,
                  "hpm.mem.loads_per_cycle": 0.125}),
    5: (SET_5, {**BEYOND_L2, "hpm.l2.loads": 36e6, "hpm.l2.load_traffic": 4.608e9, "ipc": None,
                "hpm.l2.load_bandwidth": 2.304, "hpm.l2.load_miss_rate": 25}),
}


@pytest.mark.parametrize("number", DERIVED)
def test_a_set_is_known_by_its_events_and_gives_its_derived_metrics(report, number):
    counts, expected = DERIVED[number]
    values = read(report, "Count: the program's own output\n" + hpmcount(counts)).numbers()
    assert part(values, expected) == approx(expected)


def test_sets_are_passes_and_the_resources_are_kept(report):
    files = {f"{number}.txt": hpmcount(counts) for number, (counts, _) in DERIVED.items()}
    result = read_paths(report, *save(report, files))
    expected = {"fp_ops": 2e9, **L1, **BEYOND_L2, "hpm.l2.loads": 36e6, "time": 2, "cpu_time": 1.7,
                "kernel_time": 0.1, "page_faults": 507, "context_switches": 39,
                "usage.max_resident": 2 << 20, "usage.text_memory": 21, "usage.data_memory": 22,
                "usage.major_faults": 7, "usage.forced_switches": 9, "usage.swaps": 1,
                "usage.file_inputs": 2, "usage.file_outputs": 3, "usage.messages_sent": 4,
                "usage.messages_received": 5, "usage.signals": 6}
    assert part(result.numbers(), expected) == approx(expected)
    assert result.messages == ""
    assert read(report, "".join(files.values())).rows == result.rows


def test_tasks_come_from_names_from_labels_or_in_order(report):
    texts = [hpmcount(SET_60), hpmcount({**SET_60, "PM_FPU_FMA": 100 * M}, seconds=4)]
    named = read_paths(report, *save(report, {"out_0001.977": texts[1], "out_0000.978": texts[0]}))
    assert [named.numbers(process=task)["mflops"] for task in (0, 1, "all")] == [1000, 300, 800]
    pairs = zip(*(text.splitlines() for text in texts))
    assert read(report, "".join(f"   1:{b}\n   0:{a}\n" for a, b in pairs)).rows == named.rows
    ordered = read(report, "".join(texts))
    assert ordered.rows == named.rows
    assert has_words(ordered.messages, "tasks of one job", "--compare")


def threaded_task(task):
    half = {name: count // 2 for name, count in SET_60.items()}
    spread = "  Average duration: 0.2\n  Standard deviation: 0.01\n"
    return libhpm(
        section(1, "a - process: 9", SET_60, 2.5, task=task,
                more="  Exclusive duration: 0.5 seconds\n"),
        section(2, "work", SET_60, 2, task=task, line=30, calls=10, more=spread),
        section(3, "work", half, 1.25, task=task, line=30, calls=10, more=spread),
        section(4, "work", half, 0.5, task=task, line=70),
        section(5, "all", half, 0.25, task=task, line=80), user=4)


def test_sections_are_regions_and_a_repeated_one_is_a_thread(report):
    save(report, {"job/x_0000.hpm": threaded_task(0), "job/x_0000.viz": "<viz/>\n",
                  "job/renamed.hpm": threaded_task(3)})
    result = read_paths(report, "job")
    expected = {"time": 2.5, "exclusive_time": 0.5, "calls": 1, "cpu_time": 2.25, "mflops": 800}
    assert part(result.numbers(region="a - process: 9", process=3), expected) == approx(expected)
    expected = {"time": 1.25, "exclusive_time": 1.25, "call_time": 0.125, "mflops": 800,
                "call_time_stddev": 0.01, "utilisation": 90}
    assert part(result.numbers(1, region="work"), expected) == approx(expected)
    assert result.numbers(region="work")["mflops"] == 1500
    assert result.numbers(region="work", process="all")["fp_ops"] == 6e9
    assert result.numbers(region="work:4")["time"] == 0.5
    assert result.numbers(region="all:5")["time"] == 0.25
    assert part(result.numbers(), {"time": 3, "cpu_time": 4.1}) == {"time": 3, "cpu_time": 4.1}
    assert read_paths(report, "job/x_0000.viz", "job/x_0000.hpm", "job/renamed.hpm").rows \
        == result.rows


def test_hpmstat_gives_intervals_and_takes_the_plain_cycles(report):
    counts = {"PM_RUN_CYC": 1000 * M, "PM_CYC": 4000 * M, "PM_INST_CMPL": 2000 * M}
    result = read(report, hpmstat(counts, 1, 200) + hpmstat({**counts, "PM_INST_CMPL": 16}, 3, 50))
    assert result.numbers(interval=1)["ipc"] == 0.5
    assert result.numbers(interval=4)["instructions"] == 16
    expected = {"time": 4, "cycles": 8e9, "utilisation": 87.5, "event.RUN_LATCH_CYCLES": 2e9}
    assert part(result.numbers(), expected) == approx(expected)
    assert "whole system" in result.messages


def in_turns(first, second):
    return (wall_clock(2) + f"Set: 1\n{first}" + counters({"PM_CYC": 100, "PM_LD_REF_L1": 40})
            + f"Set: 2\n{second}" + counters({"PM_CYC": 500, "PM_LD_MISS_L1": 6}))


def test_sets_that_took_turns_are_scaled_unless_their_totals_follow(report):
    text = in_turns("Counting duration: 0.5 seconds\n", "Counting duration: 1.5 seconds\n")
    row = read(report, text).row()
    assert (row["cycles"].number, row["cycles"].basis) == (600, "measured")
    assert (row["loads_per_miss"].number, row["loads_per_miss"].basis) == (20, "scaled")
    totals = counters({"PM_CYC": 600, "PM_LD_REF_L1": 150, "PM_LD_MISS_L1": 10})
    row = read(report, text + "Normalization base: purr\n" + totals).row()
    assert (row["loads_per_miss"].number, row["loads_per_miss"].basis) == (15, "scaled")


WHOLE = hpmcount(SET_60)
TWO_SECTIONS = libhpm(section(1, "a", SET_60, 1), section(2, "b", SET_60, 1))


@pytest.mark.parametrize("text, words", [
    (WHOLE[:WHOLE.index("600000000") + 4], [":26:", "ends inside"]),
    (WHOLE[:WHOLE.index("  PM_FPU_FDIV")], [":1:", "no counters", "cut short"]),
    (TWO_SECTIONS[:TWO_SECTIONS.rindex("  PM_CYC")], ["section lacks some counters"]),
    (WHOLE + WHOLE[:WHOLE.index("  PM_CYC")], ["report lacks some counters"]),
    (WHOLE.replace("2400000000", "-240000000"), [":27:", "PM_CYC", "negative"]),
    (WHOLE.replace(": 2 seconds", ": 2 minutes"), [":1:", "not in seconds"]),
    (WHOLE + counters({"PM_CYC": 5}), ["already given on line 27", "MP_STDOUTMODE"]),
    (TWO_SECTIONS.replace("b - process: 0", "b - process: 1"), ["tasks 0 and 1"]),
    (in_turns("", ""), ["took turns", "Counting duration"]),
], ids=lambda value: value[-1] if isinstance(value, list) else "")
def test_damaged_output_is_refused_with_its_cause(report, text, words):
    assert has_words(refusal(report, text), "counts.txt", *words)


def test_saved_output_reads_the_same(report):
    saved = WHOLE.replace("2400000000", "2,400,000,000").replace("1.600000", "1,6")
    assert read(report, "\ufeff" + saved.replace("\n", " \r\n")).rows == read(report, WHOLE).rows


@pytest.mark.parametrize("misses, element_bytes, mark", [
    (36, 8, ""), (36, 4, "!"), (20, 8, "✓"), (20, 4, ""), (60, 8, "!")])
def test_poor_and_good_values_follow_the_precision(report, misses, element_bytes, mark):
    """900 million loads; a line holds 16 doubles or 32 singles."""
    names = save(report, {"counts.txt": hpmcount({**SET_56, "PM_LD_MISS_L1": misses * M})})
    (report.folder / "one.yaml").write_text(
        "format: cyclebook-template 1\nsheets:\n"
        "  Summary: {kind: summary, headline: [loads_per_miss]}\n")
    text = report.done("--format", "text", "--template", "one.yaml", "--set",
                       f"element_bytes={element_bytes}", *names).stdout
    assert f"Loads per L1D miss {900 / misses:.1f}{mark}\n" in text


def test_the_frozen_samples(report, repo):
    values = read_paths(report, str(repo / "fixtures/imported/hpm")).numbers(region="kern")
    assert part(values, {"fma_share": 90, "l1d_hit_rate": 96}) == {"fma_share": 90,
                                                                   "l1d_hit_rate": 96}
