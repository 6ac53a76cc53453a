format: cyclebook-model 1
# For an x86 CPU with no model. Every vendor counts retired instructions as event 0xc0, and has a threshold for each counter.
extends: x86
abstract: true
title: x86-64 core of unknown kind
verified: >
  The CPU is not known, so it counts only the kernel's generic events and the cycles in which instructions retire.
  Samples name the causes of stalls, and there is no top-down view. Nothing is checked on hardware.
fallback_for:
  - {cpu family: "[0-9]*"}

events:
  CYCLES_RETIRING_1: {code: 0x010000c0, about: Cycles in which at least one instruction retired.}
  CYCLES_RETIRING_2: {code: 0x020000c0, about: Cycles in which at least two instructions retired.}
  CYCLES_RETIRING_3: {code: 0x030000c0, about: Cycles in which at least three instructions retired.}
  CYCLES_RETIRING_4: {code: 0x040000c0, about: Cycles in which at least four instructions retired.}

metrics:
  cycle.commit: {about: Instructions were retiring.}
  cycle.commit.4: {about: Four or more instructions retired in the cycle.}
  cycle.commit.3: {about: Three instructions retired in the cycle.}
  cycle.commit.2: {about: Two instructions retired in the cycle.}
  cycle.commit.1: {about: One instruction retired in the cycle.}

levels:
  single: [ipc, cycle.commit, branch_miss_rate]
  standard: [cycle.*, l1i_miss_rate, llc_miss_rate, l2_dtlb_miss_rate]
