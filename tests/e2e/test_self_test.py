"""pa-collect --self-test, and the truth of what it claims of its kernels."""
import csv
import io
import re
import subprocess
from pathlib import Path

import pytest

from collecting import collect_fixture  # noqa: F401
from exactly import exact_fixture  # noqa: F401
from simulating import perf_is_allowed_fixture, simulate_fixture  # noqa: F401

# What a thread runs before and after its kernel.
AROUND = 2000


def listed(text, label):
    found = re.search(rf"(?m)^{label}:(.*(\n  .*)*)", text)
    return set(found[1].split()) if found else set()


def test_the_exact_pass_counts_what_the_kernels_claim(exact):
    said = exact.collect("--exact", "always", "-l", "detail",
                         exact.collect.programs / "kernels").stdout
    claims = list(csv.DictReader(io.StringIO(said[said.rindex("name,"):])))
    rows = exact.rows()[1:]
    assert len(rows) == len(claims)
    assert {"chain", "toss", "load-store", "cold-chase", "add-sp-128"} <= {
        claim["name"] for claim in claims}
    for claim, row in zip(claims, rows):
        assert claim["dp_ops"] == row["EXACT_FP_OPS_DP"], claim
        assert claim["sp_ops"] == row["EXACT_FP_OPS_SP"], claim
        for known, column in [("instructions", "EXACT_INSTRUCTIONS"),
                              ("branches", "EXACT_MIX_BRANCH"), ("accesses", "EXACT_LOAD_STORES")]:
            assert 0 <= int(row[column]) - int(claim[known]) < AROUND, claim
        for known, column in [("mispredictions", "SIM_BRANCH_MISSES"),
                              ("cold_lines", "SIM_L1D_MISSES")]:
            assert int(row[column]) == pytest.approx(int(claim[known]), rel=0.05, abs=AROUND / 4)


def test_the_widest_kernels_differ_from_the_checked_ones_in_their_registers_only(programs):
    """Many machines cannot run AVX-512."""
    def body(name):
        text = subprocess.run(["objdump", "--no-show-raw-insn", f"--disassemble={name}",
                               programs / "kernels"], capture_output=True, text=True).stdout
        return re.findall(r"\t(v[af]\w+ +%.*)", text)

    if not body("add_dp_256"):
        pytest.skip("these are the kernels of x86-64")
    for name in ("add_dp", "add_sp", "fma_dp", "fma_sp"):
        assert body(f"{name}_512") == [line.replace("ymm", "zmm") for line in body(f"{name}_256")]


def test_without_counters_it_says_why(collect):
    collect.need_no_pmu()
    assert re.search("Nothing can be checked: .*(counters|perf_event|reads zero)",
                     collect("--self-test", status=2).stdout)


def test_sound_counters_are_trusted(simulate):
    said = simulate("icelake-sp")("--self-test").stdout
    assert "cpu family 6, model 106" in said and "WRONG" not in said
    assert re.search(r"add-sp-128 +fp_ops +3200000 +3200000  ok", said)
    assert listed(said, "Metrics to trust") >= {
        "instructions", "cycles", "fp_ops", "fp_ops_dp", "fp_ops_sp", "branch_miss_rate",
        "load_stores", "l1d_misses"}
    assert listed(said, "Events to trust") >= {"FP_ARITH_INST_RETIRED.SCALAR_DOUBLE", "BRANCHES"}


def test_flops_that_come_out_halved_are_caught(simulate):
    machine = simulate("zen4")
    machine.put("halved_event", 3)
    said = machine("--self-test", status=1).stdout
    assert re.search(r"add-dp-128 +fp_ops +1600000 +800000  WRONG\n +RETIRED_FLOPS \(raw 0x", said)
    assert "fp_ops" in listed(said, "Metrics NOT to trust")
    assert "RETIRED_FLOPS" in listed(said, "Events in the wrong counts")
    assert "instructions" in listed(said, "Metrics to trust")


def test_a_formula_with_the_other_precisions_weights_is_caught(simulate):
    machine = simulate("sapphire-rapids")
    (machine.cwd / "slip.yaml").write_text(
        "format: cyclebook-model 1\nextends: sapphire-rapids\nformulas:\n  fp_ops_sp: >\n"
        "    FP_ARITH_INST_RETIRED.SCALAR_SINGLE + 2 * FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE\n")
    said = machine("--self-test", "--model", "slip.yaml", status=1).stdout
    assert listed(said, "Metrics NOT to trust") == {"fp_ops_sp"}


def test_each_type_of_core_is_checked(simulate):
    # The kernels are those of the real CPU, and Alder Lake has no event for AVX-512.
    has_wider = " avx512f " in Path("/proc/cpuinfo").read_text()
    said = simulate("alder-lake")("--self-test", status=1 if has_wider else 0).stdout
    widths = set(re.findall(r"(?m)^\S*?(\w+) .* WRONG$", said))
    assert widths == ({"512"} if has_wider else set())
    small, big = re.split(r"On cpu_(?:atom|core):", said)[1:]
    assert all(re.search("chain +instructions +3300000 +3300000  ok", on) for on in (small, big))
    assert "fp_ops " in big and "fp_ops " not in small  # the small core has no such event
