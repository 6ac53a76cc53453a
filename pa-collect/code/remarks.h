/* Why the compiler left a loop scalar, where the build saved its remarks: docs/profile.md. */
#ifndef PA_COLLECT_CODE_REMARKS_H
#define PA_COLLECT_CODE_REMARKS_H

#include "pa-collect/code/listing.h"

/* Starts as {0}. */
struct remarks {
    struct unit_remarks *units;
    size_t count;
};

/* For an innermost loop that begins at `line`; NULL if there is none. It lasts until
 * remarks_free(). */
const char *remarks_reason(struct remarks *remarks, const struct listed_function *function,
                           uint32_t loop, struct code_line line);
void remarks_free(struct remarks *remarks);

#endif
