#include "format/decompress.h"

#define ZLIB_CONST
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/cursor.h"

/* What `xz -9` and `zstd --long=30` need, and no more: the stream chooses its window. */
enum { WINDOW_LOG_LIMIT = 30 };

/* The largest stack copies of an idle loop shrink 3,000 times; zeros 6,800 with xz, 32,000 with
 * zstd. */
#define EXPANSION_LIMIT 5000
#define EXPANSION_ALLOWANCE MIB(64)

/* The one cause of a failure that does not lie in the data. */
static const char no_memory[] = "out of memory";

struct decompressor {
	const struct compression *method;
	bool at_end;
	union {
		z_stream deflate;
		lzma_stream xz;
		ZSTD_DStream *zstd;
	};
};

/* One call to a library: it moves `input` and `output` on past what it used. */
struct transfer {
	const u8 *input;
	u8 *output;
	size_t input_left, output_left;
};

struct compression {
	const char *name;
	struct bytes magic;
	bool (*start)(struct decompressor *);
	/* Returns the cause of a failure. */
	const char *(*step)(struct decompressor *, struct transfer *);
	void (*stop)(struct decompressor *);
};

static void advance(struct transfer *transfer, size_t taken, size_t given)
{
	transfer->input += taken;
	transfer->input_left -= taken;
	transfer->output += given;
	transfer->output_left -= given;
}

static bool deflate_start(struct decompressor *self)
{
	enum { EITHER_WRAPPER = 32 };

	return inflateInit2(&self->deflate, MAX_WBITS + EITHER_WRAPPER) == Z_OK;
}

static const char *deflate_step(struct decompressor *self, struct transfer *transfer)
{
	z_stream *stream = &self->deflate;

	if (self->at_end)
		inflateReset(stream);
	stream->next_in = transfer->input;
	stream->avail_in = (uInt)MIN(transfer->input_left, UINT_MAX);
	stream->next_out = transfer->output;
	stream->avail_out = (uInt)MIN(transfer->output_left, UINT_MAX);

	int status = inflate(stream, Z_NO_FLUSH);

	advance(transfer, (size_t)(stream->next_in - transfer->input),
		(size_t)(stream->next_out - transfer->output));
	self->at_end = status == Z_STREAM_END;
	if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
		return NULL;
	if (status == Z_MEM_ERROR)
		return no_memory;
	return stream->msg ? stream->msg : zError(status);
}

static void deflate_stop(struct decompressor *self)
{
	inflateEnd(&self->deflate);
}

static bool xz_start(struct decompressor *self)
{
	return lzma_stream_decoder(&self->xz, BIT(WINDOW_LOG_LIMIT), 0) == LZMA_OK;
}

static const char *xz_step(struct decompressor *self, struct transfer *transfer)
{
	lzma_stream *stream = &self->xz;

	if (self->at_end && !xz_start(self))
		return no_memory;
	stream->next_in = transfer->input;
	stream->avail_in = transfer->input_left;
	stream->next_out = transfer->output;
	stream->avail_out = transfer->output_left;

	lzma_ret status = lzma_code(stream, LZMA_RUN);

	advance(transfer, transfer->input_left - stream->avail_in,
		transfer->output_left - stream->avail_out);
	self->at_end = status == LZMA_STREAM_END;
	if (status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR)
		return NULL;
	if (status == LZMA_MEM_ERROR)
		return no_memory;
	return status == LZMA_MEMLIMIT_ERROR ? "its window is too large" : "corrupt data";
}

static void xz_stop(struct decompressor *self)
{
	lzma_end(&self->xz);
}

static bool zstd_start(struct decompressor *self)
{
	self->zstd = ZSTD_createDStream();
	if (self->zstd)
		ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, WINDOW_LOG_LIMIT);
	return self->zstd;
}

static const char *zstd_step(struct decompressor *self, struct transfer *transfer)
{
	ZSTD_inBuffer input = {transfer->input, transfer->input_left, 0};
	ZSTD_outBuffer output = {transfer->output, transfer->output_left, 0};
	size_t status = ZSTD_decompressStream(self->zstd, &output, &input);

	advance(transfer, input.pos, output.pos);
	self->at_end = status == 0;
	if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
		return no_memory;
	return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static void zstd_stop(struct decompressor *self)
{
	ZSTD_freeDStream(self->zstd);
}

#define MAGIC(text)                                  \
	{                                            \
		(const u8 *)(text), sizeof(text) - 1 \
	}

const struct compression compression_deflate = {"gzip", MAGIC("\x1f\x8b"), deflate_start,
						deflate_step, deflate_stop};
const struct compression compression_xz = {"xz", MAGIC("\3757zXZ\0"), xz_start, xz_step, xz_stop};
const struct compression compression_zstd = {"zstd", MAGIC("\x28\xb5\x2f\xfd"), zstd_start,
					     zstd_step, zstd_stop};

const struct compression *compression_by_magic(struct bytes start)
{
	static const struct compression *const methods[] = {&compression_deflate, &compression_xz,
							    &compression_zstd};

	for (size_t i = 0; i < COUNT_OF(methods); i++) {
		struct bytes magic = methods[i]->magic;

		if (bytes_equal((struct bytes){start.data, MIN(start.size, magic.size)}, magic))
			return methods[i];
	}
	/* pzstd begins with a skippable frame. */
	if (start.size >= 4 &&
	    (load_u32(start.data, false) & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START)
		return &compression_zstd;
	return NULL;
}

const char *compression_name(const struct compression *method)
{
	return method->name;
}

struct error *expansion_check(struct expansion expansion, const char *method_name)
{
	if (expansion.given <= EXPANSION_ALLOWANCE + expansion.taken * EXPANSION_LIMIT)
		return NULL;
	return error_new(ERROR_FAILED, "the %s stream expands more than %d times", method_name,
			 EXPANSION_LIMIT);
}

struct error *decompressor_create(const struct compression *method, struct decompressor **result)
{
	struct decompressor *decompressor = calloc(1, sizeof(*decompressor));

	if (!decompressor || !method->start(decompressor)) {
		free(decompressor);
		return error_no_memory();
	}
	decompressor->method = method;
	*result = decompressor;
	return NULL;
}

void decompressor_destroy(struct decompressor *decompressor)
{
	if (decompressor)
		decompressor->method->stop(decompressor);
	free(decompressor);
}

struct error *decompressor_run(struct decompressor *decompressor, struct bytes *input, u8 *output,
			       size_t room, size_t *produced)
{
	struct transfer transfer = {.input = input->data, .input_left = input->size};
	const char *cause = NULL;

	transfer.output = output;
	transfer.output_left = room;
	do {
		/* Tapes and archives pad a finished stream with zeros. */
		while (decompressor->at_end && transfer.input_left && !*transfer.input)
			advance(&transfer, 1, 0);
		if (transfer.input_left || !decompressor->at_end)
			cause = decompressor->method->step(decompressor, &transfer);
	} while (!cause && transfer.input_left && transfer.output_left == room);
	*input = (struct bytes){transfer.input, transfer.input_left};
	*produced = room - transfer.output_left;
	TRY_ALLOC(cause != no_memory);
	return cause ? error_new(ERROR_DAMAGED, "bad %s data (%s)", decompressor->method->name,
				 cause)
		     : NULL;
}

bool decompressor_at_end(const struct decompressor *decompressor)
{
	return decompressor->at_end;
}
