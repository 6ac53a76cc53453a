#include "pa-report/analyse/findings/finding_places.h"

/* Fewer stacks may have ended there by chance. */
static const double FEWEST_STACKS = 3;

static void go_to_frame(struct finding *finding, const struct code_map *code,
                        const struct call_frame *frame, const char *callee)
{
    finding->callee = callee;
    finding->spot.object = code->texts.items[frame->object];
    finding->spot.function = code->texts.items[frame->function];
    finding->spot.file = code->texts.items[frame->file];
    finding->spot.line = frame->line;
}

static const char *name_of(const struct code_map *code, uint32_t function, uint32_t object)
{
    return function ? code->texts.items[function] : base_name(code->texts.items[object]);
}

/* The user can change their call of a library, and seldom the library. */
void finding_go_to_own_code(struct finding *finding, const struct stack_index *stacks,
                            uint32_t region)
{
    const struct spot *spot = &finding->spot;
    if (!spot->function || spot->seconds <= 0)
        return;
    const struct call_frame *caller =
        stack_index_own_caller(stacks, region, &stacks->code->sites[spot->site]);
    if (caller)
        go_to_frame(finding, stacks->code, caller,
                    *spot->function ? spot->function : base_name(spot->object));
}

static bool is_blamed(const struct stack_count *stack, enum region_culprit culprit, uint32_t wait)
{
    switch (culprit) {
    case BLAMES_PAGE_FAULTS:
        return stack->kind == STACK_PAGE_FAULT;
    case BLAMES_SYSTEM_CALLS:
        return stack->kind == STACK_SYSTEM_CALL;
    case BLAMES_SLEEP:
        return stack->kind == STACK_ASLEEP;
    default:
        return stack->kind == STACK_BLOCKED ||
               (stack->kind == STACK_RUNNING && stack->band == wait);
    }
}

void finding_go_to_call(struct finding *finding, const struct analysis *analysis,
                        const struct stack_index *stacks, uint32_t region)
{
    const struct code_map *code = stacks->code;
    const struct model *model = analysis->model;
    const struct region_stacks *listed = &stacks->regions[region];
    if (!listed->count || model->roles.wait == NO_INDEX)
        return;
    const uint32_t wait = names_find(&code->texts, model->metrics[model->roles.wait].name);
    AUTO_FREE double *amounts = allocate(code->frame_keys.count, sizeof *amounts);
    AUTO_FREE double *samples = allocate(code->frame_keys.count, sizeof *samples);
    double most = 0;
    for (const struct indexed_stack *item = listed->items; item < listed->items + listed->count;
         item++) {
        const struct stack_count *stack = item->stack;
        const uint32_t own = item->row != NO_INDEX &&
                                     row_role(&analysis->joined, item->row) == ROLE_WORKER &&
                                     is_blamed(stack, finding->rule->culprit, wait)
                                 ? own_part_of_path(code, stack->path)
                                 : NO_INDEX;
        if (own == NO_INDEX)
            continue;
        const size_t frame = (size_t)(path_frame(code, own) - code->frames);
        /* Where samples only show the place, their number stands in. */
        amounts[frame] += stack->amount > 0 ? stack->amount : 1e-9 * stack->samples;
        samples[frame] += stack->samples;
        if (amounts[frame] <= most || samples[frame] < FEWEST_STACKS)
            continue;
        const struct call_frame *callee = NULL;
        for (uint32_t path = stack->path; path != own; path = path_caller(code, path))
            callee = path_frame(code, path);
        finding->spot = (struct spot){.site = NO_INDEX, .seconds = most = amounts[frame]};
        go_to_frame(finding, code, path_frame(code, own),
                    callee ? name_of(code, callee->function, callee->object) : NULL);
    }
}

/* Stacks pass through it, and none of them has it as the user's. */
static bool is_foreign(const struct code_map *code, uint32_t function)
{
    bool is_seen = false;
    for (const struct call_frame *frame = code->frames;
         frame < code->frames + code->frame_keys.count; frame++) {
        if (frame->function == function && frame->is_own)
            return false;
        is_seen |= frame->function == function;
    }
    return is_seen;
}

const struct call_frame *finding_go_to_place(struct finding *finding,
                                             const struct stack_index *stacks, uint32_t region,
                                             const struct code_place *place, enum culprit culprit)
{
    const struct code_map *code = stacks->code;
    const uint32_t index = place->sites[place->sites[culprit] == NO_INDEX ? CULPRIT_ANY : culprit];
    finding->spot = (struct spot){.site = index, .seconds = place->figures[AT_SECONDS]};
    if (place->figures[AT_IS_LIBRARY_CALL] != 0) {
        go_to_frame(finding, code, place->caller, name_of(code, place->callee, place->object));
        return NULL;
    }
    if (place->caller && is_foreign(code, place->function)) {
        go_to_frame(finding, code, place->caller, name_of(code, place->function, place->object));
        return place->caller;
    }
    const struct site *site = &code->sites[index];
    struct call_frame at = {.object = site->object,
                            .function = site->inlined ? site->inlined : site->function,
                            .file = site->file,
                            .line = site->line};
    /* A statement that was inlined into the loop, or moved there, says less than the loop's line.
     */
    if (place->line && (at.function != place->function || at.line < place->line)) {
        at = (struct call_frame){.object = place->object,
                                 .function = place->function,
                                 .file = place->file,
                                 .line = place->line};
        finding->spot.site = NO_INDEX;
    }
    go_to_frame(finding, code, &at, NULL);
    if (!place->line)
        finding_go_to_own_code(finding, stacks, region);
    return NULL;
}
