#include "io/fd_stream.h"

#include <sys/socket.h>
#include <sys/uio.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "io/descriptors.h"
#include "io/process/stdio.h"

namespace gyre::io {
namespace {

constexpr int kSendFlags = MSG_DONTWAIT | MSG_NOSIGNAL;

}  // namespace

FdStream::FdStream(Loop& loop, Fd fd, Kind kind)
    : Stream(loop), Watcher(loop.poller()), fd_(std::move(fd)), kind_(kind) {}

FdStream::~FdStream() {
  leave_run();
  gate_.reset();
  watch(fd_.get(), 0);
}

// The caller may write to it, or pass it to another process.
int FdStream::fd() const {
  loop().send_list().flush();
  return fd_.get();
}

int FdStream::set_reading(bool reading) {
  reading_ = reading;
  // A listener that pauses has often resumed by the time it returns.
  return passing_on_ && !reading ? 0 : update_interest();
}

void FdStream::set_referenced(bool referenced) {
  referenced_ = referenced;
  update_interest();
}

int FdStream::update_interest() {
  const bool writing = awaits_room_ || connecting_;
  const uint32_t events = (reading_ ? EPOLLIN : 0U) | (writing ? EPOLLOUT : 0U);
  const int status = watch(fd_.get(), events != watched() && taken() ? 0 : events);
  hold_loop(status == 0 && (writing || (reading_ && referenced_)));
  return status;
}

int FdStream::await_connection() {
  connecting_ = true;
  return update_interest();
}

void FdStream::finish_connecting(bool failed) {
  int error = 0;
  socklen_t size = sizeof error;
  if (failed) getsockopt(fd_.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  connecting_ = false;
  const Lifetime::Watch self(lifetime_);
  listener().on_connect(-error);
  // Only now: the listener has usually started reading, and then this costs no call.
  if (!self.ended()) update_interest();
}

void FdStream::attach_descriptor(Fd descriptor) {
  attachments_.push_back({bytes_written(), std::move(descriptor)});
}

ssize_t FdStream::send_chunks(std::span<const SharedBytes> chunks, bool& complete) {
  // A descriptor goes with the first byte of a message, so a message stops short of the next one.
  auto next = attachments_.begin();
  const bool attaches = next != attachments_.end() && next->offset <= bytes_sent();
  if (attaches) ++next;
  const size_t room = next == attachments_.end() ? SIZE_MAX : next->offset - bytes_sent();

  std::array<iovec, kMaxChunks> vectors;
  msghdr message{.msg_iov = vectors.data()};
  size_t size = 0;
  for (const SharedBytes& chunk : chunks) {
    const size_t length = std::min(chunk.bytes.size(), room - size);
    vectors[message.msg_iovlen++] = {const_cast<uint8_t*>(chunk.bytes.data()), length};
    size += length;
  }
  CarriedDescriptors<1> carried;
  if (attaches) carried.attach(message, std::array{attachments_.front().descriptor.get()});

  // The kernel then keeps a short piece, such as a head, for the packet that the next call fills.
  const int flags = kSendFlags | (queued() > size && size < room ? MSG_MORE : 0);
  ssize_t sent = 0;
  if (!is_socket()) {
    sent = writev(fd_.get(), vectors.data(), message.msg_iovlen);
  } else if (chunks.size() == 1 && !attaches) {
    sent = send(fd_.get(), vectors[0].iov_base, size, flags);
  } else {
    sent = sendmsg(fd_.get(), &message, flags);
  }
  if (sent > 0 && attaches) attachments_.pop_front();
  complete = static_cast<size_t>(sent) == size && size < room;
  return sent;
}

ssize_t FdStream::transmit(std::span<const SharedBytes> chunks) {
  if (taken()) return -EPIPE;
  loop().send_list().flush();  // So that writes to different streams keep their order too.
  bool complete = false;
  const ssize_t result = send_chunks(chunks, complete);
  if (result < 0 && errno != EAGAIN && errno != EINTR) return -errno;
  if (const int status = complete ? 0 : await_room()) return status;
  return std::max<ssize_t>(result, 0);
}

int FdStream::socket_for_run() {
  return kind_ == Kind::kConnection && attachments_.empty() && !taken() ? fd_.get() : -1;
}

int FdStream::await_room() {
  awaits_room_ = true;
  return update_interest();
}

// A socket with nothing to wait for, or one that has failed, is ready at once.
void FdStream::report_soon() { await_room(); }

int FdStream::transmit_end() {
  if (!is_socket() || taken()) return 0;
  return ::shutdown(fd_.get(), SHUT_WR) == 0 || errno == ENOTCONN ? 0 : -errno;
}

void FdStream::on_queue_empty() {
  if (std::exchange(awaits_room_, false)) update_interest();
}

void FdStream::flush_blocking() {
  if (drained()) return;
  while (flush() == 0 && !drained() && wait_for_room(fd_.get())) continue;
  report_soon();
}

void FdStream::on_ready(uint32_t events) {
  constexpr uint32_t kBroken = EPOLLERR | EPOLLHUP;
  if (connecting_) return finish_connecting((events & kBroken) != 0);
  const Lifetime::Watch self(lifetime_);
  leave_run();
  if (awaits_room_ && write_status() < 0) return on_writable();
  if (reading_ && (events & (EPOLLIN | kBroken))) read_available();
  if (!self.ended() && awaits_room_ && (events & (EPOLLOUT | kBroken))) on_writable();
}

ssize_t FdStream::receive(MutableBytes into, Fd& descriptor) {
  if (!is_socket()) return read(fd_.get(), into.data(), into.size());
  if (!receives_descriptors_) return recv(fd_.get(), into.data(), into.size(), MSG_DONTWAIT);

  iovec vector{into.data(), into.size()};
  msghdr message{.msg_iov = &vector, .msg_iovlen = 1};
  CarriedDescriptors<1> carried;
  carried.make_room(message);
  const ssize_t count = recvmsg(fd_.get(), &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (count >= 0) carried.take(message, [&](Fd received) { descriptor = std::move(received); });
  return count;
}

void FdStream::end_as_taken() {
  set_reading(false);
  if (!std::exchange(ended_as_taken_, true)) listener().on_end();
}

// The poller is level-triggered, so one read a turn would do. But that keeps a fast sender's window
// shut, and each read then pays for opening it. So a full read is followed by another, for a time
// too short to starve the other peers.
void FdStream::read_available() {
  constexpr uint64_t kTurnNs = 500'000;
  const MutableBytes buffer = loop().read_buffer();
  uint64_t turn_ends = 0;
  while (!taken()) {
    Fd descriptor;
    __builtin_prefetch(&listener());  // It arrives during the system call.
    const ssize_t count = receive(buffer, descriptor);
    if (count <= 0) return end_reading(count == 0 ? 0 : -errno);
    const bool may_have_more = is_socket() && std::cmp_equal(count, buffer.size());
    if (may_have_more && turn_ends == 0) turn_ends = uv_hrtime() + kTurnNs;
    if (!pass_on(buffer.first(count), std::move(descriptor))) return;
    if (!may_have_more || uv_hrtime() > turn_ends || loop().interrupted()) return;
  }
  end_as_taken();
}

bool FdStream::pass_on(Bytes bytes, Fd descriptor) {
  const Lifetime::Watch self(lifetime_);
  passing_on_ = true;
  if (descriptor) listener().on_descriptor(std::move(descriptor));
  if (!self.ended()) deliver(bytes);
  if (self.ended()) return false;
  passing_on_ = false;
  if (!reading_) update_interest();
  return reading_;
}

void FdStream::end_reading(int status) {
  if (status == -EAGAIN || status == -EINTR) return;
  set_reading(false);
  // The kernel reports a reset once. If a write has met it, a read finds only the end.
  if (status == 0 && write_status() == -ECONNRESET) status = -ECONNRESET;
  if (status == 0) {
    listener().on_end();
  } else {
    listener().on_read_error(status);
  }
}

}  // namespace gyre::io
