// Finding: scalar_code.
// A store of a byte may change the picture's own members, so the loop stays scalar. The cure copies
// them to local variables.
#include <vector>

#include "proof.h"

class Picture
{
  public:
    Picture(size_t width, size_t height) : pixels(width * height)
    {
        for (uint8_t &pixel : pixels)
            pixel = (uint8_t)random_below(256);
    }

    SEPARATE void fade_towards(const Picture &other, uint8_t weight)
    {
#ifdef CURED
        uint8_t *to = pixels.data();
        const uint8_t *from = other.pixels.data();
        for (size_t i = 0, count = pixels.size(); i < count; i++)
            to[i] = (uint16_t)(to[i] * (256 - weight) + from[i] * weight) >> 8;
#else
        for (size_t i = 0; i < pixels.size(); i++)                                    // cause
            pixels[i] = (pixels[i] * (256 - weight) + other.pixels[i] * weight) >> 8; // cause
#endif
    }

    int at(size_t i) const
    {
        return pixels[i % pixels.size()];
    }

  private:
    std::vector<uint8_t> pixels;
};

int main(int argc, char **argv)
{
    Picture screen(320, 200);
    const Picture slides[] = {{320, 200}, {320, 200}};
    long brightness = 0;
    for (int frame = rounds(argc, argv, 22000); frame > 0; frame--) {
        screen.fade_towards(slides[frame / 50 % 2], 20);
        brightness += screen.at(frame);
    }
    printf("%ld\n", brightness);
}
