/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-rewriter.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "ui/blocks/ags-outcome.h"

struct _AgsRewriter
{
  GObject parent_instance;

  GPtrArray *done;
  AgsFuture *lock; /* keeps them in the order asked */
};

G_DEFINE_FINAL_TYPE (AgsRewriter, ags_rewriter, G_TYPE_OBJECT)

typedef struct
{
  AgsRewriter *rewriter;
  GtkWidget *widget;
  AgsCheckout *checkout;
  AgsRewriteKind kind;
  GArray *picks;
} Request;

static const struct
{
  const char *done;
  const char *failed;
} words[] = {
  [AGS_REWRITE_STAGE] = { N_ ("Changes staged"), N_ ("Could Not Stage") },
  [AGS_REWRITE_UNSTAGE] = { N_ ("Changes unstaged"), N_ ("Could Not Unstage") },
  [AGS_REWRITE_DISCARD] = { N_ ("Changes discarded"), N_ ("Could Not Discard") },
};

static void
undo (gpointer data)
{
  g_autoptr (AgsRewriter) self = g_object_ref (((Request *) data)->rewriter);
  g_autoptr (GtkWidget) stage = ags_outcome_ref_stage (((Request *) data)->widget);
  g_autoptr (GError) error = NULL;

  ags_fiber_lock (&self->lock, NULL);
  if (self->done->len == 0)
    ags_outcome_toast (stage, _ ("There is nothing to undo"), NULL, NULL, NULL, NULL);
  /* One that is refused stays, for when what is in its way has gone. */
  else if (!ags_rewrite_undo (self->done->pdata[self->done->len - 1], &error))
    ags_outcome_show_error (stage, _ ("Could Not Undo"), error);
  else
    {
      g_ptr_array_remove_index (self->done, self->done->len - 1);
      ags_outcome_toast (stage, _ ("Undone"), NULL, NULL, NULL, NULL);
    }
  ags_fiber_unlock (&self->lock);
}

static void
undo_clicked (GtkWidget *stage, gpointer self)
{
  ags_rewriter_undo (self, stage);
}

static void
rewrite (gpointer data)
{
  Request request = *(Request *) data;
  g_autoptr (AgsRewriter) self = g_object_ref (request.rewriter);
  g_autoptr (GtkWidget) stage = ags_outcome_ref_stage (request.widget);
  g_autoptr (AgsCheckout) checkout = g_object_ref (request.checkout);
  g_autoptr (GArray) picks = g_array_ref (request.picks);
  g_autoptr (GError) error = NULL;
  AgsRewrite *done;

  ags_fiber_lock (&self->lock, NULL);
  done = ags_rewrite_picks (checkout, request.kind, picks, &error);
  if (done == NULL)
    ags_outcome_show_error (stage, _ (words[request.kind].failed), error);
  else
    {
      g_ptr_array_add (self->done, done);
      ags_outcome_toast (stage, _ (words[request.kind].done), _ ("_Undo"), undo_clicked,
                         g_object_ref (self), g_object_unref);
    }
  ags_fiber_unlock (&self->lock);
}

static void
ags_rewriter_finalize (GObject *object)
{
  g_ptr_array_unref (AGS_REWRITER (object)->done);

  G_OBJECT_CLASS (ags_rewriter_parent_class)->finalize (object);
}

static void
ags_rewriter_class_init (AgsRewriterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_rewriter_finalize;
}

static void
ags_rewriter_init (AgsRewriter *self)
{
  self->done = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_rewrite_unref);
}

AgsRewriter *
ags_rewriter_new (void)
{
  return g_object_new (AGS_TYPE_REWRITER, NULL);
}

void
ags_rewriter_do (AgsRewriter *self, GtkWidget *widget, AgsCheckout *checkout, AgsRewriteKind kind,
                 GArray *picks)
{
  ags_fiber_start (NULL, rewrite, &(Request){ self, widget, checkout, kind, picks });
}

void
ags_rewriter_undo (AgsRewriter *self, GtkWidget *widget)
{
  ags_fiber_start (NULL, undo, &(Request){ self, widget });
}
