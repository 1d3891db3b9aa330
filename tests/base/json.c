#include "base/json.h"

#include <math.h>

#include "support/test.h"

TEST(commas_part_values_at_every_depth)
{
	struct text text = {0};
	struct json json = {&text};

	json_begin_object(&json, NULL);
	json_begin_array(&json, "empty");
	json_end_array(&json);
	json_begin_array(&json, "list");
	json_begin_object(&json, NULL);
	json_end_object(&json);
	json_bool(&json, NULL, true);
	json_string(&json, NULL, NULL);
	json_end_array(&json);
	json_string(&json, "\"key\"", "value");
	json_end_object(&json);
	assert_string_equal(text_string(&text),
			    "{\"empty\":[],\"list\":[{},true,null],\"\\\"key\\\"\":\"value\"}");
	text_free(&text);
}

TEST(numbers_stay_valid_at_their_extremes)
{
	struct text text = {0};
	struct json json = {&text};

	json_unsigned(&json, NULL, UINT64_MAX);
	json_signed(&json, NULL, INT64_MIN);
	json_hex(&json, NULL, 0xffff800000000000);
	json_decimal(&json, NULL, 2.0 / 3, 2);
	json_decimal(&json, NULL, NAN, 2);
	json_decimal(&json, NULL, -INFINITY, 2);
	assert_string_equal(text_string(&text), "18446744073709551615,-9223372036854775808,"
						"\"0xffff800000000000\",0.67,null,null");
	text_free(&text);
}
