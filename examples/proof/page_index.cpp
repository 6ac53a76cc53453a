// Finding: tlb_misses. Array: pages.
// A database follows links between the headers of its cached pages. The headers fit in the caches,
// but the pages do not fit in the TLB. The cure asks for huge pages.
#include <sys/mman.h>
#include <utility>

#include "proof.h"

struct Page {
    uint32_t next_leaf, rows;
    char data[4096 + 56];
};

class BufferPool
{
  public:
    static constexpr uint32_t count = 7000;

    BufferPool()
    {
        const size_t huge_page = 2 << 20, bytes = 14 * huge_page;
        pages = static_cast<Page *>(checked(aligned_alloc(huge_page, bytes))); // array
#ifdef CURED
        madvise(pages, bytes, MADV_HUGEPAGE);
#endif
        for (uint32_t i = 0; i < count; i++)
            pages[i] = {i, random_below(60), {}};
        for (uint32_t i = count - 1; i > 0; i--)
            std::swap(pages[i].next_leaf, pages[random_below(i)].next_leaf);
    }

    SEPARATE long count_rows(uint32_t page, int leaves) const
    {
        long rows = 0;
        for (int i = 0; i < leaves; i++) { // cause
            rows += pages[page].rows;      // cause
            page = pages[page].next_leaf;  // cause
        }
        return rows;
    }

  private:
    Page *pages;
};

int main(int argc, char **argv)
{
    static const BufferPool pool;
    long rows = 0;
    for (int query = rounds(argc, argv, 50000); query > 0; query--)
        rows += pool.count_rows(random_below(BufferPool::count), 1000);
    printf("%ld\n", rows);
}
