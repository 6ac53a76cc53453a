format: cyclebook-thresholds 1
extends: default

rules:
  l2_dtlb_miss_rate:
    above: 100 * element_bytes / 8192
    unless: l2_dtlb_miss_rate <= 1.05 * once_a_line_rate * line_bytes / 8192
    why: A sweep over the smallest pages, of 8 KiB, misses once a page, and each miss is a trap. More means long strides; try large pages.
  l1d_thrashing:
    above: 10
    when: l1d_misses >= 10000 and either(share.cycle.load, 100) >= 10
    why: Lines are evicted before their use, as when several arrays map to one set of a cache with few ways; pad the arrays or split the loop.
  share.mix.load.gather:
    above: 5
    when: instructions >= 1e6
    why: An indirect load takes an access to L1D for each element, where a contiguous load takes one in all.
  share.mix.store.scatter:
    above: 5
    when: instructions >= 1e6
    why: An indirect store takes an access to L1D for each element, where a contiguous store takes one in all.
