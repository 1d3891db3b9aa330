helpers += files('story.c')
tests += ['damage', 'inputs', 'layouts', 'mutations', 'order', 'real', 'samples']
