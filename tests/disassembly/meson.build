tests += ['objdump', 'snippets']
helpers += files('object.c')
