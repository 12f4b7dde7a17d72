/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-fiber.h"

#include <errno.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Signals from a fiber reach as far as GTK. Only the pages that are touched take memory. */
#define STACK_SIZE ((gsize) 4 * 1024 * 1024)
#define GUARD_SIZE ((gsize) 64 * 1024)

/* The sanitizers have to be told of other stacks. Without them these are NULL. */
__attribute__ ((weak)) void __sanitizer_start_switch_fiber (void **, const void *, size_t);
__attribute__ ((weak)) void __sanitizer_finish_switch_fiber (void *, const void **, size_t *);
__attribute__ ((weak)) void __asan_unpoison_memory_region (const volatile void *, size_t);
__attribute__ ((weak)) void __lsan_register_root_region (const void *, size_t);
__attribute__ ((weak)) void __lsan_unregister_root_region (const void *, size_t);

#define SANITIZE(function, ...) (function != NULL ? function (__VA_ARGS__) : (void) 0)

typedef struct
{
  void (*func) (gpointer data);
  gpointer data;
  GCancellable *cancellable;
  GAsyncResult *result; /* of AGS_AWAIT () */
  gboolean has_waited;
  gboolean has_ended;

  char *stack;
  ucontext_t context;
  ucontext_t caller; /* whoever resumed it last */
  const void *caller_stack;
  size_t caller_stack_size;
} Fiber;

struct _AgsFuture
{
  AgsFinishFunc finish;
  GDestroyNotify free_value;
  gboolean is_settled;
  gpointer value;
  GError *error;
  GQueue waiters; /* Fiber */
};

struct _AgsFiberGroup
{
  GCancellable *cancellable;
  gulong cancel_handler;
  guint n_running;
  Fiber *joiner;
  GError *error;
};

typedef struct
{
  AgsFiberGroup *group;
  AgsFiberFunc func;
  gpointer data;
} Member;

typedef struct
{
  GThreadFunc func;
  gpointer data;
} Job;

typedef struct
{
  GTask *task;
  AgsFiberTaskFunc func;
  gpointer data;
  GDestroyNotify free_result;
} Errand;

static Fiber *current;

static Fiber *
get_current (void)
{
  if (current == NULL)
    g_error ("Only a fiber can wait");

  return current;
}

static void
free_fiber (Fiber *fiber)
{
  SANITIZE (__lsan_unregister_root_region, fiber->stack, STACK_SIZE);
  SANITIZE (__asan_unpoison_memory_region, fiber->stack, STACK_SIZE);
  munmap (fiber->stack - GUARD_SIZE, GUARD_SIZE + STACK_SIZE);
  g_object_unref (fiber->cancellable);
  g_free (fiber);
}

static void
resume (gpointer data)
{
  Fiber *fiber = data, *caller = current;
  void *saved = NULL;

  current = fiber;
  SANITIZE (__sanitizer_start_switch_fiber, &saved, fiber->stack, STACK_SIZE);
  swapcontext (&fiber->caller, &fiber->context);
  SANITIZE (__sanitizer_finish_switch_fiber, saved, NULL, NULL);
  current = caller;

  if (fiber->has_ended)
    free_fiber (fiber);
}

static void
suspend (void)
{
  Fiber *fiber = get_current ();
  void *saved = NULL;

  fiber->has_waited = TRUE;
  SANITIZE (__sanitizer_start_switch_fiber, fiber->has_ended ? NULL : &saved, fiber->caller_stack,
            fiber->caller_stack_size);
  swapcontext (&fiber->context, &fiber->caller);
  SANITIZE (__sanitizer_finish_switch_fiber, saved, &fiber->caller_stack,
            &fiber->caller_stack_size);
}

static void
enter (void)
{
  Fiber *fiber = current;

  SANITIZE (__sanitizer_finish_switch_fiber, NULL, &fiber->caller_stack, &fiber->caller_stack_size);
  fiber->func (fiber->data);
  g_clear_object (&fiber->result);
  fiber->has_ended = TRUE;
  suspend ();
}

