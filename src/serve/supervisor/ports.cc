#include "serve/supervisor/ports.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <format>

#include "base/check.h"
#include "io/error.h"
#include "io/net/bind.h"
#include "io/net/socket.h"
#include "serve/channel.h"

namespace gyre::serve {
namespace {

namespace fs = std::filesystem;

bool is_same(const PortRequest& a, const PortRequest& b) {
  return a.ordinal == b.ordinal && a.ipv6_only == b.ipv6_only &&
         a.address.size() == b.address.size() &&
         std::memcmp(a.address.get(), b.address.get(), a.address.size()) == 0;
}

bool is_file(const io::Address& address) {
  return address.ip_version() == 0 && !address.text().starts_with('\0');
}

// One of the same kind, for which the kernel picks a free port or abstract name.
io::Address any_like(const io::Address& address) {
  return io::Address::from_ip(address.text())
      .value_or(io::Address::from_system(address.get(), sizeof(sa_family_t)));
}

fs::path locate(const io::Address& address, const fs::path& directory) {
  const fs::path path = directory / address.text();
  std::error_code ignored;
  return fs::canonical(path.parent_path(), ignored) / path.filename();
}

// A socket's path has room for 107 bytes, so a relative one cannot be made absolute.
class InDirectory {
 public:
  explicit InDirectory(const fs::path& directory) { std::ignore = chdir(directory.c_str()); }
  InDirectory(const InDirectory&) = delete;
  ~InDirectory() { std::ignore = fchdir(before_.get()); }

