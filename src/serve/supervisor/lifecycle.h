#pragma once

// Every decision about a loop's life: when it starts, serves, drains and is replaced. It makes no
// system call and reads no clock. It is told what has happened, and acts through a World.
// docs/threads.md has the diagram.

#include <deque>
#include <functional>
#include <list>
#include <vector>

#include "base/result.h"
#include "serve/phase.h"
#include "serve/settings.h"

namespace gyre::serve {

class Lifecycle {
 public:
  using Done = std::move_only_function<void(Result<void>)>;

  struct Process {
    int id = 0;  // Never 0, and never used again.
    int loop = 0;
    int generation = 0;
    Phase phase = Phase::kStarting;
    Ports ports = 0;    // Those that it listens on.
    Ports allowed = 0;  // Those that it may take connections from.
    Millis age = 0;     // Time in a debugger does not count.

    bool is_candidate = false;  // It belongs to the change that is under way.
    bool is_paused = false;
    bool is_settled = false;
    bool has_worked = false;
    bool was_killed = false;
    std::optional<Millis> deadline;    // When it is killed, if it is still leaving.
    std::optional<Millis> replace_at;  // When its loop stops waiting for it to end.
  };

  struct Ending {
    int status = 0;
    int signal = 0;
    std::string description;  // "exited with status 1"
    std::string last_words;
  };

  // None of these may call back into the Lifecycle.
  class World {
   public:
    // `loops` is the number among which the process shares the machine.
    virtual Result<void> launch(const Process& process, int loops) = 0;
    // Its phase or its allowed ports have changed.
    virtual void publish(const Process& process) = 0;
    virtual void kill(const Process& process) = 0;
    virtual void on_loop_count(int loops) = 0;
    virtual void on_restart(int loop) = 0;
    virtual void on_reload(bool succeeded) = 0;
    // Once, when every loop has come to serve.
    virtual void on_started() = 0;
    // Once, before any process is told to drain.
    virtual void on_stopping() = 0;
    // Whether a client has connected, and no process has its connection.
    virtual bool has_waiting_clients() = 0;
    virtual void report(std::string_view event, const std::string& text, const Process* about) = 0;
    virtual std::string name_process(const Process& process) = 0;
    virtual std::string name_port(int port) = 0;

   protected:
    ~World() = default;
  };

  Lifecycle(const Settings& settings, World& world);

  // Commands. The first three take turns, and each either happens whole or changes nothing.
  void reload(Done done);
  void scale(int loops, Done done);
  void replace(int loop, Done done);
  void stop();

  // What has happened to a process.
  void on_port_opened(int id, int port);
  void on_port_closed(int id, int port);
  void on_ready(int id);
  // Nothing but its servers keeps it running, so it will open no more ports.
  void on_settled(int id) { find(id).is_settled = true; }
  // It has been given a connection.
  void on_worked(int id) { find(id).has_worked = true; }
  void on_paused(int id, bool is_paused) { find(id).is_paused = is_paused; }
  // It has begun to leave unasked. `how` is kDraining or kExiting.
  void on_leaving(int id, Phase how);
  void on_end(int id, const Ending& ending);

  void pass_time(Millis elapsed);
  // Does whatever is due. To be called after any of the above.
  void decide();

  const std::list<Process>& processes() const { return processes_; }
  int generation() const { return generation_; }
  // The ports to keep open: those in use, and those that a restarted loop will ask for again.
  Ports wanted_ports() const;
  // Whether some process is starting, or is about to be.
  bool is_changing() const;
  // Whether a reload, a scaling or a replacement would begin at once.
  bool is_free() const { return !change_ && requested_.empty() && !stop_asked_; }
  // The exit status, once nothing is left to supervise.
  std::optional<int> outcome() const;

 private:
  // One of the N loops, whichever process fills it.
  struct Slot {
    int holder = 0;             // That process, or 0.
    Ports ports = 0;            // What it opens as it starts.
    std::optional<Millis> due;  // When its next process starts.
    Millis back_off = 0;
    bool has_run = false;
    bool is_finished = false;
  };

  // Starts candidates beside the processes that serve, and swaps them in once all are ready.
  struct Change {
    enum class Kind { kReload, kScale, kReplace };

    Kind kind = Kind::kReload;
    int number = 0;  // Of loops to scale to, or of the loop to replace.
    Done done;
    int generation = 0;
    std::deque<int> unstarted;  // Loops.
    bool has_begun = false;
    std::optional<Millis> ready_since;
  };

  Process& find(int id);
  Slot* slot_held_by(const Process& process);
  Result<int> launch(int loop, int generation, int loops);
  void enter(Process& process, Phase phase);
  void dismiss(Process& process, Phase how);
  void kill(Process& process);
  void watch_time(Process& process);
  std::string describe_lateness(const Process& process) const;

  void fill_slots();
  void finish_slot(Slot& slot);
  Millis schedule_restart(Slot& slot, bool at_once);
  void restart(Slot& slot, const Process& process, const std::string& reason);
  void fail_to_start(const std::string& reason, int status);
  void stop_now();

  void request(Change change);
  void begin_change();
  void advance_change();
  Ports missing_ports(const Process& candidate) const;
  bool may_take_over(const Process& candidate) const;
  void commit_change();
  void abandon_change(const std::string& reason, const std::string& last_words = {});

  const Settings settings_;
  const Millis start_timeout_;
  World& world_;
  Millis time_ = 0;
  std::list<Process> processes_;  // The oldest first.
  std::vector<Slot> slots_;
  std::optional<Change> change_;
  std::deque<Change> requested_;
  int last_id_ = 0;
  int generation_ = 1;
  int last_generation_ = 1;
  bool first_has_started_ = false;
  bool all_have_started_ = false;
  bool has_listened_ = false;  // Some process has served on a port.
  bool has_explained_wait_ = false;
  bool is_portless_ = false;       // The program has turned out to be no server.
  bool start_has_failed_ = false;  // Since the stop was asked for.
  std::optional<Millis> stop_asked_;
  bool is_stopping_ = false;
  int status_ = 0;
};

}  // namespace gyre::serve
