/* Turns the signals that files and pipes cause into errors, and leaves no pager behind. */
#pragma once

void signals_install(void);
