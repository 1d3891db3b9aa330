#include "record/counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/put.h"
#include "event/generic.h"
#include "record/refusal.h"

/* perf refuses files whose attributes are longer than its own, so these grow only for a reason. */
enum { USUAL_ATTR_SIZE = 128, ATTR_SIZE_WITH_CONFIG3 = 136 };
enum { MOST_PRECISE = 3 };

/* What a recording can do without, the latest addition to the kernel first. */
static const struct nicety {
	u64 flags, read_format, branches;
} niceties[] = {
	{.read_format = READ_LOST},			    /* 6.0 */
	{.flags = BIT(ATTR_BUILD_ID)},			    /* 5.12 */
	{.flags = BIT(ATTR_KSYMBOL) | BIT(ATTR_BPF_EVENT)}, /* 5.1 */
	{.flags = BIT(ATTR_EXCLUDE_GUEST)},		    /* which many PMUs lack */
	{.branches = BRANCH_NO_FLAGS | BRANCH_NO_CYCLES},   /* 4.5 */
	{.flags = BIT(ATTR_USE_CLOCKID)},		    /* 4.1 */
	{.flags = BIT(ATTR_MMAP2) | BIT(ATTR_COMM_EXEC)},   /* 3.16 */
};

struct opening {
	struct counters *counters;
	const struct target *target;
	struct notes *notes;
	struct numbers cpus; /* of the event in hand */
	bool left_out_kernel;
};

static void close_event(struct counted_event *event)
{
	VECTOR_EACH(&event->counters, counter)
		close(counter->fd);
	VECTOR_FREE(&event->counters);
}

void counters_close(struct counters *counters)
{
	VECTOR_EACH(counters, event)
		close_event(event);
	VECTOR_FREE(counters);
	arena_free(&counters->arena);
}

static bool leads(const struct counters *counters, const struct counted_event *event)
{
	return &counters->items[event->leader] == event;
}

static struct error *choose_cpus(struct opening *opening, const struct counted_event *event)
{
	const struct target *target = opening->target;
	const char *list =
		event->choice->cpus ?: opening->counters->items[event->leader].choice->cpus;
	struct numbers allowed = {0};
	bool ok = true;

	opening->cpus.count = 0;
	if (!opening->counters->per_cpu && target->kind != TARGET_CPUS && !target->cpus_chosen) {
		TRY_ALLOC(VECTOR_PUSH(&opening->cpus, -1));
		return NULL;
	}
	if (list && !numbers_parse(&allowed, list))
		allowed.count = 0;
	VECTOR_EACH(&target->cpus, cpu)
		if (!list || numbers_have(&allowed, *cpu))
			ok = ok && VECTOR_PUSH(&opening->cpus, *cpu);
	VECTOR_FREE(&allowed);
	TRY_ALLOC(ok);
	return NULL;
}

/* Members are opened in their leader's order, so the search goes on from `*position`. */
static int leader_fd(const struct counted_event *leader, struct counter member, size_t *position)
{
	for (size_t i = *position; i < leader->counters.count; i++) {
		const struct counter *counter = &leader->counters.items[i];

		if (counter->cpu == member.cpu && counter->tid == member.tid) {
			*position = i;
			return counter->fd;
		}
	}
	return -1;
}

/* Opens all of an event's counters as its attributes stand, or none. Returns 0 or an errno. */
static int attempt(const struct opening *opening, struct counted_event *event)
{
	const struct counted_event *leader = &opening->counters->items[event->leader];
	_Alignas(u64) u8 attr[ATTR_KNOWN_SIZE];
	size_t position = 0;

	if (!VECTOR_RESERVE(&event->counters, opening->target->threads.count * opening->cpus.count))
		return ENOMEM;
	attr_encode(&event->attr, attr, HOST_BIG_ENDIAN);
	VECTOR_EACH(&opening->target->threads, thread) {
		VECTOR_EACH(&opening->cpus, cpu) {
			struct counter counter = {.cpu = *cpu, .tid = thread->tid};
			int group = leader == event ? -1 : leader_fd(leader, counter, &position);

			if (leader != event && group < 0)
				continue;
			counter.fd = (int)syscall(SYS_perf_event_open, attr, counter.tid,
						  counter.cpu, group, PERF_FLAG_FD_CLOEXEC);
			if (counter.fd >= 0) {
				event->counters.items[event->counters.count++] = counter;
			} else if (errno != ESRCH) { /* a thread may have ended meanwhile */
				int reason = errno;

				close_event(event);
				return reason;
			}
		}
	}
	return event->counters.count || !opening->cpus.count ? 0 : ESRCH;
}

