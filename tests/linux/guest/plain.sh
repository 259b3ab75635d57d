# shellcheck shell=dash
# The kernel loads, starts and stops firmware that has only the RPMsg device side.
core=/sys/class/remoteproc/remoteproc0
cp plain.elf /lib/firmware
echo plain.elf >$core/firmware
for boot in 1 2; do
    echo start >$core/state
    plain-host
    grep -x "the core is up" /sys/kernel/debug/remoteproc/remoteproc0/trace0
    if [ $boot = 2 ]; then
        # The host's driver goes and comes again, while the core runs on.
        echo virtio0 >/sys/bus/virtio/drivers/virtio_rpmsg_bus/unbind
        echo virtio0 >/sys/bus/virtio/drivers/virtio_rpmsg_bus/bind
        plain-host
    fi
    echo stop >$core/state
done
