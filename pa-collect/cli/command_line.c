#include "pa-collect/cli/command_line.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-collect/cli/time_span.h"
#include "pa-collect/os/clock.h"

enum {
    MOST_REPEATS = 1000,
    MOST_PASSES = 1000000,
    MOST_RATE_HZ = 50000,
    MOST_SECONDS = 1000000000
};
#define LEAST_INTERVAL_NS (10 * MILLISECOND_NS)
#define DEFAULT_EXACT_BUDGET_NS (120 * SECOND_NS)

enum long_option {
    OPTION_PASS = UCHAR_MAX + 1,
    OPTION_REPORT,
    OPTION_PLAN,
    OPTION_LIST,
    OPTION_MODEL,
    OPTION_KERNEL,
    OPTION_BIND,
    OPTION_BEFORE_PASS,
    OPTION_RESUME,
    OPTION_REPEAT,
    OPTION_NO_PTRACE,
    OPTION_NO_SAMPLING,
    OPTION_SAMPLE_RATE,
    OPTION_DELAY,
    OPTION_DURATION,
    OPTION_ATTACH,
    OPTION_NO_SOURCE,
    OPTION_SOURCE_MAP,
    OPTION_NO_STACKS,
    OPTION_EXACT,
    OPTION_EXACT_BUDGET,
    OPTION_REGION_LEVEL,
    OPTION_NO_WAITS,
    OPTION_LAUNCHER,
    OPTION_AS_RANK,
    OPTION_TIME_LIMIT,
    OPTION_INTERVAL,
    OPTION_ONE_RUN,
    OPTION_RERUN,
    OPTION_ACCEPT_EXIT,
    OPTION_DOCTOR,
    OPTION_SELF_TEST,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"level", required_argument, NULL, 'l'},
    {"events", required_argument, NULL, 'e'},
    {"quiet", no_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {"pass", required_argument, NULL, OPTION_PASS},
    {"report", required_argument, NULL, OPTION_REPORT},
    {"plan", no_argument, NULL, OPTION_PLAN},
    {"list", no_argument, NULL, OPTION_LIST},
    {"model", required_argument, NULL, OPTION_MODEL},
    {"kernel", no_argument, NULL, OPTION_KERNEL},
    {"bind", no_argument, NULL, OPTION_BIND},
    {"before-pass", required_argument, NULL, OPTION_BEFORE_PASS},
    {"resume", no_argument, NULL, OPTION_RESUME},
    {"repeat", required_argument, NULL, OPTION_REPEAT},
    {"no-ptrace", no_argument, NULL, OPTION_NO_PTRACE},
    {"no-sampling", no_argument, NULL, OPTION_NO_SAMPLING},
    {"sample-rate", required_argument, NULL, OPTION_SAMPLE_RATE},
    {"delay", required_argument, NULL, OPTION_DELAY},
    {"duration", required_argument, NULL, OPTION_DURATION},
    {"attach", required_argument, NULL, OPTION_ATTACH},
    {"no-source", no_argument, NULL, OPTION_NO_SOURCE},
    {"source-map", required_argument, NULL, OPTION_SOURCE_MAP},
    {"no-stacks", no_argument, NULL, OPTION_NO_STACKS},
    {"exact", required_argument, NULL, OPTION_EXACT},
    {"exact-budget", required_argument, NULL, OPTION_EXACT_BUDGET},
    {"region-level", required_argument, NULL, OPTION_REGION_LEVEL},
    {"no-waits", no_argument, NULL, OPTION_NO_WAITS},
    {"launcher", required_argument, NULL, OPTION_LAUNCHER},
    {"as-rank", required_argument, NULL, OPTION_AS_RANK},
    {"time-limit", required_argument, NULL, OPTION_TIME_LIMIT},
    {"interval", required_argument, NULL, OPTION_INTERVAL},
    {"one-run", no_argument, NULL, OPTION_ONE_RUN},
    {"rerun", no_argument, NULL, OPTION_RERUN},
    {"accept-exit", required_argument, NULL, OPTION_ACCEPT_EXIT},
    {"doctor", no_argument, NULL, OPTION_DOCTOR},
    {"self-test", no_argument, NULL, OPTION_SELF_TEST},
    {"version", no_argument, NULL, OPTION_VERSION},
    {NULL, 0, NULL, 0},
};

