#include "pa-report/read/foreign.h"

#include <string.h>

#include "core/util/memory.h"

#define COUNT_INSTEAD "perf stat -o perf.txt -d -- PROGRAM"
#define COLLECT_INSTEAD "measure with: pa-collect -- PROGRAM"
#define SAMPLES_ADVICE COLLECT_INSTEAD ", or for counts alone: " COUNT_INSTEAD

struct foreign_kind {
    const char *start; /* what the file begins with */
    const char *sign;  /* what comes soon after */
    const char *name;
    const char *advice;
};

static const struct foreign_kind KINDS[] = {
    {"PERFILE2", "", "a perf.data file, which holds perf record's samples", SAMPLES_ADVICE},
    {"2ELIFREP", "", "a perf.data file, which holds perf record's samples", SAMPLES_ADVICE},
    {"\177ELF", "", "a program, not a text file of counts", COLLECT_INSTEAD},
    {"gmon", "", "gprof's profile", COLLECT_INSTEAD},
    {"PK\3\4", "[Content_Types].xml", "a workbook, not a text file", "save its counts as CSV"},
    {"", "\n# Overhead ", "the output of perf report", SAMPLES_ADVICE},
    {"", "\n# Children ", "the output of perf report", SAMPLES_ADVICE},
    {"", "Source code & Disassembly of", "the output of perf annotate", SAMPLES_ADVICE},
    {"", " cycles:", "the output of perf script", SAMPLES_ADVICE},
    {"", " cpu-clock:", "the output of perf script", SAMPLES_ADVICE},
    {"", "\nevents: Ir", "a profile of Callgrind or Cachegrind", COLLECT_INSTEAD},
    {"", "Each sample counts as", "gprof's report", COLLECT_INSTEAD},
    {"", "<perfctr", "LIKWID's XML", "run likwid-perfctr with -O, or with -o FILE.csv"},
    {"{", "\"CPU type", "LIKWID's JSON", "run likwid-perfctr with -O, or with -o FILE.csv"},
    {"{", "tma_retiring\"", "the JSON of an old perf stat --topdown or --metric-only",
     "count with: " COUNT_INSTEAD},
    {"", "of Pipeline Slots", "a summary of VTune", COLLECT_INSTEAD},
    {"", "Performance Counter Monitor", "the output of Intel's pcm", COLLECT_INSTEAD},
    {"", "AMDuProf", "a report of AMD's uProf", COLLECT_INSTEAD},
    {"", "Access to performance monitoring and observability", "perf's refusal to count",
     "see what this machine allows with: pa-collect --doctor"},
};

bool foreign_describe(const struct byte_stream *stream, struct error *error)
{
    for (const struct foreign_kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        const size_t length = strlen(kind->start);
        if (length <= stream->start_length && !memcmp(stream->start, kind->start, length) &&
            memmem(stream->start, stream->start_length, kind->sign, strlen(kind->sign))) {
            error_set(error, "%s:1: this is %s; %s", stream->path, kind->name, kind->advice);
            return true;
        }
    }
    return false;
}
