#include "io/stream.h"

#include <array>
#include <cerrno>

#include "io/outbox.h"

namespace gyre::io {
namespace {

// Less is cheaper to copy, and then leaves in one call with its framing.
constexpr size_t kLeastSentFromFile = 16 * 1024;

}  // namespace

Stream::~Stream() {
  if (held_) std::erase(loop_.unflushed_, this);
}

int Stream::write(std::span<const SharedBytes> chunks) {
  if (write_status_ < 0) return write_status_;
  const size_t size = total_size(chunks);
  bytes_written_ += size;
  if (blocked_ || !queue_.empty() || chunks.size() > kMaxChunks) {
    for (const SharedBytes& chunk : chunks) queue_.push(chunk);
    return blocked_ ? 0 : flush();
  }
  if (size == 0) return 0;

  const ssize_t result = transmit(chunks);
  if (result < 0) return fail_writes(result);
  size_t sent = result;
  if (sent == size) return 0;
  blocked_ = true;
  for (const SharedBytes& chunk : chunks) {
    const size_t skipped = std::min(sent, chunk.bytes.size());
    sent -= skipped;
    queue_.push({chunk.bytes.subspan(skipped), chunk.owner});
  }
  return 0;
}

int Stream::write_file(Bytes before, files::Slice slice, Bytes after) {
  if (write_status_ < 0) return write_status_;
  if (slice.size < kLeastSentFromFile) {
    ByteBuffer whole(before);
    if (const int status = files::copy_slice(slice, whole)) return fail_writes(status);
    whole.append(after);
    return write(whole.bytes());
  }
  bytes_written_ += before.size() + slice.size + after.size();
  queue_.push(SharedBytes{before});
  if (const int status = queue_.push(slice)) return fail_writes(status);
  queue_.push(SharedBytes{after});
  return blocked_ ? 0 : flush();
}

void Stream::hold(std::span<const SharedBytes> chunks) {
  bytes_written_ += total_size(chunks);
  for (const SharedBytes& chunk : chunks) queue_.push(chunk);
  if (!std::exchange(held_, true)) loop_.unflushed_.push_back(this);
}

int Stream::shutdown() {
  shutdown_pending_ = true;
  return blocked_ ? 0 : flush();
}

std::pair<size_t, ssize_t> Stream::transmit_front() {
  if (const auto slice = queue_.front_file()) return {slice->size, transmit_file(*slice)};
  std::array<SharedBytes, kMaxChunks> room;
  const auto chunks = queue_.front(room);
  return {total_size(chunks), transmit(chunks)};
}

int Stream::flush() {
  if (write_status_ < 0) return fail_writes(write_status_);
  blocked_ = true;
  while (!queue_.empty()) {
    const auto [size, sent] = transmit_front();

    if (sent < 0) return fail_writes(sent);
    queue_.pop(sent);
    if (static_cast<size_t>(sent) < size) return 0;
  }
  if (shutdown_pending_) {
    const int status = transmit_end();
    if (status == -EAGAIN) return 0;
    if (status < 0) return fail_writes(status);
    shutdown_pending_ = false;
  }
  blocked_ = false;
  on_queue_empty();
  return 0;
}

void Stream::on_writable() {
  const int status = flush();
  if ((status < 0 || drained()) && std::exchange(drain_awaited_, false)) {
    listener_->on_drain(status);
  }
}

void Stream::flush_held() {
  held_ = false;
  if (!blocked_) on_writable();
}

int Stream::fail_writes(int status) {
  write_status_ = status;
  queue_.pop(queue_.size());
  blocked_ = shutdown_pending_ = false;
  on_queue_empty();
  return status;
}

}  // namespace gyre::io
