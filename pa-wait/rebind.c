#include "pa-wait/rebind.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, DATA_SLOT = R_X86_64_64 };
#elif defined(__aarch64__)
enum {
    CALL_SLOT = R_AARCH64_JUMP_SLOT,
    ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
    DATA_SLOT = R_AARCH64_ABS64
};
#else
#error "pa-wait/rules.mk builds this for x86-64 and AArch64 only"
#endif

enum { HASH_WORDS = 64 };

static const struct hook_set *const *first_sets;
static const struct hook_set *mpi_set;
static const struct hook_set *_Atomic undone_set;
/* Filters, so that few of a large program's thousands of slots have their names compared. */
static bool is_initial_of_hook[UCHAR_MAX + 1];
static uint64_t hook_hashes[HASH_WORDS];
static size_t startup_object_count;
static uint64_t loads_seen;
static atomic_bool has_started;

struct scan {
    size_t first_position;
    bool only_mpi;
    const struct hook_set *undoes; /* then it does nothing else */
    size_t undone;
    uintptr_t open_page; /* one that we made writable, or 0 */
};

struct slot {
    struct scan *scan;
    const struct loaded *caller;
    uintptr_t *place;
    const char *name;
    size_t symbol;
    uint64_t type;
};

struct binding {
    const char *name;
    const char *version;
    bool is_for_startup;  /* such a caller looks no further than `at_startup` */
    uintptr_t at_startup; /* the first definition among the objects that the program began with */
    bool has_rival;       /* another of those defines it too */
    uintptr_t later;
    size_t later_count;
};

static bool note_definition(const struct loaded *object, void *context)
{
    struct binding *binding = context;
    const uintptr_t address = loaded_definition(object, binding->name, binding->version);
    if (address && object->position >= startup_object_count) {
        binding->later = address;
        binding->later_count++;
    } else if (!binding->at_startup) {
        binding->at_startup = address;
    } else if (address) {
        binding->has_rival = true;
    }
    return binding->is_for_startup && binding->at_startup;
}

/* What a call through the slot would reach; 0 for nothing. */
static uintptr_t target_of(const struct slot *slot, const struct hook_set *set)
{
    const uintptr_t value = __atomic_load_n(slot->place, __ATOMIC_RELAXED);
    const bool is_lazy = slot->type == CALL_SLOT && loaded_holds(slot->caller, value);
    if (!is_lazy)
        return value;
    struct binding binding = {.name = slot->name,
                              .version = loaded_needed_version(slot->caller, slot->symbol),
                              .is_for_startup = slot->caller->position < startup_object_count};
    loaded_search(note_definition, &binding);
    /* With RTLD_DEEPBIND it gets the rival. Two allocators must not be mixed. */
    if (binding.has_rival && set->takes_every_reference)
        return LOADED_UNCERTAIN;
    if (!binding.later_count)
        return binding.at_startup;
    /* Which of several it gets depends on flags of dlopen() that we cannot see. */
    return binding.later_count == 1 && !binding.at_startup ? binding.later : LOADED_UNCERTAIN;
}

static bool is_write_protected(const struct loaded *object, uintptr_t page, uintptr_t page_size)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        const uintptr_t start = object->base + segment->p_vaddr;
        if (segment->p_type == PT_GNU_RELRO)
            return page + page_size > start && page + page_size <= start + segment->p_memsz;
    }
    return false;
}

static void protect_again(struct scan *scan)
{
    if (scan->open_page)
        mprotect(loaded_pointer(scan->open_page), (size_t)getpagesize(), PROT_READ);
    scan->open_page = 0;
}

/* The page is left open, since the object's next slot is most likely on it too. */
static bool write_slot(const struct slot *slot, any_function wrapper)
{
    const uintptr_t page_size = (uintptr_t)getpagesize();
    const uintptr_t page = (uintptr_t)slot->place & ~(page_size - 1);
    if (page != slot->scan->open_page && is_write_protected(slot->caller, page, page_size)) {
        protect_again(slot->scan);
        if (mprotect(loaded_pointer(page), page_size, PROT_READ | PROT_WRITE) != 0)
            return false;
        slot->scan->open_page = page;
    }
    __atomic_store_n(slot->place, (uintptr_t)wrapper, __ATOMIC_RELEASE);
    return true;
}

