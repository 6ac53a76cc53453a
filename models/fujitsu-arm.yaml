format: cyclebook-model 1
# What A64FX and MONAKA share. An event without a code has a different one on each.
extends: base
abstract: true
title: Fujitsu's Arm CPUs
verified: See a64fx and monaka.
thresholds: a64fx
counters: 8
cycle_counter: true
work_events: [EFFECTIVE_INST_SPEC, INST_RETIRED]

events:
  CPU_CYCLES: {type: raw, code: 0x0011}
  INST_RETIRED: {code: 0x0008, aliases: [PAPI_TOT_INS], never_zero: true, about: "Instructions, MOVPRFX included."}
  EFFECTIVE_INST_SPEC: {code: 0x0121, never_zero: true, about: Instructions other than MOVPRFX.}
  exclusive.EFFECTIVE_INST_SPEC: {type: system, about: Instructions in the region and in none inside it.}
  UOP_SPEC: {code: 0x8008, about: Micro-operations.}
  UOP_SPLIT: {code: 0x0139, about: Splits into micro-operations.}

  0INST_COMMIT: {code: 0x0190, never_zero: true, about: Cycles with no commit.}
  1INST_COMMIT: {code: 0x0191, about: Cycles with one commit.}
  2INST_COMMIT: {code: 0x0192, about: Cycles with two commits.}
  3INST_COMMIT: {code: 0x0193, about: Cycles with three commits.}
  4INST_COMMIT: {code: 0x0194, about: Cycles with four commits.}
  UOP_ONLY_COMMIT: {code: 0x0198, about: Cycles that completed only part of an instruction.}
  SINGLE_MOVPRFX_COMMIT: {code: 0x0199, about: Cycles that completed only a MOVPRFX.}
  LD_COMP_WAIT: {code: 0x0184, about: Cycles stalled on any memory access.}
  LD_COMP_WAIT_EX: {code: 0x0185, about: Cycles stalled on an integer load.}
  LD_COMP_WAIT_L1_MISS: {code: 0x0182, about: Cycles stalled on an access to L2.}
  LD_COMP_WAIT_L1_MISS_EX: {code: 0x0183, about: Cycles stalled on an integer load from L2.}
  LD_COMP_WAIT_L2_MISS: {about: Cycles stalled on an access to memory.}
  LD_COMP_WAIT_L2_MISS_EX: {about: Cycles stalled on an integer load from memory.}
  LD_COMP_WAIT_PFP_BUSY: {code: 0x0186, about: Cycles stalled with every prefetch port taken.}
  LD_COMP_WAIT_PFP_BUSY_EX: {code: 0x0187, about: Prefetch port stalls of integer loads.}
  LD_COMP_WAIT_PFP_BUSY_SWPF: {code: 0x0188, about: Prefetch port stalls of prefetch instructions.}
  EU_COMP_WAIT: {code: 0x0189, about: Cycles stalled on any operation.}
  FL_COMP_WAIT: {code: 0x018a, about: Cycles stalled on an FP or vector operation.}
  BR_COMP_WAIT: {code: 0x018b, about: Cycles stalled on a branch.}
  ROB_EMPTY: {code: 0x018c, about: Cycles with no instruction in flight.}
  ROB_EMPTY_STQ_BUSY: {code: 0x018d, about: Such cycles with the store ports full.}
  WFE_WFI_CYCLE: {code: 0x018e, about: "Cycles asleep in WFE or WFI, as in the hardware barrier."}

  EAGA_VAL: {code: 0x01a0, about: Busy cycles of address pipeline A.}
  EAGB_VAL: {code: 0x01a1, about: Busy cycles of address pipeline B.}
  EXA_VAL: {about: Busy cycles of integer pipeline A.}
  EXB_VAL: {about: Busy cycles of integer pipeline B.}
  FLA_VAL: {about: Busy cycles of FP pipeline A.}
  FLB_VAL: {about: Busy cycles of FP pipeline B.}
  PRX_VAL: {about: Busy cycles of the predicate pipeline.}
  FLA_VAL_PRD_CNT: {about: "Active lanes in FP pipeline A, 16 for a full vector."}
  FLB_VAL_PRD_CNT: {about: "Active lanes in FP pipeline B, 16 for a full vector."}
  L1_PIPE0_VAL: {code: 0x0240, about: Busy cycles of L1D pipeline 0.}
  L1_PIPE1_VAL: {code: 0x0241, about: Busy cycles of L1D pipeline 1.}
  L1_PIPE0_COMP: {about: Requests that L1D pipeline 0 finished.}
  L1_PIPE1_COMP: {about: Requests that L1D pipeline 1 finished.}
  L1_PIPE0_COMP_PRD_CNT: {code: 0x02b8, about: "Active lanes in L1D pipeline 0, 16 for a full vector."}
  L1_PIPE1_COMP_PRD_CNT: {code: 0x02b9, about: "Active lanes in L1D pipeline 1, 16 for a full vector."}
  L1_PIPE_ABORT_STLD_INTLK: {about: L1D requests retried because a load met an earlier store.}
  L1_PIPE_COMP_GATHER_2FLOW: {code: 0x02b0, about: Pairs of gathered elements that took two accesses.}
  L1_PIPE_COMP_GATHER_1FLOW: {code: 0x02b1, about: Pairs of gathered elements that shared one access.}
  L1_PIPE_COMP_GATHER_0FLOW: {code: 0x02b2, about: Pairs of gathered elements that were both inactive.}
  L1_PIPE_COMP_SCATTER_1FLOW: {code: 0x02b3, about: Accesses made by scatters.}

  FP_SCALE_OPS_SPEC: {most_per_cycle: 256, code: 0x80c0, about: SVE FP operations for each 128 bits of vector.}
  FP_FIXED_OPS_SPEC: {most_per_cycle: 256, code: 0x80c1, about: Scalar and NEON FP operations.}
  FP_HP_SCALE_OPS_SPEC: {most_per_cycle: 256, code: 0x80c2, about: Half-precision SVE operations for each 128 bits.}
  FP_HP_FIXED_OPS_SPEC: {most_per_cycle: 256, code: 0x80c3, about: Half-precision scalar and NEON operations.}
  FP_SP_SCALE_OPS_SPEC: {most_per_cycle: 256, code: 0x80c4, about: Single-precision SVE operations for each 128 bits.}
  FP_SP_FIXED_OPS_SPEC: {most_per_cycle: 256, code: 0x80c5, about: Single-precision scalar and NEON operations.}
  FP_DP_SCALE_OPS_SPEC: {most_per_cycle: 256, code: 0x80c6, about: Double-precision SVE operations for each 128 bits.}
  FP_DP_FIXED_OPS_SPEC: {most_per_cycle: 256, code: 0x80c7, about: Double-precision scalar and NEON operations.}

  SIMD_INST_RETIRED: {code: 0x8000, about: SVE and NEON vector instructions.}
  SVE_INST_RETIRED: {code: 0x8002, about: SVE instructions of every kind.}
  FP_SPEC: {code: 0x8010, about: FP arithmetic instructions.}
  FP_FMA_SPEC: {code: 0x8028, about: FP multiply-add instructions.}
  FP_RECPE_SPEC: {code: 0x8034, about: Reciprocal and reciprocal square root estimates.}
  FP_CVT_SPEC: {code: 0x8038, about: FP conversions.}
  FP_MV_SPEC: {code: 0x0105, about: Moves that involve an FP register.}
  SVE_MATH_SPEC: {code: 0x800e, about: SVE helpers for trigonometry and exponentials.}
  ASE_SVE_INT_SPEC: {code: 0x8043, about: Vector integer instructions.}
  PRD_SPEC: {code: 0x0108, about: Operations on predicate registers.}
  IEL_SPEC: {code: 0x0109, about: Instructions that move data between lanes.}
  IREG_SPEC: {code: 0x010a, about: Instructions that move data between kinds of register.}
  SVE_MOVPRFX_SPEC: {code: 0x807c, about: MOVPRFX instructions.}
  CRYPTO_SPEC: {code: 0x0077, about: Cryptographic instructions.}
  BR_PRED: {code: 0x0012, about: Branch instructions.}
  BR_MIS_PRED: {code: 0x0010, about: Mispredicted branches.}
  LD_SPEC: {code: 0x0070, about: Load instructions.}
  ST_SPEC: {code: 0x0071, about: "Store instructions, DC ZVA included."}
  ASE_SVE_LD_SPEC: {code: 0x8085, about: "Loads into FP, vector or predicate registers."}
  ASE_SVE_ST_SPEC: {code: 0x8086, about: "Stores from FP, vector or predicate registers."}
  FP_LD_SPEC: {code: 0x0112, about: Scalar FP loads.}
  FP_ST_SPEC: {code: 0x0113, about: Scalar FP stores.}
  BC_LD_SPEC: {code: 0x011a, about: Broadcast loads.}
  SVE_LDR_REG_SPEC: {code: 0x8091, about: "SVE LDR instructions, which refill a register."}
  SVE_STR_REG_SPEC: {code: 0x8092, about: "SVE STR instructions, which spill a register."}
  SVE_LDR_PREG_SPEC: {code: 0x8095, about: Refills of a predicate register.}
  SVE_STR_PREG_SPEC: {code: 0x8096, about: Spills of a predicate register.}
  ASE_SVE_LD_MULTI_SPEC: {code: 0x80a5, about: Structure loads into several vectors.}
  ASE_SVE_ST_MULTI_SPEC: {code: 0x80a6, about: Structure stores from several vectors.}
  SVE_LD_GATHER_SPEC: {code: 0x80ad, about: Gather loads.}
  SVE_ST_SCATTER_SPEC: {code: 0x80ae, about: Scatter stores.}
  SVE_LDFF_SPEC: {code: 0x80bc, about: First-fault and non-fault loads.}
  DCZVA_SPEC: {about: "DC ZVA instructions, which zero a line without reading it."}
  PRF_SPEC: {code: 0x8087, about: Prefetch instructions.}
  SVE_PRF_CONTIG_SPEC: {code: 0x809f, about: Contiguous SVE prefetches.}
  SVE_PRF_GATHER_SPEC: {code: 0x80af, about: Gather prefetches.}

  L1I_CACHE_REFILL: {code: 0x0001, about: Lines brought into L1I.}
  L1I_CACHE: {about: Fetches from L1I.}
  L1D_CACHE: {code: 0x0004, about: Accesses to L1D.}
  L1D_CACHE_WB: {code: 0x0015, about: Lines written back from L1D.}
  L1D_CACHE_REFILL: {code: 0x0003, about: Lines brought into L1D.}
  L1D_CACHE_REFILL_DM: {about: Lines brought into L1D on demand.}
  L1D_CACHE_REFILL_PRF: {about: Lines prefetched into L1D.}
  L1D_CACHE_REFILL_HWPRF: {about: Lines prefetched into L1D by the hardware.}
  L2D_CACHE: {code: 0x0016, about: Accesses to L2.}
  L2D_CACHE_WB: {code: 0x0018, about: Lines written back from L2.}
  L2D_CACHE_REFILL: {code: 0x0017, about: Lines brought into L2. It overcounts; see l2_misses.}
  L2D_CACHE_REFILL_DM: {about: Lines brought into L2 on demand. It overcounts.}
  L2D_CACHE_REFILL_PRF: {about: Lines prefetched into L2. It overcounts.}
  L2D_CACHE_REFILL_HWPRF: {about: Lines prefetched into L2 by the hardware.}
  L1D_TLB_REFILL: {code: 0x0005, about: Misses in the first data TLB.}
  L2D_TLB_REFILL: {code: 0x002d, about: Misses in the second data TLB.}
  L1HWPF_STREAM_PF: {code: 0x0230, about: Stream prefetch requests for L1D.}
  L2HWPF_STREAM_PF: {about: Stream prefetch requests for L2.}
  L2HWPF_OTHER: {about: Other hardware prefetch requests for L2.}

