/* The member "comparison" of the JSON output. */
#ifndef REPORT_WRITE_DATA_VALUES_JSON_COMPARISON_H
#define REPORT_WRITE_DATA_VALUES_JSON_COMPARISON_H

#include "pa-report/analyse/compare/comparison.h"
#include "pa-report/write/json.h"

void json_add_comparison(struct json *json, const struct comparison *comparison);

#endif
