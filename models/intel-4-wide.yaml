format: cyclebook-model 1
# Skylake's core, in client and server CPUs.
extends: intel-core
abstract: true
title: Intel core with 4 slots a cycle
verified: >
  The events show only the family, so there are no peaks; --model names the CPU.
  Its top-down view agrees with LIKWID's on a run from real hardware, and with toplev's formulas.
detect:
  - {events: UOPS_RETIRED.RETIRE_SLOTS IDQ_UOPS_NOT_DELIVERED.CORE}
  - {events: CYCLE_ACTIVITY_STALLS_LDM_PENDING CYCLE_ACTIVITY_STALLS_TOTAL}
counters: 4
counters_without_smt: 8

events:
  CYCLES_RETIRING_1: {aliases: ["uops_retired.retire_slots,cmask=1", UOPS_RETIRED_USED_CYCLES]}
  CYCLES_RETIRING_2: {aliases: ["uops_retired.retire_slots,cmask=2"]}
  CYCLES_RETIRING_3: {aliases: ["uops_retired.retire_slots,cmask=3"]}
  CYCLES_RETIRING_4: {aliases: ["uops_retired.retire_slots,cmask=4"]}
  UOPS_RETIRED.SLOTS: {aliases: [uops_retired.retire_slots, UOPS_RETIRED_RETIRE_SLOTS]}
  UOPS_ISSUED.ANY: {code: 0x010e, about: "Micro-operations sent to the back end, on the right path or not."}
  CPU_CLK_UNHALTED.REF_XCLK: {code: 0x013c, aliases: [CPU_CLOCK_UNHALTED_REF_XCLK], about: Ticks of the crystal while the thread ran.}
  CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE:
    {code: 0x023c, aliases: [CPU_CLOCK_UNHALTED_ONE_THREAD_ACTIVE], about: Ticks of the crystal while the thread had its core to itself.}
  CPU_CLK_UNHALTED.THREAD_ANY: {aliases: [CPU_CLK_UNHALTED.THREAD_P_ANY], about: Cycles in which either of the core's threads ran.}
  INT_MISC.RECOVERY_CYCLES_ANY: {about: Cycles in which the core recovered from a flush of either thread.}
  CYCLE_ACTIVITY.STALLS_MEM_ANY: {counters: [0, 1, 2, 3], aliases: [CYCLE_ACTIVITY_STALLS_LDM_PENDING]}
  CYCLE_ACTIVITY.STALLS_L1D_MISS: {aliases: [CYCLE_ACTIVITY_STALLS_L1D_PENDING]}
  CYCLE_ACTIVITY.STALLS_L2_MISS: {aliases: [CYCLE_ACTIVITY_STALLS_L2_PENDING]}
  CYCLE_ACTIVITY.STALLS_L3_MISS: {aliases: [CYCLE_ACTIVITY_STALLS_L3_PENDING]}
  CYCLE_ACTIVITY.STALLS_TOTAL: {aliases: [CYCLE_ACTIVITY_CYCLES_NO_EXECUTE]}
  EXE_ACTIVITY.BOUND_ON_STORES: {code: 0x40a6}
  IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE: {code: 0x0400019c}
  FILL_BUFFERS_FULL: {code: 0x01000248, aliases: ["l1d_pend_miss.fb_full,cmask=1"]}
  ARITH.DIVIDER_ACTIVE: {code: 0x01000114}
  DTLB_LOAD_MISSES.MISS_CAUSES_A_WALK: {aliases: [DTLB_LOAD_MISSES_CAUSES_A_WALK], about: "Page walks begun for loads, finished or not."}
  DTLB_STORE_MISSES.MISS_CAUSES_A_WALK: {aliases: [DTLB_STORE_MISSES_CAUSES_A_WALK], about: "Page walks begun for stores, finished or not."}

moved_by:
  UOPS_ISSUED.ANY: chain
  CPU_CLK_UNHALTED.REF_XCLK: chain

formulas:
  # A thread has all four slots while its sibling is halted, and two otherwise. A count of 0 is taken as SMT being off,
  # unless it is known to be on.
  # Without these events the sibling is assumed to be idle.
  alone: min(1, CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE / CPU_CLK_UNHALTED.REF_XCLK)
  own_width: if(alone > 0 or smt, 2 + 2 * alone, 4)
  slots_per_cycle: either(own_width, 2 * CPU_CLK_UNHALTED.THREAD_ANY / beside(CPU_CYCLES, CPU_CLK_UNHALTED.THREAD_ANY), estimate(4))
  slot_percent: 100 / slots_per_cycle
  threads_on_core: either(4 / own_width, cpu_ns / core_ns)
  core_recovering: either(recovering, INT_MISC.RECOVERY_CYCLES_ANY / 2 / beside(CPU_CYCLES, INT_MISC.RECOVERY_CYCLES_ANY))
  speculating: slot_percent * (UOPS_ISSUED.ANY / beside(CPU_CYCLES, UOPS_ISSUED.ANY) + 4 * core_recovering)
  topdown.retiring: slot_percent * UOPS_RETIRED.SLOTS / beside(CPU_CYCLES, UOPS_RETIRED.SLOTS)
  topdown.frontend: slot_percent * IDQ_UOPS_NOT_DELIVERED.CORE / beside(CPU_CYCLES, IDQ_UOPS_NOT_DELIVERED.CORE)
  topdown.bad_speculation: max(0, speculating - topdown.retiring)
  topdown.backend: max(0, 100 - topdown.frontend - speculating)
  topdown.frontend.latency: min(topdown.frontend, slot_percent * 4 * starved)
  page_walks: >
    either(DTLB_LOAD_MISSES.WALK_COMPLETED + DTLB_STORE_MISSES.WALK_COMPLETED,
    estimate(DTLB_LOAD_MISSES.MISS_CAUSES_A_WALK + DTLB_STORE_MISSES.MISS_CAUSES_A_WALK))

cautions:
  sibling_unknown:
    when: has(topdown.retiring) and (threads > 1 or processes > 1 or merged) and lacks(alone, CPU_CLK_UNHALTED.THREAD_ANY)
    says: the top-down view takes each core's other SMT thread to be idle; where both ran, the back end's share is too high and the others too low

levels:
  single: [ipc, mflops_dp, simd_fp_rate_dp]

likwid_groups: {CYCLE_STALLS: [cycle.load]}
