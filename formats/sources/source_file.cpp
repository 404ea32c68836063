#include "formats/sources/source_file.hpp"

#include "formats/common/xml_file.hpp"
#include "formats/sources/cmt_file.hpp"
#include "formats/sources/ndk_file.hpp"
#include "formats/sources/quakeml_file.hpp"

namespace starquake {

SourceFile read_source_file(const std::filesystem::path& path, SlipRates rates,
                            Warnings& warnings) {
  constexpr int kTellingRows = 50;
  TextRows lines(path);
  bool is_fault = lower_case(path.extension().string()) == ".srf";
  bool is_ndk = false;
  for (int row = 0; row < kTellingRows && !is_fault && !is_ndk && lines.next(); ++row) {
    if (row == 0 && is_xml(lines.line())) return read_quakeml(XmlText::of_file(path));
    is_fault = begins_srf_block(lines);
    is_ndk = is_ndk_centroid(lines);
  }
  lines.rewind();
  if (is_fault) return read_srf(lines, rates, warnings);
  return is_ndk ? read_ndk(lines) : read_cmt(lines);
}

}  // namespace starquake
