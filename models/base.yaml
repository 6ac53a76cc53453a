format: cyclebook-model 1
# What every CPU shares: each metric's name and meaning, and the formulas that follow from other metrics.
# A CPU's model extends this one and gives formulas for what its events can tell.
abstract: true
title: Times only
counters: 4
cycles_event: CPU_CYCLES
roles: {time: time, work: instructions, clock: pass_clock, busy: busy_time, wait: cycle.sync,
        useful_work: useful_instructions, useful_rate: useful_rate, capacity: capacity,
        mean_clock: known_clock, clocked_time: longest_cpu_time}
# What a sample can be blamed on.
sampled_bands: [cycle.commit, cycle.load, cycle.store, cycle.exec.int, cycle.exec.fp, cycle.branch, cycle.sync, cycle.other]

parameters:
  line_bytes: {value: 64, unit: B, about: Size of a cache line.}
  element_bytes: {value: 8, unit: B, about: "Size of the program's array elements: 8 for double precision, 4 for single."}
  vector_bits: {unit: bit, about: Width of a vector register.}
  fp_peak_per_cycle: {unit: op/cycle, about: Most double-precision operations that a core can do in a cycle.}
  mem_peak_gbs: {unit: GB/s, about: Peak memory bandwidth of one core group.}
  clock_mhz: {unit: MHz, about: "Clock speed, for counts that come without CPU time. It replaces the speed that the files state."}
  min_samples: {value: 50, about: "Fewest samples from which a thread gets bands. With 50, a share is good to 14 points."}
  measured_mhz: {unit: MHz, about: The core's clock as the sampling pass measured it.}
  measured_fp_peak_per_cycle: {unit: op/cycle, about: The double-precision peak as the sampling pass measured it.}
  measured_mem_gbs: {unit: GB/s, about: One core's memory bandwidth as the sampling pass measured it.}
  measured_stream_gbs: {unit: GB/s, about: The same for a loop that reads two arrays and writes a third.}
  measured_l2_gbs: {unit: GB/s, about: The same from the L2 cache.}
  measured_l3_gbs: {unit: GB/s, about: The same from the L3 cache.}
  measured_l1_bytes: {unit: B, about: Size of the L1D cache where the sampling pass ran.}
  measured_l2_bytes: {unit: B, about: The same of the L2 cache.}
  measured_l3_bytes: {unit: B, about: The same of the L3 cache.}
  huge_page_bytes: {value: 0, unit: B, about: The most that the machine added to its huge pages during the sampling pass.}
  resident_bytes: {unit: B, about: "A bound on the memory that the processes of one rank held, from the peak of the largest."}
  sampled_whole: {value: 1, about: 0 if a delay or a duration left part of the program unsampled.}
  exact_same_work: {value: 1, about: 0 if the program did other work in the exact pass than natively.}
  changed_files: {value: 0, about: How many files a pass changed that the next one could find.}
  idle_counted: {value: 0, about: "1 if CPU time includes idle time, as in perf's system-wide counts."}
  kernel_unseen: {value: 0, about: "1 if CPU time comes from cycles that leave the kernel out, so that kernel time cannot be told from sleep."}
  spinning_unseen: {value: 0, about: "1 if the tool that counted has neither timers nor samples to tell spinning from work."}
  imported: {value: 0, about: "1 for the counts of a general tool, such as perf or LIKWID. What requires it takes none of pa-collect's counters."}
  uses_openmp: {value: 0, about: 1 if the program was seen to load an OpenMP runtime.}
  usable_cpus: {about: How many CPUs the first rank was allowed.}
  traced: {value: 0, about: 1 if the collector followed the program's threads by ptrace.}
  smt: {value: 0, about: "1 if the machine is known to run several hardware threads on a core."}
  kernel_counted: {value: 0, about: 1 if the hardware events include time in the kernel.}

events:
  CPU_CYCLES: {type: hardware, code: 0, never_zero: true,
               aliases: [cycles, PAPI_TOT_CYC, PERF_COUNT_HW_CPU_CYCLES, UNHALTED_CORE_CYCLES, CPU_CLK_UNHALTED.THREAD, CPU_CLK_UNHALTED.THREAD_P, CPU_CLK_UNHALTED.CORE,
                         CPU_CLK_UNHALTED.CORE_P, CPU_CLOCKS_UNHALTED, CPU_CLK_UNHALTED, CYCLES_NOT_IN_HALT, ls_not_halted_cyc, PM_RUN_CYC, PM_CYC],
               about: Cycles while the thread was on a CPU.}
  elapsed_ns: {type: system, unit: ns, about: "Time in the region, by the wall clock."}
  start_ns: {type: system, scope: setting, unit: ns, about: "When the thread started, from the start of the pass."}
  end_ns: {type: system, scope: setting, unit: ns, about: "When the thread ended: its start plus its time in the whole program."}
  cpu_ns: {type: system, unit: ns, about: "Time on a CPU, user plus kernel."}
  kernel_ns: {type: system, unit: ns, about: "Time in the kernel, as the kernel accounts it."}
  cpu_estimate_ns: {type: system, unit: ns, about: Estimated CPU time of a thread that ended before it could be read.}
  kernel_estimate_ns: {type: system, unit: ns, about: Estimated kernel time of a thread too short for the kernel's accounting.}
  core_ns: {type: system, unit: ns, basis: estimated, about: "CPU time, with each moment divided among the core's busy SMT threads.", missing: It comes from pa-collect on a machine with SMT.}
  run_queue_ns: {type: system, unit: ns, about: Time spent ready and waiting for a CPU.}
  page_faults_count: {type: system, about: Minor and major page faults.}
  context_switches_count: {type: system, about: Voluntary and forced context switches.}
  migrations_count: {type: system, about: Times the thread moved to another CPU.}
  allowed_cpus: {type: system, scope: setting, about: How many CPUs the thread could use when it ended.}
  calls_count: {type: system, about: Times the region was entered.}
  stated_mhz: {type: system, scope: setting, unit: MHz, about: Clock speed that the input states.}
  exclusive.elapsed_ns: {type: system, unit: ns, about: Time in the region and in none inside it., missing: &unmarked "It comes from regions marked with libparegion, and for counts from a PMU."}
  exclusive.cpu_ns: {type: system, unit: ns, about: CPU time in the region and in none inside it., missing: *unmarked}
  exclusive.CPU_CYCLES: {type: system, about: Cycles in the region and in none inside it., missing: *unmarked}
  duration_min_ns: {type: system, scope: setting, unit: ns, about: The shortest call., missing: *unmarked}
  duration_max_ns: {type: system, scope: setting, unit: ns, about: The longest call., missing: *unmarked}
  duration_stddev_ns: {type: system, scope: setting, unit: ns, about: The standard deviation of the calls' durations., missing: *unmarked}
  marker_ns: {type: system, unit: ns, basis: estimated, about: Time that the region's markers took., missing: *unmarked}
  mpi_wait_ns: {type: system, unit: ns, about: Timed waits in MPI calls., missing: &untimed "Not measured: no such wait was timed."}
  mpi_calls: {type: system, about: Waits in MPI calls., missing: *untimed}
  barrier_wait_ns: {type: system, unit: ns, about: Timed waits at barriers., missing: *untimed}
  barrier_calls: {type: system, about: Waits at barriers., missing: *untimed}
  lock_wait_ns: {type: system, unit: ns, about: Timed waits for locks., missing: *untimed}
  lock_calls: {type: system, about: Waits for locks., missing: *untimed}
  wait_cpu_ns: {type: system, unit: ns, about: CPU time inside the timed waits.}
  wait_instructions: {type: system, about: Instructions inside the timed waits.}
  wait_cycles: {type: system, about: Cycles inside the timed waits.}
  measuring_kernel_ns: {type: system, unit: ns, basis: estimated, about: Kernel time that the collector's events and stops cost the thread., missing: &uncosted The input does not record what measuring cost.}
  measuring_stopped_ns: {type: system, unit: ns, basis: estimated, about: Time that the collector held the thread., missing: *uncosted}
  steal_ns: {type: system, unit: ns, basis: estimated, about: The thread's part of the time that the hypervisor gave to others.}
  throttled_ns: {type: system, unit: ns, basis: estimated, about: The thread's part of the time that its cgroup was held back.}

  # PAPI's presets, which it maps to whatever comes nearest on each CPU. Only stand-ins use them.
  PAPI_FP_OPS: {most_per_cycle: 256, about: "FP operations, by PAPI. On some CPUs it leaves vector operations out."}
  PAPI_DP_OPS: {most_per_cycle: 256, about: "Double-precision operations, by PAPI."}
  PAPI_SP_OPS: {most_per_cycle: 256, about: "Single-precision operations, by PAPI."}
  PAPI_LD_INS: {about: "Loads, by PAPI."}
  PAPI_SR_INS: {about: "Stores, by PAPI."}
  PAPI_LST_INS: {about: "Loads and stores, by PAPI."}
  PAPI_L1_DCA: {about: "Accesses to the L1D cache, by PAPI."}
  PAPI_L1_DCM: {about: "Misses in the L1D cache, by PAPI."}
  PAPI_L2_DCM: {about: "Data misses in the L2 cache, by PAPI."}
  PAPI_L2_TCM: {about: "All misses in the L2 cache, by PAPI."}
  PAPI_L3_TCM: {about: "All misses in the L3 cache, by PAPI."}
  PAPI_TLB_DM: {about: "Misses in the data TLB, by PAPI."}

  # Figures that a tool printed, each times printed_weight. Only stand-ins use them.
  printed_weight: {type: system, about: "What a row's printed figures weigh in a total: its cycles, or else its time."}
  printed.retiring: {type: system, unit: "%", aliases: [printed.tma_retiring], about: &printed As the input's tool printed it.}
  printed.bad_speculation: {type: system, unit: "%", aliases: [printed.tma_bad_speculation], about: *printed}
  printed.frontend_bound: {type: system, unit: "%", aliases: [printed.tma_frontend_bound], about: *printed}
  printed.backend_bound: {type: system, unit: "%", aliases: [printed.tma_backend_bound], about: *printed}
  printed.memory_bound: {type: system, unit: "%", aliases: [printed.tma_memory_bound, printed.backend_bound_memory, printed.backend_bound_by_memory], about: *printed}
  printed.core_bound: {type: system, unit: "%", aliases: [printed.tma_core_bound, printed.backend_bound_cpu, printed.backend_bound_by_cpu], about: *printed}
  printed.smt_contention: {type: system, unit: "%", about: *printed}
  printed.insn_per_cycle: {type: system, unit: ratio, about: *printed}
  printed.branch_miss_rate: {type: system, unit: "%", aliases: [printed.branch_misses_of_all_branches], about: *printed}
  printed.l1d_miss_rate: {type: system, unit: "%", about: *printed}
  printed.l1i_miss_rate: {type: system, unit: "%", about: *printed}
  printed.llc_miss_rate: {type: system, unit: "%", about: *printed}
  printed.dtlb_miss_rate: {type: system, unit: "%", about: *printed}
  printed.itlb_miss_rate: {type: system, unit: "%", about: *printed}
  printed.l2_miss_ratio: {type: system, unit: "%", about: *printed}
  # Amounts from a timeline of LIKWID's metrics, which need no weight.
  printed_fp_ops_dp: {type: system, basis: estimated, about: *printed}
  printed_fp_ops_sp: {type: system, basis: estimated, about: *printed}
  printed_l1d_fills: {type: system, basis: estimated, unit: B, about: *printed}
  printed_l2_fills: {type: system, basis: estimated, unit: B, about: *printed}
  printed_l2_bytes: {type: system, basis: estimated, unit: B, about: *printed}
  printed_l3_bytes: {type: system, basis: estimated, unit: B, about: *printed}
  printed_mem_bytes: {type: system, basis: estimated, scope: socket, unit: B, about: *printed}

  SAMPLING_CPU_NS: {type: system, pass: sampling, unit: ns, about: "CPU time in the sampling pass, to compare with the first pass's."}
  SAMPLES: {type: system, pass: sampling, about: Samples in user code.}
  SAMPLED_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: CPU time that the samples stand for.}
  SAMPLED_COMMIT_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time in code that ran freely.}
  SAMPLED_LOAD_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time held up by a load.}
  SAMPLED_STORE_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time held up by a store.}
  SAMPLED_EXEC_INT_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time held up by an integer operation.}
  SAMPLED_EXEC_FP_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time held up by an FP operation.}
  SAMPLED_BRANCH_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time held up by a branch.}
  SAMPLED_SYNC_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time spent spinning or in atomic operations.}
  SAMPLED_MEASURING_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Sampled time in the collector's preloaded library.}
  WAIT_ASLEEP_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Time asleep in the sampling pass.}
  WAIT_ASLEEP_SYNC_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Time asleep waiting for other threads.}
  WAIT_KERNEL_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Kernel time in the sampling pass.}
  WAIT_KERNEL_SYNC_NS: {type: system, pass: sampling, unit: ns, basis: estimated, about: Kernel time spent in waits for other threads.}

  EXACT_INSTRUCTIONS: {type: system, pass: exact, estimate: BURST_INSTRUCTIONS, about: Instructions outside the runtime's waits.}
  EXACT_WAITING: {type: system, pass: exact, estimate: BURST_WAITING, about: Instructions in the runtime's waits.}
  EXACT_FP_OPS: {type: system, pass: exact, estimate: BURST_FP_OPS, about: FP operations.}
  EXACT_FP_OPS_DP: {type: system, pass: exact, estimate: BURST_FP_OPS_DP, about: Double-precision operations.}
  EXACT_FP_OPS_SP: {type: system, pass: exact, estimate: BURST_FP_OPS_SP, about: Single-precision operations.}
  EXACT_FP_IDLE_OPS: {type: system, pass: exact, estimate: BURST_FP_IDLE_OPS, about: FP operations of lanes that a mask switched off; the other counts leave them out.}
  EXACT_INT_OPS: {type: system, pass: exact, estimate: BURST_INT_OPS, about: Integer operations.}
  EXACT_SIMD: {type: system, pass: exact, estimate: BURST_SIMD, about: SIMD instructions.}
  EXACT_LOAD_STORES: {type: system, pass: exact, estimate: BURST_LOAD_STORES, about: Reads and writes of memory by instructions of any kind.}
  EXACT_SIMD_LOAD_STORES: {type: system, pass: exact, estimate: BURST_SIMD_LOAD_STORES, about: Reads and writes of a vector.}
  EXACT_MIX_LOAD_SIMD: {type: system, pass: exact, estimate: BURST_MIX_LOAD_SIMD, about: Contiguous vector loads.}
  EXACT_MIX_LOAD_GATHER: {type: system, pass: exact, estimate: BURST_MIX_LOAD_GATHER, about: Gathers.}
  EXACT_MIX_LOAD_BROADCAST: {type: system, pass: exact, estimate: BURST_MIX_LOAD_BROADCAST, about: Broadcast loads.}
  EXACT_MIX_LOAD_FP: {type: system, pass: exact, estimate: BURST_MIX_LOAD_FP, about: Scalar FP loads.}
  EXACT_MIX_LOAD_INT: {type: system, pass: exact, estimate: BURST_MIX_LOAD_INT, about: Integer loads.}
  EXACT_MIX_STORE_SIMD: {type: system, pass: exact, estimate: BURST_MIX_STORE_SIMD, about: Contiguous vector stores.}
  EXACT_MIX_STORE_SCATTER: {type: system, pass: exact, estimate: BURST_MIX_STORE_SCATTER, about: Scatters.}
  EXACT_MIX_STORE_FP: {type: system, pass: exact, estimate: BURST_MIX_STORE_FP, about: Scalar FP stores.}
  EXACT_MIX_STORE_INT: {type: system, pass: exact, estimate: BURST_MIX_STORE_INT, about: Integer stores.}
  EXACT_MIX_FMA_SIMD: {type: system, pass: exact, estimate: BURST_MIX_FMA_SIMD, about: Vector multiply-adds.}
  EXACT_MIX_FMA_SCALAR: {type: system, pass: exact, estimate: BURST_MIX_FMA_SCALAR, about: Scalar multiply-adds.}
  EXACT_MIX_FP_SIMD: {type: system, pass: exact, estimate: BURST_MIX_FP_SIMD, about: Other vector FP instructions.}
  EXACT_MIX_FP_SCALAR: {type: system, pass: exact, estimate: BURST_MIX_FP_SCALAR, about: Other scalar FP instructions.}
  EXACT_MIX_INT_SIMD: {type: system, pass: exact, estimate: BURST_MIX_INT_SIMD, about: Vector integer instructions.}
  EXACT_MIX_INT_SCALAR: {type: system, pass: exact, estimate: BURST_MIX_INT_SCALAR, about: Scalar integer instructions.}
  EXACT_MIX_PREFETCH: {type: system, pass: exact, estimate: BURST_MIX_PREFETCH, about: Prefetches.}
  EXACT_MIX_BRANCH: {type: system, pass: exact, estimate: BURST_MIX_BRANCH, about: Branches.}
  EXACT_MIX_PERMUTE: {type: system, pass: exact, estimate: BURST_MIX_PERMUTE, about: Permutations.}
  EXACT_MIX_MOVE: {type: system, pass: exact, estimate: BURST_MIX_MOVE, about: Register moves.}
  EXACT_MIX_CONVERT: {type: system, pass: exact, estimate: BURST_MIX_CONVERT, about: Conversions.}
  EXACT_MIX_OTHER: {type: system, pass: exact, estimate: BURST_MIX_OTHER, about: Instructions of no other class.}
  SIM_L1I_MISSES: {type: system, pass: exact, estimate: BURST_L1I_MISSES, basis: simulated, about: Misses in a simulated L1I cache.}
  SIM_L1D_MISSES: {type: system, pass: exact, estimate: BURST_L1D_MISSES, basis: simulated, about: Misses in a simulated L1D cache with no prefetcher.}
  SIM_L2_MISSES: {type: system, pass: exact, estimate: BURST_L2_MISSES, basis: simulated, about: Misses in a simulated L2 cache with no prefetcher.}
  SIM_LLC_MISSES: {type: system, pass: exact, estimate: BURST_LLC_MISSES, basis: simulated, about: Misses in a simulated last-level cache with no prefetcher.,
                   missing: &whole_simulation "Needs a counter, or the caches simulated over the whole run: run pa-collect with -l detail --exact always."}
  SIM_LLC_WRITE_BACKS: {type: system, pass: exact, estimate: BURST_LLC_WRITE_BACKS, basis: simulated, about: Changed lines that a simulated last-level cache wrote to memory., missing: *whole_simulation}
  SIM_BRANCH_MISSES: {type: system, pass: exact, estimate: BURST_BRANCH_MISSES, basis: simulated, about: Misses of a simple simulated predictor; real ones do better.}

metrics:
  time: {title: Time, unit: s, aggregate: max, about: "Elapsed time in the first pass. A process's is its longest thread's."}
  cpu_time: {title: CPU time, unit: s, aggregate: sum, about: "Time on a CPU, user plus kernel."}
  kernel_time: {title: Kernel time, unit: s, aggregate: sum, about: "CPU time in system calls and page faults. The kernel accounts it in ticks of up to 10 ms."}
  off_cpu_time: {title: Time not running, unit: s, aggregate: sum, about: "Time asleep, in I/O, or waiting for a CPU, summed over threads. Unlike the band, it includes sleep in waits for other threads."}
  run_queue_time: {title: Run-queue time, unit: s, aggregate: sum, about: The part of off-CPU time when the thread was ready to run.}
  steal_time: {title: Steal time, unit: s, aggregate: sum, about: "The machine's loss: the hypervisor ran other guests on this CPU."}
  throttled_time: {title: Throttled time, unit: s, aggregate: sum, about: "The machine's loss: the cgroup had used up its CPU quota."}
  samples: {title: Samples, unit: count, about: Samples in user code.}
  sample_error: {title: Sampling error, unit: "%", about: "Half the 95% interval of a sampled share of user time, in points, at its widest. A wrongly named band is not in it."}
  scaling_coverage: {title: Coverage, unit: "%", about: "Where groups of counters took turns, the share of the CPU time in which the least counted one ran."}
  scaling_error: {title: Scaling error, unit: "%", about: "Half the 95% interval of a scaled count, in percent of it, from the number of turns and the groups' disagreement. An event that comes in rare bursts can be further off."}
  measuring_time: {title: Time lost to measuring, unit: s, aggregate: sum, about: "What the collector cost the threads: in the kernel, stopped, and in its preloaded library."}
  measuring_kernel: {internal: true, aggregate: sum}
  measuring_stopped: {internal: true, aggregate: sum}
  measuring_user: {internal: true, aggregate: sum}
  cpus_used: {title: CPUs used, unit: ratio, about: CPU time over elapsed time.}
  utilisation: {title: Utilisation, unit: "%", about: "User time over elapsed time, as a mean over the threads. Threads or CPUs that were counted as one can pass 100%."}
  calls: {title: Calls, unit: count, aggregate: max, about: Times the region was entered by the thread that entered it most.}
  exclusive_time: {title: Exclusive time, unit: s, aggregate: max, about: Time in the region and in none that was opened inside it.}
  exclusive_cpu_time: {title: Exclusive CPU time, unit: s, about: CPU time in the region and in none inside it.}
  exclusive_cycles: {title: Exclusive cycles, unit: count, about: Cycles in the region and in none inside it.}
  exclusive_instructions: {title: Exclusive instructions, unit: count, about: Instructions in the region and in none inside it.}
  call_time: {title: Mean call, unit: s, about: "Mean duration of a call, over the threads that make the calls."}
  call_time_stddev: {title: Spread of calls, unit: s, about: Standard deviation of a call's duration.}
  call_time_min: {title: Shortest call, unit: s, aggregate: min, about: Duration of the shortest call.}
  call_time_max: {title: Longest call, unit: s, aggregate: max, about: Duration of the longest call.}
  socket_time: {internal: true, aggregate: max}
  own_calls: {internal: true, aggregate: sum}
  own_call_time: {internal: true, aggregate: sum}
  call_squares: {internal: true, aggregate: sum}
  marker_share: {title: Cost of the markers, unit: "%", about: The part of the region's time that measuring it took.}
  mpi_wait_time: {title: MPI wait, unit: s, aggregate: team_sum, about: "Time in MPI calls, spinning or asleep, summed over threads."}
  mpi_wait_calls: {title: MPI calls, unit: count, aggregate: team_sum, about: Timed waits in MPI calls.}
  barrier_wait_time: {title: Barrier wait, unit: s, aggregate: team_sum, about: "Time at barriers, spinning or asleep, summed over threads."}
  barrier_wait_calls: {title: Barrier calls, unit: count, aggregate: team_sum, about: Timed waits at barriers.}
  lock_wait_time: {title: Lock wait, unit: s, aggregate: team_sum, about: "Time waiting for locks, spinning or asleep, summed over threads."}
  lock_wait_calls: {title: Lock calls, unit: count, aggregate: team_sum, about: Timed waits for locks.}
  useful_instructions: {title: Useful instructions, unit: count, about: "Instructions outside waits, as far as waits can be told."}
  threads_at_once: {title: Threads at once, unit: ratio, about: "Where several threads were counted as one, their CPU time over the elapsed time, but at least 1. The bands are divided by it."}
  unwaited_time: {internal: true, aggregate: team_sum}
  page_faults: {title: Page faults, unit: count, about: Minor and major page faults.}
  context_switches: {title: Context switches, unit: count, about: "Times the thread left its CPU, willingly or not."}
  page_fault_rate: {title: Page fault rate, unit: /s, about: Page faults in a second of CPU time.}
  context_switch_rate: {title: Context switch rate, unit: /s, about: Context switches in a second of CPU time.}
  cpus_counted: {title: CPUs counted, unit: ratio, about: "The CPUs of a system-wide count, busy or idle. perf calls them utilized."}
  cycle_rate: {title: Cycles of a mean CPU, unit: GHz, about: "In a system-wide count, a CPU's cycles each second, idle time included. It is the clock times the share of time that it ran."}
  cycles: {title: Cycles, unit: count, about: Cycles on a CPU.}
  clock: {title: Clock, unit: GHz, about: Cycles over the CPU time in which they were counted.}
  known_clock: {internal: true, title: Clock, unit: GHz}
  stated_time: {internal: true, aggregate: sum}
  longest_cpu_time: {internal: true, aggregate: max}
  pass_clock: {internal: true, title: Clock, unit: GHz}
  instructions: {title: Instructions, unit: count, about: Instructions committed.}
  ipc: {title: IPC, unit: ratio, about: "Instructions per cycle, over all cycles."}
  ipc_useful: {title: Useful IPC, unit: ratio, about: "Instructions per cycle, with waits for other threads left out."}
  cpi: {title: CPI, unit: ratio, about: Cycles per instruction.}
  mips: {title: Instruction rate, unit: MIPS, about: Million instructions a second.}
  fp_ops: {title: FP operations, unit: count, about: "Floating-point operations. A multiply-add is two, and inactive vector lanes count."}
  fp_ops_dp: {title: Double-precision operations, unit: count, about: The double-precision part of the FP operations.}
  fp_ops_sp: {title: Single-precision operations, unit: count, about: The single-precision part of the FP operations.}
  mflops: {title: FP rate, unit: MFLOPS, about: Million floating-point operations a second.}
  mflops_dp: {title: Double-precision rate, unit: MFLOPS, about: Million double-precision operations a second.}
  fp_peak_ratio: {title: FP peak ratio, unit: "%", about: "FP operations over the double-precision peak of the cycles used, which SMT threads on one core share. Single precision can pass 100%."}
  fma_share: {title: FMA share, unit: "%", about: "Share of FP operations that multiply-adds do. A vector instruction counts as a scalar one does."}
  computation_intensity: {title: Computation intensity, unit: ratio, about: FP operations for each load or store.}
  int_ops: {title: Integer operations, unit: count, about: "Integer operations, address arithmetic included."}
  minops: {title: Integer rate, unit: MINOPS, about: Million integer operations a second.}
  energy_core: {title: Core energy, unit: J, about: The energy behind the core power.}
  energy_mem: {title: Memory energy, unit: J, about: The energy behind the memory power.}
  power_core: {title: Core power, unit: W, about: Mean power of the cores.}
  power_l2: {title: L2 power, unit: W, about: Mean power of the core group's L2 cache.}
  power_mem: {title: Memory power, unit: W, about: Mean power of the core group's memory.}

  l1_busy: {title: L1 busy rate, unit: "%", about: Share of cycles in which the L1D cache's pipelines were occupied.}
  l2_busy: {title: L2 busy rate, unit: "%", about: "Share of cycles in which the L2 cache's pipelines were occupied, by any core that shares it."}
  mem_busy: {title: Memory busy rate, unit: "%", about: Memory throughput over the peak of the core groups in use.}
  l2_throughput: {title: L2 throughput, unit: GB/s, about: Lines brought from L2 into L1D each second.}
  mem_throughput: {title: Memory throughput, unit: GB/s, about: Bytes read from and written to memory each second.}
  mem_bytes: {title: Memory traffic, unit: B, about: Bytes read from and written to memory.}
  arithmetic_intensity: {title: Arithmetic intensity, unit: op/B, about: FP operations for each byte of memory traffic.}
  arithmetic_intensity_dp: {title: Double-precision intensity, unit: op/B, about: Double-precision operations for each byte of memory traffic.}
  arithmetic_intensity_sp: {title: Single-precision intensity, unit: op/B, about: Single-precision operations for each byte of memory traffic.}
  l2_write_back_throughput: {title: Write-backs to L2, unit: GB/s, about: Lines written from L1D to L2 each second.}
  l2_total_throughput: {title: "L2 throughput, both ways", unit: GB/s, about: "Lines brought into L1D and written back from it each second, and those of code if they were counted."}
  l2_load_bytes: {title: Loaded from L2, unit: B, about: The volume behind the L2 throughput.}
  l2_write_back_bytes: {title: Written back to L2, unit: B, about: The volume of the write-backs to L2.}
  l2_total_bytes: {title: "L2 traffic, both ways", unit: B, about: The volume behind the L2 throughput in both ways.}
  peak_mflops: {title: FP peak, unit: MFLOPS, about: "The most that the cycles used could have done, counting single precision at twice the rate."}
  peak_mem_throughput: {title: Memory peak, unit: GB/s, about: "The peak of the core groups in use. Failing that, an estimate: one core's measured bandwidth times the CPUs used."}
  ridge_intensity: {title: Intensity at the ridge, unit: op/B, about: The least intensity at which memory can feed the FP peak.}
  core_peak_mflops: {title: FP peak of a core, unit: MFLOPS, about: "The FP peak for one thread that runs all the time, or its part of a core that SMT threads share."}
  core_ridge_intensity: {title: Intensity at a core's ridge, unit: op/B, about: The least intensity at which one thread's part of the memory peak can feed that.}
  roofline_limit: {title: Roof, unit: MFLOPS, about: "The FP peak, or the memory peak times the intensity, whichever is less."}
  roofline_ratio: {title: Share of the roof, unit: "%", about: The FP rate over the roof.}

  simd_rate: {title: SIMD rate, unit: "%", about: SIMD instructions over all instructions.}
  simd_fp_rate: {title: SIMD FP rate, unit: "%", about: SIMD floating-point instructions over all floating-point instructions.}
  simd_int_rate: {title: SIMD integer rate, unit: "%", about: SIMD integer instructions over all integer instructions.}
  simd_load_store_rate: {title: SIMD load-store rate, unit: "%", about: SIMD loads and stores over all loads and stores.}
  fp_active_lanes: {title: Active FP lanes, unit: "%", about: Share of vector lanes that the predicates or masks of FP instructions left switched on.}

  load_stores: {title: Loads and stores, unit: count, about: Load and store instructions.}
  instructions_per_load_store: {title: Instructions per load or store, unit: ratio, about: Instructions for each load or store.}
  loads_per_miss: {title: Loads per L1D miss, unit: ratio, about: "Loads for each L1D miss, whatever caused it."}
  loads_per_tlb_miss: {title: Loads per TLB miss, unit: ratio, about: Loads for each miss in the main data TLB.}
  l1i_miss_rate: {title: L1I miss rate, unit: "%", about: L1 instruction cache misses over instructions.}
  l1d_misses: {title: L1D misses, unit: count, about: Lines brought into the L1 data cache.}
  l1d_miss_rate: {title: L1D miss rate, unit: "%", about: L1D misses over loads and stores. A gather can miss several times.}
  once_a_line_rate: {title: Miss rate of a sweep, unit: "%", about: "What accesses of this size would miss in going once through an array: one for each line. SIMD accesses are taken to be as wide as the CPU allows."}
  l1d_miss_demand: {title: L1D misses by demand, unit: "%", about: Share of L1D misses that a load or store caused.}
  l1d_miss_hwpf: {title: L1D misses by hardware prefetch, unit: "%", about: Share of L1D misses that the hardware prefetcher caused.}
  l1d_miss_swpf: {title: L1D misses by software prefetch, unit: "%", about: Share of L1D misses that prefetch instructions caused.}
  l2_misses: {title: L2 misses, unit: count, about: Lines brought into the L2 cache.}
  l2_miss_rate: {title: L2 miss rate, unit: "%", about: L2 misses over loads and stores.}
  l2_miss_demand: {title: L2 misses by demand, unit: "%", about: Share of L2 misses that a load or store caused.}
  l2_miss_pf: {title: L2 misses by prefetch, unit: "%", about: Share of L2 misses that a prefetch of either kind caused.}
  l2_miss_hwpf: {title: L2 misses by hardware prefetch, unit: "%", about: Share of L2 misses that the hardware prefetcher caused.}
  l2_miss_swpf: {title: L2 misses by software prefetch, unit: "%", about: Share of L2 misses that prefetch instructions caused.}
  llc_misses: {title: Last-level misses, unit: count, about: Misses in the last cache before memory.}
  llc_miss_rate: {title: Last-level miss rate, unit: "%", about: Last-level misses over loads and stores.}
  l1_dtlb_miss_rate: {title: L1 DTLB miss rate, unit: "%", about: Misses in the first (micro) data TLB over loads and stores.}
  l2_dtlb_miss_rate: {title: L2 DTLB miss rate, unit: "%", about: "Misses in the second (main) data TLB, which cost a page walk, over loads and stores."}
  branch_miss_rate: {title: Branch miss rate, unit: "%", about: Mispredicted branches over branches.}

  # As other tools give them: a ratio is over the accesses to that very cache, and MPKI are misses in 1,000 instructions.
  l1d_miss_ratio: {title: L1D miss ratio, unit: "%", about: L1D misses over the reads of L1D. Some CPUs count writes there too.}
  l1i_miss_ratio: {title: L1I miss ratio, unit: "%", about: L1I misses over the fetches from L1I.}
  l2_miss_ratio: {title: L2 miss ratio, unit: "%", about: Requests that missed L2 over all requests to it.}
  llc_miss_ratio: {title: Last-level miss ratio, unit: "%", about: Loads that missed the last cache over those that reached it. On AMD it is of all requests.}
  dtlb_miss_ratio: {title: DTLB miss ratio, unit: "%", about: Misses in a data TLB over the accesses to it. The kernel's generic events choose the level.}
  itlb_miss_ratio: {title: ITLB miss ratio, unit: "%", about: Misses in an instruction TLB over the accesses to it. The kernel's generic events choose the level.}
  branch_mpki: {title: Branch MPKI, unit: MPKI, about: "Mispredicted branches in 1,000 instructions."}
  l1d_mpki: {title: L1D MPKI, unit: MPKI, about: "L1D misses in 1,000 instructions."}
  l2_mpki: {title: L2 MPKI, unit: MPKI, about: "L2 misses in 1,000 instructions."}
  llc_mpki: {title: Last-level MPKI, unit: MPKI, about: "Last-level misses in 1,000 instructions."}
  l2_apki: {title: L2 APKI, unit: APKI, about: "Requests to L2 in 1,000 instructions."}
  llc_apki: {title: Last-level APKI, unit: APKI, about: "Loads that reached the last cache in 1,000 instructions. On AMD they are all requests."}
  l1d_apki: {title: L1D APKI, unit: APKI, about: "Reads of L1D in 1,000 instructions. Some CPUs count writes there too."}
  l1i_apki: {title: L1I APKI, unit: APKI, about: "Fetches from L1I in 1,000 instructions."}
  instructions_per_branch: {title: Instructions per branch, unit: ratio, about: Instructions for each branch.}
  load_store_ratio: {title: Loads per store, unit: ratio, about: Loads for each store.}

  topdown.retiring: {title: Retiring, unit: "%", about: Share of issue slots that did useful work.}
  topdown.bad_speculation: {title: Bad speculation, unit: "%", about: "Share of slots lost to work that was thrown away, mostly after mispredicted branches."}
  topdown.frontend: {title: Front-end bound, unit: "%", about: Share of slots for which the front end had no instruction ready.}
  topdown.backend: {title: Back-end bound, unit: "%", about: Share of slots in which the back end could take no instruction.}
  topdown.backend.memory: {title: "Back end, memory", unit: "%", about: The part of the back end's slots that waited for loads and stores.}
  topdown.backend.core: {title: "Back end, core", unit: "%", about: The part of the back end's slots that waited for execution units and dependent operations.}
  topdown.smt: {title: Other SMT thread, unit: "%", about: Share of slots that went to the core's other hardware thread.}

  busy_time: {title: Busy time, unit: s, aggregate: team_mean, about: "CPU time less waits for other threads. An estimate where spinning cannot be told from work."}
  load_balance: {title: Load balance, unit: "%", about: "Busy time over the busiest thread's. A process's is the mean over its threads."}
  instruction_balance: {title: Instruction balance, unit: "%", about: "Instructions over those of the thread with most. A process's is the mean over its threads."}
  fp_balance: {title: FP balance, unit: "%", about: "FP operations over those of the job's thread with most. Spinning adds none. A process's is the mean over its threads."}
  imbalance_time: {title: Cost of imbalance, unit: s, about: "Busy time short of the busiest thread's. For a process or the job, the most that an even spread would save."}
  process_load_balance: {title: Load balance across processes, unit: "%", about: A process's mean busy time over that of the busiest process.}
  process_instruction_balance: {title: Instruction balance across processes, unit: "%", about: A process's mean instructions per thread over those of the process with most.}
  parallel_efficiency: {title: Parallel efficiency, unit: "%", about: "POP: the mean thread's useful time over the elapsed time, which is load balance times communication efficiency. Useful time is that outside waits for other threads and ranks."}
  pop_load_balance: {title: POP load balance, unit: "%", about: "POP: the mean thread's useful time over the greatest."}
  communication_efficiency: {title: Communication efficiency, unit: "%", about: "POP: the greatest useful time of a thread over the elapsed time."}
  mpi_parallel_efficiency: {title: MPI parallel efficiency, unit: "%", about: "POP: the mean rank's time outside MPI over the elapsed time."}
  mpi_load_balance: {title: MPI load balance, unit: "%", about: "POP: the mean rank's time outside MPI over the greatest."}
  mpi_communication_efficiency: {title: MPI communication efficiency, unit: "%", about: "POP: the greatest time of a rank outside MPI over the elapsed time."}
  omp_parallel_efficiency: {title: OpenMP parallel efficiency, unit: "%", about: "POP: parallel efficiency over MPI's. It covers other kinds of threads too."}
  omp_load_balance: {title: OpenMP load balance, unit: "%", about: "POP: load balance over MPI's. In a hybrid job it can pass 100%."}
  omp_communication_efficiency: {title: OpenMP communication efficiency, unit: "%", about: "POP: communication efficiency over MPI's. In a hybrid job it can pass 100%."}
  useful_time: {internal: true, aggregate: team_mean}
  outside_mpi: {internal: true, aggregate: team_mean}
  meets_last_thread: {internal: true, aggregate: team_mean}
  team_instructions: {internal: true, aggregate: team_mean}
  team_fp_ops: {internal: true, aggregate: team_mean}

  cycle.commit: {title: Commit, unit: s, about: Instructions were completing.}
  cycle.commit.4: {title: Commit 4, unit: s, about: Four instructions completed in the cycle.}
  cycle.commit.3: {title: Commit 3, unit: s, about: Three instructions completed in the cycle.}
  cycle.commit.2: {title: Commit 2, unit: s, about: Two instructions completed in the cycle.}
  cycle.commit.1: {title: Commit 1, unit: s, about: One instruction completed in the cycle.}
  cycle.commit.other: {title: "Commit, other", unit: s, about: Cycles with a commit whose width was not counted.}
  cycle.load: {title: Load wait, unit: s, about: The oldest instruction waited for a cache or for memory.}
  cycle.load.l1: {title: L1D wait, unit: s, about: The oldest instruction was an access that hit the L1D cache.}
  cycle.load.l1.int: {title: "L1D wait, integer", unit: s, about: An integer load waited for the L1D cache.}
  cycle.load.l1.fp: {title: "L1D wait, FP", unit: s, about: A floating-point or vector access waited for the L1D cache.}
  cycle.load.l2: {title: L2 wait, unit: s, about: The oldest instruction missed L1D and waited for the L2 cache.}
  cycle.load.l2.int: {title: "L2 wait, integer", unit: s, about: An integer load waited for the L2 cache.}
  cycle.load.l2.fp: {title: "L2 wait, FP", unit: s, about: A floating-point or vector access waited for the L2 cache.}
  cycle.load.l3: {title: L3 wait, unit: s, about: The oldest instruction missed L2 and waited for the L3 cache.}
  cycle.load.l3.int: {title: "L3 wait, integer", unit: s, about: An integer load waited for the L3 cache.}
  cycle.load.l3.fp: {title: "L3 wait, FP", unit: s, about: A floating-point or vector access waited for the L3 cache.}
  cycle.load.mem: {title: Memory wait, unit: s, about: The oldest instruction missed every cache and waited for memory.}
  cycle.load.mem.int: {title: "Memory wait, integer", unit: s, about: An integer load waited for memory.}
  cycle.load.mem.fp: {title: "Memory wait, FP", unit: s, about: A floating-point or vector access waited for memory.}
  cycle.load.prefetch_port: {title: Prefetch port wait, unit: s, about: Cache and memory were so busy that no prefetch port was free.}
  cycle.load.other: {title: "Load wait, other", unit: s, about: Load waits whose cache level is not known.}
  cycle.store: {title: Store wait, unit: s, about: "The store queue was full, usually because stored lines were not in the cache."}
  cycle.exec: {title: Operation wait, unit: s, about: "The oldest instruction was still calculating, as in a chain of dependent operations."}
  cycle.exec.int: {title: Integer operation wait, unit: s, about: The oldest instruction was an unfinished integer operation.}
  cycle.exec.fp: {title: FP operation wait, unit: s, about: The oldest instruction was an unfinished floating-point or vector operation.}
  cycle.branch: {title: Branch wait, unit: s, about: The oldest instruction was an unresolved branch.}
  cycle.fetch: {title: Fetch wait, unit: s, about: "No instruction was in flight, after an instruction cache miss or a mispredicted branch."}
  cycle.sync: {title: Synchronisation, unit: s, about: "The thread waited for other threads, as at a barrier."}
  cycle.kernel: {title: Kernel, unit: s, about: The thread ran system calls or handled page faults.}
  cycle.measuring: {title: Cost of measuring, unit: s, about: "The collector's cost, not the program's: kernel work for its events, stops, and its preloaded library."}
  cycle.other: {title: Other, unit: s, about: Time on the CPU that the counted events do not explain.}
  cycle.kernel_or_off_cpu: {title: Kernel or off CPU, unit: s, about: "No user code ran: system calls, page faults, sleep or I/O, which the input does not tell apart."}
  cycle.off_cpu: {title: Off CPU, unit: s, about: "The thread slept, did I/O or waited for a CPU."}
  cycle.off_cpu.steal: {title: Steal time, unit: s, about: "The machine's loss, not the program's: the hypervisor ran other guests."}
  cycle.off_cpu.throttled: {title: Throttled, unit: s, about: "The machine's loss, not the program's: the cgroup had used up its CPU quota."}
  cycle.off_cpu.queue: {title: Waiting for a CPU, unit: s, about: The thread was ready while others held the CPUs.}
  cycle.off_cpu.other: {title: Asleep or in I/O, unit: s, about: The thread slept or waited for I/O.}
  cycle.idle: {title: "Idle, thread absent", unit: s, about: "In a mean over threads, the time when a thread had not started or had finished."}
  cycle.stagger: {title: Timers apart, unit: s, about: "Not the program's time: the rank ran as long as the others, under a timer that started earlier or ended later."}
  cycle_residual: {title: Band residual, unit: s, about: "By how much bands from different passes or groups overshot their parent, and were squeezed to fit."}

  mix.load: {title: Loads, unit: count, about: Load instructions.}
  mix.load.simd: {title: SIMD contiguous load, unit: count, about: Vector loads of neighbouring elements.}
  mix.load.gather: {title: SIMD gather load, unit: count, about: Vector loads through a vector of addresses (indirect loads).}
  mix.load.stride: {title: SIMD stride load, unit: count, about: Vector loads of elements a fixed distance apart.}
  mix.load.broadcast: {title: SIMD broadcast load, unit: count, about: Loads of one element into every lane.}
  mix.load.fp: {title: Scalar FP load, unit: count, about: Loads of one floating-point value.}
  mix.load.int: {title: Integer load, unit: count, about: Loads into a general register.}
  mix.load.other: {title: Other loads, unit: count, about: Loads of no kind counted here.}
  mix.store: {title: Stores, unit: count, about: Store instructions.}
  mix.store.simd: {title: SIMD contiguous store, unit: count, about: Vector stores to neighbouring elements.}
  mix.store.scatter: {title: SIMD scatter store, unit: count, about: Vector stores through a vector of addresses (indirect stores).}
  mix.store.stride: {title: SIMD stride store, unit: count, about: Vector stores to elements a fixed distance apart.}
  mix.store.fp: {title: Scalar FP store, unit: count, about: Stores of one floating-point value.}
  mix.store.int: {title: Integer store, unit: count, about: Stores from a general register.}
  mix.store.other: {title: Other stores, unit: count, about: Stores of no kind counted here.}
  mix.fp: {title: Floating point, unit: count, about: "Floating-point arithmetic instructions, scalar or SIMD."}
  mix.fp.fma: {title: FP multiply-add, unit: count, about: Fused multiply-add instructions.}
  mix.fp.fma.simd: {title: SIMD FP multiply-add, unit: count, about: Vector multiply-add instructions.}
  mix.fp.fma.scalar: {title: Scalar FP multiply-add, unit: count, about: Scalar multiply-add instructions.}
  mix.fp.simd: {title: SIMD FP operation, unit: count, about: Vector floating-point instructions other than multiply-add.}
  mix.fp.scalar: {title: Scalar FP operation, unit: count, about: Scalar floating-point instructions other than multiply-add.}
  mix.fp.dsp: {title: Dual single-precision operation, unit: count, about: "Instructions that treat a double-precision register as two singles, multiply-add included."}
  mix.fp.other: {title: Other FP operations, unit: count, about: Floating-point instructions of no kind counted here.}
  mix.load.simd.2: {title: 2-SIMD load, unit: count, about: Those with 2 lanes.}
  mix.load.simd.4: {title: 4-SIMD load, unit: count, about: Those with 4 lanes.}
  mix.store.simd.2: {title: 2-SIMD store, unit: count, about: Those with 2 lanes.}
  mix.store.simd.4: {title: 4-SIMD store, unit: count, about: Those with 4 lanes.}
  mix.fp.simd.2: {title: 2-SIMD FP operation, unit: count, about: Those with 2 lanes.}
  mix.fp.simd.4: {title: 4-SIMD FP operation, unit: count, about: Those with 4 lanes.}
  mix.fp.fma.simd.2: {title: 2-SIMD FP multiply-add, unit: count, about: Those with 2 lanes.}
  mix.fp.fma.simd.4: {title: 4-SIMD FP multiply-add, unit: count, about: Those with 4 lanes.}
  mix.int: {title: Integer, unit: count, about: Integer arithmetic instructions.}
  mix.int.simd: {title: SIMD integer, unit: count, about: Vector integer instructions.}
  mix.int.scalar: {title: Scalar integer, unit: count, about: "Scalar integer instructions, address arithmetic included."}
  mix.int.fma: {title: SIMD integer multiply-add, unit: count, about: Vector integer multiply-add instructions.}
  mix.int.other: {title: Other integer operations, unit: count, about: Integer instructions of no kind counted here.}
  mix.prefetch: {title: Prefetches, unit: count, about: Prefetch instructions.}
  mix.prefetch.gather: {title: Gather prefetch, unit: count, about: Prefetches through a vector of addresses (indirect prefetches).}
  mix.prefetch.other: {title: Other prefetches, unit: count, about: "Prefetches of no kind counted here, such as those of one address."}
  mix.branch: {title: Branches, unit: count, about: "Branches, calls and returns."}
  mix.permute: {title: Permutations, unit: count, about: Instructions that move elements between the lanes of a register.}
  mix.concatenate: {title: Concatenate shift, unit: count, about: Instructions that shift the joined elements of two registers.}
  mix.move: {title: Register moves, unit: count, about: "Moves to, from and between vector registers."}
  mix.convert: {title: Conversions, unit: count, about: Conversions between number formats.}
  mix.other: {title: Other, unit: count, about: Instructions of no kind counted here.}
  mix_total: {title: Instructions in the mix, unit: count, about: "What the mix adds up to. An exact count leaves out the runtime's spinning."}
  mix_residual: {title: Mix residual, unit: count, about: By how much instruction counts from different passes or groups overshot their parent.}

# An estimate whose error range is wider than both `percent` of its value and `points` of its whole is n/a.
ranges:
  counts_and_rates: {metrics: ["*"], percent: 30, points: 1}
  misses: {metrics: ["*miss*"], percent: 50, points: 0.1}
  shares: {metrics: ["share.*", "simd_*", fma_share, fp_active_lanes], points: 10}

trees:
  cycle: {total: time, residual: cycle_residual, slack: cycle.idle, divisor: threads_at_once, closure: squeeze_children}
  mix: {total: mix_total, residual: mix_residual, closure: grow_parent}

formulas:
  time: elapsed_ns / 1e9
  # Without CPU time, cycles give it. Failing a stated clock, the busiest thread is taken to have run throughout,
  # unless that makes a slower clock than a busy core has.
  fastest_mhz: max_of_job(require(time >= 0.0002, CPU_CYCLES / time / 1e6))
  # A merged row, such as a whole process in perf's output, has the CPU time of several threads. Its bands are their mean.
  given_cpu_time: either(cpu_ns / 1e9, estimate(cpu_estimate_ns) / 1e9, CPU_CYCLES / 1e6 / either(clock_mhz, stated_mhz, require(merged == 0 and fastest_mhz >= 800, estimate(fastest_mhz))))
  cpu_time: either(require(merged == 0, min(time, given_cpu_time)), given_cpu_time)
  threads_at_once: require(merged, max(1, cpu_time / time))
  kernel_time: min(cpu_time, either(kernel_ns, estimate(kernel_estimate_ns)) / 1e9)
  user_time: either(cpu_time - kernel_time, cpu_time)
  off_cpu_time: require(kernel_unseen == 0 and cpu_time <= 1.02 * time, max(0, time - cpu_time))
  run_queue_time: run_queue_ns / 1e9
  steal_time: steal_ns / 1e9
  throttled_time: throttled_ns / 1e9
  cpus_used: require(time_falls_short == 0 and idle_counted == 0, cpu_time / time)
  own_code_time: either(cpu_time - kernel_time, if(kernel_counted, estimate(cpu_time), cpu_time))
  utilisation: require(time_falls_short == 0 and idle_counted == 0, 100 * own_code_time / (threads * time))
  calls: calls_count
  page_faults: page_faults_count
  context_switches: context_switches_count
  page_fault_rate: require(imported, page_faults / cpu_time)
  context_switch_rate: require(imported, context_switches / cpu_time)
  cpus_counted: require(imported, require(idle_counted, cpu_ns / 1e9 / time))
  cycle_rate: require(imported, require(idle_counted, CPU_CYCLES / cpu_ns))
  cycles: either(CPU_CYCLES, estimate(user_time * measured_mhz * 1e6))
  # The time over which the hardware events counted, which their shares of the cycles divide.
  counted_time: if(idle_counted, estimate(either(cpu_time, time)), if(kernel_counted, cpu_time, if(hides_kernel_time, estimate(user_time), user_time)))
  # As in perf's CSV of events with :u, where the CPU time has a part of unknown size in which nothing was counted.
  hides_kernel_time: spinning_unseen and kernel_counted == 0 and has(cpu_ns) and lacks(kernel_time)
  # CPU time is cut to the elapsed time, and the markers' own cycles would then pass for a faster clock.
  stated_time: require(kernel_unseen, require(lacks(clock_mhz), CPU_CYCLES / 1e6 / stated_mhz))
  clock: either(require(imported, CPU_CYCLES / stated_time / 1e9), require(idle_counted == 0, CPU_CYCLES / counted_time / 1e9), estimate(measured_mhz) / 1000)
  # Cycles over elapsed time alone would take a thread that sleeps for a slow clock.
  known_clock: require(either(cpu_ns > 0, either(clock_mhz, stated_mhz, measured_mhz) > 0), clock)
  longest_cpu_time: min(time, cpu_time)
  # Where CPU time itself comes from a stated clock, only the busiest thread can show that a pass ran at another.
  pass_clock: either(require(cpu_ns > 0, clock), require(merged == 0 and idle_counted == 0, fastest_mhz / 1000))

  exclusive_time: exclusive.elapsed_ns / 1e9
  exclusive_cpu_time: exclusive.cpu_ns / 1e9
  exclusive_cycles: exclusive.CPU_CYCLES
  # Only the threads that make a region's calls have their durations; the others merely take part.
  is_caller: has(duration_max_ns, duration_stddev_ns)
  own_calls: require(is_caller, calls_count)
  own_call_time: require(is_caller, elapsed_ns / 1e9)
  call_time: either(own_call_time / own_calls, require(either(of_process(own_calls), 0) == 0, time / calls))
  call_squares: require(is_caller, calls_count * (power(duration_stddev_ns / 1e9, 2) + power(elapsed_ns / 1e9 / calls_count, 2)))
  call_time_stddev: power(max(0, call_squares / own_calls - power(call_time, 2)), 0.5)
  call_time_min: require(is_caller, duration_min_ns / 1e9)
  call_time_max: require(is_caller, duration_max_ns / 1e9)
  marker_share: 100 * marker_ns / elapsed_ns

  mpi_wait_time: mpi_wait_ns / 1e9
  mpi_wait_calls: mpi_calls
  barrier_wait_time: barrier_wait_ns / 1e9
  barrier_wait_calls: barrier_calls
  lock_wait_time: lock_wait_ns / 1e9
  lock_wait_calls: lock_calls
  timed_wait: either(mpi_wait_time, 0) + either(barrier_wait_time, 0) + either(lock_wait_time, 0)
  useful_instructions: either(EXACT_INSTRUCTIONS, max(0, instructions - wait_instructions), instructions * unspun_part)
  # Spinning may run far more or far fewer instructions a second than work, so its time stands for them only while it is short.
  spins_little: either(max_of_job(user_spin) <= 0.1 * max_of_job(user_time), 1)
  unspun_part: require(spins_little, either(require(user_spin > 0.01 * user_time, estimate(1 - user_spin / user_time)), 1))
  unwaited_time: max(0, time - timed_wait)
  useful_rate: require(same_work, useful_instructions / unwaited_time)
  capacity: threads * time

  # Rates take their time from the native pass, which is sound only if the exact pass did the same work.
  # A program that resumes or caches does less when it is run again, and the sampling pass's CPU time shows it.
  # Spinning varies freely, so a process that spins much is not judged.
  rerun_ratio: of_process(require(cpu_time >= 0.1 and SAMPLED_SYNC_NS < 0.2 * SAMPLED_NS and either(timed_spin, 0) < 0.2 * cpu_time, SAMPLING_CPU_NS / 1e9 / cpu_time))
  rerun_factor: either(max(rerun_ratio, 1 / rerun_ratio), 1)
  same_work: exact_same_work and rerun_factor < 2
  sure_work: changed_files == 0 and rerun_factor < 1.4
  work_time: require(same_work and time_falls_short == 0, either(require(sure_work, time), estimate(time)))
  work_cycles: require(same_work, either(require(sure_work, cycles), estimate(cycles)))
  ipc: instructions / work_cycles
  # Samples and exact counts tell waiting code by the same rule, so they are divided by each other.
  working_part: max(0, 1 - per_sample * SAMPLED_SYNC_NS)
  ipc_useful: either(unwaited_ipc, require(SAMPLES * working_part >= min_samples, EXACT_INSTRUCTIONS / (work_cycles * working_part)))
  unwaited_ipc: max(0, instructions - wait_instructions) / max(0, CPU_CYCLES - wait_cycles)
  cpi: 1 / ipc
  mips: instructions / work_time / 1e6
  mflops: fp_ops / work_time / 1e6
  mflops_dp: fp_ops_dp / work_time / 1e6
  # A core's units are shared by its busy SMT threads, each of which counts all the cycles. A job that runs one thread at a
  # time can share a core only with other work, and is held against the whole core.
  threads_on_core: cpu_ns / core_ns
  runs_alone: processes == 1 and either(of_process(cpus_used) < 1.1, 0)
  core_sharing: either(require(threads_on_core > 1.05 and runs_alone == 0, threads_on_core), 1)
  fp_peak_ratio: 100 * fp_ops / (either(fp_peak_per_cycle, estimate(measured_fp_peak_per_cycle)) * work_cycles) * core_sharing
  minops: int_ops / work_time / 1e6
  l2_throughput: l1d_misses * line_bytes / work_time / 1e9
  # LIKWID counts a socket only while the CPU that reads it is in the region, which may be less than the longest thread's time.
  socket_time: require(spinning_unseen and either(sockets_read, 0) > 0, time)
  mem_throughput: mem_bytes / either(socket_time, work_time) / 1e9
  mem_busy: 100 * mem_throughput / (mem_peak_gbs * groups)
  arithmetic_intensity: fp_ops / mem_bytes
  precision_gain: either(fp_ops / max(fp_ops / 2, fp_ops - fp_ops_sp / 2), 1)
  arithmetic_intensity_dp: require(imported, fp_ops_dp / mem_bytes)
  arithmetic_intensity_sp: require(imported, fp_ops_sp / mem_bytes)
  # LIKWID's groups count one precision each.
  one_precision_peak: require(imported, either(given(fp_ops_dp, 1), given(fp_ops_sp, 2)) * fp_peak_per_cycle * work_cycles / work_time / 1e6)
  peak_mflops: either(100 * precision_gain * mflops / fp_peak_ratio, one_precision_peak)
  peak_mem_throughput: either(100 * mem_throughput / mem_busy, given(mem_bytes, estimate(either(measured_stream_gbs, measured_mem_gbs) * max(1, cpus_used))))
  ridge_intensity: peak_mflops / peak_mem_throughput / 1000
  core_peak_mflops: peak_mflops * work_time / counted_time
  core_ridge_intensity: core_peak_mflops * max(1, cpus_used) / peak_mem_throughput / 1000
  roofline_limit: min(peak_mflops, 1000 * peak_mem_throughput * either(arithmetic_intensity, arithmetic_intensity_dp, arithmetic_intensity_sp))
  roofline_ratio: 100 * either(mflops, require(imported, counted_fp_ops / work_time / 1e6)) / roofline_limit
  l1d_miss_rate: 100 * l1d_misses / load_stores
  # At their peak, two multiply-add units do 4 operations a cycle in each 8-byte lane.
  widest_vector_bytes: either(vector_bits / 8, max(32, 2 * measured_fp_peak_per_cycle), 32)
  once_a_line_rate: estimate(min(100, (100 * element_bytes + (widest_vector_bytes - element_bytes) * simd_load_store_rate) / line_bytes))
  l2_miss_rate: 100 * l2_misses / load_stores
  llc_miss_rate: 100 * llc_misses / load_stores
  fma_share: 100 * 2 * mix.fp.fma / (mix.fp + mix.fp.fma)
  computation_intensity: fp_ops / load_stores
  instructions_per_load_store: instructions / load_stores
  # The exact mix files an addition from memory under arithmetic, though it loads too.
  exact_stores: EXACT_MIX_STORE_SIMD + EXACT_MIX_STORE_SCATTER + EXACT_MIX_STORE_FP + EXACT_MIX_STORE_INT
  counted_loads: either(estimate(EXACT_LOAD_STORES - exact_stores), mix.load)
  load_count: counted_loads
  loads_per_miss: load_count / l1d_misses
  loads_per_tlb_miss: 100 * load_count / (l2_dtlb_miss_rate * load_stores)
  per_kilo: require(imported, 1000 / instructions)
  line_rate: require(imported, line_bytes / work_time / 1e9)
  branch_mpki: per_kilo * mix.branch * branch_miss_rate / 100
  l1d_mpki: per_kilo * l1d_misses
  l2_mpki: per_kilo * l2_misses
  llc_mpki: per_kilo * llc_misses
  load_store_ratio: require(imported, mix.load / mix.store)
  instructions_per_branch: require(imported, instructions / mix.branch)
  # What makes a volume of a throughput.
  giga_seconds: require(imported, 1e9 * work_time)
  l2_load_bytes: giga_seconds * l2_throughput
  l2_write_back_bytes: giga_seconds * l2_write_back_throughput
  l2_total_bytes: giga_seconds * l2_total_throughput

  # Counters see only some kinds of waiting, so timers and samples decide where they find clearly more.
  wasted_time: either(require(seen_spin > spin_time + 0.01 * time, seen_spin), spin_time)
  busy_time: max(0, either(cpu_time - wasted_time, require(spinning_unseen == 0, estimate(cpu_time))) - (notable_steal - steal_part) - measuring_kernel - measuring_user)
  # Threads that follow one another share no work that could be spread.
  meets_last_thread: end_ns >= max_of_threads(start_ns)
  in_turn: either(of_process(meets_last_thread) <= 0.5, 0)
  # A row's time is its longest thread's, so no rate can be made of it where the callers took turns.
  time_falls_short: in_turn and either(cpu_time > 1.1 * time, 0) and either(own_calls, 0) > 1
  side_by_side: merged == 0 and in_turn == 0 and either(max_of_threads(busy_time) >= 0.01 * of_process(time), 1)
  load_balance: require(side_by_side, 100 * busy_time / max_of_threads(busy_time))
  imbalance_time: require(side_by_side, max(0, max_of_threads(busy_time) - busy_time))
  process_load_balance: require(processes > 1, 100 * busy_time / max_of_processes(busy_time))
  # A process has no count if that of one of its threads is impossible.
  instructions_add_up: either(require(imported, lacks(instructions) or has(of_process(instructions))), 1)
  team_instructions: require(instructions_add_up, useful_instructions)
  instruction_balance: require(side_by_side, 100 * team_instructions / max_of_threads(team_instructions))
  process_instruction_balance: require(processes > 1, 100 * instructions_per_thread / max_of_processes(instructions_per_thread))
  instructions_per_thread: either(team_instructions, useful_instructions / threads)
  counted_fp_ops: either(fp_ops, fp_ops_dp, fp_ops_sp)
  team_fp_ops: require(spinning_unseen, given(of_process(counted_fp_ops), counted_fp_ops))
  does_fp_work: max_of_job(team_fp_ops) >= max(1e6, 0.02 * either(max_of_job(instructions), 0))
  fp_balance: require(spinning_unseen, require(merged == 0 and in_turn == 0 and does_fp_work, 100 * team_fp_ops / max_of_job(team_fp_ops)))
  # The time off its CPU, or outside user code, of the rank that has least.
  rank_gap: of_process(max(0, time - max_of_threads(cpu_time)))
  least_gap: require(imported, -max_of_job(-rank_gap))
  # Ranks that ran for equally long under timers of different lengths.
  is_staggered: >
    require(imported, processes > 1 and -max_of_job(-of_process(time)) < 0.9 * max_of_job(time)
    and -max_of_job(-max_of_threads(cpu_time)) >= 0.9 * max_of_job(cpu_time))

  # POP's hybrid model. Untimed waits in MPI look like work, so with several ranks they make it an estimate.
  waits_are_timed: has(of_process(mpi_wait_calls), of_process(barrier_wait_calls), of_process(lock_wait_calls))
  seen_useful_time: either(require(waits_are_timed, time - cycle.sync), given(wasted_time, busy_time))
  useful_time: either(require(processes == 1 or has(of_process(mpi_wait_calls)), seen_useful_time), estimate(seen_useful_time))
  outside_mpi: given(of_process(mpi_wait_calls), of_process(time) - max_of_threads(either(mpi_wait_time, 0)))
  # It has no value on a thread's row.
  is_parallel: max_of_processes(1) and merged == 0 and in_turn == 0 and (threads > 1 or processes > 1)
  pop_load_balance: require(is_parallel, 100 * useful_time / max_of_threads(useful_time))
  communication_efficiency: require(is_parallel, 100 * max_of_threads(useful_time) / time)
  parallel_efficiency: require(is_parallel, 100 * useful_time / time)
  mpi_load_balance: require(is_parallel and processes > 1, 100 * outside_mpi / max_of_threads(outside_mpi))
  mpi_communication_efficiency: require(is_parallel and processes > 1, 100 * max_of_threads(outside_mpi) / time)
  mpi_parallel_efficiency: require(is_parallel and processes > 1, 100 * outside_mpi / time)
  has_teams: max_of_processes(threads) > 1
  omp_load_balance: require(has_teams, 100 * pop_load_balance / if(processes > 1, mpi_load_balance, 100))
  omp_communication_efficiency: require(has_teams, 100 * communication_efficiency / if(processes > 1, mpi_communication_efficiency, 100))
  omp_parallel_efficiency: require(has_teams, 100 * parallel_efficiency / if(processes > 1, mpi_parallel_efficiency, 100))

  is_scaled: has(turn_coverage)
  scaling_coverage: require(is_scaled, 100 * turn_coverage)
  scaling_error: require(is_scaled, 100 * turn_error)

  # The collector's cost comes out of the time in the kernel, off the CPU and in user code. Intervals share the whole run's.
  # A part too small to matter stays where it is, so that it does not make an estimate of a measured band.
  whole_kernel_cost: min(either(kernel_time, 0), measuring_kernel_ns / 1e9)
  whole_stop_cost: min(off_cpu_time - throttled_part - steal_part, measuring_stopped_ns / 1e9)
  kernel_cost: either(whole_kernel_cost, kernel_time * of_whole(whole_kernel_cost / kernel_time))
  stop_cost: either(whole_stop_cost, (off_cpu_time - throttled_part - steal_part) * of_whole(whole_stop_cost / off_cpu_time))
  library_cost: min(user_time - either(user_spin, 0), either(user_time * per_sample * SAMPLED_MEASURING_NS, SAMPLED_MEASURING_NS / 1e9))
  measuring_time: either(kernel_cost + either(stop_cost, 0) + either(library_cost, 0), stop_cost + either(library_cost, 0), library_cost)
  measuring_kernel: either(require(kernel_cost > 0.005 * time, kernel_cost), 0)
  measuring_stopped: either(require(stop_cost > 0.005 * time, stop_cost), 0)
  measuring_user: either(require(library_cost > 0.005 * time, library_cost), 0)
  measuring_part: measuring_kernel + measuring_stopped + measuring_user
  cycle.measuring: require(max_of_job(measuring_part) > 0, measuring_part)
  # The part of it in which the hardware events counted.
  counted_measuring: measuring_user + if(kernel_counted, measuring_kernel, 0)
  measuring_is_costly: time >= 0.1 and (measuring_part > 0.05 * elapsed_ns / 1e9 or max_of_job(measuring_part) > 0.05 * time)
  library_costs_most: max_of_job(measuring_user) > max_of_job(measuring_kernel + measuring_stopped)

  # Sampled bands are shares of the first pass's time.
  samples: SAMPLES
  sample_error: estimate(98 / power(SAMPLES, 0.5))
  per_sample: require(SAMPLES >= min_samples and sampled_whole, 1 / SAMPLED_NS)
  working_samples: SAMPLED_NS - SAMPLED_SYNC_NS - either(SAMPLED_MEASURING_NS, 0)
  sample_seconds: require(per_sample > 0, (user_time - user_spin - measuring_user) / max(1, working_samples))
  cycle.commit: sample_seconds * SAMPLED_COMMIT_NS
  cycle.load: sample_seconds * SAMPLED_LOAD_NS
  cycle.store: sample_seconds * SAMPLED_STORE_NS
  cycle.exec.int: sample_seconds * SAMPLED_EXEC_INT_NS
  cycle.exec.fp: sample_seconds * SAMPLED_EXEC_FP_NS
  cycle.branch: sample_seconds * SAMPLED_BRANCH_NS

  # A wait for other threads may spin, spin through the kernel, or sleep. A part too small to matter counts as none,
  # so that it does not make an estimate of the measured band that it comes out of.
  queued_time: min(off_cpu_time, either(run_queue_time, 0))
  # Steal comes in ticks of 10 ms. Some kernels count it as time off the CPU, and the others as CPU time.
  notable_steal: either(require(steal_time >= max(0.02, 0.02 * time), steal_time), 0)
  steal_part: either(require(notable_steal > 0, min(notable_steal, off_cpu_time - queued_time)), 0)
  asleep_time: max(0, off_cpu_time - queued_time - steal_part - measuring_stopped)
  sampled_sleep: require(sampled_whole, asleep_time * min(1, WAIT_ASLEEP_SYNC_NS / WAIT_ASLEEP_NS))
  sampled_kernel_spin: require(sampled_whole, (kernel_time - measuring_kernel) * min(1, WAIT_KERNEL_SYNC_NS / WAIT_KERNEL_NS))
  sampled_kernel_wait: either(require(sampled_kernel_spin >= 0.001 * time, sampled_kernel_spin), 0)
  sampled_spin: require(given(SAMPLES, sampled_whole), estimate(either(user_time * per_sample * SAMPLED_SYNC_NS, 0) + sampled_kernel_wait))
  # Timers are exact but see only the calls that they wrap, so samples win where they find clearly more.
  # A program that uses neither MPI nor barriers may spin in loops of its own.
  wrapped_spin: min(cpu_time, wait_cpu_ns / 1e9)
  timed_spin: either(require(of_process(either(mpi_calls, 0) + either(barrier_calls, 0)) > 0, wrapped_spin), estimate(wrapped_spin))
  timed_sleep: min(max(0, timed_wait - timed_spin), off_cpu_time - throttled_part - steal_part - measuring_stopped)
  seen_spin: either(require(sampled_spin > timed_spin + 0.1 * cpu_time, sampled_spin), timed_spin, sampled_spin, shared_spin)
  own_sleep: either(require(sampled_sleep > timed_sleep + 0.03 * time, sampled_sleep), timed_sleep, sampled_sleep)
  # Timed and sleeping waits are known for the whole run only, so its intervals share them.
  shared_spin: estimate(cpu_time * of_whole(timed_spin / cpu_time))
  shared_sleep: estimate(min(off_cpu_time - throttled_part - steal_part - measuring_stopped, off_cpu_time * of_whole(own_sleep / off_cpu_time)))
  seen_sleep: either(shared_sleep, own_sleep)
  sleeping_wait: either(require(seen_sleep >= 0.001 * time, seen_sleep), 0)
  kernel_wait: either(min(seen_spin, max(sampled_kernel_wait, seen_spin - user_time)), 0)
  user_spin: seen_spin - kernel_wait
  spin_time: seen_spin
  cycle.sync: spin_time + sleeping_wait
  kernel_work: max(0, kernel_time - kernel_wait - measuring_kernel)
  cycle.kernel: kernel_work
  timer_excess: require(imported, require(is_staggered, estimate(max(0, min(time - cpu_time, rank_gap - least_gap)))))
  cycle.stagger: timer_excess
  cycle.kernel_or_off_cpu: require(kernel_unseen, max(0, time - cpu_time - either(timer_excess, 0)))
  # The bands of several threads counted as one are those of the threads that ran, so none of them is off the CPU.
  cycle.off_cpu: either(off_cpu_time - sleeping_wait - measuring_stopped - either(timer_excess, 0), require(threads_at_once > 1, given(cpu_time, 0)))
  throttled_part: either(require(throttled_time > 0, min(queued_time, throttled_time)), 0)
  cycle.off_cpu.steal: require(max_of_job(notable_steal) > 0, steal_part)
  cycle.off_cpu.throttled: require(max_of_job(throttled_time) > 0, throttled_part)
  cycle.off_cpu.queue: given(run_queue_time, min(queued_time, off_cpu_time - sleeping_wait - steal_part - measuring_stopped) - throttled_part)

  instructions: EXACT_INSTRUCTIONS
  mix_total: either(EXACT_INSTRUCTIONS, instructions)
  fp_ops: EXACT_FP_OPS
  fp_ops_dp: EXACT_FP_OPS_DP
  fp_ops_sp: EXACT_FP_OPS_SP
  fp_active_lanes: require(EXACT_FP_IDLE_OPS > 0, 100 * EXACT_FP_OPS / (EXACT_FP_OPS + EXACT_FP_IDLE_OPS))
  int_ops: EXACT_INT_OPS
  simd_rate: 100 * EXACT_SIMD / EXACT_INSTRUCTIONS
  exact_simd_fp: EXACT_MIX_FMA_SIMD + EXACT_MIX_FP_SIMD
  simd_fp_rate: 100 * exact_simd_fp / (exact_simd_fp + EXACT_MIX_FMA_SCALAR + EXACT_MIX_FP_SCALAR)
  simd_int_rate: 100 * EXACT_MIX_INT_SIMD / (EXACT_MIX_INT_SIMD + EXACT_MIX_INT_SCALAR)
  simd_load_store_rate: 100 * EXACT_SIMD_LOAD_STORES / EXACT_LOAD_STORES
  load_stores: EXACT_LOAD_STORES
  l1i_miss_rate: 100 * SIM_L1I_MISSES / EXACT_INSTRUCTIONS
  l1d_misses: SIM_L1D_MISSES
  l2_misses: SIM_L2_MISSES
  llc_misses: SIM_LLC_MISSES
  # Older run folders have no write-backs.
  simulated_lines: SIM_LLC_MISSES + either(SIM_LLC_WRITE_BACKS, 0)
  mem_bytes: simulated_lines * line_bytes
  branch_miss_rate: 100 * SIM_BRANCH_MISSES / EXACT_MIX_BRANCH
  mix.load.simd: EXACT_MIX_LOAD_SIMD
  mix.load.gather: EXACT_MIX_LOAD_GATHER
  mix.load.broadcast: EXACT_MIX_LOAD_BROADCAST
  mix.load.fp: EXACT_MIX_LOAD_FP
  mix.load.int: EXACT_MIX_LOAD_INT
  mix.store.simd: EXACT_MIX_STORE_SIMD
  mix.store.scatter: EXACT_MIX_STORE_SCATTER
  mix.store.fp: EXACT_MIX_STORE_FP
  mix.store.int: EXACT_MIX_STORE_INT
  mix.fp.fma.simd: EXACT_MIX_FMA_SIMD
  mix.fp.fma.scalar: EXACT_MIX_FMA_SCALAR
  mix.fp.simd: EXACT_MIX_FP_SIMD
  mix.fp.scalar: EXACT_MIX_FP_SCALAR
  mix.int.simd: EXACT_MIX_INT_SIMD
  mix.int.scalar: EXACT_MIX_INT_SCALAR
  mix.prefetch: EXACT_MIX_PREFETCH
  mix.branch: EXACT_MIX_BRANCH
  mix.permute: EXACT_MIX_PERMUTE
  mix.move: EXACT_MIX_MOVE
  mix.convert: EXACT_MIX_CONVERT

stand_ins:
  fp_ops: estimate(either(max(PAPI_FP_OPS, PAPI_DP_OPS + PAPI_SP_OPS), PAPI_FP_OPS, PAPI_DP_OPS + PAPI_SP_OPS))
  fp_ops_dp: estimate(either(PAPI_DP_OPS, printed_fp_ops_dp))
  fp_ops_sp: estimate(either(PAPI_SP_OPS, printed_fp_ops_sp))
  load_stores: estimate(either(PAPI_LD_INS + PAPI_SR_INS, PAPI_LST_INS, PAPI_L1_DCA))
  mix.load: estimate(PAPI_LD_INS)
  mix.store: estimate(PAPI_SR_INS)
  l1d_misses: estimate(either(PAPI_L1_DCM, printed_l1d_fills / line_bytes))
  l2_misses: estimate(either(PAPI_L2_DCM, PAPI_L2_TCM, printed_l2_fills / line_bytes))
  llc_misses: estimate(PAPI_L3_TCM)
  l2_dtlb_miss_rate: estimate(100 * PAPI_TLB_DM / either(PAPI_LD_INS + PAPI_SR_INS, PAPI_LST_INS, PAPI_L1_DCA))
  topdown.retiring: printed.retiring / printed_weight
  topdown.bad_speculation: printed.bad_speculation / printed_weight
  topdown.frontend: printed.frontend_bound / printed_weight
  topdown.backend: printed.backend_bound / printed_weight
  topdown.backend.memory: printed.memory_bound / printed_weight
  topdown.backend.core: printed.core_bound / printed_weight
  topdown.smt: printed.smt_contention / printed_weight
  ipc: printed.insn_per_cycle / printed_weight
  branch_miss_rate: printed.branch_miss_rate / printed_weight
  l1d_miss_ratio: printed.l1d_miss_rate / printed_weight
  l1i_miss_ratio: printed.l1i_miss_rate / printed_weight
  llc_miss_ratio: printed.llc_miss_rate / printed_weight
  dtlb_miss_ratio: printed.dtlb_miss_rate / printed_weight
  itlb_miss_ratio: printed.itlb_miss_rate / printed_weight
  l2_miss_ratio: printed.l2_miss_ratio / printed_weight
  l2_total_throughput: printed_l2_bytes * threads / elapsed_ns
  mem_bytes: printed_mem_bytes

# The groups that LIKWID has for most CPUs, and what each gives.
likwid_groups:
  BRANCH: [branch_miss_rate, mix.branch]
  DATA: [load_stores, mix.load, mix.store]
  FLOPS_DP: [fp_ops_dp, mflops_dp]
  FLOPS_SP: [fp_ops_sp]
  L2: [l1d_misses, l2_throughput]
  L3: [l2_misses]
  MEM: [mem_bytes, mem_throughput]
  ENERGY: [power_core]

cautions:
  cycles_outrun_time:
    when: merged == 0 and CPU_CYCLES > 1e5 and CPU_CYCLES > 7e9 * threads * time
    says: it has more cycles than any core could run in its time, so the counts include work that the timer missed, such as the markers' own; trust none of its rates, and mark a longer region
  # A busy CPU runs more cycles than this even at its lowest clock.
  mostly_idle:
    when: idle_counted and CPU_CYCLES < 5e8 * either(cpu_time, time)
    says: the CPUs were mostly idle, so any bands and times at stake stretch their few busy cycles over the whole time; count the program alone, without -a or -C
  staggered_ranks:
    when: is_staggered and time >= 0.1
    says: the ranks ran for equally long under timers of different lengths, so they probably started or ended apart; the longer timers' excess is not the program's, and makes the job's rates too low
  socket_read_in_part:
    when: time >= 0.01 and socket_time < 0.8 * time
    says: the CPU that read the socket's counters was there for under 80% of the time, so the bytes leave the rest out, and memory throughput and power are of that part
  costly_library:
    when: measuring_is_costly and library_costs_most
    says: measuring took over 5% of the time, mostly to time waits, and is shown as its own band; pa-collect --no-waits costs less
  costly_stops:
    when: measuring_is_costly and library_costs_most == 0 and traced
    says: measuring took over 5% of the time, mostly in stops by ptrace, and is shown as its own band; pa-collect --no-ptrace costs less
  costly_events:
    when: measuring_is_costly and library_costs_most == 0 and traced == 0
    says: measuring took over 5% of the time, mostly in the kernel as threads start and switch, and is shown as its own band; pa-collect -l single or --no-sampling costs less
  shared_cores:
    when: time >= 0.1 and threads_on_core > 1.3
    says: its threads shared their cores with SMT siblings, whose turns look like waits in the bands; one thread on each core shows the code's own stalls
  threads_in_turn:
    when: time_falls_short
    says: its threads took turns, so its time is only the longest one's; see its CPU time for all of them

missing:
  load_balance: &unbalanced "Spinning cannot be told from work in another tool's counts (pa-collect tells them apart), or the threads took turns, were busy for under 1% of the time, or were not counted one by one."
  busy_time: Spinning cannot be told from work in another tool's counts; pa-collect tells them apart.
  clock: "The CPU time includes idle time, in which no cycles are counted."
  instruction_balance: "The threads spun too much to tell their work (pa-collect --rerun tells it), or took turns, were busy for under 1% of the time, or were not counted one by one."
  useful_instructions: The threads spun for over a tenth of their time, and the instructions of that were not counted apart; pa-collect --rerun counts them.
  scaling_coverage: &no_turns No groups of counters took turns in a run of pa-collect.
  scaling_error: *no_turns
  cycle.measuring: It is under 0.5% of every thread's time, or the input does not record it.
  cpus_used: "The CPU time includes idle time; or the threads took turns, so the region's whole elapsed time is not known."
  utilisation: "The CPU time includes idle time, or the threads took turns."
  imbalance_time: *unbalanced
  fp_balance: It is for another tool's counts of each thread, in code that does many FP operations.
  threads_at_once: Each thread was counted on its own.
  off_cpu_time: &off_cpu_unknown "Several threads were counted as one, or the input cannot tell the kernel from sleep."
  cycle.off_cpu: *off_cpu_unknown
  cycle.stagger: "It is for another tool's ranks that ran for equally long under timers of different lengths."
  cycle.kernel_or_off_cpu: It is only for inputs that cannot tell the two apart.
  parallel_efficiency: &not_parallel "It needs several threads or ranks that run side by side, each counted on its own, and their waits timed or sampled."
  pop_load_balance: *not_parallel
  communication_efficiency: *not_parallel
  mpi_parallel_efficiency: &no_mpi It needs several ranks whose MPI calls were timed.
  mpi_load_balance: *no_mpi
  mpi_communication_efficiency: *no_mpi
  omp_parallel_efficiency: &no_teams "It needs several threads in a process and, with several ranks, their MPI calls timed."
  omp_load_balance: *no_teams
  omp_communication_efficiency: *no_teams
  process_load_balance: The run has one process, or spinning cannot be told from work.
  process_instruction_balance: The run has one process, or the threads spun too much to tell their work.
  cycle.commit: &unsampled Too few samples (see min_samples), or only part of the program was sampled.
  cycle.load: *unsampled
  cycle.store: *unsampled
  cycle.exec.int: *unsampled
  cycle.exec.fp: *unsampled
  cycle.branch: *unsampled
  cycle.sync: *unsampled
  ipc_useful: Too few samples to tell waits from work, or the exact pass did other work.
  cycle.off_cpu.steal: The machine lost no time to it.
  cycle.off_cpu.throttled: The machine lost no time to it.
  ipc: &other_work "The region's threads took turns; or the program did other work in the exact pass, whose counts then do not belong to the measured time."
  cpi: *other_work
  mips: *other_work
  mflops: *other_work
  mflops_dp: *other_work
  fp_peak_ratio: *other_work
  minops: *other_work
  l2_throughput: *other_work
  mem_throughput: *other_work
  mem_busy: *other_work
  fp_active_lanes: No mask switched off a lane of an FP instruction.
  mix.load.stride: Only SPARC64 XIfx has such instructions.
  mix.store.stride: Only SPARC64 XIfx has such instructions.
  mix.fp.dsp: Only SPARC64 XIfx has such instructions.
  mix.concatenate: Only SPARC64 XIfx counts such instructions apart.
  mix.load.simd.2: &by_width Only SPARC64 XIfx counts SIMD instructions by their width.
  mix.load.simd.4: *by_width
  mix.store.simd.2: *by_width
  mix.store.simd.4: *by_width
  mix.fp.simd.2: *by_width
  mix.fp.simd.4: *by_width
  mix.fp.fma.simd.2: *by_width
  mix.fp.fma.simd.4: *by_width
  call_time: &no_caller Only a thread that makes a marked region's calls has their durations.
  call_time_stddev: *no_caller
  call_time_min: *no_caller
  call_time_max: *no_caller
  arithmetic_intensity_dp: &imported It is given for the files of perf, LIKWID and PAPI.
  arithmetic_intensity_sp: *imported
  branch_mpki: *imported
  l1d_mpki: *imported
  l2_mpki: *imported
  llc_mpki: *imported
  load_store_ratio: *imported
  instructions_per_branch: *imported
  l1d_apki: *imported
  l1i_apki: *imported
  l2_apki: *imported
  llc_apki: *imported
  l2_load_bytes: *imported
  l2_write_back_bytes: *imported
  l2_total_bytes: *imported
  energy_core: *imported
  energy_mem: *imported
  page_fault_rate: *imported
  context_switch_rate: *imported
  cpus_counted: &system_wide It is given for perf's system-wide counts.
  cycle_rate: *system_wide
