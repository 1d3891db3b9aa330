/* What surrounds the records of a made-up recording: header, attributes, features, compression. */
#include "support/fake.h"

#include <string.h>
#include <zstd.h>

#include "support/scratch.h"

#define MAGIC UINT64_C(0x32454c4946524550)

enum { FILE_HEADER_SIZE = 104, PIPE_HEADER_SIZE = 16, SECTION_SIZE = 16, RECORD_HEADER_SIZE = 8 };
enum { HEADER_ATTR = 64, HEADER_BUILD_ID = 67, HEADER_FEATURE = 80 };
enum { COMPRESSED = 81, COMPRESSED2 = 83 };
enum { FLAG_FREQUENCY = 10, FLAG_SAMPLE_ID_ALL = 18 };
enum { BUILD_ID_SIZE = 20, MISC_BUILD_ID_SIZE = 1 << 15 };
enum {
	SECTION_BUILD_ID = 2,
	SECTION_HOST = 3,
	SECTION_RELEASE = 4,
	SECTION_ARCH = 6,
	SECTION_EVENT_DESC = 12,
	SECTION_DIRECTORY = 24,
	SECTION_COMPRESSED = 27,
};

struct blob fake_blob(const struct fake *fake)
{
	return (struct blob){.big_endian = fake->layout.big_endian};
}

struct blob *fake_feature(struct fake *fake, unsigned bit)
{
	REQUIRE(bit < FAKE_FEATURE_BITS);
	fake->has_feature[bit] = true;
	return &fake->features[bit];
}

static void set_text(struct fake *fake, unsigned bit, const char *text, const char *usual)
{
	if (!text || *text)
		blob_sized_string(fake_feature(fake, bit), text ? text : usual);
}

static void describe_machine(struct fake *fake)
{
	static const char *const arches[2][2] = {{"i686", "x86_64"}, {"ppc", "s390x"}};
	const struct fake_layout *layout = &fake->layout;

	set_text(fake, SECTION_HOST, layout->host, "fakehost");
	set_text(fake, SECTION_RELEASE, layout->release, "6.1.0-fake");
	set_text(fake, SECTION_ARCH, layout->arch,
		 arches[layout->big_endian][layout->word_size == 8]);
}

static void describe_form(struct fake *fake)
{
	/* Version, method (zstd), level, ratio and the size of the recorder's buffers. */
	static const u32 compression[] = {0, 1, 1, 4, MIB(1)};

	if (fake->layout.form == FAKE_DIRECTORY)
		blob_u64(fake_feature(fake, SECTION_DIRECTORY), 1);
	for (size_t i = 0; fake->layout.zstd && i < COUNT_OF(compression); i++)
		blob_u32(fake_feature(fake, SECTION_COMPRESSED), compression[i]);
}

struct fake *fake_create(struct fake_layout layout)
{
	struct fake *fake = test_alloc(sizeof(*fake));

	layout.word_size = layout.word_size ?: 8;
	layout.attr_size = layout.attr_size ?: PERF_ATTR_SIZE_VER7;
	layout.zstd_step = layout.zstd_step ?: 4000;
	fake->layout = layout;
	for (size_t i = 0; i < FAKE_MAX_STREAMS; i++)
		fake->streams[i] = fake_blob(fake);
	for (size_t i = 0; i < FAKE_FEATURE_BITS; i++)
		fake->features[i] = fake_blob(fake);
	describe_machine(fake);
	describe_form(fake);
	return fake;
}

unsigned fake_event(struct fake *fake, struct fake_event event)
{
	REQUIRE(fake->event_count < FAKE_MAX_EVENTS);
	if (event.name && strcmp(event.name, "cpu-clock") == 0 && !event.type && !event.config)
		event.type = PERF_TYPE_SOFTWARE;
	event.sample_type = event.sample_type ?: FAKE_USUAL_FIELDS;
	event.period = event.period ?: 1000;
	fake->events[fake->event_count] = event;
	return fake->event_count++;
}

u64 fake_event_id(unsigned event)
{
	return 100 + (u64)event;
}

static void put_record(struct blob *out, u32 type, u16 misc, const struct blob *body)
{
	REQUIRE(RECORD_HEADER_SIZE + body->size <= UINT16_MAX);
	blob_u32(out, type);
	blob_u16(out, misc);
	blob_u16(out, (u16)(RECORD_HEADER_SIZE + body->size));
	blob_append(out, body);
}

