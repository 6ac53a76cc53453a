#include "pa-report/write/json.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/decimal.h"
#include "core/util/memory.h"

struct json {
    FILE *file;
    enum json_style style;
    struct text pending;
    bool needs_comma;
};

struct json *json_new(FILE *file, enum json_style style)
{
    struct json *json = allocate(1, sizeof *json);
    *json = (struct json){.file = file, .style = style};
    return json;
}

void json_finish(struct json *json)
{
    text_flush(&json->pending, json->file, 0);
    free(json->pending.data);
    free(json);
}

bool json_has_failed(const struct json *json)
{
    return ferror(json->file);
}

void json_append_string(struct text *text, const char *string, enum json_style style)
{
    AUTO_FREE char *printable = string[plain_length(string)] ? printable_copy(string) : NULL;
    const char *rest = printable ? printable : string;
    text_add_string(text, "\"");
    for (const char *mark;
         printable && (mark = strpbrk(rest, style == JSON_IN_SCRIPT ? "\"\\<" : "\"\\"));
         rest = mark + 1) {
        text_add_bytes(text, rest, (size_t)(mark - rest));
        text_add_string(text, *mark == '<' ? "\\u003c" : *mark == '"' ? "\\\"" : "\\\\");
    }
    text_add_string(text, rest);
    text_add_string(text, "\"");
}

static void start_value(struct json *json, const char *key)
{
    const size_t blanks = json->style == JSON_SPACED;
    if (json->needs_comma)
        text_add_bytes(&json->pending, ", ", 1 + blanks);
    json->needs_comma = true;
    if (key) {
        json_append_string(&json->pending, key, json->style);
        text_add_bytes(&json->pending, ": ", 1 + blanks);
    }
}

void json_add_literal(struct json *json, const char *key, const char *literal)
{
    start_value(json, key);
    text_add_string(&json->pending, literal);
}

void json_open(struct json *json, const char *key, const char *bracket)
{
    json_add_literal(json, key, bracket);
    json->needs_comma = false;
}

void json_close(struct json *json, const char *bracket)
{
    text_add_string(&json->pending, bracket);
    text_flush(&json->pending, json->file, TEXT_BLOCK);
    json->needs_comma = true;
}

void json_add_text(struct json *json, const char *key, const char *text)
{
    start_value(json, key);
    json_append_string(&json->pending, text, json->style);
}

void json_add_number(struct json *json, const char *key, double number)
{
    char text[NUMBER_TEXT_SIZE] = "null";
    if (isfinite(number))
        format_exactly(number, text);
    json_add_literal(json, key, text);
}
