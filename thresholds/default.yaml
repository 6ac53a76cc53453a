format: cyclebook-thresholds 1
extends: findings
# A value past its limit is pink. The busy rates are Fujitsu's reference values; the others are derived as each says.

# Under a millisecond, start-up and the timer's steps decide every ratio.
when: either(time, cpu_time, CPU_CYCLES / 3e9, given(topdown.backend, 1), given(topdown.frontend, 1)) >= 0.001

rules:
  l1_busy:
    above: 80
    why: Fujitsu's reference value. The L1D cache is at its limit, so only fewer or wider accesses will help.
  l2_busy:
    above: 80
    why: Fujitsu's reference value. The L2 cache is at its limit, so keep more of the data in L1D.
  mem_busy:
    above: 90
    why: Fujitsu's reference value. Memory is at its limit, so only moving fewer bytes will help.

  fp_peak_ratio:
    above: 400
    why: More than even half precision can reach, so a count is wrong, or the model's peak is.

  # Removing a band that has the share s makes the code at most 1 / (1 - s) times faster.
  share.cycle.load:
    above: 25
    why: Waiting for data. Without a band of 25% the code would run a third faster; a smaller one is usual in tuned code.
  share.cycle.exec:
    above: 25
    why: Waiting for results, as in dependent operations. Without a band of 25% the code would run a third faster.
  share.cycle.store:
    above: 10
    why: Stores wait for lines that are not in the cache. Tuned code has almost none, and removing 10% gains 11%.
  share.cycle.branch:
    above: 10
    why: Branches resolve late. Tuned loops have almost none of this, and removing 10% gains 11%.
  share.cycle.fetch:
    above: 10
    why: Instructions arrive late, from cache misses or mispredictions. Loops have almost none, and removing 10% gains 11%.
  share.cycle.sync:
    above: 10
    when: either(max_of_job(share.cycle.off_cpu.throttled), 0) + either(max_of_job(share.cycle.off_cpu.steal), 0) < 5
    why: Threads wait for each other. At 10%, one core in ten does nothing. Not judged while the machine itself holds threads back.
  share.cycle.kernel:
    above: 10
    when: cpu_time >= 0.1
    why: System calls and page faults. The kernel accounts in ticks of up to 10 ms, so a shorter thread proves nothing.
  share.cycle.off_cpu:
    above: 10
    when: off_cpu_time >= 0.01
    unless: &timer_alone is_staggered and least_gap < 0.1 * time
    why: Threads sleep, do I/O or wait for a CPU. At 10%, one core in ten does nothing.
  share.cycle.kernel_or_off_cpu:
    above: 10
    when: time >= 0.1
    unless: *timer_alone
    why: Page faults, system calls, I/O or sleep, which a count of user code cannot tell apart. At 10%, removing it gains 11%.
  share.cycle.off_cpu.steal:
    above: 5
    when: steal_time >= 0.02
    why: The machine's loss, not the program's. Other guests take the CPU, so times here are unsteady.
  share.cycle.off_cpu.throttled:
    above: 5
    when: throttled_time >= 0.02
    why: The machine's loss, not the program's. Raise the cgroup's CPU quota, or run no more threads than it allows.

  l1d_miss_rate:
    above: 100 * element_bytes / line_bytes
    when: l1d_misses >= 10000 and either(share.cycle.load, 100) >= 10
    unless: l1d_miss_rate <= 1.05 * once_a_line_rate
    why: A sweep that reuses nothing misses once a line, which for vectors is more often than this limit. More than that means strides or thrashing.
  l2_miss_rate:
    above: 100 * element_bytes / line_bytes
    when: l2_misses >= 10000 and either(share.cycle.load, 100) >= 10
    unless: l2_miss_rate <= 1.05 * once_a_line_rate
    why: A sweep from memory misses once a line, which for vectors is more often than this limit. More than that means strides or thrashing.
  l1d_miss_demand:
    above: 50
    when: l1d_misses >= 10000 and either(share.cycle.load.l2, share.cycle.load, 0) >= 10
    why: Most lines were not prefetched, and the thread waits for them.
  l2_miss_demand:
    above: 50
    when: l2_misses >= 10000 and either(share.cycle.load.mem, share.cycle.load, 0) >= 10
    why: Most lines were not prefetched, so each pays the whole latency of memory.
  l1i_miss_rate:
    above: 0.25
    when: instructions >= 1e6
    why: A miss costs about 40 cycles, so this rate adds a tenth of a cycle to each instruction.
  l1_dtlb_miss_rate:
    above: 1
    when: load_stores >= 1e6
    why: A miss costs about 10 cycles, so this rate adds a tenth of a cycle to each access.
  l2_dtlb_miss_rate:
    above: 100 * element_bytes / 4096
    when: load_stores >= 1e6
    unless: l2_dtlb_miss_rate <= 1.05 * once_a_line_rate * line_bytes / 4096
    why: A sweep over the smallest pages, of 4 KiB, misses once a page. More means long strides; try large pages.
  branch_miss_rate:
    above: 5
    when: mix.branch >= 1e5 and mix.branch >= 0.05 * instructions
    # A real predictor does better than the simulated one, so the samples must bear that out.
    unless: has(SIM_BRANCH_MISSES) and share.cycle.branch < 5
    why: A miss costs about 15 cycles, so this rate adds most of a cycle to each branch.

  simd_rate:
    below: 25
    when: fp_ops >= 1e6 and fp_ops >= 0.1 * instructions
    why: In a vectorised loop the arithmetic and the accesses are SIMD, and they are well over a quarter of its instructions.
  simd_fp_rate:
    below: 75
    when: fp_ops >= 1e6 and fp_ops >= 0.1 * instructions
    why: A scalar instruction takes a whole vector's slot. With a quarter of them scalar, about a quarter of the peak is lost.
  simd_load_store_rate:
    below: 50
    when: fp_ops >= 1e6 and fp_ops >= 0.1 * instructions and load_stores >= 0.1 * instructions
    why: Most accesses of this floating-point code move one element, where they could move a vector.
  fp_active_lanes:
    below: 75
    when: fp_ops >= 1e6 and fp_ops >= 0.1 * instructions
    why: A quarter of each vector does nothing, as in short loops or under masks.

  load_balance:
    below: 90
    when: max_of_threads(cpu_time) >= 0.01
    why: At 90%, an even spread of the work would save a tenth of the time.
  instruction_balance:
    below: 80
    when: max_of_threads(instructions) >= 1e6
    unless: &fp_is_even fp_balance >= 90
    why: The work is shared unevenly. Instructions differ in cost, so the limit is looser than for time.
  process_load_balance:
    below: 90
    when: max_of_processes(busy_time) >= 0.01
    why: At 90%, an even spread of the work over the processes would save a tenth of the time.
  process_instruction_balance:
    below: 80
    when: max_of_processes(instructions) >= 1e6
    unless: *fp_is_even
    why: The work is shared unevenly between processes. Instructions differ in cost, so the limit is looser than for time.

  marker_share:
    above: 5
    always: true
    why: The region is too short to trust. Measuring it takes this much of its time; mark the loop around it instead.
