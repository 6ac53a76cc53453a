/* Words on a screen of a known width, in colour or not. */
#ifndef REPORT_WRITE_TERMINAL_TERMINAL_SCREEN_H
#define REPORT_WRITE_TERMINAL_TERMINAL_SCREEN_H

#include <stdio.h>

#include "pa-report/document/document.h"

enum { GAP = 2 };

static const char BOLD[] = "\033[1m";
static const char DIM[] = "\033[2m";
static const char PINK[] = "\033[1;38;5;205m";
static const char GREEN[] = "\033[32m";
static const char YELLOW[] = "\033[33m";
static const char RESET[] = "\033[0m";

struct screen {
    FILE *file;
    size_t width;
    bool coloured;
    size_t indent; /* of the lines after a paragraph's first */
};

void screen_put(const struct screen *screen, const char *look, const char *text);
const char *screen_look_of(const struct cell *cell);
void screen_pad(const struct screen *screen, size_t used, size_t width);
/* Makes room for an item on this line if it fits, else on the next. */
void screen_flow(const struct screen *screen, size_t *used, size_t width, size_t gap);
void screen_paragraph(const struct screen *screen, const char *look, const char *text);

#endif
