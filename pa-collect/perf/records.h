/* The records of a perf stream, as perf_event_open(2) lays them out. */
#ifndef PA_COLLECT_PERF_RECORDS_H
#define PA_COLLECT_PERF_RECORDS_H

#include <linux/perf_event.h>
#include <stdint.h>

/* PERF_RECORD_FORK and PERF_RECORD_EXIT. */
struct task_record {
    struct perf_event_header header;
    uint32_t pid, parent_pid;
    uint32_t tid, parent_tid;
};

/* PERF_RECORD_COMM. */
struct name_record {
    struct perf_event_header header;
    uint32_t pid, tid;
    char name[];
};

/* PERF_RECORD_MMAP2. */
struct mapping_record {
    struct perf_event_header header;
    uint32_t pid, tid;
    uint64_t start, length, file_offset;
    uint32_t major, minor;
    uint64_t inode, generation;
    uint32_t protection, flags;
    char path[];
};

#endif
