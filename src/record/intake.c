#include "record/intake.h"

#include <unistd.h>

#include "record/native.h"

static u32 u32_at(struct bytes record, size_t offset)
{
	return load_u32(record.data + offset, HOST_BIG_ENDIAN);
}

static u64 u64_at(struct bytes record, size_t offset)
{
	return load_u64(record.data + offset, HOST_BIG_ENDIAN);
}

static u16 misc_of(struct bytes record)
{
	return record_misc(record.data, HOST_BIG_ENDIAN);
}

static size_t size_at(const u8 *header)
{
	return record_size(header, HOST_BIG_ENDIAN);
}

static u64 trailer_time(const struct intake *intake, struct bytes record)
{
	u64 later = intake->first->sample_type & (SAMPLE_CPU | SAMPLE_IDENTIFIER);

	return u64_at(record, record.size - 8 * (size_t)(1 + __builtin_popcountll(later)));
}

static bool note_sample(struct intake *intake, struct bytes record)
{
	size_t tid_at = intake->first->sample_type & SAMPLE_IDENTIFIER ? 24 : 16;
	u64 time = u64_at(record, tid_at + 8);

	intake->first_time = intake->samples++ ? MIN(intake->first_time, time) : time;
	intake->last_time = MAX(intake->last_time, time);
	intake->saw_kernel |= (misc_of(record) & MISC_MODE_MASK) == MODE_KERNEL;
	return mapped_sample(intake->mapped, (pid_t)u32_at(record, tid_at), time);
}

static bool note_mapping(struct intake *intake, struct bytes record, struct cursor body)
{
	struct mapping mapping = {(pid_t)cursor_u32(&body), .made_at = UINT64_MAX};

	cursor_skip(&body, 4);
	mapping.start = cursor_u64(&body);
	mapping.length = cursor_u64(&body);
	cursor_skip(&body, 8);
	if (misc_of(record) & MISC_MMAP_BUILD_ID) {
		u8 size = cursor_bytes(&body, 4).data[0];
		struct bytes room = cursor_bytes(&body, sizeof(mapping.id.bytes));

		mapping.id = build_id_from((struct bytes){room.data, MIN(size, room.size)});
	} else {
		mapping.file.major = cursor_u32(&body);
		mapping.file.minor = cursor_u32(&body);
		mapping.file.inode = cursor_u64(&body);
		mapping.file.generation = cursor_u64(&body);
	}
	cursor_skip(&body, 8);
	mapping.path = cursor_string(&body);
	if (attr_has(intake->first, ATTR_USE_CLOCKID))
		mapping.made_at = intake->clock_origin + trailer_time(intake, record);
	return mapped_add(intake->mapped, &mapping);
}

static bool note_task(struct intake *intake, u32 type, struct cursor body)
{
	pid_t pid = (pid_t)cursor_u32(&body), parent = (pid_t)cursor_u32(&body);
	pid_t tid = (pid_t)cursor_u32(&body);

	cursor_skip(&body, 4);
	if (pid != tid)
		return true;
	if (type == PERF_FORK)
		return mapped_fork(intake->mapped, pid, parent, cursor_u64(&body));
	mapped_exit(intake->mapped, pid, cursor_u64(&body));
	return true;
}

/* False when memory runs out. */
static bool note_other(struct intake *intake, u32 type, struct bytes record)
{
	struct cursor body = record_body(record, HOST_BIG_ENDIAN);

	switch (type) {
	case PERF_MMAP2:
		return misc_of(record) & MISC_MMAP_DATA || note_mapping(intake, record, body);
	case PERF_COMM:
		return !(misc_of(record) & MISC_COMM_EXEC) ||
		       mapped_exec(intake->mapped, (pid_t)cursor_u32(&body),
				   trailer_time(intake, record));
	case PERF_FORK:
	case PERF_EXIT:
		return note_task(intake, type, body);
	case PERF_LOST:
		intake->lost += u64_at(record, 16);
		intake->overflowed = true;
		return true;
	default:
		return true;
	}
}

/*
 * The kernel leaves room for the whole stack size, and says after it how much it has filled. The
 * rest is whatever the ring held before, and is left out. Within 8 bytes of the longest record,
 * the kernel may have made the room smaller.
 */
