/* pa-report's command line. */
#ifndef REPORT_CLI_OPTIONS_H
#define REPORT_CLI_OPTIONS_H

#include "pa-report/analyse/join/selection.h"
#include "pa-report/cli/outputs.h"
#include "pa-report/cli/runs.h"

/* Starts as {0}. Its strings are the arguments'. */
struct options {
    const char *const *inputs;
    size_t input_count;
    struct output *outputs;
    size_t output_count;
    const char **charts;
    size_t chart_count;
    struct run_request runs;
    struct read_options reading;
    struct analysis_request request;
    struct selection selection;
    struct spot_request spots;
    const char *template;
    enum csv_table table;
    bool check;
    const char **margins;
    size_t margin_count;
};

enum options_result { OPTIONS_RUN, OPTIONS_ANSWERED, OPTIONS_FAILED, OPTIONS_BAD };

/* Answers those that need no input itself, such as --help. The caller frees the options either way.
 */
enum options_result options_parse(struct options *options, int argc, char **argv,
                                  struct error *error);
void options_free(struct options *options);

#endif
