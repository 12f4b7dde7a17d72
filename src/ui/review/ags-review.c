/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-review.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "diff/ags-edits.h"
#include "sync/conversation/ags-changes.h"
#include "sync/conversation/ags-checkpoints.h"

#define FIRST_RECHECK_MS 1000
#define SETTLED_AFTER_MS 15000
/* No monitor sees a host’s files from a sandbox, or all of a large tree. */
#define WATCH_INTERVAL_MS 1500
#define WATCH_REST_FACTOR 8
#define WIDER_CONTEXT 25
#define WHOLE_CONTEXT 1000000

typedef struct
{
  char *diff;
  char *path;
} Source;

typedef struct
{
  AgsReviewState state;
  GError *problem;
  gboolean is_partial;
  GPtrArray *files;
  AgsSnapshot *snapshot;
} Listing;

struct _AgsReview
{
  GObject parent_instance;

  AgsConversation *conversation;
  char *execution_id;
  AgsExecution *execution; /* for when the reader has scrolled far from it */
  AgsScope scope;
  gboolean may_choose_scope;
  GHashTable *contexts;

  GSignalGroup *live_signals;
  GSignalGroup *checkout_signals;
  GCancellable *cancellable;
  GCancellable *watching;
  gboolean is_listing;
  gboolean is_stale;
  guint recheck_source;

  /* As they were at the last reload. */
  char *last_turn_id;
  guint n_ended;
  gboolean was_current;

  Listing listing;
};

G_DEFINE_FINAL_TYPE (AgsReview, ags_review, G_TYPE_OBJECT)

static void
clear_listing (Listing *listing)
{
  g_clear_error (&listing->problem);
  g_clear_pointer (&listing->files, g_ptr_array_unref);
  g_clear_pointer (&listing->snapshot, ags_snapshot_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Listing, clear_listing)

static void
source_clear (Source *source)
{
  g_free (source->diff);
  g_free (source->path);
}

static AgsTranscript *
get_transcript (AgsReview *self)
{
  return ags_conversation_get_transcript (self->conversation);
}

/* Returns the id of the last of them. */
static const char *
count_ended_turns (AgsReview *self, guint *n_ended)
{
  AgsKeyedList *executions = ags_transcript_get_executions (get_transcript (self));

  *n_ended = ags_keyed_list_get_size (executions);
  while (*n_ended > 0 && ags_execution_is_live (ags_keyed_list_get (executions, *n_ended - 1)))
    (*n_ended)--;

  return *n_ended > 0 ? ags_execution_get_id (ags_keyed_list_get (executions, *n_ended - 1)) : NULL;
}

/* NULL for the session, which is also all that a server has until its first turn ends. */
static const char *
get_turn_id (AgsReview *self)
{
  AgsExecution *live = ags_transcript_get_live (get_transcript (self));

  if (self->scope != AGS_SCOPE_TURN || self->execution_id != NULL)
    return self->scope == AGS_SCOPE_TURN ? self->execution_id : NULL;
  if (live != NULL
      && ags_checkpoints_cover (ags_conversation_get_checkpoints (self->conversation),
                                ags_execution_get_id (live), FALSE))
    return ags_execution_get_id (live);
  return self->last_turn_id;
}

static void
add_turn_edits (AgsExecution *execution, GArray *sources)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    {
      AgsPart *part = ags_keyed_list_get (parts, i);
      const char *path;

      if (ags_part_is_edit (part, &path))
        g_array_append_vals (
            sources, &(Source){ g_strdup (ags_part_get_record (part)->diff), g_strdup (path) }, 1);
    }
}

