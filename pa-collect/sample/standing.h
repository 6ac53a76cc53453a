/* What the samples show so far, for a user who asks while the program runs. */
#ifndef PA_COLLECT_SAMPLE_STANDING_H
#define PA_COLLECT_SAMPLE_STANDING_H

#include "core/util/text.h"
#include "pa-collect/sample/recorder.h"

/* Adds a clause that starts with a semicolon. */
void sampling_tell_standing(const struct recorder *recorder, struct text *text);

#endif
