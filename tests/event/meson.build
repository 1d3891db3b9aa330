tests += ['decode', 'list', 'parse']
helpers += files('machine.c')
