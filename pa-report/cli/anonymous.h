/* --anonymous: takes arguments, folders, host names and source out of the runs as they were read,
 * so that no analysis and no writer ever sees them. */
#ifndef REPORT_CLI_ANONYMOUS_H
#define REPORT_CLI_ANONYMOUS_H

#include "pa-report/cli/options.h"

/* Systems that --process names get their new names there too. */
void anonymise(struct runs *runs, struct options *options);

#endif
