/* The records of a made-up recording. */
#include "support/fake.h"

#include <string.h>
#include <sys/mman.h>

enum { FIRST_TOOL_RECORD = 64, FINISHED_ROUND = 68, HEADER_SIZE = 8, BUILD_ID_SIZE = 20 };

#define ORIGIN_OF(from)                                                               \
	.pid = (from).pid, .tid = (from).tid, .time = (from).time, .cpu = (from).cpu, \
	.event = (from).event

static const struct fake_event *event_at(const struct fake *fake, unsigned index)
{
	if (index >= fake->event_count)
		FAIL("event %u must be declared before its records", index);
	return &fake->events[index];
}

static void put_thread(struct blob *blob, u32 pid, u32 tid)
{
	blob_u32(blob, pid);
	blob_u32(blob, tid ? tid : pid);
}

static void put_if(struct blob *blob, u64 wanted, u64 value)
{
	if (wanted)
		blob_u64(blob, value);
}

static void put_cpu(struct blob *blob, u64 fields, u32 cpu)
{
	if (fields & PERF_SAMPLE_CPU) {
		blob_u32(blob, cpu);
		blob_u32(blob, 0);
	}
}

static void put_list(struct blob *blob, struct fake_list list)
{
	for (size_t i = 0; i < list.count; i++)
		blob_u64(blob, list.items[i]);
}

static void put_sample_id(struct blob *out, const struct fake *fake, const struct fake_record *from)
{
	const struct fake_event *event = event_at(fake, from->event);
	u64 fields = event->no_sample_id_all ? 0 : event->sample_type;
	u64 id = fake_event_id(from->event);

	if (fields & PERF_SAMPLE_TID)
		put_thread(out, from->pid, from->tid);
	put_if(out, fields & PERF_SAMPLE_TIME, from->time);
	put_if(out, fields & PERF_SAMPLE_ID, id);
	put_if(out, fields & PERF_SAMPLE_STREAM_ID, id);
	put_cpu(out, fields, from->cpu);
	put_if(out, fields & PERF_SAMPLE_IDENTIFIER, id);
}

void fake_record(struct fake *fake, struct fake_record record)
{
	REQUIRE(fake->stream < FAKE_MAX_STREAMS);

	struct blob *out = &fake->streams[fake->stream];
	size_t start = out->size;

	blob_u32(out, record.type);
	blob_u16(out, record.misc);
	blob_u16(out, 0);
	blob_append(out, &record.body);
	if (record.type < FIRST_TOOL_RECORD && record.type != PERF_RECORD_SAMPLE)
		put_sample_id(out, fake, &record);
	REQUIRE(out->size - start <= UINT16_MAX);
	blob_patch(out, start + HEADER_SIZE - 2, out->size - start, 2);
	blob_append(out, &record.payload);
}

static void put_counts(struct blob *out, u64 format, const struct fake_sample *sample)
{
	bool group = format & PERF_FORMAT_GROUP;

	REQUIRE(group || sample->counts.count == 1);
	blob_u64(out, group ? sample->counts.count : sample->counts.items[0]);
	put_if(out, format & PERF_FORMAT_TOTAL_TIME_ENABLED, sample->time);
	put_if(out, format & PERF_FORMAT_TOTAL_TIME_RUNNING, sample->time);
	for (unsigned i = 0; i < sample->counts.count; i++) {
		put_if(out, group, sample->counts.items[i]);
		put_if(out, format & PERF_FORMAT_ID, fake_event_id(sample->event + i));
		put_if(out, format & PERF_FORMAT_LOST, 0);
	}
}

static void put_raw(struct blob *out, struct bytes raw)
{
	blob_u32(out, (u32)round_up(raw.size + 4, 8) - 4);
	blob_bytes(out, raw.data, raw.size);
	blob_align(out, 8);
}

static void put_branches(struct blob *out, u64 branch_type, const struct fake_sample *sample)
{
	blob_u64(out, sample->branch_count);
	put_if(out, branch_type & PERF_SAMPLE_BRANCH_HW_INDEX, 0);
	for (size_t i = 0; i < sample->branch_count; i++) {
		const struct fake_branch *branch = &sample->branches[i];

		blob_u64(out, branch->from);
		blob_u64(out, branch->to);
		blob_u64(out, blob_bit_field(out, branch->mispredicted, 0, 1) |
				      blob_bit_field(out, branch->predicted, 1, 1) |
				      blob_bit_field(out, branch->in_transaction, 2, 1) |
				      blob_bit_field(out, branch->aborted, 3, 1) |
				      blob_bit_field(out, branch->cycles, 4, 16));
	}
}

static void put_registers(struct blob *out, bool narrow, struct fake_list values)
{
	u64 abi = !narrow ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32;

	blob_u64(out, values.count ? abi : PERF_SAMPLE_REGS_ABI_NONE);
	put_list(out, values);
}

static void put_sized_bytes(struct blob *out, struct bytes bytes)
{
	blob_u64(out, round_up(bytes.size, 8));
	blob_bytes(out, bytes.data, bytes.size);
	blob_align(out, 8);
}

static void put_sample_head(struct blob *out, const struct fake_event *event,
			    const struct fake_sample *sample)
{
	u64 fields = event->sample_type, id = fake_event_id(sample->event);

	put_if(out, fields & PERF_SAMPLE_IDENTIFIER, id);
	put_if(out, fields & PERF_SAMPLE_IP, sample->ip);
	if (fields & PERF_SAMPLE_TID)
		put_thread(out, sample->pid, sample->tid);
	put_if(out, fields & PERF_SAMPLE_TIME, sample->time);
	put_if(out, fields & PERF_SAMPLE_ADDR, sample->addr);
	put_if(out, fields & PERF_SAMPLE_ID, id);
	put_if(out, fields & PERF_SAMPLE_STREAM_ID, id);
	put_cpu(out, fields, sample->cpu);
	put_if(out, fields & PERF_SAMPLE_PERIOD, sample->period ? sample->period : event->period);
}

