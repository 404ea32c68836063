#pragma once

namespace starquake {

/// From now on, the first SIGINT or SIGTERM only asks to stop. Another, two seconds or more later,
/// ends the process at once.
void catch_interrupts();

bool is_interrupted();

/// From now on, SIGUSR1 only asks for a checkpoint.
void catch_checkpoint_requests();
/// Whether one has arrived since the last call.
bool take_checkpoint_request();

}  // namespace starquake
