/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "store/ags-database.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "store/ags-salvage.h"
#include "store/ags-schema.h"

#define SET_ASIDE_PREFIX "store.db.damaged-"
/* A disk that damages each new file too must not be filled with them. */
#define MAX_CONDEMNATIONS 3

struct _AgsDatabase
{
  char *directory;
  char *path;
  char *successor; /* where a damaged file is rebuilt */
  int lock;

  AgsSql *sql;
  AgsSql *copy;
  GError *error;
  gboolean is_damaged;
  guint n_condemnations;
  char *repair;
};

/* The journals come first: beside another database, they would damage it. */
static const char *const suffixes[] = { "-wal", "-shm", "" };

static gboolean
fail_with_errno (AgsDatabase *self, GError **error)
{
  const char *reason = g_strerror (errno);
  g_autofree char *shown = g_filename_display_name (self->directory);

  g_set_error (error, AGS_STORE_ERROR, AGS_STORE_ERROR_FAILED,
               /* Translators: a folder, then the system's reason. */
               _ ("Nothing can be saved in %1$s: %2$s."), shown, reason);
  return FALSE;
}

/* Not on the database itself: SQLite loses its own locks when any descriptor of that is closed. */
static gboolean
take_lock (AgsDatabase *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->directory, "store.lock", NULL);
  int fd = -1;

  if (self->lock >= 0)
    return TRUE;

  if (g_mkdir_with_parents (self->directory, 0700) == 0)
    fd = g_open (path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0)
    return fail_with_errno (self, error);

  if (flock (fd, LOCK_EX | LOCK_NB) == 0)
    {
      self->lock = fd;
      return TRUE;
    }

  if (errno == EWOULDBLOCK)
    g_set_error_literal (
        error, AGS_STORE_ERROR, AGS_STORE_ERROR_TAKEN,
        _ ("Agent Shell is already running with this history, perhaps in another "
           "login. So that nothing is sent twice, this one waits for it to quit."));
  else
    fail_with_errno (self, error);
  close (fd);
  return FALSE;
}

/* SQLite gives its journal the mode of the database, so making that private covers both. */
static AgsSql *
open_file (AgsDatabase *self, const char *path, GError **error)
{
  int fd = g_open (path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  g_autoptr (AgsSql) reader = NULL;
  g_autoptr (AgsSql) sql = NULL;

  if (fd < 0 || close (fd) != 0)
    {
      fail_with_errno (self, error);
      return NULL;
    }

  reader = ags_sql_open (path, SQLITE_OPEN_READONLY);
  if (!ags_schema_check_version (reader, error))
    return NULL;
  g_clear_pointer (&reader, ags_sql_close);

  sql = ags_sql_open (path, SQLITE_OPEN_READWRITE);
  return ags_schema_migrate (sql, error) ? g_steal_pointer (&sql) : NULL;
}

/* For a @to of NULL, deletes them. */
static gboolean
move_files (AgsDatabase *self, const char *from, const char *to, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *source = g_strconcat (from, suffixes[i], NULL);
      g_autofree char *target = to != NULL ? g_strconcat (to, suffixes[i], NULL) : NULL;

      if ((target != NULL ? g_rename (source, target) : g_unlink (source)) != 0 && errno != ENOENT)
        return fail_with_errno (self, error);
    }

  return TRUE;
}

static gboolean
build_successor (AgsDatabase *self, AgsLosses *losses, GError **error)
{
  g_autoptr (AgsSql) sql = NULL;

  if (!move_files (self, self->successor, NULL, error)
      || (sql = open_file (self, self->successor, error)) == NULL)
    return FALSE;

  *losses = ags_salvage (sql, self->path);
  ags_sql_run_script (sql, "PRAGMA wal_checkpoint (TRUNCATE)");
  return ags_sql_check (sql, error);
}

/* The damaged file stays where it is until its successor is whole. */
static gboolean
replace (AgsDatabase *self, GError **error)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, SET_ASIDE_PREFIX "%Y%m%d-%H%M%S-%f");
  g_autofree char *aside = g_build_filename (self->directory, name, NULL);
  g_autofree char *shown = g_filename_display_name (aside);
  g_autofree char *outcome = NULL;
  AgsLosses losses;

  if (!build_successor (self, &losses, error) || !move_files (self, self->path, aside, error))
    {
      move_files (self, self->successor, NULL, NULL);
      return FALSE;
    }

  outcome = ags_losses_describe (losses);
  g_free (self->repair);
  /* Translators: a sentence such as “Nothing was lost.”, then a path. */
  self->repair = g_strdup_printf (_ ("The saved history was damaged, and has been repaired. %1$s "
                                     "The old file was set aside as %2$s."),
                                  outcome, shown);
  self->is_damaged = FALSE;
  return TRUE;
}

