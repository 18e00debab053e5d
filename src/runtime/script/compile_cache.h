#pragma once

#include <deque>

#include "modules/cache/store.h"
#include "runtime/script/module.h"

namespace gyre::runtime {

// Compiles a realm's modules from the bytecode that earlier runs left on disk, and leaves its own.
// That is taken a little after a module has run, so that it has the functions which were called.
class CompileCache {
 public:
  // As module.constants.compileCacheStatus.
  enum class Status { kFailed, kEnabled, kAlreadyEnabled, kDisabled };

  // Takes its place from the environment, and touches no file yet.
  CompileCache();

  Result<Compiled<v8::Local<v8::Function>>> compile_commonjs(Realm& realm,
                                                             v8::Local<v8::String> text,
                                                             Origin origin);
  Result<Compiled<module::Module>> compile_module(Realm& realm, v8::Local<v8::String> text,
                                                  Origin origin, v8::Local<v8::Function> fill_meta);

  // Text that was made from a source, such as the JavaScript of a TypeScript file.
  std::optional<ByteBuffer> find_text(std::string_view kind, std::string_view source);
  // Blocks, so that the shortest program leaves it behind: it is costly to make again.
  void save_text(std::string_view kind, std::string_view source, std::string_view text);

  // Moves the cache into `directory`, unless a place has been chosen before.
  Result<Status> enable(const std::optional<std::string>& directory);
  // Nothing if the cache is off, or its folder cannot be used.
  std::optional<std::string> folder();
  // From now on no bytecode is read or written. Text still is.
  void bypass();
  // Writes all that is waiting, and blocks until it has.
  void flush(v8::Isolate* isolate);

 private:
  struct Unsaved {
    std::string key;
    uint32_t flags_tag;
    v8::Global<v8::Function> function;  // Or:
    v8::Global<v8::UnboundModuleScript> module;
  };
  class SaveTask;

  modules::CacheStore* store();
  // Gives `origin` the entry for this text, if there is one. Returns its key if there could be.
  std::optional<std::string> look_up(v8::Isolate* isolate, std::string_view format,
                                     v8::Local<v8::String> text, Origin& origin);
  void save_later(Realm& realm, Unsaved unsaved, int length);
  void schedule(Realm& realm, double delay_seconds);
  void save_some(Realm& realm);
  void save_first(v8::Isolate* isolate, std::deque<Unsaved>& from);

  bool disabled_ = false;
  bool bypassed_ = false;
  bool chosen_ = false;
  std::string path_;  // Empty if there is no place for a cache.
  std::shared_ptr<modules::CacheStore> store_;
  std::deque<Unsaved> small_;
  std::deque<Unsaved> large_;
  int scheduled_ = 0;
};

}  // namespace gyre::runtime
