#include "pa-collect/code/object.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/text.h"
#include "pa-collect/code/data_symbols.h"
#include "pa-collect/code/debug_file.h"
#include "pa-collect/code/frame_rules.h"
#include "pa-collect/code/lines.h"
#include "pa-collect/code/loop_line.h"
#include "pa-collect/code/symbol_names.h"
#include "pa-collect/code/symbols.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define DELETED_MARK " (deleted)"

/* Symbols and lines are read when they are first needed. */
struct code_object {
    char *path;
    char *label;
    struct elf_image *image; /* NULL if it cannot be read */
    struct elf_image *debug;
    bool has_looked_for_symbols;
    struct symbols symbols;
    bool has_looked_for_data;
    struct data_symbols data;
    bool has_looked_for_lines;
    struct line_table *lines;
    struct frame_rules *frame_rules;
};

struct code_objects {
    struct code_object **items;
    size_t count;
};

struct code_objects *code_objects_new(void)
{
    return allocate(1, sizeof(struct code_objects));
}

void code_objects_free(struct code_objects *objects)
{
    if (!objects)
        return;
    for (size_t i = 0; i < objects->count; i++) {
        struct code_object *object = objects->items[i];
        frame_rules_close(object->frame_rules);
        line_table_close(object->lines);
        data_symbols_free(&object->data);
        symbols_free(&object->symbols);
        elf_image_close(object->debug);
        elf_image_close(object->image);
        free(object->label);
        free(object->path);
        free(object);
    }
    free(objects->items);
    free(objects);
}

static bool same_image(const struct elf_image *a, const struct elf_image *b)
{
    return a && b ? same_file_version(&a->status, &b->status) : a == b;
}

/* Takes over `image`. */
static struct code_object *find_or_add(struct code_objects *objects, const char *path,
                                       struct elf_image *image)
{
    size_t namesakes = 0;
    for (size_t i = 0; i < objects->count; i++) {
        if (!same_text(objects->items[i]->path, path))
            continue;
        if (same_image(objects->items[i]->image, image)) {
            elf_image_close(image);
            return objects->items[i];
        }
        namesakes++;
    }
    struct code_object *object = allocate(1, sizeof *object);
    object->path = copy_text(path);
    object->label = namesakes ? format_text("%s (%zu)", path, namesakes + 1) : copy_text(path);
    object->image = image;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
    *APPEND(objects->items, objects->count) = object;
    return object;
}

static struct code_object *find_latest(const struct code_objects *objects, const char *label)
{
    for (size_t i = objects->count; i-- > 0;)
        if (same_text(objects->items[i]->path, label) || same_text(objects->items[i]->label, label))
            return objects->items[i];
    return NULL;
}

struct code_object *code_object_open(struct code_objects *objects, const char *path)
{
    struct code_object *latest = find_latest(objects, path);
    struct stat now;
    if (latest && (stat(path, &now) != 0 ||
                   (latest->image && same_file_version(&now, &latest->image->status))))
        return latest;
    return find_or_add(objects, path,
                       same_text(path, CODE_OBJECT_VDSO) ? elf_image_of_vdso()
                                                         : elf_image_open(path));
}

/* A time in the future is a file server's clock, and says nothing. */
static bool was_written_since(const struct stat *status, uint64_t time_ns)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t written_ns = clock_ns_of(status->st_mtim);
    return time_ns != 0 && written_ns <= clock_ns_of(now) &&
           clock_ns_of(now) - written_ns < amount_less(clock_now_ns(), time_ns);
}

/* Devices are not compared: on overlayfs and btrfs, stat() gives another one than the mapping. */
static bool is_mapped_file(const struct elf_image *image, const struct code_mapping *mapping)
{
    return image && (mapping->inode == 0 || image->status.st_ino == mapping->inode) &&
           !was_written_since(&image->status, mapping->time_ns);
}

static struct elf_image *open_mapped_file(const struct code_mapping *mapping)
{
    /* The process may see other mounts, and /proc still leads to a file that was deleted. */
    char *paths[] = {
        copy_text(mapping->path),
        format_text("/proc/%d/root%s", mapping->pid, mapping->path),
        format_text("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, mapping->pid, mapping->start,
                    mapping->end),
        mapping->inode ? format_text("/proc/%d/exe", mapping->pid) : copy_text(""),
    };
    struct elf_image *image = NULL;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!image && !is_mapped_file(image = elf_image_open(paths[i]), mapping)) {
            elf_image_close(image);
            image = NULL;
        }
        free(paths[i]);
    }
    return image;
}

