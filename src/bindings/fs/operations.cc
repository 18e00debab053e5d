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
constexpr Forms both(engine::Label label) {
  return {engine::function<kFunction>(label),
          runtime::pooled<kFunction, runtime::Request::kFile>(label)};
}

constexpr std::array kTypes = {
    engine::type<Path>("Path: string | Uint8Array"),
    // Negative for the file's own offset.
    engine::alias("Position: number | bigint"),
    // Setting its one byte stops the operation.
    engine::type<files::CancelFlag>("CancelFlag: Uint8Array | undefined"),
    // A string if the call's last argument, `asText`, is true.
    engine::type<TextOrBytes>("TextOrBytes"),
    // The result is in native/fs-record.
    engine::alias("InRecord: true"),
    engine::type<std::shared_ptr<files::DirectoryReader>>("DirectoryReader"),
    engine::type<files::CopyOptions>("CopyOptions"),
};

// src/io/files says what these do.
constexpr std::array kOperations = {
    both<open_file>("open(path, flags, mode)"),
    both<close_file>("close(fd)"),
    both<read>("read(fd, into, offset, length, position: Position)"),
    both<files::read_scattered>("readv(fd, into, position: Position)"),
    both<write>("write(fd, bytes, offset, length, position: Position)"),
    both<write_text>("writeText(fd, text, position: Position)"),
    both<files::write_gathered>("writev(fd, pieces, position: Position)"),
    both<files::fsync>("fsync(fd)"),
    both<files::fdatasync>("fdatasync(fd)"),
    both<files::ftruncate>("ftruncate(fd, size)"),

    both<kDecoded<files::read_file>>("readFile(file, flags, cancel, asText)"),
    both<files::write_file>("writeFile(file, bytes, flags, mode, cancel)"),
    both<write_text_file>("writeTextFile(file, text, flags, mode, cancel)"),
    both<files::truncate>("truncate(path, size)"),
    both<files::copy_file>("copyFile(from, to, mode)"),
    both<files::prepare_copy>("prepareCopy(from, to, options)"),
    both<files::copy_entry>("copyEntry(from, to, options)"),
    both<files::copy_tree>("copyTree(from, to, options)"),

    both<files::stat>("stat(path, mayBeMissing)"),
    both<files::lstat>("lstat(path, mayBeMissing)"),
    both<files::fstat>("fstat(fd)"),
    both<files::statfs>("statfs(path)"),
    both<files::exists>("exists(path)"),
    both<files::access>("access(path, mode)"),
    both<files::chmod>("chmod(path, mode)"),
    both<files::fchmod>("fchmod(fd, mode)"),
    both<files::chown>("chown(path, uid, gid)"),
    both<files::lchown>("lchown(path, uid, gid)"),
    both<files::fchown>("fchown(fd, uid, gid)"),
    both<files::utimes>("utimes(path, accessed, modified)"),
    both<files::lutimes>("lutimes(path, accessed, modified)"),
    both<files::futimes>("futimes(fd, accessed, modified)"),

    both<files::rename>("rename(from, to)"),
    both<files::link>("link(existing, path)"),
    both<files::symlink>("symlink(target, path)"),
    both<files::unlink>("unlink(path)"),
    both<kDecoded<files::readlink>>("readlink(path, asText)"),
    both<kDecoded<files::realpath>>("realpath(path, asText)"),
    both<kDecoded<files::resolve_links>>("resolveLinks(absolute, asText)"),
    both<files::mkdir>("mkdir(path, mode)"),
    both<files::make_directories>("makeDirectories(path, mode)"),
    both<kDecoded<files::mkdtemp>>("mkdtemp(prefix, asText)"),
    both<files::rmdir>("rmdir(path)"),
    both<files::remove>("remove(path, recursive, force, retries, retryDelay)"),

    both<kDecoded<files::list_directory>>("listDirectory(path, recursive, typed, asText)"),
    both<files::DirectoryReader::open>("openDirectory(path, recursive)"),
    both<kDecoded<read_directory>>("readDirectory(reader, limit, asText)"),
    both<close_directory>("closeDirectory(reader): true"),
};

// Only the blocking binding declares the types.
template <auto kForm, size_t kTypeCount>
constexpr auto kExports = [] {
  std::array<engine::Export, kTypeCount + kOperations.size()> exports;
  std::ranges::transform(kOperations, std::copy_n(kTypes.begin(), kTypeCount, exports.begin()),
                         kForm);
  return exports;
}();

const engine::Binding kBlocking("fs", kExports<&Forms::blocking, kTypes.size()>);
const engine::Binding kPooled("fs-pooled", kExports<&Forms::pooled, 0>);

}  // namespace
}  // namespace gyre::bindings
