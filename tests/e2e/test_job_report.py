"""Regions, waits, intervals and ranks in the report, from run folders worked by hand."""
import csv
import io
import shutil
import subprocess

import openpyxl
import pytest

SECOND = 10**9
MILLISECOND = 10**6


def write_csv(path, rows):
    columns = list({name: None for row in rows for name in row if name != "status"})
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns + ["status"] * ("status" in rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return len(rows)


def write_pass(folder, number, rank, rows, tables=(), **info):
    folder.mkdir(exist_ok=True)
    stem = folder / f"pass{number:02}-rank{rank}"
    keys = {"format": "cyclebook-run", "format_version": 1, "pass": number, "rank": rank,
            "kind": "counting", "status": "complete", "model": "generic", **info}
    for name, table in tables:
        keys[f"rows.{name}"] = write_csv(stem.with_suffix(f".{name}.csv"), table)
    keys["rows"] = write_csv(stem.with_suffix(".counts.csv"), [
        {"region": "all", "process": rank, "creator": 0 if row["thread"] else "",
         "ordinal": max(row["thread"] - 1, 0), "role": "worker", "status": "complete", **row}
        for row in rows])
    write_csv(stem.with_suffix(".info.csv"), [{"key": k, "value": v} for k, v in keys.items()])


@pytest.fixture
def report(pa_report):
    def call(*arguments):
        done = subprocess.run([pa_report, *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done
    return call


def table(report, *arguments):
    return list(csv.DictReader(io.StringIO(report("--format", "csv", *arguments).stdout)))


def values(report, *arguments, region="all", interval="all"):
    return {(row["process"], row["thread"], row["metric"]): pytest.approx(float(row["value"]))
            for row in table(report, *arguments)
            if (row["region"], row["interval"]) == (region, interval)}


@pytest.fixture
def waiting(tmp_path):
    """Two ranks run for 10 s. Rank 0 spins for 2 s in 1,000 calls; rank 1 sleeps for 1 s."""
    def wait(routine, size, calls, seconds):
        return {"region": "all", "thread": 0, "kind": "mpi", "routine": routine, "bytes": size,
                "calls": calls, "wait_ns": int(seconds * SECOND)}
    folder = tmp_path / "run"
    write_pass(folder, 1, 0, [{
        "thread": 0, "elapsed_ns": 10 * SECOND, "cpu_ns": 10 * SECOND, "kernel_ns": 0,
        "CPU_CYCLES": 10**10, "INSTRUCTIONS": 22 * 10**9, "mpi_wait_ns": 2 * SECOND,
        "mpi_calls": 1000, "wait_cpu_ns": 2 * SECOND, "wait_instructions": 6 * 10**9,
        "wait_cycles": 2 * 10**9}],
        [("waits", [wait("MPI_Recv", 1024, 900, 0.5), wait("MPI_Barrier", "", 100, 1.5)])])
    write_pass(folder, 1, 1, [{
        "thread": 0, "elapsed_ns": 10 * SECOND, "cpu_ns": 9 * SECOND, "kernel_ns": 0,
        "CPU_CYCLES": 9 * 10**9, "INSTRUCTIONS": 20 * 10**9, "mpi_wait_ns": SECOND,
        "mpi_calls": 100, "wait_cpu_ns": 0, "wait_instructions": 0, "wait_cycles": 0}],
        [("waits", [wait("MPI_Barrier", "", 100, 1)])])
    return folder


def test_spinning_is_not_useful_work(report, waiting):
    found = values(report, waiting)
    assert (found["0", "0", "ipc"], found["0", "0", "ipc_useful"]) == (2.2, 2)
    assert found["0", "all", "process_instruction_balance"] == 100 * 16 / 20
    assert found["0", "all", "process_load_balance"] == 100 * 8 / 9
    assert (found["0", "0", "cycle.sync"], found["1", "0", "cycle.sync"]) == (2, 1)
    assert found["1", "0", "cycle.off_cpu"] == 0


def test_the_cost_of_each_wait(report, waiting):
    lines = {(row["process"], row["thread"], row["kind"], row["routine"]): row
             for row in table(report, "--table", "waits", waiting)}
    receive = lines["0", "0", "mpi", "MPI_Recv"]
    assert (receive["bytes"], receive["calls"]) == ("1024", "900")
    assert [float(lines["0", "0", "mpi", "all"][name]) for name in (
        "mean_seconds", "calls_per_million_instructions", "instructions_lost_per_call",
        "share_of_capacity")] == pytest.approx([0.002, 1000 / 16000, 0.002 * 16e9 / 8, 20])
    assert float(lines["all", "all", "mpi", "MPI_Barrier"]["share_of_capacity"]) == 12.5
    untimed = lines["all", "all", "lock", "all"]
    assert (untimed["status"], untimed["seconds"]) == ("not measured", "")
    assert "not measured" in report("--table", "waits", waiting).stdout


def write_messages(folder, *ranks):
    """For each rank of 10 s: routine, size, calls, and the milliseconds of all and the shortest."""
    for rank, waits in enumerate(ranks):
        rows = [{"region": "all", "thread": 0, "kind": "mpi", "routine": routine, "bytes": size,
                 "calls": calls, "wait_ns": round(total * MILLISECOND),
                 "shortest_ns": shortest and round(shortest * MILLISECOND)}
                for routine, size, calls, total, shortest in waits]
        write_pass(folder, 1, rank, [{
            "thread": 0, "elapsed_ns": 10 * SECOND, "mpi_calls": sum(row["calls"] for row in rows),
            "mpi_wait_ns": sum(row["wait_ns"] for row in rows)}], [("waits", rows)])
    return folder


def test_a_wait_is_split_into_waiting_and_transfer(report, tmp_path):
    large = 1 << 26
    cases = [  # rank 0's calls, rank 1's, and rank 1's waiting and transfer in milliseconds
        # The sender is always 10 ms late.
        (("MPI_Send", 8192, 100, 1, .008), ("MPI_Recv", 8192, 100, 1001, 10), 1000, 1),
        (("MPI_Send", 64, 100, 1, .008), ("MPI_Wait", 64, 100, 1001, 10), 1000, 1),
        # Nobody is late, in a run from before the shortest call was stored.
        (("MPI_Send", large, 50, 1000, ""), ("MPI_Recv", large, 50, 1000, ""), 0, 1000),
        # The sender's wait is over at once, which says nothing of the receive.
        (("MPI_Wait", large // 4, 50, .05, .001), ("MPI_Wait", large // 4, 50, 250, 4), 0, 250),
        (("MPI_Wait", large // 2, 50, .05, .001), ("MPI_Recv", large // 2, 50, 500, 9), 0, 500),
        # The ranks are late in turn.
        (("MPI_Allreduce", 8, 100, 501, .005), ("MPI_Allreduce", 8, 100, 501, .005), 500, 1),
        (("MPI_Init", "", 1, 200, 200), ("MPI_Init", "", 1, 250, 250), 50, 0),
        (("MPI_Test", "", 9, 70, 1), ("MPI_Iprobe", "", 9, 70, 1), 70, 0)]
    run = write_messages(tmp_path / "run", *([case[rank] for case in cases] for rank in (0, 1)))
    lines = {(row["process"], row["routine"], row["bytes"]):
             [row[name] and 1000 * float(row[name])
              for name in ("waiting_seconds", "transfer_seconds")]
             for row in table(report, "--table", "waits", run) if row["kind"] == "mpi"}
    for _, (routine, size, *_), *parts in cases:
        assert lines["1", routine, str(size)] == pytest.approx(parts, abs=1e-6), (routine, size)
    assert lines["1", "all", ""] == pytest.approx([2620, 1753])
    assert lines["0", "MPI_Test", ""] == ["", ""]


def what_if(path):
    sheet = openpyxl.load_workbook(path, data_only=True)["Waits"]
    row = next(row for row in sheet.iter_rows(values_only=True) if "MPI" in row)
    return [value for value in row if value is not None][-3:]


def test_the_what_if_follows_its_cells(report, tmp_path):
    """Of 20 s in all, 3 s are transfer and 2 s waiting, which shrinks with the computing."""
    path = tmp_path / "waits.xlsx"
    report("-o", path, write_messages(tmp_path / "run", [("MPI_Send", 1 << 26, 100, 1500, 14)],
                                      [("MPI_Recv", 1 << 26, 100, 3500, 30)]))
    assert what_if(path) == pytest.approx([15, 100 * (0.15 + 0.05) / 0.575, 1 / 0.575])
    if not shutil.which("soffice"):
        pytest.skip("recalculating needs LibreOffice")
    book = openpyxl.load_workbook(path)
    (sheet, cell), = book.defined_names["waits_faster"].destinations
    book[sheet][cell] = 3
    book.save(tmp_path / "edited.xlsx")
    subprocess.run(["soffice", f"-env:UserInstallation=file://{tmp_path}/profile", "--headless",
                    "--convert-to", "xlsx", "--outdir", tmp_path / "out", tmp_path / "edited.xlsx"],
                   capture_output=True, check=True)
    assert what_if(tmp_path / "out/edited.xlsx") == pytest.approx(
        [15, 100 * (0.05 + 0.05) / 0.475, 1 / 0.475])


@pytest.fixture
def marked(tmp_path):
    """In `outer`, thread 0 makes calls of 1 and 3 s, and thread 1 two of 4 s."""
    def row(region, thread, seconds, own, **more):
        return {"region": region, "thread": thread, "calls": 2, "elapsed_ns": seconds * SECOND,
                "cpu_ns": seconds * SECOND, "exclusive.elapsed_ns": own * SECOND,
                "exclusive.cpu_ns": own * SECOND, "page_faults_count": 5, **more}

    def spread(least, most, deviation):
        return {"duration_min_ns": least * SECOND, "duration_max_ns": most * SECOND,
                "duration_stddev_ns": deviation * SECOND}
    write_pass(tmp_path / "run", 1, 0, [
        row("all", 0, 9, 5), row("all", 1, 9, 1),
        row("outer", 0, 4, 3, **spread(1, 3, 1)), row("outer", 1, 8, 8, **spread(4, 4, 0)),
        row("tiny", 0, 0, 0, elapsed_ns=1000, marker_ns=300)],
        [("regions", [{"region": "outer", "file": "/src/a.c", "line": 7, "problem": ""},
                      {"region": "lost", "file": "", "line": "", "problem": "no start"}])])
    return tmp_path / "run"


def test_calls_are_pooled_over_threads(report, marked):
    found = values(report, marked, region="outer")
    assert [found["0", "all", f"call_time{name}"] for name in ("", "_stddev", "_min", "_max")] == [
        3, 1.5 ** 0.5, 1, 4]
    assert (found["0", "0", "call_time_stddev"], found["0", "0", "exclusive_time"]) == (1, 3)


def test_exclusive_replaces_counts_and_drops_those_it_cannot(report, marked):
    found = values(report, "--exclusive", marked, region="outer")
    assert (found["0", "0", "time"], found["0", "0", "calls"]) == (3, 2)
    assert ("0", "0", "page_faults") not in found


def test_short_regions_problems_and_positions_are_shown(report, marked):
    assert {row["flag"] for row in table(report, marked) if row["metric"] == "marker_share"} == {
        "high"}
    assert "region 'lost': no start" in report("-o", marked.with_suffix(".xlsx"), marked).stderr
    summary = openpyxl.load_workbook(marked.with_suffix(".xlsx"))["Summary"]
    assert any({"outer", "a.c:7"} <= set(row) for row in summary.iter_rows(values_only=True))


def test_threads_that_start_in_another_order_are_matched_by_openmp_number(report, tmp_path):
    def threads(event, *numbers):
        return [{"thread": order, "omp": number, "name": "app", "elapsed_ns": SECOND,
                 "role": "helper" if number == "" else "worker", event: 10 + (number or 0)}
                for order, number in enumerate(numbers)]
    write_pass(tmp_path / "run", 1, 0, threads("BRANCHES", 0, "", 2, 1))
    write_pass(tmp_path / "run", 2, 0, threads("BRANCH_MISSES", 0, 1, 2, ""))
    found = values(report, tmp_path / "run")
    assert {thread: found["0", thread, "branch_miss_rate"] for _, thread, _ in found
            if thread != "all"} == dict.fromkeys("0123", 100)
    assert found["0", "2", "event.BRANCHES"] == 12


def test_intervals_have_rows_and_a_chart_and_stay_out_of_the_whole(report, tmp_path):
    def row(end, seconds, cpu):
        return {"thread": 0, "interval_ns": end and end * 500 * MILLISECOND,
                "elapsed_ns": int(seconds * SECOND), "cpu_ns": int(cpu * SECOND)}
    run = tmp_path / "run"
    write_pass(run, 1, 0, [row(2, 0.5, 0.1), row("", 1, 0.6), row(1, 0.5, 0.5)])
    assert values(report, run)["all", "all", "cpu_time"] == 0.6
    assert values(report, run, interval="1")["all", "all", "cycle.off_cpu"] == 0.4
    report("-o", tmp_path / "out.xlsx", run)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert len(book["Timeline"]._charts) == 2  # the bands, and the CPUs used
    assert [row[1] for row in book["Chart data"].iter_rows(values_only=True)
            if row[0] in ("0.5", "1")] == pytest.approx([0.5, 0.1])


def test_intervals_share_the_sleeping_waits_of_the_whole_run(report, tmp_path):
    def row(end, seconds, cpu, **waits):
        return {"thread": 0, "interval_ns": end and end * SECOND, "kernel_ns": 0,
                "elapsed_ns": seconds * SECOND, "cpu_ns": int(cpu * SECOND), **waits}
    run = tmp_path / "run"
    whole = row("", 2, 1.2, mpi_wait_ns=600 * MILLISECOND, mpi_calls=1, wait_cpu_ns=0)
    write_pass(run, 1, 0, [whole, row(1, 1, 1), row(2, 1, 0.2)])
    assert values(report, run)["0", "0", "cycle.sync"] == 0.6
    assert values(report, run, interval="1")["0", "0", "cycle.sync"] == 0
    late = values(report, run, interval="2")
    assert (late["all", "all", "cycle.sync"], late["all", "all", "cycle.off_cpu"]) == (0.6, 0.2)
    assert {row["basis"] for row in table(report, run)
            if (row["interval"], row["metric"]) == ("2", "cycle.sync")} == {"estimated"}


def test_a_rank_that_died_is_named_and_the_others_keep_that_pass(report, tmp_path):
    run = tmp_path / "run"
    for rank in (0, 1):
        write_pass(run, 1, rank, [{"thread": 0, "elapsed_ns": SECOND}], ranks=2)
        write_pass(run, 2, rank, [{"thread": 0, "elapsed_ns": SECOND, "INSTRUCTIONS": 7}], ranks=2,
                   status="failed" if rank else "complete", exit_status=139 * rank)
    assert "pass 2 of rank 1" in report("--format", "text", run).stderr
    assert [key[0] for key in values(report, run) if key[1:] == ("all", "instructions")] == ["0"]


def test_a_scaled_count_shows_its_coverage(report, tmp_path):
    write_pass(tmp_path / "run", 1, 0, [{"thread": 0, "elapsed_ns": SECOND, "enabled_ns": 8,
                                         "running_ns": 2, "INSTRUCTIONS": 100}])
    found = values(report, tmp_path / "run")
    assert (found["0", "0", "instructions"], found["0", "0", "coverage.INSTRUCTIONS"]) == (400, 25)


def test_threads_that_follow_one_another_have_no_balance(report, tmp_path):
    def threads(step):
        return [{"thread": thread, "start_ns": thread * step, "elapsed_ns": length,
                 "cpu_ns": length} for thread, length in enumerate((SECOND, SECOND, 4 * SECOND))]
    write_pass(tmp_path / "together", 1, 0, threads(MILLISECOND))
    write_pass(tmp_path / "in_turn", 1, 0, threads(SECOND + 1))
    assert values(report, tmp_path / "together")["0", "all", "load_balance"] == 50
    assert not [key for key in values(report, tmp_path / "in_turn") if "balance" in key[2]]


def test_a_process_pools_the_samples_of_threads_that_have_too_few(report, tmp_path):
    run = tmp_path / "run"
    write_pass(run, 1, 0, [{"thread": thread, "elapsed_ns": SECOND, "cpu_ns": SECOND}
                           for thread in range(20)])
    write_pass(run, 2, 0, [{"thread": thread, "SAMPLES": 5, "SAMPLED_NS": 5, "SAMPLED_SYNC_NS": 0,
                            "SAMPLED_EXEC_FP_NS": 4, "SAMPLED_EXEC_INT_NS": 0}
                           for thread in range(20)], kind="sampling")
    found = values(report, run)
    assert ("0", "0", "cycle.exec") not in found
    assert [found["0", "all", f"cycle.{band}"] for band in ("exec", "exec.fp", "other")] == [
        0.8, 0.8, 0.2]


def test_a_faster_mpi_is_priced_on_the_threads_that_call_it(report, tmp_path):
    write_pass(tmp_path / "run", 1, 0, [
        {"thread": thread, "elapsed_ns": 10 * SECOND, "mpi_wait_ns": 0 if thread else 8 * SECOND,
         "mpi_calls": 0 if thread else 1} for thread in range(4)])
    job = table(report, "--table", "waits", tmp_path / "run")[0]
    assert (job["kind"], job["share_of_capacity"], job["share_of_time"]) == ("mpi", "20", "80")


def test_a_region_of_threads_in_turn_gets_a_warning_and_only_callers_have_calls(report, tmp_path):
    def row(region, thread, start, seconds, calls_it=False):
        return {"region": region, "thread": thread, "start_ns": start * SECOND, "calls": 1,
                "elapsed_ns": seconds * SECOND, "cpu_ns": seconds * SECOND,
                "duration_max_ns": seconds * SECOND if calls_it else ""}
    write_pass(tmp_path / "run", 1, 0, [
        row("all", 0, 0, 9), row("all", 1, 1, 2), row("all", 2, 5, 2),
        row("task", 1, 0, 1, True), row("task", 2, 0, 1, True),
        row("solve", 0, 0, 8, True), row("solve", 2, 0, 2)])
    warnings = report("--format", "text", tmp_path / "run").stderr
    assert "'task': its threads took turns" in warnings and "'solve'" not in warnings
    assert values(report, tmp_path / "run", region="solve")["0", "all", "call_time"] == 8
    task = values(report, tmp_path / "run", region="task")
    assert [key[:2] for key in task if key[2] == "cpus_used"] == [("0", "1"), ("0", "2")]
