#include "runtime/script/run_limit.h"

#include <poll.h>
#include <sys/eventfd.h>

#include "io/error.h"
#include "io/files/call.h"

namespace gyre::runtime {
namespace {

// The eventfd of the limit that SIGINT wakes.
std::atomic<int> interrupt_target = -1;

void on_sigint(int) {
  const int saved = errno;
  ::eventfd_write(interrupt_target, 1);
  errno = saved;
}

}  // namespace

thread_local RunLimit* RunLimit::innermost_ = nullptr;

Result<std::unique_ptr<RunLimit>> RunLimit::start(v8::Isolate* isolate,
                                                  std::optional<uint32_t> timeout_ms,
                                                  bool on_interrupt) {
  std::unique_ptr<RunLimit> dog(new RunLimit);
  dog->wake_ = Fd(::eventfd(0, EFD_CLOEXEC));
  if (!dog->wake_) return io::system_error(errno, "eventfd");
  try {
    dog->thread_ = std::thread(&RunLimit::watch, dog.get(), isolate, timeout_ms);
  } catch (const std::system_error& error) {
    return io::system_error(error.code().value(), "pthread_create");
  }
  // Signals are the main thread's business.
  if (on_interrupt && ::gettid() == ::getpid()) {
    dog->displaced_target_ = interrupt_target.exchange(dog->wake_.get());
    struct sigaction action{};
    action.sa_handler = on_sigint;
    ::sigaction(SIGINT, &action, &dog->displaced_action_.emplace());
  }
  return dog;
}

RunLimit::~RunLimit() {
  stop();
  innermost_ = outer_;
}

void RunLimit::watch(v8::Isolate* isolate, std::optional<uint32_t> timeout_ms) {
  // Or a signal would cut the wait short.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  const uint32_t limit = timeout_ms.value_or(0);
  const timespec timeout{.tv_sec = limit / 1000, .tv_nsec = limit % 1000 * 1'000'000L};
  pollfd woken{.fd = wake_.get(), .events = POLLIN};
  // setuid() signals every thread, whatever its mask.
  const int ready = io::files::uninterrupted(
      [&] { return ::ppoll(&woken, 1, timeout_ms ? &timeout : nullptr, nullptr); });
  if (stopped_) return;
  cause_ = ready == 0 ? Cause::kTimeout : Cause::kInterrupt;
  isolate->TerminateExecution();
}

RunLimit::Cause RunLimit::stop() {
  if (!thread_.joinable()) return cause_;
  if (displaced_action_) {
    ::sigaction(SIGINT, &*displaced_action_, nullptr);
    interrupt_target = displaced_target_;
  }
  stopped_ = true;
  ::eventfd_write(wake_.get(), 1);
  thread_.join();
  return cause_;
}

bool RunLimit::outer_fired() const {
  return outer_ && (outer_->cause_ != Cause::kNone || outer_->outer_fired());
}

}  // namespace gyre::runtime
