#include "io/loop.h"

#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "io/error.h"
#include "io/heartbeat.h"
#include "io/idle_time.h"

namespace gyre::io {
namespace {

uv_loop_t* main_loop = nullptr;

// Where no core is idle, a thread that is woken for a job would take the loop's core at once, for
// two context switches a job. A batch thread waits its turn, and then finds many jobs.
void stop_preempting() {
  thread_local bool done = false;
  if (std::exchange(done, true) || sched_getscheduler(0) != SCHED_OTHER) return;
  const sched_param priority{};
  sched_setscheduler(0, SCHED_BATCH, &priority);
}

// Whether an addon has a prepare or a check handle running. The anchor is one prepare handle.
bool has_handles_around_wait(const uv_loop_t& loop) {
  return loop.prepare_handles.next != loop.prepare_handles.prev ||
         loop.check_handles.next != &loop.check_handles;
}

}  // namespace

// A descriptor of the loop's own.
class Loop::Source final : public Watcher {
 public:
  Source(Poller& poller, int fd, uint32_t events, Task on_ready)
      : Watcher(poller), on_ready_(std::move(on_ready)) {
    GYRE_CHECK(watch(fd, events) == 0);
  }

 private:
  void on_ready(uint32_t) override { on_ready_(); }

  Task on_ready_;
};

Loop::Loop() = default;

Result<std::unique_ptr<Loop>> Loop::create() {
  std::unique_ptr<Loop> loop(new Loop);
  Loop* self = loop.get();
  if (self->poller_.fd() < 0 || !self->mailbox_->event_) return system_error(errno, "epoll_create");
  if (const int status = uv_loop_init(&self->uv_)) return system_error(status, "uv_loop_init");
  if (gettid() == getpid()) main_loop = &self->uv_;
  uv_prepare_init(&self->uv_, &self->anchor_);
  uv_prepare_start(&self->anchor_, [](uv_prepare_t* anchor) {
    if (void* task = std::exchange(anchor->data, nullptr)) (*static_cast<Task*>(task))();
  });
  self->uv_source_ = std::make_unique<Source>(self->poller_, uv_backend_fd(&self->uv_), EPOLLIN,
                                              [self] { self->uv_ready_ = true; });
  self->mailbox_source_ = std::make_unique<Source>(self->poller_, self->mailbox_->event_.get(),
                                                   EPOLLIN | EPOLLET, [self] {
                                                     for (Task& task : self->mailbox_->take())
                                                       task();
                                                   });
  return loop;
}

Loop::~Loop() {
  if (!uv_source_) return;
  uv_source_.reset();
  // The anchor, and whatever an addon left open.
  const auto close = [](uv_handle_t* handle, void*) {
    if (!uv_is_closing(handle)) uv_close(handle, nullptr);
  };
  uv_walk(&uv_, close, nullptr);
  uv_run(&uv_, UV_RUN_DEFAULT);
  GYRE_CHECK(uv_loop_close(&uv_) == 0);
}

bool Loop::alive() {
  check_thread();
  if (poller_.alive() || submitted_ > 0) return true;
  auto* anchor = reinterpret_cast<uv_handle_t*>(&anchor_);
  uv_unref(anchor);
  const bool uv_alive = uv_loop_alive(&uv_);
  uv_ref(anchor);
  return uv_alive;
}

void Loop::poll(int timeout_ms) {
  check_thread();
  interrupted_.store(false, std::memory_order_relaxed);
  const auto heed_libuv = [&] {
    uv_update_time(&uv_);
    const int uv_timeout = uv_backend_timeout(&uv_);
    if (uv_timeout >= 0 && (timeout_ms < 0 || uv_timeout < timeout_ms)) timeout_ms = uv_timeout;
  };
  const auto wait = [&] {
    heed_libuv();
    const uint64_t began = timeout_ms == 0 ? 0 : uv_hrtime();
    // During a wait the total lacks the time at which it ends, which makes it negative. So one word
    // tells another thread all that it needs.
    const std::atomic_ref idle_ns(statistics_.idle_ns);
    const uint64_t unfinished = statistics_.idle_ns - began;
    idle_ns.store(unfinished, std::memory_order_relaxed);
    if (on_wait) on_wait(true);
    statistics_.events += poller_.wait(timeout_ms);
    if (on_wait) on_wait(false);
    statistics_.turns++;
    if (began != 0) idle_ns.store(unfinished + uv_hrtime(), std::memory_order_relaxed);
    uv_update_time(&uv_);
  };

  // Monitoring agents take the time from their check handle to their prepare handle for the loop's
  // delay. The anchor is the last prepare handle to run, so a wait inside it falls between the two.
  if (has_handles_around_wait(uv_)) [[unlikely]] {
    heed_libuv();  // For pending callbacks, which run first and may leave work to do.
    Task task = wait;
    anchor_.data = &task;
    uv_run(&uv_, UV_RUN_NOWAIT);
    anchor_.data = nullptr;
    dispatch();
    uv_ready_ = false;
    return;
  }
  const bool had_jobs = submitted_ > 0;
  wait();
  dispatch();
  // A job from an earlier turn ends in this one if it can. A logger has one write under way at a
  // time, and with a write in only every second turn a busy server's log falls behind without end.
  if (had_jobs) {
    let_pool_start();
    if (finished_ > 0) uv_ready_ = true;
  }
  if (std::exchange(uv_ready_, false) || uv_backend_timeout(&uv_) == 0) uv_run(&uv_, UV_RUN_NOWAIT);
}

void Loop::dispatch() {
  send_list_.begin_turn(poller_.ready());
  while (poller_.ready() > 0 && !interrupted()) {
    poller_.dispatch_next();
    if (heartbeat.take_break()) break;
    send_list_.after_event();
  }
  send_list_.end_turn();
}

// A loop that is never idle keeps a batch thread off its core for milliseconds at a time, so it
// steps aside for a job that is overdue.
void Loop::let_pool_start() {
  constexpr uint64_t kOverdueNs = 500'000;
  constexpr timespec kLongestPause{.tv_sec = 0, .tv_nsec = 200'000};
  if (queued_since_ns_ == 0) return;
  if (unstarted_ > 0) {
    if (uv_hrtime() - queued_since_ns_ < kOverdueNs) return;
    pollfd completions{.fd = uv_backend_fd(&uv_), .events = POLLIN, .revents = 0};
    ppoll(&completions, 1, &kLongestPause, nullptr);
  }
  queued_since_ns_ = 0;
}

uint64_t idle_ns_so_far(const Loop& loop) {
  const uint64_t total = std::atomic_ref(const_cast<uint64_t&>(loop.statistics().idle_ns)).load();
  return static_cast<int64_t>(total) < 0 ? total + uv_hrtime() : total;
}

void Loop::submit(Task work, Task done) {
  check_thread();
  struct Job {
    uv_work_t request;
    Loop& loop;
    Task work;
    Task done;
  };
  auto* job = new Job{{}, *this, std::move(work), std::move(done)};
  job->request.data = job;
  submitted_++;
  if (unstarted_++ == 0) queued_since_ns_ = uv_hrtime();
  uv_queue_work(
      &uv_, &job->request,
      [](uv_work_t* request) {
        stop_preempting();
        Job& started = *static_cast<Job*>(request->data);
        started.loop.unstarted_--;
        started.work();
        started.loop.finished_++;
      },
      [](uv_work_t* request, int) {
        const std::unique_ptr<Job> finished(static_cast<Job*>(request->data));
        finished->loop.submitted_--;
        finished->loop.finished_--;
        finished->done();
      });
}

void Loop::finish_submitted() {
  while (submitted_ > 0) uv_run(&uv_, UV_RUN_ONCE);
}

}  // namespace gyre::io

// Addons put work and handles on this loop, and libuv's own would never run. The executable exports
// this function, which so takes the place of libuv's.
uv_loop_t* uv_default_loop() { return gyre::io::main_loop; }
