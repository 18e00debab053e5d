#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "base/lifetime.h"
#include "base/result.h"
#include "io/dns/record.h"
#include "io/net/address.h"
#include "io/timer.h"

struct ares_channeldata;

namespace gyre::io {

// Speaks DNS to name servers, through c-ares.
class Resolver {
 public:
  struct Options {
    int timeout_ms;  // Of the first try. Negative for the system's.
    int tries;
    int max_timeout_ms;  // 0 for no limit.
  };
  // `error` is empty, or a code such as "ENOTFOUND". It runs from the loop, never inside a call to
  // the resolver, and may destroy it. It does not run once the resolver is destroyed.
  using Done = std::move_only_function<void(std::string_view error, std::vector<DnsRecord>)>;

  explicit Resolver(Loop& loop);
  ~Resolver();
  // Must succeed before any other call.
  Result<void> open(const Options& options);

  // `type` is "A", "MX", "ANY" and so on.
  void query(const std::string& name, const std::string& type, Done done);
  // Gives a PTR record for each name, from the hosts file or from DNS.
  void reverse(const Address& address, Done done);
  // Ends every query with "ECANCELLED".
  void cancel();

  // Comma-separated, with ports: "10.0.0.1:53,[::1]:53".
  std::string servers() const;
  Result<void> set_servers(const std::string& servers);
  // For the servers of the address's family.
  void set_local_address(const Address& address);

 private:
  class Connection;
  struct Query;

  void watch(int fd, bool readable, bool writable);
  void process(int fd, uint32_t events);
  void schedule();

  Loop& loop_;
  ares_channeldata* channel_ = nullptr;
  std::map<int, std::unique_ptr<Connection>> connections_;
  std::deque<std::unique_ptr<Query>> finished_;
  Timer timer_;
  Lifetime lifetime_;
};

}  // namespace gyre::io
