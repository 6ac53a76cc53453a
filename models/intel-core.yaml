format: cyclebook-model 1
# Intel's big cores since Skylake. The codes are Skylake's and Ice Lake's; later cores replace those that moved.
extends: x86
abstract: true
title: Intel core of unknown generation
verified: >
  The events show only the family, so there are no peaks; --model names the CPU.
  Its rates agree with LIKWID's on runs from real hardware.
detect:
  - {events: FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE}
  - {events: FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE}
  - {events: FP_ARITH_INST_RETIRED.SCALAR_DOUBLE}
  - {events: FP_ARITH_INST_RETIRED.SCALAR_SINGLE}
  - {events: FP_ARITH_INST_RETIRED.SCALAR}
  - {events: MEM_INST_RETIRED.ALL_LOADS}
  - {events: CYCLE_ACTIVITY.STALLS_MEM_ANY}
  - {events: CYCLE_ACTIVITY.STALLS_TOTAL}
  - {events: L1D.REPLACEMENT}
  - {events: L2_LINES_IN.ALL}
  - {events: CAS_COUNT_RD}
  - {events: UNC_M_CAS_COUNT.RD}
  - {events: cas_count_read}
  - {events: printed.tma_backend_bound}
  - {events: printed.tma_frontend_bound}
  - {events: printed.tma_bad_speculation}
  - {events: printed.tma_retiring}
  - {events: printed.memory_bound}
counters: 4
cycle_counter: true