static bool parse_level(const char *word, enum level *level, struct error *error)
{
    const int index = word_index(word, level_names);
    if (index >= 0) {
        *level = (enum level)index;
        return true;
    }
    struct suggestion suggestion = {.word = word};
    for (const char *const *name = level_names; *name; name++)
        suggestion_consider(&suggestion, *name);
    error_set(error, "the level '%s' is not single, brief, standard or detail", word);
    return suggestion_append(&suggestion, error);
}

static bool parse_number(const char *option, const char *word, uint32_t most, uint32_t *number,
                         struct error *error)
{
    uint64_t value;
    if (!parse_unsigned(word, &value) || value < 1 || value > most)
        return FAIL(error, "%s takes a whole number from 1 to %u, not '%s'", option, most, word);
    *number = (uint32_t)value;
    return true;
}

static bool parse_region_level(const char *word, int32_t *level, struct error *error)
{
    uint64_t value;
    if (!parse_unsigned(word, &value) || value > INT32_MAX)
        return FAIL(error, "--region-level takes a whole number from 0, not '%s'", word);
    *level = (int32_t)value;
    return true;
}

static bool parse_seconds(const char *option, const char *word, bool may_be_zero,
                          uint64_t *duration_ns, struct error *error)
{
    double seconds;
    const bool in_range = parse_real(word, &seconds) && seconds >= 0 && seconds <= MOST_SECONDS;
    *duration_ns = in_range ? (uint64_t)llround(seconds * (double)SECOND_NS) : 0;
    return (in_range && (may_be_zero || *duration_ns > 0)) ||
           FAIL(error, "%s takes a number of seconds%s, such as 2.5, not '%s'", option,
                may_be_zero ? "" : " above 0", word);
}

static bool parse_exact_mode(const char *word, enum exact_mode *mode, struct error *error)
{
    const int index = word_index(word, WORDS("auto", "always", "never"));
    if (index < 0)
        return FAIL(error, "--exact takes auto, always or never, not '%s'", word);
    *mode = (enum exact_mode)index;
    return true;
}

static bool parse_events(const char *list, struct names *events, struct error *error)
{
    char *copy = copy_text(list);
    char *rest = NULL;
    char *name = strtok_r(copy, ", ", &rest);
    const bool has_names = name != NULL;
    for (; name; name = strtok_r(NULL, ", ", &rest))
        names_add(events, name);
    free(copy);
    return has_names || FAIL(error, "-e names no event; pa-collect --list shows them");
}

static bool parse_exit_statuses(const char *list, bool *accepted, struct error *error)
{
    if (same_text(list, "any")) {
        memset(accepted, true, EXIT_STATUS_COUNT * sizeof *accepted);
        return true;
    }
    char *copy = copy_text(list);
    bool is_sound = true;
    for (char *rest = copy; is_sound && rest;) {
        uint64_t status;
        is_sound = parse_unsigned(strsep(&rest, ","), &status) && status < EXIT_STATUS_COUNT;
        if (is_sound)
            accepted[status] = true;
    }
    free(copy);
    return is_sound ||
           FAIL(error, "--accept-exit takes 'any' or statuses up to 255, such as 1,3, not '%s'",
                list);
}

static bool parse_move(const char *move, struct names *moves, struct error *error)
{
    const char *sign = strchr(move, '=');
    struct stat status;
    if (!sign || sign == move)
        return FAIL(error, "--source-map takes OLD=NEW, such as /build/src=./src, not '%s'", move);
    if (stat(sign + 1, &status) != 0 || !S_ISDIR(status.st_mode))
        return FAIL(error, "--source-map: '%s' is no folder; name where the sources are now",
                    sign + 1);
    names_add(moves, move);
    return true;
}

static bool set_once(const char *option, const char *value, const char **target,
                     struct error *error)
{
    if (*target)
        return FAIL(error, "%s is given twice; keep one", option);
    if (!*value)
        return FAIL(error, "%s is given an empty value", option);
    *target = value;
    return true;
}

static bool refuse_option(const char *word, struct error *error)
{
    if (!starts_with(word, "--"))
        return FAIL(error, "there is no option -%c; see pa-collect --help", optopt);
    char *name = format_text("%.*s", (int)strcspn(word, "="), word);
    struct suggestion suggestion = {.word = name + 2};
    for (const struct option *option = long_options; option->name; option++)
        suggestion_consider(&suggestion, option->name);
    if (!suggestion.best)
        error_set(error, "there is no option %s; see pa-collect --help", name);
    else if (same_text(suggestion.best, suggestion.word))
        error_set(error, "%s takes no value", name);
    else
        error_set(error, "there is no option %s; did you mean '--%s'?", name, suggestion.best);
    free(name);
    return false;
}

