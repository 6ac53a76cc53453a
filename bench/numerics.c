/* numerics dgemm|stencil|sparse|qsort ROUNDS: work for bench/exact.py. All but qsort use OpenMP. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER = 768, TILE = 64, SIDE = 160, ROWS = 400000, ROW_ENTRIES = 27, KEYS = 1000000 };

static double a[ORDER][ORDER], b[ORDER][ORDER], c[ORDER][ORDER];
static double grids[2][SIDE][SIDE][SIDE];
static double values[ROWS][ROW_ENTRIES], x[ROWS], y[ROWS];
static int columns[ROWS][ROW_ENTRIES];
static uint32_t keys[KEYS];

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

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(long round);
    } kernels[] = {{"dgemm", dgemm}, {"stencil", stencil}, {"sparse", sparse}, {"qsort", sort}};
    double sum = 0;
    for (size_t i = 0; argc == 3 && i < sizeof kernels / sizeof *kernels; i++)
        for (long round = 0;
             strcmp(argv[1], kernels[i].name) == 0 && round < strtol(argv[2], NULL, 10); round++)
            sum += kernels[i].run(round);
    printf("%g\n", sum);
    return sum == 0;
}
