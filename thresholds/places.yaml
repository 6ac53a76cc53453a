format: cyclebook-thresholds 1
# What is wrong with a loop, a function or a call of a library: see docs/customising.md.
# A place gets the first entry that holds. Cycles and bytes are those of one iteration of the machine code.
# findings.yaml extends this file, and has the ids and the terms about a whole region.
#
# A place is a loop without its inner loops, the rest of a function, or one call of a library. A small function belongs to
# the loop that calls it. Your own entries under `places` are tried before these. An entry has:
#   finding     the id that it is reported under; with none, such a place gets no finding
#   when        a formula of the figures below; title, guess and evidence are as for a finding
#   speedup     of the place after the cure, from which the forecast comes; leave it out for no forecast
#   spread      the factor by which that speed-up may be off, either way; the default is 2
#   share       the percent of the place's time that is at stake
#   blames      picks the line and the array: any, access, strided, irregular, store, shared, division, branch or call
#   cause, try  words, which may quote any figure as {place.stride}, and {place}, {array}, {outer}, {callee} and the
#               compiler's {remark}. {NAME? words} appears only where NAME has a value other than 0
#
# The figures, each after "place.":
#   what it is       is_loop, is_innermost, has_outer_loop, is_library_call; size and callee_size, in instructions; callee_calls
#   its time         seconds, longest_thread, threads, share, samples; cycle.*, its bands in percent
#   as for loops     iterations, trip_count, footprint; in an iteration, cycles, throughput_cycles, l1d_misses, l2_misses
#   in an iteration  instructions, fp_instructions, fp_ops, fp_divisions, int_divisions, repeated_divisions (by the
#                    same number again), branches, calls, indirect_calls, stores,
#                    stack_accesses; KIND_accesses and KIND_stores for fixed, sequential, strided and irregular
#   vectors          vector_share, the percent of its work that is SIMD; vector_bits; element_bytes of its scalar accesses
#   chains           chain_cycles, of the longest from one iteration to the next; has_reduction, has_recurrence,
#                    has_memory_chain, has_pointer_chain; blocked_loads, which span several recent stores
#   percent of time  on_sequential, on_strided, on_irregular, on_chased, on_divisions, on_atomics, on_false_sharing,
#                    on_true_sharing, in_callees
#   accesses         of the strided one with most time, stride, stride_alignment, used_bytes of a line, is_column and
#                    strided_span; of the irregular one, is_indirect, irregular_span and touched_bytes, the lines in use
#   streams          streams, the arrays that it walks; stream_bytes and written_bytes, their traffic in an iteration;
#                    lines_in_set, the most of their lines in one L1D set; sharers, the other loops over them;
#                    sequential_span, of the largest that it walks in order

every_finding:
  place_time: here.time
  # Counters can see what samples cannot, such as misses of the TLB.
  by_place: lacks(CPU_CYCLES)

