#include "job/child.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

int child_input(Slice bytes, Problems *problems)
{
    const int fd = memfd_create("rowstack", MFD_CLOEXEC);
    if (fd >= 0 && pwrite(fd, bytes.data, bytes.size, 0) == (ssize_t)bytes.size)
        return fd;
    problems_fail_errno(problems, NULL, "make a temporary file");
    if (fd >= 0)
        close(fd);
    return -1;
}

static void leave_session(gpointer data G_GNUC_UNUSED)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
}

bool child_detach(const char *const *command, const char *folder, char **environment, const GArray *fds,
                  Problems *problems)
{
    g_autofree int *places = g_new(int, fds->len);
    for (guint i = 0; i < fds->len; i++)
        places[i] = CHILD_FIRST_FD + (int)i;
    g_autoptr(GError) error = NULL;
    return g_spawn_async_with_pipes_and_fds(folder, command, (const char *const *)environment,
                                            G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, leave_session,
                                            NULL, -1, -1, -1, &g_array_index(fds, int, 0), places, fds->len, NULL, NULL,
                                            NULL, NULL, &error) ||
           problems_fail(problems, NULL, "cannot start the job: %s", error->message);
}