static AgsSql *
open_in_place (AgsDatabase *self, GError **error)
{
  if (!take_lock (self, error) || (self->is_damaged && !replace (self, error)))
    return NULL;

  /* This also finishes a replacement that a crash cut short. */
  if (!g_file_test (self->path, G_FILE_TEST_EXISTS)
      && g_file_test (self->successor, G_FILE_TEST_EXISTS)
      && !move_files (self, self->successor, self->path, error))
    return NULL;

  return open_file (self, self->path, error);
}

static AgsSql *
copy_to_memory (AgsDatabase *self)
{
  g_autoptr (AgsSql) file = ags_sql_open (self->path, SQLITE_OPEN_READWRITE);
  g_autoptr (AgsSql) copy = ags_sql_open (":memory:", SQLITE_OPEN_READWRITE);
  sqlite3_backup *backup;

  /* In this mode, reading takes no room on the disk. */
  ags_sql_run_script (file, "PRAGMA locking_mode = EXCLUSIVE");
  if (!ags_schema_check_version (file, NULL))
    return NULL;

  backup =
      sqlite3_backup_init (ags_sql_get_handle (copy), "main", ags_sql_get_handle (file), "main");
  ags_sql_succeeds (copy, backup != NULL ? sqlite3_backup_step (backup, -1) : SQLITE_ERROR);
  sqlite3_backup_finish (backup);
  return ags_schema_migrate (copy, NULL) ? g_steal_pointer (&copy) : NULL;
}

static GPtrArray *
list_set_aside (AgsDatabase *self)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) directory = g_dir_open (self->directory, 0, NULL);
  const char *name;

  while (directory != NULL && (name = g_dir_read_name (directory)) != NULL)
    if (g_str_has_prefix (name, SET_ASIDE_PREFIX))
      g_ptr_array_add (paths, g_build_filename (self->directory, name, NULL));

  return paths;
}

AgsDatabase *
ags_database_new (const char *directory)
{
  AgsDatabase *self = g_new0 (AgsDatabase, 1);

  self->directory = g_strdup (directory);
  self->path = g_build_filename (directory, "store.db", NULL);
  self->successor = g_strconcat (self->path, ".new", NULL);
  self->lock = -1;
  return self;
}

void
ags_database_free (AgsDatabase *self)
{
  g_clear_pointer (&self->sql, ags_sql_close);
  g_clear_pointer (&self->copy, ags_sql_close);
  if (self->lock >= 0)
    close (self->lock);
  g_clear_error (&self->error);
  g_free (self->directory);
  g_free (self->path);
  g_free (self->successor);
  g_free (self->repair);
  g_free (self);
}

AgsSql *
ags_database_open (AgsDatabase *self, GError **error)
{
  if (self->sql != NULL)
    return self->sql;

  g_clear_error (&self->error);
  self->sql = open_in_place (self, &self->error);
  if (g_error_matches (self->error, AGS_STORE_ERROR, AGS_STORE_ERROR_DAMAGED))
    {
      ags_database_condemn (self);
      if (self->error == NULL)
        self->sql = open_in_place (self, &self->error);
    }

  if (self->sql == NULL)
    g_propagate_error (error, g_error_copy (self->error));
  else
    g_clear_pointer (&self->copy, ags_sql_close);
  return self->sql;
}

AgsSql *
ags_database_open_to_read (AgsDatabase *self, GError **error)
{
  if (self->copy != NULL)
    return self->copy;
  if (ags_database_open (self, NULL) != NULL)
    return self->sql;

  if (g_error_matches (self->error, AGS_STORE_ERROR, AGS_STORE_ERROR_FULL) && !self->is_damaged)
    self->copy = copy_to_memory (self);
  if (self->copy == NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->copy;
}

const GError *
ags_database_get_error (AgsDatabase *self)
{
  return self->error;
}

void
ags_database_condemn (AgsDatabase *self)
{
  if (self->is_damaged || ++self->n_condemnations > MAX_CONDEMNATIONS)
    return;

  g_clear_error (&self->error);
  g_clear_pointer (&self->sql, ags_sql_close);
  g_clear_pointer (&self->copy, ags_sql_close);
  self->is_damaged = TRUE;
}

char *
ags_database_steal_repair (AgsDatabase *self)
{
  return g_steal_pointer (&self->repair);
}

gboolean
ags_database_has_set_aside (AgsDatabase *self)
{
  g_autoptr (GPtrArray) paths = list_set_aside (self);

  return paths->len > 0;
}

gboolean
ags_database_delete_set_aside (AgsDatabase *self, GError **error)
{
  g_autoptr (GPtrArray) paths = list_set_aside (self);

  for (guint i = 0; i < paths->len; i++)
    if (g_unlink (paths->pdata[i]) != 0)
      {
        const char *reason = g_strerror (errno);
        g_autofree char *shown = g_filename_display_name (paths->pdata[i]);

        g_set_error (error, AGS_STORE_ERROR, AGS_STORE_ERROR_FAILED,
                     /* Translators: a file, then the system's reason. */
                     _ ("%1$s cannot be deleted: %2$s."), shown, reason);
        return FALSE;
      }

  return TRUE;
}
