/* A finding's words, with the figures and names that they quote. {NAME} stands for a value, and
 * {NAME? words} for words that appear only where NAME has a value other than 0. */
#ifndef REPORT_ANALYSE_JUDGE_WORDING_H
#define REPORT_ANALYSE_JUDGE_WORDING_H

#include "core/model/formula.h"

enum mention {
    MENTION_PLACE,  /* "the loop at a.c:41" */
    MENTION_ARRAY,  /* "`grid` (allocated at a.c:18)" */
    MENTION_OUTER,  /* the line of the loop around it */
    MENTION_CALLEE, /* "`f`" */
    MENTION_REMARK, /* why the compiler did not vectorise the loop */
    MENTION_OTHERS, /* the other places with the same diagnosis */
    MENTION_LONE,   /* the functions that only the main thread runs */
    MENTION_COUNT
};
extern const char *const mention_names[];

struct phrase {
    const char *text;             /* NULL for a name */
    const struct formula *figure; /* a term or a metric; NULL for a mention */
    enum mention mention;
    size_t guarded; /* if the name is a condition, how many of the next phrases depend on it */
};

struct wording {
    struct phrase *phrases;
    size_t count;
};

/* Gives a figure's formula, or NULL after setting the error. */
typedef const struct formula *figure_finder(const void *context, const struct node *name);

/* With no `find`, braces are text like any other. */
bool wording_read(struct wording *wording, struct arena *arena, const struct node *scalar,
                  figure_finder *find, const void *context, struct error *error);

#endif
