#include "serve/loop/station.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>

#include <algorithm>

#include "base/check.h"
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

Station::Station(const Settings& settings, Board& board, Seat& seat, int poller,
                 std::function<void()> on_news)
    : settings_(settings),
      board_(board),
      seat_(seat),
      slot_(board.slots()[seat.slot]),
      poller_(poller),
      on_news_(std::move(on_news)),
      watched_(epoll_create1(EPOLL_CLOEXEC)),
      placeholder_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  GYRE_CHECK(watched_ && placeholder_);
}

void Station::open_port(std::shared_ptr<Port> port) {
  const std::scoped_lock lock(mutex_);
  if (port->id >= 0) seat_.ports |= uint64_t{1} << port->id;
  ports_.push_back(std::move(port));
  seat_.listening = true;
}

void Station::stop_accepting(Port& port) {
  const std::scoped_lock lock(mutex_);
  port.listener = {};
}

void Station::close_port(Port& port) {
  {
    const std::scoped_lock lock(mutex_);
    if (port.id >= 0) seat_.ports &= ~(uint64_t{1} << port.id);
    port.listener = {};
    port.queue = {};
    std::erase_if(ports_, [&](const auto& open) { return open.get() == &port; });
    seat_.listening = !ports_.empty();
  }
  for (const Fd& connection : take_parked(port)) {
    if (port.id >= 0) enqueue(port.entrances[seat_.slot].get(), slot_, connection.get());
  }
}

bool Station::deal(const Port& port, int fd) {
  if (port.id < 0 || settings_.loops < 2 || seat_.phase == Phase::kDraining) return false;
  int slot = seat_.slot;
  if (settings_.sticky) {
    slot = sticky_slot(fd, settings_.loops);
  } else if (const Seat* other = board_.with_room(port.id, &seat_)) {
    // Passing a connection costs as much as a small request, so near enough is good enough.
    const int load = board_.load(*other);
    if (seat_.behind || board_.load(seat_) > load + load / 8) slot = other->slot;
  }
  return slot != seat_.slot && enqueue(port.entrances[slot].get(), board_.slots()[slot], fd);
}

std::shared_ptr<Ticket> Station::enrol(int fd, std::shared_ptr<const Port> port) {
  auto ticket = std::make_shared<Ticket>(fd, std::move(port));
  const std::scoped_lock lock(mutex_);
  GYRE_CHECK(entries_.emplace(fd, Entry{ticket}).second);
  all_watched_ = false;
  seat_.connections++;
  return ticket;
}

void Station::withdraw(Ticket& ticket) {
  ticket.on_gone = nullptr;
  if (!ticket.enter()) return;
  const std::scoped_lock lock(mutex_);
  erase(entries_.find(ticket.fd()));
}

std::shared_ptr<Ticket> Station::find(int fd) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(fd);
  return found == entries_.end() ? nullptr : found->second.ticket;
}

std::vector<std::shared_ptr<Ticket>> Station::take_gone() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(gone_, {});
}

std::vector<Fd> Station::take_parked(const Port& port) {
  const std::scoped_lock lock(mutex_);
  std::vector<Fd> taken;
  // A ticket is held only under the lock, so enter() does not wait here.
  std::erase_if(parked_, [&](int fd) {
    const auto place = entries_.find(fd);
    Entry& entry = place->second;
    if (&entry.ticket->port() != &port || !entry.ticket->enter()) return false;
    taken.push_back(std::move(entry.parked));
    erase(place);
    return true;
  });
  return taken;
}

void Station::unwatch(Entry& entry) {
  if (!std::exchange(entry.watched, false)) return;
  epoll_ctl(watched_.get(), EPOLL_CTL_DEL, entry.ticket->fd(), nullptr);
}

void Station::erase(Entries::iterator place) {
  unwatch(place->second);
  entries_.erase(place);
  seat_.connections--;
}

void Station::park(Fd connection, const std::shared_ptr<Port>& port) {
  const int fd = connection.get();
  auto ticket = std::make_shared<Ticket>(fd, port);
  ticket->rest();
  GYRE_CHECK(entries_.emplace(fd, Entry{std::move(ticket), std::move(connection)}).second);
  all_watched_ = false;
  seat_.connections++;
  parked_.push_back(fd);
  if (parked_.size() == 1) on_news_();
}

void Station::park_arrivals() {
  const std::scoped_lock lock(mutex_);
  if (evacuating_) return;
  for (const std::shared_ptr<Port>& port : ports_) {
    while (port->queue && parked_.size() < kMostParked) {
      Fd connection = dequeue(port->queue.get(), slot_);
      if (!connection) break;
      park(std::move(connection), port);
    }
    // Another loop will accept them if it can.
    const bool is_alone = port->id < 0 || !board_.with_room(port->id, &seat_);
    if (settings_.shed == 0 || !port->http || !port->listener || !is_alone) continue;
    for (size_t room = kMostParked - parked_.size(); room > 0; room--) {
      Fd connection = accept_from(port->listener.get());
      if (!connection) break;
      if (!deal(*port, connection.get())) park(std::move(connection), port);
    }
  }
}

