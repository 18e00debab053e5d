#include "inspector/server/server.h"

#include <netdb.h>
#include <sys/random.h>

#include <format>
#include <future>

#include "inspector/server/conversation.h"
#include "io/fd_stream.h"
#include "io/net/acceptor.h"
#include "io/net/bind.h"
#include "io/net/socket.h"
#include "io/thread.h"

namespace gyre::inspector {
namespace {

// For clients that have not been admitted, which could be anybody.
constexpr size_t kMostStrangers = 256;
constexpr uint64_t kStrangerTimeoutMs = 10'000;

std::string random_uuid() {
  std::array<uint16_t, 8> words{};
  GYRE_CHECK(::getrandom(words.data(), sizeof words, 0) == sizeof words);
  return std::format("{:04x}{:04x}-{:04x}-4{:03x}-{:04x}-{:04x}{:04x}{:04x}", words[0], words[1],
                     words[2], words[3] & 0xfff, (words[4] & 0x3fff) | 0x8000, words[5], words[6],
                     words[7]);
}

// Prefers IPv4, which is where debuggers look first.
std::optional<io::Address> resolve(const Endpoint& endpoint) {
  if (const auto address = io::Address::from_ip(endpoint.host, endpoint.port)) return address;
  for (const int family : {AF_INET, AF_INET6}) {
    const addrinfo wanted{.ai_family = family, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (::getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &wanted,
                      &found))
      continue;
    const io::Address address = io::Address::from_system(found->ai_addr, found->ai_addrlen);
    ::freeaddrinfo(found);
    return address;
  }
  return std::nullopt;
}

bool is_loopback_address(const io::Address& address) {
  if (address.ip_version() == 6) return IN6_IS_ADDR_LOOPBACK(&address.v6().sin6_addr);
  return ntohl(address.v4().sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

}  // namespace

class Server::Client final : io::Stream::Listener, Conversation::Listener {
 public:
  Client(Server& server, int id, Fd socket)
      : server_(server),
        id_(id),
        stream_(*server.loop_, std::move(socket), io::FdStream::Kind::kSocket),
        timeout_(*server.loop_, [this] { close(); }),
        conversation_(server.listing_, *this) {
    stream_.set_listener(this);
    stream_.set_reading(true);
    timeout_.start(kStrangerTimeoutMs);
  }
  ~Client() { conversation_.end(); }

  int id() const { return id_; }
  bool is_stranger() const { return !link_; }

  void deliver(const std::optional<std::string>& message) {
    if (message) return conversation_.send(*message);
    conversation_.end();
    hang_up_if_over();
  }

 private:
  void write(std::string_view bytes) override { stream_.write(as_bytes(bytes)); }

  void on_admitted() override {
    timeout_.stop();
    std::fputs("Debugger attached.\n", stderr);
    // The server outlives every task that its loop runs.
    link_.emplace(server_.target_, Peer::Kind::kSocket,
                  [mailbox = server_.loop_->mailbox(), server = &server_,
                   id = id_](std::optional<std::string> message) {
                    mailbox->post([server, id, message = std::move(message)] {
                      server->deliver(id, message);
                    });
                  });
  }

  void on_message(std::string message) override { link_->send(std::move(message)); }

  void on_data(Bytes bytes) override {
    if (conversation_.is_over()) return;
    conversation_.read(bytes);
    hang_up_if_over();
  }
  void on_end() override { close(); }
  void on_read_error(int) override { close(); }
  void on_drain(int) override {}

  void hang_up_if_over() {
    if (!conversation_.is_over()) return;
    link_.reset();
    timeout_.start(kStrangerTimeoutMs);
    stream_.shutdown();
  }

  void close() {
    server_.clients_.remove_if([this](const Client& client) { return &client == this; });
  }

  Server& server_;
  const int id_;
  io::FdStream stream_;
  io::Timer timeout_;
  Conversation conversation_;
  std::optional<Link> link_;
};

Server::Server(Endpoint endpoint, Listing listing, std::shared_ptr<Target> target)
    : endpoint_(std::move(endpoint)), listing_(std::move(listing)), target_(std::move(target)) {
  listing_.id = random_uuid();
}

Server::~Server() = default;

Result<std::unique_ptr<Server>> Server::open(const Endpoint& endpoint, Listing listing,
                                             std::shared_ptr<Target> target) {
  const auto refuse = [&](int status) {
    return fail(uv_err_name(status), std::format("Starting inspector on {} failed: {}",
                                                 endpoint.text(), uv_strerror(status)));
  };
  if (endpoint.port > UINT16_MAX) return refuse(UV_EINVAL);
  std::optional<io::Address> address = resolve(endpoint);
  if (!address) return refuse(UV_EAI_NONAME);
  const int fd = io::open_socket(address->ip_version(), false);
  if (fd < 0) return refuse(fd);
  Fd socket(fd);
  io::set_socket_option(fd, io::SocketOption::kNoDelay, 1);
  if (const int status = io::bind_socket(fd, *address, {.reuse_address = true}))
    return refuse(status);
  if (::listen(fd, SOMAXCONN) != 0) return refuse(-errno);
  address->fill([fd](auto... room) { return ::getsockname(fd, room...); });

  std::unique_ptr<Server> server(
      new Server({endpoint.host, address->port()}, std::move(listing), std::move(target)));
  server->is_loopback_ = is_loopback_address(*address);
  std::promise<Result<void>> started;
  std::future<Result<void>> outcome = started.get_future();
  auto serve = [self = server.get(), socket = std::move(socket),
                started = std::move(started)](const std::stop_token& stop) mutable {
    // A loop that the main thread made would become the one that addons take for the default.
    Result<std::unique_ptr<io::Loop>> loop = io::Loop::create();
    if (!loop) return started.set_value(Failure(loop.error()));
    self->loop_ = *std::move(loop);
    started.set_value({});
    self->run(std::move(socket), stop);
  };
  server->thread_ = io::start_thread("gyre inspector", std::move(serve));
  GYRE_TRY(outcome.get());
  return server;
}

void Server::run(Fd socket, const std::stop_token& stop) {
  io::Acceptor acceptor(*loop_, std::move(socket), [this](Fd connection, int) {
    if (connection) accept(std::move(connection));
  });
  acceptor.listen(SOMAXCONN);
  const std::stop_callback wake(stop, [this] { loop_->mailbox()->wake(); });
  while (!stop.stop_requested()) loop_->poll(-1);
  loop_->poll(0);  // For what the target said last.
  clients_.clear();
}

void Server::accept(Fd connection) {
  // The oldest gives way, so that silent clients cannot keep a debugger out.
  if (std::ranges::count_if(clients_, &Client::is_stranger) >= std::ptrdiff_t{kMostStrangers})
    clients_.erase(std::ranges::find_if(clients_, &Client::is_stranger));
  clients_.emplace_back(*this, ++last_client_, std::move(connection));
}

void Server::deliver(int client, const std::optional<std::string>& message) {
  const auto found = std::ranges::find(clients_, client, &Client::id);
  if (found != clients_.end()) found->deliver(message);
}

}  // namespace gyre::inspector
