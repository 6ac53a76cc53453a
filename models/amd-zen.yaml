format: cyclebook-model 1
# AMD's cores since Zen 2. Events that differ between generations have their codes in each one's file.
extends: x86
abstract: true
title: AMD Zen core of unknown generation
verified: >
  The events show only the family, so there are no peaks; --model names the CPU.
  Its rates agree with LIKWID's on runs from real hardware.
detect:
  - {events: fp_ret_sse_avx_ops.all}
  - {events: RETIRED_SSE_AVX_FLOPS_ALL}
  - {events: ls_not_halted_cyc}
  - {events: ex_ret_ops}
  - {events: ls_dispatch.ld_dispatch}
  - {events: l2_cache_req_stat.ic_dc_miss_in_l2}
  - {events: ls_any_fills_from_sys.all}
  - {events: ACTUAL_CPU_CLOCK RETIRED_INSTRUCTIONS}
counters: 6

events:
  L1_DCACHE_LOADS: {aliases: [ls_dc_accesses, DATA_CACHE_ACCESSES]}
  L1_DCACHE_STORES: {code: ~}
  LLC_LOAD_MISSES: {code: ~}
  STALLED_CYCLES_BACKEND: {code: ~}
  CACHE_MISSES: ~
  CYCLES_RETIRING_1: {code: 0x010000c1, aliases: ["ex_ret_ops,cmask=1", "ex_ret_cops,cmask=1"]}
  CYCLES_RETIRING_2: {code: 0x020000c1, aliases: ["ex_ret_ops,cmask=2", "ex_ret_cops,cmask=2"]}
  CYCLES_RETIRING_3: {code: 0x030000c1, aliases: ["ex_ret_ops,cmask=3", "ex_ret_cops,cmask=3"]}
  CYCLES_RETIRING_4: {code: 0x040000c1, aliases: ["ex_ret_ops,cmask=4", "ex_ret_cops,cmask=4"]}
  RETIRED_OPS: {code: 0x00c1, never_zero: true, aliases: [ex_ret_ops, RETIRED_UOPS, ex_ret_cops, macro_ops_retired], about: Retired macro-operations.}
  # The kernel pairs this event with the merge event itself.
  RETIRED_FLOPS: {most_per_cycle: 256, code: 0x0f03, width: 2, aliases: [fp_ret_sse_avx_ops.all, RETIRED_SSE_AVX_FLOPS_ALL, "RETIRED_SSE_AVX_FLOPS:ANY", RETIRED_SSE_AVX_FLOPS_ALL_ANY],
                  about: SSE and AVX operations of any precision. A multiply-add is two.}
  DIVIDER_BUSY: {code: 0x00d3, aliases: [ex_div_busy, DIV_BUSY_CYCLES, DIV_CYCLES_BUSY_COUNT], about: Cycles in which the integer divider was occupied.}
  OP_QUEUE_EMPTY: {code: 0x00a9, aliases: [ra9, de_op_queue_empty, de_dis_uop_queue_empty_di0, UOPS_QUEUE_EMPTY, OPS_QUEUE_EMPTY], about: Cycles in which the front end had nothing to dispatch.}
  LOAD_QUEUE_FULL: {code: 0x02ae, about: Cycles in which dispatch waited for the load queue.,
                    aliases: [de_dis_dispatch_token_stalls1.load_queue_rsrc_stall, DISPATCH_RESOURCE_STALL_CYCLES_1_LOAD_QUEUE]}
  STORE_QUEUE_FULL: {code: 0x04ae, about: Cycles in which dispatch waited for the store queue.,
                     aliases: [de_dis_dispatch_token_stalls1.store_queue_rsrc_stall, DISPATCH_RESOURCE_STALL_CYCLES_1_STORE_QUEUE]}
  FP_SCHEDULER_FULL: {code: 0x40ae, aliases: [de_dis_dispatch_token_stalls1.fp_sch_rsrc_stall], about: Cycles in which dispatch waited for the FP scheduler.}

  LS_DISPATCH.ALL: {code: 0x0729, aliases: [r729, all_data_cache_accesses, all_dc_accesses], about: "Loads and stores dispatched, on the right path or not."}
  LS_DISPATCH.LD_DISPATCH: {code: 0x0129, aliases: [LS_DISPATCH_LOADS], about: Loads dispatched.}
  LS_DISPATCH.STORE_DISPATCH: {code: 0x0229, aliases: [LS_DISPATCH_STORES], about: Stores dispatched.}
  LS_DISPATCH.LD_ST_DISPATCH: {aliases: [LS_DISPATCH_LOAD_OP_STORES], about: Operations dispatched that both load and store.}
  ANY_FILLS: {aliases: [ls_any_fills_from_sys.all, ANY_DATA_CACHE_FILLS_ALL, l1_data_cache_fills_all], about: Lines brought into L1D.}
  DEMAND_FILLS: {aliases: [ls_dmnd_fills_from_sys.all, DEMAND_DATA_CACHE_FILLS_ALL, DATA_CACHE_REFILLS_ALL], about: Lines brought into L1D for a load or store.}
  HARDWARE_PREFETCH_FILLS: {aliases: [ls_hw_pf_dc_fills.all, HWPREF_DATA_CACHE_FILLS_ALL], about: Lines brought into L1D by the hardware prefetcher.}
  SOFTWARE_PREFETCH_FILLS: {aliases: [ls_sw_pf_dc_fills.all, SWPREF_DATA_CACHE_FILLS_ALL], about: Lines brought into L1D by prefetch instructions.}
  MEMORY_FILLS: {aliases: [ls_any_fills_from_sys.dram_io_all, ls_any_fills_from_sys.all_dram_io, l1_data_cache_fills_from_memory], about: Lines brought into L1D from memory.}
  L2_REQUESTS: {aliases: [l2_request_g1.all_no_prefetch, REQUESTS_TO_L2_GRP1_ALL_NO_PF, REQUESTS_TO_L2_GRP1_RD_ANY], about: Requests of both L1 caches to L2.}
  L2_CODE_REQUESTS: {code: 0x1060, aliases: [l2_request_g1.cacheable_ic_read, l2_cache_accesses_from_ic_misses], about: "Lines of code asked of L2, prefetches included."}
  L1I_FILLS_FROM_L2: {aliases: [ic_cache_fill_l2, ICACHE_L2_REFILLS], about: Lines brought into L1I from L2.}
  L1I_FILLS_FROM_BEYOND: {aliases: [ic_cache_fill_sys, ICACHE_SYSTEM_REFILLS], about: Lines brought into L1I from beyond L2.}
  L2_REQUEST_MISSES: {code: 0x0964, aliases: [l2_cache_req_stat.ic_dc_miss_in_l2, L2_CACHE_MISS_AFTER_L1_MISS, cache-misses], about: Requests of the L1 caches that missed L2.}
  L2_PREFETCHES_FROM_L3: {code: 0x1f71, about: L2 prefetches that L3 served.,
                          aliases: [l2_pf_miss_l2_hit_l3, L2_PF_HIT_IN_L3, l2_pf_miss_l2_hit_l3.all, l2_pf_miss_l2_hit_l3.l2_hwpf, L2_PF_HIT_IN_L3_ALL]}
  L2_PREFETCHES_PAST_L3: {code: 0x1f72, about: L2 prefetches that missed L3.,
                          aliases: [l2_pf_miss_l2_l3, L2_PF_MISS_IN_L3, l2_pf_miss_l2_l3.all, l2_pf_miss_l2_l3.l2_hwpf, L2_PF_MISS_IN_L3_ALL]}
  DTLB_MISSES: {code: 0xff45, aliases: [ls_l1_d_tlb_miss.all, l1_dtlb_misses], about: Misses in the first data TLB.}
  DTLB_SECOND_HITS: {aliases: [r0f45, L1_DTLB_MISS_ANY_L2_HIT], about: Misses in the first data TLB that hit the second.}
  PAGE_WALKS: {code: 0xf045, aliases: [l2_dtlb_misses, L1_DTLB_MISS_ANY_L2_MISS, ls_l1_d_tlb_miss.all_l2_miss], about: Misses in both data TLBs.}

  # These are only read from other tools' files.
  L1_ICACHE_LOADS: {aliases: [ICACHE_FETCHES, IC_TAG_ANY]}
  L2_REQUEST_HITS: {aliases: [CORE_TO_L2_CACHE_REQUESTS_HITS, l2_cache_req_stat.ic_dc_hit_in_l2], about: Requests of the L1 caches that hit L2.}
  L2_PREFETCH_HITS: {aliases: [L2_PF_HIT_IN_L2, L2_PF_HIT_IN_L2_ALL, l2_pf_hit_l2, l2_pf_hit_l2.all], about: L2 prefetches of lines that it had.}
  L3_REQUESTS: {scope: socket, aliases: [L3_ACCESS, L3_CACHE_REQ, L3_ACCESS_ALL_TYPES, L3_LOOKUP_STATE_ALL_TYPES, l3_lookup_state.all_coherent_accesses_to_l3], about: Requests to the L3 caches.}
  L3_MISSES: {scope: socket, aliases: [L3_MISS, L3_CACHE_REQ_MISS, L3_ACCESS_MISS, L3_LOOKUP_STATE_MISS, l3_lookup_state.l3_miss], about: Requests that missed them.}
  ITLB_WALKS: {aliases: [L1_ITLB_MISS_L2_ITLB_MISS_ANY, bp_l1_tlb_miss_l2_tlb_miss.all], about: Misses in both instruction TLBs.}
  DIVISIONS: {aliases: [DIV_OP_COUNT, ex_div_count], about: Integer divisions.}

  MEMORY_READS: {aliases: [umc_cas_cmd.rd, CAS_CMD_RD]}
  MEMORY_WRITES: {aliases: [umc_cas_cmd.wr, CAS_CMD_WR]}
  ENERGY_PACKAGE: {aliases: [energy-pkg, RAPL_PKG_ENERGY]}
  ENERGY_CORE: {unit: J, aliases: [energy-core, RAPL_CORE_ENERGY], about: "Energy of the core, from RAPL."}

