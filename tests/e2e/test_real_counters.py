"""Faults of real PMUs, on simulated ones: filtered events, a dead counter, an old kernel, SMT."""
import os
import re
import shutil

import pytest
from pytest import approx

from simulating import ARM, CPUS, INTEL, Cpu
from simulating import perf_is_allowed_fixture, simulate_fixture  # noqa: F401
from test_collect_plan import PARANOID, general
from test_job_report import write_pass
from test_models_arm import COUNTS, perf_file
from test_models_x86 import run_folder

pytest_plugins = ["reporting"]

G = 10 ** 9
DEAD = "read zero on code that must move them"
LEVEL_ONE = [f"topdown.{name}" for name in ("retiring", "bad_speculation", "frontend", "backend")]


def planned(machine, *words):
    return set(sum(machine.plan("-l", "standard", *words)[1], []))


@pytest.mark.parametrize("cpu", ["skylake-sp", "icelake-sp", "sapphire-rapids", "zen2", "zen4"])
def test_no_sound_event_is_called_dead(simulate, cpu):
    """Here an event moves only on the kernels that its vendor's description calls for."""
    machine = simulate(cpu)
    machine.put("kernels_only", 1)
    assert "read zero" not in machine("--plan", "-l", "detail").stderr


def test_filtered_cache_events_are_absent_and_the_others_stay(simulate, report):
    machine = simulate("sapphire-rapids")
    machine.put("filter", "2e 2a")
    said = machine("--rerun", "-l", "brief", "-e", "LONGEST_LAT_CACHE.MISS", "true").stderr
    assert re.search(f"{DEAD}.*LONGEST_LAT_CACHE.MISS", said)
    assert "LONGEST_LAT_CACHE.MISS is not counted" in said
    row = report.values("run").row()
    assert "fp_ops" in row and "cycle.load" in row
    assert not {"llc_misses", "mem_bytes", "event.LONGEST_LAT_CACHE.MISS"} & set(row)
    assert DEAD in report.warnings("run")
    listed = machine("--list").stdout
    assert "L1D.REPLACEMENT" in listed and "LONGEST_LAT_CACHE.MISS" not in listed


def test_an_event_that_no_kernel_must_move_is_counted_but_its_zero_is_doubted(simulate, report):
    machine = simulate("zen4")
    machine.put("filter", "ae")
    assert DEAD not in machine("--rerun", "-l", "brief", "true").stderr
    assert report.values("run").row()["event.STORE_QUEUE_FULL"].number == 0
    shutil.rmtree(machine.folder)
    machine.put("filter", "ae d6")
    machine("--rerun", "-l", "brief", "true")
    assert "EX_NO_RETIRE.EMPTY" in machine.info()["doubted_events"].split()
    row = report.values("run").row()
    assert "topdown.frontend" in row and "cycle.fetch" not in row


def test_a_pmu_with_few_events_left_makes_way_for_the_estimates(simulate):
    machine = simulate("zen4")
    machine.put("filter", "!76 c0 c2 c3")
    machine.passes = ()
    assert "Counters: none; most of this machine's events read zero" in machine(
        "--plan", "--one-run").stdout
    assert "RETIRED_FLOPS (raw 0x1f03) counted 0" in machine("--self-test", status=1).stdout
    events = planned(machine, "--rerun")
    assert {"INSTRUCTIONS", "BRANCH_MISSES"} <= events
    assert not {"EX_NO_RETIRE.ALL", "CYCLES_RETIRING_1", "RETIRED_FLOPS"} & events
    trusting = machine("--plan", "--one-run", env={**os.environ, "CYCLEBOOK_TRUST_EVENTS": "1"})
    assert "RETIRED_FLOPS" in trusting.stdout


