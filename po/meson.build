i18n.gettext('cytosol', preset: 'glib')
