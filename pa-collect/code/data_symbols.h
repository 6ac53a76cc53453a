/* Where an object's variables are, from its symbols. */
#ifndef PA_COLLECT_CODE_DATA_SYMBOLS_H
#define PA_COLLECT_CODE_DATA_SYMBOLS_H

#include "pa-collect/code/image.h"

struct data_symbol {
    uint64_t start;
    uint64_t bytes;
    const char *name; /* as the linker has it */
};

/* Sorted by start. Starts as {0}. */
struct data_symbols {
    struct data_symbol *items;
    size_t count;
};

/* `debug` is the separate debug file, or NULL. Both must outlast `symbols`. */
void data_symbols_load(struct data_symbols *symbols, struct elf_image *image,
                       struct elf_image *debug);
/* Both give NULL if there is none. */
const struct data_symbol *data_symbols_find(const struct data_symbols *symbols, uint64_t address);
const struct data_symbol *data_symbols_named(const struct data_symbols *symbols, const char *name);
void data_symbols_free(struct data_symbols *symbols);

#endif
