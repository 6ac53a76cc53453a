/* Samples from perf events. They join the follower's stream, and so come in order of time with its
 * news of mappings and processes. */
#ifndef PA_COLLECT_SAMPLE_PERF_SOURCE_H
#define PA_COLLECT_SAMPLE_PERF_SOURCE_H

#include "pa-collect/sample/choice.h"
#include "pa-collect/sample/recorder.h"

struct perf_source;

/* It starts at the program's exec, or else switched off. Returns NULL and sets errno on failure. */
struct perf_source *perf_source_open(struct following *following,
                                     const struct sampling_choice *choice, bool at_exec,
                                     struct recorder *recorder);
void perf_source_switch(struct perf_source *source, bool on);
/* Goes over to the choice's slow period, while it is on. */
void perf_source_slow_down(struct perf_source *source);
/* Returns how soon the stream must be drained again. */
uint64_t perf_source_poll(struct perf_source *source);
/* Switches it off, and adds its losses to the recorder's. */
void perf_source_stop(struct perf_source *source);
/* Once the stream is closed. Accepts NULL. */
void perf_source_free(struct perf_source *source);

#endif
