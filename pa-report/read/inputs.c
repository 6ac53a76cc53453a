#include "pa-report/read/inputs.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/foreign.h"
#include "pa-report/read/links.h"
#include "pa-report/read/read_ahead.h"

static const struct reader *const READERS[] = {
    &fapp_reader,        &fapppx_reader,    &run_folder_reader, &likwid_reader, &papi_reader,
    &toplev_reader,      &perf_stat_reader, &lshwc_reader,      &smf_reader,    &his_counts_reader,
    &his_samples_reader, &his_map_reader,   &hpm_reader,        &table_reader};

enum outcome { READ, FOREIGN, UNREADABLE, FAILED };

struct intake {
    struct run *run;
    struct names read_paths;
    struct read_ahead ahead;
    const char *named; /* the path that the user gave; any other is only implied by it */
    bool skips_last_resorts;
    struct error *error;
};

static size_t first_reader_of(const char *text)
{
    size_t i = 0;
    while (i < COUNT_OF(READERS) && !(READERS[i]->recognise && READERS[i]->recognise(text)))
        i++;
    return i;
}

/* Its place in READERS, or their count if none knows the text. A tool's output shows near the start
 * or, after a program's own, near the end, so the middle is searched only if those tell nothing. */
static size_t reader_of(const char *text)
{
    enum { EDGE = 32 * 1024 };
    const size_t length = strlen(text);
    const char *head_end = length > (size_t)4 * EDGE ? memchr(text + EDGE, '\n', EDGE) : NULL;
    const char *tail = head_end ? memchr(text + length - (size_t)2 * EDGE, '\n', EDGE) : NULL;
    AUTO_FREE char *edges = tail ? format_text("%.*s%s", (int)(head_end - text), text, tail) : NULL;
    const size_t reader = edges ? first_reader_of(edges) : COUNT_OF(READERS);
    return reader < COUNT_OF(READERS) ? reader : first_reader_of(text);
}

static size_t reader_of_bytes(const struct byte_stream *stream)
{
    size_t i = 0;
    while (i < COUNT_OF(READERS) &&
           !(READERS[i]->recognise_bytes && READERS[i]->recognise_bytes(stream)))
        i++;
    return i;
}

/* Without any ending .gz. */
static char *plain_leading_file(const char *path)
{
    AUTO_FREE char *plain = format_text("%.*s", (int)unpacked_path_length(path), path);
    char *leader = NULL;
    for (size_t i = 0; !leader && i < COUNT_OF(READERS); i++)
        leader = READERS[i]->leading_file ? READERS[i]->leading_file(plain) : NULL;
    return leader;
}

static char *leading_file(const char *path)
{
    AUTO_FREE char *leader = plain_leading_file(path);
    return leader ? path_as_stored(leader) : NULL;
}

/* Judged by its start, so that no other large file is read twice. */
static const struct reader *find_apart_reader(const char *path, struct text *text)
{
    struct byte_stream stream;
    struct error ignored;
    AUTO_FREE char *leader = leading_file(path);
    if (leader || !implied_file_check(path, &ignored) || !byte_stream_open(&stream, path, &ignored))
        return NULL;
    AUTO_FREE char *start =
        format_text("%.*s", (int)stream.start_length, (const char *)stream.start);
    const size_t reader = reader_of(start);
    const bool is_apart = reader < COUNT_OF(READERS) && READERS[reader]->reads_apart &&
                          text_stream_refill(&stream, text, &ignored) == TEXT_FILE_OK;
    byte_stream_close(&stream);
    return is_apart ? READERS[reader] : NULL;
}

static void describe_foreign(const struct byte_stream *stream, const char *text,
                             struct error *error)
{
    if (!text[strspn(text, " \t\n")])
        error_set(error, "%s:1: the file is empty; copy or measure it again, or remove it",
                  stream->path);
    else if (!foreign_describe(stream, error))
        error_set(error,
                  "%s:1: not a counter file that pa-report knows, or cut short; pa-report --help "
                  "lists them, and a plain table needs the columns event and count",
                  stream->path);
}

