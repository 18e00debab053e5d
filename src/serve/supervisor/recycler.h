#pragma once

// Decides when a loop that leaks is replaced, so that its successor serves before it runs out of
// memory. Like the Lifecycle, it makes no system call and reads no clock.
//
// Three things can run out: a loop's heap, its --recycle-memory, and the container's memory. Each
// is judged only after a full collection, since garbage is no leak.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "serve/phase.h"
#include "serve/supervisor/growth.h"

namespace gyre::serve {

class Recycler {
 public:
  // One process as it is now. Sizes are in bytes.
  struct Usage {
    int id = 0;  // The Lifecycle's.
    Phase phase = Phase::kStarting;
    Millis age = 0;
    bool is_server = false;
    bool is_paused = false;  // In a debugger.
    double heap_limit = 0;   // With 0, its heap is not watched.
    double heap = 0;         // With its garbage.
    double live_heap = 0;    // After the last full collection.
    double resident = 0;
    double own = 0;  // The resident memory that it shares with no other process.
  };

  // None of these may call back into the Recycler, but for on_replaced().
  class World {
   public:
    // Asks for a full collection, which changes `live_heap`.
    virtual void collect(int id) = 0;
    // Asks for one that also gives memory back to the kernel, and then for on_shrunk(). It costs
    // the loop its optimised code.
    virtual void shrink(int id) = 0;
    // Whether a replacement would begin at once.
    virtual bool may_replace() = 0;
    // Is followed by on_replaced(). Each text goes after the name of the process.
    virtual void replace(int id, const std::string& text) = 0;
    virtual void cut_short(int id, const std::string& text) = 0;
    virtual void warn(int id, const std::string& text) = 0;

   protected:
    ~World() = default;
  };

  // `threshold` is --recycle-memory or 0, and `allowed` is the container's memory.
  Recycler(double threshold, double allowed, World& world)
      : threshold_(threshold), allowed_(allowed), world_(world) {}

  // To be called several times a second, with every process.
  void review(Millis time, std::span<const Usage> processes);
  void on_shrunk(int id);
  void on_replaced(bool succeeded);

 private:
  // What is known of a process since it began to serve.
  struct Watch {
    Usage now;
    Millis since = 0;
    double first_own = 0;
    // What it had when it had settled in.
    double settled_heap = 0;
    double settled_resident = 0;

    Growth heap;
    double heap_when_collected = 0;  // The most that it has held when a collection was asked for.
    Millis collected_at = 0;

    Growth own;  // Of its peak, which is what the kernel's limit is about.
    double resident_when_shrunk = 0;
    std::optional<Millis> shrunk_at;
    bool has_shrunk = false;  // Since the last review, so `now` holds no garbage.

    bool was_over_early = false;
    bool was_found_steady = false;
    std::optional<double> first_excess;  // Its size when last found over the threshold.
    bool is_over = false;
    bool is_filling_container = false;
    bool was_refused_room = false;
    bool was_replaced = false;
  };

  void follow(const Usage& usage);
  std::vector<Watch*> serving();
  double lead_time(size_t turns) const;
  double heap_mark(const Watch& watch) const;
  void measure_heap(Watch& watch);
  void collect(Watch& watch);
  void shrink(Watch& watch);
  void check_threshold(Watch& watch);

  // Each returns whether it has a process to replace, so that no other cause takes the turn.
  bool relieve_heaps();
  bool relieve_container();
  bool relieve_threshold();
  bool has_turn() const;
  bool take_turn(Watch& watch, const std::string& reason);
  void end_drain_if_full();

  const double threshold_;
  const double allowed_;
  World& world_;
  std::map<int, Watch> watches_;
  Millis time_ = 0;
  double staying_ = 0;  // The memory of the processes that are not leaving.
  double leaving_ = 0;
  // Of the latest process to start: how long a replacement takes, and the memory that it needs.
  Millis turn_ = 0;
  double fresh_ = 0;
  int replacing_ = 0;
  Millis back_off_ = 0;
  Millis next_turn_ = 0;
};

}  // namespace gyre::serve
