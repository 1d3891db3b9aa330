#include "writer.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { DELTA_BITS = 27, LONGEST_SHORT_EVENT = 112, TIME_EXTEND = 30 };
enum { OPTION_STATISTICS = 2, OPTION_BUFFER, OPTION_CPU_COUNT = 8, FIRST_PART = 16, PARTS = 6 };

const struct dat_layout dat_layouts[] = {
	{6, false, 8},	       {6, true, 4},	     {7, true, 8},	   {7, false, 4},
	{7, false, 8, "zstd"}, {7, true, 4, "zstd"}, {7, true, 8, "zlib"}, {0},
};

static const char *const instance_names[DAT_INSTANCES] = {"", "side"};

struct dat *dat_create(struct dat_layout layout)
{
	struct dat *dat = test_alloc(sizeof(*dat));

	dat->layout = layout;
	if (!layout.page_size)
		dat->layout.page_size = 4096;
	dat->options = dat_blob(dat);
	for (size_t instance = 0; instance < DAT_INSTANCES; instance++)
		for (size_t cpu = 0; cpu < DAT_CPUS; cpu++)
			dat->rings[instance][cpu] = (struct dat_ring){dat, dat_blob(dat)};
	return dat;
}

struct blob dat_blob(const struct dat *dat)
{
	return (struct blob){.big_endian = dat->layout.big_endian};
}

static void put_option(struct blob *options, u16 id, struct blob content)
{
	blob_u16(options, id);
	blob_u32(options, (u32)content.size);
	blob_append(options, &content);
}

static void put_number_option(struct blob *options, u16 id, u64 value, size_t size)
{
	struct blob content = {.big_endian = options->big_endian};

	blob_number(&content, value, size);
	put_option(options, id, content);
}

void dat_option(struct dat *dat, u16 id, struct blob content)
{
	put_option(&dat->options, id, content);
}

void dat_text_option(struct dat *dat, u16 id, const char *text)
{
	struct blob content = {0};

	blob_string(&content, text);
	dat_option(dat, id, content);
}

/* Rings. */

void ring_page(struct dat_ring *ring, u64 time)
{
	blob_align(&ring->pages, ring->dat->layout.page_size);
	ring->page_start = ring->pages.size;
	ring->time = time;
	blob_u64(&ring->pages, time);
	blob_zeros(&ring->pages, ring->dat->layout.long_size);
}

static void commit(struct dat_ring *ring, u64 flags)
{
	size_t long_size = ring->dat->layout.long_size;

	blob_patch(&ring->pages, ring->page_start + 8,
		   flags | (ring->pages.size - ring->page_start - 8 - long_size), long_size);
}

void ring_loss(struct dat_ring *ring, u64 count)
{
	/* The kernel's flag is a negative int. */
	commit(ring, (u64)INT32_MIN | (count ? BIT(30) : 0));
	blob_number(&ring->pages, count, ring->dat->layout.long_size);
}

static void put_event_header(struct blob *pages, unsigned type, u32 delta)
{
	blob_u32(pages, pages->big_endian ? type << DELTA_BITS | delta : delta << 5 | type);
}

void ring_control(struct dat_ring *ring, unsigned type, u32 delta, u32 word)
{
	put_event_header(&ring->pages, type, delta);
	blob_u32(&ring->pages, word);
	commit(ring, 0);
}

void ring_event(struct dat_ring *ring, u64 time, u16 id, s32 pid, struct blob fields)
{
	struct blob *pages = &ring->pages;
	u32 size = (u32)round_up(8 + fields.size, 4);

	if (!pages->size ||
	    pages->size - ring->page_start + size + 24 > ring->dat->layout.page_size)
		ring_page(ring, time);

	u64 delta = time - ring->time;

	if (delta >> DELTA_BITS) {
		ring_control(ring, TIME_EXTEND, (u32)(delta % BIT(DELTA_BITS)),
			     (u32)(delta >> DELTA_BITS));
		delta = 0;
	}
	if (size > LONGEST_SHORT_EVENT)
		ring_control(ring, 0, (u32)delta, size + 4);
	else
		put_event_header(pages, size / 4, (u32)delta);
	blob_u16(pages, id);
	blob_u16(pages, 0);
	blob_u32(pages, (u32)pid);
	blob_append(pages, &fields);
	blob_align(pages, 4);
	commit(ring, 0);
	ring->time = time;
}