static void apply_switch(int code, struct collect_options *options)
{
    options->kernel |= code == OPTION_KERNEL;
    options->bind |= code == OPTION_BIND;
    options->resume |= code == OPTION_RESUME;
    options->no_ptrace |= code == OPTION_NO_PTRACE;
    options->no_sampling |= code == OPTION_NO_SAMPLING;
    options->no_source |= code == OPTION_NO_SOURCE;
    options->no_stacks |= code == OPTION_NO_STACKS;
    options->no_waits |= code == OPTION_NO_WAITS;
    options->one_run |= code == OPTION_ONE_RUN;
    options->rerun |= code == OPTION_RERUN;
    options->quiet |= code == 'q';
    if (code == OPTION_PLAN)
        options->action = COLLECT_PLAN;
    else if (code == OPTION_LIST)
        options->action = COLLECT_LIST;
    else if (code == OPTION_DOCTOR)
        options->action = COLLECT_DOCTOR;
    else if (code == OPTION_SELF_TEST)
        options->action = COLLECT_SELF_TEST;
    else if (code == OPTION_VERSION)
        options->action = COLLECT_VERSION;
    else if (code == 'h')
        options->action = COLLECT_HELP;
}

static bool apply(int code, const char *word, struct collect_options *options, struct error *error)
{
    switch (code) {
    case 'o':
        return set_once("-o", optarg, &options->folder, error);
    case 'l':
        return parse_level(optarg, &options->level, error);
    case 'e':
        return parse_events(optarg, &options->events, error);
    case OPTION_PASS:
        return parse_number("--pass", optarg, MOST_PASSES, &options->only_pass, error);
    case OPTION_REPEAT:
        return parse_number("--repeat", optarg, MOST_REPEATS, &options->repeat, error);
    case OPTION_SAMPLE_RATE:
        return parse_number("--sample-rate", optarg, MOST_RATE_HZ, &options->sample_rate_hz, error);
    case OPTION_ATTACH:
        return optarg[strspn(optarg, "-0123456789")]
                   ? set_once("--attach", optarg, &options->attach_name, error)
                   : parse_number("--attach", optarg, INT32_MAX, &options->attach_pid, error);
    case OPTION_SOURCE_MAP:
        return parse_move(optarg, &options->source_moves, error);
    case OPTION_DELAY:
        return parse_seconds("--delay", optarg, true, &options->delay_ns, error);
    case OPTION_DURATION:
        return parse_seconds("--duration", optarg, false, &options->duration_ns, error);
    case OPTION_EXACT_BUDGET:
        return parse_seconds("--exact-budget", optarg, true, &options->exact_budget_ns, error);
    case OPTION_REGION_LEVEL:
        return parse_region_level(optarg, &options->region_level, error);
    case OPTION_EXACT:
        return parse_exact_mode(optarg, &options->exact, error);
    case OPTION_ACCEPT_EXIT:
        return parse_exit_statuses(optarg, options->accepts_exit, error);
    case OPTION_REPORT:
        return set_once("--report", optarg, &options->report, error);
    case OPTION_MODEL:
        return set_once("--model", optarg, &options->model, error);
    case OPTION_BEFORE_PASS:
        return set_once("--before-pass", optarg, &options->before_pass, error);
    case OPTION_LAUNCHER:
        return set_once("--launcher", optarg, &options->launcher, error);
    case OPTION_AS_RANK:
        options->as_rank = optarg;
        options->resume = true;
        return true;
    case OPTION_TIME_LIMIT:
        return time_span_parse(optarg, &options->time_limit_ns, error);
    case OPTION_INTERVAL:
        return parse_seconds("--interval", optarg, false, &options->interval_ns, error) &&
               (options->interval_ns >= LEAST_INTERVAL_NS ||
                FAIL(error, "--interval must be 0.01 s or more, not '%s'", optarg));
    case ':':
        return FAIL(error, "%s needs a value; see pa-collect --help", word);
    case '?':
        return refuse_option(word, error);
    default:
        apply_switch(code, options);
        return true;
    }
}

