#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>

namespace gyre::serve {

// Starts a thread that leaves signals to the others.
std::jthread start_thread(const char* name, auto run) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::jthread thread(std::move(run));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_setname_np(thread.native_handle(), name);
  return thread;
}

}  // namespace gyre::serve
