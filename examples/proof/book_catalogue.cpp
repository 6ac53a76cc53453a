// Finding: scalar_code.
// A library's catalogue narrows a search by year. The loop stores bytes, which might overwrite the
// vectors' own pointers and sizes, so it stays scalar. The cure takes those into locals first.
#include <numeric>
#include <vector>

#include "proof.h"

class Catalogue
{
  public:
    explicit Catalogue(size_t books) : year(books), shelf(books), matches(books)
    {
        for (size_t book = 0; book < books; book++) {
            year[book] = (int16_t)(1850 + random_below(170));
            shelf[book] = (uint8_t)random_below(8);
        }
    }

    SEPARATE void choose_shelf(uint8_t wanted)
    {
        uint8_t *match = matches.data();
        for (const uint8_t place : shelf)
            *match++ = place != wanted;
    }

    SEPARATE void narrow(int16_t from, int16_t to)
    {
#ifdef CURED
        uint8_t *match = matches.data();
        const int16_t *printed = year.data();
        for (size_t book = 0, books = matches.size(); book < books; book++)
            match[book] &= (uint8_t)((printed[book] >= from) & (printed[book] <= to));
#else
        for (size_t book = 0; book < matches.size(); book++)                       // cause
            matches[book] &= (uint8_t)((year[book] >= from) & (year[book] <= to)); // cause
#endif
    }

    SEPARATE int hits() const
    {
        return std::accumulate(matches.begin(), matches.end(), 0);
    }

  private:
    std::vector<int16_t> year;
    std::vector<uint8_t> shelf, matches;
};

int main(int argc, char **argv)
{
    Catalogue catalogue(6000);
    long hits = 0;
    for (int search = rounds(argc, argv, 235000); search > 0; search--) {
        const auto from = (int16_t)(1850 + random_below(120));
        catalogue.choose_shelf((uint8_t)(search % 8));
        catalogue.narrow(from, (int16_t)(from + 40));
        hits += catalogue.hits();
    }
    printf("%ld\n", hits);
}
