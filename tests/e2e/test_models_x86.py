"""The x86 models, on made-up counts. Expected values are worked from the vendors' definitions."""
import pytest
from pytest import approx

from reporting import has_words
from test_job_report import write_pass
from test_models_arm import perf_file

pytest_plugins = ["reporting"]

G = 10 ** 9
# Every input is two seconds at 2 GHz, so 1 G cycles are half a second.
RUN = {"cycles": 4 * G, "instructions": 6 * G}
LEVEL_ONE = ["retiring", "bad_speculation", "frontend", "backend"]
WIDTHS = ["SCALAR", "128B_PACKED", "256B_PACKED", "512B_PACKED"]


@pytest.fixture
def counted(report, tmp_path):
    """The job's row for perf's output of these counts."""
    def row(counts, *options):
        return report.values(*options, perf_file(tmp_path, counts)).row()
    return row


def numbers(row, prefix, names):
    return [row[f"{prefix}.{name}"].number for name in names]


def bases(row, prefix, names):
    return {row[f"{prefix}.{name}"].basis for name in names}


def likwid_file(folder, cpu, rows):
    """Rows are an event, its counter, and a count for each CPU."""
    cpus = [f"HWThread {n}" for n in range(len(rows[0]) - 2)]
    lines = ["-" * 80, "CPU name:\tSome CPU", f"CPU type:\t{cpu}", "CPU clock:\t2.00 GHz", "-" * 80,
             f"TABLE,Group 1 Raw,MINE,{len(rows)}", ",".join(["Event", "Counter", *cpus]),
             *(",".join(map(str, row)) for row in rows),
             "TABLE,Group 1 Metric,MINE,1", ",".join(["Metric", *cpus]),
             ",".join(["Runtime (RDTSC) [s]", *["2.0000"] * len(cpus)])]
    (folder / "likwid.csv").write_text("\n".join(lines) + "\n")
    return folder / "likwid.csv"


def intel_fixed(cpus=1):
    return [("INSTR_RETIRED_ANY", "FIXC0", *[6 * G] * cpus),
            ("CPU_CLK_UNHALTED_CORE", "FIXC1", *[4 * G] * cpus)]


def run_folder(folder, model, *passes, samples=None):
    """One thread. `samples` are the shares of its time in a sampling pass."""
    times = {"thread": 0, "elapsed_ns": 2 * G, "cpu_ns": 2 * G, "kernel_ns": 0}
    for number, counts in enumerate(passes, 1):
        write_pass(folder, number, 0, [{**times, **{n: int(c) for n, c in counts.items()}}],
                   model=model)
    if samples:
        bands = ["COMMIT", "LOAD", "STORE", "EXEC_INT", "EXEC_FP", "BRANCH", "SYNC"]
        write_pass(folder, len(passes) + 1, 0, [
            {"thread": 0, "SAMPLES": 2000, "SAMPLED_NS": 2 * G,
             **{f"SAMPLED_{band}_NS": int(2 * G * samples.get(band, 0)) for band in bands}}],
            model=model, kind="sampling")
    return folder


def test_single_precision_has_its_own_weights_and_is_not_the_total(report, tmp_path):
    rows = [(f"FP_ARITH_INST_RETIRED_{width}_SINGLE", f"PMC{n}", 10 ** (5 + n))
            for n, width in enumerate(WIDTHS)]
    row = report.values(likwid_file(tmp_path, "Intel SapphireRapids processor",
                                    intel_fixed() + rows)).row()
    assert row["fp_ops_sp"].number == 1e5 + 4 * 1e6 + 8 * 1e7 + 16 * 1e8
    assert row["mflops_sp"].number == approx(1684.1 / 2)
    assert row["simd_fp_rate_sp"].number == approx(100 * 1110 / 1111)
    assert not {"fp_ops", "fp_ops_dp", "mflops", "fp_peak_ratio"} & set(row)


@pytest.mark.parametrize("model, peak", [("skylake-sp", 32), ("skylake-sp-1fma", 16),
                                         ("icelake", 16), ("granite-rapids", 32)])
