#include "serve/metrics/server.h"

#include <format>

#include "http/parser.h"
#include "http/syntax.h"
#include "io/error.h"
#include "io/fd_stream.h"
#include "io/net/bind.h"
#include "io/net/socket.h"
#include "serve/log.h"
#include "serve/metrics/page.h"

namespace gyre::serve {
namespace {

constexpr size_t kMostClients = 64;
constexpr uint64_t kClientTimeoutMs = 10'000;
constexpr size_t kMostStalls = 20;
constexpr std::string_view kPlain = "text/plain; charset=utf-8";

std::string response(std::string_view status, std::string_view type, std::string_view body) {
  return std::format(
      "HTTP/1.1 {}\r\n"
      "Content-Type: {}\r\n"
      "Content-Length: {}\r\n"
      "Allow: GET, HEAD\r\n"
      "Cache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\n"
      "Content-Security-Policy: default-src 'none'; script-src 'self'; connect-src 'self'; "
      "style-src 'unsafe-inline'; img-src data:\r\n"
      "Connection: close\r\n\r\n{}",
      status, type, body.size(), body);
}

std::string refusal(std::string_view status) {
  return response(status, kPlain, std::string(status) + "\n");
}

}  // namespace

// One request and its answer.
class MetricsServer::Client final : io::Stream::Listener {
 public:
  Client(MetricsServer& server, io::Loop& loop, Fd socket)
      : server_(server),
        stream_(loop, std::move(socket), io::FdStream::Kind::kSocket),
        timeout_(loop, [this] { close(); }) {
    stream_.set_listener(this);
    stream_.set_reading(true);
    timeout_.start(kClientTimeoutMs);
  }

 private:
  void on_data(Bytes bytes) override {
    if (answered_) return;
    const http::Parser::Event event = parser_.next(bytes);
    if (event == http::Parser::Event::kNeedMore) return;
    answered_ = true;
    const std::string_view method = http::kMethods[parser_.head().facts.method];
    std::string answer = event == http::Parser::Event::kHead
                             ? server_.respond(method, parser_.head().text)
                             : refusal("400 Bad Request");
    if (method == "HEAD") answer.resize(answer.find("\r\n\r\n") + 4);
    if (stream_.write(as_bytes(answer)) < 0 || stream_.shutdown() < 0) close();
  }
  void on_end() override {
    if (stream_.drained()) return close();
    stream_.await_drain();
  }
  void on_read_error(int) override { close(); }
  void on_drain(int) override { close(); }

  void close() {
    server_.clients_.remove_if([this](const Client& client) { return &client == this; });
  }

  MetricsServer& server_;
  io::FdStream stream_;
  io::Timer timeout_;
  http::Parser parser_{{}};
  bool answered_ = false;
};

MetricsServer::MetricsServer(io::Loop& loop, Fd socket, const LoopTable& table)
    : table_(table), acceptor_(loop, std::move(socket), [this, &loop](Fd connection, int) {
        if (!connection) return;
        // The oldest gives way, so that silent clients cannot keep a probe out.
        if (clients_.size() == kMostClients) clients_.pop_front();
        clients_.emplace_back(*this, loop, std::move(connection));
      }) {}

MetricsServer::~MetricsServer() = default;

Result<std::unique_ptr<MetricsServer>> MetricsServer::open(io::Loop& loop,
                                                           const io::Address& address,
                                                           const LoopTable& table) {
  const auto name = [](const io::Address& where) {
    return where.ip_version() == 6 ? std::format("[{}]:{}", where.text(), where.port())
                                   : std::format("{}:{}", where.text(), where.port());
  };
  const auto refuse = [&](int status) {
    return fail("",
                "--metrics: " + io::system_error(status, "listen", name(address)).error().message);
  };
  const int fd = io::open_socket(address.ip_version(), false);
  if (fd < 0) return refuse(fd);
  std::unique_ptr<MetricsServer> server(new MetricsServer(loop, Fd(fd), table));
  if (const int status = io::bind_socket(fd, address, {.reuse_address = true}))
    return refuse(status);
  if (const int status = server->acceptor_.listen(kMostClients * 2)) return refuse(status);
  if (address.port() == 0) {
    io::Address bound;
    bound.fill([&](auto... room) { return getsockname(fd, room...); });
    log("metrics are at http://" + name(bound) + "/");
  }
  return server;
}

void MetricsServer::record(const Stall& stall) {
  const auto known = std::ranges::find_if(stalls_, [&](const Stall& each) {
    return each.pid == stall.pid && each.began == stall.began;
  });
  if (known != stalls_.end()) {
    *known = stall;
    return;
  }
  if (stalls_.size() == kMostStalls) stalls_.pop_back();
  stalls_.push_front(stall);
}

void MetricsServer::end_stalls(int pid) {
  for (Stall& stall : stalls_) stall.ended |= stall.pid == pid;
}

std::string MetricsServer::respond(std::string_view method, std::string_view target) const {
  constexpr std::string_view kOk = "200 OK";
  const std::string_view path = target.substr(0, target.find('?'));
  if (method != "GET" && method != "HEAD") return refusal("405 Method Not Allowed");
  if (path == "/metrics") {
    return response(kOk, "text/plain; version=0.0.4; charset=utf-8", prometheus_text(table_));
  }
  if (path == "/readyz" && !is_ready(table_)) return refusal("503 Service Unavailable");
  if (path == "/readyz" || path == "/healthz") return response(kOk, kPlain, "ok\n");
  if (path == "/status") return response(kOk, kPlain, status_table(table_, stalls_));
  if (path == "/status.json")
    return response(kOk, "application/json", status_json(table_, stalls_));
  if (path == "/") return response(kOk, "text/html; charset=utf-8", kPage);
  if (path == "/page.js") return response(kOk, "text/javascript; charset=utf-8", kPageScript);
  return refusal("404 Not Found");
}

}  // namespace gyre::serve
