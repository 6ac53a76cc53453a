/* --plan and --list. */
#ifndef PA_COLLECT_CLI_LISTING_H
#define PA_COLLECT_CLI_LISTING_H

#include <stdio.h>

#include "pa-collect/plan/setup.h"

void listing_write_plan(const struct setup *setup, FILE *file);
void listing_write_events(const struct setup *setup, FILE *file);

#endif
