/* Finding: scalar_code.
 * A server unmasks the frames that its clients send. The key is indexed by a position that the loop
 * keeps wrapping, so it goes a byte at a time. The cure repeats the key over a block. */
#include "proof.h"

enum { FRAME = 4096, FRAMES = 6, BLOCK = 64 };

SEPARATE static void unmask(uint8_t *restrict text, const uint8_t *restrict wire, size_t length,
                            const uint8_t *restrict key)
{
    size_t done = 0;
#ifdef CURED
    uint8_t wide[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        wide[i] = key[i & 3];
    for (; done + BLOCK <= length; done += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            text[done + i] = wire[done + i] ^ wide[i];
#endif
    for (unsigned turn = 0; done < length; done++) { /* cause */
        text[done] = wire[done] ^ key[turn];         /* cause */
        turn = (turn + 1) & 3;                       /* cause */
    }
}

SEPARATE static int count_lines(const uint8_t *text, size_t length)
{
    int lines = 0;
    for (size_t i = 0; i < length; i++)
        lines += text[i] == '\n';
    return lines;
}

int main(int argc, char **argv)
{
    const int frames = rounds(argc, argv, 700000);
    static uint8_t wire[FRAMES][FRAME], text[FRAME];
    for (int frame = 0; frame < FRAMES; frame++)
        for (int i = 0; i < FRAME; i++)
            wire[frame][i] = (uint8_t)random_below(256);
    long lines = 0;
    for (int frame = 0; frame < frames; frame++) {
        uint8_t key[4];
        for (int i = 0; i < 4; i++)
            key[i] = (uint8_t)random_below(256);
        const size_t length = FRAME - random_below(500);
        unmask(text, wire[frame % FRAMES], length, key);
        lines += count_lines(text, length);
    }
    printf("%ld\n", lines);
}
