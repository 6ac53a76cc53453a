/* Translating one fragment: its blocks, their counters and their exits. */
#include "pa-collect/translate/x86/copying.h"
#include "pa-collect/translate/x86/linking.h"
#include "pa-collect/translate/x86/probes.h"

#ifdef HAVE_TRANSLATOR

enum { MOST_BLOCKS = 8, BODY_ALIGNMENT = 16, LOOP_ALIGNMENT = 64 };
/* A counter's store feeds its next load, which would slow a short loop several times. */
enum { TINY_LOOP = 12, TINY_LOOP_COPIES = 8, SHORT_LOOP = 32, SHORT_LOOP_COPIES = 4 };

struct translation {
    struct assembler code;
    const struct source *source;
    enum flavour flavour;
    struct successors *successors;
    struct steps steps; /* of the present block */
};

static const struct step *last_step(const struct translation *translation)
{
    return &translation->steps.items[translation->steps.count - 1];
}

static void note_successor(struct translation *translation, uint64_t address, bool is_return)
{
    struct successors *successors = translation->successors;
    if (successors->count < MOST_SUCCESSORS)
        successors->items[successors->count++] = (struct successor){address, is_return};
}

static void emit_exit(struct translation *translation, unsigned condition, uint64_t address)
{
    note_successor(translation, address, false);
    emit_link(&translation->code, condition,
              prepare_target(translation->code.cache, address, translation->flavour));
}

static void emit_trap(struct translation *translation, enum trap_reason reason, uint32_t argument)
{
    struct assembler *code = &translation->code;
    emit_jump(code, ALWAYS, add_trap(code->cache, code->point, reason, argument));
}

static void emit_short_conditional(struct translation *translation, const struct step *step)
{
    struct assembler *code = &translation->code;
    emit_bytes(code, step->bytes, step->instruction.length - 1U);
    EMIT(code, 2); /* over the jump that follows */
    mark_done(code, step, step_end(step));
    EMIT(code, 0xeb, 0);
    const uint32_t taken = here(code);
    code->point.address = step->target;
    mark(code);
    emit_exit(translation, ALWAYS, step->target);
    code->cache->code[taken - 1] = (uint8_t)(here(code) - taken);
    code->point.address = step_end(step);
    mark(code);
}

/* `runs` are still to be counted. False if the code that follows is never reached from here. */
static bool emit_step(struct translation *translation, const struct step *step, uint8_t runs)
{
    struct assembler *code = &translation->code;
    switch (step->kind) {
    case STEP_PLAIN:
        emit_check_of_stepping(code, step);
        emit_count_of_idle_lanes(code, step);
        emit_plain(code, step);
        return true;
    case STEP_CONDITIONAL:
        emit_exit(translation, step->instruction.opcode & 0xf, step->target);
        mark_done(code, step, step_end(step));
        return true;
    case STEP_SHORT_CONDITIONAL:
        emit_short_conditional(translation, step);
        return true;
    case STEP_SYSTEM_CALL:
        emit_system_call(code, step);
        emit_exit(translation, ALWAYS, step_end(step));
        return false;
    case STEP_MARK: /* it is not done before its trap is, or a signal could skip that */
        emit_trap(translation, TRAP_MARK, step->instruction.length);
        return false;
    case STEP_CALL:
        note_successor(translation, step_end(step), true);
        emit_return_address(code, step);
        break;
    case STEP_TRANSACTION: /* it aborts at once, as any may */
        emit_constant(code, RAX, 0);
        break;
    case STEP_JUMP:
        break;
    default:
        if (step->kind == STEP_INDIRECT_CALL)
            note_successor(translation, step_end(step), true);
        emit_indirect(code, step);
        if (runs)
            emit_count_through(code, RCX, runs);
        emit_lookup(code, translation->flavour);
        return false;
    }
    mark_done(code, step, step->target);
    emit_exit(translation, ALWAYS, step->target);
    return false;
}

static bool is_indirect(const struct step *step)
{
    return step->kind == STEP_INDIRECT_JUMP || step->kind == STEP_INDIRECT_CALL ||
           step->kind == STEP_RETURN;
}

/* The counter takes the cheapest form that fits. Returns as emit_step(). */
static bool emit_counted_steps(struct translation *translation, uint8_t runs)
{
    struct assembler *code = &translation->code;
    const struct steps *steps = &translation->steps;
    const size_t dead_flags = steps_find_dead_flags(steps);
    bool goes_on = true;
    for (size_t i = 0; i < steps->count; i++) {
        const struct step *step = &steps->items[i];
        if (translation->flavour == FLAVOUR_LOGGING)
            emit_log_of_accesses(code, step);
        const bool needs_register =
            runs && dead_flags == steps->count && !is_indirect(last_step(translation));
        const enum gpr dead = needs_register ? step_dead_register(step) : GPR_COUNT;
        const bool must_spill = needs_register && step == last_step(translation);
        if (i == dead_flags)
            emit_count_by_flags(code, runs);
        else if (dead != GPR_COUNT)
            emit_count_through(code, dead, runs);
        else if (must_spill)
            emit_count_by_spill(code, runs);
        if (i == dead_flags || dead != GPR_COUNT || must_spill)
            runs = 0;
        goes_on = emit_step(translation, step, runs);
    }
    return goes_on;
}

