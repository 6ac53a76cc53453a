/* lshwc's forms that name each value: json, json-seq, jsonl and pairs. */
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_JANSSON
#include <jansson.h>
#endif

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/ibm_z/lshwc.h"
#include "pa-report/read/line_cursor.h"

struct keyed_file {
    struct lshwc_file *file;
    size_t line;
    struct lshwc_row next; /* what the next row takes from the keys above it */
    char name[64];         /* of the counter at hand */
    uint64_t id;
};

static bool take_time(struct keyed_file *keyed, const char *value)
{
    struct lshwc_row *row = lshwc_add_row(keyed->file, keyed->line);
    row->start = keyed->next.start;
    row->version = keyed->next.version;
    row->host = keyed->next.host;
    char date[16];
    char time[16];
    char zone[8] = "";
    if (sscanf(value, "%15s %8s%5s", date, time, zone) < 2 ||
        !parse_clock_time(date, time, &row->local))
        return FAIL(keyed->file->error,
                    "%s:%zu: '%.40s' is not a time like 2025-03-26 10:34:19+0100; restore the "
                    "original file",
                    keyed->file->path, keyed->line, value);
    const long hhmm = strtol(zone, NULL, 10);
    row->epoch = *zone ? row->local - hhmm / 100 * HOUR_SECONDS - hhmm % 100 * MINUTE_SECONDS : 0;
    return true;
}

static bool take_count(struct keyed_file *keyed, const char *text)
{
    struct lshwc_file *file = keyed->file;
    uint64_t value;
    if (!lshwc_read_number(file, keyed->line, text, &value))
        return false;
    if (keyed->id >= CPUMF_COUNTERS)
        return FAIL(
            file->error,
            "%s:%zu: a count has no id, or one that is no counter's; restore the original file",
            file->path, keyed->line);
    lshwc_add_count(file, (uint32_t)keyed->id, value);
    if (*keyed->name && file->row_count == 1)
        cpumf_name_counter(file->cpumf, (uint32_t)keyed->id, keyed->name, strlen(keyed->name));
    *keyed->name = '\0';
    keyed->id = CPUMF_COUNTERS;
    return true;
}

/* A tool that sorts keys may have moved it below its rows. */
static void take_version(struct keyed_file *keyed, uint32_t version)
{
    keyed->next.version = version;
    for (size_t i = keyed->file->row_count; i-- && keyed->file->rows[i].start == keyed->next.start;)
        keyed->file->rows[i].version = version;
}

/* The keys come in lshwc's order: a row starts with its time, and a counter ends with its value. */
static bool take(struct keyed_file *keyed, const char *key, const char *value)
{
    struct lshwc_file *file = keyed->file;
    struct lshwc_row *row = file->row_count ? &file->rows[file->row_count - 1] : NULL;
    uint64_t number;
    if (same_text(key, "date_time"))
        return take_time(keyed, value);
    if (same_text(key, "host"))
        keyed->next.host = run_text(file->run, value);
    else if (same_text(key, "counter second") && parse_unsigned(value, &number))
        take_version(keyed, (uint16_t)number);
    else if (same_text(key, "name"))
        snprintf(keyed->name, sizeof keyed->name, "%s", value);
    else if (same_text(key, "id"))
        return lshwc_read_number(file, keyed->line, value, &keyed->id);
    else if (row && same_text(key, "cpu"))
        return lshwc_read_label(file, row, value);
    else if (row && same_text(key, "value"))
        return take_count(keyed, value);
    return true;
}

bool lshwc_pairs_recognise(const char *text)
{
    return starts_with(text, "lshwc.measurements[") || strstr(text, "\nlshwc.measurements[");
}

/* Such as lshwc.measurements[0].total.cpu="total". */
static bool take_pair(struct keyed_file *keyed, char *line)
{
    char *value = strchr(line, '=');
    if (!value)
        return true;
    *value++ = '\0';
    const bool is_quoted = *value == '"';
    value += is_quoted;
    value[strcspn(value, is_quoted ? "\"" : " \t")] = '\0';
    const char *key = strrchr(line, '.') ? strrchr(line, '.') + 1 : line;
    keyed->next.start += starts_with(line, "lshwc.measurements[0].") && same_text(key, "date_time");
    return take(keyed, key, value);
}

