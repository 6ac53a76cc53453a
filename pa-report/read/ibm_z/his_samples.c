#include "pa-report/read/ibm_z/his_samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/ibm_z/cpumf.h"
#include "pa-report/read/ibm_z/his_map.h"
#include "pa-report/read/ibm_z/his_text.h"

enum { BLOCK = 4096, TRAILER = BLOCK - 64, BASIC_SIZE = 32, OLD_DIAGNOSTIC_SIZE = 64 };
enum { BASIC_FORMAT = 0x0001, FIRST_DIAGNOSTIC_FORMAT = 0x8001 };
enum { ENTRY_FLAGS = 3, ENTRY_SPACE = 6, ENTRY_ADDRESS = 8 };
enum { TRAILER_DIAGNOSTIC_SIZE = TRAILER + 6, TRAILER_OVERFLOW = TRAILER + 8 };
enum { IS_WAITING = 0x10, IS_INVALID = 0x01 };

struct sampled_place {
    uint64_t address;
    uint64_t count;
    uint32_t space;
};

struct sampled_cpu {
    uint32_t number;
    const char *path;
    struct names keys;
    struct sampled_place *places;
    uint64_t count;
    bool is_recorded;
};

struct his_profile {
    struct sampled_cpu *cpus;
    size_t cpu_count;
    struct his_map map;
};

struct his_profile *his_profile_new(void)
{
    return allocate(1, sizeof(struct his_profile));
}

void his_profile_free(struct his_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->cpu_count; i++) {
        names_free(&profile->cpus[i].keys);
        free(profile->cpus[i].places);
    }
    free(profile->cpus);
    his_map_free(&profile->map);
    free(profile);
}

static struct sampled_cpu *find_cpu(const struct his_profile *profile, uint64_t number)
{
    for (size_t i = 0; profile && i < profile->cpu_count; i++)
        if (profile->cpus[i].number == number)
            return &profile->cpus[i];
    return NULL;
}

/* A module is an object, with addresses from its start, and a control section a function. */
static uint32_t site_of(const struct his_map *map, const struct sampled_place *place,
                        struct code_map *code)
{
    const struct his_extent *module =
        his_map_find(map, EXTENT_MODULE, place->space, place->address);
    const struct his_extent *section =
        his_map_find(map, EXTENT_SECTION, place->space, place->address);
    const struct his_extent *object = module ? module : section;
    char unmapped[32];
    snprintf(unmapped, sizeof unmapped, "[ASID %04" PRIX32 "]", place->space);
    const uint32_t site = object ? code_map_site(code, object->name, place->address - object->start)
                                 : code_map_site(code, unmapped, place->address);
    if (section)
        code->sites[site].function = code_map_text(code, section->name);
    return site;
}

void his_profile_record(struct his_profile *profile, struct run *run, struct recording *recording,
                        const char *region, uint32_t thread, double busy_seconds)
{
    struct sampled_cpu *cpu = find_cpu(profile, recording->threads[thread].omp);
    if (!cpu || !(busy_seconds > 0))
        return;
    cpu->is_recorded = true;
    run->no_bands = "HIS does not record what an instruction waited for";
    recording->profile.is_whole = true;
    const struct sample_context context = {
        .region = names_find(&recording->regions, region), .thread = thread, .cpu = cpu->number};
    for (uint32_t i = 0; i < cpu->keys.count; i++) {
        const double count = (double)cpu->places[i].count;
        *APPEND(recording->profile.samples, recording->profile.sample_count) =
            (struct sample){.count = count,
                            .seconds = busy_seconds * count / (double)cpu->count,
                            .context = code_map_context(&run->code, context),
                            .site = site_of(&profile->map, &cpu->places[i], &run->code)};
    }
}

void his_profile_note_unused(const struct his_profile *profile, struct run *run)
{
    for (size_t i = 0; profile && i < profile->cpu_count; i++)
        if (!profile->cpus[i].is_recorded && profile->cpus[i].count)
            run_note(run, NOTE_WARNING, "%s was left out: there are no counts of CPU %" PRIu32,
                     profile->cpus[i].path, profile->cpus[i].number);
    if (profile && profile->cpu_count && !profile->map.counts[EXTENT_MODULE])
        run_note(run, NOTE_WARNING,
                 "the samples have only addresses; the run's .MAP file names them");
}