/* A file that we hold open keeps its inode number to itself. */
static struct code_object *find_held(const struct code_objects *objects, const char *path,
                                     const struct code_mapping *mapping)
{
    for (size_t i = 0; i < objects->count && mapping->inode != 0; i++) {
        struct code_object *object = objects->items[i];
        if (same_text(object->path, path) && is_mapped_file(object->image, mapping) &&
            elf_image_is_unchanged(object->image))
            return object;
    }
    return NULL;
}

struct code_object *code_object_open_mapped(struct code_objects *objects,
                                            const struct code_mapping *mapping)
{
    if (mapping->path[0] != '/')
        return code_object_open(objects, mapping->path);
    char *path = copy_text(mapping->path);
    if (ends_with_any_case(path, DELETED_MARK))
        path[strlen(path) - strlen(DELETED_MARK)] = '\0';
    struct code_object *object = find_held(objects, path, mapping);
    if (!object)
        object = find_or_add(objects, path, open_mapped_file(mapping));
    free(path);
    return object;
}

void code_objects_read_perf_maps(struct code_objects *objects, const pid_t *pids, size_t count,
                                 time_t since)
{
    struct code_object *object = find_latest(objects, CODE_OBJECT_ANONYMOUS);
    if (!object)
        return;
    for (size_t i = 0; i < count; i++)
        symbols_add_perf_map(&object->symbols, pids[i], since);
    symbols_sort(&object->symbols);
}

const char *code_object_path(const struct code_object *object)
{
    return object->label;
}

time_t code_object_written(const struct code_object *object)
{
    return object->image ? object->image->status.st_mtime : 0;
}

