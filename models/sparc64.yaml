format: cyclebook-model 1
# What the SPARC64 VIIIfx, IXfx and XIfx share. Their events are known by name, and pa-collect does not run there.
extends: base
abstract: true
title: Fujitsu SPARC64 fx
thresholds: sparc64
counters: 8
group_title: Chip
work_events: [EFFECTIVE_INSTRUCTION_COUNTS]

parameters:
  cores_per_group: {about: Cores that share one memory system.}
  xfill: {value: 0, about: "1 if the program uses XFILL, which allocates a line without reading it from memory."}

events:
  CPU_CYCLES: {aliases: [cycles, CYCLE_COUNTS, PAPI_TOT_CYC]}
  EFFECTIVE_INSTRUCTION_COUNTS: {never_zero: true, aliases: [instructions], about: "Instructions committed, without the SXAR prefixes."}
  INSTRUCTION_FLOW_COUNTS: {about: "Flows committed: an instruction that is split into parts has several."}
  UNPACK_SXAR1: {about: SXAR1 prefixes that took a commit slot of their own.}
  UNPACK_SXAR2: {about: SXAR2 prefixes that took a commit slot of their own.}

  0ENDOP: {about: Cycles in which nothing committed.}
  1ENDOP: {about: Cycles with one commit.}
  2ENDOP: {about: Cycles with two commits.}
  3ENDOP: {about: Cycles with three commits.}
  INH_CMIT_GPR_2WRITE: {about: Cycles whose commits were limited by the two writes to integer registers.}
  OP_STV_WAIT: {about: Cycles stalled on any memory access.}
  OP_STV_WAIT_EX: {about: Cycles stalled on an integer load.}
  OP_STV_WAIT_SXMISS: {about: Cycles stalled on an access that missed L2.}
  OP_STV_WAIT_SXMISS_EX: {about: Cycles stalled on an integer load that missed L2.}
  OP_STV_WAIT_PFP_BUSY: {about: Cycles stalled with every prefetch port taken.}
  OP_STV_WAIT_PFP_BUSY_EX: {about: Prefetch port stalls of integer loads.}
  OP_STV_WAIT_SWPF: {about: Cycles stalled on a prefetch instruction.}
  EU_COMP_WAIT: {about: Cycles stalled on any operation.}
  FL_COMP_WAIT: {about: Cycles stalled on an FP operation.}
  BRANCH_COMP_WAIT: {about: Cycles stalled on a branch.}
  CSE_WINDOW_EMPTY: {about: Cycles with no instruction in flight.}
  CSE_WINDOW_EMPTY_SP_FULL: {about: Such cycles with the store ports full.}
  SLEEP_CYCLE: {about: "Cycles asleep, as in the hardware barrier."}

  LOAD_STORE_INSTRUCTIONS: {about: Scalar loads and stores.}
  EX_LOAD_INSTRUCTIONS: {about: Integer loads.}
  EX_STORE_INSTRUCTIONS: {about: Integer stores.}
  FL_LOAD_INSTRUCTIONS: {about: Scalar FP loads.}
  FL_STORE_INSTRUCTIONS: {about: Scalar FP stores.}
  FLOATING_INSTRUCTIONS: {about: Scalar FP instructions other than multiply-add.}
  FMA_INSTRUCTIONS: {about: Scalar multiply-adds.}
  SIMD_LOAD_STORE_INSTRUCTIONS: {about: Loads and stores of two elements.}
  SIMD_FL_LOAD_INSTRUCTIONS: {about: FP loads of two elements.}
  SIMD_FL_STORE_INSTRUCTIONS: {about: FP stores of two elements.}
  SIMD_FLOATING_INSTRUCTIONS: {about: FP instructions of two lanes other than multiply-add.}
  SIMD_FMA_INSTRUCTIONS: {about: Multiply-adds of two lanes.}
  PREFETCH_INSTRUCTIONS: {about: Prefetches of one address.}
  BRANCH_INSTRUCTIONS: {about: Branches.}

  L1I_MISS: {about: Misses in the L1I cache.}
  L1D_MISS: {about: Lines brought into the L1D cache.}
  L1D_MISS_DM: {about: L1D misses of loads and stores.}
  L1D_MISS_HWPF: {about: L1D misses of the hardware prefetcher.}
  L1D_MISS_SWPF: {about: L1D misses of prefetch instructions.}
  L1D_THRASHING: {about: Accesses that missed L1D twice because their line was evicted in between.}
  L2_MISS_DM: {about: L2 misses of loads and stores.}
  L2_MISS_PF: {about: L2 misses of prefetches.}
  L2_WB_DM: {about: "Lines written to memory to make room for a load's or store's."}
  L2_WB_PF: {about: "Lines written to memory to make room for a prefetch's."}
  UDTLB_MISS: {about: Misses in the micro data TLB.}
  TRAP_DMMU_MISS: {about: Traps for a miss in the main data TLB.}

