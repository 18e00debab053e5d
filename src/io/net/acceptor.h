#pragma once

#include <functional>
#include <optional>

#include "base/fd.h"
#include "base/lifetime.h"
#include "io/poller.h"
#include "io/timer.h"

namespace gyre::io {

// Takes connections from a bound socket. They inherit its options, so none needs a call of its own.
class Acceptor final : private Watcher {
 public:
  // Gets a connection, or none and a negative errno. May destroy the acceptor.
  using OnAccept = std::move_only_function<void(Fd connection, int status)>;

  Acceptor(Loop& loop, Fd fd, OnAccept on_accept);
  ~Acceptor() override;

  // Returns 0 or a negative errno.
  int listen(int backlog);
  // While this is off, connections wait in the kernel's queue.
  void set_accepting(bool accepting);
  void set_referenced(bool referenced) { hold_loop(referenced); }
  int fd() const { return fd_.get(); }
  // Removes this file when the acceptor ends.
  void own_file(std::string path) { file_ = std::move(path); }

 private:
  void on_ready(uint32_t events) override;
  void back_off();

  Loop& loop_;
  Fd fd_;
  OnAccept on_accept_;
  std::string file_;
  uint64_t last_round_ = 0;
  bool accepting_ = true;
  Timer retry_;
  Lifetime lifetime_;
};

}  // namespace gyre::io
