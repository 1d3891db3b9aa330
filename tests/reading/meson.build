helpers += files('story.c')
tests += ['damage', 'inputs', 'large', 'layouts', 'mutations', 'order', 'real', 'samples']