metrics:
  time: {about: "Elapsed time, or where the input has none, the first pass's cycles over the clock speed. A process's is its longest thread's."}
  cycle.other: {about: "Time that the events do not explain. It includes waiting that only the first pass had."}
  mem_busy: {about: "Memory throughput over the peak. For several processes it takes every core of their chips to be in use."}
  load_balance: {about: "Time outside the barrier's sleep over the longest thread's time, both in the pass that counted the sleep."}
  stall.software_prefetch: {title: Software prefetch wait, unit: "%", about: Share of cycles stalled on a prefetch instruction. They are part of the load wait.}
  stall.register_write: {title: Integer register write limit, unit: "%", about: Share of cycles in which the limit of two integer register writes held back a commit. They are part of Commit 2 and 3.}
  stall.uop_only: {title: Only part of an instruction commits, unit: "%", about: "Flows beyond the instructions, as a share of cycles. A difference of three passes, so spinning distorts it."}
  l1d_thrashing: {title: L1D thrashing, unit: "%", about: Accesses that lost their line before they could use it over L1D misses.}
  mix.other: {title: Integer and other, about: "Instructions of no kind counted here, mostly scalar integer arithmetic."}

formulas:
  hertz: 1e6 * either(clock_mhz, stated_mhz)
  time: either(elapsed_ns / 1e9, CPU_CYCLES / hertz)
  off_cpu_time: given(elapsed_ns, max(0, time - cpu_time))
  instructions: EFFECTIVE_INSTRUCTION_COUNTS
  cycles: CPU_CYCLES
  same_work: 1
  sure_work: 1
  mix_total: instructions
  # Of the first pass's cycles, like the rates, wherever the operations were counted.
  fp_peak_ratio: 100 * fp_ops / (fp_peak_per_cycle * either(cpu_time * hertz, cycles))
  # The pass that counts the sleep has no instructions, but the cycles awake hardly differ from pass to pass.
  awake_cycles: max(0, beside(CPU_CYCLES, SLEEP_CYCLE) - SLEEP_CYCLE)
  ipc_useful: instructions / awake_cycles
  busy_time: cycle_seconds * awake_cycles
  load_balance: require(side_by_side, 100 * busy_time / max_of_threads(cycle_seconds * beside(CPU_CYCLES, SLEEP_CYCLE)))

  # Passes differ mostly in how long the threads wait for each other. So a count stays as it is, and is not
  # stretched to the first pass's length; and the commits are taken from the cycles of their own pass.
  cycle_seconds: either(1 / hertz, cpu_time / CPU_CYCLES)
  commit_cycles: beside(CPU_CYCLES, 0ENDOP) - 0ENDOP
  cycle.commit: cycle_seconds * commit_cycles
  cycle.commit.1: cycle_seconds * 1ENDOP
  cycle.commit.2: cycle_seconds * 2ENDOP
  cycle.commit.3: cycle_seconds * 3ENDOP
  cycle.commit.4: cycle_seconds * (commit_cycles - 1ENDOP - 2ENDOP - 3ENDOP)
  cache_wait: OP_STV_WAIT - OP_STV_WAIT_SXMISS - either(OP_STV_WAIT_PFP_BUSY, 0)
  cache_wait_int: OP_STV_WAIT_EX - OP_STV_WAIT_SXMISS_EX - either(OP_STV_WAIT_PFP_BUSY_EX, 0)
  cycle.load: cycle_seconds * OP_STV_WAIT
  cycle.load.mem: cycle_seconds * OP_STV_WAIT_SXMISS
  cycle.load.mem.int: cycle_seconds * OP_STV_WAIT_SXMISS_EX
  cycle.load.mem.fp: cycle_seconds * (OP_STV_WAIT_SXMISS - OP_STV_WAIT_SXMISS_EX)
  cycle.load.prefetch_port: cycle_seconds * OP_STV_WAIT_PFP_BUSY
  cycle.exec: cycle_seconds * EU_COMP_WAIT
  cycle.exec.fp: cycle_seconds * FL_COMP_WAIT
  cycle.exec.int: cycle_seconds * (EU_COMP_WAIT - FL_COMP_WAIT)
  cycle.branch: cycle_seconds * BRANCH_COMP_WAIT
  cycle.store: cycle_seconds * CSE_WINDOW_EMPTY_SP_FULL
  cycle.fetch: cycle_seconds * (CSE_WINDOW_EMPTY - CSE_WINDOW_EMPTY_SP_FULL - SLEEP_CYCLE)
  # Where the sleep's pass was the longer one, the sleep gives way, so that the other bands need no squeezing.
  sleep_time: cycle_seconds * SLEEP_CYCLE
  spare_time: max(0, cpu_time - cycle_seconds * awake_cycles)
  spin_time: if(sleep_time > spare_time + 0.02 * time, estimate(spare_time), min(sleep_time, spare_time))
  stall.software_prefetch: 100 * OP_STV_WAIT_SWPF / CPU_CYCLES
  stall.register_write: 100 * INH_CMIT_GPR_2WRITE / CPU_CYCLES
  stall.uop_only: estimate(100 * max(0, INSTRUCTION_FLOW_COUNTS - instructions - UNPACK_SXAR1 - UNPACK_SXAR2) / beside(CPU_CYCLES, INSTRUCTION_FLOW_COUNTS))

  l1i_miss_rate: 100 * L1I_MISS / instructions
  l1d_misses: L1D_MISS
  l1d_causes: L1D_MISS_DM + L1D_MISS_HWPF + L1D_MISS_SWPF
  l1d_miss_demand: 100 * L1D_MISS_DM / l1d_causes
  l1d_miss_hwpf: 100 * L1D_MISS_HWPF / l1d_causes
  l1d_miss_swpf: 100 * L1D_MISS_SWPF / l1d_causes
  l1d_thrashing: 100 * L1D_THRASHING / l1d_misses
  l2_misses: L2_MISS_DM + L2_MISS_PF
  l2_miss_demand: 100 * L2_MISS_DM / l2_misses
  l2_miss_pf: 100 * L2_MISS_PF / l2_misses
  l1_dtlb_miss_rate: 100 * UDTLB_MISS / load_stores
  l2_dtlb_miss_rate: 100 * TRAP_DMMU_MISS / load_stores

  # No event tells which misses were XFILL's. With the flag, every line that was written back is taken to have been
  # allocated by it, so the reads are a lower bound, and right for loops that only write their output arrays.
  lines_written: L2_WB_DM + L2_WB_PF
  lines_read: if(xfill, estimate(max(0, l2_misses - lines_written)), l2_misses)
  mem_bytes: (lines_read + lines_written) * line_bytes
  # The inputs do not say which processes share a chip.
  groups_in_use: if(groups == 1, max(1, threads / cores_per_group), estimate(max(1, threads / cores_per_group)))
  mem_busy: 100 * mem_throughput / (mem_peak_gbs * groups_in_use)

  mix.load.int: EX_LOAD_INSTRUCTIONS
  mix.load.fp: FL_LOAD_INSTRUCTIONS
  mix.store.int: EX_STORE_INSTRUCTIONS
  mix.store.fp: FL_STORE_INSTRUCTIONS
  mix.fp.scalar: FLOATING_INSTRUCTIONS
  mix.fp.fma.scalar: FMA_INSTRUCTIONS
  mix.prefetch: PREFETCH_INSTRUCTIONS
  mix.branch: BRANCH_INSTRUCTIONS

  # In base these come from exact counts, which cannot be had for these CPUs.
  fp_ops_dp: ~
  fp_ops_sp: ~
  int_ops: ~
  simd_int_rate: ~
  llc_misses: ~
  branch_miss_rate: ~
  mix.load.gather: ~
  mix.load.broadcast: ~
  mix.store.scatter: ~
  mix.int.simd: ~
  mix.int.scalar: ~
  mix.permute: ~
  mix.move: ~
  mix.convert: ~

missing:
  off_cpu_time: &no_clock "The input has no elapsed time beside the cycles."
  cycle.off_cpu: *no_clock
  cycle.load.l3: There is no L3 cache.
  llc_misses: The last level is L2.
  llc_miss_rate: The last level is L2.
  fp_ops_dp: &one_precision No event tells the precisions apart.
  fp_ops_sp: *one_precision
  mflops_dp: *one_precision
  branch_miss_rate: No known event counts mispredicted branches.
  l1_busy: &no_busy "Fujitsu's events and formula for it are not known."
  l2_busy: *no_busy
