"""Planning and counting on simulated x86 PMUs, where every event of a core counts page faults."""
import os
import re
import shutil

import pytest

from collecting import Collector, collect_fixture  # noqa: F401
from simulating import AMD, ARM, CPUS, Cpu, planned_passes
from simulating import perf_is_allowed_fixture, simulate_fixture  # noqa: F401

pytest_plugins = ["reporting"]

WATCHDOG = "proc/sys/kernel/nmi_watchdog"
PARANOID = "proc/sys/kernel/perf_event_paranoid"
# The markers touch a few pages of their own.
FEW = 40
FIXED = {"CPU_CYCLES", "INSTRUCTIONS", "TOPDOWN.SLOTS"}


def general(events):
    return [event for event in events if event not in FIXED and "PERF_METRICS" not in event]


def near(count):
    return pytest.approx(count + FEW / 2, abs=FEW / 2)


def own_model(machine, text):
    (machine.cwd / "own.yaml").write_text("format: cyclebook-model 1\n" + text)
    return "--model", "own.yaml"


def raw_codes(*codes):
    return "-e", ",".join(f"r{code:x}" for code in codes)


@pytest.mark.parametrize("cpu, room", [
    ("skylake-sp", 3), ("icelake-sp", 7), ("sapphire-rapids", 7), ("zen4", 4)])
def test_every_event_is_counted_in_full_beside_the_watchdog(simulate, pa_collect, cpu, room):
    machine = simulate(cpu)
    machine.put(WATCHDOG, 1)
    machine("-l", "standard", machine.programs / "scripted", "+loop", "touch=300", "-loop")
    info = machine.info()
    assert info["model"] == cpu
    passes = [info[f"plan.{number + 1}"].split() for number in range(int(info["passes"]))]
    assert max(len(general(events)) for events in passes) == room
    for number, events in enumerate(passes, 1):
        whole, loop = machine.rows(number)
        assert whole["running_ns"] == whole["enabled_ns"] != "0"
        assert {event: int(loop[event]) for event in events} == dict.fromkeys(events, near(300))
        assert events[0] == "TOPDOWN.SLOTS" or "PERF_METRICS.RETIRING" not in events
    on_paper = Collector(pa_collect, machine.programs, machine.cwd)
    wanted = planned_passes(on_paper("--plan", "-l", "standard", "--model", cpu).stdout)
    assert set(sum(wanted, [])) == set(sum(passes, []))


def test_smt_and_the_watchdog_are_named_where_they_take_counters(simulate):
    machine = simulate("skylake-sp")
    machine.put(WATCHDOG, 1)
    text, crowded = machine.plan("-l", "brief")
    assert "Counters: 3 beside" in text and "With SMT off" in text and "nmi_watchdog=0" in text
    assert "sudo sysctl kernel.nmi_watchdog=0" in machine("--doctor").stdout
    machine.put(WATCHDOG, 0)
    machine.put("sys/devices/system/cpu/smt/active", 0)
    machine.add_pmu("cpu", kind="skylake 8")
    text, roomy = machine.plan("-l", "brief")
    assert "Counters: 8 beside" in text and "SMT" not in text and "watchdog" not in text
    assert 2 * len(roomy) <= len(crowded)


def test_limits_that_no_model_states_are_learnt_by_trial(simulate):
    """Ice Lake has events 0xd1 on four counters only, so eight of them take two passes."""
    machine = simulate("icelake-sp")
    codes = [mask << 8 | 0xd1 for mask in range(1, 9)]
    passes = machine.plan("--model", "generic", *raw_codes(*codes))[1]
    assert [sum(event.endswith("d1") for event in events) for events in passes] == [4, 4]


def test_a_pair_takes_two_counters_and_config1_a_register(simulate):
    machine = simulate("zen4")
    events = "".join(f"  FLOPS{n}: {{code: 0x{n}03, width: 2}}\n"
                     f"  FRONT{n}: {{code: 0x1c6, config1: {n}}}\n"
                     f"  FAR{n}: {{code: 0x1b7, config1: {n}}}\n" for n in (1, 2, 3))
    model = own_model(machine, "extends: base\ncounters: 6\nevents:\n" + events)
    assert sorted(map(len, machine.plan(*model, "-e", "FLOPS1,FLOPS2,FLOPS3")[1])) == [2, 3]
    assert sorted(map(len, machine.plan(*model, "-e", "FAR1,FAR2,FAR3")[1])) == [2, 3]
    assert len(machine.plan(*model, "-e", "FRONT1,FRONT2,FRONT3")[1]) == 3


