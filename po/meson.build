i18n.gettext(meson.project_name(), preset: 'glib')

test('potfiles', find_program('../build-aux/list-translatable'), args: '--check', suite: 'data')
