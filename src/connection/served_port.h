#pragma once

#include "connection/connection.h"
#include "connection/serving_host.h"
#include "io/fd_stream.h"
#include "serve/readable.h"

namespace gyre::connection {

// Goes with a server's Listener under a flag for serving under load. It decides which loop keeps
// each accepted connection, and brings in those that other loops or the sentinel pass to this one.
class ServedPort final : public runtime::Resource {
 public:
  ServedPort(ServingHost& host, std::shared_ptr<serve::ListeningPort> port);
  ~ServedPort() override;

  // A new descriptor for the socket, or a negative errno.
  int duplicate_listener() const;
  Bytes secret() const { return port_->secret; }
  // Once the socket listens. `on_connection` gets the id of each stream that it brings in.
  void open(bool http, runtime::CallbackOf<runtime::ResourceId> on_connection);
  // For a connection that the server has accepted. If false, another loop has it: close it here.
  bool keep(Connection& accepted);
  // Brings in what has connected so far, and lets go of the socket.
  void stop_accepting();
  void admit_parked();

 private:
  void read_queue();
  void track(io::FdStream& stream);
  // Both may destroy this.
  void admit(Fd connection);
  void admit_all(std::vector<Fd> connections);

  ServingHost& host_;
  std::shared_ptr<serve::ListeningPort> port_;
  runtime::CallbackOf<runtime::ResourceId> on_connection_;
  serve::WhenReadable queue_;
  Lifetime lifetime_;
};

}  // namespace gyre::connection
