"""The figures that a tool printed, carried under its own names, and our metrics for them."""
import csv
import io
import json

import openpyxl
import pytest
from pytest import approx

from imported import part, read, read_paths, refusal, save
from likwid_output import Group, perfctr
from perf_output import text_block, text_line
from reporting import has_words

pytest_plugins = ["reporting"]

G = 10 ** 9
ICE_LAKE = "Intel Icelake SP processor"


def quoted(report, text):
    """By thread, interval, group and figure."""
    output = report.done("--table", "printed", *save(report, {"counts.txt": text})).stdout
    return {(row["thread"], row["interval"], row["group"], row["figure"]):
            float(row["value"]) if row["value"] else row["remark"].split(":")[0]
            for row in csv.DictReader(io.StringIO(output))}


def fixed(cpus):
    return [["INSTR_RETIRED_ANY", "FIXC0", *[10 * G] * cpus],
            ["CPU_CLK_UNHALTED_CORE", "FIXC1", *[20 * G] * cpus]]


def test_likwids_figures_are_carried_but_not_past_an_overflow(report):
    events = fixed(3) + [["UOPS_ISSUED_ANY", "PMC0", G, 2 ** 48, "1.844674e+19"],
                         ["MERGE", "PMC1", "1.844674e+19", 0, 0]]
    text = perfctr(Group(events, [10] * 3, name="UOPS",
                         metrics=[["Odd ratio [%]", 1.25, 9e9, 8e12], ["Unknown", "-", "-", "-"]]))
    figures = quoted(report, text)
    assert [figures[cpu, "all", "UOPS", "Odd ratio [%]"] for cpu in "012"] == [
        1.25, "withheld", "withheld"]
    assert {key[3] for key in figures} == {"Runtime (RDTSC) [s]", "Odd ratio [%]"}
    assert [row["value"] for row in report.json("counts.txt")["printed"]] == [10, 1.25] + [None] * 4
    report.done("-o", "book.xlsx", "counts.txt")
    rows = list(openpyxl.load_workbook(report.folder / "book.xlsx")["As printed"].values)
    assert any("not ours: likwid-perfctr" in str(row[0]) for row in rows)
    assert [row[5] for row in rows if row[4] == "Odd ratio [%]"] == [1.25, "n/a", "n/a"]


@pytest.mark.parametrize("text", [
    text_block(text_line(6 * G, "cycles", note="3.25 GHz", share=50)
               + f"{'':50}#    0.75  stalled cycles per insn  (50.00%)\n"
               + "the program says # 5 apples\n"),
    f"{6 * G},,cycles,1000,50.00,3.25,GHz\n,,,,,0.75,stalled cycles per insn\n"
    ",1000,100.00,,,,TopdownL1\n",
    f"{6 * G},,cycles,1000,50,00,3,25,GHz\n,,,,,0,75,stalled cycles per insn\n",
    json.dumps({"counter-value": str(6 * G), "event": "cycles", "pcnt-running": 50.0,
                "metric-value": "3.25", "metric-unit": "GHz"})
    + '\n{"metric-value" : 0.75, "metric-unit" : "stalled cycles per insn"}\n'],
    ids=["text", "csv", "decimal-comma", "json"])
def test_perfs_comments_are_carried(report, text):
    assert quoted(report, text) == {("all", "all", "cycles", "GHz"): 3.25,
                                    ("all", "all", "cycles", "stalled cycles per insn"): 0.75}


def test_a_rate_that_perf_rounded_to_zero_gives_no_count(report):
    numbers = read(report, text_block(text_line(G, "LLC-loads", note="0.0 %  llc_miss_rate")))
    assert numbers.numbers()["llc_miss_ratio"] == 0 and "llc_misses" not in numbers.row()


