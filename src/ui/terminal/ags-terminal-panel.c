/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/terminal/ags-terminal-panel.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "markdown/ags-fence.h"
#include "sync/conversation/ags-workplace.h"
#include "ui/terminal/ags-terminal.h"

typedef struct
{
  AgsTerminal *terminal;
  char *title;
  gboolean has_ended;
} Tab;

/* What a session has. The last of its tabs is the one that is shown. */
typedef struct
{
  GArray *tabs;
  gboolean is_open;
} Desk;

struct _AgsTerminalPanel
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkWidget *restart_button;
  AdwBin *place;

  AgsConversation *conversation;
  GHashTable *desks; /* by AgsSession */
};

G_DEFINE_FINAL_TYPE (AgsTerminalPanel, ags_terminal_panel, GTK_TYPE_BOX)

static void
clear_tab (gpointer data)
{
  g_object_unref (((Tab *) data)->terminal);
  g_free (((Tab *) data)->title);
}

static void
free_desk (gpointer data)
{
  g_array_unref (((Desk *) data)->tabs);
  g_free (data);
}

static Desk *
get_desk (AgsTerminalPanel *self)
{
  return self->conversation != NULL
             ? g_hash_table_lookup (self->desks, ags_conversation_get_session (self->conversation))
             : NULL;
}

static Tab *
get_tab (Desk *desk)
{
  return desk != NULL && desk->tabs->len > 0 ? &g_array_index (desk->tabs, Tab, desk->tabs->len - 1)
                                             : NULL;
}

static gboolean
has_focus (AgsTerminalPanel *self)
{
  return (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static void
update (AgsTerminalPanel *self)
{
  Tab *tab = get_tab (get_desk (self));
  gboolean is_open = tab != NULL && get_desk (self)->is_open;
  gboolean has_selection = FALSE;

  if (has_focus (self)
      && (!is_open || adw_bin_get_child (self->place) != GTK_WIDGET (tab->terminal)))
    gtk_widget_activate_action (GTK_WIDGET (self), "chat.focus-composer", NULL);

  adw_bin_set_child (self->place, tab != NULL ? GTK_WIDGET (tab->terminal) : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), is_open);
  if (tab == NULL)
    return;

  g_object_get (tab->terminal, "has-selection", &has_selection, NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "terminal.quote", has_selection);
  gtk_label_set_label (self->title, !tab->has_ended ? tab->title
                                    : ags_terminal_is_cut_off (tab->terminal)
                                        ? _ ("The connection was lost")
                                        : _ ("The program has ended"));
  gtk_widget_set_visible (self->restart_button, tab->has_ended);
}

/* After a failure, its last words stay to be read. */
static void
ended_cb (AgsTerminalPanel *self, gboolean went_well, AgsTerminal *ended)
{
  g_autoptr (AgsTerminal) terminal = g_object_ref (ended);
  g_autoptr (GList) desks = g_hash_table_get_values (self->desks);

  for (GList *link = desks; link != NULL; link = link->next)
    for (guint i = 0; i < ((Desk *) link->data)->tabs->len; i++)
      {
        GArray *tabs = ((Desk *) link->data)->tabs;

        if (g_array_index (tabs, Tab, i).terminal != terminal)
          continue;
        g_array_index (tabs, Tab, i).has_ended = TRUE;
        if (went_well)
          g_array_remove_index (tabs, i);
      }
  update (self);
}

static void
report (AgsTerminalPanel *self, const GError *error)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.show-toast", "s", error->message);
}

static AgsTerminal *
add_tab (AgsTerminalPanel *self, const char *title)
{
  g_autoptr (GError) error = NULL;
  AgsTerminal *terminal = ags_terminal_new (&error);

  if (terminal == NULL)
    {
      report (self, error);
      return NULL;
    }

  if (get_desk (self) == NULL)
    {
      Desk desk = { g_array_new (FALSE, FALSE, sizeof (Tab)) };

      g_array_set_clear_func (desk.tabs, clear_tab);
      g_hash_table_insert (self->desks,
                           g_object_ref (ags_conversation_get_session (self->conversation)),
                           g_memdup2 (&desk, sizeof desk));
    }
  g_array_append_vals (get_desk (self)->tabs,
                       &(Tab){ g_object_ref_sink (terminal), g_strdup (title) }, 1);
  get_desk (self)->is_open = TRUE;
  AGS_WATCH (self, terminal, "ended", ended_cb);
  AGS_WATCH (self, terminal, "notify::has-selection", update);

  update (self);
  gtk_widget_grab_focus (GTK_WIDGET (terminal));
  return terminal;
}

/* @host may be NULL. */
static char *
dup_title (AgsHost *host)
{
  const char *machine = host != NULL ? ags_host_get_name (host) : NULL;

  /* Translators: %s is the name of a machine. */
  return machine != NULL ? g_strdup_printf (_ ("Terminal on %s"), machine)
                         : g_strdup (_ ("Terminal"));
}