def test_intel_flops_by_precision(counted, model, peak):
    counts = {f"fp_arith_inst_retired.{width}_{precision}": count
              for precision, count in [("double", G), ("single", G / 10)] for width in WIDTHS}
    row = counted({**RUN, **counts}, "--model", model)
    assert [row[name].number for name in ("fp_ops_dp", "fp_ops_sp", "fp_ops")] == approx(
        [15 * G, 2.9 * G, 17.9 * G])
    assert row["fp_peak_ratio"].number == approx(100 * 17.9 / (4 * peak))
    assert row["simd_fp_rate"].number == approx(75)


def test_flops_by_elements_but_not_from_the_event_that_skylake_sp_misdefines(counted):
    counts = {**RUN, **{f"fp_arith_inst_retired.{name}": G for name in (
        "scalar", "128b_packed_double", "4_flops", "8_flops", "512b_packed_single")}}
    assert counted(counts, "--model", "icelake-sp")["fp_ops"].number == 31 * G
    assert "fp_ops" not in counted(counts, "--model", "skylake-sp")
    assert "fp_ops" not in counted(counts)


def test_flops_lack_nothing_without_avx_512_only_where_the_cpu_has_none(counted):
    counts = {**RUN, **{f"fp_arith_inst_retired.{width}_double": G for width in WIDTHS[:3]}}
    assert counted(counts, "--model", "skylake")["fp_ops_dp"].number == 7 * G
    assert "fp_ops_dp" not in counted(counts)


def test_zen5_flops_are_not_scaled_and_likwid_s_are_doubted(report, counted, tmp_path):
    row = counted({**RUN, "r8f03": 1 * G, "raf03": 63 * G, "r4f03": 0, "r6f03": 32 * G},
                  "--model", "zen5")
    assert [row[name].number for name in ("fp_ops_dp", "fp_ops_sp", "fp_peak_ratio")] == approx(
        [64 * G, 32 * G, 75])
    path = likwid_file(tmp_path, "AMD K1A (Zen5) architecture", [
        ("RETIRED_INSTRUCTIONS", "PMC0", 6 * G), ("CPU_CLOCKS_UNHALTED", "PMC1", 4 * G),
        ("MERGE", "PMC3", 0), ("RETIRED_SSE_AVX_FLOPS_ALL_DP_SCALAR", "PMC2", G),
        ("MERGE", "PMC5", 0), ("RETIRED_SSE_AVX_FLOPS_ALL_DP_PACKED", "PMC4", 63 * G)])
    assert report.values(path).row()["mflops_dp"].number == approx(32000)
    assert has_words(report.warnings(path), "half the FP operations")


def test_earlier_zens_do_not_call_their_flops_double_precision(counted):
    row = counted({**RUN, "fp_ret_sse_avx_ops.all": 32 * G}, "--model", "zen3")
    assert [row["mflops"].number, row["fp_peak_ratio"].number] == approx([16000, 50])
    assert "mflops_dp" not in row


SKYLAKE_SLOTS = {**RUN, "uops_retired.retire_slots": 4 * G, "uops_issued.any": 4.8 * G,
                 "idq_uops_not_delivered.core": 1.6 * G, "int_misc.recovery_cycles": .2 * G}


@pytest.mark.parametrize("alone, shares, basis", [
    (None, [25, 10, 10, 55], "estimated"), (1, [25, 10, 10, 55], "measured"),
    (0, [25, 10, 10, 55], "measured"), (.25, [40, 16, 16, 28], "measured")])
def test_skylake_s_slots_depend_on_the_sibling(counted, alone, shares, basis):
    sibling = {} if alone is None else {"cpu_clk_unhalted.ref_xclk": 10 ** 8,
                                        "cpu_clk_unhalted.one_thread_active": alone * 10 ** 8}
    row = counted({**SKYLAKE_SLOTS, **sibling})
    assert numbers(row, "topdown", LEVEL_ONE) == approx(shares)
    assert bases(row, "topdown", LEVEL_ONE) == {basis}


