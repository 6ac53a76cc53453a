format: cyclebook-model 1
extends: armv8
title: Ampere AmpereOne
verified: >
  Not run on the hardware, and checked only against tables: its events and top-down formulas are those that Ampere gives
  in Linux. By an erratum its front-end stalls count too much, so the bands of fetch and dispatch are estimates.
  Its width agrees with LLVM's scheduling model. It has no peaks.
detect:
  - {CPU implementer: "0xc0", CPU part: "0xac[34]"}

parameters:
  vector_bits: {value: 128}
  slots_per_cycle: {value: 4}

# Ampere's formulas do without the first, and the core lacks the others.
events:
  STALL_SLOT: {code: ~}
  LL_CACHE_MISS_RD: {code: ~}
  SVE_INST_SPEC: {code: ~}
  SVE_PRED_SPEC: {code: ~}
  SVE_PRED_FULL_SPEC: {code: ~}
  FP_SCALE_OPS_SPEC: {code: ~}
  FP_FIXED_OPS_SPEC: {code: ~}

together:
  bands: [STALL_FRONTEND, STALL_BACKEND, STALL_BACKEND_MEM, STALL_SLOT_FRONTEND, STALL_SLOT_BACKEND, OP_SPEC]
  slots: [STALL_SLOT_BACKEND, OP_SPEC, OP_RETIRED]

formulas:
  slot_percent: 100 / slots_per_cycle
  issued: slot_percent * OP_SPEC / beside(CPU_CYCLES, OP_SPEC)
  topdown.retiring: slot_percent * OP_RETIRED / beside(CPU_CYCLES, OP_RETIRED)
  topdown.bad_speculation: max(0, issued - topdown.retiring)
  topdown.backend: slot_percent * STALL_SLOT_BACKEND / beside(CPU_CYCLES, STALL_SLOT_BACKEND)
  topdown.frontend: max(0, 100 - issued - topdown.backend)
  # Erratum AC03_CPU_29 adds the same cycles to both front-end events. The slots show how many.
  excess_stalls: slot_percent * STALL_SLOT_FRONTEND / beside(CPU_CYCLES, STALL_SLOT_FRONTEND) - topdown.frontend
  stall.frontend: estimate(max(0, 100 * STALL_FRONTEND / beside(CPU_CYCLES, STALL_FRONTEND) - excess_stalls))
  vector_instructions: ASE_SPEC
  fp_ops: ~
  sve_full_rate: ~

cautions:
  too_many_slots: ~

missing:
  fp_ops: The AmpereOne has no event for FP operations.
  sve_full_rate: The AmpereOne has no SVE.

levels:
  single: [ipc, cycle.commit, cycle.fetch, cycle.load]
