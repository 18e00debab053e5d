#include <netdb.h>

#include <set>

#include "io/dns/lookup.h"
#include "io/dns/resolver.h"
#include "io/error.h"
#include "runtime/pooled.h"

template <>
constexpr auto gyre::engine::kFields<gyre::io::DnsRecord> =
    std::tuple{field("type", &io::DnsRecord::type), field("ttl", &io::DnsRecord::ttl),
               // In the order that they have on the wire.
               field("fields", &io::DnsRecord::fields)};

namespace gyre::bindings {
namespace {

// The realm owns the callbacks, since a lookup can outlast its isolate.
struct PendingLookups {
  std::set<std::shared_ptr<runtime::Completion>> completions;
};

auto complete_lookup(runtime::Realm& realm, v8::Local<v8::Function> callback,
                     runtime::Request kind) {
  const auto owned = std::make_shared<runtime::Completion>(realm, callback, kind);
  realm.state<PendingLookups>().completions.insert(owned);
  return [&realm, weak = std::weak_ptr(owned)](auto result) {
    const auto completion = weak.lock();
    if (!completion) return;
    realm.state<PendingLookups>().completions.erase(completion);
    completion->finish(std::move(result));
  };
}

void look_up_host(runtime::Realm& realm, const std::string& name, int ip_version, int flags,
                  v8::Local<v8::Function> callback) {
  io::look_up_host(realm.loop(), name, ip_version, flags,
                   complete_lookup(realm, callback, runtime::Request::kHostLookup));
}

void look_up_service(runtime::Realm& realm, const std::string& ip, uint16_t port,
                     v8::Local<v8::Function> callback) {
  io::look_up_service(realm.loop(), ip, port,
                      complete_lookup(realm, callback, runtime::Request::kServiceLookup));
}

struct ResolverHandle final : runtime::Resource {
  explicit ResolverHandle(io::Loop& loop) : resolver(loop) {}

  io::Resolver resolver;
};

Result<std::unique_ptr<ResolverHandle>> open(runtime::Realm& realm, int timeout_ms, int tries,
                                             int max_timeout_ms) {
  auto handle = std::make_unique<ResolverHandle>(realm.loop());
  GYRE_TRY(handle->resolver.open({timeout_ms, tries, max_timeout_ms}));
  return handle;
}

using QueryCallback = runtime::CallbackOf<std::string, std::vector<io::DnsRecord>>;

io::Resolver::Done report_to(runtime::Realm& realm, QueryCallback callback) {
  return [&realm, callback = std::move(callback)](std::string_view error,
                                                  std::vector<io::DnsRecord> records) {
    realm.enter(callback, error, std::move(records));
  };
}

Result<io::Address> to_address(std::string_view ip) {
  if (const std::optional<io::Address> address = io::Address::from_ip(ip)) return *address;
  return io::system_error(EINVAL, "inet_pton");
}

void query(runtime::Realm& realm, ResolverHandle& handle, const std::string& name,
           const std::string& type, QueryCallback callback) {
  handle.resolver.query(name, type, report_to(realm, std::move(callback)));
}

Result<void> reverse(runtime::Realm& realm, ResolverHandle& handle, std::string_view ip,
                     QueryCallback callback) {
  const io::Address address = GYRE_TRY(to_address(ip));
  handle.resolver.reverse(address, report_to(realm, std::move(callback)));
  return {};
}

void cancel(ResolverHandle& handle) { handle.resolver.cancel(); }
std::string servers(ResolverHandle& handle) { return handle.resolver.servers(); }

Result<void> set_servers(ResolverHandle& handle, const std::string& list) {
  return handle.resolver.set_servers(list);
}

Result<void> set_local_address(ResolverHandle& handle, std::string_view ip) {
  handle.resolver.set_local_address(GYRE_TRY(to_address(ip)));
  return {};
}

constexpr engine::Export kExports[] = {
    // The result is a negative errno if the lookup fails.
    engine::alias("LookupCallback<T>: Done<T | number>"),
    engine::type<io::DnsRecord>("DnsRecord"),
    // `error` is empty, or a code such as "ENOTFOUND".
    engine::type<QueryCallback>("QueryCallback(error, records)"),
    // On the thread pool. Version 0 means both.
    engine::function<look_up_host>(
        "lookUpHost(name, ipVersion, flags, callback: LookupCallback<string[]>)"),
    // On the thread pool.
    engine::function<look_up_service>(
        "lookUpService(ip, port, callback: LookupCallback<[host: string, service: string]>)"),
    // Makes a resolver. It keeps the process running only while it has a query.
    engine::function<open>("open(timeout, tries, maxTimeout)"),
    engine::function<query>("query(id, name, type, callback)"),
    // Gives PTR records, which may repeat.
    engine::function<reverse>("reverse(id, ip, callback)"),
    engine::function<cancel>("cancel(id)"),
    // "10.0.0.1:53,[::1]:53".
    engine::function<servers>("servers(id)"),
    engine::function<set_servers>("setServers(id, servers)"),
    // For the servers of the address's family.
    engine::function<set_local_address>("setLocalAddress(id, ip)"),
    GYRE_CONSTANT(AI_ADDRCONFIG),
    GYRE_CONSTANT(AI_ALL),
    GYRE_CONSTANT(AI_V4MAPPED),
};
const engine::Binding kBinding("dns", kExports);

}  // namespace
}  // namespace gyre::bindings
