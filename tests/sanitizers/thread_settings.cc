// Linked into gyre when it is built with ThreadSanitizer. These settings are not in the
// environment, because tests start children with none.

#include <sched.h>

#ifndef GYRE_REPORTS
#define GYRE_REPORTS "reports"
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// A report goes to a file, and leaves the exit status alone, so the test goes on to find more.
const char* __tsan_default_options() {
  return "log_path='" GYRE_REPORTS
         "/thread':exitcode=0:second_deadlock_stack=1:allocator_may_return_null=1";
}

// V8's library is not instrumented, so the sanitizer sees its calls of malloc() and memcpy() but
// not its locks. This ignores those calls alone: gyre's code is still checked when V8 calls it.
//
// Nor does it see libuv close a file or its epoll set, which is a raw system call. So when another
// thread is given the same number by a call that it does not see either, it takes the two for one.
const char* __tsan_default_suppressions() {
  return "called_from_lib:libnode.so\n"
         "race:uv__open_cloexec\n"
         "race:gyre::io::Loop::Source::~Source\n";
}

// The sanitizer takes every clone() for a fork, and breaks if the child shares its memory. With a
// copy, a program that cannot be started shows as a child that failed, and not as an errno.
int __real_clone(int (*run)(void*), void* stack, int flags, void* argument, int* pidfd);
int __wrap_clone(int (*run)(void*), void* stack, int flags, void* argument, int* pidfd) {
  return __real_clone(run, stack, flags & ~CLONE_VM, argument, pidfd);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
