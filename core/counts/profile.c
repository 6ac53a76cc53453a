#include "core/counts/profile.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"

const char *const stack_kind_names[] = {"running", "system_call", "page_fault",
                                        "blocked", "asleep",      NULL};

const char *const array_kind_names[] = {"global", "heap", "nodes", "mapped", "stack", NULL};

uint32_t code_map_text(struct code_map *map, const char *text)
{
    if (!map->texts.count)
        names_add(&map->texts, "");
    const uint32_t known = names_find(&map->texts, text);
    if (known != NO_INDEX)
        return known;
    char *printable = printable_copy(text);
    const uint32_t index = names_add(&map->texts, printable);
    free(printable);
    return index;
}

static uint32_t find_site(struct code_map *map, const char *object, uint64_t address)
{
    const struct site site = {.address = address,
                              .object = code_map_text(map, object),
                              .loop = NO_INDEX,
                              .heads = NO_INDEX,
                              .stride_bytes = NAN};
    uint32_t count = map->site_keys.count;
    const uint32_t segment =
        number_set_add(&map->segments, number_pair(site.object, (uint32_t)(address >> 32)));
    const uint32_t index = number_set_add(&map->site_keys, number_pair(segment, (uint32_t)address));
    if (index == count)
        *APPEND(map->sites, count) = site;
    return index;
}

/* One rank lists its instructions in nearly the order of another. */
uint32_t code_map_site(struct code_map *map, const char *object, uint64_t address)
{
    const uint32_t next = map->site_keys.last + 1;
    if (next < map->site_keys.count && map->sites[next].address == address &&
        same_text(map->texts.items[map->sites[next].object], object))
        return map->site_keys.last = next;
    return find_site(map, object, address);
}

void code_map_add_line(struct code_map *map, const char *file, uint32_t line, const char *text)
{
    const struct source_line source = {code_map_text(map, file), line, code_map_text(map, text)};
    uint32_t count = map->line_keys.count;
    if (number_set_add(&map->line_keys, number_pair(source.file, line)) == count)
        *APPEND(map->lines, count) = source;
}

uint32_t code_map_find_line(const struct code_map *map, uint32_t site)
{
    return number_set_find(&map->line_keys,
                           number_pair(map->sites[site].file, map->sites[site].line));
}

uint32_t code_map_context(struct code_map *map, struct sample_context context)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (context.time_ns * odd + number_pair(context.region, context.thread)) * odd +
                    number_pair(context.cpu, context.band);
    for (;; hash++) {
        uint32_t count = map->context_keys.count;
        const uint32_t index = number_set_add(&map->context_keys, hash);
        if (index == count)
            *APPEND(map->contexts, count) = context;
        if (memcmp(&map->contexts[index], &context, sizeof context) == 0)
            return index;
    }
}

uint32_t code_map_frame(struct code_map *map, const struct call_frame *frame)
{
    char key[80];
    snprintf(key, sizeof key, "%" PRIx64 " %x %x %x %x %d", frame->address, frame->object,
             frame->function, frame->file, frame->line, frame->is_inlined);
    uint32_t count = map->frame_keys.count;
    const uint32_t index = names_add(&map->frame_keys, key);
    if (index == count)
        *APPEND(map->frames, count) = *frame;
    return index;
}

uint32_t code_map_array(struct code_map *map, const struct data_array *array)
{
    char key[80];
    snprintf(key, sizeof key, "%x %x %x %x %x", (unsigned)array->kind, array->name, array->function,
             array->file, array->line);
    uint32_t count = map->array_keys.count;
    const uint32_t index = names_add(&map->array_keys, key);
    if (index == count)
        *APPEND(map->arrays, count) = *array;
    else if (array->bytes > map->arrays[index].bytes)
        map->arrays[index] = *array;
    return index;
}

bool code_map_has_kinds(const struct code_map *map)
{
    for (uint32_t i = 0; i < map->site_keys.count; i++)
        if (map->sites[i].kind != INSTRUCTION_UNKNOWN)
            return true;
    return false;
}

void code_map_free(struct code_map *map)
{
    names_free(&map->array_keys);
    free(map->arrays);
    number_set_free(&map->context_keys);
    free(map->contexts);
    names_free(&map->frame_keys);
    free(map->frames);
    number_set_free(&map->paths);
    names_free(&map->texts);
    number_set_free(&map->segments);
    number_set_free(&map->site_keys);
    number_set_free(&map->line_keys);
    free(map->sites);
    free(map->lines);
    free(map->loops);
}

/* Neighbours have like counts, so each is kept as its difference from the last, in LEB128 with the
 * sign in the lowest bit. That is raised by 1, so that a 0 can announce a site out of turn. */
enum { LEB128_MORE = 0x80, LONGEST_ENTRY = 1 + 5 + 10 };

static void pack(struct text *bytes, uint64_t value)
{
    uint8_t *at = (uint8_t *)bytes->data + bytes->length;
    for (; value >= LEB128_MORE; value >>= 7)
        *at++ = (uint8_t)(value | LEB128_MORE);
    *at++ = (uint8_t)value;
    bytes->length = (size_t)(at - (uint8_t *)bytes->data);
}

static uint64_t unpack(const struct text *bytes, size_t *place)
{
    uint64_t value = 0;
    for (unsigned shift = 0, byte = LEB128_MORE; byte & LEB128_MORE; shift += 7) {
        byte = (uint8_t)bytes->data[(*place)++];
        value |= (uint64_t)(byte % LEB128_MORE) << shift;
    }
    return value;
}

void profile_add_execution(struct profile *profile, uint32_t site, uint64_t count)
{
    const uint64_t difference = count - profile->last_execution.count;
    const uint64_t code = (difference << 1 ^ -(difference >> 63)) + 1;
    if (profile->executions.length + LONGEST_ENTRY > profile->executions.capacity)
        text_reserve(&profile->executions, LONGEST_ENTRY);
    if (site != profile->last_execution.site + 1 || !code) {
        pack(&profile->executions, 0);
        pack(&profile->executions, site);
    }
    pack(&profile->executions, code);
    profile->last_execution = (struct executed_count){.count = count, .site = site};
    profile->execution_count++;
}

bool profile_next_execution(const struct profile *profile, struct executed_count *execution)
{
    const struct text *bytes = &profile->executions;
    if (execution->end == bytes->length)
        return false;
    execution->site++;
    if (!bytes->data[execution->end]) {
        execution->end++;
        execution->site = (uint32_t)unpack(bytes, &execution->end);
    }
    const uint64_t code = unpack(bytes, &execution->end) - 1;
    execution->count += code >> 1 ^ -(code & 1);
    return true;
}

void profile_free(struct profile *profile)
{
    free(profile->samples);
    free(profile->executions.data);
    free(profile->bursts);
    free(profile->accesses);
    free(profile->waits);
    free(profile->stacks);
}
