/* Turns the signals that files and pipes cause into errors, and leaves no pager behind. */
#pragma once

struct terminal_undo;

void signals_install(void);
/* Until it is called with NULL, a signal that ends the program first restores the terminal. */
void signals_guard_terminal(struct terminal_undo *undo);
