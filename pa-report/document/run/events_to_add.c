#include "pa-report/document/run/events_to_add.h"

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/run/tool_commands.h"

enum { MOST_TITLES = 6 };

struct adviser {
    const struct analysis *analysis;
    const struct recording *recording;
    const struct tool_syntax *tool;
    bool *countable; /* for each event: the input has it, or the tool could count it */
    struct arena arena;
};

/* False if the input is not another tool's. */
static bool start(struct adviser *adviser, const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    const struct recording *recording = analysis->joined.passes[0].recordings[0];
    *adviser = (struct adviser){analysis, recording, tool_syntax_of(recording), NULL, {0}};
    if (!adviser->tool)
        return false;
    const bool *counted = evaluation_counted_events(analysis->evaluation);
    const bool *unsupported = analysis->unsupported_events;
    adviser->countable = arena_allocate(&adviser->arena, model->event_count, sizeof(bool));
    for (size_t i = 0; i < model->event_count; i++) {
        const struct event *event = &model->events[i];
        const bool can_count = adviser->tool->can_count ? adviser->tool->can_count(event)
                                                        : event->type != EVENT_SYSTEM;
        adviser->countable[i] =
            event->type == EVENT_SYSTEM ? counted[i] : can_count && !unsupported[i];
    }
    /* Every command measures the time. */
    for (const char *const *name = WORDS("elapsed_ns", "cpu_ns"); *name; name++)
        if (model_find_event(model, *name) != NO_INDEX)
            adviser->countable[model_find_event(model, *name)] = true;
    return true;
}

static struct wish new_wish(struct adviser *adviser)
{
    const struct model *model = adviser->analysis->model;
    return (struct wish){model, adviser->recording,
                         arena_allocate(&adviser->arena, model->event_count, sizeof(bool)),
                         arena_allocate(&adviser->arena, model->metric_count, sizeof(bool))};
}

/* Whether the metric could be had, with stand-ins where the tool needs them. */
static bool find_events(const struct adviser *adviser, uint32_t index, bool *used)
{
    const struct model *model = adviser->analysis->model;
    const struct metric *metric = &model->metrics[index];
    if (model_metric_events(model, index, adviser->countable, NULL))
        return model_metric_events(model, index, adviser->countable, used);
    return adviser->tool->uses_stand_ins && metric->stand_in &&
           model_formula_events(model, metric->stand_in, adviser->countable, used);
}

/* Adds the metric if it is missing and more events would give it. Its events that were counted are
 * wished for too, so that both sides of a ratio come from one run. */
static bool wish_for(const struct adviser *adviser, uint32_t index, const struct wish *wish)
{
    const struct model *model = wish->model;
    const bool *counted = evaluation_counted_events(adviser->analysis->evaluation);
    if (model->metrics[index].share_of != NO_INDEX ||
        (!adviser->tool->can_count && !model->metrics[index].likwid_groups))
        return false;
    AUTO_FREE bool *used = allocate(model->event_count, sizeof *used);
    const bool possible = find_events(adviser, index, used);
    bool gains = false;
    for (size_t i = 0; possible && i < model->event_count; i++)
        gains = gains || (used[i] && !counted[i] && model->events[i].type != EVENT_SYSTEM);
    gains = gains && !absence_has_values(adviser->analysis, index);
    for (size_t i = 0; gains && i < model->event_count; i++)
        wish->events[i] |= used[i] && model->events[i].type != EVENT_SYSTEM;
    /* Shares are of the cycles of their own run, and a hybrid CPU's formulas name only parts. */
    wish->events[model->cycles_event] |= gains;
    wish->metrics[index] |= gains;
    return gains;
}

static size_t wish_up_to(const struct adviser *adviser, const struct sheet_plan *plan,
                         enum level level, const struct wish *wish)
{
    size_t gained = 0;
    for (size_t s = 0; s < plan->section_count; s++) {
        for (size_t i = 0; i < plan->sections[s].count; i++) {
            const uint32_t index = plan->sections[s].metrics[i];
            gained += wish->model->metrics[index].level <= level && wish_for(adviser, index, wish);
        }
    }
    return gained;
}

/* More events share the counters for less time each, so perf is asked for the main metrics first.
 */
static bool wish_for_sheet(const struct adviser *adviser, const struct sheet_plan *plan,
                           const struct wish *wish)
{
    const bool takes_all = !adviser->tool->can_count || adviser->tool->uses_stand_ins;
    if (plan->names_slowest && adviser->analysis->joined.thread_count < 2)
        return false;
    return !adviser->analysis->run->no_counters && plan->kind == SHEET_METRICS &&
           !plan->shows_intervals && (!plan->needs.title || plan->needs.count) &&
           ((!takes_all && wish_up_to(adviser, plan, LEVEL_STANDARD, wish)) ||
            wish_up_to(adviser, plan, LEVEL_DETAIL, wish));
}

void events_to_add_note(const struct analysis *analysis, const struct template *template)
{
    struct adviser adviser;
    if (!start(&adviser, analysis))
        return;
    const struct wish wish = new_wish(&adviser);
    AUTO(text_free) struct text sheets = {0};
    for (size_t i = 0; i < template->sheet_count; i++)
        if (wish_for_sheet(&adviser, &template->sheets[i], &wish))
            text_add_item(&sheets, ", ", template->sheets[i].name);
    if (sheets.length)
        run_note(analysis->run, NOTE_ADVICE, "to fill the sheets %s, count these events too: %s",
                 sheets.data, (char *)arena_adopt(&adviser.arena, adviser.tool->command(&wish)));
    if (sheets.length && analysis->model->is_abstract && adviser.tool->can_count &&
        !adviser.tool->uses_stand_ins)
        run_note(analysis->run, NOTE_ADVICE,
                 "those events are a family's; if the CPU lacks one, --model NAME gives its own");
    run_note(analysis->run, NOTE_ADVICE,
             "for every sheet that this machine allows, with or without counters: %s",
             (char *)arena_adopt(&adviser.arena, collect_command(adviser.recording)));
    arena_free(&adviser.arena);
}

static const char *list_titles(const struct composer *composer, const struct wish *wish)
{
    struct brief_list titles = BRIEF_LIST("; ", MOST_TITLES);
    for (size_t i = 0; i < wish->model->metric_count; i++)
        if (wish->metrics[i])
            brief_list_add(&titles, "%s", wish->model->metrics[i].title);
    return arena_adopt(composer->arena, brief_list_take(&titles));
}

void events_to_add_blocks(const struct composer *composer, struct sheet *sheet)
{
    struct adviser adviser;
    if (!start(&adviser, composer->analysis))
        return;
    struct table *table =
        document_new_titled_table(composer->document, WORDS("Sheet", "Would add", "Count"));
    for (size_t i = 0; i < composer->template->sheet_count; i++) {
        const struct sheet_plan *plan = &composer->template->sheets[i];
        const struct wish wish = new_wish(&adviser);
        if (wish_for_sheet(&adviser, plan, &wish))
            table_add_texts(table,
                            WORDS(plan->name, list_titles(composer, &wish),
                                  arena_adopt(composer->arena, adviser.tool->command(&wish))));
    }
    table_add_texts(table,
                    WORDS("All", "Every sheet that the machine allows, with waits and hot spots.",
                          arena_adopt(composer->arena, collect_command(adviser.recording))));
    sheet_add_text(sheet, BLOCK_HEADING,
                   "Events to add; report on the old and the new files together");
    sheet_add_table(sheet, BLOCK_TABLE, table);
    arena_free(&adviser.arena);
}
