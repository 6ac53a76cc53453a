/* Sends a program's calls to our wrappers, by rewriting the slots of its global offset tables.
 *
 * Exporting the wrappers would be simpler, but a program that asks whether MPI or OpenMP is there
 * would be told that it is, and symbol versions and the user's own wrappers would be lost. This
 * way, a wrapper calls just what the slot would have called. */
#ifndef PA_WAIT_REBIND_H
#define PA_WAIT_REBIND_H

#include "pa-wait/loaded.h"

struct hook {
    const char *name;
    any_function wrapper;
    /* Gets the first slot's function; a slot bound to another is then missed. NULL if the wrapper
     * knows what to call. */
    any_function *real;
};

enum hook_verdict { HOOK_TAKE, HOOK_LEAVE, HOOK_MISSED };

struct hook_set {
    const struct hook *hooks; /* ends with a NULL name */
    enum hook_verdict (*judge)(const struct hook *hook, const struct loaded *caller,
                               const struct loaded *provider);
    /* Told of calls that should be timed and cannot be. May be NULL. */
    void (*missed)(const struct hook *hook);
    /* It also takes the provider's own slots, and pointers in initialised data. Then no call gets
     * past it, and all pointers to a function stay equal. */
    bool takes_every_reference;
};

/* For a function NAME, with a wrapper timed_NAME that calls REAL(NAME). */
#define DECLARE_REAL(name) static any_function real_##name
#define REAL(name) ((__typeof__(&timed_##name))real_##name)
/* clang-format off */
#define HOOK(name) {#name, (any_function)timed_##name, &real_##name}
/* clang-format on */

/* Rebinds the objects loaded so far, and later ones as they come. Call it from a constructor: the
 * loader is then not half way through some other object. The sets end with NULL. */
void rebind_start(const struct hook_set *const *sets);
/* Lets calls past a set's wrappers from now on, but for those through a function's address, which
 * must stay the same. Does nothing, and returns false, if the code at `caller` makes only such. */
bool rebind_undo(const struct hook_set *set, uintptr_t caller);
/* As rebind_start(), for the MPI library's one set. */
__attribute__((visibility("default"))) void pa_timing_rebind_mpi(const struct hook_set *set);

#endif
