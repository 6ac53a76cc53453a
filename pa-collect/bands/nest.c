/* A loop is a header and the nodes under it in a depth-first search that lead back to it. Headers
 * are taken innermost first, and each loop then stands as one node in those around it (Tarjan). */
#include "pa-collect/bands/nest.h"

#include <stdlib.h>

#include "core/util/memory.h"

struct place {
    uint32_t entered; /* its number in the search, from 1 */
    uint32_t last;    /* the number of its last descendant */
    uint32_t chooser; /* of a switch's case: the indirect jump that leads to it; else NO_INDEX */
    uint32_t next_case;
    uint32_t header;    /* of the innermost loop around it, which for a header is the parent's */
    uint32_t outermost; /* a short cut along `header` */
    uint32_t loop;      /* of a header: its place in the list, or NO_INDEX */
    bool is_header;
    double held_ns; /* for a header, that of its whole loop */
};

struct nest {
    const struct graph *graph;
    struct place *places;
    uint32_t *order; /* the nodes, as the search entered them */
    uint32_t *pending;
    uint32_t count; /* entered so far */
};

/* Jump tables are not read. Code that no branch leads to is taken for a case of the last indirect
 * jump before it. */
static void link_cases(const struct nest *nest)
{
    uint32_t chooser = NO_INDEX, last = NO_INDEX;
    for (uint32_t i = 0; i < nest->graph->count; i++) {
        const struct node *node = &nest->graph->nodes[i];
        nest->places[i] = (struct place){.chooser = NO_INDEX,
                                         .next_case = NO_INDEX,
                                         .header = NO_INDEX,
                                         .outermost = i,
                                         .loop = NO_INDEX,
                                         .held_ns = node->held_ns};
        if (node->is.flow == FLOW_INDIRECT_JUMP) {
            chooser = last = i;
        } else if (chooser != NO_INDEX && node_is_orphan(node) && !node->is_padding) {
            nest->places[i].chooser = chooser;
            last = nest->places[last].next_case = i;
        }
    }
}

static uint32_t unentered_next(const struct nest *nest, uint32_t from)
{
    const struct node *node = &nest->graph->nodes[from];
    for (size_t way = 0; way < WAYS; way++)
        if (node->next[way] != NO_INDEX && !nest->places[node->next[way]].entered)
            return node->next[way];
    uint32_t *next_case = &nest->places[from].next_case;
    if (node->is.flow != FLOW_INDIRECT_JUMP)
        return NO_INDEX;
    while (*next_case != NO_INDEX && nest->places[*next_case].entered)
        *next_case = nest->places[*next_case].next_case;
    return *next_case;
}

static void search_from(struct nest *nest, uint32_t root)
{
    size_t depth = 0;
    uint32_t next = root;
    do {
        if (next == NO_INDEX) {
            nest->places[nest->pending[--depth]].last = nest->count;
        } else {
            nest->order[nest->count] = nest->pending[depth++] = next;
            nest->places[next].entered = ++nest->count;
        }
        next = depth ? unentered_next(nest, nest->pending[depth - 1]) : NO_INDEX;
    } while (depth);
}

/* As graph_before(), with the way into a case. */
static uint32_t before(const struct nest *nest, uint32_t to, uint32_t previous)
{
    const uint32_t chooser = nest->places[to].chooser;
    if (chooser == NO_INDEX)
        return graph_before(nest->graph, to, previous);
    return previous == NO_INDEX ? chooser : NO_INDEX;
}

static bool descends(const struct nest *nest, uint32_t node, uint32_t ancestor)
{
    const uint32_t entered = nest->places[node].entered;
    return nest->places[ancestor].entered <= entered && entered <= nest->places[ancestor].last;
}

static uint32_t outermost(const struct nest *nest, uint32_t node)
{
    struct place *places = nest->places;
    while (places[node].outermost != node)
        node = places[node].outermost = places[places[node].outermost].outermost;
    return node;
}

static void gather_loop(const struct nest *nest, uint32_t header)
{
    struct place *head = &nest->places[header];
    size_t count = 1;
    nest->pending[0] = header;
    while (count) {
        const uint32_t to = nest->pending[--count];
        for (uint32_t from = NO_INDEX; (from = before(nest, to, from)) != NO_INDEX;) {
            const uint32_t member = outermost(nest, from);
            if (!descends(nest, member, header))
                continue;
            head->is_header = true;
            if (member == header)
                continue;
            head->held_ns += nest->places[member].held_ns;
            nest->places[member].header = nest->places[member].outermost = header;
            nest->pending[count++] = member;
        }
    }
}

static uint32_t innermost_header(const struct nest *nest, uint32_t node)
{
    return nest->places[node].is_header ? node : nest->places[node].header;
}

static bool lies_in(const struct nest *nest, uint32_t node, uint32_t header)
{
    while (node != NO_INDEX && node != header)
        node = nest->places[node].header;
    return node == header;
}

/* False if there is no room. */
static bool add_mark(struct loop_marks *marks, const struct node *node)
{
    if (marks->count == MOST_LOOP_MARKS)
        return false;
    marks->addresses[marks->count++] = node->is.address;
    return true;
}

/* None if there are too many, or if the loop begins the function. */
static struct loop_marks find_entries(const struct nest *nest, uint32_t header)
{
    struct loop_marks entries = {0};
    for (uint32_t from = NO_INDEX; (from = before(nest, header, from)) != NO_INDEX;)
        if (!lies_in(nest, from, header) && !add_mark(&entries, &nest->graph->nodes[from]))
            return (struct loop_marks){0};
    return entries;
}

