#include "view/stat/print.h"

static struct error *print_round(void *report, const struct count_round *round)
{
	return stat_print_round(report, round);
}

struct error *stat_report_print(struct recording *recording, const struct stat_style *style,
				struct output *output)
{
	const struct host *host = &recording->host;
	const char *file = recording->form == FORM_PIPE ? "pipe" : recording->path;
	struct text subject = {0};

	if (host->command_line.count)
		text_subject(&subject, host->command_line.items, host->command_line.count);
	else
		text_subject(&subject, &file, 1);

	struct stat_report report = {recording, style, output, text_string(&subject)};
	struct error *error = subject.failed ? error_no_memory()
					     : counts_each_round(recording, print_round, &report);

	text_free(&subject);
	return error;
}
