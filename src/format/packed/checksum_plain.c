/* ZIP's CRC-32 for a program that has only libc. It takes the place of checksum.c. */
#include "base/cursor.h"
#include "format/packed/zip.h"

#define POLYNOMIAL 0xedb88320U

enum { STEP = 8 };

/* tables[n][byte] is the remainder of that byte with n zeros after it. */
static u32 tables[STEP][256];

__attribute__((constructor)) static void fill_tables(void)
{
	for (u32 byte = 0; byte < 256; byte++) {
		u32 crc = byte;

		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? POLYNOMIAL : 0);
		tables[0][byte] = crc;
	}
	for (int n = 1; n < STEP; n++)
		for (int byte = 0; byte < 256; byte++)
			tables[n][byte] =
				tables[n - 1][byte] >> 8 ^ tables[0][(u8)tables[n - 1][byte]];
}

u32 zip_checksum(u32 crc, struct bytes bytes)
{
	size_t at = 0;

	crc = ~crc;
	for (; bytes.size - at >= STEP; at += STEP) {
		u64 word = load_u64(bytes.data + at, false) ^ crc;

		crc = 0;
#pragma GCC unroll 8
		for (int n = 0; n < STEP; n++)
			crc ^= tables[STEP - 1 - n][(u8)(word >> 8 * n)];
	}
	for (; at < bytes.size; at++)
		crc = crc >> 8 ^ tables[0][(u8)(crc ^ bytes.data[at])];
	return ~crc;
}
