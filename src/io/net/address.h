#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gyre::io {

// Where a socket is: an IP address and port, or the name of a Unix socket.
class Address {
 public:
  // IPv6 text may end in a zone: "fe80::1%eth0".
  static std::optional<Address> from_ip(std::string_view ip, uint16_t port = 0);
  // A name that starts with NUL is in the abstract namespace. Nothing if it is too long.
  static std::optional<Address> from_path(std::string_view path);
  static Address from_system(const sockaddr* address, socklen_t size);

  // Lets a call such as getsockname() write the address. Returns what the call does.
  auto fill(auto call) {
    size_ = sizeof storage_;
    return call(reinterpret_cast<sockaddr*>(&storage_), &size_);
  }

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  socklen_t size() const { return size_; }
  int family() const { return storage_.ss_family; }
  const sockaddr_in& v4() const { return reinterpret_cast<const sockaddr_in&>(storage_); }
  const sockaddr_in6& v6() const { return reinterpret_cast<const sockaddr_in6&>(storage_); }

  // 4, 6, or 0 for anything else.
  int ip_version() const;
  // The IP address in its shortest form, or the path.
  std::string text() const;
  uint16_t port() const;

 private:
  sockaddr_storage storage_{};
  socklen_t size_ = 0;
};

// 4, 6, or 0 if `text` is not an IP address.
int ip_version(std::string_view text);

}  // namespace gyre::io
