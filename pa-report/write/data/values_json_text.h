/* JSON streamed by hand: a library would hold the whole job in memory first. */
#ifndef REPORT_WRITE_DATA_VALUES_JSON_TEXT_H
#define REPORT_WRITE_DATA_VALUES_JSON_TEXT_H

#include <stdbool.h>
#include <stdio.h>

struct json {
    FILE *file;
    bool needs_comma;
};

/* In quotes. `hidden` lists ASCII marks, but no quote or backslash, to write as \uXXXX. */
void json_write_string(FILE *file, const char *text, const char *hidden);

/* Each of these starts a member, or with a NULL key an array's item. */
void json_start(struct json *json, const char *key);
void json_open(struct json *json, const char *key, const char *bracket);
void json_add_text(struct json *json, const char *key, const char *text);
/* NAN gives null. */
void json_add_number(struct json *json, const char *key, double number);

void json_close(struct json *json, const char *bracket);

#endif