static uint8_t count_copies(const struct translation *translation)
{
    const struct step *last = last_step(translation);
    const size_t count = translation->steps.count;
    if (last->kind != STEP_CONDITIONAL || last->target != translation->source->address ||
        last->target != translation->steps.items[0].address || count > SHORT_LOOP ||
        translation->flavour == FLAVOUR_LOGGING || translation->source->may_change)
        return 1;
    return count <= TINY_LOOP ? TINY_LOOP_COPIES : SHORT_LOOP_COPIES;
}

/* A copy of a loop's block with no counter. If the loop ends there, its exit counts the copies. */
static void emit_early_copy(struct translation *translation)
{
    struct assembler *code = &translation->code;
    const struct step *last = last_step(translation);
    for (const struct step *step = translation->steps.items; step < last; step++)
        emit_step(translation, step, 0);
    struct point point = {.address = step_end(last),
                          .block = code->point.block,
                          .uncounted = (int8_t)(code->point.uncounted + 1)};
    const uint32_t after = prepare_target(code->cache, point.address, translation->flavour);
    struct assembler exit = assembler_in(code->cache, ZONE_COLD, point);
    emit_jump(code, (last->instruction.opcode & 0xfU) ^ 1, here(&exit));
    emit_count_by_spill(&exit, (uint8_t)point.uncounted);
    emit_link(&exit, ALWAYS, after);
    point.address = last->target;
    code->point = point;
    mark(code);
}

static uint32_t add_block(const struct translation *translation)
{
    const struct step *first = translation->steps.items;
    const struct step *last = last_step(translation);
    struct block block = {.object = translation->source->object,
                          .address = first->address,
                          .bias = translation->source->bias,
                          .length = (uint16_t)translation->steps.length,
                          .last_offset = (uint16_t)(last->address - first->address)};
    if (last->kind == STEP_CONDITIONAL || last->kind == STEP_SHORT_CONDITIONAL)
        block.end = END_CONDITIONAL;
    else if (last->kind == STEP_INDIRECT_JUMP || last->kind == STEP_INDIRECT_CALL)
        block.end = END_INDIRECT;
    else if (last->kind == STEP_RETURN)
        block.end = END_RETURN;
    return blocks_add(translation->code.cache->blocks, block, first->bytes);
}

static bool emit_block(struct translation *translation, uint32_t fragment)
{
    struct assembler *code = &translation->code;
    const struct steps *steps = &translation->steps;
    code->point =
        (struct point){.address = steps->items[0].address, .block = add_block(translation)};
    mark(code);
    if (translation->source->may_change)
        emit_check_of_bytes(code, steps->items[0].bytes, steps->length, fragment);
    if (translation->flavour == FLAVOUR_LOGGING)
        emit_log_of_block(code);
    const uint8_t copies = count_copies(translation);
    for (uint8_t copy = 1; copy < copies; copy++)
        emit_early_copy(translation);
    return emit_counted_steps(translation, copies);
}

/* Returns how many bytes of the source it took. */
static size_t emit_blocks(struct translation *translation, uint32_t fragment)
{
    const struct source *source = translation->source;
    size_t length = 0;
    for (size_t blocks = 1;; blocks++) {
        length += translation->steps.length;
        if (!emit_block(translation, fragment))
            return length;
        const uint64_t next = source->address + length;
        const bool may_go_on =
            blocks < MOST_BLOCKS &&
            !code_cache_is_translated(translation->code.cache, next, translation->flavour);
        if (may_go_on)
            steps_decode(source, length, &translation->steps);
        if (!may_go_on || translation->steps.count == 0) {
            emit_exit(translation, ALWAYS, next);
            return length;
        }
    }
}

static void begin_body(struct translation *translation, uint32_t fragment, bool is_looked_up)
{
    struct assembler *code = &translation->code;
    const bool is_loop = translation->steps.count > 0 && count_copies(translation) > 1;
    if (is_looked_up)
        emit_entry(code, fragment);
    if (is_loop)
        emit_nops(code, (0 - here(code)) % LOOP_ALIGNMENT);
    else if (!is_looked_up)
        emit_nops(code, (0 - here(code)) % BODY_ALIGNMENT);
    code->cache->fragments[fragment].body = here(code);
}

void machine_translate(struct code_cache *cache, uint32_t fragment, const struct source *source,
                       bool is_looked_up, struct successors *successors)
{
    struct translation translation; /* its steps are too many to clear */
    translation.code = assembler_in(cache, ZONE_HOT, (struct point){.address = source->address});
    translation.source = source;
    translation.flavour = cache->fragments[fragment].flavour;
    translation.successors = successors;
    cache->fragments[fragment].witness = source->witness;
    steps_decode(source, 0, &translation.steps);
    begin_body(&translation, fragment, is_looked_up);
    if (translation.flavour == FLAVOUR_LOGGING)
        emit_check_of_log(&translation.code);
    size_t length = 1;
    if (translation.steps.count == 0)
        emit_trap(&translation, TRAP_UNSUPPORTED, translation.steps.obstacle);
    else
        length = emit_blocks(&translation, fragment);
    cache->fragments[fragment].length = (uint32_t)length;
    link_fragment(cache, fragment);
    if (is_looked_up)
        publish_entry(cache, fragment);
}

#endif
