#pragma once

#include <pthread.h>

#include <atomic>

#include "base/check.h"

namespace gyre {

// A member for an object whose functions belong to one thread. Each of them calls check(). The
// first call settles which thread that is, and a call from any other aborts the process. Only
// builds with a sanitizer check: elsewhere the call compiles to nothing.
class ThreadAffinity {
 public:
  void check() const {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    // Relaxed, or the check would order the threads and so hide races from ThreadSanitizer.
    pthread_t owner{};
    const bool is_on_its_own_thread =
        owner_.compare_exchange_strong(owner, pthread_self(), std::memory_order_relaxed) ||
        pthread_equal(owner, pthread_self());
    GYRE_CHECK(is_on_its_own_thread);
#endif
  }

 private:
  [[maybe_unused]] mutable std::atomic<pthread_t> owner_{};
};

}  // namespace gyre
