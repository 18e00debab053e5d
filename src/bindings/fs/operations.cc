// Every file operation twice, under one name: native/fs blocks, and native/fs-pooled does not.

#ifndef __clang__
// GCC loses track of which half of a moved std::expected is in use.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "bindings/fs/results.h"
#include "io/files/contents.h"
#include "io/files/copy.h"
#include "io/files/descriptor.h"
#include "io/files/directory.h"
#include "io/files/names.h"
#include "io/files/remove.h"
#include "runtime/pooled.h"
#include "runtime/threads/descriptors.h"

namespace gyre::engine {

using io::files::CopyOptions, io::files::OpenedCopy;

template <>
constexpr auto kFields<CopyOptions> =
    std::tuple{field("recursive", &CopyOptions::recursive),
               field("force", &CopyOptions::force),
               field("errorOnExist", &CopyOptions::error_on_exist),
               field("dereference", &CopyOptions::dereference),
               field("verbatimSymlinks", &CopyOptions::verbatim_symlinks),
               field("preserveTimestamps", &CopyOptions::preserve_timestamps),
               field("mode", &CopyOptions::mode)};
template <>
constexpr auto kFields<OpenedCopy> = std::make_tuple(field("finalMode", &OpenedCopy::final_mode));

}  // namespace gyre::engine

namespace gyre::bindings {
namespace {

namespace files = io::files;

template <class Byte>
Result<std::span<Byte>> part_of(std::span<Byte> bytes, size_t offset, size_t length) {
  if (offset <= bytes.size() && length <= bytes.size() - offset)
    return bytes.subspan(offset, length);
  return fail_range("ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds");
}

Result<runtime::OpenedFd> open_file(const Path& path, int flags, mode_t mode) {
  return runtime::OpenedFd{Fd(GYRE_TRY(files::open(path, flags, mode)))};
}

Result<void> close_file(runtime::ReleasedFd fd) { return files::close(fd.number); }

Result<size_t> read(int fd, MutableBytes into, size_t offset, size_t length, int64_t position) {
  return files::read(fd, GYRE_TRY(part_of(into, offset, length)), position);
}

Result<size_t> write(int fd, Bytes bytes, size_t offset, size_t length, int64_t position) {
  return files::write(fd, GYRE_TRY(part_of(bytes, offset, length)), position);
}

Result<size_t> write_text(int fd, std::string_view text, int64_t position) {
  return files::write(fd, as_bytes(text), position);
}

Result<void> write_text_file(const files::Target& target, std::string_view text, int flags,
                             mode_t mode, const files::CancelFlag& cancel) {
  return files::write_file(target, as_bytes(text), flags, mode, cancel);
}

Result<ByteBuffer> read_directory(files::DirectoryReader& reader, size_t limit) {
  return reader.read(limit);
}

bool close_directory(files::DirectoryReader& reader) {
  reader.close();
  return true;
}

ByteBuffer to_buffer(ByteBuffer bytes) { return bytes; }
ByteBuffer to_buffer(const Path& path) { return ByteBuffer(as_bytes(path.bytes)); }

// Gives a function that returns bytes a last parameter, which asks for them as a string.
template <auto kFunction>
constexpr std::nullptr_t kDecoded = nullptr;
template <class Output, class... Parameter, Result<Output> (*kFunction)(Parameter...)>
constexpr auto kDecoded<kFunction> =
    +[](Parameter... arguments, bool as_text) -> Result<TextOrBytes> {
  return TextOrBytes{to_buffer(GYRE_TRY(kFunction(arguments...))), as_text};
};

struct Forms {
  engine::Export blocking;
  engine::Export pooled;
};

template <auto kFunction>
constexpr Forms both(std::string_view name) {
  return {engine::function<kFunction>(name),
          runtime::pooled<kFunction, runtime::Request::kFile>(name)};
}

constexpr std::array kOperations = {
    both<open_file>("open"),
    both<close_file>("close"),
    both<read>("read"),
    both<files::read_scattered>("readv"),
    both<write>("write"),
    both<write_text>("writeText"),
    both<files::write_gathered>("writev"),
    both<files::fsync>("fsync"),
    both<files::fdatasync>("fdatasync"),
    both<files::ftruncate>("ftruncate"),

    both<kDecoded<files::read_file>>("readFile"),
    both<files::write_file>("writeFile"),
    both<write_text_file>("writeTextFile"),
    both<files::truncate>("truncate"),
    both<files::copy_file>("copyFile"),
    both<files::prepare_copy>("prepareCopy"),
    both<files::copy_entry>("copyEntry"),
    both<files::copy_tree>("copyTree"),

    both<files::stat>("stat"),
    both<files::lstat>("lstat"),
    both<files::fstat>("fstat"),
    both<files::statfs>("statfs"),
    both<files::exists>("exists"),
    both<files::access>("access"),
    both<files::chmod>("chmod"),
    both<files::fchmod>("fchmod"),
    both<files::chown>("chown"),
    both<files::lchown>("lchown"),
    both<files::fchown>("fchown"),
    both<files::utimes>("utimes"),
    both<files::lutimes>("lutimes"),
    both<files::futimes>("futimes"),

    both<files::rename>("rename"),
    both<files::link>("link"),
    both<files::symlink>("symlink"),
    both<files::unlink>("unlink"),
    both<kDecoded<files::readlink>>("readlink"),
    both<kDecoded<files::realpath>>("realpath"),
    both<kDecoded<files::resolve_links>>("resolveLinks"),
    both<files::mkdir>("mkdir"),
    both<files::make_directories>("makeDirectories"),
    both<kDecoded<files::mkdtemp>>("mkdtemp"),
    both<files::rmdir>("rmdir"),
    both<files::remove>("remove"),

    both<kDecoded<files::list_directory>>("listDirectory"),
    both<files::DirectoryReader::open>("openDirectory"),
    both<kDecoded<read_directory>>("readDirectory"),
    both<close_directory>("closeDirectory"),
};

template <auto kForm>
constexpr auto kExports = [] {
  std::array<engine::Export, kOperations.size()> exports;
  std::ranges::transform(kOperations, exports.begin(), kForm);
  return exports;
}();

const engine::Binding kBlocking("fs", kExports<&Forms::blocking>);
const engine::Binding kPooled("fs-pooled", kExports<&Forms::pooled>);

}  // namespace
}  // namespace gyre::bindings
