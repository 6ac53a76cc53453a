/* Finding: strided_access. Array: returns.
 * A risk model finds each asset's worst day in a table stored by day. The cure goes day by day. */
#include "proof.h"

enum { DAYS = 2500, ASSETS = 3001 };

struct market {
    float *returns, *benchmark, *worst;
};

static void load_history(struct market *market)
{
    market->returns = checked(malloc(sizeof(float) * DAYS * ASSETS)); /* array */
    market->benchmark = checked(malloc(sizeof(float) * DAYS));
    market->worst = checked(malloc(sizeof(float) * ASSETS));
    for (int i = 0; i < DAYS * ASSETS; i++)
        market->returns[i] = (float)(random_fraction() - 0.5);
}

SEPARATE static void find_worst_days(const float *returns, const float *benchmark, float *worst)
{
#ifdef CURED
    for (int asset = 0; asset < ASSETS; asset++)
        worst[asset] = 0;
    for (int day = 0; day < DAYS; day++)
        for (int asset = 0; asset < ASSETS; asset++) {
            const float excess = returns[day * ASSETS + asset] - benchmark[day];
            worst[asset] = excess < worst[asset] ? excess : worst[asset];
        }
#else
    for (int asset = 0; asset < ASSETS; asset++) {
        float least = 0;
        for (int day = 0; day < DAYS; day++) {                                   /* cause */
            const float excess = returns[day * ASSETS + asset] - benchmark[day]; /* cause */
            least = excess < least ? excess : least;                             /* cause */
        }
        worst[asset] = least;
    }
#endif
}

int main(int argc, char **argv)
{
    static struct market market;
    load_history(&market);
    double risk = 0;
    for (int scenario = rounds(argc, argv, 35); scenario > 0; scenario--) {
        for (int day = 0; day < DAYS; day++)
            market.benchmark[day] = (float)(random_fraction() / 10);
        find_worst_days(market.returns, market.benchmark, market.worst);
        risk -= market.worst[scenario % ASSETS];
    }
    printf("%g\n", risk);
}
