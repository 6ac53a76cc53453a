#include "pa-report/write/data/values_json_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/listing.h"

void json_write_string(FILE *file, const char *text, const char *hidden)
{
    char *printable = printable_copy(text);
    fputc('"', file);
    for (const char *at = printable; *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', file);
        if (strchr(hidden, *at))
            fprintf(file, "\\u%04x", (unsigned)*at);
        else
            fputc(*at, file);
    }
    fputc('"', file);
    free(printable);
}

void json_start(struct json *json, const char *key)
{
    fputs(json->needs_comma ? ", " : "", json->file);
    json->needs_comma = true;
    if (key) {
        json_write_string(json->file, key, "");
        fputs(": ", json->file);
    }
}

void json_open(struct json *json, const char *key, const char *bracket)
{
    json_start(json, key);
    fputs(bracket, json->file);
    json->needs_comma = false;
}

void json_close(struct json *json, const char *bracket)
{
    fputs(bracket, json->file);
    json->needs_comma = true;
}

void json_add_text(struct json *json, const char *key, const char *text)
{
    json_start(json, key);
    json_write_string(json->file, text, "");
}

void json_add_number(struct json *json, const char *key, double number)
{
    char text[NUMBER_TEXT_SIZE] = "null";
    if (isfinite(number))
        format_exactly(number, text);
    json_start(json, key);
    fputs(text, json->file);
}
