/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-sidebar-model.h"

#include "base/ags-property.h"
#include "sync/ags-machine.h"
#include "ui/widgets/ags-folder-names.h"
#include "ui/widgets/ags-list-update.h"

/* What is kept of a server from one update to the next. */
typedef struct
{
  AgsHeading *heading;
  GHashTable *folders; /* path → AgsHeading */
} Section;

struct _AgsSidebarModel
{
  GObject parent_instance;

  AgsKeyedList *servers;
  AgsKeyedList *machines;
  GHashTable *sections;    /* AgsServer → Section */
  GHashTable *turn_starts; /* AgsSession → its updated-at as its present turn began */
  GListStore *rows;
  AgsSession *selected;
  guint update_source;
};

static void list_model_init (GListModelInterface *iface);
static void selection_model_init (GtkSelectionModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsSidebarModel, ags_sidebar_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          selection_model_init))

static guint select_requested_signal;

static void queue_update (AgsSidebarModel *self);

/* In the order of their headings. */
typedef enum
{
  GROUP_PINNED,
  GROUP_FOLDERS,
  GROUP_LOGS,
  GROUP_GONE,
  GROUP_ARCHIVED,
} Group;

/* The rows of one folder. */
typedef struct
{
  AgsHeading *heading;
  Group group;
  char *name_key;
  GPtrArray *sessions;
} Block;

static Group
get_group (AgsSession *session)
{
  if (ags_session_get_presence (session) == AGS_SESSION_GONE)
    return ags_session_get_marks (session).is_pinned ? GROUP_PINNED : GROUP_GONE;
  if (ags_session_get_record (session)->shelf == AGS_SHELF_ARCHIVED)
    return GROUP_ARCHIVED;
  if (ags_session_get_marks (session).is_pinned)
    return GROUP_PINNED;

  return ags_session_is_log (session) ? GROUP_LOGS : GROUP_FOLDERS;
}

static const char *
get_folder (AgsSession *session)
{
  static const char *const headings[] = { [GROUP_PINNED] = AGS_HEADING_PINNED,
                                          [GROUP_LOGS] = AGS_HEADING_LOGS,
                                          [GROUP_GONE] = AGS_HEADING_GONE,
                                          [GROUP_ARCHIVED] = AGS_HEADING_ARCHIVED };

  return headings[get_group (session)] ?: ags_session_get_project (session) ?: "";
}

static gint64
get_placing_time (AgsSidebarModel *self, AgsSession *session)
{
  const gint64 *turn_start = g_hash_table_lookup (self->turn_starts, session);

  return turn_start != NULL ? *turn_start : ags_session_get_record (session)->updated_at;
}

static int
compare_sessions (gconstpointer a, gconstpointer b, gpointer self)
{
  AgsSession *first = *(AgsSession *const *) a, *second = *(AgsSession *const *) b;
  gint64 first_time = get_placing_time (self, first), second_time = get_placing_time (self, second);

  if (first_time != second_time)
    return first_time > second_time ? -1 : 1;

  return strcmp (ags_session_get_id (first), ags_session_get_id (second));
}

static void
free_block (gpointer data)
{
  Block *block = data;

  g_free (block->name_key);
  g_ptr_array_unref (block->sessions);
  g_free (block);
}

static int
compare_blocks (gconstpointer a, gconstpointer b)
{
  const Block *first = *(Block *const *) a, *second = *(Block *const *) b;
  int order =
      (int) first->group - (int) second->group ?: strcmp (first->name_key, second->name_key);

  return order
             ?: strcmp (ags_heading_get_folder (first->heading),
                        ags_heading_get_folder (second->heading));
}

static Block *
create_block (AgsHeading *heading, Group group)
{
  g_autofree char *name = ags_folder_get_name (ags_heading_get_folder (heading));
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *folded = g_utf8_casefold (valid, -1);
  Block block = { heading, group, g_utf8_collate_key_for_filename (folded, -1),
                  g_ptr_array_new () };

  return g_memdup2 (&block, sizeof block);
}

static AgsHeading *
make_heading (AgsSidebarModel *self, AgsServer *server, const char *folder)
{
  AgsHeading *heading = ags_heading_new (server, folder);

  AGS_WATCH (self, heading, "notify::is-folded", queue_update);
  return heading;
}

static AgsHeading *
ensure_folder_heading (AgsSidebarModel *self, Section *section, const char *folder)
{
  AgsHeading *heading = g_hash_table_lookup (section->folders, folder);

  if (heading == NULL)
    {
      heading = make_heading (self, ags_heading_get_server (section->heading), folder);
      g_hash_table_insert (section->folders, g_strdup (folder), heading);
    }

  return heading;
}

