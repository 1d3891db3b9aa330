/* Tunes malloc for a short run that touches much fresh memory. The library must not do that. */
#pragma once

void heap_tune(void);
