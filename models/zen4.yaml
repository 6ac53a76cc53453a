format: cyclebook-model 1
extends: amd-zen-slots
title: AMD Zen 4
verified: >
  Its event codes agree with libpfm4, and its top-down view with AMD's formulas and with perf on runs from real hardware.
  Collection is untested on hardware. The store wait and the cache levels of the load wait are estimates.
detect:
  - {vendor_id: AuthenticAMD, cpu family: "25", model: "1[6-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "25", model: "2[0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "25", model: "3[01]"}
  - {vendor_id: AuthenticAMD, cpu family: "25", model: "9[6-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "25", model: "1[0-6][0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "25", model: "17[0-5]"}
  - {CPU type: "AMD K19 (Zen4*"}
  - {model name: "AMD EPYC [489]??4*"}
  - {events: de_no_dispatch_per_slot.backend_stalls ex_ret_ops resyncs_or_nc_redirects}

parameters:
  vector_bits: {value: 512}
  fp_peak_per_cycle: {value: 16, about: "Most double-precision operations that a core's two multiply-add units can do in a cycle. Its two adders can do half as many again."}
  slots_per_cycle: {value: 6}
  loads_per_cycle: {value: 3}
  stores_per_cycle: {value: 2}
  l2_bytes_per_cycle: {value: 32}

events:
  RETIRED_FLOPS: {code: 0x1f03}
  FRONTEND_EMPTY: {code: 0x1060001a0, aliases: ["de_no_dispatch_per_slot.no_ops_from_frontend,cmask=6"]}
  RESTARTS: {code: 0x0096, aliases: [resyncs_or_nc_redirects]}
  # LIKWID 5.4 counts each channel in the data fabric, for reads and for writes in a group of their own.
  LOCAL_MEMORY_READS:
    {scope: socket, about: Lines that the socket read from its own memory., aliases: [
             DRAM_READS_LOCAL_CHANNEL_0, DRAM_READS_LOCAL_CHANNEL_1, DRAM_READS_LOCAL_CHANNEL_2, DRAM_READS_LOCAL_CHANNEL_3,
             DRAM_READS_LOCAL_CHANNEL_4, DRAM_READS_LOCAL_CHANNEL_5, DRAM_READS_LOCAL_CHANNEL_6, DRAM_READS_LOCAL_CHANNEL_7,
             DRAM_READS_LOCAL_CHANNEL_8, DRAM_READS_LOCAL_CHANNEL_9, DRAM_READS_LOCAL_CHANNEL_10, DRAM_READS_LOCAL_CHANNEL_11]}
  LOCAL_MEMORY_WRITES:
    {scope: socket, about: Lines that it wrote there., aliases: [
             DRAM_WRITES_LOCAL_CHANNEL_0, DRAM_WRITES_LOCAL_CHANNEL_1, DRAM_WRITES_LOCAL_CHANNEL_2, DRAM_WRITES_LOCAL_CHANNEL_3,
             DRAM_WRITES_LOCAL_CHANNEL_4, DRAM_WRITES_LOCAL_CHANNEL_5, DRAM_WRITES_LOCAL_CHANNEL_6, DRAM_WRITES_LOCAL_CHANNEL_7,
             DRAM_WRITES_LOCAL_CHANNEL_8, DRAM_WRITES_LOCAL_CHANNEL_9, DRAM_WRITES_LOCAL_CHANNEL_10, DRAM_WRITES_LOCAL_CHANNEL_11]}

formulas:
  lines_read: either(MEMORY_READS, estimate(LOCAL_MEMORY_READS))
  lines_written: either(MEMORY_WRITES, estimate(LOCAL_MEMORY_WRITES))

stand_ins:
  # LIKWID's DP and SP are the same count here, of every precision.
  fp_ops: estimate(either(max(PAPI_FP_OPS, PAPI_DP_OPS + PAPI_SP_OPS), PAPI_FP_OPS, PAPI_DP_OPS + PAPI_SP_OPS, printed_fp_ops_dp, printed_fp_ops_sp))
  fp_ops_dp: estimate(PAPI_DP_OPS)
  fp_ops_sp: estimate(PAPI_SP_OPS)
