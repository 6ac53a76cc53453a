/* Which samples --include and --exclude select. */
#ifndef REPORT_ANALYSE_PROFILE_SAMPLE_FILTER_H
#define REPORT_ANALYSE_PROFILE_SAMPLE_FILTER_H

#include "core/counts/profile.h"
#include "core/util/error.h"

enum filter_kind {
    BY_TIME,
    BY_CPU,
    BY_THREAD,
    BY_OBJECT,
    BY_FUNCTION,
    BY_ADDRESS,
    FILTER_KIND_COUNT
};

struct sample_filter {
    enum filter_kind kind;
    bool excludes;
    const char *text; /* as given, KIND=VALUE */
    const char *pattern;
    uint64_t first; /* a range with both its ends; nanoseconds for time */
    uint64_t last;
};

/* Includes of one kind add up, different kinds narrow each other, and excludes win. */
struct sample_filters {
    struct sample_filter *items;
    size_t count;
};

bool sample_filters_add(struct sample_filters *filters, const char *text, bool excludes,
                        struct error *error);

bool sample_filters_take_site(const struct sample_filters *filters, const struct code_map *code,
                              const struct site *site);
/* The part of a sample that the other kinds select: below 1 where its bucket straddles a time. */
double sample_filters_part(const struct sample_filters *filters,
                           const struct sample_context *sample, uint32_t thread_number,
                           uint64_t bucket_ns);
/* Whether they select by something that instruction counts do not record. */
bool sample_filters_split_sites(const struct sample_filters *filters);

#endif
