# shellcheck shell=dash source-path=SCRIPTDIR
# Cores that run before and after a system, and a user who is not root.
. ./common.sh

step "a core that somebody else has started is left alone"
cp core.elf /lib/firmware/other.elf
echo other.elf >$core/firmware
echo start >$core/state
system
fails yoke run -- visits
says 'already runs firmware that Yoke did not start'
core_is running

step "attaching to it, for one system after another"
sed -i 's/{shared_at/{attach: true, shared_at/' yoke.yaml
for visit in 1 2; do
    succeeds yoke run -- echo visits
    says "^visits: $visit"
    says "^\[CORE\] visit $visit"
    core_is running
done

step "a wrong system file does not stop it"
sed '/name: HOST/d; s/0x48000000/0x49000000/' yoke.yaml >wrong.yaml
fails yoke run -f wrong.yaml
says 'was built for'
core_is running

step "attaching after a supervisor was killed"
leave_core_behind() {
    sed -i '/name: HOST/s/, program: .*}/}/' yoke.yaml
    succeeds yoke up
    succeeds host visits
    says "^visits: $1"
    succeeds yoke log CORE
    says "visit $1"
    kill -KILL "$(pidof yoke)"
    while pidof yoke >/dev/null; do sleep 0.1; done
    core_is running
}
leave_core_behind 3
leave_core_behind 4

step "without attach, a core that an earlier run left behind starts afresh"
echo stop >$core/state
system
leave_core_behind 1
system
succeeds yoke run -- visits
says '^visits: 1'
core_is offline

step "firmware that was built for another address"
sed -i 's/0x48000000/0x49000000/' yoke.yaml
sed -i '/name: HOST/d' yoke.yaml
fails yoke run
says 'was built for 0x2000000 bytes of shared memory at its address 0x48000000'
core_is offline

step "each permission that a user lacks is named, and then suffices"
system
mkdir /etc
echo user:x:1000:1000::/work:/bin/sh >/etc/passwd
chmod 755 /
chmod 666 /dev/null
rm -r /lib/firmware/yoke
run="/work/yoke run -- echo"
fails su user -c "$run"
says 'cannot open /dev/uio0: Permission denied; .*udev rule SUBSYSTEM=="uio"'
chown 1000 /dev/uio0
fails su user -c "$run"
says 'remoteproc0/state: Permission denied; .*udev rule SUBSYSTEM=="remoteproc"'
chown 1000 $core/state $core/firmware
fails su user -c "$run"
says 'cannot put the program into /lib/firmware/yoke'
mkdir /lib/firmware/yoke
chown 1000 /lib/firmware/yoke
# This loop stands in for udev.
while sleep 0.1; do chown 1000 /dev/rpmsg* 2>/dev/null || true; done &
succeeds su user -c "$run"
kill $!

step "a module that is missing is named"
rmmod rpmsg_ctrl
sed -i '/name: HOST/d' yoke.yaml
fails yoke run
says 'core CORE has no doorbell: .*load the modules'
core_is offline
