#include "pa-report/write/xlsx/text_metrics.h"

#include <ctype.h>
#include <string.h>

/* In tenths of a pixel. A character beyond ASCII is charged by its bytes: three make a wide one. */
static size_t byte_width(unsigned char byte)
{
    static const unsigned char unusual[128] = {
        [' '] = 38,  ['.'] = 38,  [','] = 38,  [':'] = 38,  [';'] = 38,  ['\''] = 38, ['!'] = 38,
        ['|'] = 38,  ['i'] = 38,  ['l'] = 38,  ['j'] = 38,  ['('] = 38,  [')'] = 38,  ['['] = 38,
        [']'] = 38,  ['f'] = 50,  ['t'] = 50,  ['r'] = 50,  ['I'] = 50,  ['-'] = 50,  ['/'] = 50,
        ['m'] = 115, ['w'] = 115, ['M'] = 115, ['W'] = 115, ['%'] = 115, ['@'] = 115};
    if (byte >= 0x80)
        return 48;
    return unusual[byte] ? unusual[byte] : isupper(byte) ? 84 : 72;
}

static size_t span_pixels(const char *text, size_t length)
{
    size_t tenths = 0;
    for (size_t i = 0; i < length; i++)
        tenths += byte_width((unsigned char)text[i]);
    return (tenths + 9) / 10;
}

size_t text_pixels(const char *text)
{
    return span_pixels(text, strlen(text));
}

size_t longest_word_pixels(const char *text)
{
    size_t longest = 0;
    for (; *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        const size_t pixels = span_pixels(text, length);
        longest = pixels > longest ? pixels : longest;
        text += length;
    }
    return longest;
}

size_t wrapped_lines(const char *text, size_t pixels)
{
    const size_t blank = text_pixels(" ");
    size_t lines = 1;
    for (size_t used = 0; *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        const size_t word = span_pixels(text, length);
        if (used && used + blank + word > pixels) {
            lines++;
            used = 0;
        }
        for (used += word + (used ? blank : 0); pixels && used > pixels; used -= pixels)
            lines++;
        text += length;
    }
    return lines;
}
