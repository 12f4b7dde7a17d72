/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-link.h"

#include "base/ags-property.h"
#include "net/ags-error.h"

/* A round trip that takes longer has waited behind something. */
#define SLOW_US (2 * G_USEC_PER_SEC)
#define REFLUSH_MS 50

struct _AgsAcpLink
{
  GObject parent_instance;

  AgsHost *host;
  AgsKeptProcess *kept; /* or NULL */
  AgsRpc *rpc;
  GCancellable *cancellable;
  AgsFuture *change;

  GArray *patiences;
  guint n_quiet_seconds;
  guint n_seconds_left;
  guint tick_id;
  gboolean is_paused;
  gboolean is_checking;
  /* What had been read a second ago. */
  guint64 n_bytes;
  guint64 n_lines;
};

typedef struct
{
  AgsAcpLink *link;
  AgsFuture *done;
} Flushing;

G_DEFINE_FINAL_TYPE (AgsAcpLink, ags_acp_link, G_TYPE_OBJECT)

static gboolean
is_closed (AgsAcpLink *self)
{
  return g_cancellable_is_cancelled (self->cancellable);
}

static void
note_change (AgsAcpLink *self)
{
  g_autoptr (AgsFuture) change = self->change;

  self->change = ags_future_new (NULL, NULL);
  ags_future_settle (change, NULL, NULL);
}

/* Returns whether there was any. */
static gboolean
take_stock (AgsAcpLink *self)
{
  gboolean has_news = self->n_bytes != ags_rpc_count_bytes (self->rpc);

  self->n_bytes = ags_rpc_count_bytes (self->rpc);
  self->n_lines = ags_rpc_count_lines (self->rpc);
  return has_news;
}

static void
count_second (AgsAcpLink *link)
{
  g_autoptr (AgsAcpLink) self = g_object_ref (link);
  gboolean is_in_same_line = self->n_lines == ags_rpc_count_lines (self->rpc);
  gboolean has_news = take_stock (self);

  self->n_quiet_seconds = has_news ? 0 : self->n_quiet_seconds + 1;
  for (guint i = 0; i < self->patiences->len; i++)
    if (self->n_quiet_seconds > g_array_index (self->patiences, guint, i))
      {
        g_signal_emit_by_name (self, "silent");
        return;
      }

  /* One long message is coming in, and what we wait for may be right behind it. */
  if (has_news && is_in_same_line && ags_host_get_name (self->host) != NULL)
    return;

  if (self->n_seconds_left > 0 && --self->n_seconds_left == 0)
    g_signal_emit_by_name (self, "overdue");
}

/* A link that has died without a word looks like an agent that hangs. */
static void
check_second (gpointer data)
{
  g_autoptr (AgsAcpLink) self = g_object_ref (data);
  gint64 start = g_get_monotonic_time ();
  g_autoptr (GError) error = NULL;

  self->is_checking = TRUE;
  if (ags_kept_process_flush (self->kept, &error) && ags_host_check (self->host, &error)
      && g_get_monotonic_time () - start < SLOW_US && !is_closed (self)
      && ags_acp_link_is_up (self))
    count_second (self);
  self->is_checking = FALSE;
}

static gboolean
tick_cb (gpointer data)
{
  AgsAcpLink *self = data;

  if (self->is_paused || self->is_checking || !ags_acp_link_is_up (self)
      || (self->kept != NULL && ags_kept_process_get_trouble (self->kept) != NULL))
    return G_SOURCE_CONTINUE;

  if (self->kept != NULL && ags_host_get_name (self->host) != NULL)
    ags_fiber_start (self->cancellable, check_second, self);
  else
    count_second (self);
  return G_SOURCE_CONTINUE;
}

static void
plan_ticks (AgsAcpLink *self)
{
  if (is_closed (self) || (self->patiences->len == 0 && self->n_seconds_left == 0))
    g_clear_handle_id (&self->tick_id, g_source_remove);
  else if (self->tick_id == 0)
    {
      take_stock (self);
      self->n_quiet_seconds = 0;
      self->tick_id = g_timeout_add_seconds (1, tick_cb, self);
    }
}

