#include "view/diff/noise.h"

#include <math.h>

enum { BISECTIONS = 20, MOST_DEVIATIONS = 16 };

/* The z that a normal variable exceeds, in either direction, with probability `risk`. */
static double normal_quantile(double risk)
{
	double low = 0, high = MOST_DEVIATIONS;

	for (int i = 0; i < BISECTIONS; i++) {
		double middle = (low + high) / 2;

		*(erfc(middle / M_SQRT2) > risk ? &low : &high) = middle;
	}
	return high;
}

/* The t that is as rare as `z`, by Wallace's approximation. */
static double student_quantile(double z, double freedom)
{
	double stretched = z * (8 * freedom + 3) / (8 * freedom + 1);

	return sqrt(freedom * expm1(stretched * stretched / freedom));
}

static double freedom_of(const struct measurement *before, const struct measurement *after)
{
	return (double)(before->runs + after->runs - 2);
}

/* The variance of one run, as both sides show it. */
static double pooled_scatter(const struct measurement *before, const struct measurement *after)
{
	double squares = before->scatter * (double)(before->runs - 1) +
			 after->scatter * (double)(after->runs - 1);

	return squares > 0 ? squares / freedom_of(before, after) : 0;
}

double noise_variation_seen(const struct measurement *before, const struct measurement *after)
{
	double mean = (before->mean + after->mean) / 2;
	double sampling = (before->mean * before->step + after->mean * after->step) / 2;

	return sqrt(fmax(0, pooled_scatter(before, after) - sampling)) / mean;
}

double noise_between(const struct measurement *before, const struct measurement *after,
		     double variation, double risk)
{
	double runs_before = (double)before->runs, runs_after = (double)after->runs;
	/* What one sample adds to each side's mean. */
	double grain_before = before->step / runs_before, grain_after = after->step / runs_after;
	/* If nothing changed, both sides measure this; the finer one knows it better. */
	double common = (before->mean * grain_after + after->mean * grain_before) /
			(grain_before + grain_after);
	double per_run = 1 / runs_before + 1 / runs_after;
	double assumed =
		common * (grain_before + grain_after) + pow(common * variation, 2) * per_run;
	double seen = pooled_scatter(before, after) * per_run;
	double deviations = normal_quantile(risk);

	/* Only the excess is estimated from the few runs, so only it costs degrees of freedom. */
	if (seen > assumed)
		deviations = student_quantile(deviations,
					      freedom_of(before, after) * seen / (seen - assumed));
	/* Few samples are not normally distributed: one more of them allows for that. */
	return deviations * sqrt(fmax(assumed, seen)) + fmax(grain_before, grain_after);
}
