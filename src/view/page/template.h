/* The files of web/ as two strings, which scripts/embed-page.py makes. */
#pragma once

extern const unsigned char page_before_data[], page_after_data[];
