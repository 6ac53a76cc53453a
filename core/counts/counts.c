#include "core/counts/counts.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"

const char *const pass_status_names[] = {"complete", "partial", "failed", NULL};
const char *const thread_kind_names[] = {"thread", "CPU",  "core",    "die",
                                         "socket", "node", "process", NULL};

const char *run_text(struct run *run, const char *text)
{
    return arena_adopt(&run->arena, printable_copy(text));
}

void run_note(struct run *run, enum note_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *raw = format_text_list(format, arguments);
    va_end(arguments);
    char *text = printable_copy(raw);
    free(raw);
    uint32_t *place = name_map_at(&run->note_places, text);
    if (*place < run->note_count && same_text(run->notes[*place].text, text)) {
        free(text);
        return;
    }
    *place = (uint32_t)run->note_count;
    arena_adopt(&run->arena, text);
    *APPEND(run->notes, run->note_count) =
        (struct note){kind == NOTE_PARTIAL ? NOTE_WARNING : kind, text, kind == NOTE_PARTIAL};
}

struct recording *run_add_recording(struct run *run, const char *path)
{
    struct recording *recording = arena_allocate(&run->arena, 1, sizeof *recording);
    recording->path = run_text(run, path);
    recording->command = recording->folder = recording->exit_status = "";
    recording->started = recording->hidden_digest = "";
    run->recordings = make_room(run->recordings, run->recording_count, sizeof(struct recording *));
    run->recordings[run->recording_count++] = recording;
    return recording;
}

struct count_column *recording_add_column(struct recording *recording, const char *event)
{
    struct count_column *column = APPEND(recording->columns, recording->column_count);
    *column = (struct count_column){.event = event, .scale = 1, .basis = BASIS_MEASURED};
    return column;
}

static void extend_coverage(struct count_column *column, size_t row)
{
    column->coverage = make_room(column->coverage, row, sizeof *column->coverage);
    column->coverage[row] = 1;
}

void column_set_scaled(const struct recording *recording, struct count_column *column, size_t row,
                       float coverage)
{
    const bool is_first = !column->coverage;
    for (size_t i = 0; is_first && i < recording->row_count; i++)
        extend_coverage(column, i);
    if (column->coverage)
        column->coverage[row] = coverage;
}

uint32_t recording_add_thread(struct recording *recording, uint32_t process, enum thread_kind kind,
                              uint32_t number, const char *name)
{
    *APPEND(recording->threads, recording->thread_count) =
        (struct recorded_thread){.process = process,
                                 .order = number,
                                 .creator = NO_INDEX,
                                 .ordinal = number,
                                 .omp = number,
                                 .group = NO_INDEX,
                                 .role = ROLE_WORKER,
                                 .name = name ? name : "",
                                 .node = "",
                                 .kind = kind};
    return (uint32_t)recording->thread_count - 1;
}

static uint32_t find_region(struct recording *recording, const char *name)
{
    const struct recorded_row *last =
        recording->row_count ? &recording->rows[recording->row_count - 1] : NULL;
    if (last && same_text(recording->regions.items[last->region], name))
        return last->region;
    char *printable = printable_copy(name);
    const uint32_t index = names_add(&recording->regions, printable);
    free(printable);
    return index;
}

struct recorded_row *recording_add_row(struct recording *recording, const char *region,
                                       uint32_t thread, size_t line)
{
    const size_t count = recording->row_count;
    for (size_t i = 0; i < recording->column_count; i++) {
        struct count_column *column = &recording->columns[i];
        if (needs_room(count)) {
            column->counts = make_room(column->counts, count, sizeof *column->counts);
            column->counted = make_room(column->counted, count, sizeof *column->counted);
        }
        column->counts[count] = 0;
        column->counted[count] = false;
        if (column->coverage)
            extend_coverage(column, count);
    }
    const uint32_t index = find_region(recording, region);
    struct recorded_row *row = APPEND(recording->rows, recording->row_count);
    *row = (struct recorded_row){
        .region = index, .thread = thread, .line = (uint32_t)line, .coverage = 1};
    return row;
}

