#include "study/compare/student.h"

#include <math.h>

/* The probability that |t| is under sqrt(degrees) * tan(angle). For whole degrees of freedom this
 * is a finite series: Abramowitz and Stegun, 26.7.3 and 26.7.4. */
static double central_probability(double angle, unsigned degrees)
{
    double cosine = cos(angle);
    double term = degrees % 2 ? cosine : 1;
    double sum = 0;
    for (unsigned power = degrees % 2; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return degrees % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_quantile(double tail, double degrees_of_freedom)
{
    /* Beyond this many degrees, the quantiles that are used here fall by only a few percent. */
    enum { MAX_DEGREES = 100, BISECTIONS = 24 };
    const double rounding = 1e-9;
    unsigned degrees = (unsigned)fmax(1, fmin(degrees_of_freedom + rounding, MAX_DEGREES));
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        if (central_probability(middle, degrees) < 1 - 2 * tail)
            low = middle;
        else
            high = middle;
    }
    return sqrt(degrees) * tan(high);
}