terms:
  # Threads that follow one another are each short, but only so many run at once.
  here.time: max(place.longest_thread, either(place.seconds / processes / usable_cpus, 0))
  # A little time that the machine took is left in, so that the share agrees with the stake.
  here.share: {formula: "min(100, 100 * here.time / if(time_alone < 0.85 * elapsed, time_alone, elapsed))", title: Share of the time, unit: "%"}
  here.memory: {formula: place.cycle.load + place.cycle.store, title: Waiting for loads and stores, unit: "%"}
  here.core: place.cycle.commit + place.cycle.exec.int + place.cycle.exec.fp
  here.issue: {formula: "either(place.throughput_cycles, max(1, place.instructions / 4))", title: Least cycles for its instructions}
  # Where no count tells, commit is the part of the time that its instructions need.
  here.cycles: {formula: "either(place.cycles, require(place.is_loop, 100 * here.issue / max(2, place.cycle.commit)))", title: Cycles an iteration}
  here.chain: either(place.chain_cycles, 0)
  here.least: {formula: "max(here.issue, here.chain)", title: Least possible}
  here.slowness: either(here.cycles / here.least, 100 / max(2, here.core))
  here.is_chained: here.chain >= 1.4 * here.issue and either(place.cycles <= 2.5 * here.chain and place.cycles >= 0.75 * here.chain, 1)
  here.element: either(place.element_bytes, 8)
  here.lanes: {formula: "either(widest_vector_bytes, 32) / max(1, here.element)", title: Elements in a vector}
  here.is_scalar: place.vector_share < 25
  here.trips: {formula: "either(place.strided_span / place.stride, place.trip_count)", title: Iterations each time}

  # The caches. A program has about half of the last level to itself.
  machine.l1_bytes: either(measured_l1_bytes, 32768)
  machine.l2_bytes: either(measured_l2_bytes, 1048576)
  machine.l3_bytes: either(measured_l3_bytes, 16777216) / 2
  machine.gbs: either(measured_stream_gbs, measured_mem_gbs, 12)
  machine.ghz: either(clock, 3)
  # A loop that works in blocks goes over much data, but seldom misses.
  here.lines: max(place.stream_bytes / line_bytes, 0.001)
  here.footprint: >
    min(either(place.footprint, 1e9 * (here.memory >= 30)),
    either(require(place.l1d_misses < here.lines / 4, machine.l1_bytes), require(place.l2_misses < here.lines / 4 and place.strided_accesses == 0, machine.l2_bytes), 1e15))
  here.level_gbs: >
    if(here.footprint <= machine.l1_bytes, 64 * machine.ghz, if(here.footprint <= machine.l2_bytes, either(measured_l2_gbs, 80),
    if(here.footprint <= machine.l3_bytes, either(measured_l3_gbs, 40), machine.gbs)))
  here.traffic: place.stream_bytes + place.written_bytes
  # Between caches, lines go back while others come.
  here.moving_cycles: if(here.footprint > machine.l3_bytes, here.traffic, place.stream_bytes) * machine.ghz / here.level_gbs
  here.traffic_cycles: either(min(here.moving_cycles, place.cycles), here.moving_cycles)
  here.gbs: {formula: here.traffic * machine.ghz / here.cycles, title: Streamed by a thread, unit: GB/s}
  here.level_peak: {formula: here.level_gbs, title: A core's measured bandwidth, unit: GB/s}
  here.line_use: min(1, here.element_used / min(place.stride, line_bytes))
  here.skips: >
    place.strided_accesses > 0 and place.on_strided >= place.on_irregular
    and ((here.memory >= 30 and place.on_strided >= place.on_sequential / 3)
    or (place.has_reduction and place.is_column and here.footprint > machine.l2_bytes and here.cycles >= 2 * here.issue))
  # Such a stride reaches at most 4 of L1D's 64 sets.
  here.is_aligned: either(place.stride_alignment >= 1024, 0)
  here.walks_columns: here.skips and place.is_innermost and place.used_bytes < line_bytes
  # What it walks in order must be a matrix too: with a vector, the loops can be swapped.
  here.is_transposing: >
    (place.sequential_stores > 0 or (place.strided_stores > 0 and place.sequential_accesses > 0))
    and either(place.sequential_span >= place.strided_span / 32, 1)
  here.extra_misses: either(place.l1d_misses > 0.5 + 4 * place.stream_bytes / line_bytes and place.irregular_accesses == 0, 0)
  here.is_scattered: here.memory >= 30 and place.on_irregular >= 15 and place.on_irregular >= place.on_sequential / 2
  here.scattered_bytes: either(place.irregular_span, place.footprint, 1e9)
  here.element_used: {formula: "min(place.used_bytes, if(here.is_scalar, here.element, line_bytes))", unit: B}
  here.packed_bytes: here.footprint * place.used_bytes / place.stride
  here.packed_cycles: >
    place.used_bytes / min(place.stride, max(line_bytes, place.used_bytes)) * machine.ghz
    * if(here.packed_bytes <= machine.l3_bytes, place.stream_bytes / either(measured_l3_gbs, 40), here.traffic / machine.gbs)
  # Once its accesses are in order, it is vectorised or no longer gathers, and any chain runs along the outer loop.
  here.ordered_issue: here.issue / if(place.vector_share >= 90 and place.used_bytes >= 32, 1, 3)
  # In blocks, each element is still moved on its own.
  here.blocked_cycles: max(2 * here.issue, 3 * place.strided_accesses + here.traffic_cycles * here.line_use)
  here.is_streaming: >
    place.is_innermost and place.streams > 0 and here.memory >= 35 and place.on_sequential >= place.on_irregular + place.on_strided
    and here.traffic_cycles >= 0.6 * here.least and here.cycles >= 1.2 * here.issue
  # A branch that is predicted leaves its samples too, but the loop then runs near its least time.
  here.mispredicts: place.cycle.branch >= 25 and either(place.cycles >= here.least + 3 and place.cycles >= 1.6 * here.least + 4 * place.calls, 1)
  # A division that is pipelined takes about 4 cycles, and one of integers 7.
  here.divides: place.on_divisions >= 25 or 4 * place.fp_divisions + 7 * place.int_divisions >= max(1.3 * here.issue, 0.5 * here.cycles)
  here.could_vectorise: >
    place.is_innermost and here.is_scalar and place.calls < 0.1 and place.has_recurrence + place.has_pointer_chain + place.has_memory_chain == 0
    and has(place.chain_cycles) and place.irregular_accesses + place.strided_accesses <= place.sequential_accesses / 4
    and place.sequential_accesses + place.fp_instructions > 0 and place.int_divisions == 0 and either(place.trip_count >= 12, 1)
  # Narrow integers are mostly widened for the arithmetic. Half of the waits for memory stay.
  here.vector_yield: min(10, 0.85 * here.lanes)
  here.vector_gain: here.cycles / max(min(here.cycles, 2 * here.least) / here.vector_yield + here.cycles * here.memory / 200, here.traffic_cycles)
  here.unrolling: max(1, either(place.stream_bytes / place.streams / here.element, 1))
  here.is_long: place.instructions > 200 * if(place.stack_accesses < 0.3 * place.instructions, here.unrolling, 1)
  here.divisions: place.fp_divisions + place.int_divisions
  # A multiplication by an integer's reciprocal takes several instructions.
  here.undivided: >
    max(here.issue * if(place.int_divisions > 0, 1.7, 0.8), here.traffic_cycles,
    here.cycles * (1 - place.repeated_divisions / here.divisions),
    here.chain - 9 * place.repeated_divisions)
  here.hit_cycles: 4.2
  here.line_cycles: line_bytes * machine.ghz / here.level_gbs
  here.reloads: place.fixed_accesses - place.fixed_stores >= 1 and place.sequential_stores > 0 and place.fp_instructions == 0
  here.has_branches: place.branches >= 1.5
  here.calls_directly: place.indirect_calls == 0
  # The second TLB has 1,500 to 3,000 entries.
  machine.tlb_reach: {formula: 2048 * 4096, title: Reach of the TLB, unit: B}
  here.has_small_pages: huge_page_bytes < here.scattered_bytes / 2
  # Its lines stay in the caches, and only its pages are too many.
  here.is_sparse: either(place.touched_bytes > 1024 * line_bytes and place.touched_bytes < min(machine.l3_bytes / 2, place.irregular_span / 8), 0)
  # Page tables take a 512th of the data, and so outgrow L2. Indices and pointers have better cures until then.
  here.has_far_tables: place.has_pointer_chain == 0 and place.on_chased < 20 and place.irregular_span >= if(place.is_indirect, 450, 200) * machine.l2_bytes
  here.outruns_tlb: here.has_small_pages and either(place.irregular_span > 2 * machine.tlb_reach and (here.is_sparse or here.has_far_tables), 0)
  here.in_copy: {function: 'mem(cpy|move|set)|bzero|bcopy'}
  here.in_clock: {function: 'clock_gettime|gettimeofday|^(__)?(time|clock)$|omp_get_wtime|MPI_Wtime|_clock::now|cpu_time|system_clock'}
  here.in_runtime: {object: '/lib([gi]?omp|mpi|open-pal|uc[pst]|fabric|paregion|pa-?wait)[^/]*$'}

places:
  # Calls of libraries

  waiting:
    when: place.is_library_call and (place.cycle.sync >= 50 or here.in_runtime) and here.in_clock == 0

  math_call:
    finding: math_library
    when: place.is_library_call and in_math
    speedup: 6
    spread: 3
    evidence: [here.share]
    cause: "{place} of {callee} takes {here.share} of the time, one element at a time."
    try: Move it out of the loop or keep its results, replace pow by multiplications, or let the compiler use a vector math library (-O3 -ffast-math).

  allocator_call:
    finding: allocation
    when: place.is_library_call and in_allocator
    speedup: 20
    spread: 3
    evidence: [here.share, page_faults]
    cause: "{place} of {callee} takes {here.share} of the time. Memory is allocated and freed inside a hot loop."
    try: Allocate once outside the loop and reuse the memory, or keep small objects on the stack.

  copy_call:
    finding: library_call
    title: Time in copying and clearing
    when: place.is_library_call and here.in_copy
    evidence: [here.share]
    cause: "{place} of {callee} takes {here.share} of the time."
    try: "Copy or clear less: swap pointers, work in place, or touch only the part that changed."

  clock_call:
    finding: library_call
    title: Time in reading the clock
    when: place.is_library_call and here.in_clock
    evidence: [here.share]
    cause: "{place} of {callee} takes {here.share} of the time."
    try: Read the clock less often, as once in a thousand iterations.

  other_call:
    finding: library_call
    when: place.is_library_call
    evidence: [here.share]
    cause: "{place} of {callee} takes {here.share} of the time."
    try: Call it less often or with less data, or use a faster library. If the library is yours, build it with -g to have its loops judged.

  # Threads

  false_sharing:
    finding: false_sharing
    when: place.on_false_sharing >= 8 and place.on_false_sharing >= place.on_true_sharing and (either(here.cycles >= 1.3 * here.issue, 1) or place.on_atomics >= 15)
    speedup: if(place.on_atomics >= 15, 6, max(1.5, min(7, either(here.cycles / here.issue / 1.3, 3))))
    spread: 2.4
    blames: shared
    evidence: [place.on_false_sharing, here.cycles, here.least]
    cause: >
      {place} takes {here.share} of the time. Threads write different parts of one cache line of {array}, so the line goes back
      and forth between their cores.
    try: Add up in a local variable and store it once, or pad each thread's part to {line_bytes} bytes.

  synchronising:
    when: place.cycle.sync >= 50

  # Memory

  # Each of these stores comes back from a page fault.
  first_touch:
    when: place.strided_stores >= place.strided_accesses and place.stride >= 4096 and kernel >= 2 * here.time

  crowded_set:
    finding: cache_thrashing
    title: Arrays fight for one cache set
    when: here.slowness >= 1.7 and (place.lines_in_set > 8 or (here.extra_misses and place.strided_accesses == 0 and place.streams > 4)) and either(place.stride < 1024, 1)
    speedup: here.cycles / max(1.2 * here.least, here.traffic_cycles, 3.5 * here.lines)
    spread: 1.7
    blames: access
    guess: place.lines_in_set <= 8
    evidence: [place.lines_in_set, place.l1d_misses, here.cycles, here.least]
    cause: >
      {place} takes {here.share} of the time. It walks {place.streams} streams{array? , most of all in {array},} and many lie a multiple of 4,096 bytes apart. So they
      fall in the same sets of the L1D cache and evict each other.
    try: Pad each array, or the leading dimension, by a cache line or a few; or split the loop so that each part has at most 8 streams.

  aligned_stride:
    finding: cache_thrashing
    title: A stride of a power of two thrashes the cache
    when: here.walks_columns and here.is_aligned and either(here.trips <= if(here.is_transposing, 2048, 512), 0)
    speedup: min(12, here.cycles / (1.1 * here.least + if(here.trips * line_bytes > machine.l1_bytes, place.strided_accesses, 0)))
    spread: 1.7
    blames: strided
    evidence: [place.stride, here.trips, here.cycles, here.least]
    cause: >
      {place} takes {here.share} of the time. It walks {array} with a stride of {place.stride}, so its {here.trips} lines all fall in a few
      sets of the cache, and are gone before the next pass can use the rest of them.
    try: Pad the leading dimension by one cache line ({line_bytes} bytes), or work in blocks.

  # Its lines stay cached from one pass to the next, as in a block.
  quick_transposing:
    when: here.walks_columns and place.is_column and here.is_transposing and here.cycles < 1.3 * here.blocked_cycles

  transposing:
    finding: strided_access
    when: here.walks_columns and place.is_column and here.is_transposing and place.stride > line_bytes
    speedup: here.cycles / here.blocked_cycles
    spread: 1.7
    blames: strided
    evidence: &strides [place.stride, here.memory, here.cycles, here.least]
    cause: >
      {place} takes {here.share} of the time. It walks {array} with a stride of {place.stride}, and uses {here.element_used} of each cache line.
      Its other accesses are in order, so swapping the loops would only move the stride.
    try: Work in square blocks of about 32 elements a side{outer? , with the loop at {outer}}, or store one array the other way round.

  column_walk:
    finding: strided_access
    when: here.walks_columns and (place.is_column or place.stride > 16 * line_bytes)
    speedup: here.cycles / max(here.ordered_issue, here.traffic_cycles * here.line_use)
    spread: 1.7
    blames: strided
    evidence: *strides
    cause: "{place} takes {here.share} of the time. It walks {array} with a stride of {place.stride}, and uses {here.element_used} of each cache line."
    try: Swap it with the outer loop{outer?  at {outer}}, so that the inner one walks along memory; or swap the array's dimensions.

  field_walk:
    finding: strided_access
    title: An array of structures wastes cache lines
    when: here.skips and (place.is_innermost or place.is_column == 0) and here.footprint > machine.l1_bytes and place.used_bytes <= place.stride / 2
    speedup: here.cycles / max(here.ordered_issue, here.packed_cycles)
    spread: 1.8
    blames: strided
    evidence: *strides
    cause: "{place} takes {here.share} of the time. It uses {place.used_bytes} of every {place.stride} of {array}, but whole cache lines are fetched."
    try: Keep the fields that it uses in arrays of their own (a structure of arrays).

  beyond_tlb:
    finding: tlb_misses
    title: Random access beyond the reach of the TLB
    when: here.is_scattered and here.outruns_tlb
    speedup: 1.5
    spread: 1.35
    blames: irregular
    evidence: [place.irregular_span, machine.tlb_reach, place.touched_bytes, here.cycles, here.memory]
    cause: >
      {place} takes {here.share} of the time. It goes at random over {place.irregular_span} of {array}. With small pages the TLB reaches
      about {machine.tlb_reach}, so nearly every access walks the page tables.
    try: Use large pages (madvise with MADV_HUGEPAGE, or GLIBC_TUNABLES=glibc.malloc.hugetlb=1). Then prefetch ahead, or sort the accesses into batches.

  pointer_chase:
    finding: memory_latency
    title: Each load waits for the one before
    when: here.memory >= 30 and ((place.has_pointer_chain and place.on_irregular >= 15) or place.on_chased >= 20) and here.scattered_bytes > machine.l1_bytes and here.slowness >= 2
    speedup: min(30, here.cycles / (here.least + either(place.l1d_misses, 1) * here.line_cycles))
    blames: irregular
    evidence: [here.cycles, here.least, place.irregular_span, here.memory]
    cause: >
      {place} takes {here.share} of the time. It follows pointers or indices through {array}{place.irregular_span? , over {place.irregular_span}}.
      Each address comes from the load before, so the misses cannot overlap.
    try: Keep the data in an array in the order of use, or allocate the nodes in that order; use a flatter structure; or follow several chains at once.

  random_access:
    finding: memory_latency
    title: Random access misses the caches
    # Where they overlap, a miss to memory costs 10 cycles or more, and one to L3 costs 3. Indices in order cost less.
    when: >
      here.is_scattered and here.scattered_bytes > machine.l2_bytes and here.slowness >= 2
      and either(place.cycles - here.least >= min(4, place.irregular_accesses) * if(here.scattered_bytes > machine.l3_bytes, 10, 3), 1)
    speedup: min(8, here.cycles / (here.least + here.traffic_cycles + 1.5 * place.irregular_accesses))
    blames: irregular
    guess: lacks(place.irregular_span)
    evidence: [place.irregular_span, here.cycles, here.least, here.memory]
    cause: >
      {place} takes {here.share} of the time. It goes over {place.irregular_span? {place.irregular_span} of }{array} in no
      order{place.is_indirect? , through indices}, so most accesses miss the caches and each uses little of its line.
    try: Sort or renumber the indices, or work on one part of the data at a time. Failing that, make the data smaller, prefetch ahead, or use large pages.

  # Chains through memory

  blocked_load:
    finding: store_forwarding
    title: A load waits for several stores
    when: place.blocked_loads > 0 and (here.slowness >= 1.7 or here.is_chained)
    speedup: min(7, here.cycles / here.issue)
    spread: 1.8
    blames: access
    evidence: [place.blocked_loads, here.cycles, here.issue]
    cause: >
      {place} takes {here.share} of the time. It loads bytes that it has just stored in smaller or shifted pieces, and
      such a load must wait until the stores reach the cache.
    try: Build the value in registers, or load it in the same pieces as it was stored.

  memory_chain:
    finding: store_forwarding
    when: place.has_memory_chain and here.chain >= here.issue and either(place.cycles >= max(1.4 * here.issue, 0.7 * here.chain), 1) and here.traffic_cycles < here.chain
    speedup: max(here.cycles, here.chain) / max(here.issue, here.chain - here.hit_cycles * max(1, place.fixed_stores))
    spread: 1.5
    blames: store
    evidence: [place.chain_cycles, here.cycles, here.issue]
    cause: >
      {place} takes {here.share} of the time. Each iteration stores a value{array?  to {array}} and the next loads it again, probably because
      the compiler cannot rule out that pointers overlap. That chain takes {place.chain_cycles} cycles.
    try: Keep the value in a local variable and store it after the loop, or declare the pointers restrict.

  repeated_update:
    finding: store_forwarding
    title: Updates of one element wait for each other
    when: place.irregular_stores > 0 and here.scattered_bytes <= machine.l1_bytes and here.slowness >= 1.7 and here.cycles >= 3 * place.irregular_stores and place.cycle.branch < 25
    speedup: min(4, here.slowness / 1.2)
    spread: 1.5
    blames: irregular
    guess: true
    evidence: [place.irregular_span, here.cycles, here.least]
    cause: >
      {place} takes {here.share} of the time. It updates elements of {array} that are in the L1D cache, yet is slow. When the same
      element comes up again and again, each update waits for the store before.
    try: Keep four copies of the table, use them in turn, and add them up at the end.

  # The core

  small_callee:
    finding: call_overhead
    # One that calls on is a library's stub if it is tiny, and more than a wrapper if it is long.
    when: >
      place.calls >= 0.5 and place.in_callees >= 5 and here.memory < 60 and place.on_divisions < 30 and here.mispredicts == 0
      and (place.callee_calls == 0 or (place.callee_size > 3 and place.callee_size <= 15))
    # Inlined, a short function is mostly vectorised too.
    speedup: if(place.callee_size <= 15, 15, 6)
    spread: 5
    blames: call
    evidence: [place.callee_size, place.calls, place.indirect_calls, here.cycles]
    cause: >
      {place} takes {here.share} of the time, with {callee}, which it calls{place.indirect_calls?  through a pointer} in each iteration. That has
      only {place.callee_size} instructions, so the call costs more than the work, and keeps the loop from being vectorised.
    try: >
      {place.indirect_calls? Choose the function outside the loop, as with a template, a final class or a loop for each type. Then let}{here.calls_directly? Let} the
      compiler inline it: define it in the same file or a header, or build with -flto.

  mispredicted:
    finding: branch_misses
    when: here.mispredicts
    speedup: min(9, either(place.cycles / (1.4 * here.least), 100 / max(10, 100 - place.cycle.branch)))
    spread: 2.5
    blames: branch
    evidence: [place.cycle.branch, here.cycles, here.least]
    cause: "{place} takes {here.share} of the time. A branch in it depends on data with no pattern, and each wrong guess throws away about 15 cycles."
    try: Replace the branch by arithmetic, a conditional move or a mask; or sort the data, so that like cases come together.

  dividing:
    finding: divisions
    when: >
      place.is_innermost and here.divides and (place.has_recurrence * here.is_chained == 0 or place.repeated_divisions > 0)
      and (here.is_scalar == 0 or place.int_divisions > 0 or place.fp_instructions <= 4 * place.fp_divisions)
    speedup: require(place.repeated_divisions > 0, min(8, here.cycles / here.undivided))
    spread: 1.5
    blames: division
    evidence: [place.on_divisions, place.repeated_divisions, here.cycles, here.issue]
    cause: >
      {place} takes {here.share} of the time. It waits for {place.int_divisions? integer }divisions{place.fp_divisions?  or roots}, which take 5 to 40
      cycles each.{place.repeated_divisions?  It divides by the same number again and again.}
    try: >
      {place.fp_divisions? Multiply by a reciprocal, which is computed once for each divisor; or combine several divisions in one.}{place.int_divisions? Make
      the divisor a constant or a power of two, or replace a remainder by a comparison.}

  streaming:
    finding: memory_bandwidth
    when: here.is_streaming and here.footprint > machine.l3_bytes
    speedup: require(place.sharers > 0 and place.irregular_accesses == 0, 1.8)
    spread: 1.4
    blames: access
    evidence: [here.gbs, here.level_peak, place.footprint, here.memory]
    cause: >
      {place} takes {here.share} of the time. It walks {array} in order{place.footprint? , {place.footprint} in all}, about as fast as memory can
      deliver. Faster arithmetic or prefetching will not help.
    try: "Move fewer bytes: {place.sharers? fuse it with the other loops over the same arrays, }work in blocks that fit the cache, or use smaller types."

  # It has been reordered already, and one vector addition is all of its chain.
  vector_sum:
    when: place.has_reduction and here.is_chained and place.vector_share >= 90 and here.chain <= 5 and here.footprint <= machine.l2_bytes

  reduction:
    finding: dependency_chain
    title: "Operation waits: one running sum"
    # The sums of short loops overlap each other.
    when: place.has_reduction and here.is_chained and either(place.trip_count * place.instructions >= 400, 1)
    speedup: min(if(here.is_scalar, 1.2 * here.lanes, 7), here.cycles / max(here.issue / if(here.is_scalar, here.vector_yield, 1.4), here.traffic_cycles))
    spread: 1.6
    evidence: [place.chain_cycles, here.cycles, here.issue]
    cause: >
      {place} takes {here.share} of the time. Each addition to its sum waits for the one before: {place.chain_cycles} cycles an iteration, where
      its instructions need {here.issue}. The compiler may not reorder them unless it is told to.{remark?  A remark from {remark}.}
    try: Add omp simd reduction(+:...) with -fopenmp-simd, build with -ffast-math, or keep several partial sums.

  recurrence:
    finding: dependency_chain
    title: "Operation waits: a recurrence"
    when: (place.has_recurrence or place.has_pointer_chain) and here.is_chained
    speedup: require(place.has_outer_loop or either(place.iterations >= 4 * place.trip_count, 0), min(3.1, here.cycles / here.issue))
    spread: 1.4
    evidence: [place.chain_cycles, here.cycles, here.issue]
    cause: >
      {place} takes {here.share} of the time. Each iteration needs the result of the one before: {place.chain_cycles} cycles, where its instructions
      need {here.issue}. Such a loop cannot be vectorised.
    try: Interleave several independent recurrences{outer? , such as those of the loop at {outer}}, or take operations off the chain.

  short_loop:
    finding: instruction_limit
    title: Short inner loops
    when: place.is_innermost and either(place.trip_count < 6, 0) and here.core >= 50 and place.has_outer_loop
    guess: true
    evidence: [place.trip_count, here.cycles]
    cause: "{place} takes {here.share} of the time, but runs only {place.trip_count} iterations each time, so starting and ending it cost much."
    try: Make a longer loop the inner one, or make the number of iterations a constant so that the compiler unrolls it.

  spilling:
    finding: register_spills
    when: place.is_innermost and place.stack_accesses >= 0.3 * place.instructions and here.is_scalar == 0 and here.slowness < 2.5
    share: 100 * place.stack_accesses / place.instructions
    speedup: 1 / max(0.4, 1 - 0.7 * place.stack_accesses / place.instructions)
    spread: 1.3
    evidence: [place.stack_accesses, place.instructions, here.cycles]
    cause: >
      {place} takes {here.share} of the time. It needs more values at once than there are registers: {place.stack_accesses} of
      its {place.instructions} instructions go to the stack.
    try: Split the loop into smaller ones (loop fission), or unroll it less.

  scalar_loop:
    finding: scalar_code
    title: The loop is not vectorised
    when: here.could_vectorise and here.vector_gain >= 1.25
    # A very long body runs out of registers, if the compiler takes it at all.
    speedup: min(here.vector_gain, if(here.is_long, 1.5, 100))
    spread: 1.5
    guess: here.is_long
    evidence: [place.vector_share, here.lanes, here.cycles, place.trip_count]
    cause: >
      {place} takes {here.share} of the time. It works on one element at a time, where a vector holds {here.lanes}, and no iteration needs
      another's result{place.has_reduction? , but for a sum}.{here.reloads?  It loads the same variables again in each iteration, so the compiler fears that
      its stores overlap them.}{here.has_branches?  It has branches, or may end early.}{remark?  A remark from {remark}.}
    try: >
      {here.reloads? Copy those variables to locals first. }{here.has_branches? Turn its conditions into selections, and test for errors afterwards. }Add
      restrict or omp simd, and build with -O3 -march=native{place.fp_divisions?  -fno-math-errno}{place.has_reduction?  -ffast-math}.

  narrow_vectors:
    finding: scalar_code
    title: The vectors are narrower than the CPU's
    when: >
      place.is_innermost and here.is_scalar == 0 and place.vector_bits == 128 and measured_fp_peak_per_cycle > 10
      and here.core >= 70 and here.traffic_cycles < 0.6 * here.cycles and here.is_chained == 0 and place.sequential_accesses > 0 and place.instructions < 100
    speedup: min(2, here.cycles / here.traffic_cycles)
    spread: 1.4
    guess: true
    evidence: [place.vector_bits, place.cycle.commit, here.cycles]
    cause: "{place} takes {here.share} of the time. It uses vectors of 128 bits, and this CPU has wider ones."
    try: Build with -O3 -march=native.

  cached_stream:
    finding: cache_bandwidth
    title: The outer caches' bandwidth is at its limit
    when: here.is_streaming and here.footprint > machine.l1_bytes
    share: here.memory
    blames: access
    evidence: [here.gbs, here.level_peak, place.footprint, here.memory]
    cause: "{place} takes {here.share} of the time, and {here.memory} of that waits for {array}. It walks that in order, and has too much data for the inner caches."
    try: Work in blocks that fit them, or fuse loops, so that each line is used more than once.

  small_function:
    finding: call_overhead
    when: place.is_loop == 0 and place.size > 0 and place.size <= 30 and here.memory < 50 and place.on_divisions < 30
    speedup: 2
    guess: true
    evidence: [place.size, place.cycle.commit]
    cause: "{place} takes {here.share} of the time, though it has only {place.size} instructions. It is called very often, and the calls cost as much as its work."
    try: "Let the compiler inline it: pass it as a template argument and not by pointer, define it in a header, or build with -flto."

  # What is left says only what the time goes to.

  heavy_stream:
    finding: memory_bandwidth
    title: Memory bandwidth is near its limit
    when: place.is_innermost and here.footprint > machine.l3_bytes and here.traffic_cycles >= 0.35 * here.cycles and place.on_sequential >= place.on_irregular
    blames: access
    guess: true
    evidence: [here.gbs, here.level_peak, place.footprint, here.cycles]
    cause: "{place} takes {here.share} of the time. It streams {array} from memory at {here.gbs}, so faster arithmetic would gain little."
    try: "Move fewer bytes: use smaller types or indices, keep rows next to each other, or fuse loops over the same arrays."

  slow_divisions:
    finding: divisions
    when: place.on_divisions >= 25
    share: place.on_divisions
    blames: division
    evidence: [place.on_divisions, here.cycles]
    cause: "{place} takes {here.share} of the time, and {place.on_divisions} of that is on divisions and roots."
    try: Multiply by a reciprocal that is computed once, make the divisor a constant, or interleave independent chains.

  slow_accesses:
    finding: load_waits
    when: here.memory >= 35 and either(place.cycles >= 1.7 * here.issue, 1)
    share: here.memory
    blames: access
    guess: true
    evidence: [place.cycle.load, place.cycle.store, place.footprint, here.cycles]
    cause: "{place} takes {here.share} of the time, and {here.memory} of that waits for {array}. Its addresses show no single cause."
    try: Keep data that is used together close together, make it smaller, and reuse it while it is cached.

  slow_operations:
    finding: dependency_chain
    when: place.cycle.exec.int + place.cycle.exec.fp >= 40 and either(place.trip_count * place.instructions >= 400, 1)
    share: place.cycle.exec.int + place.cycle.exec.fp
    guess: true
    evidence: [place.cycle.exec.fp, place.cycle.exec.int, here.cycles, here.issue]
    cause: "{place} takes {here.share} of the time. Its operations wait for each other's results."
    try: Interleave independent iterations or calls. Split a very long loop body, so that its iterations can overlap.
