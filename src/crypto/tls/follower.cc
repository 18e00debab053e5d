#include "crypto/tls/follower.h"

namespace gyre::crypto::tls {
namespace {

std::optional<Suite> suite_of(SSL* ssl) {
  const SSL_CIPHER* cipher = SSL_get_current_cipher(ssl);
  Suite suite{.is_tls13 = SSL_version(ssl) == TLS1_3_VERSION};
  if (!suite.is_tls13 && SSL_version(ssl) != TLS1_2_VERSION) return std::nullopt;
  switch (SSL_CIPHER_get_cipher_nid(cipher)) {
    case NID_aes_128_gcm:
      suite.aead = Suite::Aead::kAes128Gcm;
      break;
    case NID_aes_256_gcm:
      suite.aead = Suite::Aead::kAes256Gcm;
      break;
    case NID_chacha20_poly1305:
      suite.aead = Suite::Aead::kChaCha20;
      break;
    default:
      return std::nullopt;
  }
  const EVP_MD* hash = SSL_CIPHER_get_handshake_digest(cipher);
  return hash && EVP_MD_is_a(hash, suite.hash_name()) ? std::optional(suite) : std::nullopt;
}

bool has_plain_records(SSL* ssl) {
  const int limit = SSL_SESSION_get_max_fragment_length(SSL_get_session(ssl));
  const bool is_limited =
      limit >= TLSEXT_max_fragment_length_512 && limit <= TLSEXT_max_fragment_length_4096;
  return !is_limited && !SSL_get_current_compression(ssl);
}

}  // namespace

void RecordCounter::add(Bytes bytes) {
  while (!bytes.empty()) {
    const bool in_header = start_size_ < RecordHeader::kSize;
    const Bytes piece = bytes.first(
        std::min(bytes.size(), in_header ? RecordHeader::kSize - start_size_ : unseen_));
    bytes = bytes.subspan(piece.size());
    const size_t kept = std::min(piece.size(), start_.size() - start_size_);
    std::copy_n(piece.begin(), kept, start_.begin() + start_size_);
    start_size_ += kept;
    if (start_size_ < RecordHeader::kSize) return;
    unseen_ = in_header ? RecordHeader(start_).size : unseen_ - piece.size();
    if (unseen_ == 0) end_record();
  }
}

void RecordCounter::end_record() {
  const uint64_t nonce = read_big_endian(Bytes(start_).subspan(RecordHeader::kSize));
  nonces_count_up_ = sequence_ == 0 || (nonces_count_up_ && nonce == last_nonce_ + 1);
  last_nonce_ = nonce;
  start_size_ = 0;
  sequence_++;
  // In TLS 1.3 this record means nothing, but it comes before the key that matters.
  if (RecordHeader(start_).type == SSL3_RT_CHANGE_CIPHER_SPEC) on_new_key();
}

// A line is a label, the client's random and a secret. OpenSSL logs a traffic secret of TLS 1.3 as
// it begins to use it, so the count of records starts here.
void Follower::on_key_log(std::string_view line) {
  if (!secrets_) return;
  Secret* secret = nullptr;
  if (line.starts_with("CLIENT_TRAFFIC_SECRET_0 ")) {
    secret = &secrets_->client.secret;
    input_.on_new_key();
  } else if (line.starts_with("SERVER_TRAFFIC_SECRET_0 ")) {
    secret = &secrets_->server.secret;
    output_.on_new_key();
  } else if (line.starts_with("EXPORTER_SECRET ")) {
    secret = &secrets_->exporter;
  } else {
    return;
  }
  const char* hex = &line[line.rfind(' ') + 1];  // OpenSSL's line ends in a NUL.
  secrets_->count += OPENSSL_hexstr2buf_ex(secret->data(), secret->size(), nullptr, hex, '\0');
}

std::shared_ptr<Portable> Follower::establish(SSL* ssl, Agreement agreement) {
  Wiped<LoggedSecrets> secrets = *secrets_;
  secrets_.reset();
  const std::optional<Suite> suite = suite_of(ssl);
  if (!suite || !has_plain_records(ssl) || SSL_has_pending(ssl)) return nullptr;
  agreement.numbers.suite = *suite;
  Master& master = agreement.numbers.master;
  if (suite->is_tls13) {
    if (secrets.count != 3 || input_.sequence() != 0) return nullptr;
    master.secret = secrets.exporter;
  } else {
    SSL_get_client_random(ssl, master.client_random.data(), master.client_random.size());
    SSL_get_server_random(ssl, master.server_random.data(), master.server_random.size());
    const size_t size = SSL_SESSION_get_master_key(SSL_get_session(ssl), master.secret.data(),
                                                   master.secret.size());
    if (size != master.secret.size()) return nullptr;
    if (!expand_master(*suite, master, secrets.client, secrets.server)) return nullptr;
  }
  data_sequence_ = input_.sequence();
  const Wiped<RecordWriter::State> outgoing{{secrets.server}};
  return std::make_shared<Portable>(std::move(agreement), secrets.client, outgoing);
}

bool Follower::catch_up(Portable& portable) const {
  if (is_lost() || !input_.is_between_records() || !output_.is_between_records()) return false;
  // OpenSSL counts its explicit nonces up from a random one. Only then is the next sure to be new.
  if (portable.agreement.numbers.suite.explicit_size() > 0 && !output_.nonces_count_up())
    return false;
  portable.reader.skip_to(input_.sequence());
  portable.writer.skip_to(output_.sequence(), output_.last_nonce() + 1);
  return true;
}

}  // namespace gyre::crypto::tls