bool lshwc_pairs_parse(struct lshwc_file *file, const char *text)
{
    struct keyed_file keyed = {.file = file, .id = CPUMF_COUNTERS};
    AUTO(line_cursor_free) struct line_cursor cursor = {.path = file->path, .next = text};
    bool sound = true;
    for (char *line; sound && (line = line_next(&cursor));) {
        keyed.line = cursor.number;
        if (cursor.is_ended)
            sound = take_pair(&keyed, line);
        else
            run_note(file->run, NOTE_PARTIAL,
                     "%s:%zu: the last line is cut short, and was left out", file->path,
                     keyed.line);
    }
    return sound;
}

bool lshwc_json_recognise(const char *text)
{
    return strchr(text, '{') && strstr(text, "\"cpumcf info\"");
}

#ifdef HAVE_JANSSON

/* lshwc writes hexadecimal without quotes, which is not JSON, so every bare value gets them. */
static char *quote_values(const char *text)
{
    struct text quoted = {0};
    for (const char *key_end; (key_end = strstr(text, "\":"));) {
        const char *value = key_end + 2 + strspn(key_end + 2, " ");
        const size_t length = strcspn(value, "\"{}[], \n");
        text_add_bytes(&quoted, text, (size_t)(value - text));
        text_add_bytes(&quoted, "\"", length > 0);
        text_add_bytes(&quoted, value, length);
        text_add_bytes(&quoted, "\"", length > 0);
        text = value + length;
    }
    text_add_bytes(&quoted, text, strlen(text));
    return text_take(&quoted);
}

static bool take_members(struct keyed_file *keyed, const json_t *object, const char *const *keys)
{
    for (; *keys; keys++) {
        const char *value = json_string_value(json_object_get(object, *keys));
        if (value && !take(keyed, *keys, value))
            return false;
    }
    return true;
}

static bool take_object(struct keyed_file *keyed, const json_t *object)
{
    const json_t *counters = json_object_get(object, "counters");
    if (!counters)
        return take_members(keyed, object, WORDS("host", "counter second"));
    if (!json_is_string(json_object_get(object, "date_time")) ||
        !json_is_string(json_object_get(object, "cpu")))
        return FAIL(keyed->file->error,
                    "%s:%zu: this measurement has no date_time or cpu; restore the original file",
                    keyed->file->path, keyed->line);
    bool sound = take_members(keyed, object, WORDS("date_time", "cpu"));
    for (size_t i = 0; sound && i < json_array_size(counters); i++)
        sound = take_members(keyed, json_array_get(counters, i), WORDS("name", "id", "value"));
    return sound;
}

static void advance(struct keyed_file *keyed, const char **at, const char *to)
{
    for (; *at < to; (*at)++)
        keyed->line += **at == '\n';
}

static bool read_object(struct keyed_file *keyed, const char **at, const char *end)
{
    json_error_t problem;
    json_t *object = json_loadb(*at, (size_t)(end - *at), JSON_DISABLE_EOF_CHECK, &problem);
    if (!object && *at + problem.position < end)
        return FAIL(keyed->file->error,
                    "%s:%zu: it is not valid JSON (%s); restore the original file",
                    keyed->file->path, keyed->line + (size_t)problem.line - 1, problem.text);
    if (!object)
        run_note(keyed->file->run, NOTE_PARTIAL,
                 "%s:%zu: the last measurement is cut short, and was left out", keyed->file->path,
                 keyed->line);
    const bool sound = take_object(keyed, object);
    json_decref(object);
    advance(keyed, at, *at + problem.position);
    return sound;
}

/* Only the small objects are parsed, one at a time: a day's tree would take gigabytes, and the
 * output of an lshwc that is still running has no closing brackets. */
bool lshwc_json_parse(struct lshwc_file *file, const char *text)
{
    struct keyed_file keyed = {.file = file, .line = 1, .id = CPUMF_COUNTERS};
    AUTO_FREE char *quoted = quote_values(text);
    const char *end = quoted + strlen(quoted);
    const char *at = quoted;
    bool sound = true;
    for (const char *brace; sound && (brace = strchr(at, '{'));) {
        advance(&keyed, &at, brace);
        const char *key = at + 1 + strspn(at + 1, " \t\n");
        const bool is_body =
            starts_with(key, "\"cpumcf info\"") || starts_with(key, "\"measurements\"");
        keyed.next.start += is_body;
        if (is_body || starts_with(key, "\"meta\"") || starts_with(key, "\"lshwc\""))
            at++;
        else
            sound = read_object(&keyed, &at, end);
    }
    return sound;
}

#else

bool lshwc_json_parse(struct lshwc_file *file, const char *text)
{
    (void)text;
    return FAIL(file->error,
                "%s:1: this pa-report was built without jansson, so it reads no JSON; install "
                "libjansson-dev and build it again, or give lshwc's CSV",
                file->path);
}

#endif
