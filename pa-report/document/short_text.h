/* Cutting a text where it tells least. Each gives a copy of at most `width` cells. */
#ifndef REPORT_DOCUMENT_SHORT_TEXT_H
#define REPORT_DOCUMENT_SHORT_TEXT_H

#include <stddef.h>

/* A function loses its parameters, the compiler's suffix, its template arguments, and then its
 * outer scopes. A path loses its first folders. What is still too long loses its middle. */
char *cut_name(const char *name, size_t width);
/* A sentence or a line of code loses its end. */
char *cut_words(const char *text, size_t width);

#endif
