#include "pa-collect/code/debug_file.h"

#include <stdlib.h>
#include <string.h>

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
    const struct byte_span note =
        elf_image_contents(image, elf_image_section(image, ".note.gnu.build-id"));
    struct text id = {0};
    for (uint64_t i = sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU; i < note.size; i++)
        text_add(&id, "%02x", note.bytes[i]);
    return text_take(&id);
}

/* zlib's CRC-32, which pa-collect does not link for the sake of objects with no build id. */
static uint32_t checksum(struct byte_span span)
{
    uint32_t crc = UINT32_MAX;
    for (uint64_t i = 0; i < span.size; i++) {
        crc ^= span.bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? UINT32_C(0xedb88320) : 0);
    }
    return ~crc;
}

/* Takes over `path`. */
static struct elf_image *open_if_matching(char *path, const char *id, uint32_t crc)
{
    struct elf_image *debug = elf_image_open(path);
    free(path);
    if (!debug)
        return NULL;
    char *its_id = debug_file_build_id(debug);
    const bool matches =
        *id ? same_text(id, its_id) : crc == checksum(elf_image_read(debug, 0, debug->size));
    free(its_id);
    /* The link may bear the stripped object's own name. */
    if (matches && elf_image_section(debug, ".symtab"))
        return debug;
    elf_image_close(debug);
    return NULL;
}

/* The section holds a file name, padding, and that file's checksum. */
static struct elf_image *follow_link(struct elf_image *image, const char *path, const char *id)
{
    const struct byte_span link =
        elf_image_contents(image, elf_image_section(image, ".gnu_debuglink"));
    uint32_t crc;
    if (!byte_span_item(link, link.size / sizeof crc - 1, &crc, sizeof crc) ||
        !memchr(link.bytes, '\0', link.size))
        return NULL;
    const char *name = (const char *)link.bytes;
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
