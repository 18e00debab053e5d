#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/c_pointer.h"
#include "text/ada.h"

namespace gyre::text {

// A WHATWG URL. All input is UTF-8.
class Url {
 public:
  enum class Part {
    kProtocol,
    kUsername,
    kPassword,
    kHost,
    kHostname,
    kPort,
    kPathname,
    kSearch,
    kHash,
    kLast = kHash
  };

  static std::optional<Url> parse(std::string_view input);
  static std::optional<Url> parse(std::string_view input, std::string_view base);

  std::string_view href() const;
  const ada_url_components& components() const { return *ada_get_components(url_.get()); }

  // As the standard's setters do, this ignores what is not valid.
  void set(Part part, std::string_view value);

 private:
  explicit Url(ada_url url) : url_(url) {}
  static std::optional<Url> if_valid(ada_url url);

  CPointer<void, ada_free> url_;
};

// The host that a URL would have for this domain, or "" if it is not valid.
std::string domain_to_host(std::string_view domain);
// IDNA alone. The first gives "" on failure.
std::string idna_to_ascii(std::string_view domain);
std::string idna_to_unicode(std::string_view domain);

}  // namespace gyre::text