static void put_sample_tail(struct blob *out, const struct fake *fake,
			    const struct fake_sample *sample)
{
	const struct fake_event *event = event_at(fake, sample->event);
	u64 fields = event->sample_type;

	if (fields & PERF_SAMPLE_READ)
		put_counts(out, event->read_format, sample);
	if (fields & PERF_SAMPLE_CALLCHAIN) {
		blob_u64(out, sample->chain.count);
		put_list(out, sample->chain);
	}
	if (fields & PERF_SAMPLE_RAW)
		put_raw(out, sample->raw);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		put_branches(out, event->branch_sample_type, sample);
	if (fields & PERF_SAMPLE_REGS_USER)
		put_registers(out, fake->layout.word_size == 4 || sample->of_32_bit_code,
			      sample->user_regs);
	if (fields & PERF_SAMPLE_STACK_USER) {
		put_sized_bytes(out, sample->stack);
		put_if(out, sample->stack.size, sample->stack.size);
	}
	put_if(out, fields & PERF_SAMPLE_WEIGHT_TYPE, sample->weight);
	put_if(out, fields & PERF_SAMPLE_DATA_SRC, sample->data_src);
	put_if(out, fields & PERF_SAMPLE_TRANSACTION, sample->transaction);
	if (fields & PERF_SAMPLE_REGS_INTR)
		put_registers(out, fake->layout.word_size == 4 || sample->of_32_bit_code,
			      sample->intr_regs);
	put_if(out, fields & PERF_SAMPLE_PHYS_ADDR, sample->phys_addr);
	put_if(out, fields & PERF_SAMPLE_CGROUP, sample->cgroup);
	put_if(out, fields & PERF_SAMPLE_DATA_PAGE_SIZE, sample->data_page_size);
	put_if(out, fields & PERF_SAMPLE_CODE_PAGE_SIZE, sample->code_page_size);
	if (fields & PERF_SAMPLE_AUX)
		put_sized_bytes(out, sample->aux);
}

static u16 mode_of(bool kernel)
{
	return kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
}

void fake_sample(struct fake *fake, struct fake_sample sample)
{
	struct blob body = fake_blob(fake);

	put_sample_head(&body, event_at(fake, sample.event), &sample);
	put_sample_tail(&body, fake, &sample);
	FAKE_RECORD(fake, .type = PERF_RECORD_SAMPLE, .body = body,
		    .misc = sample.misc ? sample.misc : mode_of(sample.kernel));
}

static void put_file_identity(struct blob *out, const struct fake_mmap *mmap)
{
	if (mmap->build_id) {
		blob_number(out, strlen(mmap->build_id) / 2, 1);
		blob_zeros(out, 3);
		blob_hex(out, mmap->build_id, BUILD_ID_SIZE);
	} else {
		blob_u32(out, mmap->major);
		blob_u32(out, mmap->minor);
		blob_u64(out, mmap->inode);
		blob_u64(out, mmap->generation);
	}
}

void fake_mmap(struct fake *fake, struct fake_mmap mmap)
{
	struct blob body = fake_blob(fake);
	u16 misc = mode_of(mmap.kernel) | (mmap.data ? PERF_RECORD_MISC_MMAP_DATA : 0) |
		   (mmap.build_id ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0);

	if (mmap.kernel) {
		blob_u32(&body, UINT32_MAX);
		blob_u32(&body, 0);
	} else {
		put_thread(&body, mmap.pid, mmap.tid);
	}
	put_list(&body, LIST(mmap.start, mmap.size, mmap.offset));
	if (!mmap.old) {
		put_file_identity(&body, &mmap);
		blob_u32(&body, PROT_READ | (mmap.data ? PROT_WRITE : PROT_EXEC));
		blob_u32(&body, MAP_PRIVATE);
	}
	blob_string(&body, mmap.path);
	blob_align(&body, 8);
	FAKE_RECORD(fake, ORIGIN_OF(mmap), .type = mmap.old ? PERF_RECORD_MMAP : PERF_RECORD_MMAP2,
		    .misc = misc, .body = body);
}

void fake_comm(struct fake *fake, struct fake_comm comm)
{
	struct blob body = fake_blob(fake);

	put_thread(&body, comm.pid, comm.tid);
	blob_string(&body, comm.name);
	blob_align(&body, 8);
	FAKE_RECORD(fake, ORIGIN_OF(comm), .type = PERF_RECORD_COMM,
		    .misc = comm.exec ? PERF_RECORD_MISC_COMM_EXEC : 0, .body = body);
}

void fake_task(struct fake *fake, u32 type, struct fake_task task)
{
	struct blob body = fake_blob(fake);

	blob_u32(&body, task.pid);
	blob_u32(&body, task.parent_pid);
	blob_u32(&body, task.tid ? task.tid : task.pid);
	blob_u32(&body, task.parent_tid ? task.parent_tid : task.parent_pid);
	blob_u64(&body, task.time);
	FAKE_RECORD(fake, ORIGIN_OF(task), .type = type, .body = body);
}

void fake_lost(struct fake *fake, u64 time, u64 count)
{
	struct blob body = fake_blob(fake);

	put_list(&body, LIST(fake_event_id(0), count));
	FAKE_RECORD(fake, .time = time, .type = PERF_RECORD_LOST, .body = body);
}

void fake_round(struct fake *fake)
{
	FAKE_RECORD(fake, .type = FINISHED_ROUND);
}
