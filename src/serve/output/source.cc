#include "serve/output/source.h"

#include <array>
#include <cerrno>

namespace gyre::serve {
namespace {

constexpr size_t kTailSize = 3000;
// All that a pipe holds, but no more, so that one writer cannot keep the others waiting.
constexpr size_t kMostAtOnce = size_t{64} << 10;

std::string_view last_bytes(std::string_view text, size_t count) {
  return text.substr(text.size() - std::min(text.size(), count));
}

}  // namespace

size_t OutputSource::read() {
  const auto state = state_.lock();
  std::array<char, kMostAtOnce> room;
  size_t size = 0;
  while (size < room.size() && !state->has_ended) {
    const ssize_t count = ::read(fd_.get(), room.data() + size, room.size() - size);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) break;
    // A pseudo-terminal ends with EIO.
    state->has_ended = count <= 0;
    size += std::max<ssize_t>(count, 0);
  }
  const std::string_view text(room.data(), size);
  if (const size_t newline = text.rfind('\n'); newline != std::string_view::npos)
    state->complete = state->unsent.size() + newline + 1;
  state->unsent += text;
  if (state->has_ended || state->unsent.size() - state->complete > kLongestLine)
    state->complete = state->unsent.size();

  // With a byte more, which shows whether the first line is whole.
  state->tail += last_bytes(text, kTailSize + 1);
  state->tail.erase(0, state->tail.size() - std::min(state->tail.size(), kTailSize + 1));
  if (size > 0) state->last_read = now();
  return size;
}

std::string OutputSource::take_lines() {
  const auto state = state_.lock();
  const size_t size = std::exchange(state->complete, 0);
  if (size == 0) return {};
  std::string lines = std::move(state->unsent);
  state->unsent = lines.substr(size);
  lines.resize(size);
  return lines;
}

void OutputSource::release_unfinished(Millis silence) {
  const auto state = state_.lock();
  if (now() - state->last_read >= silence) state->complete = state->unsent.size();
}

bool OutputSource::is_spent() {
  const auto state = state_.lock();
  return state->has_ended && state->unsent.empty();
}

std::string OutputSource::last_lines() {
  const auto state = state_.lock();
  std::string_view tail = state->tail;
  while (tail.ends_with('\n')) tail.remove_suffix(1);
  if (state->tail.size() > kTailSize) tail.remove_prefix(tail.find('\n') + 1);
  return std::string(tail);
}

}  // namespace gyre::serve