def test_slot_shares_are_of_their_sum_with_each_generation_s_corrections(counted):
    counts = {**RUN, "slots": 20 * G, "topdown-retiring": 8.08 * G, "topdown-bad-spec": 2.02 * G,
              "topdown-fe-bound": 4.04 * G, "topdown-be-bound": 6.06 * G}
    assert numbers(counted(counts), "topdown", LEVEL_ONE) == approx([40, 10, 20, 30])
    counts.update({"int_misc.uop_dropping": .6 * G, "int_misc.clears_count": .04 * G})
    assert numbers(counted(counts), "topdown", LEVEL_ONE) == approx([40, 12, 17, 31])
    counts.update({"topdown-mem-bound": 4.04 * G, "topdown-fetch-lat": 2.02 * G,
                   "topdown-br-mispredict": 1.01 * G})
    assert numbers(counted(counts), "topdown", [
        *LEVEL_ONE, "backend.memory", "backend.core", "frontend.latency", "frontend.bandwidth",
        "bad_speculation.branch", "bad_speculation.restart"]) == approx(
            [40, 13, 17, 30, 20, 10, 7, 10, 5, 8])


def test_likwid_s_fractions_of_the_slots(report, tmp_path):
    values = report.values(likwid_file(tmp_path, "Intel Icelake SP processor", intel_fixed(2) + [
        ("TOPDOWN_SLOTS", "FIXC3", 20 * G, 5 * G), ("RETIRING", "TMA0", .4, .2),
        ("BAD_SPECULATION", "TMA1", .1, .1), ("FRONTEND_BOUND", "TMA2", .2, .2),
        ("BACKEND_BOUND", "TMA3", .3, .5)]))
    assert numbers(values.row(0, 1), "topdown", LEVEL_ONE) == approx([20, 10, 20, 50])
    assert numbers(values.row(), "topdown", LEVEL_ONE) == approx([36, 10, 20, 34])


@pytest.mark.parametrize("width", [6, 8])
def test_a_zen_s_width_follows_from_its_slots(counted, width):
    slots = 4 * G * width
    counts = {"ls_not_halted_cyc": 4 * G, "ex_ret_ops": .3 * slots,
              "de_src_op_disp.all": .35 * slots,
              "de_no_dispatch_per_slot.no_ops_from_frontend": .15 * slots,
              "de_no_dispatch_per_slot.backend_stalls": .2 * slots,
              "de_no_dispatch_per_slot.smt_contention": .3 * slots,
              "ex_no_retire.not_complete": 2 * G, "ex_no_retire.load_not_complete": 1.5 * G}
    assert numbers(counted(counts), "topdown", [
        *LEVEL_ONE, "smt", "backend.memory", "backend.core"]) == approx([30, 5, 15, 20, 30, 15, 5])
    # A sibling's uncounted slots would make 8 look like 6.
    del counts["de_no_dispatch_per_slot.smt_contention"]
    assert "topdown.retiring" not in counted(counts)


CAUSES = ["load", "store", "branch", "fetch", "exec"]
RETIRING = {f"CYCLES_RETIRING_{n}": count * G for n, count in enumerate([1.2, .8, .6, .5], 1)}
INTEL_STALLS = {"CYCLE_ACTIVITY.STALLS_TOTAL": 2.4 * G, "EXE_ACTIVITY.BOUND_ON_LOADS": 1.2 * G,
                "EXE_ACTIVITY.BOUND_ON_STORES": .2 * G, "INT_MISC.RECOVERY_CYCLES": .06 * G,
                "INT_MISC.CLEAR_RESTEER_CYCLES": .1 * G,
                "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE": .34 * G}
INTEL_LEVELS = {f"MEMORY_ACTIVITY.STALLS_{level}_MISS": count * G
                for level, count in [("L1D", 1), ("L2", .7), ("L3", .6)]}
LEVELS = ["l1", "l2", "l3", "mem"]


