/* The JSON of PAPI's high-level interface: docs/inputs.md. A file is a rank. */
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/papi/papi_rank.h"
#include "pa-report/read/reader.h"

/* The brace that opens a report, which PAPI_REPORT puts among the program's output; or NULL. */
static const char *find_report(const char *text)
{
    static const char *const own_keys[] = {"\"papi_version\"", "\"cpu in mhz\"", "\"cpu_info\"",
                                           "\"event_definitions\""};
    for (const char *brace = strchr(text, '{'); brace; brace = strchr(brace + 1, '{')) {
        const char *key = brace + 1 + strspn(brace + 1, " \t\n");
        for (size_t i = 0; i < COUNT_OF(own_keys); i++)
            if (starts_with(key, own_keys[i]))
                return brace;
    }
    /* An editor may have put the keys in another order. */
    const char *start = text + strspn(text, " \t\n");
    for (size_t i = 0; *start == '{' && i < COUNT_OF(own_keys); i++)
        if (strstr(start, own_keys[i]))
            return start;
    return NULL;
}

static bool recognise(const char *text)
{
    return find_report(text) != NULL;
}

#ifdef HAVE_JANSSON

static size_t count_lines(const char *text, size_t length)
{
    size_t lines = 0;
    for (size_t i = 0; i < length; i++)
        lines += text[i] == '\n';
    return lines;
}

static bool read_papi(const char *path, const char *text, struct run *run, struct error *error)
{
    bool sound = true;
    size_t lines_before = 0;
    for (const char *start = find_report(text); sound && start;) {
        lines_before += count_lines(text, (size_t)(start - text));
        text = start;
        json_error_t problem;
        json_t *root = json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &problem);
        if (!root)
            return FAIL(error,
                        "%s:%zu: this is not valid JSON (%s); the file is cut short, several ranks "
                        "wrote to it, or a region's name holds a quote or a backslash",
                        path, lines_before + (size_t)(problem.line > 0 ? problem.line : 1),
                        problem.text);
        sound = papi_read_rank(root, path, lines_before + 1, run, error);
        json_decref(root);
        start = find_report(start + problem.position);
        run = start ? run_next(run) : run;
    }
    return sound;
}

#else

static bool read_papi(const char *path, const char *text, struct run *run, struct error *error)
{
    (void)text;
    (void)run;
    return FAIL(error,
                "%s:1: this pa-report was built without jansson, so it cannot read PAPI's JSON; "
                "install libjansson-dev or jansson-devel, and build it again",
                path);
}

#endif

const struct reader papi_reader = {.recognise = recognise, .read = read_papi};
