#pragma once

#include <ctime>
#include <functional>
#include <map>
#include <memory>

#include "base/path.h"
#include "base/result.h"
#include "io/poller.h"

namespace gyre::io::files {

// One inotify instance for all the watches of a loop, since a user may have only a few.
class Notifier final : public Watcher, public std::enable_shared_from_this<Notifier> {
 public:
  // Gets inotify's mask, and a name unless the event is about the watched file itself. Every
  // handler gets IN_Q_OVERFLOW, which says that events were lost.
  using Handler = std::function<void(uint32_t mask, std::string_view name)>;
  using Token = std::pair<int, uint64_t>;  // The kernel's watch, and a serial number.

  static Result<std::shared_ptr<Notifier>> create(Poller& poller);
  Notifier(Poller& poller, Fd fd) : Watcher(poller), fd_(std::move(fd)) {}
  ~Notifier() override { watch(fd_.get(), 0); }

  // `flags` adds inotify's options. A handler may subscribe and unsubscribe.
  Result<Token> subscribe(const Path& path, uint32_t flags, Handler handler);
  void unsubscribe(Token token);
  // Counts the users that keep the loop running.
  void add_references(int change);
  // No change before this second has gone unreported.
  time_t complete_until() const { return complete_until_; }

 private:
  void on_ready(uint32_t events) override;
  void deliver(int watch, uint32_t mask, std::string_view name);

  Fd fd_;
  std::map<Token, std::shared_ptr<Handler>> handlers_;
  uint64_t last_serial_ = 0;
  int references_ = 0;
  time_t complete_until_ = time(nullptr);
};

}  // namespace gyre::io::files
