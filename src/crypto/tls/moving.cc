// The part of Connection that lets it leave this process, or carry on from another.

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include "crypto/tls/connection.h"
#include "crypto/tls/facts.h"
#include "crypto/tls/follower.h"

namespace gyre::crypto::tls {
namespace {

using Status = Connection::Status;

Agreement agreement_of(Connection& connection) {
  SSL* ssl = connection.get();
  Agreement agreement{
      .session = SecureBytes(session(connection)),
      .server_name = connection.server_name(),
      .protocol = std::string(application_protocol(connection)),
      .own_certificate = std::string(own_certificate(connection).text()),
      .finished = std::string(finished_message(connection, false).text()),
      .peer_finished = std::string(finished_message(connection, true).text()),
      .signature_algorithms = shared_signature_algorithms(connection),
  };
  for (const ByteBuffer& link : peer_chain(connection, true)) {
    agreement.peer_chain.emplace_back(link.text());
  }
  agreement.numbers.cipher = SSL_CIPHER_get_protocol_id(SSL_get_current_cipher(ssl));
  agreement.numbers.was_resumed = session_reused(connection);
  agreement.numbers.verdict = SSL_get_verify_result(ssl);
  return agreement;
}

bool allows_version(SSL* ssl, int version) {
  const long most = SSL_get_max_proto_version(ssl);
  const uint64_t ban = version == TLS1_3_VERSION ? SSL_OP_NO_TLSv1_3 : SSL_OP_NO_TLSv1_2;
  return SSL_get_min_proto_version(ssl) <= version && (most == 0 || version <= most) &&
         (SSL_get_options(ssl) & ban) == 0;
}

bool allows_cipher(SSL* ssl, uint16_t id) {
  const STACK_OF(SSL_CIPHER)* ciphers = SSL_get_ciphers(ssl);
  for (int i = 0; i < sk_SSL_CIPHER_num(ciphers); i++) {
    if (SSL_CIPHER_get_protocol_id(sk_SSL_CIPHER_value(ciphers, i)) == id) return true;
  }
  return false;
}

// `list` is as on the wire.
bool has_protocol(std::string_view list, std::string_view name) {
  while (!list.empty()) {
    const std::string_view first = list.substr(1, static_cast<uint8_t>(list.front()));
    if (first == name) return true;
    list.remove_prefix(1 + first.size());
  }
  return false;
}

bool asks_for_certificate(SSL* ssl) { return (SSL_get_verify_mode(ssl) & SSL_VERIFY_PEER) != 0; }

// This is how a server is set up that asks for certificates only on some routes. It must keep to
// TLS 1.2, and OpenSSL alone can renegotiate.
bool expects_to_renegotiate(SSL* ssl) {
  return !allows_version(ssl, TLS1_3_VERSION) && !asks_for_certificate(ssl) &&
         sk_X509_NAME_num(SSL_get_client_CA_list(ssl)) > 0;
}

void free_certificates(STACK_OF(X509) * all) { sk_X509_pop_free(all, X509_free); }

// The verdict that a handshake here would give on a client's chain.
long verify(SSL* ssl, const std::vector<std::string>& chain) {
  const DiscardErrors discard;
  const CPointer<STACK_OF(X509), free_certificates> sent(sk_X509_new_null());
  for (const std::string& der : chain) {
    const unsigned char* next = as_bytes(der).data();
    const X509Pointer link(d2i_X509(nullptr, &next, std::ssize(der)));
    if (!link || !X509_add_cert(sent.get(), link.get(), X509_ADD_FLAG_UP_REF))
      return X509_V_ERR_UNSPECIFIED;
  }
  const CPointer<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  X509* leaf = sk_X509_value(sent.get(), 0);
  if (!check || !X509_STORE_CTX_init(check.get(), verifying_store(ssl), leaf, sent.get()))
    return X509_V_ERR_UNSPECIFIED;
  X509_VERIFY_PARAM* rules = X509_STORE_CTX_get0_param(check.get());
  X509_VERIFY_PARAM_set_auth_level(rules, SSL_get_security_level(ssl));
  X509_STORE_CTX_set_default(check.get(), "ssl_client");
  X509_VERIFY_PARAM_set1(rules, SSL_get0_param(ssl));
  if (X509_verify_cert(check.get()) > 0) return X509_V_OK;
  const int verdict = X509_STORE_CTX_get_error(check.get());
  return verdict == X509_V_OK ? X509_V_ERR_UNSPECIFIED : verdict;
}

Status fail_with(int reason) {
  ERR_raise(ERR_LIB_SSL, reason);
  return Status::kFailed;
}

}  // namespace

void Connection::allow_moving(int generation, std::shared_ptr<io::PortableTls> inherited) {
  generation_ = generation;
  portable_ = std::static_pointer_cast<Portable>(std::move(inherited));
  is_inherited_ = portable_ != nullptr;
  if (is_inherited_) {
    server_name_ = portable_->agreement.server_name;
  } else {
    follower_ = std::make_unique<Follower>();
  }
}

void Connection::stay() {
  stays_ = true;
  follower_ = nullptr;
  if (!is_inherited_) portable_ = nullptr;
}

const Agreement* Connection::inherited() const {
  return is_inherited_ ? &portable_->agreement : nullptr;
}

std::shared_ptr<io::PortableTls> Connection::come_to_rest() {
  if (!portable_ || stays_ || !input.empty() || !output.empty() || !events.empty()) return nullptr;
  const bool at_rest = is_inherited_ ? portable_->reader.at_rest() && !portable_->writer.has_ended()
                                     : follower_->catch_up(*portable_);
  return at_rest ? portable_ : nullptr;
}

uint64_t Connection::trust_mark() const {
  return combine_marks(context_mark_, std::to_string(generation_) + " " +
                                          std::to_string(SSL_get_verify_mode(get())));
}

void Connection::make_portable() {
  const DiscardErrors discard;
  if (used_psk_ || application_protocol(*this) == "h2" || expects_to_renegotiate(get()))
    return stay();
  Agreement agreement = agreement_of(*this);
  agreement.numbers.trust_mark = trust_mark();
  portable_ = follower_->establish(get(), std::move(agreement));
  if (!portable_) return stay();
  if (record_limit_) portable_->writer.set_record_limit(*record_limit_);
}

// The owner gets the events of a handshake, so that it makes all of its own checks again.
Status Connection::replay_handshake() {
  if (has_shaken_hands_) return Status::kDone;
  Agreement& agreement = portable_->agreement;
  if (std::exchange(asks_about_hello_, false)) {
    hello_ = std::make_unique<Hello>(server_name_);
    if (!agreement.protocol.empty()) hello_->protocols.push_back(agreement.protocol);
    events.push_back({Event::Kind::kHello});
    return Status::kWaiting;
  }
  if (const int reason = objection_to(agreement)) {
    portable_->writer.end(SSL_AD_HANDSHAKE_FAILURE, output);
    return fail_with(reason);
  }
  // A verdict is inherited only from the same code with the same authorities.
  if (std::exchange(agreement.numbers.trust_mark, trust_mark()) != trust_mark()) {
    if (!asks_for_certificate(get())) agreement.peer_chain.clear();
    if (!agreement.peer_chain.empty())
      agreement.numbers.verdict = verify(get(), agreement.peer_chain);
  }
  has_shaken_hands_ = true;
  events.push_back({Event::Kind::kHandshake});
  return Status::kDone;
}

int Connection::objection_to(const Agreement& agreement) const {
  if (!allows_version(get(), agreement.numbers.suite.is_tls13 ? TLS1_3_VERSION : TLS1_2_VERSION))
    return SSL_R_UNSUPPORTED_PROTOCOL;
  if (!allows_cipher(get(), agreement.numbers.cipher)) return SSL_R_NO_SHARED_CIPHER;
  if (!protocols_.empty() && !agreement.protocol.empty() &&
      !has_protocol(protocols_, agreement.protocol))
    return SSL_R_NO_APPLICATION_PROTOCOL;
  const bool requires_certificate = SSL_get_verify_mode(get()) & SSL_VERIFY_FAIL_IF_NO_PEER_CERT;
  if (requires_certificate && agreement.peer_chain.empty())
    return SSL_R_PEER_DID_NOT_RETURN_A_CERTIFICATE;
  return 0;
}

Status Connection::read_inherited(Record& room, size_t& count) {
  using enum RecordReader::Result::Kind;
  RecordWriter& writer = portable_->writer;
  const RecordReader::Result result = portable_->reader.read(input, room);
  switch (result.kind) {
    case kData:
      count = result.size;
      return Status::kDone;
    case kNothing:
      break;
    case kWantsKeyUpdate:
      writer.owe_key_update();
      break;
    case kWantsRenegotiation:
      writer.warn(SSL_AD_NO_RENEGOTIATION, output);
      events.push_back({Event::Kind::kRenegotiation});
      break;
    case kClosed:
      return Status::kClosed;
    case kPeerFailed:
      writer.abandon();
      return fail_with(result.reason);
    case kFault:
      writer.end(result.alert, output);
      return fail_with(result.reason);
  }
  return Status::kWaiting;
}

}  // namespace gyre::crypto::tls
