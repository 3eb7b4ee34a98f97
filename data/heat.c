/* Heat spreads through a plate whose conductivity depends on its temperature.
 * The example that comes with proftree: build it with -fopenmp, and run it under proftree --run.
 * With any argument it looks the conductivity up in a table, which mends its imbalance. */
#include <math.h>
#include <stdio.h>

enum { SIZE = 256, STEPS = 1200, TABLE_SIZE = 1024 };
static const double hottest = 1000;

static double plates[2][SIZE][SIZE];
static double table[TABLE_SIZE + 1];

/* A series that needs more terms the hotter the plate is. */
static double conductivity(double temperature)
{
    double x = 8 * temperature / hottest + 0.001;
    double sum = 1;
    double term = 1;
    for (int n = 1; term > 1e-12 * sum; n++) {
        term *= x / n;
        sum += term;
    }
    return 0.1 + 0.1 / sum;
}

static void tabulate(void)
{
    for (int i = 0; i <= TABLE_SIZE; i++)
        table[i] = conductivity(hottest * i / TABLE_SIZE);
}

static void light_burner(double plate[SIZE][SIZE])
{
    for (int cell = SIZE * SIZE * 5 / 8; cell < SIZE * SIZE * 6 / 8; cell++)
        plate[cell / SIZE][cell % SIZE] = hottest;
}

static void relax(double old[SIZE][SIZE], double next[SIZE][SIZE], int tabulated)
{
#pragma omp parallel for schedule(static)
    for (int y = 1; y < SIZE - 1; y++) {
        for (int x = 1; x < SIZE - 1; x++) {
            double here = old[y][x];
            double k = tabulated ? table[(int)(here / hottest * TABLE_SIZE)] : conductivity(here);
            double around = old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1];
            next[y][x] = here + k * (around - 4 * here);
        }
    }
}

/* Where the ranks of a parallel run would wait for each other. */
static double global_sum(double part)
{
    return part;
}

static double residual(double old[SIZE][SIZE], double next[SIZE][SIZE])
{
    double sum = 0;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            sum += (next[y][x] - old[y][x]) * (next[y][x] - old[y][x]);
    return sqrt(global_sum(sum));
}

static double step(int number, int tabulated)
{
    light_burner(plates[number % 2]);
    relax(plates[number % 2], plates[1 - number % 2], tabulated);
    return residual(plates[0], plates[1]);
}

int main(int argc, char **argv)
{
    (void)argv;
    double change = 0;
    if (argc > 1)
        tabulate();
    for (int number = 0; number < STEPS; number++)
        change = step(number, argc > 1);
    printf("after %d steps the plate still changes by %.1f\n", STEPS, change);
    return 0;
}
