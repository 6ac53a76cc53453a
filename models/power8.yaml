format: cyclebook-model 1
extends: power-cpi
title: IBM POWER8
verified: >
  Event codes and counters are checked against Linux's and libpfm4's tables, and the stack against Linux's metrics.
  No collection on hardware, and no real output tried.
# In a partition, `cpu` may name an older processor that this one imitates; its version register does not.
detect:
  - {cpu: "POWER8*"}
  - {cpu: "*", revision: "*(pvr 004[bcd] *"}
  - {CPU type: "POWER8*"}
  - {events: PM_CMPLU_STALL_BRU_CRU}
  - {events: PM_CMPLU_STALL_VSU}
  - {events: PM_CMPLU_STALL_NTCG_FLUSH}
  - {events: PM_NTCG_ALL_FIN}
  - {events: PM_GCT_NOSLOT_CYC PM_CMPLU_STALL_DMISS_L2L3}
  - {events: PM_GCT_NOSLOT_CYC PM_CMPLU_STALL_DMISS_L3MISS}
  # POWER7 has these too, with the same meaning.
  - {events: PM_GCT_NOSLOT_CYC PM_CMPLU_STALL}

events:
  BRANCHES: {code: 0x40060}
  PM_GRP_CMPL: {code: 0x30004, counters: [2], about: Cycles in which a group of instructions completed.}
  PM_NTCG_ALL_FIN: {code: 0x2001a, counters: [1], about: Cycles from a group's finish to its completion.}
  PM_GCT_NOSLOT_CYC: {code: 0x100f8, counters: [0], about: Cycles with no instruction in flight.}
  PM_GCT_NOSLOT_IC_MISS: {code: 0x2d01a, counters: [1], about: Those after a miss in L1I.}
  PM_GCT_NOSLOT_BR_MPRED: {code: 0x4d01e, counters: [3], about: Those after a mispredicted branch.}
  PM_GCT_NOSLOT_BR_MPRED_ICMISS: {code: 0x4d01a, counters: [3], about: Those after both.}
  PM_GCT_NOSLOT_DISP_HELD_MAP: {code: 0x4d01c, counters: [3], about: Those in which dispatch lacked a register.}
  PM_GCT_NOSLOT_DISP_HELD_SRQ: {code: 0x2d01c, counters: [1], about: Those in which the store queue was full.}
  PM_GCT_NOSLOT_DISP_HELD_ISSQ: {code: 0x2d01e, counters: [1], about: Those in which an issue queue was full.}
  PM_GCT_NOSLOT_DISP_HELD_OTHER: {code: 0x2e010, counters: [1], about: Those in which dispatch was held otherwise.}
  PM_CMPLU_STALL: {code: 0x4000a, counters: [3], aliases: [PM_CMPLU_STALL_ALT]}
  PM_CMPLU_STALL_BRU_CRU: {code: 0x2d018, counters: [1], about: Stalls on a branch or an operation on conditions.}
  PM_CMPLU_STALL_VSU: {code: 0x2d012, counters: [1], about: Stalls on a floating-point or vector operation.}
  PM_CMPLU_STALL_STORE: {code: 0x2c014, counters: [1], about: Stalls on a store.}
  PM_CMPLU_STALL_DMISS_L2L3: {code: 0x2c016, counters: [1]}
  PM_CMPLU_STALL_DMISS_LMEM: {code: 0x4c018, counters: [3]}
  PM_CMPLU_STALL_NTCG_FLUSH: {code: 0x2e01e, counters: [1], about: Stalls on a group that was flushed.}
  PM_LD_REF_L1: {code: 0x100ee}
  PM_LD_CMPL: {code: 0x1002e, counters: [0]}
  PM_ST_CMPL: {code: 0x20016, counters: [1]}
  PM_ST_FIN: {code: 0x200f0, counters: [1]}

  # These are only read from LIKWID's files.
  PM_BR_PRED_BR_CMPL: {about: Branches whose direction was predicted.}
  PM_BR_PRED_CCACHE_CMPL: {about: Branches whose target the count cache predicted.}
  PM_BR_PRED_CR_CMPL: {about: Branches whose condition was predicted.}
  PM_DATA_ALL_FROM_MEMORY: {about: Lines that loads and prefetches brought from memory.}
  PM_L3_PF_ON_CHIP_MEM: {about: Lines prefetched into L3 from the chip's memory.}
  PM_L3_CO_MEPF: {about: Prefetched lines that L3 cast out.}

metrics:
  cpi_stack.execution.branch: {about: It was a branch or an operation on conditions.}
  cpi_stack.finished: {title: "Finished, waiting", unit: ratio, about: All of the oldest group had finished and was about to complete.}

formulas:
  cpi_stack.completing: either(PM_GRP_CMPL / INSTRUCTIONS, estimate(PM_1PLUS_PPC_CMPL / INSTRUCTIONS))
  cpi_stack.dispatch: PM_GCT_NOSLOT_CYC / INSTRUCTIONS
  cpi_stack.dispatch.icache: PM_GCT_NOSLOT_IC_MISS / INSTRUCTIONS
  cpi_stack.dispatch.mispredict: (PM_GCT_NOSLOT_BR_MPRED + PM_GCT_NOSLOT_BR_MPRED_ICMISS) / INSTRUCTIONS
  held_cycles: PM_GCT_NOSLOT_DISP_HELD_MAP + PM_GCT_NOSLOT_DISP_HELD_SRQ + PM_GCT_NOSLOT_DISP_HELD_ISSQ + PM_GCT_NOSLOT_DISP_HELD_OTHER
  cpi_stack.dispatch.held: held_cycles / INSTRUCTIONS
  cpi_stack.execution.branch: either(PM_CMPLU_STALL_BRU_CRU / INSTRUCTIONS, estimate(PM_CMPLU_STALL_BRU / INSTRUCTIONS))
  cpi_stack.execution.arithmetic: (PM_CMPLU_STALL_FXU + PM_CMPLU_STALL_VSU) / INSTRUCTIONS
  cpi_stack.execution.lsu.store: PM_CMPLU_STALL_STORE / INSTRUCTIONS
  cpi_stack.execution.flush: PM_CMPLU_STALL_NTCG_FLUSH / INSTRUCTIONS
  cpi_stack.finished: PM_NTCG_ALL_FIN / INSTRUCTIONS

  store_part: PM_CMPLU_STALL_STORE / CPU_CYCLES
  cycle.commit: banded_time * either(PM_GRP_CMPL / CPU_CYCLES, estimate(PM_1PLUS_PPC_CMPL / CPU_CYCLES))
  empty_part: PM_GCT_NOSLOT_CYC / CPU_CYCLES
  held_part: held_cycles / CPU_CYCLES
  cycle.fetch: banded_time * either(empty_part - held_part, estimate(empty_part))
  cycle.load: banded_time * either(lsu_part - store_part, estimate(either(lsu_part, miss_part)))
  cycle.store: banded_time * store_part
  cycle.exec.int: banded_time * PM_CMPLU_STALL_FXU / CPU_CYCLES
  cycle.exec.fp: banded_time * PM_CMPLU_STALL_VSU / CPU_CYCLES
  cycle.branch: banded_time * either(PM_CMPLU_STALL_BRU / CPU_CYCLES, estimate(PM_CMPLU_STALL_BRU_CRU / CPU_CYCLES))
  has_stalls: has(PM_GRP_CMPL, PM_1PLUS_PPC_CMPL, PM_GCT_NOSLOT_CYC, lsu_part, miss_part, PM_CMPLU_STALL_VSU)
  fp_ops: ~
  predicted_branches: estimate(PM_BR_PRED_BR_CMPL + PM_BR_PRED_CCACHE_CMPL + PM_BR_PRED_CR_CMPL)
  mix.branch: either(EXACT_MIX_BRANCH, BRANCHES, predicted_branches)
  branch_miss_rate: 100 * BRANCH_MISSES / either(BRANCHES, predicted_branches)
  mem_bytes: line_bytes * either(estimate(PM_DATA_ALL_FROM_MEMORY + PM_L3_PF_ON_CHIP_MEM + PM_L3_CO_MEPF), simulated_lines)

missing:
  cycle.store: ~
  cycle.exec.int: ~
  cycle.exec.fp: ~
  fp_ops: "POWER8's FP events weigh a division as several operations, and published formulas for them disagree."
