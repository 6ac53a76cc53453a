#include "pa-region/records.h"

#include <string.h>

/* Far more than a full table has, so only a damaged one gets there. */
enum { LONGEST_CHAIN = 4096 };

struct wanted {
    struct table_node node;
    const char *text; /* of node.owner bytes, or NULL */
};

static struct table_node *find_in_chain(table_offset first, const struct wanted *wanted)
{
    struct table_node *node = optional_at(first);
    for (int steps = 0; node && steps < LONGEST_CHAIN; node = optional_at(node->next), steps++)
        if (node->key == wanted->node.key && node->owner == wanted->node.owner &&
            node->kind == wanted->node.kind &&
            (!wanted->text ||
             memcmp(((struct table_text *)node)->bytes, wanted->text, wanted->node.owner) == 0))
            return node;
    return NULL;
}

static struct table_node *make_node(const struct wanted *wanted, size_t bytes)
{
    struct table_node *node = optional_at(table_take(pa_link.table, pa_link.settings.bytes, bytes));
    if (node)
        *node = wanted->node;
    if (node && wanted->text)
        memcpy(((struct table_text *)node)->bytes, wanted->text, wanted->node.owner);
    return node;
}

static void *find_or_make(const struct wanted *wanted, size_t bytes)
{
    _Atomic table_offset *bucket = &pa_link.table->buckets[table_bucket_of(&wanted->node)];
    table_offset first = atomic_load(bucket);
    for (struct table_node *made = NULL;;) {
        struct table_node *found = find_in_chain(first, wanted);
        if (found)
            return found;
        made = made ? made : make_node(wanted, bytes);
        if (!made)
            return NULL;
        made->next = first;
        if (atomic_compare_exchange_strong(bucket, &first, offset_of(made)))
            return made;
    }
}

void *pa_record_of(enum node_kind kind, uint64_t owner, uint64_t key, size_t bytes)
{
    return find_or_make(&(struct wanted){.node = {0, kind, owner, key}}, bytes);
}

struct table_text *pa_record_of_text(enum node_kind kind, const char *bytes, size_t length)
{
    const size_t kept = length < TABLE_LONGEST_TEXT ? length : TABLE_LONGEST_TEXT;
    const struct wanted wanted = {{0, kind, kept, table_hash_text(bytes, kept)},
                                  kept ? bytes : NULL};
    return find_or_make(&wanted, sizeof(struct table_text) + kept);
}

table_offset pa_record_of_string(const char *text)
{
    const struct table_text *record = pa_record_of_text(NODE_TEXT, text, strlen(text));
    return record ? offset_of(record) : 0;
}

static table_offset context_of(table_offset frame)
{
    return frame ? ((const struct table_frame *)record_at(frame))->context : 0;
}

static void set_context(struct table_frame *frame)
{
    const struct table_node *context =
        pa_record_of(NODE_CONTEXT, context_of(frame->outer), frame->node.key, sizeof *context);
    frame->context = context ? offset_of(context) : 0;
}

static void lengthen_log(struct table_stack *stack)
{
    const table_offset log = table_take(pa_link.table, pa_link.settings.bytes,
                                        TABLE_LONG_LOG * sizeof(struct table_log_entry));
    if (log)
        memcpy(record_at(log), stack->short_log, sizeof stack->short_log);
    atomic_store(&stack->long_log, log);
}

static struct table_log_entry *entry_at(struct table_stack *stack, uint64_t number)
{
    struct table_log_entry *log = optional_at(stack->long_log);
    return log ? &log[number % TABLE_LONG_LOG] : &stack->short_log[number % TABLE_SHORT_LOG];
}

static void log_change(struct table_stack *stack, uint64_t now_ns)
{
    uint64_t logged = atomic_load_explicit(&stack->logged, memory_order_relaxed);
    if (logged > 0 && entry_at(stack, logged - 1)->time_ns == now_ns)
        logged--;
    if (logged == TABLE_SHORT_LOG - 1 && !stack->long_log)
        lengthen_log(stack);
    struct table_log_entry *entry = entry_at(stack, logged);
    atomic_store_explicit(&entry->time_ns, now_ns, memory_order_release);
    atomic_store_explicit(&entry->context, stack->is_paused ? 0 : context_of(stack->innermost),
                          memory_order_release);
    atomic_store_explicit(&stack->logged, logged + 1, memory_order_release);
}

void pa_stack_push(struct table_stack *stack, struct table_frame *frame, bool logs, uint64_t now_ns)
{
    frame->outer = stack->innermost;
    frame->inner = 0;
    frame->is_open = true;
    stack->innermost = offset_of(frame);
    if (frame->outer)
        ((struct table_frame *)record_at(frame->outer))->inner = stack->innermost;
    if (!logs)
        return;
    set_context(frame);
    log_change(stack, now_ns);
}

void pa_stack_remove(struct table_stack *stack, struct table_frame *frame, bool logs,
                     uint64_t now_ns)
{
    struct table_frame *inner = optional_at(frame->inner);
    frame->is_open = false;
    *(inner ? &inner->outer : &stack->innermost) = frame->outer;
    if (frame->outer)
        ((struct table_frame *)record_at(frame->outer))->inner = frame->inner;
    if (!logs)
        return;
    for (; inner; inner = optional_at(inner->inner))
        set_context(inner);
    log_change(stack, now_ns);
}

void pa_stack_pause(struct table_stack *stack, bool is_paused, bool logs, uint64_t now_ns)
{
    stack->is_paused = is_paused;
    if (logs)
        log_change(stack, now_ns);
}
