/* What the files that lay out the two pages share. Lengths are in points. */
#ifndef REPORT_WRITE_PDF_PDF_FLOW_H
#define REPORT_WRITE_PDF_PDF_FLOW_H

#include "pa-report/document/document.h"
#include "pa-report/write/plot/canvas.h"

#define PAGE_WIDTH 595.276
#define PAGE_HEIGHT 841.89
#define PAGE_MARGIN 26.0
#define TEXT_WIDTH (PAGE_WIDTH - 2 * PAGE_MARGIN)
#define TEXT_BOTTOM (PAGE_HEIGHT - 40)
enum { PAGE_COUNT = 2 };

/* How much the pages try to hold. */
struct fit {
    double size; /* of the font */
    double chart_height;
    size_t table_rows;
    size_t findings;
    size_t thread_rows; /* figures that are given for each thread */
    size_t more_charts; /* beyond the first sheet's */
};

struct flow {
    struct canvas *canvas;
    struct fit fit;
    size_t page; /* from 0; PAGE_COUNT or more once it has overflowed */
    double y;
    double last_bottom;  /* of the last page, above its notes */
    const char *heading; /* waits for what it heads */
};

/* pdf_flow.c */
bool flow_has_room(const struct flow *flow, double height);
void flow_turn_page(struct flow *flow);
/* Turns the page unless `height` more fits on it. Returns whether it did. */
bool flow_need(struct flow *flow, double height);
/* The next strip of the page. */
struct box flow_take(struct flow *flow, double height);
struct pen flow_pen(const struct flow *flow, uint32_t colour, enum face face);
double flow_row_height(const struct flow *flow);
/* Wrapped to the page, on `fill` unless that is NO_COLOUR. */
void flow_paragraph(struct flow *flow, const char *text, struct pen pen, uint32_t fill);
/* Small print about the table above it. */
void flow_remark(struct flow *flow, const char *format, ...) PRINTF_LIKE(2, 3);
/* Draws a cell's background, and returns the pen for its text. */
struct pen flow_dress(const struct flow *flow, const struct cell *cell, struct box box,
                      struct pen pen);
/* Never shortened, but set as small as it must be: for numbers. */
void flow_text_whole(const struct flow *flow, const char *text, double x, double y, double room,
                     struct pen pen);
/* With its mark. `brief` gives 12.3M for 12,345,678. */
void flow_number(const struct flow *flow, const struct cell *cell, struct box box, struct pen pen,
                 bool brief);

/* pdf_blocks.c. A finding that is not `in_full` is only its title. */
void pdf_block(struct flow *flow, const struct block *block, bool in_full);

/* pdf_table.c */
void pdf_table(struct flow *flow, const struct table *table);

/* pdf_figures.c: a table of one process and its threads, turned so that each figure is a row. */
bool pdf_is_of_one_process(const struct table *table);
/* How much a figure must tell about single threads to be among the `count` that tell most. */
double pdf_least_interest(const struct document *document, size_t count);
struct figure_notes {
    size_t threads;
    size_t threads_shown;
    bool has_extremes;
    bool shows_helpers;
    bool pooled; /* threads differ in a figure that is given only for the process */
};
void pdf_figures(struct flow *flow, const struct sheet *sheet, double least_interest,
                 struct figure_notes *notes);

#endif
