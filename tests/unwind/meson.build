tests += ['programs', 'real']
