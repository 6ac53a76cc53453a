format: cyclebook-model 1
extends: neoverse-v3
title: Arm Neoverse N3
detect:
  - {CPU implementer: "0x41", CPU part: "0xd8e"}
  - {CPU type: "*Neoverse?N3*"}

parameters:
  fp_peak_per_cycle: {value: 8}
  slots_per_cycle: {value: 5}
