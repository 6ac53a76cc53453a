/* The collector's budget of file descriptors. Counters and code files could take any number, and
 * without a few to spare it could neither read /proc nor save the pass. */
#ifndef PA_COLLECT_OS_DESCRIPTORS_H
#define PA_COLLECT_OS_DESCRIPTORS_H

#include "core/util/error.h"

#define RAISE_FILE_LIMIT "raise the hard limit on open files (ulimit -Hn)"

/* False if too few are free to measure anything. */
bool descriptors_check(struct error *error);
/* For one that is to stay open. Returns it, unless it is a spare one: that is closed, and the
 * result is -1 with errno at EMFILE. */
int descriptors_keep(int descriptor);

#endif
