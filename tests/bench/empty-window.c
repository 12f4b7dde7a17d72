/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The least that a libadwaita app can be: a header bar, and its argument as a label. */

#include <adwaita.h>

static void
activate_cb (GtkApplication *application, const char *text)
{
  GtkWidget *window = adw_application_window_new (application);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  gtk_box_append (box, adw_header_bar_new ());
  gtk_box_append (box, gtk_label_new (text));
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (window), GTK_WIDGET (box));
  gtk_window_set_default_size (GTK_WINDOW (window), 1040, 740);
  gtk_window_present (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  g_autoptr (AdwApplication) application =
      adw_application_new ("org.example.EmptyWindow", G_APPLICATION_DEFAULT_FLAGS);

  g_signal_connect (application, "activate", G_CALLBACK (activate_cb), argv[argc - 1]);
  return g_application_run (G_APPLICATION (application), 0, NULL);
}
