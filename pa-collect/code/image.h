/* A 64-bit ELF file of this machine's byte order, which libelf reads as its parts are asked for.
 *
 * It is not mapped: a file that is written over would then change under us, or raise SIGBUS. What
 * had not been read by the time of such a change is simply missing. */
#ifndef PA_COLLECT_CODE_IMAGE_H
#define PA_COLLECT_CODE_IMAGE_H

#include <gelf.h>
#include <stdbool.h>
#include <sys/stat.h>

enum { ELF_MOST_BYTES_AT_ONCE = 64 * 1024 };

struct elf_image {
    Elf *elf;
    int descriptor; /* -1 for the vdso */
    struct stat status;
    const Elf64_Ehdr *header;
    const Elf64_Phdr *segments;
    size_t segment_count;
    Elf_Data **chunks; /* those that elf_image_read() has loaded */
};

struct elf_section {
    const Elf64_Shdr *header;
    Elf_Data *data;
};

/* NULL unless `path` is a regular file of that kind. */
struct elf_image *elf_image_open(const char *path);
/* How often that has failed for want of a descriptor. */
uint64_t elf_image_refusals(void);
/* The vdso, which is the same in every 64-bit process. May be NULL. */
struct elf_image *elf_image_of_vdso(void);
/* Accepts NULL. */
void elf_image_close(struct elf_image *image);

/* Whether the two are one file with the same contents. */
bool same_file_version(const struct stat *a, const struct stat *b);
bool elf_image_is_unchanged(const struct elf_image *image);

/* The file's bytes from `offset` on: the rest of them, or ELF_MOST_BYTES_AT_ONCE at least. Returns
 * how many. */
size_t elf_image_read(struct elf_image *image, uint64_t offset, const uint8_t **bytes);

/* False if there is none, or it has no bytes in the file. */
bool elf_image_section(const struct elf_image *image, const char *name,
                       struct elf_section *section);

#endif
