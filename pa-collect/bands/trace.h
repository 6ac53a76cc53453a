/* What the sampled registers say about a loop: how fast it goes, and how much memory it uses. */
#ifndef PA_COLLECT_BANDS_TRACE_H
#define PA_COLLECT_BANDS_TRACE_H

#include "pa-collect/bands/bound.h"

struct sighting {
    const struct snapshot *snapshot;
    size_t member; /* that was to run next */
};

/* In order of time, and of one thread, since each thread has its own data. */
struct trace {
    struct sighting *sightings;
    size_t count;
};

/* Takes the thread that was seen most. The caller frees `sightings`. */
struct trace trace_of(const struct loop *loop);

/* The cycles that an iteration really takes. Both are 0 if the registers do not tell. */
struct pace {
    double cycles;             /* low for a loop that stops after a few samples */
    double cycles_with_others; /* with the other code that runs between iterations */
    bool runs_alone;           /* there is none */
};

struct pace trace_pace(const struct trace *trace, const struct loop *loop,
                       const struct bound *bound, const struct calibration *calibration);

enum access {
    ACCESS_NONE,
    ACCESS_HIT,    /* stays within the L1 cache */
    ACCESS_STREAM, /* goes beyond it, in order */
    ACCESS_MAY_MISS,
};

/* The cycles that the bandwidth allows an iteration, for two kinds of access. */
struct traffic {
    double stream_cycles;
    double strided_store_cycles; /* stores that skip lines, and so move a whole one each */
    double footprint_bytes;      /* 0 unless that of every access is known */
};

/* The bytes by which an access moves in each iteration; NAN if its address is computed. */
double access_stride(const struct loop *loop, const struct instruction *is);

/* The bytes that a member's access goes over, with a stride of 0 if it has none; infinite if the
 * samples do not tell. */
double access_span(const struct trace *trace, const struct loop *loop, size_t user, double stride);

/* Sets one access for each member. */
struct traffic trace_accesses(const struct trace *trace, const struct loop *loop,
                              const struct calibration *calibration, enum access *accesses);

/* Outside a loop: whether the samples just after an access show it to stay in the L1 cache. */
bool access_hits(const struct graph *graph, uint32_t node, const struct calibration *calibration);

#endif
