format: cyclebook-model 1
# Lion Cove and Skymont.
extends: meteor-lake
title: Intel Arrow Lake
verified: >
  Not run on the hardware, and checked only against tables: its event codes and top-down formulas are Intel's, for both
  kinds of core. The causes of stalls are estimates. E-cores count no L1D and L2 misses, and Arrow Lake-H's two
  low-power cores only the generic events.
  The P-core's FP peak agrees with cpufp's published run on a Core Ultra 7 255H. Its loads and stores a cycle and both
  widths are from Jiajie Chen's diagrams, which cite Intel.
detect:
  - {vendor_id: GenuineIntel, cpu family: "6", model: "19[78]"}
counters: 10

parameters:
  fp_peak_per_cycle: {about: "Most double-precision operations that a core's multiply-add units can do in a cycle. Its adders can do more."}
  e_core_slots: {value: 8}

events:
  MEMORY_STALLS.L2: {code: 0x0246, about: Cycles in which nothing executed and a load waited for L2.}
  MEMORY_STALLS.L3: {code: 0x0446, about: Cycles in which nothing executed and a load waited for L3.}
  MEMORY_STALLS.MEM: {code: 0x0846, about: Cycles in which nothing executed and a load waited for memory.}
  MEMORY_ACTIVITY.STALLS_L1D_MISS: &gone {code: ~}
  MEMORY_ACTIVITY.STALLS_L2_MISS: *gone
  MEMORY_ACTIVITY.STALLS_L3_MISS: *gone
  L2_RQSTS.ALL_DEMAND_MISS: *gone
  INT_MISC.UOP_DROPPING: *gone
  # The core has a small cache before L1D, whose fills L1D.REPLACEMENT includes.
  L1D.REPLACEMENT: *gone
  L1D.L1_REPLACEMENT: {code: 0x0451, about: Lines brought into L1D from L2 or beyond.}
  IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE: {code: 0x0800019c}
  TOPDOWN.MEMORY_BOUND_SLOTS: {counters: [3]}
  DTLB_LOAD_MISSES.STLB_HIT: {code: 0x30000002012, counters: ~}
  DTLB_STORE_MISSES.STLB_HIT: {code: 0x30000002013, counters: ~}
  DTLB_LOAD_MISSES.WALK_COMPLETED: &any {counters: ~}
  DTLB_STORE_MISSES.WALK_COMPLETED: *any
  L2_LINES_IN.ALL: *any
  L2_RQSTS.ALL_CODE_RD: *any

  E_TOPDOWN_RETIRING: {code: 0x02c2}
  E_TOPDOWN_FE_BOUND: {code: 0x019c}
  E_TOPDOWN_BE_BOUND: {code: 0x02a4}
  E_STALLS_L3_HIT: *gone
  E_STALLS_PAST_L2: {code: 0x7e34, core_type: cpu_atom, counters: [0, 1, 2, 3, 4, 5, 6, 7], aliases: [mem_bound_stalls_load.l2_miss], about: Cycles stalled on a load that missed L2.}

moved_by:
  MEMORY_STALLS.MEM: cold-chase
  L1D.L1_REPLACEMENT: cold-chase

formulas:
  # Arrow Lake-H has a third kind of core, for which there are no events here.
  on_low_power: either(1 - P_CYCLES / beside(CPU_CYCLES, P_CYCLES) - on_e, 0)
  on_p: require(on_low_power < 0.01, 1 - on_e)
  whole: given(on_p, 1 + no_e)
  both_kinds: given(on_p, either(require(on_e == 0 or on_p == 0, 1), estimate(1)))

  # These levels do not nest.
  p_past_l3: MEMORY_STALLS.MEM / beside(P_CYCLES, MEMORY_STALLS.MEM)
  p_past_l2: p_past_l3 + MEMORY_STALLS.L3 / beside(P_CYCLES, MEMORY_STALLS.L3)
  p_past_l1: p_past_l2 + MEMORY_STALLS.L2 / beside(P_CYCLES, MEMORY_STALLS.L2)
  e_past_l2: E_STALLS_PAST_L2 / beside(E_CYCLES, E_STALLS_PAST_L2)
  stalled_past_l1: on_p * either(p_past_l1, no_p) + on_e * either(e_past_l1, no_e)
  stalled_past_l2: on_p * either(p_past_l2, no_p) + on_e * either(e_past_l2, no_e)
  stalled_past_l3: on_p * either(p_past_l3, no_p) + on_e * either(e_past_l3, no_e)

  core_slots: 8
  dropped: 0
  # There is no SMT, and an E-core has a P-core's FP peak.
  threads_on_core: 1
  fp_peak: either(fp_peak_per_cycle, estimate(measured_fp_peak_per_cycle))
  l1d_misses: either(whole * L1D.L1_REPLACEMENT, portable_l1d_misses)
  l1d_miss_demand: estimate(min(100, 100 * whole * MEM_LOAD_RETIRED.L1_MISS / L1D.L1_REPLACEMENT))
  l2_busy: ~

cautions:
  ran_on_low_power_cores:
    when: on_low_power >= 0.01
    says: the code ran partly on the low-power cores, whose events are not counted; bind it to the others, as with taskset

missing:
  l2_busy: No source was found for what the path from its L2 can sustain.
