/* Keeps outside text text: nothing in a recording can start a line or drive a terminal. */
#pragma once

#include "base/text.h"

/* Control characters and bytes that are not UTF-8 become \n, \t, \r or \xNN. */
void text_escaped(struct text *text, struct bytes raw);
void text_escaped_string(struct text *text, const char *raw);
bool needs_escaping(struct bytes raw);

/* A JSON string with its quotes. Bytes that are not UTF-8 become the four characters \xNN. */
void text_json_string(struct text *text, struct bytes raw);

/* Escaped, and quoted if a shell would not take it as one word. */
void text_shell_word(struct text *text, const char *word);
