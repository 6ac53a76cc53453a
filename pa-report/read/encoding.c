#include "pa-report/read/encoding.h"

#include <glib.h>
#include <iconv.h>
#include <string.h>
#include <unicode/ucsdet.h>

#include "core/util/memory.h"
#include "core/util/names.h"

/* ICU needs few bytes to tell UTF-16, and gives any bytes at all this confidence of being that. */
enum { JUDGED_BYTES = 10, IDLE_CONFIDENCE = 10 };

static const char *other_encoding;

static const char *detect_utf16(const char *bytes, size_t length)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = must_exist(ucsdet_open(&status));
    ucsdet_setText(detector, bytes, (int32_t)length, &status);
    int32_t count = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &status);
    const char *found = NULL;
    for (int32_t i = 0; !found && i < count; i++)
        if (starts_with(ucsdet_getName(matches[i], &status), "UTF-16") &&
            ucsdet_getConfidence(matches[i], &status) > IDLE_CONFIDENCE)
            found = g_intern_string(ucsdet_getName(matches[i], &status));
    ucsdet_close(detector);
    return found;
}

/* ICU takes as long as reading a small file, and a job's thousands of files start in few ways. */
static const char *recall_utf16(const char *bytes, size_t length)
{
    static _Thread_local struct verdict {
        char bytes[JUDGED_BYTES];
        size_t length;
        const char *encoding;
    } verdicts[61];
    struct verdict *known = &verdicts[hash_bytes(HASH_START, bytes, length) % COUNT_OF(verdicts)];
    if (known->length != length || memcmp(known->bytes, bytes, length) != 0) {
        *known = (struct verdict){.length = length, .encoding = detect_utf16(bytes, length)};
        memcpy(known->bytes, bytes, length);
    }
    return known->encoding;
}

const char *encoding_find(const char *bytes, size_t length)
{
    const char *found = recall_utf16(bytes, MIN(length, JUDGED_BYTES));
    return found || !other_encoding || g_utf8_validate(bytes, (gssize)strnlen(bytes, length), NULL)
               ? found
               : other_encoding;
}

bool encoding_set_other(const char *name, struct error *error)
{
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return FAIL(error, "--encoding %s: this system lacks it; 'iconv -l' lists the names", name);
    iconv_close(converter);
    other_encoding = name;
    return true;
}

size_t text_line_not_utf8(const char *text)
{
    /* GLib goes a byte at a time, and nearly all input is ASCII. */
    const char *end = text;
    uint64_t words[4];
    for (size_t left = strlen(text); left >= sizeof words;
         left -= sizeof words, end += sizeof words) {
        memcpy(words, end, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080))
            break;
    }
    return g_utf8_validate(end, -1, &end) ? 0 : text_line_at(text, (size_t)(end - text));
}
