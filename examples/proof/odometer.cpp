// Finding: store_forwarding.
// The output may overlap a member, so each step stores the member and loads it again. The cure
// keeps it in a local variable.
#include <vector>

#include "proof.h"

class Odometer
{
  public:
    SEPARATE void follow(const std::vector<double> &speeds, std::vector<double> &legs, double dt)
    {
#ifdef CURED
        double distance = this->distance;
#endif
        for (size_t i = 0; i < speeds.size(); i++) { // cause
            const double leg = speeds[i] * dt;       // cause
            legs[i] = leg;                           // cause
            distance += legs[i];                     // cause
        }
#ifdef CURED
        this->distance = distance;
#endif
    }

    double reading() const
    {
        return distance;
    }

  private:
    double distance = 0;
};

int main(int argc, char **argv)
{
    std::vector<double> speeds(1200), legs(speeds.size());
    for (double &speed : speeds)
        speed = 30 * random_fraction();
    Odometer odometer;
    for (int trip = rounds(argc, argv, 330000); trip > 0; trip--)
        odometer.follow(speeds, legs, 0.1 + trip % 3);
    printf("%g\n", odometer.reading());
}
