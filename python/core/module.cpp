#include <exception>

#include "python/core/bindings.hpp"
#include "support/error.hpp"
#include "support/version.hpp"

namespace starquake::python {
namespace {

void raise_as(const char* kind, const std::exception& error) {
  const nb::object type = nb::module_::import_("starquake._errors").attr(kind);
  PyErr_SetObject(type.ptr(), text_of(error.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const InputError& error) {
  raise_as("BadInput", error);
} catch (const Interrupted& error) {
  raise_as("Stopped", error);
} catch (const RunError& error) {
  raise_as("Error", error);
} catch (const std::filesystem::filesystem_error& error) {
  raise_as("Error", error);
}

}  // namespace
}  // namespace starquake::python

NB_MODULE(_core, module) {            // NOLINT
  using namespace starquake::python;  // NOLINT(google-build-using-namespace)
  // Python need not free all objects when it exits.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = text_of(starquake::kVersion);
  bind_cases(module);
  bind_results(module);
  bind_work(module);
}
