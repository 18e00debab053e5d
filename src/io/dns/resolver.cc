#include "io/dns/resolver.h"

#include <ares.h>
#include <netdb.h>

#include <algorithm>

#include "base/c_pointer.h"

namespace gyre::io {
namespace {

std::string_view error_code(int status) {
  switch (status) {
#define GYRE_CODE(name) \
  case ARES_##name:     \
    return #name;
    GYRE_CODE(ENODATA)
    GYRE_CODE(EFORMERR)
    GYRE_CODE(ESERVFAIL)
    GYRE_CODE(ENOTFOUND)
    GYRE_CODE(ENOTIMP)
    GYRE_CODE(EREFUSED)
    GYRE_CODE(EBADQUERY)
    GYRE_CODE(EBADNAME)
    GYRE_CODE(EBADFAMILY)
    GYRE_CODE(EBADRESP)
    GYRE_CODE(ECONNREFUSED)
    GYRE_CODE(ETIMEOUT)
    GYRE_CODE(EOF)
    GYRE_CODE(EFILE)
    GYRE_CODE(ENOMEM)
    GYRE_CODE(EBADSTR)
    GYRE_CODE(ECANCELLED)
    GYRE_CODE(ENOSERVER)
#undef GYRE_CODE
    case ARES_SUCCESS:
      return {};
    default:
      return "UNKNOWN_ARES_ERROR";
  }
}

Result<void> checked(int status) {
  if (status == ARES_SUCCESS) return {};
  return fail(std::string(error_code(status)), ares_strerror(status));
}

}  // namespace

// A socket that c-ares owns.
class Resolver::Connection final : public Watcher {
 public:
  Connection(Resolver& resolver, int fd)
      : Watcher(resolver.loop_.poller()), resolver_(resolver), fd_(fd) {}

  void want(uint32_t events) { watch(fd_, events); }

 private:
  void on_ready(uint32_t events) override { resolver_.process(fd_, events); }

  Resolver& resolver_;
  int fd_;
};

// c-ares owns it until it calls back, which it does exactly once.
struct Resolver::Query {
  Resolver& resolver;
  Done done;
  int status = ARES_SUCCESS;
  std::vector<DnsRecord> records;