void fake_build_id(struct fake *fake, const char *path, const char *hexadecimal, bool kernel)
{
	struct blob body = fake_blob(fake);
	u16 misc = MISC_BUILD_ID_SIZE | (kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);

	blob_u32(&body, UINT32_MAX);
	blob_hex(&body, hexadecimal, BUILD_ID_SIZE);
	blob_number(&body, strlen(hexadecimal) / 2, 1);
	blob_zeros(&body, 3);
	blob_string(&body, path);
	blob_align(&body, 8);
	if (fake->layout.form == FAKE_PIPE)
		put_record(&fake->streams[0], HEADER_BUILD_ID, misc, &body);
	else
		put_record(fake_feature(fake, SECTION_BUILD_ID), 0, misc, &body);
}

static void put_flags(struct blob *out, const struct fake_event *event)
{
	u64 flags = event->flags | (event->frequency ? BIT(FLAG_FREQUENCY) : 0) |
		    (event->no_sample_id_all ? 0 : BIT(FLAG_SAMPLE_ID_ALL));
	u64 word = 0;

	for (unsigned bit = 0; bit < 64; bit++)
		word |= blob_bit_field(out, flags >> bit & 1, bit, 1);
	blob_u64(out, word);
}

static void put_attr(struct blob *out, const struct fake *fake, const struct fake_event *event)
{
	struct blob attr = fake_blob(fake);

	blob_u32(&attr, event->type);
	blob_u32(&attr, fake->layout.attr_size);
	blob_u64(&attr, event->config);
	blob_u64(&attr, event->period);
	blob_u64(&attr, event->sample_type);
	blob_u64(&attr, event->read_format);
	put_flags(&attr, event);
	blob_zeros(&attr, offsetof(struct perf_event_attr, branch_sample_type) - attr.size);
	blob_u64(&attr, event->branch_sample_type);
	blob_u64(&attr, event->user_regs);
	blob_u32(&attr, event->sample_type & PERF_SAMPLE_STACK_USER ? KIB(8) : 0);
	blob_u32(&attr, event->clockid);
	blob_u64(&attr, event->intr_regs);
	blob_u32(&attr, 0);
	blob_u16(&attr, event->max_stack);
	blob_zeros(&attr, fake->layout.attr_size);
	blob_bytes(out, attr.data, fake->layout.attr_size);
}

static void put_ids(struct blob *out, const struct fake *fake, unsigned event)
{
	if (!fake->events[event].no_ids)
		blob_u64(out, fake_event_id(event));
}

static void describe_events(struct fake *fake)
{
	struct blob section = fake_blob(fake);

	blob_u32(&section, fake->event_count);
	blob_u32(&section, fake->layout.attr_size);
	for (unsigned i = 0; i < fake->event_count; i++) {
		if (!fake->events[i].name)
			return;
		put_attr(&section, fake, &fake->events[i]);
		blob_u32(&section, !fake->events[i].no_ids);
		blob_sized_string(&section, fake->events[i].name);
		put_ids(&section, fake, i);
	}
	*fake_feature(fake, SECTION_EVENT_DESC) = section;
}

/* One zstd stream that never ends, flushed into a record after each step. */
static struct blob compressed(const struct fake *fake, const struct blob *records)
{
	const struct fake_layout *layout = &fake->layout;
	struct blob out = fake_blob(fake), body = fake_blob(fake);
	ZSTD_outBuffer packed = {test_alloc(UINT16_MAX), UINT16_MAX, 0};
	ZSTD_CCtx *context = ZSTD_createCCtx();

	REQUIRE(context);
	for (size_t at = 0; at < records->size; at += layout->zstd_step) {
		ZSTD_inBuffer step = {records->data + at,
				      MIN(layout->zstd_step, records->size - at), 0};

		packed.pos = body.size = 0;
		REQUIRE(ZSTD_compressStream2(context, &packed, &step, ZSTD_e_flush) == 0);
		if (layout->zstd_padded)
			blob_u64(&body, packed.pos);
		blob_bytes(&body, packed.dst, packed.pos);
		blob_align(&body, layout->zstd_padded ? 8 : 1);
		put_record(&out, layout->zstd_padded ? COMPRESSED2 : COMPRESSED, 0, &body);
	}
	ZSTD_freeCCtx(context);
	return out;
}

