"""What the samples say, for programs whose hot functions are known."""
import os
import re
import resource
import shutil
import subprocess

import pytest

from collecting import MS
from sampled import WAYS, Samples, way_named
from sampled import sample_fixture  # noqa: F401

each_way = pytest.mark.parametrize("name", WAYS)
each_source = pytest.mark.parametrize("name", ["perf", "timer"])


def take(sample, name, *words, **options):
    way = way_named(sample, name)
    result = sample("--pass", "2", *way.options, *words, deny=way.deny, **options)
    samples = Samples(sample)
    assert samples.info["sampling.source"] in way.sources
    samples.stdout, samples.stderr = result.stdout, result.stderr
    return samples


def assert_table_holds_all_but_our_library(samples, thread):
    own = [cell for cell in samples.rows if cell["thread"] == thread["thread"]]
    library_ns = int(thread["SAMPLED_MEASURING_NS"])
    assert sum(float(cell["weight_ns"]) for cell in own) + library_ns == pytest.approx(
        int(thread["SAMPLED_NS"]))
    left_out = int(thread["SAMPLES"]) - sum(float(cell["samples"]) for cell in own)
    assert left_out == pytest.approx(round(left_out), abs=1e-3)
    assert round(left_out) > 0 if library_ns else round(left_out) == 0


