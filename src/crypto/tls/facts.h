#pragma once

// What a connection has agreed on. Bytes are empty when there is nothing to tell.

#include "crypto/tls/connection.h"

namespace gyre::crypto::tls {

struct Cipher {
  std::string name;
  std::string standard_name;
  std::string version;
};

struct EphemeralKey {
  std::optional<std::string> type;
  std::optional<std::string> name;
  std::optional<int> size;
};

// Why the peer's chain is not to be trusted, if it is not. Its name is not checked here.
std::optional<Error> verification_error(Connection& connection);
// As DER. With `whole`, each is followed by its issuer, as far as they are known.
std::vector<ByteBuffer> peer_chain(Connection& connection, bool whole);
ByteBuffer own_certificate(Connection& connection);

std::optional<Cipher> cipher(Connection& connection);
EphemeralKey ephemeral_key(Connection& connection);
std::vector<std::string> shared_signature_algorithms(Connection& connection);
std::string_view version(Connection& connection);
std::string_view application_protocol(Connection& connection);
ByteBuffer finished_message(Connection& connection, bool peers);

ByteBuffer session(Connection& connection);
Bytes ticket(Connection& connection);
bool session_reused(Connection& connection);

Outcome<ByteBuffer> export_keying_material(Connection& connection, uint32_t size,
                                           std::string_view label, std::optional<Bytes> context);

}  // namespace gyre::crypto::tls
