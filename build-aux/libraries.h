/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the checks precompile: reading these is most of the work of compiling a file of ours. */

/* Each of clang-tidy's checks would walk five function bodies for every type of theirs, and none
 * looks into a cleanup function. */
#if defined(__clang_analyzer__) && __has_include(<glib.h>)
#include <glib.h>
#pragma push_macro("_GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS")
#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                  \
  typedef Type *Type##_autoptr;                                                                    \
  typedef GList *Type##_listautoptr;                                                               \
  typedef GSList *Type##_slistautoptr;                                                             \
  void glib_autoptr_clear_##Type (Type *), glib_autoptr_cleanup_##Type (Type **),                  \
      glib_listautoptr_cleanup_##Type (GList **), glib_slistautoptr_cleanup_##Type (GSList **);
#endif

#if __has_include(<gio/gio.h>)
#include <gio/gio.h>
#endif
#if __has_include(<json-glib/json-glib.h>)
#include <json-glib/json-glib.h>
#endif
#if __has_include(<libsoup/soup.h>)
#include <libsoup/soup.h>
#endif
#if __has_include(<adwaita.h>)
#include <adwaita.h>
#endif

#if defined(__clang_analyzer__) && __has_include(<glib.h>)
#pragma pop_macro("_GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS")
#endif
