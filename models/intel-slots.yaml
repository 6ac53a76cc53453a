format: cyclebook-model 1
# Cores that count their own top-down shares. The codes are Ice Lake's.
extends: intel-core
abstract: true
title: Intel core, Ice Lake or later
verified: >
  The events show only the family, so there are no peaks; --model names the CPU.
  Its top-down view and rates agree with perf and LIKWID on runs from real hardware.
detect:
  - {events: slots topdown-retiring}
  - {events: TOPDOWN.SLOTS topdown-retiring}
  - {events: TOPDOWN.SLOTS INSTR_RETIRED_ANY}
  - {events: TOPDOWN.SLOTS_P TOPDOWN.BACKEND_BOUND_SLOTS}
counters: 8

events:
  TOPDOWN.SLOTS: {code: 0x0400, fixed: 3, counters: [], aliases: [slots], about: "Issue slots that were the thread's, used or not."}
  PERF_METRICS.RETIRING: {code: 0x8000, leader: TOPDOWN.SLOTS, counters: [], aliases: [topdown-retiring, RETIRING], about: Slots that retired.}
  PERF_METRICS.BAD_SPECULATION: {code: 0x8100, leader: TOPDOWN.SLOTS, counters: [], aliases: [topdown-bad-spec, BAD_SPECULATION], about: Slots lost to flushes.}
  PERF_METRICS.FRONTEND_BOUND: {code: 0x8200, leader: TOPDOWN.SLOTS, counters: [], aliases: [topdown-fe-bound, FRONTEND_BOUND], about: Slots that the front end left empty.}
  PERF_METRICS.BACKEND_BOUND: {code: 0x8300, leader: TOPDOWN.SLOTS, counters: [], aliases: [topdown-be-bound, BACKEND_BOUND], about: Slots for which the back end had no room.}
  TOPDOWN.SLOTS_P: {code: 0x01a4, about: "TOPDOWN.SLOTS on a programmable counter, for virtual machines that lack the fixed one."}
  TOPDOWN.BACKEND_BOUND_SLOTS: {code: 0x02a4, about: "Slots for which the back end had no room, on a programmable counter."}
  INT_MISC.UOP_DROPPING: {code: 0x100d, about: Slots that count as the front end's though a flush emptied them.}
  INT_MISC.CLEARS_COUNT: {code: 0x0104010d, aliases: ["int_misc.recovery_cycles,cmask=1,edge=1"], about: Flushes of either kind.}
  EXE_ACTIVITY.BOUND_ON_STORES: {code: 0x020040a6}
  IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE: {code: 0x0500019c}
  ARITH.DIVIDER_ACTIVE: {code: 0x01000914}
  FILL_BUFFERS_FULL: {code: 0x01040248, counters: [0, 1, 2, 3], aliases: [l1d_pend_miss.fb_full_periods, L1D_PEND_MISS_FB_FULL_PERIODS]}
  FP_ARITH_8_ELEMENTS: {aliases: [r60c7, fp_arith_inst_retired.8_flops]}

  CYCLE_ACTIVITY.STALLS_L1D_MISS: &first_four {counters: [0, 1, 2, 3]}
  CYCLE_ACTIVITY.STALLS_L2_MISS: *first_four
  CYCLE_ACTIVITY.STALLS_L3_MISS: *first_four
  L1D.REPLACEMENT: *first_four
  L2_LINES_IN.ALL: *first_four
  L2_RQSTS.ALL_DEMAND_MISS: *first_four
  L2_RQSTS.ALL_CODE_RD: *first_four
  DTLB_LOAD_MISSES.STLB_HIT: *first_four
  DTLB_STORE_MISSES.STLB_HIT: *first_four
  DTLB_LOAD_MISSES.WALK_COMPLETED: *first_four
  DTLB_STORE_MISSES.WALK_COMPLETED: *first_four

moved_by:
  "TOPDOWN.SLOTS*": chain
  PERF_METRICS.RETIRING: load-store
  PERF_METRICS.BACKEND_BOUND: cold-chase
  TOPDOWN.BACKEND_BOUND_SLOTS: cold-chase

formulas:
  # The core keeps each share in 8 bits, so they are divided by their sum and not by the slots.
  share_sum: PERF_METRICS.RETIRING + PERF_METRICS.BAD_SPECULATION + PERF_METRICS.FRONTEND_BOUND + PERF_METRICS.BACKEND_BOUND
  share_percent: 100 / share_sum
  slots: either(TOPDOWN.SLOTS, TOPDOWN.SLOTS_P)
  slot_percent: 100 / TOPDOWN.SLOTS_P
  # A core deals out its slots among its busy threads.
  core_slots: 5
  slots_apart: core_slots * either(beside(CPU_CYCLES, TOPDOWN.SLOTS) / TOPDOWN.SLOTS, beside(CPU_CYCLES, TOPDOWN.SLOTS_P) / TOPDOWN.SLOTS_P)
  threads_on_core: either(require(slots_apart < 2.1, min(2, slots_apart)), cpu_ns / core_ns)
  # Intel's corrections, where their events were counted.
  dropped: either(100 * INT_MISC.UOP_DROPPING / slots, 0)
  cleared: either(100 * 5 * INT_MISC.CLEARS_COUNT / slots, 0)
  slots_retiring: either(share_percent * PERF_METRICS.RETIRING, slot_percent * UOPS_RETIRED.SLOTS)
  slots_frontend: max(0, either(share_percent * PERF_METRICS.FRONTEND_BOUND, slot_percent * IDQ_UOPS_NOT_DELIVERED.CORE) - dropped)
  slots_backend: either(share_percent * PERF_METRICS.BACKEND_BOUND, slot_percent * TOPDOWN.BACKEND_BOUND_SLOTS) + cleared
  slots_speculating: max(0, 100 - slots_retiring - slots_frontend - slots_backend)
  topdown.retiring: slots_retiring
  topdown.frontend: slots_frontend
  topdown.backend: slots_backend
  topdown.bad_speculation: slots_speculating
  topdown.frontend.latency: min(slots_frontend, max(0, 100 * 5 * IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE / slots - dropped))

levels:
  single: [ipc, mflops, simd_fp_rate, topdown.retiring, topdown.bad_speculation, topdown.frontend, topdown.backend]