static void
flush (gpointer data)
{
  g_autoptr (AgsAcpLink) self = g_object_ref (((Flushing *) data)->link);
  g_autoptr (AgsFuture) done = ags_future_ref (((Flushing *) data)->done);
  g_autoptr (GError) error = NULL;

  if (ags_rpc_drain (self->rpc, NULL))
    while (!is_closed (self) && !ags_kept_process_flush (self->kept, &error)
           && ags_error_is_transient (error) && ags_fiber_sleep (REFLUSH_MS, NULL)
           && ags_acp_link_await (self, NULL))
      g_clear_error (&error);
  ags_future_settle (done, NULL, NULL);
}

static void
ags_acp_link_finalize (GObject *object)
{
  AgsAcpLink *self = AGS_ACP_LINK (object);

  g_clear_handle_id (&self->tick_id, g_source_remove);
  g_object_unref (self->host);
  g_clear_object (&self->kept);
  g_object_unref (self->rpc);
  g_object_unref (self->cancellable);
  ags_future_unref (self->change);
  g_array_unref (self->patiences);

  G_OBJECT_CLASS (ags_acp_link_parent_class)->finalize (object);
}

static void
ags_acp_link_class_init (AgsAcpLinkClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_link_finalize;

  AGS_SIGNAL (klass, "silent", 0);
  AGS_SIGNAL (klass, "overdue", 0);
}

static void
ags_acp_link_init (AgsAcpLink *self)
{
  self->cancellable = g_cancellable_new ();
  self->change = ags_future_new (NULL, NULL);
  self->patiences = g_array_new (FALSE, FALSE, sizeof (guint));
}

AgsAcpLink *
ags_acp_link_new (AgsHost *host, AgsProcess *process, AgsRpc *rpc)
{
  AgsAcpLink *self = g_object_new (AGS_TYPE_ACP_LINK, NULL);

  self->host = g_object_ref (host);
  self->rpc = g_object_ref (rpc);
  if (AGS_IS_KEPT_PROCESS (process))
    {
      self->kept = g_object_ref (AGS_KEPT_PROCESS (process));
      AGS_WATCH (self, process, "notify::attached", note_change);
    }
  return self;
}

void
ags_acp_link_close (AgsAcpLink *self)
{
  g_cancellable_cancel (self->cancellable);
  plan_ticks (self);
  note_change (self);
}

gboolean
ags_acp_link_is_up (AgsAcpLink *self)
{
  return self->kept == NULL
         || (ags_host_is_reached (self->host) && ags_kept_process_is_attached (self->kept));
}

gboolean
ags_acp_link_await (AgsAcpLink *link, GError **error)
{
  g_autoptr (AgsAcpLink) self = g_object_ref (link);

  while (!is_closed (self) && !ags_acp_link_is_up (self))
    if (!ags_future_await (self->change, NULL, error))
      return FALSE;

  return TRUE;
}

void
ags_acp_link_flush (AgsAcpLink *self)
{
  g_autoptr (AgsFuture) done = ags_future_new (NULL, NULL);

  if (self->kept == NULL)
    return;

  ags_fiber_start (self->cancellable, flush, &(Flushing){ self, done });
  ags_future_await (done, NULL, NULL);
}

void
ags_acp_link_add_patience (AgsAcpLink *self, guint seconds)
{
  if (self->patiences->len == 0)
    self->n_quiet_seconds = 0;
  g_array_append_val (self->patiences, seconds);
  plan_ticks (self);
}

void
ags_acp_link_remove_patience (AgsAcpLink *self, guint seconds)
{
  guint i = 0;

  while (g_array_index (self->patiences, guint, i) != seconds)
    i++;
  g_array_remove_index_fast (self->patiences, i);
  plan_ticks (self);
}

void
ags_acp_link_set_deadline (AgsAcpLink *self, guint seconds)
{
  self->n_seconds_left = seconds;
  plan_ticks (self);
}

void
ags_acp_link_set_paused (AgsAcpLink *self, gboolean is_paused)
{
  self->is_paused = is_paused;
}