static enum hook_verdict take_slot(const struct slot *slot, const struct hook_set *set,
                                   const struct hook *hook)
{
    const uintptr_t target = target_of(slot, set);
    if (target == LOADED_UNCERTAIN)
        return HOOK_MISSED;
    struct loaded provider;
    /* A provider that only imports it has lent its own slot as the function's address. */
    if (!loaded_find(target, &provider) ||
        (loaded_same(&provider, slot->caller) && !set->takes_every_reference) ||
        !loaded_defines(&provider, hook->name) || target == (uintptr_t)hook->wrapper)
        return HOOK_LEAVE;
    const enum hook_verdict verdict = set->judge(hook, slot->caller, &provider);
    if (verdict != HOOK_TAKE)
        return verdict;
    /* A constructor may have put another function there. */
    if (slot->type == DATA_SLOT && loaded_definition(&provider, hook->name, NULL) != target)
        return HOOK_LEAVE;
    if (hook->real && !*hook->real)
        *hook->real = loaded_function_at(target);
    if (hook->real && (uintptr_t)*hook->real != target)
        return HOOK_MISSED;
    return write_slot(slot, hook->wrapper) ? HOOK_TAKE : HOOK_MISSED;
}

static bool is_writable_word(const struct slot *slot)
{
    const struct loaded *object = slot->caller;
    const uintptr_t place = (uintptr_t)slot->place;
    for (size_t i = 0; place % sizeof place == 0 && i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD &&
            place - (object->base + segment->p_vaddr) < segment->p_memsz)
            return segment->p_flags & PF_W;
    }
    return false;
}

static void undo_slot(const struct slot *slot, const struct hook_set *set)
{
    for (const struct hook *hook = set->hooks; slot->type == CALL_SLOT && hook->name; hook++)
        if (*slot->place == (uintptr_t)hook->wrapper)
            slot->scan->undone += write_slot(slot, *hook->real);
}

static void offer_slot(const struct slot *slot, const struct hook_set *set)
{
    if (slot->type == CALL_SLOT && set == undone_set)
        return;
    if (slot->type == DATA_SLOT && !(set->takes_every_reference && is_writable_word(slot)))
        return;
    for (const struct hook *hook = set->hooks; hook->name; hook++)
        if (hook->name[0] == slot->name[0] && strcmp(hook->name, slot->name) == 0 &&
            !loaded_holds(slot->caller, (uintptr_t)hook->wrapper) &&
            take_slot(slot, set, hook) == HOOK_MISSED && set->missed)
            set->missed(hook);
}

static uint64_t *word_of(uint32_t hash)
{
    return &hook_hashes[hash / 128 % HASH_WORDS];
}

static uint64_t bit_of(uint32_t hash)
{
    return UINT64_C(1) << (hash / 2 % 64);
}

/* Most slots are for an object's own functions, whose hashes are at hand, and spare us the cache
 * misses of reading their names. */
static bool may_be_hooked(const struct loaded_symbols *tables, size_t symbol)
{
    uint32_t hash;
    if (symbol >= tables->first_hashed) {
        hash = tables->hashes[symbol - tables->first_hashed];
    } else {
        const char *name = tables->strings + tables->symbols[symbol].st_name;
        if (!is_initial_of_hook[(unsigned char)name[0]])
            return false;
        hash = loaded_hash(name);
    }
    return *word_of(hash) & bit_of(hash);
}

