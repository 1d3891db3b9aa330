tests += []
