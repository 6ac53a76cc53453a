#include "pa-collect/code/prologue.h"

#include <string.h>

#include "pa-collect/code/decode.h"

enum { MOST_STEPS = 48, LONGEST_CALL = 7, TEXT_BYTES = 128 };

static size_t length_of(const uint8_t *bytes, size_t available)
{
    char text[TEXT_BYTES];
    return available ? decode_text(bytes, available, 0, text, sizeof text) : 0;
}

static bool is(const uint8_t *bytes, size_t length, const char *start, size_t its_length)
{
    return length == its_length && memcmp(bytes, start, strlen(start)) == 0;
}

static bool is_push(const uint8_t *bytes, size_t length)
{
    return (length == 1 || is(bytes, length, "\x41", 2)) && bytes[length - 1] >> 3 == 0x50 >> 3;
}

/* Only x86-64 has a decoder. */
bool prologue_frame_bytes(struct code_place place, uint64_t *bytes)
{
    struct code_function function;
    if (!code_object_function(place.object, place.address, &function))
        return false;
    bool is_set = false;
    *bytes = 0;
    uint64_t address = function.start;
    for (size_t step = 0; step < MOST_STEPS && address < place.address; step++) {
        const uint8_t *code;
        const size_t available = code_object_bytes(place.object, address, &code);
        const size_t length = length_of(code, available);
        if (!length || (is_set && is(code, length, "\xe8", 5))) /* call */
            break;
        address += length;
        if (!is_set) {
            is_set = is(code, length, "\x48\x89\xe5", 3); /* mov rbp, rsp */
        } else if (is_push(code, length)) {
            *bytes += sizeof(uint64_t);
        } else if (is(code, length, "\x48\x83\xec", 4) || is(code, length, "\x48\x81\xec", 7)) {
            uint32_t room = 0; /* sub rsp, room */
            memcpy(&room, code + 3, length - 3);
            *bytes += room;
            break;
        }
    }
    return is_set;
}

bool code_ends_call(struct code_place place)
{
    for (size_t length = 2; length <= LONGEST_CALL; length++) {
        const uint8_t *code;
        if (code_object_bytes(place.object, place.address + 1 - length, &code) >= length &&
            (code[0] == 0xe8 || (code[0] == 0xff && (code[1] >> 3 & 7) == 2)) &&
            length_of(code, length) == length)
            return true;
    }
    return false;
}
