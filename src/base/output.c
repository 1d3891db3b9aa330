#include "base/output.h"

#include "base/file.h"

static struct error *write_text(int fd, struct text *text)
{
	size_t length = text->length;

	TRY_ALLOC(!text->failed);
	text->length = 0;
	return file_write(fd, text->data, length) ? NULL
						  : error_from_errno("cannot write the output");
}

struct error *output_flush(struct output *output)
{
	return write_text(output->fd, &output->text);
}

struct error *output_drain(struct output *output)
{
	return output->text.length >= KIB(64) ? output_flush(output) : NULL;
}

struct error *output_write(struct output *output, struct text *text)
{
	TRY(output_flush(output));
	return write_text(output->fd, text);
}
