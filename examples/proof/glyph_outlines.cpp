// Finding: page_faults or allocation.
// A typesetter flattens each curve of a glyph into a new vector, which grows point by point and is
// thrown away. The cure keeps one vector and clears it.
#include <cmath>
#include <vector>

#include "proof.h"

struct Point {
    float x, y;
};

struct Curve {
    Point from, control, to;
    int pieces;
};

SEPARATE static float length_of(const std::vector<Point> &line)
{
    float length = 0;
    for (size_t i = 1; i < line.size(); i++) {
        const float x = line[i].x - line[i - 1].x, y = line[i].y - line[i - 1].y;
        length += std::sqrt(x * x + y * y);
    }
    return length;
}

static Point along(const Curve &curve, float t)
{
    const float a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
    return {a * curve.from.x + b * curve.control.x + c * curve.to.x,
            a * curve.from.y + b * curve.control.y + c * curve.to.y};
}

SEPARATE static double perimeter(const std::vector<Curve> &outline)
{
    double sum = 0;
#ifdef CURED
    std::vector<Point> line;
#endif
    for (const Curve &curve : outline) { // cause
#ifdef CURED
        line.clear();
#else
        std::vector<Point> line; // cause
#endif
        const float step = 1 / (float)curve.pieces;
        for (int i = 0; i <= curve.pieces; i++)            // cause
            line.push_back(along(curve, step * (float)i)); // cause
        sum += length_of(line);
    } // cause
    return sum;
}

static Point random_point()
{
    return {(float)random_below(2048), (float)random_below(2048)};
}

int main(int argc, char **argv)
{
    const int lines = rounds(argc, argv, 35000);
    std::vector<Curve> outline(500);
    for (Curve &curve : outline)
        curve = {random_point(), random_point(), random_point(), 2 + (int)random_below(4)};
    double ink = 0;
    for (int line = 0; line < lines; line++) {
        outline[random_below(500)].control = random_point();
        ink += perimeter(outline);
    }
    printf("%.7g\n", ink);
}
