helpers += files('writer.c')
tests += ['damage', 'events', 'real']
