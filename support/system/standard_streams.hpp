#pragma once

namespace starquake {

/// Opens /dev/null on those of the descriptors 0 to 2 that are closed. A file of results would
/// otherwise get such a number, and with it whatever is printed.
void occupy_standard_streams();

}  // namespace starquake
