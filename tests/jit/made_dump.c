#include "jit/made_dump.h"

#include <time.h>

struct blob dump_begin(struct dump_header header)
{
	struct blob dump = {.big_endian = header.big_endian};
	const u32 fields[] = {0x4A695444, 1, 40, header.machine, 0, PID};

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		blob_u32(&dump, fields[i]);
	blob_u64(&dump, 0);
	blob_u64(&dump, header.flags);
	return dump;
}

void dump_record(struct blob *dump, u32 kind, u64 time, struct blob body)
{
	blob_u32(dump, kind);
	blob_u32(dump, (u32)(16 + body.size));
	blob_u64(dump, time);
	blob_append(dump, &body);
}

static struct blob about_code(const struct blob *dump, struct fake_list fields)
{
	struct blob body = {.big_endian = dump->big_endian};

	blob_u32(&body, PID);
	blob_u32(&body, PID);
	for (size_t i = 0; i < fields.count; i++)
		blob_u64(&body, fields.items[i]);
	return body;
}

void dump_load(struct blob *dump, u64 time, u64 address, u64 size, const char *name)
{
	struct blob body = about_code(dump, LIST(address, address, size, time));

	blob_string(&body, name);
	blob_zeros(&body, (size_t)size);
	dump_record(dump, 0, time, body);
}

void dump_move(struct blob *dump, u64 time, u64 loaded_at, u64 from, u64 to, u64 size)
{
	dump_record(dump, 1, time, about_code(dump, LIST(to, from, to, size, loaded_at)));
}

void dump_lines(struct blob *dump, u64 address, const char *file, struct fake_list rows)
{
	struct blob body = {.big_endian = dump->big_endian};

	blob_u64(&body, address);
	blob_u64(&body, rows.count / 2);
	for (size_t i = 0; i < rows.count; i += 2) {
		blob_u64(&body, rows.items[i]);
		blob_u32(&body, (u32)rows.items[i + 1]);
		blob_u32(&body, 0);
		blob_string(&body, i ? "\xff" : file);
	}
	dump_record(dump, 2, 1, body);
}

void dump_save(const struct blob *dump, const char *path)
{
	write_file(path, dump->data, dump->size);
}

void use_monotonic_clock(struct fake *fake)
{
	enum { USE_CLOCKID = 25 };

	fake->events[0].flags |= BIT(USE_CLOCKID);
	fake->events[0].clockid = CLOCK_MONOTONIC;
}

void announce(struct fake *fake, struct fake_mmap dump)
{
	dump.pid = PID;
	dump.start = 0x1000;
	dump.size = 0x1000;
	dump.path = dump.path ? dump.path : DUMP_PATH;
	fake_mmap(fake, dump);
	FAKE_MMAP(fake, .pid = PID, .time = dump.time, .start = CODE, .size = CODE_AREA,
		  .path = "//anon");
}

void sample_at(struct fake *fake, u32 pid, struct fake_list samples)
{
	for (size_t i = 0; i < samples.count; i += 2)
		FAKE_SAMPLE(fake, .pid = pid, .time = samples.items[i], .ip = samples.items[i + 1]);
	fake_save(fake, "perf.data");
}
