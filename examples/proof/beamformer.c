/* Finding: cache_thrashing. Array: channels.
 * The hydrophones' buffers are a power of two long, so the samples of one instant share a cache
 * set. The cure pads each buffer by a line. */
#include "proof.h"

#ifdef CURED
enum { PADDING = 16 };
#else
enum { PADDING = 0 };
#endif
enum { PHONES = 24, LENGTH = 4096, PITCH = LENGTH + PADDING, SMOOTHINGS = 14 };

/* The output follows the loudest hydrophone, less the mean of all. */
SEPARATE static void combine(const int32_t *channels, int phones, int32_t *beam)
{
    for (int t = 0; t < LENGTH; t++) {
        int32_t sum = 0, loudest = 0;
        const int32_t *at = channels + t;
        for (int phone = 0; phone < phones; phone++, at += PITCH) { /* cause */
            sum += *at;                                             /* cause */
            loudest = *at > loudest ? *at : loudest;                /* cause */
        }
        beam[t] = loudest - sum / PHONES;
    }
}

SEPARATE static int32_t envelope(const int32_t *beam, int shift)
{
    int32_t level = 0;
    for (int t = 0; t < LENGTH; t++)
        level += (beam[t] - level) >> shift;
    return level;
}

int main(int argc, char **argv)
{
    const int pings = rounds(argc, argv, 5500);
    static int32_t beam[LENGTH];
    int32_t *channels = checked(calloc((size_t)PHONES * PITCH, sizeof *channels)); /* array */
    for (int phone = 0; phone < PHONES; phone++)
        for (int t = 0; t < LENGTH; t++)
            channels[phone * PITCH + t] = (int32_t)random_below(60000);
    long echo = 0;
    for (int ping = 0; ping < pings; ping++) {
        channels[ping % PHONES * PITCH + ping % LENGTH] = (int32_t)random_below(60000);
        combine(channels, PHONES, beam);
        for (int shift = 1; shift <= SMOOTHINGS; shift++)
            echo += envelope(beam, shift);
    }
    printf("%ld\n", echo);
    free(channels);
}
