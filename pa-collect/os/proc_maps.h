/* A process's memory, as /proc lists it. */
#ifndef PA_COLLECT_OS_PROC_MAPS_H
#define PA_COLLECT_OS_PROC_MAPS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct proc_mapping {
    uint64_t start;
    uint64_t end;
    uint64_t file_offset;
    uint64_t inode; /* 0 if it is no file */
    const char *path;
    bool may_change; /* it is writable, here or through another mapping */
    bool is_code;
    bool is_guard; /* no access is permitted */
};

/* In order of address, through any of its threads. One that has ended has none. */
void proc_maps_visit_code(pid_t tid, void (*visit)(void *context, const struct proc_mapping *),
                          void *context);
void proc_maps_visit_all(pid_t tid, void (*visit)(void *context, const struct proc_mapping *),
                         void *context);
/* These two cost far less than the list. The first leaves out what is writable, and is in KiB. */
uint64_t proc_maps_code_size(pid_t tid);
/* Whether some file is mapped with just these bounds. */
bool proc_maps_has_file(pid_t tid, uint64_t start, uint64_t end);

#endif
