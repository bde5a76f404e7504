# Plays the first legal move. PAUSE slows it, so that a run can be stopped half way.
while read -r line; do
    [ -z "$PAUSE" ] || sleep "$PAUSE"
    legal=${line#*\"legal\":\[\"}
    echo "{\"move\": \"${legal%%\"*}\"}"
done
