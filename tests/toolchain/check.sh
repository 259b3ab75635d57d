#!/bin/bash
# yoke check.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

mkdir system
printf 'cores:\n  - name: HOST\n    program: app\n' >system/yoke.yaml
expect 1 'yoke.yaml: No such file' yoke check
expect 1 'system/yoke.yaml:3: core HOST: ' yoke check -f system/yoke.yaml
expect 1 'app: No such file or directory; build it' yoke check -f system/yoke.yaml
yoke cc main.c -o system/app
expect 0 'SR0      4194304 bytes' yoke check -f system/yoke.yaml
expect 0 'system system:' env YOKE_SYSTEM=system/yoke.yaml yoke check
expect 0 'ok' env YOKE_SYSTEM=absent.yaml yoke check system/app --file system/yoke.yaml
expect 2 'unrecognized option' yoke check --wrong

cd system
expect 1 'main.c' yoke check ../main.c
head -c 100 app >truncated
expect 1 'truncated' yoke check truncated
chmod -x app
expect 1 'chmod' yoke check
chmod +x app

for target; do
    yoke cc --target "$target" ../main.c -o image.elf
    expect 1 "image for $target, and no core" yoke check image.elf
    printf 'cores:\n- name: HOST\n- {name: DSP, target: %s, program: image.elf}\n' "$target" >right.yaml
    expect 0 'ok' yoke check -f right.yaml image.elf DSP=image.elf HOST=app
    expect 1 "$target" yoke check -f right.yaml HOST=image.elf
    sed s/image.elf/app/ right.yaml >wrong.yaml
    expect 1 'wrong.yaml:3: core DSP: ' yoke check -f wrong.yaml
done
