/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-repository.h"

#define N_FILES 3
#define N_STEPS 40
#define QUICK_SEEDS 3
#define SLOW_SEEDS 150

/* The property: each line that the user wrote is on the disk, unless the user has discarded it, and
 * not undone that. No line that the user deleted
 * comes back by itself. Every line is different from every other. */

typedef struct
{
  AgsRewrite *rewrite;
  GHashTable *taken; /* lines that it removed */
} Done;

typedef struct
{
  Repo *repo;
  GRand *random;
  guint n_lines;
  GHashTable *owed;    /* lines that must be there */
  GHashTable *deleted; /* lines that must not */
  GHashTable *removed; /* by an agent too, so that taking that back restores them */
  GPtrArray *turns;
  GArray *done;
  guint n_reverts, n_undos;
} Game;

static const char *const paths[N_FILES] = { "a", "b c", "d" };

static AgsRewrite *
revert (Repo *repo, const char *id, GError **error)
{
  return ags_rewrite_revert (repo->checkout, repo->sessions[0], id,
                             &(AgsRevertChoice){ AGS_REVERT_OWN_FILES }, error);
}

static int
roll (Game *game, int n)
{
  return g_rand_int_range (game->random, 0, n);
}

static GHashTable *
read_lines (Game *game)
{
  GHashTable *all = g_hash_table_new (NULL, NULL);

  for (int i = 0; i < N_FILES; i++)
    {
      g_autofree char *text = repo_read (game->repo, paths[i]);
      g_auto (GStrv) lines = g_strsplit (text ?: "", "\n", -1);

      for (GStrv line = lines; *line != NULL; line++)
        g_hash_table_add (all, (char *) g_intern_string (*line));
    }
  return all;
}

/* Inserts, replaces or deletes a line. An agent leaves the user’s lines alone. */
static const char *
edit (Game *game, gboolean by_hand)
{
  const char *path = paths[roll (game, N_FILES)];
  g_autofree char *text = repo_read (game->repo, path);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text ?: (text = g_strdup (""))), "\n", -1);
  g_autofree char *fresh = g_strdup_printf ("%s %u", by_hand ? "hand" : "agent", ++game->n_lines);
  g_autoptr (GString) edited = g_string_new (NULL);
  int n_lines = (int) g_strv_length (lines), place = roll (game, n_lines + 1),
      kind = roll (game, 3);
  gboolean removes =
      kind > 0 && place < n_lines && (by_hand || !g_str_has_prefix (lines[place], "hand"));

  for (int i = 0; i <= n_lines; i++)
    {
      if (i == place && !(removes && kind == 2))
        g_string_append_printf (edited, "%s\n", fresh);
      if (i < n_lines && !(i == place && removes))
        g_string_append_printf (edited, "%s\n", lines[i]);
    }
  repo_write (game->repo, path, edited->str);

  if (by_hand && removes)
    {
      g_hash_table_remove (game->owed, g_intern_string (lines[place]));
      if (!g_hash_table_contains (game->removed, g_intern_string (lines[place])))
        g_hash_table_add (game->deleted, (char *) g_intern_string (lines[place]));
    }
  if (!by_hand && removes)
    g_hash_table_add (game->removed, (char *) g_intern_string (lines[place]));
  if (by_hand && !(removes && kind == 2))
    g_hash_table_add (game->owed, (char *) g_intern_string (fresh));
  return path;
}

/* The user saves while the agent thinks, with no checkpoint in between. */
static void
edit_with_diff (Game *game, guint session)
{
  g_autofree char *script = NULL;
  const char *path;

  edit (game, TRUE);
  repo_run (game->repo, "mkdir -p ../old; cp * ../old");
  path = edit (game, FALSE);
  script = g_strdup_printf ("diff -u '../old/%s' '%s' || true", path, path);
  repo_report_edit (game->repo, session, path, repo_run (game->repo, script));
}

static void
play_turn (Game *game)
{
  guint session = roll (game, 4) == 0;
  const char *id = repo_begin_turn (game->repo, session);

  for (int steps = 1 + roll (game, 2); steps > 0; steps--)
    {
      if (roll (game, 2))
        {
          repo_set_waiting (game->repo, session, TRUE);
          edit (game, TRUE);
          repo_set_waiting (game->repo, session, FALSE);
        }
      /* A tool that writes a whole file does not say what was in it. */
      if (roll (game, 2) || *repo_run (game->repo, "[ -s d ] || echo empty") != '\0')
        repo_call_tool (game->repo, session, roll (game, 2) ? AGS_TOOL_EDIT : AGS_TOOL_COMMAND,
                        edit (game, FALSE));
      else
        edit_with_diff (game, session);
      repo_set_waiting (game->repo, session, FALSE);
    }
  repo_end_turn (game->repo, session);
  if (session == 0)
    g_ptr_array_add (game->turns, (char *) id);
}

static void
assert_lines (GHashTable *expected, GHashTable *lines, gboolean are_there)
{
  g_autoptr (GList) all = g_hash_table_get_keys (expected);

  for (GList *link = all; link != NULL; link = link->next)
    if (g_hash_table_contains (lines, link->data) != are_there)
      g_error ("“%s” %s", (char *) link->data, are_there ? "is lost" : "has come back");
}

