format: cyclebook-model 1
# The event sets of the HPM Toolkit, and its derived metrics. The events are read by name, and never collected.
# A POWER5's events of the same names are taken for these. Where EPCC's guide differs from this file:
# - it divides loads and stores per D1 miss by load misses plus store references, where this has store misses;
# - it makes set 58's L3 traffic from a percentage, where this has the loads from L3, as in set 5;
# - it makes ratios and traffic from a row that is in millions, and lacks the factor 100 in set 56's two percentages;
# - it calls set 56's L1 misses "L2" accesses, traffic and bandwidth, which here are hpm.l1.miss*;
# - it recommends set 59 and describes set 56. Both are read.
extends: power
title: IBM POWER4
verified: >
  The formulas follow EPCC's guide to the HPM Toolkit 2.5.2, with its misprints corrected, and the event sets agree with
  PAPI's groups. No output of a real POWER4 was tried.
detect:
  - {cpu: "POWER4*"}
  - {events: PM_FPU0_FIN PM_FPU1_FIN PM_FPU_FMA PM_FPU_STF}
  - {events: PM_FPU_FIN PM_FXU_FIN PM_FPU_FMOV_FEST}
  - {events: PM_LD_REF_L1 PM_ST_REF_L1 PM_LD_MISS_L1 PM_ST_MISS_L1 PM_DTLB_MISS}
  - {events: PM_DATA_FROM_L35}
thresholds: power4
counters: 8

parameters:
  fp_peak_per_cycle: {value: 4}
  l3_line_bytes: {value: 512, unit: B, about: Size of a line of the L3 cache.}

