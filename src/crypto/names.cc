#include "crypto/names.h"

#include <array>
#include <cstdio>

#include "crypto/bio.h"

namespace gyre::crypto {
namespace {

std::string_view contents(const ASN1_STRING* string) {
  return as_text({ASN1_STRING_get0_data(string), static_cast<size_t>(ASN1_STRING_length(string))});
}

std::string print_name(const X509_NAME* name, unsigned long flags) {
  const Bio output = writing_bio();
  X509_NAME_print_ex(output.get(), name, 0, flags);
  return std::string(written_to(output));
}

std::string format_number(const char* format, unsigned number) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), format, number);
  return text.data();
}

// Bytes that are not UTF-8 are taken as Latin-1.
std::string quote_if_unusual(std::string_view value, bool utf8) {
  std::string escaped;
  for (const char c : value) {
    const auto byte = static_cast<uint8_t>(c);
    if (c == '"' || c == '\\') escaped += '\\';
    const bool plain = byte >= ' ' && c != ',' && byte != 0x7f && (utf8 || byte < 0x80);
    escaped += plain ? std::string(1, c) : format_number("\\u%04x", byte);
  }
  return escaped.size() == value.size() && !value.contains('\'') ? escaped : '"' + escaped + '"';
}

std::string format_address(std::string_view bytes) {
  const Bytes address = as_bytes(bytes);
  std::string text;
  if (address.size() == 4) {
    for (const uint8_t byte : address) text += format_number(".%u", byte);
  } else if (address.size() == 16) {
    for (size_t i = 0; i < address.size(); i += 2)
      text += format_number(":%X", address[i] << 8 | address[i + 1]);
  } else {
    return "<invalid length=" + std::to_string(address.size()) + ">";
  }
  return text.substr(1);
}

std::string format_other_name(const OTHERNAME* name) {
  struct Kind {
    int nid;
    const char* label;
    int type;
  };
  static constexpr Kind kKinds[] = {
      {NID_id_on_SmtpUTF8Mailbox, "SmtpUTF8Mailbox:", V_ASN1_UTF8STRING},
      {NID_XmppAddr, "XmppAddr:", V_ASN1_UTF8STRING},
      {NID_SRVName, "SRVName:", V_ASN1_IA5STRING},
      {NID_ms_upn, "UPN:", V_ASN1_UTF8STRING},
      {NID_NAIRealm, "NAIRealm:", V_ASN1_UTF8STRING}};
  for (const Kind& kind : kKinds) {
    if (kind.nid != OBJ_obj2nid(name->type_id) || kind.type != name->value->type) continue;
    return quote_if_unusual(kind.label + std::string(contents(name->value->value.asn1_string)),
                            kind.type == V_ASN1_UTF8STRING);
  }
  return "<unsupported>";
}

}  // namespace

std::string format_name(const X509_NAME* name) {
  return print_name(name, ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL |
                              ASN1_STRFLGS_UTF8_CONVERT | XN_FLAG_SEP_MULTILINE | XN_FLAG_FN_SN);
}

NameFields name_fields(const X509_NAME* name) {
  NameFields fields;
  for (int i = 0; i < X509_NAME_entry_count(name); i++) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, i);
    uint8_t* value = nullptr;
    const int size = ASN1_STRING_to_UTF8(&value, X509_NAME_ENTRY_get_data(entry));
    if (size < 0) continue;
    fields.emplace_back(object_name(X509_NAME_ENTRY_get_object(entry), true),
                        as_text({value, static_cast<size_t>(size)}));
    OPENSSL_free(value);
  }
  return fields;
}

std::string format_general_name(const GENERAL_NAME* name) {
  switch (name->type) {
    case GEN_DNS:
      return "DNS:" + quote_if_unusual(contents(name->d.dNSName), false);
    case GEN_URI:
      return "URI:" + quote_if_unusual(contents(name->d.uniformResourceIdentifier), false);
    case GEN_EMAIL:
      return "email:" + quote_if_unusual(contents(name->d.rfc822Name), false);
    case GEN_IPADD:
      return "IP Address:" + format_address(contents(name->d.iPAddress));
    case GEN_RID:
      return "Registered ID:" + object_number(name->d.registeredID);
    case GEN_OTHERNAME:
      return "othername:" + format_other_name(name->d.otherName);
    case GEN_DIRNAME: {
      constexpr unsigned long kFlags =
          XN_FLAG_RFC2253 & ~(ASN1_STRFLGS_ESC_MSB | ASN1_STRFLGS_ESC_CTRL);
      return "DirName:" + quote_if_unusual(print_name(name->d.directoryName, kFlags), true);
    }
    case GEN_X400:
      return "X400Name:<unsupported>";
    default:
      return "EdiPartyName:<unsupported>";
  }
}

std::string object_name(const ASN1_OBJECT* object, bool short_form) {
  const int nid = OBJ_obj2nid(object);
  if (nid == NID_undef) return object_number(object);
  return short_form ? OBJ_nid2sn(nid) : OBJ_nid2ln(nid);
}

std::string object_number(const ASN1_OBJECT* object) {
  std::string text(std::max(OBJ_obj2txt(nullptr, 0, object, 1), 0), '\0');
  OBJ_obj2txt(text.data(), static_cast<int>(text.size() + 1), object, 1);
  return text;
}

}  // namespace gyre::crypto