# The top of the band tree closes exactly only if one pass counts all of it.
moved_by:
  INST_RETIRED: chain
  EFFECTIVE_INST_SPEC: chain
  UOP_SPEC: chain
  BR_PRED: toss
  BR_MIS_PRED: toss
  LD_SPEC: load-store
  ST_SPEC: load-store
  0INST_COMMIT: cold-chase
  LD_COMP_WAIT: cold-chase
  "L[12]D_CACHE_REFILL": cold-chase
  FP_SPEC: add-dp-scalar
  FP_FIXED_OPS_SPEC: add-dp-scalar
  SIMD_INST_RETIRED: add-dp-sve
  FP_SCALE_OPS_SPEC: add-dp-sve

together:
  top_bands: [0INST_COMMIT, 1INST_COMMIT, LD_COMP_WAIT, LD_COMP_WAIT_PFP_BUSY, EU_COMP_WAIT, ROB_EMPTY, ROB_EMPTY_STQ_BUSY, WFE_WFI_CYCLE]

metrics:
  ipc_useful: {about: "Instructions per cycle, with timed waits left out, or else sleep in the hardware barrier; untimed spinning counts as work."}
  cycle.sync: {about: "The core slept in WFE or WFI, as in the hardware barrier. A wait that spins shows as commits and loads instead."}
  cycle.off_cpu: {about: "The cycle counter stood still: the thread slept, did I/O or waited for a CPU. In fapp's files this includes any kernel time that was not counted."}
  load_balance: {about: "Busy time over the longest CPU time of a thread, as in Fujitsu's report. A process's is the mean over its threads."}
  uops_per_instruction: {title: Micro-ops per instruction, unit: ratio, about: Micro-operations over instructions.}

  pipeline.fp_a: {title: FP pipeline A, unit: "%", about: Share of cycles in which FLA was occupied.}
  pipeline.fp_b: {title: FP pipeline B, unit: "%", about: Share of cycles in which FLB was occupied.}
  pipeline.int_a: {title: Integer pipeline A, unit: "%", about: Share of cycles in which EXA was occupied.}
  pipeline.int_b: {title: Integer pipeline B, unit: "%", about: Share of cycles in which EXB was occupied.}
  pipeline.address_a: {title: Address pipeline A, unit: "%", about: Share of cycles in which EAGA was occupied.}
  pipeline.address_b: {title: Address pipeline B, unit: "%", about: Share of cycles in which EAGB was occupied.}
  pipeline.predicate: {title: Predicate pipeline, unit: "%", about: Share of cycles in which PRX was occupied.}
  stall.software_prefetch: {title: Prefetch instruction waits for a port, unit: "%", about: Share of cycles in the prefetch port wait that prefetch instructions caused.}
  stall.uop_only: {title: Part of an instruction commits, unit: "%", about: "Share of cycles that completed only micro-operations, which are in the band Other."}
  stall.movprfx_only: {title: Only MOVPRFX commits, unit: "%", about: "Share of cycles that completed only a MOVPRFX, which are in the band Other."}
  gather_paired: {title: Gather pairs combined, unit: "%", about: "Share of active pairs of gathered elements that shared one access, which doubles their speed."}
  store_load_interlock: {title: Store-load interlocks, unit: "%", about: Share of the L1D pipelines' busy cycles that were retried because a load met an earlier store.}
  prefetcher.l1_stream: {title: L1D stream prefetches, unit: count, about: Requests of the stream prefetcher for L1D.}
  prefetcher.l2_stream: {title: L2 stream prefetches, unit: count, about: Requests of the stream prefetcher for L2.}
  prefetcher.l2_other: {title: L2 other prefetches, unit: count, about: Other hardware prefetch requests for L2.}

  mix.load.structure: {title: SIMD structure load, unit: count, about: Loads that unpack structures into several vectors.}
  mix.load.first_fault: {title: SIMD first-fault load, unit: count, about: First-fault and non-fault loads.}
  mix.load.fill: {title: Register refill, unit: count, about: Loads of a spilled SVE register.}
  mix.load.fill.predicate: {title: Predicate refill, unit: count, about: Loads of a spilled predicate register.}
  mix.load.fill.other: {title: Vector refill, unit: count, about: Loads of a spilled vector register.}
  mix.store.structure: {title: SIMD structure store, unit: count, about: Stores that pack several vectors into structures.}
  mix.store.spill: {title: Register spill, unit: count, about: Stores that spill an SVE register.}
  mix.store.spill.predicate: {title: Predicate spill, unit: count, about: Stores that spill a predicate register.}
  mix.store.spill.other: {title: Vector spill, unit: count, about: Stores that spill a vector register.}
  mix.store.zero_fill: {title: Zero fill, unit: count, about: "DC ZVA, which claims a line without reading it, as XFILL does on SPARC64."}
  mix.fp.reciprocal: {title: Reciprocal estimate, unit: count, about: Reciprocal and reciprocal square root estimates.}
  mix.move: {about: "Moves to, from and between vector registers. Without the pass that counts permutations it includes them, and is marked as an estimate."}
  mix.prefetch.simd: {title: Contiguous prefetch, unit: count, about: SVE prefetches of neighbouring elements.}
  mix.predicate: {title: Predicate operations, unit: count, about: Operations on predicate registers.}
  mix.crypto: {title: Cryptography, unit: count, about: Cryptographic instructions.}

formulas:
  instructions: either(EFFECTIVE_INST_SPEC, estimate(INST_RETIRED))
  cycles: CPU_CYCLES
  same_work: 1
  sure_work: 1
  mix_total: instructions
  load_balance: require(side_by_side, 100 * busy_time / max_of_threads(cpu_time - measuring_kernel - measuring_user))
  exclusive_instructions: exclusive.EFFECTIVE_INST_SPEC
  # Timed waits that spin without WFE would pass for work, unless their cycles were counted.
  spins_in_wfe: has(wait_cycles) or either(timed_spin <= spin_time + 0.01 * time, 1)
  ipc_useful: either(require(wait_cycles > 0, unwaited_ipc), require(spins_in_wfe, ipc / max(0, 1 - WFE_WFI_CYCLE / beside(CPU_CYCLES, WFE_WFI_CYCLE))))
  uops_per_instruction: UOP_SPEC / instructions
  sve_fp_ops: FP_SCALE_OPS_SPEC * vector_bits / 128
  fp_ops: sve_fp_ops + FP_FIXED_OPS_SPEC
  fp_ops_dp: FP_DP_SCALE_OPS_SPEC * vector_bits / 128 + FP_DP_FIXED_OPS_SPEC
  fp_ops_sp: FP_SP_SCALE_OPS_SPEC * vector_bits / 128 + FP_SP_FIXED_OPS_SPEC

  # The bands divide the counted time as their events divide the cycles of the pass with 0INST_COMMIT.
  tree_cycles: beside(CPU_CYCLES, 0INST_COMMIT)
  cycle_seconds: (counted_time - counted_measuring) / tree_cycles
  l1_wait: LD_COMP_WAIT - LD_COMP_WAIT_L2_MISS - LD_COMP_WAIT_L1_MISS - LD_COMP_WAIT_PFP_BUSY
  l1_wait_int: LD_COMP_WAIT_EX - LD_COMP_WAIT_L2_MISS_EX - LD_COMP_WAIT_L1_MISS_EX - LD_COMP_WAIT_PFP_BUSY_EX
  cycle.commit: cycle_seconds * (tree_cycles - 0INST_COMMIT)
  cycle.commit.1: cycle_seconds * 1INST_COMMIT
  cycle.commit.2: cycle_seconds * 2INST_COMMIT
  cycle.commit.3: cycle_seconds * 3INST_COMMIT
  cycle.commit.4: cycle_seconds * 4INST_COMMIT
  cycle.load: cycle_seconds * LD_COMP_WAIT
  cycle.load.l1: cycle_seconds * l1_wait
  cycle.load.l1.int: cycle_seconds * l1_wait_int
  cycle.load.l1.fp: cycle_seconds * (l1_wait - l1_wait_int)
  cycle.load.l2: cycle_seconds * LD_COMP_WAIT_L1_MISS
  cycle.load.l2.int: cycle_seconds * LD_COMP_WAIT_L1_MISS_EX
  cycle.load.l2.fp: cycle_seconds * (LD_COMP_WAIT_L1_MISS - LD_COMP_WAIT_L1_MISS_EX)
  cycle.load.prefetch_port: cycle_seconds * LD_COMP_WAIT_PFP_BUSY
  cycle.exec: cycle_seconds * EU_COMP_WAIT
  cycle.exec.fp: cycle_seconds * FL_COMP_WAIT
  cycle.exec.int: cycle_seconds * (EU_COMP_WAIT - FL_COMP_WAIT)
  cycle.branch: cycle_seconds * BR_COMP_WAIT
  cycle.store: cycle_seconds * ROB_EMPTY_STQ_BUSY
  spin_time: either(cycle_seconds * WFE_WFI_CYCLE, given(turn_coverage, user_spin))
  cycle.kernel: require(kernel_counted == 0, kernel_time - measuring_kernel)

  pipeline.fp_a: 100 * FLA_VAL / cycles
  pipeline.fp_b: 100 * FLB_VAL / cycles
  pipeline.int_a: 100 * EXA_VAL / cycles
  pipeline.int_b: 100 * EXB_VAL / cycles
  pipeline.address_a: 100 * EAGA_VAL / cycles
  pipeline.address_b: 100 * EAGB_VAL / cycles
  pipeline.predicate: 100 * PRX_VAL / cycles
  stall.software_prefetch: 100 * LD_COMP_WAIT_PFP_BUSY_SWPF / cycles
  stall.uop_only: 100 * UOP_ONLY_COMMIT / cycles
  stall.movprfx_only: 100 * SINGLE_MOVPRFX_COMMIT / cycles

  simd_rate: 100 * SIMD_INST_RETIRED / instructions
  simd_load_store_rate: 100 * max(0, ASE_SVE_LD_SPEC + ASE_SVE_ST_SPEC - FP_LD_SPEC - FP_ST_SPEC) / load_stores
  gather_paired: 100 * L1_PIPE_COMP_GATHER_1FLOW / (L1_PIPE_COMP_GATHER_1FLOW + L1_PIPE_COMP_GATHER_2FLOW)

  load_stores: LD_SPEC + ST_SPEC
  l1i_miss_rate: 100 * L1I_CACHE_REFILL / instructions
  l1d_misses: L1D_CACHE_REFILL
  l1d_miss_demand: 100 * either(max(0, L1D_CACHE_REFILL - L1D_CACHE_REFILL_PRF), L1D_CACHE_REFILL_DM) / l1d_misses
  # Each prefetch share splits in the ratio that one pass saw, so the causes total 100% and none is negative.
  l1d_hardware_part: min(1, L1D_CACHE_REFILL_HWPRF / max(1, beside(L1D_CACHE_REFILL_PRF, L1D_CACHE_REFILL_HWPRF)))
  l1d_miss_hwpf: (100 - l1d_miss_demand) * l1d_hardware_part
  l1d_miss_swpf: (100 - l1d_miss_demand) * (1 - l1d_hardware_part)
  l2_miss_pf: 100 - l2_miss_demand
  l2_hardware_part: min(1, L2D_CACHE_REFILL_HWPRF / max(1, beside(L2D_CACHE_REFILL_PRF, L2D_CACHE_REFILL_HWPRF)))
  l2_miss_hwpf: l2_miss_pf * l2_hardware_part
  l2_miss_swpf: l2_miss_pf * (1 - l2_hardware_part)
  l1_dtlb_miss_rate: 100 * L1D_TLB_REFILL / load_stores
  l2_dtlb_miss_rate: 100 * L2D_TLB_REFILL / load_stores
  branch_miss_rate: 100 * BR_MIS_PRED / BR_PRED
  l1i_apki: per_kilo * L1I_CACHE
  l1i_miss_ratio: require(imported, 100 * L1I_CACHE_REFILL / L1I_CACHE)
  l2_write_back_throughput: line_rate * L1D_CACHE_WB
  l2_total_throughput: line_rate * (L1D_CACHE_REFILL + L1D_CACHE_WB + either(L1I_CACHE_REFILL, 0))
  store_load_interlock: 100 * L1_PIPE_ABORT_STLD_INTLK / (L1_PIPE0_VAL + L1_PIPE1_VAL)
  prefetcher.l1_stream: L1HWPF_STREAM_PF
  prefetcher.l2_stream: L2HWPF_STREAM_PF
  prefetcher.l2_other: L2HWPF_OTHER

  mix.load: LD_SPEC
  mix.load.int: LD_SPEC - ASE_SVE_LD_SPEC
  mix.load.fp: FP_LD_SPEC
  mix.load.simd: >
    ASE_SVE_LD_SPEC - FP_LD_SPEC - SVE_LDR_REG_SPEC - BC_LD_SPEC - ASE_SVE_LD_MULTI_SPEC
    - SVE_LD_GATHER_SPEC - SVE_LDFF_SPEC
  mix.load.gather: SVE_LD_GATHER_SPEC
  mix.load.broadcast: BC_LD_SPEC
  mix.load.structure: ASE_SVE_LD_MULTI_SPEC
  mix.load.first_fault: SVE_LDFF_SPEC
  mix.load.fill: SVE_LDR_REG_SPEC
  mix.load.fill.predicate: SVE_LDR_PREG_SPEC
  mix.store: ST_SPEC
  mix.store.int: ST_SPEC - ASE_SVE_ST_SPEC - DCZVA_SPEC
  mix.store.fp: FP_ST_SPEC
  mix.store.simd: ASE_SVE_ST_SPEC - FP_ST_SPEC - SVE_STR_REG_SPEC - ASE_SVE_ST_MULTI_SPEC - SVE_ST_SCATTER_SPEC
  mix.store.scatter: SVE_ST_SCATTER_SPEC
  mix.store.structure: ASE_SVE_ST_MULTI_SPEC
  mix.store.spill: SVE_STR_REG_SPEC
  mix.store.spill.predicate: SVE_STR_PREG_SPEC
  mix.store.zero_fill: DCZVA_SPEC
  mix.fp: FP_SPEC
  mix.fp.fma: FP_FMA_SPEC
  mix.fp.reciprocal: FP_RECPE_SPEC
  mix.prefetch: PRF_SPEC
  mix.prefetch.gather: SVE_PRF_GATHER_SPEC
  mix.prefetch.simd: SVE_PRF_CONTIG_SPEC
  mix.branch: BR_PRED
  mix.permute: IEL_SPEC
  # Permutations are counted among the moves as well.
  mix.move: either(FP_MV_SPEC - IEL_SPEC, estimate(FP_MV_SPEC))
  mix.convert: FP_CVT_SPEC
  mix.predicate: PRD_SPEC
  mix.crypto: CRYPTO_SPEC

missing:
  ipc_useful: The threads spun in waits whose cycles were not counted apart; pa-collect --rerun counts them.
  cycle.kernel: "The events counted in the kernel too, so its time is inside the other bands."
  l2_write_back_throughput: &imported It is given for the files of perf, LIKWID and PAPI.
  l2_total_throughput: *imported

likwid_groups: {L3: ~, MEM: [l2_misses, mem_bytes, mem_throughput]}
