#pragma once

#include <list>

#include "io/net/acceptor.h"
#include "serve/metrics/report.h"

namespace gyre::serve {

// Answers on the --metrics port. It needs nothing but the LoopTable, so no loop can hold it up.
class MetricsServer {
 public:
  static Result<std::unique_ptr<MetricsServer>> open(io::Loop& loop, const io::Address& address,
                                                     const LoopTable& table);
  ~MetricsServer();

  // Adds a stall, or brings it up to date.
  void record(const Stall& stall);
  // For a process that has ended.
  void end_stalls(int pid);

 private:
  class Client;

  MetricsServer(io::Loop& loop, Fd socket, const LoopTable& table);
  std::string respond(std::string_view method, std::string_view target) const;

  const LoopTable& table_;
  Stalls stalls_;
  std::list<Client> clients_;  // The oldest first.
  io::Acceptor acceptor_;
};

}  // namespace gyre::serve