def test_the_sides_of_a_difference_share_a_pass(simulate):
    """Three events would fit two passes of two counters, but not with each pair together."""
    machine = simulate(Cpu(CPUS["haswell"].cpuinfo, "haswell 2"))
    model = own_model(machine, """extends: base
events: {A: {code: 0x11}, B: {code: 0x12}, C: {code: 0x13}, NAMED: {about: No code.}}
metrics: {ab: {unit: count}, bc: {unit: count}, ac: {unit: count}, other: {unit: count}}
formulas: {ab: A - B, bc: B - C, ac: A - C, other: NAMED}
""")
    passes = machine.plan(*model, "-l", "detail")[1]
    assert sorted("".join(sorted(general(events))) for events in passes) == ["AB", "AC", "BC"]
    assert "has no code" in machine("--plan", *model, "-e", "NAMED", status=125).stderr


@pytest.mark.parametrize("model, counters, pair", [
    ("icelake-sp", 8, None), ("granite-rapids", 8, None), ("zen5", 5, "RETIRED_FLOPS"),
    ("neoverse-v2", 6, None)])
def test_a_plan_for_another_cpu_is_near_the_lower_bound(collect, model, counters, pair):
    """Events that are counted twice for the sake of a difference may cost up to a third more."""
    passes = planned_passes(collect("--plan", "--model", model, "-l", "detail").stdout)
    needed = set(general(sum(passes, [])))
    bound = -(-(len(needed) + (pair in needed)) // counters)
    assert bound <= len(passes) <= bound + -(-bound // 3)


def test_shares_are_read_while_the_program_runs(simulate):
    """Each reading restarts the CPU's 8-bit fractions. The program ends once it has seen two."""
    machine = simulate("icelake-sp")
    script = 'until read -r seen < "$0"; [ "${#seen}" -ge 2 ]; do :; done'
    (machine.root / "share_readings").touch()
    machine("sh", "-c", script, machine.root / "share_readings")
    assert machine.info()["plan.1"].startswith("TOPDOWN.SLOTS CPU_CYCLES")


@pytest.mark.parametrize("method", [[], ["--no-ptrace"]])
def test_a_hybrid_cpu_counts_on_both_types_and_scales_nothing(simulate, report, method):
    machine = simulate("alder-lake")
    big, small = machine.cpus[:2]
    script = (f"cpu={big} +both +big touch=300 -big cpu={small} +small touch=700 -small -both")
    machine(*method, "-e", "page-faults", machine.programs / "scripted", *script.split(),
            preexec_fn=machine.on_known_cpus)
    rows = {row["region"]: row for row in machine.rows()}
    assert all(row["running_ns"] == row["enabled_ns"] != "0" for row in rows.values())
    for region, on_big, on_small in [("big", 300, 0), ("small", 0, 700), ("both", 300, 700)]:
        row = rows[region]
        for event in ("P_CYCLES", "PERF_METRICS.RETIRING"):
            assert int(row[event]) == (near(on_big) if on_big else 0)
        for event in ("E_CYCLES", "E_TOPDOWN_RETIRING"):
            assert int(row[event]) == (near(on_small) if on_small else 0)
        for event in ("CPU_CYCLES", "INSTRUCTIONS", "page-faults"):
            assert int(row[event]) == int(row["P_CYCLES"]) + int(row["E_CYCLES"])
    instructions = report.values("run").row(region="both")["instructions"]
    assert (instructions.number, instructions.basis) == (near(1000), "measured")
    assert machine.info()["core_types"] == "cpu_atom cpu_core"


def test_hybrid_counts_that_miss_some_time_are_left_out(simulate):
    """The kernel's rules keep the small core's group from running once the trials are over."""
    machine = simulate("alder-lake")
    big, small = machine.cpus[:2]
    script = f"cpu={big} +loop burn=5 cpu={small} burn=20 -loop"
    machine("--model", "generic", *raw_codes(0x11, 0x12, 0x13, 0x14),
            "--before-pass", f"echo 1 > {machine.root / WATCHDOG}",
            machine.programs / "scripted", *script.split(), preexec_fn=machine.on_known_cpus)
    assert [row["CPU_CYCLES"] for row in machine.rows()] == ["", ""]


def test_each_group_of_one_run_counts_on_both_types_of_core(simulate):
    """The simulated groups need no turns, so each sees every fault."""
    machine = simulate("alder-lake")
    big, small = machine.cpus[:2]
    said = machine("-l", "brief", machine.programs / "scripted", f"cpu={big}", "touch=3000",
                   f"cpu={small}", "touch=7000", preexec_fn=machine.on_known_cpus).stderr
    assert "once" in said and len(machine.statuses()) > 1
    for number in machine.statuses():
        row, = machine.rows(number)
        assert 10000 <= int(row["CPU_CYCLES"]) < 10500
        assert int(row["running_ns"]) == pytest.approx(int(row["enabled_ns"]), rel=0.01)
    first, = machine.rows(1)
    assert 3000 <= int(first["P_CYCLES"]) < 3500 and 7000 <= int(first["E_CYCLES"]) < 7500


def test_a_hybrid_model_without_small_cores_counts_none_there(simulate):
    machine = simulate(Cpu(CPUS["alder-lake"].cpuinfo, "golden-cove 8"))
    machine("true")
    row, = machine.rows()
    assert row["P_CYCLES"] == row["CPU_CYCLES"] != "0"
    assert row["E_CYCLES"] == row["E_TOPDOWN_RETIRING"] == "0"


@pytest.mark.parametrize("cpu, model", [
    ("haswell", "x86-architectural"), (Cpu(AMD.format(23, 1), "zen 6"), "x86-architectural"),
    (Cpu(ARM.format(0x48, 0xd01), "arm 6"), "armv8")])
def test_an_unknown_cpu_gets_bands_from_its_architecture_and_is_told(simulate, report, cpu, model):
    machine = simulate(cpu)
    assert "no model for this CPU" in machine("true").stderr
    assert machine.info()["model"] == model
    assert int(machine.rows()[0]["INSTRUCTIONS"]) > 0
    assert {"ipc", "cycle.commit"} <= set(report.values("run").row())
    assert "no model for this CPU" in report.warnings("run")


def test_without_a_pmu_a_known_cpu_is_generic(simulate):
    machine = simulate("zen4")
    machine.add_pmu("cpu", type=99)
    text, passes = machine.plan()
    assert "Model: generic" in text and "Counters: none" in text and len(passes) == 1


def with_two_sockets(machine):
    for cpu, socket in [(0, 0), (1, 1)]:
        machine.put(f"sys/devices/system/cpu/cpu{cpu}/topology/physical_package_id", socket)
    machine.add_pmu("uncore_imc_0", type=20, cpumask="0-1")
    machine.add_pmu("uncore_imc_1", type=21, cpumask="0,1")
    machine.add_pmu("uncore_imc_free_running_0", type=22, cpumask="0,1")
    machine.add_pmu("power", type=30, cpumask="0,1")
    for name, code in [("cores", 1), ("pkg", 2), ("ram", 3)]:
        machine.add_pmu("power/events", **{f"energy-{name}": f"event=0x0{code}",
                                           f"energy-{name}.scale": f"{code}e-3"})
    machine.put(PARANOID, 0)
    return machine


def traffic_only(machine):
    return own_model(machine, "extends: icelake-sp\nlevels: {single: [mem_bytes]}\n")


# Ice Lake's codes for reads and writes, on two boxes and two sockets: see simulated_calls.c.
LINES = sum(1000 * code + box + 100 * cpu
            for code in (0x0f04, 0x3004) for box in (20, 21) for cpu in (0, 1))


def test_sockets_give_the_jobs_traffic_and_the_cores_a_regions(simulate, report):
    machine = with_two_sockets(simulate("icelake-sp"))
    machine("-l", "brief", machine.programs / "scripted", "+loop", "touch=300", "-loop")
    assert machine.info()["socket.1.ENERGY_PACKAGE"] == "2130"
    values = report.values("run")
    job = values.row()
    assert (job["mem_bytes"].number, job["mem_bytes"].basis) == (64 * LINES, "measured")
    joules = job["power_package"].number * job["time"].number
    assert joules == pytest.approx((2030 + 2130) * 2e-3)
    assert values.row(region="loop")["mem_bytes"].basis == "estimated"
    assert "other jobs" in report.warnings("run")


@pytest.mark.alone
@pytest.mark.parametrize("running, seconds, is_scaled", [(50, .3, True), (1, 0, False),
                                                         (0, .3, False)])
def test_sockets_that_take_turns_in_one_run_are_scaled(simulate, report, running, seconds,
                                                       is_scaled):
    machine = with_two_sockets(simulate("icelake-sp"))
    machine.put("socket_running", running)
    machine.passes = ("--one-run",)
    machine(*traffic_only(machine), "sleep", str(seconds))
    job = report.values("run").row()
    if is_scaled:
        assert (job["mem_bytes"].number, job["mem_bytes"].basis) == (2 * 64 * LINES, "scaled")
        assert job["coverage.MEMORY_READS"].number == 50
    else:
        assert "event.MEMORY_READS" not in job
        assert "--rerun" in report.warnings("run")


def test_one_rank_of_a_node_counts_its_sockets_under_the_users_own_launcher(simulate, report):
    machine = with_two_sockets(simulate("icelake-sp"))
    launcher = machine.cwd / "launch"
    launcher.write_text('#!/bin/sh\necho "$1" > first-word\nfor r in 0 1; do\n'
                        'PMI_RANK=$r PMI_SIZE=2 MPI_LOCALRANKID=$r "$@" || exit; done\n')
    launcher.chmod(0o755)
    machine(*traffic_only(machine), "--launcher", "./launch", "true")
    assert (machine.cwd / "first-word").read_text() == f"{machine.binary.resolve()}\n"
    assert ["socket.0.MEMORY_READS" in machine.info(rank=rank) for rank in (0, 1)] == [True, False]
    assert report.values("run").numbers()["mem_bytes"] == 64 * LINES


@pytest.mark.parametrize("file, value, variables, reason", [
    (PARANOID, 2, {}, "perf_event_paranoid=0"),
    (PARANOID, 0, {"PMI_RANK": "0", "PMI_SIZE": "2"}, "which ranks share a node"),
    ("socket_running", 50, {}, "had to share the socket's counters")])
def test_sockets_that_cannot_be_counted_leave_the_estimate(simulate, report, file, value,
                                                           variables, reason):
    machine = with_two_sockets(simulate("icelake-sp"))
    machine.put(file, value)
    settings = {**os.environ, **variables}
    said = machine("--rerun", *traffic_only(machine), "true", env=settings).stderr
    assert "MEMORY_READS" in said and reason in said
    assert not [key for key in machine.info() if key.startswith("socket.")]
    assert report.values("run").row()["mem_bytes"].basis == "estimated"
    assert reason in report.done("--format", "json", "run").stdout


def test_nodes_add_up_unless_one_lacks_the_event(report, repo, tmp_path):
    """The stored run has two nodes of two sockets."""
    shutil.copytree(repo / "fixtures/frozen/run-format-1-sockets", tmp_path / "run")
    job = report.values("run").row()
    assert (job["mem_bytes"].number, job["mem_bytes"].basis) == (2 * 64 * LINES, "measured")
    info = tmp_path / "run/pass01-rank1.info.csv"
    whole = info.read_text()
    info.write_text(re.sub(r"socket\.\d\.MEMORY_READS,.*\n", "", whole))
    assert report.values("run").row()["mem_bytes"].basis == "estimated"
    assert "MEMORY_READS is left out" in report.warnings("run")
    for key, damaged in [("socket.1.MEMORY_READS", "-5"), ("socket_scale.ENERGY_PACKAGE", "0")]:
        info.write_text(re.sub(rf"{key},.*", f"{key},{damaged}", whole))
        assert key in report.refusal("run")


def test_more_events_than_a_box_holds_take_further_passes(simulate):
    machine = simulate("zen2")
    machine.add_pmu("amd_df", type=20, cpumask="0")
    machine.put(PARANOID, 0)
    text = machine.plan("-l", "brief")[0]
    assert [line.count("DRAM_CHANNEL") for line in text.splitlines()
            if "for each socket" in line] == [4, 4]


def test_libpfm_names_events(simulate, pa_collect):
    if b"pfm_initialize" not in pa_collect.read_bytes():
        pytest.skip("pa-collect was built without libpfm4")
    machine = simulate("icelake-sp")
    icelake = {**os.environ, "LIBPFM_FORCE_PMU": "icx"}
    name = "MACHINE_CLEARS:SMC"
    machine("-e", f"{name},MEM_INST_RETIRED:ALL_LOADS:c=0", "true", env=icelake)
    info = machine.info()
    planned = " ".join(value for key, value in info.items() if key.startswith("plan.")).split()
    assert name in planned and "MEM_INST_RETIRED.ALL_LOADS" in planned  # the model's own name
    for wrong, advice in [("MISC_RETIRED:NONE", "unit masks"), (name + ":k", "--kernel")]:
        assert advice in machine("--plan", "-e", wrong, env=icelake, status=125).stderr
