#include "view/share.h"

#include "view/colour.h"

const char *share_colour(double percent)
{
	if (percent >= 5)
		return ANSI_RED;
	return percent > 0.5 ? ANSI_GREEN : NULL;
}

void share_print(struct output *output, u64 part, u64 whole, int width)
{
	double percent = share_percent(part, whole);
	const char *colour = output->colour ? share_colour(percent) : NULL;

	if (colour)
		text_put(&output->text, colour);
	text_printf(&output->text, "%*.2f%%", MAX(width - 1, 0), percent);
	if (colour)
		text_put(&output->text, ANSI_RESET);
}
