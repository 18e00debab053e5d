#pragma once

#include <mutex>
#include <utility>

namespace gyre {

// A value that several threads share. It can be reached only through its lock:
//
//   Guarded<std::vector<Task>> tasks;
//   tasks.lock()->push_back(task);     // Locked until the end of the statement.
//   const auto locked = tasks.lock();  // Locked until the end of the scope.
//
// A function that needs the lock to be held takes the value, or is a member of it.
// docs/threads.md gives the order in which locks may be nested.
template <class T>
class Guarded {
 public:
  class [[nodiscard]] Locked {
   public:
    T* operator->() const { return &value_; }
    T& operator*() const { return value_; }

    // These take a std::condition_variable, and release the lock while they wait.
    void wait(auto& condition, auto is_done) { condition.wait(lock_, is_done); }
    void wait_for(auto& condition, auto longest, auto is_done) {
      condition.wait_for(lock_, longest, is_done);
    }

   private:
    friend Guarded;
    Locked(std::mutex& mutex, T& value) : lock_(mutex), value_(value) {}

    std::unique_lock<std::mutex> lock_;
    T& value_;
  };

  constexpr Guarded() = default;
  explicit Guarded(T value) : value_(std::move(value)) {}

  Locked lock() { return {mutex_, value_}; }
  // Moves the value out and leaves an empty one. What is taken is destroyed outside the lock.
  T take() { return std::exchange(*lock(), T()); }

 private:
  std::mutex mutex_;
  T value_ = T();
};

}  // namespace gyre
