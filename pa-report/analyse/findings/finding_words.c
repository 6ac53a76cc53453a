#include "pa-report/analyse/findings/finding_words.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { LONGEST_NAME = 48 };
/* In percent. A smaller band or kind of instruction is no evidence. */
static const double LEAST_SHARE = 1;

/* Without its parameters, which in C++ can fill a line. */
static const char *quoted(struct arena *arena, const char *name)
{
    size_t length = strlen(name), depth = 0;
    for (size_t at = length; strchr(name, ')') && at-- > 0;) {
        depth += name[at] == ')';
        if (name[at] == '(' && depth > 0 && --depth == 0) {
            length = at ? at : length;
            break;
        }
    }
    AUTO_FREE char *bare = format_text("%.*s", (int)length, name);
    AUTO_FREE char *brief = shortened_copy(bare, LONGEST_NAME);
    return arena_format(arena, "`%s`", brief);
}

static const char *line_text(const struct code_map *code, struct arena *arena, uint32_t file,
                             uint32_t line)
{
    return arena_format(arena, "%s:%" PRIu32, base_name(code->texts.items[file]), line);
}

const char *place_brief(const struct code_map *code, struct arena *arena,
                        const struct code_place *place)
{
    if (place->line)
        return line_text(code, arena, place->file, place->line);
    return place->function ? quoted(arena, code->texts.items[place->function])
                           : base_name(code->texts.items[place->object]);
}

static const char *place_text(const struct code_map *code, struct arena *arena,
                              const struct code_place *place, const struct call_frame *caller)
{
    const char *brief = place_brief(code, arena, place);
    if (place->figures[AT_IS_LIBRARY_CALL] != 0)
        return arena_format(arena, "the call %s %s", place->line ? "at" : "in", brief);
    if (caller && caller->line)
        return arena_format(arena, "the library code that %s calls",
                            line_text(code, arena, caller->file, caller->line));
    if (place->loop == NO_INDEX)
        return arena_format(arena, "%s %s", place->function ? "the function" : "unnamed code in",
                            brief);
    return arena_format(arena, "%s %s", place->line ? "the loop at" : "a loop in", brief);
}

static const char *array_text(struct arena *arena, const struct array_line *line)
{
    const enum array_kind kind = line->array->kind;
    if (!line->array->name)
        return *line->place ? arena_format(arena, "the %s allocated at %s",
                                           kind == ARRAY_NODES ? "nodes" : "array", line->place)
                            : line->label;
    if (!*line->place)
        return quoted(arena, line->label);
    return arena_format(arena, "%s (%s at %s)", quoted(arena, line->label),
                        kind == ARRAY_GLOBAL || kind == ARRAY_STACK ? "declared" : "allocated",
                        line->place);
}

void subject_mention_place(struct subject *subject, struct arena *arena, enum culprit culprit,
                           const struct call_frame *caller)
{
    const struct code_map *code = &subject->analysis->run->code;
    const struct code_place *place = subject->judged->place;
    const char **mentions = subject->mentions;
    mentions[MENTION_PLACE] = place_text(code, arena, place, caller);
    if (place->arrays[culprit])
        mentions[MENTION_ARRAY] = array_text(arena, place->arrays[culprit]);
    if (place->callee)
        mentions[MENTION_CALLEE] = quoted(arena, code->texts.items[place->callee]);
    else if (place->figures[AT_IS_LIBRARY_CALL] != 0)
        mentions[MENTION_CALLEE] = base_name(code->texts.items[place->object]);
    if (place->loop != NO_INDEX && code->loops[place->loop].remark)
        mentions[MENTION_REMARK] = code->texts.items[code->loops[place->loop].remark];
    const uint32_t parent =
        place->loop == NO_INDEX || caller ? NO_INDEX : code->loops[place->loop].parent;
    const struct code_loop *outer = parent == NO_INDEX ? NULL : &code->loops[parent];
    if (outer && outer->line && (outer->line != place->line || outer->file != place->file))
        mentions[MENTION_OUTER] = outer->file == place->file
                                      ? arena_format(arena, "line %" PRIu32, outer->line)
                                      : line_text(code, arena, outer->file, outer->line);
}

/* A small number keeps a decimal, unless it is whole. */
static void add_number(struct text *text, double number)
{
    const double tenths = round(10 * number);
    if (fabs(number) < 9.95 && fmod(tenths, 10) != 0) {
        text_add(text, "%.1f", number);
        return;
    }
    AUTO_FREE char *digits = format_text("%.0f", number);
    for (const char *at = digits; *at; at++)
        text_add(text, "%s%c",
                 at > digits && isdigit((unsigned char)at[-1]) && strlen(at) % 3 == 0 ? "," : "",
                 *at);
}

static void add_size(struct text *text, double bytes)
{
    static const struct {
        double least, unit;
        const char *name;
    } sizes[] = {{1e9, 1e9, "GB"},
                 {1e6, 1e6, "MB"},
                 {1e5, 1e3, "kB"},
                 {1.5, 1, "bytes"},
                 {-INFINITY, 1, "byte"}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(sizes) && bytes < sizes[i].least)
        i++;
    add_number(text, round(bytes) / sizes[i].unit);
    text_add(text, " %s", sizes[i].name);
}

