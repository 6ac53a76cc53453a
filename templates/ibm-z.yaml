format: cyclebook-template 1
# The workload report of IBM Z's CPU Measurement Facility. A metric that the counters lack is left out and listed on Quality.
#
# `survey` lays out whole systems over time, and gives the words for a process, a region and a thread. In a survey:
# - a `metrics` sheet has a row for each process and region, and with `intervals: true` or `threads: true` for each of those.
#   With `sections: {}` it has only its charts;
# - the summary's `headline` is of the process that does most work, and its `regions` of all;
# - `bars: processes` gives a bar for each process, and `intervals` or `threads` a chart for each;
# - a chart with `lines: true` shows its first metric over time, and one with `against: METRIC` a point for each interval.
survey: {process: System, region: CPU type, thread: CPU}
row_budget: 20000

colours:
  cpi: "#2F6FB5"
  complex_cpi: "#2F6FB5"
  finite_cpi: "#EE8A1E"
  l2p: "#FFE08A"
  l3p: "#F59B33"
  l4lp: "#C9560C"
  l4rp: "#6A44A3"
  memp: "#3A3F47"

letters: {l2p: T, l3p: H, l4lp: L, l4rp: R, memp: M}

percent_of:
  prbstate: instructions
  l1mp: instructions
  l2p: L1 misses
  l3p: L1 misses
  l4lp*: L1 misses
  l4rp: L1 misses
  memp: L1 misses
  lparcpu: a CPU
  cpu_share: a CPU
  counted_share: time
  parked: time
  tlb_percent: cycles
  pte_percent: TLB misses
  crypto_*: cycles

charts:
  cpi: {title: "CPI: the instructions' part and the memory's", axis: CPI, metrics: [complex_cpi, finite_cpi], stacked: true, bars: processes}
  sourcing: {title: Where L1 misses were sourced, axis: L1 misses, metrics: &sources [l2p, l3p, l4lp, l4rp, memp], stacked: true, bars: processes}
  rni_against_cpi: {title: RNI against CPI, metrics: [cpi], against: rni}
  lparcpu_lines: {title: CPU use over time, metrics: [lparcpu], lines: true}
  cpi_lines: {title: CPI over time, metrics: [cpi], lines: true}
  rni_lines: {title: RNI over time, metrics: [rni], lines: true}
  l1mp_lines: {title: L1 misses per 100 instructions over time, metrics: [l1mp], lines: true}
  cpi_over_time: {title: CPI in each interval, axis: CPI, metrics: [complex_cpi, finite_cpi], stacked: true, bars: intervals}
  sourcing_over_time: {title: Sourcing of L1 misses in each interval, axis: L1 misses, metrics: *sources, stacked: true, bars: intervals}

sheets:
  Summary:
    kind: summary
    headline: [lspr, rni, l1mp, cpi, lparcpu, prbstate, finite_cpi, problem_cpi, l4rp, tlb_miss_cycles]
    regions: [cpi, l1mp, rni, lspr, lparcpu, prbstate, eff_ghz]
    charts: [cpi, sourcing, rni_against_cpi, lparcpu_lines]

  Systems:
    about: Each system over the whole time. Counts are summed before they are divided. No figure here is good or bad; they describe the work.
    sections:
      Cycles per instruction: &cycles [cpi, prbstate, complex_cpi, finite_cpi, scpl1m]
      L1 misses and where they were sourced: &misses [l1mp, l2p, l3p, l4lp, l4rp, memp]
      Workload: &workload [rni, lspr]
      Use: &use [lparcpu, eff_ghz]
      TLB: &tlb [tlb_percent, tlb_miss_cycles, pte_percent]
      Crypto: [crypto_percent, crypto_blocked, crypto_calls]
      Totals: [problem_cpi, time, counted_share, dispatched_time, instructions, cycles]

  Intervals:
    about: Each system in each interval. --per hour sums them by the hour.
    intervals: true
    sections:
      Cycles per instruction: *cycles
      L1 misses and where they were sourced: *misses
      Workload: *workload
      Use: *use
      TLB: *tlb
      Crypto: [crypto_percent]
      Totals: [problem_cpi, time, counted_share]

  Trends:
    about: A line for each system and type of CPU.
    charts: [lparcpu_lines, cpi_lines, rni_lines, l1mp_lines]
    sections: {}

  CPI:
    about: Complexity CPI is the instructions' own cost, and changes little. Finite CPI is that of the caches and memory. The split is IBM's estimate.
    charts: [cpi_over_time]
    sections: {}

  Sourcing:
    about: The further from the core that misses are sourced, the higher the RNI.
    charts: [sourcing_over_time]
    sections: {}

  CPUs:
    about: Each logical CPU over the whole time, for HiperDispatch. Vertical highs usually source more from L3 than mediums and lows. Parked time, share and polarity need SMF 70.
    threads: true
    sections:
      HiperDispatch: &dispatch [polarity, cpu_share, parked]
      Use: [lparcpu, counted_share]
      Cycles per instruction: *cycles
      L1 misses and where they were sourced: [l1mp, l2p, l3p, l4lp, l4lp_off_chip, l4rp, memp]
      Workload: [rni, problem_cpi]

  CPUs by interval:
    about: Each logical CPU in each interval. Filter on the peak to see HiperDispatch at work.
    threads: true
    intervals: true
    sections:
      HiperDispatch: *dispatch
      Use: [lparcpu]
      Cycles per instruction: [cpi, finite_cpi]
      L1 misses and where they were sourced: *misses
      Workload: [rni]

  Comparison: {kind: comparison, speedup: false, headline: [cpi, complex_cpi, finite_cpi, l1mp, rni, lspr, lparcpu, eff_ghz], charts: [cpi, sourcing]}
  Changes: {kind: changes}
  Hot spots: {kind: hot_spots}
  Quality: {kind: quality}
  Counters: {kind: counters}
  Definitions: {kind: definitions}
