format: cyclebook-model 1
# What Intel's and AMD's cores share. A family gives these events their codes, and adds the causes of stalls.
extends: generic
abstract: true
title: x86-64 core
verified: A family, not a CPU. Its arithmetic is checked on made-up counts.
thresholds: x86

parameters:
  loads_per_cycle: {unit: op/cycle, about: Most loads that the L1D cache serves in a cycle. Wide vectors may get fewer.}
  stores_per_cycle: {unit: op/cycle, about: Most stores that the L1D cache takes in a cycle. Wide vectors may get fewer.}
  l2_bytes_per_cycle: {unit: B/cycle, about: Width of the path from L2 to L1D.}
  socket_peak_gbs: {unit: GB/s, about: "Memory bandwidth of a socket with every channel filled, at its top speed."}
  mem_peak_gbs: {about: "Your memory's peak bandwidth: of a socket where the memory controllers were counted, else of a NUMA node."}

events:
  CYCLES_RETIRING_1: {never_zero: true, about: Cycles in which at least one micro-operation retired.}
  CYCLES_RETIRING_2: {about: Cycles in which at least two micro-operations retired.}
  CYCLES_RETIRING_3: {about: Cycles in which at least three micro-operations retired.}
  CYCLES_RETIRING_4: {about: Cycles in which at least four micro-operations retired.}
  MEMORY_READS: {scope: socket, about: Lines that the memory controllers read.}
  MEMORY_WRITES: {scope: socket, about: Lines that the memory controllers wrote.}
  ENERGY_PACKAGE: {code: 0x02, pmu: power, scope: socket, unit: J, aliases: [energy-pkg, PWR_PKG_ENERGY], about: "Energy of the socket, from RAPL."}
  printed.fetch_latency: {type: system, unit: "%", about: &printed As the input's tool printed it.,
                          aliases: [printed.tma_fetch_latency, printed.tma_frontend_latency, printed.frontend_bound_latency, printed.frontend_bound_by_latency]}
  printed.branch_mispredicts: {type: system, unit: "%", about: *printed,
                               aliases: [printed.tma_branch_mispredicts, printed.branch_mispredict, printed.bad_speculation_mispredicts, printed.bad_speculation_from_mispredicts]}

moved_by:
  "CYCLES_RETIRING_[12]": load-store

