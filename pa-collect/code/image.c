#include "pa-collect/code/image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/descriptors.h"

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
    return image->descriptor < 0 ||
           (fstat(image->descriptor, &now) == 0 && same_file_version(&now, &image->status));
}

/* Chunks overlap by half, so that a read never spans two. */
size_t elf_image_read(struct elf_image *image, uint64_t offset, const uint8_t **bytes)
{
    const uint64_t size = (uint64_t)image->status.st_size;
    const uint64_t skipped = offset % ELF_MOST_BYTES_AT_ONCE;
    if (offset >= size)
        return 0;
    Elf_Data **chunk = &image->chunks[offset / ELF_MOST_BYTES_AT_ONCE];
    if (!*chunk && elf_image_is_unchanged(image)) {
        const uint64_t start = offset - skipped;
        Elf_Data *data = elf_getdata_rawchunk(
            image->elf, (int64_t)start,
            amount_min(size - start, (uint64_t)2 * ELF_MOST_BYTES_AT_ONCE), ELF_T_BYTE);
        *chunk = elf_image_is_unchanged(image) ? data : NULL;
    }
    if (!*chunk)
        return 0;
    *bytes = (const uint8_t *)(*chunk)->d_buf + skipped;
    return (*chunk)->d_size - skipped;
}

/* Takes over `elf` and the descriptor. */
static struct elf_image *make_image(Elf *elf, int descriptor, const struct stat *status)
{
    struct elf_image *image = allocate(1, sizeof *image);
    *image = (struct elf_image){
        .elf = elf, .descriptor = descriptor, .status = *status, .header = elf64_getehdr(elf)};
    if (!image->header || image->header->e_ident[EI_DATA] != NATIVE_ORDER) {
        elf_image_close(image);
        return NULL;
    }
    image->segments = elf64_getphdr(elf);
    if (image->segments)
        elf_getphdrnum(elf, &image->segment_count);
    image->chunks =
        allocate((size_t)status->st_size / ELF_MOST_BYTES_AT_ONCE + 1, sizeof(Elf_Data *));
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
    elf_version(EV_CURRENT);
    Elf *elf = fstat(descriptor, &status) == 0 ? elf_begin(descriptor, ELF_C_READ, NULL) : NULL;
    return make_image(elf, descriptor, &status);
}

struct elf_image *elf_image_of_vdso(void)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    Elf64_Ehdr *header = (Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    const size_t size = header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr);
    elf_version(EV_CURRENT);
    return make_image(elf_memory((char *)header, size), -1, &(struct stat){.st_size = (off_t)size});
}

void elf_image_close(struct elf_image *image)
{
    if (!image)
        return;
    elf_end(image->elf);
    if (image->descriptor >= 0)
        close(image->descriptor);
    free(image->chunks);
    free(image);
}

bool elf_image_section(const struct elf_image *image, const char *name, struct elf_section *section)
{
    size_t names = 0;
    elf_getshdrstrndx(image->elf, &names);
    for (Elf_Scn *each = NULL; (each = elf_nextscn(image->elf, each));) {
        const Elf64_Shdr *header = elf64_getshdr(each);
        const char *its_name = header ? elf_strptr(image->elf, names, header->sh_name) : NULL;
        if (its_name && same_text(its_name, name)) {
            *section = (struct elf_section){header, elf_getdata(each, NULL)};
            return section->data && section->data->d_buf && elf_image_is_unchanged(image);
        }
    }
    return false;
}
