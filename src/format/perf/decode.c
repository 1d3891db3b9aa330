/* From a record's bytes to a struct record. */
#include "format/describe/features.h"
#include "format/perf/private.h"
#include "format/perf/sample.h"

enum { PROT_EXECUTE = 4, MAP_IS_SHARED = 1, KSYMBOL_UNREGISTER = 1 };

enum {
	TRAILER_FIELDS = SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU |
			 SAMPLE_IDENTIFIER,
};

enum record_kind record_kind_of(u32 type)
{
	switch (type) {
	case PERF_SAMPLE:
		return RECORD_SAMPLE;
	case PERF_MMAP:
	case PERF_MMAP2:
		return RECORD_MMAP;
	case PERF_COMM:
		return RECORD_COMM;
	case PERF_FORK:
		return RECORD_FORK;
	case PERF_EXIT:
		return RECORD_EXIT;
	case PERF_KSYMBOL:
		return RECORD_KSYMBOL;
	case PERF_BUILD_ID:
		return RECORD_BUILD_ID;
	case PERF_SWITCH:
	case PERF_SWITCH_CPU_WIDE:
		return RECORD_SWITCH;
	case PERF_LOST:
		return RECORD_LOST;
	case PERF_LOST_SAMPLES:
		return RECORD_LOST_SAMPLES;
	default:
		return RECORD_OTHER;
	}
}

static inline const struct event *event_of_sample(const struct layout *layout, struct bytes record)
{
	size_t offset = layout->sample_id_offset;

	if (!layout->several_events || !offset)
		return layout->first;
	if (record.size < offset + 8)
		return NULL;
	return layout_event_by_id(layout, load_u64(record.data + offset, layout->big_endian));
}

static const struct event *event_of_trailer(const struct layout *layout, struct bytes record)
{
	size_t offset = layout->trailer_id_offset;
	const struct event *event = NULL;

	if (offset && record.size >= PERF_HEADER_SIZE + offset)
		event = layout_event_by_id(
			layout, load_u64(record.data + record.size - offset, layout->big_endian));
	/* Side-band threads of the recorder use events that the file does not list. */
	return event ? event : layout->first;
}

/* The kernel's other records end with where and when they were written. */
static void decode_trailer(const struct layout *layout, struct bytes bytes, struct record *record)
{
	record->event = event_of_trailer(layout, bytes);
	if (!record->event || !attr_has(&record->event->attr, ATTR_SAMPLE_ID_ALL))
		return;

	u64 fields = record->event->attr.sample_type;
	size_t size = 8 * (size_t)__builtin_popcountll(fields & TRAILER_FIELDS);

	if (bytes.size < PERF_HEADER_SIZE + size)
		return;

	struct cursor trailer = cursor_over((struct bytes){bytes.data + bytes.size - size, size},
					    layout->big_endian);

	if (fields & SAMPLE_TID) {
		record->pid = (s32)cursor_u32(&trailer);
		record->tid = (s32)cursor_u32(&trailer);
	}
	if (fields & SAMPLE_TIME)
		record->time = cursor_u64(&trailer);
	cursor_skip(&trailer,
		    8 * (u64)__builtin_popcountll(fields & (SAMPLE_ID | SAMPLE_STREAM_ID)));
	if (fields & SAMPLE_CPU)
		record->cpu = (s32)cursor_u32(&trailer);
}

static struct bytes cursor_last_text(struct cursor *body)
{
	return cursor_padded_text(body, cursor_left(body));
}

static void decode_file_identity(struct cursor *body, u16 misc, struct mmap_record *mmap)
{
	if (misc & MISC_MMAP_BUILD_ID) {
		struct build_id *id = &mmap->build_id;
		u8 size = cursor_u8(body);

		cursor_skip(body, 3);

		struct bytes bytes = cursor_bytes(body, sizeof(id->bytes));

		id->size = (u8)MIN(size, bytes.size);
		memcpy(id->bytes, bytes.data, id->size);
		return;
	}
	mmap->major = cursor_u32(body);
	mmap->minor = cursor_u32(body);
	mmap->inode = cursor_u64(body);
	mmap->inode_generation = cursor_u64(body);
}

