tests += ['record']
