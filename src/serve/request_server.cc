#include "serve/request_server.h"

#include <algorithm>
#include <cerrno>

#include "io/fd_stream.h"
#include "io/net/bind.h"

namespace gyre::serve {
namespace {

constexpr size_t kMostClients = 64;
constexpr uint64_t kClientTimeoutMs = 10'000;

}  // namespace

class RequestServer::Client final : public std::enable_shared_from_this<Client>,
                                    private io::Stream::Listener {
 public:
  Client(RequestServer& server, Fd socket, Reader reader)
      : server_(server),
        stream_(server.loop_, std::move(socket), io::FdStream::Kind::kSocket),
        timeout_(server.loop_, [this] { close(); }),
        reader_(std::move(reader)) {
    stream_.set_listener(this);
    stream_.set_reading(true);
    timeout_.start(kClientTimeoutMs);
  }

  bool awaits_answer() const { return has_asked_ && !is_answered_; }

 private:
  void on_data(Bytes bytes) override {
    if (has_asked_) return;
    const std::shared_ptr<Client> self = shared_from_this();
    has_asked_ = reader_(bytes, [weak = weak_from_this()](std::string_view text) {
      if (const std::shared_ptr<Client> client = weak.lock()) client->answer(text);
    });
    if (awaits_answer()) timeout_.stop();
  }

  void answer(std::string_view text) {
    is_answered_ = true;
    timeout_.start(kClientTimeoutMs);
    if (stream_.write(as_bytes(text)) < 0 || stream_.shutdown() < 0) return close();
    if (has_ended_) on_end();
  }

  // To close before the client does could reset the connection, and lose the answer.
  void on_end() override {
    has_ended_ = true;
    if (awaits_answer()) return;
    if (stream_.drained()) return close();
    stream_.await_drain();
  }
  void on_read_error(int) override { close(); }
  void on_drain(int) override { close(); }

  void close() {
    server_.clients_.remove_if([this](const auto& client) { return client.get() == this; });
  }

  RequestServer& server_;
  io::FdStream stream_;
  io::Timer timeout_;
  Reader reader_;
  bool has_asked_ = false;
  bool is_answered_ = false;
  bool has_ended_ = false;
};

RequestServer::RequestServer(io::Loop& loop, Fd socket, Admit admit)
    : loop_(loop),
      admit_(std::move(admit)),
      acceptor_(loop, std::move(socket),
                [this](Fd connection, int) { on_connection(std::move(connection)); }) {}

RequestServer::~RequestServer() = default;

std::expected<std::unique_ptr<RequestServer>, int> RequestServer::open(io::Loop& loop,
                                                                       const io::Address& address,
                                                                       Admit admit) {
  const int fd = socket(address.family(), SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (fd < 0) return std::unexpected(-errno);
  std::unique_ptr<RequestServer> server(new RequestServer(loop, Fd(fd), std::move(admit)));
  int status = io::bind_socket(fd, address, {.reuse_address = true});
  if (status == 0) status = server->acceptor_.listen(kMostClients * 2);
  if (status != 0) return std::unexpected(status);
  return server;
}

io::Address RequestServer::address() const {
  io::Address bound;
  bound.fill([&](auto... room) { return getsockname(acceptor_.fd(), room...); });
  return bound;
}

void RequestServer::on_connection(Fd connection) {
  Reader reader = connection ? admit_(connection.get()) : nullptr;
  if (!reader) return;
  if (clients_.size() == kMostClients) {
    // The oldest gives way, so that silent clients cannot keep a probe out.
    const auto silent =
        std::ranges::find_if(clients_, [](const auto& each) { return !each->awaits_answer(); });
    clients_.erase(silent != clients_.end() ? silent : clients_.begin());
  }
  clients_.push_back(std::make_shared<Client>(*this, std::move(connection), std::move(reader)));
}

}  // namespace gyre::serve
