#include "pa-collect/code/loop_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/names.h"
#include "pa-collect/code/remarks.h"

enum { MOST_ASKED = 32 };

static bool holds(const struct listed_function *function, uint32_t loop, size_t instruction)
{
    uint32_t around = function->instructions[instruction].loop;
    while (around != NO_INDEX && around > loop)
        around = function->loops[around].parent;
    return around == loop;
}

/* Asks its tests, and some of its instructions, evenly spread. */
static struct code_line line_of(const struct listed_function *function,
                                const struct listed_loop *loop)
{
    const uint32_t index = (uint32_t)(loop - function->loops);
    uint64_t addresses[MOST_LOOP_MARKS + MOST_ASKED];
    size_t count = 0, all = 0;
    for (; count < loop->tests.count; count++)
        addresses[count] = loop->tests.addresses[count];
    for (size_t i = 0; i < function->instruction_count; i++)
        all += holds(function, index, i);
    const size_t every = all / MOST_ASKED + 1;
    for (size_t i = 0, seen = 0; i < function->instruction_count; i++)
        if (holds(function, index, i) && seen++ % every == 0)
            addresses[count++] = function->instructions[i].address;
    struct code_line line = {0};
    code_object_loop_line(function->object, addresses, count, loop->tests.count, &line);
    return line;
}

/* No loop begins after one inside it. The caller frees them. */
static struct code_line *find_lines(const struct listed_function *function)
{
    struct code_line *lines = allocate(function->loop_count, sizeof *lines);
    for (size_t i = 0; i < function->loop_count; i++)
        lines[i] = line_of(function, &function->loops[i]);
    for (size_t i = function->loop_count; i-- > 0;) {
        const uint32_t parent = function->loops[i].parent;
        if (parent != NO_INDEX && lines[parent].file == lines[i].file &&
            lines[parent].inlined == lines[i].inlined && lines[parent].line > lines[i].line)
            lines[parent].line = lines[i].line;
    }
    return lines;
}

static void write_place(FILE *table, const struct listed_function *listed,
                        const struct listed_loop *loop, struct code_line line)
{
    struct code_function function = {0};
    code_object_function(listed->object, loop->header, &function);
    csv_write_text(table, line.inlined ? line.inlined : function.name ? function.name : "");
    fputc(',', table);
    csv_write_text(table, line.file ? line.file : "");
    fputc(',', table);
    if (line.file)
        fprintf(table, "%" PRIu32, line.line);
}

static void write_measure(FILE *table, float measure)
{
    fputc(',', table);
    if (measure > 0)
        fprintf(table, "%.4g", measure);
}

static void write_loop(FILE *table, const struct listed_function *function,
                       const struct listed_loop *loop, struct code_line line, const char *remark)
{
    csv_write_text(table, code_object_path(function->object));
    fprintf(table, ",0x%" PRIx64 ",", loop->header);
    if (loop->parent != NO_INDEX)
        fprintf(table, "0x%" PRIx64, function->loops[loop->parent].header);
    fputc(',', table);
    write_place(table, function, loop, line);
    fputc(',', table);
    for (size_t i = 0; i < loop->entries.count; i++)
        fprintf(table, "%s0x%" PRIx64, i ? " " : "", loop->entries.addresses[i]);
    write_measure(table, loop->measures.throughput_cycles);
    write_measure(table, loop->measures.latency_cycles);
    write_measure(table, loop->measures.native_cycles);
    write_measure(table, loop->measures.footprint_bytes);
    fprintf(table, ",%s", chain_kind_names[loop->facts.chain]);
    write_measure(table, loop->facts.chain_cycles);
    write_measure(table, loop->facts.streams);
    write_measure(table, loop->facts.stream_bytes);
    write_measure(table, loop->facts.written_bytes);
    write_measure(table, loop->facts.lines_in_set);
    write_measure(table, loop->facts.blocked_loads);
    fputc(',', table);
    csv_write_text(table, remark ? remark : "");
    write_measure(table, loop->facts.repeated_divisions);
    fputc('\n', table);
}

static bool is_innermost(const struct listed_function *function, uint32_t loop)
{
    for (size_t i = loop; i < function->loop_count; i++)
        if (function->loops[i].parent == loop)
            return false;
    return true;
}

void loop_table_write(const struct code_listing *listing, FILE *table)
{
    fputs("object,address,parent,function,file,line,entries,throughput_cycles,latency_cycles,"
          "native_cycles,footprint_bytes,chain,chain_cycles,streams,stream_bytes,written_bytes,"
          "lines_in_set,blocked_loads,remark,repeated_divisions\n",
          table);
    struct remarks remarks = {0};
    for (size_t f = 0; f < listing->count; f++) {
        const struct listed_function *function = &listing->functions[f];
        struct code_line *lines = find_lines(function);
        for (uint32_t i = 0; i < function->loop_count; i++)
            write_loop(table, function, &function->loops[i], lines[i],
                       is_innermost(function, i) ? remarks_reason(&remarks, function, i, lines[i])
                                                 : NULL);
        free(lines);
    }
    remarks_free(&remarks);
}
