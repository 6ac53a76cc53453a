#include "pa-collect/code/system_code.h"

#include <string.h>

#include "core/util/text.h"
#include "pa-collect/os/program.h"

bool is_system_header(const char *file)
{
    return starts_with_any(file, WORDS("/usr/include/", "/usr/lib/", "/usr/lib64/", "/rustc/")) ||
           strstr(file, "/include/c++/") || strstr(file, "/lib/gcc/") ||
           strstr(file, "/lib/clang/");
}

bool is_system_library(const char *object_path)
{
    return starts_with_any(object_path, WORDS("/usr/lib/", "/usr/lib64/", "/lib/", "/lib64/")) ||
           starts_with_any(program_base_name(object_path),
                           WORDS("libstdc++.", "libc++", "libgfortran", "libgcc_s."));
}

struct line_stack own_line_stack(struct code_place place, bool *is_program)
{
    const char *path = code_object_path(place.object);
    const bool is_system = is_system_library(path) || code_is_waiting(place.object, place.address);
    *is_program = !is_system && path[0] == '/' && !strstr(path, ".so");
    return is_system ? (struct line_stack){0} : code_object_line_stack(place.object, place.address);
}
