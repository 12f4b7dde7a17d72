/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "sync/conversation/ags-preset.h"

#define MODEL AGS_OPTION_MODEL
#define ASKING AGS_OPTION_ASKING

static const AgsServerRecord in_project = { (char *) "1", (char *) "qwen", NULL, AGS_ORIGIN_LOCAL };
static const AgsServerRecord in_worktree = { (char *) "2", (char *) "qwen", NULL,
                                             AGS_ORIGIN_LOCAL };
static const AgsServerRecord remote = { (char *) "3", (char *) "qwen", NULL, AGS_ORIGIN_REMOTE };

static AgsSession *
new_session (const char *folder)
{
  return ags_session_new ("", &(AgsSessionRecord){ .id = "s", .folder = folder });
}

static AgsPreset *
new_preset (AgsDefaults *defaults, const AgsServerRecord *record, const char *folder)
{
  g_autoptr (AgsServer) server = ags_server_new (record);
  g_autoptr (AgsSession) session = new_session (folder);

  return ags_preset_new (defaults, server, session);
}

static void
assert_starts_with (AgsDefaults *defaults, const AgsServerRecord *record, const char *folder,
                    const char *model, const char *level)
{
  g_autoptr (AgsPreset) preset = new_preset (defaults, record, folder);

  g_assert_cmpstr (ags_preset_revise (preset, MODEL, NULL, NULL), ==, model);
  g_assert_cmpstr (ags_preset_revise (preset, ASKING, NULL, NULL), ==, level);
}

static void
test_a_level_is_kept_only_as_the_default (void)
{
  g_autoptr (AgsDefaults) defaults = ags_defaults_new ();
  g_autoptr (AgsPreset) preset = new_preset (defaults, &in_project, "/loom");

  ags_preset_note_choice (preset, MODEL, "big");
  ags_preset_note_choice (preset, ASKING, "never");
  assert_starts_with (defaults, &in_project, "/loom", "big", NULL);

  ags_preset_set_level (preset, "never");
  assert_starts_with (defaults, &in_project, "/loom", "big", "never");
  assert_starts_with (defaults, &in_project, "/other", NULL, NULL);
  assert_starts_with (defaults, &remote, "/loom", NULL, NULL);

  ags_preset_set_level (preset, NULL);
  assert_starts_with (defaults, &in_project, "/loom", "big", NULL);
}

static void
test_the_last_model_counts (void)
{
  g_autoptr (AgsDefaults) defaults = ags_defaults_new ();
  g_autoptr (AgsPreset) preset = new_preset (defaults, &in_project, "/loom");

  ags_preset_note_model (preset, NULL, "own");
  assert_starts_with (defaults, &in_project, "/loom", NULL, NULL);
  ags_preset_note_model (preset, "big", "own");
  assert_starts_with (defaults, &in_project, "/loom", "big", NULL);
  ags_preset_note_model (preset, NULL, "own");
  assert_starts_with (defaults, &in_project, "/loom", "own", NULL);
}

static void
test_a_worktree_is_its_project (void)
{
  g_autoptr (AgsDefaults) defaults = ags_defaults_new ();
  g_autoptr (AgsPreset) first = new_preset (defaults, &in_project, "/loom");
  g_autoptr (AgsServer) server = ags_server_new (&in_worktree);
  g_autoptr (AgsSession) session = new_session ("/trees/1");
  g_autoptr (AgsPreset) preset = ags_preset_new (defaults, server, session);

  ags_preset_note_choice (first, MODEL, "big");
  ags_preset_set_level (first, "never");
  g_assert_null (ags_preset_revise (preset, MODEL, NULL, NULL));

  ags_session_set_place (session, g_variant_new ("(ssuu)", "/loom", "", 0, 0));
  g_assert_cmpstr (ags_preset_revise (preset, MODEL, NULL, NULL), ==, "big");
  g_assert_cmpstr (ags_preset_revise (preset, ASKING, "always", NULL), ==, "always");
}

static void
test_a_default_is_given_once_while_it_is_offered (void)
{
  g_autoptr (GVariant) offered =
      g_variant_ref_sink (g_variant_new_parsed ("[('model', '', 'own', [('own', '')])]"));
  g_autoptr (AgsDefaults) defaults = ags_defaults_new ();
  g_autoptr (AgsPreset) first = new_preset (defaults, &in_project, "/loom");
  g_autoptr (AgsPreset) preset = new_preset (defaults, &in_project, "/loom");

  ags_preset_note_choice (first, MODEL, "big");
  g_assert_cmpstr (ags_preset_revise (preset, MODEL, NULL, NULL), ==, "big");
  g_assert_null (ags_preset_revise (preset, MODEL, "big", offered));

  g_assert_null (ags_preset_revise (preset, ASKING, NULL, NULL));
  ags_preset_set_level (first, "never");
  g_assert_null (ags_preset_revise (preset, ASKING, NULL, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/preset/a-level-is-kept-only-as-the-default",
                   test_a_level_is_kept_only_as_the_default);
  g_test_add_func ("/preset/the-last-model-counts", test_the_last_model_counts);
  g_test_add_func ("/preset/a-worktree-is-its-project", test_a_worktree_is_its_project);
  g_test_add_func ("/preset/a-default-is-given-once-while-it-is-offered",
                   test_a_default_is_given_once_while_it_is_offered);

  return g_test_run ();
}