def test_intel_bands_are_shares_of_each_pass_s_own_cycles(report, tmp_path):
    longer = {name: 1.04 * count for name, count in {**RUN, **INTEL_LEVELS}.items()}
    row = report.values(run_folder(tmp_path / "run", "sapphire-rapids", {**RUN, **RETIRING},
                                   {**RUN, **INTEL_STALLS}, longer)).row(0, 0)
    assert numbers(row, "cycle.commit", "1234") == approx([.2, .1, .05, .25])
    assert bases(row, "cycle.commit", "1234") == {"measured"}
    assert numbers(row, "cycle", [*CAUSES, "other"]) == approx([.6, .1, .08, .12, .3, .2])
    assert numbers(row, "cycle.load", LEVELS) == approx([.1, .15, .05, .3])
    assert bases(row, "cycle", CAUSES) == {"estimated"}


def test_intel_causes_get_no_more_than_the_cycles_without_a_commit(counted):
    row = counted({**RUN, "uops_retired.cycles": 3.4 * G, **INTEL_STALLS, **INTEL_LEVELS})
    assert numbers(row, "cycle", ["commit", *CAUSES]) == approx([1.7, .3, 0, 0, 0, 0])
    assert numbers(row, "cycle.load", LEVELS) == approx([.05, .075, .025, .15])
    assert row["cycle_residual"].number == approx(0)


def test_stalls_on_full_fill_buffers_go_from_l2_to_memory(counted):
    row = counted({**RUN, **{f"cycle_activity.stalls_{name}": count * G for name, count in [
        ("mem_any", 2), ("l1d_miss", 1.8), ("l2_miss", 1), ("l3_miss", .8)]},
        "mem_load_retired.l2_hit": 1e6, "mem_load_retired.fb_hit": 2e6,
        "mem_load_retired.l1_miss": 2e6, "l1d_pend_miss.fb_full_periods": 6e6},
        "--model", "icelake-sp")
    assert numbers(row, "cycle.load", LEVELS) == approx([.1, .1, .1, .7])


ZEN_STALLS = {**RUN, "EX_NO_RETIRE.ALL": 3 * G, "EX_NO_RETIRE.NOT_COMPLETE": 2.2 * G,
              "EX_NO_RETIRE.LOAD_NOT_COMPLETE": 1.6 * G, "EX_NO_RETIRE.EMPTY": .6 * G,
              "STORE_QUEUE_FULL": 0}
SAMPLES = {"COMMIT": .2, "LOAD": .4, "EXEC_FP": .3, "EXEC_INT": .1}


def test_zen4_counts_its_bands_and_samples_split_only_the_operation_wait(report, tmp_path):
    row = report.values(run_folder(tmp_path / "run", "zen4", ZEN_STALLS, samples=SAMPLES)).row(0, 0)
    names = ["commit", "load", "exec", "fetch"]
    assert numbers(row, "cycle", [*names, "other"]) == approx([.5, .8, .3, .3, .1])
    assert bases(row, "cycle", names) == {"measured"}
    assert numbers(row, "cycle.exec", ["int", "fp"]) == approx([.075, .225])
    assert bases(row, "cycle.exec", ["int", "fp"]) == {"estimated"}


def test_zen4_s_stores_and_cache_levels_are_estimates(counted):
    row = counted({**ZEN_STALLS, "STORE_QUEUE_FULL": .4 * G, "ls_any_fills_from_sys.all": 3e7,
                   "ls_dmnd_fills_from_sys.local_l2": 1e7, "ls_dmnd_fills_from_sys.local_ccx": 2e6,
                   "rdc43": 1e6}, "--model", "zen4")
    assert numbers(row, "cycle", ["store", "fetch"]) == approx([.2, .1])
    assert numbers(row, "cycle.load", [*LEVELS, "other"]) == approx([0, .07, .05, .2, .48])
    assert bases(row, "cycle", ["store", "fetch", "load.l2"]) == {"estimated"}


