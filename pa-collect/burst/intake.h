/* From a guest's counters and log to the record, once its thread has gone on. */
#ifndef PA_COLLECT_BURST_INTAKE_H
#define PA_COLLECT_BURST_INTAKE_H

#include "pa-collect/burst/record.h"
#include "pa-collect/translate/guest.h"

/* One run of this many lines in so many is kept. */
enum { LINES_IN_RUN = 8, RUNS_PER_KEPT = 8 };

/* The record must stay where it is. */
void burst_record_init(struct burst_record *record);
void burst_record_free(struct burst_record *record);

/* `burst` has all but what the counters say. */
void intake_burst(struct burst_record *record, struct guest *guest, struct burst burst);
/* `window` has all but its lines. */
void intake_window(struct burst_record *record, struct guest *guest, struct window window);

#endif
