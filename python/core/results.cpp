// Seismograms, maps and snapshots as NumPy's arrays.

#include <algorithm>
#include <functional>
#include <utility>

#include "python/core/bindings.hpp"

namespace starquake::python {
namespace {

/// A new array, which `fill` writes without Python's lock.
template <class Value, class Fill>
nb::object array_of(const std::vector<std::size_t>& shape, const Fill& fill) {
  nb::object array = nb::module_::import_("numpy").attr("empty")(
      nb::tuple(nb::cast(shape)), sizeof(Value) == sizeof(float) ? "float32" : "float64");
  Value* values = nb::cast<nb::ndarray<Value, nb::c_contig>>(array).data();
  {
    const nb::gil_scoped_release unlocked;
    fill(values);
  }
  return array;
}

struct GridsHandle {
  std::shared_ptr<const NetcdfFile> file;
};

nb::dict attributes_of(const NetcdfFile& file, int variable) {
  nb::dict all;
  for (const std::string& name : file.attributes_of(variable)) {
    const std::string text = file.text(variable, name.c_str());
    const std::vector<double> numbers = file.numbers(variable, name.c_str());
    all[text_of(name)] = text.empty() && !numbers.empty() ? nb::cast(numbers[0]) : text_of(text);
  }
  return all;
}

nb::dict layout_of(const GridsHandle& grids) {
  const NetcdfFile& file = *grids.file;
  nb::dict all;
  for (const std::string& name : file.variables()) {
    const int variable = file.variable(name);
    nb::list dimensions;
    for (const int dimension : file.dimensions_of(variable))
      dimensions.append(text_of(file.dimension_name(dimension)));
    all[text_of(name)] = nb::make_tuple(nb::tuple(dimensions), attributes_of(file, variable));
  }
  return all;
}

nb::object read_variable(const GridsHandle& grids, const std::string& name) {
  const NetcdfFile& file = *grids.file;
  const int variable = file.variable(name);
  const Dataset::Sizes shape = file.shape_of(variable);
  const auto fill = [&](auto* values) {
    file.read(variable, Dataset::Sizes(shape.size()), shape, values);
  };
  return file.is_single(variable) ? array_of<float>(shape, fill) : array_of<double>(shape, fill);
}

nb::object optional_grids(std::shared_ptr<const NetcdfFile> file) {
  return file ? nb::cast(GridsHandle{std::move(file)}) : nb::none();
}

/// With NaN for what is not known.
nb::dict sites_of(const Gather& gather) {
  nb::dict columns;
  const auto add = [&](const char* name, const std::function<double(const Site&)>& value) {
    columns[name] = array_of<double>({gather.sites.size()}, [&](double* values) {
      std::ranges::transform(gather.sites, values, value);
    });
  };
  add("latitude", [](const Site& site) { return site.location ? site.location->latitude : NAN; });
  add("longitude", [](const Site& site) { return site.location ? site.location->longitude : NAN; });
  add("burial", &Site::burial);
  add("x_azimuth", &Site::azimuth);
  add("distance", [](const Site& site) { return site.bearing ? site.bearing->distance : NAN; });
  add("azimuth", [](const Site& site) { return site.bearing ? site.bearing->azimuth : NAN; });
  add("back_azimuth",
      [](const Site& site) { return site.bearing ? site.bearing->back_azimuth : NAN; });
  return columns;
}

void add_instruments(const Gather& gather, nb::dict& part) {
  const std::string_view sensors = names_of(gather.quantity).sensors;
  const std::size_t count = gather.receivers.size();
  nb::list channels;
  for (const char sensor : sensors) channels.append(text_of(gather.channel + sensor));
  part["channels"] = channels;
  nb::list codes;
  for (const StationCode& code : seed_codes(gather.receivers))
    codes.append(nb::make_tuple(code.network, code.station, code.location));
  part["codes"] = codes;
  part["orientations"] = array_of<double>({count, sensors.size(), 2}, [&](double* angles) {
    for (const Receiver& receiver : gather.receivers) {
      for (const char sensor : sensors) {
        const auto [azimuth, dip] =
            orientation_of(sensor, receiver, gather.frame).value_or(Orientation{NAN, NAN});
        *angles++ = azimuth;
        *angles++ = dip;
      }
    }
  });
  part["sites"] = sites_of(gather);
}

}  // namespace

nb::dict hand_over(StoredResults::Part part) {
  Gather& gather = part.gather;
  std::vector<Seismogram>& all = gather.seismograms;
  const QuantityNames quantity = names_of(gather.quantity);
  const std::size_t components = quantity.count;
  const std::size_t samples = all.empty() ? 0 : all[0].samples();
  nb::dict result;
  result["quantity"] = quantity.name;
  result["unit"] = quantity.unit;
  result["components"] = std::vector<std::string>(quantity.components.begin(),
                                                  quantity.components.begin() + components);
  result["origin_time"] = gather.epoch ? text_of(format_instant(*gather.epoch)) : nb::none();
  result["start"] = all.empty() ? 0 : all[0].start;
  result["interval"] = all.empty() ? 0 : all[0].interval;
  nb::list names;
  for (const Receiver& receiver : gather.receivers) names.append(text_of(receiver.name));
  result["names"] = names;
  result["positions"] = array_of<double>({all.size(), 3}, [&](double* values) {
    for (const Receiver& receiver : gather.receivers)
      values = std::ranges::copy(receiver.position, values).out;
  });
  result["periods"] = gather.periods;
  result["spectra"] = array_of<float>({all.size(), gather.periods.size()}, [&](float* values) {
    for (const Seismogram& one : all) values = std::ranges::copy(one.spectrum, values).out;
  });
  result["data"] = array_of<float>({all.size(), components, samples}, [&](float* values) {
    for (Seismogram& one : all) {
      for (const Channel& channel : std::exchange(one.channels, {}))
        values = std::ranges::copy(channel.samples, values).out;
    }
  });
  add_instruments(gather, result);
  result["maps"] = optional_grids(std::move(part.maps));
  result["snapshots"] = optional_grids(std::move(part.snapshots));
  return result;
}

void bind_results(nb::module_& module) {
  nb::class_<GridsHandle>(module, "Grids")
      .def("attributes",
           [](const GridsHandle& grids) { return attributes_of(*grids.file, NetcdfFile::kGlobal); })
      .def("layout", layout_of)
      .def("read", read_variable);
  nb::class_<StoredResults>(module, "Folder")
      .def(nb::init<const std::filesystem::path&>())
      .def("summary",
           [](const StoredResults& folder) { return text_of(format_json(folder.summary())); })
      .def("report", [](const StoredResults& folder) { return text_of(folder.report()); })
      .def("gradient", [](const StoredResults& folder) { return GridsHandle{folder.gradient()}; })
      .def(
          "read",
          [](const StoredResults& folder, std::optional<std::size_t> shot) {
            return hand_over([&] {
              const nb::gil_scoped_release unlocked;
              return folder.read(shot);
            }());
          },
          nb::arg("shot").none());
}

}  // namespace starquake::python
