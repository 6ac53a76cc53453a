#include "pa-wait/loaded.h"

#include <string.h>

enum { VERSION_INDEX_MASK = 0x7fff };

struct search {
    bool (*visit)(const struct loaded *, void *);
    void *context;
    size_t position;
};

void *loaded_pointer(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): ELF's addresses are numbers */
}

any_function loaded_function_at(uintptr_t address)
{
    return (any_function)address; /* NOLINT(performance-no-int-to-ptr) */
}

static int visit_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct search *search = context;
    struct loaded object = {.position = search->position++,
                            .path = info->dlpi_name ? info->dlpi_name : "",
                            .base = info->dlpi_addr,
                            .segments = info->dlpi_phdr,
                            .segment_count = info->dlpi_phnum};
    for (size_t i = 0; i < object.segment_count; i++)
        if (object.segments[i].p_type == PT_DYNAMIC)
            object.dynamic = loaded_pointer(object.base + object.segments[i].p_vaddr);
    return search->visit(&object, search->context);
}

bool loaded_search(bool (*visit)(const struct loaded *, void *), void *context)
{
    return dl_iterate_phdr(visit_object, &(struct search){visit, context, 0}) != 0;
}

bool loaded_holds(const struct loaded *object, uintptr_t address)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->base + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

struct holder {
    uintptr_t address;
    struct loaded *object;
};

static bool take_if_holder(const struct loaded *object, void *context)
{
    const struct holder *holder = context;
    *holder->object = *object;
    return loaded_holds(object, holder->address);
}

bool loaded_find(uintptr_t address, struct loaded *object)
{
    return loaded_search(take_if_holder, &(struct holder){address, object});
}

bool loaded_same(const struct loaded *a, const struct loaded *b)
{
    return a->segments == b->segments;
}

bool loaded_has_text(const struct loaded *object, const char *text)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
            memmem(loaded_pointer(object->base + segment->p_vaddr), segment->p_filesz, text,
                   strlen(text)))
            return true;
    }
    return false;
}

