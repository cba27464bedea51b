// SPDX-License-Identifier: MIT
/*
 * The application may cancel a thread that is inside Halter, which would leave its locks held. So no
 * call of Halter's is a cancellation point: the library is linked so that each such function of the
 * C library is called through its wrapper here. build.mk reads their names from this file.
 */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists */
#define SHIELD(name, type, parameters, ...)                             \
	type real_##name parameters __asm__("__real_" #name);           \
	type shielded_##name parameters __asm__("__wrap_" #name);       \
	type shielded_##name parameters                                 \
	{                                                               \
		type result;                                            \
		int state;                                              \
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state); \
		result = real_##name(__VA_ARGS__);                      \
		pthread_setcancelstate(state, NULL);                    \
		return result;                                          \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
SHIELD(accept4, int, (int fd, struct sockaddr *from, socklen_t *size, int flags),
       fd, from, size, flags)
SHIELD(close, int, (int fd), fd)
SHIELD(connect, int, (int fd, const struct sockaddr *to, socklen_t size), fd, to, size)
SHIELD(eventfd_write, int, (int fd, eventfd_t value), fd, value)
SHIELD(fclose, int, (FILE *file), file)
SHIELD(fgets, char *, (char *line, int size, FILE *file), line, size, file)
SHIELD(fopen, FILE *, (const char *path, const char *mode), path, mode)
SHIELD(getrandom, ssize_t, (void *to, size_t size, unsigned int flags), to, size, flags)
SHIELD(mkostemp, int, (char *path, int flags), path, flags)
SHIELD(nanosleep, int, (const struct timespec *time, struct timespec *left), time, left)
SHIELD(open, int, (const char *path, int flags, mode_t mode), path, flags, mode)
SHIELD(poll, int, (struct pollfd *fds, nfds_t count, int ms), fds, count, ms)
SHIELD(pread, ssize_t, (int fd, void *to, size_t size, off_t at), fd, to, size, at)
SHIELD(pthread_cond_wait, int, (pthread_cond_t *cond, pthread_mutex_t *lock), cond, lock)
SHIELD(pthread_join, int, (pthread_t thread, void **value), thread, value)
SHIELD(recv, ssize_t, (int fd, void *to, size_t size, int flags), fd, to, size, flags)
SHIELD(recvmsg, ssize_t, (int fd, struct msghdr *message, int flags), fd, message, flags)
SHIELD(send, ssize_t, (int fd, const void *data, size_t size, int flags), fd, data, size, flags)
SHIELD(sendmsg, ssize_t, (int fd, const struct msghdr *message, int flags), fd, message, flags)
SHIELD(sigtimedwait, int, (const sigset_t *set, siginfo_t *info, const struct timespec *time),
       set, info, time)
SHIELD(usleep, int, (useconds_t us), us)
SHIELD(write, ssize_t, (int fd, const void *data, size_t size), fd, data, size)
/* clang-format on */
