format: cyclebook-model 1
extends: neoverse-v3
title: Arm Neoverse N3
verified: >
  Not run on the hardware, and checked only against tables: its event codes and top-down formulas are those of Arm's
  event list and telemetry specification, as is its width. The FP peak is from LLVM's scheduling model: two pipelines
  of 128 bits, each of which can multiply and add.
detect:
  - {CPU implementer: "0x41", CPU part: "0xd8e"}
  - {CPU type: "*Neoverse?N3*"}

parameters:
  fp_peak_per_cycle: {value: 8}
  slots_per_cycle: {value: 5}
