#include "pa-report/read/likwid/likwid_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/fields.h"

void likwid_error(const struct likwid_file *file, size_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cause = format_text_list(format, arguments);
    va_end(arguments);
    error_set(file->error, "%s:%zu: %s", file->path, line, cause);
    free(cause);
}

double *likwid_blank_values(struct likwid_file *file, size_t count)
{
    double *values = arena_allocate(&file->arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

struct likwid_block *likwid_new_block(struct likwid_file *file, const struct likwid_cpu *cpus,
                                      size_t cpu_count, size_t event_room)
{
    struct likwid_block *block = arena_allocate(&file->arena, 1, sizeof *block);
    *block = (struct likwid_block){
        .region = WHOLE_PROGRAM,
        .group_name = "",
        .group = 1,
        .cpus = cpus,
        .cpu_count = cpu_count,
        .seconds = likwid_blank_values(file, cpu_count),
        .calls = likwid_blank_values(file, cpu_count),
        .mhz = likwid_blank_values(file, cpu_count),
        .is_doubtful = arena_allocate(&file->arena, cpu_count, sizeof(bool)),
        .events = arena_allocate(&file->arena, event_room, sizeof *block->events)};
    return block;
}

void likwid_add_figure(struct likwid_file *file, struct likwid_block *block, const char *title,
                       const double *values)
{
    const size_t count = block->figure_count++;
    if (!(count & (count - 1))) { /* it is full at each power of two */
        struct likwid_figure *larger = arena_allocate(&file->arena, 2 * count + 1, sizeof *larger);
        for (size_t i = 0; i < count; i++)
            larger[i] = block->figures[i];
        block->figures = larger;
    }
    block->figures[count] = (struct likwid_figure){title, values};
}

void likwid_add_block(struct likwid_session *session, struct likwid_block *block)
{
    session->blocks =
        make_room(session->blocks, session->block_count, sizeof(struct likwid_block *));
    session->blocks[session->block_count++] = block;
}

bool likwid_has_several_groups(const struct likwid_session *session)
{
    for (size_t b = 1; b < session->block_count; b++)
        if (session->blocks[b]->group != session->blocks[0]->group)
            return true;
    return false;
}

bool likwid_took_part(const struct likwid_block *block, size_t cpu)
{
    return block->calls[cpu] != 0 || block->seconds[cpu] > 0;
}

bool likwid_same_cpu(const struct likwid_cpu *a, const struct likwid_cpu *b)
{
    return a->rank == b->rank && a->number == b->number;
}

const struct likwid_event *likwid_find_event(const struct likwid_block *block,
                                             const struct likwid_event *like)
{
    for (size_t i = 0; i < block->event_count; i++) {
        const struct likwid_event *event = &block->events[i];
        if (same_text(event->name, like->name) &&
            same_text(event->box ? event->box : "", like->box ? like->box : ""))
            return event;
    }
    return NULL;
}

bool likwid_read_value(const struct likwid_file *file, size_t line, const char *cell,
                       const char *row_name, bool is_count, double *value)
{
    uint64_t count;
    *value = NAN;
    if (field_is_blank(cell) || word_index(cell + (*cell == '-'), WORDS("nan", "inf", "nil")) >= 0)
        return true;
    if (is_count && parse_count(cell, &count) == COUNT_OK) {
        *value = (double)count;
        return true;
    }
    if (!parse_saved_real(cell, value))
        return LIKWID_FAIL(file, line, "'%.60s' in the row %.80s is not a number; %s", cell,
                           row_name, "restore the original file");
    /* LIKWID's own exponents have a small e and seven digits. */
    if (is_count && strchr(cell, 'E') && strcspn(cell, "E") < strlen("1.234567"))
        run_note(file->run, NOTE_WARNING,
                 "%s: a spreadsheet cut counts to a few digits, as in 1.23E+11; use the file that "
                 "LIKWID wrote if you have it",
                 file->path);
    return true;
}

void likwid_file_free(struct likwid_file *file)
{
    for (size_t i = 0; i < file->session_count; i++)
        free(file->sessions[i].blocks);
    free(file->sessions);
    arena_free(&file->arena);
}