def test_volumes_energy_and_request_rates(report):
    events = fixed(1) + [
        ["L1D_REPLACEMENT", "PMC0", 3 * G], ["L2_TRANS_L1D_WB", "PMC1", G],
        ["L2_LINES_IN_ALL", "PMC2", 2 * G], ["L2_TRANS_L2_WB", "PMC3", G // 2],
        ["L2_RQSTS_REFERENCES", "PMC4", 4 * G], ["BR_INST_RETIRED_ALL_BRANCHES", "PMC5", 2 * G],
        ["CAS_COUNT_RD", "MBOX0C0", G], ["CAS_COUNT_WR", "MBOX0C1", G // 4],
        ["PWR_PKG_ENERGY", "PWR0", 900.5], ["PWR_DRAM_ENERGY", "PWR3", 80.25]]
    expected = {"l2_load_bytes": 192e9, "l2_write_back_bytes": 64e9, "l2_total_bytes": 256e9,
                "l3_load_bytes": 128e9, "l3_write_back_bytes": 32e9, "l3_total_bytes": 160e9,
                "mem_read_bytes": 64e9, "mem_write_bytes": 16e9, "energy_package": 900.5,
                "energy_mem": 80.25, "l2_apki": 400, "instructions_per_branch": 5}
    result = read(report, perfctr(Group(events, [10]), cpu_type=ICE_LAKE))
    assert part(result.numbers(process="all"), expected) == approx(expected)


def test_the_markers_own_cycles_make_no_faster_clock(report):
    events = fixed(1) + [["CPU_CLK_UNHALTED_REF", "FIXC2", 16 * G]]
    numbers = read(report, perfctr(Group(events, [7], region="r"), ghz=2)).numbers(region="r")
    assert (numbers["clock"], numbers["cpu_time"]) == approx((2.5, 7))


def test_a_system_wide_count_has_its_own_names_for_ghz_and_cpus(report):
    numbers = read(report, "8000.00,msec,cpu-clock,1,100.00\n" + "".join(
        f"{count},,{event},1,100.00\n" for event, count in [
            ("duration_time", 2 * G), ("cycles", 4 * G), ("instructions", G), ("page-faults", 800),
            ("stalled-cycles-backend", 3 * G)])).numbers()
    expected = {"cpus_counted": 4, "cycle_rate": 0.5, "page_fault_rate": 100,
                "stalls_per_instruction": 3, "clock": None, "cpus_used": None}
    assert part(numbers, expected) == approx(expected)


@pytest.mark.parametrize("lines", [
    ["# 4.8-full on a Chip [chip]", "C0    FE       Frontend_Bound   % Slots    15.0 < [25.0%]",
     "C0    BE       Backend_Bound    % Slots    60.0   [25.0%] +-    1.5",
     "\tBE Backend_Bound is 99 % of a description",
     "C0    BE/Mem   ...Memory_Bound  % Slots    45.0   [25.0%]<==",
     "C0-T1 Info.Thread Instructions  Count      1,234,567", "C0-T1 MUX   %   25.00"],
    ["C0 FE  Frontend_Bound:   15.00 +-  0.00 % Slots below   [25.00%]",
     "C0 BE  Backend_Bound:    60.00% [25.00%]",
     "C0 BE/Mem  Backend_Bound.Memory_Bound:  45.00 +-  0.00 % Slots <== [25.00%]",
     "C0-T1 Info  Instructions:  1,234,567.00 Count"]], ids=["new", "old"])
def test_toplevs_text(report, lines):
    text = "\n".join(lines) + "\n"
    result = read(report, text)
    expected = {"topdown.backend": 60, "topdown.frontend": 15, "topdown.backend.memory": 45}
    assert part(result.numbers(), expected) == approx(expected)
    assert result.row()["topdown.backend"].basis == "scaled"
    assert quoted(report, text)["0", "all", "C0-T1", "Instructions [Count]"] == 1234567
    assert has_words(refusal(report, text * 2), "second time")


def test_toplevs_drill_down_with_its_time_and_ipc(report):
    result = read(report, "BE Backend_Bound % Slots 80.0 <==\nInfo.Thread IPC Metric 0.25\n"
                  "Info.System Time Seconds 4.50\nMUX % 50.00\nRerunning workload\n"
                  "Backend_Bound % Slots 79.0\nBackend_Bound.Memory_Bound % Slots 70.0\n"
                  "Retiring was 3 times lower in the 5% case\n")
    expected = {"time": 4.5, "ipc": 0.25, "topdown.backend": 80, "topdown.backend.memory": 70,
                "topdown.retiring": None}
    assert part(result.numbers(), expected) == approx(expected)
    assert result.row()["topdown.backend"].basis == "scaled"


def test_an_impossible_share_spoils_its_row(report):
    text = "".join(f"C{core} BE {node} % Slots {share}\n" for core, node, share in [
        (0, "Retiring", 25), (0, "Backend_Bound", -900), (1, "Backend_Bound", 70)])
    result = read(report, text)
    assert "far outside" in result.messages
    assert [result.numbers(core).get("topdown.backend") for core in (1, "all")] == [70, None]
    assert list(quoted(report, text).values()) == ["withheld", "withheld", 70]


@pytest.mark.parametrize("text", [
    "".join(f'{{"interval" : {end}.000000000, "%  tma_retiring" : "{share}", '
            '"%  tma_backend_bound" : "50.0", "%  tma_frontend_bound" : "none"}\n'
            for end, share in ((1, 20), (2, 30))),
    ",frontend bound,retiring, time\n,9,20,1.000000000\n,9,30,2.000000000\n",
    "time,retiring,frontend bound,,Remarks\n1,2.0E+01,9,,seen\n2,3.0E+01,9,,\n"],
    ids=["json", "reordered", "spreadsheet"])
def test_a_top_down_table_in_other_forms(report, text):
    numbers = read(report, text).numbers()
    assert (numbers["time"], numbers["topdown.retiring"]) == approx((2, 25))


def test_text_in_place_of_a_share_is_no_note(report):
    result = read(report, "time,retiring,frontend bound\n1.000000000,lost,9\n2.000000000,30,9\n")
    assert has_words(result.messages, ":2:", "left out")


def test_keys_and_columns_in_another_order(report):
    region = {"region_count": "1", "cycles": str(G), "PAPI_TOT_INS": "30", "PAPI_TOT_CYC": "20"}
    text = json.dumps({"threads": [{"regions": [{"r": region}]}], "cpu in mhz": "2000"})
    assert read_paths(report, *save(report, {"rank_0": text})).numbers(region="r")["ipc"] == 1.5
    assert read(report, "count,key,\n8,cycles,0\n4,instructions,1\n").numbers()["ipc"] == 0.5
