#include "pa-report/cli/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "core/version.h"
#include "pa-report/lint/lint.h"
#include "pa-report/read/encoding.h"

static const char HELP[] =
    "Usage: pa-report [OPTION...] INPUT...\n"
    "Turns counts into a tuning workbook. An INPUT is a run folder of pa-collect; the output of\n"
    "perf stat, LIKWID, PAPI, or Fujitsu's fapp or fapppx; IBM Z's lshwc, HIS or SMF data; or a\n"
    "plain table. Its format is recognised from its content.\n"
    "Several INPUTs are parts of one run; - is standard input. With neither -o nor --format,\n"
    "it writes a workbook named after the input and prints a summary.\n"
    "\n"
    "  -o, --output FILE      write FILE: .xlsx .pdf .html .png .svg .txt .csv .json .folded;\n"
    "                         repeatable\n"
    "      --chart NAME       the chart that a .png or .svg shows; once for all, or once for each\n"
    "      --list-charts      show the names of this report's charts\n"
    "      --anonymous        for sharing: leave out arguments, folders, host names and source\n"
    "      --format FORMAT    write text, csv, json or folded (call stacks) to standard output\n"
    "      --table NAME       values (the default), groups, findings, hotspots, loops,\n"
    "                         arrays, waits, stacks, callers, callsites or printed\n"
    "      --compare          each INPUT is a run, and the first is the baseline\n"
    "      --check            exit with 3 on a breach; with --compare, on a regression\n"
    "      --margin NAME=PCT  what a regression is, in place of time=5; repeatable\n"
    "      --run RUNS         only these runs, by label or place, such as 1,3; repeatable\n"
    "      --region PATTERN   only these regions, such as 'solve*'; repeatable\n"
    "      --process LIST     only these ranks or systems, such as 0,4-7 or SYSA,SYSB\n"
    "      --per PERIOD       sum IBM Z's counts by interval, hour or day\n"
    "      --hex              the counts are hexadecimal without 0x, as from lshwc -x\n"
    "      --encoding NAME    of files that are not UTF-8 or UTF-16, such as cp932 or latin1\n"
    "      --exclusive        leave out of each region the regions open inside it\n"
    "      --include FILTER   only these samples in the hot spots; repeatable. FILTER is one of\n"
    "                         time=0.5-2 cpu=0-3 thread=1,2 object='libm*' function='solve*'\n"
    "                         address=0x1200-0x12ff\n"
    "      --exclude FILTER   leave these samples out; repeatable\n"
    "      --address-unit N   bytes in an address unit: 8 to 4096 (default 64)\n"
    "      --set NAME=VALUE   change a parameter; the Quality sheet lists them\n"
    "      --model NAME|FILE  the CPU's model, in place of the one detected\n"
    "      --thresholds FILE  your own limits\n"
    "      --template NAME|FILE  your own sheets and colours, or a built-in layout\n"
    "      --same-job         join imported passes even if their times differ widely\n"
    "      --list-models      show the built-in models\n"
    "      --lint-model MODEL check a model's events, units and trees\n"
    "  -h, --help             show this help\n"
    "      --version          show the version\n"
    "\n"
    "Examples:\n"
    "  pa-report run/                        writes run.xlsx and prints a summary\n"
    "  pa-report -o perf.xlsx -o perf.pdf perf-stat.txt\n"
    "  pa-report -o eco.xlsx --set fp_peak_per_cycle=16 pa*.csv\n"
    "  pa-report --format csv --region solve run/ | grep ,mflops,\n"
    "  pa-report --compare --check before/ after/\n"
    "  pa-report --table hotspots --exclude 'object=libgomp*' run/\n"
    "\n"
    "Exit status: 0 done; 1 bad input, failure, or a run that --check cannot judge; 2 usage;\n"
    "3 --check failed.\n";

/* What getopt_long() returns for the options that take more than storing. */
enum {
    FORMAT = 256,
    TABLE,
    LIST_CHARTS,
    PROCESS,
    PER,
    ENCODING,
    INCLUDE,
    EXCLUDE,
    ADDRESS_UNIT,
    LIST_MODELS,
    LINT_MODEL,
    VERSION,
    FIRST_STORED
};

/* It has a `code`, or says where it is stored. */
struct option_rule {
    const char *name;
    int code;
    bool has_value;
    bool *flag;
    const char **text;
    const char ***list;
    size_t *count;
};

