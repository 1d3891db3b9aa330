#include "format/describe/section.h"
#include "format/tracing/header.h"

#define NAMED(feature) [FEATURE_##feature] = #feature

const char *feature_name(unsigned feature)
{
	static const char *const names[] = {
		NAMED(TRACING_DATA),  NAMED(BUILD_ID),
		NAMED(HOSTNAME),      NAMED(OSRELEASE),
		NAMED(VERSION),	      NAMED(ARCH),
		NAMED(NRCPUS),	      NAMED(CPUDESC),
		NAMED(CPUID),	      NAMED(TOTAL_MEM),
		NAMED(CMDLINE),	      NAMED(EVENT_DESC),
		NAMED(CPU_TOPOLOGY),  NAMED(NUMA_TOPOLOGY),
		NAMED(BRANCH_STACK),  NAMED(PMU_MAPPINGS),
		NAMED(GROUP_DESC),    NAMED(AUXTRACE),
		NAMED(STAT),	      NAMED(CACHE),
		NAMED(SAMPLE_TIME),   NAMED(MEM_TOPOLOGY),
		NAMED(CLOCKID),	      NAMED(DIR_FORMAT),
		NAMED(BPF_PROG_INFO), NAMED(BPF_BTF),
		NAMED(COMPRESSED),    NAMED(CPU_PMU_CAPS),
		NAMED(CLOCK_DATA),    NAMED(HYBRID_TOPOLOGY),
		NAMED(PMU_CAPS),      NAMED(CPU_DOMAIN_INFO),
		NAMED(E_MACHINE),     [FEATURE_CACHE_LINE_SIZE] = "CLN_SIZE",
	};

	return feature < COUNT_OF(names) ? names[feature] : NULL;
}

struct error *section_check(const struct cursor *cursor, unsigned feature)
{
	if (!cursor->overrun)
		return NULL;
	return error_new(ERROR_DAMAGED, "the %s section is shorter than its content says",
			 feature_name(feature));
}

static struct error *apply_string(struct recording *recording, struct cursor *cursor,
				  const char **result)
{
	struct bytes text = section_string(cursor);

	if (text.size)
		TRY_ALLOC(*result = arena_string(&recording->arena, text));
	return NULL;
}

static void set_arch(struct recording *recording, const struct arch *arch)
{
	if (!arch)
		return;
	recording->arch = arch;
	if (!recording->word_size)
		recording->word_size = arch->word_size;
}

static struct error *apply_uname_machine(struct recording *recording, struct cursor *cursor)
{
	TRY(apply_string(recording, cursor, &recording->host.machine));
	if (recording->host.machine)
		set_arch(recording, arch_by_uname(recording->host.machine));
	return NULL;
}

/* Second to uname's word: an ELF machine does not tell the word size, and is the recorder's. */
static void apply_elf_machine(struct recording *recording, struct cursor *cursor)
{
	u32 machine = cursor_u32(cursor);

	if (recording->arch || machine > UINT16_MAX)
		return;
	set_arch(recording, arch_by_elf((u16)machine, recording->word_size == 4 ? 4 : 8));
	if (!recording->arch && !recording->word_size)
		set_arch(recording, arch_by_elf((u16)machine, 4));
}

static struct error *apply_command_line(struct recording *recording, struct cursor *cursor)
{
	recording->host.command_line.count = 0;
	for (size_t left = section_count(cursor, SECTION_STRING_SIZE); left; left--) {
		struct bytes text = section_string(cursor);

		if (cursor->overrun)
			break;
		const char *word = arena_string(&recording->arena, text);

		TRY_ALLOC(word && VECTOR_PUSH(&recording->host.command_line, word));
	}
	return NULL;
}

static void apply_sample_times(struct recording *recording, struct cursor *cursor)
{
	u64 first = cursor_u64(cursor);
	u64 last = cursor_u64(cursor);

	if (cursor->overrun)
		return;
	recording->first_sample_time = first;
	recording->last_sample_time = last;
}

static void apply_clock(struct recording *recording, struct cursor *cursor)
{
	struct clock_reference clock;

	if (cursor_u32(cursor) != CLOCK_DATA_VERSION)
		return;
	clock.clockid = cursor_u32(cursor);
	clock.wall_time = cursor_u64(cursor);
	clock.sample_time = cursor_u64(cursor);
	if (!cursor->overrun)
		recording->clock = clock;
}

static struct error *apply(struct recording *recording, unsigned feature, struct cursor *cursor)
{
	struct host *host = &recording->host;

	switch (feature) {
	case FEATURE_TRACING_DATA:
		return tracing_apply_section(recording, recording->features[feature]);
	case FEATURE_BUILD_ID:
		return apply_build_ids(recording, cursor);
	case FEATURE_HOSTNAME:
		return apply_string(recording, cursor, &host->name);
	case FEATURE_OSRELEASE:
		return apply_string(recording, cursor, &host->release);
	case FEATURE_VERSION:
		return apply_string(recording, cursor, &host->recorder_version);
	case FEATURE_ARCH:
		return apply_uname_machine(recording, cursor);
	case FEATURE_CPUDESC:
		return apply_string(recording, cursor, &host->cpu_description);
	case FEATURE_CPUID:
		return apply_string(recording, cursor, &host->cpu_id);
	case FEATURE_CMDLINE:
		return apply_command_line(recording, cursor);
	case FEATURE_EVENT_DESC:
		return apply_event_names(recording, cursor);
	case FEATURE_GROUP_DESC:
		return apply_groups(recording, cursor);
	case FEATURE_SIMPLEPERF_META_INFO:
		return apply_meta_info(recording);
	case FEATURE_NRCPUS:
		host->cpus_available = cursor_u32(cursor);
		host->cpus_online = cursor_u32(cursor);
		break;
	case FEATURE_TOTAL_MEM:
		host->memory_kib = cursor_u64(cursor);
		break;
	case FEATURE_SAMPLE_TIME:
		apply_sample_times(recording, cursor);
		break;
	case FEATURE_CLOCK_DATA:
		apply_clock(recording, cursor);
		break;
	case FEATURE_E_MACHINE:
		apply_elf_machine(recording, cursor);
		break;
	default:
		break;
	}
	return NULL;
}

struct error *features_apply(struct recording *recording, unsigned feature)
{
	if (feature >= FEATURE_LIMIT || !recording->features[feature].size)
		return NULL;

	struct cursor cursor = section_cursor(recording, feature);

	TRY(apply(recording, feature, &cursor));
	return section_check(&cursor, feature);
}
