/* A folder may come from anyone, so its links must not lead pa-report elsewhere: docs/safety.md. */
#ifndef REPORT_READ_LINKS_H
#define REPORT_READ_LINKS_H

#include <stddef.h>

#include "core/util/error.h"

/* For a file that the user did not name, but that a folder or another file implies. False if it is
 * a link out of its folder, or is there and is no ordinary file. */
bool implied_file_check(const char *path, struct error *error);

/* Writing through a link replaces its target. That is refused for a link in one of the `inputs`,
 * and for any link under a name that the user did not choose. */
bool output_link_check(const char *path, bool was_named, const char *const *inputs, size_t count,
                       struct error *error);

#endif
