format: cyclebook-model 1
# The events that Arm's architecture defines. Its stall events describe dispatch, not commit.
extends: generic
abstract: true
title: Arm core of unknown kind
verified: >
  Event codes and formulas are checked against Arm's telemetry specifications. The core is not known, so there are no
  peaks and no top-down view; --model with the core's name gives them.
detect:
  - {events: STALL_BACKEND}
  - {events: STALL_SLOT_BACKEND}
  - {events: INST_SPEC}
  - {events: BR_MIS_PRED}
  - {events: L1D_CACHE_REFILL}
  - {events: L2D_CACHE_REFILL}
  - {events: FP_FIXED_OPS_SPEC}
# Apple's cores, implementer 0x61, have a PMU of their own design.
fallback_for:
  - {CPU architecture: "8", CPU implementer: "0x[!6]*"}
  - {CPU architecture: "8", CPU implementer: "0x6[!1]"}
thresholds: neoverse
counters: 6
cycle_counter: true

parameters:
  slots_per_cycle: {about: Operations that the core can dispatch in a cycle.}
  slot_excess: {value: 0, about: Stalled slots that an erratum adds in every cycle.}
  mispredict_frontend_cycles: {value: 1, about: "Of the four cycles that a mispredicted branch costs, those that count as the front end's."}

