#include "tests/helpers/elevation_files.hpp"

#include <geotiff.h>
#include <xtiffio.h>

#include <array>
#include <cmath>

#include "support/system/files.hpp"

namespace starquake::test {
namespace {

void add_sample(std::string& bytes, double value, int format, int bits) {
  const auto add = [&](auto sample) {
    bytes.append(reinterpret_cast<const char*>(&sample), sizeof sample);
  };
  if (format == SAMPLEFORMAT_IEEEFP)
    return bits == 64 ? add(value) : add(static_cast<float>(value));
  const auto whole = static_cast<std::uint32_t>(std::llround(value));
  if (bits == 8) return add(static_cast<std::uint8_t>(whole));
  return bits == 32 ? add(whole) : add(static_cast<std::uint16_t>(whole));
}

}  // namespace

std::string GeoTiff::bytes() const {
  const TemporaryFolder folder(std::filesystem::temp_directory_path(), "starquake-test-");
  TIFF* tiff = XTIFFOpen((folder.path() / "tiff").c_str(), mode);
  constexpr int kSide = 16;
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, rows);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, columns);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
  if (predictor != 1) TIFFSetField(tiff, TIFFTAG_PREDICTOR, predictor);
  TIFFSetField(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, kSide);
  if (is_tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kSide);
  for (const auto& [tag, numbers] : {std::pair{TIFFTAG_GEOTIEPOINTS, tie},
                                     {TIFFTAG_GEOPIXELSCALE, scale},
                                     {TIFFTAG_GEOTRANSMATRIX, matrix}}) {
    if (!numbers.empty()) TIFFSetField(tiff, tag, static_cast<int>(numbers.size()), numbers.data());
  }
  std::array name{'G', 'D', 'A', 'L', '\0'};
  for (const auto& [tag, text] : {std::pair<ttag_t, std::string>{TIFFTAG_GDAL_NODATA, nodata},
                                  {TIFFTAG_GDAL_METADATA, metadata}}) {
    const TIFFFieldInfo field{tag, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()};
    TIFFMergeFieldInfo(tiff, &field, 1);
    if (!text.empty()) TIFFSetField(tiff, tag, text.c_str());
  }
  GTIF* keys = GTIFNew(tiff);
  for (const auto& [key, code] : codes)
    GTIFKeySet(keys, static_cast<geokey_t>(key), TYPE_SHORT, 1, code);
  for (const auto& [key, number] : parameters)
    GTIFKeySet(keys, static_cast<geokey_t>(key), TYPE_DOUBLE, 1, number);
  GTIFWriteKeys(keys);
  GTIFFree(keys);

  const int width = is_tiled ? kSide : columns;
  for (int top = 0, number = 0; top < rows; top += kSide) {
    for (int left = 0; left < columns; left += width) {
      std::string piece;
      for (int i = top; i < top + kSide && (is_tiled || i < rows); ++i) {
        for (int j = left; j < left + width; ++j) add_sample(piece, value(i, j), format, bits);
      }
      (is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number++, piece.data(),
                                                                std::ssize(piece));
    }
  }
  XTIFFClose(tiff);
  return read_file(folder.path() / "tiff");
}

TopographyKeys topography_keys(const std::filesystem::path& file,
                               const std::map<std::string_view, std::string>& more) {
  TopographyKeys keys;
  for_each_key(keys, [&](std::string_view name, Text& key) {
    key.label = "topography." + std::string(name);
    key.place = {file.parent_path() / "case.toml", 1};
    if (more.contains(name)) key.set(more.at(name));
  });
  keys.file.set(file.filename());
  return keys;
}

}  // namespace starquake::test
