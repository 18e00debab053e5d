#include "serve/loop/connection_registry.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>

#include <algorithm>

#include "base/check.h"
#include "io/descriptors.h"
#include "io/send_list.h"
#include "serve/queue.h"

namespace gyre::serve {
namespace {

// Past this, connections stay in the kernel's queue.
constexpr size_t kMostParked = 4096;

// How long ago the last bytes came. A Unix socket does not say.
Millis time_in_kernel(int fd) {
  tcp_info info{};
  socklen_t size = sizeof info;
  return getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 ? info.tcpi_last_data_recv : 0;
}

}  // namespace

ConnectionRegistry::ConnectionRegistry(const Settings& settings, LoopTable& table,
                                       ProcessRecord& process, int poller,
                                       std::function<void()> wake_loop)
    : settings_(settings),
      table_(table),
      process_(process),
      loop_record_(table.loop(process.loop)),
      poller_(poller),
      wake_loop_(std::move(wake_loop)),
      watched_(epoll_create1(EPOLL_CLOEXEC)),
      placeholder_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  GYRE_CHECK(watched_ && placeholder_);
}

void ConnectionRegistry::open_port(const std::shared_ptr<ListeningPort>& port) {
  loop_thread_.check();
  const auto shared = shared_.lock();
  if (port->id >= 0) process_.ports |= bit_of(port->id);
  shared->ports.push_back({port, port->listener.get(), port->queue.get()});
  process_.listening = true;
}

void ConnectionRegistry::stop_accepting(ListeningPort& port) {
  loop_thread_.check();
  const auto shared = shared_.lock();
  for (OpenPort& open : shared->ports) {
    if (open.port.get() == &port) open.listener = -1;
  }
  port.listener = {};
}

void ConnectionRegistry::close_port(ListeningPort& port) {
  loop_thread_.check();
  {
    const auto shared = shared_.lock();
    if (port.id >= 0) process_.ports &= ~bit_of(port.id);
    port.listener = {};
    port.queue = {};
    std::erase_if(shared->ports, [&](const OpenPort& open) { return open.port.get() == &port; });
    process_.listening = !shared->ports.empty();
  }
  for (const auto& [socket, history, tls] : take_parked(port)) {
    enqueue(port.queue_writers.of(process_.loop), loop_record_, socket.get(), history, tls.get());
  }
}

bool ConnectionRegistry::pass_on_new(const ListeningPort& port, int fd) {
  int loop = process_.loop;
  const auto send = [&] { return enqueue(port.queue_writers.of(loop), table_.loop(loop), fd); };
  if (port.id < 0 || process_.phase() == Phase::kDraining) return false;
  // Its successor reads the same queue.
  if (process_.phase() == Phase::kRetiring) return send();
  if (!has_other_loops()) return false;
  if (settings_.sticky) {
    loop = sticky_loop(fd, static_cast<int>(table_.loops().size()));
  } else if (const ProcessRecord* other = table_.with_room(port.id, &process_)) {
    // Passing a connection costs as much as a small request, so an eighth more load is tolerated.
    const int load = table_.load(*other);
    if (process_.behind || table_.load(process_) > load + load / 8) loop = other->loop;
  }
  return loop != process_.loop && send();
}

std::shared_ptr<TrackedConnection> ConnectionRegistry::add(
    int fd, std::shared_ptr<const ListeningPort> port, History history) {
  loop_thread_.check();
  if (!history.was_admitted) history = {.was_admitted = true, .quiet_since = now()};
  auto tracked = std::make_shared<TrackedConnection>(fd, std::move(port), history);
  process_.has_worked = true;
  insert(*shared_.lock(), {tracked});
  return tracked;
}

void ConnectionRegistry::remove(TrackedConnection& tracked) {
  loop_thread_.check();
  tracked.on_gone = nullptr;
  const bool is_here = tracked.begin_use();
  const auto shared = shared_.lock();
  if (is_here) erase(*shared, shared->entries.find(tracked.fd()));
  shared->former_ends.erase(tracked.fd());
}

std::optional<ConnectionRegistry::Ends> ConnectionRegistry::former_ends(int fd) {
  const auto shared = shared_.lock();
  const auto found = shared->former_ends.find(fd);
  return found == shared->former_ends.end() ? std::nullopt : std::optional(found->second);
}

std::shared_ptr<TrackedConnection> ConnectionRegistry::find(int fd) {
  loop_thread_.check();
  const auto shared = shared_.lock();
  const auto found = shared->entries.find(fd);
  return found == shared->entries.end() ? nullptr : found->second.tracked;
}

