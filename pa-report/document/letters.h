/* The one character that stands for a series where there is no colour. */
#ifndef REPORT_DOCUMENT_LETTERS_H
#define REPORT_DOCUMENT_LETTERS_H

#include <limits.h>
#include <stdbool.h>

/* For parts that are no metric. None is ever chosen. */
enum { LETTER_OF_REST = '+', LETTER_OF_OTHER_MODELS = '*' };

/* Starts as {0}. */
struct letters {
    bool is_taken[UCHAR_MAX + 1];
};

void letters_take(struct letters *letters, char letter);
/* Takes the free one that says most of the title: an initial, if it can. */
char letters_choose(struct letters *letters, const char *title);

#endif
