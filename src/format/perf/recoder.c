#include "format/perf/recoder.h"

void recode_numbers(struct recoder *recoder, u64 count, size_t size)
{
	size_t checked = cursor_count(&recoder->in, count, size);

	if (!recoder_swaps(recoder)) {
		recode_bytes(recoder, checked * size);
		return;
	}
	while (checked--)
		recode_number(recoder, size);
}

static void recode_bitmap(struct recoder *recoder, u64 bits)
{
	size_t size = recoder->recording->word_size == 4 ? 4 : 8;

	recode_numbers(recoder, add_saturating(bits, 63) / 64 * (8 / size), size);
}

/* The bracket that closes the one at `open`. */
static const char *closing(const char *open)
{
	for (int depth = 0;; open++) {
		depth += (*open == '[' || *open == '{') - (*open == ']' || *open == '}');
		if (!depth)
			return open;
	}
}

void recode(struct recoder *recoder, const char *layout)
{
	struct cursor *in = &recoder->in;
	u64 count = 0;

	for (const char *at = layout; *at && *at != ']' && *at != '}'; at++) {
		switch (*at) {
		case 'b':
			recode_bytes(recoder, count);
			break;
		case 'm':
			recode_bitmap(recoder, count);
			break;
		case '[':
			for (; count && !in->overrun; count--)
				recode(recoder, at + 1);
			at = closing(at);
			break;
		case '{':
			while (cursor_left(in))
				recode(recoder, at + 1);
			at = closing(at);
			break;
		case 'c':
			count = recoder->recording->host.cpus_available;
			break;
		case '.':
			recode_bytes(recoder, 4);
			break;
		case 's':
			recode_bytes(recoder, recode_number(recoder, 4));
			break;
		case 'z':
			recode_bytes(recoder, strnlen((const char *)in->at, cursor_left(in)) + 1);
			break;
		case '?':
			if (cursor_left(in) < 8)
				return;
			break;
		default:
			count = recode_number(recoder, (size_t)(*at - '0'));
		}
	}
}