static void scan_relocations(const struct loaded *object, const struct loaded_symbols *tables,
                             struct scan *scan, const Elf64_Rela *relocations, size_t first,
                             uint64_t size)
{
    for (size_t i = first; relocations && i < size / sizeof *relocations; i++) {
        const uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
        const size_t symbol = ELF64_R_SYM(relocations[i].r_info);
        if ((type != CALL_SLOT && type != ADDRESS_SLOT && type != DATA_SLOT) ||
            !may_be_hooked(tables, symbol))
            continue;
        const struct slot slot = {scan,
                                  object,
                                  loaded_pointer(object->base + relocations[i].r_offset),
                                  tables->strings + tables->symbols[symbol].st_name,
                                  symbol,
                                  type};
        if (scan->undoes) {
            undo_slot(&slot, scan->undoes);
            continue;
        }
        for (size_t set = 0; !scan->only_mpi && first_sets[set]; set++)
            offer_slot(&slot, first_sets[set]);
        if (mpi_set)
            offer_slot(&slot, mpi_set);
    }
}

static bool scan_object(const struct loaded *object, void *context)
{
    struct scan *scan = context;
    if (object->position < scan->first_position)
        return false;
    const struct loaded_symbols tables = loaded_symbols(object);
    if (!tables.symbols || !tables.strings)
        return false;
    scan_relocations(object, &tables, scan, loaded_table(object, DT_JMPREL), 0,
                     loaded_number(object, DT_PLTRELSZ));
    scan_relocations(object, &tables, scan, loaded_table(object, DT_RELA),
                     loaded_number(object, DT_RELACOUNT), loaded_number(object, DT_RELASZ));
    protect_again(scan);
    return false;
}

struct census {
    size_t objects;
    uint64_t loads; /* ever, including those since closed */
};

static int count_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct census *census = context;
    census->objects++;
    census->loads = info->dlpi_adds;
    return 0;
}

static struct census take_census(void)
{
    struct census census = {0};
    dl_iterate_phdr(count_object, &census);
    return census;
}

static void add_to_filters(const struct hook_set *set)
{
    for (const struct hook *hook = set->hooks; hook->name; hook++) {
        const uint32_t hash = loaded_hash(hook->name);
        is_initial_of_hook[(unsigned char)hook->name[0]] = true;
        *word_of(hash) |= bit_of(hash);
    }
}

void rebind_start(const struct hook_set *const *sets)
{
    const struct census census = take_census();
    startup_object_count = census.objects;
    loads_seen = census.loads;
    for (first_sets = sets; *sets; sets++)
        add_to_filters(*sets);
    loaded_search(scan_object, &(struct scan){0});
    atomic_store(&has_started, true);
}

struct caller_scan {
    struct scan scan;
    uintptr_t caller;
};

static bool scan_caller(const struct loaded *object, void *context)
{
    struct caller_scan *own = context;
    return loaded_holds(object, own->caller) && !scan_object(object, &own->scan);
}

bool rebind_undo(const struct hook_set *set, uintptr_t caller)
{
    const int saved_errno = errno;
    struct caller_scan own = {{.undoes = set}, caller};
    loaded_search(scan_caller, &own);
    if (own.scan.undone) {
        undone_set = set;
        loaded_search(scan_object, &own.scan);
    }
    errno = saved_errno;
    return own.scan.undone > 0;
}

void pa_timing_rebind_mpi(const struct hook_set *set)
{
    add_to_filters(set);
    mpi_set = set;
    loaded_search(scan_object, &(struct scan){.only_mpi = true});
}

/* Each library's start-up code calls this if it exists, for gprof's sake: after relocation, before
 * the constructors, and under the loader's lock. Wrapping dlopen() instead would change its caller,
 * and so where it searches. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier) */
__attribute__((visibility("default"))) void __gmon_start__(void)
{
    if (!atomic_load(&has_started))
        return;
    const int saved_errno = errno;
    const struct census census = take_census();
    const uint64_t added = census.loads - loads_seen;
    loads_seen = census.loads;
    if (added)
        loaded_search(
            scan_object,
            &(struct scan){.first_position = added < census.objects ? census.objects - added : 0});
    errno = saved_errno;
}
