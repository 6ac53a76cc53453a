/* Finding: scalar_code.
 * An aligner compares bases until it meets the end of a string. The cure passes the length. */
#include "proof.h"

enum { GENOME = 20000, READ = 2048 };

static char genome[GENOME + 1], sample[READ + 1];
static uint8_t quality[READ];

static void sequence(char *bases, int count)
{
    for (int i = 0; i < count; i++)
        bases[i] = "ACGT"[random_below(4)];
}

SEPARATE static int penalty(const char *reference)
{
    int sum = 0;
#ifdef CURED
    for (int i = 0; i < READ; i++)
#else
    for (int i = 0; sample[i]; i++) /* cause */
#endif
        sum += quality[i] & -(sample[i] != reference[i]); /* cause */
    return sum;
}

int main(int argc, char **argv)
{
    sequence(genome, GENOME);
    sequence(sample, READ);
    for (int i = 0; i < READ; i++)
        quality[i] = (uint8_t)(10 + random_below(30));
    int best = INT32_MAX;
    for (int seed = rounds(argc, argv, 600000); seed > 0; seed--) {
        const int score = penalty(genome + random_below(GENOME - READ));
        best = score < best ? score : best;
    }
    printf("%d\n", best);
}
