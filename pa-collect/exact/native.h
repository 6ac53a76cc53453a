/* What the run's earlier passes saw of the program at its own speed. */
#ifndef PA_COLLECT_EXACT_NATIVE_H
#define PA_COLLECT_EXACT_NATIVE_H

#include "core/util/memory.h"
#include "pa-collect/bands/bands.h"
#include "pa-collect/code/object.h"
#include "pa-collect/store/pass_output.h"

/* Threads are in order of creation, and `thread` is the index. */
struct thread_list {
    struct output_thread *items;
    size_t count;
};

struct native_sample {
    struct code_object *object;
    uint64_t address;
    uint32_t thread; /* of the first pass; NO_INDEX if it has no such thread */
    double samples;
    double weight_ns;
    enum band band; /* BAND_COUNT if it is not known */
    bool is_waiting;
};

/* Starts as {0}. */
struct native_run {
    struct thread_list threads; /* of the first pass, as are the times */
    uint64_t elapsed_ns;
    uint64_t cpu_ns;
    uint64_t user_ns;
    size_t program_count;    /* a guess at how many programs it runs */
    bool changed_files;      /* in any pass */
    uint64_t first_changes;  /* how many the first pass changed; NOT_COUNTED if nobody looked */
    uint64_t first_began_ns; /* these two as files are stamped */
    uint64_t first_ended_ns;
    uint64_t sampled_cpu_ns; /* 0 without a sampling pass */
    double cycle_ns;
    struct native_sample *samples; /* one for each thread, address and band */
    size_t sample_count;
    double total_samples;
    double total_weight_ns;
    bool sampled_whole;
    struct names regions;
    uint64_t *region_calls; /* over all threads */
    struct arena names;
};

/* Reads the passes that are there; the first must be. The caller frees `native` either way. */
bool native_read(struct native_run *native, const char *folder, uint32_t pass_count, uint32_t rank,
                 struct code_objects *objects, struct error *error);
void native_free(struct native_run *native);

/* For each of `threads`, the first pass's one with the same creator and ordinal, or NO_INDEX. The
 * caller frees the array. */
uint32_t *native_match_threads(const struct native_run *native, const struct thread_list *threads);

bool native_is_c_library(const struct code_object *object);

#endif
