#include "io/outbox.h"

#include <linux/sockios.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include <cerrno>
#include <system_error>

#include "io/thread.h"
#include "io/write_queue.h"

namespace gyre::io {
namespace {

// The default of net.ipv4.tcp_wmem's minimum: a socket may queue this much even when the kernel is
// short of memory.
constexpr int kSureRoom = 4096;

bool is_tcp(int fd) {
  int protocol = 0;
  socklen_t size = sizeof protocol;
  return getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &size) == 0 && protocol == IPPROTO_TCP;
}

// Returns 0 or a negative errno.
int send_whole(int fd, Bytes bytes) {
  const ssize_t sent = send(fd, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (std::cmp_equal(sent, bytes.size())) return 0;
  if (sent < 0 && errno != EAGAIN) return -errno;
  shutdown(fd, SHUT_RDWR);  // Or the peer would wait for the rest.
  return -ENOBUFS;
}

}  // namespace

// A socket's first write goes by itself, so that one which makes no other is spared the questions.
bool Outbox::Sender::reserve(size_t size) {
  if (size > kSureRoom || kind_ == Kind::kUnused) return false;
  if (kind_ == Kind::kUnknown) kind_ = is_tcp(fd_) ? Kind::kTcp : Kind::kOther;
  if (kind_ != Kind::kTcp) return false;
  if (int queued = 0; size > sure_room_ && !waiting_ && ioctl(fd_, SIOCOUTQ, &queued) == 0)
    sure_room_ = std::max(kSureRoom - queued, 0);
  if (size > sure_room_) return false;
  sure_room_ -= size;
  return true;
}

Outbox& Outbox::of_this_thread() {
  thread_local Outbox outbox;
  return outbox;
}

Outbox::~Outbox() {
  if (courier_.request_stop()) set_alarm(std::chrono::nanoseconds(1));
}

void Outbox::open() {
  open_ = true;
  run_began_ = Clock::now();
}

// A run is timed from the start of its first event, so a slow handler's write leaves at once.
void Outbox::after_event() {
  if (!open_) return;
  const Clock::time_point now = Clock::now();
  if (count_ == 0) {
    run_began_ = now;
  } else if (count_ == entries_.size() || now - run_began_ >= kLongestWait) {
    flush();
    run_began_ = Clock::now();
  }
}

void Outbox::close() {
  open_ = false;
  flush();
}

bool Outbox::take(Sender& sender, std::span<const SharedBytes> chunks) {
  if (open_) {
    const std::scoped_lock lock(mutex_);
    if (count_ == entries_.size()) send_entries();
    if (sender.reserve(total_size(chunks)) && (count_ > 0 || call_courier())) {
      if (count_ == 0 || entries_[count_ - 1].sender != &sender)
        entries_[count_++].sender = &sender;
      for (const SharedBytes& chunk : chunks) entries_[count_ - 1].bytes.append(chunk.bytes);
      sender.waiting_ = true;
      return true;
    }
  }
  step_aside(sender);
  return false;
}

void Outbox::step_aside(Sender& sender) {
  if (sender.kind_ == Sender::Kind::kOther) return;
  flush();
  if (sender.kind_ == Sender::Kind::kUnused) sender.kind_ = Sender::Kind::kUnknown;
  sender.sure_room_ = 0;
}

void Outbox::flush() {
  if (count_ == 0) return;
  const std::scoped_lock lock(mutex_);
  send_entries();
}

void Outbox::send_entries() {
  for (auto& [sender, bytes] : std::span(entries_).first(count_)) {
    if (sender->failure() == 0)
      sender->failure_ = static_cast<int16_t>(send_whole(sender->fd_, bytes.bytes()));
    sender->waiting_ = false;
    bytes.clear();
  }
  count_ = 0;
}

// A loop that gets on keeps putting the alarm off, so the courier sleeps through.
bool Outbox::call_courier() {
  if (!courier_.joinable() && !start_courier()) return false;
  const Clock::time_point now = Clock::now();
  if (alarm_due_ - now < 2 * kLongestWait) {
    set_alarm(kCourierDelay);
    alarm_due_ = now + kCourierDelay;
  }
  return true;
}

bool Outbox::start_courier() {
  alarm_ = Fd(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
  if (!alarm_) return false;
  try {
    courier_ = start_thread("gyre courier", [this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        uint64_t rings = 0;
        std::ignore = read(alarm_.get(), &rings, sizeof rings);
        // Not flush(): take() may be about to count its entry.
        const std::scoped_lock lock(mutex_);
        send_entries();
      }
    });
  } catch (const std::system_error&) {
    return false;
  }
  return true;
}

void Outbox::set_alarm(std::chrono::nanoseconds delay) {
  const itimerspec setting{.it_value = {.tv_nsec = delay.count()}};
  timerfd_settime(alarm_.get(), 0, &setting, nullptr);
}

}  // namespace gyre::io
