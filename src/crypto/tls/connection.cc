#include "crypto/tls/connection.h"

#include <openssl/err.h>

#include <cstring>

#include "crypto/tls/hello.h"

namespace gyre::crypto::tls {

struct Connection::Callbacks {
  static Connection& of(const SSL* ssl) { return *static_cast<Connection*>(SSL_get_app_data(ssl)); }
  static Connection& of(BIO* bio) { return *static_cast<Connection*>(BIO_get_data(bio)); }

  // A BIO straight onto `input` and `output`, where a memory BIO would copy both once more.
  static const BIO_METHOD* transport() {
    static const BIO_METHOD* const method = [] {
      BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "gyre");
      BIO_meth_set_read_ex(made, read_input);
      BIO_meth_set_write_ex(made, write_output);
      BIO_meth_set_ctrl(
          made, [](BIO*, int order, long, void*) -> long { return order == BIO_CTRL_FLUSH; });
      return made;
    }();
    return method;
  }

  static int read_input(BIO* bio, char* into, size_t room, size_t* count) {
    Connection& self = of(bio);
    Bytes& input = self.input;
    BIO_clear_retry_flags(bio);
    if (input.empty()) BIO_set_retry_read(bio);
    *count = as_text(input).copy(into, room);
    if (self.follower_) self.follower_->on_input(input.first(*count));
    input = input.subspan(*count);
    return *count > 0;
  }

  static int write_output(BIO* bio, const char* data, size_t size, size_t* count) {
    Connection& self = of(bio);
    const Bytes bytes = as_bytes({data, size});
    if (self.follower_) self.follower_->on_output(bytes);
    self.output.append(bytes);
    *count = size;
    return 1;
  }

  static void on_progress(const SSL* ssl, int where, int) {
    Connection& self = of(ssl);
    if ((where & SSL_CB_HANDSHAKE_START) && self.has_shaken_hands_) {
      self.renegotiation_due_ = false;
      self.stay();
      self.events.push_back({Event::Kind::kRenegotiation});
    }
    // A server's request to renegotiate also counts as done once it is sent.
    if ((where & SSL_CB_HANDSHAKE_DONE) && !SSL_renegotiate_pending(ssl)) {
      self.has_shaken_hands_ = true;
      self.events.push_back({Event::Kind::kHandshake});
    }
  }

  static int on_hello(SSL* ssl, int*, void*) {
    Connection& self = of(ssl);
    // The context is chosen by the first hello, so a later one may not change the name.
    if (std::exchange(self.has_heard_hello_, true)) return SSL_CLIENT_HELLO_SUCCESS;
    Hello hello = read_hello(ssl);
    self.server_name_ = hello.server_name;
    if (!std::exchange(self.asks_about_hello_, false)) return SSL_CLIENT_HELLO_SUCCESS;
    self.hello_ = std::make_unique<Hello>(std::move(hello));
    self.events.push_back({Event::Kind::kHello});
    return SSL_CLIENT_HELLO_RETRY;
  }

  static int choose_protocol(SSL* ssl, const unsigned char** chosen, unsigned char* size,
                             const unsigned char* offered, unsigned offered_size, void*) {
    const Bytes ours = as_bytes(of(ssl).protocols_);
    if (ours.empty()) return SSL_TLSEXT_ERR_NOACK;
    const int found = SSL_select_next_proto(const_cast<unsigned char**>(chosen), size, ours.data(),
                                            ours.size(), offered, offered_size);
    return found == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
  }

  static int on_ocsp(SSL* ssl, void*) {
    Connection& self = of(ssl);
    if (SSL_is_server(ssl)) {
      const std::string& response = self.ocsp_response_;
      if (response.empty()) return SSL_TLSEXT_ERR_NOACK;
      const DiscardErrors discard;
      SSL_set_tlsext_status_ocsp_resp(ssl, OPENSSL_memdup(response.data(), response.size()),
                                      response.size());
      return SSL_TLSEXT_ERR_OK;
    }
    const unsigned char* response = nullptr;
    const long size = SSL_get_tlsext_status_ocsp_resp(ssl, &response);
    self.events.push_back({Event::Kind::kOcsp, ByteBuffer(Bytes(response, std::max(size, 0L)))});
    return 1;
  }

  static int on_session(SSL* ssl, SSL_SESSION* session) {
    Connection& self = of(ssl);
    if (!self.reports_sessions_) return 0;
    unsigned size = 0;
    const unsigned char* id = SSL_SESSION_get_id(session, &size);
    self.events.push_back(
        {Event::Kind::kSession, to_der(i2d_SSL_SESSION, session), ByteBuffer(Bytes(id, size))});
    return 0;  // No reference is kept.
  }

  static SSL_SESSION* find_session(SSL* ssl, const unsigned char*, int, int* copy) {
    *copy = 0;
    return of(ssl).stored_session_.release();
  }

