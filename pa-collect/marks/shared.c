#include "pa-collect/marks/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"

#define ESCAPED_ZERO "\\x00"

/* Under a limit on address space, the table leaves nearly all of it to the program. */
enum { LEAST_BYTES = 1 << 20, ADDRESS_SPACE_PARTS = 32 };

static uint32_t fit_to_limits(uint32_t bytes)
{
    struct rlimit file = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit space = file;
    getrlimit(RLIMIT_FSIZE, &file);
    getrlimit(RLIMIT_AS, &space);
    while (bytes > LEAST_BYTES && ((rlim_t)bytes + TABLE_TAIL_BYTES > file.rlim_cur ||
                                   bytes > space.rlim_cur / ADDRESS_SPACE_PARTS))
        bytes /= 2;
    return bytes;
}

bool shared_table_open(struct shared_table *table, const struct table_settings *settings)
{
    const uint32_t bytes = fit_to_limits(settings->bytes);
    const int descriptor = memfd_create("pa-region", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (descriptor < 0)
        return false;
    /* Sealed, because reading a file that has shrunk would kill us. */
    struct table_header *header = MAP_FAILED;
    if (ftruncate(descriptor, (off_t)bytes + TABLE_TAIL_BYTES) == 0 &&
        fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        header = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (header == MAP_FAILED) {
        const int cause = errno;
        close(descriptor);
        errno = cause;
        return false;
    }
    *table = (struct shared_table){header, *settings, descriptor};
    table->settings.bytes = bytes;
    header->magic = TABLE_MAGIC;
    header->used = (sizeof *header / TABLE_ALIGNMENT + 1) * TABLE_ALIGNMENT;
    return true;
}

void shared_table_close(struct shared_table *table)
{
    if (!table->header)
        return;
    munmap(table->header, table->settings.bytes);
    close(table->descriptor);
    table->header = NULL;
}

bool shared_table_is_intact(const struct shared_table *table)
{
    const uint32_t used = table->header->used;
    return table->header->magic == TABLE_MAGIC && used >= sizeof *table->header &&
           used <= table->settings.bytes && used % TABLE_ALIGNMENT == 0;
}

void *shared_table_at(const struct shared_table *table, uint64_t offset, size_t bytes)
{
    const bool fits = offset >= sizeof *table->header && offset % TABLE_ALIGNMENT == 0 &&
                      offset < table->settings.bytes && bytes <= table->settings.bytes - offset;
    return fits ? (char *)table->header + offset : NULL;
}

struct table_text *shared_table_add_region(const struct shared_table *table, const char *name,
                                           uint32_t problems)
{
    const size_t length = strnlen(name, TABLE_LONGEST_TEXT);
    const size_t bytes = sizeof(struct table_text) + length;
    const table_offset offset = table_take(table->header, table->settings.bytes, bytes);
    struct table_text *region = shared_table_at(table, offset, bytes);
    if (!region)
        return NULL;
    region->node = (struct table_node){0, NODE_REGION, length, table_hash_text(name, length)};
    region->node.next =
        atomic_exchange(&table->header->buckets[table_bucket_of(&region->node)], offset);
    region->problems = problems;
    memcpy(region->bytes, name, length);
    return region;
}

bool shared_table_copy(const struct shared_table *table, uint64_t offset, enum node_kind kind,
                       void *copy, size_t bytes)
{
    const void *record = shared_table_at(table, offset, bytes);
    return record && ((const struct table_node *)memcpy(copy, record, bytes))->kind == kind;
}

static char *printable_bytes(const char *bytes, size_t length)
{
    char *text = allocate(length + 1, strlen(ESCAPED_ZERO));
    char *end = text;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i])
            *end++ = bytes[i];
        else
            end = stpcpy(end, ESCAPED_ZERO);
    }
    char *printable = printable_copy(text);
    free(text);
    return printable;
}

char *shared_table_text(const struct shared_table *table, uint64_t offset, enum node_kind kind)
{
    struct table_node node;
    if (!shared_table_copy(table, offset, kind, &node, sizeof node) ||
        node.owner > TABLE_LONGEST_TEXT)
        return NULL;
    const struct table_text *record = shared_table_at(table, offset, sizeof *record + node.owner);
    if (!record)
        return NULL;
    char bytes[TABLE_LONGEST_TEXT];
    memcpy(bytes, record->bytes, node.owner);
    return table_hash_text(bytes, node.owner) == node.key ? printable_bytes(bytes, node.owner)
                                                          : NULL;
}

/* The oldest entry of a ring that the writer cannot be changing. */
static uint64_t oldest_of(uint64_t logged, uint64_t capacity)
{
    return logged < capacity ? 0 : logged - capacity + 1;
}

enum log_answer shared_table_context_at(const struct shared_table *table,
                                        const struct table_stack *stack, uint64_t time_ns,
                                        table_offset *context)
{
    const uint64_t logged = stack->logged;
    const struct table_log_entry *log =
        shared_table_at(table, stack->long_log, TABLE_LONG_LOG * sizeof *log);
    const uint64_t capacity = log ? TABLE_LONG_LOG : TABLE_SHORT_LOG;
    if (!log)
        log = stack->short_log;
    const uint64_t oldest = oldest_of(logged, capacity);
    uint64_t later = oldest; /* becomes the first entry after the time */
    for (uint64_t end = logged; later < end;) {
        const uint64_t middle = later + (end - later) / 2;
        if (log[middle % capacity].time_ns <= time_ns)
            later = middle + 1;
        else
            end = middle;
    }
    *context = 0;
    if (later == oldest)
        return oldest == 0 ? LOG_TOO_EARLY : LOG_OVERWRITTEN;
    const table_offset found = log[(later - 1) % capacity].context;
    if (later <= oldest_of(stack->logged, stack->long_log ? TABLE_LONG_LOG : capacity))
        return LOG_OVERWRITTEN;
    *context = found;
    return LOG_FOUND;
}

/* A context is made after the one that it extends, which rules out a loop. */
table_offset shared_table_next_region(const struct shared_table *table, table_offset *context)
{
    struct table_node node;
    if (!shared_table_copy(table, *context, NODE_CONTEXT, &node, sizeof node) ||
        node.owner >= *context)
        return 0;
    *context = (table_offset)node.owner;
    return (table_offset)node.key;
}
