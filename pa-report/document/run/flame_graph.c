#include <inttypes.h>

#include "pa-report/document/parts/chart_builder.h"
#include "pa-report/document/run/callers_sheet.h"

/* A narrower box cannot be seen, even when its caller fills the width. */
static const double LEAST_PART = 0.001;
enum { MOST_BOXES = 4000, DEEPEST_BOX = 120, LONGEST_NAME = 200 };

static size_t count_bands(const struct composer *composer)
{
    const size_t count = composer->model->sampled_band_count;
    return count < MAX_SPOT_BANDS ? count : MAX_SPOT_BANDS;
}

const char *describe_call_band(const struct composer *composer, const struct call_time *time)
{
    const struct model *model = composer->model;
    const size_t band = largest_band(time->bands, count_bands(composer));
    return band == SIZE_MAX ? ""
                            : arena_format(composer->arena, "%s %.0f%%",
                                           model->metrics[model->sampled_bands[band]].title,
                                           100 * time->bands[band] / time->seconds);
}

const char *describe_frame_line(const struct composer *composer, const struct call_frame *frame)
{
    if (!frame || !frame->line)
        return "";
    return arena_format(composer->arena, "%s:%" PRIu32,
                        base_name(composer->analysis->run->code.texts.items[frame->file]),
                        frame->line);
}

bool is_starting_frame(const struct composer *composer, const struct region_calls *calls,
                       const struct call_node *node)
{
    char *const *texts = composer->analysis->run->code.texts.items;
    for (; node != calls->nodes; node = &calls->nodes[node->parent])
        if (!node->frame || node->time.own_seconds > LEAST_PART * calls->nodes->time.seconds ||
            !(starts_with(base_name(texts[node->frame->object]), "libc.") ||
              same_text(texts[node->frame->function], "_start")))
            return false;
    return true;
}

struct layout {
    const struct composer *composer;
    const struct region_calls *calls;
    struct flame *flame;
    double least_seconds;
};

static void add_box(const struct layout *layout, const struct call_node *node, uint32_t depth,
                    double start)
{
    const struct composer *composer = layout->composer;
    const double all = layout->calls->nodes->time.seconds;
    const char *line = describe_frame_line(composer, node->call);
    const char *band = describe_call_band(composer, &node->time);
    layout->flame->boxes[layout->flame->box_count++] = (struct flame_box){
        .name =
            shortened(composer, composer->report->callers->names.items[node->name], LONGEST_NAME),
        .words = arena_format(
            composer->arena, "%.3g s, %.1f%% of all; %.1f%% in its own code.%s%s%s%s%s%s",
            node->time.seconds, 100 * node->time.seconds / all, 100 * node->time.own_seconds / all,
            *band ? " " : "", band, *band ? "." : "",
            !*line                    ? ""
            : node->frame->is_inlined ? " Inlined at "
                                      : " Called at ",
            line, *line ? "." : ""),
        .depth = depth,
        .start = start / all,
        .width = node->time.seconds / all,
        .series = largest_band(node->time.bands, layout->flame->series_count)};
}

static void add_boxes(const struct layout *layout, const struct call_node *node, uint32_t depth,
                      double start)
{
    const struct region_calls *calls = layout->calls;
    if (node->time.seconds < layout->least_seconds || depth > DEEPEST_BOX)
        return;
    if (!depth || !is_starting_frame(layout->composer, calls, node))
        add_box(layout, node, depth++, start);
    for (uint32_t child = node->first_child; child != NO_INDEX;
         child = calls->nodes[child].next_sibling) {
        add_boxes(layout, &calls->nodes[child], depth, start);
        start += calls->nodes[child].time.seconds;
    }
}

static size_t count_boxes(const struct layout *layout)
{
    size_t count = 0;
    for (size_t i = 0; i < layout->calls->node_count; i++)
        count += layout->calls->nodes[i].time.seconds >= layout->least_seconds;
    return count;
}

void add_flame_graph(const struct composer *composer, struct sheet *sheet,
                     const struct region_calls *calls)
{
    struct flame *flame = arena_allocate(composer->arena, 1, sizeof *flame);
    struct layout layout = {composer, calls, flame, LEAST_PART * calls->nodes->time.seconds};
    while (count_boxes(&layout) > MOST_BOXES)
        layout.least_seconds *= 2;
    flame->boxes = arena_allocate(composer->arena, count_boxes(&layout), sizeof *flame->boxes);
    flame->series_count = count_bands(composer);
    flame->series = arena_allocate(composer->arena, flame->series_count, sizeof *flame->series);
    for (size_t b = 0; b < flame->series_count; b++) {
        const uint32_t band = composer->model->sampled_bands[b];
        flame->series[b] = series_of_metric(composer, band, 0);
    }
    add_boxes(&layout, calls->nodes, 0, 0);
    sheet_add_flame(sheet, flame);
}
