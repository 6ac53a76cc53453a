// Finding: call_overhead.
// A pedal board makes a virtual call for every sample of every effect. The cure makes one call for
// a whole buffer.
#include <memory>
#include <vector>

#include "proof.h"

using Buffer = std::vector<float>;

struct Effect {
    virtual ~Effect() = default;
    virtual float shape(float sample) const = 0;
    virtual void shape_all(Buffer &buffer) const = 0;
};

template <class Kind> struct Pedal : Effect {
    void shape_all(Buffer &buffer) const override
    {
        const Kind pedal = static_cast<const Kind &>(*this);
        for (float &sample : buffer)
            sample = pedal.shape(sample);
    }
};

struct Boost final : Pedal<Boost> {
    float shape(float sample) const override // cause
    {
        return gain * sample; // cause
    }

  private:
    float gain = 1.1F;
};

struct Overdrive final : Pedal<Overdrive> {
    float shape(float sample) const override // cause
    {
        return sample - bend * sample * sample * sample; // cause
    }

  private:
    float bend = 0.2F;
};

SEPARATE static void play(const Effect &effect, Buffer &buffer)
{
#ifdef CURED
    effect.shape_all(buffer);
#else
    for (float &sample : buffer)       // cause
        sample = effect.shape(sample); // cause
#endif
}

SEPARATE static float loudness(const Buffer &buffer)
{
    float level = 0;
    for (const float sample : buffer)
        level = 0.99F * level + sample * sample;
    return level;
}

int main(int argc, char **argv)
{
    const int buffers = rounds(argc, argv, 290000);
    std::vector<std::unique_ptr<Effect>> board;
    for (int pair = 0; pair < 2; pair++) {
        board.push_back(std::make_unique<Boost>());
        board.push_back(std::make_unique<Overdrive>());
    }
    Buffer take(8192), buffer;
    for (float &sample : take)
        sample = (float)(random_fraction() - 0.5);
    double total = 0;
    for (int i = 0; i < buffers; i++) {
        const auto start = take.begin() + i % 16 * 512L;
        buffer.assign(start, start + 512);
        for (const auto &effect : board)
            play(*effect, buffer);
        total += loudness(buffer);
    }
    printf("%.7g\n", total);
}
