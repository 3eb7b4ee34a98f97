/* Student's t distribution, for a variance that was estimated from few runs. */
#pragma once

/* The value that t exceeds with the probability `tail`, which is under a half. The degrees of
 * freedom are rounded down and clamped to the range from 1 to 100, so they may be infinite. */
double student_quantile(double tail, double degrees_of_freedom);
