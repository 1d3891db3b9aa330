tests += ['programs', 'real', 'steps']
