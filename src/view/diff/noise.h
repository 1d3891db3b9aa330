/* How far two figures can lie apart by chance. docs/diff.md explains the model. */
#pragma once

#include "base/types.h"

/* One side's runs of one function. */
struct measurement {
	double mean;
	double scatter; /* the runs' variance around it; 0 for a single run */
	double step;	/* what one sample adds to a run's figure */
	size_t runs;
};

/*
 * The difference of the means that chance exceeds with probability `risk`. `variation` is the
 * relative standard deviation that runs are taken to have at least.
 */
double noise_between(const struct measurement *before, const struct measurement *after,
		     double variation, double risk);
/* The relative standard deviation that the runs show beyond sampling. A mean must be above 0. */
double noise_variation_seen(const struct measurement *before, const struct measurement *after);
