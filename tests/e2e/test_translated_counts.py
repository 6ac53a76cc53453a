"""The translator's count of each instruction is the one that Valgrind's Callgrind gives."""
import csv
import ctypes.util
import random
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from collecting import PATIENCE_S
from exactly import need_cpu_flags
from translating import translated_fixture  # noqa: F401

# A kernel goes on for 0.3 s by this clock, and so does the same work at any speed.
STEADY_CLOCK = "long steady_clock(void) { static long now; return now += 300000 / ROUNDS; }\n"

DGEMM = """
void dgemm_(const char *, const char *, int *, int *, int *, double *, double *, int *, double *,
            int *, double *, double *, int *);
static double a[200 * 200], c[200 * 200], one = 1;
int main(void)
{
    for (int i = 0, n = 200; i < 12; i++)
        dgemm_("N", "T", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);
}
"""


def callgrind_counts(translated, command, name):
    if not shutil.which("valgrind"):
        pytest.skip("Valgrind, the reference, is not installed")
    subprocess.run(["valgrind", "-q", "--tool=callgrind", "--callgrind-out-file=reference",
                    "--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--skip-plt=no",
                    "--compress-strings=no", *command],
                   cwd=translated.cwd, check=True, stdout=subprocess.DEVNULL, timeout=PATIENCE_S)
    counts = Counter()
    path = ""
    lines = iter((translated.cwd / "reference").read_text().splitlines())
    for line in lines:
        if line.startswith("ob="):
            path = line
        elif line.startswith("calls="):
            next(lines)  # the cost of what was called
        elif line.startswith("0x") and name in Path(path).name:
            address, count = line.split()
            counts[int(address, 16)] += int(count)
    return counts


def text_section(path):
    """Callgrind gives the code outside it, such as the PLT, to no object."""
    sections = subprocess.check_output(["readelf", "-SW", path], text=True)
    start, size = re.search(r" \.text +PROGBITS +(\w+) \w+ (\w+)", sections).groups()
    return range(int(start, 16), int(start, 16) + int(size, 16))


def repeats(path, address):
    """Callgrind counts each element of a `rep` instruction, and the translator counts it once."""
    return "\trep" in subprocess.check_output(
        ["objdump", "-d", f"--start-address={address}", f"--stop-address={address + 3}", path],
        text=True)


def assert_same_counts(translated, command, name, least_addresses):
    expected = callgrind_counts(translated, command, name)
    translated.collect("--exact", "always", *command)
    assert translated.loss() == ""
    if "skipped" in translated.collect.info(2):
        pytest.skip("only objects with samples are listed, and this machine cannot sample")
    with open(translated.collect.folder / "pass03-rank0.executed.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if name in Path(row["object"]).name]
    text = text_section(rows[0]["object"])
    counts = {int(row["address"], 16): int(row["executions"]) for row in rows}
    assert {address for address in counts if address in text} == set(expected)
    different = [address for address in expected if counts[address] != expected[address]]
    assert len(different) < 10
    assert [address for address in different if not repeats(rows[0]["object"], address)] == []
    assert len(expected) >= least_addresses


@pytest.mark.parametrize("kernel, rounds", [("random_switch", 3), ("random_branch", 4),
                                            ("fp_divide", 8)])
def test_kernel(translated, repo, kernel, rounds):
    (translated.cwd / "clock.c").write_text(STEADY_CLOCK)
    translated.build("cc", "-O2", "-Dclock=steady_clock", f"-DROUNDS={rounds}", "-o", kernel,
                     repo / f"examples/kernels/design/{kernel}.c", "clock.c", "-lm")
    assert_same_counts(translated, [f"./{kernel}"], kernel, 50)


def test_xz(translated):
    if not shutil.which("xz"):
        pytest.skip("xz is not installed")
    words = random.Random(1).choices(range(5000), k=50_000)
    (translated.cwd / "words").write_text(" ".join(map(str, words)))
    assert_same_counts(translated, ["xz", "-2", "-T1", "-kf", "words"], "liblzma", 3000)


def test_openblas(translated, monkeypatch):
    need_cpu_flags("avx2", "fma")
    library = ctypes.util.find_library("openblas")
    if not library:
        pytest.skip("OpenBLAS is not installed")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Haswell")  # Valgrind shows another CPU
    monkeypatch.setenv("OPENBLAS_THREAD_TIMEOUT", "4")  # as the exact pass sets it
    (translated.cwd / "dgemm.c").write_text(DGEMM)
    translated.build("cc", "dgemm.c", f"-l:{library}")
    assert_same_counts(translated, ["./a.out"], "libopenblas", 1000)


def test_large_object_is_summed_where_it_has_no_samples(translated):
    """Each of 400 functions runs 100 instructions, twice, and then one loop takes all the time."""
    (translated.cwd / "wide.s").write_text(
        "".join(f".type f{i}, @function\nf{i}: .fill 99, 1, 0x90\nret\n.size f{i}, 100\n"
                for i in range(400))
        + ".globl main\n.type main, @function\nmain:\n"
        + "".join(f"call f{i}\n" for i in range(400)) * 2
        + "mov $600000000, %eax\n1: dec %eax\njnz 1b\nret\n.size main, . - main\n"
        + '.section .note.GNU-stack, "", @progbits\n')
    translated.build("cc", "wide.s")
    translated.collect("--exact", "always", "./a.out")
    if "skipped" in translated.collect.info(2):
        pytest.skip("only objects with samples are listed, and this machine cannot sample")
    counts = defaultdict(list)
    with open(translated.collect.folder / "pass03-rank0.executed.csv", newline="") as file:
        for row in csv.DictReader(file):
            counts[row["function"]].append(int(row["executions"]))
    assert sorted(counts["main"]) == [1] * 802 + [600000000] * 2
    assert {sum(counts[f"f{i}"]) for i in range(400)} == {200}
    assert sum(len(counts[f"f{i}"]) for i in range(400)) < 4000