moved_by:
  RETIRED_OPS: chain
  OP_QUEUE_EMPTY: toss
  "LS_DISPATCH.*": load-store
  ANY_FILLS: cold-chase
  DEMAND_FILLS: cold-chase
  MEMORY_FILLS: cold-chase
  DEMAND_MEMORY_FILLS: cold-chase
  L2_REQUEST_MISSES: cold-chase
  RETIRED_FLOPS: add-dp-128

metrics:
  uops_per_instruction: {about: Retired macro-operations over instructions. A fused pair is one.}
  load_stores: {about: "Loads and stores. Counters also see those on a mispredicted path."}
  l2_miss_demand: {about: "Share of L2 misses that the L1 caches caused, with their own prefetches."}
  l2_miss_pf: {about: Share of L2 misses that L2's prefetcher caused.}
  pipeline.divider: {title: Integer divider, about: Share of cycles in which the integer divider was occupied.}
  stall.load_queue: {title: Load queue full, unit: "%", about: Share of cycles in which dispatch waited for the load queue. It overlaps the bands.}
  stall.store_queue: {title: Store queue full, unit: "%", about: Share of cycles in which dispatch waited for the store queue. It overlaps the bands.}
  stall.fp_scheduler: {title: FP scheduler full, unit: "%", about: Share of cycles in which dispatch waited for the FP scheduler. It overlaps the bands.}

formulas:
  fp_ops: either(RETIRED_FLOPS, EXACT_FP_OPS)
  uops_per_instruction: RETIRED_OPS / INSTRUCTIONS
  pipeline.divider: 100 * DIVIDER_BUSY / CPU_CYCLES
  stall.frontend: 100 * either(OP_QUEUE_EMPTY, STALLED_CYCLES_FRONTEND) / CPU_CYCLES
  stall.load_queue: 100 * LOAD_QUEUE_FULL / CPU_CYCLES
  stall.store_queue: 100 * STORE_QUEUE_FULL / CPU_CYCLES
  stall.fp_scheduler: 100 * FP_SCHEDULER_FULL / CPU_CYCLES

  pure_accesses: LS_DISPATCH.LD_DISPATCH + LS_DISPATCH.STORE_DISPATCH
  load_stores: either(LS_DISPATCH.ALL, pure_accesses + LS_DISPATCH.LD_ST_DISPATCH, estimate(pure_accesses), portable_load_stores)
  # A counter sees a load in every instruction with an operand in memory, where the exact mix goes by the operation.
  mix.load: either(exact_loads, estimate(LS_DISPATCH.LD_DISPATCH))
  mix.store: either(exact_stores, estimate(LS_DISPATCH.STORE_DISPATCH))
  l1_busy: estimate(100 * max(LS_DISPATCH.LD_DISPATCH / loads_per_cycle, LS_DISPATCH.STORE_DISPATCH / stores_per_cycle) / CPU_CYCLES) * core_sharing
  fills_by_cause: DEMAND_FILLS + HARDWARE_PREFETCH_FILLS + SOFTWARE_PREFETCH_FILLS
  fills: either(ANY_FILLS, fills_by_cause, estimate(L2_REQUESTS))
  l1d_misses: either(fills, given(DEMAND_FILLS, require(imported, estimate(DEMAND_FILLS))), portable_l1d_misses)
  l2_busy: estimate(100 * fills * line_bytes / l2_bytes_per_cycle / CPU_CYCLES) * core_sharing
  l1d_miss_demand: 100 * DEMAND_FILLS / fills_by_cause
  l1d_miss_hwpf: 100 * HARDWARE_PREFETCH_FILLS / fills_by_cause
  l1d_miss_swpf: 100 * SOFTWARE_PREFETCH_FILLS / fills_by_cause
  l1i_miss_rate: 100 * either(either(L2_CODE_REQUESTS, L1I_FILLS_FROM_L2 + L1I_FILLS_FROM_BEYOND) / INSTRUCTIONS, portable_l1i_misses)
  l2_fills: L2_REQUEST_MISSES + L2_PREFETCHES_FROM_L3 + L2_PREFETCHES_PAST_L3
  l2_misses: either(l2_fills, estimate(l2_requests - l2_hits), SIM_L2_MISSES)
  l2_miss_demand: estimate(100 * L2_REQUEST_MISSES / l2_fills)
  l2_miss_pf: 100 - l2_miss_demand
  l1_dtlb_miss_rate: 100 * either(DTLB_MISSES, DTLB_SECOND_HITS + PAGE_WALKS) / load_stores
  l2_dtlb_miss_rate: 100 * either(PAGE_WALKS, DTLB_LOAD_MISSES) / load_stores

  # A line that L1D asks for while L2 is prefetching it may be counted twice.
  own_lines: estimate(MEMORY_FILLS + L2_PREFETCHES_PAST_L3)
  llc_misses: either(own_lines, estimate(L3_MISSES), portable_llc_misses)
  traffic.own: estimate(own_lines * line_bytes / time / 1e9)
  mem_bytes: line_bytes * either(socket_lines, estimate(own_lines), simulated_lines)
  power_core: require(ENERGY_CORE > 0, ENERGY_CORE / time)

  # What other tools print.
  l2_requests: L2_REQUESTS + L2_PREFETCH_HITS + L2_PREFETCHES_FROM_L3 + L2_PREFETCHES_PAST_L3
  energy_core: require(imported, require(ENERGY_CORE > 0, ENERGY_CORE))
  l2_apki: per_kilo * l2_requests
  llc_apki: per_kilo * either(L3_REQUESTS, LLC_LOADS)
  l2_hits: min(l2_requests, L2_REQUEST_HITS + L2_PREFETCH_HITS)
  l2_miss_ratio: 100 * (1 - l2_hits / l2_requests)
  cache_miss_ratio: 100 * L2_REQUEST_MISSES / CACHE_REFERENCES
  l1i_miss_ratio: either(100 * (L1I_FILLS_FROM_L2 + L1I_FILLS_FROM_BEYOND) / L1_ICACHE_LOADS, portable_l1i_ratio)
  llc_miss_ratio: either(100 * L3_MISSES / L3_REQUESTS, portable_llc_ratio)
  l3_throughput: either(l2_misses, estimate(L3_REQUESTS)) * line_bytes / work_time / 1e9
  load_store_ratio: >
    require(imported, (LS_DISPATCH.LD_DISPATCH + either(LS_DISPATCH.LD_ST_DISPATCH, 0))
    / (LS_DISPATCH.STORE_DISPATCH + either(LS_DISPATCH.LD_ST_DISPATCH, 0)))
  l2_dtlb_miss_ratio: 100 * PAGE_WALKS / (DTLB_SECOND_HITS + PAGE_WALKS)
  l1_dtlb_mpki: per_kilo * either(DTLB_MISSES, DTLB_SECOND_HITS + PAGE_WALKS)
  l2_dtlb_mpki: per_kilo * either(PAGE_WALKS, DTLB_LOAD_MISSES)
  itlb_mpki: per_kilo * either(ITLB_WALKS, ITLB_LOAD_MISSES)
  divider_cycles: DIVIDER_BUSY / DIVISIONS

missing:
  power_mem: AMD's energy counters leave memory out.
  cycle.fetch: Only Zen 4 and later count why nothing retired.

levels:
  single: [ipc, mflops, cycle.commit]
  brief: [branch_miss_rate, mem_throughput, traffic.*, power_*, l1d_miss_rate]
  standard: [cycle.*, stall.*, l1_busy, l2_busy, l1d_*, l2_miss*, llc_*, l2_dtlb_miss_rate]

likwid_groups: {FLOPS_DP: [fp_ops, mflops], FLOPS_SP: ~}