void
ags_fiber_start (GCancellable *cancellable, void (*func) (gpointer data), gpointer data)
{
  char *memory = mmap (NULL, GUARD_SIZE + STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  Fiber *fiber = g_new0 (Fiber, 1);

  if (memory == MAP_FAILED || mprotect (memory, GUARD_SIZE, PROT_NONE) < 0
      || getcontext (&fiber->context) < 0)
    g_error ("Cannot make a stack: %s", g_strerror (errno));

  fiber->func = func;
  fiber->data = data;
  fiber->cancellable = cancellable != NULL ? g_object_ref (cancellable) : g_cancellable_new ();
  fiber->stack = memory + GUARD_SIZE;
  fiber->context.uc_stack = (stack_t){ .ss_sp = fiber->stack, .ss_size = STACK_SIZE };
  madvise (fiber->stack, STACK_SIZE, MADV_NOHUGEPAGE);
  SANITIZE (__lsan_register_root_region, fiber->stack, STACK_SIZE);
  makecontext (&fiber->context, enter, 0);
  /* Or AddressSanitizer forgets what it knows of this stack at each switch. */
  fiber->context.uc_stack = (stack_t){ 0 };
  resume (fiber);
}

GCancellable *
ags_fiber_get_cancellable (void)
{
  return get_current ()->cancellable;
}

gboolean
ags_fiber_is_cancelled (void)
{
  return g_cancellable_is_cancelled (ags_fiber_get_cancellable ());
}

static gboolean
resume_cb (gpointer fiber)
{
  resume (fiber);
  return G_SOURCE_REMOVE;
}

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer fiber)
{
  return resume_cb (fiber);
}

/* Until somebody resumes the fiber, or it is cancelled. That takes effect from the main loop, not
 * within the call that cancels. */
static void
suspend_cancellably (void)
{
  g_autoptr (GSource) source = g_cancellable_source_new (ags_fiber_get_cancellable ());

  g_source_set_callback (source, G_SOURCE_FUNC (cancelled_cb), current, NULL);
  g_source_attach (source, NULL);
  suspend ();
  g_source_destroy (source);
}

gboolean
ags_fiber_sleep (guint milliseconds, GError **error)
{
  g_autoptr (GSource) timeout = g_timeout_source_new (milliseconds);

  g_source_set_callback (timeout, resume_cb, get_current (), NULL);
  g_source_attach (timeout, NULL);
  suspend_cancellably ();
  g_source_destroy (timeout);
  return !g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error);
}

void
ags_fiber_leave_starter (void)
{
  if (!get_current ()->has_waited)
    ags_fiber_sleep (0, NULL);
}

static void
run_errand (gpointer data)
{
  Errand errand = *(Errand *) data;
  g_autoptr (GTask) task = errand.task;
  GError *error = NULL;
  gpointer result = errand.func (g_task_get_source_object (task), errand.data, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, result, errand.free_result);
}

void
ags_fiber_run_async (gpointer source, AgsFiberTaskFunc func, gconstpointer data,
                     GDestroyNotify free_result, GCancellable *cancellable,
                     GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (source, cancellable, callback, user_data);

  ags_fiber_start (cancellable, run_errand, &(Errand){ task, func, (gpointer) data, free_result });
}

gpointer
ags_fiber_run_finish (gpointer source, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, source), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

gpointer
ags_fiber_begin_call (void)
{
  return get_current ();
}

/* As GIO promises, it never comes from within the call. */
void
ags_fiber_call_back (GObject *source, GAsyncResult *result, gpointer call)
{
  Fiber *fiber = call;

  g_set_object (&fiber->result, result);
  resume (fiber);
}

GAsyncResult *
ags_fiber_end_call (void)
{
  suspend ();
  return current->result;
}

static void
clear_future (gpointer data)
{
  AgsFuture *self = data;

  if (self->value != NULL && self->free_value != NULL)
    self->free_value (self->value);
  g_clear_error (&self->error);
}

AgsFuture *
ags_future_new (AgsFinishFunc finish, GDestroyNotify free_value)
{
  AgsFuture *self = g_rc_box_new (AgsFuture);

  *self = (AgsFuture){ finish, free_value };
  return self;
}

AgsFuture *
ags_future_ref (AgsFuture *self)
{
  return g_rc_box_acquire (self);
}

void
ags_future_unref (AgsFuture *self)
{
  g_rc_box_release_full (self, clear_future);
}

void
ags_future_finish (GObject *source, GAsyncResult *result, gpointer future)
{
  g_autoptr (AgsFuture) self = future;
  GError *error = NULL;
  gpointer value = self->finish (source, result, &error);

  ags_future_settle (self, value, error);
}

