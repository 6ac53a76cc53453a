// Finding: branch_misses.
// A lender scores applicants with small decision trees, and each turn left or right is a toss of a
// coin. The cure works out the child's index from the comparison.
#include <array>
#include <vector>

#include "proof.h"

using Applicant = std::array<float, 8>;

struct Split {
    uint32_t trait;
    float threshold;
};

struct Tree {
    std::array<Split, 3> splits;
    std::array<int, 4> points;
};

SEPARATE static long score_all(const Tree &tree, const std::vector<Applicant> &applicants)
{
    long sum = 0;
    const Split &root = tree.splits[0];
    for (const Applicant &person : applicants) { // cause
#ifdef CURED
        const size_t side = !(person[root.trait] < root.threshold);
        const Split &child = tree.splits[1 + side];
        sum += tree.points[2 * side + !(person[child.trait] < child.threshold)];
#else
        const Split &left = tree.splits[1], &right = tree.splits[2];
        if (person[root.trait] < root.threshold) {   // cause
            if (person[left.trait] < left.threshold) // cause
                sum += tree.points[0];               // cause
            else
                sum += tree.points[1];                      // cause
        } else if (person[right.trait] < right.threshold) { // cause
            sum += tree.points[2];                          // cause
        } else {
            sum += tree.points[3]; // cause
        }
#endif
    }
    return sum;
}

int main(int argc, char **argv)
{
    const int trees = rounds(argc, argv, 13000);
    std::vector<Applicant> applicants(12000);
    for (Applicant &person : applicants)
        for (float &trait : person)
            trait = (float)random_fraction();
    long total = 0;
    for (int i = 0; i < trees; i++) {
        Tree tree{};
        for (Split &split : tree.splits)
            split = {random_below(8), (float)(0.3 + 0.4 * random_fraction())};
        for (int &points : tree.points)
            points = (int)random_below(50);
        total += score_all(tree, applicants);
    }
    printf("%ld\n", total);
}
