#include "crypto/tls/trust.h"

#include <filesystem>
#include <ranges>
#include <set>

namespace gyre::crypto::tls {
namespace {

constexpr const char* kUsualBundles[] = {
    "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Arch, Gentoo
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL
    "/etc/pki/tls/certs/ca-bundle.crt",                   // The same, formerly
    "/etc/ssl/ca-bundle.pem",                             // openSUSE
    "/etc/ssl/cert.pem",                                  // Alpine
};
constexpr std::string_view kUsualFolders = "/etc/ssl/certs:/etc/pki/tls/certs";

// OpenSSL trusts only what `openssl rehash` has linked, under names such as 5ad8a5d6.0. Such a
// folder often holds servers' own certificates too.
bool is_hashed_name(std::string_view name) {
  return name.size() > 9 && name.find_first_not_of("0123456789abcdef") == 8 && name[8] == '.' &&
         name.find_first_not_of("0123456789", 9) == std::string_view::npos;
}

void add_file(const std::string& path, std::set<std::string>& found) {
  if (auto authorities = split_certificate_file(path)) found.insert_range(*authorities);
}

void add_folders(std::string_view folders, std::set<std::string>& found) {
  for (const auto folder : std::views::split(folders, ':')) {
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(std::string_view(folder), failure), end;
         !failure && entry != end; entry.increment(failure)) {
      if (is_hashed_name(entry->path().filename().native())) add_file(entry->path(), found);
    }
  }
}

}  // namespace

std::vector<std::string> system_authorities(const std::optional<std::string>& file,
                                            const std::optional<std::string>& folders) {
  std::set<std::string> found;
  if (!file || !folders) {
    for (const char* bundle : kUsualBundles) {
      if (found.empty()) add_file(bundle, found);
    }
    if (found.empty()) add_folders(kUsualFolders, found);
  }
  if (file) add_file(*file, found);
  if (folders) add_folders(*folders, found);
  return {found.begin(), found.end()};
}

Outcome<std::shared_ptr<TrustStore>> TrustStore::create(const std::vector<std::string>& authorities,
                                                        bool strict) {
  auto trust = std::make_shared<TrustStore>();
  for (const std::string& text : authorities) {
    Outcome<void> read = read_certificates(as_bytes(text), trust->authorities_);
    if (!read && strict) return std::unexpected(std::move(read.error()));
  }
  trust->copy_to(trust->get());
  return trust;
}

void TrustStore::copy_to(X509_STORE* other) const {
  for (const X509Pointer& authority : authorities_) X509_STORE_add_cert(other, authority.get());
}

}  // namespace gyre::crypto::tls
