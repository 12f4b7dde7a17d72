/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* g_set_str (), which our oldest GLib lacks. */
static inline gboolean
ags_set_string (char **member, const char *value)
{
  char *copy;

  if (g_strcmp0 (*member, value) == 0)
    return FALSE;

  copy = g_strdup (value);
  g_free (*member);
  *member = copy;
  return TRUE;
}

static inline void
ags_set_strv (GStrv *member, GStrv value)
{
  GStrv copy = g_strdupv (value);

  g_strfreev (*member);
  *member = copy;
}

/* *@strings may be NULL. */
static inline void
ags_strv_add (GStrv *strings, const char *string)
{
  guint length = *strings != NULL ? g_strv_length (*strings) : 0;

  *strings = g_renew (char *, *strings, length + 2);
  (*strings)[length] = g_strdup (string);
  (*strings)[length + 1] = NULL;
}

/* @strings may be NULL. */
static inline gboolean
ags_strv_has (GStrv strings, const char *string)
{
  return strings != NULL && g_strv_contains ((const char *const *) strings, string);
}

static inline gboolean
ags_is_empty (const char *string)
{
  return string == NULL || *string == '\0';
}

/* For a message that was marked with N_ (), or NULL. */
static inline const char *
ags_translate (const char *message)
{
  return message != NULL ? g_dgettext (NULL, message) : NULL;
}

/* A replacement of @n_old items of an array, from @start on. */
typedef struct
{
  guint start;
  guint n_old;
  gpointer *fresh;
  guint n_fresh;
} AgsSplice;

/* Narrows it to the span that differs, so that views keep the rows around that. Returns whether
 * anything is left. */
static inline gboolean
ags_splice_narrow (AgsSplice *self, gpointer *items)
{
  while (self->n_old > 0 && self->n_fresh > 0 && items[self->start] == self->fresh[0])
    *self = (AgsSplice){ self->start + 1, self->n_old - 1, self->fresh + 1, self->n_fresh - 1 };

  while (self->n_old > 0 && self->n_fresh > 0
         && items[self->start + self->n_old - 1] == self->fresh[self->n_fresh - 1])
    *self = (AgsSplice){ self->start, self->n_old - 1, self->fresh, self->n_fresh - 1 };

  return self->n_old > 0 || self->n_fresh > 0;
}

G_END_DECLS
