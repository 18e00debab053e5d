#pragma once

#include <string>

#include "base/fd.h"
#include "base/guarded.h"
#include "serve/settings.h"

namespace gyre::serve {

// The reading end of one process's output, which it gives out in whole lines. For any thread.
class OutputSource {
 public:
  // A longer line is given out in pieces.
  static constexpr size_t kLongestLine = size_t{8} << 20;

  // `fd` does not block.
  explicit OutputSource(Fd fd) : fd_(std::move(fd)) {}

  int fd() const { return fd_.get(); }
  // Reads what has come, and returns how many bytes that was.
  size_t read();
  // Removes the whole lines that have been read. At the end of the output, that is everything.
  std::string take_lines();
  // Lets take_lines() give out an unfinished line, if nothing has come for `silence`.
  void release_unfinished(Millis silence = 0);
  bool has_unfinished() { return !state_.lock()->unsent.empty(); }
  // Every writer has closed its end, and all has been taken.
  bool is_spent();
  // The last lines that were read, up to 3,000 bytes.
  std::string last_lines();

 private:
  struct State {
    std::string unsent;
    size_t complete = 0;  // How much of that may be taken.
    std::string tail;
    Millis last_read = 0;
    bool has_ended = false;
  };

  const Fd fd_;
  Guarded<State> state_;
};

}  // namespace gyre::serve
