format: cyclebook-template 1
# Which sheets a report has, and what each shows. A metric that a run lacks is left out and listed on Quality.
row_budget: 2000

# A family of colours for each top band, in the order in which they stack. Pink is kept for breaches.
colours:
  cycle.commit: "#2F6FB5"
  cycle.commit.5: "#0C2A4D"
  cycle.commit.4: "#16406F"
  cycle.commit.3: "#2A62A0"
  cycle.commit.2: "#5691D0"
  cycle.commit.1: "#84B0DA"
  cycle.commit.other: "#3F79B8"
  cycle.load: "#EE8A1E"
  cycle.load.l1: "#FFD24D"
  cycle.load.l1.int: "#FFE9A3"
  cycle.load.l1.fp: "#FFCB33"
  cycle.load.l2: "#F59B33"
  cycle.load.l2.int: "#F3B87C"
  cycle.load.l2.fp: "#F28E1C"
  cycle.load.l3: "#D96C10"
  cycle.load.l3.int: "#D79968"
  cycle.load.l3.fp: "#D3650C"
  cycle.load.mem: "#A8400F"
  cycle.load.mem.int: "#C97E54"
  cycle.load.mem.fp: "#9E3509"
  cycle.load.prefetch_port: "#61230A"
  cycle.load.other: "#EBA756"
  cycle.store: "#89792E"
  cycle.exec: "#1A9367"
  cycle.exec.int: "#90D8A8"
  cycle.exec.fp: "#1A9367"
  cycle.branch: "#52308F"
  cycle.fetch: "#AA7CEE"
  cycle.sync: "#48E4F6"
  cycle.kernel: "#3A3F47"
  cycle.other: "#7F8B99"
  cycle.kernel_or_off_cpu: "#A9AFBA"
  cycle.stagger: "#D2FFCD"
  cycle.off_cpu: "#C9CDD4"
  cycle.off_cpu.other: "#C9CDD4"
  cycle.off_cpu.queue: "#DBD3CA"
  cycle.off_cpu.throttled: "#B5A489"
  cycle.off_cpu.steal: "#9F9587"
  cycle.measuring: "#606078"
  cycle.idle: "#E9ECF0"

  mix.fp: "#1A9367"
  mix.fp.fma: "#0F6B49"
  mix.fp.fma.simd: "#0A563B"
  mix.fp.fma.scalar: "#64BD99"
  mix.fp.simd: "#1A9367"
  mix.fp.scalar: "#A9DEC7"
  mix.fp.other: "#40AC82"
  mix.load: "#EE8A1E"
  mix.load.simd: "#F28E1C"
  mix.load.gather: "#9E3509"
  mix.load.fp: "#FFCB33"
  mix.load.int: "#FFE9A3"
  mix.store: "#89792E"
  mix.store.simd: "#89792E"
  mix.store.scatter: "#4C4317"
  mix.store.fp: "#BBAC5C"
  mix.store.int: "#D3CB9A"
  mix.prefetch: "#48E4F6"
  mix.int: "#16406F"
  mix.int.simd: "#16406F"
  mix.int.scalar: "#2F6FB5"
  mix.permute: "#5691D0"
  mix.move: "#84B0DA"
  mix.convert: "#E5EDF5"
  mix.branch: "#52308F"
  mix.other: "#7F8B99"

  topdown.retiring: "#2F6FB5"
  topdown.bad_speculation: "#52308F"
  topdown.frontend: "#AA7CEE"
  topdown.backend: "#EE8A1E"
  topdown.smt: "#C9CDD4"

  cpi_stack.completing: "#2F6FB5"
  cpi_stack.finished: "#84B0DA"
  cpi_stack.execution: "#EBA756"
  cpi_stack.execution.lsu: "#EE8A1E"
  cpi_stack.execution.lsu.miss.l2_l3: "#F59B33"
  cpi_stack.execution.lsu.miss.beyond: "#A8400F"
  cpi_stack.execution.lsu.store: "#89792E"
  cpi_stack.execution.lsu.other: "#FFD24D"
  cpi_stack.execution.arithmetic: "#1A9367"
  cpi_stack.execution.branch: "#52308F"
  cpi_stack.execution.flush: "#3A3F47"
  cpi_stack.issue: "#90D8A8"
  cpi_stack.dispatch: "#AA7CEE"
  cpi_stack.blocked: "#48E4F6"
  cpi_stack.other: "#7F8B99"

  load_balance: "#2F6FB5"
  instruction_balance: "#84B0DA"
  process_load_balance: "#2F6FB5"
  process_instruction_balance: "#84B0DA"
  mpi_wait_time: "#48E4F6"
  barrier_wait_time: "#16406F"
  lock_wait_time: "#EE8A1E"