/* As a sentence has it, with its unit: "16,000 bytes", "31 MB", "2.5". */
static void add_figure(struct text *text, double number, const char *unit)
{
    if (same_text(unit, "s")) {
        text_add(text, "%.3g s", number);
    } else if (same_text(unit, "B")) {
        add_size(text, number);
    } else if (same_text(unit, "%")) {
        text_add(text, "%.0f%%", number);
    } else {
        add_number(text, number);
        if (word_index(unit, WORDS("", "count", "ratio")) < 0)
            text_add(text, " %s", unit);
    }
}

static const char *unit_of(const struct analysis *analysis, const struct formula *figure)
{
    return figure->kind == FORMULA_NAME ? analysis->thresholds.findings->terms[figure->index].unit
           : figure->kind == FORMULA_METRIC ? analysis->model->metrics[figure->index].unit
                                            : "";
}

static double number_of(const struct phrase *phrase, const struct subject *subject)
{
    return region_figure(subject->figures, phrase->figure, subject->judged).number;
}

static bool has_value(const struct phrase *phrase, const struct subject *subject)
{
    return phrase->figure ? fabs(number_of(phrase, subject)) > 0
                          : subject->mentions[phrase->mention] != NULL;
}

static void add_value(struct text *text, const struct phrase *phrase, const struct subject *subject)
{
    if (phrase->figure && !isnan(number_of(phrase, subject)))
        add_figure(text, number_of(phrase, subject), unit_of(subject->analysis, phrase->figure));
    else if (!phrase->figure && subject->mentions[phrase->mention])
        text_add_string(text, subject->mentions[phrase->mention]);
    else
        text_add_string(text, phrase->mention == MENTION_ARRAY ? "its data" : "n/a");
}

static const char *wording_fill(const struct wording *wording, const struct subject *subject,
                                struct arena *arena)
{
    struct text text = {0};
    for (size_t i = 0; i < wording->count; i++) {
        const struct phrase *phrase = &wording->phrases[i];
        const bool is_first = text.length == 0;
        if (phrase->text)
            text_add_string(&text, phrase->text);
        else if (!phrase->guarded)
            add_value(&text, phrase, subject);
        else if (!has_value(phrase, subject))
            i += phrase->guarded;
        if (is_first && text.length && phrase->mention == MENTION_PLACE && !phrase->text)
            *text.data = (char)toupper((unsigned char)*text.data);
    }
    /* A folded scalar ends with a line feed. */
    while (text.length && text.data[text.length - 1] == '\n')
        text.data[--text.length] = '\0';
    return arena_adopt(arena, text_take(&text));
}

/* A band says nothing new after a part that is most of it. */
static bool repeats_a_part(const struct model *model, const struct finding *finding,
                           const struct evidence *whole)
{
    const uint32_t node = model->metrics[whole->metric].share_of;
    for (size_t i = 0; node != NO_INDEX && i < finding->evidence_count; i++) {
        const struct evidence *shown = &finding->evidence[i];
        const uint32_t part =
            shown->metric == NO_INDEX ? NO_INDEX : model->metrics[shown->metric].share_of;
        if (part != NO_INDEX && model->metrics[part].parent == node &&
            shown->figure.number > whole->figure.number / 2)
            return true;
    }
    return false;
}

static void add_evidence(struct finding *finding, const struct formula *entry,
                         const struct subject *subject)
{
    const struct formula *name = evidence_name(entry);
    if (name != entry && region_figure(subject->figures, entry, subject->judged).number != 1)
        return;
    const struct analysis *analysis = subject->analysis;
    const struct figure figure = region_figure(subject->figures, name, subject->judged);
    struct evidence evidence;
    bool is_share;
    if (name->kind == FORMULA_METRIC) {
        const struct metric *metric = &analysis->model->metrics[name->index];
        evidence =
            (struct evidence){metric->name, metric->title, metric->unit, name->index, figure};
        is_share = metric->share_of != NO_INDEX;
        if (repeats_a_part(analysis->model, finding, &evidence))
            return;
    } else {
        const struct term *term = &analysis->thresholds.findings->terms[name->index];
        evidence = (struct evidence){term->name, term->title, term->unit, NO_INDEX, figure};
        is_share = term->pattern || (term->kind == TERM_PLACE && term->figure >= AT_FIGURE_COUNT);
    }
    if (figure.number >= (is_share ? LEAST_SHARE : -INFINITY))
        finding->evidence[finding->evidence_count++] = evidence;
}

void finding_take_message(struct finding *finding, const struct message *message,
                          const struct subject *subject, struct arena *arena)
{
    finding->title = message->title;
    finding->cause = wording_fill(&message->cause, subject, arena);
    finding->advice = wording_fill(&message->advice, subject, arena);
    if (subject->mentions[MENTION_OTHERS])
        finding->cause = arena_format(arena, "%s The same holds for %s.", finding->cause,
                                      subject->mentions[MENTION_OTHERS]);
    finding->is_guess |=
        message->guess &&
        fabs(region_figure(subject->figures, message->guess, subject->judged).number) > 0;
    for (size_t i = 0; i < message->evidence_count && finding->evidence_count < MOST_EVIDENCE; i++)
        add_evidence(finding, message->evidence[i], subject);
}
