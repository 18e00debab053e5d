#pragma once

#include <string_view>

#include "base/bytes.h"
#include "base/fd.h"
#include "base/lifetime.h"
#include "io/net/address.h"
#include "io/poller.h"

namespace gyre::io {

// A bound UDP socket. Calls return a negative errno if they fail.
class DatagramSocket final : private Watcher {
 public:
  // Any of these may destroy the socket.
  class Listener {
   public:
    virtual void on_message(Bytes bytes, const Address& sender) = 0;  // Both are borrowed.
    virtual void on_error(int status) = 0;
    // After send() has returned -EAGAIN.
    virtual void on_writable() = 0;

   protected:
    ~Listener() = default;
  };

  DatagramSocket(Poller& poller, Fd fd, Listener& listener);
  ~DatagramSocket() override;

  // A socket that other processes read too is not read ahead: closing would lose their datagrams.
  int start(bool shared);
  // Sends one datagram, to the connected peer if `to` is null. Returns its size.
  int send(Bytes bytes, const Address* to);
  // Null disconnects.
  int connect(const Address* peer);
  void set_referenced(bool referenced);

 private:
  void on_ready(uint32_t events) override;
  void receive();
  int update_interest();

  Fd fd_;
  Listener& listener_;
  bool shared_ = false;
  bool referenced_ = true;
  bool awaits_room_ = false;
  Lifetime lifetime_;
};

// An interface is an IPv4 address, or for IPv6 any address with a zone ("::%eth0"). An empty one
// lets the system choose, and an empty `source` means every source.
int set_multicast_membership(int fd, bool member, std::string_view group,
                             std::string_view interface, std::string_view source);
int set_multicast_interface(int fd, std::string_view interface);

}  // namespace gyre::io
