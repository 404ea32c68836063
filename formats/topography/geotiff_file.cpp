#include "formats/topography/geotiff_file.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>
#include <xtiffio.h>

#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstring>
#include <mutex>

#include "formats/common/text_rows.hpp"
#include "formats/models/unit_rule.hpp"
#include "formats/topography/geo_keys.hpp"

namespace starquake {
namespace {

constexpr tmsize_t kMostPieceBytes = 1 << 30;

template <class Sample>
double sample_at(const std::byte* bytes) {
  Sample sample;
  std::memcpy(&sample, bytes, sizeof sample);
  return sample;
}

/// Keeps libtiff's first error. It only warns of a tag that lies beyond the file's end.
template <bool kIsError>
int keep_tiff_error(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format,
                    va_list arguments) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  std::string& error = *static_cast<std::string*>(kept);
  if (error.empty() && (kIsError || std::string_view(text.data()).starts_with("IO error")))
    error = text.data();
  return 1;
}

class GeoTiffFile final : public ElevationFile {
 public:
  GeoTiffFile(const std::filesystem::path& path, const TopographyKeys& keys) : ElevationFile(path) {
    open();
    read_layout();
    const GeoKeys geo = read_geo_keys(tiff_.get(), name);
    if (geo.is_geographic && !keys.crs) coordinates = Coordinates::geographic;
    if (!keys.crs) {
      if (geo.has_unknown_map)
        refuse("its map is not known. Name it with a key such as topography.crs = \"EPSG:32632\".");
      crs = geo.crs;
      map_unit = geo.map_unit;
    }
    unit = geo.unit;
    points_down = geo.points_down;
    read_placement(geo);
    read_gdal_tags(keys);
  }

  void read(const Index& first, const Index& count, std::span<double> values) override {
    decode(first);
    auto value = values.begin();
    for (int i = 0; i < count[0]; ++i) {
      const std::size_t start =
          std::size_t{1} * (first[0] % piece[0] + i) * piece[1] + first[1] % piece[1];
      for (int j = 0; j < count[1]; ++j) {
        const double stored =
            is_sparse_ ? nodata_.value_or(0) : sample_(&decoded_[(start + j) * bytes_]);
        *value++ = stored == nodata_.value_or(INT16_MIN) ? NAN : stored * scale_ + offset_;
      }
    }
  }

 private:
  void check(bool is_sound) const {
    if (is_sound && error_.empty()) return;
    refuse("cannot read it as TIFF: " + (error_.empty() ? "it is damaged or cut short" : error_));
  }

