/* The figures that `stat` prints after the '#'. */
#include "event/generic.h"
#include "view/stat/sums.h"

static const struct ratio {
	enum hardware_event event, base;
	bool percent;
	const char *unit;
} ratios[] = {
	{HARDWARE_INSTRUCTIONS, HARDWARE_CYCLES, false, "insn per cycle"},
	{HARDWARE_BRANCH_MISSES, HARDWARE_BRANCHES, true, "of all branches"},
	{HARDWARE_CACHE_MISSES, HARDWARE_CACHE_REFERENCES, true, "of all cache refs"},
	{HARDWARE_STALLED_FRONTEND, HARDWARE_CYCLES, true, "frontend cycles idle"},
	{HARDWARE_STALLED_BACKEND, HARDWARE_CYCLES, true, "backend cycles idle"},
};

static bool counts(const struct stat_sum *sum, enum event_type type, u64 config)
{
	return sum->event->attr.type == type && generic_config(&sum->event->attr) == config;
}

/* 0 if that event was not counted. */
static double value_beside(const struct stat_sums *sums, const struct stat_sum *sum,
			   enum event_type type, u64 config)
{
	const struct stat_sum *other = stat_sum_beside(sums, sum, type, config);

	return other ? (double)other->reading.value : 0;
}

static struct stat_metric quotient(double value, double base, struct stat_metric form)
{
	if (base <= 0)
		return (struct stat_metric){0};
	form.value = (form.percent ? 100 : 1) * value / base;
	return form;
}

static struct stat_metric rate(double value, double nanoseconds)
{
	static const char *const units[] = {"/sec", "K/sec", "M/sec", "G/sec"};
	struct stat_metric metric = quotient(value * NS_PER_SECOND, nanoseconds,
					     (struct stat_metric){.decimals = 3, .unit = units[0]});

	for (size_t i = 1; i < COUNT_OF(units) && metric.value > 1000; i++) {
		metric.value /= 1000;
		metric.unit = units[i];
	}
	return metric;
}

struct stat_metric stat_metric_of(const struct stat_sums *sums, const struct stat_sum *sum,
				  u64 elapsed)
{
	double value = (double)sum->reading.value;

	if (generic_is_clock(&sum->event->attr))
		return quotient(value, (double)elapsed,
				(struct stat_metric){.decimals = 3, .unit = "CPUs utilized"});
	for (const struct ratio *ratio = ratios; ratio < ratios + COUNT_OF(ratios); ratio++)
		if (counts(sum, EVENT_HARDWARE, ratio->event))
			return quotient(value, value_beside(sums, sum, EVENT_HARDWARE, ratio->base),
					(struct stat_metric){0, 2, ratio->percent, ratio->unit});

	double busy = value_beside(sums, sum, EVENT_SOFTWARE, SOFTWARE_TASK_CLOCK);

	if (busy <= 0)
		busy = value_beside(sums, sum, EVENT_SOFTWARE, SOFTWARE_CPU_CLOCK);
	if (counts(sum, EVENT_HARDWARE, HARDWARE_CYCLES))
		return quotient(value, busy, (struct stat_metric){.decimals = 3, .unit = "GHz"});
	return rate(value, busy);
}
