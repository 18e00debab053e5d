#pragma once

#include <uv.h>

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/bytes.h"
#include "base/result.h"
#include "base/thread_affinity.h"
#include "io/mailbox.h"
#include "io/poller.h"
#include "io/send_list.h"

namespace gyre::io {

// One thread's I/O. It waits on gyre's epoll set, with libuv's set nested inside, so a turn that
// serves only sockets makes one system call and never enters libuv.
class Loop {
 public:
  static Result<std::unique_ptr<Loop>> create();
  ~Loop();

  uv_loop_t* uv() { return &uv_; }
  Poller& poller() { return poller_; }
  SendList& send_list() { return send_list_; }
  const std::shared_ptr<Mailbox>& mailbox() const { return mailbox_; }

  // For functions that belong to the thread that runs this loop. See ThreadAffinity.
  void check_thread() const { thread_.check(); }

  // Whether anything referenced is still waiting for an event.
  bool alive();
  // Waits for up to `timeout_ms` (forever if negative) and runs what became ready.
  void poll(int timeout_ms);

  // Runs `work` on the thread pool and then `done` here. The loop stays alive meanwhile.
  void submit(Task work, Task done);
  // Waits until no thread is working for this loop.
  void finish_submitted();

  // From any thread: the current poll() calls no more watchers, and leaves their bytes unread.
  void interrupt() { interrupted_.store(true, std::memory_order_relaxed); }
  bool interrupted() const { return interrupted_.load(std::memory_order_relaxed); }

  // Room for one read, valid until the next.
  MutableBytes read_buffer() { return read_buffer_.reserve(kReadSize); }

  struct Statistics {
    uint64_t idle_ns = 0;  // Time spent blocked in poll().
    uint64_t turns = 0;
    uint64_t events = 0;
  };
  const Statistics& statistics() const { return statistics_; }

 private:
  class Source;
  static constexpr size_t kReadSize = 64 * 1024;

  Loop();
  void dispatch();
  void let_pool_start();

  ThreadAffinity thread_;
  Poller poller_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  uv_loop_t uv_{};
  // uv_run() does not poll unless something is referenced, and this always is.
  uv_prepare_t anchor_{};
  std::unique_ptr<Source> uv_source_;
  std::unique_ptr<Source> mailbox_source_;
  bool uv_ready_ = false;
  // The pool's jobs whose `done` has yet to run.
  size_t submitted_ = 0;
  // Of those, the ones that no thread has begun, and the ones whose `work` is over.
  std::atomic<size_t> unstarted_ = 0;
  std::atomic<size_t> finished_ = 0;
  // When `unstarted_` last rose from zero. It is zero once let_pool_start() has dealt with that.
  uint64_t queued_since_ns_ = 0;
  std::atomic<bool> interrupted_ = false;
  SendList send_list_;
  ByteBuffer read_buffer_;
  Statistics statistics_;
};

}  // namespace gyre::io