std::vector<Station::Idle> Station::idle() {
  const std::scoped_lock lock(mutex_);
  std::vector<Idle> found;
  for (const auto& [fd, entry] : entries_) {
    if (entry.ticket->idle()) found.push_back({entry.ticket, entry.ticket->spell()});
  }
  return found;
}

bool Station::has_request(Entry& entry, Millis time) {
  Ticket& ticket = *entry.ticket;
  // In this order: if the loop comes between, the spell is out of date and nothing is done with it.
  const uint32_t spell = ticket.spell();
  if (!ticket.idle()) return false;
  if (entry.seen.ticket && entry.seen.spell == spell) return true;
  char byte = 0;
  if (recv(ticket.fd(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) != 1) return false;
  // A wait for the loop to start, as during a restart, is no sign of overload.
  const Millis since = std::max(time - time_in_kernel(ticket.fd()), ticket.port().opened);
  entry.seen = {entry.ticket, spell, since};
  return true;
}

std::vector<Station::Idle> Station::waiting(Millis time) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(all_watched_, true)) {
    for (auto& [fd, entry] : entries_) {
      if (entry.watched) continue;
      epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
      entry.watched = epoll_ctl(watched_.get(), EPOLL_CTL_ADD, fd, &event) == 0;
    }
  }
  std::vector<epoll_event> ready(entries_.size() + 1);
  ready.resize(std::max(epoll_wait(watched_.get(), ready.data(), ready.size(), 0), 0));

  std::vector<Idle> found;
  for (const epoll_event& event : ready) {
    Entry& entry = entries_.at(int{event.data.fd});
    if (entry.ticket->port().http && has_request(entry, time)) found.push_back(entry.seen);
  }
  // In another protocol, the server may be the one that speaks first.
  for (const int fd : parked_) {
    const std::shared_ptr<Ticket>& ticket = entries_.at(fd).ticket;
    if (!ticket->port().http) found.push_back({ticket, ticket->spell(), time});
  }
  std::ranges::sort(found, {}, &Idle::since);
  return found;
}

bool Station::give_up(const Idle& connection, const std::function<bool(int fd)>& pass) {
  Ticket& ticket = *connection.ticket;
  const std::scoped_lock lock(mutex_);
  if (!ticket.hold(connection.spell)) return false;
  outbox_.flush();  // Its last response may be there.
  const int fd = ticket.fd();
  const bool passed = pass(fd);
  if (passed) {
    const auto place = entries_.find(fd);
    unwatch(place->second);
    if (place->second.parked) {
      std::erase(parked_, fd);
    } else {
      // Only the loop frees the number, so that it is never reused under it. But while this process
      // had the socket, closing it elsewhere would not reach the client.
      epoll_ctl(poller_, EPOLL_CTL_DEL, fd, nullptr);
      dup3(placeholder_.get(), fd, O_CLOEXEC);
      gone_.push_back(connection.ticket);
      if (gone_.size() == 1) on_news_();
    }
    erase(place);
  }
  ticket.let_go(passed);
  return passed;
}

bool Station::hand_over(const Idle& connection, int slot) {
  const Port& port = connection.ticket->port();
  return port.id >= 0 && give_up(connection, [&](int fd) {
           return enqueue(port.entrances[slot].get(), board_.slots()[slot], fd);
         });
}

Fd Station::take(const Idle& connection) {
  Fd copy;
  give_up(connection, [&](int fd) {
    copy = Fd(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    return static_cast<bool>(copy);
  });
  return copy;
}

void Station::evacuate() {
  evacuating_ = true;
  // The next process in this slot reads the same queue. If there is none, the supervisor does.
  for (const Idle& connection : idle()) hand_over(connection, seat_.slot);
}

std::string Station::describe_requests(uint64_t beat) {
  constexpr size_t kMostNamed = 3;
  const std::scoped_lock lock(mutex_);
  std::string named;
  size_t count = 0;
  for (const auto& [fd, entry] : entries_) {
    if (!entry.ticket->in_flight()) continue;
    if (entry.ticket->beat() == beat) return "in " + entry.ticket->request();
    if (++count <= kMostNamed) named += (count > 1 ? ", " : "") + entry.ticket->request();
  }
  if (count > kMostNamed) named += " and " + std::to_string(count - kMostNamed) + " more";
  return count == 0 ? "outside any request" : "with " + named + " in flight";
}

}  // namespace gyre::serve