/* These need a program that pa-collect starts itself. */
static bool check_attach(const struct collect_options *options, struct error *error)
{
    const struct {
        bool is_given;
        const char *name;
    } refused[] = {
        {options->command[0] != NULL, "a program to run"},
        {options->no_sampling, "--no-sampling"},
        {options->exact == EXACT_ALWAYS, "--exact always"},
        {options->events.count > 0, "-e"},
        {options->kernel, "--kernel"},
        {options->before_pass != NULL, "--before-pass"},
        {options->bind, "--bind"},
        {options->only_pass > 0, "--pass"},
        {options->repeat > 1, "--repeat"},
        {options->resume, "--resume"},
        {options->launcher != NULL, "--launcher"},
        {options->one_run, "--one-run"},
        {options->rerun, "--rerun"},
        {options->interval_ns > 0, "--interval"},
        {options->time_limit_ns > 0, "--time-limit"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (refused[i].is_given)
            return FAIL(error, "--attach only samples a running process, so it cannot go with %s",
                        refused[i].name);
    return true;
}

static bool check_one_run(const struct collect_options *options, struct error *error)
{
    const char *other = options->rerun                   ? "--rerun"
                        : options->repeat > 1            ? "--repeat"
                        : options->only_pass             ? "--pass"
                        : options->exact == EXACT_ALWAYS ? "--exact always"
                                                         : NULL;
    return !options->one_run || !other ||
           FAIL(error,
                "--one-run and %s contradict each other, since that runs the program again; keep "
                "one",
                other);
}

static bool asks_for_runs(int code)
{
    return code == OPTION_RERUN || code == OPTION_PASS || code == OPTION_RESUME ||
           code == OPTION_REPEAT || code == OPTION_BEFORE_PASS || code == OPTION_TIME_LIMIT;
}

static void keep_for_ranks(int code, struct collect_options *options)
{
    static const int own_codes[] = {
        'o',           OPTION_PASS,     OPTION_REPORT,    OPTION_BEFORE_PASS,
        OPTION_RESUME, OPTION_LAUNCHER, OPTION_TIME_LIMIT};
    for (size_t i = 0; i < COUNT_OF(own_codes); i++)
        if (code == own_codes[i])
            return;
    for (const struct option *option = long_options; option->name; option++)
        if (option->val == code)
            *APPEND(options->rank_words, options->rank_word_count) =
                option->has_arg ? format_text("--%s=%s", option->name, optarg)
                                : format_text("--%s", option->name);
}

bool collect_options_parse(int argc, char *const *argv, struct collect_options *options,
                           struct error *error)
{
    *options = (struct collect_options){
        .level = LEVEL_STANDARD, .repeat = 1, .exact_budget_ns = DEFAULT_EXACT_BUDGET_NS};
    optind = 0;
    int word = 1;
    int code;
    /* "+" stops at the program's name, so its own options stay its own. */
    while ((code = getopt_long(argc, argv, "+:o:l:e:qh", long_options, NULL)) != -1) {
        if (!apply(code, argv[word], options, error))
            return false;
        keep_for_ranks(code, options);
        options->may_rerun |= asks_for_runs(code);
        options->has_exact_options |= code == OPTION_EXACT || code == OPTION_EXACT_BUDGET;
        word = optind;
    }
    options->may_rerun =
        (options->may_rerun || options->exact == EXACT_ALWAYS) && !options->one_run;
    options->words = argv + 1;
    options->command = argv + optind;
    const char *hpm_output = getenv("HPM_OUTPUT_NAME"); /* from job scripts for the HPM Toolkit */
    if (!options->folder && hpm_output && hpm_output[0])
        options->folder = hpm_output;
    if (options->action != COLLECT_RUN)
        return true;
    if (options->attach_pid || options->attach_name)
        return check_attach(options, error);
    if (options->no_sampling && (options->delay_ns || options->duration_ns))
        return FAIL(
            error,
            "--delay and --duration limit only the sampling, so they cannot go with --no-sampling");
    if (!options->command[0])
        return FAIL(error, "name a program to measure, as in: pa-collect --report out.xlsx "
                           "./program; see pa-collect --help");
    if (options->resume && !options->folder)
        return FAIL(error, "--resume needs -o DIR, the folder of the run to go on with");
    return check_one_run(options, error);
}

void collect_options_free(struct collect_options *options)
{
    names_free(&options->events);
    names_free(&options->source_moves);
    for (size_t i = 0; i < options->rank_word_count; i++)
        free(options->rank_words[i]);
    free(options->rank_words);
}
