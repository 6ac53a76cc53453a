/* --doctor: what this machine permits, what a report will hold, and how to get more. */
#ifndef PA_COLLECT_DOCTOR_DOCTOR_H
#define PA_COLLECT_DOCTOR_DOCTOR_H

#include <stdio.h>

#include "pa-collect/plan/setup.h"

/* `setup` is made with no program, as for --list. Returns the status to exit with: 0, since a
 * machine that permits little is no failure. */
int doctor_run(const struct setup *setup, FILE *file);

#endif
