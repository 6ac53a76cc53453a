// Finding: call_overhead.
// Billing makes a virtual call, always to the same function, for each reading. The cure makes one
// for each customer.
#include <algorithm>
#include <memory>
#include <vector>

#include "proof.h"

struct Tariff {
    virtual ~Tariff() = default;
    virtual int price(int units) const = 0;
    virtual int price_all(const std::vector<int> &readings) const = 0;
};

template <int Allowance> struct Tiered final : Tariff {
    int price(int units) const override // cause
    {
        return 3 * units + 4 * std::max(units - Allowance, 0); // cause
    }                                                          // cause

    int price_all(const std::vector<int> &readings) const override
    {
        int sum = 0;
        for (int units : readings)
            sum += price(units);
        return sum;
    }
};

SEPARATE static int bill(const Tariff &tariff, const std::vector<int> &readings)
{
#ifdef CURED
    return tariff.price_all(readings);
#else
    int sum = 0;
    for (int units : readings)      // cause
        sum += tariff.price(units); // cause
    return sum;
#endif
}

int main(int argc, char **argv)
{
    const std::unique_ptr<Tariff> tariffs[] = {std::make_unique<Tiered<20>>(),
                                               std::make_unique<Tiered<50>>(),
                                               std::make_unique<Tiered<70>>()};
    std::vector<int> readings(4000);
    for (int &units : readings)
        units = (int)random_below(100);
    long revenue = 0;
    for (int customer = rounds(argc, argv, 200000); customer > 0; customer--)
        revenue += bill(*tariffs[customer / 1000 % 3], readings);
    printf("%ld\n", revenue);
}
