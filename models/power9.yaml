format: cyclebook-model 1
extends: power-cpi
title: IBM POWER9
verified: >
  Event codes and counters are checked against Linux's and libpfm4's tables, and the stack against Linux's metrics.
  One fragment of real perf output was read. No collection on hardware.
detect:
  - {cpu: "POWER9*"}
  - {cpu: "*", revision: "*(pvr 004e *"}
  - {CPU type: "POWER9*"}
  - {events: PM_ICT_NOSLOT_CYC}
  - {events: PM_ICT_NOSLOT_IC_MISS}
  - {events: PM_ICT_NOSLOT_BR_MPRED}
  - {events: PM_CMPLU_STALL_EXEC_UNIT}
  - {events: PM_CMPLU_STALL_CRYPTO}
  - {events: PM_CMPLU_STALL_DP}
  - {events: PM_CMPLU_STALL_STORE_FINISH}
  - {events: PM_CMPLU_STALL_NTC_FLUSH}
  - {events: PM_DP_QP_FLOP_CMPL}

events:
  BRANCHES: {code: 0x4d05e}
  PM_ICT_NOSLOT_CYC: {code: 0x100f8, counters: [0], about: Cycles with no instruction in flight.}
  PM_ICT_NOSLOT_IC_MISS: {code: 0x2d01a, counters: [1], about: Those after a miss in L1I.}
  PM_ICT_NOSLOT_BR_MPRED: {code: 0x4d01e, counters: [3], about: Those after a mispredicted branch.}
  PM_ICT_NOSLOT_BR_MPRED_ICMISS: {code: 0x34058, counters: [2], about: Those after both.}
  PM_ICT_NOSLOT_DISP_HELD: {code: 0x4e01a, counters: [3], about: Those in which dispatch was held.}
  PM_CMPLU_STALL: {code: 0x1e054, counters: [0]}
  PM_CMPLU_STALL_EXEC_UNIT: {code: 0x2d018, counters: [1], about: "Stalls on an integer, floating-point or vector operation."}
  PM_CMPLU_STALL_STORE_FINISH: {code: 0x2c014, counters: [1], about: Stalls on a store that only had to finish.}
  PM_CMPLU_STALL_STORE_DATA: {code: 0x30026, counters: [2], about: Stalls on a store that lacked its data.}
  PM_CMPLU_STALL_SRQ_FULL: {code: 0x30016, counters: [2], about: Stalls on a store that found its queue full.}
  PM_CMPLU_STALL_STORE_FIN_ARB: {code: 0x30014, counters: [2], about: Stalls on a store that waited for its turn to finish.}
  PM_CMPLU_STALL_STORE_PIPE_ARB: {code: 0x4c010, counters: [3], about: Stalls on a store that waited to be tried again.}
  PM_CMPLU_STALL_DMISS_L2L3: {code: 0x1003c, counters: [0]}
  PM_CMPLU_STALL_DMISS_LMEM: {code: 0x30038, counters: [2]}
  PM_CMPLU_STALL_NTC_FLUSH: {code: 0x2e01e, counters: [1], about: Stalls on an instruction that was flushed.}
  PM_LD_REF_L1: {code: 0x100fc}
  PM_LD_CMPL: {code: 0x4003e, counters: [3]}
  PM_ST_CMPL: {code: 0x200f0, counters: [1]}
  PM_ST_FIN: {code: 0x20016, counters: [1]}
  PM_SCALAR_FLOP_CMPL: {code: 0x45056, counters: [3], about: Scalar FP instructions.}
  PM_VECTOR_FLOP_CMPL: {code: 0x4d058, counters: [3], about: Vector FP instructions.}
  PM_FMA_CMPL: {code: 0x45054, counters: [3], about: Scalar multiply-adds.}
  PM_1FLOP_CMPL: {code: 0x45050, counters: [3], about: FP instructions of one operation.}
  PM_2FLOP_CMPL: {code: 0x4d052, counters: [3], about: FP instructions of two operations.}
  PM_4FLOP_CMPL: {code: 0x45052, counters: [3], about: FP instructions of four operations.}
  PM_8FLOP_CMPL: {code: 0x4d054, counters: [3], about: FP instructions of eight operations.}

  # These are only read from LIKWID's files.
  PM_BR_PRED: {about: "Conditional branches that were predicted, on wrong paths too."}
  PM_L2_LD: {about: Lines of data asked of L2.}
  PM_L2_INST: {about: Lines of code asked of L2.}
  PM_L2_ST: {about: Lines stored to L2.}
  PM_DATA_FROM_L3: {about: Loads served from the core's L3.}
  PM_L3_LD_PREF: {about: Lines prefetched into L3 for loads.}
  MEMORY_READS: {scope: socket, about: What the memory controllers read. LIKWID counts it in units of 64 bytes.,
                 aliases: [PM_MBA_READ_BYTES, PM_MBA0_READ_BYTES, PM_MBA1_READ_BYTES, PM_MBA2_READ_BYTES, PM_MBA3_READ_BYTES, PM_MBA4_READ_BYTES, PM_MBA5_READ_BYTES, PM_MBA6_READ_BYTES, PM_MBA7_READ_BYTES]}
  MEMORY_WRITES: {scope: socket, about: "What they wrote, likewise.",
                  aliases: [PM_MBA_WRITE_BYTES, PM_MBA0_WRITE_BYTES, PM_MBA1_WRITE_BYTES, PM_MBA2_WRITE_BYTES, PM_MBA3_WRITE_BYTES, PM_MBA4_WRITE_BYTES, PM_MBA5_WRITE_BYTES, PM_MBA6_WRITE_BYTES, PM_MBA7_WRITE_BYTES]}

metrics:
  fp_ops: {about: "Floating-point operations, from instructions by their width. Divisions and roots may weigh more than one, and matrix instructions are left out."}
  mem_bytes: {about: "Bytes that the sockets' memory controllers read and wrote, for any job."}

formulas:
  cpi_stack.dispatch: PM_ICT_NOSLOT_CYC / INSTRUCTIONS
  cpi_stack.dispatch.icache: PM_ICT_NOSLOT_IC_MISS / INSTRUCTIONS
  cpi_stack.dispatch.mispredict: (PM_ICT_NOSLOT_BR_MPRED + PM_ICT_NOSLOT_BR_MPRED_ICMISS) / INSTRUCTIONS
  cpi_stack.dispatch.held: PM_ICT_NOSLOT_DISP_HELD / INSTRUCTIONS
  cpi_stack.execution.arithmetic: PM_CMPLU_STALL_EXEC_UNIT / INSTRUCTIONS
  store_stalls: >
    PM_CMPLU_STALL_STORE_FINISH + PM_CMPLU_STALL_STORE_DATA + PM_CMPLU_STALL_SRQ_FULL + PM_CMPLU_STALL_STORE_FIN_ARB + PM_CMPLU_STALL_STORE_PIPE_ARB
  cpi_stack.execution.lsu.store: store_stalls / INSTRUCTIONS
  cpi_stack.execution.flush: PM_CMPLU_STALL_NTC_FLUSH / INSTRUCTIONS

  store_part: store_stalls / CPU_CYCLES
  arithmetic_part: PM_CMPLU_STALL_EXEC_UNIT / CPU_CYCLES
  integer_part: PM_CMPLU_STALL_FXU / CPU_CYCLES
  cycle.fetch: banded_time * either((PM_ICT_NOSLOT_CYC - PM_ICT_NOSLOT_DISP_HELD) / CPU_CYCLES, estimate(PM_ICT_NOSLOT_CYC / CPU_CYCLES))
  cycle.load: banded_time * either(lsu_part - store_part, estimate(either(lsu_part, miss_part)))
  cycle.store: banded_time * store_part
  cycle.exec: banded_time * arithmetic_part
  cycle.exec.int: banded_time * integer_part
  cycle.exec.fp: banded_time * (arithmetic_part - integer_part)
  has_stalls: has(PM_1PLUS_PPC_CMPL, PM_ICT_NOSLOT_CYC, lsu_part, miss_part, arithmetic_part)

  fp_ops: estimate(PM_1FLOP_CMPL + 2 * PM_2FLOP_CMPL + 4 * PM_4FLOP_CMPL + 8 * PM_8FLOP_CMPL)
  mix.fp: PM_SCALAR_FLOP_CMPL + PM_VECTOR_FLOP_CMPL
  simd_fp_rate: 100 * PM_VECTOR_FLOP_CMPL / (PM_SCALAR_FLOP_CMPL + PM_VECTOR_FLOP_CMPL)
  fma_share: require(PM_VECTOR_FLOP_CMPL <= 0.01 * PM_SCALAR_FLOP_CMPL, 100 * 2 * PM_FMA_CMPL / (PM_SCALAR_FLOP_CMPL + PM_FMA_CMPL))

  mix.branch: either(EXACT_MIX_BRANCH, BRANCHES, estimate(PM_BR_PRED))
  branch_miss_rate: 100 * BRANCH_MISSES / either(BRANCHES, estimate(PM_BR_PRED))
  l2_throughput: line_rate * (PM_L2_LD + either(PM_L2_INST, 0))
  l2_write_back_throughput: line_rate * PM_L2_ST
  l2_total_throughput: l2_throughput + l2_write_back_throughput
  l3_throughput: line_rate * estimate(PM_DATA_FROM_L3 + PM_L3_LD_PREF)
  # perf gives these events another scale. Only LIKWID leaves the kernel unseen.
  memory_unit: require(kernel_unseen, 64)
  mem_bytes: either(memory_unit * (MEMORY_READS + MEMORY_WRITES), simulated_lines * line_bytes)
  traffic.mem_read: socket_rate * memory_unit * MEMORY_READS
  traffic.mem_write: socket_rate * memory_unit * MEMORY_WRITES

missing:
  cycle.store: ~
  cycle.exec.int: ~
  cycle.exec.fp: ~
  fma_share: "Only scalar multiply-adds have an event, and this code uses vectors."

levels:
  single: [ipc, cpi_stack.execution, cycle.exec, cycle.branch]

likwid_groups: {MEM: [mem_bytes, mem_throughput]}
