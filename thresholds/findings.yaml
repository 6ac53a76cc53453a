format: cyclebook-thresholds 1
# The findings: see docs/customising.md. Their ids are kept from release to release.
# A rule whose inputs are missing is silent. Times are in seconds of the region's elapsed time.
# Evidence that is a comparison is shown only where it holds, since otherwise it does not bear the finding out.
#
# every_finding holds what all rules share:
#   when        what every rule must meet, but those of the kind `measurement`
#   least       the smallest stake to report, unless the rule has its own
#   time        a region's time; own_time is that outside its inner regions, for inputs that do not state the nesting
#   timed       false where stakes are only shares
#   slowdown    by which a busy machine multiplies the bounds
#   informed    true where having no finding is good news
#   place_time  the elapsed seconds of a place; by_place is true where places replace a region's averages
extends: places

every_finding:
  time: elapsed
  timed: has(time, cpu_time)
  when: elapsed >= 0.01 and all_cpus_idle == 0
  # A tenth of the time in which the machine let the program run. Tuned code has smaller bands of every kind.
  least: 0.1 * max(0.2 * elapsed, elapsed - queued - taken_away)
  slowdown: elapsed / undisturbed
  slowdown_by_others: elapsed / time_alone
  informed: has(load_wait) and has(operation_wait)
  # Regions that only some threads enter leave the longest thread's exclusive time whole, but show in CPU time.
  own_time: either(require(exclusive_time >= 0.99 * time, time * exclusive_cpu_time / cpu_time), exclusive_time)

