install_subdir('.', install_dir: worlddir / 'playground', strip_directory: true,
  exclude_files: ['amino-acids.sql', 'meson.build'],
)

custom_target(
  input: 'amino-acids.sql',
  output: 'amino-acids.sqlite',
  command: [find_program('python3'), '-c',
    'import sqlite3, sys; db = sqlite3.connect(":memory:"); db.executescript(open(sys.argv[1]).read()); db.backup(sqlite3.connect(sys.argv[2]))',
    '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: worlddir / 'playground',
)
