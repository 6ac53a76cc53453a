format: cyclebook-model 1
extends: amd-zen
title: AMD Zen 2
verified: >
  Its event codes agree with libpfm4 and AMD's table in Linux, and its CPI with LIKWID on runs from real hardware.
  Collection is untested on hardware. No event tells why nothing retired, so the causes of stalls come from samples.
detect:
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "4[89]"}
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "[5-7][0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "9[6-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "1[01][0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "12[0-7]"}
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "14[45]"}
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "16[0-9]"}
  - {vendor_id: AuthenticAMD, cpu family: "23", model: "17[0-5]"}
  - {CPU type: "AMD K17 (Zen2)*"}
  - {model name: "AMD EPYC 7??2*"}

parameters:
  vector_bits: {value: 256}
  fp_peak_per_cycle: {value: 16, about: "Most double-precision operations that a core's two multiply-add units can do in a cycle. Its two adders can do half as many again."}
  loads_per_cycle: {value: 2}
  stores_per_cycle: {value: 1}
  l2_bytes_per_cycle: {value: 32}

events:
  LOAD_QUEUE_FULL: {aliases: [de_dis_dispatch_token_stalls1.load_queue_token_stall]}
  STORE_QUEUE_FULL: {aliases: [de_dis_dispatch_token_stalls1.store_queue_token_stall]}
  DEMAND_FILLS: {code: 0x5b43, aliases: [r5b43, DATA_CACHE_REFILLS_ALL]}
  HARDWARE_PREFETCH_FILLS: {code: 0x5b5a, aliases: [r5b5a, HWPREF_DATA_CACHE_FILLS_ALL]}
  SOFTWARE_PREFETCH_FILLS: {code: 0x5b59, aliases: [r5b59, SWPREF_DATA_CACHE_FILLS_ALL]}
  DEMAND_MEMORY_FILLS: {code: 0x4843, aliases: [r4843], about: Lines brought into L1D from memory for a load or store.}
  PREFETCH_MEMORY_FILLS: {code: 0x485a, aliases: [r485a], about: Lines brought into L1D from memory by the hardware prefetcher.}
  DRAM_CHANNEL_0: {code: 0x3807, pmu: amd_df, scope: socket, counters: &four [0, 1, 2, 3], aliases: [dram_channel_data_controller_0], about: Lines through memory channel 0.}
  DRAM_CHANNEL_1: {code: 0x3847, pmu: amd_df, scope: socket, counters: *four, aliases: [dram_channel_data_controller_1], about: Lines through memory channel 1.}
  DRAM_CHANNEL_2: {code: 0x3887, pmu: amd_df, scope: socket, counters: *four, aliases: [dram_channel_data_controller_2], about: Lines through memory channel 2.}
  DRAM_CHANNEL_3: {code: 0x38c7, pmu: amd_df, scope: socket, counters: *four, aliases: [dram_channel_data_controller_3], about: Lines through memory channel 3.}
  DRAM_CHANNEL_4: {code: 0x100003807, pmu: amd_df, scope: socket, counters: *four, aliases: [dram_channel_data_controller_4], about: Lines through memory channel 4.}
  DRAM_CHANNEL_5: {code: 0x100003847, pmu: amd_df, scope: socket, counters: *four, aliases: [dram_channel_data_controller_5], about: Lines through memory channel 5.}
  DRAM_CHANNEL_6: {code: 0x100003887, pmu: amd_df, scope: socket, counters: *four, aliases: [dram_channel_data_controller_6], about: Lines through memory channel 6.}
  DRAM_CHANNEL_7: {code: 0x1000038c7, pmu: amd_df, scope: socket, counters: *four, aliases: [dram_channel_data_controller_7], about: Lines through memory channel 7.}

formulas:
  own_lines: estimate(either(MEMORY_FILLS, DEMAND_MEMORY_FILLS + PREFETCH_MEMORY_FILLS) + L2_PREFETCHES_PAST_L3)
  # AMD calls this sum approximate, and gives it for one NUMA node a socket.
  socket_lines: >
    estimate(DRAM_CHANNEL_0 + DRAM_CHANNEL_1 + DRAM_CHANNEL_2 + DRAM_CHANNEL_3
    + DRAM_CHANNEL_4 + DRAM_CHANNEL_5 + DRAM_CHANNEL_6 + DRAM_CHANNEL_7)
  traffic.mem_read: ~
  traffic.mem_write: ~

stand_ins:
  # LIKWID's DP and SP are the same count here, of every precision.
  fp_ops: estimate(either(max(PAPI_FP_OPS, PAPI_DP_OPS + PAPI_SP_OPS), PAPI_FP_OPS, PAPI_DP_OPS + PAPI_SP_OPS, printed_fp_ops_dp, printed_fp_ops_sp))
  fp_ops_dp: estimate(PAPI_DP_OPS)
  fp_ops_sp: estimate(PAPI_SP_OPS)

likwid_groups: {L3: ~, MEM: ~}
