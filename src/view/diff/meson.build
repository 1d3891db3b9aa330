sources += files('diff.c', 'diff_print.c', 'match.c', 'noise.c', 'sides.c')
