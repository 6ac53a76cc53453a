"""Past a limit of input_limits.h the refusal is clear, and needs little memory and CPU time."""
import gzip
import os
import resource
import subprocess

import pytest

from made_up import PASSES, fapp_text, job
from perf_output import csv_line
from reporting import has_words
from samples import TEXTS

pytest_plugins = ["reporting"]

MIB = 2**20
CPU_SECONDS = 30


def each(count, make):
    return "".join(map(make, range(count)))


def refusal_under_caps(report, *arguments, memory=400):
    """AddressSanitizer reserves terabytes of addresses, so there it watches the memory itself."""
    is_sanitized = b"__asan_init" in report.program.read_bytes()

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        if not is_sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (memory * MIB, memory * MIB))

    watched = f":hard_rss_limit_mb={2 * memory}:quarantine_size_mb=16"
    result = report.run("--format", "csv", *arguments, preexec_fn=cap, env=os.environ | {
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + watched})
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    return result.stderr


INPUTS = {
    "20000 events in a pass": lambda: "event,count\n" + each(20001, lambda i: f"e{i},5\n"),
    "20000 events": lambda: each(20001, lambda i: csv_line(5, f"e{i}")),
    "100000 regions": lambda: "region,cycles\n" + each(100001, lambda i: f"r{i},5\n"),
    "10000 runs": lambda: "run,cycles\n" + each(10001, lambda i: f"r{i},5\n"),
    "10000 passes": lambda: "pass,cycles\n" + each(10001, lambda i: f"p{i},5\n"),
    "1 in 100": lambda: "thread,event,count\n" + each(19000, lambda i: f"{i},e{i},5\n"),
    "16 MiB": lambda: fapp_text(job(), PASSES[1]).replace("all", "x" * (16 * MIB + 1), 1)}


@pytest.mark.parametrize("limit", INPUTS)
def test_counts_past_a_limit(report, tmp_path, limit):
    (tmp_path / "input").write_text(INPUTS[limit]())
    assert has_words(refusal_under_caps(report, "input"), "input:", f"limit of {limit}")


def test_a_small_file_that_unpacks_to_gigabytes(report, tmp_path):
    (tmp_path / "input").write_bytes(gzip.compress(b"a,b\n" * MIB) * 1000)
    assert "limit of 250 times" in refusal_under_caps(report, "input")


def test_the_same_through_a_pipe(report, tmp_path):
    (tmp_path / "input").write_bytes(gzip.compress(b"a,b\n" * MIB) * 100)
    with subprocess.Popen(["cat", tmp_path / "input"], stdout=subprocess.PIPE) as source:
        result = report.run("-", stdin=source.stdout)
    assert result.returncode == 1 and "limit of 250 times" in result.stderr


@pytest.mark.parametrize("line, encoding", [("\n", "utf-8"), (" \t\r\n", "utf-16-le")])
def test_blank_lines_without_end(report, tmp_path, line, encoding):
    """They pack too badly to meet the limit of gzip first."""
    block = gzip.compress(line.encode(encoding) * MIB, 1)
    (tmp_path / "input").write_bytes(gzip.compress("title\n".encode(encoding)) + block * 2000)
    assert has_words(refusal_under_caps(report, "input"), "blank lines", "limit of 1 MiB")


def test_a_line_without_end(report, tmp_path):
    """It packs too badly to meet the limit of gzip first."""
    block = gzip.compress(b"x" * MIB + os.urandom(8192).hex().encode(), 1)
    (tmp_path / "input").write_bytes(gzip.compress(b"title\n") + block * 2000)
    assert has_words(refusal_under_caps(report, "input", memory=1200), "input:2: ",
                     "limit of 256 MiB")


def test_json_that_is_nested_too_deeply(report, tmp_path):
    (tmp_path / "input").write_text('{"papi_version": "7", "threads": ' + "[" * 100000)
    message = refusal_under_caps(report, "input")
    assert "depth" in message or "without jansson" in message


MODELS = {
    "32 levels": "a: " + "[" * MIB,
    "200000 values": "a0: &a0 [x]\n" + each(30, lambda i: f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n"),
    "4 MiB; check its aliases": f"a: &a {'x' * MIB}\nb: [{'*a,' * 100000}]\n",
    "limit of 4 MiB": "# padding\n" * MIB,
    "1000 anchors": each(50000, lambda i: f"- &a{i} x\n"),
    "10000 keys": each(90000, lambda i: f"k{i}: 1\n"),
    "400 terms": "format: cyclebook-model 1\nextends: generic\nformulas:\n  ipc: " + "(" * 100000}


@pytest.mark.parametrize("limit", MODELS)
def test_yaml_past_a_limit(report, tmp_path, limit):
    (tmp_path / "input").write_text(TEXTS["table"]["table.csv"])
    (tmp_path / "mine.yaml").write_text(MODELS[limit])
    assert has_words(refusal_under_caps(report, "--model", "mine.yaml", "input"), "mine.yaml:",
                     limit)
