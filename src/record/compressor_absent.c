#include "record/compressor.h"

static struct error *absent(void)
{
	return error_new(ERROR_USAGE, "-z: this recorder was built without zstd (ZSTD=1 adds it)");
}

struct error *compressor_create(UNUSED int level, UNUSED struct compressor **result)
{
	return absent();
}

void compressor_free(UNUSED struct compressor *compressor)
{
}

struct error *compressor_add(UNUSED struct compressor *compressor, UNUSED struct bytes input,
			     UNUSED struct text *out)
{
	return absent();
}
