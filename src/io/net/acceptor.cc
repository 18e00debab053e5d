#include "io/net/acceptor.h"

#include "io/heartbeat.h"
#include "io/net/socket.h"

namespace gyre::io {
namespace {

constexpr int kBurst = 64;
constexpr uint64_t kRetryMs = 50;

bool is_shortage(int error) {
  return error == EMFILE || error == ENFILE || error == ENOBUFS || error == ENOMEM;
}

// accept(2) reports the network errors of a connection that died in the queue.
bool concerns_one_connection(int error) {
  switch (error) {
    case EINTR:
    case ECONNABORTED:
    case EPERM:
    case EPROTO:
    case ENETDOWN:
    case ENETUNREACH:
    case ENONET:
    case ENOPROTOOPT:
    case EHOSTDOWN:
    case EHOSTUNREACH:
    case EOPNOTSUPP:
      return true;
    default:
      return false;
  }
}

}  // namespace

Acceptor::Acceptor(Loop& loop, Fd fd, OnAccept on_accept)
    : Watcher(loop.poller()),
      loop_(loop),
      fd_(std::move(fd)),
      on_accept_(std::move(on_accept)),
      retry_(loop, [this] { set_accepting(accepting_); }) {}

Acceptor::~Acceptor() {
  watch(fd(), 0);
  // While the socket is still open, nobody else can have taken the name.
  if (!file_.empty()) unlink(file_.c_str());
}

int Acceptor::listen(int backlog) {
  if (::listen(fd(), backlog) < 0) return -errno;
  if (const int status = set_nonblocking(fd())) return status;
  hold_loop(true);
  return watch(fd(), EPOLLIN);
}

void Acceptor::set_accepting(bool accepting) {
  accepting_ = accepting;
  if (watch(fd(), accepting ? EPOLLIN : 0U) < 0) back_off();
}

void Acceptor::on_ready(uint32_t) {
  // A lone connection costs one call. Only a queue that outlasts a round is read until it is empty.
  const uint64_t round = heartbeat.rounds();
  const int most = round - std::exchange(last_round_, round) <= 1 ? kBurst : 1;
  const Lifetime::Watch self(lifetime_);
  for (int taken = 0; taken < most && !self.ended() && accepting_ && !loop_.interrupted();
       taken++) {
    Fd connection(accept4(fd(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    const int error = errno;
    if (connection) {
      on_accept_(std::move(connection), 0);
    } else if (!concerns_one_connection(error)) {
      if (error == EAGAIN) return;
      back_off();
      if (!is_shortage(error)) on_accept_(Fd(), -error);
      return;
    }
  }
}

// Connections wait in the kernel's queue meanwhile, and none is lost.
void Acceptor::back_off() {
  watch(fd(), 0);
  retry_.start(kRetryMs);
}

}  // namespace gyre::io
