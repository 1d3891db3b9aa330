#include "record/description.h"

#include <fcntl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "event/pmu.h"
#include "record/native.h"
#include "record/sampling.h"

static void put_string(struct text *section, const char *string)
{
	perf_put_string(section, string, HOST_BIG_ENDIAN);
}

/* The section is then there, even if nothing is added. */
static struct text *begin_section(struct description *description, enum feature feature)
{
	struct text *section = &description->sections[feature];

	section->length = 0;
	text_reserve(section, 1);
	return section;
}

static void add_ids(u64 *ids, size_t *count, const struct counted_event *event)
{
	VECTOR_EACH(&event->counters, counter)
		ids[(*count)++] = counter->id;
}

static struct error *describe_event(struct arena *arena, const struct counted_event *event,
				    const struct counted_event *tracker,
				    struct written_event *result)
{
	struct attr attr = event->attr;
	u8 *encoded = arena_alloc(arena, attr.size);
	size_t count = event->counters.count + (tracker ? tracker->counters.count : 0);
	u64 *ids = arena_array(arena, count + 1, sizeof(*ids));

	TRY_ALLOC(encoded && ids);
	*result = (struct written_event){{encoded, attr.size}, ids, 0, event->name};
	add_ids(ids, &result->id_count, event);
	if (tracker) {
		add_ids(ids, &result->id_count, tracker);
		attr.flags |= tracking_flags(&tracker->attr);
	}
	attr_encode(&attr, encoded, HOST_BIG_ENDIAN);
	return NULL;
}

static size_t group_size(const struct counters *counters, size_t leader)
{
	size_t end = leader;

	while (end < counters->count && counters->items[end].leader == leader)
		end++;
	return end - leader;
}

static void describe_groups(struct description *description, const struct counters *counters)
{
	u32 count = 0;

	for (size_t i = 0; i < counters->count; i++)
		count += group_size(counters, i) > 1;
	if (!count)
		return;

	struct text *section = begin_section(description, FEATURE_GROUP_DESC);

	put_u32(section, count);
	for (size_t i = 0; i < counters->count; i++) {
		if (group_size(counters, i) < 2)
			continue;
		put_string(section, counters->items[i].choice->group_name ?: UNNAMED_GROUP);
		put_u32(section, i);
		put_u32(section, group_size(counters, i));
	}
}

static void describe_clock(struct description *description, clockid_t clock)
{
	struct timespec resolution = {0};
	u64 wall = clock_read(CLOCK_REALTIME), own = clock_read(clock);

	clock_getres(clock, &resolution);
	description->clock_origin = wall - own;
	put_u64(begin_section(description, FEATURE_CLOCKID), nanoseconds_of(resolution));

	struct text *section = begin_section(description, FEATURE_CLOCK_DATA);

	put_u32(section, CLOCK_DATA_VERSION);
	put_u32(section, (u32)clock);
	put_u64(section, wall);
	put_u64(section, own);
}

struct error *describe_events(struct description *description, const struct counters *counters,
			      const struct counted_event *tracker)
{
	struct written_event *events =
		arena_array(&description->arena, counters->count, sizeof(*events));

	TRY_ALLOC(events);
	for (size_t i = 0; i < counters->count; i++) {
		const struct counted_event *event = &counters->items[i];

		TRY(describe_event(&description->arena, event, i ? NULL : tracker, &events[i]));
		if (event->attr.branch_sample_type &&
		    !(event->attr.branch_sample_type & BRANCH_CALL_STACK))
			begin_section(description, FEATURE_BRANCH_STACK);
	}
	description->events = (struct written_events){events, counters->count};
	perf_describe_events(begin_section(description, FEATURE_EVENT_DESC), description->events,
			     HOST_BIG_ENDIAN);
	describe_groups(description, counters);
	if (attr_has(&tracker->attr, ATTR_USE_CLOCKID))
		describe_clock(description, tracker->attr.clockid);
	return put_tracing_data(&description->sections[FEATURE_TRACING_DATA], counters);
}

/* The first processor's part of /proc/cpuinfo: the kernel takes long over the others. */
static void read_cpu_info(struct text *info)
{
	int fd = open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	if (text_reserve(info, KIB(1))) {
		ssize_t size = read(fd, info->data, KIB(1));

		info->length = (size_t)MAX(size, 0);
	}
	close(fd);
}

