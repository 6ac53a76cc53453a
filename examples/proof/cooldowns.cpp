// Finding: strided_access. Array: units.
// A game counts down one timer in each large record. The cure keeps the timers in their own array.
#include <vector>

#include "proof.h"

struct Unit {
    float transform[16], velocity[3];
    int cooldown;
    char name[48];
    int inventory[16];
};

class World
{
  public:
    explicit World(size_t count) : timers(count)
    {
        units.resize(count); // array
        for (size_t i = 0; i < count; i++)
            timers[i] = units[i].cooldown = (int)random_below(1000);
    }

    SEPARATE long tick()
    {
        int ready = 0;
#ifdef CURED
        for (int &timer : timers)
            ready += --timer <= 0;
#else
        for (Unit &unit : units)           // cause
            ready += --unit.cooldown <= 0; // cause
#endif
        return ready;
    }

  private:
    std::vector<Unit> units;
    std::vector<int> timers;
};

int main(int argc, char **argv)
{
    World world(500000);
    long actions = 0;
    for (int frame = rounds(argc, argv, 400); frame > 0; frame--)
        actions += world.tick();
    printf("%ld\n", actions);
}
