#include "pa-collect/translate/x86/linking.h"

#ifdef HAVE_TRANSLATOR

#include <signal.h>
#include <sys/syscall.h>

#include "core/util/memory.h"

/* An entry starts with a `mov rcx, imm64`, whose constant is aligned. */
enum { CONSTANT_PLACE = 2, ENTRY_ALIGNMENT = 8 };

/* The kernel forces a breakpoint's signal on a thread, which unblocks it and can reset its handler.
 * SIGSTOP has neither mask nor handler to disturb. A SIGCONT can discard it, hence the loop. */
static void emit_trap_code(struct code_cache *cache)
{
    static const enum gpr saved[] = {TRAP_REGISTERS};
    struct assembler assembler = assembler_in(cache, ZONE_COLD, (struct point){0});
    cache->trap_code = here(&assembler);
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        emit_save(&assembler, saved[i], offsetof(struct thread_area, trap_spills) + 8 * i);
    const uint32_t again = here(&assembler);
    emit_constant(&assembler, RAX, SYS_gettid);
    EMIT(&assembler, 0x0f, 0x05, 0x89, 0xc7); /* syscall; mov edi, eax */
    emit_constant(&assembler, RSI, SIGSTOP);
    emit_constant(&assembler, RAX, SYS_tkill);
    EMIT(&assembler, 0x0f, 0x05);
    cache->trap_code_end = here(&assembler);
    EMIT(&assembler, 0xeb, (uint8_t)(again - cache->trap_code_end - 2));
}

uint32_t add_trap(struct code_cache *cache, struct point point, enum trap_reason reason,
                  uint32_t argument)
{
    struct assembler assembler = assembler_in(cache, ZONE_COLD, point);
    const uint32_t start = here(&assembler);
    emit_on_area(&assembler, false, 0xc7, 0, offsetof(struct thread_area, trap));
    emit_32(&assembler, cache->trap_count);
    emit_jump(&assembler, ALWAYS, cache->trap_code);
    *APPEND(cache->traps, cache->trap_count) = (struct trap){point, reason, argument};
    return start;
}

void machine_prepare(struct code_cache *cache)
{
    struct shared_tables *tables = cache->tables;
    emit_trap_code(cache);
    const struct point looking = {.borrowed = BORROWED_RAX | BORROWED_RCX | TARGET_IN_RAX};
    const uint64_t miss = cache->address + add_trap(cache, looking, TRAP_LOOKUP, 0);
    for (size_t flavour = 0; flavour < FLAVOUR_COUNT; flavour++)
        for (size_t chain = 0; chain < LOOKUP_CHAINS; chain++)
            atomic_init(&tables->lookups[flavour][chain], miss);
}

static uint32_t stub_of(struct code_cache *cache, uint32_t number)
{
    struct fragment *fragment = &cache->fragments[number];
    if (!fragment->stub)
        fragment->stub =
            add_trap(cache, (struct point){.address = fragment->address}, TRAP_EXIT, 0);
    return fragment->stub;
}

uint32_t prepare_target(struct code_cache *cache, uint64_t address, enum flavour flavour)
{
    const uint32_t number = code_cache_fragment(cache, address, flavour);
    if (!cache->fragments[number].body)
        stub_of(cache, number);
    return number;
}

static void lead_jumps(struct code_cache *cache, uint32_t fragment, uint32_t target)
{
    for (uint32_t i = cache->fragments[fragment].latest_link; i != NO_INDEX;
         i = cache->links[i].earlier)
        patch_jump(cache, cache->links[i].offset, target);
}

void link_fragment(struct code_cache *cache, uint32_t fragment)
{
    lead_jumps(cache, fragment, cache->fragments[fragment].body);
}

void emit_link(struct assembler *assembler, unsigned condition, uint32_t prepared_fragment)
{
    struct code_cache *cache = assembler->cache;
    struct fragment *fragment = &cache->fragments[prepared_fragment];
    const uint32_t offset =
        emit_jump(assembler, condition, fragment->body ? fragment->body : fragment->stub);
    *APPEND(cache->links, cache->link_count) = (struct link){offset, fragment->latest_link};
    fragment->latest_link = (uint32_t)cache->link_count - 1;
}

void emit_lookup(struct assembler *assembler, enum flavour flavour)
{
    EMIT(assembler, 0x0f, 0xb7, 0xc8); /* movzx ecx, ax; jmp [table + 8 * rcx] */
    emit_on_tables(assembler, (const uint8_t[]){0xff, 0x24, 0xcd},
                   TABLE(lookups) + flavour * sizeof(uint64_t[LOOKUP_CHAINS]));
}

static _Atomic uint64_t *chain_of(const struct code_cache *cache, const struct fragment *fragment)
{
    return &cache->tables->lookups[fragment->flavour][fragment->address % LOOKUP_CHAINS];
}

/* Leaves rcx zero if rax has the value. */
static void emit_compare_rax(struct assembler *assembler, uint64_t value)
{
    EMIT(assembler, 0x48, 0xb9);
    emit_64(assembler, 0 - value);
    EMIT(assembler, 0x48, 0x8d, 0x0c, 0x01); /* lea rcx, [rcx + rax] */
}

void emit_entry(struct assembler *assembler, uint32_t fragment)
{
    struct code_cache *cache = assembler->cache;
    struct fragment *found = &cache->fragments[fragment];
    assembler->zone->next += (0 - here(assembler) - CONSTANT_PLACE) % ENTRY_ALIGNMENT;
    found->entry = here(assembler);
    assembler->point = (struct point){.address = found->address};
    mark_borrowed(assembler, BORROWED_RAX | BORROWED_RCX | TARGET_IN_RAX, 0);
    emit_compare_rax(assembler, found->address);
    emit_jump_if_rcx(assembler, (uint32_t)(*chain_of(cache, found) - cache->address));
    mark_borrowed(assembler, 0, TARGET_IN_RAX);
    if (found->witness) {
        EMIT(assembler, 0x48, 0xa1); /* mov rax, [] */
        emit_64(assembler, found->witness->address);
        emit_compare_rax(assembler, found->witness->value);
        emit_jump_if_rcx(assembler, add_trap(cache, assembler->point, TRAP_STALE, fragment));
    }
    emit_return_borrowed(assembler, BORROWED_RAX | BORROWED_RCX);
}

void publish_entry(struct code_cache *cache, uint32_t fragment)
{
    const struct fragment *found = &cache->fragments[fragment];
    *chain_of(cache, found) = cache->address + found->entry;
}

void machine_add_entry(struct code_cache *cache, uint32_t fragment)
{
    if (cache->fragments[fragment].entry)
        return;
    struct assembler assembler = assembler_in(cache, ZONE_HOT, (struct point){0});
    emit_entry(&assembler, fragment);
    emit_jump(&assembler, ALWAYS, cache->fragments[fragment].body);
    publish_entry(cache, fragment);
}

/* The entry stays in its chain, with a constant that no address in that chain matches. */
void machine_unlink(struct code_cache *cache, uint32_t fragment)
{
    struct fragment *stale = &cache->fragments[fragment];
    if (stale->entry)
        *(_Atomic uint64_t *)(void *)(cache->code + stale->entry + CONSTANT_PLACE) =
            ~stale->address;
    stale->body = stale->entry = 0;
    if (stale->latest_link != NO_INDEX)
        lead_jumps(cache, fragment, stub_of(cache, fragment));
}

#endif
