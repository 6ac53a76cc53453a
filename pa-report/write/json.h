/* JSON as a stream: a library would hold the whole job in memory first. */
#ifndef REPORT_WRITE_JSON_H
#define REPORT_WRITE_JSON_H

#include "core/util/text.h"

struct json;

enum json_style {
    JSON_SPACED,
    /* No blanks, and no "<", so that it can neither end a script element nor open a comment. */
    JSON_IN_SCRIPT,
};

struct json *json_new(FILE *file, enum json_style style);
/* Writes what is left, and frees the stream. A failure shows in the file's error flag. */
void json_finish(struct json *json);
bool json_has_failed(const struct json *json);

/* Each of these adds a member, or with a NULL key an array's item. */
void json_open(struct json *json, const char *key, const char *bracket);
void json_add_text(struct json *json, const char *key, const char *text);
/* NAN gives null. */
void json_add_number(struct json *json, const char *key, double number);
/* A value that is JSON already. */
void json_add_literal(struct json *json, const char *key, const char *literal);

void json_close(struct json *json, const char *bracket);

/* In quotes, for a caller that spells a literal. */
void json_append_string(struct text *text, const char *string, enum json_style style);

#endif
