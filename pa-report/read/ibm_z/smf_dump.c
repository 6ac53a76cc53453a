#include "pa-report/read/ibm_z/smf_dump.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

enum { DESCRIPTOR = 4, SHORTEST_HEADER = 18, LONGEST_RECORD = 1 << 17 };
enum segment { SEGMENT_WHOLE, SEGMENT_FIRST, SEGMENT_LAST, SEGMENT_MIDDLE };

struct smf_dump {
    struct byte_stream *stream;
    bool is_blocked;
    uint64_t offset;
    uint64_t block_end;
    uint8_t *record;
};

uint8_t smf_type(struct bytes record)
{
    return (uint8_t)bytes_number(record, 5, 1);
}

uint16_t smf_subtype(struct bytes record)
{
    return (uint16_t)bytes_number(record, 22, 2);
}

static int64_t time_at(struct bytes bytes, size_t offset)
{
    const int64_t hundredths = (int64_t)bytes_number(bytes, offset, 4);
    const int64_t day = packed_date_seconds(bytes_number(bytes, offset + 4, 4));
    return day < 0 || hundredths > INT64_C(100) * DAY_SECONDS
               ? -1
               : day * MICROSECONDS + hundredths * (MICROSECONDS / 100);
}

int64_t smf_local_time_us(struct bytes record)
{
    return time_at(record, 6);
}

void smf_system(struct bytes record, char name[SMF_SYSTEM_SIZE])
{
    bytes_ebcdic(record, 14, SMF_SYSTEM_SIZE - 1, name);
}

static bool starts_record(struct bytes bytes, size_t offset)
{
    return bytes_number(bytes, offset, 2) >= SHORTEST_HEADER &&
           bytes_number(bytes, offset + 2, 1) <= SEGMENT_FIRST &&
           !bytes_number(bytes, offset + 3, 1) && time_at(bytes, offset + 6) >= 0;
}

/* In this order, since each would find a system's name where the next has the date. */
enum smf_framing smf_framing_of(struct bytes start)
{
    if (starts_record(start, DESCRIPTOR))
        return SMF_BLOCKS;
    if (starts_record(start, 0))
        return SMF_RECORDS;
    return time_at(start, 2) >= 0 && bytes_number(start, 10, 1) >= 0x40 ? SMF_STRIPPED : SMF_NONE;
}

struct smf_dump *smf_dump_open(struct byte_stream *stream, enum smf_framing framing)
{
    struct smf_dump *dump = allocate(1, sizeof *dump);
    *dump = (struct smf_dump){.stream = stream,
                              .is_blocked = framing == SMF_BLOCKS,
                              .record = allocate(LONGEST_RECORD, 1)};
    return dump;
}

void smf_dump_close(struct smf_dump *dump)
{
    free(dump->record);
    free(dump);
}

static enum smf_step read_bytes(struct smf_dump *dump, uint8_t *into, size_t length,
                                struct error *error)
{
    size_t got;
    if (!byte_stream_read(dump->stream, into, length, &got, error))
        return SMF_FAILED;
    dump->offset += got;
    return got == length ? SMF_RECORD : got ? SMF_CUT_SHORT : SMF_END;
}

static enum smf_step damaged(const struct smf_dump *dump, const char *cause, struct error *error)
{
    error_set(error,
              "%s: byte %" PRIu64 ": %s, so the dump is damaged; transfer it again in binary, "
              "with its record descriptors (in FTP: binary, and quote site rdw)",
              dump->stream->path, dump->offset - DESCRIPTOR, cause);
    return SMF_FAILED;
}

static enum smf_step read_descriptor(struct smf_dump *dump, uint32_t *word, struct error *error)
{
    uint8_t bytes[DESCRIPTOR] = {0};
    const enum smf_step step = read_bytes(dump, bytes, sizeof bytes, error);
    *word = (uint32_t)bytes_number((struct bytes){bytes, sizeof bytes}, 0, sizeof bytes);
    return step;
}

static enum smf_step enter_block(struct smf_dump *dump, struct error *error)
{
    uint32_t word;
    const enum smf_step step = read_descriptor(dump, &word, error);
    if (step != SMF_RECORD)
        return step;
    const bool is_extended = word >> 31;
    const uint32_t length = is_extended ? word & INT32_MAX : word >> 16;
    if (length < 2 * DESCRIPTOR || (!is_extended && (word & UINT16_MAX)))
        return damaged(dump, "there is no block descriptor where one should be", error);
    dump->block_end = dump->offset - DESCRIPTOR + length;
    return SMF_RECORD;
}

/* Appends the next segment to the record, which has `length` bytes so far. */
static enum smf_step read_segment(struct smf_dump *dump, size_t *length, enum segment *segment,
                                  struct error *error)
{
    uint32_t word;
    enum smf_step step =
        dump->is_blocked && dump->offset == dump->block_end ? enter_block(dump, error) : SMF_RECORD;
    if (step != SMF_RECORD)
        return step;
    step = read_descriptor(dump, &word, error);
    if (step != SMF_RECORD)
        return step == SMF_END && dump->is_blocked ? SMF_CUT_SHORT : step;
    if (word >> 16 <= DESCRIPTOR || (word & 0xfcff))
        return damaged(dump, "there is no record descriptor where one should be", error);
    const size_t size = (word >> 16) - DESCRIPTOR;
    *segment = (enum segment)(word >> 8 & 3);
    if (dump->is_blocked && dump->offset + size > dump->block_end)
        return damaged(dump, "a record runs past the end of its block", error);
    if ((*segment >= SEGMENT_LAST) != (*length > DESCRIPTOR) || *length + size > LONGEST_RECORD)
        return damaged(dump, "the segments of a spanned record do not follow one another", error);
    step = read_bytes(dump, dump->record + *length, size, error);
    *length += size;
    return step == SMF_END ? SMF_CUT_SHORT : step;
}

enum smf_step smf_dump_next(struct smf_dump *dump, struct smf_record *record, struct error *error)
{
    size_t length = DESCRIPTOR;
    enum segment segment = SEGMENT_FIRST;
    *record = (struct smf_record){.offset = dump->offset};
    while (segment == SEGMENT_FIRST || segment == SEGMENT_MIDDLE) {
        const enum smf_step step = read_segment(dump, &length, &segment, error);
        if (step != SMF_RECORD)
            return step == SMF_END && length > DESCRIPTOR ? SMF_CUT_SHORT : step;
    }
    record->bytes = (struct bytes){dump->record, length};
    return SMF_RECORD;
}

bool smf_find_sections(struct bytes record, struct bytes triplet, struct smf_sections *sections)
{
    const size_t length = bytes_number(triplet, 4, 2);
    const size_t count = bytes_number(triplet, 6, 2);
    const struct bytes all = bytes_part(record, bytes_number(triplet, 0, 4), length * count);
    *sections = (struct smf_sections){all, length, all.length ? count : 0};
    return all.length == length * count;
}

struct bytes smf_section(const struct smf_sections *sections, size_t index)
{
    return bytes_part(sections->all, index * sections->length, sections->length);
}
