// Linked into gyre when it is built with ThreadSanitizer. These settings are not in the
// environment, because tests start children with none.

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
const char* __tsan_default_suppressions() { return "called_from_lib:libnode.so\n"; }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
