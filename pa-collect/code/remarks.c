#include "pa-collect/code/remarks.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/util/names.h"
#include "core/util/text.h"
#include "pa-collect/code/remark_file.h"
#include "pa-collect/code/symbol_names.h"
#include "pa-collect/os/clock.h"

/* Each rank of a job searches, so the search must be light on a shared file system. */
enum { MOST_FOLDERS = 256, MOST_ENTRIES = 20000 };

struct unit_remarks {
    const struct code_object *object;
    const char *source;
    struct loop_remarks loops;
};

/* For the file that was written last between a unit's source and its program. */
struct search {
    const char *source;
    char *stem;
    const char *suffix;
    uint64_t after_ns;
    uint64_t until_ns;
    struct names folders;
    size_t entries;
    char *found;
};

/* NULL if that compiler left none. GCC lists its options, unless it is told not to. */
static const char *suffix_of(const char *producer)
{
    if (!starts_with(producer, "GNU "))
        return strstr(producer, "lang") ? ".opt.yaml" : NULL;
    return strstr(producer, " -fsave-optimization-record") || !strstr(producer, " -")
               ? ".opt-record.json.gz"
               : NULL;
}

/* 0 unless it is an ordinary file. */
static uint64_t written_ns(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? clock_ns_of(status.st_mtim) : 0;
}

/* Whether the word stands there, after one of the characters `before` or at the start, and before
 * the character `after`. */
static bool has_word(const char *text, const char *before, const char *word, char after)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || strchr(before, at[-1])) && at[strlen(word)] == after)
            return true;
    return false;
}

/* Build tools put objects in such folders, and below them in folders named as the source's. */
static bool may_hold_objects(const struct search *search, const char *name)
{
    static const char *const patterns[] = {"CMakeFiles", "*.dir",  "*.p",  "__",
                                           "obj*",       "build*", ".libs"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return name[0] != '.' && has_word(search->source, "/", name, '/');
}

static void search_folder(struct search *search, const char *path)
{
    DIR *folder = opendir(path);
    for (const struct dirent *entry;
         folder && search->entries++ < MOST_ENTRIES && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        AUTO_FREE char *whole = format_text("%s/%s", path, name);
        if (!ends_with_any_case(name, search->suffix)) {
            if (entry->d_type != DT_REG && may_hold_objects(search, name))
                names_add(&search->folders, whole);
            continue;
        }
        const uint64_t ns = has_word(name, "-", search->stem, '.') ? written_ns(whole) : 0;
        if (ns && ns >= search->after_ns && ns <= search->until_ns) {
            search->after_ns = ns;
            free(search->found);
            search->found = copy_text(whole);
        }
    }
    if (folder)
        closedir(folder);
}

static void read_unit(struct unit_remarks *read, const struct code_unit *unit)
{
    AUTO_FREE char *program = copy_text(code_object_path(read->object));
    AUTO_FREE char *stem = copy_text(base_name(unit->source));
    stem[strcspn(stem, ".")] = '\0';
    struct search search = {.source = unit->source,
                            .stem = stem,
                            .suffix = suffix_of(unit->producer),
                            .after_ns = written_ns(unit->source),
                            .until_ns = written_ns(program)};
    if (!search.suffix)
        return;
    names_add(&search.folders, dirname(program));
    if (unit->folder[0] == '/')
        names_add(&search.folders, unit->folder);
    for (uint32_t i = 0; i < search.folders.count && i < MOST_FOLDERS; i++)
        search_folder(&search, search.folders.items[i]);
    if (search.found)
        remark_file_read(search.found, &read->loops);
    free(search.found);
    names_free(&search.folders);
}

static const struct loop_remarks *of_unit(struct remarks *remarks, struct code_place place)
{
    struct code_unit unit;
    if (!code_object_unit(place.object, place.address, &unit))
        return NULL;
    for (size_t i = 0; i < remarks->count; i++)
        if (remarks->units[i].object == place.object &&
            same_text(remarks->units[i].source, unit.source))
            return &remarks->units[i].loops;
    struct unit_remarks *added = APPEND(remarks->units, remarks->count);
    *added = (struct unit_remarks){.object = place.object, .source = unit.source};
    read_unit(added, &unit);
    return &added->loops;
}

static bool is_on_line(const struct loop_remark *remark, struct code_line line)
{
    return line.file && remark->line == line.line && same_text(remark->file, base_name(line.file));
}

static bool is_in_function(const struct loop_remark *remark, const char *name)
{
    AUTO_FREE char *of_c = symbol_readable(remark->function, false);
    AUTO_FREE char *of_fortran = symbol_readable(remark->function, true);
    return name && (same_text(of_c, name) || same_text(of_fortran, name));
}

/* Remarks have no addresses. One fits a loop best if it is on the loop's own line, and otherwise
 * the better, the more of the loop's instructions are on its line. */
static size_t *rate_fits(const struct loop_remarks *loops, const struct listed_function *function,
                         uint32_t loop, struct code_line first)
{
    size_t *fits = allocate(loops->count, sizeof *fits);
    for (size_t i = 0; i < function->instruction_count; i++) {
        struct code_line line;
        if (function->instructions[i].loop != loop ||
            !code_object_bare_line(function->object, function->instructions[i].address, &line))
            continue;
        for (size_t n = 0; n < loops->count; n++)
            fits[n] += is_on_line(&loops->items[n], line);
    }
    struct code_function symbol = {0};
    code_object_function(function->object, function->loops[loop].header, &symbol);
    for (size_t n = 0; n < loops->count; n++) {
        if (is_on_line(&loops->items[n], first))
            fits[n] = function->instruction_count + 1;
        /* An inlined loop has a remark for each function that it went into. */
        fits[n] = fits[n] ? 2 * fits[n] + is_in_function(&loops->items[n], symbol.name) : 0;
    }
    return fits;
}

const char *remarks_reason(struct remarks *remarks, const struct listed_function *function,
                           uint32_t loop, struct code_line line)
{
    const struct loop_remarks *loops =
        of_unit(remarks, (struct code_place){function->object, function->loops[loop].header});
    if (!loops || !loops->count)
        return NULL;
    AUTO_FREE size_t *fits = rate_fits(loops, function, loop, line);
    const char *reason = NULL;
    size_t best = 0;
    for (size_t n = 0; n < loops->count; n++) {
        /* Among equals an inner loop comes last, and one that was vectorised may be this one. */
        if (fits[n] > best || (fits[n] == best && reason))
            reason = loops->items[n].reason;
        best = fits[n] > best ? fits[n] : best;
    }
    return reason;
}

void remarks_free(struct remarks *remarks)
{
    for (size_t i = 0; i < remarks->count; i++)
        loop_remarks_free(&remarks->units[i].loops);
    free(remarks->units);
    *remarks = (struct remarks){0};
}
