// Finding: page_faults or allocation.
// Each sheet is drawn on a fresh bitmap, whose pages the kernel must supply again. The cure keeps
// one bitmap and clears it.
#include <vector>

#include "proof.h"

constexpr size_t width = 5100, height = 7000, glyphs = 16000, glyph_side = 32;

using Bitmap = std::vector<uint8_t>;

SEPARATE static long typeset(Bitmap &sheet, const Bitmap &font)
{
    long ink = 0;
    for (size_t n = 0; n < glyphs; n++) {
        const uint8_t *glyph = &font[random_below(96) * glyph_side * glyph_side];
        uint8_t *corner = &sheet[n / 140 * 58 * width + n % 140 * 35];
        for (size_t y = 0; y < glyph_side; y++)
            for (size_t x = 0; x < glyph_side; x++)
                corner[y * width + x] &= glyph[y * glyph_side + x];
        ink += 255 - corner[width + 1];
    }
    return ink;
}

int main(int argc, char **argv)
{
    const int sheets = rounds(argc, argv, 55);
    Bitmap font(96 * glyph_side * glyph_side);
    for (uint8_t &dot : font)
        dot = (uint8_t)random_below(256);
    long ink = 0;
#ifdef CURED
    Bitmap sheet;
    for (int n = 0; n < sheets; n++) {
        sheet.assign(width * height, 255);
        ink += typeset(sheet, font);
    }
#else
    for (int n = 0; n < sheets; n++) {     // cause
        Bitmap sheet(width * height, 255); // cause
        ink += typeset(sheet, font);
    }
#endif
    printf("%ld\n", ink);
}
