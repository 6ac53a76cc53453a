"""Other tools' files give the figures that those tools print, and no finding that is false."""
import json
import shlex

import pytest
from pytest import approx

from imported import part, read, read_paths, refusal, save
from likwid_output import Group, banner, perfctr
from perf_output import csv_line, plain_lines, text_block, text_line
from reporting import has_words

pytest_plugins = ["reporting"]

G = 10 ** 9
M = 10 ** 6
ICE_LAKE = "Intel Icelake SP processor"
RANKS = [f"node:{rank}:{rank}" for rank in range(4)]


def fixed(instructions, cycles):
    return [["INSTR_RETIRED_ANY", "FIXC0", *instructions],
            ["CPU_CLK_UNHALTED_CORE", "FIXC1", *cycles], ["CPU_CLK_UNHALTED_REF", "FIXC2", *cycles]]


def doubles(widest):
    return [[f"FP_ARITH_INST_RETIRED_{kind}_DOUBLE", f"PMC{i}", *counts]
            for i, (kind, counts) in enumerate([
                ("128B_PACKED", [0] * 4), ("SCALAR", [0] * 4), ("256B_PACKED", [0] * 4),
                ("512B_PACKED", widest)])]


def of_ranks(events, seconds=(10,) * 4):
    return Group(events, list(seconds), columns=RANKS,
                 metrics=[["Clock [MHz]", *[2000] * 4]]).text(mpirun=True)


