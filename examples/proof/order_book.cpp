// Finding: memory_latency or cache_latency. Array: pool.
// An exchange walks each account's chain of orders through a pool. The cure stores them together.
#include <vector>

#include "proof.h"

struct Order {
    const Order *next;
    long price, quantity, placed_at, flags[4];
};

class Book
{
  public:
    Book(size_t orders, uint32_t accounts) : first(accounts)
    {
        pool.resize(orders); // array
        std::vector<uint32_t> owner(orders), start(accounts + 1);
        for (uint32_t &account : owner)
            start[1 + (account = random_below(accounts))]++;
        for (uint32_t account = 0; account < accounts; account++)
            start[account + 1] += start[account];
        for (size_t i = 0; i < orders; i++) {
#ifdef CURED
            Order &order = pool[start[owner[i]]++];
#else
            Order &order = pool[i];
#endif
            order = {first[owner[i]], 100 + random_below(50), random_below(10), (long)i, {}};
            first[owner[i]] = &order;
        }
    }

    SEPARATE long exposure(uint32_t account) const
    {
        long sum = 0;
        for (const Order *order = first[account]; order; order = order->next) // cause
            sum += order->price * order->quantity;                            // cause
        return sum;
    }

  private:
    std::vector<Order> pool;
    std::vector<const Order *> first;
};

int main(int argc, char **argv)
{
    const uint32_t accounts = 2000;
    const Book book(1500000, accounts);
    long total = 0;
    for (int check = rounds(argc, argv, 11000); check > 0; check--)
        total += book.exposure(random_below(accounts));
    printf("%ld\n", total);
}