events:
  CPU_CYCLES: {type: raw, code: 0x0011}
  INSTRUCTIONS: {type: raw, code: 0x0008}
  BRANCHES: {type: raw, code: 0x0021}
  BRANCH_MISSES: {type: raw, code: 0x0022}
  # The kernel's generic events are read from other tools' files, but not collected.
  L1_DCACHE_LOADS: {code: ~}
  L1_DCACHE_STORES: {code: ~}
  L1_DCACHE_LOAD_MISSES: {code: ~}
  L1_ICACHE_LOAD_MISSES: {code: ~}
  LLC_LOAD_MISSES: {code: ~}
  DTLB_LOAD_MISSES: {code: ~}
  STALLED_CYCLES_FRONTEND: ~
  STALLED_CYCLES_BACKEND: ~

  STALL_FRONTEND: {code: 0x0023, aliases: [stall_frontend, stalled-cycles-frontend], about: Cycles in which the front end had nothing to dispatch.}
  STALL_BACKEND: {code: 0x0024, never_zero: true, aliases: [stall_backend, stalled-cycles-backend], about: Cycles in which the back end accepted nothing.}
  STALL_BACKEND_MEM: {code: 0x4005, about: Back-end stalls during a data miss in the core's last cache.}
  STALL_SLOT: {code: 0x003f, about: Slots in which nothing was dispatched.}
  STALL_SLOT_FRONTEND: {code: 0x003e, about: Empty slots for which the front end had nothing.}
  STALL_SLOT_BACKEND: {code: 0x003d, about: Empty slots that the back end could not take.}
  OP_SPEC: {code: 0x003b, never_zero: true, about: "Operations executed, on wrong paths too."}
  OP_RETIRED: {code: 0x003a, about: Operations committed.}
  BR_PRED: {code: 0x0012, about: "Predictable branches, on wrong paths too."}
  BR_MIS_PRED: {code: 0x0010, about: "Mispredicted branches, on wrong paths too."}

  INST_SPEC: {code: 0x001b, never_zero: true, about: "Instructions executed, on wrong paths too, as are the other _SPEC events."}
  LD_SPEC: {code: 0x0070, about: Loads.}
  ST_SPEC: {code: 0x0071, about: Stores.}
  DP_SPEC: {code: 0x0073, about: Scalar integer operations and moves.}
  VFP_SPEC: {code: 0x0075, about: Scalar FP operations.}
  ASE_SPEC: {code: 0x0074, about: "NEON operations, without loads, stores and moves."}
  CRYPTO_SPEC: {code: 0x0077, about: Cryptographic operations.}
  SVE_INST_SPEC: {code: 0x8006, about: SVE operations of any kind.}
  SVE_PRED_SPEC: {code: 0x8074, about: Predicated SVE operations.}
  SVE_PRED_FULL_SPEC: {code: 0x8076, about: Those with every lane active.}
  FP_SCALE_OPS_SPEC: {most_per_cycle: 256, code: 0x80c0, about: SVE FP operations for each 128 bits.}
  FP_FIXED_OPS_SPEC: {most_per_cycle: 256, code: 0x80c1, about: Scalar and NEON FP operations.}

  L1I_CACHE_REFILL: {code: 0x0001, about: Lines brought into L1I.}
  L1D_CACHE: {code: 0x0004, about: Accesses to L1D.}
  L1D_CACHE_REFILL: {code: 0x0003, about: Lines that loads and stores brought into L1D.}
  L2D_CACHE_REFILL: {code: 0x0017, about: Lines brought into L2.}
  LL_CACHE_MISS_RD: {code: 0x0037, about: Reads that missed the last cache.}
  L1D_TLB_REFILL: {code: 0x0005, about: Misses in the first data TLB.}
  DTLB_WALK: {code: 0x0034, about: Data accesses that walked the page table.}

  # These are only read from other tools' files.
  L1_ICACHE_LOADS: {aliases: [L1I_CACHE]}
  LLC_LOADS: {aliases: [LL_CACHE_RD]}
  DTLB_LOADS: {aliases: [L1D_TLB]}
  ITLB_LOADS: {aliases: [L1I_TLB]}
  ITLB_LOAD_MISSES: {aliases: [L1I_TLB_REFILL]}
  L1D_CACHE_WB: {about: Lines written back from L1D.}
  L2D_CACHE: {about: Accesses to L2.}
  L2D_CACHE_WB: {about: Lines written back from L2.}
  L2D_TLB: {about: Accesses to the second TLB.}
  L2D_TLB_REFILL: {about: Misses in the second TLB.}

moved_by:
  OP_SPEC: chain
  OP_RETIRED: chain
  INST_SPEC: chain
  DP_SPEC: chain
  BR_PRED: toss
  BR_MIS_PRED: toss
  STALL_FRONTEND: toss
  STALL_SLOT_FRONTEND: toss
  LD_SPEC: load-store
  ST_SPEC: load-store
  L1D_CACHE: load-store
  STALL_BACKEND: cold-chase
  STALL_BACKEND_MEM: cold-chase
  STALL_SLOT: cold-chase
  STALL_SLOT_BACKEND: cold-chase
  "L[12]D_CACHE_REFILL": cold-chase
  LL_CACHE_MISS_RD: cold-chase
  VFP_SPEC: add-dp-scalar
  FP_FIXED_OPS_SPEC: add-dp-scalar
  ASE_SPEC: add-dp-128
  SVE_INST_SPEC: add-dp-sve
  FP_SCALE_OPS_SPEC: add-dp-sve

together:
  bands: [STALL_FRONTEND, STALL_BACKEND, STALL_BACKEND_MEM]
  slots: [STALL_SLOT, STALL_SLOT_FRONTEND, STALL_SLOT_BACKEND, OP_SPEC, OP_RETIRED, BR_MIS_PRED]

metrics:
  cycle.commit: {title: Dispatch, about: "The core dispatched operations. It has no event for commits, so these include work that was thrown away."}
  cycle.load: {title: Wait beyond L2, about: "Dispatch stalled during a miss in L2, for the shared cache or memory. Shorter load waits are in the band of the back end."}
  cycle.fetch: {about: "The front end had nothing to dispatch, after an instruction cache miss or a mispredicted branch."}
  cycle.other: {title: Back end or unexplained, about: "With stall events, dispatch waited for unfinished operations or loads, which they do not tell apart. Without them, time that nothing explains."}
  l1d_misses: {about: Lines that loads and stores brought into the L1 data cache. Prefetched lines are not counted.}
  mem_bytes: {about: "Reads that missed the last cache, times the line size. Writes are not in it, and the event depends on how the firmware sets up that cache."}
  sve_full_rate: {title: SVE with all lanes, unit: "%", about: Share of predicated SVE operations in which every lane was active.}
  mix.fp: {title: Scalar floating point, about: Scalar floating-point instructions.}
  mix.int: {title: Scalar integer, about: Scalar integer instructions and moves.}
  mix.neon: {title: NEON arithmetic, unit: count, about: "NEON operations, integer or floating-point."}
  mix.crypto: {title: Cryptography, unit: count, about: Cryptographic instructions.}
  mix.other: {about: "Instructions of no kind counted here, SVE arithmetic among them."}

formulas:
  stall.frontend: 100 * STALL_FRONTEND / CPU_CYCLES
  stall.backend: 100 * STALL_BACKEND / CPU_CYCLES
  # The events count while a thread spins too, so their shares are only an estimate for the rest of its time.
  banded_time: either(require(user_spin > 0.01 * time, estimate(counted_time - user_spin)), counted_time) - counted_measuring
  cycle.commit: banded_time * (1 - (stall.frontend + stall.backend) / 100)
  cycle.fetch: banded_time * stall.frontend / 100
  cycle.load: banded_time * STALL_BACKEND_MEM / CPU_CYCLES
  cycle.kernel: require(kernel_counted == 0 or lacks(STALL_BACKEND), kernel_work)

  stalled: (STALL_SLOT / beside(CPU_CYCLES, STALL_SLOT) - slot_excess) / slots_per_cycle
  # More stalled slots than slots shows another core, or an erratum.
  dispatched: require(stalled <= 1.02, max(0, 1 - stalled))
  mispredicts: either(BR_MIS_PRED / beside(CPU_CYCLES, BR_MIS_PRED), estimate(0))
  slots_fit: either(stalled <= 1.02, 1)
  topdown.retiring: 100 * dispatched * min(1, OP_RETIRED / OP_SPEC)
  topdown.bad_speculation: 100 * (dispatched * max(0, 1 - OP_RETIRED / OP_SPEC) + 4 * mispredicts)
  topdown.frontend: >
    require(slots_fit, 100 * max(0, (STALL_SLOT_FRONTEND / beside(CPU_CYCLES, STALL_SLOT_FRONTEND) - slot_excess)
    / slots_per_cycle - mispredict_frontend_cycles * mispredicts))
  topdown.backend: >
    require(slots_fit, 100 * max(0, STALL_SLOT_BACKEND / beside(CPU_CYCLES, STALL_SLOT_BACKEND) / slots_per_cycle
    - (4 - mispredict_frontend_cycles) * mispredicts))

  # Without SVE work, the vector length does not matter.
  sve_fp_ops: either(FP_SCALE_OPS_SPEC * vector_bits / 128, require(FP_SCALE_OPS_SPEC == 0, 0))
  fp_ops: estimate(sve_fp_ops + FP_FIXED_OPS_SPEC)
  vector_instructions: ASE_SPEC + SVE_INST_SPEC
  simd_rate: estimate(100 * vector_instructions / INST_SPEC)
  sve_full_rate: 100 * SVE_PRED_FULL_SPEC / SVE_PRED_SPEC
  branch_miss_rate: 100 * either(BRANCH_MISSES / BRANCHES, estimate(BR_MIS_PRED / BR_PRED))

  load_stores: estimate(either(LD_SPEC + ST_SPEC, L1D_CACHE, L1_DCACHE_LOADS + L1_DCACHE_STORES, L1_DCACHE_LOADS))
  l1i_miss_rate: 100 * either(L1I_CACHE_REFILL, L1_ICACHE_LOAD_MISSES) / INSTRUCTIONS
  l1d_misses: either(L1D_CACHE_REFILL, estimate(L1_DCACHE_LOAD_MISSES))
  l2_throughput: estimate(l1d_misses * line_bytes / work_time / 1e9)
  l2_misses: L2D_CACHE_REFILL
  llc_misses: estimate(either(LL_CACHE_MISS_RD, LLC_LOAD_MISSES))
  mem_bytes: llc_misses * line_bytes
  # On Arm the kernel's generic TLB event is the first level's.
  l1_dtlb_miss_rate: 100 * either(L1D_TLB_REFILL, DTLB_LOAD_MISSES) / load_stores
  l2_dtlb_miss_rate: 100 * DTLB_WALK / load_stores

  # The kinds are counted on wrong paths too, and so are scaled to the committed instructions.
  committed_part: estimate(INSTRUCTIONS / INST_SPEC)
  mix.load: committed_part * LD_SPEC
  mix.store: committed_part * ST_SPEC
  mix.int: committed_part * DP_SPEC
  mix.fp: committed_part * VFP_SPEC
  mix.neon: committed_part * ASE_SPEC
  mix.crypto: committed_part * CRYPTO_SPEC

  # What other tools print.
  mix.branch: either(EXACT_MIX_BRANCH, BRANCHES, require(imported, estimate(BR_PRED)))
  load_store_ratio: require(imported, estimate(LD_SPEC / ST_SPEC))
  l1d_miss_ratio: require(imported, 100 * either(L1D_CACHE_REFILL, L1_DCACHE_LOAD_MISSES) / either(L1D_CACHE, L1_DCACHE_LOADS))
  l1i_miss_ratio: 100 * either(L1I_CACHE_REFILL, L1_ICACHE_LOAD_MISSES) / L1_ICACHE_LOADS
  l1d_apki: per_kilo * either(L1D_CACHE, L1_DCACHE_LOADS)
  l2_apki: per_kilo * L2D_CACHE
  l2_miss_ratio: 100 * L2D_CACHE_REFILL / L2D_CACHE
  llc_miss_ratio: 100 * either(LL_CACHE_MISS_RD, LLC_LOAD_MISSES) / LLC_LOADS
  dtlb_miss_ratio: 100 * either(L1D_TLB_REFILL, DTLB_LOAD_MISSES) / DTLB_LOADS
  l2_dtlb_miss_ratio: 100 * L2D_TLB_REFILL / L2D_TLB
  l1_dtlb_mpki: per_kilo * either(L1D_TLB_REFILL, DTLB_LOAD_MISSES)
  l2_dtlb_mpki: per_kilo * DTLB_WALK
  l2_write_back_throughput: line_rate * L1D_CACHE_WB
  l2_total_throughput: line_rate * (L1D_CACHE_REFILL + L1D_CACHE_WB + either(L1I_CACHE_REFILL, 0))
  l3_throughput: line_rate * L2D_CACHE_REFILL
  l3_write_back_throughput: line_rate * L2D_CACHE_WB

cautions:
  too_many_slots:
    when: stalled > 1.02
    says: more slots stalled than this core has, so there is no top-down view; for a Neoverse N2 before r0p3, give --model neoverse-n2-r0p2

missing:
  cycle.kernel: "The events counted in the kernel too, so its time is inside the other bands."
  topdown.retiring: &other_core More slots stalled than this core has.
  topdown.bad_speculation: *other_core
  topdown.frontend: *other_core
  topdown.backend: *other_core
  l3_throughput: It is given for the files of perf, LIKWID and PAPI.

levels:
  single: [ipc, cycle.commit, cycle.fetch, cycle.load, mflops]
  brief: [stall.*, topdown.*, l1d_miss_rate, l2_miss_rate, mem_throughput]
  standard: [branch_miss_rate, simd_rate, "l1*_miss_rate", "l2*_miss_rate", llc_miss_rate, mix.load, mix.store, mix.int, mix.fp, mix.neon]

likwid_groups: {DATA: [load_stores, mix.load, mix.store], L2: [l1d_misses, l2_throughput], FLOPS_DP: ~, FLOPS_SP: ~, MEM: ~, ENERGY: ~}
