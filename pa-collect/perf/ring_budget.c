#include "pa-collect/perf/ring_budget.h"

#include "pa-collect/os/amount.h"

enum { OTHER_CPU_PAGES = 2 };

static size_t share_of(const struct ring_budget *budget, size_t wanted)
{
    return wanted * budget->cpus / amount_max(budget->collectors, 1);
}

size_t ring_budget_on_own_cpu(const struct ring_budget *budget, size_t wanted)
{
    const size_t most = amount_min(wanted, share_of(budget, wanted) / budget->own_cpus);
    size_t bytes = budget->page_bytes;
    while (2 * bytes <= most)
        bytes *= 2;
    return bytes;
}

size_t ring_budget_on_other_cpu(const struct ring_budget *budget, size_t wanted)
{
    const size_t own = budget->own_cpus * ring_budget_on_own_cpu(budget, wanted);
    const size_t pinned = (OTHER_CPU_PAGES + 1) * budget->page_bytes; /* with the control page */
    const size_t others = amount_less(budget->cpus, budget->own_cpus) * pinned;
    return own + others <= share_of(budget, wanted) ? OTHER_CPU_PAGES * budget->page_bytes : 0;
}