std::vector<std::shared_ptr<TrackedConnection>> ConnectionRegistry::take_gone() {
  loop_thread_.check();
  const auto shared = shared_.lock();
  return std::exchange(shared->gone, {});
}

std::vector<Passed> ConnectionRegistry::take_parked(const ListeningPort& port) {
  loop_thread_.check();
  const auto shared = shared_.lock();
  std::vector<Passed> taken;
  // The sentinel claims a connection only under the lock, so begin_use() does not wait here.
  std::erase_if(shared->parked, [&](int fd) {
    const auto place = shared->entries.find(fd);
    Entry& entry = place->second;
    if (&entry.tracked->port() != &port || !entry.tracked->begin_use()) return false;
    taken.push_back({std::move(entry.parked), entry.tracked->history()});
    erase(*shared, place);
    return true;
  });
  return taken;
}

void ConnectionRegistry::unwatch(Entry& entry) {
  if (!std::exchange(entry.watched, false)) return;
  epoll_ctl(watched_.get(), EPOLL_CTL_DEL, entry.tracked->fd(), nullptr);
}

void ConnectionRegistry::insert(Shared& shared, Entry entry) {
  const int fd = entry.tracked->fd();
  GYRE_CHECK(shared.entries.emplace(fd, std::move(entry)).second);
  shared.all_watched = false;
  process_.connections++;
}

void ConnectionRegistry::erase(Shared& shared, Entries::iterator place) {
  unwatch(place->second);
  shared.entries.erase(place);
  process_.connections--;
}

void ConnectionRegistry::park(Shared& shared, Passed connection,
                              const std::shared_ptr<const ListeningPort>& port) {
  const int fd = connection.socket.get();
  auto tracked = std::make_shared<TrackedConnection>(fd, port, connection.history);
  tracked->end_use();
  insert(shared, {std::move(tracked), std::move(connection.socket)});
  shared.parked.push_back(fd);
  if (shared.parked.size() == 1) wake_loop_();
}

void ConnectionRegistry::park_arrivals() {
  sentinel_thread_.check();
  const auto shared = shared_.lock();
  if (shared->evacuating) return;
  for (const auto& [port, listener, queue] : shared->ports) {
    while (queue >= 0 && shared->parked.size() < kMostParked) {
      Passed connection = dequeue(queue, loop_record_);
      if (!connection) break;
      park(*shared, std::move(connection), port);
    }
    // The backlog is left to any other loop that has room. With none, its requests may need a 503.
    const bool is_alone = port->id < 0 || !table_.with_room(port->id, &process_);
    if (settings_.shed == 0 || !port->http || listener < 0 || !is_alone) continue;
    for (size_t room = kMostParked - shared->parked.size(); room > 0; room--) {
      Fd connection = accept_from(listener);
      if (!connection) break;
      if (!pass_on_new(*port, connection.get())) park(*shared, {std::move(connection)}, port);
    }
  }
}

std::vector<ConnectionRegistry::Idle> ConnectionRegistry::idle() {
  const auto shared = shared_.lock();
  std::vector<Idle> found;
  for (const auto& [fd, entry] : shared->entries) {
    if (entry.tracked->idle()) found.push_back({entry.tracked, entry.tracked->idle_period()});
  }
  return found;
}

