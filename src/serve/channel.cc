#include "serve/channel.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "io/error.h"

namespace gyre::serve {
namespace {

constexpr size_t kMostDescriptors = 253;  // The kernel's limit.

struct alignas(cmsghdr) Control : std::array<char, CMSG_SPACE(kMostDescriptors * sizeof(int))> {};

ssize_t uninterrupted(auto call) {
  ssize_t result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

}  // namespace

Result<std::pair<Fd, Fd>> open_channel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) < 0) {
    return io::system_error(errno, "socketpair");
  }
  return std::pair(Fd(ends[0]), Fd(ends[1]));
}

bool send_bytes(int channel, Bytes message, std::span<const int> descriptors, int flags) {
  GYRE_CHECK(descriptors.size() <= kMostDescriptors);
  iovec vector{const_cast<uint8_t*>(message.data()), message.size()};
  msghdr header{.msg_iov = &vector, .msg_iovlen = 1};
  Control control{};
  if (!descriptors.empty()) {
    header.msg_control = control.data();
    header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    *rights = {CMSG_LEN(descriptors.size_bytes()), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
  }
  return uninterrupted([&] { return sendmsg(channel, &header, flags | MSG_NOSIGNAL); }) > 0;
}

bool receive_bytes(int channel, MutableBytes message, std::vector<Fd>& descriptors, int flags) {
  iovec vector{message.data(), message.size()};
  Control control;
  msghdr header{.msg_iov = &vector,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
  const ssize_t size = uninterrupted(
      [&] { return recvmsg(channel, &header, flags | MSG_CMSG_CLOEXEC | MSG_TRUNC); });
  if (const cmsghdr* rights = size > 0 ? CMSG_FIRSTHDR(&header) : nullptr) {
    for (size_t offset = 0; CMSG_LEN(offset) < rights->cmsg_len; offset += sizeof(int)) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(rights) + offset, sizeof number);
      descriptors.emplace_back(number);
    }
  }
  return std::cmp_equal(size, message.size());
}

}  // namespace gyre::serve
