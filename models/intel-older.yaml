format: cyclebook-model 1
# The generic model, with those of LIKWID's events whose meaning on these CPUs is beyond doubt. None is collected.
extends: generic
abstract: true
title: Generic CPU, Intel Sandy Bridge to Broadwell
verified: >
  It is the generic model, and reads LIKWID's counts of accesses, cache fills, memory traffic, energy and Broadwell's FP
  operations. Their rates agree with LIKWID's formulas. There are no peaks and no bands.
detect:
  - {CPU type: "Intel*Bridge*"}
  - {CPU type: "Intel*Haswell*"}
  - {CPU type: "Intel*Broadwell*"}

events:
  MEM_UOPS_RETIRED.ALL_LOADS: {aliases: [MEM_UOPS_RETIRED_LOADS, MEM_UOPS_RETIRED_LOADS_ALL], about: Micro-operations that read memory.}
  MEM_UOPS_RETIRED.ALL_STORES: {aliases: [MEM_UOPS_RETIRED_STORES, MEM_UOPS_RETIRED_STORES_ALL], about: Micro-operations that write memory.}
  L1D.REPLACEMENT: {about: Lines brought into L1D.}
  L2_LINES_IN.ALL: {about: Lines brought into L2.}
  MEMORY_READS: {scope: socket, aliases: [CAS_COUNT_RD, DRAM_READS], about: Lines that the memory controllers read.}
  MEMORY_WRITES: {scope: socket, aliases: [CAS_COUNT_WR, DRAM_WRITES], about: Lines that the memory controllers wrote.}
  PWR_PP0_ENERGY: {scope: socket, unit: J, about: "Energy of the socket's cores, from RAPL."}
  # Broadwell's. Haswell has no FP events, and those before it also count operations that were tried again.
  FP_ARITH_INST_RETIRED.SCALAR_DOUBLE: {about: "Scalar double-precision instructions. In all FP_ARITH events a multiply-add is two."}
  FP_ARITH_INST_RETIRED.SCALAR_SINGLE: {about: Scalar single-precision instructions.}
  FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE: {about: Instructions on 2 doubles.}
  FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE: {about: Instructions on 4 singles.}
  FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE: {about: Instructions on 4 doubles.}
  FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE: {about: Instructions on 8 singles.}
  L1D_WRITE_BACKS: {aliases: [L1D.M_EVICT, L2_TRANS.L1D_WB], about: Lines written from L1D to L2.}
  L2_TRANS.L2_WB: {about: Lines written back from L2.}
  L2_REQUESTS: {aliases: [L2_TRANS.ALL_REQUESTS, L2_RQSTS.REFERENCES, L2_REQUEST.ALL], about: Requests to L2.}
  L2_RQSTS.MISS: {aliases: [L2_REQUEST.MISS], about: Requests that missed L2.}
  MEM_LOAD_UOPS_RETIRED.L3_ALL: {about: Loads that reached L3.}
  MEM_LOAD_UOPS_RETIRED.L3_MISS: {about: Loads that missed L3.}
  ICACHE.ACCESSES: {about: Fetches from the L1I cache.}
  ICACHE.MISSES: {about: Fetches that missed it.}
  PWR_PKG_ENERGY: {scope: socket, unit: J, about: "Energy of the socket, from RAPL."}
  PWR_DRAM_ENERGY: {scope: socket, unit: J, about: "Energy of the socket's memory, from RAPL."}

metrics:
  mem_bytes: {about: "Bytes that the sockets' memory controllers read and wrote, for any job."}
  power_core: {about: "Mean power of all cores of the sockets, other jobs included."}
  power_package: {title: Package power, unit: W, about: "Mean power of the sockets, other jobs included."}
  energy_package: {title: Package energy, unit: J, about: "Energy of the sockets, other jobs included."}
  power_mem: {about: "Mean power of the sockets' memory, other jobs included."}
  mflops_sp: {title: Single-precision rate, unit: MFLOPS, about: Million single-precision operations a second.}

formulas:
  load_stores: either(MEM_UOPS_RETIRED.ALL_LOADS + MEM_UOPS_RETIRED.ALL_STORES, portable_load_stores)
  l1d_misses: either(L1D.REPLACEMENT, portable_l1d_misses)
  l2_misses: either(L2_LINES_IN.ALL, estimate(L2_RQSTS.MISS))
  mem_bytes: line_bytes * (MEMORY_READS + MEMORY_WRITES)
  power_core: require(PWR_PP0_ENERGY > 0, PWR_PP0_ENERGY / either(socket_time, time))
  fp_ops_dp: FP_ARITH_INST_RETIRED.SCALAR_DOUBLE + 2 * FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE + 4 * FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE
  fp_ops_sp: FP_ARITH_INST_RETIRED.SCALAR_SINGLE + 4 * FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE + 8 * FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE
  fp_ops: fp_ops_dp + fp_ops_sp
  mflops_sp: fp_ops_sp / work_time / 1e6
  power_package: require(PWR_PKG_ENERGY > 0, PWR_PKG_ENERGY / either(socket_time, time))
  power_mem: require(PWR_DRAM_ENERGY > 0, PWR_DRAM_ENERGY / either(socket_time, time))
  energy_package: require(PWR_PKG_ENERGY > 0, PWR_PKG_ENERGY)
  energy_core: require(PWR_PP0_ENERGY > 0, PWR_PP0_ENERGY)
  energy_mem: require(PWR_DRAM_ENERGY > 0, PWR_DRAM_ENERGY)
  l1i_apki: per_kilo * either(ICACHE.ACCESSES, L1_ICACHE_LOADS)
  l2_apki: per_kilo * L2_REQUESTS
  llc_apki: per_kilo * either(MEM_LOAD_UOPS_RETIRED.L3_ALL, LLC_LOADS)
  load_store_ratio: MEM_UOPS_RETIRED.ALL_LOADS / MEM_UOPS_RETIRED.ALL_STORES
  l1i_miss_rate: 100 * either(ICACHE.MISSES / INSTRUCTIONS, portable_l1i_misses)
  l1i_miss_ratio: either(100 * ICACHE.MISSES / ICACHE.ACCESSES, portable_l1i_ratio)
  l2_miss_ratio: 100 * L2_RQSTS.MISS / L2_REQUESTS
  llc_miss_ratio: either(100 * MEM_LOAD_UOPS_RETIRED.L3_MISS / MEM_LOAD_UOPS_RETIRED.L3_ALL, portable_llc_ratio)
  l2_write_back_throughput: line_rate * L1D_WRITE_BACKS
  l2_total_throughput: line_rate * (L1D.REPLACEMENT + L1D_WRITE_BACKS + either(ICACHE.MISSES, 0))
  l3_throughput: line_rate * l2_misses
  l3_write_back_throughput: line_rate * L2_TRANS.L2_WB
  traffic.mem_read: socket_rate * line_bytes * MEMORY_READS
  traffic.mem_write: socket_rate * line_bytes * MEMORY_WRITES

cautions:
  no_model:
    when: 1
    says: no model knows this CPU, so the generic model is used, with LIKWID's counts of cache and memory traffic

missing:
  power_core: The energy counter reads zero, as where the CPU or the hypervisor lacks it.

# LIKWID has the last three for only some of these CPUs, or with other events.
likwid_groups: {DATA: [load_stores], L2: [l1d_misses, l2_throughput], FLOPS_DP: ~, FLOPS_SP: ~, MEM: ~}
