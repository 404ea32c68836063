#pragma once

namespace starquake {

/// From now on, SIGINT, SIGTERM, SIGXCPU and, unless it is ignored, SIGHUP only ask to stop. A
/// SIGINT or SIGTERM two seconds or more after that ends the process at once.
void catch_interrupts();

bool is_interrupted();

/// From now on, SIGUSR1 and SIGUSR2 only ask for a checkpoint.
void catch_checkpoint_requests();
/// Whether one has arrived since the last call.
bool take_checkpoint_request();

}  // namespace starquake
