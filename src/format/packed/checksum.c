#include <libdeflate.h>

#include "format/packed/zip.h"

u32 zip_checksum(u32 crc, struct bytes bytes)
{
	return bytes.size ? libdeflate_crc32(crc, bytes.data, bytes.size) : crc;
}
