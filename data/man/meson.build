foreach name, program : {'cytosol': client, 'cytosol-server': server, 'cytosol-tool': tool}
  custom_target(name + '.1',
    input: name + '.1.in',
    output: name + '.1',
    command: [find_program('make-page.py'), program, '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach
