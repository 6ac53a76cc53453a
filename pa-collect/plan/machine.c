#include "pa-collect/plan/machine.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-collect/os/kernel_file.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

enum { MOST_CPUS = 8192 };

static void add_field(struct text *text, const char *cpuinfo, const char *label, const char *key)
{
    const char *value = kernel_file_field(cpuinfo, key);
    if (value)
        text_add(text, "%s%s%.*s", text->length ? " " : "", label, (int)strcspn(value, "\n"),
                 value);
}

static char *name_cpu(const char *cpuinfo, const char *architecture)
{
    struct text name = {0};
    add_field(&name, cpuinfo, "", "model name");
    /* Arm's kernels give only the codes. */
    add_field(&name, cpuinfo, "implementer ", "CPU implementer");
    add_field(&name, cpuinfo, "part ", "CPU part");
    if (!name.length)
        add_field(&name, cpuinfo, "", "cpu");
    if (!name.length)
        text_add(&name, "%s", architecture);
    return text_take(&name);
}

static uint32_t count_usable_cpus(void)
{
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof sets, sets) != 0)
        return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)CPU_COUNT_S(sizeof sets, sets);
}

static uint32_t find_vector_bits(void)
{
    const int length = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
    return length < 0 ? 0 : 8 * (uint32_t)(length & PR_SVE_VL_LEN_MASK);
}

static uint32_t find_line_bytes(void)
{
    /* The kernel lists the L1 data cache first. */
    int64_t bytes = 0;
    if (!kernel_file_number(CPU_FOLDER "/cpu0/cache/index0/coherency_line_size", &bytes))
        bytes = sysconf(_SC_LEVEL1_DCACHE_LINESIZE);
    return bytes > 0 ? (uint32_t)bytes : 0;
}

static bool runs_on_hypervisor(const char *cpuinfo)
{
    char text[128];
    if (strstr(cpuinfo, " hypervisor") ||
        kernel_file_read(text, sizeof text, "/sys/hypervisor/type"))
        return true;
    /* Arm has no such flag, but its virtual boards say what they are. */
    if (!kernel_file_read(text, sizeof text, "/sys/class/dmi/id/product_name"))
        kernel_file_read(text, sizeof text, "/sys/firmware/devicetree/base/compatible");
    return strcasestr(text, "virt") != NULL;
}

static uint32_t find_cpu_group(uint32_t cpu)
{
    char *path = format_text(CPU_FOLDER "/cpu%u", cpu);
    DIR *folder = opendir(path);
    free(path);
    if (!folder)
        return 0;
    uint64_t node = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (starts_with(entry->d_name, "node") &&
            parse_unsigned(entry->d_name + strlen("node"), &node))
            break;
    closedir(folder);
    return (uint32_t)node;
}

static bool is_set(const char *path)
{
    int64_t value;
    return kernel_file_number(path, &value) && value != 0;
}

static bool has_generic_driver(void)
{
    char name[64];
    return kernel_file_read(name, sizeof name, PMU_FOLDER "/cpu/caps/pmu_name") &&
           starts_with(name, "generic_arch");
}

bool machine_read(struct machine *machine, struct error *error)
{
    *machine = (struct machine){0};
    if (text_file_read("/proc/cpuinfo", &machine->cpuinfo, error) != TEXT_FILE_OK)
        return FAIL(error, "%s; pa-collect needs /proc to be mounted", error->text);
    uname(&machine->system);
    machine->cpu_model = name_cpu(machine->cpuinfo, machine->system.machine);
    machine->usable_cpus = count_usable_cpus();
    machine->vector_bits = find_vector_bits();
    machine->line_bytes = find_line_bytes();
    machine->is_virtual = runs_on_hypervisor(machine->cpuinfo);
    machine->has_smt = is_set(CPU_FOLDER "/smt/active");
    machine->has_watchdog = is_set("/proc/sys/kernel/nmi_watchdog");
    machine->is_unknown_to_kernel = has_generic_driver();
    machine->core_types = core_types_find();
    machine->cpu_count = (uint32_t)sysconf(_SC_NPROCESSORS_CONF);
    machine->cpu_groups = allocate(machine->cpu_count, sizeof *machine->cpu_groups);
    for (uint32_t cpu = 0; cpu < machine->cpu_count; cpu++)
        machine->cpu_groups[cpu] = find_cpu_group(cpu);
    return job_place_find(&machine->job, error);
}

void machine_free(struct machine *machine)
{
    free(machine->cpuinfo);
    free(machine->cpu_model);
    free(machine->cpu_groups);
}
