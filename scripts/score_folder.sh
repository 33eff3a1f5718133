#!/bin/sh
# Trains one model, then writes decisions and risks for every data file in a folder.
# A file that cannot be scored is reported, the rest go on, and the exit status is not 0.
# Further options, such as --scheme S or --ignore NAME, go to `wekabridge train`.
set -eu
usage="usage: score_folder.sh TRAINING_DATA FOLDER OUT [OPTION...]"
training=${1:?$usage} folder=${2:?$usage} out=${3:?$usage}
shift 3

[ -d "$folder" ] || { echo "$folder is not a folder" >&2; exit 2; }
[ ! "$folder" -ef "$out" ] || { echo "OUT must be another folder than $folder" >&2; exit 2; }
mkdir -p -- "$out"
wekabridge train "$training" --model "$out/model.wbm" "$@"

status=0
for file in "$folder"/*.arff "$folder"/*.csv "$folder"/*.dat; do
    [ -f "$file" ] || continue
    wekabridge predict "$out/model.wbm" "$file" --out "$out/${file##*/}.scored.csv" || {
        status=$?
        echo "not scored: $file" >&2
    }
done
exit "$status"
