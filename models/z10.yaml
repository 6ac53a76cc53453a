format: cyclebook-model 1
extends: ibm-z-nest
title: IBM z10
verified: Counts built from IBM's published rows give their RNI and LSPR class. No real counts of this machine were at hand.
detect:
  - {counter facility: CPU MF, counter version: 1}
  - {counter facility: CPU MF, counter 130: L1I_L3_LOCAL_WRITES}
  - {events: L1I_L3_LOCAL_WRITES L1I_DIR_WRITES L1D_DIR_WRITES}
  - {events: L1I_L3_REMOTE_WRITES L1I_DIR_WRITES L1D_DIR_WRITES}

parameters:
  rni_factor: {value: 1}
  rni_l3: {value: 0}
  rni_l4_local: {value: 1.0}
  rni_l4_remote: {value: 2.4}
  rni_mem: {value: 7.5}
  finite_factor: {value: 0.84}
  tlb_factor: {value: 0.31}

events:
  L1I_L2_SOURCED_WRITES: {code: 128, aliases: [E128], about: Instruction lines from the L1.5 cache.}
  L1D_L2_SOURCED_WRITES: {code: 129, aliases: [E129], about: Data lines from the L1.5 cache.}
  L1I_L3_LOCAL_WRITES: {code: 130, aliases: [E130], about: Instruction lines from this book's L2 cache.}
  L1D_L3_LOCAL_WRITES: {code: 131, aliases: [E131], about: Data lines from this book's L2 cache.}
  L1I_L3_REMOTE_WRITES: {code: 132, aliases: [E132], about: Instruction lines from another book's L2 cache.}
  L1D_L3_REMOTE_WRITES: {code: 133, aliases: [E133], about: Data lines from another book's L2 cache.}
  ITLB1_WRITES: {code: 138, aliases: [E138], about: Entries brought into the instruction TLB1.}
  DTLB1_WRITES: {code: 139, aliases: [E139], about: Entries brought into the data TLB1.}
  TLB2_PTE_WRITES: {code: 140, aliases: [E140], about: Page-table entries brought into TLB2.}
  ITLB1_MISSES: {code: 145, aliases: [E145], about: Cycles with an instruction TLB1 miss under way.}
  DTLB1_MISSES: {code: 146, aliases: [E146], about: Cycles with a data TLB1 miss under way.}

# Its L1.5 and L2 caches stand where later machines have L2 and L4.
metrics:
  l2p: {title: L15P, about: Share of L1 misses sourced from the L1.5 cache.}
  l3p: {about: The z10 has no cache at this level.}
  l4lp: {title: L2LP, about: Share of L1 misses sourced from the L2 cache of the same book.}
  l4rp: {title: L2RP, about: Share of L1 misses sourced from the L2 cache of another book.}

formulas:
  own_version: 1
  from_l2: L1I_L2_SOURCED_WRITES + L1D_L2_SOURCED_WRITES
  from_l3: given(from_l2, 0)
  from_l4_local: L1I_L3_LOCAL_WRITES + L1D_L3_LOCAL_WRITES
  from_l4_remote: L1I_L3_REMOTE_WRITES + L1D_L3_REMOTE_WRITES
  tlb_cycles: ITLB1_MISSES + DTLB1_MISSES
  tlb_misses: ITLB1_WRITES + DTLB1_WRITES
  pte_misses: TLB2_PTE_WRITES
  miss_cycles: penalty_cycles
