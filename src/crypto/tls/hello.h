#pragma once

// Reads a client's hello, from inside OpenSSL's callback for it.

#include "crypto/tls/connection.h"

namespace gyre::crypto::tls {

// What is malformed reads as absent here, and OpenSSL refuses it afterwards.
Hello read_hello(SSL* ssl);

}  // namespace gyre::crypto::tls