static void
add_folders (AgsSidebarModel *self, Section *section, GPtrArray *rows)
{
  AgsKeyedList *list = ags_server_get_sessions (ags_heading_get_server (section->heading));
  g_autoptr (GPtrArray) blocks = g_ptr_array_new_with_free_func (free_block);
  g_autoptr (GHashTable) block_of = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < ags_keyed_list_get_size (list); i++)
    {
      AgsSession *session = ags_keyed_list_get (list, i);
      AgsHeading *heading = ensure_folder_heading (self, section, get_folder (session));
      Block *block = g_hash_table_lookup (block_of, heading);

      if (block == NULL)
        {
          block = create_block (heading, get_group (session));
          g_ptr_array_add (blocks, block);
          g_hash_table_insert (block_of, heading, block);
        }

      if (ags_heading_is_expanded (heading))
        g_ptr_array_add (block->sessions, session);
    }

  g_ptr_array_sort (blocks, compare_blocks);
  for (guint i = 0; i < blocks->len; i++)
    {
      Block *block = blocks->pdata[i];

      g_ptr_array_sort_with_data (block->sessions, compare_sessions, self);
      g_ptr_array_add (rows, block->heading);
      g_ptr_array_extend (rows, block->sessions, NULL, NULL);
    }
}

static gboolean
has_server (AgsSidebarModel *self, AgsMachine *machine)
{
  for (guint i = 0; i < ags_keyed_list_get_size (self->servers); i++)
    if (g_strcmp0 (ags_server_get_record (ags_keyed_list_get (self->servers, i))->machine,
                   ags_machine_get_destination (machine))
        == 0)
      return TRUE;

  return FALSE;
}

static void
update (AgsSidebarModel *self)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  g_clear_handle_id (&self->update_source, g_source_remove);

  for (guint i = 0; i < ags_keyed_list_get_size (self->servers); i++)
    {
      Section *section =
          g_hash_table_lookup (self->sections, ags_keyed_list_get (self->servers, i));

      g_ptr_array_add (rows, section->heading);
      if (ags_heading_is_expanded (section->heading))
        add_folders (self, section, rows);
    }

  for (guint i = 0; i < ags_keyed_list_get_size (self->machines); i++)
    if (!has_server (self, ags_keyed_list_get (self->machines, i)))
      g_ptr_array_add (rows, ags_keyed_list_get (self->machines, i));

  ags_list_store_update (self->rows, rows);
}

static gboolean
update_cb (gpointer user_data)
{
  update (user_data);
  return G_SOURCE_REMOVE;
}

/* Changes come in bursts, which are sorted once, before the next frame. */
static void
queue_update (AgsSidebarModel *self)
{
  if (self->update_source == 0)
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, update_cb, self, NULL);
}

/* A request, like any step of a turn, gives its session a later time. */
static void
follow_turn (AgsSidebarModel *self, AgsSession *session)
{
  AgsStatus status = ags_session_get_status (session);
  gint64 time = ags_session_get_record (session)->updated_at;

  if (status == AGS_STATUS_IDLE || status == AGS_STATUS_FAILED)
    {
      if (g_hash_table_remove (self->turn_starts, session))
        queue_update (self);
    }
  else if (status != AGS_STATUS_UNKNOWN && !g_hash_table_contains (self->turn_starts, session))
    g_hash_table_insert (self->turn_starts, g_object_ref (session), g_memdup2 (&time, sizeof time));
}

/* One handler for all its properties, as sessions come by the thousand. */
static void
session_notified_cb (AgsSession *session, GParamSpec *property, AgsSidebarModel *self)
{
  static const char *const placing[] = { "updated-at", "folder",   "place",     "shelf",
                                         "is-log",     "presence", "is-pinned", NULL };

  if (g_strv_contains (placing, property->name))
    queue_update (self);
  else if (g_str_equal (property->name, "status"))
    follow_turn (self, session);
}

static gboolean
is_unlisted (gpointer session, gpointer time, gpointer servers)
{
  AgsServer *server = ags_keyed_list_lookup (servers, ags_session_get_server_id (session));

  return server == NULL
         || ags_keyed_list_lookup (ags_server_get_sessions (server), ags_session_get_id (session))
                != session;
}

static void
sessions_changed_cb (AgsKeyedList *sessions, guint position, guint n_removed, guint n_added,
                     AgsSidebarModel *self)
{
  for (guint i = position; i < position + n_added; i++)
    {
      g_signal_connect_object (ags_keyed_list_get (sessions, i), "notify",
                               G_CALLBACK (session_notified_cb), self, G_CONNECT_DEFAULT);
      follow_turn (self, ags_keyed_list_get (sessions, i));
    }

  if (n_removed > 0)
    g_hash_table_foreach_remove (self->turn_starts, is_unlisted, self->servers);
  queue_update (self);
}

static void
add_section (AgsSidebarModel *self, AgsServer *server)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);
  Section *section = g_new (Section, 1);

  section->heading = make_heading (self, server, NULL);
  section->folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  g_hash_table_insert (self->sections, server, section);

  g_signal_connect_object (sessions, "items-changed", G_CALLBACK (sessions_changed_cb), self,
                           G_CONNECT_DEFAULT);
  sessions_changed_cb (sessions, 0, 0, ags_keyed_list_get_size (sessions), self);
}

static void
section_free (gpointer data)
{
  Section *section = data;

  g_object_unref (section->heading);
  g_hash_table_unref (section->folders);
  g_free (section);
}

static gboolean
is_removed (gpointer server, gpointer section, gpointer servers)
{
  return ags_keyed_list_lookup (servers, ags_server_get_id (server)) != server;
}

