format: cyclebook-model 1
# The CPI stack of POWER8 and later, with the events that POWER8 and POWER9 share.
# The first of a code's five digits is the only counter that it can use. `counters` numbers them from 0.
extends: power
abstract: true
title: IBM POWER with completion stalls
verified: >
  The events are those of Linux's tables for POWER8 and POWER9, and do not show which it is; --model power8 or
  --model power9 gives the whole stack.
detect:
  - {events: PM_CMPLU_STALL}
  - {events: PM_CMPLU_STALL_THRD}
  - {events: PM_CMPLU_STALL_BRU}
  - {events: PM_CMPLU_STALL_LSU}
  - {events: PM_CMPLU_STALL_DCACHE_MISS}
  - {events: PM_CMPLU_STALL_DMISS_L2L3}
  - {events: PM_CMPLU_STALL_DMISS_L3MISS}
counters: 4
cycle_counter: true

parameters:
  page_bytes: {value: 65536}

events:
  CPU_CYCLES: {type: raw, code: 0x600f4, fixed: 5, counters: [], aliases: [PM_RUN_CYC, PM_CYC, cycles, PAPI_TOT_CYC, r200f4, r1e]}
  INSTRUCTIONS: {type: raw, code: 0x500fa, fixed: 4, counters: [], aliases: [PM_RUN_INST_CMPL, PM_INST_CMPL, PAPI_TOT_INS, r400fa, r2]}
  BRANCHES: {type: raw, code: ~, counters: [3]}
  BRANCH_MISSES: {type: raw, code: 0x400f6, counters: [3]}
  # The kernel's generic events are read from other tools' files, but not collected.
  L1_DCACHE_LOADS: {code: ~}
  L1_DCACHE_STORES: {code: ~}
  L1_DCACHE_LOAD_MISSES: {code: ~}
  L1_ICACHE_LOAD_MISSES: {code: ~}
  LLC_LOAD_MISSES: {code: ~}
  DTLB_LOAD_MISSES: {code: ~}
  STALLED_CYCLES_FRONTEND: {code: ~}
  STALLED_CYCLES_BACKEND: {code: ~}

  PM_1PLUS_PPC_CMPL: {code: 0x100f2, counters: [0], about: Cycles in which the thread completed an instruction.}
  PM_CMPLU_STALL: {about: Cycles in which instructions were in flight and none completed.}
  PM_CMPLU_STALL_THRD: {code: 0x1001c, counters: [0], about: Cycles in which the oldest instruction was done and not allowed to complete.}
  PM_CMPLU_STALL_BRU: {code: 0x4d018, counters: [3], about: Stalls on a branch.}
  PM_CMPLU_STALL_FXU: {code: 0x2d016, counters: [1], about: Stalls on a scalar integer operation.}
  PM_CMPLU_STALL_LSU: {code: 0x2c010, counters: [1], about: Stalls on a load or a store.}
  PM_CMPLU_STALL_DCACHE_MISS: {code: 0x2c012, counters: [1], about: Stalls on a load that missed L1D.}
  PM_CMPLU_STALL_DMISS_L2L3: {about: Stalls on a load from the core's L2 or L3.}
  PM_CMPLU_STALL_DMISS_L3MISS: {code: 0x4c01a, counters: [3], about: Stalls on a load from beyond the core's L3.}
  PM_CMPLU_STALL_DMISS_L21_L31: {code: 0x2c018, counters: [1], about: Stalls on a load from another cache of the chip.}
  PM_CMPLU_STALL_DMISS_LMEM: {about: Stalls on a load from the chip's memory.}
  PM_CMPLU_STALL_DMISS_REMOTE: {code: 0x2c01c, counters: [1], about: Stalls on a load from a neighbouring chip.}

  PM_LD_REF_L1: {counters: [0]}
  PM_LD_MISS_L1: {code: 0x3e054, counters: [2], aliases: [PM_LD_MISS_L1_ALT]}
  PM_ST_MISS_L1: {code: 0x300f0, counters: [2]}
  PM_DTLB_MISS: {code: 0x300fc, counters: [2]}
  PM_LD_CMPL: {about: Loads completed.}
  PM_ST_CMPL: {about: Stores completed.}
  PM_ST_FIN: {about: "Stores executed, on wrong paths too."}
  PM_LSU_DERAT_MISS: {code: 0x200f6, counters: [1], about: "Misses in the data ERAT, the first cache of translations."}
  PM_L1_ICACHE_MISS: {code: 0x200fd, counters: [1], about: Fetches that missed L1I.}
  PM_DATA_FROM_L2MISS: {code: 0x200fe, counters: [1], about: Loads served from beyond the core's L2.}
  PM_DATA_FROM_L3MISS: {code: 0x300fe, counters: [2], about: Loads served from beyond the core's L3.}
  # It can use any counter, so the planner finds with it how many are free.
  PM_INST_FROM_L1: {code: 0x4080, about: Fetches that hit L1I.}

  # These are only read from other tools' files.
  PM_L2_LD_DISP: {about: Loads sent to L2.}
  PM_L2_ST_DISP: {about: Stores sent to L2.}
  PM_L2_LD_MISS: {about: Loads that missed L2.}
  PM_L2_ST_MISS: {about: Stores that missed L2.}
  ITLB_LOAD_MISSES: {aliases: [PM_ITLB_MISS]}

metrics:
  cycle.load: {about: "The oldest instruction was a load, or waited for its address to be translated."}
  cycle.load.l2: {title: L2 or L3 wait, about: "The oldest instruction missed L1D and waited for the core's L2 or L3, which no event tells apart."}
  cycle.load.mem: {title: Wait beyond L3, about: "The oldest instruction waited for memory, or for another core's cache."}
  cycle.load.other: {about: "Loads that hit L1D, were translated or had to be tried again; also misses whose level was not counted."}
  cycle.store: {about: The oldest instruction was an unfinished store.}
  cycle.fetch: {about: "No instruction was in flight, after an instruction cache miss or a mispredicted branch. As an estimate, it includes cycles in which dispatch was held."}
  cycle.other: {title: Other, about: "Waits to be dispatched, to issue or to complete, flushes, and stalls that were not counted. The CPI stack tells them apart."}
  l2_misses: {about: "Loads served from beyond the core's L2. Prefetched lines are not counted."}
  llc_misses: {about: "Loads served from beyond the core's L3. Prefetched lines are not counted."}
  l1_dtlb_miss_rate: {about: Misses in the data ERAT over loads and stores.}

  cpi_stack_total: {title: Run CPI, unit: ratio, about: "Cycles outside the idle loop for each instruction, which the stack adds up to."}
  cpi_stack_residual: {title: Stack residual, unit: ratio, about: By how much parts of the stack from different passes overshot their parent.}
  cpi_stack.completing: {title: Completing, unit: ratio, about: Cycles in which the thread completed instructions.}
  cpi_stack.dispatch: {title: Nothing dispatched, unit: ratio, about: The thread had no instruction in flight.}
  cpi_stack.dispatch.icache: {title: Instruction cache miss, unit: ratio, about: Nothing was dispatched after a miss in L1I.}
  cpi_stack.dispatch.mispredict: {title: Mispredicted branch, unit: ratio, about: "Nothing was dispatched after a mispredicted branch, with or without a miss in L1I."}
  cpi_stack.dispatch.held: {title: Dispatch held, unit: ratio, about: An instruction was ready to be dispatched and was held back.}
  cpi_stack.dispatch.other: {title: "Nothing dispatched, other", unit: ratio, about: "For another cause, or one that was not counted."}
  cpi_stack.execution: {title: Execution stall, unit: ratio, about: The oldest instruction had not finished.}
  cpi_stack.execution.branch: {title: Branch unit, unit: ratio, about: It was a branch.}
  cpi_stack.execution.arithmetic: {title: Arithmetic units, unit: ratio, about: "It was an integer, floating-point or vector operation."}
  cpi_stack.execution.lsu: {title: Load-store unit, unit: ratio, about: It was a load or a store.}
  cpi_stack.execution.lsu.miss: {title: L1D miss, unit: ratio, about: It was a load that missed L1D.}
  cpi_stack.execution.lsu.miss.l2_l3: {title: From L2 or L3, unit: ratio, about: The line came from the core's L2 or L3.}
  cpi_stack.execution.lsu.miss.beyond: {title: From beyond L3, unit: ratio, about: The line came from beyond the core's L3.}
  cpi_stack.execution.lsu.miss.beyond.on_chip: {title: From another core's cache, unit: ratio, about: The line came from another L2 or L3 of the chip.}
  cpi_stack.execution.lsu.miss.beyond.memory: {title: From local memory, unit: ratio, about: The line came from the chip's own memory.}
  cpi_stack.execution.lsu.miss.beyond.remote: {title: From a remote chip, unit: ratio, about: The line came from a neighbouring chip's cache or memory.}
  cpi_stack.execution.lsu.miss.beyond.other: {title: "From beyond L3, other", unit: ratio, about: "The line came from a distant chip, or from a source that was not counted."}
  cpi_stack.execution.lsu.miss.other: {title: "L1D miss, other", unit: ratio, about: The line's source was not counted.}
  cpi_stack.execution.lsu.store: {title: Store, unit: ratio, about: It was a store.}
  cpi_stack.execution.lsu.other: {title: "Load-store unit, other", unit: ratio, about: "A load that hit L1D or had to be tried again, or a cause that was not counted."}
  cpi_stack.execution.flush: {title: Flush, unit: ratio, about: It was thrown away and started again.}
  cpi_stack.execution.other: {title: "Execution stall, other", unit: ratio, about: "For another cause, or one that was not counted."}
  cpi_stack.blocked: {title: Completion blocked, unit: ratio, about: "The oldest instruction had finished and could not complete, as on another SMT thread's turn or at a memory barrier."}
  cpi_stack.other: {title: Other cycles, unit: ratio, about: Cycles that the counted events leave over.}

trees:
  cpi_stack: {total: cpi_stack_total, residual: cpi_stack_residual, closure: grow_parent}

formulas:
  cpi_stack_total: either(RUN_LATCH_CYCLES, CPU_CYCLES) / INSTRUCTIONS
  cpi_stack.completing: PM_1PLUS_PPC_CMPL / INSTRUCTIONS
  cpi_stack.execution: PM_CMPLU_STALL / INSTRUCTIONS
  cpi_stack.execution.branch: PM_CMPLU_STALL_BRU / INSTRUCTIONS
  cpi_stack.execution.lsu: PM_CMPLU_STALL_LSU / INSTRUCTIONS
  cpi_stack.execution.lsu.miss: PM_CMPLU_STALL_DCACHE_MISS / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.l2_l3: PM_CMPLU_STALL_DMISS_L2L3 / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond: PM_CMPLU_STALL_DMISS_L3MISS / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond.on_chip: PM_CMPLU_STALL_DMISS_L21_L31 / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond.memory: PM_CMPLU_STALL_DMISS_LMEM / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond.remote: PM_CMPLU_STALL_DMISS_REMOTE / INSTRUCTIONS
  cpi_stack.blocked: PM_CMPLU_STALL_THRD / INSTRUCTIONS

  # The events count while a thread spins too, so their shares are only an estimate for the rest of its time.
  banded_time: either(require(user_spin > 0.01 * time, estimate(counted_time - user_spin)), counted_time) - counted_measuring
  # Shares of the cycles, each of its own pass.
  lsu_part: PM_CMPLU_STALL_LSU / CPU_CYCLES
  miss_part: either(PM_CMPLU_STALL_DCACHE_MISS / CPU_CYCLES, (PM_CMPLU_STALL_DMISS_L2L3 + PM_CMPLU_STALL_DMISS_L3MISS) / CPU_CYCLES)
  cycle.commit: banded_time * PM_1PLUS_PPC_CMPL / CPU_CYCLES
  cycle.load: banded_time * estimate(either(lsu_part, miss_part))
  cycle.load.l2: banded_time * PM_CMPLU_STALL_DMISS_L2L3 / CPU_CYCLES
  cycle.load.mem: banded_time * PM_CMPLU_STALL_DMISS_L3MISS / CPU_CYCLES
  cycle.branch: banded_time * PM_CMPLU_STALL_BRU / CPU_CYCLES
  cycle.store: ~
  cycle.exec.int: ~
  cycle.exec.fp: ~
  has_stalls: has(PM_1PLUS_PPC_CMPL, lsu_part, miss_part, PM_CMPLU_STALL_BRU)
  cycle.kernel: require(kernel_counted == 0 or has_stalls == 0, kernel_work)

  store_count: either(PM_ST_CMPL, estimate(PM_ST_FIN))
  mix.load: PM_LD_CMPL
  mix.store: PM_ST_CMPL
  l1i_miss_rate: 100 * either(PM_L1_ICACHE_MISS / INSTRUCTIONS, portable_l1i_misses)
  l2_misses: PM_DATA_FROM_L2MISS
  llc_misses: either(PM_DATA_FROM_L3MISS, portable_llc_misses)
  l1_dtlb_miss_rate: 100 * PM_LSU_DERAT_MISS / load_stores
  l1i_miss_ratio: either(require(imported, 100 * PM_L1_ICACHE_MISS / PM_INST_FROM_L1), portable_l1i_ratio)
  l2_miss_ratio: 100 * either(PM_L2_LD_MISS + PM_L2_ST_MISS, estimate(PM_L2_LD_MISS)) / (PM_L2_LD_DISP + PM_L2_ST_DISP)
  l1i_apki: per_kilo * either(PM_INST_FROM_L1, L1_ICACHE_LOADS)
  l2_apki: per_kilo * (PM_L2_LD_DISP + PM_L2_ST_DISP)
  l2_mpki: per_kilo * either(l2_misses, PM_L2_LD_MISS + PM_L2_ST_MISS, PM_L2_LD_MISS)

missing:
  cycle.kernel: "The events counted in the kernel too, so its time is inside the other bands."
  cycle.store: &which_power "Its events differ between POWER8 and POWER9; --model names the processor."
  cycle.exec.int: *which_power
  cycle.exec.fp: *which_power

levels:
  single: [ipc, cycle.commit, cpi_stack.execution]
  brief: [cycle.commit, cycle.fetch, cycle.load, cycle.load.l2, cycle.load.mem, cycle.store, cycle.exec, cycle.exec.*, cycle.branch,
          l1d_miss_rate, "cpi_stack.[bfi]*"] # blocked, and finished or issue where the CPU has them
  standard: [cpi_stack.dispatch, cpi_stack.execution.branch, cpi_stack.execution.arithmetic, cpi_stack.execution.lsu, cpi_stack.execution.lsu.miss,
             cpi_stack.execution.lsu.store, branch_miss_rate, "l1*_miss_rate", "l2*_miss_rate", llc_miss_rate, "*_per_miss"]
