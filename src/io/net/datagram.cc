#include "io/net/datagram.h"

#include <array>
#include <cstring>

#include "io/net/socket.h"

namespace gyre::io {
namespace {

constexpr size_t kBatch = 16;
constexpr size_t kLargestDatagram = 64 * 1024;

// Room to receive several datagrams with one call.
struct Batch {
  Batch() {
    const MutableBytes room = bytes.reserve(kBatch * kLargestDatagram);
    for (size_t i = 0; i < kBatch; i++) {
      vectors[i] = {&room[i * kLargestDatagram], kLargestDatagram};
      messages[i].msg_hdr = {&senders[i], sizeof senders[i], &vectors[i], 1};
    }
  }

  ByteBuffer bytes;
  std::array<iovec, kBatch> vectors;
  std::array<sockaddr_in6, kBatch> senders;
  std::array<mmsghdr, kBatch> messages;
};

int set_option(int fd, int level, int name, const auto& value) {
  return or_errno(setsockopt(fd, level, name, &value, sizeof value));
}

sockaddr_storage to_storage(const Address& address) {
  sockaddr_storage storage{};
  std::memcpy(&storage, address.get(), address.size());
  return storage;
}

}  // namespace

DatagramSocket::DatagramSocket(Poller& poller, Fd fd, Listener& listener)
    : Watcher(poller), fd_(std::move(fd)), listener_(listener) {}

DatagramSocket::~DatagramSocket() { watch(fd_.get(), 0); }

int DatagramSocket::start(bool shared) {
  shared_ = shared;
  return update_interest();
}

int DatagramSocket::update_interest() {
  hold_loop(referenced_ || awaits_room_);
  return watch(fd_.get(), EPOLLIN | (awaits_room_ ? EPOLLOUT : 0U));
}

void DatagramSocket::set_referenced(bool referenced) {
  referenced_ = referenced;
  update_interest();
}

int DatagramSocket::send(Bytes bytes, const Address* to) {
  const ssize_t sent =
      or_errno(sendto(fd_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL,
                      to ? to->get() : nullptr, to ? to->size() : 0));
  if (sent != -EAGAIN) return static_cast<int>(sent);
  awaits_room_ = true;
  const int status = update_interest();
  return status < 0 ? status : -EAGAIN;
}

int DatagramSocket::connect(const Address* peer) {
  const int fd = fd_.get();
  if (peer) return or_errno(::connect(fd, peer->get(), peer->size()));
  const sockaddr nobody{.sa_family = AF_UNSPEC};
  return or_errno(::connect(fd, &nobody, sizeof nobody));
}

void DatagramSocket::on_ready(uint32_t events) {
  const Lifetime::Watch self(lifetime_);
  if (events & (EPOLLIN | EPOLLERR)) receive();
  if (self.ended() || !(events & EPOLLOUT)) return;
  awaits_room_ = false;
  update_interest();
  listener_.on_writable();
}

void DatagramSocket::receive() {
  thread_local Batch batch;
  const int count = or_errno(
      recvmmsg(fd_.get(), batch.messages.data(), shared_ ? 1 : kBatch, MSG_DONTWAIT, nullptr));
  if (count == -EAGAIN || count == -EINTR) return;
  if (count < 0) return listener_.on_error(count);
  const Lifetime::Watch self(lifetime_);
  for (mmsghdr& message : std::span(batch.messages).first(count)) {
    msghdr& header = message.msg_hdr;
    const socklen_t size = std::exchange(header.msg_namelen, sizeof(sockaddr_in6));
    if (self.ended()) continue;
    listener_.on_message({static_cast<uint8_t*>(header.msg_iov->iov_base), message.msg_len},
                         Address::from_system(static_cast<sockaddr*>(header.msg_name),
                                              std::min(size, header.msg_namelen)));
  }
}

int set_multicast_membership(int fd, bool member, std::string_view group,
                             std::string_view interface, std::string_view source) {
  const std::optional<Address> joined = Address::from_ip(group);
  if (!joined) return -EINVAL;
  const bool ipv4 = joined->family() == AF_INET;
  const std::string_view any = ipv4 ? "0.0.0.0" : "::";
  const std::optional<Address> local = Address::from_ip(interface.empty() ? any : interface);
  const std::optional<Address> sender = Address::from_ip(source.empty() ? any : source);
  if (!local || !sender || local->family() != joined->family() ||
      sender->family() != joined->family()) {
    return -EINVAL;
  }

  if (ipv4 && source.empty()) {
    return set_option(fd, IPPROTO_IP, member ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP,
                      ip_mreq{joined->v4().sin_addr, local->v4().sin_addr});
  }
  if (ipv4) {
    return set_option(
        fd, IPPROTO_IP, member ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP,
        ip_mreq_source{joined->v4().sin_addr, local->v4().sin_addr, sender->v4().sin_addr});
  }
  if (source.empty()) {
    return set_option(fd, IPPROTO_IPV6, member ? IPV6_JOIN_GROUP : IPV6_LEAVE_GROUP,
                      ipv6_mreq{joined->v6().sin6_addr, local->v6().sin6_scope_id});
  }
  return set_option(
      fd, IPPROTO_IPV6, member ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP,
      group_source_req{local->v6().sin6_scope_id, to_storage(*joined), to_storage(*sender)});
}

int set_multicast_interface(int fd, std::string_view interface) {
  const std::optional<Address> local = Address::from_ip(interface);
  if (!local) return -EINVAL;
  if (local->family() == AF_INET) {
    return set_option(fd, IPPROTO_IP, IP_MULTICAST_IF, local->v4().sin_addr);
  }
  return set_option(fd, IPPROTO_IPV6, IPV6_MULTICAST_IF, local->v6().sin6_scope_id);
}

}  // namespace gyre::io
