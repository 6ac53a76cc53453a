#include "pa-report/analyse/profile/place_owners.h"

#include <stdlib.h>

/* Instructions in a function that is worth inlining for the cost of the call alone. */
enum { SMALL = 60 };

struct code_functions code_functions_of(const struct code_map *code)
{
    struct code_functions functions = {
        .code = code,
        .of_site = allocate(code->site_keys.count, sizeof *functions.of_site),
        .is_own_object = allocate(code->texts.count, sizeof *functions.is_own_object)};
    bool has_own = false;
    for (uint32_t i = 0; i < code->frame_keys.count; i++) {
        functions.is_own_object[code->frames[i].object] |= code->frames[i].is_own;
        has_own |= code->frames[i].is_own;
    }
    for (uint32_t i = 0; i < code->site_keys.count; i++) {
        const struct site *site = &code->sites[i];
        uint32_t count = functions.keys.count;
        functions.of_site[i] =
            number_set_add(&functions.keys, number_pair(site->object, site->function));
        if (functions.of_site[i] == count)
            APPEND(functions.items, count)->is_of_library =
                has_own && !functions.is_own_object[site->object];
        struct code_function *function = &functions.items[functions.of_site[i]];
        function->size += site->kind != INSTRUCTION_UNKNOWN && site->function;
        function->has_loop |= site->loop != NO_INDEX;
        if (site->loop != NO_INDEX &&
            (site->kind == INSTRUCTION_CALL || site->kind == INSTRUCTION_INDIRECT_CALL))
            *APPEND(functions.call_sites, functions.call_site_count) = i;
    }
    return functions;
}

void code_functions_free(struct code_functions *functions)
{
    number_set_free(&functions->keys);
    free(functions->items);
    free(functions->of_site);
    free(functions->is_own_object);
    free(functions->call_sites);
}

/* The function that the path's last frame is, or is inlined in; moves the path on to its caller. */
static uint32_t leave_function(const struct code_functions *functions, uint32_t *path)
{
    const struct call_frame *frame;
    do {
        frame = path_frame(functions->code, *path);
        *path = path_caller(functions->code, *path);
    } while (frame->is_inlined && *path < PATH_CUT);
    return number_set_find(&functions->keys, number_pair(frame->object, frame->function));
}

static bool is_small(const struct code_functions *functions, uint32_t index)
{
    const struct code_function *function = index == NO_INDEX ? NULL : &functions->items[index];
    return function && function->size > 0 && function->size <= SMALL && !function->has_loop &&
           !function->is_of_library;
}

/* The loop that makes the call at the end of a path, itself or through small functions. */
static uint32_t calling_loop(const struct code_functions *functions, uint32_t path,
                             const double *loop_seconds)
{
    const struct call_frame *frame;
    uint32_t function;
    do {
        if (path >= PATH_CUT)
            return NO_INDEX;
        frame = path_frame(functions->code, path);
        function = leave_function(functions, &path);
    } while (is_small(functions, function));
    uint32_t best = NO_INDEX;
    for (size_t i = 0; i < functions->call_site_count; i++) {
        const struct site *site = &functions->code->sites[functions->call_sites[i]];
        if (functions->of_site[functions->call_sites[i]] == function && site->line == frame->line &&
            (best == NO_INDEX || loop_seconds[site->loop] > loop_seconds[best]))
            best = site->loop;
    }
    return best;
}

/* For each function, the candidate with most of its time. */
struct election {
    struct number_set pairs;
    double *votes;
    double *most;
};

static bool takes_lead(struct election *election, uint32_t function, uint32_t candidate,
                       double seconds)
{
    uint32_t count = election->pairs.count;
    const uint32_t pair = number_set_add(&election->pairs, number_pair(function, candidate));
    if (pair == count)
        *APPEND(election->votes, count) = 0;
    election->votes[pair] += seconds;
    if (election->votes[pair] <= election->most[function])
        return false;
    election->most[function] = election->votes[pair];
    return true;
}

static void election_free(struct election *election)
{
    number_set_free(&election->pairs);
    free(election->votes);
    free(election->most);
}

struct function_owner *function_owners_find(const struct code_functions *functions,
                                            const struct region_stacks *stacks,
                                            const double *loop_seconds)
{
    const struct code_map *code = functions->code;
    const uint32_t count = functions->keys.count;
    struct function_owner *owners = allocate(count, sizeof *owners);
    AUTO(election_free) struct election loops = {.most = allocate(count, sizeof(double))};
    AUTO(election_free) struct election callers = {.most = allocate(count, sizeof(double))};
    AUTO_FREE double *seconds = allocate(code->paths.count, sizeof *seconds);
    AUTO_FREE double *totals = allocate(count, sizeof *totals);
    for (size_t i = 0; i < stacks->count; i++)
        if (stacks->items[i].stack->kind == STACK_RUNNING)
            seconds[stacks->items[i].stack->path] += stacks->items[i].stack->amount;
    for (uint32_t i = 0; i < code->paths.count; i++) {
        uint32_t path = i;
        const uint32_t function = seconds[i] > 0 ? leave_function(functions, &path) : NO_INDEX;
        if (function == NO_INDEX)
            continue;
        totals[function] += seconds[i];
        const uint32_t own = own_part_of_path(code, path);
        if (own != NO_INDEX &&
            takes_lead(&callers, function, (uint32_t)(path_frame(code, own) - code->frames),
                       seconds[i]))
            owners[function].caller = path_frame(code, own);
        const uint32_t loop =
            is_small(functions, function) ? calling_loop(functions, path, loop_seconds) : NO_INDEX;
        if (loop != NO_INDEX && takes_lead(&loops, function, loop, seconds[i]))
            owners[function].loop = loop;
    }
    for (uint32_t i = 0; i < count; i++)
        if (loops.most[i] <= totals[i] / 2)
            owners[i].loop = NO_INDEX;
    return owners;
}
