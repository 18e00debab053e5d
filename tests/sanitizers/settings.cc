// Linked into gyre when it is built with sanitizers. These settings are not in the environment,
// because tests start children with none.

#include <sanitizer/lsan_interface.h>

#ifndef GYRE_REPORTS
#define GYRE_REPORTS "reports"
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// A huge allocation fails as it would with malloc. The search for leaks is slow, so it is asked
// for.
const char* __asan_default_options() {
  return "log_path='" GYRE_REPORTS
         "/address':detect_leaks=0:detect_stack_use_after_return=0:allocator_may_return_null=1:"
         "max_allocation_size_mb=1024:quarantine_size_mb=64:malloc_context_size=12";
}

const char* __ubsan_default_options() {
  return "log_path='" GYRE_REPORTS "/undefined':print_stacktrace=1";
}

// gyre ends without running exit handlers, where LeakSanitizer would do its search.
[[noreturn]] void __real__Exit(int status);
[[noreturn]] void __wrap__Exit(int status) {
  __lsan_do_leak_check();
  __real__Exit(status);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
