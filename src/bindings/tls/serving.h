#pragma once

#include "connection/connection.h"
#include "crypto/tls/stream.h"

namespace gyre::bindings {

// For a server's `tls`, which is about to be put on `handle`. If that was accepted on an HTTPS port
// that the sentinel watches, this lets it move, and gives it the state that came with the socket,
// if any did. Otherwise it returns null.
std::unique_ptr<crypto::tls::Stream::Gate> share_with_sentinel(connection::Connection& handle,
                                                               crypto::tls::Connection& tls);

}  // namespace gyre::bindings
