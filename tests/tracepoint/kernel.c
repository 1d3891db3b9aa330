#include "tracepoint/kernel.h"

#include <glob.h>
#include <stdlib.h>

#include "support/blob.h"
#include "support/scratch.h"
#include "tracepoint/formats.h"

enum { MAX_FORMATS = 1 << 14, DYNAMIC_SIZE = 64 };

static const u8 *search(struct bytes bytes, const char *wanted)
{
	return memmem(bytes.data, bytes.size, wanted, strlen(wanted));
}

/* Each text follows its size of eight bytes, and starts with its name. */
static void find_texts(struct kernel *kernel, struct bytes rest)
{
	kernel->texts = test_alloc(MAX_FORMATS * sizeof(*kernel->texts));
	for (const u8 *at; kernel->count < MAX_FORMATS && (at = search(rest, "name: "));) {
		rest = bytes_from(rest, (u64)(at - rest.data));

		u64 size = load_u64(at - 8, kernel->big_endian);

		if (size <= rest.size && search(bytes_before(rest, size), "\nID: "))
			kernel->texts[kernel->count++] = bytes_before(rest, size);
		rest = bytes_from(rest, 1);
	}
}

static struct kernel load_kernel(const char *path)
{
	struct kernel kernel = {path};
	struct bytes file = read_file(path);
	const u8 *magic = search(file, "\x17\x08\x44tracing");

	REQUIRE(magic);

	struct cursor cursor = cursor_over(bytes_from(file, (u64)(magic - file.data)), false);

	cursor_string(&cursor);
	kernel.big_endian = cursor_u8(&cursor);
	kernel.long_size = cursor_u8(&cursor);
	find_texts(&kernel, cursor_bytes(&cursor, cursor_left(&cursor)));
	REQUIRE(kernel.count);
	return kernel;
}

void for_each_kernel(void (*visit)(const struct kernel *kernel))
{
	const char *pattern = getenv("TRACE_FILES");
	glob_t found;

	assert_int_equal(glob(pattern ? pattern : fixture("*/sched.data"), 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct kernel kernel = load_kernel(found.gl_pathv[i]);

		visit(&kernel);
	}
	globfree(&found);
}

struct trace_formats *set_of(const struct kernel *kernel, struct bytes text,
			     const struct trace_format **format)
{
	struct trace_formats *formats = trace_formats_create(kernel->big_endian, kernel->long_size);
	size_t position = 0;

	REQUIRE(formats);
	assert_null(trace_formats_add_strings(formats, bytes_of("0x7000 : \"constant\"\n")));

	/* No other system has events with the names of ftrace's own. */
	struct error *error = trace_formats_add(formats, bytes_of("ftrace"), text);

	if (error) {
		error_free(error);
		trace_formats_destroy(formats);
		return NULL;
	}
	*format = table_next(&formats->by_id, &position);
	return formats;
}

static void fill(struct blob *payload, size_t offset, size_t size, struct random *random)
{
	for (size_t i = 0; i + 1 < size; i++)
		payload->data[offset + i] = (u8)('a' + random_below(random, 26));
}

static void fill_field(struct blob *payload, const struct trace_field *field, u64 limit,
		       struct random *random)
{
	size_t start = payload->size, end = field->offset + field->size;

	if (field->points_to_text && field_is_number(field)) {
		blob_patch(payload, field->offset, CONSTANT_STRING_ADDRESS, field->size);
	} else if (field_is_number(field)) {
		blob_patch(payload, field->offset,
			   limit ? 1 + random_below(random, limit) : random_next(random),
			   field->size);
	} else if (field->place == FIELD_FIXED) {
		fill(payload, field->offset, field->size, random);
	} else if (field->place != FIELD_TRAILING) {
		blob_zeros(payload, DYNAMIC_SIZE);
		fill(payload, start, DYNAMIC_SIZE, random);
		blob_patch(payload, field->offset,
			   DYNAMIC_SIZE << 16 |
				   (field->place == FIELD_REL_LOC ? start - end : start),
			   4);
	}
}

struct bytes plausible_payload(const struct trace_format *format, u64 limit, struct random *random)
{
	const struct trace_fields *fields = format_fields(format);
	struct blob payload = {.big_endian = format->state->set->target.big_endian};
	size_t size = 0;

	REQUIRE(fields);
	for (size_t i = 0; i < fields->count; i++)
		size = MAX(size, fields->items[i].offset + fields->items[i].size);
	blob_zeros(&payload, round_up(size, 8) + DYNAMIC_SIZE);
	for (size_t i = 0; i < fields->count; i++)
		fill_field(&payload, &fields->items[i], limit, random);
	return (struct bytes){payload.data, payload.size};
}
