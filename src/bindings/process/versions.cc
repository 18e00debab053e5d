// What gyre is built from.

#include <ares_version.h>
#include <brotli/encode.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <nghttp2/nghttp2ver.h>
#include <openssl/opensslv.h>
#include <sqlite3.h>
#include <unicode/ucal.h>
#include <unicode/uchar.h>
#include <unicode/ulocdata.h>
#include <uv.h>
#include <v8-initialization.h>
#include <zlib-ng.h>
#include <zstd.h>

#include <array>

#include "engine/binding.h"
#include "runtime/version.h"

namespace gyre::bindings {
namespace {

std::string brotli_version() {
  const uint32_t packed = BrotliEncoderVersion();
  constexpr uint32_t kPart = 0xfff;
  return std::to_string(packed >> 24) + "." + std::to_string((packed >> 12) & kPart) + "." +
         std::to_string(packed & kPart);
}

std::string cldr_version() {
  UErrorCode status = U_ZERO_ERROR;
  UVersionInfo version{};
  ulocdata_getCLDRVersion(version, &status);
  std::array<char, U_MAX_VERSION_STRING_LENGTH> text{};
  u_versionToString(version, text.data());
  return text.data();
}

std::vector<std::pair<std::string_view, std::string>> versions() {
  UErrorCode status = U_ZERO_ERROR;
  return {
      {"node", std::string(runtime::kNodeApiVersion)},
      {"amaro", AMARO_VERSION},
      {"ares", ARES_VERSION_STR},
      {"brotli", brotli_version()},
      {"cldr", cldr_version()},
      {"gyre", std::string(runtime::version())},
      {"icu", U_ICU_VERSION},
      {"modules", std::to_string(runtime::kAddonAbiVersion)},
      {"napi", std::to_string(runtime::kAddonApiVersion)},
      {"nghttp2", NGHTTP2_VERSION},
      {"openssl", OPENSSL_VERSION_STR},
      {"sqlite", SQLITE_VERSION},
      {"tz", ucal_getTZDataVersion(&status)},
      {"undici", UNDICI_VERSION},
      {"unicode", U_UNICODE_VERSION},
      {"uv", uv_version_string()},
      {"v8", v8::V8::GetVersion()},
      {"zlib_ng", ZLIBNG_VERSION},
      {"zstd", ZSTD_VERSION_STRING},
  };
}

std::string_view architecture() {
#if defined(__x86_64__)
  return "x64";
#elif defined(__aarch64__)
  return "arm64";
#endif
}

// The one that is loaded, and the one that gyre was compiled against.
std::pair<std::string_view, std::string> glibc_versions() {
  return {gnu_get_libc_version(),
          std::to_string(__GLIBC__) + "." + std::to_string(__GLIBC_MINOR__)};
}

std::vector<std::string> shared_objects() {
  std::vector<std::string> names;
  const auto add = [](dl_phdr_info* object, size_t, void* list) {
    if (*object->dlpi_name) static_cast<decltype(names)*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &names);
  return names;
}

constexpr engine::Export kExports[] = {
    engine::function<versions>("versions() -> [name, version]"),
    engine::function<architecture>("architecture(): NodeJS.Architecture"),
    engine::function<glibc_versions>("glibcVersions() -> [runtime, compiler]"),
    // The paths of the libraries that are loaded.
    engine::function<shared_objects>("sharedObjects()"),
};
const engine::Binding kBinding("versions", kExports);

}  // namespace
}  // namespace gyre::bindings
