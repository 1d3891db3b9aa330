tests += ['files', 'terminal', 'usage']
helpers += files('simple.c')
