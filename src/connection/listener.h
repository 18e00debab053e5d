#pragma once

#include "connection/connection.h"
#include "io/net/acceptor.h"
#include "io/net/socket.h"

namespace gyre::connection {

// A listening socket. It tells JavaScript the id of each new Connection, or a negative errno.
class Listener final : public runtime::Resource {
 public:
  // Gets the id of a Connection, or a negative errno.
  using OnAccept = runtime::CallbackOf<runtime::ResourceId>;

  Listener(runtime::Realm& realm, Fd fd, OnAccept on_accept)
      : on_accept_(std::move(on_accept)),
        acceptor_(realm.loop(), std::move(fd), [this, &realm](Fd socket, int status) {
          if (socket)
            status = realm.resources().add(Connection::of_socket(realm, std::move(socket)));
          realm.enter(on_accept_, status);
        }) {}

  io::Acceptor& acceptor() { return acceptor_; }
  void set_referenced(bool referenced) override { acceptor_.set_referenced(referenced); }
  std::string_view kind() const override {
    return io::socket_family(acceptor_.fd()) == AF_UNIX ? "PipeWrap" : "TCPServerWrap";
  }

 private:
  OnAccept on_accept_;
  io::Acceptor acceptor_;
};

}  // namespace gyre::connection
