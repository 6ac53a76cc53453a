format: cyclebook-model 1
extends: arrow-lake
title: Intel Lunar Lake
verified: >
  Not run on the hardware, and checked only against tables: its event codes and top-down formulas are Intel's, for both
  kinds of core. The causes of stalls and the memory traffic are estimates. E-cores count no L1D and L2 misses.
  Its peaks and widths are those of Arrow Lake, which has the same cores.
detect:
  - {vendor_id: GenuineIntel, cpu family: "6", model: "189"}

# Intel's table has no free-running counters for its memory controllers.
events:
  MEMORY_READS: {code: ~}
  MEMORY_WRITES: {code: ~}
