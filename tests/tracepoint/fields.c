/* Formats and their fields as data. */
#include "base/cursor.h"
#include "tracepoint/event.h"

static char *as_json(const struct made_event *event)
{
	struct trace_formats *formats = describe(event, "");
	struct text text = {0};

	trace_format_json(trace_formats_find(formats, 1), payload_of(event), &(struct json){&text});

	char *result = formatted("%s", text_string(&text));

	text_free(&text);
	trace_formats_destroy(formats);
	return result;
}

TEST(fields_have_types_in_either_order)
{
	for (int big_endian = 0; big_endian < 2; big_endian++) {
		struct made_event e = made_event(big_endian, 4);

		add_signed(&e, "short n", 2, -2);
		add_unsigned(&e, "struct page * page", 4, 0xc0001000);
		add_unsigned(&e, "unsigned long call_site", 4, 0x1004);
		add_bytes(&e, "char comm[TASK_COMM_LEN]", "a\"\0b", 4);
		declare(&e, "foo_t pair[2]", 4, true);
		blob_u16(&e.payload, 258);
		blob_u16(&e.payload, (u16)-1);
		add_dynamic(&e, "__rel_loc u8[] raw", "\1\2", 2);
		declare(&e, "u64 cut", 8, false);
		assert_text(as_json(&e),
			    "\"n\":-2,\"page\":\"0xc0001000\",\"call_site\":\"0x1004\","
			    "\"comm\":\"a\\\"\",\"pair\":[258,-1],\"raw\":[1,2],"
			    "\"cut\":null");
		assert_text(printed(&e, ""), "n=-2 page=0xc0001000 call_site=0x1004 comm=a\" "
					     "pair={258,-1} raw={1,2} cut=?");
	}
}

TEST(old_kernels_say_less)
{
	struct made_event e = LITTLE_64;

	e.fields = "\tfield:int n;\toffset:8;\tsize:4;\n"
		   "\tfield special:char comm[2];\toffset:12;\tsize:2;\n"
		   "\tfield:__data_loc name;\toffset:14;\tsize:2;\n";
	blob_bytes(&e.payload, "\xff\xff\xff\xffsh\x10\0eth0", 13);
	assert_text(printed(&e, ""), "n=-1 comm=sh name=eth0");
}

TEST(a_format_is_found_by_its_id)
{
	struct made_event e = BIG_32;
	struct trace_formats *formats = describe(&e, "\"\"");
	const struct trace_format *format = trace_formats_find(formats, 1);
	struct error *error = trace_formats_add(formats, bytes_of("test"), bytes_of("name: x\n"));

	REQUIRE(format && error);
	assert_int_equal(error->kind, ERROR_DAMAGED);
	assert_string_equal(format->name, "event");
	assert_null(trace_formats_find(formats, 2));
	assert_null(trace_format_field(format, "pid"));
	assert_int_equal(
		trace_field_value(trace_format_field(format, "common_pid"), payload_of(&e)).number,
		42);
	assert_false(trace_format_falls_back(format));
	error_free(error);
	trace_formats_destroy(formats);
}