static bool choose(const char *option, const char *word, const char *const *words, int *index,
                   struct error *error)
{
    *index = word_index(word, words);
    if (*index >= 0)
        return true;
    AUTO(text_free) struct text choices = {0};
    for (size_t i = 0; words[i]; i++)
        text_add_item(&choices, words[i + 1] ? ", " : " or ", words[i]);
    error_set(error, "%s must be %s, not '%s'", option, choices.data, word);
    return false;
}

static bool add_output(struct options *options, const char *path, const char *format,
                       struct error *error)
{
    int index;
    if (!(path ? choose("the ending of an output's name", format, output_endings, &index, error)
               : choose("--format", format, stream_format_names, &index, error)))
        return false;
    for (size_t i = 0; !path && i < options->output_count; i++)
        if (!options->outputs[i].path)
            return FAIL(error, "--format can be given once; use -o for more outputs");
    *APPEND(options->outputs, options->output_count) =
        (struct output){.path = path, .format = (enum output_format)index};
    return true;
}

static bool unknown_option(const struct option *known, const char *argument, struct error *error)
{
    if (optopt && optopt < FORMAT)
        return FAIL(error, "there is no option -%c", optopt);
    AUTO_FREE char *name =
        format_text("%.*s", (int)strcspn(argument, "="), argument + strspn(argument, "-"));
    struct suggestion suggestion = {.word = name};
    for (const struct option *option = known; option->name; option++)
        suggestion_consider(&suggestion, option->name);
    error_set(error, "there is no option %s", argument);
    if (suggestion.best)
        error_set(error, "%s; did you mean --%s?", error->text, suggestion.best);
    return false;
}

static bool read_address_unit(const char *text, uint32_t *unit, struct error *error)
{
    uint64_t bytes;
    if (!parse_unsigned(text, &bytes) || bytes < SMALLEST_ADDRESS_UNIT ||
        bytes > LARGEST_ADDRESS_UNIT || (bytes & (bytes - 1)))
        return FAIL(error, "--address-unit %s: give a power of two from %d to %d", text,
                    SMALLEST_ADDRESS_UNIT, LARGEST_ADDRESS_UNIT);
    *unit = (uint32_t)bytes;
    return true;
}

static bool read_period(const char *word, struct read_options *reading, struct error *error)
{
    static const int64_t seconds[] = {0, 3600, 86400};
    int index;
    reading->has_period = choose("--per", word, WORDS("interval", "hour", "day"), &index, error);
    reading->period = reading->has_period ? seconds[index] : 0;
    return reading->has_period;
}

static void store(const struct option_rule *rule)
{
    if (rule->flag)
        *rule->flag = true;
    else if (rule->text)
        *rule->text = optarg;
    else
        *APPEND(*rule->list, *rule->count) = optarg;
}

static bool take_option(struct options *options, int option, const struct option *known,
                        const char *argument, struct error *error)
{
    int index;
    switch (option) {
    case 'o':
        return add_output(options, optarg, strrchr(optarg, '.') ? strrchr(optarg, '.') : optarg,
                          error);
    case FORMAT:
        return add_output(options, NULL, optarg, error);
    case TABLE:
        if (!choose("--table", optarg, csv_table_names, &index, error))
            return false;
        options->table = (enum csv_table)index;
        return true;
    case LIST_CHARTS:
        APPEND(options->outputs, options->output_count)->format = FORMAT_CHART_LIST;
        return true;
    case PROCESS:
        return selection_add_ranks(&options->selection, optarg, error);
    case INCLUDE:
    case EXCLUDE:
        return sample_filters_add(&options->spots.filters, optarg, option == EXCLUDE, error);
    case ADDRESS_UNIT:
        return read_address_unit(optarg, &options->spots.address_unit, error);
    case PER:
        return read_period(optarg, &options->reading, error);
    case ENCODING:
        return encoding_set_other(optarg, error);
    case ':':
        return FAIL(error, "%s needs a value", argument);
    default:
        return unknown_option(known, argument, error);
    }
}

static bool assign_charts(struct options *options, struct error *error)
{
    size_t pictures = 0;
    for (size_t i = 0; options->chart_count && i < options->output_count; i++)
        if (options->outputs[i].format == FORMAT_PNG || options->outputs[i].format == FORMAT_SVG)
            options->outputs[i].chart = options->charts[pictures++ % options->chart_count];
    if (options->chart_count && !pictures)
        return FAIL(error, "--chart chooses what a picture shows; add -o FILE.png or -o FILE.svg");
    return options->chart_count < 2 || options->chart_count == pictures ||
           FAIL(error, "give --chart once, or once for each .png and .svg output");
}

