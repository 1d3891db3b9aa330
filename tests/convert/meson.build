tests += ['made', 'real']