static void decode_mmap(struct cursor *body, u32 type, u16 misc, struct mmap_record *mmap)
{
	*mmap = (struct mmap_record){.executable = !(misc & MISC_MMAP_DATA)};
	mmap->pid = (s32)cursor_u32(body);
	mmap->tid = (s32)cursor_u32(body);
	mmap->start = cursor_u64(body);
	mmap->length = cursor_u64(body);
	mmap->file_offset = cursor_u64(body);
	if (type == PERF_MMAP2) {
		mmap->extended = true;
		decode_file_identity(body, misc, mmap);
		mmap->protection = cursor_u32(body);
		mmap->shared = cursor_u32(body) & MAP_IS_SHARED;
		/* The recorder gives the kernel's own mappings no protection at all. */
		if (mmap->protection)
			mmap->executable = mmap->protection & PROT_EXECUTE;
	}
	mmap->path = cursor_last_text(body);
}

/*
 * perf inject -B writes a mapping just before the first sample that needs it. If that sample was
 * taken in the kernel, it marks the mappings of its callers as a guest's by mistake.
 */
static void mend_injected_mode(struct record *record)
{
	const struct mmap_record *mmap = &record->mmap;
	bool of_guest = record->mode == MODE_GUEST_KERNEL || record->mode == MODE_GUEST_USER;

	if (of_guest && mmap->build_id.size && mmap->pid > 0 && mmap->pid == record->pid)
		record->mode = mmap->protection ? MODE_USER : MODE_KERNEL;
}

static void decode_task(struct cursor *body, u16 misc, struct task_record *task)
{
	task->pid = (s32)cursor_u32(body);
	task->parent_pid = (s32)cursor_u32(body);
	task->tid = (s32)cursor_u32(body);
	task->parent_tid = (s32)cursor_u32(body);
	task->preexisting = misc & MISC_FORK_PREEXISTING;
}

static void decode_switch(struct cursor *body, u32 type, u16 misc, struct switch_record *result)
{
	*result = (struct switch_record){misc & MISC_SWITCH_OUT, misc & MISC_SWITCH_PREEMPTED,
					 type == PERF_SWITCH_CPU_WIDE};
	if (result->cpu_wide) {
		result->other_pid = (s32)cursor_u32(body);
		result->other_tid = (s32)cursor_u32(body);
	}
}

static void decode_ksymbol(struct cursor *body, struct ksymbol_record *ksymbol)
{
	ksymbol->start = cursor_u64(body);
	ksymbol->length = cursor_u32(body);
	cursor_skip(body, 2);
	ksymbol->removed = cursor_u16(body) & KSYMBOL_UNREGISTER;
	ksymbol->name = cursor_last_text(body);
}

static bool decode_other(const struct layout *layout, struct bytes bytes, struct record *record)
{
	struct cursor body = record_body(bytes, layout->big_endian);
	u16 misc = record_misc(bytes.data, layout->big_endian);

	record->kind = record_kind_of(record->type);
	record->event = NULL;
	if (record->type < PERF_ATTR)
		decode_trailer(layout, bytes, record);
	switch (record->kind) {
	case RECORD_MMAP:
		decode_mmap(&body, record->type, misc, &record->mmap);
		mend_injected_mode(record);
		break;
	case RECORD_COMM:
		record->comm.pid = (s32)cursor_u32(&body);
		record->comm.tid = (s32)cursor_u32(&body);
		record->comm.name = cursor_last_text(&body);
		record->comm.exec = misc & MISC_COMM_EXEC;
		break;
	case RECORD_FORK:
	case RECORD_EXIT:
		decode_task(&body, misc, &record->task);
		break;
	case RECORD_SWITCH:
		decode_switch(&body, record->type, misc, &record->context_switch);
		break;
	case RECORD_KSYMBOL:
		decode_ksymbol(&body, &record->ksymbol);
		break;
	case RECORD_BUILD_ID:
		return build_id_record_decode(&record->build_id, misc, body);
	case RECORD_LOST:
		cursor_skip(&body, 8);
		record->lost = cursor_u64(&body);
		break;
	case RECORD_LOST_SAMPLES:
		record->lost = cursor_u64(&body);
		break;
	default:
		break;
	}
	return !body.overrun;
}