void
ags_future_settle (AgsFuture *self, gpointer value, GError *error)
{
  g_autoptr (AgsFuture) held = ags_future_ref (self);

  g_return_if_fail (!self->is_settled);

  self->is_settled = TRUE;
  self->value = value;
  self->error = error;
  while (!g_queue_is_empty (&held->waiters))
    resume (g_queue_pop_head (&held->waiters));
}

gboolean
ags_future_await (AgsFuture *self, gpointer *value, GError **error)
{
  g_autoptr (AgsFuture) held = ags_future_ref (self);
  Fiber *fiber = get_current ();

  if (!held->is_settled)
    {
      g_queue_push_tail (&held->waiters, fiber);
      suspend_cancellably ();
      g_queue_remove (&held->waiters, fiber);
    }

  if (g_cancellable_set_error_if_cancelled (fiber->cancellable, error))
    return FALSE;

  if (held->error != NULL)
    g_propagate_error (error, g_error_copy (held->error));
  else if (value != NULL)
    *value = held->value;
  return held->error == NULL;
}

gboolean
ags_fiber_lock (AgsFuture **lock, GError **error)
{
  while (*lock != NULL)
    if (!ags_future_await (*lock, NULL, error))
      return FALSE;

  *lock = ags_future_new (NULL, NULL);
  return TRUE;
}

void
ags_fiber_unlock (AgsFuture **lock)
{
  g_autoptr (AgsFuture) released = *lock;

  *lock = NULL;
  ags_future_settle (released, NULL, NULL);
}

AgsFiberGroup *
ags_fiber_group_new (void)
{
  GCancellable *parent = ags_fiber_get_cancellable ();
  AgsFiberGroup *self = g_new0 (AgsFiberGroup, 1);

  self->cancellable = g_cancellable_new ();
  self->cancel_handler = g_signal_connect_swapped (
      parent, "cancelled", G_CALLBACK (g_cancellable_cancel), self->cancellable);
  if (g_cancellable_is_cancelled (parent))
    g_cancellable_cancel (self->cancellable);
  return self;
}

static void
run_member (gpointer data)
{
  g_autofree Member *member = data;
  AgsFiberGroup *group = member->group;
  g_autoptr (GError) error = NULL;

  if (!member->func (member->data, &error) && group->error == NULL)
    {
      group->error = g_steal_pointer (&error);
      g_cancellable_cancel (group->cancellable);
    }

  if (--group->n_running == 0 && group->joiner != NULL)
    resume (group->joiner);
}

void
ags_fiber_group_spawn (AgsFiberGroup *self, AgsFiberFunc func, gpointer data)
{
  self->n_running++;
  ags_fiber_start (self->cancellable, run_member,
                   g_memdup2 (&(Member){ self, func, data }, sizeof (Member)));
}

gboolean
ags_fiber_group_join (AgsFiberGroup *self, GError **error)
{
  g_autofree AgsFiberGroup *group = self;

  group->joiner = get_current ();
  if (group->n_running > 0)
    suspend ();

  g_signal_handler_disconnect (ags_fiber_get_cancellable (), group->cancel_handler);
  g_object_unref (group->cancellable);
  if (group->error == NULL)
    return !g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error);

  g_propagate_error (error, group->error);
  return FALSE;
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  g_task_return_pointer (task, job->func (job->data), NULL);
}

static void
worked_cb (GObject *source, GAsyncResult *result, gpointer fiber)
{
  resume (fiber);
}

gpointer
ags_fiber_run_in_thread (GThreadFunc func, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, worked_cb, get_current ());
  Job job = { func, data };

  g_task_set_task_data (task, &job, NULL);
  g_task_run_in_thread (task, work);
  suspend ();
  return g_task_propagate_pointer (task, NULL);
}

gboolean
ags_fiber_run_to_end (AgsFiberFunc func, gpointer data, GError **error)
{
  Fiber *fiber = get_current ();
  GCancellable *usual = fiber->cancellable;
  g_autoptr (GCancellable) shield = g_cancellable_new ();
  gboolean succeeded;

  fiber->cancellable = shield;
  succeeded = func (data, error);
  fiber->cancellable = usual;
  return succeeded;
}
