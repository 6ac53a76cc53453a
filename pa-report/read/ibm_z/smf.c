/* A dump of z/OS's SMF records, of any types. */
#include <inttypes.h>
#include <stdlib.h>

#include "pa-report/read/ibm_z/smf_types.h"
#include "pa-report/read/reader.h"

enum { TYPE_PROCESSOR_ACTIVITY = 70, TYPE_COUNTERS = 113, TYPE_COUNT = 256 };

struct smf_tally {
    size_t of_type[TYPE_COUNT];
    size_t unread_count;
    uint64_t first_unread;
    struct smf70_pieces pieces;
};

static enum smf_framing framing_of(const struct byte_stream *stream)
{
    return smf_framing_of((struct bytes){stream->start, stream->start_length});
}

static bool recognise(const struct byte_stream *stream)
{
    return framing_of(stream) != SMF_NONE;
}

static void take_record(struct cpumf *cpumf, struct smf_tally *tally,
                        const struct smf_record *record)
{
    const uint8_t type = smf_type(record->bytes);
    const uint16_t subtype = smf_subtype(record->bytes);
    bool sound = true;
    tally->of_type[type]++;
    if (type == TYPE_COUNTERS)
        sound = (subtype == 1 || subtype == 2) && smf113_read(cpumf, record->bytes);
    else if (type == TYPE_PROCESSOR_ACTIVITY && subtype == 1)
        sound = smf70_read(cpumf, &tally->pieces, record->bytes);
    if (!sound && !tally->unread_count++)
        tally->first_unread = record->offset;
}

static void explain_types(struct cpumf *cpumf, const char *path, const struct smf_tally *tally)
{
    AUTO(text_free) struct text types = {0};
    for (size_t type = 0; type < TYPE_COUNT; type++)
        if (tally->of_type[type])
            text_add(&types, "%s%zu of type %zu", types.length ? ", " : "", tally->of_type[type],
                     type);
    cpumf_explain_no_counts(cpumf,
                            "%s: this SMF dump holds no type 113 record, but %s; CPU MF counts "
                            "need HIS running, and type 113 in SMFPRMxx and in the dump",
                            path, types.length ? types.data : "no whole record at all");
}

static void note_unread(struct cpumf *cpumf, struct run *run, const char *path,
                        const struct smf_tally *tally)
{
    const char *text = arena_format(&run->arena,
                                    "%s: byte %" PRIu64 ": a record of type 70 or 113 is damaged "
                                    "or of an unknown layout; %zu such left out",
                                    path, tally->first_unread, tally->unread_count);
    run_note(run, NOTE_PARTIAL, "%s", text);
    cpumf_explain_no_counts(cpumf, "%s", text);
}

static bool read_dump(struct byte_stream *stream, struct run *run, struct error *error)
{
    if (framing_of(stream) == SMF_STRIPPED)
        return FAIL(error,
                    "%s: byte 0: this SMF dump lost its record descriptors (RDWs) in transfer, so "
                    "its records cannot be told apart; transfer it again with them (in FTP: "
                    "binary, and quote site rdw)",
                    stream->path);
    struct cpumf *cpumf = cpumf_of(run, stream->path, "SMF");
    struct smf_dump *dump = smf_dump_open(stream, framing_of(stream));
    struct smf_tally tally = {0};
    struct smf_record record;
    enum smf_step step;
    while ((step = smf_dump_next(dump, &record, error)) == SMF_RECORD)
        take_record(cpumf, &tally, &record);
    smf_dump_close(dump);
    smf70_pieces_free(&tally.pieces);
    if (step == SMF_CUT_SHORT)
        run_note(run, NOTE_PARTIAL,
                 "%s is cut short in the record at byte %" PRIu64 ", so its last interval may "
                 "lack CPUs",
                 stream->path, record.offset);
    if (!tally.of_type[TYPE_COUNTERS])
        explain_types(cpumf, stream->path, &tally);
    if (tally.unread_count)
        note_unread(cpumf, run, stream->path, &tally);
    return step != SMF_FAILED;
}

const struct reader smf_reader = {
    .recognise_bytes = recognise, .read_bytes = read_dump, .finish = cpumf_finish};