static void
add_edits (AgsReview *self, GArray *sources, Listing *listing)
{
  AgsKeyedList *executions = ags_transcript_get_executions (get_transcript (self));
  const char *turn_id = get_turn_id (self);
  AgsExecution *turn =
      ags_conversation_find_execution (self->conversation, turn_id) ?: self->execution;

  listing->is_partial = turn_id == NULL && ags_transcript_get_has_older (get_transcript (self));
  if (turn_id == NULL)
    for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
      add_turn_edits (ags_keyed_list_get (executions, i), sources);
  else if (turn != NULL)
    add_turn_edits (turn, sources);
}

static gpointer
read_sources (gpointer data)
{
  GArray *sources = data;
  g_autoptr (GPtrArray) diffs = g_ptr_array_new_with_free_func (g_object_unref);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < sources->len; i++)
    ags_changed_files_read (diffs, g_array_index (sources, Source, i).diff,
                            g_array_index (sources, Source, i).path);
  for (guint i = 0; i < diffs->len; i++)
    {
      g_ptr_array_add (files, ags_listed_file_new (diffs->pdata[i]));
      ags_listed_file_seal (files->pdata[i]);
    }
  return files;
}

/* The functions from here to list () wait, after which @self is gone if the fiber is cancelled. */

static void
list_in_checkout (AgsReview *self, AgsCheckout *checkout, Listing *listing)
{
  AgsCheckpoints *checkpoints = ags_conversation_get_checkpoints (self->conversation);
  g_autofree char *turn_id = g_strdup (get_turn_id (self));
  g_autoptr (GHashTable) contexts = g_hash_table_ref (self->contexts);
  AgsListingRequest request = { self->scope == AGS_SCOPE_TURN && turn_id == NULL ? AGS_SCOPE_SESSION
                                                                                 : self->scope,
                                ags_conversation_get_session (self->conversation), turn_id,
                                !ags_checkpoints_cover (checkpoints, NULL, TRUE), contexts };

  listing->is_partial =
      self->scope <= AGS_SCOPE_SESSION && !ags_checkpoints_cover (checkpoints, turn_id, FALSE);
  if (listing->is_partial && ags_conversation_offers (self->conversation, AGS_CAN_LIST_CHANGES))
    listing->snapshot = ags_checkout_look (checkout, NULL);
  else
    listing->files = ags_listing_make (checkout, &request, &listing->snapshot, &listing->problem);

  if (listing->is_partial && listing->files != NULL && listing->files->len == 0)
    {
      g_clear_pointer (&listing->files, g_ptr_array_unref);
      g_set_error_literal (&listing->problem, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                           _ ("There are no checkpoints from then."));
    }
  listing->state = AGS_REVIEW_SEEN;
}

/* A cause that is known already stands, if the server cannot tell either. */
static char *
ask_server (AgsReview *self, AgsConversation *conversation, GError **problem)
{
  AgsWorkplace *workplace = ags_conversation_get_workplace (conversation);
  gboolean is_own = self->scope <= AGS_SCOPE_SESSION;
  g_autofree char *turn_id = g_strdup (get_turn_id (self));

  if (*problem == NULL && ags_workplace_get_problem (workplace) != NULL)
    *problem = g_error_copy (ags_workplace_get_problem (workplace));
  if (*problem != NULL
      && (!is_own || !ags_conversation_offers (conversation, AGS_CAN_LIST_CHANGES)))
    return NULL;

  g_clear_error (problem);
  if (is_own)
    return ags_changes_list_finish (
        conversation, AGS_AWAIT (ags_changes_list_async, conversation, turn_id), problem);
  return ags_workplace_list_checkout (workplace, self->scope == AGS_SCOPE_BRANCH, problem);
}