bool ConnectionRegistry::has_request(Entry& entry, Millis time) {
  TrackedConnection& tracked = *entry.tracked;
  // The period is read first. If the loop uses the connection meanwhile, claim() then fails.
  const uint32_t idle_period = tracked.idle_period();
  if (!tracked.idle()) return false;
  if (entry.seen.tracked && entry.seen.idle_period == idle_period) return true;
  char byte = 0;
  if (recv(tracked.fd(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) != 1) return false;
  // A wait for the loop to start, as during a restart, is no sign of overload.
  const Millis since = std::max(time - time_in_kernel(tracked.fd()), tracked.port().opened);
  entry.seen = {entry.tracked, idle_period, since};
  return true;
}

std::vector<ConnectionRegistry::Idle> ConnectionRegistry::waiting(Millis time) {
  sentinel_thread_.check();
  const auto shared = shared_.lock();
  if (!std::exchange(shared->all_watched, true)) {
    for (auto& [fd, entry] : shared->entries) {
      if (entry.watched) continue;
      epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
      entry.watched = epoll_ctl(watched_.get(), EPOLL_CTL_ADD, fd, &event) == 0;
    }
  }
  std::vector<epoll_event> ready(shared->entries.size() + 1);
  ready.resize(std::max(epoll_wait(watched_.get(), ready.data(), ready.size(), 0), 0));

  std::vector<Idle> found;
  for (const epoll_event& event : ready) {
    Entry& entry = shared->entries.at(int{event.data.fd});
    if (entry.tracked->port().http && has_request(entry, time)) found.push_back(entry.seen);
  }
  // Outside HTTP the server may speak first, so a parked connection waits even with nothing to
  // read.
  for (const int fd : shared->parked) {
    const std::shared_ptr<TrackedConnection>& tracked = shared->entries.at(fd).tracked;
    if (!tracked->port().http) found.push_back({tracked, tracked->idle_period(), time});
  }
  std::ranges::sort(found, {}, &Idle::since);
  return found;
}

std::string_view ConnectionRegistry::peek(const Idle& connection, std::span<char> room) {
  const auto shared = shared_.lock();
  if (!connection.tracked->claim(connection.idle_period)) return {};
  const std::string_view text = connection.tracked->peek(room);
  connection.tracked->end_claim(false);
  return text;
}

bool ConnectionRegistry::give_up(const Idle& connection, const std::function<bool(int fd)>& pass) {
  TrackedConnection& tracked = *connection.tracked;
  const auto shared = shared_.lock();
  if (!tracked.claim(connection.idle_period)) return false;
  const int fd = tracked.fd();
  // Its last response may be held for a run, and must not be left behind.
  const bool passed = io::SendList::send_held_for(fd) && pass(fd);
  if (passed) {
    const auto place = shared->entries.find(fd);
    unwatch(place->second);
    if (place->second.parked) {
      std::erase(shared->parked, fd);
    } else {
      Ends& ends = shared->former_ends[fd];
      ends.local.fill([&](auto... room) { return getsockname(fd, room...); });
      ends.peer.fill([&](auto... room) { return getpeername(fd, room...); });
      // Only the loop frees the number, so that it is never reused under it. But the socket must go
      // now, or its new owner's close() would not reach the client. So a placeholder takes the
      // number.
      epoll_ctl(poller_, EPOLL_CTL_DEL, fd, nullptr);
      dup3(placeholder_.get(), fd, O_CLOEXEC);
      shared->gone.push_back(connection.tracked);
      if (shared->gone.size() == 1) wake_loop_();
    }
    erase(*shared, place);
  }
  tracked.end_claim(passed);
  return passed;
}

bool ConnectionRegistry::send_to(int loop, const TrackedConnection& connection) {
  return enqueue(connection.port().queue_writers.of(loop), table_.loop(loop), connection.fd(),
                 connection.history());
}

bool ConnectionRegistry::hand_over(const Idle& connection, int loop) {
  const TrackedConnection& tracked = *connection.tracked;
  return tracked.port().id >= 0 && !tracked.is_anchored() &&
         give_up(connection, [&](int) { return send_to(loop, tracked); });
}

Fd ConnectionRegistry::take(const Idle& connection) {
  sentinel_thread_.check();
  Fd copy;
  give_up(connection, [&](int fd) {
    copy = io::duplicate(fd);
    return static_cast<bool>(copy);
  });
  return copy;
}

ConnectionRegistry::Taken ConnectionRegistry::take(const Idle& connection,
                                                   std::string_view answer) {
  return {take(connection), std::string(answer)};
}

void ConnectionRegistry::evacuate(const OnOverflow& overflow) {
  shared_.lock()->evacuating = true;
  const bool is_exiting = process_.phase() == Phase::kExiting;
  // This loop's next process reads the same queue. If there is none, the supervisor does.
  for (const Idle& connection : idle()) {
    const TrackedConnection& tracked = *connection.tracked;
    if (tracked.port().id < 0 || (tracked.is_anchored() && !is_exiting)) continue;
    give_up(connection, [&](int fd) {
      return send_to(process_.loop, tracked) ||
             (overflow && overflow({tracked.port().id, tracked.history()}, fd));
    });
  }
}

std::string ConnectionRegistry::describe_requests(uint64_t beat) {
  sentinel_thread_.check();
  constexpr size_t kMostNamed = 3;
  const auto shared = shared_.lock();
  std::string named;
  size_t count = 0;
  for (const auto& [fd, entry] : shared->entries) {
    if (!entry.tracked->in_flight()) continue;
    if (entry.tracked->beat() == beat) return "in " + entry.tracked->request();
    if (++count <= kMostNamed) named += (count > 1 ? ", " : "") + entry.tracked->request();
  }
  if (count > kMostNamed) named += " and " + std::to_string(count - kMostNamed) + " more";
  return count == 0 ? "outside any request" : "with " + named + " in flight";
}

}  // namespace gyre::serve
