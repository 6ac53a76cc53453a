/* The cores of the cpuset that pa-collect was given, and binding a thread to one. */
#ifndef PA_COLLECT_BIND_CORES_H
#define PA_COLLECT_BIND_CORES_H

#include <stdint.h>
#include <sys/types.h>

#include "core/util/error.h"

struct cores;

struct cores *cores_find(struct error *error);
/* Accepts NULL. */
void cores_free(struct cores *cores);

uint32_t cores_count(const struct cores *cores);
/* NO_INDEX stands for the whole cpuset. Sets errno on failure. */
bool cores_bind(const struct cores *cores, pid_t tid, uint32_t core);

/* NAME=VALUE settings, ending with NULL, that make an OpenMP runtime use the same cores in the
 * same order. There are none if the user's environment already places OpenMP's threads. */
char *const *cores_openmp_settings(const struct cores *cores);

#endif
