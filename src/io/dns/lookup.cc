#include "io/dns/lookup.h"

#include <netdb.h>
#include <uv.h>

#include <array>
#include <cerrno>

#include "base/c_pointer.h"
#include "io/net/address.h"

namespace gyre::io {
namespace {

int to_status(int error) {
  constexpr std::pair<int, int> kStatuses[] = {
      {EAI_ADDRFAMILY, UV_EAI_ADDRFAMILY}, {EAI_AGAIN, UV_EAI_AGAIN},
      {EAI_BADFLAGS, UV_EAI_BADFLAGS},     {EAI_FAMILY, UV_EAI_FAMILY},
      {EAI_MEMORY, UV_EAI_MEMORY},         {EAI_NODATA, UV_EAI_NODATA},
      {EAI_NONAME, UV_EAI_NONAME},         {EAI_OVERFLOW, UV_EAI_OVERFLOW},
  };
  if (error == EAI_SYSTEM && errno != 0) return -errno;
  for (const auto& [known, status] : kStatuses) {
    if (error == known) return status;
  }
  return UV_EAI_FAIL;
}

}  // namespace

LookupResult<std::vector<std::string>> look_up_host(const std::string& name, int ip_version,
                                                    int flags) {
  if (name.contains('\0')) return UV_EINVAL;
  addrinfo hints{.ai_flags = flags, .ai_socktype = SOCK_STREAM};
  if (ip_version != 0) hints.ai_family = ip_version == 4 ? AF_INET : AF_INET6;
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &hints, &first)) return to_status(error);
  const CPointer<addrinfo, freeaddrinfo> owner(first);
  std::vector<std::string> addresses;
  for (const addrinfo* found = first; found; found = found->ai_next) {
    addresses.push_back(Address::from_system(found->ai_addr, found->ai_addrlen).text());
  }
  return addresses;
}

LookupResult<std::pair<std::string, std::string>> look_up_service(const std::string& ip,
                                                                  uint16_t port) {
  const std::optional<Address> address = Address::from_ip(ip, port);
  if (!address) return UV_EINVAL;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> service{};
  const int error = getnameinfo(address->get(), address->size(), host.data(), host.size(),
                                service.data(), service.size(), NI_NAMEREQD);
  if (error != 0) return to_status(error);
  return std::pair<std::string, std::string>(host.data(), service.data());
}

}  // namespace gyre::io