 private:
  const Fd before_{open(".", O_PATH | O_CLOEXEC)};
};

bool is_readable(const Fd& fd) {
  pollfd polled{.fd = fd.get(), .events = POLLIN};
  return poll(&polled, 1, 0) == 1 && (polled.revents & POLLIN) != 0;
}

}  // namespace

int SharedPorts::bind(Entry& entry, int port, const io::Address& address,
                      const fs::path& directory) {
  const int file_mode = entry.request.file_mode;
  const InDirectory moved(directory);
  const auto [fd, is_activated] = io::open_bound(
      address, /*datagram=*/false, {.reuse_address = true, .ipv6_only = entry.request.ipv6_only});
  if (fd < 0) return fd;
  entry.listener = Fd(fd);
  entry.is_activated = is_activated;
  if (is_activated || !is_file(entry.request.address)) return 0;
  entry.file.emplace(locate(address, directory), table_.socket_files()[port]);
  return io::share_socket_file(fd, (file_mode & S_IROTH) != 0, (file_mode & S_IWOTH) != 0);
}

int SharedPorts::obtain(const PortRequest& request, const fs::path& directory) {
  auto place = std::ranges::find_if(
      entries_, [&](const auto& entry) { return entry && is_same(entry->request, request); });
  if (place == entries_.end()) place = std::ranges::find_if(entries_, std::logical_not());
  if (place == entries_.end()) return -EMFILE;
  const int port = static_cast<int>(place - entries_.begin());
  if (!*place) {
    auto entry = std::make_unique<Entry>(request);
    if (const int status = bind(*entry, port, request.address, directory)) return status;
    if (const int status = make_queues(*entry, queue_count_)) return status;
    *place = std::move(entry);
  } else if (Entry& entry = **place;
             !entry.listener ||
             (entry.file && !entry.file->add_name(locate(request.address, directory)))) {
    int status = bind(entry, port, request.address, directory);
    // A loop that was still starting at the stop finds the address held by those that drain. It is
    // to take no connections, so any address spares it from crashing.
    if (status == -EADDRINUSE && is_stopping_ && !is_file(request.address))
      status = bind(entry, port, any_like(request.address), directory);
    if (status < 0) return status;
  }
  return port;
}

std::string SharedPorts::name(int port) const {
  const Entry& entry = *entries_[port];
  io::Address address = entry.request.address;
  if (entry.listener) {
    address.fill([&](auto... room) { return getsockname(entry.listener.get(), room...); });
  }
  if (address.ip_version() == 0) return address.text();
  const bool is_v6 = address.ip_version() == 6;
  return std::format("{}:{}", is_v6 ? "[" + address.text() + "]" : address.text(), address.port());
}

PortSecret SharedPorts::secret(int port, int generation) {
  const auto [place, is_new] = entries_[port]->secrets.try_emplace(generation);
  if (is_new) GYRE_CHECK(getentropy(place->second.data(), place->second.size()) == 0);
  return place->second;
}

std::vector<int> SharedPorts::descriptors(int port, int loop) const {
  const Entry& entry = *entries_[port];
  std::vector<int> numbers{entry.listener.get(), entry.queues[loop].reader.get()};
  numbers.append_range(queue_writers(port));
  return numbers;
}

std::vector<int> SharedPorts::queue_writers(int port) const {
  std::vector<int> numbers;
  for (const Queue& queue : entries_[port]->queues) numbers.push_back(queue.writer.get());
  return numbers;
}

int SharedPorts::make_queues(Entry& entry, size_t loops) {
  while (entry.queues.size() < loops) {
    auto ends = open_channel();
    if (!ends) return ends.error().number;
    // Each connection takes under a kilobyte of this. The kernel lowers it to its own limit.
    io::set_socket_option(ends->first.get(), io::SocketOption::kSendBuffer, 8 << 20);
    entry.queues.emplace_back(std::move(ends->first), std::move(ends->second));
  }
  return 0;
}

Result<void> SharedPorts::make_queues(size_t loops) {
  for (const std::unique_ptr<Entry>& entry : entries_) {
    const int status = entry ? make_queues(*entry, loops) : 0;
    if (status < 0) return io::system_error(status, "socketpair");
  }
  queue_count_ = std::max(queue_count_, loops);
  return {};
}

void SharedPorts::keep_only(Ports wanted, int generation) {
  for (int port = 0; port < kMostPorts; port++) {
    Entry* entry = entries_[port].get();
    if (!entry) continue;
    entry->secrets.erase(entry->secrets.begin(), entry->secrets.lower_bound(generation));
    if (wanted & bit_of(port)) continue;
    for (int loop = 0; std::cmp_less(loop, entry->queues.size()); loop++) {
      while (dequeue(entry->queues[loop].reader.get(), table_.loop(loop), port)) continue;
    }
    entries_[port].reset();
  }
}

void SharedPorts::stop_listening() {
  is_stopping_ = true;
  for (int port = 0; port < kMostPorts; port++) {
    Entry* entry = entries_[port].get();
    if (!entry || !entry->listener) continue;
    entry->file.reset();
    // A connection that the kernel completed after the last accept would be reset, with its request
    // already sent. One that is ignored tries again and is refused, which a proxy can safely retry.
    if (!entry->is_activated && entry->request.address.ip_version() != 0) {
      io::ignore_handshakes(entry->listener.get());
    }
    entry->listener = {};
  }
}

void SharedPorts::restore_files() {
  for (const std::unique_ptr<Entry>& entry : entries_) {
    if (entry && entry->file) entry->file->restore();
  }
}

void SharedPorts::hold(int port, int loop, Passed connection) {
  if (entries_[port]) entries_[port]->queues[loop].overflow.push_back(std::move(connection));
}

bool SharedPorts::is_holding() const {
  return std::ranges::any_of(entries_, [](const std::unique_ptr<Entry>& entry) {
    return entry && std::ranges::any_of(entry->queues,
                                        [](const Queue& queue) { return !queue.overflow.empty(); });
  });
}

bool SharedPorts::has_waiting_clients() const {
  return std::ranges::any_of(entries_, [](const std::unique_ptr<Entry>& entry) {
    return entry && (is_readable(entry->listener) ||
                     std::ranges::any_of(entry->queues, is_readable, &Queue::reader));
  });
}

bool SharedPorts::is_read(int port, int loop) const {
  return std::ranges::any_of(table_.processes(), [&](const ProcessRecord& process) {
    return process.loop == loop && process.reads_queue(port);
  });
}

std::optional<int> SharedPorts::choose_loop(int port, int connection, bool sticky) const {
  if (sticky && !is_stopping_) {
    return sticky_loop(connection, static_cast<int>(table_.loops().size()));
  }
  if (const ProcessRecord* process = table_.with_room(port)) return process->loop;
  // No loop will start again, so one that is behind or draining is the best that is left.
  for (int loop = 0; is_stopping_ && std::cmp_less(loop, queue_count_); loop++) {
    if (is_read(port, loop)) return loop;
  }
  return std::nullopt;
}

void SharedPorts::move_stranded(bool sticky) {
  for (int port = 0; port < kMostPorts; port++) {
    for (int loop = 0; entries_[port] && std::cmp_less(loop, queue_count_); loop++) {
      move_stranded(port, loop, sticky);
    }
  }
}

void SharedPorts::move_stranded(int port, int loop, bool sticky) {
  std::deque<Queue>& queues = entries_[port]->queues;
  const auto send = [&](int to, const Passed& connection) {
    return enqueue(queues[to].writer.get(), table_.loop(to), port, connection.socket.get(),
                   connection.history, connection.tls.get());
  };
  std::deque<Passed>& overflow = queues[loop].overflow;
  while (!overflow.empty() && send(loop, overflow.front())) overflow.pop_front();

  const bool must_wait = sticky && !is_stopping_ && std::cmp_less(loop, table_.loops().size());
  if (must_wait || table_.loop(loop).queued <= 0 || is_read(port, loop)) return;
  while (choose_loop(port, -1, sticky).value_or(loop) != loop) {
    Passed connection = dequeue(queues[loop].reader.get(), table_.loop(loop), port);
    if (!connection) return;
    const int to = choose_loop(port, connection.socket.get(), sticky).value_or(loop);
    if (!send(to, connection)) queues[to].overflow.push_back(std::move(connection));
  }
}

}  // namespace gyre::serve
