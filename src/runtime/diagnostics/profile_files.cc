#include "runtime/diagnostics/profile_files.h"

#include <fcntl.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <set>

#include "base/guarded.h"
#include "io/files/contents.h"
#include "io/process/signals.h"

namespace gyre::runtime {
namespace {

// A thread that is blocked in a system call cannot be interrupted, and loses its profiles.
constexpr std::chrono::seconds kPatience(2);

struct Profiles {
  std::set<ProfileFiles*> recording;
  int writing = 0;
};

Guarded<Profiles> profiles;
std::condition_variable progress;

thread_local ProfileFiles* own = nullptr;

void save(const Path& file, const Result<std::string>& json) {
  const Result<void> saved = json.and_then([&](const std::string& text) {
    return io::files::write_file(file, as_bytes(text), O_WRONLY | O_CREAT | O_TRUNC, 0666, {});
  });
  if (!saved) std::fprintf(stderr, "Cannot write a profile: %s\n", saved.error().message.c_str());
}

}  // namespace

ProfileFiles::~ProfileFiles() {
  write();
  own = nullptr;
}

Result<void> ProfileFiles::record_cpu(Realm& realm, const Path& file, CpuSampling sampling) {
  cpu_id_ = GYRE_TRY(profiler_.start_cpu(realm.isolate(), sampling));
  cpu_file_ = file;
  enlist(realm);
  return {};
}

Result<void> ProfileFiles::record_heap(Realm& realm, const Path& file, HeapSampling sampling) {
  GYRE_TRY(Profiler::start_heap(realm.isolate(), sampling));
  heap_file_ = file;
  enlist(realm);
  return {};
}

void ProfileFiles::enlist(Realm& realm) {
  own = this;
  io::before_ending_signals(finish_all);
  const auto all = profiles.lock();
  realm_ = &realm;
  all->recording.insert(this);
}

void ProfileFiles::finish_all() {
  if (own) own->write();
  auto all = profiles.lock();
  for (ProfileFiles* files : all->recording) files->request_write();
  all.wait_for(progress, kPatience, [&] { return all->recording.empty(); });
  all.wait(progress, [&] { return all->writing == 0; });
  io::end_if_signalled();
}

// Its thread is either running a script or waiting in its loop.
void ProfileFiles::request_write() {
  static constexpr auto kWriteOwn = [] {
    if (own) own->write();
  };
  realm_->isolate()->RequestInterrupt([](v8::Isolate*, void*) { kWriteOwn(); }, nullptr);
  realm_->loop().mailbox()->post(kWriteOwn);
}

void ProfileFiles::write() {
  {
    const auto all = profiles.lock();
    if (all->recording.erase(this) == 0) return;
    all->writing++;
  }
  if (cpu_file_) save(*cpu_file_, profiler_.stop_cpu(realm_->isolate(), cpu_id_));
  if (heap_file_) save(*heap_file_, Profiler::stop_heap(realm_->isolate()));
  profiles.lock()->writing--;
  progress.notify_all();
}

}  // namespace gyre::runtime
