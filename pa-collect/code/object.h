/* A program or library whose code was run: its bytes, functions and source lines.
 * Addresses are link-time addresses. Whatever is returned lasts until code_objects_free(). */
#ifndef PA_COLLECT_CODE_OBJECT_H
#define PA_COLLECT_CODE_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define CODE_OBJECT_VDSO "[vdso]"
#define CODE_OBJECT_ANONYMOUS "[anon]"
#define CODE_OBJECT_UNKNOWN "[unknown]"

struct code_objects;
struct code_object;
struct data_symbols;
struct frame_rules;
struct line_table;

struct code_place {
    struct code_object *object;
    uint64_t address;
};

/* What the kernel said of a mapping. All but the path may be 0, for unknown. */
struct code_mapping {
    const char *path; /* may end in " (deleted)" */
    uint64_t inode;
    pid_t pid;
    uint64_t start;
    uint64_t end;
    uint64_t time_ns; /* when it was mapped, by clock_now_ns() */
};

struct code_function {
    const char *name; /* readable; NULL where there is no symbol */
    uint64_t start;
    uint64_t end;
};

struct code_line {
    const char *file;
    uint32_t line;
    const char *inlined; /* the innermost inlined function, or NULL */
    uint32_t column;     /* 0 if unknown */
};

/* An instruction's line in its function, then in each inlined one down to its own. */
struct line_stack {
    struct code_line *frames; /* the caller frees them */
    size_t count;             /* 0 if it has no line */
};

/* A source file as it was compiled. Texts are "" where they are unknown. */
struct code_unit {
    const char *source;
    const char *folder;   /* in which the compiler ran */
    const char *producer; /* its name, and perhaps its options */
};

struct code_objects *code_objects_new(void);
/* Accepts NULL. */
void code_objects_free(struct code_objects *objects);

/* The file that is at `path` now, or that was last there. Never NULL: what cannot be read gives an
 * object with no addresses. The file stays open, so the object survives its deletion. */
struct code_object *code_object_open(struct code_objects *objects, const char *path);
/* The same for the very file that was mapped, which the path may no longer lead to. */
struct code_object *code_object_open_mapped(struct code_objects *objects,
                                            const struct code_mapping *mapping);
/* Names the functions of CODE_OBJECT_ANONYMOUS by the perf maps that these processes have written
 * since a time. Call it once. */
void code_objects_read_perf_maps(struct code_objects *objects, const pid_t *pids, size_t count,
                                 time_t since);
/* Distinct for each object: the second file to be seen at one path is "PATH (2)". */
const char *code_object_path(const struct code_object *object);
/* When the file was last written, in seconds since 1970; 0 if there is none. */
time_t code_object_written(const struct code_object *object);

bool code_object_address(struct code_object *object, uint64_t file_offset, uint64_t *address);
/* The address of an executable mapping of these bytes, which may start before its segment. */
bool code_object_mapped_at(const struct code_object *object, uint64_t file_offset, uint64_t bytes,
                           uint64_t *address);
/* Whether one of its segments is loaded there. */
bool code_object_holds(const struct code_object *object, uint64_t address);
/* How many bytes are there: the rest of the segment, or at least 64 KiB of it. */
size_t code_object_bytes(struct code_object *object, uint64_t address, const uint8_t **bytes);
/* Where a section that is loaded lies, and what the file has there. Returns its size, or 0. */
size_t code_object_section(struct code_object *object, const char *name, uint64_t *address,
                           const uint8_t **bytes);
/* In stripped code the bounds come from the unwinding tables. */
bool code_object_function(struct code_object *object, uint64_t address,
                          struct code_function *function);
bool code_object_line(struct code_object *object, uint64_t address, struct code_line *line);
/* The same without `inlined`, which takes long to find. */
bool code_object_bare_line(struct code_object *object, uint64_t address, struct code_line *line);
struct line_stack code_object_line_stack(struct code_object *object, uint64_t address);
bool code_object_unit(struct code_object *object, uint64_t address, struct code_unit *unit);
/* Where a loop begins in the user's own code, from some of its instructions. The first `tests` of
 * them are the branches that end it. */
bool code_object_loop_line(struct code_object *object, const uint64_t *addresses, size_t count,
                           size_t tests, struct code_line *line);
/* Whether it has no lines because this libelf cannot unpack its debug information. */
bool code_object_needs_zstd(struct code_object *object);
const struct data_symbols *code_object_data(struct code_object *object);
/* These two may be NULL. */
struct line_table *code_object_lines(struct code_object *object);
struct frame_rules *code_object_frame_rules(struct code_object *object);
/* NULL if this build can read source lines, else why not. */
const char *code_lines_obstacle(void);

/* Whether this is the code of an OpenMP runtime, of MPI, or of a pthread lock, barrier or join. */
bool code_is_waiting(struct code_object *object, uint64_t address);
/* Whether it is the OpenMP runtime's. */
bool code_is_openmp(struct code_place place);
/* Whether it may be where the C library starts a thread. */
bool code_starts_threads(struct code_place place);
/* Whether the instruction before it enters the kernel. */
bool code_follows_system_call(struct code_place place);

#endif
