format: cyclebook-model 1
extends: amd-zen-slots
title: AMD Zen 5
verified: >
  Its event codes and its top-down view agree with AMD's tables in Linux, and its FP events with LIKWID's. Nothing is checked
  on hardware. The store wait and the cache levels of the load wait are estimates.
detect:
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "[0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "[12][0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "3[01]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "6[4-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "7[0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "11[2-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "12[0-7]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "20[89]"}
  - {vendor_id: AuthenticAMD, cpu family: "26", model: "21[0-5]"}
  - {CPU type: "AMD K1A (Zen5*"}
  - {model name: "AMD EPYC [49]??5*"}
  - {events: RETIRED_SSE_AVX_FLOPS_ALL_DP_PACKED RETIRED_SSE_AVX_FLOPS_ALL_DP_SCALAR RETIRED_INSTRUCTIONS}
  - {events: RETIRED_SSE_AVX_FLOPS_ALL_SP_PACKED RETIRED_SSE_AVX_FLOPS_ALL_SP_SCALAR RETIRED_INSTRUCTIONS}

parameters:
  vector_bits: {value: 512}
  fp_peak_per_cycle: {value: 32, about: "Most double-precision operations that a core's two multiply-add units can do in a cycle: 16 if the firmware limits them to 256 bits."}
  slots_per_cycle: {value: 8}
  loads_per_cycle: {value: 4}
  stores_per_cycle: {value: 2}
  l2_bytes_per_cycle: {value: 64}

events:
  FRONTEND_EMPTY: {code: 0x1080001a0, aliases: ["de_no_dispatch_per_slot.no_ops_from_frontend,cmask=8"]}
  RESTARTS: {code: 0x019f, aliases: [bp_redirects.resync]}
  LOAD_QUEUE_FULL: {aliases: [de_dispatch_stall_cycle_dynamic_tokens_part1.load_queue_rsrc_stall, DISPATCH_RESOURCE_STALL_CYCLES_1_LOAD_QUEUE]}
  STORE_QUEUE_FULL: {aliases: [de_dispatch_stall_cycle_dynamic_tokens_part1.store_queue_rsrc_stall, DISPATCH_RESOURCE_STALL_CYCLES_1_STORE_QUEUE]}
  FP_SCHEDULER_FULL: {aliases: [de_dispatch_stall_cycle_dynamic_tokens_part1.fp_sch_rsrc_stall]}
  L2_PREFETCHES_FROM_L3: {aliases: [l2_pf_miss_l2_hit_l3.l2_hwpf, L2_PF_HIT_IN_L3_ALL]}
  L2_PREFETCHES_PAST_L3: {aliases: [l2_pf_miss_l2_l3.l2_hwpf, L2_PF_MISS_IN_L3_ALL]}
  L2_MEMORY_FILLS: {code: 0x100004865, aliases: [l2_fill_rsp_src.dram_io_all], about: Lines brought into L2 from memory.}
  # The top three bits of the mask choose a precision, and the low four the kinds of operation. perf's names for
  # these leave the low four clear, so they are no aliases.
  SCALAR_SINGLE_FLOPS: {most_per_cycle: 256, code: 0x4f03, width: 2, aliases: [r4f03, RETIRED_SSE_AVX_FLOPS_ALL_SP_SCALAR], about: Scalar single-precision operations.}
  PACKED_SINGLE_FLOPS: {most_per_cycle: 256, code: 0x6f03, width: 2, aliases: [r6f03, RETIRED_SSE_AVX_FLOPS_ALL_SP_PACKED], about: Single-precision operations in vectors.}
  SCALAR_DOUBLE_FLOPS: {most_per_cycle: 256, code: 0x8f03, width: 2, aliases: [r8f03, RETIRED_SSE_AVX_FLOPS_ALL_DP_SCALAR], about: Scalar double-precision operations.}
  PACKED_DOUBLE_FLOPS: {most_per_cycle: 256, code: 0xaf03, width: 2, aliases: [raf03, RETIRED_SSE_AVX_FLOPS_ALL_DP_PACKED], about: Double-precision operations in vectors.}

moved_by:
  L2_MEMORY_FILLS: cold-chase
  SCALAR_SINGLE_FLOPS: add-sp-scalar
  PACKED_SINGLE_FLOPS: add-sp-128
  SCALAR_DOUBLE_FLOPS: add-dp-scalar
  PACKED_DOUBLE_FLOPS: add-dp-128

formulas:
  counted_dp: SCALAR_DOUBLE_FLOPS + PACKED_DOUBLE_FLOPS
  counted_sp: SCALAR_SINGLE_FLOPS + PACKED_SINGLE_FLOPS
  fp_ops: either(RETIRED_FLOPS, counted_dp + counted_sp, EXACT_FP_OPS)
  fp_ops_dp: either(counted_dp, EXACT_FP_OPS_DP)
  fp_ops_sp: either(counted_sp, EXACT_FP_OPS_SP)
  own_lines: either(L2_MEMORY_FILLS, estimate(MEMORY_FILLS + L2_PREFETCHES_PAST_L3))

cautions:
  # LIKWID alone gives no CPU time.
  counted_by_likwid:
    when: lacks(cpu_ns) and either(counted_dp, counted_sp) > 0
    says: LIKWID's perf_event back end has been reported to count half the FP operations on this CPU; check the count on a kernel of known work

likwid_groups: {FLOPS_DP: [fp_ops_dp, mflops_dp], FLOPS_SP: [fp_ops_sp], L2: ~, L3: ~, TMA: [topdown.retiring, topdown.frontend, topdown.backend]}
