#!/bin/sh
# Compares four schemes on every data file in a folder. Run it again to resume.
# Further options, such as --class NAME or --repeats 10, go to `wekabridge compare`.
set -eu
usage="usage: compare_folder.sh FOLDER OUT [OPTION...]"
folder=${1:?$usage} out=${2:?$usage}
shift 2

files=0
for file in "$folder"/*.arff "$folder"/*.csv "$folder"/*.dat; do
    [ -f "$file" ] || continue
    set -- "$@" "$file"
    files=$((files + 1))
done
[ "$files" -gt 0 ] || { echo "there is no .arff, .csv or .dat file in $folder" >&2; exit 2; }

exec wekabridge compare --out "$out" \
    --scheme "BalancedBagging" \
    --scheme "ClusteredSampling" \
    --scheme "MinimumRisk -W Logistic" \
    --scheme "J48" \
    "$@"
