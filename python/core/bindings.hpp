#pragma once

// The parts of the module starquake._core. starquake/_core.pyi lists what they define.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <string_view>

#include "scenario/gradient.hpp"
#include "scenario/held.hpp"
#include "scenario/survey.hpp"
#include "store/results/stored_results.hpp"

namespace starquake::python {

namespace nb = nanobind;

void bind_cases(nb::module_& module);
void bind_results(nb::module_& module);
void bind_work(nb::module_& module);

/// Messages quote users' files, whose bytes may be anything.
inline nb::object text_of(std::string_view bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

/// As a _core.Part.
nb::dict hand_over(StoredResults::Part part);
/// As a _core.Derivatives.
nb::dict hand_over(Gradient gradient, const Scenario& scenario);

/// [receiver, component, sample], with a survey's shots in front.
using Traces = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;
/// The traces must outlive them. Throws InputError.
Observations observations_of(const Traces& traces, bool are_adjoint_sources, const Survey& survey);

/// Python holds it, so that the array can go without Python's lock.
struct ArrayHandle {
  std::shared_ptr<HeldArray> array;
};

}  // namespace starquake::python