void ring_mark(struct dat_ring *ring, u64 time, s32 pid, u32 number, size_t extra)
{
	struct blob fields = dat_blob(ring->dat);

	blob_u32(&fields, number);
	blob_zeros(&fields, extra);
	ring_event(ring, time, ID_MARK, pid, fields);
}

static struct blob call_fields(const struct dat *dat, u64 function, u32 depth)
{
	struct blob fields = dat_blob(dat);

	blob_number(&fields, function, dat->layout.long_size);
	blob_align(&fields, 8);
	blob_u32(&fields, depth);
	return fields;
}

void ring_enter(struct dat_ring *ring, u64 time, s32 pid, u64 function, u32 depth)
{
	ring_event(ring, time, ID_ENTERED, pid, call_fields(ring->dat, function, depth));
}

void ring_leave(struct dat_ring *ring, u64 time, s32 pid, u64 function, u32 depth, u64 duration)
{
	struct blob fields = call_fields(ring->dat, function, depth);

	blob_align(&fields, 8);
	blob_u64(&fields, 5000);
	blob_u64(&fields, 5000 + duration);
	ring_event(ring, time, ID_LEFT, pid, fields);
}

/* The tracing header. */

static void put_text(struct blob *blob, const char *text, size_t length_size)
{
	blob_number(blob, strlen(text), length_size);
	blob_bytes(blob, text, strlen(text));
}

static const char *field(const char *declaration, unsigned offset, unsigned size)
{
	return formatted("\tfield:%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n", declaration, offset,
			 size, strncmp(declaration, "int", 3) == 0);
}

static void put_format(struct blob *blob, const char *name, unsigned id, const char *const *fields,
		       const char *print)
{
	const char *text = formatted("name: %s\nID: %u\nformat:\n%s%s%s%s\n", name, id,
				     field("unsigned short common_type", 0, 2),
				     field("unsigned char common_flags", 2, 1),
				     field("unsigned char common_preempt_count", 3, 1),
				     field("int common_pid", 4, 4));

	for (; *fields; fields++)
		text = formatted("%s%s", text, *fields);
	put_text(blob, formatted("%s\nprint fmt: %s\n", text, print), 8);
}

static void put_page_layout(struct blob *part, const struct dat_layout *layout)
{
	unsigned data = 8 + layout->long_size;

	blob_string(part, "header_page");
	put_text(part,
		 formatted("%s%s%s%s", field(" u64 timestamp", 0, 8),
			   field(" local_t commit", 8, layout->long_size),
			   field(" int overwrite", 8, 1),
			   field(" char data", data, (unsigned)layout->page_size - data)),
		 8);
	blob_string(part, "header_event");
	put_text(part, "# compressed entry header\n", 8);
}

static void put_ftrace_formats(struct blob *part, unsigned word)
{
	const char *function = field("unsigned long func", 8, word);
	const char *depth = field("int depth", 16, 4);

	blob_u32(part, 3);
	put_format(part, "function", ID_FUNCTION,
		   STRINGS(field("unsigned long ip", 8, word),
			   field("unsigned long parent_ip", 8 + word, word)),
		   "\" %ps <-- %ps\", (void *)REC->ip, (void *)REC->parent_ip");
	put_format(part, "funcgraph_entry", ID_ENTERED, STRINGS(function, depth),
		   "\"--> %ps (%d)\", (void *)REC->func, REC->depth");
	put_format(part, "funcgraph_exit", ID_LEFT,
		   STRINGS(function, depth, field("unsigned long long calltime", 24, 8),
			   field("unsigned long long rettime", 32, 8)),
		   "\"<-- %ps (%d)\", (void *)REC->func, REC->depth");
}

