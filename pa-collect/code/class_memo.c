#include "pa-collect/code/class_memo.h"

#include <stdlib.h>

#include "core/util/memory.h"

enum { MOST_KEY_BYTES = 7 };

struct known_class {
    struct instruction_class kind;
    size_t length;
};

/* The leading 1 tells the number of bytes. */
static uint64_t key_of(const uint8_t *bytes, size_t count)
{
    uint64_t key = 1;
    for (size_t i = 0; i < count; i++)
        key = key << 8 | bytes[i];
    return key;
}

/* No instruction's telling bytes are the start of another's, so the first that match are its. */
size_t class_memo_classify(struct class_memo *memo, const uint8_t *bytes, size_t available,
                           struct instruction_class *kind)
{
    for (size_t count = 1; count <= MOST_KEY_BYTES && count <= available; count++) {
        const uint32_t place = index_map_find(&memo->places, key_of(bytes, count));
        if (place != NO_INDEX && memo->items[place].length <= available) {
            *kind = memo->items[place].kind;
            return memo->items[place].length;
        }
    }
    const size_t length = classify_instruction(bytes, available, kind);
    if (length > 0 && kind->telling_bytes <= MOST_KEY_BYTES) {
        index_map_add(&memo->places, key_of(bytes, kind->telling_bytes), memo->count);
        *APPEND(memo->items, memo->count) = (struct known_class){*kind, length};
    }
    return length;
}

void class_memo_free(struct class_memo *memo)
{
    index_map_free(&memo->places);
    free(memo->items);
}