# What stands for a band where there is no colour. Other series get a letter from their titles.
letters: {
  cycle.commit: C, cycle.commit.5: "5", cycle.commit.4: "4", cycle.commit.3: "3", cycle.commit.2: "2", cycle.commit.1: "1", cycle.commit.other: c,
  cycle.load: L, cycle.load.other: l, cycle.load.prefetch_port: P,
  # A level is not drawn together with its parts, so it shares its letter with the FP part. T is for two, and H for three.
  cycle.load.l1: D, cycle.load.l1.fp: D, cycle.load.l1.int: d,
  cycle.load.l2: T, cycle.load.l2.fp: T, cycle.load.l2.int: t,
  cycle.load.l3: H, cycle.load.l3.fp: H, cycle.load.l3.int: h,
  cycle.load.cache: A, cycle.load.cache.fp: A, cycle.load.cache.int: a,
  cycle.load.mem: M, cycle.load.mem.fp: M, cycle.load.mem.int: m,
  cycle.store: S, cycle.exec: O, cycle.exec.fp: F, cycle.exec.int: I, cycle.branch: B, cycle.fetch: E, cycle.sync: "Y",
  cycle.kernel: K, cycle.kernel_or_off_cpu: k, cycle.other: "?", cycle.measuring: $, cycle.idle: "-", cycle.stagger: "=",
  cycle.off_cpu: Z, cycle.off_cpu.other: Z, cycle.off_cpu.queue: Q, cycle.off_cpu.throttled: R, cycle.off_cpu.steal: X}

# What each percentage is of. A later line overrides an earlier one.
percent_of:
  share.cycle.*: time
  share.mix.*: instructions
  share.cpi_stack.*: cycles
  topdown.*: slots
  pipeline.*: cycles
  stall.*: cycles
  sample_error: user time
  scaling_coverage: CPU time
  scaling_error: a count
  utilisation: time
  marker_share: time
  e_core_share: cycles
  fp_peak_ratio*: the peak
  fma_share: FP operations
  simd_rate: instructions
  simd_fp_rate*: FP instructions
  simd_int_rate: integer instructions
  simd_load_store_rate: accesses
  "*_active_lanes": lanes
  sve_full_rate: SVE operations
  gather_paired: pairs
  "l?_busy": cycles
  mem_busy: the peak
  "*_miss_rate": accesses
  "*_miss_ratio": its accesses
  "l*_miss_demand": misses
  "l*_miss_*pf": misses
  l1i_miss_rate: instructions
  branch_miss_rate: branches
  once_a_line_rate: accesses
  l1d_hit_rate: accesses
  l1d_thrashing: misses
  store_load_interlock: busy cycles
  hpm.*_per_cycle: cycles
  hpm.l1.queues_empty: cycles
  hpm.*.load_miss_rate: its loads
  "*_efficiency": the ideal
  "*load_balance": the busiest
  "*instruction_balance": the most
  fp_balance: the most
  load_balance: the busiest thread

# A figure up to this makes no tile, unless it breaches a threshold.
negligible: {mflops: 10, mflops_dp: 10, mflops_sp: 10, fp_peak_ratio: 0.1, simd_rate: 0.5, mem_throughput: 0.05, page_faults: 1000}

