/* One record for the new file. */
#include "format/perf/record_header.h"
#include "format/perf/rewrite_parts.h"

/* Text and other bytes may follow. See recoder.h for the notation. */
static const char *const layouts[] = {
	[PERF_MMAP] = "44888",
	[PERF_LOST] = "88",
	[PERF_COMM] = "44",
	[PERF_EXIT] = "44448",
	[PERF_THROTTLE] = "888",
	[PERF_UNTHROTTLE] = "888",
	[PERF_FORK] = "44448",
	[PERF_READ] = "44{8}",
	[PERF_SAMPLE] = "",
	[PERF_MMAP2] = "44888448844",
	[PERF_AUX] = "888",
	[PERF_ITRACE_START] = "44",
	[PERF_LOST_SAMPLES] = "8",
	[PERF_SWITCH] = "",
	[PERF_SWITCH_CPU_WIDE] = "44",
	[PERF_NAMESPACES] = "44{8}",
	[PERF_KSYMBOL] = "8422",
	[PERF_BPF_EVENT] = "224",
	[PERF_CGROUP] = "8",
	[PERF_TEXT_POKE] = "822",
	[PERF_AUX_OUTPUT_HW_ID] = "8",
	[PERF_CALLCHAIN_DEFERRED] = "{8}",

	[PERF_BUILD_ID] = "4",
	[PERF_FINISHED_ROUND] = "",
	[PERF_ID_INDEX] = "{8}",
	[PERF_THREAD_MAP] = "8[8....]",
	[PERF_CPU_MAP] = "",
	[PERF_STAT_CONFIG] = "{8}",
	[PERF_STAT] = "844888",
	[PERF_STAT_ROUND] = "88",
	[PERF_EVENT_UPDATE] = "",
	[PERF_TIME_CONV] = "888?88",
	[PERF_FINISHED_INIT] = "",
};

#define MMAP2_WITH_BUILD_ID "44888......44"

/* What ends the kernel's records other than samples. */
static const struct {
	u64 bit;
	const char *layout;
} trailer_fields[] = {
	{SAMPLE_TID, "44"},	 {SAMPLE_TIME, "8"}, {SAMPLE_ID, "8"},
	{SAMPLE_STREAM_ID, "8"}, {SAMPLE_CPU, "44"}, {SAMPLE_IDENTIFIER, "8"},
};

static bool has_layout(u32 type)
{
	return type < COUNT_OF(layouts) && layouts[type];
}

bool rewrite_is_too_new_record(u32 type)
{
	return type > PERF_AUX_OUTPUT_HW_ID && (type < PERF_ATTR || type > PERF_COMPRESSED2);
}

static bool has_place(const struct rewriting *rewriting, u32 type)
{
	/* Each file of a directory has rounds of its own, which say nothing of the others. */
	if (type == PERF_FINISHED_ROUND)
		return rewriting->recording->form != FORM_DIRECTORY;
	if (rewrite_is_too_new_record(type) && rewriting->portable)
		return false;
	/* The others that perf 6.1 knows are about hardware trace, or have become sections. */
	return has_layout(type) || (rewrite_is_too_new_record(type) &&
				    rewriting->big_endian == rewriting->recording->big_endian);
}

static void recode_cpu_map(struct recoder *recoder)
{
	u64 form = recode_number(recoder, 2);

	if (form != CPU_MAP_MASK) {
		recode(recoder, form == CPU_MAP_LIST ? "2[2]" : "1122");
		return;
	}

	u64 count = recode_number(recoder, 2);
	size_t size = recode_number(recoder, 2) == 4 ? 4 : 8;

	recode_bytes(recoder, size - 4);
	recode_numbers(recoder, count, size);
}

static void recode_event_update(struct recoder *recoder)
{
	u64 what = recode_number(recoder, 8);

	recode(recoder, what == UPDATE_SCALE ? "88" : "8");
	if (what == UPDATE_CPUS)
		recode_cpu_map(recoder);
}

static void recode_content(struct recoder *recoder, u32 type, u16 misc)
{
	if (type == PERF_CPU_MAP)
		recode_cpu_map(recoder);
	else if (type == PERF_EVENT_UPDATE)
		recode_event_update(recoder);
	else if (type == PERF_MMAP2 && misc & MISC_MMAP_BUILD_ID)
		recode(recoder, MMAP2_WITH_BUILD_ID);
	else
		recode(recoder, layouts[type]);
	recode_rest(recoder);
}

/* Old recorders did not align their records, and new readers insist on it. */
static void pad(struct text *out, size_t start)
{
	text_repeat(out, 0, (size_t)round_up(out->length - start, 8) - (out->length - start));
}

static void rewrite_other(struct recoder *recoder, const struct record *record, u16 misc)
{
	const struct event *event = record->event;
	u64 fields =
		event && attr_has(&event->attr, ATTR_SAMPLE_ID_ALL) ? event->attr.sample_type : 0;
	struct cursor body = recoder->in;
	size_t start = recoder->out->length, trailer_size = 0;

	for (size_t i = 0; i < COUNT_OF(trailer_fields); i++)
		trailer_size += fields & trailer_fields[i].bit ? 8 : 0;

	size_t size = record->body.size - (trailer_size <= record->body.size ? trailer_size : 0);

	recoder->in = cursor_over(cursor_bytes(&body, size), body.big_endian);
	recode_content(recoder, record->type, misc);
	pad(recoder->out, start);
	recoder->in = body;
	for (size_t i = 0; i < COUNT_OF(trailer_fields); i++)
		if (fields & trailer_fields[i].bit)
			recode(recoder, trailer_fields[i].layout);
}

bool record_stays_the_same(const struct rewriting *rewriting, const struct record *record)
{
	if (record->kind == RECORD_SAMPLE)
		return sample_stays_the_same(rewriting, record);
	return has_place(rewriting, record->type) && !rewriting->portable &&
	       rewriting->big_endian == rewriting->recording->big_endian;
}

void rewrite_record(const struct rewriting *rewriting, const struct record *record,
		    const struct words *chain, struct text *out)
{
	const struct recording *recording = rewriting->recording;
	struct bytes bytes = whole_record(record);

	if (record->kind != RECORD_SAMPLE && !has_place(rewriting, record->type))
		return;
	if (!chain && record_stays_the_same(rewriting, record)) {
		text_add(out, bytes.data, bytes.size);
		return;
	}

	struct recoder recoder = {recording, cursor_over(record->body, recording->big_endian), out,
				  rewriting->big_endian};
	u16 misc = record_misc(bytes.data, recording->big_endian);
	size_t start = record_begin(out, record->type, misc, rewriting->big_endian);

	if (record->kind == RECORD_SAMPLE)
		rewrite_sample(rewriting, &recoder, record, chain);
	else
		rewrite_other(&recoder, record, misc);
	pad(out, start);
	/* Only a damaged record is so long that its padding does not fit. */
	record_end(out, start, rewriting->big_endian);
}