static inline bool decode_bytes(const struct layout *layout, struct bytes bytes,
				struct record *record)
{
	struct cursor body = record_body(bytes, layout->big_endian);

	record->type = record_type(bytes.data, layout->big_endian);
	record->mode = mode_in_misc(record_misc(bytes.data, layout->big_endian));
	record->pid = record->tid = record->cpu = -1;
	record->time = 0;
	record->body = (struct bytes){body.at, cursor_left(&body)};
	if (unlikely(record->type != PERF_SAMPLE))
		return decode_other(layout, bytes, record);
	record->kind = RECORD_SAMPLE;
	record->event = event_of_sample(layout, bytes);
	if (unlikely(!record->event))
		return false;
	sample_decode(&body, record);
	return !body.overrun;
}

bool decode_record(const struct layout *layout, const u8 *bytes, struct record *record)
{
	return decode_bytes(layout, (struct bytes){bytes, record_size(bytes, layout->big_endian)},
			    record);
}

bool decode_ref(const struct ref *ref, struct record *record)
{
	const struct extent *extent = ref->extent;
	const struct layout *layout = extent->layout;
	const struct link *link = ref->link;
	size_t size = record_size(ref->bytes, layout->big_endian);

	/* The size was checked before, but someone may be writing to the mapped file. */
	if (unlikely(size > (size_t)(extent->block->data + extent->end - ref->bytes)) ||
	    !decode_bytes(layout, (struct bytes){ref->bytes, size}, record))
		return false;
	record->order = ref->order;
	if (unlikely(link) && record->kind == RECORD_SAMPLE) {
		record->sample.deferred_chain = link->deferred_chain;
		record->sample.deferred_order = link->deferred_order;
		if (link->counters.data)
			record->sample.counters = link->counters;
		if (link->event) {
			record->event = link->event;
			record->sample.period = link->period;
		}
	}
	return true;
}

u64 record_order(const struct layout *layout, const u8 *bytes, u64 previous)
{
	struct bytes whole = {bytes, record_size(bytes, layout->big_endian)};
	u32 type = record_type(bytes, layout->big_endian);
	struct record record;

	if (!layout->timed)
		return order_from_time(previous + 1, previous);
	if (type >= PERF_ATTR)
		return previous;
	record.time = 0;
	if (type != PERF_SAMPLE)
		decode_trailer(layout, whole, &record);
	else if (!decode_bytes(layout, whole, &record) || !record.event ||
		 !(record.event->attr.sample_type & SAMPLE_TIME))
		return previous;
	return order_from_time(record.time, previous);
}

bool list_records(const struct extent *extent, u32 kinds, struct refs *refs)
{
	const struct layout *layout = extent->layout;
	const u8 *at = extent->block->data + extent->begin,
		 *end = extent->block->data + extent->end;
	size_t time_offset = layout->timed ? layout->time_offset : 0;
	bool big_endian = layout->big_endian;
	u64 order = extent->previous_order;

	if (!VECTOR_RESERVE(refs, extent->count))
		return false;

	struct ref *to = refs->items + refs->count;

	for (u32 left = extent->count; left && end - at >= PERF_HEADER_SIZE; left--) {
		size_t size = record_size(at, big_endian);
		u32 type = record_type(at, big_endian);
		bool wanted;

		if (size < PERF_HEADER_SIZE || size > (size_t)(end - at))
			break;
		prefetch_record(at, size);
		if (likely(type == PERF_SAMPLE && time_offset && size >= time_offset + 8)) {
			order = order_from_time(load_u64(at + time_offset, big_endian), order);
			wanted = kinds & BIT(RECORD_SAMPLE);
		} else {
			order = record_order(layout, at, order);
			/* link_record() must see where a deferred chain has served its samples. */
			wanted = kinds & BIT(record_kind_of(type)) ||
				 type == PERF_CALLCHAIN_DEFERRED;
		}
		if (wanted)
			*to++ = (struct ref){order, at, extent, NULL};
		at += size;
	}
	refs->count = (size_t)(to - refs->items);
	return true;
}