def test_zen3_s_samples_name_the_causes_within_the_counted_stalls(report, tmp_path):
    row = report.values(run_folder(tmp_path / "run", "zen3", {**RUN, "CYCLES_RETIRING_1": 2.4 * G},
                                   samples=SAMPLES)).row(0, 0)
    assert numbers(row, "cycle", ["commit", "load", "exec.fp", "exec.int"]) == approx(
        [1.2, .4, .3, .1])
    assert (row["cycle.commit"].basis, row["cycle.load"].basis) == ("measured", "estimated")


def test_a_thread_that_spins_much_gets_its_bands_from_samples(report, tmp_path):
    row = report.values(run_folder(tmp_path / "run", "zen4", ZEN_STALLS,
                                   samples={"SYNC": .5, "LOAD": .45, "COMMIT": .05})).row(0, 0)
    assert numbers(row, "cycle", ["sync", "load", "commit", "exec"]) == approx([1, .9, .1, 0])
    assert "cycle.fetch" not in row


@pytest.mark.parametrize("model", ["zen3", "zen5", "skylake", "sapphire-rapids", "meteor-lake"])
def test_without_counters_a_model_gives_all_that_the_generic_one_does(report, tmp_path, model):
    run = run_folder(tmp_path / "run", model, {}, samples={**SAMPLES, "LOAD": .2, "STORE": .05,
                                                           "BRANCH": .05, "SYNC": .1})
    mix = ("LOAD_SIMD LOAD_GATHER LOAD_BROADCAST LOAD_FP LOAD_INT STORE_SIMD STORE_SCATTER STORE_FP"
           " STORE_INT FMA_SIMD FMA_SCALAR FP_SIMD FP_SCALAR BRANCH").split()
    exact = [*(f"EXACT_MIX_{name}" for name in mix), "EXACT_FP_OPS", "EXACT_FP_OPS_DP",
             "EXACT_FP_OPS_SP", "EXACT_LOAD_STORES", "SIM_L1I_MISSES", "SIM_L1D_MISSES",
             "SIM_LLC_MISSES", "SIM_BRANCH_MISSES", "SIM_L2_MISSES", "SIM_LLC_WRITE_BACKS",
             "EXACT_FP_IDLE_OPS"]
    write_pass(run, 3, 0, [{"thread": 0, "EXACT_INSTRUCTIONS": G,
                            **{name: 10 ** 6 * n for n, name in enumerate(exact, 1)}}],
               model=model, kind="exact")
    peak = ["--set", "mem_peak_gbs=50", run]
    generic, own = report.values("--model", "generic", *peak).row(), report.values(*peak).row()
    assert {"cycle.exec.fp", "mflops", "mix.load", "l1d_miss_rate", "mem_busy"} <= set(generic)
    assert {name: (own[name].number, own[name].basis) for name in generic} == {
        name: (approx(value.number), value.basis) for name, value in generic.items()}


def test_a_thread_on_both_kinds_of_core(report, tmp_path):
    """The second pass ran longer on the E-cores than the first, which gives the weights."""
    run = run_folder(
        tmp_path / "run", "alder-lake",
        {**RUN, "P_CYCLES": 3 * G, "E_CYCLES": G, "CYCLES_RETIRING_1": 1.8 * G,
         "E_CYCLES_RETIRING_1": .2 * G, "EXE_ACTIVITY.BOUND_ON_LOADS": .6 * G,
         "TOPDOWN.SLOTS": 18 * G, "PERF_METRICS.RETIRING": 9 * G, "PERF_METRICS.BAD_SPECULATION": 0,
         "PERF_METRICS.FRONTEND_BOUND": 0, "PERF_METRICS.BACKEND_BOUND": 9 * G,
         "E_TOPDOWN_RETIRING": .5 * G, "E_TOPDOWN_FE_BOUND": G, "E_TOPDOWN_BE_BOUND": 2.5 * G,
         **{f"FP_ARITH_INST_RETIRED.{width}_DOUBLE": G for width in WIDTHS[:3]}},
        {**RUN, "P_CYCLES": 2 * G, "E_CYCLES": 2 * G, "E_LOAD_BLOCKS_RETIRE": 1.2 * G})
    row = report.values(run).row(0, 0)
    assert row["e_core_share"].number == approx(25)
    assert numbers(row, "cycle", ["commit", "load"]) == approx([1, .6])
    assert numbers(row, "topdown", LEVEL_ONE) == approx([40, 5, 5, 50])
    assert "fp_ops_dp" not in row
    assert has_words(report.warnings(run), "E-cores", "taskset")


