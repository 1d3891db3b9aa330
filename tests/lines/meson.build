tests += ['agreement', 'commands', 'damage', 'storage']
helpers += files('subject.c')
