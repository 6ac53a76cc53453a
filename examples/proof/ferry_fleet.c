/* Finding: strided_access. Array: logbook.
 * A ferry line's logbook has one row of gauges for each minute. The review takes one gauge at a
 * time down all the rows. The cure takes a row at a time, and keeps a count for each gauge. */
#include "proof.h"

enum { MINUTES = 20000, GAUGES = 300 };

SEPARATE static void count_excesses(const int32_t *restrict logbook, const int32_t *restrict limit,
                                    int32_t *restrict excesses)
{
#ifdef CURED
    for (int gauge = 0; gauge < GAUGES; gauge++)
        excesses[gauge] = 0;
    for (int minute = 0; minute < MINUTES; minute++)
        for (int gauge = 0; gauge < GAUGES; gauge++)
            excesses[gauge] += logbook[minute * GAUGES + gauge] > limit[gauge];
#else
    for (int gauge = 0; gauge < GAUGES; gauge++) {
        int32_t count = 0;
        for (int minute = 0; minute < MINUTES; minute++)              /* cause */
            count += logbook[minute * GAUGES + gauge] > limit[gauge]; /* cause */
        excesses[gauge] = count;
    }
#endif
}

int main(int argc, char **argv)
{
    const int reviews = rounds(argc, argv, 300);
    int32_t *logbook = checked(malloc(sizeof *logbook * MINUTES * GAUGES)); /* array */
    int32_t limit[GAUGES], excesses[GAUGES];
    for (int i = 0; i < MINUTES * GAUGES; i++)
        logbook[i] = (int32_t)random_below(4000);
    for (int gauge = 0; gauge < GAUGES; gauge++)
        limit[gauge] = 3000 + gauge;
    long alarms = 0;
    for (int review = 0; review < reviews; review++) {
        count_excesses(logbook, limit, excesses);
        for (int gauge = 0; gauge < GAUGES; gauge++) {
            alarms += excesses[gauge];
            limit[gauge] += excesses[gauge] > MINUTES / 20 ? 7 : -5;
        }
    }
    printf("%ld\n", alarms);
    free(logbook);
}
