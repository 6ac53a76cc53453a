format: cyclebook-model 1
extends: alder-lake
title: Intel Meteor Lake
verified: >
  Its event codes agree with Intel's tables, and its top-down view with toplev's formulas for each kind of core.
  Nothing is checked on hardware. The causes of stalls are estimates. E-cores count no L1D and L2 misses.
detect:
  - {vendor_id: GenuineIntel, cpu family: "6", model: "17[02]"}
  - {vendor_id: GenuineIntel, cpu family: "6", model: "181"}

parameters:
  e_core_slots: {value: 6}

events:
  E_TOPDOWN_RETIRING: {code: 0x0072, counters: ~}
  E_STALLS_L2_HIT: {counters: ~, aliases: [mem_bound_stalls_load.l2_hit]}
  E_STALLS_L3_HIT: {code: 0x0634, counters: ~, aliases: [mem_bound_stalls_load.llc_hit]}
  E_STALLS_MEMORY: {code: 0x7834, counters: ~, aliases: [mem_bound_stalls_load.llc_miss]}
  E_FP_OPS_DP: {most_per_cycle: 256, code: 0x01c8, core_type: cpu_atom, aliases: [fp_flops_retired.fp64, FP_FLOPS_RETIRED.DP], about: Double-precision operations.}
  E_FP_OPS_SP: {most_per_cycle: 256, code: 0x02c8, core_type: cpu_atom, aliases: [fp_flops_retired.fp32, FP_FLOPS_RETIRED.SP], about: Single-precision operations.}
  # These E-cores have eight counters too.
  E_CYCLES_RETIRING_1: &any {counters: ~}
  E_CYCLES_RETIRING_2: *any
  E_CYCLES_RETIRING_3: *any
  E_CYCLES_RETIRING_4: *any
  E_TOPDOWN_BAD_SPECULATION: *any
  E_TOPDOWN_FE_BOUND: *any
  E_TOPDOWN_BE_BOUND: *any
  E_LOAD_BLOCKS_RETIRE: *any
  E_STORE_BUFFER_FULL: *any
  E_LOADS: *any
  E_STORES: *any
  E_L3_MISSES: *any
  E_LOAD_WALKS: *any
  E_STORE_WALKS: *any

formulas:
  e_speculating: 100 * E_TOPDOWN_BAD_SPECULATION / e_slots
  fp_ops: either(both_kinds * (either(counted_fp, no_p) + either(E_FP_OPS_DP + E_FP_OPS_SP, no_e)), EXACT_FP_OPS)
  fp_ops_dp: either(both_kinds * (either(counted_dp, no_p) + either(E_FP_OPS_DP, no_e)), EXACT_FP_OPS_DP)
  fp_ops_sp: either(both_kinds * (either(counted_sp, no_p) + either(E_FP_OPS_SP, no_e)), EXACT_FP_OPS_SP)
