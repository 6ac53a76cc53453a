#include "pa-report/read/perf/perf_event.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/count_grid.h"

static bool matches_any(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD) != 0)
        patterns++;
    return *patterns != NULL;
}

static bool is_modifiers(const char *text)
{
    return *text && !text[strspn(text, "ukhIGHpPSDWebRX")];
}

static enum perf_privilege privilege_of(const char *modifiers)
{
    const bool user = strchr(modifiers, 'u') != NULL;
    const bool kernel = strchr(modifiers, 'k') != NULL;
    return user == kernel ? PERF_USER_AND_KERNEL : user ? PERF_USER_ONLY : PERF_KERNEL_ONLY;
}

/* Adds a term's bits to a raw code, as x86 and Arm lay it out. False for any other term. */
static bool encode_term(const char *key, uint64_t value, uint64_t *code)
{
    static const struct {
        const char *key;
        unsigned shift;
    } fields[] = {{"config", 0}, {"umask", 8}, {"edge", 18},
                  {"any", 21},   {"inv", 23},  {"cmask", 24}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (same_text(key, fields[i].key)) {
            *code |= value << fields[i].shift;
            return true;
        }
    }
    return false;
}

struct terms {
    struct text kept;
    uint64_t code;
    uint64_t event;
    bool is_code; /* every term so far is a part of a raw code */
};

static void add_term(struct terms *terms, char *term)
{
    char *equals = strchr(term, '=');
    uint64_t value = 1;
    const bool is_number = equals && parse_unsigned(equals + 1, &value);
    if (is_number)
        *equals = '\0';
    if (word_index(term, WORDS("period", "freq", "percore")) >= 0 ||
        starts_with(term, "metric-id="))
        return;
    if (same_text(term, "event"))
        terms->event = value;
    else
        terms->is_code = terms->is_code && encode_term(term, value, &terms->code);
    text_add_item(&terms->kept, ",", term);
    if (is_number)
        text_add(&terms->kept,
                 word_index(term, WORDS("cmask", "edge", "inv", "any")) >= 0 ? "=%" PRIu64
                                                                             : "=0x%" PRIx64,
                 value);
}

static const char *name_of_terms(struct arena *arena, char *list, const struct perf_event *event)
{
    struct terms terms = {.is_code = !event->pmu || event->is_core_type};
    char *rest = NULL;
    for (char *term = strtok_r(list, ",", &rest); term; term = strtok_r(NULL, ",", &rest))
        add_term(&terms, term);
    const char *name = arena_adopt(arena, text_take(&terms.kept));
    if (!terms.is_code || !*name)
        return name;
    /* Of the CPUs whose PMU is "cpu" and has a umask, only AMD's have events of over 8 bits. */
    const bool is_split = !event->pmu && strstr(name, "umask=") && terms.event <= 0xfff;
    const uint64_t selector =
        is_split ? (terms.event & 0xff) | (terms.event >> 8) << 32 : terms.event;
    return arena_format(arena, "r%" PRIx64, terms.code | selector);
}

static void set_pmu(struct perf_event *event, const char *pmu)
{
    event->pmu = matches_any(pmu, WORDS("cpu", "cpum_cf", "default_core")) ? NULL : pmu;
    event->is_core_type = event->pmu && matches_any(pmu, WORDS("cpu_*", "armv[789]*", "apple_*"));
    event->is_socket_wide = matches_any(
        pmu, WORDS("uncore*", "power", "cstate_pkg", "amd_l3", "amd_df", "amd_umc*", "arm_cmn*",
                   "arm_dsu*", "arm_dmc*", "hisi_*", "nest_*", "nvidia_*", "ali_drw*"));
}

struct perf_event perf_event_parse(struct arena *arena, const char *printed)
{
    char *text = arena_format(arena, "%s", printed);
    struct perf_event event = {.name = text};
    char *box = strstr(text, " [");
    if (box) {
        *box = '\0';
        box[2 + strcspn(box + 2, "]")] = '\0';
        set_pmu(&event, box + 2);
    }
    char *open = strchr(text, '/');
    char *close = strrchr(text, '/');
    if (open != close) {
        *open++ = *close++ = '\0';
        event.privilege = privilege_of(close);
        /* Terms may follow a name as well as a PMU: cycles/period=9/. */
        const bool is_pmu = !starts_with(open, "period=") && !starts_with(open, "freq=");
        if (is_pmu && !box)
            set_pmu(&event, text);
        text = is_pmu ? open : text;
    }
    char *colon = strrchr(text, ':');
    if (colon && is_modifiers(colon + 1)) {
        *colon = '\0';
        event.privilege = privilege_of(colon + 1);
    }
    event.name = open != close && *text ? name_of_terms(arena, text, &event) : text;
    event.name = *event.name ? event.name : arena_format(arena, "%s", printed);
    event.is_socket_wide |= matches_any(event.name, WORDS("unc_*"));
    event.is_software =
        system_event_name(event.name) || (event.pmu && same_text(event.pmu, "software")) ||
        matches_any(event.name, WORDS("cpu-clock", "*migrations", "*-faults", "cgroup-switches",
                                      "duration_time", "user_time", "system_time",
                                      PERF_TABLE_ROW_EVENT, "*:*"));
    return event;
}
