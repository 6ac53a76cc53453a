#include "pa-report/read/likwid/likwid_recordings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number_set.h"
#include "core/util/text.h"
#include "pa-report/read/count_grid.h"
#include "pa-report/read/likwid/likwid_counters.h"
#include "pa-report/read/likwid/likwid_totals.h"

/* The recording's first columns; the events follow. */
enum { COLUMN_ELAPSED, COLUMN_CALLS, COLUMN_MHZ, TIME_COLUMNS };

/* Joules and megahertz are kept in millionths. */
static const double FINE_SCALE = 1e-6;

/* Every CPU of a session, in the order of its first column. */
struct roster {
    uint32_t file_rank; /* of a file that is one rank's; else 0 */
    struct number_set keys;
    struct recorded_thread *threads;
    size_t count;
    struct number_set ranks;
    uint32_t *rank_sizes;
};

static uint32_t roster_place(struct roster *roster, const struct likwid_cpu *cpu)
{
    return number_set_add(&roster->keys, number_pair(cpu->rank, cpu->number));
}

/* A CPU keeps its number, but the threads of a rank count from 0. */
static void enrol(struct roster *roster, struct run *run, const struct likwid_cpu *cpu)
{
    if (roster_place(roster, cpu) < roster->count)
        return;
    const bool has_rank = cpu->rank != NO_INDEX;
    const uint32_t known = roster->ranks.count;
    const uint32_t rank = number_set_add(&roster->ranks, cpu->rank);
    if (rank == known)
        roster->rank_sizes = make_room(roster->rank_sizes, known, sizeof *roster->rank_sizes);
    const uint32_t number = has_rank ? roster->rank_sizes[rank]++ : cpu->number;
    *APPEND(roster->threads, roster->count) = (struct recorded_thread){
        .process = has_rank ? cpu->rank : roster->file_rank,
        .omp = number,
        .group = NO_INDEX,
        .name = has_rank ? arena_format(&run->arena, "CPU %" PRIu32, cpu->number) : "",
        .node = run_text(run, cpu->host)};
}

/* The file names no sockets, but the first CPU of each reads its memory controllers. So the number
 * of sockets is known, and a CPU is put with the last reader before it. */
static void find_sockets(struct roster *roster, const struct likwid_session *session)
{
    bool *reads_memory = allocate(roster->count, sizeof *reads_memory);
    for (size_t b = 0; b < session->block_count; b++) {
        const struct likwid_block *block = session->blocks[b];
        for (size_t i = 0; i < block->event_count; i++)
            for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
                if (block->events[i].values[cpu] > 0 && likwid_is_memory_event(&block->events[i]))
                    reads_memory[roster_place(roster, &block->cpus[cpu])] = true;
    }
    struct names hosts = {0};
    uint32_t *readers = allocate(roster->count, sizeof *readers); /* so far, on each host */
    for (size_t i = 0; i < roster->count; i++) {
        uint32_t *own = &readers[names_add(&hosts, roster->threads[i].node)];
        *own += reads_memory[i];
        roster->threads[i].group = *own ? *own - 1 : 0;
    }
    for (size_t i = 0; i < roster->count; i++)
        if (!readers[names_find(&hosts, roster->threads[i].node)])
            roster->threads[i].group = NO_INDEX;
    names_free(&hosts);
    free(readers);
    free(reads_memory);
}

static bool is_kept(const struct likwid_event *event)
{
    return event->quantity != LIKWID_FILLER && event->quantity != LIKWID_LEVEL;
}

static bool is_counted(const struct likwid_session *session, uint32_t group,
                       const struct likwid_event *like)
{
    for (size_t b = 0; b < session->block_count; b++) {
        const struct likwid_block *block = session->blocks[b];
        const struct likwid_event *event =
            block->group == group ? likwid_find_event(block, like) : NULL;
        for (size_t cpu = 0; event && cpu < block->cpu_count; cpu++)
            if (!isnan(event->values[cpu]))
                return true;
    }
    return false;
}

/* Groups list more boxes than most CPUs have. Those that are missing are not part of the sum. */
static bool is_missing_box(const struct likwid_session *session, const struct likwid_block *block,
                           const struct likwid_event *event)
{
    if (!event->box || is_counted(session, block->group, event))
        return false;
    for (const struct likwid_event *other = block->events;
         other < block->events + block->event_count; other++)
        if (same_text(other->name, event->name) &&
            (other < event || is_counted(session, block->group, other)))
            return true;
    return false;
}

