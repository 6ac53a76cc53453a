/* What a compiler's vectoriser said of each loop, from GCC's .opt-record.json.gz or clang's
 * .opt.yaml. */
#ifndef PA_COLLECT_CODE_REMARK_FILE_H
#define PA_COLLECT_CODE_REMARK_FILE_H

#include <stdint.h>

#include "core/util/memory.h"

struct loop_remark {
    const char *file; /* without its folder */
    uint32_t line;
    const char *function; /* the linker's name of the one that the loop ended up in */
    const char *reason;   /* NULL if it was vectorised */
};

/* Starts as {0}. */
struct loop_remarks {
    struct loop_remark *items;
    size_t count;
    struct arena texts;
};

/* A file that cannot be read to its end gives none. */
void remark_file_read(const char *path, struct loop_remarks *remarks);
void loop_remarks_free(struct loop_remarks *remarks);

#endif
