#pragma once

namespace gyre::io {

// Closes the sockets of every thread, as the end of the process would, but for stdout and stderr.
// Each number is left open on /dev/null, so that its owner never meets another file under it.
// With `keeps_pairs`, those from socketpair() stay too.
void hang_up_sockets(bool keeps_pairs);

}  // namespace gyre::io
