tests += ['agreement', 'commands', 'damage', 'sharing', 'storage']
helpers += files('subject.c')
