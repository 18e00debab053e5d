#include "io/mailbox.h"

#include <sys/eventfd.h>

namespace gyre::io {

Mailbox::Mailbox() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Mailbox::post(Task task) {
  bool first = false;
  {
    const auto tasks = tasks_.lock();
    first = tasks->empty();
    tasks->push_back(std::move(task));
  }
  if (first) wake();
}

// The loop watches edge-triggered, so the counter is never read back.
void Mailbox::wake() const { eventfd_write(event_.get(), 1); }

}  // namespace gyre::io
