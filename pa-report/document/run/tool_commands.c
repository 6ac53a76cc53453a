#include "pa-report/document/run/tool_commands.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

static bool takes_script(const char *program, const char *option)
{
    const char *name = base_name(program);
    return *option == '-' && ends_with_any_case(option, "c") &&
           (word_index(name, WORDS("sh", "bash", "dash", "ksh", "zsh")) >= 0 ||
            starts_with(name, "python"));
}

/* perf prints a command's words without their quotes, so each word is quoted on its own. But all
 * that follows a shell's -c is one script. Pasted, a line break that is stored as \x0a would make
 * another command. */
static void add_program(struct text *text, const struct recording *recording)
{
    const char *command = recording->command;
    AUTO_FREE char *words = copy_text(*command && !strstr(command, "\\x") ? command : "PROGRAM");
    const char *before = "";
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word;) {
        text_add(text, " ");
        text_add_shell_word(text, word);
        const char *ends = takes_script(before, word) ? "" : " ";
        before = word;
        word = strtok_r(NULL, ends, &rest);
    }
}

char *collect_command(const struct recording *recording)
{
    struct text text = {0};
    text_add(&text, "pa-collect --");
    add_program(&text, recording);
    return text_take(&text);
}

/* Events outside the core need privileges that most users lack. */
static bool is_core_event(const struct event *event)
{
    return event->type != EVENT_SYSTEM && event->has_code && event->scope != SCOPE_SOCKET;
}

/* perf's name for the event, if it is one of the kernel's generic ones; else NULL. */
static const char *generic_perf_name(const struct event *event)
{
    const char *const *names = WORDS(
        "cpu-cycles", "instructions", "branches", "branch-misses", "stalled-cycles-frontend",
        "stalled-cycles-backend", "L1-dcache-loads", "L1-dcache-stores", "L1-dcache-load-misses",
        "L1-icache-load-misses", "LLC-load-misses", "dTLB-load-misses");
    const char *found = NULL;
    for (; !found && *names; names++) {
        AUTO_FREE char *spelling = event_spelling(*names);
        found = same_text(spelling, event->name) ? *names : NULL;
    }
    return found;
}

/* A code works with any version of perf. But where only the CPU's family is known it may be another
 * event's, whereas perf refuses a name that the CPU lacks. The caller frees it. */
static char *perf_name(const struct model *model, const struct event *event)
{
    if (generic_perf_name(event))
        return copy_text(generic_perf_name(event));
    if (!model->is_abstract && event->type == EVENT_RAW && event->counters && !event->config1)
        return format_text("r%" PRIx64, event->code);
    for (size_t i = 0; i < event->alias_count; i++)
        if (strpbrk(event->aliases[i], "abcdefghijklmnopqrstuvwxyz"))
            return copy_text(event->aliases[i]);
    char *name = copy_text(event->name);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

static void add_perf_event(struct text *text, const struct wish *wish, size_t index)
{
    const struct event *event = &wish->model->events[index];
    const bool user_only = wish->recording->source.kernel != KERNEL_COUNTED;
    AUTO_FREE char *name = perf_name(wish->model, event);
    if (event->core_type || strchr(name, ','))
        text_add(text, "%s/%s/%s", event->core_type ? event->core_type : "cpu", name,
                 user_only ? "u" : "");
    else
        text_add(text, "%s%s", name, user_only ? ":u" : "");
}

/* Returns whether the event leads others. */
static bool add_perf_group(struct text *list, const struct wish *wish, uint32_t leader)
{
    const struct event *events = wish->model->events;
    bool leads = false;
    for (size_t i = 0; i < wish->model->event_count; i++) {
        if (!wish->events[i] || events[i].leader != leader)
            continue;
        if (!leads) {
            text_add(list, ",{");
            add_perf_event(list, wish, leader);
        }
        leads = true;
        text_add(list, ",");
        add_perf_event(list, wish, i);
    }
    text_add(list, "%s", leads ? "}" : "");
    return leads;
}

static char *perf_command(const struct wish *wish)
{
    static const char *const layouts[] = {[THREAD_OF_PROGRAM] = " --per-thread -p PID",
                                          [THREAD_CPU] = " -A",
                                          [THREAD_CORE] = " --per-core",
                                          [THREAD_DIE] = " --per-die",
                                          [THREAD_SOCKET] = " --per-socket",
                                          [THREAD_NODE] = " --per-node",
                                          [THREAD_UNNAMED] = ""};
    const struct recording *recording = wish->recording;
    const enum thread_kind kind = recording->threads[0].kind;
    AUTO(text_free) struct text list = {0};
    text_add(&list, "task-clock");
    for (uint32_t i = 0; i < wish->model->event_count; i++) {
        if (!add_perf_group(&list, wish, i) && wish->events[i] &&
            wish->model->events[i].leader == NO_INDEX) {
            text_add(&list, ",");
            add_perf_event(&list, wish, i);
        }
    }
    struct text text = {0};
    text_add(&text, "perf stat -o more.txt%s%s -e ", recording->source.counts_idle ? " -a" : "",
             layouts[kind]);
    text_add_shell_word(&text, list.data);
    if (kind != THREAD_OF_PROGRAM) {
        text_add(&text, " --");
        add_program(&text, recording);
    }
    return text_take(&text);
}

static const char *papi_preset(const struct event *event)
{
    for (size_t i = 0; i < event->alias_count; i++)
        if (starts_with(event->aliases[i], "PAPI_"))
            return event->aliases[i];
    return starts_with(event->name, "PAPI_") ? event->name : NULL;
}

static bool has_papi_preset(const struct event *event)
{
    return papi_preset(event) != NULL;
}

static char *papi_command(const struct wish *wish)
{
    struct text text = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < wish->model->event_count; i++)
        count += wish->events[i];
    /* A preset may take several counters. */
    text_add(&text, "%sPAPI_EVENTS=perf::TASK-CLOCK", count > 2 ? "PAPI_MULTIPLEX=1 " : "");
    for (size_t i = 0; i < wish->model->event_count; i++)
        if (wish->events[i])
            text_add(&text, ",%s", papi_preset(&wish->model->events[i]));
    add_program(&text, wish->recording);
    return text_take(&text);
}

