/* Finding: branch_misses.
 * A search engine decodes gaps of one byte or two, as chance has it. The cure uses a mask. */
#include "proof.h"

enum { POSTINGS = 300000 };

static uint8_t list[2 * POSTINGS + 1];

static void build_index(void)
{
    uint8_t *end = list;
    for (int i = 0; i < POSTINGS; i++) {
        const uint32_t gap = random_below(256);
        *end++ = (uint8_t)gap;
        if (gap >= 128)
            *end++ = (uint8_t)random_below(128);
    }
}

SEPARATE static uint32_t last_document(const uint8_t *at, int count)
{
    uint32_t document = 0;
    for (int i = 0; i < count; i++) { /* cause */
        uint32_t gap = *at++;         /* cause */
#ifdef CURED
        const uint32_t more = gap >> 7;
        gap = (gap & 127) | (((uint32_t)*at << 7) & -more);
        at += more;
#else
        if (gap & 128)                                /* cause */
            gap = (gap & 127) | (uint32_t)*at++ << 7; /* cause */
#endif
        document += gap; /* cause */
    }
    return document;
}

int main(int argc, char **argv)
{
    build_index();
    double sum = 0;
    for (int query = rounds(argc, argv, 1100); query > 0; query--)
        sum += last_document(list, POSTINGS - query % 1000);
    printf("%g\n", sum);
}