static bool drop_nicety(struct attr *attr)
{
	for (const struct nicety *each = niceties; each < niceties + COUNT_OF(niceties); each++) {
		if (attr->flags & each->flags || attr->read_format & each->read_format ||
		    attr->branch_sample_type & each->branches) {
			attr->flags &= ~each->flags;
			attr->read_format &= ~each->read_format;
			attr->branch_sample_type &= ~each->branches;
			return true;
		}
	}
	return false;
}

/* Tries ever plainer forms of the event, which all count the same. */
static int attempt_forms(const struct opening *opening, struct counted_event *event)
{
	/* Newer kernels take a call chain without this flag for a wish to see them. */
	if (attr_has(&event->attr, ATTR_EXCLUDE_KERNEL) &&
	    event->attr.sample_type & SAMPLE_CALLCHAIN)
		event->attr.flags |= BIT(ATTR_EXCLUDE_CALLCHAIN_KERNEL);

	const struct attr wanted = event->attr;
	int reason;

	do {
		if (event->choice->most_precise && event->attr.type != EVENT_SOFTWARE)
			event->attr.precise_ip = MOST_PRECISE;
		for (;;) {
			reason = attempt(opening, event);
			if (reason == EMFILE && allow_all_descriptors())
				continue;
			if (!reason || !event->choice->most_precise || !event->attr.precise_ip)
				break;
			event->attr.precise_ip--;
		}
	} while ((reason == EINVAL || reason == EOPNOTSUPP) && drop_nicety(&event->attr));
	if (reason)
		event->attr = wanted;
	return reason;
}

static bool leave_out_kernel(struct opening *opening, struct counted_event *event)
{
	const char *name = event->name;

	/* A tracepoint fires in the kernel, and would count nothing. */
	if (event->choice->has_levels || attr_has(&event->attr, ATTR_EXCLUDE_KERNEL) ||
	    event->attr.type == EVENT_TRACEPOINT || opening->target->kind == TARGET_CPUS)
		return false;

	bool has_modifiers =
		strchr(name, '/') || (strchr(name, ':') && strncmp(name, "mem:", 4) != 0);
	const char *marked =
		arena_printf(&opening->counters->arena, "%s%su", name, has_modifiers ? "" : ":");

	event->name = marked ?: name;
	event->attr.flags |= BIT(ATTR_EXCLUDE_KERNEL) | BIT(ATTR_EXCLUDE_HV);
	opening->left_out_kernel = true;
	return true;
}

static bool replace_cycles(struct opening *opening, struct counted_event *event)
{
	struct attr *attr = &event->attr;

	if (!opening->counters->replaces_cycles || attr->type != EVENT_HARDWARE ||
	    attr->config != HARDWARE_CYCLES || attr->sample_type & SAMPLE_BRANCH_STACK)
		return false;
	attr->type = EVENT_SOFTWARE;
	attr->config = SOFTWARE_CPU_CLOCK;
	attr->precise_ip = 0;
	event->name = attr_has(attr, ATTR_EXCLUDE_KERNEL) ? "cpu-clock:u"
		      : attr_has(attr, ATTR_EXCLUDE_USER) ? "cpu-clock:k"
							  : "cpu-clock";
	notes_add(opening->notes, "this machine cannot sample cycles, so the event is cpu-clock");
	return true;
}

/* A member starts and stops with its leader. */
static void set_leader(const struct opening *opening, struct counted_event *event, size_t leader)
{
	u64 start = BIT(ATTR_DISABLED);

	if (opening->target->kind == TARGET_COMMAND)
		start |= BIT(ATTR_ENABLE_ON_EXEC);
	event->leader = leader;
	event->attr.flags &= ~start;
	if (leads(opening->counters, event))
		event->attr.flags |= start;
}

static bool leave_weak_group(struct opening *opening, struct counted_event *event)
{
	struct counters *counters = opening->counters;

	if (leads(counters, event) ||
	    !(event->choice->group_is_weak || counters->items[event->leader].choice->group_is_weak))
		return false;
	set_leader(opening, event, (size_t)(event - counters->items));
	return true;
}

