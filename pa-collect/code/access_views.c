#include "pa-collect/code/access_views.h"

/* Decoding that starts at the wrong byte falls into step within a few instructions. */
enum { WINDOW_BYTES = 40, MOST_TRIES = 4, MOST_STEPS = 32 };

/* How the registers at some instruction differ from the sample's. */
struct drift {
    uint64_t lost;
    uint64_t added[SAMPLED_REGISTERS];
};

static bool decode_at(struct code_object *object, uint64_t address, struct instruction *is)
{
    const uint8_t *bytes;
    const size_t available = code_object_bytes(object, address, &bytes);
    return decode_instruction(bytes, available, address, is) > 0;
}

static void pass(struct drift *drift, const struct instruction *is, bool is_backwards)
{
    const bool is_step = is->stepped < SAMPLED_REGISTERS;
    drift->lost |= is->writes & ~(is_step ? register_bit(is->stepped) : 0);
    if (is->moves_stack)
        drift->lost |= register_bit(SAMPLED_STACK_POINTER);
    if (is_step)
        drift->added[is->stepped] += is_backwards ? -(uint64_t)is->step : (uint64_t)is->step;
}

static bool is_lost(const struct drift *drift, uint8_t number)
{
    return number != NO_REGISTER &&
           (number >= SAMPLED_REGISTERS || drift->lost & register_bit(number));
}

static uint64_t added_to(const struct drift *drift, uint8_t number)
{
    return number < SAMPLED_REGISTERS ? drift->added[number] : 0;
}

static bool view_of(const struct instruction *is, const struct drift *drift,
                    struct access_view *view)
{
    struct memory_operand memory = is->memory;
    if (!(is->loads || is->stores) || is->flow != FLOW_NEXT)
        return false;
    const bool is_exact = !is_lost(drift, memory.base) && !is_lost(drift, memory.index);
    if (is_lost(drift, memory.base) && memory.index != NO_REGISTER && memory.scale == 1) {
        memory.base = memory.index;
        memory.index = is->memory.base;
    }
    if (is_lost(drift, memory.base))
        return false;
    /* The second element is in the array whether it is counted from 0 or from 1. */
    const uint64_t index = is_exact ? added_to(drift, memory.index) : 1;
    memory.offset =
        (int64_t)((uint64_t)memory.offset + added_to(drift, memory.base) + index * memory.scale);
    *view = (struct access_view){is->address, memory, is->stores, .is_exact = is_exact};
    return true;
}

/* The last one first. */
static size_t decode_before(struct code_place place, struct instruction before[MOST_PAST_VIEWS])
{
    for (uint64_t tries = 0; tries < MOST_TRIES && place.address > WINDOW_BYTES; tries++) {
        struct instruction is;
        uint64_t at = place.address - WINDOW_BYTES + tries;
        size_t count = 0;
        for (; at < place.address && decode_at(place.object, at, &is); at += is.length, count++) {
            before[1] = count ? before[0] : is;
            before[0] = is;
        }
        if (count && at == place.address)
            return MOST_PAST_VIEWS;
    }
    return 0;
}

/* For a load that overwrites a pointer which the instruction before has made from another. */
static bool view_by_source(const struct instruction *is, const struct instruction *maker,
                           struct access_view *view)
{
    const uint64_t sources = maker->reads & ~maker->writes & ~is->writes;
    if (!is->loads || is->flow != FLOW_NEXT || is->memory.index != NO_REGISTER ||
        !(maker->writes & register_bit(is->memory.base)) || maker->loads ||
        maker->operation != OPERATION_INT || __builtin_popcountll(sources) != 1 ||
        sources >= register_bit(SAMPLED_REGISTERS))
        return false;
    *view = (struct access_view){is->address, is->memory, is->stores, .is_exact = false};
    view->memory.base = (uint8_t)__builtin_ctzll(sources);
    view->memory.scale = 1;
    return true;
}

size_t access_views_past(struct code_place place, struct access_view views[MOST_PAST_VIEWS])
{
    struct instruction before[MOST_PAST_VIEWS];
    struct drift drift = {0};
    size_t count = 0;
    for (size_t i = 0, known = decode_before(place, before); i < known; i++) {
        if (before[i].flow != FLOW_NEXT && before[i].flow != FLOW_CONDITIONAL)
            break;
        pass(&drift, &before[i], true);
        if (view_of(&before[i], &drift, &views[count]) ||
            (i == 0 && view_by_source(&before[0], &before[1], &views[count])))
            views[count++].is_past = true;
    }
    return count;
}

/* Loops are taken to go on, and other branches not to be taken. */
size_t access_views_coming(struct code_place place, struct access_view views[MOST_COMING_VIEWS])
{
    struct drift drift = {0};
    struct instruction is;
    size_t count = 0;
    uint64_t at = place.address;
    for (size_t step = 0; step < MOST_STEPS && count < MOST_COMING_VIEWS; step++) {
        if ((step && at == place.address) || !decode_at(place.object, at, &is) ||
            is.flow > FLOW_CONDITIONAL || is.operation == OPERATION_SYSTEM)
            break;
        count += !is.memory.on_stack && view_of(&is, &drift, &views[count]);
        pass(&drift, &is, false);
        const bool jumps = is.flow == FLOW_JUMP || (is.flow == FLOW_CONDITIONAL && is.target <= at);
        at = jumps ? is.target : at + is.length;
    }
    return count;
}

uint64_t access_view_address(const struct access_view *view, const uint64_t *registers,
                             uint64_t bias)
{
    const struct memory_operand *memory = &view->memory;
    const bool has_base = memory->base != NO_REGISTER, has_index = memory->index != NO_REGISTER;
    const uint64_t address = (uint64_t)memory->offset + (has_base ? registers[memory->base] : 0);
    if (view->is_exact)
        return address + (has_index  ? registers[memory->index] * memory->scale
                          : has_base ? 0
                                     : bias);
    /* Unscaled, either register may be the pointer, and only a large value is surely one. */
    return memory->scale > 1 || address > UINT32_MAX ? address : 0;
}
