#include "pa-report/write/data/value_printer.h"

#include <stdlib.h>

#include "pa-report/analyse/compare/compared_values.h"

struct frame {
    struct text before;
    struct text after;
    const char *basis;
    const char *flag;
    bool has_range;
};

struct value_printer {
    const struct comparison *comparison;
    size_t run;
    struct listing *listing;
    value_framer *frame;
    struct frame *frames; /* by the values' ids */
    const char *prefix;
    size_t prefix_length;
    struct text *text;
};

struct value_printer *value_printer_new(const struct report_set *set, size_t run,
                                        value_framer *frame)
{
    struct value_printer *printer = allocate(1, sizeof *printer);
    *printer = (struct value_printer){.comparison = set->comparison,
                                      .run = run,
                                      .listing = listing_new(set->items[run].analysis),
                                      .frame = frame};
    printer->frames = allocate(listing_size(printer->listing) + 1, sizeof *printer->frames);
    return printer;
}

void value_printer_free(struct value_printer *printer)
{
    for (size_t id = 0; id <= listing_size(printer->listing); id++) {
        free(printer->frames[id].before.data);
        free(printer->frames[id].after.data);
    }
    free(printer->frames);
    listing_free(printer->listing);
    free(printer);
}

static void add_value(void *context, const struct listed_value *value)
{
    const struct value_printer *printer = context;
    struct frame *frame = &printer->frames[value->id];
    if (!value->id || value->is_class || value->range > 0 || frame->has_range ||
        frame->basis != value->basis || frame->flag != value->flag) {
        frame->before.length = frame->after.length = 0;
        frame->basis = value->basis;
        frame->flag = value->flag;
        frame->has_range = value->range > 0;
        printer->frame(value, &frame->before, &frame->after);
    }
    text_add_bytes(printer->text, printer->prefix, printer->prefix_length);
    text_add_bytes(printer->text, frame->before.data, frame->before.length);
    if (!value->is_class)
        text_add_string(printer->text, value->number);
    text_add_bytes(printer->text, frame->after.data, frame->after.length);
}

void value_printer_add_row(struct value_printer *printer, size_t row, const char *prefix,
                           struct text *text)
{
    printer->prefix = prefix;
    printer->prefix_length = strlen(prefix);
    printer->text = text;
    list_row_values(printer->listing, printer->comparison, printer->run, row, add_value, printer);
}