/* As in 0-3,8. */
static void add_cpu_list(struct text *text, const struct recording *recording)
{
    const struct recorded_thread *threads = recording->threads;
    for (size_t first = 0, last; first < recording->thread_count; first = last + 1) {
        for (last = first;
             last + 1 < recording->thread_count && threads[last + 1].omp == threads[last].omp + 1;)
            last++;
        text_add(text, "%s%" PRIu32, first ? "," : "", threads[first].omp);
        if (last > first)
            text_add(text, "-%" PRIu32, threads[last].omp);
    }
}

static void add_likwid_call(struct text *text, const struct recording *recording, const char *group)
{
    const bool has_ranks = recording->source.tool == TOOL_LIKWID_MPIRUN;
    const bool has_markers = names_find(&recording->regions, WHOLE_PROGRAM) == NO_INDEX;
    if (has_ranks) {
        size_t ranks = 0;
        for (size_t i = 0; i < recording->thread_count; i++)
            ranks += recording->threads[i].omp == 0;
        text_add(text, "likwid-mpirun -np %zu", ranks);
        if (ranks && recording->thread_count > ranks)
            text_add(text, " -t %zu", recording->thread_count / ranks);
    } else {
        text_add(text, "likwid-perfctr -C ");
        add_cpu_list(text, recording);
    }
    text_add(text, " -g %s%s -O", group, has_markers ? " -m" : "");
    add_program(text, recording);
    text_add(text, " > more-%s.csv", group);
}

/* Groups take turns only in a program without markers, so each gets a run. */
static char *likwid_command(const struct wish *wish)
{
    AUTO(names_free) struct names groups = {0};
    for (size_t i = 0; i < wish->model->metric_count; i++) {
        AUTO_FREE char *words =
            copy_text(wish->metrics[i] ? wish->model->metrics[i].likwid_groups : "");
        char *rest = NULL;
        for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
            names_add(&groups, word);
    }
    struct text text = {0};
    if (groups.count == 1) {
        add_likwid_call(&text, wish->recording, groups.items[0]);
    } else {
        text_add(&text, "for g in");
        for (uint32_t i = 0; i < groups.count; i++)
            text_add(&text, " %s", groups.items[i]);
        text_add(&text, "; do ");
        add_likwid_call(&text, wish->recording, "$g");
        text_add(&text, "; done");
    }
    return text_take(&text);
}

/* A table's maker is not known, so it gets the names of the columns to add. */
static char *table_columns(const struct wish *wish)
{
    struct text text = {0};
    for (size_t i = 0; i < wish->model->event_count; i++)
        if (wish->events[i])
            text_add_item(&text, ", ", wish->model->events[i].name);
    return text_take(&text);
}

const struct tool_syntax *tool_syntax_of(const struct recording *recording)
{
    static const struct tool_syntax tools[] = {
        [TOOL_PERF] = {is_core_event, false, perf_command},
        [TOOL_LIKWID_PERFCTR] = {NULL, false, likwid_command},
        [TOOL_LIKWID_MPIRUN] = {NULL, false, likwid_command},
        [TOOL_PAPI] = {has_papi_preset, true, papi_command},
        [TOOL_TABLE] = {is_core_event, false, table_columns}};
    const struct tool_syntax *syntax = &tools[recording->source.tool];
    return syntax->command ? syntax : NULL;
}
