#pragma once

// Sockets that a service manager opened for this process, as sd_listen_fds(3) describes.

#include "base/fd.h"
#include "io/net/address.h"

namespace gyre::io {

// Call before anything opens a descriptor above 2. LISTEN_FDS and the descriptors stay as they are,
// for a program that reads them itself.
void note_activated_sockets();

// A copy of the listening socket that can stand for one bound to `wanted`, unless the last copy is
// still open. A wildcard address takes any socket on its port, but no other address is widened.
Fd activated_socket(const Address& wanted);

}  // namespace gyre::io
