#include <memory>
#include <new>
#include <vector>

#include "phases.h"

struct Field {
    uint64_t *words;
    explicit Field(size_t count) : words(new uint64_t[count])
    {
    }
    ~Field()
    {
        delete[] words;
    }
};

int main(int count, char **)
{
    try {
        sink = reinterpret_cast<uintptr_t>(::operator new(static_cast<size_t>(count) << 62));
        return 1;
    } catch (const std::bad_alloc &) {
    }
    std::vector<uint64_t> left(WORDS), right(WORDS); /* left right */
    gather(left.data());
    gather(right.data());
    Field heat(WORDS); /* heat */
    Field cold(WORDS); /* cold */
    gather(heat.words);
    gather(cold.words);
    return 0;
}
