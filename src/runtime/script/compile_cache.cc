#include "runtime/script/compile_cache.h"

#include <filesystem>

#include "engine/encoding.h"
#include "modules/cache/key.h"
#include "modules/paths.h"

namespace gyre::runtime {
namespace {

using Compiler = v8::ScriptCompiler;

// Shorter source compiles as fast as its entry could be read.
constexpr int kShortest = 256;
// Only the realm's thread can serialise, and a module cannot be split. One this long would hold up
// a serving loop, so it is done as soon as the task that loaded it ends.
constexpr int kLarge = 256 * 1024;
// What waits keeps its source alive, and a program may never return to its loop.
constexpr size_t kMostWaiting = 16 * 1024;

constexpr double kFirstDelaySeconds = 0.05;
constexpr double kPauseSeconds = 0.002;
constexpr uint64_t kSliceNs = 500'000;

std::string_view variable(const char* name) {
  const char* value = ::secure_getenv(name);
  return value ? value : "";
}

// Users may share a directory that was named, so each has a folder in it.
std::string folder_in(std::string_view directory) {
  std::error_code no_working_folder;
  const std::string absolute = std::filesystem::absolute(directory, no_working_folder);
  if (no_working_folder) return "";
  return modules::join_path(absolute, "gyre-" + std::to_string(::geteuid()));
}

std::string default_folder() {
  if (const auto caches = variable("XDG_CACHE_HOME"); caches.starts_with('/')) {
    return modules::join_path(caches, "gyre/compile-cache");
  }
  const std::string_view home = variable("HOME");
  return home.starts_with('/') ? modules::join_path(home, ".cache/gyre/compile-cache") : "";
}

std::string text_key(std::string_view kind, std::string_view source) {
  return modules::cache_key({as_bytes("text"), as_bytes(kind), as_bytes(source)});
}

bool may_write(modules::CacheStore& store) {
  static const bool is_read_only = variable("NODE_COMPILE_CACHE_READONLY") == "1";
  return !is_read_only && store.writable();
}

}  // namespace

// A task of V8's kind neither keeps the program running nor shows in async_hooks.
class CompileCache::SaveTask final : public v8::Task {
 public:
  explicit SaveTask(Realm& realm) : realm_(realm) {}
  void Run() override { realm_.state<CompileCache>().save_some(realm_); }

