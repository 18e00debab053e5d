#include "text/url.h"

namespace gyre::text {
namespace {

std::string_view view(ada_string text) { return {text.data, text.length}; }

std::string take(ada_owned_string owned) {
  std::string text(view(owned));
  ada_free_owned_string(owned);
  return text;
}

}  // namespace

std::optional<Url> Url::if_valid(ada_url url) {
  Url owned(url);
  if (!ada_is_valid(url)) return std::nullopt;
  return owned;
}

std::optional<Url> Url::parse(std::string_view input) {
  return if_valid(ada_parse(input.data(), input.size()));
}

std::optional<Url> Url::parse(std::string_view input, std::string_view base) {
  return if_valid(ada_parse_with_base(input.data(), input.size(), base.data(), base.size()));
}

std::string_view Url::href() const { return view(ada_get_href(url_.get())); }

void Url::set(Part part, std::string_view value) {
  const auto with = [&](auto setter) { setter(url_.get(), value.data(), value.size()); };
  switch (part) {
    case Part::kProtocol:
      return with(ada_set_protocol);
    case Part::kUsername:
      return with(ada_set_username);
    case Part::kPassword:
      return with(ada_set_password);
    case Part::kHost:
      return with(ada_set_host);
    case Part::kHostname:
      return with(ada_set_hostname);
    case Part::kPort:
      return with(ada_set_port);
    case Part::kPathname:
      return with(ada_set_pathname);
    case Part::kSearch:
      return with(ada_set_search);
    case Part::kHash:
      return with(ada_set_hash);
  }
}

std::string domain_to_host(std::string_view domain) {
  const CPointer<void, ada_free> url(ada_parse("ws://x", 6));
  if (!ada_set_hostname(url.get(), domain.data(), domain.size())) return "";
  return std::string(view(ada_get_hostname(url.get())));
}

std::string idna_to_ascii(std::string_view domain) {
  return take(ada_idna_to_ascii(domain.data(), domain.size()));
}

std::string idna_to_unicode(std::string_view domain) {
  return take(ada_idna_to_unicode(domain.data(), domain.size()));
}

}  // namespace gyre::text
