tests += ['listing']
