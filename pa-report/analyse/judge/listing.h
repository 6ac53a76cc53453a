/* Every value of a run, one at a time: what the CSV and JSON writers stream. */
#ifndef REPORT_ANALYSE_JUDGE_LISTING_H
#define REPORT_ANALYSE_JUDGE_LISTING_H

#include "core/util/decimal.h"
#include "pa-report/analyse/judge/analysis.h"

struct listed_value {
    size_t id; /* from 1 to the listing's size, alike in each row; 0 if not the listing's */
    const char *metric;
    const char *unit;
    const char *basis;
    const char *flag;
    char number[NUMBER_TEXT_SIZE]; /* at full precision */
    double range;  /* half the width of its error range, in its unit; 0 if it has none */
    bool is_class; /* `number` holds a word, such as LOW */
};

struct listing;

/* The metrics, then the raw counts: event.NAME, and event.NAME@PASS for its later passes. A scaled
 * one has coverage.NAME beside it. */
struct listing *listing_new(const struct analysis *analysis);
void listing_free(struct listing *listing);
size_t listing_size(const struct listing *listing);
/* False if the row has no such value. */
bool listing_get(struct listing *listing, size_t index, size_t row, struct listed_value *value);

#endif
