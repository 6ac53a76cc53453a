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
  # The kernel's other generic events, which only perf's files have.
  CACHE_REFERENCES: {type: hardware, about: "Requests to a cache that the kernel chooses: the last on Intel, L2 on AMD, L1D on Arm."}
  CACHE_MISSES: {type: hardware, about: Those that missed it.}
  L1_ICACHE_LOADS: {type: cache, about: Fetches from the L1I cache.}
  LLC_LOADS: {type: cache, about: Reads of the last-level cache.}
  DTLB_LOADS: {type: cache, about: Reads of the data TLB.}
  ITLB_LOADS: {type: cache, about: Reads of the instruction TLB.}
  ITLB_LOAD_MISSES: {type: cache, about: Reads that missed the instruction TLB.}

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
  cache_miss_ratio: {title: Cache miss ratio, unit: "%", about: "perf's cache-misses over cache-references. That cache is the last on Intel, L2 on AMD, and L1D on Arm."}
  l2_dtlb_miss_ratio: {title: L2 DTLB miss ratio, unit: "%", about: Misses in the second data TLB over the accesses to it.}
  l1_dtlb_mpki: {title: L1 DTLB MPKI, unit: MPKI, about: "Misses in the first data TLB in 1,000 instructions."}
  l2_dtlb_mpki: {title: L2 DTLB MPKI, unit: MPKI, about: "Page walks for data in 1,000 instructions."}
  itlb_mpki: {title: ITLB MPKI, unit: MPKI, about: "Misses in an instruction TLB in 1,000 instructions. On x86 they are page walks."}
  l3_throughput: {title: L3 throughput, unit: GB/s, about: "Lines brought into L2, from L3 or from memory, each second."}
  l3_write_back_throughput: {title: Write-backs from L2, unit: GB/s, about: Lines written from L2 to L3 or memory each second.}
  l3_total_throughput: {title: "L3 throughput, both ways", unit: GB/s, about: Lines brought into L2 and written back from it each second.}
  l3_load_bytes: {title: Loaded into L2, unit: B, about: The volume behind the L3 throughput.}
  l3_write_back_bytes: {title: Written back from L2, unit: B, about: The volume of the write-backs from L2.}
  l3_total_bytes: {title: "L3 traffic, both ways", unit: B, about: The volume behind the L3 throughput in both ways.}
  mem_read_bytes: {title: Read from memory, unit: B, about: "Bytes read from the sockets' memory, by any process."}
  mem_write_bytes: {title: Written to memory, unit: B, about: "Bytes written to the sockets' memory, by any process."}
  stalls_per_instruction: {title: Stalled cycles per instruction, unit: ratio, about: "Stalled cycles of the front end or the back end, whichever are more, for each instruction."}
  traffic.mem_read: {title: Memory read, unit: GB/s, about: "Read from the sockets' memory, by any process."}
  traffic.mem_write: {title: Memory write, unit: GB/s, about: "Written to the sockets' memory, by any process."}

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
  branch_mpki: per_kilo * either(BRANCH_MISSES, mix.branch * branch_miss_rate / 100)
  cache_miss_ratio: 100 * CACHE_MISSES / CACHE_REFERENCES
  l1d_miss_ratio: require(imported, 100 * either(L1_DCACHE_LOAD_MISSES, l1d_misses) / L1_DCACHE_LOADS)
  portable_l1i_ratio: 100 * L1_ICACHE_LOAD_MISSES / L1_ICACHE_LOADS
  portable_llc_ratio: 100 * LLC_LOAD_MISSES / LLC_LOADS
  l1i_miss_ratio: portable_l1i_ratio
  llc_miss_ratio: portable_llc_ratio
  dtlb_miss_ratio: 100 * DTLB_LOAD_MISSES / DTLB_LOADS
  itlb_miss_ratio: 100 * ITLB_LOAD_MISSES / ITLB_LOADS
  itlb_mpki: per_kilo * estimate(ITLB_LOAD_MISSES)
  l3_total_throughput: l3_throughput + l3_write_back_throughput
  l3_load_bytes: giga_seconds * l3_throughput
  l3_write_back_bytes: giga_seconds * l3_write_back_throughput
  l3_total_bytes: giga_seconds * l3_total_throughput
  mem_read_bytes: traffic.mem_read / socket_rate
  mem_write_bytes: traffic.mem_write / socket_rate
  l1d_apki: per_kilo * L1_DCACHE_LOADS
  l1i_apki: per_kilo * L1_ICACHE_LOADS
  llc_apki: per_kilo * LLC_LOADS
  stalls_per_instruction: require(imported, either(max(stall.frontend, stall.backend), stall.frontend, stall.backend) / 100 / ipc)
  socket_rate: require(imported, 1 / either(socket_time, time) / 1e9)

stand_ins:
  l3_total_throughput: printed_l3_bytes * threads / elapsed_ns

missing:
  stall.frontend: &overshoots "More stalls than cycles were counted, as when a count is scaled up from a sliver of the time."
  stall.backend: *overshoots
  l1d_miss_ratio: &imported It is given for the files of perf, LIKWID and PAPI.
  l1_dtlb_mpki: *imported
  l2_dtlb_mpki: *imported
  itlb_mpki: *imported
  l2_write_back_throughput: *imported
  l2_total_throughput: *imported
  l3_write_back_throughput: *imported
  l3_total_throughput: *imported
  l3_load_bytes: *imported
  l3_write_back_bytes: *imported
  l3_total_bytes: *imported
  mem_read_bytes: *imported
  mem_write_bytes: *imported
  stalls_per_instruction: *imported

# LIKWID counts these with each CPU's own events, so only a family can read them.
likwid_groups: {DATA: ~, L2: ~}

levels:
  single: [ipc, branch_miss_rate]
  brief: [stall.*, l1d_miss_rate]
  standard: [l1i_miss_rate, llc_miss_rate, l2_dtlb_miss_rate]
