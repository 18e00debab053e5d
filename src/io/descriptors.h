#pragma once

// Copying descriptors, within this process and to another.

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cstring>
#include <span>

#include "base/check.h"
#include "base/fd.h"

namespace gyre::io {

// The copy closes on exec, and never takes the place of a closed standard stream. If it is empty,
// errno says why.
inline Fd duplicate(int fd) { return Fd(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)); }

// The part of a Unix socket's message that carries up to kMost descriptors (SCM_RIGHTS). It must
// outlive the sendmsg() or recvmsg().
template <size_t kMost>
class CarriedDescriptors {
 public:
  // Before sendmsg().
  void attach(msghdr& message, std::span<const int> descriptors) {
    GYRE_CHECK(descriptors.size() <= kMost);
    if (descriptors.empty()) return;
    message.msg_control = room_.data();
    message.msg_controllen = CMSG_LEN(descriptors.size_bytes());
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    *header = {message.msg_controllen, SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), descriptors.data(), descriptors.size_bytes());
  }

  // Before recvmsg(). The kernel closes any beyond kMost that come in the same message.
  void make_room(msghdr& message) {
    message.msg_control = room_.data();
    message.msg_controllen = room_.size();
  }

  // After a recvmsg() that succeeded: calls `keep` with an Fd for each that came.
  static void take(msghdr& message, auto keep) {
    const cmsghdr* header = CMSG_FIRSTHDR(&message);
    if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS) return;
    for (size_t offset = 0; CMSG_LEN(offset) < header->cmsg_len; offset += sizeof(int)) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(header) + offset, sizeof number);
      keep(Fd(number));
    }
  }

 private:
  alignas(cmsghdr) std::array<char, CMSG_LEN(kMost * sizeof(int))> room_;
};

}  // namespace gyre::io
