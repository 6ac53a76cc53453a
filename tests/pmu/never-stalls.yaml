format: cyclebook-model 1
# QEMU's Neoverse N1, whose zeros the report is to believe: it really never stalls.
extends: neoverse-n1
events:
  STALL_BACKEND: {never_zero: false}
  INST_SPEC: {never_zero: false}
