/* Puts the data into the page. It is deflated and in base64, so no name can end its element. */
#include <libdeflate.h>

#include "base/new_file.h"
#include "base/output.h"
#include "base/pool.h"
#include "view/page/parts.h"
#include "view/page/template.h"

/* Chromium has no string above 512 MiB. */
#define PART_LIMIT MIB(400)

enum { FASTEST_LEVEL = 1 };

static void put_base64(struct text *text, const u8 *data, size_t size)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < size; at += 3) {
		size_t count = MIN(size - at, 3);
		char group[] = "====";
		u32 bits = 0;

		for (size_t i = 0; i < count; i++)
			bits |= (u32)data[at + i] << (16 - 8 * i);
		for (size_t i = 0; i <= count; i++)
			group[i] = digits[bits >> (18 - 6 * i) & 63];
		text_add(text, group, 4);
	}
}

static struct error *put_packed(struct text *text, const struct text *data)
{
	TRY_ALLOC(!data->failed);
	if (data->length > PART_LIMIT)
		return error_new(ERROR_FAILED, "these samples are more than a browser can hold; "
					       "choose some with --time, --comms or --cpu");

	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST_LEVEL);
	size_t room = libdeflate_zlib_compress_bound(NULL, data->length);
	u8 *deflated = malloc(room);
	bool can_pack = compressor && deflated;

	if (can_pack)
		put_base64(text, deflated,
			   libdeflate_zlib_compress(compressor, data->data, data->length, deflated,
						    room));
	free(deflated);
	libdeflate_free_compressor(compressor);
	TRY_ALLOC(can_pack && !text->failed);
	return NULL;
}

struct packed_part {
	page_part *write;
	void *context;
	struct text text;
	struct error *error;
};

static void make_part(void *context, size_t index)
{
	struct packed_part *part = (struct packed_part *)context + index;
	struct text data = {0};
	struct json json = {&data};

	json_begin_object(&json, NULL);
	part->error = part->write(part->context, &json);
	json_end_object(&json);
	if (!part->error)
		part->error = put_packed(&part->text, &data);
	text_free(&data);
}

static struct error *write_file(const struct packed_part *parts, size_t count, const char *path)
{
	struct new_file file;

	/* Instructions can hold kernel addresses. */
	TRY(new_file_create(&file, path, PRIVATE_FILE));

	struct output output = {.fd = file.fd};

	text_put(&output.text, (const char *)page_before_data);
	for (size_t i = 0; i < count; i++) {
		text_put(&output.text, i ? "," : "");
		text_add(&output.text, parts[i].text.data, parts[i].text.length);
	}
	text_put(&output.text, (const char *)page_after_data);

	struct error *error = output_flush(&output);

	text_free(&output.text);
	return new_file_finish(&file, error);
}

struct error *page_save(page_part *const writers[], size_t count, void *context, unsigned jobs,
			const char *path)
{
	struct packed_part *parts = calloc(count, sizeof(*parts));
	struct error *error = NULL;

	TRY_ALLOC(parts);
	for (size_t i = 0; i < count; i++)
		parts[i] = (struct packed_part){writers[i], context};
	pool_run(jobs, count, make_part, parts);
	for (size_t i = 0; i < count; i++)
		error = error_first(error, parts[i].error);
	if (!error)
		error = write_file(parts, count, path);
	for (size_t i = 0; i < count; i++)
		text_free(&parts[i].text);
	free(parts);
	return error;
}