static void
list_elsewhere (AgsReview *self, AgsConversation *conversation, Listing *listing)
{
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (Source));
  g_autofree char *diff = ask_server (self, conversation, &listing->problem);
  const GError *problem = listing->problem;

  if (ags_fiber_is_cancelled ())
    return;

  g_array_set_clear_func (sources, (GDestroyNotify) source_clear);
  listing->is_partial = FALSE;
  if (diff != NULL)
    g_array_append_vals (sources, &(Source){ g_steal_pointer (&diff) }, 1);
  else if (self->scope <= AGS_SCOPE_SESSION)
    add_edits (self, sources, listing);

  listing->state = problem == NULL ? AGS_REVIEW_LISTED
                   : g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED)
                           || g_error_matches (problem, AGS_GIT_ERROR, AGS_GIT_ERROR_NO_REPOSITORY)
                       ? AGS_REVIEW_EDITS_ONLY
                       : AGS_REVIEW_FAILED;
  listing->files = ags_fiber_run_in_thread (read_sources, sources);
}

static gboolean
list (AgsReview *self, Listing *listing)
{
  g_autoptr (AgsConversation) conversation = g_object_ref (self->conversation);
  AgsCheckout *checkout = ags_workplace_locate (ags_conversation_get_workplace (conversation));

  ags_checkpoints_catch_up (ags_conversation_get_checkpoints (conversation));
  if (ags_fiber_is_cancelled ())
    return FALSE;

  self->is_stale = FALSE;
  ags_set_string (&self->last_turn_id, count_ended_turns (self, &self->n_ended));
  g_signal_group_set_target (self->checkout_signals, checkout);
  if (checkout != NULL)
    list_in_checkout (self, checkout, listing);
  /* What is being read stays, as the conversation does. */
  if (ags_error_is_of_link (listing->problem) && !ags_fiber_is_cancelled ()
      && self->listing.state == AGS_REVIEW_SEEN && self->listing.files->len > 0)
    return TRUE;
  if (listing->files == NULL && !ags_fiber_is_cancelled ())
    list_elsewhere (self, conversation, listing);
  return listing->files != NULL && !ags_fiber_is_cancelled ();
}

static void refresh (AgsReview *self);

static void
recheck_cb (gpointer user_data)
{
  AGS_REVIEW (user_data)->recheck_source = 0;
  refresh (user_data);
}

/* Servers work out a turn's changes after they have said that it is over. */
static void
recheck_if_unsettled (AgsReview *self)
{
  AgsExecution *last = ags_keyed_list_lookup (ags_transcript_get_executions (get_transcript (self)),
                                              self->last_turn_id);
  gint64 ended_at = last != NULL ? ags_execution_get_record (last)->ended_at : 0;
  gint64 age = ags_conversation_get_time (self->conversation) - ended_at;

  if (self->listing.state == AGS_REVIEW_LISTED && ended_at != 0 && ABS (age) < SETTLED_AFTER_MS)
    self->recheck_source =
        g_timeout_add_once ((guint) MAX (FIRST_RECHECK_MS, 2 * age), recheck_cb, self);
}

/* Returns whether it has. */
static gboolean
choose_scope (AgsReview *self, const Listing *listing)
{
  AgsCheckout *checkout =
      ags_workplace_get_checkout (ags_conversation_get_workplace (self->conversation));

  if (!self->may_choose_scope || listing->files->len > 0 || listing->snapshot == NULL
      || listing->state == AGS_REVIEW_LISTED)
    return FALSE;

  if (!ags_snapshot_is_clean (listing->snapshot))
    self->scope = AGS_SCOPE_UNCOMMITTED;
  else if (ags_checkout_get_tally (checkout).n_files > 0
           && ags_checkout_get_base (checkout) != NULL)
    self->scope = AGS_SCOPE_BRANCH;
  return self->scope != AGS_SCOPE_SESSION;
}

static void
keep_unchanged (AgsReview *self, GPtrArray *files)
{
  g_autoptr (GHashTable) shown = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->listing.files->len; i++)
    g_hash_table_insert (shown, AGS_LISTED_FILE (self->listing.files->pdata[i])->digest,
                         self->listing.files->pdata[i]);
  for (guint i = 0; i < files->len; i++)
    {
      AgsListedFile *same = g_hash_table_lookup (shown, AGS_LISTED_FILE (files->pdata[i])->digest);

      if (same != NULL && g_hash_table_remove (shown, same->digest))
        g_set_object ((AgsListedFile **) &files->pdata[i], same);
    }
}

