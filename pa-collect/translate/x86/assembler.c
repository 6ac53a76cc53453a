#include "pa-collect/translate/x86/assembler.h"

#include <string.h>

#include "core/util/memory.h"

enum { LINE_BYTES = 64, LONGEST_NOP = 8 };

struct assembler assembler_in(struct code_cache *cache, enum zone_kind zone, struct point point)
{
    struct assembler assembler = {cache, &cache->zones[zone], point};
    mark(&assembler);
    return assembler;
}

void mark(struct assembler *assembler)
{
    struct zone *zone = assembler->zone;
    assembler->point.offset = zone->next;
    if (zone->point_count > 0 && zone->points[zone->point_count - 1].offset == zone->next)
        zone->points[zone->point_count - 1] = assembler->point;
    else
        *APPEND(zone->points, zone->point_count) = assembler->point;
}

void mark_borrowed(struct assembler *assembler, unsigned added, unsigned removed)
{
    assembler->point.borrowed = (uint8_t)((assembler->point.borrowed | added) & ~removed);
    mark(assembler);
}

void emit_bytes(struct assembler *assembler, const void *bytes, size_t length)
{
    memcpy(assembler->cache->code + assembler->zone->next, bytes, length);
    assembler->zone->next += (uint32_t)length;
}

void emit_32(struct assembler *assembler, uint64_t value)
{
    emit_bytes(assembler, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

void emit_64(struct assembler *assembler, uint64_t value)
{
    emit_bytes(assembler, &value, sizeof value);
}

void emit_nops(struct assembler *assembler, size_t length)
{
    static const uint8_t nops[LONGEST_NOP][LONGEST_NOP] = {{0x90},
                                                           {0x66, 0x90},
                                                           {0x0f, 0x1f},
                                                           {0x0f, 0x1f, 0x40},
                                                           {0x0f, 0x1f, 0x44},
                                                           {0x66, 0x0f, 0x1f, 0x44},
                                                           {0x0f, 0x1f, 0x80},
                                                           {0x0f, 0x1f, 0x84}};
    for (size_t part; length > 0; length -= part) {
        part = length < LONGEST_NOP ? length : LONGEST_NOP;
        emit_bytes(assembler, nops[part - 1], part);
    }
}

bool is_near(const struct assembler *assembler, uint64_t address)
{
    const int64_t distance = (int64_t)(address - assembler->cache->address - here(assembler));
    return distance > INT32_MIN + LINE_BYTES && distance < INT32_MAX - LINE_BYTES;
}

void emit_relative(struct assembler *assembler, uint64_t address)
{
    emit_32(assembler, address - assembler->cache->address - here(assembler) - sizeof(uint32_t));
}

void emit_on_area(struct assembler *assembler, bool is_wide, uint8_t opcode, unsigned reg,
                  uint64_t offset)
{
    EMIT(assembler, 0x65);
    if (is_wide)
        EMIT(assembler, (uint8_t)(0x48 | reg >> 3 << 2));
    EMIT(assembler, opcode, (uint8_t)((reg & 7) << 3 | 4), 0x25);
    emit_32(assembler, offset);
}

void emit_on_tables(struct assembler *assembler, const uint8_t start[3], uint64_t offset)
{
    const bool is_by_area = assembler->cache->has_tables_by_area;
    if (is_by_area)
        EMIT(assembler, 0x65);
    emit_bytes(assembler, start, 3);
    emit_32(assembler, is_by_area ? offset - TABLES_BYTES : offset + TABLES_ADDRESS);
}

void emit_load_table_byte(struct assembler *assembler, uint64_t offset)
{
    emit_on_tables(assembler, (const uint8_t[]){0x0f, 0xb6, 0x89}, offset);
}

void emit_save(struct assembler *assembler, enum gpr gpr, uint64_t offset)
{
    emit_on_area(assembler, true, 0x89, gpr, offset);
}

void emit_load(struct assembler *assembler, enum gpr gpr, uint64_t offset)
{
    emit_on_area(assembler, true, 0x8b, gpr, offset);
}

void emit_constant(struct assembler *assembler, enum gpr gpr, uint64_t value)
{
    const bool is_wide = value > UINT32_MAX;
    if (is_wide || gpr >= 8)
        EMIT(assembler, (uint8_t)((is_wide ? 0x48U : 0x40U) | gpr >> 3));
    EMIT(assembler, (uint8_t)(0xb8 | (gpr & 7)));
    (is_wide ? emit_64 : emit_32)(assembler, value);
}

void emit_borrow(struct assembler *assembler, unsigned borrowed)
{
    if (borrowed & BORROWED_RAX)
        emit_save(assembler, RAX, SPILL_RAX);
    if (borrowed & BORROWED_RCX)
        emit_save(assembler, RCX, SPILL_RCX);
    mark_borrowed(assembler, borrowed, 0);
}

void emit_return_borrowed(struct assembler *assembler, unsigned borrowed)
{
    if (borrowed & BORROWED_RAX)
        emit_load(assembler, RAX, SPILL_RAX);
    if (borrowed & BORROWED_RCX)
        emit_load(assembler, RCX, SPILL_RCX);
    mark_borrowed(assembler, 0, borrowed);
}

/* A store is atomic if it stays within one cache line. */
uint32_t emit_jump(struct assembler *assembler, unsigned condition, uint32_t target)
{
    const uint32_t place = (here(assembler) + (condition == ALWAYS ? 1 : 2)) % LINE_BYTES;
    if (place + sizeof(uint32_t) > LINE_BYTES)
        emit_nops(assembler, LINE_BYTES - place);
    if (condition == ALWAYS)
        EMIT(assembler, 0xe9);
    else
        EMIT(assembler, 0x0f, (uint8_t)(0x80 | condition));
    const uint32_t offset = here(assembler);
    emit_relative(assembler, assembler->cache->address + target);
    return offset;
}

void patch_jump(struct code_cache *cache, uint32_t offset, uint32_t target)
{
    struct __attribute__((packed)) displacement {
        volatile uint32_t value;
    } *displacement = (void *)(cache->code + offset);
    atomic_thread_fence(memory_order_release);
    displacement->value = target - offset - (uint32_t)sizeof(uint32_t);
}

void emit_jump_if_rcx(struct assembler *assembler, uint32_t target)
{
    EMIT(assembler, 0xe3, 5, 0xe9); /* jrcxz over a jmp */
    emit_relative(assembler, assembler->cache->address + target);
}