def mem_dp(reads):
    return fixed([5 * G] * 4, [20 * G] * 4) + doubles([1250 * M] * 4) + [
        [f"CAS_COUNT_{kind}", f"MBOX{box}C{i}", count, 0, 0, 0] for box in (0, 1)
        for i, (kind, count) in enumerate([("RD", reads), ("WR", reads // 4)])]


def judged(report, text, *options):
    """The findings, and the metrics that breach a limit on any row."""
    rows = read(report, text, *options).rows.values()
    return (report.json(*options, "counts.txt")["findings"],
            {name for row in rows for name, value in row.items() if value.flag})


def test_an_overflow_in_a_long_run_is_impossible_by_its_threads_cycles(report):
    events = fixed([400 * G] * 4, [400 * G] * 4) + doubles([50 * G] * 3 + [50 * G + 2 ** 47])
    text = perfctr(Group(events, [200] * 4), cpu_type=ICE_LAKE)
    result = read(report, text)
    assert result.numbers(0)["mflops_dp"] == 2000
    assert "mflops_dp" not in {*result.row(), *result.row(process="all")}
    assert has_words(result.messages, "CPU 3", "512B_PACKED_DOUBLE", "impossible")
    assert not report.json("counts.txt")["findings"]


@pytest.mark.parametrize("text", [
    text_block(plain_lines({"cycles": 900 * G, "instructions": 2 ** 48}), elapsed=300),
    f"thread,time,cycles,instructions\n0,300,{2 ** 48},{900 * G}\n"], ids=["perf", "table"])
def test_an_overflow_is_impossible_in_any_tools_file(report, text):
    result = read(report, text)
    assert "ipc" not in result.row() and "impossible" in result.messages


def test_ranks_and_threads_with_the_same_counts_fill_the_memory_alike(report):
    for text in of_ranks(mem_dp(G)), perfctr(Group(mem_dp(G), [10] * 4)):
        findings, breaches = judged(report, text, "--model=icelake-sp", "--set=mem_peak_gbs=20")
        assert (findings[0]["id"], findings[0]["stake_share"]) == ("memory_bandwidth", approx(80))
        assert breaches == {"mem_busy"}


def test_mem_dp_gives_an_intensity_and_a_roofline(report):
    numbers = read(report, perfctr(Group(mem_dp(5 * G), [10] * 4), cpu_type=ICE_LAKE)).numbers()
    expected = {"arithmetic_intensity_dp": 0.05, "arithmetic_intensity": None,
                "peak_mflops": 4 * 32 * 2000, "roofline_limit": 0.05 * 204800,
                "mflops_dp_avx512": 4000, "mips_dp_packed": 500}
    assert part(numbers, expected) == approx(expected)
    assert "roofline" in report.done("--list-charts", "counts.txt").stdout


def test_papi_6s_slow_timer_is_no_clock(report):
    region = {"region_count": "1", "cycles": str(250 * M), "perf::TASK-CLOCK": str(10 * G),
              "PAPI_TOT_INS": str(30 * G), "PAPI_TOT_CYC": str(20 * G)}
    text = json.dumps({"cpu in mhz": "2000", "threads": [{"id": "4", "regions": [{"r": region}]}]})
    result = read_paths(report, *save(report, {"rank_000000": text + "\n"}))
    expected = {"time": 10, "cpu_time": 10, "clock": 2}
    assert part(result.numbers(region="r"), expected) == approx(expected)
    assert "PAPI 6's timer" in result.messages and "longer region" not in result.messages


def test_fp_work_tells_a_rank_that_spins_from_one_that_does_more(report):
    spins = of_ranks(fixed([5 * G] * 3 + [50 * G], [20 * G] * 4) + doubles([2 * G] * 4))
    assert judged(report, spins) == ([], set())
    assert "CYCLE_STALLS" not in report.done("--format", "csv", "counts.txt").stderr
    works = of_ranks(fixed([20 * G] * 4, [20 * G] * 4) + doubles([G] * 3 + [5 * G]))
    finding = judged(report, works)[0][0]
    assert (finding["id"], finding["stake_share"]) == ("uneven_counts", approx(60))


def test_timers_that_started_apart_are_no_time_in_the_kernel(report):
    events = fixed([30 * G] * 4, [20 * G] * 4)
    assert judged(report, of_ranks(events, (22, 18, 14, 10))) == ([], set())
    assert "started or ended apart" in report.warnings("counts.txt")
    result = read(report, of_ranks(events, (26, 22, 18, 14)))
    expected = {"cycle.stagger": 6, "cycle.kernel_or_off_cpu": 4, "cycle.idle": 6}
    assert part(result.numbers(process="all"), expected) == approx(expected)
    finding = judged(report, of_ranks(events, (16,) * 4))[0][0]
    assert (finding["id"], finding["stake_seconds"]) == ("outside_user_code", approx(6))


def test_findings_without_a_time_have_a_share_and_no_seconds(report):
    text = "".join(csv_line(count * G, event) for event, count in [
        ("ls_not_halted_cyc", 10), ("de_src_op_disp.all", 3), ("ex_ret_ops", 3),
        ("de_no_dispatch_per_slot.smt_contention", 0),
        ("de_no_dispatch_per_slot.no_ops_from_frontend", 3),
        ("de_no_dispatch_per_slot.backend_stalls", 54)])
    for more, seconds in (csv_line(2500 * M, "duration_time"), approx(2.25)), ("", None):
        finding, = judged(report, text + more)[0]
        assert (finding["id"], finding["stake_share"], finding["stake_seconds"]) == (
            "back_end_stalls", approx(90), seconds)
    assert "(90% of the run at stake)" in report.done("--format", "text", "counts.txt").stdout


def test_perfs_miss_ratios(report):
    counts = {"cycles": 30 * G, "instructions": 24 * G, "cache-references": 500 * M,
              "cache-misses": 300 * M}
    assert judged(report, text_block(plain_lines(counts), elapsed=10))[0][0]["id"] == "cache_misses"
    counts |= {"LLC-loads": 200 * M, "LLC-load-misses": 150 * M, "dTLB-loads": 400,
               "dTLB-load-misses": 8, "iTLB-loads": 50, "iTLB-load-misses": 5,
               "L1-icache-loads": 200, "L1-icache-load-misses": 2, "L1-dcache-loads": 8 * G,
               "L1-dcache-stores": G, "L1-dcache-load-misses": 2 * G}
    expected = {"cache_miss_ratio": 60, "llc_miss_ratio": 75, "dtlb_miss_ratio": 2,
                "itlb_miss_ratio": 10, "l1i_miss_ratio": 1, "l1d_miss_ratio": 25}
    for model in "generic", "skylake", "alder-lake", "zen4", "neoverse-v2", "power9":
        numbers = read(report, text_block(plain_lines(counts)), "--model", model).numbers()
        assert part(numbers, expected) == approx(expected), model


# 10 s and 10^10 instructions. The figures follow LIKWID's formulas.
@pytest.mark.parametrize("cpu, counts, expected", [
    ("Intel Coffeelake processor", {"L2_TRANS_ALL_REQUESTS": G, "L2_RQSTS_MISS": 600 * M},
     {"l2_miss_ratio": 60, "l2_mpki": 60}),
    (ICE_LAKE, {"L2_LINES_IN_ALL": G, "L2_TRANS_L2_WB": G, "MEM_LOAD_RETIRED_L3_HIT": 3 * M,
                "MEM_LOAD_RETIRED_L3_MISS": M, "L1D_REPLACEMENT": G, "L2_TRANS_L1D_WB": G // 2},
     {"l3_throughput": 6.4, "l3_total_throughput": 12.8, "llc_miss_ratio": 25,
      "l2_total_throughput": 9.6}),
    ("AMD K19 (Zen4) architecture",
     {"REQUESTS_TO_L2_GRP1_ALL_NO_PF": 7 * M, "L2_PF_HIT_IN_L2": M, "L2_PF_HIT_IN_L3": M,
      "L2_PF_MISS_IN_L3": M, "CORE_TO_L2_CACHE_REQUESTS_HITS": 5 * M,
      "L3_LOOKUP_STATE_ALL_TYPES@CPMC0": 4 * M, "L3_LOOKUP_STATE_MISS@CPMC1": M,
      "DRAM_READS_LOCAL_CHANNEL_0@DFC0": G, "DRAM_READS_LOCAL_CHANNEL_11@DFC11": G},
     {"l2_miss_ratio": 40, "llc_miss_ratio": 25, "traffic.mem_read": 12.8}),
    ("NVIDIA Grace", {"L2D_CACHE_REFILL": G, "L2D_CACHE_WB": G // 2, "CMEM_RD_DATA@SCF0": G},
     {"l3_total_throughput": 9.6, "traffic.mem_read": 3.2}),
    ("POWER9 architecture",
     {"PM_BR_PRED": 2 * G, "PM_BR_MPRED_CMPL": 200 * M, "PM_MBA0_READ_BYTES@MBOX0C0": G,
      "PM_MBA0_WRITE_BYTES@MBOX0C1": G // 2, "PM_MBA1_READ_BYTES@MBOX1C0": G,
      "PM_MBA1_WRITE_BYTES@MBOX1C1": G // 2},
     {"branch_miss_rate": 10, "branch_mpki": 20, "mem_throughput": 19.2})],
    ids=["coffee-lake", "ice-lake", "zen4", "grace", "power9"])
def test_likwids_figures(report, cpu, counts, expected):
    work = "PM_RUN_INST_CMPL" if "POWER" in cpu else "INST_RETIRED"
    events = [[*f"{name}@PMC{i}".split("@")[:2], count]
              for i, (name, count) in enumerate({work: 10 * G, **counts}.items())]
    result = read(report, perfctr(Group(events, [10]), cpu_type=cpu))
    assert part(result.numbers(), expected) == approx(expected)
    assert ("BRANCH" in result.messages) == ("POWER" not in cpu)


def test_a_timeline_of_likwids_metrics(report):
    text = ("# HWThreads: 0|1\n# GID|MetricsCount|CpuCount|Total runtime [s]|Runtime (RDTSC) [s]|"
            "Runtime unhalted [s]|Clock [MHz]|CPI|DP [MFLOP/s]|Memory data volume [GBytes]|Odd\n"
            "1 7 2 1.0 1.0 1.0 1.5 0.0 3000 - 0.5 - 400 0 8 0 7 7\n"
            "1 7 2 2.0 1.0 1.0 1.5 1.5 3000 3000 2.0 2.0 100 100 4 0 7 7\n")
    expected = {"time": 2, "ipc": 1, "mflops_dp": 300, "mem_throughput": 6,
                "arithmetic_intensity_dp": 0.05}
    bare = read(report, text)
    assert part(bare.numbers(), expected) == approx(expected)
    assert bare.numbers(interval=1)["ipc"] == approx(2)
    assert has_words(bare.messages, "LIKWID's metrics", "As printed: Odd")
    whole = read(report, banner(ICE_LAKE) + text)
    assert part(whole.numbers(), expected) == approx(expected)
    assert (whole.numbers(0)["cycles"], whole.numbers(0)["clock"]) == approx((6 * G, 3))


def test_threads_on_both_types_of_core_add_up_as_counted(report):
    lines = text_line(100 * G, "armv8_pmuv3_1/cycles/", share=90)
    lines += text_line(50 * G, "armv8_pmuv3_0/cycles/", share=60)
    assert read(report, text_block(lines, elapsed=10, user=40)).numbers()["cycles"] == 120 * G


def test_many_switches_name_locks_and_equal_bands_are_both_named(report):
    lines = plain_lines({"cycles": 200 * G, "instructions": 240 * G, "context-switches": 4 * M})
    finding = judged(report, text_block(lines, elapsed=20, user=50, kernel=50))[0][0]
    assert finding["id"] == "blocking" and "lock" in finding["cause"]
    assert "Unexplained 50.0%, Kernel 50.0%" in report.done("--format", "text", "counts.txt").stdout


def test_a_shells_script_is_advised_as_one_word(report):
    messages = read(report, text_block(plain_lines({"task-clock": 2000.0}),
                                       target="'sh -c ./load < in.dat | ./solve'")).messages
    assert shlex.split(messages.splitlines()[-1].split(": ")[-1]) == [
        "pa-collect", "--", "sh", "-c", "./load < in.dat | ./solve"]


def test_a_column_named_key_holds_the_events(report):
    text = f",key,count,percentage\n0,cycles,{8 * G},50.0\n1,instructions,{4 * G},50.0\n"
    assert read(report, text).numbers()["ipc"] == 0.5


@pytest.mark.parametrize("text, words", [
    ("PERFILE2h\0\0\0", ["perf.data", "pa-collect -- PROGRAM"]),
    ("# Samples: 4K\n#\n# Overhead  Command  Symbol\n", ["perf report", "perf stat"]),
    ("BE   Backend_Bound   60.0   55.0 % Slots\n", ["toplev", "--columns"]),
    ("Dear diary\n", ["not a counter file"])])
def test_a_refusal_names_the_file_and_what_to_run_in_two_lines(report, text, words):
    message = refusal(report, text)
    assert has_words(message, *words) and "damaged" not in message and len(message) < 200
