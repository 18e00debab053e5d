// Thread-safe functions: a queue from any thread to the loop.

#include <condition_variable>
#include <deque>
#include <thread>

#include "base/guarded.h"
#include "io/loop_hold.h"
#include "napi/host.h"

using namespace gyre;
using namespace gyre::napi;

// Its memory lasts until the loop has finished it and every thread has let go, in either order.
struct napi_threadsafe_function__ {
 public:
  // What only the loop's thread touches.
  struct Receiver {
    napi_env env;
    v8::Global<v8::Value> function;
    napi_threadsafe_function_call_js call;
    Finalizer finalizer;
    runtime::Callback async_context = env->host.capture();
    io::LoopHold hold{env->host.loop()};
    Host::HookId hook = 0;
  };

  napi_threadsafe_function__(std::unique_ptr<Receiver> receiver, size_t capacity, size_t threads)
      : receiver_(std::move(receiver)),
        context_(receiver_->finalizer.hint),
        mailbox_(receiver_->env->host.loop().mailbox()),
        capacity_(capacity),
        shared_({.self = Self(this), .threads = threads}) {
    const Self self = shared_.lock()->self;
    receiver_->hook = receiver_->env->host.add_hook([self] { self->finish(); });
    set_referenced(true);
  }

  void* context() const { return context_; }

  napi_status set_referenced(bool referenced) {
    if (receiver_) receiver_->hold.set(referenced);
    return napi_ok;
  }

  napi_status push(void* item, bool blocking) {
    Self kept;
    auto shared = shared_.lock();
    const auto may_go_on = [&] {
      return capacity_ == 0 || shared->queue.size() < capacity_ || shared->closing;
    };
    if (!may_go_on()) {
      if (!blocking) return napi_queue_full;
      if (std::this_thread::get_id() == loop_thread_) return napi_would_deadlock;
      kept = shared->self;
      shared.wait(room_, may_go_on);
    }
    if (shared->closing) {
      // A thread that is told so must not call again, not even to release.
      if (shared->threads == 0) return napi_invalid_arg;
      shared->threads--;
      if (Self last = shared->take_if_unused()) kept = std::move(last);
      return napi_closing;
    }
    shared->queue.push_back(item);
    schedule(*shared);
    return napi_ok;
  }

  napi_status acquire() {
    const auto shared = shared_.lock();
    if (shared->closing) return napi_closing;
    shared->threads++;
    return napi_ok;
  }

  napi_status release(bool abort) {
    Self last;
    const auto shared = shared_.lock();
    if (shared->threads == 0) return napi_invalid_arg;
    shared->threads--;
    if (!shared->closing && (abort || shared->threads == 0)) schedule(*shared);
    if (abort) close(*shared);
    last = shared->take_if_unused();
    return napi_ok;
  }

 private:
  using Self = std::shared_ptr<napi_threadsafe_function__>;

  struct Shared {
    // The result may be the last owner of the lock, so it must outlive the locking.
    Self take_if_unused() { return finished && threads == 0 ? std::move(self) : nullptr; }

    Self self;
    size_t threads;
    std::deque<void*> queue;
    bool scheduled = false;
    bool closing = false;
    bool finished = false;
  };

  void schedule(Shared& shared) {
    if (std::exchange(shared.scheduled, true)) return;
    mailbox_->post([self = shared.self] { self->drain(); });
  }

  void close(Shared& shared) {
    shared.closing = true;
    room_.notify_all();
  }

  // Takes only what was waiting when it began, so that a busy thread cannot starve the loop.
  void drain() {
    size_t left = 0;
    {
      const auto shared = shared_.lock();
      if (shared->finished) return;
      shared->scheduled = false;
      left = shared->queue.size();
    }
    for (; left > 0; left--) {
      const std::optional<void*> item = pop();
      if (!item) break;
      deliver(*item);
    }
    if (close_if_done()) finish();
  }

  std::optional<void*> pop() {
    const auto shared = shared_.lock();
    if (shared->closing) return std::nullopt;
    void* item = shared->queue.front();
    shared->queue.pop_front();
    if (capacity_ > 0) room_.notify_one();
    return item;
  }

