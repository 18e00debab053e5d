// TLS on a stream: starting it, steering its handshake, and asking what was agreed.

#include "crypto/tls/stream.h"

#include "bindings/crypto/convert.h"
#include "bindings/net/stream_handle.h"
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
    field("protocols", &Options::protocols),
};
template <>
constexpr auto engine::kFields<tls::Hello> = std::tuple{
    field("serverName", &tls::Hello::server_name),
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
  static std::optional<tls::Stream*> convert(v8::Isolate* isolate, Value value) {
    const auto handle = from_js<bindings::StreamHandle*>(isolate, value);
    auto* stream = handle ? dynamic_cast<tls::Stream*>(&(*handle)->stream()) : nullptr;
    return stream ? std::optional(stream) : std::nullopt;
  }
};
template <>
struct engine::FromJs<tls::Connection*> {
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

class Reporter final : public tls::Stream::Observer {
 public:
  Reporter(runtime::Realm& realm, runtime::Callback listener)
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
  runtime::Callback listener_;
};

Outcome<void> start(StreamHandle& handle, tls::Context& context, const Options& options,
                    runtime::Callback listener, std::optional<Bytes> received) {
  auto connection = std::make_shared<Connection>();
  GYRE_TRY(connection->open(context, options));
  handle.wrap_stream([&](std::unique_ptr<io::Stream> below) {
    return std::make_unique<tls::Stream>(
        std::move(below), std::move(connection),
        std::make_unique<Reporter>(handle.realm(), std::move(listener)),
        received.value_or(Bytes()));
  });
  return {};
}

bool set_record_limit(Connection& connection, int size) {
  return SSL_set_max_send_fragment(connection.get(), size);
}

constexpr engine::Export kExports[] = {
    engine::function<start>("start"),
    engine::function<&tls::Stream::approve>("approve"),
    engine::function<&tls::Stream::pause>("pause"),
    engine::function<&tls::Stream::resume>("resume"),
    engine::function<&tls::Stream::renegotiate>("renegotiate"),
    engine::function<&Connection::set_verification>("setVerification"),
    engine::function<&Connection::log_keys>("logKeys"),
    engine::function<&Connection::trace>("trace"),
    engine::function<&Connection::set_server_name>("setServerName"),
    engine::function<&Connection::set_session>("setSession"),
    engine::function<&Connection::take_hello>("takeHello"),
    engine::function<&Connection::switch_context>("switchContext"),
    engine::function<&Connection::set_protocols>("setProtocols"),
    engine::function<&Connection::set_ocsp_response>("setOcspResponse"),
    engine::function<&Connection::set_psk>("setPsk"),
    engine::function<&Connection::server_name>("serverName"),
    engine::function<set_record_limit>("setRecordLimit"),
    engine::function<tls::verification_error>("verificationError"),
    engine::function<tls::peer_chain>("peerChain"),
    engine::function<tls::own_certificate>("ownCertificate"),
    engine::function<tls::cipher>("cipher"),
    engine::function<tls::ephemeral_key>("ephemeralKey"),
    engine::function<tls::shared_signature_algorithms>("sharedSignatureAlgorithms"),
    engine::function<tls::version>("version"),
    engine::function<tls::application_protocol>("applicationProtocol"),
    engine::function<tls::finished_message>("finishedMessage"),
    engine::function<tls::session>("session"),
    engine::function<tls::ticket>("ticket"),
    engine::function<tls::session_reused>("sessionReused"),
    engine::function<tls::export_keying_material>("exportKeyingMaterial"),
};
const engine::Binding kBinding("tls", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
