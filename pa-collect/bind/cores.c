#include "pa-collect/bind/cores.h"

#include <errno.h>
#include <hwloc.h>
#include <hwloc/linux.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/names.h"
#include "core/util/text.h"

struct cores {
    hwloc_topology_t topology;
    hwloc_bitmap_t cpuset;
    hwloc_bitmap_t *items; /* each core's CPUs within the cpuset */
    uint32_t count;
    char *settings[3];
};

static void list_cores(struct cores *cores)
{
    const int depth = hwloc_get_type_or_below_depth(cores->topology, HWLOC_OBJ_CORE);
    hwloc_obj_t core = NULL;
    while ((core = hwloc_get_next_obj_by_depth(cores->topology, depth, core))) {
        if (!hwloc_bitmap_intersects(core->cpuset, cores->cpuset))
            continue;
        hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
        hwloc_bitmap_and(cpus, core->cpuset, cores->cpuset);
        cores->items = make_room(cores->items, cores->count, sizeof(hwloc_bitmap_t));
        cores->items[cores->count++] = cpus;
    }
}

static void describe_to_openmp(struct cores *cores)
{
    static const char *const placing[] = {"OMP_PLACES", "OMP_PROC_BIND", "GOMP_CPU_AFFINITY",
                                          "KMP_AFFINITY"};
    for (size_t i = 0; i < COUNT_OF(placing); i++)
        if (getenv(placing[i]))
            return;
    struct text places = {0};
    for (uint32_t core = 0; core < cores->count; core++) {
        const char *before = core ? ",{" : "OMP_PLACES={";
        for (int cpu = -1; (cpu = hwloc_bitmap_next(cores->items[core], cpu)) >= 0; before = ",")
            text_add(&places, "%s%d", before, cpu);
        text_add(&places, "}");
    }
    cores->settings[0] = text_take(&places);
    cores->settings[1] = copy_text("OMP_PROC_BIND=close");
}

struct cores *cores_find(struct error *error)
{
    struct cores *cores = allocate(1, sizeof *cores);
    cores->cpuset = hwloc_bitmap_alloc();
    if (hwloc_topology_init(&cores->topology) == 0 && hwloc_topology_load(cores->topology) == 0 &&
        hwloc_linux_get_tid_cpubind(cores->topology, 0, cores->cpuset) == 0)
        list_cores(cores);
    if (cores->count == 0) {
        error_set(error, "cannot find this machine's cores: %s; run without --bind",
                  strerror(errno));
        cores_free(cores);
        return NULL;
    }
    describe_to_openmp(cores);
    return cores;
}

void cores_free(struct cores *cores)
{
    if (!cores)
        return;
    for (uint32_t i = 0; i < cores->count; i++)
        hwloc_bitmap_free(cores->items[i]);
    for (size_t i = 0; i < COUNT_OF(cores->settings); i++)
        free(cores->settings[i]);
    free(cores->items);
    hwloc_bitmap_free(cores->cpuset);
    if (cores->topology)
        hwloc_topology_destroy(cores->topology);
    free(cores);
}

uint32_t cores_count(const struct cores *cores)
{
    return cores->count;
}

bool cores_bind(const struct cores *cores, pid_t tid, uint32_t core)
{
    return hwloc_linux_set_tid_cpubind(cores->topology, tid,
                                       core == NO_INDEX ? cores->cpuset : cores->items[core]) == 0;
}

char *const *cores_openmp_settings(const struct cores *cores)
{
    return cores->settings;
}
