// Linked into gyre when it is built with ThreadSanitizer. These settings are not in the
// environment, because tests start children with none.

#include <dlfcn.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <v8-initialization.h>

#include <cstdarg>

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

// These libraries are not instrumented, and guard their state with atomics and locks of their own.
// The sanitizer sees their calls of malloc() and memcpy(), but not those guards. This ignores those
// calls alone: gyre's code is still checked when one of them calls it.
const char* __tsan_default_suppressions() {
  return "called_from_lib:libnode.so\n"
         "called_from_lib:absl_raw_hash_set.so\n"
         "called_from_lib:libicuuc.so\n"
         "called_from_lib:libicui18n.so\n"
         "called_from_lib:libc.so\n";
}

// V8 would give a worker a copy of its built-in functions, which lies outside of that library.
[[gnu::constructor]] static void keep_builtins_in_library() {
  v8::V8::SetFlagsFromString("--no-short-builtin-calls");
}

// libuv closes descriptors through syscall(), which the sanitizer does not watch. It would take the
// next descriptor with the same number for the old one.
long syscall(long number, ...) noexcept {
  long arguments[6];
  va_list list;
  va_start(list, number);
  for (long& argument : arguments) argument = va_arg(list, long);
  va_end(list);
  const auto [a, b, c, d, e, f] = arguments;
  if (number == SYS_close) return close(static_cast<int>(a));
  static const auto real = reinterpret_cast<decltype(&syscall)>(dlsym(RTLD_NEXT, "syscall"));
  return real(number, a, b, c, d, e, f);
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