@pytest.fixture(scope="module")
def plugins(repo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    sources = repo / "tests/programs/plugins"
    compile_ = ["cc", "-O1", "-g", "-pthread", "-I", repo]
    subprocess.run([*compile_, sources / "loader.c", "-o", folder / "loader", "-ldl"], check=True)
    for name in "ab":
        subprocess.run([*compile_, "-shared", "-fPIC", f"-DSPIN=spin_{name}", sources / "plugin.c",
                        "-o", folder / f"lib{name}.so"], check=True)
    return folder


@pytest.mark.alone
@each_way
@pytest.mark.parametrize("program", ["hot", "hot-static"])
def test_each_thread_has_its_own_function_and_time(sample, programs, name, program):
    samples = take(sample, name, programs / program, "threads:150")
    assert [(row["creator"], row["ordinal"], row["role"]) for row in samples.threads] == [
        ("", "0", "starter"), ("0", "0", "worker"), ("0", "1", "worker")]
    for thread, function, burnt_ms in (("one", "spin_first", 150), ("two", "spin_second", 300)):
        row = samples.thread(thread)
        assert samples.functions(row)[function] >= 85
        assert int(row["SAMPLED_NS"]) == pytest.approx(burnt_ms * MS, rel=0.3)
        assert_table_holds_all_but_our_library(samples, row)
        parts = [value for key, value in row.items() if key.startswith("SAMPLED_") and value]
        assert sum(map(int, parts[1:])) <= int(row["SAMPLED_NS"])
    assert samples.info["parameter.sampled_whole"] == "1"


@pytest.mark.alone
@each_source
def test_kernel_time_is_not_given_to_user_code(sample, programs, name):
    samples = take(sample, name, programs / "team", "kernel:300", "burn:300")
    in_kernel, in_user_code = (int(row["SAMPLED_NS"]) for row in samples.threads[1:])
    assert in_kernel < 100 * MS < 200 * MS < in_user_code


@pytest.mark.alone
@each_way
def test_children_of_a_script_are_sampled_through_fork_and_exec(sample, programs, name):
    script = f"{programs}/hot first:100 fork:100; {programs}/hot-static exec:100; true"
    samples = take(sample, name, "sh", "-c", script)
    busy = [row for row in samples.threads if int(row["SAMPLED_NS"]) > 40 * MS]
    assert [samples.functions(row).most_common(1)[0][0] for row in busy] == [
        "spin_first", "spin_second", "spin_second"]
    assert [samples.shares(lambda cell: cell["object"], row).most_common(1)[0][0]
            for row in busy] == [str(programs.resolve() / each)
                                 for each in ("hot", "hot", "hot-static")]
    assert samples.objects()["[unknown]"] == 0


@pytest.mark.alone
@each_way
def test_a_child_is_followed_from_its_main_threads_end_to_an_exec(sample, programs, name):
    samples = take(sample, name, "sh", "-c", f"{programs}/hot-static leave:100; true")
    assert [samples.functions(row).most_common(1)[0][0] for row in samples.threads
            if int(row["SAMPLED_NS"] or 0) > 40 * MS] == ["spin_second"]


@pytest.mark.alone
@each_way
def test_libraries_at_one_address_keep_their_own_samples(sample, plugins, name):
    samples = take(sample, name, plugins / "loader",
                   *[plugins / "liba.so", "20", plugins / "libb.so", "60"] * 4)
    assert len(set(samples.stdout.split())) == 1, "the loader must reuse the address"
    assert samples.objects()["liba.so"] == pytest.approx(25, abs=12)
    assert samples.objects()["libb.so"] == pytest.approx(75, abs=12)
    assert samples.functions()["spin_a"] == pytest.approx(25, abs=12)


@pytest.mark.alone
@each_source
def test_library_replaced_under_its_path_and_deleted_keeps_its_names(sample, plugins, name):
    for library in ("liba.so", "libb.so"):
        shutil.copy(plugins / library, sample.cwd)
    samples = take(sample, name, plugins / "loader", "--as", "./plugin.so", "liba.so", "150",
                   "libb.so", "150")
    for function in ("spin_a", "spin_b"):
        assert samples.functions()[function] == pytest.approx(50, abs=15)


@pytest.mark.alone
@each_source
def test_program_that_deletes_itself_keeps_its_names(sample, programs, name):
    shutil.copy(programs / "hot", sample.cwd)
    samples = take(sample, name, "./hot", "unlink", "first:150")
    assert samples.functions()["spin_first"] >= 85
    assert samples.objects()["hot"] >= 85


def test_stripped_code_has_its_object_and_link_time_address(sample, programs):
    symbols = subprocess.check_output(["nm", "-S", programs / "hot"], text=True).splitlines()
    start, size = next([int(word, 16) for word in line.split()[:2]]
                       for line in symbols if line.endswith(" spin_first"))
    subprocess.run(["strip", "-o", sample.cwd / "bare", programs / "hot"], check=True)
    samples = take(sample, "perf", "./bare", "first:150")
    places = samples.shares(lambda row: (
        row["object"], row["function"], start <= int(row["address"], 16) < start + size))
    assert places[str(sample.cwd / "bare"), "", True] >= 85


@pytest.mark.alone
def test_size_does_not_follow_the_length_of_the_run(sample, programs):
    one_cpu = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    samples = take(sample, "perf", "--sample-rate", "10000", programs / "hot", "first:1500",
                   **one_cpu)
    bucket_ns = int(samples.info["sampling.bucket_ns"])
    times = {int(row["time_ns"]) for row in samples.rows}
    assert all(time % bucket_ns == 0 for time in times)
    assert 16 <= len(times) <= 64 and bucket_ns >= 1500 * MS / 64
    keys = [tuple(row[key] for key in ("time_ns", "object", "address", "band"))
            for row in samples.rows]
    assert len(set(keys)) == len(keys) < int(samples.threads[0]["SAMPLES"]) / 4


@pytest.mark.alone
@each_source
@pytest.mark.parametrize("option, kept, dropped", [("--delay", "spin_second", "spin_first"),
                                                   ("--duration", "spin_first", "spin_second")])
def test_delay_and_duration_limit_the_samples_and_not_the_program(sample, programs, name, option,
                                                                  kept, dropped):
    samples = take(sample, name, option, "1", programs / "hot", "first:40", "sleep:1200",
                   "second:60")
    assert samples.functions()[kept] >= 70 and dropped not in samples.functions()
    assert int(samples.threads[0]["cpu_ns"]) >= 98 * MS and samples.info["exit_status"] == "0"
    assert samples.info["parameter.sampled_whole"] == "0"
    assert all((int(row["time_ns"]) >= 1000 * MS) == (option == "--delay") for row in samples.rows)


def test_duration_longer_than_the_program_leaves_nothing_out(sample, programs):
    samples = take(sample, "perf", "--duration", "1000", programs / "hot", "first:20")
    assert samples.info["parameter.sampled_whole"] == "1"


@pytest.mark.alone
def test_samples_that_found_the_buffer_full_are_counted(sample, programs):
    sample.need_perf()
    # The collector is stopped, while the program fills its buffer several times over.
    script = (f"kill -STOP $PPID; {programs}/hot first:1000; kill -CONT $PPID; sleep 0.2; "
              f"{programs}/hot first:30")
    samples = take(sample, "perf-without-ptrace", "--sample-rate", "20000", "sh", "-c", script,
                   preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    taken = sum(int(row["SAMPLES"]) for row in samples.threads)
    lost = int(samples.info["sampling.lost"])
    assert lost > 5000 and taken + lost == pytest.approx(20600, rel=0.5)
    assert f"{lost} samples" in samples.stderr


def test_too_few_descriptors_for_perf_events_leave_the_timer(sample, programs):
    sample.need_perf()
    sample("--pass", "2", programs / "hot", "first:100",
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (14, 14)))
    assert Samples(sample).info["sampling.source"] == "timer"


def test_no_source_leaves_the_text_out(sample, programs):
    with_text = take(sample, "perf", programs / "hot", "first:50")
    if not any(row["line"] for row in with_text.code.values()):
        pytest.skip("this build reads no source lines")
    assert any("step < ROUND_STEPS" in row["text"] for row in with_text.table("source"))
    shutil.rmtree(sample.folder)
    without = take(sample, "perf", "--no-source", programs / "hot", "first:50")
    assert any(row["file"].endswith("hot.c") for row in without.code.values())
    assert not any(b"ROUND_STEPS" in text for text in sample.contents().values())


def test_every_key_and_column_is_documented(sample, programs, repo):
    sample(programs / "hot", "first:150")
    manual = (repo / "docs/run-folder.md").read_text()
    names = {re.sub(r"^code\.\d+$", "code.N", key) for key in (*sample.info(1), *sample.info(2))}
    for path in sample.folder.glob("pass02-*.csv"):
        names.update(path.read_text().splitlines()[0].split(","))
    # A burst's column is described by the exact pass's.
    names = {re.sub(r"^(error\.)?BURST_(MIX_|(?=\w))", "", name) for name in names}
    families = ("calibration.", "plan.", "rows.", "warning.")
    assert not [name for name in names - {"key", "value"}
                if not name.startswith(families) and name.split("parameter.")[-1] not in manual]
