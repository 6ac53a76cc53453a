#include "pa-collect/code/image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/descriptors.h"

enum { CHUNK_BYTES = 64 * 1024 };
enum { NATIVE_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB };

static uint64_t refusals;

uint64_t elf_image_refusals(void)
{
    return refusals;
}

bool same_file_version(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           clock_ns_of(a->st_mtim) == clock_ns_of(b->st_mtim);
}

bool elf_image_is_unchanged(const struct elf_image *image)
{
    struct stat now;
    return fstat(image->descriptor, &now) == 0 && same_file_version(&now, &image->status);
}

static bool load_chunk(struct elf_image *image, uint64_t chunk)
{
    if (image->descriptor < 0 || image->has_chunk[chunk])
        return true;
    const uint64_t offset = chunk * CHUNK_BYTES;
    const size_t size = amount_min(CHUNK_BYTES, image->size - offset);
    image->has_chunk[chunk] =
        pread(image->descriptor, image->bytes + offset, size, (off_t)offset) == (ssize_t)size &&
        elf_image_is_unchanged(image);
    return image->has_chunk[chunk];
}

struct byte_span elf_image_read(struct elf_image *image, uint64_t offset, uint64_t size)
{
    if (offset > image->size || size > image->size - offset)
        return (struct byte_span){0};
    for (uint64_t chunk = offset / CHUNK_BYTES; chunk * CHUNK_BYTES < offset + size; chunk++)
        if (!load_chunk(image, chunk))
            return (struct byte_span){0};
    return (struct byte_span){image->bytes + offset, size};
}

bool byte_span_item(struct byte_span span, uint64_t index, void *item, size_t size)
{
    if (!span.bytes || index >= span.size / size)
        return false;
    memcpy(item, span.bytes + index * size, size);
    return true;
}

static void *copy_array(struct elf_image *image, uint64_t offset, size_t *count, size_t size)
{
    const struct byte_span span = elf_image_read(image, offset, *count * size);
    *count = span.size / size;
    void *copy = allocate(*count + 1, size);
    byte_span_item(span, 0, copy, amount_max(span.size, 1));
    return copy;
}

static struct elf_image *read_headers(struct elf_image *image)
{
    Elf64_Ehdr *header = &image->header;
    if (!byte_span_item(elf_image_read(image, 0, sizeof *header), 0, header, sizeof *header) ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_ident[EI_DATA] != NATIVE_ORDER) {
        elf_image_close(image);
        return NULL;
    }
    image->segment_count = header->e_phnum;
    image->segments = copy_array(image, header->e_phoff, &image->segment_count, sizeof(Elf64_Phdr));
    image->section_count = header->e_shnum;
    image->sections = copy_array(image, header->e_shoff, &image->section_count, sizeof(Elf64_Shdr));
    return image;
}

struct elf_image *elf_image_open(const char *path)
{
    /* Opening a device or a pipe could block, or do something. */
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    const int descriptor = descriptors_keep(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (descriptor < 0) {
        refusals += errno == EMFILE || errno == ENFILE;
        return NULL;
    }
    void *room = MAP_FAILED;
    if (fstat(descriptor, &status) == 0)
        room = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) {
        close(descriptor);
        return NULL;
    }
    struct elf_image *image = allocate(1, sizeof *image);
    *image = (struct elf_image){.descriptor = descriptor, .status = status, .bytes = room};
    image->size = (uint64_t)status.st_size;
    image->has_chunk = allocate(image->size / CHUNK_BYTES + 1, sizeof(bool));
    return read_headers(image);
}

struct elf_image *elf_image_of_vdso(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    Elf64_Ehdr *header = (Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    struct elf_image *image = allocate(1, sizeof *image);
    *image = (struct elf_image){.descriptor = -1, .bytes = (uint8_t *)header};
    image->size = header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr);
    return read_headers(image);
}

void elf_image_close(struct elf_image *image)
{
    if (!image)
        return;
    if (image->descriptor >= 0) {
        munmap(image->bytes, image->size);
        close(image->descriptor);
    }
    free(image->has_chunk);
    free(image->segments);
    free(image->sections);
    free(image);
}

struct byte_span elf_image_contents(struct elf_image *image, const Elf64_Shdr *section)
{
    if (!section || section->sh_type == SHT_NOBITS)
        return (struct byte_span){0};
    return elf_image_read(image, section->sh_offset, section->sh_size);
}

const char *elf_image_string(struct elf_image *image, uint64_t table, uint64_t offset)
{
    if (table >= image->section_count)
        return "";
    const struct byte_span span = elf_image_contents(image, &image->sections[table]);
    if (offset >= span.size || span.bytes[span.size - 1] != '\0')
        return "";
    return (const char *)span.bytes + offset;
}

const Elf64_Shdr *elf_image_section(struct elf_image *image, const char *name)
{
    for (size_t i = 0; i < image->section_count; i++) {
        const Elf64_Shdr *section = &image->sections[i];
        if (same_text(elf_image_string(image, image->header.e_shstrndx, section->sh_name), name))
            return section;
    }
    return NULL;
}