metrics:
  cycle.commit: {about: Micro-operations were retiring.}
  cycle.commit.4: {title: Commit 4 or more, about: Four or more micro-operations retired in the cycle.}
  cycle.commit.3: {about: Three micro-operations retired in the cycle.}
  cycle.commit.2: {about: Two micro-operations retired in the cycle.}
  cycle.commit.1: {about: One micro-operation retired in the cycle.}
  counted_seconds: {internal: true, aggregate: sum}
  uops_per_instruction: {title: Micro-ops per instruction, unit: ratio, about: Retired micro-operations over instructions. A fused pair is one.}
  mflops_sp: {title: Single-precision rate, unit: MFLOPS, about: Million single-precision operations a second.}
  fp_peak_ratio_dp: {title: Double-precision peak ratio, unit: "%", about: Double-precision operations over the peak of the cycles used.}
  power_package: {title: Package power, unit: W, about: "Mean power of the sockets, other jobs included."}
  energy_package: {title: Package energy, unit: J, about: "Energy of the sockets, other jobs included."}
  l1_busy: {about: "Loads or stores, whichever is nearer its limit, over the most that the L1D cache could serve."}
  l2_busy: {about: "Lines brought into L1D over the most that L2 could send. Write-backs are not in it."}
  mem_bytes: {about: "Bytes read from and written to memory. A measured value is the sockets', other jobs included; an estimate comes from the cores' own misses."}
  mem_busy: {about: Memory throughput over the peak of the sockets in use.}
  traffic.own: {title: Memory traffic of these threads, unit: GB/s, about: "From the cores' own misses, which miss some prefetches and, on most CPUs, all writes."}
  pipeline.divider: {title: Divider, unit: "%", about: Share of cycles in which a divider was occupied.}
  topdown.frontend.latency: {title: "Front end, latency", unit: "%", about: "The part of the front end's slots in cycles when it delivered nothing, as after a cache miss."}
  topdown.frontend.bandwidth: {title: "Front end, bandwidth", unit: "%", about: The part of the front end's slots in cycles when it delivered too little.}
  topdown.bad_speculation.branch: {title: "Bad speculation, branches", unit: "%", about: The part of bad speculation that followed mispredicted branches.}
  topdown.bad_speculation.restart: {title: "Bad speculation, restarts", unit: "%", about: "The part of bad speculation that followed other flushes, as for memory ordering."}
  divider_cycles: {title: Cycles of a division, unit: ratio, about: "Mean time for which a divider stays busy. On AMD it is the integer divider."}

formulas:
  # Counters cannot leave out the cycles spent spinning, or in the kernel if that was counted. A little of either makes
  # their bands estimates. With much spinning the samples, which can tell it from work, give the bands instead.
  spun_time: either(user_spin, 0) + measuring_user
  counters_are_clean: >
    spun_time <= 0.002 * cpu_time and kernel_counted * either(kernel_time, 0) <= 0.02 * cpu_time
    and idle_counted == 0 and hides_kernel_time == 0
  samples_decide: either(per_sample > 0 and spun_time > 0.1 * user_time, 0)
  counted_seconds: require(samples_decide == 0, either(require(counters_are_clean, user_time), estimate(max(0, user_time - spun_time))))

  # These and each family's stalls are shares of the cycles of their own pass.
  retiring_1: CYCLES_RETIRING_1 / beside(CPU_CYCLES, CYCLES_RETIRING_1)
  retiring_2: CYCLES_RETIRING_2 / beside(CPU_CYCLES, CYCLES_RETIRING_2)
  retiring_3: CYCLES_RETIRING_3 / beside(CPU_CYCLES, CYCLES_RETIRING_3)
  retiring_4: CYCLES_RETIRING_4 / beside(CPU_CYCLES, CYCLES_RETIRING_4)
  commit_share: min(1, retiring_1)
  cycle.commit: either(counted_seconds * commit_share, sample_seconds * SAMPLED_COMMIT_NS)
  cycle.commit.1: counted_seconds * (commit_share - retiring_2)
  cycle.commit.2: counted_seconds * (retiring_2 - retiring_3)
  cycle.commit.3: counted_seconds * (retiring_3 - retiring_4)
  cycle.commit.4: counted_seconds * retiring_4

  # Where no event gives the causes, samples name them, within the time that the counters leave without a commit.
  causes_counted: 0
  freely_sampled: SAMPLED_COMMIT_NS / working_samples
  sampled_stalls: max(1, working_samples - SAMPLED_COMMIT_NS)
  stall_seconds: require(causes_counted == 0, either(min(sample_seconds, counted_seconds * (1 - commit_share) / sampled_stalls), sample_seconds))
  sampled_load: stall_seconds * SAMPLED_LOAD_NS
  sampled_store: stall_seconds * SAMPLED_STORE_NS
  sampled_branch: stall_seconds * SAMPLED_BRANCH_NS
  sampled_exec: stall_seconds * exec_samples
  cycle.load: sampled_load
  cycle.store: sampled_store
  cycle.branch: sampled_branch
  exec_wait: sampled_exec
  cycle.exec: exec_wait
  # No event tells integer from FP waits.
  exec_samples: SAMPLED_EXEC_INT_NS + SAMPLED_EXEC_FP_NS
  exec_seconds: either(stall_seconds, require(exec_samples * per_sample >= 0.02, exec_wait / exec_samples))
  cycle.exec.int: exec_seconds * SAMPLED_EXEC_INT_NS
  cycle.exec.fp: exec_seconds * SAMPLED_EXEC_FP_NS

  mflops_sp: fp_ops_sp / work_time / 1e6
  fp_peak_ratio_dp: fp_peak_ratio_of_one * fp_ops_dp
  fp_peak_ratio: fp_peak_ratio_of_one * fp_ops
  fp_peak: either(fp_peak_per_cycle, estimate(measured_fp_peak_per_cycle))
  fp_peak_ratio_of_one: 100 / (fp_peak * work_cycles) * core_sharing
  power_package: require(ENERGY_PACKAGE > 0, ENERGY_PACKAGE / either(socket_time, time))
  energy_package: require(imported, require(ENERGY_PACKAGE > 0, ENERGY_PACKAGE))
  l3_throughput: l2_misses * line_bytes / work_time / 1e9
  lines_read: MEMORY_READS
  lines_written: MEMORY_WRITES
  traffic.mem_read: lines_read * line_bytes / either(socket_time, time) / 1e9
  traffic.mem_write: lines_written * line_bytes / either(socket_time, time) / 1e9
  socket_lines: lines_read + lines_written
  # The cores' own misses leave out too much to show that a socket has bandwidth to spare, so they get no default peak.
  socket_peak: either(mem_peak_gbs, estimate(socket_peak_gbs))
  known_peak: either(given(socket_lines, socket_peak * sockets_read), require(lacks(socket_lines), mem_peak_gbs * groups))
  peak_share: mem_throughput / known_peak
  mem_busy: 100 * peak_share
  topdown.frontend.bandwidth: max(0, topdown.frontend - topdown.frontend.latency)
  topdown.bad_speculation.restart: max(0, topdown.bad_speculation - topdown.bad_speculation.branch)
  topdown.backend.core: max(0, topdown.backend - topdown.backend.memory)

  exact_simd_share: exact_simd_fp / (exact_simd_fp + EXACT_MIX_FMA_SCALAR + EXACT_MIX_FP_SCALAR)
  exact_loads: EXACT_MIX_LOAD_SIMD + EXACT_MIX_LOAD_GATHER + EXACT_MIX_LOAD_BROADCAST + EXACT_MIX_LOAD_FP + EXACT_MIX_LOAD_INT

stand_ins:
  topdown.frontend.latency: printed.fetch_latency / printed_weight
  topdown.bad_speculation.branch: printed.branch_mispredicts / printed_weight

cautions:
  # The two see different things: a core that runs freely may retire in a quarter of its cycles. Only a wide gap tells.
  counters_and_samples_disagree:
    when: >
      SAMPLES * working_part >= 200 and samples_decide == 0
      and (commit_share - freely_sampled > 0.6 or freely_sampled - commit_share > 0.8)
    says: the counters and the samples disagree widely on how much of the time the code stalled, so trust neither's bands until pa-collect --self-test has checked the counters

missing:
  cycle.commit.4: &spun "The thread spun too much for counters to tell its work, so its bands come from samples."
  cycle.commit.3: *spun
  cycle.commit.2: *spun
  cycle.commit.1: *spun
  cycle.exec: Too few samples (see min_samples), or only part of the program was sampled.
  cycle.exec.int: &unsplit No event tells integer from FP waits, and too few samples fell in either.
  cycle.exec.fp: *unsplit
  mem_busy: It needs each socket's memory controllers counted on their own, or else --set mem_peak_gbs=VALUE.
  power_package: &no_energy The energy counter reads zero, as where the CPU or the hypervisor lacks it.
  power_core: *no_energy
  energy_package: "It is given for the files of perf, LIKWID and PAPI, unless the counter reads zero."

likwid_groups: {DATA: [load_stores, mix.load, mix.store], L2: [l1d_misses, l2_throughput]}