static void add_time_columns(struct recording *recording)
{
    recording_add_column(recording, "elapsed_ns");
    recording_add_column(recording, RUN_CALLS_EVENT);
    struct count_column *mhz = recording_add_column(recording, "stated_mhz");
    mhz->scale = FINE_SCALE;
    /* CPU time is made from it and the cycles, which as a rule leave the kernel out. */
    mhz->basis = BASIS_ESTIMATED;
}

/* Returns the event of each column, or NULL for a time. The caller frees the list. */
static const struct likwid_event **add_event_columns(struct run *run, struct recording *recording,
                                                     const struct likwid_session *session,
                                                     const struct likwid_block *block)
{
    const struct likwid_event **events =
        allocate(TIME_COLUMNS + block->event_count, sizeof(struct likwid_event *));
    for (size_t i = 0; i < block->event_count; i++) {
        const struct likwid_event *event = &block->events[i];
        if (event->quantity == LIKWID_LEVEL)
            run_note(run, NOTE_REMARK, "%s is left out: it is a level, and no count", event->name);
        if (!is_kept(event) || is_missing_box(session, block, event))
            continue;
        events[recording->column_count] = event;
        struct count_column *column = recording_add_column(recording, run_text(run, event->name));
        column->pmu = event->box ? run_text(run, event->box) : NULL;
        column->is_socket_wide = event->box != NULL;
        column->shares_coverage = true;
        column->unsupported = !is_counted(session, block->group, event);
        if (event->quantity == LIKWID_JOULES) {
            column->unit = "J";
            column->scale = FINE_SCALE;
        }
    }
    return events;
}

static void store(struct count_column *column, size_t row, double value)
{
    const double count = round(value / column->scale);
    column->counted[row] = count >= 0 && count < 0x1p64;
    column->counts[row] = column->counted[row] ? (uint64_t)count : 0;
}

/* `events` are the block's own, one for each column. */
static void add_row(struct recording *recording, uint32_t thread, const struct likwid_block *block,
                    size_t cpu, const struct likwid_event *const *events)
{
    const size_t place = recording->row_count;
    struct recorded_row *row = recording_add_row(recording, block->region, thread, block->line);
    row->interval_ns = (uint64_t)round(block->interval_end * 1e9);
    const double seconds = likwid_whole_seconds(block, cpu);
    row->coverage = seconds > 0 ? (float)(block->seconds[cpu] / seconds) : 1;
    store(&recording->columns[COLUMN_ELAPSED], place, seconds * 1e9);
    if (!block->whole) {
        store(&recording->columns[COLUMN_CALLS], place, block->calls[cpu]);
        store(&recording->columns[COLUMN_MHZ], place, block->mhz[cpu]);
    }
    for (size_t i = 0; i < recording->column_count; i++) {
        struct count_column *column = &recording->columns[i];
        if (!events[i])
            continue;
        store(column, place, events[i]->values[cpu]);
        if (events[i]->is_estimate)
            column->basis = BASIS_ESTIMATED;
    }
    for (size_t i = 0; i < block->figure_count; i++)
        recording_add_quote(recording, (struct quote){block->group_name, block->figures[i].title,
                                                      block->figures[i].values[cpu],
                                                      (uint32_t)place, block->is_doubtful[cpu]});
}

static void add_rows(struct recording *recording, struct roster *roster,
                     const struct likwid_block *block, const struct likwid_event *const *columns)
{
    const struct likwid_event **events =
        allocate(recording->column_count, sizeof(struct likwid_event *));
    for (size_t i = 0; i < recording->column_count; i++)
        events[i] = columns[i] ? likwid_find_event(block, columns[i]) : NULL;
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        if (likwid_took_part(block, cpu))
            add_row(recording, roster_place(roster, &block->cpus[cpu]), block, cpu, events);
    free(events);
}

static void describe(struct run *run, struct recording *recording,
                     const struct likwid_session *session, const struct likwid_block *first)
{
    recording->line = (uint32_t)first->line;
    recording_add_trait(recording, "source", "LIKWID", first->line);
    run_info_set(&recording->facts, "Collected by", "%s",
                 first->cpus[0].rank == NO_INDEX ? "likwid-perfctr" : "likwid-mpirun");
    if (session->cpu_type) {
        recording_add_trait(recording, "CPU", run_text(run, session->cpu_type), first->line);
        run_info_set(&recording->facts, "CPU", "%s",
                     run_text(run, session->cpu_name && *session->cpu_name ? session->cpu_name
                                                                           : session->cpu_type));
    }
    recording->source = (struct count_source){
        .tool = first->cpus[0].rank == NO_INDEX ? TOOL_LIKWID_PERFCTR : TOOL_LIKWID_MPIRUN,
        .kernel = session->counts_kernel ? KERNEL_COUNTED : KERNEL_UNSTATED,
        .is_kernel_unseen = !session->counts_kernel,
        .is_general_tool = true};
}

