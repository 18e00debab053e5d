#pragma once

// The parts of TLS's key schedules that come after the handshake: RFC 8446, section 7, and RFC
// 5246, section 6.3.

#include <array>
#include <optional>

#include "crypto/error.h"
#include "crypto/secure_bytes.h"

namespace gyre::crypto::tls {

// How records are protected. Each cipher implies its hash.
struct Suite {
  enum class Aead : uint8_t { kAes128Gcm, kAes256Gcm, kChaCha20 };
  static constexpr size_t kNonceSize = 12;
  static constexpr size_t kTagSize = 16;

  const char* cipher_name() const;
  const char* hash_name() const { return aead == Aead::kAes256Gcm ? "SHA384" : "SHA256"; }
  size_t hash_size() const { return aead == Aead::kAes256Gcm ? 48 : 32; }
  size_t key_size() const { return aead == Aead::kAes128Gcm ? 16 : 32; }
  // The part of the nonce that each record carries: RFC 5288, section 3.
  size_t explicit_size() const { return is_tls13 || aead == Aead::kChaCha20 ? 0 : 8; }
  size_t iv_size() const { return kNonceSize - explicit_size(); }

  bool is_tls13 = true;
  Aead aead = Aead::kAes128Gcm;
};

// A plain value that is wiped when it ends, as is each copy.
template <class T>
struct Wiped : T {
  ~Wiped() { OPENSSL_cleanse(static_cast<T*>(this), sizeof(T)); }
};

using Secret = std::array<uint8_t, 48>;

// One direction of a connection.
struct Traffic {
  Secret secret{};        // In TLS 1.3, the traffic secret. In TLS 1.2, the key and then the IV.
  uint64_t sequence = 0;  // Of the next record.
};

// What keying material is exported from.
struct Master {
  Secret secret{};  // The exporter's master secret, or in TLS 1.2 the session's.
  std::array<uint8_t, 32> client_random{};
  std::array<uint8_t, 32> server_random{};
};

// The key, followed by the IV.
Outcome<SecureBytes> key_and_iv(Suite suite, const Traffic& traffic);
// TLS 1.3: moves on to the secret that follows a KeyUpdate.
Outcome<void> update_secret(Suite suite, Traffic& traffic);
// TLS 1.2: fills in the secrets of both directions.
Outcome<void> expand_master(Suite suite, const Master& master, Traffic& client, Traffic& server);
// RFC 8446, section 7.5, and RFC 5705.
Outcome<ByteBuffer> export_material(Suite suite, const Master& master, uint32_t size,
                                    std::string_view label, std::optional<Bytes> context);

}  // namespace gyre::crypto::tls