static void copy_without_slack(const struct attr *attr, struct bytes sample, struct text *out)
{
	size_t room = attr->sample_stack_user, tail = attr->sample_type & SAMPLE_DATA_SRC ? 16 : 8;
	size_t start = out->length, stack_at = sample.size - tail - room;

	if (sample.size < PERF_HEADER_SIZE + 8 + room + tail || sample.size > UINT16_MAX - 8 ||
	    u64_at(sample, stack_at - 8) != room || u64_at(sample, stack_at + room) > room) {
		text_add(out, sample.data, sample.size);
		return;
	}

	/* With no room at all, the count after it would have to go too. */
	size_t kept = (size_t)round_up(u64_at(sample, stack_at + room) ?: 1, 8);

	text_add(out, sample.data, stack_at + kept);
	text_add(out, sample.data + stack_at + room, tail);
	if (!out->failed)
		store_sized(out->data + start + stack_at - 8, kept, 8, HOST_BIG_ENDIAN);
	end_record(out, start);
}

/* Takes whole records. */
static struct error *take(struct intake *intake, struct bytes *records)
{
	bool has_stacks = intake->first->sample_type & SAMPLE_STACK_USER;
	struct bytes all = *records;
	size_t at = 0;

	while (at < all.size && size_at(all.data + at) <= all.size - at) {
		struct bytes record = {all.data + at, size_at(all.data + at)};
		u32 type = record_type(record.data, HOST_BIG_ENDIAN);

		if (record.size < PERF_HEADER_SIZE)
			return error_new(ERROR_FAILED, "the kernel wrote a record without a size");
		TRY_ALLOC(type == PERF_SAMPLE ? note_sample(intake, record)
					      : note_other(intake, type, record));
		at += record.size;
		intake->records++;
		if (!has_stacks)
			continue;
		if (type == PERF_SAMPLE)
			copy_without_slack(intake->first, record, &intake->sink->records);
		else
			text_add(&intake->sink->records, record.data, record.size);
		TRY(sink_drain(intake->sink));
	}
	*records = (struct bytes){all.data + at, all.size - at};
	return has_stacks || !at ? NULL : sink_add(intake->sink, (struct bytes){all.data, at});
}

static struct error *take_content(struct intake *intake, struct ring_content content)
{
	TRY(take(intake, &content.first));
	if (content.first.size) {
		size_t rest = size_at(content.first.data) - content.first.size;

		intake->joined.length = 0;
		text_add(&intake->joined, content.first.data, content.first.size);
		text_add(&intake->joined, content.second.data, rest);
		TRY_ALLOC(!intake->joined.failed);
		content.first = text_bytes(&intake->joined);
		TRY(take(intake, &content.first));
		content.second =
			(struct bytes){content.second.data + rest, content.second.size - rest};
	}
	return take(intake, &content.second);
}

struct error *intake_drain(struct intake *intake, struct rings *rings)
{
	VECTOR_EACH(rings, ring) {
		struct ring_content content = ring_peek(ring);

		if (!content.first.size)
			continue;
		TRY(take_content(intake, content));
		ring_release(ring);
	}
	return NULL;
}

void intake_count_losses(struct intake *intake, const struct counters *counters)
{
	struct text *out = &intake->sink->records;
	u64 total = 0;

	VECTOR_EACH(counters, event) {
		if (event->attr.read_format != (READ_ID | READ_LOST))
			continue;
		VECTOR_EACH(&event->counters, counter) {
			struct {
				u64 value, id, lost;
			} counts;

			if (read(counter->fd, &counts, sizeof(counts)) != sizeof(counts) ||
			    !counts.lost)
				continue;

			size_t start = begin_record(out, PERF_LOST_SAMPLES, 0);

			put_u64(out, counts.lost);
			put_trailer(out, event->attr.sample_type, counter->id);
			end_record(out, start);
			total += counts.lost;
		}
	}
	intake->lost = MAX(intake->lost, total);
}

void intake_free(struct intake *intake)
{
	text_free(&intake->joined);
}
