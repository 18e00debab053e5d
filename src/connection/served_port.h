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
  // Gets the id of a stream, and whether another loop had already admitted it.
  using OnConnection = runtime::CallbackOf<runtime::ResourceId, bool>;
  // Once the socket listens. Returns whether the server may accept from it now. If not,
  // `on_allowed` is called when it may.
  bool open(bool http, serve::ListeningPort::UnpackTls unpack_tls, OnConnection on_connection,
            runtime::CallbackOf<> on_allowed);
  void accept_if_allowed();
  // For a connection that the server has accepted. If false, another loop has it: close it here.
  bool keep(Connection& accepted);
  // With a new connection, and if each loop may have `limit`.
  bool are_loops_overfull(double limit) const;
  // For a new one that the server has no room for. If true, another loop has it: close it here.
  bool pass_on(Connection& excess, double limit);
  // Brings in what has connected so far, and lets go of the socket.
  void stop_accepting();
  void admit_parked();

 private:
  void read_queue();
  bool begin_accepting();
  void track(io::FdStream& stream, std::shared_ptr<serve::TrackedConnection> tracked);
  // Both may destroy this.
  void admit(serve::Passed connection);
  void admit_all(std::vector<serve::Passed> connections);

  ServingHost& host_;
  std::shared_ptr<serve::ListeningPort> port_;
  OnConnection on_connection_;
  runtime::CallbackOf<> on_allowed_;
  bool is_accepting_ = false;
  serve::WhenReadable queue_;
  Lifetime lifetime_;
};

}  // namespace gyre::connection
