tests += ['code']
