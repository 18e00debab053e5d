#pragma once

// Where control sockets are, and who may use them. They are in Linux's abstract namespace, so they
// need no writable folder, leave no file behind, and can be listed. Such a socket has no
// permissions: each side asks the kernel who the other is.

#include <sys/socket.h>

#include <optional>
#include <string>
#include <vector>

#include "io/net/address.h"

namespace gyre::serve {

// The socket's name is "gyre/USER/PID/TOKEN/NAME".
struct ControlName {
  // For this process.
  static ControlName make(std::string_view name);
  static std::optional<ControlName> parse(std::string_view text);
  std::string text() const;
  io::Address address() const;
  bool operator==(const ControlName&) const = default;

  uid_t user = 0;
  pid_t pid = 0;
  uint64_t token = 0;  // Random, so that nobody can take the name first.
  std::string name;    // From --name, or empty.
};

// Letters, digits, ".", "_" and "-", up to 48 of them, and not a number, which would be a pid.
bool is_server_name(std::string_view name);

// The listening control sockets in the text of /proc/net/unix. Anybody can make one of any name.
std::vector<ControlName> find_control_names(std::string_view sockets);

// The process at the other end of a connection. Nothing if it is in another container.
std::optional<ucred> peer_of(int connection);

inline bool may_control(uid_t client, uid_t owner) { return client == owner || client == 0; }

}  // namespace gyre::serve