/* The branches that leave a loop; but only those that also close it, if any does. */
static void find_tests(const struct nest *nest, struct listed_loop *loops, bool closing)
{
    for (uint32_t i = 0; i < nest->graph->count; i++) {
        const struct node *node = &nest->graph->nodes[i];
        const uint32_t header = innermost_header(nest, i);
        if (node->is.flow != FLOW_CONDITIONAL || header == NO_INDEX ||
            nest->places[header].loop == NO_INDEX ||
            (lies_in(nest, node->next[FALLS], header) && lies_in(nest, node->next[JUMPS], header)))
            continue;
        struct loop_marks *tests = &loops[nest->places[header].loop].tests;
        if (closing == (node->next[FALLS] == header || node->next[JUMPS] == header) &&
            (closing || !tests->count))
            add_mark(tests, node);
    }
}

static struct loop_measures measures_of(const struct nest *nest, uint32_t header)
{
    const struct place *place = &nest->places[header];
    struct loop_measures measures = nest->graph->nodes[header].measures;
    if (nest->graph->nodes[header].shares_its_time)
        measures.native_cycles *=
            place->header == NO_INDEX
                ? 0
                : (float)(place->held_ns / nest->places[place->header].held_ns);
    return measures;
}

static void list_loops(const struct nest *nest, struct listed_function *function)
{
    for (uint32_t i = 0; i < nest->count; i++) {
        const uint32_t header = nest->order[i];
        struct place *place = &nest->places[header];
        const uint32_t parent =
            place->header == NO_INDEX ? NO_INDEX : nest->places[place->header].loop;
        if (!place->is_header || (parent == NO_INDEX && place->held_ns == 0))
            continue;
        place->loop = (uint32_t)function->loop_count;
        *APPEND(function->loops, function->loop_count) =
            (struct listed_loop){.header = nest->graph->nodes[header].is.address,
                                 .parent = parent,
                                 .entries = find_entries(nest, header),
                                 .measures = measures_of(nest, header),
                                 .facts = nest->graph->nodes[header].facts};
    }
    if (!function->loops)
        return;
    find_tests(nest, function->loops, true);
    find_tests(nest, function->loops, false);
}

static enum instruction_kind kind_of(const struct instruction *is)
{
    static const enum instruction_kind by_flow[] = {
        [FLOW_JUMP] = INSTRUCTION_JUMP,
        [FLOW_CONDITIONAL] = INSTRUCTION_BRANCH,
        [FLOW_INDIRECT_JUMP] = INSTRUCTION_INDIRECT_JUMP,
        [FLOW_CALL] = INSTRUCTION_CALL,
        [FLOW_INDIRECT_CALL] = INSTRUCTION_INDIRECT_CALL,
        [FLOW_RETURN] = INSTRUCTION_RETURN,
        [FLOW_TRAP] = INSTRUCTION_SYSTEM};
    static const enum instruction_kind by_operation[OPERATION_COUNT] = {
        [OPERATION_MOVE] = INSTRUCTION_MOVE,
        [OPERATION_INT] = INSTRUCTION_INTEGER,
        [OPERATION_INT_MULTIPLY] = INSTRUCTION_INTEGER,
        [OPERATION_INT_DIVIDE] = INSTRUCTION_INT_DIVIDE,
        [OPERATION_VECTOR] = INSTRUCTION_INTEGER,
        [OPERATION_FP_ADD] = INSTRUCTION_FP,
        [OPERATION_FP_MULTIPLY] = INSTRUCTION_FP,
        [OPERATION_FP_DIVIDE] = INSTRUCTION_FP_DIVIDE,
        [OPERATION_BULK] = INSTRUCTION_BULK,
        [OPERATION_SYNC] = INSTRUCTION_ATOMIC,
        [OPERATION_PAUSE] = INSTRUCTION_SYSTEM,
        [OPERATION_SYSTEM] = INSTRUCTION_SYSTEM};
    return is->flow == FLOW_NEXT ? by_operation[is->operation] : by_flow[is->flow];
}

struct listed_function nest_list(const struct graph *graph, struct code_object *object)
{
    struct nest nest = {.graph = graph,
                        .places = allocate(graph->count, sizeof *nest.places),
                        .order = allocate(graph->count, sizeof *nest.order),
                        .pending = allocate(graph->count, sizeof *nest.pending)};
    link_cases(&nest);
    for (int any = 0; any < 2; any++)
        for (uint32_t i = 0; i < graph->count; i++)
            if (!nest.places[i].entered && (any || !i || node_is_orphan(&graph->nodes[i])))
                search_from(&nest, i);
    for (uint32_t i = nest.count; i-- > 0;)
        gather_loop(&nest, nest.order[i]);
    struct listed_function function = {.object = object,
                                       .instructions =
                                           allocate(graph->count, sizeof *function.instructions),
                                       .instruction_count = graph->count};
    list_loops(&nest, &function);
    for (uint32_t i = 0; i < graph->count; i++) {
        const uint32_t header = innermost_header(&nest, i);
        function.samples += graph->nodes[i].samples;
        function.instructions[i] = (struct listed_instruction){
            graph->nodes[i].is.address, header == NO_INDEX ? NO_INDEX : nest.places[header].loop,
            graph->nodes[i].part, kind_of(&graph->nodes[i].is), graph->nodes[i].access};
    }
    free(nest.places);
    free(nest.order);
    free(nest.pending);
    return function;
}
