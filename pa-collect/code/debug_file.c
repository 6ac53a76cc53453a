#include "pa-collect/code/debug_file.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/program.h"

static const char *debug_root(void)
{
    const char *root = getenv("CYCLEBOOK_DEBUG_DIR");
    return root && *root ? root : "/usr/lib/debug";
}

char *debug_file_build_id(struct elf_image *image)
{
    struct elf_section section;
    struct text id = {0};
    GElf_Nhdr note;
    size_t name, start;
    if (elf_image_section(image, ".note.gnu.build-id", &section) &&
        gelf_getnote(section.data, 0, &note, &name, &start))
        for (size_t i = 0; i < note.n_descsz; i++)
            text_add(&id, "%02x", ((const uint8_t *)section.data->d_buf)[start + i]);
    return text_take(&id);
}

/* Not by elf_rawfile(), after which libelf never frees the sections that it had read before. */
static uint32_t checksum(const struct elf_image *image)
{
    const Elf_Data *all =
        elf_getdata_rawchunk(image->elf, 0, (size_t)image->status.st_size, ELF_T_BYTE);
    return all ? (uint32_t)crc32_z(0, all->d_buf, all->d_size) : 0;
}

/* Takes over `path`. */
static struct elf_image *open_if_matching(char *path, const char *id, uint32_t crc)
{
    struct elf_image *debug = elf_image_open(path);
    free(path);
    if (!debug)
        return NULL;
    char *its_id = debug_file_build_id(debug);
    const bool matches = *id ? same_text(id, its_id) : crc == checksum(debug);
    free(its_id);
    /* The link may bear the stripped object's own name. */
    if (matches && elf_image_section(debug, ".symtab", &(struct elf_section){0}))
        return debug;
    elf_image_close(debug);
    return NULL;
}

/* The section holds a file name, padding, and that file's checksum. */
static struct elf_image *follow_link(struct elf_image *image, const char *path, const char *id)
{
    struct elf_section link;
    uint32_t crc;
    if (!elf_image_section(image, ".gnu_debuglink", &link) || link.data->d_size < sizeof crc ||
        !memchr(link.data->d_buf, '\0', link.data->d_size))
        return NULL;
    const char *name = link.data->d_buf;
    memcpy(&crc, name + link.data->d_size - sizeof crc, sizeof crc);
    const int folder = (int)(program_base_name(path) - path);
    struct elf_image *debug = open_if_matching(format_text("%.*s%s", folder, path, name), id, crc);
    if (!debug)
        debug = open_if_matching(format_text("%.*s.debug/%s", folder, path, name), id, crc);
    if (!debug)
        debug =
            open_if_matching(format_text("%s/%.*s%s", debug_root(), folder, path, name), id, crc);
    return debug;
}

struct elf_image *debug_file_open(struct elf_image *image, const char *path)
{
    char *id = debug_file_build_id(image);
    struct elf_image *debug = NULL;
    if (*id)
        debug = open_if_matching(
            format_text("%s/.build-id/%.2s/%s.debug", debug_root(), id, id + 2), id, 0);
    if (!debug)
        debug = follow_link(image, path, id);
    free(id);
    return debug;
}
