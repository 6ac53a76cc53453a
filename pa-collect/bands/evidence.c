#include "pa-collect/bands/evidence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

enum { LONGEST_FUNCTION_BYTES = 256 * 1024, OBJECT_SHIFT = 48 };

static void extend(struct code_piece *piece, struct code_object *object, uint64_t end)
{
    while (piece->start + piece->size < end) {
        const uint64_t at = piece->start + piece->size;
        const uint8_t *bytes = NULL;
        const size_t count = amount_min(code_object_bytes(object, at, &bytes), end - at);
        if (!count)
            return;
        piece->bytes = reallocate(piece->bytes, piece->size + count, 1);
        memcpy(piece->bytes + piece->size, bytes, count);
        piece->size += count;
    }
}

static uint64_t window_start(const struct band_site *site)
{
    const uint8_t *bytes = NULL;
    uint64_t before = amount_min(WINDOW_BYTES, site->address);
    while (before && !code_object_bytes(site->object, site->address - before, &bytes))
        before /= 2;
    return site->address - before;
}

/* `last` is the piece of the site before, if that is in the same object. */
static void gather_around(struct band_evidence *evidence, const struct band_site *site,
                          struct code_piece *last)
{
    const bool is_in_last = last && site->address - last->start < last->size;
    if (is_in_last && last->is_function)
        return;
    struct code_function function;
    const bool is_function = code_object_function(site->object, site->address, &function) &&
                             function.end - function.start <= LONGEST_FUNCTION_BYTES;
    if (is_function || !is_in_last) {
        last = APPEND(evidence->pieces, evidence->piece_count);
        last->start = is_function ? function.start : window_start(site);
        last->is_function = is_function;
    }
    extend(last, site->object, is_function ? function.end : site->address + WINDOW_BYTES);
}

void band_evidence_gather_code(struct band_evidence *evidence)
{
    sites_sort(&evidence->sites);
    for (size_t i = 0; i < evidence->sites.count; i++) {
        struct band_site *site = &evidence->sites.items[i];
        gather_around(evidence, site,
                      i && site[-1].object == site->object ? &evidence->pieces[site[-1].piece]
                                                           : NULL);
        site->piece = evidence->piece_count - 1;
        site->is_waiting = code_is_waiting(site->object, site->address);
    }
}

void band_evidence_free(struct band_evidence *evidence)
{
    sites_free(&evidence->sites);
    sites_free(&evidence->counted);
    snapshots_free(&evidence->snapshots);
    for (size_t i = 0; i < evidence->piece_count; i++)
        free(evidence->pieces[i].bytes);
    free(evidence->pieces);
    *evidence = (struct band_evidence){0};
}

#define FIGURE(name, member)                                                                       \
    {                                                                                              \
        name, offsetof(struct calibration, member)                                                 \
    }

const struct recorded_figure recorded_figures[] = {
    FIGURE("mhz", mhz),
    FIGURE("int_per_cycle", int_per_cycle),
    FIGURE("int_cycles", operation_cycles[OPERATION_INT]),
    FIGURE("int_multiply_cycles", operation_cycles[OPERATION_INT_MULTIPLY]),
    FIGURE("int_divide_cycles", operation_cycles[OPERATION_INT_DIVIDE]),
    FIGURE("vector_cycles", operation_cycles[OPERATION_VECTOR]),
    FIGURE("fp_add_cycles", operation_cycles[OPERATION_FP_ADD]),
    FIGURE("fp_multiply_cycles", operation_cycles[OPERATION_FP_MULTIPLY]),
    FIGURE("fp_divide_cycles", operation_cycles[OPERATION_FP_DIVIDE]),
    FIGURE("l1_ns", latency_ns[LEVEL_L1]),
    FIGURE("l2_ns", latency_ns[LEVEL_L2]),
    FIGURE("l3_ns", latency_ns[LEVEL_L3]),
    FIGURE("memory_ns", latency_ns[LEVEL_MEMORY]),
    FIGURE("l2_gbs", read_gbs[LEVEL_L2]),
    FIGURE("l3_gbs", read_gbs[LEVEL_L3]),
    FIGURE("memory_gbs", read_gbs[LEVEL_MEMORY]),
    {NULL, 0},
};

static void write_calibration(const struct calibration *calibration, FILE *file)
{
    if (calibration->skid_known)
        fprintf(file, "skid %" PRIx32 "\n", calibration->skid);
    fputs("caches", file);
    for (size_t level = 0; level < LEVEL_MEMORY; level++)
        fprintf(file, " %" PRIx64, calibration->cache_bytes[level]);
    fputc('\n', file);
    for (const struct recorded_figure *figure = recorded_figures; figure->name; figure++)
        fprintf(file, "%s %.4g\n", figure->name,
                *(const double *)((const char *)calibration + figure->offset));
}

/* A recording has one address space, in which each object has a range of its own. */
static uint64_t flat_address(struct band_sites *objects, struct code_object *object,
                             uint64_t address)
{
    const struct band_site *known = sites_add(objects, object, 0);
    return ((uint64_t)(known - objects->items) << OBJECT_SHIFT) + address;
}

static void write_change(uint64_t before, uint64_t after, FILE *file)
{
    const bool fell = (int64_t)(after - before) < 0;
    fprintf(file, " %s%" PRIx64, fell ? "-" : "", fell ? before - after : after - before);
}

/* Each number is the change from the snapshot before, which compresses well. */
static void write_snapshots(const struct snapshots *snapshots, struct band_sites *objects,
                            FILE *file)
{
    struct snapshot last = {0};
    for (size_t i = 0; i < snapshots->count; i++) {
        struct snapshot next = snapshots->items[i];
        next.address = flat_address(objects, next.object, next.address);
        fputs("snapshot", file);
        write_change(last.address, next.address, file);
        write_change(last.thread, next.thread, file);
        write_change(last.number, next.number, file);
        write_change(last.period_ns, next.period_ns, file);
        for (size_t n = 0; n < SAMPLED_REGISTERS; n++)
            write_change(last.registers[n], next.registers[n], file);
        fputc('\n', file);
        last = next;
    }
}

static void write_piece(const struct code_piece *piece, uint64_t start, FILE *file)
{
    fprintf(file, "%s %" PRIx64 " ", piece->is_function ? "function" : "window", start);
    for (size_t i = 0; i < piece->size; i++)
        fprintf(file, "%02x", piece->bytes[i]);
    fputc('\n', file);
}

void band_evidence_write(const struct band_evidence *evidence, FILE *file)
{
    struct band_sites objects = {0};
    write_calibration(&evidence->calibration, file);
    for (size_t i = 0; i < evidence->sites.count; i++) {
        const struct band_site *site = &evidence->sites.items[i];
        const struct code_piece *piece = &evidence->pieces[site->piece];
        if (!i || site[-1].piece != site->piece)
            write_piece(piece, flat_address(&objects, site->object, piece->start), file);
        fprintf(file, "site %" PRIx64 " %" PRIx64 " %" PRIx64 " %d\n",
                flat_address(&objects, site->object, site->address), site->samples, site->ns,
                site->is_waiting);
    }
    for (size_t i = 0; i < evidence->counted.count; i++) {
        const struct band_site *site = &evidence->counted.items[i];
        fprintf(file, "executions %" PRIx64 " %" PRIx64 "\n",
                flat_address(&objects, site->object, site->address), site->executions);
    }
    write_snapshots(&evidence->snapshots, &objects, file);
    fputs("end\n", file);
    sites_free(&objects);
}
