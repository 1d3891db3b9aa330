tests += ['agreement']
helpers += files('subject.c')
