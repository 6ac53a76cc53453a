format: cyclebook-model 1
extends: x86
title: Intel Xeon Sierra Forest
verified: >
  Not run on the hardware, and checked only against tables: its event codes and top-down formulas are Intel's, as is its
  width. Its two multiply-adds, loads and stores a cycle are from Jiajie Chen's diagram of Crestmont, which cites Intel.
  The causes of stalls are estimates, and the core has no event for all L1D fills.
detect:
  - {vendor_id: GenuineIntel, cpu family: "6", model: "175"}
  - {CPU type: "Intel*Sierra*"}
  - {model name: "Intel(R) Xeon(R) 6[79][0-9][0-9]E*"}
counters: 8
cycle_counter: true

parameters:
  vector_bits: {value: 256}
  fp_peak_per_cycle: {value: 8}
  slots_per_cycle: {value: 6, about: Issue slots of a core in a cycle.}
  loads_per_cycle: {value: 2}
  stores_per_cycle: {value: 2}

events:
  CACHE_MISSES: ~
  CPU_CYCLES: {fixed: 1}
  INSTRUCTIONS: {fixed: 0}
  STALLED_CYCLES_FRONTEND: {code: ~}
  STALLED_CYCLES_BACKEND: {code: ~}
  CYCLES_RETIRING_1: {code: 0x010000c2, aliases: ["uops_retired.all,cmask=1"]}
  CYCLES_RETIRING_2: {code: 0x020000c2, aliases: ["uops_retired.all,cmask=2"]}
  CYCLES_RETIRING_3: {code: 0x030000c2, aliases: ["uops_retired.all,cmask=3"]}
  CYCLES_RETIRING_4: {code: 0x040000c2, aliases: ["uops_retired.all,cmask=4"]}
  TOPDOWN_RETIRING.ALL: {code: 0x0072, aliases: [TOPDOWN_RETIRING.ALL_P, topdown-retiring], about: Slots that retired.}
  TOPDOWN_BAD_SPECULATION.ALL: {code: 0x0073, aliases: [TOPDOWN_BAD_SPECULATION.ALL_P, topdown-bad-spec], about: Slots lost to flushes.}
  TOPDOWN_BAD_SPECULATION.MISPREDICT: {code: 0x0473, about: Slots lost to mispredicted branches.}
  TOPDOWN_FE_BOUND.ALL: {code: 0x0071, aliases: [TOPDOWN_FE_BOUND.ALL_P, topdown-fe-bound], about: Slots that the front end left empty.}
  TOPDOWN_FE_BOUND.FRONTEND_LATENCY: {code: 0x7271, about: Those in which it waited for code or for a branch's target.}
  TOPDOWN_BE_BOUND.ALL: {code: 0x0074, aliases: [TOPDOWN_BE_BOUND.ALL_P, topdown-be-bound], about: Slots for which the back end had no room.}
  LD_HEAD.ANY_AT_RET: {code: 0xff05, about: Cycles in which the oldest load held up retirement.}
  MEM_SCHEDULER_BLOCK.ST_BUF: {code: 0x0104, about: Cycles in which the store buffer was full.}
  MEM_BOUND_STALLS_LOAD.L2_HIT: {code: 0x0134, about: Cycles stalled on a load that L2 served.}
  MEM_BOUND_STALLS_LOAD.LLC_HIT: {code: 0x0634, about: Cycles stalled on a load that L3 served.}
  MEM_BOUND_STALLS_LOAD.LLC_MISS: {code: 0x7834, about: Cycles stalled on a load that missed L3.}
  ARITH.DIV_ACTIVE: {code: 0x010003cd, about: Cycles in which a divider was occupied.}
  FP_FLOPS_RETIRED.FP64: {most_per_cycle: 256, code: 0x01c8, aliases: [FP_FLOPS_RETIRED.DP], about: Double-precision operations.}
  FP_FLOPS_RETIRED.FP32: {most_per_cycle: 256, code: 0x02c8, aliases: [FP_FLOPS_RETIRED.SP], about: Single-precision operations.}
  MEM_UOPS_RETIRED.ALL_LOADS: {code: 0x81d0, about: Micro-operations that read memory.}
  MEM_UOPS_RETIRED.ALL_STORES: {code: 0x82d0, about: Micro-operations that write memory.}
  MEM_LOAD_UOPS_RETIRED.L1_MISS: {code: 0x40d1, about: Loads that missed L1D.}
  MEM_LOAD_UOPS_RETIRED.L2_HIT: {about: Loads that L2 served.}
  MEM_LOAD_UOPS_RETIRED.L2_MISS: {about: Loads that missed L2.}
  L2_LINES_IN.ALL: {code: 0x1e25, about: "Lines brought into L2 for this core, in any of their four states."}
  LONGEST_LAT_CACHE.MISS: {code: 0x412e, aliases: [cache-misses], about: The core's requests that missed L3.}
  ICACHE.MISSES: {code: 0x0280, about: Fetches that missed the L1I cache.}
  DTLB_LOAD_MISSES.WALK_COMPLETED: {code: 0x0e08, about: Page walks for loads.}
  DTLB_STORE_MISSES.WALK_COMPLETED: {code: 0x0e49, about: Page walks for stores.}
  UNC_M_CAS_COUNT_SCH0.RD: {code: 0xcf05, pmu: &controllers "uncore_imc_[0-9]*", scope: socket, aliases: [CAS_COUNT_SCH0_RD, cas_count_read_sch0], about: Lines read through the first halves of the memory channels.}
  UNC_M_CAS_COUNT_SCH1.RD: {code: 0xcf06, pmu: *controllers, scope: socket, aliases: [CAS_COUNT_SCH1_RD, cas_count_read_sch1], about: Lines read through the second halves.}
  UNC_M_CAS_COUNT_SCH0.WR: {code: 0xf005, pmu: *controllers, scope: socket, aliases: [CAS_COUNT_SCH0_WR, cas_count_write_sch0], about: Lines written through the first halves.}
  UNC_M_CAS_COUNT_SCH1.WR: {code: 0xf006, pmu: *controllers, scope: socket, aliases: [CAS_COUNT_SCH1_WR, cas_count_write_sch1], about: Lines written through the second halves.}
  ENERGY_PACKAGE: {aliases: [energy-pkg, PWR_PKG_ENERGY]}

moved_by:
  TOPDOWN_RETIRING.ALL: chain
  TOPDOWN_BAD_SPECULATION.ALL: toss
  "MEM_UOPS_RETIRED.*": load-store
  TOPDOWN_BE_BOUND.ALL: cold-chase
  MEM_BOUND_STALLS_LOAD.LLC_MISS: cold-chase
  MEM_LOAD_UOPS_RETIRED.L1_MISS: cold-chase
  L2_LINES_IN.ALL: cold-chase
  LONGEST_LAT_CACHE.MISS: cold-chase
  FP_FLOPS_RETIRED.FP64: add-dp-128
  FP_FLOPS_RETIRED.FP32: add-sp-128

metrics:
  l2_miss_ratio: {about: Loads that missed L2 over those that reached it.}
  l1d_misses: {about: "From counters, the loads that missed the L1 data cache. Stores and prefetches are not in it."}

formulas:
  cache_miss_ratio: 100 * LONGEST_LAT_CACHE.MISS / CACHE_REFERENCES
  slot_percent: 100 / slots_per_cycle
  topdown.retiring: slot_percent * TOPDOWN_RETIRING.ALL / beside(CPU_CYCLES, TOPDOWN_RETIRING.ALL)
  topdown.bad_speculation: slot_percent * TOPDOWN_BAD_SPECULATION.ALL / beside(CPU_CYCLES, TOPDOWN_BAD_SPECULATION.ALL)
  topdown.frontend: slot_percent * TOPDOWN_FE_BOUND.ALL / beside(CPU_CYCLES, TOPDOWN_FE_BOUND.ALL)
  topdown.backend: slot_percent * TOPDOWN_BE_BOUND.ALL / beside(CPU_CYCLES, TOPDOWN_BE_BOUND.ALL)
  topdown.frontend.latency: min(topdown.frontend, slot_percent * TOPDOWN_FE_BOUND.FRONTEND_LATENCY / beside(CPU_CYCLES, TOPDOWN_FE_BOUND.FRONTEND_LATENCY))
  topdown.bad_speculation.branch: min(topdown.bad_speculation, slot_percent * TOPDOWN_BAD_SPECULATION.MISPREDICT / beside(CPU_CYCLES, TOPDOWN_BAD_SPECULATION.MISPREDICT))
  topdown.backend.memory: estimate(min(topdown.backend, 100 * (stalled_on_load + stalled_on_store)))

  # The causes overlap, so each in turn takes what it can of the cycles without a commit. Shares of the slots stand in
  # for the cycles of branches and fetching.
  stalled_on_load: LD_HEAD.ANY_AT_RET / beside(CPU_CYCLES, LD_HEAD.ANY_AT_RET)
  stalled_on_store: MEM_SCHEDULER_BLOCK.ST_BUF / beside(CPU_CYCLES, MEM_SCHEDULER_BLOCK.ST_BUF)
  load_share: min(1 - commit_share, stalled_on_load)
  store_share: min(1 - commit_share - load_share, stalled_on_store)
  after_stores: 1 - commit_share - load_share - store_share
  branch_share: min(after_stores, topdown.bad_speculation / 100)
  fetch_share: min(after_stores - branch_share, topdown.frontend / 100)
  cause_seconds: estimate(counted_seconds)
  causes_counted: has(counted_seconds * load_share)
  cycle.load: either(cause_seconds * load_share, sampled_load)
  cycle.store: either(cause_seconds * store_share, sampled_store)
  cycle.branch: either(cause_seconds * branch_share, sampled_branch)
  cycle.fetch: cause_seconds * fetch_share
  exec_wait: either(cause_seconds * max(0, after_stores - branch_share - fetch_share), sampled_exec)
  in_l2: MEM_BOUND_STALLS_LOAD.L2_HIT / beside(CPU_CYCLES, MEM_BOUND_STALLS_LOAD.L2_HIT)
  in_l3: MEM_BOUND_STALLS_LOAD.LLC_HIT / beside(CPU_CYCLES, MEM_BOUND_STALLS_LOAD.LLC_HIT)
  in_memory: MEM_BOUND_STALLS_LOAD.LLC_MISS / beside(CPU_CYCLES, MEM_BOUND_STALLS_LOAD.LLC_MISS)
  past_l1: in_l2 + in_l3 + in_memory
  level_seconds: cause_seconds * load_share / max(1e-12, stalled_on_load, past_l1)
  cycle.load.l1: level_seconds * max(0, stalled_on_load - past_l1)
  cycle.load.l2: level_seconds * in_l2
  cycle.load.l3: level_seconds * in_l3
  cycle.load.mem: level_seconds * in_memory
  pipeline.divider: 100 * ARITH.DIV_ACTIVE / CPU_CYCLES

  fp_ops_dp: either(FP_FLOPS_RETIRED.FP64, EXACT_FP_OPS_DP)
  fp_ops_sp: either(FP_FLOPS_RETIRED.FP32, EXACT_FP_OPS_SP)
  fp_ops: either(FP_FLOPS_RETIRED.FP64 + FP_FLOPS_RETIRED.FP32, EXACT_FP_OPS)

  load_stores: either(MEM_UOPS_RETIRED.ALL_LOADS + MEM_UOPS_RETIRED.ALL_STORES, portable_load_stores)
  mix.load: either(exact_loads, estimate(MEM_UOPS_RETIRED.ALL_LOADS))
  mix.store: either(exact_stores, estimate(MEM_UOPS_RETIRED.ALL_STORES))
  l1_busy: estimate(100 * max(MEM_UOPS_RETIRED.ALL_LOADS / loads_per_cycle, MEM_UOPS_RETIRED.ALL_STORES / stores_per_cycle) / CPU_CYCLES)
  l1d_misses: either(estimate(MEM_LOAD_UOPS_RETIRED.L1_MISS), portable_l1d_misses)
  l1i_miss_rate: 100 * either(ICACHE.MISSES / INSTRUCTIONS, portable_l1i_misses)
  l2_misses: either(L2_LINES_IN.ALL, SIM_L2_MISSES)
  l2_loads: MEM_LOAD_UOPS_RETIRED.L2_HIT + MEM_LOAD_UOPS_RETIRED.L2_MISS
  l2_miss_ratio: 100 * MEM_LOAD_UOPS_RETIRED.L2_MISS / l2_loads
  l2_mpki: per_kilo * either(l2_misses, estimate(MEM_LOAD_UOPS_RETIRED.L2_MISS))
  l2_apki: per_kilo * estimate(l2_loads)
  llc_misses: either(LONGEST_LAT_CACHE.MISS, portable_llc_misses)
  l2_dtlb_miss_rate: 100 * either(DTLB_LOAD_MISSES.WALK_COMPLETED + DTLB_STORE_MISSES.WALK_COMPLETED, estimate(DTLB_LOAD_MISSES)) / load_stores
  lines_read: UNC_M_CAS_COUNT_SCH0.RD + UNC_M_CAS_COUNT_SCH1.RD
  lines_written: UNC_M_CAS_COUNT_SCH0.WR + UNC_M_CAS_COUNT_SCH1.WR
  traffic.own: estimate(LONGEST_LAT_CACHE.MISS * line_bytes / time / 1e9)
  mem_bytes: line_bytes * either(socket_lines, estimate(LONGEST_LAT_CACHE.MISS), simulated_lines)

levels:
  single: [ipc, mflops, topdown.retiring, topdown.bad_speculation, topdown.frontend, topdown.backend]
  brief: [cycle.commit, cycle.load, cycle.store, cycle.branch, cycle.fetch, cycle.exec, branch_miss_rate, mem_throughput, traffic.*, power_*]
  standard: [cycle.*, topdown.backend.*, l1_busy, l1d_*, l2_miss*, llc_*, l2_dtlb_miss_rate]

# LIKWID's other groups for this CPU have not been tried.
likwid_groups: {DATA: ~, L2: ~, L3: ~, MEM: ~, ENERGY: ~, FLOPS_DP: ~, FLOPS_SP: ~}
