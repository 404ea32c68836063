#include "formats/sources/quakeml_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/common/location.hpp"
#include "formats/common/xml_file.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

using Node = pugi::xml_node;

Node with_id(const Node& event, const char* kind, std::string_view id) {
  return id.empty() ? Node()
                    : event.find_child_by_attribute(kind, "publicID", std::string(id).c_str());
}

/// The preferred one if it passes the test, and otherwise the first that does.
template <class Test>
Node choose(const Node& event, const char* kind, const char* preference, const Test& passes) {
  if (const Node preferred = with_id(event, kind, text_at(event, preference));
      preferred && passes(preferred))
    return preferred;
  for (const Node& node : event.children(kind)) {
    if (passes(node)) return node;
  }
  return {};
}

/// The last part of its identifier, as in smi:agency/event/NAME or
/// ...query?eventid=NAME&format=xml.
std::string name_of(const Node& event) {
  std::string_view id = event.attribute("publicID").value();
  if (const std::size_t key = lower_case(id).find("eventid="); key != std::string::npos)
    id = id.substr(key, id.find('&', key) - key);
  if (id.ends_with("/event")) id.remove_suffix(std::string_view("/event").size());
  return std::string(id.substr(id.find_last_of("/=") + 1));
}

class EventReader {
 public:
  EventReader(const XmlFile& file, const Node& node) : file_(file), node_(node) {}

  [[nodiscard]] Event read() const {
    Event event{.name = name_of(node_), .place = file_.place(node_), .has_depth_in_m = true};
    const auto having = [&](const char* path) {
      return choose(node_, "focalMechanism", "preferredFocalMechanismID",
                    [&](const Node& one) { return !one.first_element_by_path(path).empty(); });
    };
    Node mechanism = having("momentTensor/tensor");
    if (!mechanism) mechanism = having("nodalPlanes");
    if (!mechanism) {
      event.lack = "moment tensor or fault plane";
    } else if (take_origin(mechanism, event)) {
      take_moment(mechanism, event);
    }
    return event;
  }

 private:
  [[nodiscard]] double required(const Node& node, const char* path) const {
    if (const std::optional<double> value = file_.number(node, path)) return *value;
    throw InputError(file_.place(node), fmt::format("this {} has no {}", node.name(), path));
  }

  bool take_origin(const Node& mechanism, Event& event) const {
    const auto has_time = [](const Node& one) { return !text_at(one, "time/value").empty(); };
    const auto is_whole = [&](const Node& one) {
      return has_time(one) && !text_at(one, "depth/value").empty();
    };
    Node centroid = with_id(node_, "origin", text_at(mechanism, "momentTensor/derivedOriginID"));
    Node start = choose(node_, "origin", "preferredOriginID", [&](const Node& one) {
      return has_time(one) && one != centroid && text_at(one, "type") != "centroid";
    });
    if (!is_whole(centroid)) centroid = choose(node_, "origin", "preferredOriginID", is_whole);
    if (!centroid) {
      event.lack = "origin with a time and a depth";
      return false;
    }
    if (!start) start = centroid;
    const auto time_of = [&](const Node& one) {
      return file_.instant(one, "time", text_at(one, "time/value")).value_or(Instant());
    };
    event.origin = time_of(start);
    event.time_shift = seconds_between(event.origin, time_of(centroid));
    event.place = file_.place(centroid);
    event.location = checked_location(required(centroid, "latitude/value"),
                                      required(centroid, "longitude/value"), event.place);
    event.depth = required(centroid, "depth/value");

    const Node function = mechanism.first_element_by_path("momentTensor/sourceTimeFunction");
    event.half_duration = file_.number(function, "duration").value_or(0) / 2;
    event.is_boxcar = text_at(function, "type") == "box car";
    if (event.half_duration < 0 || event.half_duration + std::abs(event.time_shift) > kLongestTime)
      throw InputError(event.place, "this event's duration or its centroid's time is out of range");
    // Without a centroid of its own, the rupture begins at the origin time.
    if (start == centroid && text_at(start, "type") != "centroid")
      event.time_shift = event.half_duration;
    return true;
  }

  void take_moment(const Node& mechanism, Event& event) const {
    if (const Node tensor = mechanism.first_element_by_path("momentTensor/tensor")) {
      const auto entry = [&](const char* path) { return required(tensor, path); };
      event.moment = from_spherical({entry("Mrr/value"), entry("Mtt/value"), entry("Mpp/value"),
                                     entry("Mrt/value"), entry("Mrp/value"), entry("Mtp/value")});
      refuse_other_unit(tensor, event.moment.scalar_moment());
      return;
    }
    std::optional<double> moment = file_.number(mechanism, "momentTensor/scalarMoment/value");
    if (moment) refuse_other_unit(mechanism, *moment);
    if (!moment) moment = moment_by_magnitude();
    const Node planes = mechanism.child("nodalPlanes");
    const Node plane = planes.child(planes.child("nodalPlane1") ? "nodalPlane1" : "nodalPlane2");
    if (!moment || !plane) {
      event.lack = plane ? "scalar moment or moment magnitude" : "fault plane";
      return;
    }
    event.moment = double_couple(required(plane, "strike/value"), required(plane, "dip/value"),
                                 required(plane, "rake/value"), *moment);
  }

  [[nodiscard]] std::optional<double> moment_by_magnitude() const {
    const Node magnitude = choose(node_, "magnitude", "preferredMagnitudeID", [](const Node& one) {
      return lower_case(text_at(one, "type")).starts_with("mw");
    });
    const std::optional<double> value = file_.number(magnitude, "mag/value");
    return value && std::abs(*value) < 15 ? std::optional(moment_of_magnitude(*value))
                                          : std::nullopt;
  }

  /// QuakeML has N m, but some catalogues write dyne-cm.
  void refuse_other_unit(const Node& node, double moment) const {
    const double ratio = moment / moment_by_magnitude().value_or(moment);
    if (!(ratio > 1e3 || ratio < 1e-3)) return;
    throw InputError(file_.place(node),
                     fmt::format("this moment of {:.3g} is {:.3g} times that of the event's moment "
                                 "magnitude. It must be in N m.",
                                 moment, ratio));
  }

  const XmlFile& file_;
  Node node_;
};

}  // namespace

std::vector<Event> read_quakeml(const XmlText& source) {
  const XmlFile file(source, "quakeml");
  std::vector<Event> events;
  for (const Node& node : file.root().child("eventParameters").children("event"))
    events.push_back(EventReader(file, node).read());
  if (events.empty()) throw InputError({source.name}, "there is no event in this file");
  return events;
}

}  // namespace starquake
