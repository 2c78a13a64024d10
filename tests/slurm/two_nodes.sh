#!/usr/bin/env bash
# Renders through scripts/slurm-render.sh on a Slurm of its own, with two nodes on 127.0.0.1, and
# has Slurm kill and requeue one task. As root: two_nodes.sh PATH_OF_RT
set -euo pipefail

# In namespaces of their own, the daemons can be reached by nothing else and end with the test.
if (($$ != 1)); then
    exec unshare --net --pid --fork --kill-child --mount-proc "$0" "$@"
fi
PATH=$PATH:/usr/sbin
ip link set lo up
# Without an address besides 127.0.0.1, getaddrinfo() takes IPv4 to be absent.
ip address add 127.0.0.2/8 dev lo

RT=$(readlink -f "$1")
submit=$(dirname "$(readlink -f "$0")")/../../scripts/slurm-render.sh
scratch=$(mktemp -d)
export RT SLURM_CONF=$scratch/slurm.conf
cd "$scratch"

finish() {
    (($? == 0)) || tail -n 20 ./*.log ./*.shards/*.log
    rm -rf "$scratch"
}
trap finish EXIT

await() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "timed out: $*" && exit 1; }
        sleep 0.1
    done
}

start_slurm() {
    cat >"$SLURM_CONF" <<CONF
ClusterName=rt
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool-%n
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=a NodeAddr=127.0.0.1 NodeHostname=$(hostname -s) Port=7001 CPUs=1
NodeName=b NodeAddr=127.0.0.1 NodeHostname=$(hostname -s) Port=7002 CPUs=1
PartitionName=all Nodes=a,b Default=YES State=UP
CONF
    mkdir state spool-a spool-b
    mungekey --create --keyfile=munge.key
    munged --foreground --force --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
        --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" &>munge.log &
    await test -S munge.socket
    slurmctld -D &>slurmctld.log &
    slurmd -D -N a &>a.log &
    slurmd -D -N b &>b.log &
    await both_nodes_idle
}

both_nodes_idle() { [[ $(sinfo --noheader --states=idle --format=%D 2>/dev/null) == 2 ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_slurm

echo '{"objects": [{"type": "sphere", "center": [0, 0, 0], "radius": 1,
       "material": {"type": "diffuse", "color": [0.8, 0.3, 0.2]}}]}' >"a ball's scene.json"
picture=("a ball's scene.json" --width 128 --height 128 --spp 4096 --backend cpu --threads 1)
output="100% done.exr"
read -r array _ < <("$submit" 4 "$output" "${picture[@]}" --checkpoint-every 0.1)

await test -e "$output.shards/1.checkpoint.exr"
scontrol requeue "${array}_1"
await queue_is_empty

grep "interrupted" "$output.shards/1.log"
grep "resumed" "$output.shards/1.log"
[[ $(squeue --noheader --states=completed --name=rt-shard --format=%N | sort -u | xargs) == "a b" ]]
[[ $(cd "$output.shards" && echo *) == "0.log 1.log 2.log 3.log merge.log" ]]
"$RT" "${picture[@]}" -o single.exr
"$RT" diff "$output" single.exr --max-rmse 1e-7
