/* Finds an object's separate debug file on this machine. It never asks a server. */
#ifndef PA_COLLECT_CODE_DEBUG_FILE_H
#define PA_COLLECT_CODE_DEBUG_FILE_H

#include "pa-collect/code/image.h"

/* By build id, else by .gnu_debuglink. NULL if there is none that belongs to this very build. */
struct elf_image *debug_file_open(struct elf_image *image, const char *path);
/* In hexadecimal, or "". The caller frees it. */
char *debug_file_build_id(struct elf_image *image);

#endif