static void
play_discard (Game *game)
{
  g_autoptr (GPtrArray) files =
      repo_list (game->repo, roll (game, 2) ? AGS_SCOPE_UNCOMMITTED : AGS_SCOPE_SESSION, NULL);
  AgsListedFile *file = files->len > 0 ? files->pdata[roll (game, (int) files->len)] : NULL;
  g_autoptr (GArray) picks = file != NULL ? repo_pick (file, roll (game, 4) - 1) : NULL;
  GArray *hunks = picks != NULL && ags_rewrite_is_divisible (file)
                      ? g_array_index (picks, AgsPick, 0).hunks
                      : NULL;
  g_autoptr (GError) error = NULL;
  Done done;

  if (file == NULL)
    return;

  /* It may take only what the user was shown and has picked. */
  done = (Done){ ags_rewrite_picks (game->repo->checkout, AGS_REWRITE_DISCARD, picks, &error),
                 g_hash_table_new (NULL, NULL) };
  g_assert_no_error (error);
  for (guint start = hunks != NULL ? g_array_index (hunks, guint, 0) : 0, i = start;
       i < file->diff->lines->len; i++)
    {
      const AgsDiffLine *line = ags_changed_file_get_line (file->diff, i);
      const char *text = g_intern_string (line->text);

      if (hunks != NULL && i > start && line->kind == AGS_LINE_HUNK)
        break;
      if (line->kind == AGS_LINE_ADDED && g_hash_table_remove (game->owed, text))
        g_hash_table_add (done.taken, (char *) text);
      if (line->kind == AGS_LINE_REMOVED)
        g_hash_table_remove (game->deleted, text);
    }
  g_array_append_val (game->done, done);
}

static void
check_refusal (Game *game, const GError *error, const char *before)
{
  g_assert_error (error, AGS_GIT_ERROR, AGS_GIT_ERROR_CONFLICT);
  g_assert_cmpstr (repo_run (game->repo, "cksum *"), ==, before);
}

static void
play_revert (Game *game)
{
  const char *before = repo_run (game->repo, "cksum *");
  g_autoptr (GError) error = NULL;
  Done done = { 0 };

  if (game->turns->len == 0)
    return;

  done.rewrite = revert (
      game->repo,
      game->turns->pdata[game->turns->len - 1 - roll (game, MIN (3, (int) game->turns->len))],
      &error);
  if (done.rewrite == NULL)
    {
      check_refusal (game, error, before);
      return;
    }

  game->n_reverts += before != repo_run (game->repo, "cksum *");
  done.taken = g_hash_table_new (NULL, NULL);
  g_array_append_val (game->done, done);
}

static void
play_undo (Game *game)
{
  Done *last = game->done->len > 0 ? &g_array_index (game->done, Done, game->done->len - 1) : NULL;
  const char *before = repo_run (game->repo, "cksum *");
  g_autoptr (GList) taken = last != NULL ? g_hash_table_get_keys (last->taken) : NULL;
  g_autoptr (GError) error = NULL;

  if (last == NULL)
    return;

  if (!ags_rewrite_undo (last->rewrite, &error))
    {
      check_refusal (game, error, before);
      return;
    }

  for (GList *link = taken; link != NULL; link = link->next)
    if (!g_hash_table_contains (game->deleted, link->data))
      g_hash_table_add (game->owed, link->data);
  game->n_undos++;
  g_array_remove_index (game->done, game->done->len - 1);
}

static void
clear_done (gpointer data)
{
  ags_rewrite_unref (((Done *) data)->rewrite);
  g_hash_table_unref (((Done *) data)->taken);
}

static void
play (Game *game, guint seed)
{
  G_GNUC_UNUSED g_autoptr (GRand) random = game->random = g_rand_new_with_seed (seed);
  g_autoptr (GHashTable) owed = game->owed = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) deleted = game->deleted = g_hash_table_new (NULL, NULL);
  G_GNUC_UNUSED g_autoptr (GHashTable) removed = game->removed = g_hash_table_new (NULL, NULL);
  G_GNUC_UNUSED g_autoptr (GPtrArray) turns = game->turns = g_ptr_array_new ();
  g_autoptr (GArray) done = game->done = g_array_new (FALSE, FALSE, sizeof (Done));

  g_test_message ("Seed %u", seed);
  g_array_set_clear_func (done, clear_done);
  repo_run (game->repo, "seq 100 139 >a; seq 200 239 >'b c'; rm -f d; git add -A; git commit -q "
                        "--allow-empty -m Round");

  for (int step = 0; step < N_STEPS; step++)
    {
      static void (*const moves[]) (Game *) = { play_turn,   play_turn, play_discard, play_revert,
                                                play_revert, play_undo, NULL };
      void (*move) (Game *) = moves[roll (game, G_N_ELEMENTS (moves))];
      g_autoptr (GHashTable) lines = NULL;

      if (move != NULL)
        move (game);
      else
        edit (game, TRUE);

      lines = read_lines (game);
      assert_lines (owed, lines, TRUE);
      assert_lines (deleted, lines, FALSE);
    }
}

static void
test_no_hand_edit_is_ever_lost (Repo *repo)
{
  Game game = { repo };

  for (guint seed = 1; seed <= (g_test_slow () ? SLOW_SEEDS : QUICK_SEEDS); seed++)
    play (&game, seed);

  g_test_message ("%u reverts changed files, and there were %u undos", game.n_reverts,
                  game.n_undos);
  g_assert_cmpuint (game.n_reverts, >, 0);
  g_assert_cmpuint (game.n_undos, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  repo_add_test ("/hand-edits/none-is-ever-lost", test_no_hand_edit_is_ever_lost);
  return g_test_run ();
}