static struct blob stored_records(const struct fake *fake, unsigned stream)
{
	return fake->layout.zstd ? compressed(fake, &fake->streams[stream]) : fake->streams[stream];
}

static void build_pipe(struct blob *out, struct fake *fake)
{
	struct blob records = stored_records(fake, 0), body = fake_blob(fake);

	blob_u64(out, PIPE_HEADER_SIZE);
	for (unsigned i = 0; i < fake->event_count; i++) {
		body.size = 0;
		put_attr(&body, fake, &fake->events[i]);
		put_ids(&body, fake, i);
		put_record(out, HEADER_ATTR, 0, &body);
	}
	for (unsigned bit = 0; bit < FAKE_FEATURE_BITS; bit++) {
		if (!fake->has_feature[bit])
			continue;
		body.size = 0;
		blob_u64(&body, bit);
		blob_append(&body, &fake->features[bit]);
		blob_align(&body, 8);
		put_record(out, HEADER_FEATURE, 0, &body);
	}
	fake->data_offset = out->size;
	blob_append(out, &records);
}

static void put_section(struct blob *out, size_t offset, size_t size)
{
	blob_u64(out, offset);
	blob_u64(out, size);
}

/* An array of the writing machine's `long`s. */
static void put_feature_bitmap(struct blob *out, const struct fake *fake)
{
	unsigned word_bits = 8 * fake->layout.word_size;

	for (unsigned first = 0; first < FAKE_FEATURE_BITS; first += word_bits) {
		u64 word = 0;

		for (unsigned i = 0; i < word_bits; i++)
			word |= (u64)fake->has_feature[first + i] << i;
		blob_number(out, word, fake->layout.word_size);
	}
}

static void put_features(struct blob *out, const struct fake *fake)
{
	struct blob contents = fake_blob(fake);
	size_t start = out->size;

	for (unsigned bit = 0; bit < FAKE_FEATURE_BITS; bit++)
		start += fake->has_feature[bit] ? SECTION_SIZE : 0;
	for (unsigned bit = 0; bit < FAKE_FEATURE_BITS; bit++) {
		if (!fake->has_feature[bit])
			continue;
		put_section(out, start + contents.size, fake->features[bit].size);
		blob_append(&contents, &fake->features[bit]);
	}
	blob_append(out, &contents);
}

static void build_file(struct blob *out, struct fake *fake)
{
	struct blob records = stored_records(fake, 0);
	struct blob ids = fake_blob(fake), attrs = fake_blob(fake);

	for (unsigned i = 0; i < fake->event_count; i++) {
		size_t start = ids.size;

		put_ids(&ids, fake, i);
		put_attr(&attrs, fake, &fake->events[i]);
		put_section(&attrs, FILE_HEADER_SIZE + start, ids.size - start);
	}
	fake->data_offset = FILE_HEADER_SIZE + ids.size + attrs.size;
	blob_u64(out, FILE_HEADER_SIZE);
	blob_u64(out, fake->layout.attr_size + SECTION_SIZE);
	put_section(out, FILE_HEADER_SIZE + ids.size, attrs.size);
	put_section(out, fake->data_offset, fake->layout.unfinished ? 0 : records.size);
	put_section(out, 0, 0);
	put_feature_bitmap(out, fake);
	blob_append(out, &ids);
	blob_append(out, &attrs);
	blob_append(out, &records);
	if (!fake->layout.unfinished)
		put_features(out, fake);
}

struct blob fake_build(struct fake *fake)
{
	struct blob out = fake_blob(fake);

	describe_events(fake);
	blob_u64(&out, MAGIC);
	if (fake->layout.form == FAKE_PIPE)
		build_pipe(&out, fake);
	else
		build_file(&out, fake);
	return out;
}

void fake_save(struct fake *fake, const char *path)
{
	bool directory = fake->layout.form == FAKE_DIRECTORY;
	struct blob content = fake_build(fake);
	unsigned last = FAKE_MAX_STREAMS - 1;

	while (last && !fake->streams[last].size)
		last--;
	REQUIRE(directory || !last);
	write_file(directory ? formatted("%s/data", path) : path, content.data, content.size);
	for (unsigned stream = 1; directory && stream <= MAX(last, 1); stream++) {
		content = stored_records(fake, stream);
		write_file(formatted("%s/data.%u", path, stream - 1), content.data, content.size);
	}
}
