/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Work that waits, written from top to bottom.
 *
 * A fiber is a function with a stack of its own, on the main thread. It runs until it waits, and
 * the main loop takes it up again when that wait is over. So its locals last across requests, and
 * it needs no locks; but whatever it shares may have changed after each wait. A function that
 * waits is for fibers only. A signal handler never waits, even if a fiber emitted the signal.
 *
 * Each fiber has a cancellable. Once that is cancelled, every wait of the fiber fails with
 * G_IO_ERROR_CANCELLED, and it unwinds as it does after any other error. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Runs @func until its first wait. @cancellable may be NULL. */
void ags_fiber_start (GCancellable *cancellable, void (*func) (gpointer data), gpointer data);
/* That of the fiber that runs now. Never NULL. */
GCancellable *ags_fiber_get_cancellable (void);
/* An object that cancels its fibers as it goes needs no reference, if they ask after each wait. */
gboolean ags_fiber_is_cancelled (void);
gboolean ags_fiber_sleep (guint milliseconds, GError **error);
/* Waits for a moment if the fiber never has, so that what follows is not within its start. */
void ags_fiber_leave_starter (void);

/* Starts a fiber as an asynchronous call on @source, for callers that are no fibers. @data need
 * last only until the first wait. What @func gives is the result, unless it sets its error. */
typedef gpointer (*AgsFiberTaskFunc) (gpointer source, gpointer data, GError **error);
void ags_fiber_run_async (gpointer source, AgsFiberTaskFunc func, gconstpointer data,
                          GDestroyNotify free_result, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data);
gpointer ags_fiber_run_finish (gpointer source, GAsyncResult *result, GError **error);

/* Makes an asynchronous call, of which the last three arguments are left out, and waits for its
 * callback. That gives the GAsyncResult, which lasts until the next use of this macro:
 *
 *   info = g_file_query_info_finish (file, AGS_AWAIT (g_file_query_info_async, file, …), error);
 */
#define AGS_AWAIT(function, ...)                                                                   \
  (function (__VA_ARGS__, ags_fiber_get_cancellable (), ags_fiber_call_back,                       \
             ags_fiber_begin_call ()),                                                             \
   ags_fiber_end_call ())
gpointer ags_fiber_begin_call (void);
void ags_fiber_call_back (GObject *source, GAsyncResult *result, gpointer call);
GAsyncResult *ags_fiber_end_call (void);

/* A result that is on its way. To have requests travel together, start them all before awaiting
 * any. Nobody has to await one, and any number of fibers may. */
typedef struct _AgsFuture AgsFuture;

/* The finish function of an asynchronous call that gives a pointer. */
typedef gpointer (*AgsFinishFunc) (gpointer source, GAsyncResult *result, GError **error);

/* @finish is NULL for a future that is settled by hand. @free_value may be NULL. */
AgsFuture *ags_future_new (AgsFinishFunc finish, GDestroyNotify free_value);
AgsFuture *ags_future_ref (AgsFuture *self);
void ags_future_unref (AgsFuture *self);

/* The callback for that asynchronous call. Its data is a reference to the future. */
void ags_future_finish (GObject *source, GAsyncResult *result, gpointer future);
/* Takes @value, or @error unless that is NULL. The fibers that wait go on within this call. */
void ags_future_settle (AgsFuture *self, gpointer value, GError *error);
/* @value, if not NULL, gets what the future owns. */
gboolean ags_future_await (AgsFuture *self, gpointer *value, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsFuture, ags_future_unref)

/* Lets one fiber at a time do something that waits. *@lock is NULL while none does. */
gboolean ags_fiber_lock (AgsFuture **lock, GError **error);
void ags_fiber_unlock (AgsFuture **lock);

/* Fibers that run side by side within another. They end before it goes on, so they may borrow its
 * locals. The first to fail cancels the rest. */
typedef struct _AgsFiberGroup AgsFiberGroup;
typedef gboolean (*AgsFiberFunc) (gpointer data, GError **error);

AgsFiberGroup *ags_fiber_group_new (void);
void ags_fiber_group_spawn (AgsFiberGroup *self, AgsFiberFunc func, gpointer data);
/* Must be called. Waits for all of them, gives the first error, and frees the group. */
gboolean ags_fiber_group_join (AgsFiberGroup *self, GError **error);

/* What @func gives on a worker thread. Cancelling does not end this one wait, so @func may borrow
 * the fiber's locals. */
gpointer ags_fiber_run_in_thread (GThreadFunc func, gpointer data);
/* For steps that must not be left half done: cancelling ends none of @func's waits. */
gboolean ags_fiber_run_to_end (AgsFiberFunc func, gpointer data, GError **error);

G_END_DECLS
