#!/usr/bin/env bash
# Reads every format, and resumes a checkpoint, in a program that has set a German locale.
source "$(dirname "$0")/common.sh"
install_debian locales

localedef --inputfile de_DE --charmap UTF-8 "$scratch/de_DE.UTF-8"
export LOCPATH=$scratch
[ "$(LC_ALL=de_DE.UTF-8 locale decimal_point)" = , ] || fail "the locale has no decimal comma"
LC_ALL=de_DE.UTF-8 "$root/dev" test --source-file='*tests/io/*,*/probe.cpp,*/shards.cpp' --test-case-exclude='*truncation*'
echo "locale: a decimal comma in the locale changes nothing"