static bool finish_options(struct options *options, struct error *error)
{
    if (!assign_charts(options, error))
        return false;
    if (options->table != TABLE_VALUES && !options->output_count)
        APPEND(options->outputs, options->output_count)->format =
            options->table >= TABLE_HOT_SPOTS && options->table != TABLE_STACKS ? FORMAT_TEXT
                                                                                : FORMAT_CSV;
    bool takes_table = options->table == TABLE_VALUES;
    for (size_t i = 0; i < options->output_count; i++) {
        const enum output_format format = options->outputs[i].format;
        options->outputs[i].table = options->table;
        takes_table = takes_table || format == FORMAT_CSV ||
                      (format == FORMAT_TEXT && options->table >= TABLE_HOT_SPOTS);
    }
    if (!takes_table)
        return FAIL(error, "--table chooses what CSV holds; add --format csv or -o FILE.csv");
    if (options->margin_count && !(options->check && options->runs.compare))
        return FAIL(error, "--margin says what a regression is; add --compare and --check");
    if (!options->spots.address_unit)
        options->spots.address_unit = DEFAULT_ADDRESS_UNIT;
    return options->input_count || FAIL(error, "give a run folder or counter files");
}

enum options_result options_parse(struct options *options, int argc, char **argv,
                                  struct error *error)
{
    const struct option_rule rules[] = {
        {"output", 'o', .has_value = true},
        {"format", FORMAT, .has_value = true},
        {"table", TABLE, .has_value = true},
        {"anonymous", .flag = &options->reading.is_anonymous},
        {"compare", .flag = &options->runs.compare},
        {"check", .flag = &options->check},
        {"margin", .list = &options->margins, .count = &options->margin_count},
        {"chart", .list = &options->charts, .count = &options->chart_count},
        {"list-charts", .code = LIST_CHARTS},
        {"run", .list = &options->runs.picks, .count = &options->runs.pick_count},
        {"region", .list = &options->selection.region_patterns,
         .count = &options->selection.pattern_count},
        {"process", PROCESS, .has_value = true},
        {"set", .list = &options->request.settings, .count = &options->request.setting_count},
        {"model", .text = &options->request.model},
        {"thresholds", .text = &options->request.thresholds},
        {"template", .text = &options->template},
        {"same-job", .flag = &options->request.same_job},
        {"per", PER, .has_value = true},
        {"hex", .flag = &options->reading.is_hexadecimal},
        {"encoding", ENCODING, .has_value = true},
        {"exclusive", .flag = &options->request.exclusive},
        {"include", INCLUDE, .has_value = true},
        {"exclude", EXCLUDE, .has_value = true},
        {"address-unit", ADDRESS_UNIT, .has_value = true},
        {"list-models", .code = LIST_MODELS},
        {"lint-model", LINT_MODEL, .has_value = true},
        {"help", .code = 'h'},
        {"version", .code = VERSION}};
    struct option known[COUNT_OF(rules) + 1] = {{0}};
    for (int i = 0; i < (int)COUNT_OF(rules); i++)
        known[i] =
            (struct option){rules[i].name, rules[i].has_value || rules[i].text || rules[i].list,
                            NULL, rules[i].code ? rules[i].code : FIRST_STORED + i};
    for (int option; (option = getopt_long(argc, argv, ":o:h", known, NULL)) != -1;) {
        if (option == 'h' || option == VERSION) {
            fputs(option == 'h' ? HELP : "pa-report (Cyclebook) " CYCLEBOOK_VERSION "\n", stdout);
            return OPTIONS_ANSWERED;
        }
        if (option == LIST_MODELS || option == LINT_MODEL)
            return (option == LIST_MODELS ? list_models(stdout, error)
                                          : lint_model(optarg, stdout, error))
                       ? OPTIONS_ANSWERED
                       : OPTIONS_FAILED;
        if (option >= FIRST_STORED)
            store(&rules[option - FIRST_STORED]);
        else if (!take_option(options, option, known, argv[optind - 1], error))
            return OPTIONS_BAD;
    }
    options->inputs = (const char *const *)argv + optind;
    options->input_count = (size_t)(argc - optind);
    return finish_options(options, error) ? OPTIONS_RUN : OPTIONS_BAD;
}

void options_free(struct options *options)
{
    free(options->outputs);
    free(options->charts);
    free(options->request.settings);
    free(options->margins);
    free(options->runs.picks);
    free(options->spots.filters.items);
    selection_free(&options->selection);
}
