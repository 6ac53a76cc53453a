format: cyclebook-model 1
extends: neoverse-n1 # for the architecture's events: this core lacks the same ones, and LL_CACHE_MISS_RD and DTLB_WALK
title: Marvell (Cavium) ThunderX2
verified: >
  Time, CPI and memory traffic agree with what LIKWID printed for one run on real hardware, and the event codes with
  LIKWID's table. The other formulas follow the Arm architecture's event definitions only.
detect:
  - {CPU implementer: "0x43", CPU part: "0x0af"}
  - {CPU implementer: "0x42", CPU part: "0x516"}
  - {CPU type: "Cavium Thunder X2*"}
  - {events: MEMORY_READS MEMORY_WRITES INST_RETIRED}
group_title: Socket

parameters:
  mem_peak_gbs: {value: 170.7, about: Peak memory bandwidth of a socket with eight channels of DDR4-2666.}

events:
  LL_CACHE_MISS_RD: {code: ~}
  DTLB_WALK: {code: ~}
  LD_RETIRED: {code: 0x0006, about: Loads committed.}
  ST_RETIRED: {code: 0x0007, about: Stores committed.}
  L2D_TLB_REFILL: {code: 0x002d, about: Misses in the second TLB.}
  MEMORY_READS: {scope: socket, about: Lines that the memory controllers read.}
  MEMORY_WRITES: {scope: socket, about: Lines that the memory controllers wrote.}
  L2D_CACHE_ALLOCATE: {about: Lines that L2 took in without reading them.}

metrics:
  mem_bytes: {about: "Bytes that the socket's memory controllers read and wrote, for any job."}

formulas:
  load_stores: either(LD_RETIRED + ST_RETIRED, estimate(either(LD_SPEC + ST_SPEC, L1D_CACHE)))
  mix.load: either(LD_RETIRED, committed_part * LD_SPEC)
  mix.store: either(ST_RETIRED, committed_part * ST_SPEC)
  l2_dtlb_miss_rate: 100 * L2D_TLB_REFILL / load_stores
  mem_bytes: (MEMORY_READS + MEMORY_WRITES) * line_bytes
  simd_fp_rate: estimate(100 * ASE_SPEC / (ASE_SPEC + VFP_SPEC))
  load_store_ratio: require(imported, either(LD_RETIRED / ST_RETIRED, estimate(LD_SPEC / ST_SPEC)))
  l3_throughput: line_rate * max(0, L2D_CACHE_REFILL - either(L2D_CACHE_ALLOCATE, 0))
  traffic.mem_read: socket_rate * line_bytes * MEMORY_READS
  traffic.mem_write: socket_rate * line_bytes * MEMORY_WRITES

missing:
  cycle.load: The ThunderX2 has no event for memory stalls; they are in the band of the back end.
  fp_ops: "No event tells a multiply-add from another operation, or an FP vector from an integer one."
  sve_full_rate: The ThunderX2 has no SVE.
  topdown.retiring: &no_slots The ThunderX2 has no slot events.
  topdown.bad_speculation: *no_slots
  topdown.frontend: *no_slots
  topdown.backend: *no_slots
