#include "serve/supervisor/ports.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "io/net/bind.h"
#include "io/net/socket.h"
#include "serve/channel.h"
#include "serve/queue.h"

namespace gyre::serve {
namespace {

bool is_same(const PortRequest& a, const PortRequest& b) {
  return a.ordinal == b.ordinal && a.ipv6_only == b.ipv6_only &&
         a.address.size() == b.address.size() &&
         std::memcmp(a.address.get(), b.address.get(), a.address.size()) == 0;
}

}  // namespace

void SharedPorts::Entry::stop_listening() {
  if (!file.empty()) unlink(std::exchange(file, {}).c_str());
  listener = {};
}

int SharedPorts::bind(Entry& entry) {
  const auto& [address, ipv6_only, file_mode, ordinal] = entry.request;
  const auto [fd, is_activated] =
      io::open_bound(address, /*datagram=*/false, {.reuse_address = true, .ipv6_only = ipv6_only});
  if (fd < 0) return fd;
  entry.listener = Fd(fd);
  entry.is_activated = is_activated;
  if (is_activated || address.ip_version() != 0 || address.text().starts_with('\0')) return 0;
  entry.file = address.text();
  return io::share_socket_file(fd, (file_mode & S_IROTH) != 0, (file_mode & S_IWOTH) != 0);
}

int SharedPorts::obtain(const PortRequest& request) {
  auto place = std::ranges::find_if(
      entries_, [&](const auto& entry) { return entry && is_same(entry->request, request); });
  if (place == entries_.end()) {
    place = std::ranges::find_if(entries_, std::logical_not());
    if (place == entries_.end()) return -EMFILE;
    auto entry = std::make_unique<Entry>();
    entry->request = request;
    if (getentropy(entry->secret.data(), entry->secret.size()) < 0) return -errno;
    if (const int status = bind(*entry)) return status;
    while (entry->queues.size() < table_.loops().size()) {
      auto ends = open_channel();
      if (!ends) return ends.error().number;
      // Each connection takes under a kilobyte of this. The kernel lowers it to its own limit.
      io::set_socket_option(ends->first.get(), io::SocketOption::kSendBuffer, 8 << 20);
      entry->queues.push_back({std::move(ends->first), std::move(ends->second)});
    }
    *place = std::move(entry);
  } else if (Entry& entry = **place;
             !entry.listener || (!entry.file.empty() && access(entry.file.c_str(), F_OK) < 0)) {
    // Programs often remove a socket's file before they listen, in case it is left from a crash.
    if (const int status = bind(entry)) return status;
  }
  return static_cast<int>(place - entries_.begin());
}

std::vector<int> SharedPorts::descriptors(int port, int loop) const {
  const Entry& entry = *entries_[port];
  std::vector<int> numbers{entry.listener.get(), entry.queues[loop].reader.get()};
  for (const Queue& queue : entry.queues) numbers.push_back(queue.writer.get());
  return numbers;
}

void SharedPorts::keep_only(uint64_t wanted) {
  for (int port = 0; port < kMostPorts; port++) {
    if (!entries_[port] || (wanted >> port & 1) != 0) continue;
    for (size_t loop = 0; loop < table_.loops().size(); loop++) {
      while (dequeue(entries_[port]->queues[loop].reader.get(), table_.loops()[loop])) continue;
    }
    entries_[port].reset();
  }
}

void SharedPorts::stop_listening() {
  for (const std::unique_ptr<Entry>& entry : entries_) {
    if (!entry) continue;
    // A connection that the kernel completed after the last accept would be reset, with its request
    // already sent. One that is ignored tries again and is refused, which a proxy can safely retry.
    if (entry->listener && !entry->is_activated && entry->request.address.ip_version() != 0) {
      io::ignore_handshakes(entry->listener.get());
    }
    entry->stop_listening();
  }
}

void SharedPorts::move_stranded() {
  for (int loop = 0; std::cmp_less(loop, table_.loops().size()); loop++) {
    if (table_.loops()[loop].queued <= 0) continue;
    for (int port = 0; port < kMostPorts; port++) {
      const auto reads = [&](const ProcessRecord& process) {
        return process.loop == loop && process.takes(port);
      };
      if (entries_[port] && std::ranges::none_of(table_.processes(), reads)) {
        move_stranded(*entries_[port], port, loop);
      }
    }
  }
}

void SharedPorts::move_stranded(Entry& entry, int port, int from) {
  const std::span<LoopRecord> loops = table_.loops();
  while (const ProcessRecord* process = table_.with_room(port)) {
    const int to = process->loop;
    const Fd connection = to == from ? Fd() : dequeue(entry.queues[from].reader.get(), loops[from]);
    if (!connection) return;
    if (enqueue(entry.queues[to].writer.get(), loops[to], connection.get())) continue;
    enqueue(entry.queues[from].writer.get(), loops[from], connection.get());
    return;
  }
}

}  // namespace gyre::serve
