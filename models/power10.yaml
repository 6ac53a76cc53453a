format: cyclebook-model 1
# It keeps POWER9's events for caches and arithmetic, and has a new stack.
extends: power9
title: IBM Power10 and Power11
verified: >
  Event codes and counters are checked against Linux's and libpfm4's tables. The four top stalls agree with perf's own
  metrics on two real runs, neither of which counted cycles. No collection on hardware.
detect:
  - {cpu: "P[Oo][Ww][Ee][Rr]1[01]*"}
  - {cpu: "*", revision: "*(pvr 008[02] *"}
  - {events: PM_DISP_STALL_CYC}
  - {events: PM_ISSUE_STALL}
  - {events: PM_EXEC_STALL}
  - {events: PM_CMPL_STALL}
  - {events: PM_EXEC_STALL_LSU}
  - {events: PM_EXEC_STALL_LOAD}
  - {events: PM_EXEC_STALL_VSU}
  - {events: PM_EXEC_STALL_DMISS_L2L3}
  - {events: PM_EXEC_STALL_DMISS_L3MISS}
  - {events: PM_DPP_FLOP_CMPL}

events:
  CPU_CYCLES: {aliases: [PM_RUN_CYC, PM_CYC, cycles, PAPI_TOT_CYC, r200f4, r100f0, r1e]}
  INSTRUCTIONS: {aliases: [PM_RUN_INST_CMPL, PM_INST_CMPL, PAPI_TOT_INS, r400fa, r100fe, r2]}
  PM_DISP_STALL_CYC: {code: 0x100f8, counters: [0], about: Cycles with no instruction in flight.}
  PM_DISP_STALL_IC_MISS: {code: 0x2d01a, counters: [1], about: Those after a miss in L1I.}
  PM_DISP_STALL_BR_MPRED: {code: 0x4d01e, counters: [3], about: Those after a mispredicted branch.}
  PM_DISP_STALL_BR_MPRED_ICMISS: {code: 0x34058, counters: [2], about: Those after both.}
  PM_DISP_STALL_HELD_CYC: {code: 0x4e01a, counters: [3], about: Those in which dispatch was held.}
  PM_ISSUE_STALL: {code: 0x20004, counters: [1], about: Cycles in which the oldest instruction waited to be issued.}
  PM_EXEC_STALL: {code: 0x30008, counters: [2], about: Cycles in which the oldest instruction was executing.}
  PM_EXEC_STALL_BRU: {code: 0x4d018, counters: [3], about: Stalls on a branch.}
  PM_EXEC_STALL_VSU: {code: 0x2d018, counters: [1], about: "Stalls on an integer, floating-point or vector operation."}
  PM_EXEC_STALL_SIMPLE_FX: {code: 0x30036, counters: [2], about: Stalls on a simple integer operation in the load-store unit.}
  PM_EXEC_STALL_TRANSLATION: {code: 0x10004, counters: [0], about: Stalls on the translation of an address.}
  PM_EXEC_STALL_LSU: {code: 0x2c010, counters: [1], about: Stalls on a load or a store.}
  PM_EXEC_STALL_LOAD: {code: 0x4d014, counters: [3], about: Stalls on a load.}
  PM_EXEC_STALL_STORE: {code: 0x30014, counters: [2], about: Stalls on a store.}
  PM_EXEC_STALL_DMISS_L2L3: {code: 0x1003c, counters: [0], about: Stalls on a load from the core's L2 or L3.}
  PM_EXEC_STALL_DMISS_L3MISS: {code: 0x2c018, counters: [1], about: Stalls on a load from beyond the core's L3.}
  PM_EXEC_STALL_DMISS_L21_L31: {code: 0x1e054, counters: [0], about: Stalls on a load from another cache of the chip.}
  PM_EXEC_STALL_DMISS_LMEM: {code: 0x30038, counters: [2], about: Stalls on a load from the chip's memory.}
  PM_EXEC_STALL_DMISS_OFF_CHIP: {code: 0x2c01c, counters: [1], about: Stalls on a load from a neighbouring chip.}
  PM_EXEC_STALL_NTC_FLUSH: {code: 0x2e01e, counters: [1], about: Stalls on an instruction that was flushed.}
  PM_CMPL_STALL: {code: 0x4c018, counters: [3], about: Cycles in which the oldest instruction was done and not allowed to complete.}
  PM_DERAT_MISS: {code: 0x200f6, counters: [1], about: "Misses in the data ERAT, the first cache of translations."}
  # The events of POWER9 that it lacks. It uses some of their codes for others.
  PM_LSU_DERAT_MISS: ~
  PM_ICT_NOSLOT_CYC: ~
  PM_ICT_NOSLOT_IC_MISS: ~
  PM_ICT_NOSLOT_BR_MPRED: ~
  PM_ICT_NOSLOT_BR_MPRED_ICMISS: ~
  PM_ICT_NOSLOT_DISP_HELD: ~
  PM_CMPLU_STALL: ~
  PM_CMPLU_STALL_THRD: ~
  PM_CMPLU_STALL_BRU: ~
  PM_CMPLU_STALL_FXU: ~
  PM_CMPLU_STALL_EXEC_UNIT: ~
  PM_CMPLU_STALL_LSU: ~
  PM_CMPLU_STALL_DCACHE_MISS: ~
  PM_CMPLU_STALL_DMISS_L2L3: ~
  PM_CMPLU_STALL_DMISS_L3MISS: ~
  PM_CMPLU_STALL_DMISS_L21_L31: ~
  PM_CMPLU_STALL_DMISS_LMEM: ~
  PM_CMPLU_STALL_DMISS_REMOTE: ~
  PM_CMPLU_STALL_STORE_FINISH: ~
  PM_CMPLU_STALL_STORE_DATA: ~
  PM_CMPLU_STALL_STORE_FIN_ARB: ~
  PM_CMPLU_STALL_STORE_PIPE_ARB: ~
  PM_CMPLU_STALL_SRQ_FULL: ~
  PM_CMPLU_STALL_NTC_FLUSH: ~

metrics:
  cpi_stack.issue: {title: Waiting to issue, unit: ratio, about: The oldest instruction was dispatched and not yet issued.}
  cpi_stack.execution.translation: {title: Address translation, unit: ratio, about: It waited after a miss in the ERAT or the TLB.}
  cpi_stack.execution.lsu.miss.other: ~

formulas:
  cpi_stack.dispatch: PM_DISP_STALL_CYC / INSTRUCTIONS
  cpi_stack.dispatch.icache: PM_DISP_STALL_IC_MISS / INSTRUCTIONS
  cpi_stack.dispatch.mispredict: (PM_DISP_STALL_BR_MPRED + PM_DISP_STALL_BR_MPRED_ICMISS) / INSTRUCTIONS
  cpi_stack.dispatch.held: PM_DISP_STALL_HELD_CYC / INSTRUCTIONS
  cpi_stack.issue: PM_ISSUE_STALL / INSTRUCTIONS
  cpi_stack.execution: PM_EXEC_STALL / INSTRUCTIONS
  cpi_stack.execution.branch: PM_EXEC_STALL_BRU / INSTRUCTIONS
  cpi_stack.execution.arithmetic: either((PM_EXEC_STALL_VSU + PM_EXEC_STALL_SIMPLE_FX) / INSTRUCTIONS, estimate(PM_EXEC_STALL_VSU / INSTRUCTIONS))
  cpi_stack.execution.translation: PM_EXEC_STALL_TRANSLATION / INSTRUCTIONS
  cpi_stack.execution.lsu: either(PM_EXEC_STALL_LSU / INSTRUCTIONS, (PM_EXEC_STALL_LOAD + PM_EXEC_STALL_STORE) / INSTRUCTIONS)
  cpi_stack.execution.lsu.miss: ~
  cpi_stack.execution.lsu.miss.l2_l3: PM_EXEC_STALL_DMISS_L2L3 / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond: PM_EXEC_STALL_DMISS_L3MISS / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond.on_chip: PM_EXEC_STALL_DMISS_L21_L31 / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond.memory: PM_EXEC_STALL_DMISS_LMEM / INSTRUCTIONS
  cpi_stack.execution.lsu.miss.beyond.remote: PM_EXEC_STALL_DMISS_OFF_CHIP / INSTRUCTIONS
  cpi_stack.execution.lsu.store: PM_EXEC_STALL_STORE / INSTRUCTIONS
  cpi_stack.execution.flush: PM_EXEC_STALL_NTC_FLUSH / INSTRUCTIONS
  cpi_stack.blocked: PM_CMPL_STALL / INSTRUCTIONS

  store_stalls: ~
  integer_part: ~
  lsu_part: PM_EXEC_STALL_LSU / CPU_CYCLES
  store_part: PM_EXEC_STALL_STORE / CPU_CYCLES
  miss_part: (PM_EXEC_STALL_DMISS_L2L3 + PM_EXEC_STALL_DMISS_L3MISS) / CPU_CYCLES
  load_part: either(PM_EXEC_STALL_LOAD / CPU_CYCLES, lsu_part - store_part, lsu_part, miss_part)
  arithmetic_part: either((PM_EXEC_STALL_VSU + PM_EXEC_STALL_SIMPLE_FX) / CPU_CYCLES, estimate(PM_EXEC_STALL_VSU / CPU_CYCLES))
  cycle.fetch: banded_time * either((PM_DISP_STALL_CYC - PM_DISP_STALL_HELD_CYC) / CPU_CYCLES, estimate(PM_DISP_STALL_CYC / CPU_CYCLES))
  cycle.load: banded_time * either((PM_EXEC_STALL_LOAD + PM_EXEC_STALL_TRANSLATION) / CPU_CYCLES, estimate(load_part))
  cycle.load.l2: banded_time * PM_EXEC_STALL_DMISS_L2L3 / CPU_CYCLES
  cycle.load.mem: banded_time * PM_EXEC_STALL_DMISS_L3MISS / CPU_CYCLES
  cycle.exec.int: ~
  cycle.exec.fp: ~
  cycle.branch: banded_time * PM_EXEC_STALL_BRU / CPU_CYCLES
  has_stalls: has(PM_1PLUS_PPC_CMPL, PM_DISP_STALL_CYC, load_part, arithmetic_part)
  l1_dtlb_miss_rate: 100 * PM_DERAT_MISS / load_stores

missing:
  cycle.exec.int: &one_unit One event covers integer and floating-point operations.
  cycle.exec.fp: *one_unit

levels:
  single: [ipc, cycle.commit, cpi_stack.issue, cpi_stack.execution, cpi_stack.blocked]