  static void finish(void* pointer, int status, std::vector<DnsRecord> records) {
    std::unique_ptr<Query> query(static_cast<Query*>(pointer));
    query->status = status;
    query->records = std::move(records);
    Resolver& resolver = query->resolver;
    resolver.finished_.push_back(std::move(query));
  }
};

Resolver::Resolver(Loop& loop)
    : loop_(loop), timer_(loop, [this] { process(ARES_SOCKET_BAD, 0); }) {
  timer_.set_referenced(true);
}

Resolver::~Resolver() { ares_destroy(channel_); }

Result<void> Resolver::open(const Options& options) {
  static const int initialised = ares_library_init(ARES_LIB_INIT_ALL);
  if (initialised != ARES_SUCCESS) return checked(initialised);
  ares_options settings{};
  // A server's refusal or failure is the answer, and is not retried as if it had been silent.
  settings.flags = ARES_FLAG_NOCHECKRESP;
  settings.timeout = options.timeout_ms;
  settings.tries = options.tries;
  settings.maxtimeout = options.max_timeout_ms;
  settings.qcache_max_ttl = 0;
  settings.sock_state_cb_data = this;
  settings.sock_state_cb = [](void* self, ares_socket_t fd, int readable, int writable) {
    static_cast<Resolver*>(self)->watch(fd, readable != 0, writable != 0);
  };
  int given = ARES_OPT_FLAGS | ARES_OPT_TRIES | ARES_OPT_QUERY_CACHE | ARES_OPT_SOCK_STATE_CB;
  if (options.timeout_ms >= 0) given |= ARES_OPT_TIMEOUTMS;
  if (options.max_timeout_ms > 0) given |= ARES_OPT_MAXTIMEOUTMS;
  return checked(ares_init_options(&channel_, &settings, given));
}

void Resolver::query(const std::string& name, const std::string& type, Done done) {
  auto* query = new Query{*this, std::move(done)};
  ares_dns_rec_type_t number = ARES_REC_TYPE_ANY;
  if (name.contains('\0')) {
    Query::finish(query, ARES_EBADNAME, {});
  } else if (!ares_dns_rec_type_fromstr(&number, type.c_str())) {
    Query::finish(query, ARES_EBADQUERY, {});
  } else {
    const auto on_answer = [](void* asked, ares_status_t status, size_t,
                              const ares_dns_record_t* response) {
      Query::finish(asked, status, response ? read_answers(response) : std::vector<DnsRecord>());
    };
    ares_query_dnsrec(channel_, name.c_str(), ARES_CLASS_IN, number, on_answer, query, nullptr);
  }
  schedule();
}

void Resolver::reverse(const Address& address, Done done) {
  const auto on_answer = [](void* asked, int status, int, hostent* host) {
    std::vector<DnsRecord> records;
    std::vector<std::string> names;
    for (char** alias = host ? host->h_aliases : nullptr; alias && *alias; alias++)
      names.emplace_back(*alias);
    // From DNS, the aliases are all the names, in order. From the hosts file, they lack the first.
    if (host && host->h_name && !std::ranges::contains(names, host->h_name))
      names.emplace(names.begin(), host->h_name);
    for (std::string& name : names)
      records.emplace_back("PTR").fields.emplace_back(std::move(name));
    Query::finish(asked, status, std::move(records));
  };
  auto* query = new Query{*this, std::move(done)};
  if (address.family() == AF_INET) {
    ares_gethostbyaddr(channel_, &address.v4().sin_addr, sizeof(in_addr), AF_INET, on_answer,
                       query);
  } else {
    ares_gethostbyaddr(channel_, &address.v6().sin6_addr, sizeof(in6_addr), AF_INET6, on_answer,
                       query);
  }
  schedule();
}

void Resolver::cancel() {
  ares_cancel(channel_);
  schedule();
}

std::string Resolver::servers() const {
  const CPointer<char, ares_free_string> text(ares_get_servers_csv(channel_));
  return text ? text.get() : "";
}

Result<void> Resolver::set_servers(const std::string& servers) {
  return checked(ares_set_servers_ports_csv(channel_, servers.c_str()));
}

void Resolver::set_local_address(const Address& address) {
  if (address.family() == AF_INET) {
    ares_set_local_ip4(channel_, ntohl(address.v4().sin_addr.s_addr));
  } else {
    ares_set_local_ip6(channel_, address.v6().sin6_addr.s6_addr);
  }
}

void Resolver::watch(int fd, bool readable, bool writable) {
  if (!readable && !writable) {
    connections_.erase(fd);
    return;
  }
  std::unique_ptr<Connection>& connection = connections_[fd];
  if (!connection) connection = std::make_unique<Connection>(*this, fd);
  connection->want((readable ? EPOLLIN : 0U) | (writable ? EPOLLOUT : 0U));
}

void Resolver::process(int fd, uint32_t events) {
  ares_fd_events_t ready{fd, ARES_FD_EVENT_NONE};
  if (events & (EPOLLIN | EPOLLERR | EPOLLHUP)) ready.events |= ARES_FD_EVENT_READ;
  if (events & EPOLLOUT) ready.events |= ARES_FD_EVENT_WRITE;
  ares_process_fds(channel_, &ready, events == 0 ? 0 : 1, ARES_PROCESS_FLAG_NONE);

  // What these callbacks finish at once waits for the next turn, so that they cannot starve the
  // loop.
  const Lifetime::Watch self(lifetime_);
  for (size_t left = finished_.size(); left > 0; left--) {
    const std::unique_ptr<Query> query = std::move(finished_.front());
    finished_.pop_front();
    query->done(error_code(query->status), std::move(query->records));
    if (self.ended()) return;
  }
  schedule();
}

// The timer runs for as long as any query does, and so keeps the loop alive.
void Resolver::schedule() {
  timeval wait{};
  if (!finished_.empty()) {
    timer_.start(0);
  } else if (ares_timeout(channel_, nullptr, &wait)) {
    timer_.start((wait.tv_sec * 1000) + ((wait.tv_usec + 999) / 1000));
  } else {
    timer_.stop();
  }
}

}  // namespace gyre::io
