/* The waits' columns and table: docs/run-folder.md. */
#ifndef PA_COLLECT_WAIT_COLUMNS_H
#define PA_COLLECT_WAIT_COLUMNS_H

#include "pa-collect/instrument/instrument.h"

/* For a counting pass that has its rows. */
void wait_columns_write(const struct execution *execution, struct pass_output *output);

#endif
