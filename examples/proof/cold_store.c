/* Finding: scalar_code.
 * A logger's readings are checked against their limits. The early return keeps the loop scalar,
 * though it is seldom taken. The cure checks a whole page and tests once. */
#include <stdbool.h>

#include "proof.h"

enum { PAGE = 1024, PAGES = 12 };

SEPARATE static bool within(const int16_t *reading, const int16_t *target, int count, int16_t slack)
{
#ifdef CURED
    int16_t outside = 0;
    for (int i = 0; i < count; i++) {
        const int16_t drift = (int16_t)(reading[i] - target[i]);
        outside = (int16_t)(outside | (drift > slack) | (drift < -slack));
    }
    return !outside;
#else
    for (int i = 0; i < count; i++) {                            /* cause */
        const int16_t drift = (int16_t)(reading[i] - target[i]); /* cause */
        if (drift > slack || drift < -slack)                     /* cause */
            return false;
    }
    return true;
#endif
}

int main(int argc, char **argv)
{
    const int audits = rounds(argc, argv, 230000);
    static int16_t readings[PAGES][PAGE], target[PAGE];
    for (int i = 0; i < PAGE; i++) {
        target[i] = (int16_t)(i / 16 - 1800);
        for (int page = 0; page < PAGES; page++)
            readings[page][i] = (int16_t)(target[i] + (int)random_below(100) - 50);
    }
    long passed = 0;
    for (int audit = 0; audit < audits; audit++) {
        int16_t *probe = &readings[audit % PAGES][random_below(PAGE)];
        const int16_t held = *probe;
        *probe = (int16_t)(held + (int)random_below(40));
        for (int page = 0; page < PAGES; page++)
            passed += within(readings[page], target, PAGE, 70);
        *probe = held;
    }
    printf("%ld\n", passed);
}