def test_a_hybrid_cpu_counts_flops_where_the_thread_stayed_on_p_cores(counted):
    counts = {**RUN, **{f"fp_arith_inst_retired.{width}_double": G for width in WIDTHS[:3]}}
    row = counted({f"cpu_core/{name}/": count for name, count in counts.items()})
    assert (row["fp_ops_dp"].number, row["fp_ops_dp"].basis) == (7 * G, "measured")


def test_memory_traffic_and_power_of_two_sockets(report, tmp_path):
    path = likwid_file(tmp_path, "Intel Skylake SP processor", intel_fixed(3) + [
        ("PWR_PKG_ENERGY", "PWR0", 300.5, 0, 99.5), ("PWR_DRAM_ENERGY", "PWR3", 40.5, 0, 19.5),
        *((f"CAS_COUNT_{way}", f"MBOX{box}C{n}", count, 0, count) for box in range(2)
          for n, (way, count) in enumerate([("RD", 3 * G // 4), ("WR", G // 4)]))])
    row = report.values(path).row()
    assert [row[name].number for name in ("mem_throughput", "traffic.mem_write", "mem_busy",
                                          "power_package", "power_mem")] == approx(
        [128, 32, 50, 200, 30])
    assert row["mem_throughput"].basis == "measured"
    assert report.values("--set", "mem_peak_gbs=80", path).row()["mem_busy"].number == approx(80)


def test_a_whole_machine_s_traffic_has_no_peak_and_the_core_s_is_an_estimate(counted):
    row = counted({**RUN, "unc_m_cas_count.rd": G, "unc_m_cas_count.wr": 0},
                  "--model", "icelake-sp")
    assert row["mem_bytes"].number == 64 * G and "mem_busy" not in row
    row = counted({**RUN, "ocr.reads_to_core.dram": G, "ocr.write_estimate.memory": G / 2},
                  "--model", "icelake-sp")
    assert (row["mem_bytes"].number, row["mem_bytes"].basis) == (96 * G, "estimated")
    assert "mem_busy" not in row


def test_zen_cache_figures_and_the_channels_busy_rate(counted):
    row = counted({**RUN, "ls_dispatch.all": 2 * G, "ls_any_fills_from_sys.all": 1e8,
                   "ls_dmnd_fills_from_sys.all": 2e7, "ls_hw_pf_dc_fills.all": 7e7,
                   "ls_sw_pf_dc_fills.all": 1e7, "l2_cache_req_stat.ic_dc_miss_in_l2": 1e7,
                   "l2_pf_miss_l2_hit_l3.all": 1e7, "l2_pf_miss_l2_l3.all": 2e7,
                   "ls_l1_d_tlb_miss.all": 2e7, "ls_l1_d_tlb_miss.all_l2_miss": 2e6,
                   "umc_mem_clk": 10 * G, "umc_data_slot_clks.all": 12 * G}, "--model", "zen4")
    expected = {"l1d_miss_rate": 5, "l1d_miss_demand": 20, "l1d_miss_hwpf": 70, "l2_miss_rate": 2,
                "l2_miss_demand": 25, "l1_dtlb_miss_rate": 1, "l2_dtlb_miss_rate": .1,
                "l2_busy": 5, "mem_busy": 60}
    assert {name: row[name].number for name in expected} == approx(expected)


def test_an_older_cpu_stays_generic_though_its_events_have_a_family_s_names(report, tmp_path):
    rows = intel_fixed() + [("L1D_REPLACEMENT", "PMC0", G)]
    path = likwid_file(tmp_path, "Intel Xeon Haswell EN/EP/EX processor", rows)
    assert has_words(report.warnings(path), "generic model")