 private:
  Realm& realm_;
};

CompileCache::CompileCache() : disabled_(!variable("NODE_DISABLE_COMPILE_CACHE").empty()) {
  if (disabled_) return;
  const std::string_view named = variable("NODE_COMPILE_CACHE");
  chosen_ = !named.empty();
  path_ = chosen_ ? folder_in(named) : default_folder();
}

Result<Compiled<v8::Local<v8::Function>>> CompileCache::compile_commonjs(Realm& realm,
                                                                         v8::Local<v8::String> text,
                                                                         Origin origin) {
  v8::Isolate* isolate = realm.isolate();
  std::vector<v8::Local<v8::String>> parameters;
  for (const char* name : {"exports", "require", "module", "__filename", "__dirname"}) {
    parameters.push_back(engine::new_name(isolate, name));
  }
  const auto key = look_up(isolate, "commonjs", text, origin);
  auto compiled = compile_function(isolate, text, origin, std::move(parameters), {}, false);
  if (key && compiled && compiled->cache_rejected.value_or(true)) {
    save_later(realm, {.key = *key, .function = {isolate, compiled->value}}, text->Length());
  }
  return compiled;
}

Result<Compiled<module::Module>> CompileCache::compile_module(Realm& realm,
                                                              v8::Local<v8::String> text,
                                                              Origin origin,
                                                              v8::Local<v8::Function> fill_meta) {
  const auto key = look_up(realm.isolate(), "module", text, origin);
  auto compiled = module::compile(realm, text, origin, fill_meta);
  if (key && compiled && compiled->cache_rejected.value_or(true)) {
    const auto script = compiled->value->GetUnboundModuleScript();
    save_later(realm, {.key = *key, .module = {realm.isolate(), script}}, text->Length());
  }
  return compiled;
}

std::optional<ByteBuffer> CompileCache::find_text(std::string_view kind, std::string_view source) {
  return store() ? store_->find(text_key(kind, source)) : std::nullopt;
}

void CompileCache::save_text(std::string_view kind, std::string_view source,
                             std::string_view text) {
  if (!store() || !may_write(*store_)) return;
  store_->save(text_key(kind, source), ByteBuffer(as_bytes(text)));
  store_->flush();
}

Result<CompileCache::Status> CompileCache::enable(const std::optional<std::string>& directory) {
  if (disabled_) return Status::kDisabled;
  if (chosen_ && store()) return Status::kAlreadyEnabled;
  std::string path = directory ? folder_in(*directory) : default_folder();
  if (path.empty()) return fail("ENOENT", "There is no folder for the compile cache");
  auto opened = GYRE_TRY(modules::CacheStore::open(path));
  store_ = std::move(opened);
  path_ = std::move(path);
  chosen_ = true;
  return Status::kEnabled;
}

std::optional<std::string> CompileCache::folder() {
  return store() ? std::optional(path_) : std::nullopt;
}

void CompileCache::bypass() {
  bypassed_ = true;
  small_.clear();
  large_.clear();
}

void CompileCache::flush(v8::Isolate* isolate) {
  while (!large_.empty()) save_first(isolate, large_);
  while (!small_.empty()) save_first(isolate, small_);
  if (store_) store_->flush();
}

modules::CacheStore* CompileCache::store() {
  if (!store_ && !path_.empty()) {
    // A program runs the same with no cache, so it is not told.
    store_ = modules::CacheStore::open(path_).value_or(nullptr);
    if (!store_) path_.clear();
  }
  return store_.get();
}

std::optional<std::string> CompileCache::look_up(v8::Isolate* isolate, std::string_view format,
                                                 v8::Local<v8::String> text, Origin& origin) {
  if (text->Length() < kShortest || bypassed_ || !store()) return std::nullopt;
  std::string key = std::visit(
      [&]<class Char>(std::basic_string_view<Char> chars) {
        const std::array<uint32_t, 2> facts{Compiler::CachedDataVersionTag(), sizeof(Char)};
        return modules::cache_key(
            {as_bytes(format),
             {reinterpret_cast<const uint8_t*>(facts.data()), sizeof facts},
             {reinterpret_cast<const uint8_t*>(chars.data()), chars.size() * sizeof(Char)}});
      },
      engine::StringChars(isolate, text).get());
  if (std::optional<ByteBuffer> found = store_->find(key)) {
    const auto owner = std::make_shared<ByteBuffer>(*std::move(found));
    origin.cache = SharedBytes{owner->bytes(), owner};
  }
  return key;
}

void CompileCache::save_later(Realm& realm, Unsaved unsaved, int length) {
  if (!may_write(*store_) || small_.size() + large_.size() >= kMostWaiting) return;
  unsaved.flags_tag = Compiler::CachedDataVersionTag();
  if (length >= kLarge) {
    if (large_.empty()) schedule(realm, 0);
    large_.push_back(std::move(unsaved));
  } else {
    if (scheduled_ == 0) schedule(realm, kFirstDelaySeconds);
    small_.push_back(std::move(unsaved));
  }
}

void CompileCache::schedule(Realm& realm, double delay_seconds) {
  scheduled_++;
  engine::Isolate::from(realm.isolate())
      .tasks()
      .PostDelayedTask(std::make_unique<SaveTask>(realm), delay_seconds);
}

void CompileCache::save_some(Realm& realm) {
  scheduled_--;
  while (!large_.empty()) save_first(realm.isolate(), large_);
  const uint64_t deadline = uv_hrtime() + kSliceNs;
  while (!small_.empty() && uv_hrtime() < deadline) save_first(realm.isolate(), small_);
  if (!small_.empty() && scheduled_ == 0) schedule(realm, kPauseSeconds);
}

void CompileCache::save_first(v8::Isolate* isolate, std::deque<Unsaved>& from) {
  Unsaved unsaved = std::move(from.front());
  from.pop_front();
  // After v8.setFlagsFromString(), the bytecode is no longer what its key says.
  if (!may_write(*store_) || unsaved.flags_tag != Compiler::CachedDataVersionTag()) return;
  const v8::HandleScope scope(isolate);
  store_->save(std::move(unsaved.key),
               take_cache(unsaved.module.IsEmpty()
                              ? Compiler::CreateCodeCacheForFunction(unsaved.function.Get(isolate))
                              : Compiler::CreateCodeCache(unsaved.module.Get(isolate))));
}

}  // namespace gyre::runtime
