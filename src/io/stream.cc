#include "io/stream.h"

#include <array>
#include <cerrno>

namespace gyre::io {

int Stream::write(std::span<const SharedBytes> chunks) {
  const size_t size = total_size(chunks);
  if (hold(chunks, size)) return 0;
  leave_run();
  if (write_status_ < 0) return write_status_;
  if (blocked_ || !queue_.empty() || chunks.size() > kMaxChunks) {
    for (const SharedBytes& chunk : chunks) queue_.push(chunk);
    return blocked_ ? 0 : flush();
  }
  if (size == 0) return 0;

  const ssize_t result = transmit(chunks);
  if (result < 0) return fail_writes(result);
  size_t sent = result;
  bytes_sent_ += sent;
  if (sent == size) return 0;
  blocked_ = true;
  for (const SharedBytes& chunk : chunks) {
    const size_t skipped = std::min(sent, chunk.bytes.size());
    sent -= skipped;
    queue_.push({chunk.bytes.subspan(skipped), chunk.owner});
  }
  return 0;
}

bool Stream::hold(std::span<const SharedBytes> chunks, size_t size) {
  SendList& list = loop_.send_list();
  const size_t total = queue_.size() + size;
  if (!list.holding() || blocked_ || write_status_ < 0) return false;
  if (total == 0 || total > SendList::kMostBytes || !queue_.is_one_copy()) return false;
  const int fd = socket_for_run();
  return fd >= 0 && list.hold(*this, fd, chunks);
}

void Stream::finish_held(ssize_t result) {
  place_in_run_.reset();
  if (result < 0) {
    fail_writes(result);
  } else {
    advance(result);
    if (queue_.empty() || flush() == 0) return;
  }
  // The writer was told 0, so the listener has to hear of the failure.
  drain_awaited_ = true;
  report_soon();
}

void Stream::cork(std::span<const SharedBytes> chunks) {
  leave_run();
  for (const SharedBytes& chunk : chunks) queue_.push(chunk);
}

int Stream::shutdown() {
  leave_run();
  shutdown_pending_ = true;
  return blocked_ ? 0 : flush();
}

int Stream::confirm() {
  leave_run();
  return write_status_;
}

void Stream::advance(size_t sent) {
  queue_.pop(sent);
  bytes_sent_ += sent;
}

int Stream::flush() {
  leave_run();
  if (write_status_ < 0) return fail_writes(write_status_);
  blocked_ = true;
  while (!queue_.empty()) {
    std::array<SharedBytes, kMaxChunks> room;
    const auto chunks = queue_.front(room);
    const ssize_t sent = transmit(chunks);
    if (sent < 0) return fail_writes(sent);
    const bool is_short = std::cmp_less(sent, total_size(chunks));
    advance(sent);
    if (is_short) return 0;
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

int Stream::fail_writes(int status) {
  write_status_ = status;
  queue_.pop(queue_.size());
  blocked_ = shutdown_pending_ = false;
  on_queue_empty();
  return status;
}

}  // namespace gyre::io
