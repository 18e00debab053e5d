#include "io/dns/lookup.h"

#include <netdb.h>

#include "base/c_pointer.h"
#include "io/net/address.h"

namespace gyre::io {
namespace {

// It owns itself until it has finished.
template <class Request, class T>
struct Lookup : Request {
  explicit Lookup(LookupDone<T> done) : Request{}, done(std::move(done)) {}

  static void finish(Request* request, LookupResult<T> result) {
    const std::unique_ptr<Lookup> self(static_cast<Lookup*>(request));
    self->done(std::move(result));
  }

  // libuv does not call back about a request that it has refused.
  void report_refusal(Loop& loop, int status) {
    if (status < 0) loop.submit([] {}, [this, status] { finish(this, status); });
  }

  LookupDone<T> done;
};

using HostLookup = Lookup<uv_getaddrinfo_t, Addresses>;
using ServiceLookup = Lookup<uv_getnameinfo_t, HostAndService>;

void on_addresses(uv_getaddrinfo_t* request, int status, addrinfo* first) {
  if (status < 0) return HostLookup::finish(request, status);
  const CPointer<addrinfo, uv_freeaddrinfo> owner(first);
  Addresses addresses;
  for (const addrinfo* found = first; found; found = found->ai_next) {
    addresses.push_back(Address::from_system(found->ai_addr, found->ai_addrlen).text());
  }
  HostLookup::finish(request, std::move(addresses));
}

void on_names(uv_getnameinfo_t* request, int status, const char* host, const char* service) {
  if (status < 0) return ServiceLookup::finish(request, status);
  ServiceLookup::finish(request, HostAndService(host, service));
}

}  // namespace

void look_up_host(Loop& loop, const std::string& name, int ip_version, int flags,
                  LookupDone<Addresses> done) {
  addrinfo hints{.ai_flags = flags, .ai_socktype = SOCK_STREAM};
  if (ip_version != 0) hints.ai_family = ip_version == 4 ? AF_INET : AF_INET6;
  auto* lookup = new HostLookup(std::move(done));
  if (name.contains('\0')) return lookup->report_refusal(loop, UV_EINVAL);
  lookup->report_refusal(
      loop, uv_getaddrinfo(loop.uv(), lookup, on_addresses, name.c_str(), nullptr, &hints));
}

void look_up_service(Loop& loop, const std::string& ip, uint16_t port,
                     LookupDone<HostAndService> done) {
  const std::optional<Address> address = Address::from_ip(ip, port);
  auto* lookup = new ServiceLookup(std::move(done));
  if (!address) return lookup->report_refusal(loop, UV_EINVAL);
  lookup->report_refusal(loop,
                         uv_getnameinfo(loop.uv(), lookup, on_names, address->get(), NI_NAMEREQD));
}

}  // namespace gyre::io
