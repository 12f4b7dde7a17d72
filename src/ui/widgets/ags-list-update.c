/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-list-update.h"

#define NONE G_MAXUINT

/* For each item of @store, its index in @wanted, or NONE. */
static guint *
find_targets (GListModel *store, guint n_items, GPtrArray *wanted)
{
  g_autoptr (GHashTable) indices = g_hash_table_new (NULL, NULL);
  guint *targets = g_new (guint, n_items + 1);

  for (guint i = 0; i < wanted->len; i++)
    g_hash_table_insert (indices, wanted->pdata[i], GUINT_TO_POINTER (i + 1));

  for (guint i = 0; i < n_items; i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (store, i);
      guint found = GPOINTER_TO_UINT (g_hash_table_lookup (indices, item));

      targets[i] = found > 0 ? found - 1 : NONE;
    }

  return targets;
}

/* The items that can stay are the longest increasing subsequence of @targets. Returns the last
 * one's index, and sets @before to the index of the one before each. */
static guint
find_staying (const guint *targets, guint n_items, guint *before)
{
  /* For each length, the subsequence that ends on the lowest target. */
  g_autofree guint *ends = g_new (guint, n_items + 1);
  guint longest = 0;

  for (guint i = 0; i < n_items; i++)
    {
      guint low = 0;
      guint high = longest;

      if (targets[i] == NONE)
        continue;

      while (low < high)
        {
          guint middle = low + (high - low) / 2;

          if (targets[ends[middle]] < targets[i])
            low = middle + 1;
          else
            high = middle;
        }

      before[i] = low > 0 ? ends[low - 1] : NONE;
      ends[low] = i;
      longest = MAX (longest, low + 1);
    }

  return longest > 0 ? ends[longest - 1] : NONE;
}

void
ags_list_store_update (GListStore *store, GPtrArray *wanted)
{
  guint n_items = g_list_model_get_n_items (G_LIST_MODEL (store));
  g_autofree guint *targets = find_targets (G_LIST_MODEL (store), n_items, wanted);
  g_autofree guint *before = g_new (guint, n_items + 1);
  g_autofree gboolean *stays = g_new0 (gboolean, wanted->len + 1);
  guint staying = find_staying (targets, n_items, before);

  /* Everything is taken out before anything is put in, so that no item is ever there twice. */
  for (guint end = n_items;; end = staying, staying = before[staying])
    {
      guint start = staying != NONE ? staying + 1 : 0;

      if (start < end)
        g_list_store_splice (store, start, end - start, NULL, 0);
      if (staying == NONE)
        break;
      stays[targets[staying]] = TRUE;
    }

  for (guint start = 0, end = 0; end <= wanted->len; end++)
    if (end == wanted->len || stays[end])
      {
        if (start < end)
          g_list_store_splice (store, start, 0, wanted->pdata + start, end - start);
        start = end + 1;
      }
}
