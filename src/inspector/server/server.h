#pragma once

#include <list>
#include <thread>

#include "inspector/server/endpoint.h"
#include "inspector/server/handshake.h"
#include "inspector/target.h"
#include "io/loop.h"

namespace gyre::inspector {

// The socket through which debuggers reach a target. It has a thread and a loop of its own, so it
// answers while the target's script is running or paused. Destroying it ends its sessions.
class Server {
 public:
  // Gives the listing its id. An error's message is a line for the user.
  static Result<std::unique_ptr<Server>> open(const Endpoint& endpoint, Listing listing,
                                              std::shared_ptr<Target> target);
  ~Server();

  int port() const { return endpoint_.port; }
  bool is_loopback() const { return is_loopback_; }
  std::string url() const { return "ws://" + endpoint_.text() + "/" + listing_.id; }

 private:
  class Client;

  Server(Endpoint endpoint, Listing listing, std::shared_ptr<Target> target);
  void run(Fd socket, const std::stop_token& stop);
  void accept(Fd connection);
  void deliver(int client, const std::optional<std::string>& message);

  Endpoint endpoint_;
  Listing listing_;
  std::shared_ptr<Target> target_;
  bool is_loopback_ = false;
  std::unique_ptr<io::Loop> loop_;
  // These two belong to the thread.
  std::list<Client> clients_;
  int last_client_ = 0;
  std::jthread thread_;
};

}  // namespace gyre::inspector
