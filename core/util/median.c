#include "core/util/median.h"

#include <math.h>

#include "core/util/names.h"

/* Hoare's selection: puts a number where sorting would, with none larger before it. The pivots are
 * scattered, so that no pattern among ranks makes it slow. */
static void settle(double *numbers, size_t count, ptrdiff_t place)
{
    uint64_t chance = HASH_START;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        chance = hash_bytes(chance, &low, sizeof low);
        const double pivot = numbers[low + (ptrdiff_t)(chance % (uint64_t)(high - low + 1))];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (numbers[left] < pivot)
                left++;
            while (numbers[right] > pivot)
                right--;
            if (left <= right) {
                const double moved = numbers[left];
                numbers[left++] = numbers[right];
                numbers[right--] = moved;
            }
        }
        low = right < place ? left : low;
        high = place < left ? right : high;
    }
}

double median_of(double *numbers, size_t count)
{
    const size_t upper = count / 2;
    settle(numbers, count, (ptrdiff_t)upper);
    if (count % 2)
        return numbers[upper];
    double lower = numbers[0];
    for (size_t i = 1; i < upper; i++)
        lower = fmax(lower, numbers[i]);
    return (lower + numbers[upper]) / 2;
}
