#include "record/refusal.h"

#include <errno.h>
#include <sys/resource.h>

bool refusal_is_lack(int reason)
{
	return reason == ENOENT || reason == ENODEV || reason == ENXIO || reason == EOPNOTSUPP;
}

/* The highest kernel.perf_event_paranoid that allows the event. */
static long level_needed(const struct attr *attr, const struct target *target)
{
	if (attr->type == EVENT_TRACEPOINT && attr->sample_type & SAMPLE_RAW)
		return -1;
	if (target->kind == TARGET_CPUS)
		return 0;
	return attr_has(attr, ATTR_EXCLUDE_KERNEL) ? 2 : 1;
}

static void explain_permission(struct text *why, const struct attr *attr,
			       const struct target *target)
{
	long level = kernel_setting("perf_event_paranoid", 2), needed = level_needed(attr, target);

	text_put(why, "no permission");
	if (level > needed)
		text_printf(why,
			    ": kernel.perf_event_paranoid is %ld; run as root or with CAP_PERFMON, "
			    "or `sysctl kernel.perf_event_paranoid=%ld`",
			    level, needed);
	else if (target->kind == TARGET_TASKS)
		text_put(why, ": another user's process needs root, CAP_PERFMON or CAP_SYS_PTRACE");
	else
		text_put(why, ", though kernel.perf_event_paranoid allows it: a container needs "
			      "CAP_PERFMON, and a seccomp profile that allows perf_event_open");
}

static void explain_descriptors(struct text *why)
{
	struct rlimit limit = {0};

	getrlimit(RLIMIT_NOFILE, &limit);
	text_printf(why,
		    "each event needs a descriptor for each thread and processor, and only %ju "
		    "are allowed; raise `ulimit -Hn`, or choose fewer",
		    (uintmax_t)limit.rlim_max);
}

static void explain_attributes(struct text *why, const struct counted_event *event,
			       const struct target *target, int reason)
{
	const struct attr *attr = &event->attr;
	long top_rate = kernel_setting("perf_event_max_sample_rate", 0);

	if (attr_has(attr, ATTR_FREQ) && top_rate && attr->sample_period > (u64)top_rate)
		text_printf(why, "its frequency is above kernel.perf_event_max_sample_rate, %ld",
			    top_rate);
	else if (attr->sample_type & SAMPLE_BRANCH_STACK)
		text_put(why, "this machine cannot record branches with it (-b, --call-graph lbr)");
	else if (reason == ENOENT || reason == ENODEV || reason == ENXIO)
		text_put(why, "this machine does not have it; a virtual one often has no PMU");
	else if (attr->precise_ip)
		text_put(why, "this machine cannot sample it so precisely; use :P, or fewer of :p");
	else if (event->choice->cpus && target->kind != TARGET_CPUS)
		text_put(why, "its PMU may count only whole processors; try -a");
	else if (reason == EOPNOTSUPP && attr->sample_period)
		text_put(why, "its PMU can count, but not sample");
	else
		text_printf(why, "the kernel refuses its settings or its group (%s)",
			    strerror(reason));
}

struct error *refusal_explain(const struct counted_event *event, const struct target *target,
			      int reason)
{
	struct text why = {0};

	if (reason == EACCES || reason == EPERM)
		explain_permission(&why, &event->attr, target);
	else if (reason == EMFILE)
		explain_descriptors(&why);
	else if (reason == EINVAL || refusal_is_lack(reason))
		explain_attributes(&why, event, target, reason);
	else if (reason == ENOSYS)
		text_put(&why, "the kernel lacks CONFIG_PERF_EVENTS, or a sandbox hides it");
	else if (reason == EOVERFLOW)
		text_put(&why, "its call chains are longer than kernel.perf_event_max_stack");
	else if (reason == EBUSY)
		text_put(&why, "another program has the PMU to itself");
	else if (reason == ENOSPC && event->attr.type == EVENT_BREAKPOINT)
		text_put(&why, "the processor has no more breakpoint registers");
	else if (reason == E2BIG)
		text_put(&why, "it has settings that this kernel is too old for");
	else
		text_put(&why, strerror(reason));

	struct error *error =
		error_new(ERROR_FAILED, "cannot open %s: %s", event->name, text_string(&why));

	text_free(&why);
	return error;
}
