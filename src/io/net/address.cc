#include "io/net/address.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstring>

namespace gyre::io {
namespace {

constexpr size_t kPathOffset = offsetof(sockaddr_un, sun_path);

bool is_zone(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) || letter == '-' || letter == '.' || letter == ':';
  });
}

// Writes the address in network order, and returns its version or 0.
int parse_ip(std::string_view text, in6_addr& bytes, std::string_view& zone) {
  if (const size_t mark = text.find('%'); mark != std::string_view::npos) {
    zone = text.substr(mark + 1);
    text = text.substr(0, mark);
    if (!is_zone(zone)) return 0;
  }
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || text.contains('\0')) return 0;
  std::ranges::copy(text, terminated.begin());
  if (zone.empty() && inet_pton(AF_INET, terminated.data(), &bytes) == 1) return 4;
  return inet_pton(AF_INET6, terminated.data(), &bytes) == 1 ? 6 : 0;
}

uint32_t zone_index(std::string_view zone) {
  uint32_t index = 0;
  if (std::from_chars(zone.begin(), zone.end(), index).ptr == zone.end()) return index;
  return if_nametoindex(std::string(zone).c_str());
}

}  // namespace

int ip_version(std::string_view text) {
  in6_addr bytes{};
  std::string_view zone;
  return parse_ip(text, bytes, zone);
}

std::optional<Address> Address::from_ip(std::string_view ip, uint16_t port) {
  in6_addr bytes{};
  std::string_view zone;
  const int version = parse_ip(ip, bytes, zone);
  if (version == 0) return std::nullopt;
  if (version == 4) {
    const sockaddr_in address{AF_INET, htons(port), {bytes.s6_addr32[0]}};
    return from_system(reinterpret_cast<const sockaddr*>(&address), sizeof address);
  }
  const sockaddr_in6 address{AF_INET6, htons(port), 0, bytes, zone_index(zone)};
  return from_system(reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

std::optional<Address> Address::from_path(std::string_view path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.empty() || path.size() > sizeof address.sun_path) return std::nullopt;
  if (path.front() != '\0' && path.contains('\0')) return std::nullopt;
  std::ranges::copy(path, address.sun_path);
  return from_system(reinterpret_cast<const sockaddr*>(&address), kPathOffset + path.size());
}

Address Address::from_system(const sockaddr* address, socklen_t size) {
  Address copy;
  copy.size_ = std::min<socklen_t>(size, sizeof copy.storage_);
  std::memcpy(&copy.storage_, address, copy.size_);
  return copy;
}

int Address::ip_version() const {
  if (family() == AF_INET) return 4;
  return family() == AF_INET6 ? 6 : 0;
}

std::string Address::text() const {
  std::array<char, INET6_ADDRSTRLEN> room{};
  if (family() == AF_INET) return inet_ntop(AF_INET, &v4().sin_addr, room.data(), room.size());
  if (family() == AF_INET6) {
    std::string ip = inet_ntop(AF_INET6, &v6().sin6_addr, room.data(), room.size());
    if (v6().sin6_scope_id != 0 && if_indextoname(v6().sin6_scope_id, room.data())) {
      ip.append("%").append(room.data());
    }
    return ip;
  }
  if (family() != AF_UNIX || size_ <= kPathOffset) return {};
  const char* path = reinterpret_cast<const char*>(&storage_) + kPathOffset;
  const size_t length = size_ - kPathOffset;
  return {path, path[0] == '\0' ? length : strnlen(path, length)};
}

uint16_t Address::port() const {
  if (family() == AF_INET) return ntohs(v4().sin_port);
  return family() == AF_INET6 ? ntohs(v6().sin6_port) : 0;
}

}  // namespace gyre::io
