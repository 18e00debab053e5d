#include "serve/output/destination.h"

#include <algorithm>
#include <cerrno>
#include <condition_variable>

#include "base/guarded.h"
#include "io/process/stdio.h"
#include "io/thread.h"
#include "serve/log.h"

namespace gyre::serve {
namespace {

// A reader that takes nothing for this long has stalled.
constexpr Millis kStalled = 1000;
// Writes are no larger than this, so that a slow reader's progress can be seen.
constexpr size_t kWriteSize = size_t{16} << 10;

// It ends with a line if it can, since other programs may write to the same place.
std::string_view first_piece(std::string_view text) {
  const size_t newline = text.substr(0, kWriteSize).rfind('\n');
  return text.substr(0, newline == std::string_view::npos ? kWriteSize : newline + 1);
}

}  // namespace

class Destination::Shared {
 public:
  Shared(Fd fd, Backlog::Limits limits) : fd_(std::move(fd)), state_(State{Backlog(limits)}) {}

  void add(std::string_view lines) {
    auto state = state_.lock();
    if (state->is_idle()) state->last_progress = now();
    if (!wait_while_reading(state, kStalled, [&] { return state->backlog.push(lines); }))
      state->dropped += std::ranges::count(lines, '\n');
    changed_.notify_all();
  }

  // Returns whether all was written.
  bool close(Millis patience) {
    auto state = state_.lock();
    state->is_closing = true;
    changed_.notify_all();
    return wait_while_reading(state, patience, [&] { return state->is_idle(); });
  }

  void run() {
    while (const std::optional<std::string> chunk = next_chunk()) {
      for (std::string_view rest = *chunk; !rest.empty();) {
        const std::string_view piece = first_piece(rest);
        rest.remove_prefix(piece.size());
        write_piece(piece, rest.empty());
      }
    }
  }

  void report_dropped() {
    const uint64_t count = std::exchange(state_.lock()->dropped, 0);
    if (count == 0) return;
    log(std::to_string(count) + " lines of output were dropped, because they could not be written",
        {"output-dropped"});
  }

 private:
  struct State {
    bool is_idle() const { return backlog.empty() && !is_writing; }

    Backlog backlog;
    bool is_writing = false;
    bool is_closing = false;
    Millis last_progress = 0;
    uint64_t dropped = 0;  // Lines.
  };

  bool wait_while_reading(Guarded<State>::Locked& state, Millis patience, auto is_done) {
    while (!is_done()) {
      const Millis seen = state->last_progress;
      const Millis left = seen + patience - now();
      if (left <= 0) return false;
      state.wait_for(changed_, std::chrono::milliseconds(left),
                     [&] { return state->last_progress != seen || state->is_idle(); });
    }
    return true;
  }

  std::optional<std::string> next_chunk() {
    auto state = state_.lock();
    state->is_writing = false;
    changed_.notify_all();
    state.wait(changed_, [&] { return !state->backlog.empty() || state->is_closing; });
    if (state->backlog.empty()) return std::nullopt;
    state->is_writing = true;
    return state->backlog.pop();
  }

  void write_piece(std::string_view piece, bool ends_chunk) {
    const int status = io::write_fully(fd_.get(), as_bytes(piece));
    bool has_caught_up = false;
    {
      const auto state = state_.lock();
      state->last_progress = now();
      // A reader that has left, as `head` does, misses nothing.
      if (status < 0 && status != -EPIPE) state->dropped += std::ranges::count(piece, '\n');
      has_caught_up = status == 0 && ends_chunk && state->backlog.empty();
    }
    changed_.notify_all();
    if (has_caught_up) report_dropped();
  }

  const Fd fd_;
  Guarded<State> state_;
  std::condition_variable changed_;
};

Destination::Destination(Fd fd, Millis patience_at_end, Backlog::Limits limits)
    : shared_(std::make_shared<Shared>(std::move(fd), limits)),
      patience_at_end_(patience_at_end),
      thread_(io::start_thread("gyre writer", [shared = shared_] { shared->run(); })) {}

Destination::~Destination() {
  if (shared_->close(patience_at_end_)) {
    shared_->report_dropped();
  } else {
    thread_.detach();
    log("the reader of the output has stalled, so the rest of it was dropped", {"output-dropped"});
  }
}

void Destination::write(std::string_view lines) { shared_->add(lines); }

}  // namespace gyre::serve
