#include "pa-collect/code/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/order.h"
#include "pa-collect/code/symbol_names.h"
#include "pa-collect/os/amount.h"

static bool is_function(const GElf_Sym *entry, const Elf64_Shdr *section)
{
    const unsigned type = ELF64_ST_TYPE(entry->st_info);
    if (!section || !(section->sh_flags & SHF_EXECINSTR))
        return false;
    /* Assembly language often gives its entry points no type. */
    return type == STT_FUNC || type == STT_GNU_IFUNC ||
           (type == STT_NOTYPE && ELF64_ST_BIND(entry->st_info) == STB_GLOBAL);
}

static void add_table(struct symbols *symbols, struct elf_image *image, const char *table_name)
{
    struct elf_section table;
    if (!elf_image_section(image, table_name, &table))
        return;
    const size_t known = symbols->named.count;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(table.data, i, &entry); i++) {
        const char *name = elf_strptr(image->elf, table.header->sh_link, entry.st_name);
        const Elf64_Shdr *section = elf64_getshdr(elf_getscn(image->elf, entry.st_shndx));
        symbols->has_gfortran |= name && symbol_is_of_gfortran(name);
        if (!name || !*name || !is_function(&entry, section))
            continue;
        const char *version = strchr(name, '@');
        if (version)
            name = arena_format(&symbols->names, "%.*s", (int)(version - name), name);
        *APPEND(symbols->named.items, symbols->named.count) = (struct symbol){
            .start = entry.st_value,
            .end = entry.st_size ? entry.st_value + entry.st_size
                                 : section->sh_addr + section->sh_size,
            .name = name,
            .is_local = ELF64_ST_BIND(entry.st_info) == STB_LOCAL,
            .has_size = entry.st_size > 0,
            .is_waiting = symbol_is_waiting(name),
        };
    }
    if (!elf_image_is_unchanged(image)) /* the names may be another file's */
        symbols->named.count = known;
}

/* Of several names for one address, the one that a programmer would write comes first. */
static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left;
    const struct symbol *b = right;
    if (a->start != b->start || !a->name || !b->name)
        return COMPARE(a->start, b->start);
    if (a->has_size != b->has_size)
        return COMPARE(b->has_size, a->has_size);
    if (a->is_local != b->is_local)
        return COMPARE(a->is_local, b->is_local);
    if (strspn(a->name, "_") != strspn(b->name, "_"))
        return COMPARE(strspn(a->name, "_"), strspn(b->name, "_"));
    if (strlen(a->name) != strlen(b->name))
        return COMPARE(strlen(a->name), strlen(b->name));
    return strcmp(a->name, b->name);
}

static void sort_and_merge_aliases(struct symbol_list *list)
{
    if (list->count == 0)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare_symbols);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (list->items[i].start == list->items[kept - 1].start)
            list->items[kept - 1].is_waiting |= list->items[i].is_waiting;
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static void note_reach(const struct symbol_list *list)
{
    uint64_t reach = 0;
    for (size_t i = 0; i < list->count; i++)
        list->items[i].reach = reach = amount_max(reach, list->items[i].end);
}

static size_t count_starting_by(const struct symbol_list *list, uint64_t address)
{
    return LOWER_BOUND(i, list->count, list->items[i].start <= address);
}

static struct symbol *find_in(const struct symbol_list *list, uint64_t address)
{
    for (size_t i = count_starting_by(list, address); i > 0 && list->items[i - 1].reach > address;
         i--)
        if (list->items[i - 1].end > address)
            return &list->items[i - 1];
    return NULL;
}

/* A symbol with no size ends with its frame. Without one it ends where the next function starts,
 * which is known only if the object is not stripped. */
static void bound_sizeless(const struct symbols *symbols, bool is_stripped)
{
    const struct symbol_list *frames = &symbols->frames;
    for (size_t i = 0; i < symbols->named.count; i++) {
        struct symbol *symbol = &symbols->named.items[i];
        if (symbol->has_size)
            continue;
        const struct symbol *frame = find_in(frames, symbol->start);
        const size_t next_frame = count_starting_by(frames, symbol->start);
        if (frame)
            symbol->end = frame->end;
        else if (is_stripped)
            symbol->end = symbol->start;
        else if (next_frame < frames->count)
            symbol->end = amount_min(symbol->end, frames->items[next_frame].start);
        if (i + 1 < symbols->named.count)
            symbol->end = amount_min(symbol->end, symbol[1].start);
    }
}

void symbols_load(struct symbols *symbols, struct elf_image *image, struct elf_image *debug)
{
    add_table(symbols, image, ".symtab");
    if (debug && symbols->named.count == 0)
        add_table(symbols, debug, ".symtab");
    const bool is_stripped = symbols->named.count == 0;
    add_table(symbols, image, ".dynsym");
    symbols_add_stubs(symbols, image);
    symbols_add_frames(&symbols->frames, image);

    sort_and_merge_aliases(&symbols->frames);
    note_reach(&symbols->frames);
    sort_and_merge_aliases(&symbols->named);
    bound_sizeless(symbols, is_stripped);
    note_reach(&symbols->named);
}

void symbols_sort(struct symbols *symbols)
{
    sort_and_merge_aliases(&symbols->named);
    note_reach(&symbols->named);
}

struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
    struct symbol *named = find_in(&symbols->named, address);
    return named ? named : find_in(&symbols->frames, address);
}

void symbols_free(struct symbols *symbols)
{
    free(symbols->named.items);
    free(symbols->frames.items);
    arena_free(&symbols->names);
}
