#include "pa-collect/doctor/doctor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-collect/doctor/remedies.h"

enum { LABEL_WIDTH = 17 };

static void write_line(FILE *file, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

static void write_line(FILE *file, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(file, "  %-*s ", LABEL_WIDTH, label);
    vfprintf(file, format, arguments);
    fputc('\n', file);
    va_end(arguments);
}

/* A reason gives its remedy after a semicolon. Here those have a section of their own. */
static void write_yes_or_no(FILE *file, const char *label, const char *obstacle)
{
    if (obstacle)
        write_line(file, label, "no: %.*s", (int)strcspn(obstacle, ";"), obstacle);
    else
        write_line(file, label, "yes");
}

static void write_machine(const struct setup *setup, const struct facts *facts, FILE *file)
{
    const struct machine *machine = &setup->machine;
    const struct surroundings *around = &facts->surroundings;
    fputs("This machine\n", file);
    write_line(file, "CPU", "%s; %u usable; model %s", machine->cpu_model, machine->usable_cpus,
               setup->model->name);
    struct text system = {0};
    text_add(&system, "%s %s on %s", machine->system.sysname, machine->system.release,
             machine->system.machine);
    if (around->wsl != WSL_NONE)
        text_add(&system, ", WSL %d", around->wsl == WSL_1 ? 1 : 2);
    else if (facts->is_virtual)
        text_add(&system, ", virtual machine");
    if (around->container)
        text_add(&system, ", %s container", around->container);
    if (around->has_seccomp)
        text_add(&system, ", seccomp filter");
    write_line(file, "System", "%s", system.data);
    free(system.data);
    if (around->quota_cpus > 0)
        write_line(file, "CPU quota", "%.3g CPUs; a program that uses more is throttled",
                   around->quota_cpus);
}

/* Takes over `verdict`. */
static void write_with_setting(FILE *file, const char *label, char *verdict, const char *setting,
                               int64_t value)
{
    if (value == NO_SETTING)
        write_line(file, label, "%s", verdict);
    else
        write_line(file, label, "%s; %s is %" PRId64, verdict, setting, value);
    free(verdict);
}

static void write_permissions(const struct facts *facts, FILE *file)
{
    fputs("\nIt permits\n", file);
    write_yes_or_no(file, "Hardware counters", facts->no_counters);
    const char *perf = facts->counts_kernel ? "yes" : "yes, in user space";
    write_with_setting(file, "perf_event_open", copy_text(facts->has_perf ? perf : "no"),
                       "kernel.perf_event_paranoid", facts->surroundings.paranoid);
    write_with_setting(file, "ptrace",
                       facts->ptrace_errno ? format_text("no: %s", strerror(facts->ptrace_errno))
                                           : copy_text("yes"),
                       "kernel.yama.ptrace_scope", facts->surroundings.ptrace_scope);
    write_yes_or_no(file, "libdw", facts->no_lines);
    write_yes_or_no(file, "Zydis", facts->no_decoder);
}

static const char *describe_times(const struct facts *facts)
{
    if (!facts->has_scheduler_times)
        return "measured for each thread, in steps of 10 ms";
    return facts->has_perf ? "measured for each thread"
                           : "measured for each thread; a process under 10 ms can be missed";
}

static const char *describe_bands(const struct facts *facts, bool can_sample)
{
    const bool from_samples = can_sample && !facts->no_decoder;
    if (!facts->no_counters)
        return from_samples ? "counted if the model has stall events, else estimated from samples"
                            : "counted if the model has stall events";
    return from_samples ? "estimated from samples" : "only user, kernel and off-CPU time";
}

static const char *describe_waits(const struct facts *facts, bool can_sample)
{
    if (!can_sample)
        return "not told apart from work or sleep";
    return facts->sees_sleep_causes ? "estimated, whether a thread spins or sleeps"
                                    : "estimated while a thread spins; else shown as off CPU";
}

static void write_contents(const struct setup *setup, const struct facts *facts, FILE *file)
{
    const bool can_sample = facts->has_perf || facts->ptrace_errno == 0;
    const bool has_exact = facts->ptrace_errno == 0 && !facts->no_decoder;
    const char *measured = !facts->no_counters ? "counted, where the model has the events"
                           : !facts->is_x86    ? "none"
                           : facts->no_decoder ? "none: bursts and the exact pass need Zydis 4"
                                               : "none: bursts and the exact pass need ptrace";
    fputs("\nA report will hold\n", file);
    write_line(file, "Times", "%s", describe_times(facts));
    write_line(file, "Cycle accounting", "%s", describe_bands(facts, can_sample));
    write_line(file, "Barriers, locks", "%s", describe_waits(facts, can_sample));
    if (can_sample)
        write_line(file, "Hot spots", "by object, function%s and address, from %s samples",
                   facts->no_lines ? "" : ", source line",
                   sample_source_names[setup_sample_source(setup)]);
    else
        write_line(file, "Hot spots", "none: sampling needs perf_event_open or ptrace");
    write_line(file, "Instructions, FP", "%s",
               has_exact && facts->no_counters ? "estimated from bursts; exact with --rerun"
                                               : measured);
    write_line(file, "Cache misses", "%s",
               has_exact && facts->no_counters ? "simulated, from short windows of the run"
                                               : measured);
    if (facts->is_x86 && !has_exact && !facts->no_counters)
        write_line(file, "Instruction mix", "in part: the exact pass needs %s",
                   facts->no_decoder ? "Zydis 4" : "ptrace");
}

int doctor_run(const struct setup *setup, FILE *file)
{
    struct facts facts;
    facts_gather(&facts, setup);
    write_machine(setup, &facts, file);
    write_permissions(&facts, file);
    write_contents(setup, &facts, file);
    char *remedies = remedies_list(&facts);
    fprintf(file, "\nTo get more\n%s",
            *remedies ? remedies : "  No setting or package would help.\n");
    free(remedies);
    facts_free(&facts);
    return EXIT_SUCCESS;
}
