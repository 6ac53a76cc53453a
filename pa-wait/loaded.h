/* The objects that the loader has mapped, read from their own tables. dlopen() and dlsym() will not
 * do: called while a library is being loaded, they run constructors out of their order. */
#ifndef PA_WAIT_LOADED_H
#define PA_WAIT_LOADED_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void (*any_function)(void);

struct loaded {
    size_t position; /* in the order of loading; the program is 0 */
    const char *path;
    uintptr_t base;
    const Elf64_Phdr *segments;
    size_t segment_count;
    const Elf64_Dyn *dynamic; /* or NULL */
};

/* Calls `visit` on each object until it returns true, and says whether it did. */
bool loaded_search(bool (*visit)(const struct loaded *, void *), void *context);
bool loaded_find(uintptr_t address, struct loaded *object);

void *loaded_pointer(uintptr_t address);
bool loaded_holds(const struct loaded *object, uintptr_t address);
bool loaded_same(const struct loaded *a, const struct loaded *b);
/* Whether its constants include this text. */
bool loaded_has_text(const struct loaded *object, const char *text);

/* Whether it imports or exports a symbol with this name, or with a name that ends so. */
bool loaded_names(const struct loaded *object, const char *name);

/* An entry of the dynamic section, as a number or as a table; 0 or NULL if it is not there. */
uint64_t loaded_number(const struct loaded *object, int64_t tag);
const void *loaded_table(const struct loaded *object, int64_t tag);
/* "" if it has none. */
const char *loaded_soname(const struct loaded *object);

/* An object's dynamic symbols. A table that it lacks is NULL. */
struct loaded_symbols {
    const Elf64_Sym *symbols;
    const char *strings;
    const uint32_t *gnu_hash;
    size_t first_hashed;    /* SIZE_MAX if none is */
    const uint32_t *hashes; /* from that symbol on: loaded_hash() of the name, but for bit 0 */
};

struct loaded_symbols loaded_symbols(const struct loaded *object);
uint32_t loaded_hash(const char *name);

/* The version that the object asks of its symbol number `index`, or NULL. */
const char *loaded_needed_version(const struct loaded *object, size_t index);

/* Where the object defines a symbol: 0 if it does not, and LOADED_UNCERTAIN if only the loader can
 * tell. `version` may be NULL. */
#define LOADED_UNCERTAIN UINTPTR_MAX
uintptr_t loaded_definition(const struct loaded *object, const char *name, const char *version);
bool loaded_defines(const struct loaded *object, const char *name);
/* NULL unless it is certain. */
any_function loaded_function(const struct loaded *object, const char *name);
any_function loaded_function_at(uintptr_t address);

#endif
