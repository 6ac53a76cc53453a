# What pa-collect --self-test expects of a model's metrics, on the kernels that fit the patterns.
# The formulas name what is known of a kernel (kernels/kernels.h), and line_bytes. A count may be `margin` below or above
# what is expected; `above`, where given, is the margin upwards.
- {metric: instructions, kernels: [chain, toss, load-store, fma-dp-*], expect: instructions, margin: 0.01 * instructions}
# A busy SMT sibling delays the chain.
- {metric: cycles, kernels: [chain], expect: chained_cycles, margin: 0.05 * chained_cycles, above: 0.25 * chained_cycles}
- {metric: mix.branch, kernels: [chain, toss], expect: branches, margin: 0.02 * branches}
- {metric: branch_miss_rate, kernels: [chain, toss], expect: 100 * mispredictions / branches, margin: 1 + 10 * mispredictions / branches}
- {metric: load_stores, kernels: [load-store], expect: accesses, margin: 0.05 * accesses}
- {metric: fp_ops, kernels: ["*-[ds]p-*"], expect: dp_ops + sp_ops, margin: 0.02 * (dp_ops + sp_ops)}
- {metric: fp_ops_dp, kernels: ["*-dp-*", fma-sp-*], expect: dp_ops, margin: 0.02 * (dp_ops + sp_ops)}
- {metric: fp_ops_sp, kernels: ["*-sp-*", fma-dp-*], expect: sp_ops, margin: 0.02 * (dp_ops + sp_ops)}
# Prefetchers may bring a line's neighbour with it, and page walks miss too.
- {metric: l1d_misses, kernels: [load-store], expect: 0, margin: 0.01 * accesses}
- {metric: l1d_misses, kernels: [cold-chase], expect: cold_lines, margin: 0.2 * cold_lines, above: 1.5 * cold_lines}
- {metric: l2_misses, kernels: [cold-chase], expect: cold_lines, margin: 0.2 * cold_lines, above: 1.5 * cold_lines}
- {metric: llc_misses, kernels: [cold-chase], expect: cold_lines, margin: 0.2 * cold_lines, above: 1.5 * cold_lines}
- {metric: mem_bytes, kernels: [cold-chase], expect: cold_lines * line_bytes, margin: 0.2 * cold_lines * line_bytes, above: 1.5 * cold_lines * line_bytes}
