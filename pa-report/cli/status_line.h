/* A line on the terminal that says what long work is doing. */
#ifndef REPORT_CLI_STATUS_LINE_H
#define REPORT_CLI_STATUS_LINE_H

/* Shows nothing for the first second, nor unless standard error is a terminal. */
void status_line_start(void);
/* `stage` must be a literal. */
void status_line_say(const char *stage);
/* Erases it. May be called again. */
void status_line_end(void);

#endif
