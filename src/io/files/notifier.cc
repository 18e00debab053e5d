#include "io/files/notifier.h"

#include <sys/inotify.h>

#include <climits>

#include "io/files/call.h"

namespace gyre::io::files {

Result<std::shared_ptr<Notifier>> Notifier::create(Poller& poller) {
  Fd fd(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  if (!fd) return system_error(errno, "watch");
  auto notifier = std::make_shared<Notifier>(poller, std::move(fd));
  if (const int status = notifier->watch(notifier->fd_.get(), EPOLLIN); status < 0)
    return system_error(status, "watch");
  return notifier;
}

Result<Notifier::Token> Notifier::subscribe(const Path& path, uint32_t flags, Handler handler) {
  constexpr uint32_t kEvents =
      IN_ATTRIB | IN_MODIFY | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
  const int watch = inotify_add_watch(fd_.get(), path.c_str(), kEvents | flags);
  GYRE_TRY(outcome(watch, "watch", path));
  const Token token{watch, ++last_serial_};
  handlers_.emplace(token, std::make_shared<Handler>(std::move(handler)));
  return token;
}

void Notifier::unsubscribe(Token token) {
  handlers_.erase(token);
  const auto other = handlers_.lower_bound({token.first, 0});
  if (other == handlers_.end() || other->first.first != token.first)
    inotify_rm_watch(fd_.get(), token.first);
}

void Notifier::add_references(int change) {
  references_ += change;
  hold_loop(references_ > 0);
}

void Notifier::on_ready(uint32_t) {
  const std::shared_ptr<Notifier> alive = shared_from_this();
  alignas(inotify_event) std::array<char, 16384> events;
  const time_t began = time(nullptr);
  const ssize_t size = ::read(fd_.get(), events.data(), events.size());
  for (const char* at = events.data(); at - events.data() < size;) {
    const auto* event = reinterpret_cast<const inotify_event*>(at);
    if (!(event->mask & IN_IGNORED))
      deliver(event->wd, event->mask, event->len > 0 ? event->name : "");
    at += sizeof *event + event->len;
  }
  const bool emptied =
      size < static_cast<ssize_t>(events.size() - sizeof(inotify_event) - NAME_MAX - 1);
  if (emptied) complete_until_ = began;
}

void Notifier::deliver(int watch, uint32_t mask, std::string_view name) {
  const uint64_t newest = last_serial_;
  const Token last{mask & IN_Q_OVERFLOW ? INT_MAX : watch, newest};
  auto next = handlers_.upper_bound({watch, 0});
  while (next != handlers_.end() && next->first <= last) {
    const auto [token, handler] = *next;
    if (token.second <= newest) (*handler)(mask, name);
    next = handlers_.upper_bound(token);
  }
}

}  // namespace gyre::io::files