  void open() {
    static std::once_flag once;
    std::call_once(once, XTIFFInitialize);
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kMostPieceBytes);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_tiff_error<true>, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_tiff_error<false>, &error_);
    tiff_.reset(TIFFOpenExt(name.c_str(), "rm", options.get()));  // m: do not map it
    check(tiff_ != nullptr);
  }

  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag) const {
    Value value{};
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  [[nodiscard]] std::span<const double> doubles(std::uint32_t tag) const {
    std::uint16_t count = 0;
    double* values = nullptr;
    TIFFGetField(tiff_.get(), tag, &count, &values);
    return {values, count};
  }

  /// libtiff gives a length only with the tags that it does not know.
  [[nodiscard]] std::string text(std::uint32_t tag) const {
    const TIFFField* known = TIFFFindField(tiff_.get(), tag, TIFF_ASCII);
    if (known == nullptr) return "";
    std::uint32_t length = UINT32_MAX;
    const char* letters = nullptr;
    if (TIFFFieldPassCount(known) != 0) {
      TIFFGetField(tiff_.get(), tag, &length, &letters);
    } else {
      TIFFGetField(tiff_.get(), tag, &letters);
    }
    return letters != nullptr ? std::string(letters, strnlen(letters, length)) : "";
  }

  void read_layout() {
    const auto bands = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const auto bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if (bits <= 8)
      refuse(fmt::format("with {} bits a sample, it is a picture and holds no elevations", bits));
    if (bands != 1)
      refuse(fmt::format(
          "it has {} bands. Keep that of the elevations, as with gdal_translate -b 1.", bands));
    if (format == SAMPLEFORMAT_INT && bits == 16) sample_ = sample_at<std::int16_t>;
    if (format == SAMPLEFORMAT_INT && bits == 32) sample_ = sample_at<std::int32_t>;
    if (format == SAMPLEFORMAT_UINT && bits == 16) sample_ = sample_at<std::uint16_t>;
    if (format == SAMPLEFORMAT_UINT && bits == 32) sample_ = sample_at<std::uint32_t>;
    if (format == SAMPLEFORMAT_IEEEFP && bits == 32) sample_ = sample_at<float>;
    if (format == SAMPLEFORMAT_IEEEFP && bits == 64) sample_ = sample_at<double>;
    if (sample_ == nullptr)
      refuse("its samples are neither integers of 16 or 32 bits nor floats of 32 or 64");
    bytes_ = bits / 8;

    auto rows = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    auto columns = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    count_axes(rows, columns);
    is_tiled_ = TIFFIsTiled(tiff_.get()) != 0;
    rows = is_tiled_ ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                     : std::min(rows, field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP));
    if (is_tiled_) columns = field<std::uint32_t>(TIFFTAG_TILEWIDTH);
    check(rows > 0 && columns > 0);
    if (1.0 * rows * columns * bytes_ > kMostPieceBytes)
      refuse(
          "its strips or tiles have over 1 GiB. Cut it up, as with gdal_translate -co TILED=YES.");
    piece = {static_cast<int>(rows), static_cast<int>(columns)};
    decoded_ = std::make_unique_for_overwrite<std::byte[]>(bytes_ * rows * columns);
  }

  void read_placement(const GeoKeys& geo) {
    const auto matrix = doubles(TIFFTAG_GEOTRANSMATRIX);
    const auto tie = doubles(TIFFTAG_GEOTIEPOINTS);
    const auto size = doubles(TIFFTAG_GEOPIXELSCALE);
    Vec2 pixel{};  // the row and column that `corner` is tied to
    if (tie.size() >= 6 && size.size() >= 2) {
      pixel = {tie[1], tie[0]};
      corner = {tie[4], tie[3]};
      steps = {{{-size[1], 0}, {0, size[0]}}};
      if (geo.has_vertical && size.size() > 2 && size[2] != 0) {
        scale_ = size[2];
        offset_ = tie[5] - tie[2] * scale_;
      }
    } else if (matrix.size() == 16) {
      corner = {matrix[7], matrix[3]};
      steps = {{{matrix[5], matrix[1]}, {matrix[4], matrix[0]}}};
    } else {
      refuse(
          "it does not say where it lies: it has neither a tie point with a pixel scale nor a "
          "transformation. gdal_translate adds those from a world file, and gdalwarp from control "
          "points.");
    }
    const double centre = geo.pixel_is_point ? 0 : 0.5;
    for (const int n : {0, 1})
      corner[n] += (centre - pixel[0]) * steps[0][n] + (centre - pixel[1]) * steps[1][n];
  }

  void read_gdal_tags(const TopographyKeys& keys) {
    nodata_ = parse_typed_number(trim(text(TIFFTAG_GDAL_NODATA)));
    if (!nodata_ && !text(TIFFTAG_GDAL_NODATA).empty()) nodata_ = NAN;
    if (nodata_ && sample_ == sample_at<float>) nodata_ = UnitRule().as_float(*nodata_);

    const std::string xml = text(TIFFTAG_GDAL_METADATA);
    pugi::xml_document metadata;
    if (!xml.empty() && !metadata.load_string(xml.c_str())) refuse("its GDAL metadata are damaged");
    for (const pugi::xml_node item : metadata.document_element().children("Item")) {
      const std::string_view role = item.attribute("role").value();
      if (role == "unittype") name_unit(item.child_value(), keys);
      if (role == "scale" || role == "offset")
        (role == "scale" ? scale_ : offset_) = number_at({name}, role, item.child_value());
    }
  }

  /// The piece that holds a sample.
  void decode(const Index& sample) {
    TIFF* tiff = tiff_.get();
    const std::uint32_t number = is_tiled_ ? TIFFComputeTile(tiff, sample[1], sample[0], 0, 0)
                                           : TIFFComputeStrip(tiff, sample[0], 0);
    if (number == held_) return;
    held_ = number;
    // GDAL may leave out a piece that has no data.
    is_sparse_ =
        TIFFGetStrileByteCount(tiff, number) == 0 && TIFFGetStrileOffset(tiff, number) == 0;
    if (TIFFGetStrileOffset(tiff, number) + TIFFGetStrileByteCount(tiff, number) >
        std::filesystem::file_size(name))
      refuse("cannot read it as TIFF: it is cut short");
    const int rows_left = static_cast<int>(axes[0].size()) - sample[0] / piece[0] * piece[0];
    const auto size = static_cast<tmsize_t>(bytes_ * piece[1] *
                                            (is_tiled_ ? piece[0] : std::min(piece[0], rows_left)));
    check(is_sparse_ || (is_tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                            tiff, number, decoded_.get(), size) == size);
  }

  std::string error_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
  bool is_tiled_ = false;
  std::size_t bytes_ = 0;  // of a sample
  double (*sample_)(const std::byte*) = nullptr;
  std::optional<double> nodata_;
  double scale_ = 1;
  double offset_ = 0;

  std::optional<std::uint32_t> held_;
  bool is_sparse_ = false;
  std::unique_ptr<std::byte[]> decoded_;
};

}  // namespace

std::unique_ptr<ElevationFile> open_geotiff(const std::filesystem::path& path,
                                            const TopographyKeys& keys) {
  return std::make_unique<GeoTiffFile>(path, keys);
}

}  // namespace starquake
