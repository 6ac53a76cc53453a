/* Finding: divisions.
 * A roster finds each worker's day in a cycle whose length is known only when it runs, with a
 * remainder. The sum is less than two cycles, so the cure subtracts instead. */
#include "proof.h"

enum { WORKERS = 3000, LONGEST = 56 };

SEPARATE static void advance(uint32_t *restrict day, const uint32_t *restrict leave, uint32_t cycle)
{
#ifdef CURED
    for (int i = 0; i < WORKERS; i++) {
        const uint32_t next = day[i] + 1 + leave[i];
        day[i] = next >= cycle ? next - cycle : next;
    }
#else
    for (int i = 0; i < WORKERS; i++)             /* cause */
        day[i] = (day[i] + 1 + leave[i]) % cycle; /* cause */
#endif
}

SEPARATE static long wages(const uint32_t *day, const uint16_t *pay)
{
    long sum = 0;
    for (int i = 0; i < WORKERS; i++)
        sum += pay[day[i]];
    return sum;
}

int main(int argc, char **argv)
{
    const int days = rounds(argc, argv, 210000);
    const uint32_t cycle = 28 + random_below(LONGEST - 28);
    static uint32_t day[WORKERS], leave[WORKERS];
    uint16_t pay[LONGEST];
    for (int i = 0; i < LONGEST; i++)
        pay[i] = (uint16_t)(i % 7 < 5 ? 120 + i : 0);
    for (int i = 0; i < WORKERS; i++)
        day[i] = random_below(cycle);
    long bill = 0;
    for (int today = 0; today < days; today++) {
        const uint32_t worker = random_below(WORKERS);
        leave[worker] = random_below(14);
        advance(day, leave, cycle);
        leave[worker] = 0;
        bill += wages(day, pay);
    }
    printf("%ld\n", bill);
}
