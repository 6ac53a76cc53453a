"""Shares and ratios that perf and toplev print with no counts behind them."""
import pytest
from pytest import approx

from imported import part, read, refusal
from perf_output import csv_line, json_line, plain_lines, stamp, text_block, text_line
from reporting import has_words

pytest_plugins = ["reporting"]

G = 10 ** 9
COUNTS = {"task-clock": 10000.0, "cycles": 40 * G, "instructions": 16 * G, "branches": 2 * G,
          "branch-misses": 240 * 10 ** 6}
SHARES = {"tma_backend_bound": 15, "tma_bad_speculation": 70, "tma_frontend_bound": 7,
          "tma_retiring": 8}
TOP_DOWN = {"topdown.backend": 15, "topdown.bad_speculation": 70, "topdown.frontend": 7,
            "topdown.retiring": 8}


def group(label, shares, prefix=""):
    return "".join(f"{prefix}{label if not i else '':>33}{'':17}# {share:8.1f} %  {name}\n"
                   for i, (name, share) in enumerate(shares.items()))


def first_finding(report):
    finding = report.json("counts.txt")["findings"][0]
    return finding["id"], finding["stake_seconds"], finding["stake_share"]


def test_plain_perf_stat_gives_its_top_down_shares_and_says_so(report):
    result = read(report, text_block(plain_lines(COUNTS) + group("TopdownL1", SHARES), elapsed=10))
    assert part(result.numbers(), TOP_DOWN) == approx(TOP_DOWN)
    assert has_words(result.messages, "figures that the tool printed", "Bad speculation")
    assert first_finding(report) == ("branch_misses", approx(7), approx(70))


def test_the_second_level_tells_memory_from_the_core(report):
    lines = plain_lines({"task-clock": 10000.0, "cycles": 30 * G, "instructions": 45 * G})
    lines += group("TopdownL1", {"tma_backend_bound": 72, "tma_retiring": 25})
    lines += group("TopdownL2", {"tma_core_bound": 12, "tma_memory_bound": 60, "tma_odd": 3.5})
    numbers = read(report, text_block(lines, elapsed=10)).numbers()
    expected = {"topdown.backend": 72, "topdown.backend.memory": 60, "event.printed.tma_odd": 3.5}
    assert part(numbers, expected) == approx(expected)
    assert first_finding(report) == ("load_waits", approx(6), approx(60))


def test_csv_and_json_give_the_same_shares_as_text(report):
    text = "".join(csv_line(count, event) for event, count in COUNTS.items())
    text += ",,,,TopdownL1\n" + "".join(f",,,,,{v:.1f},%  {k}\n" for k, v in SHARES.items())
    text += "".join(json_line(count, event) for event, count in COUNTS.items())
    text += '{"event-runtime" : 9, "pcnt-running" : 100.00, "metricgroup" : "TopdownL1"}\n'
    text += "".join(f'{{"metric-value" : "{v:.1f}", "metric-unit" : "%  {k}"}}\n'
                    for k, v in SHARES.items())
    result = read(report, text)
    for run in 1, 2:
        assert part(result.numbers(run=run), TOP_DOWN) == approx(TOP_DOWN)


def test_shares_weigh_as_their_cycles_over_cpus_intervals_and_types_of_core(report):
    def lines(*keys):
        return "".join(text_line(cycles, "cycles", prefix=key)
                       + group("TopdownL1", {"tma_backend_bound": share}, key)
                       for key, cycles, share in zip(keys, (3 * G, G), (80, 40)))

    text = text_block(lines("CPU0 ", "CPU1 "), target="'system wide'")
    text += "#           time counts unit events\n" + lines(stamp(1) + " ", stamp(2) + " ")
    text += text_block(text_line(4 * G, "cpu_core/cycles/", share=75)
                       + text_line(4 * G, "cpu_atom/cycles/", share=25)
                       + group("TopdownL1 (cpu_core)", {"tma_backend_bound": 80})
                       + group("TopdownL1 (cpu_atom)", {"tma_backend_bound": 40}))
    text += text_block(text_line(4 * G, "cpu_core/cycles/", share=25)
                       + text_line(4 * G, "cpu_atom/cycles/", share=75)
                       + group("TopdownL1 (cpu_core)", {"tma_backend_bound": 80}))
    result = read(report, text)
    assert [result.numbers(run=run).get("topdown.backend") for run in (1, 2, 3, 4)] == [
        approx(70), approx(70), approx(70), None]
    assert result.numbers(1)["topdown.backend"] == approx(40)


def test_shares_that_were_pasted_alone(report):
    assert part(read(report, group("TopdownL1 (cpu_core)", SHARES)).numbers(),
                TOP_DOWN) == approx(TOP_DOWN)
    both = read(report, text_block(group("TopdownL1 (cpu_core)", SHARES)
                                   + group("TopdownL1 (cpu_atom)", SHARES)))
    assert "topdown.backend" not in both.row() and "each type of core" in both.messages


