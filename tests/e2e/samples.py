"""A small sample of every format that we read. As a program, it writes the fuzzers' seeds."""
import gzip
import json
import sys
from datetime import timedelta
from pathlib import Path

import mainframe
from hpm_output import hpmcount, hpmstat
from likwid_output import Group, banner, perfctr
from made_up import PASSES, fapp_text, job
from perf_output import COUNTS, csv_line, json_line, plain_lines, stamp, text_block, text_line

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
FROZEN = FIXTURES / "frozen"
HPM_COUNTS = {"PM_CYC": 2400000000, "PM_INST_CMPL": 3000000000, "PM_FPU_FMA": 500000000}
CPUS = {0: mainframe.workload("z10", 5e11, 3, 4), 10: mainframe.workload("z10", 5e11, 1, 2)}


def fixture(name: str) -> str:
    return (FIXTURES / name).read_text()


def likwid_group(number: int = 1, region: str | None = None, ranks: bool = False) -> Group:
    return Group([["INSTR_RETIRED_ANY", "FIXC0", 4000000000, 3000000000],
                  ["CPU_CLK_UNHALTED_CORE", "FIXC1", 2000000000, 2500000000],
                  [f"EVENT_{number}", "PMC0", 1234567, 7654321]],
                 [1.25, 1.5], number=number, region=region,
                 columns=["node1:0:0", "node2:1:0"] if ranks else [])


def lshwc_rows() -> list[tuple[str, str, list[int]]]:
    return [(f"2025-03-26 10:0{minute}:19", cpu, [(minute + 1) * count * share
                                                  for count in (3000000, 1000000, 5000)])
            for minute in range(3) for cpu, share in (("0", 1), ("1", 2), ("Total", 3))]


def lshwc_json() -> str:
    rows = [{"date_time": time + "+0100", "cpu": int(cpu) if cpu.isdigit() else "total",
             "counters": [{"id": key, "value": value} for key, value in enumerate(values)]}
            for time, cpu, values in lshwc_rows()]
    body = {"cpumcf info": {"counter second": 7}, "measurements": rows}
    return json.dumps({"meta": {"api_level": 1, "host": "lp08"}, "lshwc": body}, indent=1) + "\n"


def lshwc_pairs() -> str:
    lines = ["meta.api_level=1"]
    for index, (time, cpu, values) in enumerate(lshwc_rows()):
        row = f"lshwc.measurements[{index}]." + (f"cpu_{cpu}" if cpu.isdigit() else "total")
        lines += [f'{row}.date_time="{time}+0100"', f"{row}.cpu={cpu.lower()}"]
        for key, value in enumerate(values):
            lines += [f"{row}.counters[{key}].id={key}", f"{row}.counters[{key}].value={value}"]
    return "\n".join(lines) + "\n"


# By the fuzzer's target, then by file name.
TEXTS: dict[str, dict[str, str]] = {
    "fapp": {"pa1.csv": fapp_text(job(2, 2, ("all", "solve:1")), PASSES[1])},
    "fapppx": {"k.csv": fixture("k.csv")},
    "likwid": {
        "likwid.txt": fixture("likwid.txt"),
        "marked.txt": perfctr(likwid_group(1, "solve"), likwid_group(2, "solve")),
        "marked.csv": likwid_group(1, "solve").csv(),
        "mpirun.txt": likwid_group(1, "solve", ranks=True).text(mpirun=True),
        "metrics.txt": banner() + "# HWThreads: 2\n# GID|MetricsCount|CpuCount|Total runtime [s]|"
        "Runtime unhalted [s]|CPI\n1 2 1 0.5 0.25 1.5\n1 2 1 1.5 0.75 2.5\n",
        "timeline.txt": banner() + "# HWThreads: 2|3\n"
        "# GID|EventCount|CpuCount|Total runtime [s]|INSTR_RETIRED_ANY\n"
        "1 1 2 0.5 1000000.0 3000000.0\n1 1 2 1.5 4000000.0 5000000.0\n"},
    "perf": {
        "perf.txt": fixture("imported/perf.txt"),
        "intervals.csv": fixture("imported/perf-intervals.csv"),
        "plain.csv": "".join(csv_line(count, event) for event, count in COUNTS.items()),
        "cpus.csv": "".join(csv_line(count, event, before=(f"CPU{cpu}",))
                            for event, count in COUNTS.items() for cpu in (0, 1)),
        "lines.jsonl": "".join(json_line(count, event) for event, count in COUNTS.items()),
        "two-runs.txt": text_block(plain_lines(COUNTS), user=1.9) * 2,
        "shares.txt": text_block(plain_lines(COUNTS) + text_line(
            1234567, "LLC-loads", note="12.5 %  llc_miss_rate")
            + f"{'TopdownL1':>33}{'':17}#     30.5 %  tma_backend_bound\n"),
        "topdown.txt": "#           time    retiring    frontend bound\n"
        + "".join(f"{stamp(end)}    20.5%    15.5%\n" for end in (1, 2)),
        "topdown.jsonl": "".join(
            f'{{"interval" : {end}.5, "%  tma_retiring" : "20.5", "%  tma_backend_bound" : "9"}}\n'
            for end in (1, 2)),
        "hybrid.txt": "#           time CPU counts unit events\n" + "".join(
            text_line(1234567, f"{pmu}/{event}/u", prefix=stamp(time) + " S0-D0-C1  2 ", share=50)
            for time in (1, 2) for pmu in ("cpu_core", "cpu_atom")
            for event in ("cycles", "instructions"))},
    "toplev": {"toplev.csv": "Timestamp,CPUs,Area,Value,Unit,Multiplex\n" + "".join(
        f"{end},C{core},{area},{share},% Slots,100.0\n" for end in (1.25, 2.5) for core in (0, 1)
        for area, share in (("Backend_Bound", 60.5), ("Backend_Bound.Memory_Bound", 41.5))),
        "toplev.txt": "".join(
            f"{end} S0-C{core}  BE  Backend_Bound  % Slots  60.5  [25.0%]<==\n"
            f"{end} S0-C{core}-T1  Info.Thread  IPC  Metric  1.25\n"
            for end in (1.25, 2.5) for core in (0, 1))},
    "papi": {"rank_000000.json": fixture("imported/papi_hl_output/rank_000000.json")},
    "table": {
        "table.csv": fixture("imported/table.csv"),
        "long.csv": "run,pass,process,thread,interval,event,count\n" + "".join(
            f"a,1,0,{thread},{end},{event},{count}\n" for thread in (0, 1) for end in (0.5, 1.25)
            for event, count in (("cycles", 6000123), ("instructions", 7000456))),
        "turned.csv": "event,CPU0,CPU1\ncycles,6000123,5000123\ninstructions,7000456,8000456\n"},
    "lshwc": {
        "lshwc.csv": "Date,Time,CPU,CPU_CYCLES(0),INSTRUCTIONS(1),L1I_DIR_WRITES(2)\n" + "".join(
            ",".join([*time.split(), "CPU" * cpu.isdigit() + cpu, *map(str, values)]) + "\n"
            for time, cpu, values in lshwc_rows()),
        "lshwc.json": lshwc_json(),
        "pairs.txt": lshwc_pairs()},
    "hpm": {"libhpm.hpm": fixture("imported/hpm/set60_0000.hpm"),
            "hpmcount.txt": hpmcount(HPM_COUNTS),
            "hpmstat.txt": hpmstat(HPM_COUNTS, 2, 80) * 2},
    "his-counts": {"run.CNT": mainframe.his_counts(CPUS, "z10")},
}

