/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "renderer/ags-confinement.h"

/* All that the first Landlock knows. What came later is refused as a call. */
#define EVERY_ACCESS ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)

/* By name, as each processor has only some of them. */
static const char harmless_calls[] =
    "read readv pread64 write writev lseek _llseek close fstat fstat64 poll ppoll eventfd2 "
    "brk mmap mmap2 mremap munmap mprotect madvise membarrier "
    "futex futex_time64 set_robust_list rseq sched_yield sched_getaffinity getpid gettid "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigreturn sigaltstack restart_syscall "
    "clock_gettime clock_gettime64 clock_getres gettimeofday nanosleep clock_nanosleep "
    "getrandom sysinfo exit exit_group "
    /* Cairo asks whether a font's file is there. */
    "access faccessat";
/* The C library's fstat () is one of these too. */
static const char *const stat_calls[] = { "newfstatat", "fstatat64", "statx" };

gboolean
ags_confine_files (const char *const *paths)
{
  struct landlock_ruleset_attr handled = { .handled_access_fs = EVERY_ACCESS };
  int ruleset = (int) syscall (SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
  gboolean is_confined;

  if (ruleset < 0)
    return FALSE;

  for (; *paths != NULL; paths++)
    {
      struct landlock_path_beneath_attr rule = { .allowed_access = LANDLOCK_ACCESS_FS_READ_FILE,
                                                 .parent_fd = open (*paths, O_PATH | O_CLOEXEC) };

      if (rule.parent_fd < 0)
        continue;

      syscall (SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
      close (rule.parent_fd);
    }

  is_confined = prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
                && syscall (SYS_landlock_restrict_self, ruleset, 0) == 0;
  close (ruleset);
  return is_confined;
}

static void
allow (scmp_filter_ctx filter, const char *name)
{
  seccomp_rule_add (filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name (name), 0);
}

static void
allow_if (scmp_filter_ctx filter, const char *name, guint argument, guint32 mask, guint32 value)
{
  seccomp_rule_add (filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name (name), 1,
                    SCMP_CMP (argument, SCMP_CMP_MASKED_EQ, mask, value));
}

gboolean
ags_confine_calls (gboolean can_open_files)
{
  /* With this error, the C library goes on from clone3 () to clone (), whose flags can be seen. */
  scmp_filter_ctx filter = seccomp_init (SCMP_ACT_ERRNO (ENOSYS));
  g_auto (GStrv) names = g_strsplit (harmless_calls, " ", -1);
  gboolean is_confined;

  if (filter == NULL)
    return FALSE;

  for (guint i = 0; names[i] != NULL; i++)
    allow (filter, names[i]);
  for (guint i = 0; i < G_N_ELEMENTS (stat_calls); i++)
    allow_if (filter, stat_calls[i], g_str_equal (stat_calls[i], "statx") ? 2 : 3, AT_EMPTY_PATH,
              AT_EMPTY_PATH);

  allow_if (filter, "clone", 0, CLONE_THREAD, CLONE_THREAD);
  /* The garbage collector stops a thread with a signal. */
  allow_if (filter, "tgkill", 0, G_MAXUINT32, getpid ());
  if (can_open_files)
    {
      allow_if (filter, "open", 1, O_ACCMODE | O_CREAT | O_TRUNC | O_PATH, O_RDONLY);
      allow_if (filter, "openat", 2, O_ACCMODE | O_CREAT | O_TRUNC | O_PATH, O_RDONLY);
    }

  is_confined =
      seccomp_attr_set (filter, SCMP_FLTATR_CTL_TSYNC, 1) == 0 && seccomp_load (filter) == 0;
  seccomp_release (filter);
  return is_confined;
}
