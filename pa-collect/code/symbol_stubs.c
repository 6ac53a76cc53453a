/* Names the stubs of the procedure linkage table, which have no symbols, as NAME@plt. */
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-collect/code/symbol_names.h"
#include "pa-collect/code/symbols.h"

/* Also the first entry's size on AArch64 and RISC-V. */
enum { STUB_BYTES = 16, SHORT_STUB_BYTES = 8, RESOLVER_BYTES = 32 };

/* A slot of the global offset table, and the function whose address it gets. */
struct slot {
    uint64_t address;
    const char *name;
};

struct slots {
    struct slot *items;
    size_t count;
};

static int compare_slots(const void *left, const void *right)
{
    return COMPARE(((const struct slot *)left)->address, ((const struct slot *)right)->address);
}

static void add_slots(struct slots *slots, struct elf_image *image, const char *section_name)
{
    struct elf_section section;
    if (!elf_image_section(image, section_name, &section))
        return;
    Elf_Scn *table = elf_getscn(image->elf, section.header->sh_link);
    const Elf64_Shdr *header = elf64_getshdr(table);
    Elf_Data *entries = elf_getdata(table, NULL);
    GElf_Rela relocation;
    for (int i = 0; header && gelf_getrela(section.data, i, &relocation); i++) {
        const uint64_t index = ELF64_R_SYM(relocation.r_info);
        GElf_Sym entry;
        if (index == STN_UNDEF || index > INT32_MAX || !gelf_getsym(entries, (int)index, &entry))
            continue;
        const char *name = elf_strptr(image->elf, header->sh_link, entry.st_name);
        *APPEND(slots->items, slots->count) = (struct slot){relocation.r_offset, name ? name : ""};
    }
}

static void add_stub(struct symbols *symbols, uint64_t start, uint64_t size, const char *target)
{
    *APPEND(symbols->named.items, symbols->named.count) = (struct symbol){
        .start = start,
        .end = start + size,
        .name = arena_format(&symbols->names, "%s@plt", target),
        .has_size = true,
        .is_waiting = symbol_is_waiting(target),
    };
}

/* The slot that a stub jumps through, after any endbr64 and bnd; 0 if it does something else. */
static uint64_t x86_slot(const uint8_t *stub, uint64_t size, uint64_t address)
{
    size_t at = memcmp(stub, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
    at += stub[at] == 0xf2;
    int32_t distance;
    const size_t end = at + 2 + sizeof distance;
    if (end > size || memcmp(stub + at, "\xff\x25", 2) != 0)
        return 0;
    memcpy(&distance, stub + at + 2, sizeof distance);
    return address + end + (uint64_t)(int64_t)distance;
}

static void add_x86_stubs(struct symbols *symbols, const struct slots *slots,
                          struct elf_section section)
{
    const uint8_t *code = section.data->d_buf;
    const uint64_t size =
        section.header->sh_entsize == SHORT_STUB_BYTES ? SHORT_STUB_BYTES : STUB_BYTES;
    for (uint64_t offset = 0; offset + size <= section.data->d_size; offset += size) {
        const uint64_t start = section.header->sh_addr + offset;
        const struct slot wanted = {.address = x86_slot(code + offset, size, start)};
        const struct slot *slot =
            bsearch(&wanted, slots->items, slots->count, sizeof wanted, compare_slots);
        if (slot)
            add_stub(symbols, start, size, slot->name);
    }
}

static void add_decoded_stubs(struct symbols *symbols, struct elf_image *image, struct slots *slots)
{
    add_slots(slots, image, ".rela.dyn");
    if (slots->count == 0)
        return;
    qsort(slots->items, slots->count, sizeof *slots->items, compare_slots);
    struct elf_section section;
    for (const char *const *name = WORDS(".plt", ".plt.sec", ".plt.got"); *name; name++)
        if (elf_image_section(image, *name, &section))
            add_x86_stubs(symbols, slots, section);
}

/* Elsewhere the stubs are in the order of their relocations, if the sizes bear that out. */
static void add_stubs_in_order(struct symbols *symbols, struct elf_image *image,
                               const struct slots *slots)
{
    struct elf_section section;
    if (!elf_image_section(image, ".plt", &section) ||
        section.header->sh_size != RESOLVER_BYTES + slots->count * STUB_BYTES)
        return;
    for (size_t i = 0; i < slots->count; i++)
        add_stub(symbols, section.header->sh_addr + RESOLVER_BYTES + i * STUB_BYTES, STUB_BYTES,
                 slots->items[i].name);
}

void symbols_add_stubs(struct symbols *symbols, struct elf_image *image)
{
    struct slots slots = {0};
    add_slots(&slots, image, ".rela.plt");
    if (image->header->e_machine == EM_X86_64)
        add_decoded_stubs(symbols, image, &slots);
    else
        add_stubs_in_order(symbols, image, &slots);
    free(slots.items);
}