/* From one basic entry to the next: a diagnostic entry may follow each. */
static size_t entry_stride(struct bytes block)
{
    if (bytes_number(block, BASIC_SIZE, 2) < FIRST_DIAGNOSTIC_FORMAT)
        return BASIC_SIZE;
    const size_t stated = bytes_number(block, TRAILER_DIAGNOSTIC_SIZE, 2);
    return BASIC_SIZE + (stated ? stated : OLD_DIAGNOSTIC_SIZE);
}

static bool recognise_samples(const struct byte_stream *stream)
{
    const struct bytes block = {stream->start, stream->start_length};
    return block.length == BLOCK && bytes_number(block, 0, 2) == BASIC_FORMAT &&
           bytes_number(block, entry_stride(block), 2) == BASIC_FORMAT;
}

static bool take_block(struct sampled_cpu *cpu, struct bytes block)
{
    for (size_t at = 0; at + entry_stride(block) <= TRAILER; at += entry_stride(block)) {
        const uint64_t format = bytes_number(block, at, 2);
        if (format != BASIC_FORMAT)
            return format == 0; /* the unused end of the last block */
        if (bytes_number(block, at + ENTRY_FLAGS, 1) & (IS_WAITING | IS_INVALID))
            continue;
        const struct sampled_place place = {.address = bytes_number(block, at + ENTRY_ADDRESS, 8),
                                            .space =
                                                (uint32_t)bytes_number(block, at + ENTRY_SPACE, 2)};
        char key[32];
        snprintf(key, sizeof key, "%" PRIx32 " %" PRIx64, place.space, place.address);
        uint32_t count = cpu->keys.count;
        const uint32_t index = names_add(&cpu->keys, key);
        if (index == count)
            *APPEND(cpu->places, count) = place;
        cpu->places[index].count++;
        cpu->count++;
    }
    return true;
}

static bool read_blocks(struct byte_stream *stream, struct sampled_cpu *cpu, struct run *run,
                        struct error *error)
{
    uint8_t data[BLOCK];
    struct bytes block = {data, 0};
    uint64_t lost = 0;
    for (uint64_t offset = 0;; offset += BLOCK) {
        if (!byte_stream_read(stream, data, BLOCK, &block.length, error))
            return false;
        if (block.length < BLOCK)
            break;
        if (!take_block(cpu, block))
            return FAIL(error,
                        "%s: byte %" PRIu64 ": this block does not hold samples; transfer the "
                        "file again in binary",
                        stream->path, offset);
        lost += bytes_number(block, TRAILER_OVERFLOW, 8);
    }
    if (block.length)
        run_note(run, NOTE_PARTIAL, "%s is cut short in a block of samples", stream->path);
    if (lost)
        run_note(run, NOTE_WARNING, "%s: HIS lost %" PRIu64 " samples to full buffers",
                 stream->path, lost);
    return true;
}

static bool read_samples(struct byte_stream *stream, struct run *run, struct error *error)
{
    const char *ending = strrchr(base_name(stream->path), '.');
    uint64_t number;
    if (!ending || !parse_unsigned(arena_format(&run->arena, "0x%s", ending + 1), &number) ||
        number > UINT16_MAX)
        return FAIL(error,
                    "%s: only the name of a file of HIS samples tells its CPU; restore its "
                    "ending, such as .SMP.0A",
                    stream->path);
    struct cpumf *cpumf = cpumf_of(run, stream->path, "HIS samples");
    struct his_profile *profile = cpumf_profile(cpumf);
    struct sampled_cpu *cpu = find_cpu(profile, number);
    if (!cpu) {
        cpu = APPEND(profile->cpus, profile->cpu_count);
        *cpu =
            (struct sampled_cpu){.number = (uint32_t)number, .path = run_text(run, stream->path)};
    }
    return read_blocks(stream, cpu, run, error);
}

const struct reader his_samples_reader = {
    .recognise_bytes = recognise_samples, .read_bytes = read_samples, .finish = cpumf_finish};

static bool read_map(const char *path, const char *text, struct run *run, struct error *error)
{
    return his_map_read(&cpumf_profile(cpumf_of(run, path, "HIS map"))->map, path, text, error);
}

static bool recognise_ebcdic_map(const struct byte_stream *stream)
{
    return his_recognise_ebcdic(&his_map_reader, stream);
}

static bool read_ebcdic_map(struct byte_stream *stream, struct run *run, struct error *error)
{
    return his_read_ebcdic(&his_map_reader, stream, run, error);
}

const struct reader his_map_reader = {.recognise = his_map_recognise,
                                      .read = read_map,
                                      .recognise_bytes = recognise_ebcdic_map,
                                      .read_bytes = read_ebcdic_map,
                                      .finish = cpumf_finish};
