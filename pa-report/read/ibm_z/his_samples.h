/* The samples (.SMP) and the storage map (.MAP) of z/OS's Hardware Instrumentation Services. */
#ifndef REPORT_READ_HIS_SAMPLES_H
#define REPORT_READ_HIS_SAMPLES_H

#include "core/counts/counts.h"

struct his_profile;

struct his_profile *his_profile_new(void);
/* Each of these does nothing for NULL. */
void his_profile_free(struct his_profile *profile);
/* Gives the recording the samples of the CPU that is its `thread`, which share `busy_seconds`. */
void his_profile_record(struct his_profile *profile, struct run *run, struct recording *recording,
                        const char *region, uint32_t thread, double busy_seconds);
/* Warns of samples that no CPU's counts took. */
void his_profile_note_unused(const struct his_profile *profile, struct run *run);

#endif