/* In perf's form for each architecture, by which the names of raw events are found. */
static void put_cpu_id(struct text *id, struct text *info)
{
	static const char *const x86_keys[] = {"vendor_id", "cpu family", "model", "stepping"};
	const char *version = strstr(text_string(info), "(pvr ");

	if (system_value(info, "stepping").size) {
		for (size_t i = 0; i < COUNT_OF(x86_keys); i++) {
			struct bytes value = system_value(info, x86_keys[i]);

			text_printf(id, "%s%.*s", i ? "," : "", (int)value.size,
				    value.size ? (const char *)value.data : "");
		}
	} else if (version) {
		char *revision;

		text_unsigned(id, strtoul(version + strlen("(pvr "), &revision, 16), 0);
		text_printf(id, ",%lu", strtoul(revision, NULL, 16));
	} else {
		system_line(id, "/sys/devices/system/cpu/cpu0/regs/identification/midr_el1");
	}
}

static void describe_processor(struct description *description)
{
	static const char *const model_keys[] = {"model name", "cpu", "cpu model", "uarch"};
	struct text info = {0}, words = {0};

	read_cpu_info(&info);
	for (size_t i = 0; i < COUNT_OF(model_keys) && !words.length; i++) {
		struct bytes model = system_value(&info, model_keys[i]);

		if (model.size)
			text_add(&words, model.data, model.size);
	}
	if (words.length)
		put_string(begin_section(description, FEATURE_CPUDESC), text_string(&words));
	words.length = 0;
	put_cpu_id(&words, &info);
	if (words.length)
		put_string(begin_section(description, FEATURE_CPUID), text_string(&words));
	text_free(&words);
	text_free(&info);
}

static void describe_command_line(struct description *description)
{
	struct text line = {0};

	if (system_read(&line, "/proc/self/cmdline")) {
		struct text *section = begin_section(description, FEATURE_CMDLINE);
		const char *words = text_string(&line);
		u32 count = 0;

		for (size_t at = 0; at < line.length; at += strlen(words + at) + 1)
			count++;
		put_u32(section, count);
		for (size_t at = 0; at < line.length; at += strlen(words + at) + 1)
			put_string(section, words + at);
	}
	text_free(&line);
}

static struct error *describe_pmus(struct description *description)
{
	struct pmus pmus = {0};

	TRY(pmus_read(&description->arena, &pmus));
	if (!pmus.count)
		return NULL;

	struct text *section = begin_section(description, FEATURE_PMU_MAPPINGS);

	put_u32(section, pmus.count);
	for (size_t i = 0; i < pmus.count; i++) {
		put_u32(section, pmus.items[i].type);
		put_string(section, pmus.items[i].name);
	}
	return NULL;
}

struct error *describe_machine(struct description *description, const struct this_machine *machine)
{
	struct text *cpus = begin_section(description, FEATURE_NRCPUS);
	struct sysinfo system = {0};

	put_u32(cpus, (u32)get_nprocs_conf());
	put_u32(cpus, (u32)get_nprocs());
	sysinfo(&system);
	put_u64(begin_section(description, FEATURE_TOTAL_MEM),
		(u64)system.totalram * system.mem_unit / KIB(1));
	put_string(begin_section(description, FEATURE_HOSTNAME), machine->names.nodename);
	put_string(begin_section(description, FEATURE_OSRELEASE), machine->names.release);
	put_string(begin_section(description, FEATURE_ARCH), machine->names.machine);
	put_string(begin_section(description, FEATURE_VERSION), "anyperf-" ANYPERF_VERSION);
	describe_processor(description);
	describe_command_line(description);
	return describe_pmus(description);
}

void describe_build_id(struct description *description, const char *path, const struct build_id *id,
		       enum cpu_mode mode)
{
	if (id->size)
		perf_put_build_id(
			&description->sections[FEATURE_BUILD_ID],
			(struct written_build_id){path, build_id_bytes(id), (u16)mode, HOST_PID},
			HOST_BIG_ENDIAN);
}

void describe_compression(struct description *description, int level, u64 ratio, size_t largest)
{
	struct text *section = begin_section(description, FEATURE_COMPRESSED);

	put_u32(section, 0); /* version */
	put_u32(section, COMPRESSION_ZSTD);
	put_u32(section, (u32)level);
	put_u32(section, ratio);
	put_u32(section, largest);
}

void describe_times(struct description *description, u64 first, u64 last)
{
	struct text *section = begin_section(description, FEATURE_SAMPLE_TIME);

	put_u64(section, first);
	put_u64(section, last);
}

struct error *description_seal(struct description *description)
{
	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++) {
		TRY_ALLOC(!description->sections[feature].failed);
		description->features[feature] = text_bytes(&description->sections[feature]);
	}
	return NULL;
}

void description_free(struct description *description)
{
	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++)
		text_free(&description->sections[feature]);
	arena_free(&description->arena);
}
