#include "tracepoint/event.h"

#include "base/cursor.h"

struct made_event made_event(bool big_endian, unsigned long_size)
{
	struct made_event event = {{.big_endian = big_endian}, long_size, "test", "event", "", ""};

	add_unsigned(&event, "unsigned short common_type", 2, 1);
	add_unsigned(&event, "unsigned char common_flags", 1, 0);
	add_unsigned(&event, "unsigned char common_preempt_count", 1, 0);
	add_signed(&event, "int common_pid", 4, 42);
	return event;
}

void declare(struct made_event *event, const char *declaration, size_t size, bool is_signed)
{
	event->fields = formatted("%s\tfield:%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n",
				  event->fields, declaration, event->payload.size, size, is_signed);
}

void add_unsigned(struct made_event *event, const char *declaration, size_t size, u64 value)
{
	declare(event, declaration, size, false);
	blob_number(&event->payload, value, size);
}

void add_signed(struct made_event *event, const char *declaration, size_t size, s64 value)
{
	declare(event, declaration, size, true);
	blob_number(&event->payload, (u64)value, size);
}

void add_bytes(struct made_event *event, const char *declaration, const void *data, size_t size)
{
	declare(event, declaration, size, false);
	blob_bytes(&event->payload, data, size);
}

void add_dynamic(struct made_event *event, const char *declaration, const void *data, size_t size)
{
	size_t offset = strstr(declaration, "__rel_loc") ? 0 : event->payload.size + 4;

	add_unsigned(event, declaration, 4, size << 16 | offset);
	blob_bytes(&event->payload, data, size);
}

struct trace_formats *describe(const struct made_event *event, const char *print_format)
{
	struct trace_formats *formats =
		trace_formats_create(event->payload.big_endian, event->long_size);
	const char *text = formatted("name: %s\nID: 1\nformat:\n%s\nprint fmt: %s\n", event->name,
				     event->fields, print_format);

	REQUIRE(formats);
	assert_null(trace_formats_add(formats, bytes_of(event->system), bytes_of(text)));
	assert_null(trace_formats_add_strings(formats, bytes_of(event->strings)));
	return formats;
}

struct bytes payload_of(const struct made_event *event)
{
	return (struct bytes){event->payload.data, event->payload.size};
}

char *printed(const struct made_event *event, const char *print_format)
{
	struct trace_formats *formats = describe(event, print_format);
	struct text text = {0};

	trace_format_print(trace_formats_find(formats, 1), payload_of(event), &two_functions,
			   &text);

	char *result = formatted("%s", text_string(&text));

	text_free(&text);
	trace_formats_destroy(formats);
	return result;
}

static struct trace_symbol find_function(void *context UNUSED, u64 address)
{
	static const char spellings[][NAME_COPY_SIZE] = {"first", "second"};
	static const struct name names[] = {
		{spellings[0], spellings[0], 5, 5},
		{spellings[1], spellings[1], 6, 6},
	};

	if (address < 0x1000 || address >= 0x1200)
		return (struct trace_symbol){0};
	return (struct trace_symbol){&names[address >= 0x1100], address % 0x100};
}

const struct trace_symbols two_functions = {find_function};