static const char *keep_printable(struct names *kept, const char *word)
{
    uint32_t index = names_find(kept, word);
    if (index == NO_INDEX) {
        AUTO_FREE char *printable = printable_copy(word);
        index = names_add(kept, printable);
    }
    return kept->items[index];
}

void recording_add_quote(struct recording *recording, struct quote quote)
{
    if (!isfinite(quote.value))
        return;
    quote.group = keep_printable(&recording->quoted_words, quote.group);
    quote.name = keep_printable(&recording->quoted_words, quote.name);
    *APPEND(recording->quotes, recording->quote_count) = quote;
}

void recording_add_trait(struct recording *recording, const char *name, const char *value,
                         size_t line)
{
    *APPEND(recording->traits, recording->trait_count) =
        (struct job_trait){name, value, (uint32_t)line};
}

const char *recording_add_fact(struct recording *recording, const char *title, const char *value)
{
    run_info_set(&recording->facts, title, "%s", value);
    return run_info_get(&recording->facts, title);
}

bool recording_is_own(const struct recording *recording)
{
    return recording->source.tool == TOOL_PA_COLLECT;
}

void recording_borrow_threads(struct recording *recording, const struct recording *lender)
{
    if (!recording->borrows_threads)
        free(recording->threads);
    recording->threads = lender->threads;
    recording->borrows_threads = true;
}

void recording_drop_counts(struct recording *recording)
{
    free(recording->rows);
    recording->rows = NULL;
    recording->row_count = 0;
    for (size_t i = 0; i < recording->column_count; i++) {
        free(recording->columns[i].counts);
        free(recording->columns[i].counted);
        free(recording->columns[i].coverage);
        free(recording->columns[i].errors);
        recording->columns[i].errors = NULL;
        recording->columns[i].coverage = NULL;
        recording->columns[i].counts = NULL;
        recording->columns[i].counted = NULL;
    }
}

void run_absorb(struct run *run, struct run *part)
{
    for (size_t i = 0; i < part->arena.block_count; i++)
        arena_adopt(&run->arena, part->arena.blocks[i]);
    for (size_t i = 0; i < part->recording_count; i++) {
        run->recordings =
            make_room(run->recordings, run->recording_count, sizeof(struct recording *));
        run->recordings[run->recording_count++] = part->recordings[i];
    }
    for (size_t i = 0; i < part->note_count; i++)
        run_note(run, part->notes[i].is_partial ? NOTE_PARTIAL : part->notes[i].kind, "%s",
                 part->notes[i].text);
    run->machine = part->machine ? part->machine : run->machine;
    part->arena.block_count = part->recording_count = 0;
    run_free(part);
}

struct run *run_next(struct run *run)
{
    if (!run->next)
        run->next = allocate(1, sizeof *run->next);
    return run->next;
}

static void free_contents(struct run *run)
{
    for (size_t i = 0; i < run->recording_count; i++) {
        struct recording *recording = run->recordings[i];
        recording_drop_counts(recording);
        run_info_free(&recording->facts);
        run_info_free(&recording->details);
        run_info_free(&recording->parameters);
        profile_free(&recording->profile);
        names_free(&recording->regions);
        names_free(&recording->quoted_words);
        free(recording->quotes);
        free(recording->traits);
        if (!recording->borrows_threads)
            free(recording->threads);
        free(recording->columns);
    }
    names_free(&run->process_names);
    names_free(&run->hosts);
    names_free(&run->doubted_events);
    name_map_free(&run->note_places);
    name_map_free(&run->imported_passes);
    names_free(&run->stored_passes);
    code_map_free(&run->code);
    region_nesting_free(&run->nesting);
    run_info_free(&run->region_places);
    run_info_free(&run->plan);
    free(run->recordings);
    free(run->notes);
    arena_free(&run->arena);
}

void run_free(struct run *run)
{
    free_contents(run);
    for (struct run *later = run->next, *next; later; later = next) {
        next = later->next;
        free_contents(later);
        free(later);
    }
    *run = (struct run){0};
}
