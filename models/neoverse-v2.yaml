format: cyclebook-model 1
extends: armv8
title: Arm Neoverse V2
verified: >
  Not run on the hardware. Event codes and formulas are checked against Arm's telemetry specification,
  and the codes of Grace's memory events against NVIDIA's driver in Linux.
detect:
  - {CPU implementer: "0x41", CPU part: "0xd4f"}
  - {CPU type: "*Neoverse?V2*"}
  - {CPU type: "*Grace*"}

parameters:
  vector_bits: {value: 128}
  fp_peak_per_cycle: {value: 16}
  slots_per_cycle: {value: 8}

# NVIDIA Grace counts its memory's traffic in the coherency fabric.
events:
  CMEM_RD_DATA: {code: 0x1a5, pmu: "nvidia_scf_pmu_*", scope: socket, about: Beats of 32 bytes that the socket read from its own memory.}
  CMEM_WR_TOTAL_BYTES: {code: 0x1db, pmu: "nvidia_scf_pmu_*", scope: socket, unit: B, about: Bytes that the socket wrote to its own memory.}

metrics:
  mem_bytes: {about: "Measured, the bytes that the socket read and wrote, for any job. Estimated, the reads that missed the last cache, times the line size."}

formulas:
  mem_bytes: either(32 * CMEM_RD_DATA + CMEM_WR_TOTAL_BYTES, llc_misses * line_bytes)
  traffic.mem_read: socket_rate * 32 * CMEM_RD_DATA
  traffic.mem_write: socket_rate * CMEM_WR_TOTAL_BYTES

likwid_groups: {FLOPS: [fp_ops, mflops], MEM: [mem_bytes, mem_throughput]}
