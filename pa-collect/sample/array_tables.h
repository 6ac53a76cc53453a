/* The `arrays` and `accesses` tables: docs/run-folder.md. */
#ifndef PA_COLLECT_SAMPLE_ARRAY_TABLES_H
#define PA_COLLECT_SAMPLE_ARRAY_TABLES_H

#include "pa-collect/marks/totals.h"
#include "pa-collect/sample/recorder.h"
#include "pa-collect/store/pass_output.h"

/* Once, when the recorder's judge has concluded and `output` has its rows. */
void array_tables_write(const struct recorder *recorder, const struct region_totals *regions,
                        struct pass_output *output);

#endif
