/* Tunes glibc's allocator to the two halves of the work on a large job. Elsewhere they do nothing.
 */
#ifndef CORE_UTIL_HEAP_H
#define CORE_UTIL_HEAP_H

#include <stdbool.h>

/* As by ulimit -v or -d. */
bool heap_is_capped(void);

/* Columns grow as they are read and are freed as they are joined, so each gets pages of its own. */
void heap_return_large_blocks(void);
/* Before the first thread starts: a thread's own arena keeps what is freed there from the rest. */
void heap_keep_one_arena(void);
/* Evaluation frees and takes blocks of one size, and fresh pages would cost more than the sums. */
void heap_reuse_large_blocks(void);

#endif
