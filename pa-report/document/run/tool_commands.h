/* How to ask the tool that made an input for more events. */
#ifndef REPORT_DOCUMENT_RUN_TOOL_COMMANDS_H
#define REPORT_DOCUMENT_RUN_TOOL_COMMANDS_H

#include "core/counts/counts.h"
#include "core/model/model.h"

/* What a command is to count. */
struct wish {
    const struct model *model;
    const struct recording *recording; /* the input's first, whose rows the command must match */
    bool *events;                      /* for each of the model's */
    bool *metrics;
};

struct tool_syntax {
    /* NULL for a tool that is asked for groups of events, which the metrics name. */
    bool (*can_count)(const struct event *event);
    bool uses_stand_ins;
    /* The caller frees it. */
    char *(*command)(const struct wish *wish);
};

/* NULL for pa-collect, and for a tool whose passes are fixed. */
const struct tool_syntax *tool_syntax_of(const struct recording *recording);

/* The caller frees it. */
char *collect_command(const struct recording *recording);

#endif
