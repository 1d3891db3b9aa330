/* Puts the data into the page. It is deflated and in base64, so no name can end its element. */
#include <libdeflate.h>

#include "base/new_file.h"
#include "base/output.h"
#include "view/page/parts.h"
#include "view/page/template.h"

/* Chromium has no string above 512 MiB. */
#define DATA_LIMIT MIB(400)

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

static void put_packed(struct text *text, const struct text *data)
{
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST_LEVEL);
	size_t room = libdeflate_zlib_compress_bound(NULL, data->length);
	u8 *deflated = malloc(room);

	if (compressor && deflated)
		put_base64(text, deflated,
			   libdeflate_zlib_compress(compressor, data->data, data->length, deflated,
						    room));
	else
		text->failed = true;
	free(deflated);
	libdeflate_free_compressor(compressor);
}

struct error *page_save(const struct text *data, const char *path)
{
	struct new_file file;

	TRY_ALLOC(!data->failed);
	if (data->length > DATA_LIMIT)
		return error_new(ERROR_FAILED, "these samples are more than a browser can hold; "
					       "choose some with --time, --comms or --cpu");
	/* Instructions can hold kernel addresses. */
	TRY(new_file_create(&file, path, PRIVATE_FILE));

	struct output output = {.fd = file.fd};

	text_put(&output.text, (const char *)page_before_data);
	put_packed(&output.text, data);
	text_put(&output.text, (const char *)page_after_data);

	struct error *error = output_flush(&output);

	text_free(&output.text);
	return new_file_finish(&file, error);
}