@pytest.mark.parametrize("cpu, live, room", [("zen4", 5, 4), ("icelake-sp", 7, 7)])
def test_no_event_is_put_on_a_dead_counter(simulate, cpu, live, room):
    machine = simulate(cpu)
    machine.put("live_counters", live)
    assert "each group has 1 counter less" in machine("--rerun", "-l", "brief", "true").stderr
    info = machine.info()
    passes = [info[f"plan.{number}"].split() for number in sorted(machine.statuses())]
    assert max(len(general(events)) for events in passes) == room
    for number, events in enumerate(passes, 1):
        row, = machine.rows(number)
        assert all(int(row[event]) > 0 for event in events), row


def test_an_old_kernel_gets_no_event_that_needs_a_certain_counter(simulate):
    machine = simulate(Cpu(INTEL.format(173), "unknown 8"))
    choosy = {"L1D.REPLACEMENT", "MEMORY_ACTIVITY.STALLS_L3_MISS", "OCR.READS_TO_CORE.DRAM"}
    assert choosy <= planned(machine)
    machine.add_pmu("cpu/caps", pmu_name="generic_arch_v5+")
    assert "is older than this CPU" in machine("--plan").stderr
    events = planned(machine)
    assert not choosy & events and not [name for name in events if "ALL_STORES" in name]
    assert {"FP_ARITH_INST_RETIRED.4_FLOPS", "TOPDOWN.SLOTS_P", "CYCLES_RETIRING_1"} <= events


def test_an_old_kernel_that_sees_one_type_of_core_gets_the_events_of_both(simulate):
    machine = simulate(Cpu(CPUS["alder-lake"].cpuinfo, "unknown 6"))
    machine.add_pmu("cpu/caps", pmu_name="generic_arch_v2+")
    assert "Model: x86-architectural" in machine.plan()[0]
    assert "types of core" in machine("--model", "alder-lake", "true", status=125).stderr


def test_an_old_kernel_that_does_not_pair_counters_counts_no_flops(simulate):
    said = simulate(Cpu(CPUS["zen2"].cpuinfo, "zen-unpaired 6"))("--plan")
    assert "is older than this CPU" in said.stderr
    assert "CYCLES_RETIRING_1" in said.stdout and "RETIRED_FLOPS" not in said.stdout


@pytest.mark.parametrize("sibling_ticks, share", [(1000, .5), (400, 1 / 1.4), (0, 1)])
def test_a_busy_sibling_takes_its_part_of_the_core(simulate, sibling_ticks, share):
    """The program itself moves the made-up CPUs' clocks on."""
    def stat(ticks, busy):
        return "cpu  0 0 0 0 0\n" + "".join(
            f"cpu{number} {own} 0 0 {ticks - own} 0 0 0 0\n"
            for number, own in [(cpu, ticks), (cpu + 1, busy)]) + "intr 0"

    machine = simulate("zen4")
    cpu = machine.cpus[0]
    for number in (cpu, cpu + 1):
        machine.put(f"sys/devices/system/cpu/cpu{number}/topology/thread_siblings_list",
                    f"{cpu}-{cpu + 1}")
    machine.put("proc/stat", stat(0, 0))
    machine.put("later", stat(1000, sibling_ticks))
    machine("mv", machine.root / "later", machine.root / "proc/stat",
            preexec_fn=lambda: os.sched_setaffinity(0, [cpu]))
    row, = machine.rows()
    assert int(row["core_ns"]) == approx(share * int(row["cpu_ns"]), abs=1)


def threads_on_one_core(folder, model, count, own, shared):
    """Two seconds at 2 GHz. Each thread has the counts of `own`, and its part of `shared`."""
    write_pass(folder, 1, 0, [
        {"thread": thread, "elapsed_ns": 2 * G, "cpu_ns": 2 * G, "kernel_ns": 0,
         "CPU_CYCLES": 4 * G, "INSTRUCTIONS": 12 * G // count, **own,
         **{name: int(total / count) for name, total in shared.items()}}
        for thread in range(count)], model=model, smt=1)
    return folder


