#include "pa-report/read/encoding.h"

#include <glib.h>
#include <iconv.h>
#include <string.h>
#include <unicode/ucsdet.h>

#include "core/util/memory.h"

/* ICU needs few bytes to tell UTF-16, and gives any bytes at all this confidence of being that. */
enum { JUDGED_BYTES = 10, IDLE_CONFIDENCE = 10 };

static const char *other_encoding;

/* ICU's other guesses are not taken, since a wrong one would change names without a word. */
static const char *detect_utf16(const char *bytes, size_t length)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = must_exist(ucsdet_open(&status));
    ucsdet_setText(detector, bytes, (int32_t)MIN(length, JUDGED_BYTES), &status);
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

const char *encoding_find(const char *bytes, size_t length)
{
    if (memchr(bytes, 0, length))
        return detect_utf16(bytes, length);
    return other_encoding && !g_utf8_validate_len(bytes, length, NULL) ? other_encoding : NULL;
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
