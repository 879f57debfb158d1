#!/bin/bash
# Usage: run.sh MOVENEXT-CC CXX CLANGXX SOURCE PROGRAM [FLAG...]
set -eux
launcher=$1 cxx=$2 clangxx=$3 source=$4 program=$5
shift 5
"$clangxx" -w "$@" -std=c++20 "$source" -o "$program" -pthread
"$program"
"$launcher" --no-runtime --verify "$cxx" -std=c++17 -Wall -Werror "$@" "$source" -o "$program" -pthread
"$program"
"$launcher" --no-runtime --optimize "$clangxx" -std=c++17 "$@" "$source" -o "$program" -pthread
"$program"
