// Finding: scalar_code.
// A booking system seeks the best seat and its place at once, which keeps the loop scalar. The cure
// packs both into one integer, and takes the greatest.
#include <algorithm>
#include <vector>

#include "proof.h"

class Arena
{
  public:
    explicit Arena(size_t seats) : view(seats), demand(seats)
    {
        for (int32_t &quality : view)
            quality = (int32_t)random_below(100);
    }

    SEPARATE int32_t best_seat(int32_t taste, int32_t thrift) const
    {
        const auto seats = (int32_t)view.size();
#ifdef CURED
        int32_t best = 0;
        for (int32_t seat = 0; seat < seats; seat++) {
            const int32_t appeal = taste * view[seat] + thrift * (32 - demand[seat]);
            best = std::max(best, appeal << 12 | (4095 - seat));
        }
        return 4095 - (best & 4095);
#else
        int32_t best = -1, place = 0;
        for (int32_t seat = 0; seat < seats; seat++) {                                // cause
            const int32_t appeal = taste * view[seat] + thrift * (32 - demand[seat]); // cause
            if (appeal > best) {                                                      // cause
                best = appeal;                                                        // cause
                place = seat;                                                         // cause
            }
        }
        return place;
#endif
    }

    SEPARATE void note_searches(int searches)
    {
        for (int search = 0; search < searches; search++) {
            int32_t &wanted = demand[random_below((uint32_t)demand.size())];
            wanted = (wanted + 1) & 31;
        }
    }

  private:
    std::vector<int32_t> view, demand;
};

int main(int argc, char **argv)
{
    Arena arena(3000);
    long total = 0;
    for (int minute = rounds(argc, argv, 500000); minute > 0; minute--) {
        arena.note_searches(300);
        total += arena.best_seat(1 + minute % 64, 1 + minute % 50);
    }
    printf("%ld\n", total);
}
