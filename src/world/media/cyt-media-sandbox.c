#include "world/media/cyt-media-sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <unistd.h>

#define CHANGING_FLAGS (O_ACCMODE | O_CREAT | O_TRUNC)

/* By name, since each architecture has only some of them. */
static const char harmless_calls[] =
  "brk madvise mmap mmap2 mprotect mremap munmap "
  "close eventfd2 pipe2 poll ppoll ppoll_time64 pread64 read readv write writev lseek _llseek "
  "access faccessat faccessat2 fstat fstat64 fstatat64 newfstatat stat stat64 statx getdents64 readlink readlinkat "
  "exit exit_group futex futex_time64 rseq sched_getaffinity sched_yield set_robust_list "
  "alarm restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn setitimer sigaltstack sigreturn "
  "clock_gettime clock_gettime64 clock_nanosleep clock_nanosleep_time64 gettimeofday nanosleep "
  "getegid getegid32 geteuid geteuid32 getgid getgid32 getpid getrandom gettid getuid getuid32 sysinfo uname";

static gboolean
allow_if (scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition)
{
  return seccomp_rule_add (filter, SCMP_ACT_ALLOW, call, 1, condition) == 0;
}

gboolean
cyt_media_enter_sandbox (void)
{
  g_auto (GStrv) names = g_strsplit (harmless_calls, " ", -1);
  scmp_filter_ctx filter = seccomp_init (SCMP_ACT_ERRNO (EPERM));
  gboolean entered = filter != NULL;

  for (char **name = names; entered && *name != NULL; name++)
    entered =
      seccomp_rule_add (filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name (*name), 0) == 0;

  entered =
    entered
    && allow_if (filter, SCMP_SYS (openat), SCMP_A2 (SCMP_CMP_MASKED_EQ, CHANGING_FLAGS, O_RDONLY))
    && allow_if (filter, SCMP_SYS (fcntl), SCMP_A1 (SCMP_CMP_LE, F_SETFL))
    && allow_if (filter, SCMP_SYS (fcntl64), SCMP_A1 (SCMP_CMP_LE, F_SETFL))
    && allow_if (filter, SCMP_SYS (socketpair), SCMP_A0 (SCMP_CMP_EQ, AF_UNIX))
    && allow_if (filter, SCMP_SYS (tgkill), SCMP_A0 (SCMP_CMP_EQ, getpid ()))
    && allow_if (filter, SCMP_SYS (clone), SCMP_A0 (SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    /* A filter cannot see clone3()'s flags. This answer has the C library use clone(). */
    && seccomp_rule_add (filter, SCMP_ACT_ERRNO (ENOSYS), SCMP_SYS (clone3), 0) == 0
    && seccomp_attr_set (filter, SCMP_FLTATR_CTL_TSYNC, TRUE) == 0 && seccomp_load (filter) == 0;
  seccomp_release (filter);
  return entered;
}