def test_a_sliver_on_one_type_of_core_does_not_stand_for_the_other(report):
    lines = text_line(3 * G, "cpu_core/instructions/", share=45)
    lines += text_line(G, "cpu_atom/instructions/", share=0.5)
    lines += text_line("<not counted>", "cpu_core/L1-icache-load-misses/")
    lines += text_line(G // 30, "cpu_atom/L1-icache-load-misses/", share=0.06)
    result = read(report, text_block(lines))
    assert "instructions" in result.row() and "l1i_miss_rate" not in result.row()


def test_counts_go_before_a_printed_figure(report):
    lines = text_line(100 * G, "slots") + "".join(
        text_line(25 * G, f"topdown-{event}", note=f"99.0 %  tma_{name}") for event, name in [
            ("retiring", "retiring"), ("bad-spec", "bad_speculation"),
            ("fe-bound", "frontend_bound"), ("be-bound", "backend_bound")])
    result = read(report, text_block(lines))
    assert result.numbers()["topdown.backend"] == 25
    assert "printed" not in result.messages


def test_the_hidden_count_of_a_pair_follows_from_the_printed_rate(report):
    def detailed(rate):
        return text_block(text_line(3 * G, "L1-dcache-load-misses", note=f"{rate} %  l1d_miss_rate")
                          + text_line(G // 2, "LLC-loads", note="80.0 %  llc_miss_rate")
                          + plain_lines({"cpu-cycles": 30 * G, "instructions": 33 * G}), elapsed=10)

    result = read(report, detailed("30.0") + detailed("0.0"))
    expected = {"l1d_miss_rate": 30, "load_stores": 1e10, "llc_miss_ratio": 80, "llc_misses": 4e8,
                "event.printed.l1d_miss_rate": 30}
    assert part(result.numbers(), expected) == approx(expected)
    rate = result.row()["l1d_miss_rate"]
    assert (rate.basis, rate.flag) == ("estimated", "high")
    assert has_words(result.messages, "in place of the count", "L1-dcache-loads")
    assert "load_stores" not in result.row(run=2)
    assert result.numbers(run=2)["l1d_miss_ratio"] == 0


@pytest.mark.parametrize("heading, row", [
    ("#           time             retiring      bad speculation       frontend bound"
     "        backend bound ", "{} {:19.1f}% {:19.1f}% {:19.1f}% {:19.1f}% "),
    ("#           time      %  tma_retiring %  tma_bad_speculation %  tma_frontend_bound"
     " %  tma_backend_bound ", "{} {:20.1f} {:20.1f} {:20.1f} {:20.1f} "),
    (" time,retiring,bad speculation,frontend bound,backend bound,", "{},{},{},{},{},")],
    ids=["old", "new", "csv"])
def test_the_table_of_topdown(report, heading, row):
    result = read(report, "\n".join([heading, row.format(stamp(1), 20, 5, 15, 60),
                                     row.format(stamp(1.5), 50, 5, 15, 30), ""]))
    expected = {"time": 1.5, "topdown.backend": 50, "topdown.retiring": 30, "topdown.frontend": 15}
    assert part(result.numbers(), expected) == approx(expected)
    assert result.numbers(interval=1)["topdown.backend"] == approx(60)


def test_a_damaged_row_of_the_table_gets_a_warning(report):
    text = f"# time  retiring  frontend bound\n{stamp(1)} 20% 15%\n{stamp(2)} #REF! 15%\n"
    assert has_words(read(report, text).messages, ":3:", "left out")


def test_a_table_of_cores_or_of_other_metrics(report):
    cores = ("             retiring     bad speculation   frontend bound   backend bound\n"
             "S0-C0    2     20.0%       10.0%            30.0%           40.0%\n"
             "S0-C1    2     10.0%       10.0%            20.0%           60.0%\n")
    result = read(report, text_block(cores, target="'system wide'") + text_block(
        "   insn per cycle   branch-misses of all branches\n   1.50   0.31%\n"))
    assert [result.numbers(core)["topdown.backend"] for core in (0, 1, "all")] == [40, 60, 50]
    assert has_words(result.messages, "plain mean")
    expected = {"ipc": 1.5, "branch_miss_rate": 0.31}
    assert part(result.numbers(run=2), expected) == approx(expected)


TOPLEV = "Area,Value,Unit,Description,Sample,Stddev,Multiplex,Bottleneck,Idle\n"


def test_toplev_has_shares_and_no_seconds(report):
    numbers = read(report, TOPLEV + "Frontend_Bound,15.0,% Slots,,,0.0,100.0,,\n"
                   'Backend_Bound,60.0,% Slots,"Stalls, of slots",,0.0,100.0,,\n'
                   "Backend_Bound.Memory_Bound,45.0,% Slots,,,0.0,100.0,<==,\n").numbers()
    expected = {"topdown.backend": 60, "topdown.frontend": 15, "topdown.backend.core": 15}
    assert part(numbers, expected) == approx(expected)
    assert first_finding(report) == ("load_waits", None, approx(45))


def test_a_share_that_toplev_hid_in_an_interval_has_no_total(report):
    result = read(report, "Timestamp,CPUs," + TOPLEV + "".join(
        f"{end},C0,{area},{share},% Slots,,,0.0,50.0,,\n" for end, area, share in [
            (1.0, "Backend_Bound", 60), (1.0, "Frontend_Bound", 30), (2.0, "Backend_Bound", 80)]))
    assert (result.numbers()["time"], result.numbers()["topdown.backend"]) == approx((2, 70))
    assert "topdown.frontend" not in result.row()
    assert result.row(interval=1)["topdown.frontend"].basis == "scaled"
    assert has_words(refusal(report, TOPLEV + "Retiring,many,% Slots,,,0,100,,\n"), ":2:", "many")
