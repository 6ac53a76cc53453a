"""Compiler remarks beside the loops of a program, whose obstacles are known from its source."""
import csv
import gzip
import io
import os
import shutil
import subprocess

import openpyxl
import pytest

pytest_plugins = ["reporting", "exactly"]

SOURCE = """#define KERNEL __attribute__((noinline)) void
float a[1000], b[1000], total;
int slot[1000];
KERNEL scatter(int n) {
    for (int i = 0; i < n; i++)
        a[slot[i]] += 1;
}
KERNEL sum(int n) {
    float s = 0;
    for (int i = 0; i < n; i++)
        s += b[i];
    total = s;
}
KERNEL scale(int n) {
    for (int i = 0; i < n; i++)
        b[i] = a[i] / (a[i] + 1) / (a[i] + 2) / (a[i] + 3);
}
int main(int count, char **words) {
    for (int round = 0; round < 60000; round++)
        scatter(999 + count), sum(999 + count), scale(999 + count);
}
"""


@pytest.fixture(name="build")
def build_fixture(exact, tmp_path):
    def build(compiler):
        """As CMake does it. Returns the file of remarks."""
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        if "libdw             yes" not in exact.collect("--doctor").stdout:
            pytest.skip("pa-collect was built without libdw")
        (tmp_path / "src").mkdir()
        (tmp_path / "src/loops.c").write_text(SOURCE)
        objects = tmp_path / "CMakeFiles/loops.dir/src"
        objects.mkdir(parents=True)
        subprocess.run([compiler, "-O3", "-g", "-fsave-optimization-record", "-c", "src/loops.c",
                        "-o", objects / "loops.c.o"], cwd=tmp_path, check=True)
        subprocess.run([compiler, objects / "loops.c.o", "-o", tmp_path / "loops"], check=True)
        return next(objects.glob("*.opt*"))
    return build


def remarks_of(exact, report, program):
    exact.collect("--exact", "never", program)
    exact.need_samples()
    found = {}
    for row in csv.DictReader(io.StringIO(report.csv("--table", "loops", exact.collect.folder))):
        if row["function"] != "main":
            found.setdefault(row["function"], set()).add(row["remark"])
    return found


@pytest.mark.parametrize("compiler, of_scatter, of_sum", [
    ("gcc", "GCC: bad data dependence", "in order"), ("clang", "clang: ", "reorder")])
def test_scalar_loops_get_their_reasons(exact, report, build, tmp_path, compiler, of_scatter,
                                        of_sum):
    build(compiler)
    found = remarks_of(exact, report, tmp_path / "loops")
    assert found["scale"] == {""}
    assert all(of_scatter in remark for remark in found["scatter"]), found
    assert all(of_sum in remark for remark in found["sum"]), found
    report.done("-o", tmp_path / "loops.xlsx", exact.collect.folder)
    sheet = openpyxl.load_workbook(tmp_path / "loops.xlsx")["Loops"]
    assert found["scatter"] & {cell.value for row in sheet.iter_rows() for cell in row}


@pytest.mark.parametrize("fault", ["of a later build", "cut short"])
def test_remarks_that_cannot_be_trusted_are_left_out(exact, report, build, tmp_path, fault):
    remarks = build("gcc")
    written_ns = remarks.stat().st_mtime_ns
    if fault == "cut short":
        remarks.write_bytes(gzip.compress(gzip.decompress(remarks.read_bytes())[:-9]))
    else:
        written_ns = (tmp_path / "loops").stat().st_mtime_ns + 10**9
    os.utime(remarks, ns=(written_ns, written_ns))
    assert remarks_of(exact, report, tmp_path / "loops")["scatter"] == {""}
