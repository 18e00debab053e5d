#pragma once

// Asks the system about names, as other programs do: the hosts file and NSS count. These block.

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace gyre::io {

// A failure is one of libuv's negative codes, such as UV_EAI_NONAME.
template <class T>
using LookupResult = std::variant<int, T>;

// IP addresses, in the system's order. `ip_version` 0 means both; `flags` are getaddrinfo()'s.
LookupResult<std::vector<std::string>> look_up_host(const std::string& name, int ip_version,
                                                    int flags);
// The names of a host and of the service at its port.
LookupResult<std::pair<std::string, std::string>> look_up_service(const std::string& ip,
                                                                  uint16_t port);

}  // namespace gyre::io
