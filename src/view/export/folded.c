/* Folded stacks: "command;root;leaf period". */
#include "view/export/format.h"
#include "view/export/stacks.h"

/* The format has no quoting. A name that ends in " 12" would be read as a column of weights. */
static enum code_kind keep_from_syntax(struct text *label, UNUSED enum code_kind kind)
{
	bool in_last_number = true;

	for (size_t i = label->length; i > 0; i--) {
		char *character = &label->data[i - 1];

		if (*character == ';')
			*character = ':';
		else if (*character == ' ' && in_last_number)
			*character = '_';
		in_last_number = in_last_number && strchr("0123456789.", *character);
	}
	return CODE_OTHER;
}

static struct error *put_lines(const struct labelled_stacks *stacks, struct output *output)
{
	VECTOR_EACH(stacks, stack) {
		for (u32 i = 0; i < stack->depth; i++) {
			struct bytes label = stacks->labels.items[stack->labels[i]].text;

			text_add(&output->text, label.data, label.size);
			text_char(&output->text, i + 1 < stack->depth ? ';' : ' ');
		}
		text_unsigned(&output->text, stack->weight.period, 0);
		text_char(&output->text, '\n');
		TRY(output_drain(output));
	}
	return NULL;
}

static struct error *write_folded(struct export_job *job)
{
	struct labelled_stacks stacks = {0};
	struct error *error = stacks_build(&stacks, job->profile, keep_from_syntax);

	if (!error)
		error = put_lines(&stacks, &job->output);
	stacks_free(&stacks);
	return error;
}

const struct export_format folded_format = {
	.name = "folded",
	.endings = {".folded", ".collapsed"},
	.is_text = true,
	.write = write_folded,
};