events:
  PM_FPU_FDIV: {about: FP divisions.}
  PM_FPU_FSQRT: {about: FP square roots.}
  PM_FPU_FMA: {about: FP multiply-adds.}
  PM_FPU_FMOV_FEST: {about: FP moves and estimates.}
  PM_FPU0_FIN: {about: "Results of the first FP unit, stores included."}
  PM_FPU1_FIN: {about: "Results of the second FP unit, stores included."}
  PM_FPU_FIN: {about: "Results of both FP units, stores included."}
  PM_FPU_STF: {about: FP stores.}
  PM_LSU_LDF: {about: FP loads.}
  PM_FXU_FIN: {about: Results of the integer units.}
  PM_ITLB_MISS: {about: Misses in the instruction TLB.}
  PM_LSU_LMQ_SRQ_EMPTY_CYC: {about: Cycles with no load miss and no store outstanding.}
  PM_DATA_FROM_L2: {about: Loads served by the chip's own L2.}
  PM_DATA_FROM_L25_SHR: {about: Loads of a shared line from another L2 of the module.}
  PM_DATA_FROM_L25_MOD: {about: Loads of a modified line from another L2 of the module.}
  PM_DATA_FROM_L275_SHR: {about: Loads of a shared line from an L2 of another module.}
  PM_DATA_FROM_L275_MOD: {about: Loads of a modified line from an L2 of another module.}
  PM_DATA_FROM_L3: {about: Loads served by the module's L3.}
  PM_DATA_FROM_L35: {about: Loads served by the L3 of another module.}
  PM_DATA_FROM_MEM: {about: Loads served by memory.}

vendor_passes:
  set60: [PM_FPU_FDIV, PM_FPU_FMA, PM_FPU0_FIN, PM_FPU1_FIN, PM_FPU_STF, PM_LSU_LDF]
  set56: [PM_DTLB_MISS, PM_ITLB_MISS, PM_LD_MISS_L1, PM_ST_MISS_L1, PM_ST_REF_L1, PM_LD_REF_L1]
  set59: [PM_DTLB_MISS, PM_LSU_LMQ_SRQ_EMPTY_CYC, PM_LD_MISS_L1, PM_ST_MISS_L1, PM_ST_REF_L1, PM_LD_REF_L1]
  set53: [PM_FPU_FDIV, PM_FPU_FMA, PM_FXU_FIN, PM_FPU_FIN, PM_FPU_FSQRT, PM_FPU_FMOV_FEST]
  set58: [PM_DATA_FROM_MEM, PM_DATA_FROM_L3, PM_DATA_FROM_L35, PM_DATA_FROM_L2, PM_DATA_FROM_L25_SHR, PM_DATA_FROM_L25_MOD, INSTRUCTIONS]
  set5: [PM_DATA_FROM_MEM, PM_DATA_FROM_L3, PM_DATA_FROM_L35, PM_DATA_FROM_L2, PM_DATA_FROM_L25_SHR, PM_DATA_FROM_L25_MOD,
         PM_DATA_FROM_L275_SHR, PM_DATA_FROM_L275_MOD]

metrics:
  fp_ops: {about: "HPM's flips: results of both FP units, plus multiply-adds, less stores."}
  computation_intensity: {about: FP operations for each floating-point load or store.}
  l2_misses: {about: "Loads served by an L3 or by memory. Prefetched lines are not counted."}
  llc_misses: {about: "Loads served by memory. Prefetched lines are not counted."}

  hpm.fp.load_stores: {title: FP loads and stores, unit: count, about: Floating-point loads and stores.}
  hpm.fp.instructions_per_load_store: {title: Instructions per FP load or store, unit: ratio, about: Instructions for each floating-point load or store.}
  hpm.fp.mflops_user: {title: FP rate in user time, unit: MFLOPS, about: Million FP operations in a second of one thread's user time.}
  hpm.fp.results_per_cycle: {title: FP results per cycle, unit: ratio, about: "Results of the FP units in a cycle, stores included."}
  hpm.fp.result_rate: {title: FP result rate, unit: MIPS, about: "Million results of the FP units a second, stores included."}
  hpm.fp.result_rate_user: {title: FP result rate in user time, unit: MIPS, about: "Million results of the FP units, stores included, in a second of one thread's user time."}
  hpm.l1.tlb_misses_per_cycle: {title: TLB misses per cycle, unit: "%", about: Misses in the data TLB over cycles.}
  hpm.l1.misses: {title: Load and store misses, unit: count, about: "Loads and stores that missed L1D, which HPM calls L2 data cache accesses."}
  hpm.l1.misses_per_cycle: {title: Misses per cycle, unit: "%", about: "Load and store misses over cycles, which HPM calls accesses from L2 per cycle."}
  hpm.l1.miss_traffic: {title: Miss traffic, unit: B, about: "A line for each load or store miss, which HPM calls L2 traffic. Several misses can share a line."}
  hpm.l1.miss_bandwidth: {title: Miss bandwidth, unit: GB/s, about: "Miss traffic each second, which HPM calls L2 bandwidth."}
  hpm.l1.queues_empty: {title: No miss or store pending, unit: "%", about: Share of cycles in which the queues of load misses and of stores were both empty.}
  hpm.l2.loads: {title: Loads from L2, unit: count, about: Loads served by any L2 cache.}
  hpm.l2.load_traffic: {title: L2 load traffic, unit: B, about: A line for each load from L2.}
  hpm.l2.load_bandwidth: {title: L2 load bandwidth, unit: GB/s, about: L2 load traffic each second.}
  hpm.l2.load_miss_rate: {title: L2 load miss rate, unit: "%", about: "Of the loads served from beyond L1D, the share that no L2 served."}
  hpm.l3.loads: {title: Loads from L3, unit: count, about: Loads served by any L3 cache.}
  hpm.l3.loads_per_cycle: {title: L3 loads per cycle, unit: "%", about: Loads from L3 over cycles.}
  hpm.l3.load_traffic: {title: L3 load traffic, unit: B, about: A line of L2 for each load from L3.}
  hpm.l3.load_bandwidth: {title: L3 load bandwidth, unit: GB/s, about: L3 load traffic each second.}
  hpm.l3.load_miss_rate: {title: L3 load miss rate, unit: "%", about: "Of the loads that no L2 served, the share that memory did."}
  hpm.mem.loads_per_cycle: {title: Memory loads per cycle, unit: "%", about: Loads from memory over cycles.}
  hpm.mem.load_traffic: {title: Memory load traffic, unit: B, about: "A line of L3 for each load from memory. Prefetches and writes are not in it."}
  hpm.mem.load_bandwidth: {title: Memory load bandwidth, unit: GB/s, about: Memory load traffic each second.}

formulas:
  fp_results: either(PM_FPU0_FIN + PM_FPU1_FIN, PM_FPU_FIN)
  mix.fp: require(PM_FPU0_FIN + PM_FPU1_FIN >= PM_FPU_STF, PM_FPU0_FIN + PM_FPU1_FIN - PM_FPU_STF)
  mix.fp.fma: PM_FPU_FMA
  mix.load: estimate(PM_LD_REF_L1)
  mix.store: estimate(PM_ST_REF_L1)
  fp_ops: require(PM_FPU0_FIN + PM_FPU1_FIN >= PM_FPU_STF, PM_FPU0_FIN + PM_FPU1_FIN + PM_FPU_FMA - PM_FPU_STF)
  fma_share: 100 * 2 * beside(PM_FPU_FMA, PM_FPU_STF) / fp_ops
  int_ops: PM_FXU_FIN
  computation_intensity: fp_ops / hpm.fp.load_stores
  hpm.fp.load_stores: PM_LSU_LDF + PM_FPU_STF
  hpm.fp.instructions_per_load_store: INSTRUCTIONS / (PM_LSU_LDF + PM_FPU_STF)
  hpm.fp.mflops_user: fp_ops / user_time / 1e6
  hpm.fp.results_per_cycle: either((PM_FPU0_FIN + PM_FPU1_FIN) / CPU_CYCLES, PM_FPU_FIN / CPU_CYCLES)
  hpm.fp.result_rate: fp_results / work_time / 1e6
  hpm.fp.result_rate_user: fp_results / user_time / 1e6

  hpm.l1.tlb_misses_per_cycle: 100 * PM_DTLB_MISS / CPU_CYCLES
  hpm.l1.misses: PM_LD_MISS_L1 + PM_ST_MISS_L1
  hpm.l1.misses_per_cycle: 100 * (PM_LD_MISS_L1 + PM_ST_MISS_L1) / CPU_CYCLES
  hpm.l1.miss_traffic: hpm.l1.misses * line_bytes
  hpm.l1.miss_bandwidth: hpm.l1.miss_traffic / work_time / 1e9
  hpm.l1.queues_empty: 100 * PM_LSU_LMQ_SRQ_EMPTY_CYC / CPU_CYCLES

  # Set 58 lacks the L2 caches of other modules.
  hpm.l2.loads: >
    either(PM_DATA_FROM_L2 + PM_DATA_FROM_L25_SHR + PM_DATA_FROM_L25_MOD + PM_DATA_FROM_L275_SHR + PM_DATA_FROM_L275_MOD,
    estimate(PM_DATA_FROM_L2 + PM_DATA_FROM_L25_SHR + PM_DATA_FROM_L25_MOD))
  hpm.l2.load_traffic: hpm.l2.loads * line_bytes
  hpm.l2.load_bandwidth: hpm.l2.load_traffic / work_time / 1e9
  hpm.l2.load_miss_rate: 100 * l2_misses / (hpm.l2.loads + l2_misses)
  hpm.l3.loads: PM_DATA_FROM_L3 + PM_DATA_FROM_L35
  hpm.l3.loads_per_cycle: 100 * (PM_DATA_FROM_L3 + PM_DATA_FROM_L35) / CPU_CYCLES
  hpm.l3.load_traffic: hpm.l3.loads * line_bytes
  hpm.l3.load_bandwidth: hpm.l3.load_traffic / work_time / 1e9
  hpm.l3.load_miss_rate: 100 * llc_misses / l2_misses
  hpm.mem.loads_per_cycle: 100 * PM_DATA_FROM_MEM / CPU_CYCLES
  hpm.mem.load_traffic: PM_DATA_FROM_MEM * l3_line_bytes
  hpm.mem.load_bandwidth: hpm.mem.load_traffic / work_time / 1e9
  l2_misses: hpm.l3.loads + PM_DATA_FROM_MEM
  llc_misses: PM_DATA_FROM_MEM

missing:
  fp_ops: &more_stores "The FP units had fewer results than stores, so a count is wrong."
  mix.fp: *more_stores