static void
start_shell (gpointer data)
{
  g_autoptr (AgsTerminalPanel) self = g_object_ref (data);
  g_autoptr (AgsConversation) conversation = g_object_ref (self->conversation);
  AgsWorkplace *workplace = ags_conversation_get_workplace (conversation);
  g_autofree char *title = dup_title (ags_workplace_get_host (workplace));
  g_autoptr (AgsTerminal) terminal = NULL;
  g_autoptr (AgsRemoteShell) shell = NULL;
  g_autoptr (GError) error = NULL;

  if (!g_set_object (&terminal, add_tab (self, title)))
    return;

  if (ags_workplace_get_host (workplace) == NULL)
    ags_workplace_locate (workplace);
  if (ags_workplace_get_host (workplace) != NULL)
    ags_terminal_run (terminal, ags_workplace_get_host (workplace),
                      ags_session_get_record (ags_conversation_get_session (conversation))->folder,
                      NULL);
  else if ((shell = ags_workplace_run_shell (workplace, &error)) != NULL)
    ags_terminal_attach (terminal, shell);
  else if (self->desks != NULL)
    {
      report (self, error);
      ended_cb (self, TRUE, terminal);
    }
}

static void
restart_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AgsTerminalPanel *self = AGS_TERMINAL_PANEL (widget);

  ended_cb (self, TRUE, get_tab (get_desk (self))->terminal);
  ags_terminal_panel_toggle (self);
}

static void
quote_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *text =
      ags_terminal_dup_selection (get_tab (get_desk (AGS_TERMINAL_PANEL (widget)))->terminal);
  g_autoptr (GString) quote = g_string_new (NULL);

  if (text != NULL && strlen (text) > AGS_MAX_QUOTE_BYTES)
    gtk_widget_activate_action (widget, "win.show-toast", "s",
                                _ ("That is too much to quote. Select less."));
  else if (text != NULL)
    {
      ags_append_code_block (quote, "", g_strchomp (text));
      gtk_widget_activate_action (widget, "chat.quote", "s", quote->str);
    }
}

static void
hide_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ags_terminal_panel_hide (AGS_TERMINAL_PANEL (widget));
}

static void
ags_terminal_panel_dispose (GObject *object)
{
  AgsTerminalPanel *self = AGS_TERMINAL_PANEL (object);

  g_clear_object (&self->conversation);
  gtk_widget_dispose_template (GTK_WIDGET (self), AGS_TYPE_TERMINAL_PANEL);
  g_clear_pointer (&self->desks, g_hash_table_unref);

  G_OBJECT_CLASS (ags_terminal_panel_parent_class)->dispose (object);
}

static void
ags_terminal_panel_class_init (AgsTerminalPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_terminal_panel_dispose;

  gtk_widget_class_install_action (widget_class, "terminal.hide", NULL, hide_action);
  gtk_widget_class_install_action (widget_class, "terminal.quote", NULL, quote_action);
  gtk_widget_class_install_action (widget_class, "terminal.restart", NULL, restart_action);

  gtk_widget_class_set_css_name (widget_class, "terminalpanel");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/terminal/ags-terminal-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsTerminalPanel, title);
  gtk_widget_class_bind_template_child (widget_class, AgsTerminalPanel, restart_button);
  gtk_widget_class_bind_template_child (widget_class, AgsTerminalPanel, place);
}

static void
ags_terminal_panel_init (AgsTerminalPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  self->desks = g_hash_table_new_full (NULL, NULL, g_object_unref, free_desk);
}

gboolean
ags_conversation_has_terminal (AgsConversation *conversation)
{
  return ags_session_takes_prompts (ags_conversation_get_session (conversation))
         && (ags_workplace_get_host (ags_conversation_get_workplace (conversation)) != NULL
             || ags_conversation_offers (conversation, AGS_CAN_RUN_SHELLS));
}

void
ags_terminal_panel_set_conversation (AgsTerminalPanel *self, AgsConversation *conversation)
{
  g_set_object (&self->conversation, conversation);
  update (self);
}

void
ags_terminal_panel_toggle (AgsTerminalPanel *self)
{
  Tab *tab = get_tab (get_desk (self));

  if (tab == NULL)
    ags_fiber_start (NULL, start_shell, self);
  else if (get_desk (self)->is_open && has_focus (self))
    ags_terminal_panel_hide (self);
  else
    {
      get_desk (self)->is_open = TRUE;
      update (self);
      gtk_widget_grab_focus (GTK_WIDGET (tab->terminal));
    }
}

void
ags_terminal_panel_hide (AgsTerminalPanel *self)
{
  if (get_desk (self) != NULL)
    get_desk (self)->is_open = FALSE;
  update (self);
}

GObject *
ags_terminal_panel_run (AgsTerminalPanel *self, const char *title, const char *command)
{
  AgsTerminal *terminal = add_tab (self, title);

  if (terminal != NULL)
    ags_terminal_run (terminal,
                      ags_workplace_get_host (ags_conversation_get_workplace (self->conversation)),
                      NULL, command);
  return G_OBJECT (terminal);
}
