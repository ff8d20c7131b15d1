#!/bin/sh
# Plays the world as text, and checks what a student would read. usage: test.sh TOOL WORLD PLUGINS
set -eu

play() { printf '%s\n' "$@" | LC_ALL=C.UTF-8 LANGUAGE=C "$tool" try "$world" --plugins "$plugins"; }
expect() { echo "$output" | grep -qF "$1" || { echo "Expected: $1"; exit 1; }; }

tool=$1 world=$2 plugins=$3
ball=$(play look | sed -n 's/^ *\(#[0-9]*\) Ball.*/\1/p')
output=$(play "click $ball" 'choose 1' "get $ball colour" "click $ball" 'choose 2' book)
echo "$output"

expect 'colour = {0.1, 0.4, 0.9}'
expect 'Clicks on the ball: 2'
# A line that begins with "!" is a problem with an object.
! echo "$output" | grep -q '^!'
