/* Small steps through text that a user typed. Each moves `*at` on only if it succeeds. */
#pragma once

#include "base/types.h"

bool scan_char(const char **at, char wanted);
/* True if there were any. */
bool scan_blanks(const char **at);
bool scan_unsigned(const char **at, u64 *value);
/* With or without "0x". */
bool scan_hex(const char **at, u64 *value);
/* Decimal, or hexadecimal after "0x". */
bool scan_number(const char **at, u64 *value);
/* Such a number, or a rising range of them: "4-7". */
bool scan_range(const char **at, u64 *first, u64 *last);
/* A decimal number with up to nine places, exactly: seconds as nanoseconds. */
bool scan_billionths(const char **at, u64 *value);
/* The next item of a list, without blanks around it. Empty items are passed over. */
bool scan_item(const char **at, const char *separators, struct bytes *item);

/* All of `text` as a decimal number, or a hexadecimal one after "0x". */
bool whole_number(const char *text, u64 *value);
bool whole_hex_number(const char *text, u64 *value);
