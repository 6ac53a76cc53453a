/* The ranks that stand for a large job in one region. */
#ifndef REPORT_DOCUMENT_PARTS_NOTABLE_RANKS_H
#define REPORT_DOCUMENT_PARTS_NOTABLE_RANKS_H

#include "pa-report/document/parts/composer.h"

/* With more than this, the ranks have a distribution, and need not all have rows. */
enum { FEW_RANKS = 8, MOST_OUTLYING_RANKS = 10 };

enum typical_rank { RANK_SLOWEST, RANK_MEDIAN, RANK_FASTEST, TYPICAL_RANK_COUNT };

/* Each is a process's row. */
struct notable_ranks {
    size_t rank_count; /* of the selected ones; with none, the rest means nothing */
    uint32_t typical[TYPICAL_RANK_COUNT];
    uint32_t outliers[MOST_OUTLYING_RANKS]; /* by their threads' time or busy time */
    size_t outlier_count;
};

/* The rows of the selected processes that have the metric, highest first. The caller frees them. */
uint32_t *list_ranks_by(const struct composer *composer, uint32_t region, uint32_t metric,
                        size_t *count);
struct notable_ranks find_notable_ranks(const struct composer *composer, uint32_t region);

#endif
