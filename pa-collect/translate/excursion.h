/* Takes one stopped thread through translated code for a moment, and back to its own.
 *
 * The thread makes no system call and runs no handler meanwhile: the excursion ends before either,
 * and at any code that may change. If the collector dies in between, so does the program, as it
 * would at any other time. */
#ifndef PA_COLLECT_TRANSLATE_EXCURSION_H
#define PA_COLLECT_TRANSLATE_EXCURSION_H

#include "pa-collect/os/brief_stop.h"
#include "pa-collect/translate/guest.h"

struct excursion {
    struct guest *guest;
    struct brief_stop *stop;
    struct registers registers; /* the program's, before and after */
    enum flavour flavour;
    uint64_t length_ns;  /* of running */
    uint64_t longest_ns; /* with the time that translating takes */
    bool may_work_ahead; /* there is a CPU to spare for that */
    uint32_t legs;       /* how often it was sent on */
};

/* False if the thread was killed meanwhile. Else it is still stopped, and is to be released. */
bool excursion_make(struct excursion *excursion);

#endif