static void put_event_formats(struct blob *part)
{
	blob_u32(part, 2);
	blob_string(part, "test");
	blob_u32(part, 1);
	put_format(part, "mark", ID_MARK, STRINGS(field("int n", 8, 4)), "\"n=%d\", REC->n");
	blob_string(part, "sched");
	blob_u32(part, 1);
	put_format(part, "sched_wakeup", ID_WAKEUP,
		   STRINGS(field("char comm[16]", 8, 16), field("int pid", 24, 4)),
		   "\"comm=%s pid=%d\", REC->comm, REC->pid");
}

static void make_parts(const struct dat *dat, struct blob *parts)
{
	for (size_t i = 0; i < PARTS; i++)
		parts[i] = dat_blob(dat);
	put_page_layout(&parts[0], &dat->layout);
	put_ftrace_formats(&parts[1], dat->layout.long_size);
	put_event_formats(&parts[2]);
	put_text(&parts[3],
		 "c0000000 T _text\nc0001000 T outer\nc0002000 t inner\nc0003000 T _etext\n", 4);
	put_text(&parts[4], "", 4);
	put_text(&parts[5], "1 alpha\n2 two words\n", 8);
}

/* The file. */

static void put_compressed(struct blob *file, const char *method, const u8 *data, size_t size)
{
	uLongf packed_size = size + size / 8 + 1024;
	u8 *packed = test_alloc(packed_size);

	if (strcmp(method, "zstd") == 0)
		packed_size = ZSTD_compress(packed, packed_size, data, size, 1);
	else
		REQUIRE(compress(packed, &packed_size, data, size) == Z_OK);
	blob_u32(file, (u32)packed_size);
	blob_u32(file, (u32)size);
	blob_bytes(file, packed, packed_size);
}

/* Appends the ring to the file, and its offset and size to `table`. */
static void put_ring(struct blob *file, struct dat_ring *ring, struct blob *table)
{
	const struct dat_layout *layout = &ring->dat->layout;

	blob_align(&ring->pages, layout->page_size);
	blob_align(file, layout->page_size);
	blob_u64(table, file->size);
	if (layout->compression)
		blob_u32(file, (u32)(ring->pages.size / layout->page_size));

	size_t start = file->size;

	for (size_t page = 0; page < ring->pages.size / layout->page_size; page++) {
		const u8 *data = ring->pages.data + page * layout->page_size;

		if (page < COUNT_OF(ring->offsets))
			ring->offsets[page] = file->size;
		if (layout->compression)
			put_compressed(file, layout->compression, data, layout->page_size);
		else
			blob_bytes(file, data, layout->page_size);
	}
	blob_u64(table, file->size - start);
}

static size_t busy_cpus(const struct dat *dat, size_t instance)
{
	size_t count = 0;

	for (size_t cpu = 0; cpu < DAT_CPUS; cpu++)
		count += dat->rings[instance][cpu].pages.size > 0;
	return count;
}

static void put_version6_rings(struct blob *file, struct dat_ring *rings)
{
	struct blob table = {.big_endian = file->big_endian};

	blob_string(file, "flyrecord");

	size_t table_offset = file->size;

	blob_zeros(file, (size_t)DAT_CPUS * 16);
	for (size_t cpu = 0; cpu < DAT_CPUS; cpu++)
		put_ring(file, &rings[cpu], &table);
	memcpy(file->data + table_offset, table.data, table.size);
}

static void put_version6(struct blob *file, struct dat *dat, const struct blob *parts)
{
	struct blob instance = dat_blob(dat);

	for (size_t i = 0; i < PARTS; i++)
		blob_append(file, &parts[i]);
	blob_u32(file, DAT_CPUS);
	blob_string(file, "options  ");
	blob_append(file, &dat->options);
	blob_u64(&instance, 0);
	blob_string(&instance, instance_names[1]);
	if (busy_cpus(dat, 1))
		put_option(file, OPTION_BUFFER, instance);

	size_t link = file->size - instance.size;

	blob_u16(file, 0);
	put_version6_rings(file, dat->rings[0]);
	if (busy_cpus(dat, 1)) {
		blob_patch(file, link, file->size, 8);
		put_version6_rings(file, dat->rings[1]);
	}
}

