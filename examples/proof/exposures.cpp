// Finding: page_faults or allocation.
// Each frame of a telescope gets a new buffer, whose pages the kernel must supply. The cure keeps
// one buffer.
#include <vector>

#include "proof.h"

class Pipeline
{
  public:
    explicit Pipeline(size_t pixels) : raw(pixels)
    {
        for (size_t i = 0; i < pixels; i++)
            raw[i] = (uint8_t)(i * 37);
    }

    SEPARATE double brightness(float gain, size_t star)
    {
#ifdef CURED
        static std::vector<float> frame(raw.size());
#else
        std::vector<float> frame(raw.size()); // cause
#endif
        calibrate(frame.data(), gain);
        return frame[star] + frame[star + 1];
    }

  private:
    SEPARATE void calibrate(float *frame, float gain) const
    {
        for (size_t i = 0; i < raw.size(); i++)
            frame[i] = gain * raw[i];
    }

    std::vector<uint8_t> raw;
};

int main(int argc, char **argv)
{
    Pipeline pipeline(3200 * 3200);
    double light = 0;
    for (int frame = rounds(argc, argv, 50); frame > 0; frame--)
        light += pipeline.brightness(1.5F, random_below(3200 * 3199));
    printf("%g\n", light);
}
