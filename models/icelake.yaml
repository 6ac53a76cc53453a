format: cyclebook-model 1
extends: intel-slots
title: Intel Ice Lake, Tiger Lake and Rocket Lake, client
verified: >
  Its event codes agree with libpfm4 and Intel's table, and its top-down view with toplev's formulas and with
  perf on a run from real hardware. Collection is untested on hardware. The causes of stalls are estimates.
detect:
  - {vendor_id: GenuineIntel, cpu family: "6", model: "12[56]"}
  - {vendor_id: GenuineIntel, cpu family: "6", model: "14[01]"}
  - {vendor_id: GenuineIntel, cpu family: "6", model: "167"}
  - {CPU type: Intel Icelake processor*}
  - {CPU type: Intel Tigerlake processor*}
  - {CPU type: Intel Rocketlake processor*}

parameters:
  vector_bits: {value: 512}
  fp_peak_per_cycle: {value: 16}
  loads_per_cycle: {value: 2}
  stores_per_cycle: {value: 2}
  l2_bytes_per_cycle: {value: 64}

# LIKWID has these for only some of the three.
likwid_groups: {L2: ~, L3: ~, MEM: ~, TMA: ~}
