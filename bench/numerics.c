/* numerics KERNEL ROUNDS: work for bench/exact.py and bench/bursts.py. All but qsort use OpenMP.
 * Built with -DWITH_MPI, each rank runs the kernel, and they add up their results after each round.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

enum { ORDER = 768, TILE = 64, SIDE = 160, ROWS = 400000, ROW_ENTRIES = 27, KEYS = 1000000 };
enum { STREAM = 12000000, BODIES = 2500 };

static double a[ORDER][ORDER], b[ORDER][ORDER], c[ORDER][ORDER];
static double grids[2][SIDE][SIDE][SIDE];
static double values[ROWS][ROW_ENTRIES], x[ROWS], y[ROWS];
static int columns[ROWS][ROW_ENTRIES];
static uint32_t keys[KEYS];
static double streams[3][STREAM];
static double places[3][BODIES], pulls[BODIES];

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(state >> 33);
}

static double dgemm(long round)
{
    for (int i = 0; round == 0 && i < ORDER * ORDER; i++)
        a[i / ORDER][i % ORDER] = b[i % ORDER][i / ORDER] = i % 7;
#pragma omp parallel for
    for (int top = 0; top < ORDER; top += TILE)
        for (int middle = 0; middle < ORDER; middle += TILE)
            for (int i = top; i < top + TILE; i++)
                for (int k = middle; k < middle + TILE; k++)
                    for (int j = 0; j < ORDER; j++)
                        c[i][j] += a[i][k] * b[k][j];
    return c[1][1];
}

static double stencil(long round)
{
    double(*restrict from)[SIDE][SIDE] = grids[round % 2];
    double(*restrict to)[SIDE][SIDE] = grids[1 - round % 2];
#pragma omp parallel for
    for (int i = 1; i < SIDE - 1; i++)
        for (int j = 1; j < SIDE - 1; j++)
            for (int k = 1; k < SIDE - 1; k++)
                to[i][j][k] = 1 + (from[i - 1][j][k] + from[i + 1][j][k] + from[i][j - 1][k] +
                                   from[i][j + 1][k] + from[i][j][k - 1] + from[i][j][k + 1]) *
                                      0.125;
    return to[1][1][1];
}

static double sparse(long round)
{
    for (int i = 0; round == 0 && i < ROWS * ROW_ENTRIES; i++) {
        const int row = i / ROW_ENTRIES;
        columns[row][i % ROW_ENTRIES] = (row + (int)(next_random() % 5000)) % ROWS;
        x[row] = values[row][i % ROW_ENTRIES] = 1;
    }
#pragma omp parallel for
    for (int row = 0; row < ROWS; row++) {
        double sum = 0;
        for (int i = 0; i < ROW_ENTRIES - row % 3; i++)
            sum += values[row][i] * x[columns[row][i]];
        y[row] = sum;
    }
    return y[1];
}

static int compare_keys(const void *left, const void *right)
{
    const uint32_t first = *(const uint32_t *)left;
    const uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

static double sort(long round)
{
    for (int i = 0; i < KEYS; i++)
        keys[i] = next_random();
    qsort(keys, KEYS, sizeof *keys, compare_keys);
    return keys[round % KEYS];
}

/* Each round moves 32 bytes an element, with the line that a store first reads. */
static double triad(long round)
{
    for (int i = 0; round == 0 && i < STREAM; i++)
        streams[1][i] = streams[2][i] = i % 5 + 1;
#pragma omp parallel for
    for (int i = 0; i < STREAM; i++)
        streams[0][i] = streams[1][i] + 3 * streams[2][i];
    return streams[0][1];
}

static double bodies(long round)
{
    for (int i = 0; round == 0 && i < 3 * BODIES; i++)
        places[i / BODIES][i % BODIES] = next_random() % 1000;
#pragma omp parallel for
    for (int i = 0; i < BODIES; i++) {
        double pull = 0;
        for (int j = 0; j < BODIES; j++) {
            double square = 1;
            for (int axis = 0; axis < 3; axis++)
                square += (places[axis][i] - places[axis][j]) * (places[axis][i] - places[axis][j]);
            pull += (j % 16 ? 1 : exp(-square / 1e6)) / (square * sqrt(square));
        }
        pulls[i] = pull;
    }
    return pulls[1];
}

/* Kernels of very different rates by turns, each for some tenths of a second. */
static double phases(long round)
{
    double sum = sort(round);
    for (long i = 0; i < 20; i++)
        sum += triad(20 * round + i);
    for (long i = 0; i < 6; i++)
        sum += dgemm(6 * round + i);
    for (long i = 0; i < 10; i++)
        sum += bodies(10 * round + i);
    return sum;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(long round);
    } kernels[] = {{"dgemm", dgemm}, {"stencil", stencil}, {"sparse", sparse}, {"qsort", sort},
                   {"triad", triad}, {"bodies", bodies},   {"phases", phases}};
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
#endif
    double sum = 0;
    for (size_t i = 0; argc == 3 && i < sizeof kernels / sizeof *kernels; i++) {
        for (long round = 0;
             strcmp(argv[1], kernels[i].name) == 0 && round < strtol(argv[2], NULL, 10); round++) {
            double result = kernels[i].run(round);
#ifdef WITH_MPI
            MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#endif
            sum += result;
        }
    }
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    printf("%g\n", sum);
    return sum == 0;
}
