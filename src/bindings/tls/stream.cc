// TLS on a stream: starting it, steering its handshake, and asking what was agreed.

#include "crypto/tls/stream.h"

#include "bindings/crypto/convert.h"
#include "bindings/tls/serving.h"
#include "connection/connection.h"
#include "crypto/tls/facts.h"

namespace gyre {

namespace tls = crypto::tls;
using Options = tls::ConnectionOptions;

template <>
constexpr auto engine::kFields<Options> = std::tuple{
    field("server", &Options::server),
    field("requestCertificate", &Options::request_certificate),
    field("requireCertificate", &Options::require_certificate),
    field("asksAboutHello", &Options::asks_about_hello),
    field("reportsSessions", &Options::reports_sessions),
    field("requestOcsp", &Options::request_ocsp),
    field("usesPsk", &Options::uses_psk),
    field("pskHint", &Options::psk_hint),
    // For ALPN, as on the wire.
    field("protocols", &Options::protocols),
};
template <>
constexpr auto engine::kFields<tls::Hello> = std::tuple{
    field("serverName", &tls::Hello::server_name),
    // Empty if the client brought a ticket.
    field("sessionId", &tls::Hello::session_id),
    field("protocols", &tls::Hello::protocols),
    field("wantsOcsp", &tls::Hello::wants_ocsp),
};
template <>
constexpr auto engine::kFields<tls::Cipher> = std::tuple{
    field("name", &tls::Cipher::name),
    field("standardName", &tls::Cipher::standard_name),
    field("version", &tls::Cipher::version),
};
template <>
constexpr auto engine::kFields<tls::EphemeralKey> = std::tuple{
    field("type", &tls::EphemeralKey::type),
    field("name", &tls::EphemeralKey::name),
    field("size", &tls::EphemeralKey::size),
};

// The filter and its connection are both named by the id of their stream.
template <>
struct engine::FromJs<tls::Stream*> {
  static constexpr auto kType = "ResourceId";

  static std::optional<tls::Stream*> convert(v8::Isolate* isolate, Value value) {
    const auto handle = from_js<connection::Connection*>(isolate, value);
    auto* stream = handle ? dynamic_cast<tls::Stream*>(&(*handle)->stream()) : nullptr;
    return stream ? std::optional(stream) : std::nullopt;
  }
};
template <>
struct engine::FromJs<tls::Connection*> {
  static constexpr auto kType = "ResourceId";

  static std::optional<tls::Connection*> convert(v8::Isolate* isolate, Value value) {
    return from_js<tls::Stream*>(isolate, value).transform([](tls::Stream* stream) {
      return &stream->connection();
    });
  }
};

namespace bindings {
namespace {

using crypto::Outcome;
using tls::Connection;

using Listener =
    runtime::CallbackOf<tls::Event::Kind,
                        std::variant<ByteBuffer, std::string, crypto::OpenSslError>, ByteBuffer>;

class Reporter final : public tls::Stream::Observer {
 public:
  Reporter(runtime::Realm& realm, Listener listener)
      : realm_(realm), listener_(std::move(listener)) {}

  void on_event(tls::Event event) override {
    if (event.bytes.empty()) return realm_.enter(listener_, event.kind);
    realm_.enter(listener_, event.kind, std::move(event.bytes), std::move(event.session_id));
  }

  void on_psk_wanted(const char* name) override {
    if (!name) return realm_.enter(listener_, tls::Event::Kind::kPsk);
    realm_.enter(listener_, tls::Event::Kind::kPsk, std::string_view(name));
  }

  void on_failure(crypto::OpenSslError error) override {
    realm_.enter(listener_, tls::Event::Kind::kFailure, std::move(error));
  }