terms:
  # perf stat's CSV has CPU time at most. Without that, any scale will do for shares.
  elapsed: either(time, estimate(max_of_threads(cpu_time)), CPU_CYCLES / threads / 3e9, given(topdown.backend, 1), given(topdown.frontend, 1))
  # System-wide counts with less than one busy CPU's cycles are not of a program that ran throughout.
  all_cpus_idle: either(idle_counted and CPU_CYCLES < 5e8 * either(time, cpu_time), 0)
  # The bands are means over threads, but it is the busiest thread that the others wait for.
  at_once: either(threads_at_once, 1)
  mean_work: either(busy_time / at_once, min(elapsed, cpu_time / threads), elapsed)
  longest_work: min(elapsed, either(max_of_threads(busy_time) / at_once, max_of_threads(cpu_time), mean_work))
  stretch: either(longest_work / mean_work, 1)
  kernel: stretch * cycle.kernel
  own_code: max(0, longest_work - either(kernel, 0))
  percent: own_code / 100
  sampled_percent: stretch * (cpu_time - either(kernel_time, 0)) / threads / 100
  cycle_cost: own_code / cycles
  queued: either(cycle.off_cpu.queue, 0)
  taken_away: either(cycle.off_cpu.steal, 0) + either(cycle.off_cpu.throttled, 0)
  undisturbed: max(0.01 * elapsed, elapsed - queued - taken_away - either(cycle.measuring, 0))
  # With the machine to itself. More threads than CPUs would still queue.
  time_alone: min(elapsed, max(undisturbed, either(max_of_threads(busy_time), 0), either(busy_time * team / usable_cpus, 0)))

  # Bands and top-down slots tell of the same stalls, and each misses some.
  load_wait: either(max(stretch * cycle.load, memory_slots), stretch * cycle.load, memory_slots)
  memory_slots: max(0, percent * either(topdown.backend.memory, stall.load) - either(store_wait, 0))
  store_wait: stretch * cycle.store
  operation_wait: either(max(stretch * cycle.exec, core_slots), stretch * cycle.exec, core_slots)
  core_slots: percent * topdown.backend.core
  fp_wait: either(stretch * cycle.exec.fp, operation_wait)
  commit: either(stretch * cycle.commit, percent * topdown.retiring)
  back_end_wait: percent * either(topdown.backend, stall.backend)
  front_end_wait: either(max(stretch * cycle.fetch, percent * topdown.frontend), stretch * cycle.fetch, percent * either(topdown.frontend, fetch_stalls))
  # On Intel's cores the kernel's generic event also counts the back end's stalls, so it needs L1I misses to bear it out.
  fetch_stalls: require(lacks(STALLED_CYCLES_FRONTEND) or either(l1i_miss_rate >= 0.25, 0), stall.frontend)

  # Where loads were served. A miss to memory costs over five times one to a cache, so a fifth of the misses is most of the wait.
  # Where only the inner caches were simulated, what stays in L2 is known not to reach memory.
  to_memory: either(either(llc_misses, mem_bytes / line_bytes) / l1d_misses, require(past_l2 < 0.2, past_l2))
  past_l2: SIM_L2_MISSES / SIM_L1D_MISSES
  hits_l1: l1d_miss_rate < 0.5
  l1_wait: either(stretch * cycle.load.l1, require(hits_l1, load_wait))
  cache_wait: either(stretch * (cycle.load.l2 + either(cycle.load.l3, 0)), require(hits_l1 == 0 and to_memory < 0.2, load_wait))
  memory_wait: >
    either(stretch * (cycle.load.mem + either(cycle.load.prefetch_port, 0)),
    require(hits_l1 == 0 and to_memory >= 0.2, load_wait), require(bandwidth_used >= 30, load_wait))
  miss_wait: max(0, load_wait - either(l1_wait, 0))
  core_throughput: mem_throughput * time * stretch / (own_code * threads * at_once)
  core_bandwidth_used: {formula: 100 * core_throughput / measured_mem_gbs, title: Use of a core's measured bandwidth, unit: "%"}
  known_bandwidth_used: either(max(mem_busy, core_bandwidth_used), mem_busy, core_bandwidth_used)
  # Unless it was measured: a core keeps about 16 lines under way for 85 ns each, and completes little while it does.
  assumed_bandwidth_used:
    formula: require(lacks(measured_mem_gbs) and either(ipc < 1.5, 1), estimate(100 * core_throughput / (16 * line_bytes / 85)))
    title: Use of a typical core's bandwidth
    unit: "%"
  bandwidth_used: either(max(known_bandwidth_used, assumed_bandwidth_used), known_bandwidth_used, assumed_bandwidth_used)
  # Without the memory's peak, many cores may fill it while each is far from its own limit.
  has_spare_bandwidth: memory_is_full == 0 and (has(mem_busy) or either(bandwidth_used < if(threads * at_once == 1, 30, 15), 0))
  # Streaming loops reach 70 to 85% of a data sheet's bandwidth.
  memory_is_full: either(bandwidth_used >= 70, 0)
  # A sweep with no reuse misses once a line, so its miss rate follows from the size of an access.
  # Accesses of unknown size are taken as vectors. A block copy is one access with many misses.
  access_bytes: element_bytes + (vector_bytes - element_bytes) * either(vector_fp, 100) / 100
  sweep_miss_rate: either(once_a_line_rate, 100 * min(1, access_bytes / line_bytes))
  wastes_lines: l1d_miss_rate > min(2 * sweep_miss_rate, (100 + sweep_miss_rate) / 2) and l1d_miss_rate <= 200
  # With no stall counted: a miss to memory costs up to 200 cycles and one to a cache 15, but only in cycles that complete little.
  has_counts_only: CPU_CYCLES > 0 and lacks(load_wait)
  miss_time: require(has_counts_only, estimate(min(own_code * max(0, 1 - ipc / 2), cycle_cost * either(200 * llc_misses + 15 * l1d_misses, 200 * llc_misses, 15 * either(l1d_misses, CACHE_MISSES)))))
  # A walk of the page tables costs about 50 cycles, and a miss in the first TLB about 10.
  tlb_cycles: load_stores / 100 * either(50 * l2_dtlb_miss_rate + 10 * l1_dtlb_miss_rate, 50 * l2_dtlb_miss_rate, 10 * l1_dtlb_miss_rate)

  # A gather or scatter takes about 8 accesses to L1D where a contiguous load takes one.
  gathers: either(mix.load.gather + mix.store.scatter, mix.load.gather) + either(mix.load.stride, 0) + either(mix.store.stride, 0) + either(mix.load.structure, 0)
  gather_part: min(1, 8 * gathers / (load_stores + 7 * gathers))
  gather_share: {formula: estimate(100 * gather_part), title: Gathers' and scatters' share of L1D accesses, unit: "%"}
  gather_time: gather_part * percent * l1_busy
  spills: mix.load.fill + mix.store.spill

  # The time that the core needs with all data at hand, which is what wider vectors divide.
  core_time: either(max(0, own_code - miss_wait - either(store_wait, 0)), estimate(own_code))
  # Some inputs count one precision only.
  flops: either(fp_ops, fp_ops_dp, fp_ops_sp)
  vector_fp: either(simd_fp_rate, simd_fp_rate_dp, simd_fp_rate_sp)
  is_fp_code: either(flops >= 1e6 and flops >= 0.1 * either(mix_total, instructions), 0)
  vector_bytes: widest_vector_bytes
  lanes: vector_bytes / element_bytes
  scalar_part: >
    either(require(is_fp_code, 1 - vector_fp / 100), require(is_fp_code, estimate(max(0, 1 - simd_rate / 25))),
    require(scalar_fp_code >= 10, scalar_fp_code / (scalar_fp_code + vector_fp_code)))
  # Against the peak of the precision in use.
  fp_peak_used: either(fp_peak_ratio * (1 - either(fp_ops_sp / fp_ops, 0) / 2), fp_peak_ratio_dp)
  fp_is_full: either(fp_peak_used >= 70 and fp_peak_used <= 200, 0)
  # A loop that is rewritten loses more than the waits that led to it: vectorising also ends chains and gathers. What no
  # rewrite saves is the time of its arithmetic at the peak rate, and of its memory traffic unless the access pattern changes.
  above_arithmetic: own_code * (1 - min(1, either(fp_peak_used * useful_fp_share / 1e4, 0)))
  # Counters include the operations of idle lanes, and exact counts do not.
  useful_fp_share: either(require(fp_ops == EXACT_FP_OPS, 100), fp_active_lanes, 100)
  above_roofline: min(above_arithmetic, own_code - either(elapsed * mem_busy / 100, 0))
  # A misprediction costs about 15 cycles. Some CPUs book them as fetch waits.
  miss_penalty: estimate(15 * cycle_cost * mix.branch * branch_miss_rate / 100)
  refill_wait: either(min(stretch * cycle.fetch, miss_penalty), 0)
  branch_wait: >
    either(max(stretch * cycle.branch + refill_wait, percent * topdown.bad_speculation), stretch * cycle.branch + refill_wait,
    percent * topdown.bad_speculation, min(own_code, miss_penalty))

  # The part of the page faults that the program's size does not explain. Where that is unknown, many are taken as repeats.
  faulted_again: either(1 - resident_bytes * processes / (4096 * page_faults), 0.8 * (kernel >= 0.25 * undisturbed))

  uneven: imbalance_time
  uneven_ranks: given(uneven, max_of_processes(busy_time) - busy_time)
  uneven_threads: min(max(0, uneven - either(uneven_ranks, 0)), room_on_cpus)
  # No spread of the work ends sooner than when it keeps every CPU busy.
  room_on_cpus: max(0, elapsed - either(busy_time * team / usable_cpus + either(max_of_threads(cycle.off_cpu.queue), 0), 0))
  team: threads / processes
  main_work: {main_thread: busy_time, title: Main thread busy, unit: s}
  other_work: {formula: "max_of_threads(require(busy_time < max_of_threads(busy_time), busy_time))", title: Next busiest, unit: s}
  main_excess: require(main_work >= longest_work, min(uneven_threads, (main_work - other_work) * (1 - 1 / team)))
  runs_alone: require(main_thread_alone >= (main_work - other_work) / 2, 1)
  # What even the busiest thread spends in waits, which no better balance removes.
  common_wait: max(0, min(cycle.sync, cycle.sync + either(cycle.idle, 0) + either(cycle.off_cpu, 0) + either(cycle.measuring, 0) - either(uneven, 0)))
  moves_per_second: {formula: migrations_count / cpu_time, title: Moves to another CPU, unit: 1/s}
  cpus_of_a_thread: {formula: max_of_threads(allowed_cpus), title: CPUs open to a thread, unit: count}

  # Sampled code. The instructions are x86-64's, the only ones that samples come with.
  scalar_fp_code: {mix: '^v?(add|sub|mul|div|sqrt|min|max|fn?m(add|sub)[0-9]+)s[sd] ', title: Scalar FP in the hot lines}
  vector_fp_code: {mix: '^v?(add|sub|mul|div|sqrt|min|max|fn?m(add|sub)[0-9]+)p[sd] ', title: Vector FP in the hot lines}
  frame_code: {mix: '\[rbp-0x[0-9a-f]+\]', title: Variables in memory in the hot lines}
  last_registers: {mix: 'r1[0-5]|mm([89]|[123][0-9])|[yz]mm'}
  spill_code: {mix: '[xyz]mm.*\[r[sb]p([-+]0x[0-9a-f]+)?\]|\[r[sb]p([-+]0x[0-9a-f]+)?\].*[xyz]mm', title: Stack accesses in the hot lines}
  in_divisions: {instruction: '^(i?div|v?(div|sqrt)[sp][sd]|fi?divr?p?|fsqrt)( |$)', title: Samples on divisions and roots}
  in_atomics: {instruction: '^(lock |xchg .*\[|[ms]fence)', title: Samples on atomics and fences}
  in_math: {object: '/lib(m|mvec|imf|svml|amdlibm)[-.][^/]*$', title: Samples in the math library}
  in_allocator: {function: '^(_int_|__libc_|c)?(malloc|calloc|realloc|free)($|[_.])|^operator (new|delete)', title: Samples in malloc and free}
  # Optimised code keeps variables in memory only once it has run out of registers.
  looks_unoptimised: either(frame_code >= 15 and last_registers < 3, 0)

findings:
  # The measurement

  short_run:
    kind: measurement
    title: Too short to trust
    when: elapsed < 0.01 or either(samples < min_samples and cpu_time >= 0.5 * time and kernel < 0.2 * elapsed and lacks(cycle.commit) and time < 0.1, 0)
    evidence: [time, samples, calls]
    cause: In so short a time, start-up, cold caches and the timer's steps decide the figures.
    try: Repeat the work or give it a larger input, so that it runs for a second or more.

  marker_cost:
    kind: measurement
    title: The markers disturb the region
    stake: time * marker_share / 100
    least: 0.05 * time
    evidence: [marker_share, calls, call_time]
    cause: Each call is so short that measuring it is a large part of its time.
    try: Mark the loop around the region instead.

  oversubscription:
    kind: measurement
    title: Threads wait for a CPU
    stake: cycle.off_cpu.queue
    evidence: [share.cycle.off_cpu.queue, cpus_used, context_switches]
    covers: &waits [mpi_waits, unbound_threads]
    cause: "Oversubscription: there are more threads than CPUs, several are bound to one CPU, or other jobs share the machine."
    try: Run no more threads than you have cores{uses_openmp?  (OMP_NUM_THREADS)}, check their binding, and measure on an idle machine.

  machine_loss:
    kind: measurement
    title: The machine holds the program back
    stake: taken_away
    least: 0.05 * time
    evidence: [share.cycle.off_cpu.throttled, share.cycle.off_cpu.steal]
    covers: *waits
    cause: A container's CPU quota ran out, or the hypervisor gave the CPU to other guests.
    try: Raise the quota, run fewer threads, or measure on a machine of your own.

  unbound_threads:
    kind: measurement
    title: Unbound threads can migrate between CPUs
    when: >
      threads > 1 and either(cpus_of_a_thread > 1, 1)
      and (either(moves_per_second >= 10 and migrations_count >= 5 * threads, 0) or either(groups > processes and cpus_of_a_thread > 1 and cpus_of_a_thread >= team, 0))
    # Refilling a core's own caches takes about 0.1 ms, and memory on another node is about a third slower.
    stake: estimate(either(1e-4 * migrations_count / threads, 0) + if(groups > processes, either(memory_wait, 0) / 3, 0))
    least: if(groups > processes, 0, 0.005 * time)
    evidence: [moves_per_second >= 1, cpus_of_a_thread, context_switches]
    cause: A thread that moves leaves its caches and its nearest memory behind, so times vary from run to run.
    try: Bind the threads, with pa-collect --bind{uses_openmp?  or with OMP_PROC_BIND=close OMP_PLACES=cores}.

  unoptimised_build:
    kind: measurement
    title: Built without optimisation
    when: looks_unoptimised
    stake: estimate(own_code - either(miss_wait, 0))
    bound: above_arithmetic
    guess: true
    evidence: [frame_code]
    line: &working [cycle.commit, cycle.load, cycle.store, cycle.exec.int, cycle.exec.fp, cycle.branch, cycle.other]
    covers: [scalar_code, register_spills, dependency_chain, l1_latency, load_waits, instruction_limit, branch_misses, store_forwarding, call_overhead, divisions]
    cause: The hot code keeps its variables in memory, as it does when compiled with -O0 or with no -O at all.
    try: Build with -O2 or -O3, keeping -g, and measure again before you tune anything.

  # Memory and caches

  memory_bandwidth:
    kind: limit
    title: Memory bandwidth is at its limit
    when: memory_is_full
    guess: either(known_bandwidth_used < 70, 1)
    stake: either(miss_wait + either(store_wait, 0), estimate(own_code * min(1, bandwidth_used / 100)))
    bound: above_arithmetic
    evidence: [mem_busy >= 70, core_bandwidth_used >= 70, assumed_bandwidth_used >= 70, mem_throughput, share.cycle.load, share.cycle.store, topdown.backend.memory]
    line: &accesses [cycle.load, cycle.store]
    covers: [cache_bandwidth, cache_latency, l1_latency, load_waits, tlb_misses,
             cache_misses, back_end_stalls, low_ipc, scalar_code, idle_lanes]
    by_place: true
    cause: Memory delivers about as much as it can, or as these cores can draw, so faster arithmetic or prefetching will not help.
    try: "Move fewer bytes: fuse loops over the same arrays, work in blocks that fit the cache, or use smaller types."

  memory_latency:
    fallback: true
    title: Waiting for memory latency
    when: has_spare_bandwidth
    stake: memory_wait
    bound: above_arithmetic
    guess: lacks(known_bandwidth_used) or lacks(cycle.load.mem)
    evidence: [share.cycle.load.mem, share.cycle.load, topdown.backend.memory, mem_busy, core_bandwidth_used, l2_miss_demand >= 15, llc_miss_rate]
    line: &loads [cycle.load]
    covers: [load_waits]
    by_place: true
    cause: Loads go all the way to memory, and too few are under way at once, as when each address comes from the load before.
    try: Keep data that is used together in arrays, visit it in order, prefetch ahead, or work on several lists at once.

  memory_waits:
    fallback: true
    title: Waiting for memory
    when: memory_is_full == 0 and has_spare_bandwidth == 0
    stake: memory_wait
    bound: above_arithmetic
    guess: true
    evidence: [share.cycle.load.mem, share.cycle.load, topdown.backend.memory, mem_throughput, llc_miss_rate]
    line: *loads
    covers: [load_waits]
    by_place: true
    cause: Loads go all the way to memory. What is known of its peak does not say whether bandwidth or latency is the limit.
    try: Reuse data while it is cached, and visit it in order. With --set mem_peak_gbs=N and the traffic counted, the two are told apart.

  missing_prefetch:
    title: Missing prefetch
    # Of a stream that is prefetched in time, only the first few lines are asked for by a load.
    when: has_spare_bandwidth and l2_miss_demand >= 15 and either(wastes_lines == 0, 1) and either(gather_part < 0.5, 1)
    stake: memory_wait
    bound: above_roofline
    guess: lacks(wastes_lines) or lacks(cycle.load.mem)
    evidence: [share.cycle.load.mem, l2_miss_demand, mem_busy, l1d_miss_demand]
    line: *loads
    covers: [memory_latency, load_waits]
    by_place: true
    cause: Memory has bandwidth to spare, but many lines are fetched only when a load needs them. The streams are too short or too many for the prefetcher.
    try: Prefetch the next block in software (a compiler option, or __builtin_prefetch), lengthen the inner loop, or split a loop over many arrays.

  gather_scatter:
    title: Strided or indirect access needs gathers or scatters
    when: gather_part >= 0.5
    # The L1D cache's pipelines can be the limit while the oldest instruction waits for something else.
    # Where the load waits are not split by level, any of them may be L1D's.
    stake: either(max(l1_wait, gather_time), max(load_wait, gather_time), gather_time, l1_wait, load_wait)
    bound: above_arithmetic
    evidence: [gather_share, share.mix.load.gather, share.cycle.load.l1, l1_busy >= 50, share.mix.store.scatter, share.mix.load.stride, share.mix.load.structure,
               share.cycle.load >= 10]
    line: *accesses
    covers: [l1_latency, l1_bandwidth, tlb_misses, load_waits]
    by_place: true
    cause: A gather or scatter takes several accesses to the L1D cache where a contiguous load takes one, so they are most of that cache's work.
    try: "Make the inner loop contiguous: turn an array of structures into a structure of arrays, interchange or fully unroll a strided loop, or declare Fortran pointers CONTIGUOUS."

  strided_access:
    title: Strided or indirect access wastes cache lines
    # With under a tenth of the bandwidth in use, misses come one at a time and latency is the cause.
    when: wastes_lines and either(to_memory >= 0.2, 1) and either(bandwidth_used >= 10, 1)
    stake: either(miss_wait + either(store_wait, 0), miss_time)
    bound: above_arithmetic
    guess: lacks(simd_load_store_rate) or lacks(miss_wait)
    evidence: [share.cycle.load, share.cycle.store, topdown.backend.memory, l1d_miss_rate, llc_miss_rate, l2_miss_rate, l2_dtlb_miss_rate >= 0.1]
    line: *accesses
    covers: [memory_bandwidth, memory_latency, memory_waits, cache_latency, cache_bandwidth, tlb_misses, load_waits, store_waits, cache_misses, back_end_stalls, low_ipc]
    by_place: true
    cause: The code misses far more often than a sweep through an array would, so it uses little of each line that it fetches.
    try: Interchange the loops so that the inner one walks along memory, sort or renumber indirect indices, or pack the fields that are used.

  cache_thrashing:
    title: Cache thrashing or strided access
    when: wastes_lines and to_memory < 0.2 and either(l1d_miss_demand >= 50, 1)
    stake: miss_wait + either(store_wait, 0)
    bound: above_arithmetic
    guess: true
    evidence: [share.cycle.load.l2, share.cycle.load, l1d_miss_rate, l1d_miss_demand, l2_miss_rate, llc_miss_rate]
    line: *accesses
    covers: [cache_latency, cache_bandwidth, tlb_misses, load_waits, store_waits]
    by_place: true
    cause: The data fits an outer cache, but its lines leave L1D before they are used up. Strided access does that, and so do arrays that lie a power of two apart.
    try: Interchange or block the loops, pad the leading dimension by one cache line, or split a loop over many arrays.

  cache_bandwidth:
    kind: limit
    title: L2 cache bandwidth is at its limit
    when: l2_busy >= 70
    stake: cache_wait
    bound: above_arithmetic
    evidence: [l2_busy, share.cycle.load.l2, l2_throughput, l1d_miss_rate]
    line: *loads
    covers: [cache_latency, load_waits]
    cause: The data streams from the L2 cache about as fast as it can.
    try: Work in blocks that fit the L1D cache, or fuse loops, so that each line is used more than once.

  cache_latency:
    fallback: true
    title: Waiting for the outer caches
    stake: cache_wait
    bound: above_arithmetic
    guess: lacks(cycle.load.l2)
    evidence: [share.cycle.load.l2, share.cycle.load.l3, share.cycle.load, l1d_miss_rate, l1d_miss_demand >= 15, llc_miss_rate]
    line: *loads
    covers: [load_waits]
    by_place: true
    cause: The data that the loop reuses is too large for the L1D cache, and is not prefetched into it in time.
    try: Work in smaller blocks, visit the data in order, or prefetch into L1D.

  l1_bandwidth:
    kind: limit
    title: The L1D cache is at its limit
    when: l1_busy >= 80
    stake: l1_wait
    bound: above_roofline
    evidence: [l1_busy, share.cycle.load.l1, simd_load_store_rate]
    line: *accesses
    covers: [l1_latency, load_waits]
    cause: The cache's pipelines are busy nearly all the time.
    try: Keep reused values in registers by unrolling an outer loop, and use vector loads.

  l1_latency:
    title: Waiting for loads that hit the L1D cache
    stake: l1_wait
    bound: above_roofline
    guess: true
    evidence: [share.cycle.load.l1, share.cycle.load, l1d_miss_rate < 5, store_load_interlock >= 5, l1_busy]
    line: *loads
    covers: [load_waits]
    by_place: true
    cause: Each load's address or value comes from the load or store just before it, so nothing hides its latency.
    try: Keep running values in local variables (restrict helps), replace links by arrays, or unroll to overlap iterations.

  tlb_misses:
    title: TLB misses
    stake: estimate(min(cycle_cost * tlb_cycles, either(load_wait + either(store_wait, 0), own_code)))
    bound: above_arithmetic
    evidence: [l2_dtlb_miss_rate >= 0.01, l1_dtlb_miss_rate >= 0.05, share.cycle.load, topdown.backend.memory]
    line: *accesses
    covers: [load_waits, l1_latency, low_ipc, back_end_stalls]
    cause: The loop touches more pages than the CPU keeps addresses for, by long strides or by scattered accesses.
    try: Use large pages (transparent huge pages, or hugetlbfs), and order the loops so that the inner one stays in a page.

  load_waits:
    fallback: true
    title: Waiting for data
    # Where the levels are known, their own rules speak.
    when: lacks(cycle.load.l1)
    stake: load_wait
    bound: above_arithmetic
    guess: true
    evidence: [share.cycle.load, topdown.backend.memory, l1d_miss_rate >= 0.5, llc_miss_rate, mem_throughput]
    line: *loads
    by_place: true
    cause: Loads miss the caches, from strided or indirect access or from sheer volume. What was counted does not tell memory latency from bandwidth.
    try: Walk along memory in the inner loop, and reuse data while it is cached. pa-collect -l detail --exact always, which runs the program several times, tells more.

  store_waits:
    title: Waiting for stores
    stake: store_wait
    bound: above_arithmetic
    evidence: [share.cycle.store, mem_throughput, l1d_miss_rate >= 0.5]
    line: [cycle.store]
    covers: [memory_bandwidth]
    by_place: true
    cause: Stores go to lines that are not in the cache. Each line must be read first, and the store queue fills.
    try: Write in the order of memory, drop needless clearing and copying, and use streaming stores (or zero fill) for arrays that are only written.

  # The core

  scalar_code:
    title: "Scalar code: the SIMD rate is low"
    when: scalar_part >= 0.25
    stake: estimate(core_time * scalar_part * (1 - 1 / lanes))
    bound: above_roofline
    guess: lacks(vector_fp) or lacks(miss_wait)
    evidence: [simd_fp_rate, simd_rate < 25, simd_load_store_rate < 50, fp_peak_ratio, simd_fp_rate_dp <= 75, simd_fp_rate_sp <= 75, ipc, scalar_fp_code]
    line: [scalar_fp_code]
    by_place: true
    cause: The compiler did not vectorise the loop, because of a dependency between iterations, pointers that may overlap, a call, or a nest with work between its loops.
    try: Read the compiler's vectorisation report. Make an independent loop the inner one, split the nest, and add restrict or omp simd; build with -O3 for this CPU.

  idle_lanes:
    title: Idle vector lanes
    when: is_fp_code and fp_active_lanes < 75
    stake: estimate((commit + fp_wait) * (1 - fp_active_lanes / 100))
    bound: above_roofline
    evidence: [fp_active_lanes, simd_rate, fp_peak_ratio]
    line: [cycle.commit, cycle.exec.fp]
    cause: Few lanes of each vector are active, because the inner loop is short or a condition masks them off.
    try: Make a longer loop the inner one, collapse short loops into one, or move the condition out of the loop.

  dependency_chain:
    title: "Operation waits: a dependency chain"
    when: fp_is_full == 0
    # No order of the instructions gives back the time in which the busiest pipeline works.
    stake: min(operation_wait, own_code - percent * either(max(pipeline.fp_a, pipeline.fp_b), 0))
    bound: above_roofline
    guess: lacks(cycle.exec)
    evidence: [share.cycle.exec.fp, share.cycle.exec.int, share.cycle.exec, topdown.backend.core, ipc < 2, pipeline.fp_a < 50]
    line: [cycle.exec.int, cycle.exec.fp]
    by_place: true
    cause: Each operation waits for the result of the one before, and the core finds no independent work to do meanwhile.
    try: Use several partial sums, and unroll or interleave independent iterations. Split a very long loop body, so that the compiler can overlap its iterations.

  divisions:
    title: Operation waits for divisions and roots
    stake: min(operation_wait, sampled_percent * in_divisions)
    bound: above_roofline
    evidence: [share.cycle.exec, in_divisions]
    line: [in_divisions]
    covers: [dependency_chain]
    by_place: true
    cause: A division or square root takes 10 to 40 cycles, and those that depend on it wait.
    try: Multiply by a reciprocal that is computed once, make the divisor a constant, or interleave independent chains.

  register_spills:
    title: Register spills
    when: either(spills >= 0.1 * instructions, spill_code >= 20 and looks_unoptimised == 0)
    stake: estimate(either(commit * spills / instructions + either(l1_wait, 0) * min(1, spills / load_stores), core_time * spill_code / 100))
    bound: above_roofline
    guess: lacks(spills)
    evidence: [share.mix.load.fill, share.mix.store.spill, share.cycle.load.l1, spill_code]
    line: [spill_code]
    covers: [l1_latency]
    by_place: true
    cause: The loop needs more values at once than there are registers, so it stores them and loads them again.
    try: Split the loop into smaller ones (loop fission), or unroll it less.

  branch_misses:
    title: Mispredicted branches
    stake: branch_wait
    bound: above_roofline
    evidence: [share.cycle.branch, topdown.bad_speculation, branch_miss_rate >= 1, share.cycle.fetch]
    line: [cycle.branch]
    guess: lacks(cycle.branch) and lacks(topdown.bad_speculation) and lacks(CPU_CYCLES)
    covers: [low_ipc]
    by_place: true
    cause: A branch depends on data with no pattern, and each wrong guess throws away about 15 cycles of work.
    try: Replace the branch by arithmetic, a conditional move or a mask; or sort the data, so that like cases come together.

  instruction_fetch:
    title: Waiting for instruction fetch
    # An L1I miss costs about 40 cycles.
    stake: either(max(0, front_end_wait - refill_wait), estimate(min(own_code / 2, 0.4 * cycle_cost * instructions * require(lacks(commit), l1i_miss_rate))))
    bound: above_roofline
    # Slots stay empty after every taken branch, so a tenth of them is normal.
    least: if(either(cycle.fetch >= 0.1 * mean_work, 0), 0.1, 0.2) * max(longest_work, 0.2 * elapsed)
    guess: either(l1i_miss_rate < 0.25, 1)
    evidence: [share.cycle.fetch, topdown.frontend, stall.frontend, l1i_miss_rate >= 0.25]
    covers: [low_ipc]
    cause: The hot code is too large for the instruction cache, or jumps about too much to be fetched in time.
    try: Unroll and inline less, split a very long loop, or build with profile-guided optimisation.

  math_library:
    title: Time in the math library
    stake: sampled_percent * in_math
    bound: above_roofline
    evidence: [in_math]
    line: [in_math]
    covers: [scalar_code, dependency_chain, divisions]
    cause: The loop calls functions such as exp, pow or sin, often one element at a time.
    try: Move calls out of the loop, replace pow by multiplications, or let the compiler use a vector math library.

  allocation:
    title: Time in malloc and free
    stake: sampled_percent * in_allocator
    bound: above_arithmetic
    evidence: [in_allocator, page_faults]
    line: [in_allocator]
    cause: Memory is allocated and freed inside a hot loop.
    try: Allocate once outside the loop and reuse the memory.

  # A finding with no formula is only of places.
  call_overhead:
    title: Calls of a small function
    by_place: true

  store_forwarding:
    title: A chain through memory
    by_place: true

  library_call:
    title: Time in a library call
    by_place: true

  fp_limit:
    kind: limit
    title: The floating-point units are near their peak
    when: fp_is_full
    evidence: [fp_peak_ratio, fp_peak_ratio_dp, mflops, simd_fp_rate]
    line: *working
    cause: The code is well tuned. Even the best matrix products reach only about 90% of the peak.
    try: Only fewer operations, lower precision or more cores will help.

  instruction_limit:
    fallback: true
    kind: limit
    title: The core runs instructions at its full pace
    when: >
      fp_is_full == 0 and own_code >= 0.5 * (elapsed - queued - taken_away)
      and either(topdown.retiring >= 70, commit >= 0.8 * own_code and either(ipc >= 2, 1), ipc >= 3.5)
    # Scalar code keeps that pace too, and is no limit of the hardware.
    guess: lacks(simd_rate) and lacks(vector_fp)
    evidence: [share.cycle.commit, topdown.retiring, ipc, simd_rate]
    line: [cycle.commit]
    cause: Hardly anything stalls, so the time follows from the number of instructions.
    try: "Only fewer instructions will help: a better algorithm, wider vectors or more cores."

  # Inputs with few events

  memory_traffic:
    fallback: true
    title: Heavy memory traffic
    when: has_counts_only and bandwidth_used >= 40 and memory_is_full == 0 and ipc < 1
    stake: estimate(own_code * (1 - ipc / 2))
    bound: above_arithmetic
    guess: true
    evidence: [mem_throughput, mem_busy >= 40, core_bandwidth_used >= 40, assumed_bandwidth_used >= 40, ipc]
    covers: [cache_misses, back_end_stalls, low_ipc]
    cause: The core completes little while it draws much from memory, so it probably waits for that.
    try: "Move fewer bytes: fuse loops over the same arrays, work in blocks that fit the cache, or use smaller types."

  cache_misses:
    fallback: true
    title: Cache misses
    when: has_counts_only
    stake: miss_time
    bound: above_arithmetic
    guess: true
    evidence: [llc_miss_rate, llc_miss_ratio >= 10, cache_miss_ratio >= 10, llc_misses, l1d_miss_rate, ipc]
    covers: [back_end_stalls, low_ipc]
    cause: Many loads miss the caches. The stake takes each miss at its full latency, though misses may overlap.
    try: Walk along memory in the inner loop, and reuse data while it is cached. Count stall events to be sure.

  back_end_stalls:
    fallback: true
    title: The core stalls on data or results
    # Even tuned code leaves a third of a wide core's slots empty.
    when: lacks(load_wait) or lacks(operation_wait)
    stake: require(back_end_wait >= 0.4 * own_code, back_end_wait - either(load_wait, 0) - either(operation_wait, 0))
    bound: above_arithmetic
    guess: true
    evidence: [topdown.backend, stall.backend, ipc < 2, l1d_miss_rate]
    covers: [low_ipc]
    cause: Instructions wait for loads or for each other's results. What was counted does not say which.
    try: Count the next level of stall events, or run the program under pa-collect.

  low_ipc:
    fallback: true
    title: Few instructions complete in each cycle
    when: ipc < 0.7 and has_counts_only
    # Code that does not stall completes two or more a cycle on any current core.
    stake: estimate(own_code * (1 - ipc / 2))
    bound: above_arithmetic
    guess: true
    evidence: [ipc, branch_miss_rate, l1d_miss_rate]
    cause: The core stalls most of the time, most often for memory. What was counted does not say why.
    try: Count stall and cache events, or run the program under pa-collect.

  # Threads and processes

  serial_time:
    title: Serial time
    when: main_excess >= uneven_threads / 2 and either(runs_alone, team > 2 or either(cycle.idle >= uneven_threads / 2, 0))
    stake: main_excess
    bound: min(main_work - other_work, room_on_cpus)
    evidence: [main_work, other_work, share.cycle.sync, share.cycle.idle, load_balance]
    line: *working
    covers: [thread_imbalance, serial_or_uneven]
    blames: busiest_thread
    saves: 0.95 * main_excess
    cause: The main thread works alone{lone? , in {lone},} while the others wait or do not exist.
    try: Make that part parallel or shorter; more threads will not help it.

  serial_or_uneven:
    fallback: true
    title: Serial time or load imbalance
    # Of two threads, the main one may do more for either reason.
    when: team <= 2 and main_excess >= uneven_threads / 2
    stake: main_excess
    bound: min(main_work - other_work, room_on_cpus)
    guess: true
    evidence: [load_balance, main_work, other_work, share.cycle.sync]
    line: *working
    covers: [thread_imbalance]
    blames: busiest_thread
    saves: 0.95 * main_excess
    cause: The main thread does more than the other. It runs serial code, or gets the larger part of a parallel loop.
    try: Make the serial part parallel, or deal the work out in small pieces{uses_openmp? , with schedule(static,1) or schedule(dynamic)}.

  thread_imbalance:
    title: Load imbalance between threads
    stake: uneven_threads
    evidence: [load_balance, instruction_balance, share.cycle.sync, share.cycle.idle]
    line: *working
    blames: busiest_thread
    saves: 0.95 * uneven_threads
    cause: Some threads have more to do, and the others wait for them. If their instructions are even, the slow ones have slower data or cores.
    try: Deal the work out in small pieces{uses_openmp? , with schedule(static,1) or schedule(dynamic), or collapse loops to have more of them}. The Load balance sheet names the slowest.

  uneven_counts:
    title: Load imbalance
    when: lacks(uneven)
    # A thread that spins adds instructions and cycles, but no FP operations.
    stake: estimate(longest_work * (1 - either(fp_balance / 100, min(instruction_balance / 100, mean_work / longest_work))))
    guess: true
    evidence: [fp_balance, instruction_balance < 95, cpus_used]
    cause: Some threads do more FP operations, run for longer, or run more instructions. Only the first tells work from spinning.
    try: Run the program under pa-collect, which times the waits. Then share the work evenly, or make serial code parallel.

  rank_imbalance:
    title: Load imbalance between processes
    stake: uneven_ranks
    evidence: [process_load_balance, process_instruction_balance < 95, share.cycle.sync, parallel_efficiency]
    line: *working
    blames: busiest_thread
    saves: 0.8 * uneven_ranks
    cause: Some ranks have more to do, and the others wait for them, usually inside MPI calls.
    try: Divide the problem by cost and not by size, and share out what one rank does alone. The Load balance sheet names the slowest.

  mpi_waits:
    title: Waiting in MPI
    stake: time * (1 - mpi_communication_efficiency / 100)
    evidence: [mpi_communication_efficiency, mpi_wait_time, mpi_wait_calls]
    covers: [barrier_waits]
    blames: waits
    cause: Even the busiest rank spends this long in MPI, on transfers, on start-up, or on ranks that take turns to be late.
    try: Send fewer and larger messages, overlap them with work, and drop needless collectives. The Waits sheet ranks the routines.

  lock_waits:
    title: Waiting for locks
    # An idle pool's threads wait on a condition too, and that is imbalance.
    stake: min(lock_wait_time / threads, common_wait, room_on_cpus)
    bound: min(above_arithmetic + cycle.sync, room_on_cpus)
    evidence: [lock_wait_time, lock_wait_calls, share.cycle.sync]
    covers: [barrier_waits, atomics]
    blames: waits
    saves: require(queued + taken_away < 0.2 * elapsed, min(lock_wait_time / threads, common_wait, room_on_cpus))
    cause: Threads queue for a lock or a critical section, so that part runs on one at a time.
    try: Give each thread its own copy and combine them at the end (a reduction), or hold the lock for less of the work.

  atomics:
    title: Synchronisation by atomics and fences
    stake: min(common_wait, sampled_percent / stretch * in_atomics)
    bound: above_arithmetic + cycle.sync
    evidence: [share.cycle.sync, in_atomics]
    line: [in_atomics]
    covers: [barrier_waits]
    saves: 0.9 * min(common_wait, sampled_percent / stretch * in_atomics)
    cause: Each takes tens of cycles, and hundreds when threads share the cache line, even through different variables (false sharing).
    try: Add up in a private variable and publish it once, and keep each thread's data on a cache line of its own.

  false_sharing:
    title: False sharing
    by_place: true
    covers: [atomics, barrier_waits]

  barrier_waits:
    fallback: true
    title: Waiting at barriers and other synchronisation
    # A thread that has lost its CPU makes the others wait too.
    # A lone thread that sleeps, as while MPI starts, is at no barrier.
    when: queued + taken_away < 0.1 * time and either(team * processes > 1 or time - cpu_time < queued + taken_away + common_wait / 2, 1)
    stake: common_wait
    guess: either(barrier_wait_time / threads < common_wait / 2, 1)
    evidence: [share.cycle.sync, barrier_wait_time > 0, barrier_wait_calls > 0, communication_efficiency]
    blames: waits
    cause: Every thread waits, the busiest too. The parallel pieces are very short, another thread is last each time, or a free lock is taken very often.
    try: Make the parallel loops fewer and larger, drop barriers that are not needed{uses_openmp?  (nowait)}, and lock once for many updates.

  # The operating system

  page_faults:
    title: Kernel time for page faults
    # A fault that clears a small page takes 1 to 4 microseconds, the most in a virtual machine.
    when: 4e-6 * page_faults >= kernel_time / 2
    stake: kernel
    bound: kernel + above_arithmetic
    least: &kernel_least max(0.03, 0.1 * max(0.2 * elapsed, elapsed - queued - taken_away))
    evidence: [share.cycle.kernel, page_faults]
    covers: [kernel_time]
    blames: page_faults
    # The first touch stays. The code also waits less for pages that it has had before.
    saves: require(faulted_again >= 0.6, faulted_again * (kernel + min(0.3 * kernel, 0.4 * own_code)))
    cause: The program touches much fresh memory, and the kernel must map and clear each page.
    try: Allocate once and reuse the memory, or have malloc keep it (MALLOC_TRIM_THRESHOLD_ and MALLOC_MMAP_THRESHOLD_ of 1000000000). If it is all new, use large pages.

  blocking:
    title: Kernel time for threads that block
    # Going to sleep and being woken takes 5 to 25 microseconds. pa-collect times the waits themselves.
    when: spinning_unseen and 25e-6 * context_switches >= kernel_time / 2
    stake: kernel
    bound: kernel + above_arithmetic
    least: *kernel_least
    guess: true
    evidence: [share.cycle.kernel, context_switches]
    covers: [kernel_time]
    cause: Threads go to sleep and are woken very often, as when they fight for a lock or hand each other small pieces of work.
    try: Hold locks for less of the work, give each thread its own data, or hand over more at once. pa-collect names the waits.

  kernel_time:
    fallback: true
    title: Time in the kernel
    stake: kernel
    bound: kernel + above_arithmetic
    # The kernel accounts in ticks of up to 10 ms.
    least: *kernel_least
    evidence: [share.cycle.kernel, context_switches, page_faults]
    blames: system_calls
    cause: The program makes many system calls, such as small reads and writes.
    try: Count them with strace -c, and buffer or batch the most frequent.

  sleep_or_io:
    title: Asleep or waiting for I/O
    # Only what the busiest thread loses as well.
    stake: min(either(cycle.off_cpu.other, cycle.off_cpu), time - longest_work, either(require(is_staggered, least_gap), time))
    guess: lacks(cycle.off_cpu.other)
    evidence: [share.cycle.off_cpu.other, share.cycle.off_cpu, cpus_used, context_switches]
    blames: sleep
    cause: The threads are off their CPUs, waiting for files, the network, a timer, a device or another program.
    try: Read and write in larger pieces or less often, or overlap the waits with work.

  outside_user_code:
    title: Time in the kernel, or asleep
    stake: min(cycle.kernel_or_off_cpu, time - longest_work, either(least_gap, time))
    guess: true
    evidence: [share.cycle.kernel_or_off_cpu, cpus_used]
    cause: The tool counted user code only, and even the busiest thread spent this long outside it, on page faults, system calls, I/O or sleep.
    try: Reuse memory instead of allocating it anew, and batch small reads and writes. pa-collect tells these causes apart.
