#include "inspector/server/handshake.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>

#include <format>
#include <ranges>

#include "http/syntax.h"
#include "inspector/server/endpoint.h"
#include "inspector/server/websocket.h"
#include "io/net/address.h"
#include "serve/json.h"

namespace gyre::inspector {
namespace {

using serve::json_string;

Answer respond(std::string_view status, std::string_view type, std::string_view body) {
  return {std::format(
      "HTTP/1.1 {}\r\nContent-Type: {}; charset=UTF-8\r\nContent-Length: {}\r\n"
      "Cache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n{}",
      status, type, body.size(), body)};
}

Answer respond_with_json(std::string_view json) {
  return respond("200 OK", "application/json", json);
}

// Linux takes 0.0.0.0 and :: to mean this machine, and browsers have let any page connect to them.
bool is_wildcard(const std::string& ip) {
  const std::string as_v6 = ip.contains(':') ? ip : "::ffff:" + ip;
  in6_addr address{};
  return inet_pton(AF_INET6, as_v6.c_str(), &address) == 1 &&
         (IN6_IS_ADDR_UNSPECIFIED(&address) ||
          (IN6_IS_ADDR_V4MAPPED(&address) && address.s6_addr32[3] == 0));
}

// A page can make a name of its own resolve to this machine, and then read what the server says.
// It cannot do that with an address, nor with "localhost".
bool is_safe_from_rebinding(std::string_view host) {
  Endpoint endpoint{.host = ""};
  if (!endpoint.update(host)) return false;
  if (io::ip_version(endpoint.host) != 0) return !is_wildcard(endpoint.host);
  return http::equals_ignoring_case(endpoint.host, "localhost");
}

bool names_target(std::string_view path, const Listing& listing) {
  return path.size() == listing.id.size() + 1 && path.front() == '/' &&
         CRYPTO_memcmp(path.data() + 1, listing.id.data(), listing.id.size()) == 0;
}

Answer upgrade(const http::Head& request) {
  const std::string_view key = http::only_field(request, "sec-websocket-key");
  const bool asks = request.facts.connection_upgrade && !key.empty() &&
                    http::equals_ignoring_case(http::only_field(request, "upgrade"), "websocket");
  const std::string accepted = asks ? websocket::accept_key(key) : "";
  if (accepted.empty()) return refuse_request();
  return {
      "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Accept: " +
          accepted + "\r\n\r\n",
      true};
}

// The address is the one that the client used, which is right behind a tunnel too.
std::string list_targets(std::string_view host, const Listing& listing) {
  const std::string address = std::format("{}/{}", host, listing.id);
  const auto frontend = [&](std::string_view page) {
    return json_string(
        std::format("devtools://devtools/bundled/{}.html?v8only=true&ws={}", page, address));
  };
  return std::format(R"([{{"description":"node.js instance","devtoolsFrontendUrl":{},)"
                     R"("devtoolsFrontendUrlCompat":{},"id":"{}","title":{},"type":"node",)"
                     R"("url":{},"webSocketDebuggerUrl":{}}}])",
                     frontend("js_app"), frontend("inspector"), listing.id,
                     json_string(listing.title), json_string(listing.url),
                     json_string("ws://" + address));
}

}  // namespace

Answer refuse_request() {
  return respond("400 Bad Request", "text/plain", "WebSockets request was expected\r\n");
}

Answer answer_request(const http::Head& request, const Listing& listing) {
  const std::string_view host = http::only_field(request, "host");
  if (!is_safe_from_rebinding(host)) {
    return respond("400 Bad Request", "text/plain",
                   "The Host header must be localhost or a specific IP address\r\n");
  }
  if (http::kMethods[request.facts.method] != "GET") return refuse_request();
  std::string_view path = std::string_view(request.text).substr(0, request.text.find('?'));
  if (names_target(path, listing)) return upgrade(request);
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path != "/json" && path != "/json/list" && path != "/json/version") return refuse_request();
  if (!listing.is_public) return respond("404 Not Found", "text/plain", "");
  if (path != "/json/version") return respond_with_json(list_targets(host, listing));
  // Clients choose their dialect by this name.
  return respond_with_json(
      std::format(R"({{"Browser":"node.js/v{}","Protocol-Version":"1.1"}})", listing.node_version));
}

}  // namespace gyre::inspector