# 90% of 32 operations a cycle, and of the loads.
INTEL_WORK = {f"FP_ARITH_INST_RETIRED.{width}_{precision}": 0 for precision in ("DOUBLE", "SINGLE")
              for width in ("SCALAR", "128B_PACKED", "256B_PACKED", "512B_PACKED")} | {
    "FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE": 14.4 * G, "MEM_INST_RETIRED.ALL_STORES": 0}


@pytest.mark.parametrize("model, own, shared, basis", [
    ("sapphire-rapids", {}, {**INTEL_WORK, "MEM_INST_RETIRED.ALL_LOADS": 10.8 * G,
                             "TOPDOWN.SLOTS": 24 * G}, "measured"),
    ("skylake-sp", {"CPU_CLK_UNHALTED.REF_XCLK": 5 * 10**7,
                    "CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE": 0},
     {**INTEL_WORK, "MEM_INST_RETIRED.ALL_LOADS": 7.2 * G}, "measured"),
    ("zen4", {}, {"RETIRED_FLOPS": 57.6 * G, "LS_DISPATCH.LD_DISPATCH": 10.8 * G,
                  "LS_DISPATCH.STORE_DISPATCH": 0, "core_ns": 2 * G}, "estimated")])
def test_two_threads_of_a_core_share_its_peak(report, tmp_path, model, own, shared, basis):
    threads_on_one_core(tmp_path / "run", model, 2, own, shared)
    row = report.values("run").row()
    assert (row["fp_peak_ratio"].number, row["fp_peak_ratio"].basis) == (approx(90), basis)
    assert row["peak_mflops"].number == approx(row["mflops"].number / .9)
    assert row["l1_busy"].number == approx(90)
    done = report.done("--format", "csv", "--table", "findings", "run")
    assert "near their peak" in done.stdout and "SMT siblings" in done.stderr


def test_one_thread_beside_other_work_is_held_against_the_whole_core(report, tmp_path):
    threads_on_one_core(tmp_path / "run", "zen4", 1, {"core_ns": G}, {"RETIRED_FLOPS": 32 * G})
    ratio = report.values("run").row()["fp_peak_ratio"]
    assert (ratio.number, ratio.basis) == (approx(50), "measured")


@pytest.mark.parametrize("retiring, warns", [(.98, True), (.1, False)])
def test_counters_that_contradict_the_samples_are_named(report, tmp_path, retiring, warns):
    run_folder(tmp_path / "run", "zen3",
               {"CPU_CYCLES": 4 * G, "CYCLES_RETIRING_1": retiring * 4 * G},
               samples={"COMMIT": .04, "LOAD": .96})
    assert ("disagree widely" in report.warnings("run")) == warns


def test_a_stored_zero_that_no_working_counter_gives_is_no_band(report, tmp_path):
    zeros = {**dict.fromkeys(COUNTS, 0), "cycles": 4 * G, "instructions": .16 * G}
    assert "cycle.commit" not in report.values(perf_file(tmp_path, zeros)).row()


@pytest.mark.parametrize("cpu, model", [
    (Cpu(ARM.format(0x41, 0xd84), "arm 6"), "neoverse-v3"),
    (Cpu(ARM.format(0xc0, 0xac3), "arm 6"), "ampereone"),
    (Cpu(INTEL.format(175), "crestmont 8"), "sierra-forest"),
    (Cpu(INTEL.format(189), "golden-cove 10", "skymont 8"), "lunar-lake")])
def test_a_new_cpu_is_counted(simulate, report, cpu, model):
    machine = simulate(cpu)
    machine("-l", "brief", "--rerun", "true", preexec_fn=machine.on_known_cpus)
    assert machine.info()["model"] == model
    assert {"cycle.commit", "cycle.load", "cycle.fetch", *LEVEL_ONE} <= set(
        report.values("run").row())