/* Changes what is counted, or how, so that the kernel may accept it. False if nothing helps. */
static bool give_way(struct opening *opening, struct counted_event *event, int reason)
{
	if (reason == EACCES || reason == EPERM)
		return leave_out_kernel(opening, event);
	if (refusal_is_lack(reason) && replace_cycles(opening, event))
		return true;
	/* Before 6.12, samples that read counters cannot be inherited. */
	if (reason == EINVAL && event->attr.sample_type & SAMPLE_READ &&
	    attr_has(&event->attr, ATTR_INHERIT) && leads(opening->counters, event)) {
		VECTOR_EACH(opening->counters, each)
			if (each->leader == event->leader)
				each->attr.flags &= ~BIT(ATTR_INHERIT);
		notes_add(opening->notes, "on this kernel, :S leaves out new threads and children");
		return true;
	}
	return (reason == EINVAL || reason == ENOSPC) && leave_weak_group(opening, event);
}

static struct error *complete(struct counted_event *event)
{
	const char *filter = event->choice->filter;

	VECTOR_EACH(&event->counters, counter) {
		if (ioctl(counter->fd, PERF_EVENT_IOC_ID, &counter->id))
			return error_from_errno("cannot get the id of %s", event->name);
		if (filter && ioctl(counter->fd, PERF_EVENT_IOC_SET_FILTER, filter))
			return error_from_errno("the kernel refuses the filter '%s' for %s", filter,
						event->name);
	}
	return NULL;
}

static struct error *open_event(struct opening *opening, size_t index)
{
	struct counters *counters = opening->counters;
	struct counted_event *event = &counters->items[index];
	bool has_leader = counters->items[event->leader].counters.count;
	int reason;

	set_leader(opening, event, has_leader ? event->leader : index);
	TRY(choose_cpus(opening, event));
	do
		reason = attempt_forms(opening, event);
	while (reason && give_way(opening, event, reason));
	if (!reason)
		return complete(event);
	if (counters->skips_unsupported &&
	    (refusal_is_lack(reason) || (reason == EINVAL && leads(counters, event))))
		return NULL;
	return refusal_explain(event, opening->target, reason);
}

static u32 attr_size(const struct event_choices *choices)
{
	u32 size = USUAL_ATTR_SIZE;

	VECTOR_EACH(choices, choice) {
		if (choice->attr.config4)
			return ATTR_KNOWN_SIZE;
		if (choice->attr.config3)
			size = ATTR_SIZE_WITH_CONFIG3;
	}
	return size;
}

struct error *counters_open(struct counters *counters, const struct event_choices *choices,
			    const struct target *target, struct notes *notes)
{
	struct opening opening = {.counters = counters, .target = target, .notes = notes};
	struct error *error = NULL;
	u32 size = attr_size(choices);

	VECTOR_EACH(choices, choice) {
		struct counted_event event = {choice, choice->name, choice->attr, choice->leader};

		event.attr.size = size;
		event.attr.flags &= ~BIT(ATTR_INHERIT);
		if (!counters->no_inherit && target->kind != TARGET_CPUS)
			event.attr.flags |= BIT(ATTR_INHERIT);
		TRY_ALLOC(VECTOR_PUSH(counters, event));
	}
	for (size_t i = 0; !error && i < counters->count; i++)
		error = open_event(&opening, i);
	if (!error && opening.left_out_kernel)
		notes_add(notes, "only user space is measured: the kernel needs root, CAP_PERFMON "
				 "or `sysctl kernel.perf_event_paranoid=1`");
	VECTOR_FREE(&opening.cpus);
	return error;
}

struct error *counters_enable(const struct counters *counters)
{
	VECTOR_EACH(counters, event) {
		if (!leads(counters, event) || attr_has(&event->attr, ATTR_ENABLE_ON_EXEC))
			continue;
		VECTOR_EACH(&event->counters, counter)
			if (ioctl(counter->fd, PERF_EVENT_IOC_ENABLE, 0))
				return error_from_errno("cannot start %s", event->name);
	}
	return NULL;
}

void counters_disable(const struct counters *counters)
{
	VECTOR_EACH(counters, event) {
		if (!leads(counters, event))
			continue;
		VECTOR_EACH(&event->counters, counter)
			ioctl(counter->fd, PERF_EVENT_IOC_DISABLE, 0);
	}
}
