#pragma once

#include "runtime/realm.h"
#include "serve/loop/membership.h"

namespace gyre::connection {

// Keeps the sizes of a loop's heap in its ProcessRecord, and collects when the supervisor needs to
// know how much of its memory is garbage. It lasts until the process ends.
class HeapReporter {
 public:
  // On the realm's thread.
  HeapReporter(runtime::Realm& realm, serve::ProcessRecord& process);
  HeapReporter(const HeapReporter&) = delete;

  // Both are for the realm's thread, and return at once: the collection marks in the background.
  void collect();
  // Replies when the memory that it freed has gone back to the kernel.
  void shrink(serve::Membership::Reply reply);

 private:
  void after_collection(bool was_full);

  v8::Isolate* const isolate_;
  serve::ProcessRecord& process_;
  bool is_collecting_ = false;
  std::vector<serve::Membership::Reply> waiting_;
};

}  // namespace gyre::connection
