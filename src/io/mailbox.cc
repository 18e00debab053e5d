#include "io/mailbox.h"

#include <sys/eventfd.h>

namespace gyre::io {

Mailbox::Mailbox() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Mailbox::post(Task task) {
  std::unique_lock lock(mutex_);
  const bool first = tasks_.empty();
  tasks_.push_back(std::move(task));
  lock.unlock();
  if (first) wake();
}

// The loop watches edge-triggered, so the counter is never read back.
void Mailbox::wake() const { eventfd_write(event_.get(), 1); }

std::vector<Task> Mailbox::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(tasks_, {});
}

}  // namespace gyre::io