HIS_MAP = "I SYS SYSA\nI MAP 02.01\n" + "".join(
    f"{kind}{name:8}{start:016X}{start + 255:016X}\n" for kind, name, start in
    [("MNNUC ", "IEANUC01", 0x1000), ("MX002A", "PAYROLL", 0x8200), ("CX002A", "TAX", 0x8200)])


def smf_dumps() -> dict[str, bytes]:
    readings = [mainframe.Reading(CPUS[0], mainframe.DAY + timedelta(minutes=end), machine="z10",
                                  cpu=cpu) for end in (15, 30) for cpu in (0, 1)]
    records = [*(reading.record() for reading in readings),
               *mainframe.processor_activity(readings[0].end, [(3, 0), (1, 74.4)], 325, 10)]
    return {"plain.smf": mainframe.dump(records),
            "blocked.smf": mainframe.dump(records, segment=300, per_block=3),
            "totals.smf": mainframe.dump(reading.record(2) for reading in readings)}


def as_one_file(files: dict[str, bytes]) -> bytes:
    """A folder, as tests/fuzz/fuzzer.c takes it apart."""
    return b"".join(b"\f%s\n%s" % (name.encode(), content) for name, content in files.items())


def run_folders() -> dict[str, bytes]:
    return {f"{folder.name}-{first}": as_one_file(
        {path.name: path.read_bytes() for path in sorted(folder.iterdir())
         if path.name.startswith((first, "model"))})
        for folder in FROZEN.glob("run-*") for first in ("pass01", "pass02", "pass03")}


def seeds() -> dict[str, dict[str, bytes]]:
    def frozen(*patterns: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for each in patterns for path in FROZEN.glob(each)}

    found = {target: {name: text.encode() for name, text in files.items()}
             for target, files in TEXTS.items()}
    found["his-counts"]["ebcdic.CNT"] = TEXTS["his-counts"]["run.CNT"].encode("cp037")
    table = TEXTS["table"]["table.csv"].replace("solve", "表示")
    return found | {
        "smf": smf_dumps(),
        "his-samples": {"run.SMP": mainframe.his_samples([(8, 0x2A, 0x8210), (0, 1, 0x1004)] * 9)},
        "his-map": {"run.MAP": HIS_MAP.encode()},
        "run-folder": run_folders(),
        "text": {"gzip": gzip.compress(table.encode("cp932")) * 2, "utf16": table.encode("utf-16")},
        "csv": {"quoted": b'a;"b ""c""\n";1.234.567; 1,5E+11 \n0x1f;12.0\n', **found["table"]},
        "yaml": frozen("*.yaml") | {"aliases": b"a: &x [1, {b: ~}]\nc: [*x, *x]\nd: >\n  e\n"},
        "formula": {"sum": b"if(a.b >= 1e3 and c, max(d, 2) / (e - 1), either(f * 0.5, -g))"},
        "model": frozen("model-*.yaml"),
        "thresholds": frozen("thresholds-*.yaml", "findings-*.yaml"),
        "template": frozen("template-*.yaml")}


def write_seeds(folder: Path) -> None:
    for target, files in seeds().items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / target / name).write_bytes(content)
    (folder.parent / "counts").write_text(fapp_text(job(1, 2), PASSES[1]))


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
