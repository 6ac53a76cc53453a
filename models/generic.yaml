format: cyclebook-model 1
extends: base
title: Generic CPU
verified: >
  It uses the kernel's generic events, whose exact meaning depends on the CPU.
  Cycles and instructions are checked through an emulated PMU.
# CPUs without a model, whose events have the names of a family's but not always the meaning.
detect:
  - {CPU type: "Intel*Nehalem*"}
  - {CPU type: "Intel*Westmere*"}
  - {CPU type: "AMD K17 (Zen[)+]*"}
work_events: [INSTRUCTIONS]

events:
  INSTRUCTIONS: {type: hardware, code: 1, never_zero: true, about: Instructions committed.,
                 aliases: [PAPI_TOT_INS, PERF_COUNT_HW_INSTRUCTIONS, INSTRUCTION_RETIRED, INSTRUCTIONS_RETIRED, INST_RETIRED.ANY, INST_RETIRED.ANY_P, INSTR_RETIRED_ANY,
                           INSTR_RETIRED_ANY_P, RETIRED_INSTRUCTIONS, ex_ret_instr, INST_RETIRED, PM_RUN_INST_CMPL, PM_INST_CMPL]}
  exclusive.INSTRUCTIONS: {type: system, about: Instructions in the region and in none inside it., missing: "It comes from regions marked with libparegion, and for counts from a PMU."}
  BRANCHES: {type: hardware, code: 4, aliases: [branch-instructions, PAPI_BR_INS, BR_INST_RETIRED.ALL_BRANCHES, RETIRED_BRANCH_INSTR, RETIRED_BRANCH_INSTRUCTIONS, ex_ret_brn, BR_RETIRED], about: Branch instructions.}
  BRANCH_MISSES: {type: hardware, code: 5, aliases: [PAPI_BR_MSP, BR_MISP_RETIRED.ALL_BRANCHES, RETIRED_MISP_BRANCH_INSTR, RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED, ex_ret_brn_misp, BR_MIS_PRED_RETIRED], about: Mispredicted branches.}
  STALLED_CYCLES_FRONTEND: {type: hardware, code: 7, aliases: [idle-cycles-frontend], about: "Cycles in which the front end delivered nothing; on Intel's cores, also because the back end was full."}
  STALLED_CYCLES_BACKEND: {type: hardware, code: 8, aliases: [idle-cycles-backend], about: Cycles in which the back end accepted nothing.}
  L1_DCACHE_LOADS: {type: cache, code: 0x0, about: Reads of the L1D cache. Some CPUs count writes here too.}
  L1_DCACHE_STORES: {type: cache, code: 0x100, about: Writes to the L1D cache.}
  L1_DCACHE_LOAD_MISSES: {type: cache, code: 0x10000, about: Misses in the L1D cache.}
  L1_ICACHE_LOAD_MISSES: {type: cache, code: 0x10001, about: Misses in the L1I cache.}
  LLC_LOAD_MISSES: {type: cache, code: 0x10002, about: Reads that missed the last-level cache.}
  DTLB_LOAD_MISSES: {type: cache, code: 0x10003, about: "Reads that missed the data TLB, at a level that the kernel chooses."}

# The collector's kernel that is sure to move each event. An event that none is sure to move must not be here.
moved_by:
  INSTRUCTIONS: chain
  BRANCHES: toss
  BRANCH_MISSES: toss
  L1_DCACHE_LOADS: load-store
  L1_DCACHE_STORES: load-store
  L1_DCACHE_LOAD_MISSES: cold-chase
  LLC_LOAD_MISSES: cold-chase
  STALLED_CYCLES_BACKEND: cold-chase

metrics:
  cycle.other: {title: Unexplained, about: "Time in the program's own code that neither counters nor samples explain."}
  stall.frontend: {title: Front end stalled, unit: "%", about: Share of cycles in which the front end delivered nothing.}
  stall.backend: {title: Back end stalled, unit: "%", about: Share of cycles in which the back end accepted nothing.}

formulas:
  instructions: either(INSTRUCTIONS, EXACT_INSTRUCTIONS)
  exclusive_instructions: exclusive.INSTRUCTIONS
  ipc: either(INSTRUCTIONS / CPU_CYCLES, instructions / work_cycles)
  mips: either(require(time_falls_short == 0, INSTRUCTIONS / time), instructions / work_time) / 1e6
  mix.branch: either(EXACT_MIX_BRANCH, BRANCHES)
  branch_miss_rate: 100 * either(BRANCH_MISSES / BRANCHES, SIM_BRANCH_MISSES / EXACT_MIX_BRANCH)
  # Scaled counts can overshoot by a little.
  stall.frontend: require(STALLED_CYCLES_FRONTEND <= 1.05 * CPU_CYCLES, 100 * STALLED_CYCLES_FRONTEND / CPU_CYCLES)
  stall.backend: require(STALLED_CYCLES_BACKEND <= 1.05 * CPU_CYCLES, 100 * STALLED_CYCLES_BACKEND / CPU_CYCLES)
  # The kernel maps the cache events to whatever comes nearest on each CPU. A CPU's model falls back to these steps.
  portable_load_stores: either(estimate(either(L1_DCACHE_LOADS + L1_DCACHE_STORES, L1_DCACHE_LOADS)), EXACT_LOAD_STORES)
  portable_l1d_misses: either(estimate(L1_DCACHE_LOAD_MISSES), SIM_L1D_MISSES)
  portable_l1i_misses: either(estimate(L1_ICACHE_LOAD_MISSES / INSTRUCTIONS), SIM_L1I_MISSES / EXACT_INSTRUCTIONS)
  portable_llc_misses: either(estimate(LLC_LOAD_MISSES), SIM_LLC_MISSES)
  load_stores: portable_load_stores
  load_count: either(counted_loads, estimate(L1_DCACHE_LOADS))
  l1d_misses: portable_l1d_misses
  l1i_miss_rate: 100 * portable_l1i_misses
  llc_misses: portable_llc_misses
  l2_dtlb_miss_rate: estimate(100 * DTLB_LOAD_MISSES / load_stores)

missing:
  stall.frontend: &overshoots "More stalls than cycles were counted, as when a count is scaled up from a sliver of the time."
  stall.backend: *overshoots

# LIKWID counts these with each CPU's own events, so only a family can read them.
likwid_groups: {DATA: ~, L2: ~}

levels:
  single: [ipc, branch_miss_rate]
  brief: [stall.*, l1d_miss_rate]
  standard: [l1i_miss_rate, llc_miss_rate, l2_dtlb_miss_rate]
