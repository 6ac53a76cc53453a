/* Several files of another tool as the passes, or the ranks, of one run. */
#ifndef REPORT_READ_IMPORTED_PASSES_H
#define REPORT_READ_IMPORTED_PASSES_H

#include "core/counts/counts.h"

/* Numbers the run's last recording, and puts its intervals on those of the first. */
bool imported_pass_place(struct run *run, struct error *error);

#endif
