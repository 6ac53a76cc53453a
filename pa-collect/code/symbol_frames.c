/* Function bounds from .eh_frame, which stripping leaves in place. The format is in the Linux
 * Standard Base, under "Exception Frames". */
#include <string.h>

#include "pa-collect/code/symbols.h"

enum pointer_encoding {
    POINTER_NATIVE = 0x00,
    POINTER_UNSIGNED_4 = 0x03,
    POINTER_UNSIGNED_8 = 0x04,
    POINTER_SIGNED_4 = 0x0b,
    POINTER_SIGNED_8 = 0x0c,
    POINTER_FORM = 0x0f,
    POINTER_RELATIVE = 0x10,
    POINTER_BASE = 0x70,
};

enum { LEB128_MORE = 0x80 };

struct cursor {
    const Elf_Data *section;
    uint64_t offset;
    bool failed;
};

static void take(struct cursor *cursor, void *value, size_t size)
{
    cursor->failed |=
        cursor->offset > cursor->section->d_size || size > cursor->section->d_size - cursor->offset;
    if (cursor->failed)
        memset(value, 0, size);
    else
        memcpy(value, (const uint8_t *)cursor->section->d_buf + cursor->offset, size);
    cursor->offset += size;
}

static uint8_t take_byte(struct cursor *cursor)
{
    uint8_t value;
    take(cursor, &value, sizeof value);
    return value;
}

static uint32_t take_word(struct cursor *cursor)
{
    uint32_t value;
    take(cursor, &value, sizeof value);
    return value;
}

static void skip_leb128(struct cursor *cursor)
{
    while (take_byte(cursor) & LEB128_MORE)
        continue;
}

static uint64_t take_pointer(struct cursor *cursor, uint8_t encoding)
{
    uint64_t value = 0;
    switch (encoding & POINTER_FORM) {
    case POINTER_UNSIGNED_4:
        return take_word(cursor);
    case POINTER_SIGNED_4:
        return (uint64_t)(int64_t)(int32_t)take_word(cursor);
    case POINTER_NATIVE:
    case POINTER_UNSIGNED_8:
    case POINTER_SIGNED_8:
        take(cursor, &value, sizeof value);
        return value;
    default:
        cursor->failed = true;
        return 0;
    }
}

/* How the frames that share the common entry at the cursor write their addresses. */
static uint8_t take_encoding(struct cursor *cursor)
{
    cursor->offset += 2 * sizeof(uint32_t) + 1; /* length, identifier, version */
    struct cursor letters = *cursor;
    while (take_byte(cursor) != '\0')
        continue;
    if (take_byte(&letters) != 'z')
        return POINTER_NATIVE;
    skip_leb128(cursor); /* code alignment */
    skip_leb128(cursor); /* data alignment */
    skip_leb128(cursor); /* return address register */
    skip_leb128(cursor); /* length of what the letters announce */
    for (uint8_t letter; (letter = take_byte(&letters)) != '\0';) {
        if (letter == 'R')
            return take_byte(cursor);
        if (letter == 'P')
            take_pointer(cursor, take_byte(cursor));
        else if (letter == 'L')
            take_byte(cursor);
    }
    return POINTER_NATIVE;
}

static void add_frame(struct symbol_list *list, struct cursor cursor, uint64_t section_address)
{
    struct cursor common = cursor;
    const uint32_t distance = take_word(&cursor);
    if (distance == 0)
        return;
    common.offset -= distance;
    const uint8_t encoding = take_encoding(&common);
    const uint8_t base = encoding & POINTER_BASE;
    uint64_t start = base == POINTER_RELATIVE ? section_address + cursor.offset : 0;
    start += take_pointer(&cursor, encoding);
    const uint64_t size = take_pointer(&cursor, encoding);
    if (!common.failed && !cursor.failed && (base == 0 || base == POINTER_RELATIVE) && size > 0)
        *APPEND(list->items, list->count) = (struct symbol){.start = start, .end = start + size};
}

void symbols_add_frames(struct symbol_list *list, struct elf_image *image)
{
    struct elf_section section;
    if (!elf_image_section(image, ".eh_frame", &section))
        return;
    struct cursor cursor = {.section = section.data};
    for (uint32_t length; (length = take_word(&cursor)) != 0; cursor.offset += length)
        add_frame(list, cursor, section.header->sh_addr);
}
