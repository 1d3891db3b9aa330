#include "event/nearest.h"

#include <ctype.h>
#include <string.h>

static bool alike(char a, char b)
{
	return tolower((u8)a) == tolower((u8)b) || (strchr("-_", a) && strchr("-_", b));
}

/* How many letters must be added, dropped, changed or swapped. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t rows[3][NEAREST_NAME_SIZE] = {0};

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *second = rows[(i + 1) % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			row[j] = MIN(MIN(above[j], row[j - 1]) + 1,
				     above[j - 1] + !alike(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) &&
			    alike(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], second[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
	size_t typed_length = strlen(nearest->typed), length = strlen(name);

	if (typed_length >= NEAREST_NAME_SIZE || length >= NEAREST_NAME_SIZE)
		return;

	size_t tolerated = MIN(1 + typed_length / 5, 4U);
	size_t distance = edit_distance(nearest->typed, typed_length, name, length);

	/* Such as a tracepoint without its system. */
	if (typed_length >= 4 && strcasestr(name, nearest->typed))
		distance = MIN(distance, tolerated);
	if (distance > (nearest->count ? nearest->distance : tolerated))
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
