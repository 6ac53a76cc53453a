/* The CPU quota of this process's cgroup, version 1 or 2, and of the cgroups above it. */
#ifndef PA_COLLECT_OS_CGROUP_H
#define PA_COLLECT_OS_CGROUP_H

#include <stdint.h>

struct cgroup_quota {
    double cpus;           /* the tightest limit; 0 if there is none */
    uint64_t throttled_ns; /* so far, summed over CPUs; NOT_COUNTED if it cannot be read */
};

/* `root` holds the proc and sys folders: "" for this machine's. */
struct cgroup_quota cgroup_quota_read(const char *root);

#endif
