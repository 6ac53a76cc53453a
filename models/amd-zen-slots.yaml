format: cyclebook-model 1
# Zen 4 and later, which count why nothing retired and why each dispatch slot stayed empty.
extends: amd-zen
abstract: true
title: AMD Zen 4 or later
verified: >
  The events show only the family, so there are no peaks; --model names the CPU.
  Its top-down view agrees with AMD's formulas, and with perf on runs from real hardware.
detect:
  - {events: de_no_dispatch_per_slot.backend_stalls ls_not_halted_cyc}
  - {events: de_no_dispatch_per_slot.no_ops_from_frontend ls_not_halted_cyc}
  - {events: ex_no_retire.load_not_complete ex_no_retire.not_complete}
  - {events: DISPATCH_STALLS_PER_SLOT_BACKEND CPU_CLOCKS_UNHALTED ACTUAL_CPU_CLOCK}

parameters:
  slots_per_cycle: {about: Macro-operations that a core can dispatch in a cycle.}
  l2_cycles: {value: 14, unit: cycle, about: "Assumed latency of L2, by which the load wait is split."}
  l3_cycles: {value: 50, unit: cycle, about: Assumed latency of L3.}
  mem_cycles: {value: 400, unit: cycle, about: Assumed latency of memory and of another core complex's cache.}

events:
  EX_NO_RETIRE.EMPTY: {code: 0x01d6, aliases: [CYCLES_NO_RETIRE_LOAD_ALU_QUEUE_EMPTY], about: Cycles with nothing in the retire queue.}
  EX_NO_RETIRE.NOT_COMPLETE: {code: 0x02d6, aliases: [CYCLES_NO_RETIRE_LOAD_ALU_NOT_COMPLETE], about: Cycles in which the oldest operation was unfinished.}
  EX_NO_RETIRE.LOAD_NOT_COMPLETE: {code: 0xa2d6, about: Cycles in which the oldest operation waited for load data.}
  EX_NO_RETIRE.THREAD_NOT_SELECTED: {code: 0x10d6, aliases: [CYCLES_NO_RETIRE_LOAD_ALU_THREAD_NOT_SELECTED], about: Cycles in which it was the other SMT thread's turn to retire.}
  EX_NO_RETIRE.ALL: {code: 0x1bd6, never_zero: true, about: Cycles in which nothing retired.}
  DE_NO_DISPATCH_PER_SLOT.NO_OPS_FROM_FRONTEND: {code: 0x1000001a0, aliases: [DISPATCH_STALLS_PER_SLOT_FRONTEND], about: Slots that the front end left empty.}
  DE_NO_DISPATCH_PER_SLOT.BACKEND_STALLS: {code: 0x100001ea0, aliases: [DISPATCH_STALLS_PER_SLOT_BACKEND], about: Slots for which the back end had no room.}
  DE_NO_DISPATCH_PER_SLOT.SMT_CONTENTION: {code: 0x1000060a0, aliases: [DISPATCH_STALLS_PER_SLOT_OTHER_SMT_THREAD], about: Slots that went to the other SMT thread.}
  DE_SRC_OP_DISP.ALL: {code: 0x07aa, aliases: [UOPS_DISP_FROM_ANY], about: "Macro-operations dispatched, on the right path or not."}
  FRONTEND_EMPTY: {aliases: ["de_no_dispatch_per_slot.no_ops_from_frontend,cmask=6", "de_no_dispatch_per_slot.no_ops_from_frontend,cmask=8"],
                   about: Cycles in which the front end left every slot empty.}
  RESTARTS: {aliases: [resyncs_or_nc_redirects, bp_redirects.resync], about: Flushes for other reasons than a mispredicted branch.}
  FP_OPS_RETIRED_BY_TYPE.SCALAR_ALL: {code: 0x0f0a, about: Scalar FP micro-operations of any kind.}
  FP_OPS_RETIRED_BY_TYPE.VECTOR_ALL: {code: 0xf00a, about: "Vector FP micro-operations of any kind, shuffles and logic included."}

  ANY_FILLS: {code: 0xdf44}
  DEMAND_FILLS: {code: 0xdf43}
  HARDWARE_PREFETCH_FILLS: {code: 0xdf5a}
  SOFTWARE_PREFETCH_FILLS: {code: 0xdf59}
  MEMORY_FILLS: {code: 0x4844}
  LS_DMND_FILLS_FROM_SYS.LOCAL_L2: {code: 0x0143, about: Lines brought into L1D from L2 for a load or store.}
  LS_DMND_FILLS_FROM_SYS.LOCAL_CCX: {code: 0x0243, about: Lines brought into L1D from L3 or a neighbour's L2 for a load or store.}
  DEMAND_FAR_FILLS: {code: 0xdc43, aliases: [rdc43], about: Lines brought into L1D from outside the core complex for a load or store.}
  L2_PREFETCHES_FROM_L3: {aliases: [l2_pf_miss_l2_hit_l3.all, L2_PF_HIT_IN_L3, l2_pf_miss_l2_hit_l3.l2_hwpf, L2_PF_HIT_IN_L3_ALL]}
  L2_PREFETCHES_PAST_L3: {aliases: [l2_pf_miss_l2_l3.all, L2_PF_MISS_IN_L3, l2_pf_miss_l2_l3.l2_hwpf, L2_PF_MISS_IN_L3_ALL]}
  PAGE_WALKS: {aliases: [ls_l1_d_tlb_miss.all_l2_miss, L1_DTLB_MISS_ANY_L2_MISS]}

  MEMORY_READS: {code: 0x010a, pmu: "amd_umc_*", counters: &four [0, 1, 2, 3]}
  MEMORY_WRITES: {code: 0x020a, pmu: "amd_umc_*", counters: *four}
  UMC_MEM_CLK: {code: 0x0000, pmu: "amd_umc_*", scope: socket, counters: *four, about: "Memory clock cycles, summed over the channels."}
  UMC_DATA_SLOT_CLKS.ALL: {code: 0x0014, pmu: "amd_umc_*", scope: socket, counters: *four, about: "Clocks in which data moved, summed over both halves of each channel."}

moved_by:
  DE_SRC_OP_DISP.ALL: chain
  DE_NO_DISPATCH_PER_SLOT.NO_OPS_FROM_FRONTEND: toss
  EX_NO_RETIRE.ALL: cold-chase
  "EX_NO_RETIRE.*NOT_COMPLETE": cold-chase
  DE_NO_DISPATCH_PER_SLOT.BACKEND_STALLS: cold-chase
  DEMAND_FAR_FILLS: cold-chase
  FP_OPS_RETIRED_BY_TYPE.SCALAR_ALL: add-dp-scalar
  FP_OPS_RETIRED_BY_TYPE.VECTOR_ALL: add-dp-128

together:
  top_bands: [EX_NO_RETIRE.ALL, EX_NO_RETIRE.LOAD_NOT_COMPLETE, EX_NO_RETIRE.NOT_COMPLETE, EX_NO_RETIRE.EMPTY]

metrics:
  cycle.load.mem: {about: The oldest instruction waited for memory or for another core complex's cache.}
  simd_fp_rate: {about: "SIMD floating-point instructions over all floating-point instructions. Counters also see shuffles and logic."}
  mem_busy: {about: "Share of time in which the memory channels moved data, for any process; or else memory throughput over the peak."}
  stall.smt: {title: Other SMT thread retires, unit: "%", about: Share of cycles in which it was the other hardware thread's turn to retire. They are in the band Unexplained.}

formulas:
  commit_share: max(0, min(1, either(1 - EX_NO_RETIRE.ALL / beside(CPU_CYCLES, EX_NO_RETIRE.ALL), retiring_1)))
  load_share: EX_NO_RETIRE.LOAD_NOT_COMPLETE / beside(CPU_CYCLES, EX_NO_RETIRE.LOAD_NOT_COMPLETE)
  unfinished_share: EX_NO_RETIRE.NOT_COMPLETE / beside(CPU_CYCLES, EX_NO_RETIRE.NOT_COMPLETE)
  empty_share: EX_NO_RETIRE.EMPTY / beside(CPU_CYCLES, EX_NO_RETIRE.EMPTY)
  # Stores retire before they reach the cache, so a full store queue stops dispatch and the retire queue runs empty.
  store_share: min(empty_share, STORE_QUEUE_FULL / beside(CPU_CYCLES, STORE_QUEUE_FULL))
  causes_counted: has(counted_seconds * load_share)
  cycle.load: either(counted_seconds * load_share, sampled_load)
  cycle.store: either(estimate(counted_seconds * store_share), sampled_store)
  cycle.fetch: counted_seconds * either(require(store_share < 0.01, empty_share - store_share), estimate(empty_share - either(store_share, 0)))
  exec_wait: either(counted_seconds * max(0, unfinished_share - load_share), sampled_exec)
  stall.smt: 100 * EX_NO_RETIRE.THREAD_NOT_SELECTED / CPU_CYCLES

  # No event gives the level that a load waited for. Each demand miss is charged its latency, less where misses overlap.
  # A load that waits for a line which is being prefetched is no demand miss, so L1D gets only what no miss could explain.
  l2_cost: l2_cycles * LS_DMND_FILLS_FROM_SYS.LOCAL_L2 / beside(CPU_CYCLES, LS_DMND_FILLS_FROM_SYS.LOCAL_L2)
  l3_cost: l3_cycles * LS_DMND_FILLS_FROM_SYS.LOCAL_CCX / beside(CPU_CYCLES, LS_DMND_FILLS_FROM_SYS.LOCAL_CCX)
  memory_cost: mem_cycles * DEMAND_FAR_FILLS / beside(CPU_CYCLES, DEMAND_FAR_FILLS)
  level_seconds: estimate(counted_seconds * min(1, load_share / max(1e-12, l2_cost + l3_cost + memory_cost)))
  most_miss_cost: max(l2_cost + l3_cost + memory_cost, mem_cycles * ANY_FILLS / beside(CPU_CYCLES, ANY_FILLS))
  cycle.load.l1: estimate(counted_seconds * max(0, load_share - most_miss_cost))
  cycle.load.l2: level_seconds * l2_cost
  cycle.load.l3: level_seconds * l3_cost
  cycle.load.mem: level_seconds * memory_cost

  dispatched: DE_SRC_OP_DISP.ALL / beside(CPU_CYCLES, DE_SRC_OP_DISP.ALL)
  retired: RETIRED_OPS / beside(CPU_CYCLES, RETIRED_OPS)
  undelivered: DE_NO_DISPATCH_PER_SLOT.NO_OPS_FROM_FRONTEND / beside(CPU_CYCLES, DE_NO_DISPATCH_PER_SLOT.NO_OPS_FROM_FRONTEND)
  refused: DE_NO_DISPATCH_PER_SLOT.BACKEND_STALLS / beside(CPU_CYCLES, DE_NO_DISPATCH_PER_SLOT.BACKEND_STALLS)
  yielded: DE_NO_DISPATCH_PER_SLOT.SMT_CONTENTION / beside(CPU_CYCLES, DE_NO_DISPATCH_PER_SLOT.SMT_CONTENTION)
  # Every slot is of one kind, so their sum shows the width of a CPU that the input does not name.
  slots_seen: dispatched + undelivered + refused + either(yielded, 0)
  width_seen: if(slots_seen > 7, require(slots_seen < 8.5, 8), require(given(yielded, slots_seen > 5.5), 6))
  slot_percent: 100 / either(slots_per_cycle, width_seen)
  topdown.retiring: slot_percent * retired
  topdown.bad_speculation: slot_percent * max(0, dispatched - retired)
  topdown.frontend: slot_percent * undelivered
  topdown.backend: slot_percent * refused
  topdown.smt: either(slot_percent * yielded, estimate(max(0, 100 - slot_percent * slots_seen)))
  topdown.backend.memory: topdown.backend * min(1, load_share / unfinished_share)
  topdown.frontend.latency: min(topdown.frontend, 100 * FRONTEND_EMPTY / beside(CPU_CYCLES, FRONTEND_EMPTY))
  topdown.bad_speculation.branch: estimate(topdown.bad_speculation * BRANCH_MISSES / max(1, BRANCH_MISSES + RESTARTS))

  vector_ops: FP_OPS_RETIRED_BY_TYPE.VECTOR_ALL
  counted_simd_fp: estimate(vector_ops / (vector_ops + FP_OPS_RETIRED_BY_TYPE.SCALAR_ALL))
  simd_fp_rate: 100 * either(given(counted_simd_fp, exact_simd_share), counted_simd_fp, exact_simd_share)
  mem_busy: 100 * either(UMC_DATA_SLOT_CLKS.ALL / 2 / UMC_MEM_CLK, peak_share)

missing:
  cycle.branch: The time after a mispredicted branch is in the fetch wait. Without counters, too few samples.
  cycle.fetch: &spun "The thread spun too much for counters to tell its work, so its bands come from samples."
  cycle.load.l1: *spun
  cycle.load.l2: *spun
  cycle.load.l3: *spun
  cycle.load.mem: *spun

levels:
  single: [ipc, mflops, branch_miss_rate]
  brief: [cycle.commit, cycle.load, cycle.store, cycle.fetch, cycle.exec, topdown.retiring, topdown.bad_speculation, topdown.frontend, topdown.backend,
          topdown.backend.*, topdown.smt, mem_throughput, mem_busy, traffic.*, power_*]
  standard: [cycle.*, simd_fp_rate, l1_busy, l2_busy, l1d_*, l2_miss*, llc_*, l2_dtlb_miss_rate]