static void add_threads(struct run *run, struct recording *recording, const struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++) {
        const struct recorded_thread *thread = &roster->threads[i];
        const uint32_t place =
            recording_add_thread(recording, thread->process, THREAD_CPU, thread->omp, thread->name);
        recording->threads[place].group = thread->group;
        recording->threads[place].node = thread->node;
    }
    if (!roster->file_rank)
        recording_add_trait(recording, "number of CPUs",
                            arena_format(&run->arena, "%zu", roster->count), recording->line);
}

/* `first` is the group's first block. */
static struct recording *add_group(struct likwid_file *file, const struct likwid_session *session,
                                   struct roster *roster, const struct likwid_block *first)
{
    struct recording *recording = run_add_recording(file->run, file->path);
    recording->part = roster->file_rank;
    describe(file->run, recording, session, first);
    add_threads(file->run, recording, roster);
    add_time_columns(recording);
    const struct likwid_event **events = add_event_columns(file->run, recording, session, first);
    for (size_t b = 0; b < session->block_count; b++)
        if (session->blocks[b]->group == first->group)
            add_rows(recording, roster, session->blocks[b], events);
    free(events);
    return recording;
}

/* The first block of the lowest group from `lowest` on, or NULL. */
static const struct likwid_block *next_group(const struct likwid_session *session, uint32_t lowest)
{
    const struct likwid_block *first = NULL;
    for (size_t b = 0; b < session->block_count; b++)
        if (session->blocks[b]->group >= lowest &&
            (!first || session->blocks[b]->group < first->group))
            first = session->blocks[b];
    return first;
}

static const char *pass_name(struct run *run, const struct likwid_block *first)
{
    enum { LONGEST_NAME = 24 }; /* likwid-mpirun names a custom group by all its events */
    if (first->group == LIKWID_ALL_GROUPS)
        return "total";
    if (!*first->group_name || display_width(first->group_name) > LONGEST_NAME ||
        same_text(first->group_name, "Custom"))
        return arena_format(&run->arena, "group%" PRIu32, first->group);
    return run_text(run, first->group_name);
}

static uint32_t passes_of(const struct run *run, uint32_t part)
{
    uint32_t count = 0;
    for (size_t i = 0; i < run->recording_count; i++)
        count += run->recordings[i]->part == part;
    return count;
}

/* Each rank's likwid-perfctr reads its whole socket, and no file says which ranks share one. */
static void drop_sockets(struct run *run)
{
    for (size_t r = 0; r < run->recording_count; r++) {
        struct recording *recording = run->recordings[r];
        for (size_t i = 0; i < recording->thread_count; i++)
            recording->threads[i].group = NO_INDEX;
        for (size_t i = 0; i < recording->column_count; i++) {
            if (!recording->columns[i].is_socket_wide || !recording->row_count)
                continue;
            memset(recording->columns[i].counted, 0, recording->row_count * sizeof(bool));
            run_note(run, NOTE_WARNING,
                     "socket-wide counts are left out, since ranks that share a socket would count "
                     "them twice; likwid-mpirun reads each socket once");
        }
    }
}

void likwid_add_recordings(struct likwid_file *file, const struct likwid_session *session)
{
    struct run *run = file->run;
    const uint32_t rank = rank_in_file_name(file->path);
    const bool is_rank = rank != NO_INDEX && session->blocks[0]->cpus[0].rank == NO_INDEX;
    struct roster roster = {.file_rank = is_rank ? rank : 0};
    for (size_t b = 0; b < session->block_count; b++)
        for (size_t cpu = 0; cpu < session->blocks[b]->cpu_count; cpu++)
            enrol(&roster, run, &session->blocks[b]->cpus[cpu]);
    find_sockets(&roster, session);
    const bool is_sliced = session->blocks[0]->whole != NULL;
    for (const struct likwid_block *first = next_group(session, 0); first;
         first = next_group(session, first->group + 1)) {
        struct recording *recording = add_group(file, session, &roster, first);
        if (is_sliced) {
            recording->pass = passes_of(run, roster.file_rank);
            recording->name = pass_name(run, first);
        }
    }
    if (passes_of(run, roster.file_rank) < run->recording_count)
        drop_sockets(run);
    number_set_free(&roster.keys);
    number_set_free(&roster.ranks);
    free(roster.rank_sizes);
    free(roster.threads);
}
