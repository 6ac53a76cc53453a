#include "pa-collect/code/data_symbols.h"

#include <stdlib.h>

#include "core/util/order.h"
#include "core/util/text.h"

static void add_table(struct data_symbols *symbols, struct elf_image *image, const char *table_name)
{
    struct elf_section table;
    if (symbols->count || !image || !elf_image_section(image, table_name, &table))
        return;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(table.data, i, &entry); i++) {
        if (ELF64_ST_TYPE(entry.st_info) != STT_OBJECT || !entry.st_size)
            continue;
        const char *name = elf_strptr(image->elf, table.header->sh_link, entry.st_name);
        const Elf64_Shdr *section = elf64_getshdr(elf_getscn(image->elf, entry.st_shndx));
        if (name && *name && section && section->sh_flags & SHF_ALLOC &&
            section->sh_type != SHT_NOTE)
            *APPEND(symbols->items, symbols->count) =
                (struct data_symbol){entry.st_value, entry.st_size, name};
    }
    if (!elf_image_is_unchanged(image)) { /* the names may be another file's */
        data_symbols_free(symbols);
        *symbols = (struct data_symbols){0};
    }
}

/* Of several names for one address, the one that a programmer would write comes last. */
static int compare_symbols(const void *left, const void *right)
{
    const struct data_symbol *a = left, *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    if (a->bytes != b->bytes)
        return COMPARE(a->bytes, b->bytes);
    return strlen(a->name) != strlen(b->name) ? COMPARE(strlen(b->name), strlen(a->name))
                                              : strcmp(a->name, b->name);
}

void data_symbols_load(struct data_symbols *symbols, struct elf_image *image,
                       struct elf_image *debug)
{
    add_table(symbols, image, ".symtab");
    add_table(symbols, debug, ".symtab");
    add_table(symbols, image, ".dynsym");
    if (symbols->count)
        qsort(symbols->items, symbols->count, sizeof *symbols->items, compare_symbols);
}

const struct data_symbol *data_symbols_find(const struct data_symbols *symbols, uint64_t address)
{
    const size_t after = LOWER_BOUND(i, symbols->count, symbols->items[i].start <= address);
    const struct data_symbol *symbol = after ? &symbols->items[after - 1] : NULL;
    return symbol && address - symbol->start < symbol->bytes ? symbol : NULL;
}

const struct data_symbol *data_symbols_named(const struct data_symbols *symbols, const char *name)
{
    for (size_t i = 0; i < symbols->count; i++)
        if (same_text(symbols->items[i].name, name))
            return &symbols->items[i];
    return NULL;
}

void data_symbols_free(struct data_symbols *symbols)
{
    free(symbols->items);
}
