#pragma once

#include <pthread.h>

#include <csignal>
#include <memory>
#include <thread>

namespace gyre::io {

// Starts a thread that leaves signals to the others.
std::jthread start_thread(const char* name, auto run) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> masked(&before, restore);
  std::jthread thread(std::move(run));

  pthread_setname_np(thread.native_handle(), name);
  return thread;
}

}  // namespace gyre::io