def test_graces_fabric_gives_its_memory_traffic(simulate, report):
    machine = simulate(Cpu(ARM.format(0x41, 0xd4f), "arm 6"))
    machine.add_pmu("nvidia_scf_pmu_0", type=20, cpumask=0)
    machine.put(PARANOID, 0)
    machine("-l", "brief", "true")
    # The driver's codes for cmem_rd_data and cmem_wr_total_bytes: see simulated_calls.c.
    traffic = report.values("run").row()["mem_bytes"]
    assert (traffic.number, traffic.basis) == (32 * (1000 * 0x1a5 + 20) + 1000 * 0x1db + 20,
                                               "measured")


# Worked from the vendors' formulas, over 4 G cycles.
@pytest.mark.parametrize("model, counts, expected", [
    ("neoverse-v3", {**COUNTS, "stall_frontend_flush": .2 * G},
     dict(zip(LEVEL_ONE, (59.0625, 13.4375, 7.5, 20)), fp_peak_ratio=6.25)),
    ("neoverse-n3", {**COUNTS, "stall_frontend_flush": .2 * G},
     dict(zip(LEVEL_ONE, (30.625, 9.375, 20, 40)), fp_peak_ratio=12.5)),
    ("ampereone", {**COUNTS, "stall_slot_backend": 6.4 * G, "stall_slot_frontend": 4.8 * G,
                   "stall_frontend": 1 * G},
     {**dict(zip(LEVEL_ONE, (43.75, 6.25, 10, 40))), "stall.frontend": 5, "cycle.load": .5}),
    ("sierra-forest", {"cycles": 4 * G, "topdown_retiring.all_p": 6 * G, "r010000c2": 2 * G,
                       "topdown_bad_speculation.all_p": 1.2 * G, "topdown_fe_bound.all_p": 2.4 * G,
                       "topdown_be_bound.all_p": 14.4 * G, "ld_head.any_at_ret": 1 * G,
                       "fp_flops_retired.fp64": 8 * G, "fp_flops_retired.fp32": 0},
     {**dict(zip(LEVEL_ONE, (25, 5, 10, 60))), "fp_peak_ratio": 25, "cycle.load": .5}),
    ("arrow-lake", {"cpu_atom/cycles/": 4 * G, "cpu_atom/topdown_retiring.all_p/": 8 * G,
                    "cpu_atom/topdown_bad_speculation.all_p/": 1.6 * G,
                    "cpu_atom/topdown_fe_bound.all_p/": 3.2 * G,
                    "cpu_atom/topdown_be_bound.all_p/": 19.2 * G,
                    "cpu_atom/fp_flops_retired.fp64/": 16 * G,
                    "cpu_atom/fp_flops_retired.fp32/": 0},
     dict(zip(LEVEL_ONE, (25, 5, 10, 60)), fp_peak_ratio=25)),
    ("lunar-lake", {"cpu_core/cycles/": 4 * G, "cpu_core/exe_activity.bound_on_loads/": 2 * G,
                    "cpu_core/memory_stalls.l2/": .2 * G, "cpu_core/memory_stalls.l3/": .4 * G,
                    "cpu_core/memory_stalls.mem/": 1 * G},
     {"cycle.load.l1": .2, "cycle.load.l2": .1, "cycle.load.l3": .2, "cycle.load.mem": .5})])
def test_the_new_cpus_follow_their_vendors_formulas(report, tmp_path, model, counts, expected):
    numbers = report.values("--model", model, perf_file(tmp_path, counts)).numbers()
    assert {name: numbers.get(name) for name in expected} == approx(expected)


def test_time_on_a_third_kind_of_core_leaves_no_partial_count(report, tmp_path):
    path = perf_file(tmp_path, {
        "cpu_atom/cycles/": 2 * G, "cpu_core/cycles/": 0, "cpu_lowpower/cycles/": 2 * G,
        "cpu_atom/fp_flops_retired.fp64/": 16 * G, "cpu_atom/fp_flops_retired.fp32/": 0})
    assert "fp_ops" not in report.values("--model", "arrow-lake", path).row()
    assert "low-power cores" in report.warnings("--model", "arrow-lake", path)
