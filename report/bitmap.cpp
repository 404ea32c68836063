#include "report/bitmap.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <png.h>

#include "support/error.hpp"

namespace starquake {

std::string bitmap_url(std::span<const std::uint8_t> pixels, int width, const Colours& colours) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(pixels.size() / width),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = static_cast<png_uint_32>(colours.size())};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, colours.data()) ==
      0)
    throw RunError(std::string("cannot make a picture: ") + image.message);

  namespace coding = boost::archive::iterators;
  using Base64 = coding::base64_from_binary<coding::transform_width<const char*, 6, 8>>;
  return "data:image/png;base64," + std::string(Base64(file.data()), Base64(file.data() + size)) +
         std::string((3 - size % 3) % 3, '=');
}

}  // namespace starquake
