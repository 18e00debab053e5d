#pragma once

#include <csignal>
#include <map>

#include "io/process/child.h"
#include "serve/readable.h"
#include "serve/supervisor/controls.h"
#include "serve/supervisor/release.h"

namespace gyre::serve {

// One loop's process, as the supervisor sees it. It owns the process's record in the LoopTable.
class LoopProcess {
 public:
  class Listener {
   public:
    // `carried` has two descriptors, either of which may be empty.
    virtual void on_message(LoopProcess& process, const LoopMessage& message,
                            std::span<Fd> carried) = 0;
    virtual void on_end(LoopProcess& process, io::Ending ending) = 0;  // May destroy it.

   protected:
    ~Listener() = default;
  };

  struct Plan {
    int id;  // The Lifecycle's.
    int loop;
    int loops;
    int generation;
    const Program& program;
    const Release& release;
    std::unique_ptr<LoopOutput> output;
  };

  static Result<std::unique_ptr<LoopProcess>> start(io::Poller& poller, LoopTable& table, Plan plan,
                                                    Listener& listener);
  ~LoopProcess();

  int id() const { return id_; }
  int generation() const { return generation_; }
  int loop() const { return record_.loop; }
  int pid() const { return record_.pid; }
  ProcessRecord& record() const { return record_; }
  LoopOutput& output() const { return *output_; }
  // Its working directory now.
  std::filesystem::path directory() const;

  void grant(PortGrant answer, std::span<const int> descriptors);
  // To its sentinel. False if that has not been reading.
  bool send(Order order, std::span<const int> descriptors);
  void ask(std::string_view question, Controls::Answered answered);
  void kill(int signal = SIGKILL);
  // Once it has ended: kills the children that it did not detach.
  void kill_children() const;

 private:
  LoopProcess(io::Poller& poller, ProcessRecord& record, Plan& plan, Listener& listener);
  bool read_message();

  const int id_;
  const int generation_;
  const std::filesystem::path first_directory_;
  ProcessRecord& record_;
  std::unique_ptr<LoopOutput> output_;
  Fd control_;
  Fd orders_;
  Listener& listener_;
  WhenReadable messages_;
  std::optional<io::ChildWatch> child_;
  std::map<int, Controls::Answered> questions_;
  int last_question_ = 0;
};

}  // namespace gyre::serve
