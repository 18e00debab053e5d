#include "serve/channel.h"

#include <sys/mman.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "io/descriptors.h"
#include "io/error.h"

namespace gyre::serve {
namespace {

using Carried = io::CarriedDescriptors<253>;  // The kernel's limit.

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
  iovec vector{const_cast<uint8_t*>(message.data()), message.size()};
  msghdr header{.msg_iov = &vector, .msg_iovlen = 1};
  Carried carried;
  carried.attach(header, descriptors);
  return uninterrupted([&] { return sendmsg(channel, &header, flags | MSG_NOSIGNAL); }) > 0;
}

bool receive_bytes(int channel, MutableBytes message, std::vector<Fd>& descriptors, int flags) {
  iovec vector{message.data(), message.size()};
  msghdr header{.msg_iov = &vector, .msg_iovlen = 1};
  Carried carried;
  carried.make_room(header);
  const ssize_t size = uninterrupted(
      [&] { return recvmsg(channel, &header, flags | MSG_CMSG_CLOEXEC | MSG_TRUNC); });
  if (size > 0)
    Carried::take(header, [&](Fd received) { descriptors.push_back(std::move(received)); });
  return std::cmp_equal(size, message.size());
}

Fd make_parcel(std::string_view text) {
  Fd parcel(memfd_create("gyre-parcel", MFD_CLOEXEC));
  if (!parcel || !std::cmp_equal(write(parcel.get(), text.data(), text.size()), text.size()))
    return {};
  return parcel;
}

Result<std::string> read_parcel(const Fd& parcel) {
  const off_t size = lseek(parcel.get(), 0, SEEK_END);
  std::string text(std::max<off_t>(size, 0), '\0');
  if (size < 0 || pread(parcel.get(), text.data(), text.size(), 0) != size) {
    return io::system_error(errno, "pread");
  }
  return text;
}

}  // namespace gyre::serve
