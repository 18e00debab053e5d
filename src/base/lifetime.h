#pragma once

namespace gyre {

// A member that lets a method learn whether a callback destroyed its object:
//
//   Lifetime::Watch watch(lifetime_);
//   listener_->on_data(bytes);
//   if (watch.ended()) return;
class Lifetime {
 public:
  // Lives on the stack, so watches end in the reverse order of their start.
  class Watch {
   public:
    explicit Watch(Lifetime& lifetime) : lifetime_(&lifetime), outer_(lifetime.innermost_) {
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wdangling-pointer"  // The destructor takes it back.
#endif
      lifetime.innermost_ = this;
#pragma GCC diagnostic pop
    }
    Watch(const Watch&) = delete;
    ~Watch() {
      if (lifetime_) lifetime_->innermost_ = outer_;
    }

    bool ended() const { return lifetime_ == nullptr; }

   private:
    friend Lifetime;
    Lifetime* lifetime_;
    Watch* outer_;
  };

  Lifetime() = default;
  Lifetime(const Lifetime&) = delete;
  ~Lifetime() {
    for (Watch* watch = innermost_; watch; watch = watch->outer_) watch->lifetime_ = nullptr;
  }

 private:
  Watch* innermost_ = nullptr;
};

}  // namespace gyre
