"""The loops of a real program, whose lines and counts are known from its source."""
import csv
import io
import shutil
import subprocess

import pytest

pytest_plugins = ["reporting", "exactly"]

SOURCE = """#include <numeric>
static double a[1000], b[1000];
static inline double scaled(double x) { return 1.0001 * x; }
static inline double kernel(int rounds) {
    double sum = 0;
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < 1000; i++)
            sum += scaled(a[i]);
        sum = std::accumulate(b, b + 1000, sum);
    }
    return sum;
}
int main(int count, char **) { a[count] = b[count] = 1; return kernel(50000 * count) < 0; }
"""


def test_a_nest_has_the_users_lines_and_its_known_counts(exact, report, tmp_path):
    if not shutil.which("g++"):
        pytest.skip("g++ is not installed")
    (tmp_path / "nest.cpp").write_text(SOURCE)
    subprocess.run(["g++", "-O2", "-fno-tree-vectorize", "-g", "nest.cpp", "-o", "nest"],
                   cwd=tmp_path, check=True)
    if "libdw             yes" not in exact.collect("--doctor").stdout:
        pytest.skip("pa-collect was built without libdw")
    exact.collect(tmp_path / "nest")
    exact.need_samples()
    rows = csv.DictReader(io.StringIO(report.csv("--table", "loops", exact.collect.folder)))
    assert {(row["line"], row["depth"], row["trip_count"], row["fp_ops"], row["vector_bits"])
            for row in rows if row["file"] == str(tmp_path / "nest.cpp")
            and row["function"].startswith("kernel")} == {
        ("6", "0", "50000", "150000000", "0"), ("7", "1", "1000", "100000000", "0"),
        ("9", "1", "1000", "50000000", "0")}
