/* The records of a z/OS SMF dump, one at a time: blocked or not, and with spanned ones joined. */
#ifndef REPORT_READ_SMF_DUMP_H
#define REPORT_READ_SMF_DUMP_H

#include "core/util/byte_stream.h"
#include "pa-report/read/ibm_z/mainframe.h"

enum smf_framing {
    SMF_NONE,
    SMF_RECORDS,  /* each segment after its descriptor (RDW) */
    SMF_BLOCKS,   /* and each block of those after its own (BDW) */
    SMF_STRIPPED, /* no descriptors, so no record's end can be told */
};

/* From a file's first bytes. */
enum smf_framing smf_framing_of(struct bytes start);

/* Valid until the next one is read. */
struct smf_record {
    struct bytes bytes; /* with room for the descriptor, which IBM's offsets count */
    uint64_t offset;    /* in the file */
};

enum smf_step { SMF_RECORD, SMF_END, SMF_CUT_SHORT, SMF_FAILED };

struct smf_dump;

struct smf_dump *smf_dump_open(struct byte_stream *stream, enum smf_framing framing);
/* After SMF_CUT_SHORT, the record has only the offset at which it began. */
enum smf_step smf_dump_next(struct smf_dump *dump, struct smf_record *record, struct error *error);
void smf_dump_close(struct smf_dump *dump);

uint8_t smf_type(struct bytes record);
uint16_t smf_subtype(struct bytes record);
/* When it was written, in local microseconds since 1970; negative if the header has no time. */
int64_t smf_local_time_us(struct bytes record);
enum { SMF_SYSTEM_SIZE = 5 };
void smf_system(struct bytes record, char name[SMF_SYSTEM_SIZE]);

/* Sections of one kind, as a triplet of offset, length and number gives them. */
struct smf_sections {
    struct bytes all;
    size_t length; /* of each */
    size_t count;
};

/* `triplet` is a part of the record. False, with no sections, if they lie outside the record. */
bool smf_find_sections(struct bytes record, struct bytes triplet, struct smf_sections *sections);
/* Empty if there is no such section. */
struct bytes smf_section(const struct smf_sections *sections, size_t index);

#endif
