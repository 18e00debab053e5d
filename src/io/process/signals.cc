#include "io/process/signals.h"

#include <semaphore.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "io/process/terminal.h"
#include "io/send_list.h"

namespace gyre::io {
namespace {

constexpr std::array kEndingSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
std::atomic<bool> guards_ending = false;
std::atomic<bool> delays_ending = false;
std::atomic<int> pending_signal = 0;
std::atomic<void (*)()> user_signal_action = nullptr;
sem_t signalled;

void tidy_up_and_end(int number) {
  SendList::send_held();
  restore_terminal();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_ending_signal(int number) {
  if (delays_ending && pending_signal.exchange(number) == 0) {
    sem_post(&signalled);
  } else {
    tidy_up_and_end(number);
  }
}

}  // namespace

void restore_default_action(int number) {
  if (number == SIGPIPE || number == SIGXFSZ) {
    std::signal(number, SIG_IGN);  // The write fails instead.
  } else if (number == SIGUSR1) {
    // Unlike SIG_IGN, children do not inherit this.
    std::signal(number, [](int) {
      if (const auto action = user_signal_action.load()) action();
    });
  } else if (guards_ending && std::ranges::contains(kEndingSignals, number)) {
    std::signal(number, on_ending_signal);
  }
}

void set_user_signal_action(void (*action)()) { user_signal_action = action; }

void guard_ending_signals() {
  if (guards_ending.exchange(true)) return;
  for (const int number : kEndingSignals) {
    struct sigaction current{};
    sigaction(number, nullptr, &current);
    if (current.sa_handler == SIG_DFL) restore_default_action(number);
  }
}

void before_ending_signals(void (*task)()) {
  static std::once_flag once;
  std::call_once(once, [task] {
    sem_init(&signalled, 0, 0);
    std::thread([task] {
      while (sem_wait(&signalled) != 0) continue;
      task();
    }).detach();
    delays_ending = true;
    guard_ending_signals();
  });
}

bool ending_signal_pending() { return pending_signal != 0; }

void end_if_signalled() {
  if (ending_signal_pending()) tidy_up_and_end(pending_signal);
}

SignalListener::SignalListener(Loop& loop, Task on_signal) : on_signal_(std::move(on_signal)) {
  uv_signal_init(loop.uv(), handle_.get());
  handle_.set_referenced(false);
}

SignalListener::~SignalListener() {
  const int number = handle_->signum;
  uv_signal_stop(handle_.get());
  restore_default_action(number);
}

int SignalListener::start(int number) {
  return uv_signal_start(
      handle_.get(),
      [](uv_signal_t* handle, int) { static_cast<SignalListener*>(handle->data)->on_signal_(); },
      number);
}

}  // namespace gyre::io