  // A ticket that works is not replaced, which would cost each resumed handshake a new one.
  static SSL_TICKET_RETURN on_ticket(SSL*, SSL_SESSION*, const unsigned char*, size_t,
                                     SSL_TICKET_STATUS status, void*) {
    const bool works = status == SSL_TICKET_SUCCESS || status == SSL_TICKET_SUCCESS_RENEW;
    return works ? SSL_TICKET_RETURN_USE : SSL_TICKET_RETURN_IGNORE_RENEW;
  }

  // A failure to print must not be taken for a failure of the connection.
  static void on_message(int sent, int version, int type, const void* message, size_t size,
                         SSL* ssl, void* output) {
    ERR_set_mark();
    SSL_trace(sent, version, type, message, size, ssl, output);
    ERR_pop_to_mark();
  }

  static void on_key(const SSL* ssl, const char* line) {
    Connection& self = of(ssl);
    if (self.follower_) self.follower_->on_key_log(line);
    if (!self.logs_keys_) return;
    self.events.push_back({Event::Kind::kKeyLog, ByteBuffer(as_bytes(line))});
    self.events.back().bytes.append("\n");
  }

  static unsigned server_psk(SSL* ssl, const char* name, unsigned char* key, unsigned room) {
    Connection& self = of(ssl);
    self.ask_psk(name);
    const std::string found = std::exchange(self.psk_, {});
    if (found.empty() || found.size() > room) return 0;
    self.used_psk_ = true;
    return found.copy(reinterpret_cast<char*>(key), room);
  }

  static unsigned client_psk(SSL* ssl, const char* hint, char* identity, unsigned identity_room,
                             unsigned char* key, unsigned room) {
    const unsigned size = server_psk(ssl, hint, key, room);
    const std::string& name = of(ssl).psk_identity_;
    if (name.size() > identity_room) return 0;
    // OpenSSL's buffer has one more byte than it says, for the NUL.
    std::memcpy(identity, name.c_str(), name.size() + 1);
    return size;
  }
};

void Connection::install_callbacks(SSL_CTX* context) {
  SSL_CTX_set_info_callback(context, Callbacks::on_progress);
  SSL_CTX_set_client_hello_cb(context, Callbacks::on_hello, nullptr);
  SSL_CTX_set_alpn_select_cb(context, Callbacks::choose_protocol, nullptr);
  SSL_CTX_set_tlsext_status_cb(context, Callbacks::on_ocsp);
  SSL_CTX_sess_set_new_cb(context, Callbacks::on_session);
  SSL_CTX_sess_set_get_cb(context, Callbacks::find_session);
  SSL_CTX_set_session_ticket_cb(context, nullptr, Callbacks::on_ticket, nullptr);
  SSL_CTX_set_keylog_callback(context, Callbacks::on_key);
}

Outcome<void> Connection::open(Context& context, const ConnectionOptions& options) {
  const DiscardErrors discard;
  if (options.server) GYRE_TRY(context.ticket_keys());
  ssl_.reset(SSL_new(context.get()));
  GYRE_OPENSSL(get());
  BIO* bio = BIO_new(Callbacks::transport());
  GYRE_OPENSSL(bio);
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  SSL_set_bio(get(), bio, bio);
  SSL_set_app_data(get(), this);
  context_mark_ = context.trust_mark();
  asks_about_hello_ = options.asks_about_hello;
  reports_sessions_ = options.reports_sessions;
  const Bytes protocols = options.protocols ? *options.protocols : Bytes();

  if (options.server) {
    SSL_set_accept_state(get());
    set_protocols(protocols);
    if (options.uses_psk) SSL_set_psk_server_callback(get(), Callbacks::server_psk);
    if (options.psk_hint && !SSL_use_psk_identity_hint(get(), options.psk_hint->c_str())) {
      return fail("ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED", "Failed to set PSK identity hint");
    }
  } else {
    SSL_set_connect_state(get());
    if (SSL_set_alpn_protos(get(), protocols.data(), protocols.size()) != 0) {
      return fail_type("ERR_INVALID_ARG_VALUE", "ALPNProtocols is not a list of protocol names");
    }
    if (options.uses_psk) SSL_set_psk_client_callback(get(), Callbacks::client_psk);
    if (options.request_ocsp) SSL_set_tlsext_status_type(get(), TLSEXT_STATUSTYPE_ocsp);
  }
  set_verification(options.request_certificate, options.require_certificate);
  return {};
}

void Connection::set_verification(bool request, bool require) {
  int mode = SSL_VERIFY_NONE;
  if (SSL_is_server(get()) && request) {
    mode = SSL_VERIFY_PEER | (require ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0);
  }
  // The handshake goes on whatever the verdict, which the owner then reads and acts on.
  SSL_set_verify(get(), mode, [](int, X509_STORE_CTX*) {
    // A bad signature leaves errors, for which SSL_get_error() would fail the next wait for input.
    ERR_clear_error();
    return 1;
  });
}

