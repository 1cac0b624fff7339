# SPDX-License-Identifier: GPL-2.0-or-later
# Enforcement and lockdown cannot be undone, so this case has a guest to itself.
#: needs openssl config:MODULE_SIG config:SECURITY_LOCKDOWN_LSM
#: kernel all
. "$TESTLIB"

build=(stap -r "$RELEASE" -p4 -e 'probe oneshot { log("ran") }')
run 0 openssl req -new -x509 -newkey rsa:2048 -nodes -subj /CN=tester/ -keyout 'my key' -out cert
cat 'my key' cert >both,pem

run 0 "${build[@]}" -m plain
run 0 "${build[@]}" -m signed --sign-module='my key,cert'
run 0 "${build[@]}" -m bundled --sign-module=both,pem
run 0 modinfo -F signer ./signed.ko ./bundled.ko
is out $'tester\ntester'
run 1 "${build[@]}" -m bad --sign-module=missing,cert
has err "^ERROR: cannot read the key 'missing'"
run 1 "${build[@]}" -m bad --sign-module=cert
has err 'hint: write --sign-module=KEY,CERTIFICATE'
[[ ! -e bad.ko ]] || fail "an unsigned module was left"

# The signature covers the finished module. Its length ends the 12 bytes before the 28 of the mark.
length=$(tail -c 32 signed.ko | od -An -N4 -tu4 --endian=big)
head -c "-$((length + 40))" signed.ko >body
tail -c "$((length + 40))" signed.ko | head -c "$((length))" >signature
run 0 openssl cms -verify -binary -inform DER -in signature -content body -certfile cert -CAfile cert

cat >job <<'TEXT'
mount -t securityfs none /sys/kernel/security
staprun signed.ko >lenient 2>&1
echo integrity >/sys/kernel/security/lockdown
staprun plain.ko 2>locked_plain
staprun signed.ko 2>locked_signed
stap --doctor --sign-module=missing >doctor
echo confidentiality >/sys/kernel/security/lockdown
! staprun signed.ko 2>confidential
TEXT
run 0 spile-guest "$RELEASE" '. ./job'
is lenient ran
has locked_plain '^ERROR: .* it is locked down, .* this one has none$'
has locked_plain "hint: build it with 'stap --sign-module'"
has locked_signed '^ERROR: .* this one was signed with another key'
has locked_signed 'hint: .*mokutil --import'
has doctor '^  FAIL +lockdown +modules must be signed'
has doctor '^ +\$ sudo mokutil --import '
has confidential '^ERROR: .*confidentiality mode'
