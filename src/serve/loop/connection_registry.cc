#include "serve/loop/connection_registry.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/check.h"
#include "io/descriptors.h"
#include "io/send_list.h"
#include "serve/channel.h"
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

Fd pack(const io::PortableTls& tls) {
  std::string packed = tls.pack();
  Fd parcel = make_parcel(packed);
  explicit_bzero(packed.data(), packed.size());
  return parcel;
}

// Null on failure, as when a reload has put a plain server on the port.
std::shared_ptr<io::PortableTls> unpack(const Fd& parcel, const ListeningPort& port) {
  if (!parcel || !port.unpack_tls) return nullptr;
  std::string packed = read_parcel(parcel).value_or("");
  std::shared_ptr<io::PortableTls> tls = port.unpack_tls(packed);
  explicit_bzero(packed.data(), packed.size());
  return tls;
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
    enqueue(port.queue_writers.of(process_.loop), loop_record_, port.id, socket.get(), history,
            tls.get());
  }
}

bool ConnectionRegistry::pass_on_new(const ListeningPort& port, int fd) {
  int loop = process_.loop;
  const auto send = [&] {
    return enqueue(port.queue_writers.of(loop), table_.loop(loop), port.id, fd);
  };
  if (port.id < 0 || process_.phase() == Phase::kDraining) return false;
  // Its successor reads the same queue.
  if (process_.phase() == Phase::kRetiring) return send();
  if (!has_other_loops()) return false;
  if (settings_.sticky) {
    loop = sticky_loop(fd, static_cast<int>(table_.loops().size()));
  } else if (const ProcessRecord* other = table_.with_room(port.id, &process_)) {
    // Passing a connection costs as much as a small request, so an eighth more load is tolerated.
    const int load = table_.load(*other);
    if (process_.behind || process_.reserved || table_.load(process_) > load + load / 8)
      loop = other->loop;
  }
  return loop != process_.loop && send();
}

bool ConnectionRegistry::are_loops_overfull(const ListeningPort& port, double limit) const {
  if (port.id < 0 || settings_.sticky) return false;
  const auto loops = static_cast<double>(table_.loops().size());
  return table_.connections_on(port.id) > std::ceil(limit) * loops;
}

bool ConnectionRegistry::pass_on_excess(const ListeningPort& port, int fd, double limit) {
  if (port.id < 0 || settings_.sticky) return false;
  const ProcessRecord* other = table_.emptiest(port.id, limit);
  // As admitted, or a blocked loop's sentinel would send it back to be dropped.
  return other && other->loop != process_.loop &&
         enqueue(port.queue_writers.of(other->loop), table_.loop(other->loop), port.id, fd,
                 {.was_admitted = true, .quiet_since = now()});
}

std::shared_ptr<TrackedConnection> ConnectionRegistry::add(
    int fd, std::shared_ptr<const ListeningPort> port) {
  return admit(fd, std::move(port), {}, nullptr);
}

std::shared_ptr<TrackedConnection> ConnectionRegistry::add(
    const Passed& connection, std::shared_ptr<const ListeningPort> port) {
  std::shared_ptr<io::PortableTls> tls = unpack(connection.tls, *port);
  if (connection.tls && !tls) return nullptr;
  return admit(connection.socket.get(), std::move(port), connection.history, std::move(tls));
}

std::shared_ptr<TrackedConnection> ConnectionRegistry::admit(
    int fd, std::shared_ptr<const ListeningPort> port, History history,
    std::shared_ptr<io::PortableTls> tls) {
  loop_thread_.check();
  if (!history.was_admitted) history = {.was_admitted = true, .quiet_since = now()};
  auto tracked = std::make_shared<TrackedConnection>(fd, std::move(port), history, std::move(tls));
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
    taken.push_back(std::move(entry.parked));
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
  count(*entry.tracked, 1);
  GYRE_CHECK(shared.entries.emplace(fd, std::move(entry)).second);
  shared.all_watched = false;
}

void ConnectionRegistry::erase(Shared& shared, Entries::iterator place) {
  unwatch(place->second);
  count(*place->second.tracked, -1);
  shared.entries.erase(place);
}

void ConnectionRegistry::count(const TrackedConnection& connection, int change) {
  process_.connections += change;
  if (const int port = connection.port().id; port >= 0) process_.connections_on[port] += change;
}

