#include "tmux.h"

#include <string.h>
#include <unistd.h>

enum { MOST_LOOKS = 2000, PAUSE_MICROSECONDS = 10000 };

const char *tmux(const char *arguments)
{
	return OUTPUT(
		shell(formatted("LC_ALL=C.UTF-8 tmux -u -f /dev/null -S socket %s", arguments)));
}

void press(const char *keys)
{
	tmux(formatted("send-keys %s", keys));
}

void type_line(const char *line)
{
	write_text("line", formatted("%s\n", line));
	tmux("load-buffer line \\; paste-buffer");
}

void tmux_start(int width, int height, const char *line)
{
	skip_without("tmux");
	write_text("profile",
		   formatted("PS1='ready> '\n"
			     "report() { \"$ANYPERF\" report --kallsyms kallsyms \"$@\"; }\n"
			     "(tail --pid=%d -f /dev/null; kill -HUP $$) >/dev/null 2>&1 &\n",
			     getpid()));
	tmux(formatted("new-session -d -x %d -y %d 'ENV=./profile exec sh -i' \\; set status off",
		       width, height));
	await("ready>");
	type_line(line);
}

void tmux_stop(void)
{
	tmux("kill-server");
}

static const char *whole_screen(void)
{
	return squeezed(tmux("capture-pane -p"));
}

/* The last line that turns reverse video on: the title does so too. */
static const char *cursor_line(void)
{
	const char *lines = lines_with(tmux("capture-pane -p -e"), "7m");
	char *line = test_alloc(strlen(lines) + 1);
	size_t length = 0;

	for (const char *at = lines; *at; at++) {
		if (*at == '\033')
			at = strchr(at, 'm');
		else if (*at == '\n' && at[1])
			length = 0;
		else
			line[length++] = *at;
	}
	line[length] = '\0';
	return squeezed(line);
}

static const char *watch(const char *(*look)(void), const char *part, bool wanted)
{
	for (int i = 0; i < MOST_LOOKS; i++) {
		const char *seen = look();

		if ((strstr(seen, part) != NULL) == wanted)
			return seen;
		usleep(PAUSE_MICROSECONDS);
	}
	FAIL("\"%s\" never %s:\n%s\nof\n%s", part, wanted ? "came" : "went", look(),
	     whole_screen());
}

const char *await(const char *part)
{
	return watch(whole_screen, part, true);
}

const char *await_absence(const char *part)
{
	return watch(whole_screen, part, false);
}

const char *await_cursor(const char *part)
{
	return watch(cursor_line, part, true);
}
