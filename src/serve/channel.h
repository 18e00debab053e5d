#pragma once

// Messages between gyre's own processes: whole, in order, and with descriptors.

#include <type_traits>
#include <vector>

#include "base/bytes.h"
#include "base/fd.h"
#include "base/result.h"

namespace gyre::serve {

// Both ends block, unless a call says otherwise.
Result<std::pair<Fd, Fd>> open_channel();

// `flags` are those of sendmsg() and recvmsg(). Both return whether a whole message went or came.
bool send_bytes(int channel, Bytes message, std::span<const int> descriptors, int flags);
bool receive_bytes(int channel, MutableBytes message, std::vector<Fd>& descriptors, int flags);

// Text of any length, as a descriptor to send with a message. Empty on failure, and errno says why.
Fd make_parcel(std::string_view text);
Result<std::string> read_parcel(const Fd& parcel);

template <class T>
  requires std::is_trivially_copyable_v<T>
MutableBytes bytes_of(T& message) {
  return {reinterpret_cast<uint8_t*>(&message), sizeof message};
}

}  // namespace gyre::serve