bool Connection::set_record_limit(int size) {
  if (!SSL_set_max_send_fragment(get(), size)) return false;
  record_limit_ = size;
  if (portable_) portable_->writer.set_record_limit(size);
  return true;
}

// Whoever debugs a connection wants to see all of it, which only OpenSSL can show.
void Connection::log_keys() {
  logs_keys_ = true;
  stay();
}

void Connection::trace() {
  stay();
  trace_.reset(BIO_new_fp(stderr, BIO_NOCLOSE | BIO_FP_TEXT));
  SSL_set_msg_callback(get(), trace_ ? Callbacks::on_message : nullptr);
  SSL_set_msg_callback_arg(get(), trace_.get());
}

Connection::Status Connection::status_of(int result) const {
  if (result > 0) return Status::kDone;
  switch (SSL_get_error(get(), result)) {
    case SSL_ERROR_WANT_READ:
    case SSL_ERROR_WANT_CLIENT_HELLO_CB:
      return Status::kWaiting;
    case SSL_ERROR_ZERO_RETURN:
      return Status::kClosed;
    default:
      return Status::kFailed;
  }
}

Connection::Status Connection::handshake() {
  ERR_clear_error();  // SSL_get_error() would take a stale entry for ours.
  if (is_inherited_) return replay_handshake();
  const Status status = status_of(SSL_do_handshake(get()));
  if (status == Status::kDone && follower_ && !portable_) make_portable();
  return status;
}

Connection::Status Connection::read(Record& room, size_t& count) {
  ERR_clear_error();
  if (is_inherited_) return read_inherited(room, count);
  const Status status = status_of(SSL_read_ex(get(), room.data(), room.size(), &count));
  if (!follower_) return status;
  if (status == Status::kDone) follower_->on_data();
  if (status == Status::kFailed || follower_->is_lost()) stay();
  return status;
}

int Connection::without_input(auto call) {
  const Bytes unread = std::exchange(input, {});
  const int result = call();
  input = unread;
  return result;
}

Connection::Status Connection::write(Bytes plain) {
  if (is_inherited_)
    return portable_->writer.write(plain, output) ? Status::kDone : Status::kFailed;
  // The BIO takes everything, so a write is never partial. It waits only before its first byte, so
  // the next need not repeat its arguments.
  size_t count = 0;
  if (without_input([&] { return SSL_write_ex(get(), plain.data(), plain.size(), &count); }))
    return Status::kDone;
  return SSL_want_read(get()) ? Status::kWaiting : Status::kFailed;
}

void Connection::close() {
  const DiscardErrors discard;
  stay();
  if (is_inherited_) return portable_->writer.end(SSL_AD_CLOSE_NOTIFY, output);
  if (!(SSL_get_shutdown(get()) & SSL_SENT_SHUTDOWN)) SSL_shutdown(get());
}

Outcome<void> Connection::renegotiate() {
  ERR_clear_error();
  if (is_inherited_) {
    return fail("ERR_TLS_RENEGOTIATION_UNSUPPORTED",
                "A TLS connection that has moved from another loop cannot renegotiate");
  }
  // A resumed handshake would not ask for the certificate that this one is usually for.
  SSL_set_options(get(), SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION);
  GYRE_OPENSSL(SSL_renegotiate(get()));
  renegotiation_due_ = true;
  stay();
  return {};
}

Connection::Status Connection::begin_renegotiation() {
  ERR_clear_error();
  return status_of(without_input([&] { return SSL_do_handshake(get()); }));
}

Outcome<void> Connection::set_server_name(const std::string& name) {
  GYRE_OPENSSL(SSL_set_tlsext_host_name(get(), name.c_str()));
  server_name_ = name;
  return {};
}

Outcome<void> Connection::set_session(Bytes der) {
  const DiscardErrors discard;
  const unsigned char* next = der.data();
  // One that cannot be read only costs a full handshake.
  stored_session_.reset(d2i_SSL_SESSION(nullptr, &next, static_cast<long>(der.size())));
  if (stored_session_ && !SSL_is_server(get()) && SSL_in_before(get())) {
    GYRE_OPENSSL(SSL_set_session(get(), std::exchange(stored_session_, {}).get()));
  }
  return {};
}

Outcome<void> Connection::switch_context(Context& context) {
  GYRE_OPENSSL(SSL_set_SSL_CTX(get(), context.get()));
  context_mark_ = context.trust_mark();
  // Another name may trust other authorities, so its sessions must not be resumed under this one.
  std::array<uint8_t, SHA256_DIGEST_LENGTH> scope{};
  GYRE_OPENSSL(SHA256(as_bytes(server_name_).data(), server_name_.size(), scope.data()));
  GYRE_OPENSSL(SSL_set_session_id_context(get(), scope.data(), scope.size()));
  return {};
}

void Connection::set_psk(std::string identity, Bytes key) {
  psk_identity_ = std::move(identity);
  psk_ = as_text(key);
}

}  // namespace gyre::crypto::tls