static size_t begin_section(struct blob *file, u16 id, bool compressed)
{
	blob_u16(file, id);
	blob_u16(file, compressed);
	blob_zeros(file, 12);
	return file->size - 16;
}

static void end_section(struct blob *file, size_t start)
{
	blob_patch(file, start + 8, file->size - start - 16, 8);
}

/* Points the last link to a new section of these options, and returns that section's own link. */
static size_t put_options(struct blob *file, size_t link, struct blob options)
{
	size_t start = begin_section(file, 0, false);

	blob_patch(file, link, start, 8);
	blob_append(file, &options);
	put_number_option(file, 0, 0, 8);
	end_section(file, start);
	return file->size - 8;
}

static struct blob put_version7_rings(struct blob *file, struct dat *dat, size_t instance)
{
	struct blob option = dat_blob(dat);
	size_t start = begin_section(file, OPTION_BUFFER, dat->layout.compression);

	blob_u64(&option, start);
	blob_string(&option, instance_names[instance]);
	blob_string(&option, "local");
	blob_u32(&option, (u32)dat->layout.page_size);
	blob_u32(&option, (u32)busy_cpus(dat, instance));
	for (u32 cpu = 0; cpu < DAT_CPUS; cpu++) {
		if (!dat->rings[instance][cpu].pages.size)
			continue;
		blob_u32(&option, cpu);
		put_ring(file, &dat->rings[instance][cpu], &option);
	}
	end_section(file, start);
	return option;
}

static void put_version7(struct blob *file, struct dat *dat, const struct blob *parts)
{
	const char *method = dat->layout.compression;
	struct blob buffers = dat_blob(dat);

	blob_string(file, method ? method : "none");
	blob_string(file, "");
	blob_u64(file, 0);

	size_t link = file->size - 8;

	for (size_t i = 0; i < PARTS; i++) {
		size_t start = begin_section(file, (u16)(FIRST_PART + i), method);

		if (method)
			put_compressed(file, method, parts[i].data, parts[i].size);
		else
			blob_append(file, &parts[i]);
		end_section(file, start);
		put_number_option(&dat->options, (u16)(FIRST_PART + i), start, 8);
	}
	put_number_option(&dat->options, OPTION_CPU_COUNT, DAT_CPUS, 4);
	link = put_options(file, link, dat->options);
	for (size_t instance = 0; instance < DAT_INSTANCES; instance++)
		if (!instance || busy_cpus(dat, instance))
			put_option(&buffers, OPTION_BUFFER,
				   put_version7_rings(file, dat, instance));
	put_options(file, link, buffers);
}

struct blob dat_build(struct dat *dat)
{
	struct blob file = dat_blob(dat), parts[PARTS];

	for (size_t cpu = 0; cpu < DAT_CPUS; cpu++)
		dat_text_option(dat, OPTION_STATISTICS,
				formatted("CPU: %zu\nentries: 0\nread events: %d\n", cpu,
					  dat->rings[0][cpu].pages.size > 0));
	make_parts(dat, parts);
	blob_string(&file, formatted("\x17\x08\x44tracing%u", dat->layout.version));
	blob_number(&file, dat->layout.big_endian, 1);
	/* The recorder's word size, which need not be the kernel's. */
	blob_number(&file, 4, 1);
	blob_u32(&file, (u32)dat->layout.page_size);
	(dat->layout.version == 6 ? put_version6 : put_version7)(&file, dat, parts);
	return file;
}

void dat_write(struct dat *dat)
{
	struct blob file = dat_build(dat);

	write_file("trace.dat", file.data, file.size);
}
