#include "event/nearest.h"

#include <ctype.h>
#include <string.h>

/* Neither letter case nor the kind of dash matters. */
static void fold(u8 *folded, const char *name, size_t length)
{
	for (size_t i = 0; i < length; i++)
		folded[i] = name[i] == '_' ? '-' : (u8)tolower((u8)name[i]);
}

/* How many letters must be added, dropped, changed or swapped; any number over `most`, if more. */
static size_t edit_distance(const char *from, size_t a_length, const char *to, size_t b_length,
			    size_t most)
{
	if (a_length > b_length + most || b_length > a_length + most)
		return most + 1;

	u8 a[NEAREST_NAME_SIZE] = {0}, b[NEAREST_NAME_SIZE] = {0}, rows[3][NEAREST_NAME_SIZE] = {0};

	fold(a, from, a_length);
	fold(b, to, b_length);
	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = (u8)j;
	for (size_t i = 1; i <= a_length; i++) {
		u8 *row = rows[i % 3], *above = rows[(i + 2) % 3], *second = rows[(i + 1) % 3];
		u8 least = row[0] = (u8)i;

		for (size_t j = 1; j <= b_length; j++) {
			int edits = MIN(MIN(above[j], row[j - 1]) + 1,
					above[j - 1] + (a[i - 1] != b[j - 1]));

			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				edits = MIN(edits, second[j - 2] + 1);
			row[j] = (u8)edits;
			least = MIN(least, row[j]);
		}
		if (least > most)
			return least;
	}
	return rows[a_length % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
	size_t typed_length = strlen(nearest->typed), length = strlen(name);

	if (typed_length >= NEAREST_NAME_SIZE || length >= NEAREST_NAME_SIZE)
		return;

	size_t tolerated = MIN(1 + typed_length / 5, 4U);
	size_t most = nearest->count ? nearest->distance : tolerated;
	size_t distance = edit_distance(nearest->typed, typed_length, name, length, most);

	/* Such as a tracepoint without its system. */
	if (typed_length >= 4 && strcasestr(name, nearest->typed))
		distance = MIN(distance, tolerated);
	if (distance > most)
		return;
	if (distance < nearest->distance)
		nearest->count = 0;
	nearest->distance = distance;
	for (size_t i = 0; i < nearest->count; i++)
		if (strcmp(nearest->names[i], name) == 0)
			return;
	if (nearest->count < NEAREST_COUNT)
		memcpy(nearest->names[nearest->count++], name, length + 1);
}

struct error *nearest_error(const struct nearest *nearest, const char *what, const char *advice)
{
	size_t count = nearest->count;

	if (!count)
		return error_new(ERROR_USAGE, "unknown %s '%s'; %s", what, nearest->typed, advice);
	return error_new(ERROR_USAGE, "unknown %s '%s'; did you mean %s%s%s%s%s?", what,
			 nearest->typed, nearest->names[0], count > 2 ? ", " : "",
			 count > 2 ? nearest->names[1] : "", count > 1 ? " or " : "",
			 count > 1 ? nearest->names[count - 1] : "");
}
