#pragma once

#include <functional>
#include <list>
#include <memory>

#include "io/net/acceptor.h"
#include "io/net/address.h"

namespace gyre::serve {

// A listening socket on whose connections one request comes and one answer goes, in any protocol.
// It limits the number of clients, and the time that each may take to ask and to read.
class RequestServer {
 public:
  // May be called at any later time on the same thread, even if the client or the server has gone.
  using Answer = std::function<void(std::string_view)>;
  // Gets a connection's bytes, until it returns true because it has the whole request.
  using Reader = std::move_only_function<bool(Bytes, const Answer&)>;
  // Gets each new connection. With an empty result, the connection is closed.
  using Admit = std::function<Reader(int connection)>;

  // A failure is a negative errno.
  static std::expected<std::unique_ptr<RequestServer>, int> open(io::Loop& loop,
                                                                 const io::Address& address,
                                                                 Admit admit);
  ~RequestServer();

  io::Address address() const;

 private:
  class Client;

  RequestServer(io::Loop& loop, Fd socket, Admit admit);
  void on_connection(Fd connection);

  io::Loop& loop_;
  Admit admit_;
  std::list<std::shared_ptr<Client>> clients_;  // The oldest first.
  io::Acceptor acceptor_;
};

}  // namespace gyre::serve