static void
keep_listing (gpointer data)
{
  AgsReview *self = data;

  for (self->is_listing = TRUE; self->is_stale;)
    {
      g_auto (Listing) listing = { 0 };
      gboolean is_elsewhere;

      if (!list (self, &listing))
        return;

      if (listing.files == NULL)
        continue;

      is_elsewhere = choose_scope (self, &listing);
      self->may_choose_scope &= ags_error_is_of_link (listing.problem);
      self->is_stale |= is_elsewhere;
      if (is_elsewhere)
        continue;

      keep_unchanged (self, listing.files);
      clear_listing (&self->listing);
      self->listing = listing;
      listing = (Listing){ 0 };
      g_signal_emit_by_name (self, "listed");
      if (ags_fiber_is_cancelled ())
        return;
    }
  self->is_listing = FALSE;
  recheck_if_unsettled (self);
}

/* What is shown stays until the answer has come. */
static void
refresh (AgsReview *self)
{
  g_clear_handle_id (&self->recheck_source, g_source_remove);
  self->is_stale = TRUE;
  if (!self->is_listing)
    ags_fiber_start (self->cancellable, keep_listing, self);
}

static void
refresh_if_stale (AgsReview *self)
{
  gboolean is_current = ags_conversation_is_current (self->conversation);
  gboolean is_back = is_current && !self->was_current;
  guint n_ended;
  const char *last_turn_id = count_ended_turns (self, &n_ended);

  self->was_current = is_current;
  g_signal_group_set_target (self->live_signals, ags_transcript_get_live (get_transcript (self)));

  if (g_strcmp0 (last_turn_id, self->last_turn_id) != 0
      || (self->listing.state > AGS_REVIEW_LISTED && (is_back || n_ended != self->n_ended)))
    refresh (self);
}

static void
located (AgsReview *self)
{
  g_autoptr (GObject) known = g_signal_group_dup_target (self->checkout_signals);

  if (known == NULL && !self->is_listing
      && ags_workplace_get_checkout (ags_conversation_get_workplace (self->conversation)) != NULL)
    refresh (self);
}

static void
watch (gpointer data)
{
  g_autoptr (AgsWorkplace) workplace = g_object_ref (data);

  for (guint rest = WATCH_INTERVAL_MS; ags_fiber_sleep (rest, NULL);)
    {
      AgsCheckout *checkout = ags_workplace_get_checkout (workplace);
      gint64 start = g_get_monotonic_time ();
      G_GNUC_UNUSED g_autoptr (AgsSnapshot) snapshot =
          checkout != NULL ? ags_checkout_look (checkout, NULL) : NULL;

      rest = MAX (WATCH_INTERVAL_MS,
                  WATCH_REST_FACTOR * (g_get_monotonic_time () - start) / G_TIME_SPAN_MILLISECOND);
    }
}

static void
reach (gpointer host)
{
  ags_host_reach (host, NULL);
}

static void
renew (GCancellable **cancellable)
{
  g_autoptr (GCancellable) old = *cancellable;

  *cancellable = g_cancellable_new ();
  g_cancellable_cancel (old);
}

static void
ags_review_finalize (GObject *object)
{
  AgsReview *self = AGS_REVIEW (object);

  g_cancellable_cancel (self->cancellable);
  g_cancellable_cancel (self->watching);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->watching);
  g_clear_handle_id (&self->recheck_source, g_source_remove);
  g_object_unref (self->live_signals);
  g_object_unref (self->checkout_signals);
  g_object_unref (self->conversation);
  g_hash_table_unref (self->contexts);
  g_free (self->execution_id);
  g_clear_object (&self->execution);
  g_free (self->last_turn_id);
  clear_listing (&self->listing);

  G_OBJECT_CLASS (ags_review_parent_class)->finalize (object);
}

