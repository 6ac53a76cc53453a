format: cyclebook-model 1
extends: armv8
title: Arm Neoverse V3
verified: >
  Not run on the hardware, and checked only against tables: its event codes and top-down formulas are those of Arm's
  event list and telemetry specification, as is its width. The FP peak is from LLVM's scheduling model: four pipelines
  of 128 bits, each of which can multiply and add.
detect:
  - {CPU implementer: "0x41", CPU part: "0xd8[34]"}
  - {CPU type: "*Neoverse?V3*"}

parameters:
  vector_bits: {value: 128}
  fp_peak_per_cycle: {value: 16}
  slots_per_cycle: {value: 10}
  mispredict_frontend_cycles: {value: 4}

events:
  STALL_FRONTEND_FLUSH: {code: 0x8162, about: "Cycles in which the front end recovered from a flush, as after a mispredicted branch."}

moved_by:
  STALL_FRONTEND_FLUSH: toss

together:
  slots: [STALL_SLOT, STALL_SLOT_FRONTEND, STALL_SLOT_BACKEND, OP_SPEC, OP_RETIRED, STALL_FRONTEND_FLUSH]

formulas:
  # The family charges four cycles for each. This core counts those cycles, and all are the front end's.
  mispredicts: either(STALL_FRONTEND_FLUSH / beside(CPU_CYCLES, STALL_FRONTEND_FLUSH) / 4, estimate(0))
