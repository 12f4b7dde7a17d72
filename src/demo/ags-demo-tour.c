/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-tour.h"

#include "demo/ags-demo-resource.h"

#define FAULTY_CODE "{minutes}:{seconds}"
#define FIXED_CODE "{minutes}:{seconds:02}"
#define TESTS_PASSED "\nOK"

typedef struct
{
  GString *script;
  GPtrArray *results;
  guint n_calls;
} Tour;

/* Returns the result of the scene's last tool call, or "" while that is yet to come. */
static const char *
add_scene (Tour *tour, const char *scene, guint n_calls)
{
  g_autofree char *name = g_strdup_printf ("scripts/tour-%s.txt", scene);

  g_string_append (tour->script, ags_demo_resource_get_text (name));
  tour->n_calls += n_calls;

  if (n_calls == 0 || tour->n_calls > tour->results->len)
    return "";

  return g_ptr_array_index (tour->results, tour->n_calls - 1);
}

static gboolean
contains (gconstpointer text, gconstpointer part)
{
  return strstr (text, part) != NULL;
}

static gboolean
edit_was_applied (const char *result)
{
  return g_str_has_prefix (result, "Edit applied") || g_str_has_prefix (result, "Edited ")
         || contains (result, "has been updated");
}

/* Returns the name of the closing scene. */
static const char *
add_work (Tour *tour, gboolean resumed)
{
  const char *source = add_scene (tour, resumed ? "resume" : "opening", 1);

  if (contains (source, FIXED_CODE))
    add_scene (tour, "fixed-before", 0);
  else if (!contains (source, FAULTY_CODE))
    return "no-project";
  else if (!edit_was_applied (add_scene (tour, "fix", 2)))
    return "rejected";

  return contains (add_scene (tour, "test", 2), TESTS_PASSED) ? "summary" : "untested";
}

char *
ags_demo_tour_get_script (const AgsDemoRequest *request)
{
  Tour tour = { g_string_new ("[[pace 25]]"), request->results };
  GPtrArray *earlier = request->earlier_results;

  if (g_ptr_array_find_with_equal_func (earlier, TESTS_PASSED, contains, NULL))
    add_scene (&tour, "afterword", 0);
  else
    add_scene (&tour, add_work (&tour, earlier->len > 0), 0);

  return g_string_free (tour.script, FALSE);
}

const char *
ags_demo_tour_get_title (void)
{
  return "Fix the tea timer’s display";
}
