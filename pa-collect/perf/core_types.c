#include "pa-collect/perf/core_types.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "core/util/text.h"
#include "pa-collect/os/kernel_file.h"

/* A type whose cores are all offline counts nothing, and is left out. */
static bool read_type(const char *cpus_path, struct core_type *type)
{
    const char *name = cpus_path + strlen(PMU_FOLDER "/");
    snprintf(type->name, sizeof type->name, "%.*s", (int)strcspn(name, "/"), name);
    char *type_path = format_text(PMU_FOLDER "/%s/type", type->name);
    int64_t number = 0;
    const bool has_type = kernel_file_number(type_path, &number);
    free(type_path);
    type->perf_type = (uint32_t)number;
    size_t count;
    uint32_t *cpus = kernel_file_cpu_list(cpus_path, &count);
    CPU_ZERO(&type->cpus);
    for (size_t i = 0; i < count; i++)
        CPU_SET(cpus[i], &type->cpus);
    free(cpus);
    return has_type && count > 0;
}

struct core_types core_types_find(void)
{
    struct core_types types = {0};
    glob_t found = {0};
    glob(PMU_FOLDER "/*/cpus", 0, NULL, &found);
    for (size_t i = 0; found.gl_pathc > 1 && i < found.gl_pathc && types.count < MOST_CORE_TYPES;
         i++)
        types.count += read_type(found.gl_pathv[i], &types.items[types.count]);
    globfree(&found);
    return types;
}

uint32_t core_types_index(const struct core_types *types, const char *name)
{
    for (uint32_t i = 0; i < types->count; i++)
        if (same_text(types->items[i].name, name))
            return i;
    return NO_INDEX;
}

bool core_type_enter(const struct core_type *type, cpu_set_t *before)
{
    return sched_getaffinity(0, sizeof *before, before) == 0 &&
           sched_setaffinity(0, sizeof type->cpus, &type->cpus) == 0;
}

void core_type_leave(const cpu_set_t *before)
{
    sched_setaffinity(0, sizeof *before, before);
}
