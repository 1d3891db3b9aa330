/* From the scan's entries to records. Any thread may do this. */
#include "format/perf/types.h"
#include "format/trace_dat/page.h"
#include "format/trace_dat/private.h"

bool list_entries(const struct extent *extent, u32 kinds, struct refs *refs)
{
	if (!VECTOR_RESERVE(refs, extent->count))
		return false;
	for (u32 at = extent->begin; at < extent->end;) {
		const u8 *bytes = extent->block->data + at;
		const struct entry *entry = (const void *)bytes;

		if (kinds & BIT(entry->is_loss ? RECORD_LOST : RECORD_SAMPLE))
			refs->items[refs->count++] = (struct ref){entry->time, bytes, extent};
		at += entry_length(entry->size);
	}
	return true;
}

u64 call_duration(const struct kind *kind, struct bytes payload)
{
	return field_number(kind->return_time, payload) - field_number(kind->call_time, payload);
}

static struct traced_call decode_call(const struct entry *entry)
{
	const struct kind *kind = entry->kind;
	struct bytes payload = entry_payload(entry);

	return (struct traced_call){
		.caller = field_number(kind->caller, payload),
		.duration = kind->event.call_role == CALL_LEFT ? call_duration(kind, payload)
							       : entry->amount,
		.depth = (s32)field_number(kind->depth, payload),
		.is_leaf = entry->is_leaf,
	};
}

bool decode_entry(const struct ref *ref, struct record *record)
{
	const struct entry *entry = (const void *)ref->bytes;
	const struct ring *ring = ref->extent->layout;
	const struct kind *kind = entry->kind;
	struct sample *sample = &record->sample;

	record->event = &kind->event;
	record->cpu = ring->cpu;
	record->time = record->order = entry->time;
	record->body = entry_payload(entry);
	record->mode = MODE_UNKNOWN;
	if (unlikely(entry->is_loss)) {
		record->kind = RECORD_LOST;
		record->type = PERF_LOST;
		record->pid = record->tid = -1;
		record->lost = entry->amount;
		return true;
	}
	record->kind = RECORD_SAMPLE;
	record->type = PERF_SAMPLE;
	record->pid = record->tid = (s32)load_u32(record->body.data + PAYLOAD_PID_OFFSET,
						  ref->extent->reader->recording->big_endian);
	sample->fields = kind->event.attr.sample_type;
	sample->period = 1;
	sample->raw = record->body;
	sample->ip = field_number(kind->ip, record->body);
	if (kind->ip)
		record->mode = MODE_KERNEL;
	if (kind->event.call_role != CALL_NONE)
		sample->call = decode_call(entry);
	return true;
}
