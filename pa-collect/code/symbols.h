/* Where an object's functions are, from its symbols, PLT and unwinding tables. */
#ifndef PA_COLLECT_CODE_SYMBOLS_H
#define PA_COLLECT_CODE_SYMBOLS_H

#include "core/util/memory.h"
#include "pa-collect/code/image.h"

struct symbol {
    uint64_t start;
    uint64_t end;
    const char *name;     /* as the linker has it; NULL for a function with no symbol */
    const char *readable; /* NULL until someone needs it */
    uint64_t reach;       /* the highest end of this and all earlier symbols */
    bool is_local;
    bool has_size; /* else `end` is its section's */
    bool is_waiting;
};

/* Sorted by start. Starts as {0}. */
struct symbol_list {
    struct symbol *items;
    size_t count;
};

/* Starts as {0}. */
struct symbols {
    struct symbol_list named;
    struct symbol_list frames;
    bool has_gfortran;
    struct arena names;
};

/* `debug` is the separate debug file, or NULL. Both must outlast `symbols`. */
void symbols_load(struct symbols *symbols, struct elf_image *image, struct elf_image *debug);
/* For code with no file: adds what /tmp/perf-PID.map names, if it was written since then. */
void symbols_add_perf_map(struct symbols *symbols, pid_t pid, time_t since);
/* After the last of those. */
void symbols_sort(struct symbols *symbols);
/* The function that contains the address, never one that is merely near it; or NULL. */
struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);
void symbols_free(struct symbols *symbols);

/* The parts of symbols_load(): */
void symbols_add_frames(struct symbol_list *list, struct elf_image *image);
void symbols_add_stubs(struct symbols *symbols, struct elf_image *image);

#endif