bool code_object_address(struct code_object *object, uint64_t file_offset, uint64_t *address)
{
    for (size_t i = 0; object->image && i < object->image->segment_count; i++) {
        const Elf64_Phdr *segment = &object->image->segments[i];
        if (segment->p_type == PT_LOAD && file_offset - segment->p_offset < segment->p_filesz) {
            *address = file_offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

bool code_object_mapped_at(const struct code_object *object, uint64_t file_offset, uint64_t bytes,
                           uint64_t *address)
{
    for (size_t i = 0; object->image && i < object->image->segment_count; i++) {
        const Elf64_Phdr *segment = &object->image->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
            segment->p_offset < file_offset + bytes &&
            file_offset < segment->p_offset + segment->p_filesz) {
            *address = file_offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

bool code_object_holds(const struct code_object *object, uint64_t address)
{
    for (size_t i = 0; object->image && i < object->image->segment_count; i++) {
        const Elf64_Phdr *segment = &object->image->segments[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

size_t code_object_bytes(struct code_object *object, uint64_t address, const uint8_t **bytes)
{
    *bytes = NULL;
    for (size_t i = 0; object->image && i < object->image->segment_count; i++) {
        const Elf64_Phdr *segment = &object->image->segments[i];
        const uint64_t offset = address - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_filesz)
            return amount_min(amount_min(segment->p_filesz - offset, ELF_MOST_BYTES_AT_ONCE),
                              elf_image_read(object->image, segment->p_offset + offset, bytes));
    }
    return 0;
}

size_t code_object_section(struct code_object *object, const char *name, uint64_t *address,
                           const uint8_t **bytes)
{
    struct elf_section section;
    if (!object->image || !elf_image_section(object->image, name, &section) ||
        !(section.header->sh_flags & SHF_ALLOC))
        return 0;
    *address = section.header->sh_addr;
    return amount_min(section.header->sh_size, code_object_bytes(object, *address, bytes));
}

static void need_symbols(struct code_object *object)
{
    if (object->has_looked_for_symbols || !object->image)
        return;
    object->has_looked_for_symbols = true;
    object->debug = debug_file_open(object->image, object->path);
    symbols_load(&object->symbols, object->image, object->debug);
}

const struct data_symbols *code_object_data(struct code_object *object)
{
    if (!object->has_looked_for_data) {
        object->has_looked_for_data = true;
        need_symbols(object);
        data_symbols_load(&object->data, object->image, object->debug);
    }
    return &object->data;
}

struct line_table *code_object_lines(struct code_object *object)
{
    if (!object->has_looked_for_lines) {
        object->has_looked_for_lines = true;
        need_symbols(object);
        object->lines = line_table_open(object->image);
        if (!object->lines)
            object->lines = line_table_open(object->debug);
    }
    return object->lines;
}

static bool is_packed_with_zstd(const struct elf_image *image)
{
    enum { COMPRESSED_BY_ZSTD = 2 }; /* ELFCOMPRESS_ZSTD, which older headers lack */
    struct elf_section section;
    Elf64_Chdr header;
    if (!image || !elf_image_section(image, ".debug_info", &section) ||
        !(section.header->sh_flags & SHF_COMPRESSED) || section.data->d_size < sizeof header)
        return false;
    memcpy(&header, section.data->d_buf, sizeof header);
    return header.ch_type == COMPRESSED_BY_ZSTD;
}

bool code_object_needs_zstd(struct code_object *object)
{
    return !code_lines_obstacle() && !code_object_lines(object) &&
           (is_packed_with_zstd(object->image) || is_packed_with_zstd(object->debug));
}

static const char *readable_name(struct code_object *object, struct symbol *symbol)
{
    if (symbol->readable || !symbol->name)
        return symbol->readable;
    bool is_fortran = object->symbols.has_gfortran;
    /* Debug information is slow to read, and the language matters to these names only. */
    if (ends_with_any_case(symbol->name, "_") || strstr(symbol->name, "_."))
        is_fortran = line_table_is_fortran(code_object_lines(object), symbol->start, is_fortran);
    symbol->readable =
        arena_adopt(&object->symbols.names, symbol_readable(symbol->name, is_fortran));
    return symbol->readable;
}

bool code_object_function(struct code_object *object, uint64_t address,
                          struct code_function *function)
{
    need_symbols(object);
    struct symbol *symbol = symbols_find(&object->symbols, address);
    if (symbol)
        *function =
            (struct code_function){readable_name(object, symbol), symbol->start, symbol->end};
    return symbol != NULL;
}

bool code_object_line(struct code_object *object, uint64_t address, struct code_line *line)
{
    return line_table_find(code_object_lines(object), address, true, line);
}

bool code_object_bare_line(struct code_object *object, uint64_t address, struct code_line *line)
{
    return line_table_find(code_object_lines(object), address, false, line);
}

struct line_stack code_object_line_stack(struct code_object *object, uint64_t address)
{
    return line_table_stack(code_object_lines(object), address);
}

bool code_object_unit(struct code_object *object, uint64_t address, struct code_unit *unit)
{
    return line_table_unit(code_object_lines(object), address, unit);
}

bool code_object_loop_line(struct code_object *object, const uint64_t *addresses, size_t count,
                           size_t tests, struct code_line *line)
{
    struct line_table *table = code_object_lines(object);
    struct line_stack *stacks = allocate(count, sizeof *stacks);
    for (size_t i = 0; i < count; i++)
        stacks[i] = line_table_stack(table, addresses[i]);
    const bool is_known = loop_line_choose(stacks, count, tests, line);
    for (size_t i = 0; i < count; i++)
        free(stacks[i].frames);
    free(stacks);
    return is_known;
}

bool code_is_waiting(struct code_object *object, uint64_t address)
{
    need_symbols(object);
    const struct symbol *symbol = symbols_find(&object->symbols, address);
    const char *name = symbol ? symbol->name : NULL;
    return (symbol && symbol->is_waiting) || symbol_is_of_openmp_library(object->path, name) ||
           symbol_is_of_mpi_library(object->path, name);
}

static const char *linker_name(struct code_place place)
{
    need_symbols(place.object);
    const struct symbol *symbol = symbols_find(&place.object->symbols, place.address);
    return symbol ? symbol->name : NULL;
}

bool code_is_openmp(struct code_place place)
{
    return symbol_is_of_openmp(place.object->path, linker_name(place));
}

bool code_starts_threads(struct code_place place)
{
    return symbol_starts_threads(place.object->path, linker_name(place));
}

bool code_follows_system_call(struct code_place place)
{
#if defined(__x86_64__)
    static const uint8_t call[] = {0x0f, 0x05};
#elif defined(__aarch64__)
    static const uint8_t call[] = {0x01, 0x00, 0x00, 0xd4};
#else
    static const uint8_t call[] = {0x73, 0x00, 0x00, 0x00}; /* RISC-V's */
#endif
    const uint8_t *bytes;
    return code_object_bytes(place.object, place.address - sizeof call, &bytes) >= sizeof call &&
           memcmp(bytes, call, sizeof call) == 0;
}

struct frame_rules *code_object_frame_rules(struct code_object *object)
{
    if (!object->frame_rules)
        object->frame_rules = frame_rules_open(object->image);
    return object->frame_rules;
}