events:
  CPU_CYCLES: {fixed: 1}
  INSTRUCTIONS: {fixed: 0}
  # The kernel has no such events for these cores.
  STALLED_CYCLES_FRONTEND: {code: ~}
  STALLED_CYCLES_BACKEND: {code: ~}
  CACHE_MISSES: ~

  CYCLES_RETIRING_1: {code: 0x010002c2, aliases: ["uops_retired.slots,cmask=1", UOPS_RETIRED.CYCLES]}
  CYCLES_RETIRING_2: {code: 0x020002c2, aliases: ["uops_retired.slots,cmask=2"]}
  CYCLES_RETIRING_3: {code: 0x030002c2, aliases: ["uops_retired.slots,cmask=3"]}
  CYCLES_RETIRING_4: {code: 0x040002c2, aliases: ["uops_retired.slots,cmask=4"]}
  UOPS_RETIRED.STALL_CYCLES: {aliases: [UOPS_RETIRED.STALLS], about: Cycles in which nothing retired.}
  UOPS_RETIRED.SLOTS: {code: 0x02c2, about: Retired micro-operations. A fused pair is one.}
  CYCLE_ACTIVITY.STALLS_TOTAL: {code: 0x040004a3, about: Cycles in which nothing executed.}
  CYCLE_ACTIVITY.STALLS_MEM_ANY: {code: 0x140014a3, about: Cycles in which nothing executed and a load was under way.}
  CYCLE_ACTIVITY.STALLS_L1D_MISS: {code: 0x0c000ca3, about: Cycles in which nothing executed and a load had missed L1D.}
  CYCLE_ACTIVITY.STALLS_L2_MISS: {code: 0x050005a3, about: Cycles in which nothing executed and a load had missed L2.}
  CYCLE_ACTIVITY.STALLS_L3_MISS: {code: 0x060006a3, about: Cycles in which nothing executed and a load had missed L3.}
  EXE_ACTIVITY.BOUND_ON_STORES: {about: Cycles in which the store buffer was full and no load held up execution.}
  EXE_ACTIVITY.1_PORTS_UTIL: {code: 0x02a6, about: Cycles in which one micro-operation executed.}
  EXE_ACTIVITY.2_PORTS_UTIL: {code: 0x04a6, about: Cycles in which two micro-operations executed.}
  INT_MISC.RECOVERY_CYCLES: {code: 0x010d, about: Cycles in which the core recovered from a flush.}
  INT_MISC.CLEAR_RESTEER_CYCLES: {code: 0x800d, about: Cycles from the end of a recovery until the right instructions arrived.}
  IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE:
    aliases: [IDQ_BUBBLES.CYCLES_0_UOPS_DELIV.CORE]
    about: Cycles in which the back end had room and the front end delivered nothing.
  IDQ_UOPS_NOT_DELIVERED.CORE: {code: 0x019c, aliases: [IDQ_BUBBLES.CORE], about: Slots that the front end left empty while the back end had room.}
  MACHINE_CLEARS.COUNT: {code: 0x010401c3, about: Flushes for other reasons than a mispredicted branch.}
  ARITH.DIVIDER_ACTIVE: {aliases: [ARITH.DIV_ACTIVE], about: Cycles in which a divider was occupied.}

  FP_ARITH_INST_RETIRED.SCALAR_DOUBLE: {code: 0x01c7, about: "Scalar double-precision instructions. In all FP_ARITH events a multiply-add is two."}
  FP_ARITH_INST_RETIRED.SCALAR_SINGLE: {code: 0x02c7, about: Scalar single-precision instructions.}
  FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE: {code: 0x04c7, about: Instructions on 2 doubles.}
  FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE: {code: 0x08c7, about: Instructions on 4 singles.}
  FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE: {code: 0x10c7, about: Instructions on 4 doubles.}
  FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE: {code: 0x20c7, about: Instructions on 8 singles.}
  FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE: {code: 0x40c7, about: Instructions on 8 doubles.}
  FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE: {code: 0x80c7, about: Instructions on 16 singles.}
  FP_ARITH_INST_RETIRED.SCALAR: {code: 0x03c7, aliases: [r3c7], about: Scalar instructions of either precision.}
  FP_ARITH_INST_RETIRED.4_FLOPS: {code: 0x18c7, aliases: [r18c7], about: Instructions on 4 elements of either precision.}
  # Not Intel's name: its table for Skylake-SP gives 8_FLOPS the code of 4_FLOPS, so a count of that name is wrong there.
  FP_ARITH_8_ELEMENTS: {code: 0x60c7, aliases: [r60c7], about: Instructions on 8 elements of either precision.}

  MEM_INST_RETIRED.ALL_LOADS: {code: 0x81d0, counters: &first_four [0, 1, 2, 3], about: Instructions that read memory.}
  MEM_INST_RETIRED.ALL_STORES: {code: 0x82d0, counters: *first_four, about: Instructions that write memory.}
  MEM_LOAD_RETIRED.L1_MISS: {code: 0x08d1, counters: *first_four, about: Loads that were the first to miss their line in L1D.}
  MEM_LOAD_RETIRED.FB_HIT: {code: 0x40d1, counters: *first_four, about: Loads whose line was already on its way to L1D.}
  MEM_LOAD_RETIRED.L2_HIT: {code: 0x02d1, counters: *first_four, about: Loads that L2 served.}
  FILL_BUFFERS_FULL: {about: How often all of L1D's fill buffers were in use.}
  L1D.REPLACEMENT: {code: 0x0151, about: Lines brought into L1D.}
  L2_LINES_IN.ALL: {code: 0x1ff1, about: Lines brought into L2.}
  L2_RQSTS.ALL_DEMAND_MISS: {code: 0x2724, about: "Loads, stores and instruction fetches that missed L2."}
  L2_RQSTS.ALL_CODE_RD: {code: 0xe424, about: "Lines of code asked of L2, prefetches included."}
  ICACHE_64B.IFTAG_MISS: {aliases: [ICACHE_TAG.MISS], about: Fetches that missed the L1I cache.}
  LONGEST_LAT_CACHE.MISS: {code: 0x412e, aliases: [cache-misses], about: "The core's requests that missed L3, without prefetches into L3 itself."}
  DTLB_LOAD_MISSES.STLB_HIT: {code: 0x2008, about: Loads that missed the first data TLB and hit the second.}
  DTLB_STORE_MISSES.STLB_HIT: {code: 0x2049, about: Stores that missed the first data TLB and hit the second.}
  DTLB_LOAD_MISSES.WALK_COMPLETED: {code: 0x0e08, about: Page walks for loads.}
  DTLB_STORE_MISSES.WALK_COMPLETED: {code: 0x0e49, about: Page walks for stores.}

  # These are only read from other tools' files.
  L1D_WRITE_BACKS: {aliases: [L1D.M_EVICT, L2_TRANS.L1D_WB], about: Lines written from L1D to L2.}
  L2_TRANS.L2_WB: {about: Lines written back from L2.}
  L2_REQUESTS: {aliases: [L2_TRANS.ALL_REQUESTS, L2_RQSTS.REFERENCES, L2_REQUEST.ALL], about: Requests to L2.}
  L2_RQSTS.MISS: {aliases: [L2_REQUEST.MISS], about: Requests that missed L2.}
  L2_LINES_OUT.NON_SILENT: {about: Lines that L2 passed on when it dropped them.}
  MEM_LOAD_RETIRED.L3_HIT: {about: Loads that L3 served.}
  MEM_LOAD_RETIRED.L3_MISS: {about: Loads that missed L3.}
  ICACHE_64B.IFTAG_ALL: {about: Fetches from the L1I cache.}
  ITLB_WALKS: {aliases: [ITLB_MISSES.WALK_COMPLETED, ITLB_MISSES.MISS_CAUSES_A_WALK, ITLB_MISSES_CAUSES_A_WALK], about: Page walks for code.}
  DTLB_LOAD_MISSES.WALK_ACTIVE: {about: Cycles with a page walk for a load.}
  DTLB_STORE_MISSES.WALK_ACTIVE: {about: Cycles with a page walk for a store.}
  ARITH.DIVIDER_COUNT: {aliases: [ARITH.DIV_COUNT], about: Times that a divider became busy.}

  MEMORY_READS: {aliases: [cas_count_read, CAS_COUNT_RD, UNC_M_CAS_COUNT.RD, data_reads, data_read, DRAM_READS]}
  MEMORY_WRITES: {aliases: [cas_count_write, CAS_COUNT_WR, UNC_M_CAS_COUNT.WR, data_writes, data_write, DRAM_WRITES]}
  ENERGY_CORES: {code: 0x01, pmu: power, scope: socket, unit: J, aliases: [energy-cores, PWR_PP0_ENERGY], about: "Energy of the socket's cores, from RAPL."}
  ENERGY_MEMORY: {code: 0x03, pmu: power, scope: socket, unit: J, aliases: [energy-ram, PWR_DRAM_ENERGY], about: "Energy of the socket's memory, from RAPL."}

moved_by:
  UOPS_RETIRED.SLOTS: chain
  INT_MISC.RECOVERY_CYCLES: toss
  "IDQ_UOPS_NOT_DELIVERED.*": toss
  "MEM_INST_RETIRED.ALL_*": load-store
  "CYCLE_ACTIVITY.STALLS_*": cold-chase
  MEM_LOAD_RETIRED.L1_MISS: cold-chase
  L1D.REPLACEMENT: cold-chase
  L2_LINES_IN.ALL: cold-chase
  L2_RQSTS.ALL_DEMAND_MISS: cold-chase
  LONGEST_LAT_CACHE.MISS: cold-chase
  OCR.READS_TO_CORE.DRAM: cold-chase
  FP_ARITH_INST_RETIRED.SCALAR: add-dp-scalar
  FP_ARITH_INST_RETIRED.SCALAR_DOUBLE: add-dp-scalar
  FP_ARITH_INST_RETIRED.SCALAR_SINGLE: add-sp-scalar
  FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE: add-dp-128
  FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE: add-sp-128
  FP_ARITH_INST_RETIRED.4_FLOPS: add-sp-128
  FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE: add-dp-256
  FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE: add-sp-256
  FP_ARITH_8_ELEMENTS: add-sp-256
  FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE: add-dp-512
  FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE: add-sp-512

metrics:
  cycle.load: {about: "A load held the thread up. From counters: nothing executed while a load was under way."}
  cycle.branch: {about: "Time lost to branches. From counters: the core recovered from a misprediction or another flush."}
  cycle.fetch: {about: "The front end delivered nothing, as after an instruction cache miss."}
  cycle.other: {about: "Time in the program's own code that neither counters nor samples explain. With counters, mostly cycles that executed something and retired nothing."}
  power_core: {about: "Mean power of all cores of the sockets, other jobs included."}
  power_mem: {about: "Mean power of the sockets' memory, other jobs included."}
  simd_fp_rate: {about: "SIMD floating-point instructions over all floating-point instructions. From counters, a multiply-add weighs double."}
  simd_fp_rate_dp: {title: "SIMD FP rate, double", unit: "%", about: "The same for double precision alone, from counters."}
  simd_fp_rate_sp: {title: "SIMD FP rate, single", unit: "%", about: "The same for single precision alone, from counters."}
  l1d_miss_demand: {about: Share of L1D misses that a load caused. Stores are not in it.}
  stall.execution: {title: Nothing executes, unit: "%", about: Share of cycles in which no micro-operation executed.}
  mflops_dp_avx: {title: Double-precision AVX rate, unit: MFLOPS, about: The part of the double-precision rate in vectors of 256 bits or more.}
  mflops_dp_avx512: {title: Double-precision AVX-512 rate, unit: MFLOPS, about: The part in vectors of 512 bits.}
  mips_dp_packed: {title: Packed double instructions, unit: MIPS, about: Million vector instructions on doubles a second. A multiply-add is two.}
  mips_dp_scalar: {title: Scalar double instructions, unit: MIPS, about: The same for scalar ones.}
  mflops_sp_avx: {title: Single-precision AVX rate, unit: MFLOPS, about: The part of the single-precision rate in vectors of 256 bits or more.}
  mflops_sp_avx512: {title: Single-precision AVX-512 rate, unit: MFLOPS, about: The part in vectors of 512 bits.}
  mips_sp_packed: {title: Packed single instructions, unit: MIPS, about: Million vector instructions on singles a second. A multiply-add is two.}
  mips_sp_scalar: {title: Scalar single instructions, unit: MIPS, about: The same for scalar ones.}
  stall.load: {title: Stalled on a load, unit: "%", about: Share of cycles in which nothing executed and a load was under way.}
  stall.l1d_miss: {title: Stalled past L1D, unit: "%", about: Share of cycles in which nothing executed and a load had missed L1D.}
  stall.l2_miss: {title: Stalled past L2, unit: "%", about: Share of cycles in which nothing executed and a load had missed L2.}
  dtlb_walk_cycles: {title: Cycles of a page walk, unit: ratio, about: Mean length of a page walk for data.}

formulas:
  commit_share: min(1, either(retiring_1, require(not_retiring <= 1, 1 - not_retiring)))
  not_retiring: UOPS_RETIRED.STALL_CYCLES / beside(CPU_CYCLES, UOPS_RETIRED.STALL_CYCLES)
  stalled: CYCLE_ACTIVITY.STALLS_TOTAL / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_TOTAL)
  stalled_on_load: CYCLE_ACTIVITY.STALLS_MEM_ANY / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_MEM_ANY)
  stalled_past_l1: CYCLE_ACTIVITY.STALLS_L1D_MISS / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_L1D_MISS)
  stalled_past_l2: CYCLE_ACTIVITY.STALLS_L2_MISS / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_L2_MISS)
  stalled_past_l3: CYCLE_ACTIVITY.STALLS_L3_MISS / beside(CPU_CYCLES, CYCLE_ACTIVITY.STALLS_L3_MISS)
  stalled_on_store: EXE_ACTIVITY.BOUND_ON_STORES / beside(CPU_CYCLES, EXE_ACTIVITY.BOUND_ON_STORES)
  recovering: INT_MISC.RECOVERY_CYCLES / beside(CPU_CYCLES, INT_MISC.RECOVERY_CYCLES)
  resteering: INT_MISC.CLEAR_RESTEER_CYCLES / beside(CPU_CYCLES, INT_MISC.CLEAR_RESTEER_CYCLES)
  starved: IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE / beside(CPU_CYCLES, IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE)

  # The causes are stalls of execution or issue, not of retirement, and they overlap. So each in turn takes what it can
  # of the cycles without a commit, and all are estimates.
  no_commit: either(1 - commit_share, 1)
  load_share: min(no_commit, stalled_on_load)
  store_share: min(no_commit - load_share, stalled_on_store)
  after_stores: no_commit - load_share - store_share
  branch_share: min(after_stores, recovering + resteering)
  fetch_share: min(after_stores - branch_share, max(0, starved - resteering))
  exec_share: max(0, min(no_commit, stalled) - load_share - store_share - branch_share - fetch_share)
  cause_seconds: estimate(counted_seconds)
  causes_counted: has(counted_seconds * stalled_on_load)
  cycle.load: either(cause_seconds * load_share, sampled_load)
  cycle.store: either(cause_seconds * store_share, sampled_store)
  cycle.branch: either(cause_seconds * branch_share, sampled_branch)
  cycle.fetch: cause_seconds * fetch_share
  exec_wait: either(cause_seconds * exec_share, sampled_exec)
  # The levels nest, and shrink with the load wait where that was capped.
  level_seconds: cause_seconds * if(stalled_on_load > 0, load_share / stalled_on_load, 0)
  past_l1: min(stalled_on_load, stalled_past_l1)
  past_l2: min(past_l1, stalled_past_l2)
  past_l3: min(past_l2, stalled_past_l3)
  cycle.load.l1: level_seconds * (stalled_on_load - past_l1)
  # Intel gives memory the part of the L2 stalls that waited for a fill buffer, since slower misses hold those.
  l2_hits: MEM_LOAD_RETIRED.L2_HIT * (1 + MEM_LOAD_RETIRED.FB_HIT / MEM_LOAD_RETIRED.L1_MISS)
  blocked_in_l2: (past_l1 - past_l2) * either(FILL_BUFFERS_FULL / (l2_hits + FILL_BUFFERS_FULL), 0)
  cycle.load.l2: level_seconds * (past_l1 - past_l2 - blocked_in_l2)
  cycle.load.l3: level_seconds * (past_l2 - past_l3)
  cycle.load.mem: level_seconds * (past_l3 + blocked_in_l2)
  stall.execution: 100 * stalled
  stall.frontend: 100 * starved
  stall.backend: ~
  pipeline.divider: 100 * whole * ARITH.DIVIDER_ACTIVE / CPU_CYCLES

  # Intel's split of the back end's slots, for the cores that do not count it.
  few_executing: >
    EXE_ACTIVITY.1_PORTS_UTIL / beside(CPU_CYCLES, EXE_ACTIVITY.1_PORTS_UTIL)
    + topdown.retiring / 100 * EXE_ACTIVITY.2_PORTS_UTIL / beside(CPU_CYCLES, EXE_ACTIVITY.2_PORTS_UTIL)
  topdown.backend.memory: estimate(topdown.backend * min(1, (stalled_on_load + stalled_on_store) / (stalled + few_executing + stalled_on_store)))
  topdown.bad_speculation.branch: estimate(topdown.bad_speculation * BRANCH_MISSES / max(1, BRANCH_MISSES + MACHINE_CLEARS.COUNT))

  # A hybrid CPU makes this n/a where the thread also ran on cores that lack the event.
  whole: 1
  doubles_512: FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE
  singles_512: FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE
  of_8_elements: FP_ARITH_8_ELEMENTS
  counted_dp: >
    FP_ARITH_INST_RETIRED.SCALAR_DOUBLE + 2 * FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE
    + 4 * FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE + 8 * doubles_512
  counted_sp: >
    FP_ARITH_INST_RETIRED.SCALAR_SINGLE + 4 * FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE
    + 8 * FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE + 16 * singles_512
  # By number of elements it takes five counters, where by precision it takes eight.
  counted_fp: >
    either(FP_ARITH_INST_RETIRED.SCALAR + 2 * FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE + 4 * FP_ARITH_INST_RETIRED.4_FLOPS
    + 8 * of_8_elements + 16 * singles_512, counted_dp + counted_sp)
  fp_ops: either(whole * counted_fp, EXACT_FP_OPS)
  fp_ops_dp: either(whole * counted_dp, EXACT_FP_OPS_DP)
  fp_ops_sp: either(whole * counted_sp, EXACT_FP_OPS_SP)
  packed_dp: FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE + FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE + doubles_512
  packed_sp: FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE + FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE + singles_512
  packed_fp: either(FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE + FP_ARITH_INST_RETIRED.4_FLOPS + of_8_elements + singles_512, packed_dp + packed_sp)
  scalar_fp: either(FP_ARITH_INST_RETIRED.SCALAR, FP_ARITH_INST_RETIRED.SCALAR_DOUBLE + FP_ARITH_INST_RETIRED.SCALAR_SINGLE)
  simd_fp_rate: 100 * either(whole * packed_fp / (packed_fp + scalar_fp), exact_simd_share)
  simd_fp_rate_dp: 100 * whole * packed_dp / (packed_dp + FP_ARITH_INST_RETIRED.SCALAR_DOUBLE)
  simd_fp_rate_sp: 100 * whole * packed_sp / (packed_sp + FP_ARITH_INST_RETIRED.SCALAR_SINGLE)
  uops_per_instruction: whole * UOPS_RETIRED.SLOTS / INSTRUCTIONS

  loads: MEM_INST_RETIRED.ALL_LOADS
  stores: MEM_INST_RETIRED.ALL_STORES
  load_stores: either(loads + stores, portable_load_stores)
  # A counter sees a load in every instruction with an operand in memory, where the exact mix goes by the operation.
  mix.load: either(exact_loads, estimate(loads))
  mix.store: either(exact_stores, estimate(stores))
  l1_busy: estimate(100 * whole * max(loads / loads_per_cycle, stores / stores_per_cycle) / CPU_CYCLES) * core_sharing
  l2_busy: estimate(100 * whole * L1D.REPLACEMENT * line_bytes / l2_bytes_per_cycle / CPU_CYCLES) * core_sharing
  l1d_misses: either(whole * L1D.REPLACEMENT, portable_l1d_misses)
  l1d_miss_demand: estimate(min(100, 100 * whole * MEM_LOAD_RETIRED.L1_MISS / L1D.REPLACEMENT))
  l1i_miss_rate: 100 * either(whole * either(L2_RQSTS.ALL_CODE_RD, ICACHE_64B.IFTAG_MISS) / INSTRUCTIONS, portable_l1i_misses)
  l2_fills: whole * L2_LINES_IN.ALL
  l2_misses: either(l2_fills, estimate(whole * L2_RQSTS.MISS), SIM_L2_MISSES)
  l2_miss_demand: estimate(min(100, 100 * L2_RQSTS.ALL_DEMAND_MISS / l2_fills))
  l2_miss_pf: 100 - l2_miss_demand
  l3_misses: LONGEST_LAT_CACHE.MISS
  llc_misses: either(l3_misses, estimate(whole * MEM_LOAD_RETIRED.L3_MISS), portable_llc_misses)
  page_walks: DTLB_LOAD_MISSES.WALK_COMPLETED + DTLB_STORE_MISSES.WALK_COMPLETED
  l1_dtlb_miss_rate: 100 * whole * (DTLB_LOAD_MISSES.STLB_HIT + DTLB_STORE_MISSES.STLB_HIT + page_walks) / load_stores
  l2_dtlb_miss_rate: 100 * either(page_walks, estimate(DTLB_LOAD_MISSES)) / load_stores

  own_lines: l3_misses
  traffic.own: estimate(own_lines * line_bytes / time / 1e9)
  mem_bytes: line_bytes * either(socket_lines, estimate(own_lines), simulated_lines)
  power_core: require(ENERGY_CORES > 0, ENERGY_CORES / either(socket_time, time))
  power_mem: require(ENERGY_MEMORY > 0, ENERGY_MEMORY / either(socket_time, time))

  # What other tools print.
  energy_core: require(imported, require(ENERGY_CORES > 0, ENERGY_CORES))
  energy_mem: require(imported, require(ENERGY_MEMORY > 0, ENERGY_MEMORY))
  l2_apki: per_kilo * whole * L2_REQUESTS
  llc_apki: per_kilo * either(whole * (MEM_LOAD_RETIRED.L3_HIT + MEM_LOAD_RETIRED.L3_MISS), LLC_LOADS)
  l1i_apki: per_kilo * either(whole * ICACHE_64B.IFTAG_ALL, L1_ICACHE_LOADS)
  million_a_second: require(imported, whole / work_time / 1e6)
  mflops_dp_avx: million_a_second * (4 * FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE + 8 * doubles_512)
  mflops_dp_avx512: million_a_second * given(packed_dp, 8 * doubles_512)
  mips_dp_packed: million_a_second * packed_dp
  mips_dp_scalar: million_a_second * FP_ARITH_INST_RETIRED.SCALAR_DOUBLE
  mflops_sp_avx: million_a_second * (8 * FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE + 16 * singles_512)
  mflops_sp_avx512: million_a_second * given(packed_sp, 16 * singles_512)
  mips_sp_packed: million_a_second * packed_sp
  mips_sp_scalar: million_a_second * FP_ARITH_INST_RETIRED.SCALAR_SINGLE
  stall.load: require(imported, 100 * stalled_on_load)
  stall.l1d_miss: require(imported, 100 * stalled_past_l1)
  stall.l2_miss: require(imported, 100 * stalled_past_l2)
  cache_miss_ratio: 100 * l3_misses / CACHE_REFERENCES
  l1i_miss_ratio: either(100 * whole * ICACHE_64B.IFTAG_MISS / ICACHE_64B.IFTAG_ALL, portable_l1i_ratio)
  l2_miss_ratio: 100 * whole * L2_RQSTS.MISS / L2_REQUESTS
  l2_mpki: per_kilo * either(whole * L2_RQSTS.MISS, l2_misses)
  llc_miss_ratio: either(100 * whole * MEM_LOAD_RETIRED.L3_MISS / (MEM_LOAD_RETIRED.L3_HIT + MEM_LOAD_RETIRED.L3_MISS), portable_llc_ratio)
  l2_dtlb_mpki: per_kilo * either(page_walks, estimate(DTLB_LOAD_MISSES))
  itlb_mpki: per_kilo * either(whole * ITLB_WALKS, estimate(ITLB_LOAD_MISSES))
  dtlb_walk_cycles: whole * (DTLB_LOAD_MISSES.WALK_ACTIVE + DTLB_STORE_MISSES.WALK_ACTIVE) / page_walks
  divider_cycles: whole * ARITH.DIVIDER_ACTIVE / ARITH.DIVIDER_COUNT
  l2_write_back_throughput: whole * line_rate * L1D_WRITE_BACKS
  l2_total_throughput: whole * line_rate * (L1D.REPLACEMENT + L1D_WRITE_BACKS + either(ICACHE_64B.IFTAG_MISS, 0))
  l3_write_back_throughput: whole * line_rate * either(L2_TRANS.L2_WB, L2_LINES_OUT.NON_SILENT)

