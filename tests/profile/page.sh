#!/bin/bash
# The page of `yoke prof --html` in a real browser: its charts are drawn, and names stay text.
# shellcheck source=common.sh
. "$(dirname "$(realpath "$0")")/common.sh"

cp "$here/collide.c" '<img src=x>&amp;.c'
yoke cc --instrument -O1 ./*amp*.c -o collide
cat >yoke.yaml <<'END'
name: "</title><script>x</script>"
cores: [{name: HOST, program: collide, caches: {data: {size: 8K, ways: 2}}}]
END
yoke prof --html page.html >/dev/null

# The page allows no script, so another one frames it and says what the browser has made of it.
cat >probe.html <<'END'
<iframe src="page.html" width="1200" height="900"></iframe><pre></pre>
<script>
onload = () => {
    const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
    const width = element => element ? element.getBoundingClientRect().width : 0;
    const bar = all("figure")[1].querySelector(":scope > svg");
    const found = {
        title: page.title,
        foreign: all("script, img, link, [src], a:not([href^='#'])").length,
        charts: all("figure").length,
        conflictShare: width(bar.querySelector(".conflict")) / width(bar),
        colour: getComputedStyle(bar.querySelector(".conflict")).fill,
        cells: all("td").map(cell => cell.textContent),
    };
    document.querySelector("pre").textContent = "found " + btoa(JSON.stringify(found));
};
</script>
END
options=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$scratch/browser" --allow-file-access-from-files)
((EUID != 0)) || options+=(--no-sandbox)
chromium "${options[@]}" --dump-dom "file://$scratch/probe.html" >dom 2>errors || fail "$(cat errors)"
sed -n 's/.*<pre>found \([^<]*\)<.*/\1/p' dom | base64 -d >profile.json
[[ -s profile.json ]] || fail "the browser found no charts: $(cat dom)"

holds '.title == "Profile of </title><script>x</script>" and .foreign == 0 and .charts == 4'
holds '.conflictShare > 0.93 and .conflictShare < 0.94 and .colour != "rgb(0, 0, 0)"' # 2,880 of 3,072
holds '.cells | index("3,072") and index("left") and any(startswith("<img src=x>&amp;.c:"))'
