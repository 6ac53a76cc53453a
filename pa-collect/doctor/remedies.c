#include "pa-collect/doctor/remedies.h"

#include "core/util/text.h"

enum {
    PARANOID_USER_ONLY = 2,
    YAMA_ADMIN_ONLY = 2,
    YAMA_NEVER = 3,
};

static void add_remedy(struct text *list, const char *gain, const char *const *commands)
{
    text_add(list, "  %s:\n", gain);
    for (; *commands; commands++)
        text_add(list, "      %s\n", *commands);
}

static bool is_in(const struct facts *facts, const char *container)
{
    return facts->surroundings.container && same_text(facts->surroundings.container, container);
}

static void lift_filter(struct text *list, const struct facts *facts, const char *call,
                        const char *capability)
{
    text_add(list, "  %s, which a seccomp filter may be blocking:\n", call);
    if (is_in(facts, "Kubernetes"))
        text_add(list, "      securityContext: {capabilities: {add: [%s]}}\n", capability);
    else if (is_in(facts, "Podman"))
        text_add(list, "      podman run --cap-add %s --security-opt seccomp=unconfined ...\n",
                 capability);
    else
        text_add(list, "      docker run --cap-add %s ...\n", capability);
    if (!is_in(facts, "Docker") && !is_in(facts, "Podman") && !is_in(facts, "Kubernetes"))
        text_add(list, "      (in another sandbox, allow the system call %s)\n", call);
}

static void unlock_perf(struct text *list, const struct facts *facts)
{
    const struct surroundings *around = &facts->surroundings;
    if (around->wsl == WSL_1) {
        add_remedy(list, "perf_event_open, which WSL 1 lacks (in Windows)",
                   WORDS("wsl --set-version DISTRIBUTION 2"));
        return;
    }
    if (around->paranoid > PARANOID_USER_ONLY)
        add_remedy(list,
                   around->container ? "perf_event_open (on the container's host)"
                                     : "perf_event_open",
                   WORDS("sudo sysctl kernel.perf_event_paranoid=2"));
    if (around->paranoid == NO_SETTING)
        add_remedy(list, "perf_event_open, which this kernel lacks",
                   WORDS("(boot a kernel that was built with CONFIG_PERF_EVENTS)"));
    else if (around->has_seccomp)
        lift_filter(list, facts, "perf_event_open", "PERFMON");
    else if (around->paranoid <= PARANOID_USER_ONLY)
        add_remedy(list, "perf_event_open, which a security module may be denying; to see which",
                   WORDS("sudo journalctl -b | grep -i denied"));
}

static void unlock_counters(struct text *list, const struct facts *facts)
{
    if (!facts->has_perf)
        unlock_perf(list, facts);
    else if (!facts->no_counters && !facts->counts_kernel)
        add_remedy(list, "Counts in the kernel, with --kernel",
                   WORDS("sudo sysctl kernel.perf_event_paranoid=1"));
    else if (facts->no_counters && facts->surroundings.wsl == WSL_2)
        add_remedy(list, "Hardware counters, if Windows passes on this CPU's (in Windows)",
                   WORDS("wsl --update"));
    else if (facts->no_counters && facts->is_virtual)
        add_remedy(
            list, "Hardware counters, which only the host can pass on",
            WORDS("qemu-kvm -cpu host,pmu=on ...", "(in a cloud, choose a bare-metal instance)"));
}

static void free_counters(struct text *list, const struct facts *facts)
{
    if (facts->watchdog_holds_counter)
        add_remedy(list, "Fewer passes, with the counter that the NMI watchdog holds",
                   WORDS("sudo sysctl kernel.nmi_watchdog=0"));
    if (facts->lacks_socket_counts && facts->surroundings.paranoid > 0 && !facts->is_virtual)
        add_remedy(list, "Memory traffic and energy as each socket counts them",
                   WORDS("sudo sysctl kernel.perf_event_paranoid=0"));
}

static void unlock_ptrace(struct text *list, const struct facts *facts)
{
    const struct surroundings *around = &facts->surroundings;
    if (facts->ptrace_errno == 0)
        return;
    if (around->ptrace_scope >= YAMA_NEVER)
        add_remedy(list, "ptrace, which Yama forbids until the machine restarts",
                   WORDS("echo kernel.yama.ptrace_scope=1 | sudo tee /etc/sysctl.d/99-ptrace.conf",
                         "sudo reboot"));
    else if (around->ptrace_scope == YAMA_ADMIN_ONLY)
        add_remedy(list, "ptrace", WORDS("sudo sysctl kernel.yama.ptrace_scope=1"));
    if (around->has_seccomp)
        lift_filter(list, facts, "ptrace", "SYS_PTRACE");
    else if (around->ptrace_scope < YAMA_ADMIN_ONLY)
        add_remedy(list, "ptrace, which a debugger or a security module may be denying",
                   WORDS("(start pa-collect outside gdb or strace)",
                         "sudo setsebool deny_ptrace 0      # with SELinux"));
}

static void install_missing(struct text *list, const struct facts *facts)
{
    if (facts->no_lines)
        add_remedy(list, "Source lines",
                   WORDS("sudo apt-get install libdw-dev && make      # dnf: elfutils-devel"));
    if (facts->is_x86 && facts->no_decoder)
        add_remedy(list, "Bands from samples, disassembly and exact counts (Zydis 4 or later)",
                   WORDS("sudo apt-get install libzydis-dev && make      # dnf: zydis-devel"));
}

char *remedies_list(const struct facts *facts)
{
    struct text list = {0};
    unlock_counters(&list, facts);
    free_counters(&list, facts);
    unlock_ptrace(&list, facts);
    install_missing(&list, facts);
    if (facts->surroundings.quota_cpus > 0)
        add_remedy(&list, "Times with no throttling, by lifting the CPU quota",
                   facts->surroundings.container
                       ? WORDS("docker run --cpuset-cpus LIST ...      # in place of --cpus")
                       : WORDS("sudo systemctl set-property --runtime UNIT CPUQuota="));
    return text_take(&list);
}