void ConnectionRegistry::park(Shared& shared, Passed connection,
                              const std::shared_ptr<const ListeningPort>& port) {
  const int fd = connection.socket.get();
  std::shared_ptr<io::PortableTls> tls = unpack(connection.tls, *port);
  if (connection.tls && !tls) return;
  auto tracked = std::make_shared<TrackedConnection>(fd, port, connection.history, std::move(tls));
  tracked->end_use();
  insert(shared, {std::move(tracked), std::move(connection)});
  shared.parked.push_back(fd);
  if (shared.parked.size() == 1) wake_loop_();
}

void ConnectionRegistry::park_arrivals() {
  sentinel_thread_.check();
  const auto shared = shared_.lock();
  if (shared->evacuating) return;
  for (const auto& [port, listener, queue] : shared->ports) {
    while (queue >= 0 && shared->parked.size() < kMostParked) {
      Passed connection = dequeue(queue, loop_record_, port->id);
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
  if (!tracked.idle() || !tracked.speaks_http()) return false;
  if (entry.seen.tracked && entry.seen.idle_period == idle_period) return true;
  // Over TLS, bytes may be no request but the client's notice that it is closing.
  std::array<char, 1> first;
  if (tracked.peek_if_idle(idle_period, first).empty()) return false;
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
    if (has_request(entry, time)) found.push_back(entry.seen);
  }
  // Outside HTTP the server may speak first, so a parked connection waits even with nothing to
  // read. So does one whose TLS has not begun.
  for (const int fd : shared->parked) {
    const std::shared_ptr<TrackedConnection>& tracked = shared->entries.at(fd).tracked;
    if (!tracked->speaks_http()) found.push_back({tracked, tracked->idle_period(), time});
  }
  std::ranges::sort(found, {}, &Idle::since);
  return found;
}

std::string_view ConnectionRegistry::peek(const Idle& connection, std::span<char> room) {
  const auto shared = shared_.lock();
  return connection.tracked->peek_if_idle(connection.idle_period, room);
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

// Whether other code than this process's is serving. That may trust other clients, or have another
// certificate, so it should shake hands for itself.
bool ConnectionRegistry::is_superseded() const {
  return std::ranges::any_of(table_.processes(), [&](const ProcessRecord& other) {
    return other.phase() == Phase::kServing && other.generation != process_.generation;
  });
}

bool ConnectionRegistry::send_to(int loop, const TrackedConnection& connection,
                                 const OnOverflow& overflow) {
  const Fd tls = connection.is_encrypted() ? pack(*connection.tls()) : Fd();
  if (connection.is_encrypted() && !tls) return false;
  if (enqueue(connection.port().queue_writers.of(loop), table_.loop(loop), connection.port().id,
              connection.fd(), connection.history(), tls.get()))
    return true;
  const std::array descriptors{connection.fd(), tls.get()};
  return overflow && overflow({connection.port().id, connection.history()},
                              std::span(descriptors).first(tls ? 2 : 1));
}

bool ConnectionRegistry::hand_over(const Idle& connection, int loop) {
  const TrackedConnection& tracked = *connection.tracked;
  if (tracked.port().id < 0 || tracked.is_anchored()) return false;
  if (tracked.is_encrypted() && is_superseded()) return false;
  return give_up(connection, [&](int) { return send_to(loop, tracked); });
}

ConnectionRegistry::Taken ConnectionRegistry::take(const Idle& connection,
                                                   std::string_view answer) {
  sentinel_thread_.check();
  Taken taken;
  // Such as one that has yet to shake hands, which could not read the answer.
  if (!connection.tracked->speaks_http()) return taken;
  give_up(connection, [&](int fd) {
    taken.socket = io::duplicate(fd);
    if (!taken.socket) return false;
    io::PortableTls* tls = connection.tracked->tls();
    taken.answer = tls ? tls->seal_last(answer) : std::string(answer);
    return true;
  });
  return taken;
}

void ConnectionRegistry::evacuate(const OnOverflow& overflow) {
  shared_.lock()->evacuating = true;
  const bool is_exiting = process_.phase() == Phase::kExiting;
  // A process that stays ends these itself, after an answer. One that exits would lose a request.
  const bool keeps_tls = !is_exiting && is_superseded();
  // This loop's next process reads the same queue. If there is none, the supervisor does.
  for (const Idle& connection : idle()) {
    const TrackedConnection& tracked = *connection.tracked;
    if (tracked.port().id < 0 || (tracked.is_anchored() && !is_exiting)) continue;
    if (tracked.is_encrypted() && keeps_tls) continue;
    give_up(connection, [&](int) { return send_to(process_.loop, tracked, overflow); });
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
