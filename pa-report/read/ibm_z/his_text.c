#include "pa-report/read/ibm_z/his_text.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-report/read/ibm_z/mainframe.h"

static void translate(const uint8_t *bytes, size_t length, char *text)
{
    for (size_t i = 0; i < length; i++)
        text[i] = ebcdic_character(bytes[i]);
}

bool his_recognise_ebcdic(const struct reader *reader, const struct byte_stream *stream)
{
    enum { LOOKED_AT = 512 };
    const size_t length = stream->start_length < LOOKED_AT ? stream->start_length : LOOKED_AT;
    uint8_t bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= stream->start[i];
    if (bits < 0x80) /* every letter of EBCDIC is above that */
        return false;
    char text[LOOKED_AT + 1] = "";
    translate(stream->start, length, text);
    return reader->recognise(text);
}

bool his_read_ebcdic(const struct reader *reader, struct byte_stream *stream, struct run *run,
                     struct error *error)
{
    AUTO(text_free) struct text text = {0};
    uint8_t bytes[STREAM_START_SIZE];
    char characters[sizeof bytes];
    size_t length = sizeof bytes;
    bool sound = true;
    while (sound && length == sizeof bytes) {
        sound = byte_stream_read(stream, bytes, sizeof bytes, &length, error);
        translate(bytes, length, characters);
        text_add_bytes(&text, characters, length);
    }
    sound = sound && reader->read(stream->path, text.data, run, error);
    return sound;
}
