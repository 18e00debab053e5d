#include "crypto/tls/hello.h"

namespace gyre::crypto::tls {
namespace {

Bytes extension(SSL* ssl, unsigned type) {
  const unsigned char* data = nullptr;
  size_t size = 0;
  return SSL_client_hello_get0_ext(ssl, type, &data, &size) ? Bytes(data, size) : Bytes();
}

// Takes a field off the front, whose length comes first in `width` bytes.
Bytes take_field(Bytes& rest, size_t width) {
  const Bytes all = std::exchange(rest, {});
  if (all.size() < width) return {};
  size_t size = 0;
  for (const uint8_t digit : all.first(width)) size = size << 8 | digit;
  if (all.size() - width < size) return {};
  rest = all.subspan(width + size);
  return all.subspan(width, size);
}

// RFC 6066, section 3.
std::string_view server_name(Bytes body) {
  Bytes names = take_field(body, 2);
  if (names.empty() || names.front() != TLSEXT_NAMETYPE_host_name) return {};
  names = names.subspan(1);
  const std::string_view name = as_text(take_field(names, 2));
  return name.size() > TLSEXT_MAXLEN_host_name || name.contains('\0') ? "" : name;
}

// RFC 7301, section 3.1.
std::vector<std::string> protocols(Bytes body) {
  std::vector<std::string> names;
  for (Bytes list = take_field(body, 2); !list.empty();) {
    names.emplace_back(as_text(take_field(list, 1)));
  }
  return names;
}

}  // namespace

Hello read_hello(SSL* ssl) {
  Hello hello{
      .server_name = std::string(server_name(extension(ssl, TLSEXT_TYPE_server_name))),
      .protocols = protocols(extension(ssl, TLSEXT_TYPE_application_layer_protocol_negotiation)),
      .wants_ocsp = !extension(ssl, TLSEXT_TYPE_status_request).empty(),
  };
  if (extension(ssl, TLSEXT_TYPE_session_ticket).empty()) {
    const unsigned char* id = nullptr;
    const size_t size = SSL_client_hello_get0_session_id(ssl, &id);
    hello.session_id.append(Bytes(id, size));
  }
  return hello;
}

}  // namespace gyre::crypto::tls