cautions:
  widest_vectors_uncounted:
    when: >
      has(FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE, FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE)
      and lacks(doubles_512, singles_512)
    says: 512-bit FP instructions were not counted, so there is no FP rate; if the CPU has none, name it, as with --model skylake

missing:
  power_mem: The energy counter reads zero, as where the CPU or the hypervisor lacks it.
  cycle.fetch: &spun "The thread spun too much for counters to tell its work, so its bands come from samples."
  cycle.load.l1: *spun
  cycle.load.l2: *spun
  cycle.load.l3: *spun
  cycle.load.mem: *spun
  stall.load: &imported It is given for the files of perf, LIKWID and PAPI.
  stall.l1d_miss: *imported
  stall.l2_miss: *imported
  mflops_dp_avx: *imported
  mflops_dp_avx512: *imported
  mips_dp_packed: *imported
  mips_dp_scalar: *imported
  mflops_sp_avx: *imported
  mflops_sp_avx512: *imported
  mips_sp_packed: *imported
  mips_sp_scalar: *imported

levels:
  single: [ipc, mflops, simd_fp_rate, topdown.retiring]
  brief: [cycle.commit, cycle.load, cycle.store, cycle.branch, cycle.fetch, cycle.exec, mflops, simd_fp_rate, branch_miss_rate,
          topdown.retiring, topdown.bad_speculation, topdown.frontend, topdown.backend, mem_throughput, traffic.*, power_*]
  standard: [cycle.*, topdown.backend.*, mflops_dp, l1_busy, l2_busy, l1d_*, l2_miss*, llc_*, l2_dtlb_miss_rate]

likwid_groups: {TMA: [topdown.retiring, topdown.frontend, topdown.backend, topdown.bad_speculation]}
