#include "bindings/fs/results.h"

#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

constexpr size_t kRecordFields = 18;

// Making an object in JavaScript from shared numbers is several times faster than making it here.
struct Record {
  std::array<double, kRecordFields> numbers;
  std::array<int64_t, kRecordFields> integers;
};

v8::Local<v8::ArrayBuffer> share(runtime::Realm& realm) {
  auto store = v8::ArrayBuffer::NewBackingStore(&realm.state<Record>(), sizeof(Record),
                                                v8::BackingStore::EmptyDeleter, nullptr);
  return v8::ArrayBuffer::New(realm.isolate(), std::move(store));
}

engine::MaybeValue publish(v8::Isolate* isolate, auto... fields) {
  runtime::Realm* realm = engine::Implicit<runtime::Realm*>::get(isolate);
  if (!realm) return {};
  realm->state<Record>() = {{static_cast<double>(fields)...}, {static_cast<int64_t>(fields)...}};
  return v8::True(isolate);
}

constexpr engine::Export kExports[] = {
    // The memory where stat calls leave their fields: 18 doubles, then the same as 64-bit integers.
    // Read it before the next call. A file has dev, mode, nlink, uid, gid, rdev, blksize, ino, size
    // and blocks, then the seconds and nanoseconds of atime, mtime, ctime and birthtime. A volume
    // has the fields of StatFs.
    engine::function<share>("share()"),
};
const engine::Binding kBinding("fs-record", kExports);

}  // namespace
}  // namespace gyre::bindings

namespace gyre::engine {

MaybeValue ToJs<uv_stat_t>::convert(v8::Isolate* isolate, const uv_stat_t& status) {
  return bindings::publish(isolate, status.st_dev, status.st_mode, status.st_nlink, status.st_uid,
                           status.st_gid, status.st_rdev, status.st_blksize, status.st_ino,
                           status.st_size, status.st_blocks, status.st_atim.tv_sec,
                           status.st_atim.tv_nsec, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                           status.st_ctim.tv_sec, status.st_ctim.tv_nsec, status.st_birthtim.tv_sec,
                           status.st_birthtim.tv_nsec);
}

MaybeValue ToJs<io::files::Volume>::convert(v8::Isolate* isolate, const io::files::Volume& volume) {
  return bindings::publish(isolate, volume.type, volume.block_size, volume.fragment_size,
                           volume.blocks, volume.free_blocks, volume.available_blocks, volume.files,
                           volume.free_files);
}

}  // namespace gyre::engine
