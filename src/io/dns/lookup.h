#pragma once

// Asks the system about names, as other programs do: the hosts file and NSS count. libuv gives
// these at most half of the thread pool, so a silent name server does not hold up files and crypto.

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "io/loop.h"

namespace gyre::io {

// A failure is one of libuv's negative codes, such as UV_EAI_NONAME.
template <class T>
using LookupResult = std::variant<int, T>;
// Runs once, from the loop, and at the latest while that is destroyed.
template <class T>
using LookupDone = std::move_only_function<void(LookupResult<T>)>;

using Addresses = std::vector<std::string>;
using HostAndService = std::pair<std::string, std::string>;

// IP addresses, in the system's order. `ip_version` 0 means both; `flags` are getaddrinfo()'s.
void look_up_host(Loop& loop, const std::string& name, int ip_version, int flags,
                  LookupDone<Addresses> done);
// The names of a host and of the service at its port.
void look_up_service(Loop& loop, const std::string& ip, uint16_t port,
                     LookupDone<HostAndService> done);

}  // namespace gyre::io
