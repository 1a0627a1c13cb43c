#!/bin/sh
# Make sure that a JDK is present: install Debian's if we may, or else say how to.
javac -version >/dev/null 2>&1 && exit 0

if command -v apt-get >/dev/null 2>&1; then
    as_root=""
    [ "$(id -u)" -eq 0 ] || as_root="sudo -n"
    $as_root apt-get update -qq 2>/dev/null &&
        $as_root apt-get install -y -qq default-jdk-headless &&
        exit 0
fi
echo "No JDK found. Install one with: sudo apt-get install default-jdk-headless" >&2
exit 1
