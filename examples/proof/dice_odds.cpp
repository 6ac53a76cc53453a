// Finding: false_sharing. Array: tables.
// Two threads play a board game, each with a small state beside the other's. The cure gives each
// state its own lines.
#include <array>

#include "proof.h"

#ifdef CURED
constexpr size_t spacing = 128;
#else
constexpr size_t spacing = 32;
#endif

struct alignas(spacing) Table {
    uint64_t seed;
    std::array<uint32_t, 6> landed;
};

alignas(128) static std::array<Table, 2> tables;
static std::array<uint8_t, 64> street_of;

SEPARATE static void play(Table &table, uint8_t *log, int turns)
{
    unsigned square = 0;
    for (int turn = 0; turn < turns; turn++) {               // cause
        table.seed = table.seed * 2862933555777941757U + 7U; // cause
        square = (square + 1 + (table.seed >> 61)) % 64;     // cause
        table.landed[street_of[square]]++;                   // cause
        log[turn] = (uint8_t)square;                         // cause
    }
}

SEPARATE static long rent(const uint8_t *log, int turns, long purse)
{
    for (int turn = 0; turn < turns; turn++)
        purse += log[turn] - (purse >> 6);
    return purse;
}

int main(int argc, char **argv)
{
    const int games = rounds(argc, argv, 62000);
    for (uint8_t &street : street_of)
        street = (uint8_t)random_below(6);
    long total = 0;
#pragma omp parallel for num_threads(2) reduction(+ : total)
    for (int player = 0; player < 2; player++) {
        std::array<uint8_t, 2000> log;
        tables[player].seed = player + 1;
        for (int game = 0; game < games; game++) {
            play(tables[player], log.data(), log.size());
            total += rent(log.data(), log.size(), 1500);
        }
    }
    printf("%ld\n", total + tables[0].landed[2] + tables[1].landed[3]);
}
