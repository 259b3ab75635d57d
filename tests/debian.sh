# shellcheck shell=bash
# For tests that unpack Debian packages and install none.

# private_apt ARCHITECTURE FOLDER: fetches package lists into FOLDER, and sets `apt_options` so that apt's commands
# use those, with nothing installed. Downloads go to FOLDER/archives. It needs no root.
private_apt() {
    apt_options=(-o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::State=$2" -o "Dir::Cache=$2"
        -o Dir::State::status=/dev/null -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3)
    mkdir -p "$2"/{lists,archives}/partial
    # One unreachable source fails the update, yet the others may have all that is needed.
    apt-get -qq "${apt_options[@]}" update || true
}
