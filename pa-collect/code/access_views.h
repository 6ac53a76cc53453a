/* The loads and stores whose addresses follow from the registers of a sample. */
#ifndef PA_COLLECT_CODE_ACCESS_VIEWS_H
#define PA_COLLECT_CODE_ACCESS_VIEWS_H

#include "pa-collect/code/decode.h"
#include "pa-collect/code/object.h"

enum { MOST_PAST_VIEWS = 2, MOST_COMING_VIEWS = 8 };

struct access_view {
    uint64_t instruction;
    struct memory_operand memory; /* in terms of the sample's registers */
    bool stores;
    bool is_past;  /* true only if the thread came straight from there, which is not known here */
    bool is_exact; /* else its index is lost, and it leads only to the array's start */
};

/* Those that have just run, and those that are next, as far as their registers stay as they are.
 * Both return how many. */
size_t access_views_past(struct code_place place, struct access_view views[MOST_PAST_VIEWS]);
size_t access_views_coming(struct code_place place, struct access_view views[MOST_COMING_VIEWS]);
/* `bias` is what loading added to the object's addresses. 0 if it cannot be told. */
uint64_t access_view_address(const struct access_view *view, const uint64_t *registers,
                             uint64_t bias);

#endif
