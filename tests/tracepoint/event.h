/* A trace event of our own making: its format and its payload grow field by field. */
#pragma once

#include "support/blob.h"
#include "tracepoint/tracepoint.h"

struct made_event {
	struct blob payload;
	unsigned long_size;
	const char *system, *name, *fields, *strings;
};

/* It has the common fields, with common_pid 42. */
struct made_event made_event(bool big_endian, unsigned long_size);
/* Two that are as unlike as can be. */
#define LITTLE_64 made_event(false, 8)
#define BIG_32 made_event(true, 4)

/* Declares the next `size` bytes, which the caller adds. */
void declare(struct made_event *event, const char *declaration, size_t size, bool is_signed);
void add_unsigned(struct made_event *event, const char *declaration, size_t size, u64 value);
void add_signed(struct made_event *event, const char *declaration, size_t size, s64 value);
void add_bytes(struct made_event *event, const char *declaration, const void *data, size_t size);
/* A __data_loc or __rel_loc field, with its content right after it. */
void add_dynamic(struct made_event *event, const char *declaration, const void *data, size_t size);

/* A set whose only format has the id 1. */
struct trace_formats *describe(const struct made_event *event, const char *print_format);
struct bytes payload_of(const struct made_event *event);
char *printed(const struct made_event *event, const char *print_format);

/* They know `first` at 0x1000 and `second` at 0x1100, up to 0x1200. */
extern const struct trace_symbols two_functions;