 private:
  runtime::Realm& realm_;
  Listener listener_;
};

Outcome<bool> start(connection::Connection& handle, tls::Context& context, const Options& options,
                    Listener listener, std::optional<Bytes> received) {
  auto connection = std::make_shared<Connection>();
  GYRE_TRY(connection->open(context, options));
  auto gate = options.server ? share_with_sentinel(handle, *connection) : nullptr;
  const bool is_inherited = connection->inherited() != nullptr;
  handle.wrap_stream([&](std::unique_ptr<io::Stream> below) {
    return std::make_unique<tls::Stream>(
        std::move(below), std::move(connection),
        std::make_unique<Reporter>(handle.realm(), std::move(listener)), received.value_or(Bytes()),
        std::move(gate));
  });
  return is_inherited;
}

void log_keys(tls::Stream& stream) { stream.hold_connection().log_keys(); }
void trace(tls::Stream& stream) { stream.hold_connection().trace(); }

bool set_record_limit(tls::Stream& stream, int size) {
  return stream.hold_connection().set_record_limit(size);
}

// An id is that of a native/stream. Bytes are empty when there is nothing to tell.
constexpr engine::Export kExports[] = {
    engine::enumeration<tls::Event::Kind>("TlsEvent"),
    engine::type<Listener>("Listener(event, value?, sessionId?)"),
    engine::type<Options>("Options"),
    engine::type<tls::Hello>("Hello"),
    // Puts TLS on the stream. `received` is what was already read. A client waits for resume() or a
    // write. Returns whether the connection has come from another loop, with its handshake done.
    engine::function<start>("start(id, context, options, listener, received)"),
    // For one that has: reports the events of its handshake now.
    engine::function<&tls::Stream::proceed>("proceed(id)"),
    engine::function<&tls::Stream::approve>("approve(id)"),
    // From inside an event: nothing more is sent or reported until resume().
    engine::function<&tls::Stream::pause>("pause(id)"),
    engine::function<&tls::Stream::resume>("resume(id)"),
    engine::function<&tls::Stream::renegotiate>("renegotiate(id)"),
    engine::function<&Connection::set_verification>("setVerification(id, request, require)"),
    engine::function<log_keys>("logKeys(id)"),
    // Prints each message to stderr.
    engine::function<trace>("trace(id)"),
    engine::function<&Connection::set_server_name>("setServerName(id, name)"),
    engine::function<&Connection::set_session>("setSession(id, session)"),
    engine::function<&Connection::take_hello>("takeHello(id)"),
    engine::function<&Connection::switch_context>("switchContext(id, context)"),
    engine::function<&Connection::set_protocols>("setProtocols(id, protocols)"),
    engine::function<&Connection::set_ocsp_response>("setOcspResponse(id, response)"),
    engine::function<&Connection::set_psk>("setPsk(id, identity, key)"),
    engine::function<&Connection::server_name>("serverName(id)"),
    engine::function<set_record_limit>("setRecordLimit(id, size)"),
    // Why the peer's chain is not to be trusted. Its name is not checked.
    engine::function<tls::verification_error>(
        "verificationError(id): (Error & { code: string }) | undefined"),
    // As DER. With `whole`, each is followed by its issuer, so a self-signed one comes twice.
    engine::function<tls::peer_chain>("peerChain(id, whole)"),
    engine::function<tls::own_certificate>("ownCertificate(id)"),
    engine::function<tls::cipher>("cipher(id)"),
    engine::function<tls::ephemeral_key>("ephemeralKey(id)"),
    engine::function<tls::shared_signature_algorithms>("sharedSignatureAlgorithms(id)"),
    engine::function<tls::version>("version(id)"),
    engine::function<tls::application_protocol>("applicationProtocol(id)"),
    engine::function<tls::finished_message>("finishedMessage(id, peers)"),
    engine::function<tls::session>("session(id)"),
    engine::function<tls::ticket>("ticket(id)"),
    engine::function<tls::session_reused>("sessionReused(id)"),
    engine::function<tls::export_keying_material>("exportKeyingMaterial(id, size, label, context)"),
};
const engine::Binding kBinding("tls", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
