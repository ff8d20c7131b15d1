# Each folder is one library, and its dependencies are the rule for what it may include.
subdir('wire')