static void
ags_review_class_init (AgsReviewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_review_finalize;

  AGS_SIGNAL (klass, "listed", 0);
}

static void
ags_review_init (AgsReview *self)
{
  self->contexts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->live_signals = g_signal_group_new (AGS_TYPE_EXECUTION);
  g_signal_group_connect_swapped (self->live_signals, "notify", G_CALLBACK (refresh_if_stale),
                                  self);
  self->checkout_signals = g_signal_group_new (AGS_TYPE_CHECKOUT);
  g_signal_group_connect_swapped (self->checkout_signals, "changed", G_CALLBACK (refresh), self);
}

AgsReview *
ags_review_new (AgsConversation *conversation, const char *execution_id)
{
  AgsReview *self = g_object_new (AGS_TYPE_REVIEW, NULL);

  self->conversation = g_object_ref (conversation);
  self->execution_id = g_strdup (execution_id);
  g_set_object (&self->execution, ags_conversation_find_execution (conversation, execution_id));
  self->scope = execution_id != NULL ? AGS_SCOPE_TURN : AGS_SCOPE_SESSION;
  self->may_choose_scope = execution_id == NULL;
  self->was_current = ags_conversation_is_current (conversation);

  g_signal_group_set_target (self->live_signals, ags_transcript_get_live (get_transcript (self)));
  AGS_WATCH (self, conversation, "notify::current", refresh_if_stale);
  AGS_WATCH (self, conversation, "notify::live", refresh_if_stale);
  AGS_WATCH (self, ags_transcript_get_executions (get_transcript (self)), "items-changed",
             refresh_if_stale);
  AGS_WATCH (self, ags_conversation_get_workplace (conversation), "changed", located);
  AGS_WATCH (self, ags_conversation_get_workplace (conversation), "reached", refresh);
  ags_review_reload (self);
  return self;
}

void
ags_review_set_scope (AgsReview *self, AgsScope scope)
{
  if (self->scope == scope)
    return;

  self->scope = scope;
  self->may_choose_scope = FALSE;
  ags_review_reload (self);
}

void
ags_review_reload (AgsReview *self)
{
  AgsHost *host = ags_workplace_get_host (ags_conversation_get_workplace (self->conversation));

  renew (&self->cancellable);
  if (host != NULL && !ags_host_is_reached (host))
    ags_fiber_start (self->cancellable, reach, host);
  clear_listing (&self->listing);
  self->listing = (Listing){ AGS_REVIEW_LOADING, .files = g_ptr_array_new () };
  self->is_listing = FALSE;
  refresh (self);
  g_signal_emit_by_name (self, "listed");
}

void
ags_review_set_watchful (AgsReview *self, gboolean is_watchful)
{
  renew (&self->watching);
  if (is_watchful)
    ags_fiber_start (self->watching, watch, ags_conversation_get_workplace (self->conversation));
}

void
ags_review_expand (AgsReview *self, AgsListedFile *file)
{
  guint context =
      g_hash_table_contains (self->contexts, file->diff->path) ? WHOLE_CONTEXT : WIDER_CONTEXT;

  g_hash_table_insert (self->contexts, g_strdup (file->diff->path), GUINT_TO_POINTER (context));
  refresh (self);
}

AgsScope
ags_review_get_scope (AgsReview *self)
{
  return self->scope;
}

AgsReviewState
ags_review_get_state (AgsReview *self)
{
  return self->listing.state;
}

const GError *
ags_review_get_problem (AgsReview *self)
{
  return self->listing.problem;
}

gboolean
ags_review_is_partial (AgsReview *self)
{
  return self->listing.is_partial;
}

GPtrArray *
ags_review_get_files (AgsReview *self)
{
  return self->listing.files;
}

AgsSnapshot *
ags_review_get_snapshot (AgsReview *self)
{
  return self->listing.snapshot;
}
