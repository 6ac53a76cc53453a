format: cyclebook-model 1
# P-cores with the events of Golden Cove, and E-cores with those of Gracemont. A thread may run on both.
extends: intel-golden-cove
abstract: true
title: Intel hybrid CPU
verified: >
  The events show only the family, so there are no peaks; --model names the CPU.
  Its top-down view agrees with toplev's formulas for each kind of core.
detect:
  - {events: cpu_core cpu_atom}
  - {events: cpu_core FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE}
  - {events: cpu_core FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE}
  - {events: cpu_core cpu_atom EXE_ACTIVITY.BOUND_ON_LOADS}
  - {events: cpu_core cpu_atom slots topdown-retiring}
  - {events: cpu_core cpu_atom TOPDOWN.SLOTS topdown-retiring}
core_type: cpu_core

parameters:
  e_core_slots: {about: Issue slots of an E-core in a cycle.}

events:
  P_CYCLES: {type: system, core_type: cpu_core, aliases: &cycles [cycles, CPU_CYCLES, CPU_CLK_UNHALTED.THREAD, CPU_CLK_UNHALTED.THREAD_P, CPU_CLK_UNHALTED.CORE, CPU_CLK_UNHALTED.CORE_P],
             about: The part of CPU_CYCLES on P-cores.}
  E_CYCLES: {type: system, core_type: cpu_atom, aliases: *cycles, about: The part of CPU_CYCLES on E-cores.}
  FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE: ~
  FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE: ~
  FP_ARITH_8_ELEMENTS: ~
  MEMORY_READS: {code: 0x20ff, pmu: "uncore_imc_free_running_*", aliases: [data_read]}
  MEMORY_WRITES: {code: 0x30ff, pmu: "uncore_imc_free_running_*", aliases: [data_write]}

  E_CYCLES_RETIRING_1: {code: 0x010000c2, core_type: cpu_atom, counters: &six [0, 1, 2, 3, 4, 5], aliases: ["uops_retired.all,cmask=1"], about: Cycles in which at least one micro-operation retired.}
  E_CYCLES_RETIRING_2: {code: 0x020000c2, core_type: cpu_atom, counters: *six, aliases: ["uops_retired.all,cmask=2"], about: Cycles in which at least two micro-operations retired.}
  E_CYCLES_RETIRING_3: {code: 0x030000c2, core_type: cpu_atom, counters: *six, aliases: ["uops_retired.all,cmask=3"], about: Cycles in which at least three micro-operations retired.}
  E_CYCLES_RETIRING_4: {code: 0x040000c2, core_type: cpu_atom, counters: *six, aliases: ["uops_retired.all,cmask=4"], about: Cycles in which at least four micro-operations retired.}
  E_TOPDOWN_RETIRING: {code: 0x00c2, core_type: cpu_atom, counters: *six, aliases: [topdown_retiring.all, TOPDOWN_RETIRING.ALL_P, topdown-retiring], about: Slots that retired.}
  E_TOPDOWN_BAD_SPECULATION: {code: 0x0073, core_type: cpu_atom, counters: *six, aliases: [topdown_bad_speculation.all, TOPDOWN_BAD_SPECULATION.ALL_P, topdown-bad-spec], about: Slots lost to flushes.}
  E_TOPDOWN_FE_BOUND: {code: 0x0071, core_type: cpu_atom, counters: *six, aliases: [topdown_fe_bound.all, TOPDOWN_FE_BOUND.ALL_P, topdown-fe-bound], about: Slots that the front end left empty.}
  E_TOPDOWN_BE_BOUND: {code: 0x0074, core_type: cpu_atom, counters: *six, aliases: [topdown_be_bound.all, TOPDOWN_BE_BOUND.ALL_P, topdown-be-bound], about: Slots for which the back end had no room.}
  E_LOAD_BLOCKS_RETIRE: {code: 0xff05, core_type: cpu_atom, counters: *six, aliases: [ld_head.any_at_ret], about: Cycles in which the oldest load held up retirement.}
  E_STORE_BUFFER_FULL: {code: 0x0104, core_type: cpu_atom, counters: *six, aliases: [mem_scheduler_block.st_buf], about: Cycles in which the store buffer was full.}
  E_STALLS_L2_HIT: {code: 0x0134, core_type: cpu_atom, counters: *six, aliases: [mem_bound_stalls.load_l2_hit, MEM_BOUND_STALLS_LOAD.L2_HIT], about: Cycles stalled on a load that L2 served.}
  E_STALLS_L3_HIT: {code: 0x0234, core_type: cpu_atom, counters: *six, aliases: [mem_bound_stalls.load_llc_hit, MEM_BOUND_STALLS_LOAD.LLC_HIT], about: Cycles stalled on a load that L3 served.}
  E_STALLS_MEMORY: {code: 0x0434, core_type: cpu_atom, counters: *six, aliases: [mem_bound_stalls.load_dram_hit, MEM_BOUND_STALLS_LOAD.LLC_MISS], about: Cycles stalled on a load that memory served.}
  E_LOADS: {code: 0x81d0, core_type: cpu_atom, counters: *six, aliases: [mem_uops_retired.all_loads], about: Micro-operations that read memory.}
  E_STORES: {code: 0x82d0, core_type: cpu_atom, counters: *six, aliases: [mem_uops_retired.all_stores], about: Micro-operations that write memory.}
  E_L3_MISSES: {code: 0x412e, core_type: cpu_atom, counters: *six, aliases: [longest_lat_cache.miss, cache-misses], about: The core's requests that missed L3.}
  E_LOAD_WALKS: {code: 0x0e08, core_type: cpu_atom, counters: *six, aliases: [dtlb_load_misses.walk_completed], about: Page walks for loads.}
  E_STORE_WALKS: {code: 0x0e49, core_type: cpu_atom, counters: *six, aliases: [dtlb_store_misses.walk_completed], about: Page walks for stores.}

moved_by:
  E_CYCLES_RETIRING_1: load-store
  E_TOPDOWN_RETIRING: load-store
  E_LOADS: load-store
  E_STORES: load-store
  E_TOPDOWN_BE_BOUND: cold-chase
  E_L3_MISSES: cold-chase

metrics:
  e_core_share: {title: Cycles on E-cores, unit: "%", about: Share of the cycles that ran on efficiency cores.}

formulas:
  on_e: either(E_CYCLES / beside(CPU_CYCLES, E_CYCLES), 0)
  on_p: 1 - on_e
  e_core_share: 100 * either(E_CYCLES / CPU_CYCLES, 1 - P_CYCLES / CPU_CYCLES)
  # What a kind of core adds where its event has no value: nothing, if it had under 1% of the cycles.
  no_e: either(require(on_e == 0, 0), require(on_e < 0.01, estimate(0)))
  no_p: either(require(on_p == 0, 0), require(on_p < 0.01, estimate(0)))
  whole: 1 + no_e
  slots_apart: 1 / (on_e + on_p * either(TOPDOWN.SLOTS / core_slots / beside(P_CYCLES, TOPDOWN.SLOTS), no_p))

  # Each kind's share is of its own cycles in its own pass, since the thread may move differently in each pass.
  retiring_1: >
    on_p * either(CYCLES_RETIRING_1 / beside(P_CYCLES, CYCLES_RETIRING_1), no_p)
    + on_e * either(E_CYCLES_RETIRING_1 / beside(E_CYCLES, E_CYCLES_RETIRING_1), no_e)
  retiring_2: >
    on_p * either(CYCLES_RETIRING_2 / beside(P_CYCLES, CYCLES_RETIRING_2), no_p)
    + on_e * either(E_CYCLES_RETIRING_2 / beside(E_CYCLES, E_CYCLES_RETIRING_2), no_e)
  retiring_3: >
    on_p * either(CYCLES_RETIRING_3 / beside(P_CYCLES, CYCLES_RETIRING_3), no_p)
    + on_e * either(E_CYCLES_RETIRING_3 / beside(E_CYCLES, E_CYCLES_RETIRING_3), no_e)
  retiring_4: >
    on_p * either(CYCLES_RETIRING_4 / beside(P_CYCLES, CYCLES_RETIRING_4), no_p)
    + on_e * either(E_CYCLES_RETIRING_4 / beside(E_CYCLES, E_CYCLES_RETIRING_4), no_e)
  stalled: >
    on_p * either(CYCLE_ACTIVITY.STALLS_TOTAL / beside(P_CYCLES, CYCLE_ACTIVITY.STALLS_TOTAL), no_p)
    + on_e * either(1 - E_CYCLES_RETIRING_1 / beside(E_CYCLES, E_CYCLES_RETIRING_1), no_e)
  stalled_on_load: >
    on_p * either(EXE_ACTIVITY.BOUND_ON_LOADS / beside(P_CYCLES, EXE_ACTIVITY.BOUND_ON_LOADS), no_p)
    + on_e * either(E_LOAD_BLOCKS_RETIRE / beside(E_CYCLES, E_LOAD_BLOCKS_RETIRE), no_e)
  e_past_l3: E_STALLS_MEMORY / beside(E_CYCLES, E_STALLS_MEMORY)
  e_past_l2: e_past_l3 + E_STALLS_L3_HIT / beside(E_CYCLES, E_STALLS_L3_HIT)
  e_past_l1: e_past_l2 + E_STALLS_L2_HIT / beside(E_CYCLES, E_STALLS_L2_HIT)
  stalled_past_l1: >
    on_p * either(MEMORY_ACTIVITY.STALLS_L1D_MISS / beside(P_CYCLES, MEMORY_ACTIVITY.STALLS_L1D_MISS), no_p)
    + on_e * either(e_past_l1, no_e)
  stalled_past_l2: >
    on_p * either(MEMORY_ACTIVITY.STALLS_L2_MISS / beside(P_CYCLES, MEMORY_ACTIVITY.STALLS_L2_MISS), no_p)
    + on_e * either(e_past_l2, no_e)
  stalled_past_l3: >
    on_p * either(MEMORY_ACTIVITY.STALLS_L3_MISS / beside(P_CYCLES, MEMORY_ACTIVITY.STALLS_L3_MISS), no_p)
    + on_e * either(e_past_l3, no_e)
  stalled_on_store: >
    on_p * either(EXE_ACTIVITY.BOUND_ON_STORES / beside(P_CYCLES, EXE_ACTIVITY.BOUND_ON_STORES), no_p)
    + on_e * either(E_STORE_BUFFER_FULL / beside(E_CYCLES, E_STORE_BUFFER_FULL), no_e)
  # An E-core has no such events for cycles, so its shares of the slots stand in.
  recovering: >
    on_p * either(INT_MISC.RECOVERY_CYCLES / beside(P_CYCLES, INT_MISC.RECOVERY_CYCLES), no_p)
    + on_e * either(e_speculating / 100, no_e)
  starved: >
    on_p * either(IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE / beside(P_CYCLES, IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE), no_p)
    + on_e * either(e_frontend / 100, no_e)
  resteering: on_p * either(INT_MISC.CLEAR_RESTEER_CYCLES / beside(P_CYCLES, INT_MISC.CLEAR_RESTEER_CYCLES), no_p)

  e_slots: either(e_core_slots * beside(E_CYCLES, E_TOPDOWN_BE_BOUND), E_TOPDOWN_RETIRING + E_TOPDOWN_BAD_SPECULATION + E_TOPDOWN_FE_BOUND + E_TOPDOWN_BE_BOUND)
  e_retiring: 100 * E_TOPDOWN_RETIRING / e_slots
  e_frontend: 100 * E_TOPDOWN_FE_BOUND / e_slots
  e_backend: 100 * E_TOPDOWN_BE_BOUND / e_slots
  e_speculating: max(0, 100 - e_retiring - e_frontend - e_backend)
  topdown.retiring: on_p * either(slots_retiring, no_p) + on_e * either(e_retiring, no_e)
  topdown.frontend: on_p * either(slots_frontend, no_p) + on_e * either(e_frontend, no_e)
  topdown.backend: on_p * either(slots_backend, no_p) + on_e * either(e_backend, no_e)
  topdown.bad_speculation: on_p * either(slots_speculating, no_p) + on_e * either(e_speculating, no_e)

  # The two parts of a count may come from passes in which the thread moved differently.
  both_kinds: either(require(on_e == 0 or on_p == 0, 1), estimate(1))
  loads: both_kinds * (either(MEM_INST_RETIRED.ALL_LOADS, no_p) + either(E_LOADS, no_e))
  stores: both_kinds * (either(MEM_INST_RETIRED.ALL_STORES, no_p) + either(E_STORES, no_e))
  l3_misses: both_kinds * (either(LONGEST_LAT_CACHE.MISS, no_p) + either(E_L3_MISSES, no_e))
  page_walks: >
    both_kinds * (either(DTLB_LOAD_MISSES.WALK_COMPLETED + DTLB_STORE_MISSES.WALK_COMPLETED, no_p)
    + either(E_LOAD_WALKS + E_STORE_WALKS, no_e))
  doubles_512: 0
  singles_512: 0
  of_8_elements: FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE
  # An E-core has half the FP units.
  fp_peak: either(fp_peak_per_cycle * (1 - on_e / 2), estimate(measured_fp_peak_per_cycle))

cautions:
  ran_on_e_cores:
    when: on_e >= 0.01
    says: the code ran partly or wholly on E-cores, which lack many events and are slower; bind it to P-cores, as with taskset, for all metrics
