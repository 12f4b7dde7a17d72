/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An ordered list of objects that can also be looked up by their ids. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define AGS_TYPE_KEYED_LIST (ags_keyed_list_get_type ())
G_DECLARE_FINAL_TYPE (AgsKeyedList, ags_keyed_list, AGS, KEYED_LIST, GObject)

/* The id must last as long as the item, or until ags_keyed_list_set_key (). */
typedef const char *(*AgsKeyFunc) (gpointer item);
typedef void (*AgsSetKeyFunc) (gpointer item, const char *key);
typedef gboolean (*AgsKeepFunc) (gpointer item, gpointer user_data);

AgsKeyedList *ags_keyed_list_new (GType item_type, AgsKeyFunc get_key);

/* These give no reference, and NULL if there is no such item. */
gpointer ags_keyed_list_lookup (AgsKeyedList *self, const char *key);
gpointer ags_keyed_list_get (AgsKeyedList *self, guint index);
gpointer ags_keyed_list_get_last (AgsKeyedList *self);

guint ags_keyed_list_get_size (AgsKeyedList *self);
gboolean ags_keyed_list_find (AgsKeyedList *self, gpointer item, guint *index);

void ags_keyed_list_splice (AgsKeyedList *self, guint index, guint n_removed, gpointer *added,
                            guint n_added);
void ags_keyed_list_append (AgsKeyedList *self, gpointer item);
void ags_keyed_list_remove (AgsKeyedList *self, gpointer item);
/* Has @set give @item a key that no other has. It keeps its place. */
void ags_keyed_list_set_key (AgsKeyedList *self, gpointer item, const char *key, AgsSetKeyFunc set);

/* Makes @wanted the items from @start on. An item that it lacks stays, after the one that it
 * followed, if there is a @keep that says so. Returns whether the list changed. */
gboolean ags_keyed_list_merge (AgsKeyedList *self, guint start, GPtrArray *wanted, AgsKeepFunc keep,
                               gpointer user_data);

G_END_DECLS