  bool close_if_done() {
    const auto shared = shared_.lock();
    if (shared->threads == 0 && shared->queue.empty()) close(*shared);
    return shared->closing;
  }

  void deliver(void* item) {
    napi_env env = receiver_->env;
    enter(*receiver_, [&] {
      napi_value function = handle(receiver_->function.Get(env->isolate));
      if (receiver_->call) return receiver_->call(env, function, context_, item);
      napi_call_function(env, handle(v8::Undefined(env->isolate)), function, 0, nullptr, nullptr);
    });
  }

  void finish() {
    close(*shared_.lock());
    const std::deque<void*> undelivered = std::exchange(shared_.lock()->queue, {});

    const std::unique_ptr<Receiver> receiver = std::move(receiver_);
    receiver->env->host.remove_hook(receiver->hook);
    for (void* item : undelivered) {
      if (receiver->call) receiver->call(nullptr, nullptr, context_, item);
    }
    if (const Finalizer& last = receiver->finalizer; last.function)
      enter(*receiver, [&] { last.function(receiver->env, last.data, last.hint); });

    const auto shared = shared_.lock();
    shared->finished = true;
    shared->take_if_unused();  // The caller still has a share.
  }

  // Before version 10, an exception that is left pending here need not be an uncaught one.
  static void enter(const Receiver& receiver, Borrowed<void> code) {
    constexpr int kFirstStrict = 10;
    napi_env env = receiver.env;
    env->host.enter(env, receiver.async_context, [&] {
      code();
      if (env->exception.IsEmpty() || env->version >= kFirstStrict) return;
      napi_value error = handle(env->exception.Pass().Get(env->isolate));
      napi_call_function(env, handle(v8::Undefined(env->isolate)),
                         handle(env->host.on_callback_error.Get(env->isolate)), 1, &error, nullptr);
    });
  }

  std::unique_ptr<Receiver> receiver_;
  void* const context_;
  const std::shared_ptr<io::Mailbox> mailbox_;
  const std::thread::id loop_thread_ = std::this_thread::get_id();
  const size_t capacity_;  // 0 for no limit.
  Guarded<Shared> shared_;
  std::condition_variable room_;
};

napi_status napi_create_threadsafe_function(napi_env env, napi_value function, napi_value,
                                            napi_value name, size_t capacity, size_t threads,
                                            void* finalize_data, napi_finalize finalize,
                                            void* context, napi_threadsafe_function_call_js call,
                                            napi_threadsafe_function* result) {
  const bool callable = function ? local(function)->IsFunction() : call != nullptr;
  return plain(env, callable && name && threads > 0 && result, [&] {
    using Receiver = napi_threadsafe_function__::Receiver;
    auto receiver =
        std::make_unique<Receiver>(env, v8::Global<v8::Value>(env->isolate, local(function)), call,
                                   Finalizer{finalize, finalize_data, context});
    return put(result, new napi_threadsafe_function__(std::move(receiver), capacity, threads));
  });
}

napi_status napi_get_threadsafe_function_context(napi_threadsafe_function function, void** result) {
  return function && result ? put(result, function->context()) : napi_invalid_arg;
}

napi_status napi_call_threadsafe_function(napi_threadsafe_function function, void* data,
                                          napi_threadsafe_function_call_mode mode) {
  return function ? function->push(data, mode == napi_tsfn_blocking) : napi_invalid_arg;
}

napi_status napi_acquire_threadsafe_function(napi_threadsafe_function function) {
  return function ? function->acquire() : napi_invalid_arg;
}

napi_status napi_release_threadsafe_function(napi_threadsafe_function function,
                                             napi_threadsafe_function_release_mode mode) {
  return function ? function->release(mode == napi_tsfn_abort) : napi_invalid_arg;
}

napi_status napi_ref_threadsafe_function(napi_env, napi_threadsafe_function function) {
  return function ? function->set_referenced(true) : napi_invalid_arg;
}

napi_status napi_unref_threadsafe_function(napi_env, napi_threadsafe_function function) {
  return function ? function->set_referenced(false) : napi_invalid_arg;
}