static void
servers_changed_cb (AgsSidebarModel *self)
{
  g_hash_table_foreach_remove (self->sections, is_removed, self->servers);

  for (guint i = 0; i < ags_keyed_list_get_size (self->servers); i++)
    if (!g_hash_table_contains (self->sections, ags_keyed_list_get (self->servers, i)))
      add_section (self, ags_keyed_list_get (self->servers, i));

  queue_update (self);
}

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return g_list_model_get_n_items (G_LIST_MODEL (AGS_SIDEBAR_MODEL (model)->rows));
}

static gpointer
get_item (GListModel *model, guint position)
{
  return g_list_model_get_item (G_LIST_MODEL (AGS_SIDEBAR_MODEL (model)->rows), position);
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  g_autoptr (GObject) row = get_item (G_LIST_MODEL (model), position);

  return row != NULL && row == (GObject *) AGS_SIDEBAR_MODEL (model)->selected;
}

static GtkBitset *
get_selection_in_range (GtkSelectionModel *model, guint position, guint n_items)
{
  GtkBitset *selection = gtk_bitset_new_empty ();
  guint selected = ags_sidebar_model_get_selected (AGS_SIDEBAR_MODEL (model));

  if (selected != GTK_INVALID_LIST_POSITION)
    gtk_bitset_add (selection, selected);

  return selection;
}

static gboolean
select_item (GtkSelectionModel *model, guint position, gboolean unselect_rest)
{
  g_autoptr (GObject) row = get_item (G_LIST_MODEL (model), position);

  if (AGS_IS_SESSION (row))
    g_signal_emit (model, select_requested_signal, 0, row);

  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->get_selection_in_range = get_selection_in_range;
  iface->select_item = select_item;
}

static void
ags_sidebar_model_finalize (GObject *object)
{
  AgsSidebarModel *self = AGS_SIDEBAR_MODEL (object);

  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_object (&self->selected);
  g_object_unref (self->rows);
  g_hash_table_unref (self->turn_starts);
  g_hash_table_unref (self->sections);
  g_object_unref (self->servers);
  g_object_unref (self->machines);

  G_OBJECT_CLASS (ags_sidebar_model_parent_class)->finalize (object);
}

static void
ags_sidebar_model_class_init (AgsSidebarModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_sidebar_model_finalize;

  select_requested_signal = AGS_SIGNAL (klass, "select-requested", 1, AGS_TYPE_SESSION);
}

static void
ags_sidebar_model_init (AgsSidebarModel *self)
{
  self->sections = g_hash_table_new_full (NULL, NULL, NULL, section_free);
  self->turn_starts = g_hash_table_new_full (NULL, NULL, g_object_unref, g_free);
  self->rows = g_list_store_new (G_TYPE_OBJECT);
  AGS_WATCH (self, self->rows, "items-changed", g_list_model_items_changed);
}

AgsSidebarModel *
ags_sidebar_model_new (AgsKeyedList *servers, AgsKeyedList *machines)
{
  AgsSidebarModel *self = g_object_new (AGS_TYPE_SIDEBAR_MODEL, NULL);

  self->servers = g_object_ref (servers);
  self->machines = g_object_ref (machines);
  AGS_WATCH (self, machines, "items-changed", queue_update);
  AGS_WATCH (self, servers, "items-changed", servers_changed_cb);
  servers_changed_cb (self);
  update (self);
  return self;
}

void
ags_sidebar_model_set_selected (AgsSidebarModel *self, AgsSession *session)
{
  const char *server_id = session != NULL ? ags_session_get_server_id (session) : NULL;
  Section *section =
      g_hash_table_lookup (self->sections, ags_keyed_list_lookup (self->servers, server_id));

  if (section != NULL)
    {
      ags_heading_set_expanded (section->heading, TRUE);
      ags_heading_set_expanded (ensure_folder_heading (self, section, get_folder (session)), TRUE);
    }

  if (self->update_source != 0)
    update (self);

  if (g_set_object (&self->selected, session) && get_n_items (G_LIST_MODEL (self)) > 0)
    gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), 0,
                                           get_n_items (G_LIST_MODEL (self)));
}

guint
ags_sidebar_model_get_selected (AgsSidebarModel *self)
{
  guint position;

  if (self->selected != NULL && g_list_store_find (self->rows, self->selected, &position))
    return position;

  return GTK_INVALID_LIST_POSITION;
}

AgsSession *
ags_sidebar_model_get_neighbor (AgsSidebarModel *self, int direction)
{
  guint n_rows = get_n_items (G_LIST_MODEL (self));
  guint position = ags_sidebar_model_get_selected (self);

  /* The first row is a heading, so from there each way leads to the session at that end. */
  if (position == GTK_INVALID_LIST_POSITION)
    position = 0;

  for (guint i = 0; i < n_rows; i++)
    {
      g_autoptr (GObject) row = NULL;

      position = (position + n_rows + direction) % n_rows;
      row = get_item (G_LIST_MODEL (self), position);
      if (AGS_IS_SESSION (row))
        return AGS_SESSION (row);
    }

  return NULL;
}
