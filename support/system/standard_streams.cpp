#include "support/system/standard_streams.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace starquake {

void occupy_standard_streams() {
  // open() takes the lowest free number.
  int number = 0;
  do {
    number = open("/dev/null", O_RDWR);
  } while (number >= 0 && number <= STDERR_FILENO);
  if (number >= 0) close(number);
}

}  // namespace starquake
