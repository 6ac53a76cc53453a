/* All of a function's loops, and which lies in which. */
#ifndef PA_COLLECT_BANDS_NEST_H
#define PA_COLLECT_BANDS_NEST_H

#include "pa-collect/bands/graph.h"

/* Lists the instructions of a graph that has been judged, and the loops of each nest that has a
 * sample. */
struct listed_function nest_list(const struct graph *graph, struct code_object *object);

#endif