static enum outcome read_stream(const struct intake *intake, struct byte_stream *stream)
{
    size_t reader = reader_of_bytes(stream);
    if (reader < COUNT_OF(READERS))
        return READERS[reader]->read_bytes(stream, intake->run, intake->error) ? READ : FAILED;
    AUTO_FREE char *text = NULL;
    const enum text_file_status status = text_stream_read(stream, &text, intake->error);
    if (status == TEXT_FILE_BINARY)
        foreign_describe(stream, intake->error);
    if (status != TEXT_FILE_OK)
        return status == TEXT_FILE_BINARY ? FOREIGN : UNREADABLE;
    reader = reader_of(text);
    if ((reader == COUNT_OF(READERS) || !READERS[reader]->keeps_text) && text_clean_pasted(text))
        reader = reader_of(text);
    if (reader < COUNT_OF(READERS) &&
        !(READERS[reader]->is_last_resort && intake->skips_last_resorts))
        return read_text(READERS[reader], stream->path, text, intake->run, intake->error) ? READ
                                                                                          : FAILED;
    describe_foreign(stream, text, intake->error);
    return FOREIGN;
}

/* Sets the error unless it was READ. */
static enum outcome read_file(struct intake *intake, const char *path)
{
    if (names_find(&intake->read_paths, path) != NO_INDEX)
        return READ;
    if (read_ahead_take(&intake->ahead, path, intake->run)) {
        names_add(&intake->read_paths, path);
        return READ;
    }
    struct byte_stream stream;
    if ((path != intake->named && !implied_file_check(path, intake->error)) ||
        !byte_stream_open(&stream, path, intake->error))
        return UNREADABLE;
    const enum outcome outcome = read_stream(intake, &stream);
    byte_stream_close(&stream);
    if (outcome == READ)
        names_add(&intake->read_paths, path);
    return outcome;
}

