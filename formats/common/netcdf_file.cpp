#include "formats/common/netcdf_file.hpp"

#include <fmt/format.h>
#include <netcdf.h>

#include <array>
#include <mutex>

#include "support/error.hpp"
#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

std::mutex& library_mutex() {
  static std::mutex mutex;
  return mutex;
}

using Name = std::array<char, NC_MAX_NAME + 1>;

/// The library would take some relative paths for URLs.
std::string plain_path(const std::filesystem::path& path) {
  return std::filesystem::weakly_canonical(absolute(path));
}

}  // namespace

template <class Function, class... Arguments>
void NetcdfFile::call(Function function, Arguments... arguments) const {
  const std::scoped_lock lock(library_mutex());
  const int status = function(arguments...);
  if (status == NC_NOERR) return;
  if (is_written_)
    throw RunError(fmt::format("{}: cannot write it: {}", name_, nc_strerror(status)));
  throw InputError({name_}, fmt::format("cannot read it as NetCDF: {}", nc_strerror(status)));
}

NetcdfFile::NetcdfFile(const std::filesystem::path& path)
    : name_(path.string()), is_written_(false) {
  static_cast<void>(RandomAccessFile(path, RandomAccessFile::Mode::read).size());  // for its errors
  call(nc_open, plain_path(path).c_str(), NC_NOWRITE, &id_);
}

NetcdfFile::NetcdfFile(const std::filesystem::path& path, double largest_variable_bytes)
    : name_(path.empty() ? "memory" : path.string()), is_written_(true) {
  constexpr double kMostForOffsets = 4e9;  // more programs read that format
  const int format = largest_variable_bytes < kMostForOffsets ? NC_64BIT_OFFSET : NC_64BIT_DATA;
  if (path.empty()) {
    call(nc_create, name_.c_str(), format | NC_DISKLESS, &id_);
  } else {
    call(nc_create, plain_path(path).c_str(), format, &id_);
  }
  int before = 0;
  call(nc_set_fill, id_, NC_NOFILL, &before);
}

NetcdfFile::~NetcdfFile() {
  const std::scoped_lock lock(library_mutex());
  nc_close(id_);
}

std::vector<std::string> NetcdfFile::variables() const {
  int count = 0;
  call(nc_inq_nvars, id_, &count);
  std::vector<std::string> names;
  for (int variable = 0; variable < count; ++variable) {
    Name name{};
    call(nc_inq_varname, id_, variable, name.data());
    names.emplace_back(name.data());
  }
  return names;
}

int NetcdfFile::variable(const std::string& name) const {
  int variable = 0;
  call(nc_inq_varid, id_, name.c_str(), &variable);
  return variable;
}

std::vector<int> NetcdfFile::dimensions_of(int variable) const {
  int count = 0;
  call(nc_inq_varndims, id_, variable, &count);
  std::vector<int> dimensions(count);
  call(nc_inq_vardimid, id_, variable, dimensions.data());
  return dimensions;
}

std::string NetcdfFile::dimension_name(int dimension) const {
  Name name{};
  call(nc_inq_dimname, id_, dimension, name.data());
  return name.data();
}

std::size_t NetcdfFile::dimension_size(int dimension) const {
  std::size_t size = 0;
  call(nc_inq_dimlen, id_, dimension, &size);
  return size;
}

std::optional<std::pair<int, std::size_t>> NetcdfFile::look_up(int variable,
                                                               const char* attribute) const {
  const std::scoped_lock lock(library_mutex());
  std::pair<int, std::size_t> found;
  if (nc_inq_att(id_, variable, attribute, &found.first, &found.second) != NC_NOERR)
    return std::nullopt;
  return found;
}

std::vector<std::string> NetcdfFile::attributes_of(int variable) const {
  int count = 0;
  call(nc_inq_varnatts, id_, variable, &count);
  std::vector<std::string> names;
  for (int attribute = 0; attribute < count; ++attribute) {
    Name name{};
    call(nc_inq_attname, id_, variable, attribute, name.data());
    names.emplace_back(name.data());
  }
  return names;
}

bool NetcdfFile::is_single(int variable) const {
  nc_type type = NC_NAT;
  call(nc_inq_vartype, id_, variable, &type);
  return type == NC_FLOAT;
}

std::string NetcdfFile::text(int variable, const char* attribute) const {
  const auto [type, length] = look_up(variable, attribute).value_or(std::pair(NC_NAT, 0));
  std::string text;
  if (type == NC_CHAR) {
    text.resize(length);
    call(nc_get_att_text, id_, variable, attribute, text.data());
  } else if (type == NC_STRING && length == 1) {
    char* first = nullptr;
    call(nc_get_att_string, id_, variable, attribute, &first);
    if (first != nullptr) text = first;
    call(nc_free_string, length, &first);
  }
  return text.substr(0, text.find('\0'));
}

std::vector<double> NetcdfFile::numbers(int variable, const char* attribute) const {
  const auto found = look_up(variable, attribute);
  if (!found) return {};
  if (found->first == NC_CHAR ||
      found->first == NC_STRING) {  // as some of the EMC's files have them
    const std::optional<double> value = parse_number(text(variable, attribute));
    return value ? std::vector{*value} : std::vector<double>();
  }
  std::vector<double> values(found->second);
  call(nc_get_att_double, id_, variable, attribute, values.data());
  return values;
}

