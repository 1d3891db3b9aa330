/* A record as one line of JSON. */
#pragma once

#include "view/script/sample_text.h"

/* With `with_file`, the object also says which file and host the record is from. */
void print_record_json(struct text *text, const struct line_format *format,
		       const struct visit *visit, bool with_file);
