/* A shell in a tmux of the test's own. All waiting is for content, and fails with the screen. */
#pragma once

#include "../report/scene.h"

/* Types `line` into the shell, in which `report` stands for the command with "kallsyms". */
void tmux_start(int width, int height, const char *line);
/* Runs a tmux command, and gives what it prints. */
const char *tmux(const char *arguments);
/* Keys by tmux's names, separated by blanks. */
void press(const char *keys);
void type_line(const char *line);

/* These look at the squeezed screen, and give it. */
const char *await(const char *part);
const char *await_absence(const char *part);
/* The same for the line under the cursor. */
const char *await_cursor(const char *part);
/* Every test ends with it. After a failure, the server ends when its test program does. */
void tmux_stop(void);
