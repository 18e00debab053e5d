#include "serve/metrics/server.h"

#include <format>

#include "http/parser.h"
#include "http/syntax.h"
#include "io/error.h"
#include "serve/metrics/page.h"
#include "serve/metrics/report.h"
#include "serve/words.h"

namespace gyre::serve {
namespace {

constexpr std::string_view kOk = "200 OK";
constexpr std::string_view kPlain = "text/plain; charset=utf-8";
constexpr std::string_view kJson = "application/json";

std::string response(std::string_view status, std::string_view type, std::string_view body) {
  return std::format(
      "HTTP/1.1 {}\r\n"
      "Content-Type: {}\r\n"
      "Content-Length: {}\r\n"
      "Allow: GET, HEAD\r\n"
      "Cache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\n"
      "Content-Security-Policy: default-src 'none'; script-src 'self'; connect-src 'self'; "
      "style-src 'self'; img-src data:\r\n"
      "Connection: close\r\n\r\n{}",
      status, type, body.size(), body);
}

std::string refusal(std::string_view status) {
  return response(status, kPlain, std::string(status) + "\n");
}

// The value of `name` in a query, in milliseconds since 1970.
std::optional<int64_t> time_in(std::string_view query, std::string_view name) {
  while (!query.empty()) {
    std::string_view value = take_until(query, '&');
    if (take_until(value, '=') == name) return parse_number<int64_t>(value);
  }
  return std::nullopt;
}

std::string look_up(const Monitor& monitor, std::string_view path, std::string_view query) {
  if (path == "/readyz" && !is_ready(monitor.table())) return refusal("503 Service Unavailable");
  if (path == "/readyz" || path == "/healthz") return response(kOk, kPlain, "ok\n");
  if (path == "/status") return response(kOk, kPlain, status_table(monitor));
  if (path == "/status.json") return response(kOk, kJson, status_json(monitor));
  const int64_t from = time_in(query, "from").value_or(0);
  if (path == "/history.json") return response(kOk, kJson, monitor.history().json(from));
  if (path == "/blocked.json") {
    const int64_t to = time_in(query, "to").value_or(INT64_MAX);
    return response(kOk, kJson, monitor.blocked().json(from, to));
  }
  if (const PageFile* file = find_page_file(path))
    return response(kOk, file->type, as_text(file->contents));
  return refusal("404 Not Found");
}

void respond(Monitor& monitor, std::string_view method, std::string_view target,
             const RequestServer::Answer& answer) {
  if (method != "GET" && method != "HEAD") return answer(refusal("405 Method Not Allowed"));
  const auto send = [answer, is_head = method == "HEAD"](std::string_view text) {
    answer(is_head ? text.substr(0, text.find("\r\n\r\n") + 4) : text);
  };
  const std::string_view path = take_until(target, '?');
  if (path != "/metrics") return send(look_up(monitor, path, target));
  monitor.refresh_application([send, &monitor] {
    send(response(kOk, "text/plain; version=0.0.4; charset=utf-8", prometheus_text(monitor)));
  });
}

RequestServer::Reader request_reader(Monitor& monitor) {
  return [&monitor, parser = std::make_unique<http::Parser>(http::Parser::Options{})](
             Bytes bytes, const RequestServer::Answer& answer) {
    const http::Parser::Event event = parser->next(bytes);
    if (event == http::Parser::Event::kNeedMore) return false;
    if (event == http::Parser::Event::kHead) {
      respond(monitor, http::kMethods[parser->head().facts.method], parser->head().text, answer);
    } else {
      answer(refusal("400 Bad Request"));
    }
    return true;
  };
}

std::string name_of(const io::Address& address) {
  return address.ip_version() == 6 ? std::format("[{}]:{}", address.text(), address.port())
                                   : std::format("{}:{}", address.text(), address.port());
}

}  // namespace

Result<std::unique_ptr<RequestServer>> open_metrics_port(io::Loop& loop, const io::Address& address,
                                                         Monitor& monitor) {
  auto server =
      RequestServer::open(loop, address, [&monitor](int) { return request_reader(monitor); });
  if (!server) {
    const Failure failure = io::system_error(server.error(), "listen", name_of(address));
    return fail("", "--metrics: " + failure.error().message);
  }
  if (address.port() == 0) log("metrics are at http://" + name_of((*server)->address()) + "/");
  monitor.start_sampling();
  return *std::move(server);
}

}  // namespace gyre::serve