charts:
  thread_bands: {title: Where each thread's time went, tree: cycle, bars: threads}
  process_bands: {title: Where each process's time went, tree: cycle, bars: processes}
  report_bands: {title: Where the time went, tree: cycle}
  run_bands: {title: Where each run's time went, tree: cycle}
  interval_bands: {title: Where the time went in each interval, tree: cycle, bars: intervals}
  interval_slots: {title: Where the issue slots went in each interval, metrics: [topdown.retiring, topdown.bad_speculation, topdown.frontend, topdown.backend, topdown.smt], axis: Slots, stacked: true, bars: intervals}
  interval_ipc: {title: IPC over time, metrics: [ipc], bars: intervals}
  interval_cpus: {title: CPUs used over time, metrics: [cpus_used], bars: intervals}
  interval_memory: {title: Memory throughput over time, metrics: [mem_throughput], bars: intervals}
  thread_slots: {title: Where the issue slots went, metrics: [topdown.retiring, topdown.bad_speculation, topdown.frontend, topdown.backend, topdown.smt], axis: Slots, stacked: true, bars: threads}
  slots_for_bands: {title: Where the issue slots went, metrics: [topdown.retiring, topdown.bad_speculation, topdown.frontend, topdown.backend, topdown.smt], axis: Slots, stacked: true, bars: threads, unless: cycle.commit}
  thread_cpi: {title: Cycles for each instruction, tree: cpi_stack, axis: The parts that were counted, bars: threads}
  cpi_for_bands: {title: Cycles for each instruction, tree: cpi_stack, axis: The parts that were counted, bars: threads, unless: cycle.commit}
  thread_waits: {title: Time in waits, metrics: [mpi_wait_time, barrier_wait_time, lock_wait_time], bars: threads}
  thread_mix: {title: Instruction mix, tree: mix, shares: true, bars: threads}
  thread_balance: {title: Balance across threads, metrics: [load_balance, instruction_balance], axis: Share of the busiest, bars: threads}
  process_balance: {title: Balance across processes, metrics: [process_load_balance, process_instruction_balance], axis: Share of the busiest, bars: processes}

# The workbook's second sheet. It looks its figures up in the sheets below.
report:
  about: Choose a region and a process in the yellow cells. A pink cell breaches a threshold. ≈ marks a line with estimated, scaled or simulated values, whose error ranges are on the other sheets.
  charts: [report_bands, slots_for_bands, cpi_for_bands]
  sections:
    Performance: [time, fp_peak_ratio, mflops, mips, minops, ipc, fp_ops, int_ops]
    Memory and cache throughput: [l1_busy, l2_busy, mem_busy, l2_throughput, l3_throughput, mem_throughput]
    SIMD: [simd_*]
    Cache: [l1i_miss_rate, load_stores, l1d_miss*, l2_miss*, llc_miss_rate, l1_dtlb_miss_rate, l2_dtlb_miss_rate]
    Load balance: [load_balance, instruction_balance, process_load_balance]
    Instructions: [mix_total, share.mix.*]
    Cycle accounting: [share.cycle.*]

sheets:
  Summary:
    kind: summary
    charts: [thread_bands, slots_for_bands, cpi_for_bands]
    headline: [time, mflops, fp_peak_ratio, ipc, simd_rate, mem_throughput, mflops_dp, mflops_sp, load_balance, cpu_time, cpus_used, kernel_time, page_faults]
    regions: [calls, time, exclusive_time, cpu_time, ipc, mflops, load_balance, scaling_error]

  Cycle accounting:
    about: What each thread's oldest instruction was doing. A process's bands are the mean over its threads.
    charts: [thread_bands, process_bands]
    outline: cycle
    fold: [cycle.*, share.cycle.*.*, sample_error, scaling_*, pipeline.*, stall.*]
    sections:
      Bands in seconds: [time, cycle.*]
      Bands as a share of time: [share.cycle.*]
      Sampling: [samples, sample_error]
      Scaling: [scaling_*]
      Pipeline busy rates: [pipeline.*]
      Other stalls: [stall.*]

  Top-down:
    about: What became of each slot in which the core could have started an operation.
    needs: topdown.backend
    charts: [thread_slots]
    sections:
      Share of slots: [topdown.*]
      Scaling: [scaling_*]

  CPI stack:
    about: The cycles of a mean instruction, by what the oldest one was doing. Each bold column is the sum of those after it.
    needs: cpi_stack.*
    charts: [thread_cpi]
    outline: cpi_stack
    sections:
      Cycles for each instruction: [cpi_stack_total, cpi_stack.*, cpi_stack_residual]
      Share of cycles: [share.cpi_stack.*]

  HPM:
    about: The HPM Toolkit's derived metrics. Pink is poor and a tick is good, for the precision that --set element_bytes gives.
    needs: hpm.*
    sections:
      Every set: [calls, time, exclusive_time, utilisation, mips, ipc]
      Floating point (sets 60 and 53): [fp_ops, mflops, fma_share, computation_intensity, hpm.fp.*]
      L1D and TLB (sets 56 and 59): [load_stores, instructions_per_load_store, "*_per_miss", l1d_hit_rate, loads_per_tlb_miss, hpm.l1.*]
      L2, L3 and memory (sets 5 and 58): [hpm.l2.*, hpm.l3.*, hpm.mem.*]

  Timeline:
    about: The whole job in each interval. Its bands are the mean over threads.
    intervals: true
    charts: [interval_bands, interval_slots, interval_ipc, interval_cpus, interval_memory]
    sections:
      Rates: [cpus_used, ipc, mflops, mem_throughput, load_balance]
      Misses: [branch_miss_rate, l1d_miss_rate, l2_miss_rate, page_faults]
      Share of slots: [topdown.*]
      Bands as a share of time: [share.cycle.*]
      Scaling: [scaling_*]

  Regions:
    about: How often each region ran, for how long, and how much of that was its own. Calls and times are those of the thread with most; a call's mean is over all. --exclusive makes every sheet exclusive.
    needs: exclusive_time
    sections:
      Time: [calls, time, exclusive_time, cpu_time, exclusive_cpu_time]
      One call: [call_time, call_time_*, marker_share]
      Exclusive counts: [exclusive_cycles, exclusive_instructions]

  Hot spots: {kind: hot_spots}
  Loops: {kind: loops}
  Arrays: {kind: arrays}
  Callers: {kind: callers}

  Performance:
    about: A process's time is its longest thread's, its other times and its counts are sums, and its rates are formed from those.
    fold: [run_queue_time, steal_time, throttled_time, measuring_time, utilisation, threads_at_once, call_time, "*_dp", "*_sp", ipc_useful, cpi,
           computation_intensity, useful_instructions, uops_per_instruction, power_*, energy_*, usage.*, scaling_*]
    sections:
      Time: [time, cpu_time, kernel_time, off_cpu_time, run_queue_time, steal_time, throttled_time, measuring_time, cpus_used, cpus_counted, utilisation, threads_at_once, e_core_share, calls, call_time]
      Rates: [fp_peak_ratio, fp_peak_ratio_dp, mflops, mflops_dp, mflops_sp, "mflops_?p_*", mips, "mips_?p_*", minops, ipc, ipc_useful, cpi, clock, cycle_rate, fma_share, computation_intensity]
      Counts: [fp_ops, fp_ops_dp, fp_ops_sp, int_ops, instructions, useful_instructions, cycles, uops_per_instruction, branch_miss_rate, branch_mpki, instructions_per_branch, stalls_per_instruction, divider_cycles]
      Power: [power_*, energy_*]
      System: [page_faults, context_switches, page_fault_rate, context_switch_rate, usage.*]
      Scaling: [scaling_*]
      More: [others]

  Throughput:
    about: How near the caches and memory are to their limits. A core group's traffic includes every process on it.
    groups: true
    fold: [traffic.*]
    sections:
      Busy rates: [l1_busy, l2_busy, mem_busy]
      Throughput: [l2_throughput, "l2_*_throughput", l3_throughput, "l3_*_throughput", mem_throughput, mem_bytes]
      Volumes: ["l?_*_bytes", "mem_*_bytes"]
      Traffic of the core group: [traffic.*]
      Roofline: [arithmetic_intensity, arithmetic_intensity_*, ridge_intensity, peak_mflops, peak_mem_throughput, roofline_limit, roofline_ratio, core_peak_mflops, core_ridge_intensity]

  Roofline:
    kind: roofline
    about: How near each region and loop is to the most that memory and the cores allow. Under the slope, move fewer bytes; far under either roof, see the bands.
    intensity: arithmetic_intensity
    rate: mflops
    other_intensities: [arithmetic_intensity_dp, arithmetic_intensity_sp]
    other_rates: [mflops_dp, mflops_sp]
    peak: peak_mflops
    ridge: ridge_intensity
    core_peak: core_peak_mflops
    core_ridge: core_ridge_intensity
    regions: [arithmetic_intensity, mflops, peak_mflops, peak_mem_throughput, roofline_limit, roofline_ratio]

  SIMD:
    about: How much of the work uses vectors, and how full they are.
    sections:
      SIMD rates: [simd_*]
      Lanes: [fp_active_lanes, sve_full_rate, load_store_active_lanes, gather_paired]

  Cache:
    about: Misses, and what caused them. A prefetched line counts as a miss, though no instruction may have waited for it.
    fold: [prefetcher.*, "*_per_miss", l2_miss_hwpf, l2_miss_swpf, store_load_interlock]
    sections:
      Accesses: [load_stores, instructions_per_load_store, load_store_ratio, l1i_miss_rate, l1i_miss_ratio, l1i_apki, cache_miss_ratio]
      L1 data cache: [l1d_*, once_a_line_rate, "*_per_miss", store_load_interlock]
      L2 cache: [l2_miss*, l2_mpki, l2_apki]
      Last-level cache: [llc_*]
      TLB: [l1_dtlb_miss_rate, l2_dtlb_miss_rate, loads_per_tlb_miss, "*tlb_miss_ratio", "*tlb_mpki", dtlb_walk_cycles]
      Hardware prefetcher: [prefetcher.*]

  Instructions:
    about: The instruction mix. Each bold column is the sum of those after it, and the bold columns total 100%.
    charts: [thread_mix]
    outline: mix
    fold: [share.mix.*.*, mix.*]
    sections:
      Share of instructions: [share.mix.*]
      Instruction counts: [mix_total, mix.*]

  Load balance:
    about: How evenly the work is spread. 100% is the busiest thread or process.
    charts: [thread_balance, process_balance]
    slowest: true
    fold: ["mpi_*", "omp_*", "*_wait_calls"]
    sections:
      Across threads: [load_balance, instruction_balance, fp_balance, imbalance_time, busy_time, time]
      Across processes: [process_load_balance, process_instruction_balance]
      Parallel efficiency (POP): [parallel_efficiency, pop_load_balance, communication_efficiency]
      MPI's part: [mpi_parallel_efficiency, mpi_load_balance, mpi_communication_efficiency]
      OpenMP's part: [omp_parallel_efficiency, omp_load_balance, omp_communication_efficiency]
      Timed waits: ["*_wait_time", "*_wait_calls"]

  Ranks:
    kind: ranks
    about: How each figure is spread over the ranks. The last two columns name the ranks with the least and the greatest.
    metrics: [time, busy_time, mpi_wait_time, load_balance, ipc, mflops, mem_throughput, l1d_miss_rate, l2_miss_rate, page_faults,
              cycle.commit, cycle.load, cycle.store, cycle.exec, cycle.branch, cycle.fetch, cycle.sync, cycle.kernel, cycle.off_cpu]

  Heat map:
    kind: heat_map
    about: Darker is more, within a region. An outlier is pink.
    metrics: [busy_time, cpu_time, time]

  Waits: {kind: waits, charts: [thread_waits]}
  Source: {kind: source}
  Disassembly: {kind: disassembly}
  Thresholds: {kind: thresholds}
  Quality: {kind: quality}
  Counters: {kind: counters}
  As printed: {kind: printed}
  Definitions: {kind: definitions}

  # Several runs get these two, and no others.
  Comparison:
    kind: comparison
    charts: [run_bands]
    headline: [time, cpu_time, instructions, ipc, mflops, simd_rate, mem_throughput, l1d_miss_rate, load_balance, mflops_dp, mflops_sp,
               topdown.retiring, topdown.backend, clock]
  Changes: {kind: changes}