bool NetcdfFile::is_finer_than_variable(int variable, const char* attribute) const {
  const auto is_real = [](nc_type type) { return type == NC_FLOAT || type == NC_DOUBLE; };
  nc_type type = NC_NAT;
  call(nc_inq_vartype, id_, variable, &type);
  const auto found = look_up(variable, attribute);
  return found && is_real(found->first) && !is_real(type);
}

std::optional<double> NetcdfFile::default_fill(int variable) const {
  nc_type type = NC_NAT;
  call(nc_inq_vartype, id_, variable, &type);
  switch (type) {
    case NC_SHORT: return NC_FILL_SHORT;
    case NC_USHORT: return NC_FILL_USHORT;
    case NC_INT: return NC_FILL_INT;
    case NC_FLOAT:
    case NC_DOUBLE: return NC_FILL_DOUBLE;
    default: return std::nullopt;
  }
}

double NetcdfFile::unsigned_wrap(int variable) const {
  if (lower_case(text(variable, "_Unsigned")) != "true") return 0;
  nc_type type = NC_NAT;
  call(nc_inq_vartype, id_, variable, &type);
  return type == NC_BYTE ? 0x1p8 : type == NC_SHORT ? 0x1p16 : type == NC_INT ? 0x1p32 : 0;
}

bool NetcdfFile::is_hdf() const {
  int format = 0;
  call(nc_inq_format, id_, &format);
  return format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC;
}

NetcdfFile::Sizes NetcdfFile::chunk_sizes(int variable) const {
  Sizes sizes = Dataset::chunk_sizes(variable);
  int storage = NC_CONTIGUOUS;
  if (is_hdf()) call(nc_inq_var_chunking, id_, variable, &storage, sizes.data());
  return storage == NC_CHUNKED ? sizes : Sizes(sizes.size(), 1);
}

void NetcdfFile::cache_chunks(int variable, std::size_t bytes) const {
  constexpr std::size_t kSlots = 10'007;
  if (is_hdf()) call(nc_set_var_chunk_cache, id_, variable, bytes, kSlots, 0.0F);
}

void NetcdfFile::check_length() const {
  if (is_hdf()) return;
  double needed = 0;
  for (int variable = 0; variable < std::ssize(variables()); ++variable) {
    nc_type type = NC_NAT;
    std::size_t size = 0;
    call(nc_inq_vartype, id_, variable, &type);
    call(nc_inq_type, id_, type, nullptr, &size);
    auto bytes = static_cast<double>(size);
    for (const int dimension : dimensions_of(variable))
      bytes *= static_cast<double>(dimension_size(dimension));
    needed += bytes;
  }
  const auto held = static_cast<double>(std::filesystem::file_size(name_));
  if (needed > held) {
    throw InputError(
        {name_},
        fmt::format("its header announces {:.0f} bytes of data, but the whole file has {:.0f}",
                    needed, held));
  }
}

void NetcdfFile::read(int variable, const Sizes& first, const Sizes& count, double* values) const {
  call(nc_get_vara_double, id_, variable, first.data(), count.data(), values);
}

void NetcdfFile::read(int variable, const Sizes& first, const Sizes& count, float* values) const {
  call(nc_get_vara_float, id_, variable, first.data(), count.data(), values);
}

int NetcdfFile::add_dimension(const std::string& name, std::size_t size) {
  int dimension = 0;
  call(nc_def_dim, id_, name.c_str(), size, &dimension);
  return dimension;
}

int NetcdfFile::add_variable(const std::string& name, Type type,
                             const std::vector<int>& dimensions) {
  constexpr std::array kTypes{NC_FLOAT, NC_DOUBLE, NC_CHAR};
  int variable = 0;
  call(nc_def_var, id_, name.c_str(), kTypes[static_cast<int>(type)],
       static_cast<int>(dimensions.size()), dimensions.data(), &variable);
  return variable;
}

void NetcdfFile::set(int variable, const char* attribute, const std::string& text) {
  call(nc_put_att_text, id_, variable, attribute, text.size(), text.data());
}

void NetcdfFile::set(int variable, const char* attribute, double number) {
  call(nc_put_att_double, id_, variable, attribute, NC_DOUBLE, std::size_t{1}, &number);
}

void NetcdfFile::end_definitions() { call(nc_enddef, id_); }

void NetcdfFile::write(int variable, const Sizes& first, const Sizes& count, const double* values) {
  call(nc_put_vara_double, id_, variable, first.data(), count.data(), values);
}

void NetcdfFile::write(int variable, const Sizes& first, const Sizes& count, const float* values) {
  call(nc_put_vara_float, id_, variable, first.data(), count.data(), values);
}

void NetcdfFile::write(int variable, const Sizes& first, const Sizes& count, const char* values) {
  call(nc_put_vara_text, id_, variable, first.data(), count.data(), values);
}

void NetcdfFile::flush() { call(nc_sync, id_); }

}  // namespace starquake
