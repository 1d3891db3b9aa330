#include "record/compressor.h"

#include <zstd.h>

struct error *compressor_create(int level, struct compressor **result)
{
	ZSTD_CCtx *context = ZSTD_createCCtx();

	TRY_ALLOC(context);
	ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
	*result = (struct compressor *)context;
	return NULL;
}

void compressor_free(struct compressor *compressor)
{
	ZSTD_freeCCtx((ZSTD_CCtx *)compressor);
}

struct error *compressor_add(struct compressor *compressor, struct bytes input, struct text *out)
{
	ZSTD_inBuffer from = {input.data, input.size, 0};
	size_t left;

	do {
		TRY_ALLOC(text_reserve(out, ZSTD_compressBound(input.size)));

		ZSTD_outBuffer to = {out->data, out->capacity - 1, out->length};

		left = ZSTD_compressStream2((ZSTD_CCtx *)compressor, &to, &from, ZSTD_e_flush);
		if (ZSTD_isError(left))
			return error_new(ERROR_FAILED, "cannot compress: %s",
					 ZSTD_getErrorName(left));
		out->length = to.pos;
	} while (left);
	return NULL;
}
