# SPDX-License-Identifier: GPL-2.0-or-later
# Nothing that another user could write or replace is used for the cache or for work files.
. "$TESTLIB"

((EUID == 0)) || skip "only root can make another user's files"
top=$(mktemp -d -p /tmp)
trap 'rm -rf "$top"' EXIT

# translate CACHE: embeds the tables of a program, which are cached.
translate() {
	run 0 env XDG_CACHE_HOME="$top/$1" stap -r "$RELEASE" -p3 -d "$SAMPLES/app" \
		-e 'probe begin { print_ubacktrace() }'
}

count_entries() {
	find "$top/$1/" -type f -name '[a-z]*' "${@:2}" | wc -l
}

translate own
(($(count_entries own) > 0)) || fail "nothing was cached"
[[ $(stat -c %a "$top/own/spile") == 700 ]] || fail "the cache is open to others"

mkdir -m 777 "$top/open"
mkdir "$top/theirs" "$top/linked" "$top/theirs/lure"
chown 4321 "$top/theirs"
ln -s "$top/theirs/lure" "$top/linked/spile"
for cache in open theirs linked; do
	translate "$cache"
	is err ''
done
(($(count_entries open) + $(count_entries theirs) == 0)) || fail "an unsafe folder was used"

# Entries that are another's, or links, are made again and never written through.
find "$top/own" -type f -name '[a-z]*' ! -name '*.lock' -exec chown 4321 {} +
entry=$(find "$top/own" -type f -user 4321 | head -n 1)
echo precious >"$top/victim"
ln -sf "$top/victim" "$entry"
translate own
(($(count_entries own -user 4321) == 0)) || fail "another user's entry was trusted"
[[ ! -L $entry ]] || fail "a link was trusted"
is "$top/victim" precious

for folder in open theirs own; do
	run 0 env TMPDIR="$top/$folder" stap -r "$RELEASE" -k -p4 -m kept -e 'probe begin { exit() }'
	kept=$(sed -n 's/^Keeping temporary directory "\(.*\)"$/\1/p' err)
	mode=$(stat -c %a "$kept") && rm -r "$kept"
	[[ $mode == 700 ]] || fail "the work folder has mode $mode"
	[[ ${kept%/*} == "$([[ $folder == own ]] && echo "$top/own" || echo /tmp)" ]] ||
		fail "with TMPDIR in '$folder', the work folder was $kept"
done
