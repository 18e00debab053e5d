#include "io/net/activation.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/guarded.h"
#include "io/descriptors.h"
#include "io/net/socket.h"

namespace gyre::io {
namespace {

constexpr int kFirstActivated = 3;

struct Activated {
  Fd socket;
  Address address;
  int last_copy = -1;  // Not ours: its owner may have closed it.

  bool is_free() const {
    struct stat ours{};
    struct stat theirs{};
    return fstat(socket.get(), &ours) < 0 || fstat(last_copy, &theirs) < 0 ||
           ours.st_ino != theirs.st_ino || ours.st_dev != theirs.st_dev;
  }
};

Guarded<std::vector<Activated>> activated;

int number_in(const char* variable) {
  const char* value = std::getenv(variable);
  const std::string_view text = value ? value : "";
  int number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

bool is_same_place(const Address& a, const Address& b) {
  if (a.family() != b.family() || a.port() != b.port()) return false;
  if (a.family() != AF_UNIX || a.text().starts_with('\0')) return a.text() == b.text();
  // Nobody can reach a socket whose file the program has removed.
  std::error_code missing;
  const auto file = std::filesystem::canonical(a.text(), missing);
  return !missing && file == std::filesystem::canonical(b.text(), missing);
}

bool covers(const Address& wanted, const Address& given) {
  return wanted.port() != 0 && wanted.port() == given.port() &&
         (wanted.text() == "::" || wanted.text() == "0.0.0.0");
}

}  // namespace

void note_activated_sockets() {
  // A child inherits the variables, but not the descriptors.
  if (number_in("LISTEN_PID") != getpid()) return;
  const int count = number_in("LISTEN_FDS");
  int end = kFirstActivated;
  while (end - kFirstActivated < count && fcntl(end, F_SETFD, FD_CLOEXEC) == 0) end++;
  for (int fd = kFirstActivated; fd < end; fd++) {
    Address address;
    if (is_stream_listener(fd) &&
        address.fill([&](auto... room) { return getsockname(fd, room...); }) == 0) {
      activated.lock()->push_back({duplicate(fd), address});
    }
  }
}

Fd activated_socket(const Address& wanted) {
  const auto sockets = activated.lock();
  for (const auto suits : {is_same_place, covers}) {
    const auto found = std::ranges::find_if(*sockets, [&](const Activated& each) {
      return suits(wanted, each.address) && each.is_free();
    });
    if (found == sockets->end()) continue;
    Fd copy = duplicate(found->socket.get());
    found->last_copy = copy.get();
    return copy;
  }
  return {};
}

}  // namespace gyre::io
