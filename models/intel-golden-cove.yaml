format: cyclebook-model 1
# Golden Cove and its successors Raptor Cove and Redwood Cove, in client and server CPUs.
extends: intel-slots
abstract: true
title: Intel core, Golden Cove or later
verified: >
  The events show only the family, so there are no peaks; --model names the CPU.
  Its top-down view agrees with toplev's formulas.
detect:
  - {events: slots topdown-retiring topdown-mem-bound}
  - {events: TOPDOWN.SLOTS topdown-retiring topdown-mem-bound}
  - {events: TOPDOWN.SLOTS RETIRING MEM_BOUND}
  - {events: TOPDOWN.SLOTS INSTR_RETIRED_ANY CAS_COUNT_SCH0_RD}
  - {events: TOPDOWN.SLOTS_P TOPDOWN.BACKEND_BOUND_SLOTS TOPDOWN.MEMORY_BOUND_SLOTS}
  - {events: EXE_ACTIVITY.BOUND_ON_LOADS MEMORY_ACTIVITY.STALLS_L1D_MISS}

events:
  PERF_METRICS.BRANCH_MISPREDICTS: {code: 0x8500, leader: TOPDOWN.SLOTS, counters: [], aliases: [topdown-br-mispredict, BR_MISPREDICT], about: Slots lost to mispredicted branches.}
  PERF_METRICS.FETCH_LATENCY: {code: 0x8600, leader: TOPDOWN.SLOTS, counters: [], aliases: [topdown-fetch-lat, FETCH_LATENCY], about: Slots of cycles in which the front end delivered nothing.}
  PERF_METRICS.MEMORY_BOUND: {code: 0x8700, leader: TOPDOWN.SLOTS, counters: [], aliases: [topdown-mem-bound, MEM_BOUND], about: The back end's slots that waited for loads and stores.}
  TOPDOWN.MEMORY_BOUND_SLOTS: {code: 0x10a4, about: "The back end's slots that waited for loads and stores, on a programmable counter."}
  TOPDOWN.BR_MISPREDICT_SLOTS: {code: 0x08a4, counters: [0], about: "Slots lost to mispredicted branches, on a programmable counter."}
  EXE_ACTIVITY.BOUND_ON_LOADS: {code: 0x050021a6, about: Cycles in which nothing executed and a load was under way.}
  MEMORY_ACTIVITY.STALLS_L1D_MISS: {code: 0x03000347, counters: &first_four [0, 1, 2, 3], about: Cycles in which nothing executed and a load had missed L1D.}
  MEMORY_ACTIVITY.STALLS_L2_MISS: {code: 0x05000547, counters: *first_four, about: Cycles in which nothing executed and a load had missed L2.}
  MEMORY_ACTIVITY.STALLS_L3_MISS: {code: 0x09000947, counters: *first_four, about: Cycles in which nothing executed and a load had missed L3.}
  # Intel no longer lists the first, which LIKWID still counts, or uses the others.
  CYCLE_ACTIVITY.STALLS_MEM_ANY: {code: ~}
  CYCLE_ACTIVITY.STALLS_L1D_MISS: {code: ~}
  CYCLE_ACTIVITY.STALLS_L2_MISS: {code: ~}
  CYCLE_ACTIVITY.STALLS_L3_MISS: ~
  EXE_ACTIVITY.1_PORTS_UTIL: ~
  EXE_ACTIVITY.2_PORTS_UTIL: ~
  MEM_LOAD_RETIRED.FB_HIT: ~
  MEM_LOAD_RETIRED.L2_HIT: ~
  FILL_BUFFERS_FULL: ~
  MACHINE_CLEARS.COUNT: ~
  INT_MISC.CLEARS_COUNT: ~
  INT_MISC.RECOVERY_CYCLES: {code: 0x01ad}
  INT_MISC.CLEAR_RESTEER_CYCLES: {code: 0x80ad}
  INT_MISC.UOP_DROPPING: {code: 0x10ad}
  IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE: {code: 0x0600019c}
  ARITH.DIVIDER_ACTIVE: {code: 0x010009b0, aliases: [arith.div_active, ARITH_DIV_ACTIVE]}
  L2_LINES_IN.ALL: {code: 0x1f25}
  DTLB_LOAD_MISSES.STLB_HIT: {code: 0x2012}
  DTLB_STORE_MISSES.STLB_HIT: {code: 0x2013}
  DTLB_LOAD_MISSES.WALK_COMPLETED: {code: 0x0e12}
  DTLB_STORE_MISSES.WALK_COMPLETED: {code: 0x0e13}
  # From Granite Rapids on, each half of a memory channel has its own events.
  MEMORY_READS: {aliases: [cas_count_read, CAS_COUNT_RD, UNC_M_CAS_COUNT.RD, data_read]}
  MEMORY_WRITES: {aliases: [cas_count_write, CAS_COUNT_WR, UNC_M_CAS_COUNT.WR, data_write]}
  UNC_M_CAS_COUNT_SCH0.RD: {scope: socket, aliases: [CAS_COUNT_SCH0_RD, cas_count_read_sch0], about: Lines read through the first halves of the memory channels.}
  UNC_M_CAS_COUNT_SCH1.RD: {scope: socket, aliases: [CAS_COUNT_SCH1_RD, cas_count_read_sch1], about: Lines read through the second halves.}
  UNC_M_CAS_COUNT_SCH0.WR: {scope: socket, aliases: [CAS_COUNT_SCH0_WR, cas_count_write_sch0], about: Lines written through the first halves.}
  UNC_M_CAS_COUNT_SCH1.WR: {scope: socket, aliases: [CAS_COUNT_SCH1_WR, cas_count_write_sch1], about: Lines written through the second halves.}

moved_by:
  EXE_ACTIVITY.BOUND_ON_LOADS: cold-chase
  "MEMORY_ACTIVITY.STALLS_*": cold-chase
  TOPDOWN.MEMORY_BOUND_SLOTS: cold-chase

formulas:
  stalled_on_load: >
    either(EXE_ACTIVITY.BOUND_ON_LOADS / beside(CPU_CYCLES, EXE_ACTIVITY.BOUND_ON_LOADS),
    CYCLE_ACTIVITY.STALLS_MEM_ANY / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_MEM_ANY))
  stalled_past_l1: >
    either(MEMORY_ACTIVITY.STALLS_L1D_MISS / beside(CPU_CYCLES, MEMORY_ACTIVITY.STALLS_L1D_MISS),
    CYCLE_ACTIVITY.STALLS_L1D_MISS / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_L1D_MISS))
  stalled_past_l2: >
    either(MEMORY_ACTIVITY.STALLS_L2_MISS / beside(CPU_CYCLES, MEMORY_ACTIVITY.STALLS_L2_MISS),
    CYCLE_ACTIVITY.STALLS_L2_MISS / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_L2_MISS))
  stalled_past_l3: MEMORY_ACTIVITY.STALLS_L3_MISS / beside(CPU_CYCLES, MEMORY_ACTIVITY.STALLS_L3_MISS)
  cleared: 0
  core_slots: 6
  few_executing: ~
  l2_hits: ~
  blocked_in_l2: 0
  slots_memory: min(slots_backend, either(share_percent * PERF_METRICS.MEMORY_BOUND, slot_percent * TOPDOWN.MEMORY_BOUND_SLOTS))
  slots_starved: either(share_percent * PERF_METRICS.FETCH_LATENCY, slot_percent * core_slots * IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE)
  slots_mispredicted: either(share_percent * PERF_METRICS.BRANCH_MISPREDICTS, slot_percent * TOPDOWN.BR_MISPREDICT_SLOTS)
  topdown.backend.memory: whole * slots_memory
  topdown.frontend.latency: min(topdown.frontend, whole * max(0, slots_starved - dropped))
  topdown.bad_speculation.branch: min(topdown.bad_speculation, whole * slots_mispredicted)
  lines_read: either(MEMORY_READS, UNC_M_CAS_COUNT_SCH0.RD + UNC_M_CAS_COUNT_SCH1.RD)
  lines_written: either(MEMORY_WRITES, UNC_M_CAS_COUNT_SCH0.WR + UNC_M_CAS_COUNT_SCH1.WR)

levels:
  single: [ipc, mflops, simd_fp_rate, topdown.*]