/* "pa6.csv" and "pa17.csv" have the same shape. The caller frees it. */
static char *name_shape(const char *name)
{
    char *shape = copy_text(name);
    char *end = shape;
    for (const char *last = name + unpacked_path_length(name); name < last; name++)
        if (!isdigit((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    *end = '\0';
    return shape;
}

struct folder_scan {
    struct names shapes; /* of the files that were read */
    struct names foreign;
    struct names unreadable; /* among those */
    const char *subfolder;
};

static bool scan_entry(struct intake *intake, const char *path, struct folder_scan *scan)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        if (S_ISDIR(status.st_mode) && !scan->subfolder)
            scan->subfolder = path;
        return true;
    }
    AUTO_FREE char *leader = leading_file(path);
    if (leader) {
        if (access(leader, F_OK) != 0)
            run_note(intake->run, NOTE_WARNING,
                     "%s was left out: its pass never finished, or %s is lost", path, leader);
        return true;
    }
    const enum outcome outcome = read_file(intake, path);
    if (outcome == FOREIGN || outcome == UNREADABLE)
        names_add(&scan->foreign, path);
    if (outcome == UNREADABLE) {
        names_add(&scan->unreadable, path);
        run_note(intake->run, NOTE_WARNING, "a file was left out: %s", intake->error->text);
    }
    if (outcome == READ)
        names_add(&scan->shapes, arena_adopt(&intake->run->arena, name_shape(path)));
    return outcome != FAILED;
}

/* Other files may share the folder, but one that is named like the counter files, or is an empty
 * CSV file, is a damaged pass: going on would quietly give a smaller report. */
static bool judge_foreign(struct intake *intake, const struct folder_scan *scan)
{
    for (uint32_t i = 0; i < scan->foreign.count; i++) {
        const char *path = scan->foreign.items[i];
        const char *shape = arena_adopt(&intake->run->arena, name_shape(path));
        const bool is_csv = ends_with_any_case(shape, ".csv");
        struct stat status;
        const bool empty = stat(path, &status) == 0 && status.st_size == 0;
        const bool is_unreadable = names_find(&scan->unreadable, path) != NO_INDEX;
        if (names_find(&scan->shapes, shape) != NO_INDEX || (is_csv && empty) ||
            ((is_csv || is_unreadable) && !scan->shapes.count))
            return read_file(intake, path) == READ;
        if (is_csv && !is_unreadable)
            run_note(intake->run, NOTE_WARNING, "%s was left out: it is not a counter file", path);
    }
    return true;
}

/* Almost any CSV file could be a plain table, so tables count only in a folder without other
 * counter files. */
static bool scan_last_resorts(struct intake *intake, struct folder_scan *scan)
{
    struct names paths = scan->foreign;
    bool sound = true;
    scan->foreign = (struct names){0};
    for (uint32_t i = 0; sound && i < paths.count; i++)
        sound = scan_entry(intake, paths.items[i], scan);
    names_free(&paths);
    return sound;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Most of a large job's files are read with the one that leads them, and need no system call here.
 */
static bool is_led_by_entry(const char *name, struct dirent **entries, size_t count)
{
    AUTO_FREE char *leader = plain_leading_file(name);
    const size_t place =
        leader ? LOWER_BOUND(i, count, strcmp(entries[i]->d_name, leader) < 0) : count;
    return place < count && same_text(entries[place]->d_name, leader);
}

static bool read_folder(struct intake *intake, const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        return FAIL(intake->error, "%s: cannot read it: %s", folder, strerror(errno));
    const char *separator = ends_with_any_case(folder, "/") ? "" : "/";
    const char **paths = arena_allocate(&intake->run->arena, (size_t)count, sizeof *paths);
    size_t path_count = 0;
    for (int i = 0; i < count; i++)
        if (entries[i]->d_name[0] != '.' &&
            !is_led_by_entry(entries[i]->d_name, entries, (size_t)count))
            paths[path_count++] =
                arena_format(&intake->run->arena, "%s%s%s", folder, separator, entries[i]->d_name);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    read_ahead_start(&intake->ahead, paths, path_count, find_apart_reader);
    struct folder_scan scan = {0};
    bool sound = true;
    intake->skips_last_resorts = true;
    for (size_t i = 0; sound && i < path_count; i++)
        sound = scan_entry(intake, paths[i], &scan);
    intake->skips_last_resorts = scan.shapes.count > 0;
    sound = sound && (scan.shapes.count || scan_last_resorts(intake, &scan)) &&
            judge_foreign(intake, &scan);
    intake->skips_last_resorts = false;
    if (sound && !scan.shapes.count)
        sound =
            FAIL(intake->error, "%s: no finished pass or counter file in this folder; %s%s", folder,
                 scan.subfolder ? "give a run's own folder, such as " : "give a run's folder",
                 scan.subfolder ? scan.subfolder : "");
    names_free(&scan.shapes);
    names_free(&scan.foreign);
    names_free(&scan.unreadable);
    return sound;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool read_path(struct intake *intake, const char *path)
{
    intake->named = path;
    if (is_folder(path))
        return read_folder(intake, path);
    AUTO_FREE char *leader = leading_file(path);
    return read_file(intake, leader ? leader : path) == READ;
}

/* The input's name, or for several the name of the first one's folder. */
static const char *label_for(struct run *run, const char *const *paths, size_t count)
{
    const char *first = paths[0];
    for (size_t i = 1; i < count; i++)
        first = strcmp(paths[i], first) < 0 ? paths[i] : first;
    if (same_text(first, "-"))
        return "stdin";
    const char *last_name = base_name(first);
    const bool wants_parent = count > 1 && !is_folder(first);
    char *resolved =
        wants_parent || strspn(last_name, ".") == strlen(last_name) ? realpath(first, NULL) : NULL;
    char *path = arena_adopt(&run->arena, resolved ? resolved : copy_text(first));
    if (wants_parent && strrchr(path, '/'))
        *strrchr(path, '/') = '\0';
    char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (count == 1 && !is_folder(first))
        name[unpacked_path_length(name)] = '\0';
    if (count == 1 && !is_folder(first) && strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
    return run_text(run, *name ? name : "run");
}

bool inputs_read(const char *const *paths, size_t count, struct run *run, struct error *error)
{
    struct intake intake = {.run = run, .error = error};
    bool sound = true;
    read_ahead_start(&intake.ahead, paths, count, find_apart_reader);
    for (size_t i = 0; sound && i < count; i++)
        sound = read_path(&intake, paths[i]);
    read_ahead_free(&intake.ahead);
    names_free(&intake.read_paths);
    free(text_take(&run->buffer));
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        sound = READERS[i]->finish ? READERS[i]->finish(run, sound, error) : sound;
    sound = sound && runs_within_limits(run, error);
    if (sound && run->options.has_period && !run->has_clock_intervals)
        sound = FAIL(error, "%s: its intervals have no time of day; leave out --per", paths[0]);
    const char *label = run->label = label_for(run, paths, count);
    size_t number = 0;
    for (struct run *each = run->next ? run : NULL; each; each = each->next)
        each->label = arena_format(&each->arena, "%s#%zu", label, ++number);
    return sound;
}

bool inputs_is_counter_file(const char *path)
{
    struct stat status;
    struct error ignored;
    struct byte_stream stream;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !byte_stream_open(&stream, path, &ignored))
        return false;
    AUTO_FREE char *text = NULL;
    AUTO_FREE char *leader = leading_file(path);
    const bool holds_counts = reader_of_bytes(&stream) < COUNT_OF(READERS) ||
                              (text_stream_read(&stream, &text, &ignored) == TEXT_FILE_OK &&
                               (leader || reader_of(text) < COUNT_OF(READERS)));
    byte_stream_close(&stream);
    return holds_counts;
}