uint64_t loaded_number(const struct loaded *object, int64_t tag)
{
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader adds the base to some of these entries, and not to others. */
static const void *table_at(const struct loaded *object, uint64_t value)
{
    return value ? loaded_pointer(loaded_holds(object, value) ? value : object->base + value)
                 : NULL;
}

const void *loaded_table(const struct loaded *object, int64_t tag)
{
    return table_at(object, loaded_number(object, tag));
}

bool loaded_names(const struct loaded *object, const char *name)
{
    const char *strings = loaded_table(object, DT_STRTAB);
    return strings && memmem(strings, loaded_number(object, DT_STRSZ), name, strlen(name) + 1);
}

static const char *string_at(const struct loaded *object, uint64_t offset)
{
    const char *strings = loaded_table(object, DT_STRTAB);
    return strings ? strings + offset : "";
}

const char *loaded_soname(const struct loaded *object)
{
    return string_at(object, loaded_number(object, DT_SONAME));
}

/* Version records are chained by offsets, and the last one's is 0. */
static const void *linked(const void *record, uint32_t offset)
{
    return offset ? (const char *)record + offset : NULL;
}

static unsigned version_index(const struct loaded *object, size_t symbol)
{
    const Elf64_Versym *versions = loaded_table(object, DT_VERSYM);
    return versions ? versions[symbol] & VERSION_INDEX_MASK : VER_NDX_GLOBAL;
}

static const char *defined_version(const struct loaded *object, unsigned index)
{
    for (const Elf64_Verdef *defined = loaded_table(object, DT_VERDEF); defined;
         defined = linked(defined, defined->vd_next)) {
        const Elf64_Verdaux *name = linked(defined, defined->vd_aux);
        if (defined->vd_ndx == index && name)
            return string_at(object, name->vda_name);
    }
    return NULL;
}

/* Of a symbol that it defines too, it asks its own version. */
const char *loaded_needed_version(const struct loaded *object, size_t index)
{
    const unsigned wanted = version_index(object, index);
    for (const Elf64_Verneed *file = loaded_table(object, DT_VERNEED); file;
         file = linked(file, file->vn_next))
        for (const Elf64_Vernaux *need = linked(file, file->vn_aux); need;
             need = linked(need, need->vna_next))
            if ((need->vna_other & VERSION_INDEX_MASK) == wanted)
                return string_at(object, need->vna_name);
    return wanted > VER_NDX_GLOBAL ? defined_version(object, wanted) : NULL;
}

static bool satisfies(const struct loaded *object, size_t symbol, const char *version)
{
    const unsigned index = version_index(object, symbol);
    if (!version || index <= VER_NDX_GLOBAL)
        return true;
    const char *defined = defined_version(object, index);
    return defined && strcmp(defined, version) == 0;
}

struct lookup {
    const struct loaded *object;
    struct loaded_symbols tables;
    const char *name;
    const char *version;
    uintptr_t found;
};

static void consider(struct lookup *lookup, size_t index)
{
    const Elf64_Sym *symbol = &lookup->tables.symbols[index];
    if (symbol->st_shndx == SHN_UNDEF ||
        strcmp(lookup->tables.strings + symbol->st_name, lookup->name) != 0 ||
        !satisfies(lookup->object, index, lookup->version))
        return;
    const uintptr_t address = lookup->object->base + symbol->st_value;
    const bool is_certain = ELF64_ST_TYPE(symbol->st_info) != STT_GNU_IFUNC &&
                            (!lookup->found || lookup->found == address);
    lookup->found = is_certain ? address : LOADED_UNCERTAIN;
}

uint32_t loaded_hash(const char *name)
{
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    return hash;
}

static const uint32_t *buckets_of(const uint32_t *table)
{
    return table + 4 + 2 * (size_t)table[2];
}

struct loaded_symbols loaded_symbols(const struct loaded *object)
{
    struct loaded_symbols found = {.first_hashed = SIZE_MAX};
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_SYMTAB)
            found.symbols = table_at(object, entry->d_un.d_val);
        else if (entry->d_tag == DT_STRTAB)
            found.strings = table_at(object, entry->d_un.d_val);
        else if (entry->d_tag == DT_GNU_HASH)
            found.gnu_hash = table_at(object, entry->d_un.d_val);
    }
    const uint32_t *table = found.gnu_hash;
    /* In an empty table, which has one bucket, a linker may give any first symbol. */
    if (table && (table[0] > 1 || (table[0] == 1 && buckets_of(table)[0]))) {
        found.first_hashed = table[1];
        found.hashes = buckets_of(table) + table[0];
    }
    return found;
}

static void search_gnu_hash(struct lookup *lookup)
{
    const struct loaded_symbols *tables = &lookup->tables;
    const uint32_t hash = loaded_hash(lookup->name);
    uint32_t index = buckets_of(tables->gnu_hash)[hash % tables->gnu_hash[0]];
    for (bool is_last = index == 0; !is_last; index++) {
        const uint32_t entry = tables->hashes[index - tables->first_hashed];
        if ((entry | 1) == (hash | 1))
            consider(lookup, index);
        is_last = entry & 1;
    }
}

uintptr_t loaded_definition(const struct loaded *object, const char *name, const char *version)
{
    struct lookup lookup = {object, loaded_symbols(object), name, version, 0};
    if (!lookup.tables.symbols || !lookup.tables.strings)
        return 0;
    const uint32_t *table = lookup.tables.gnu_hash ? NULL : loaded_table(object, DT_HASH);
    if (lookup.tables.hashes)
        search_gnu_hash(&lookup);
    else if (table) /* rare, so only its count is used */
        for (size_t i = 0; i < table[1]; i++)
            consider(&lookup, i);
    return lookup.found;
}

bool loaded_defines(const struct loaded *object, const char *name)
{
    return loaded_definition(object, name, NULL) != 0;
}

any_function loaded_function(const struct loaded *object, const char *name)
{
    const uintptr_t address = loaded_definition(object, name, NULL);
    return address == LOADED_UNCERTAIN ? NULL : loaded_function_at(address);
}
