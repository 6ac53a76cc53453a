format: cyclebook-thresholds 1
extends: default

rules:
  # The scalar limits stay for vector code too, as a place to look.
  l1d_miss_rate: {unless: ~}
  l2_miss_rate: {unless: ~}
  share.mix.load.fill:
    above: 10
    when: instructions >= 1e6
    why: One instruction in ten reloads a spilled register, which does no work; split the loop.
  share.mix.load.gather:
    above: 5
    when: instructions >= 1e6
    why: A gather takes 4 to 8 accesses to L1D for 8 doubles, where a contiguous load takes one; at 5% they fill the cache's pipelines.
  share.mix.store.scatter:
    above: 2.5
    when: instructions >= 1e6
    why: A scatter takes an access to L1D for each element, so it costs about twice what a gather does.
