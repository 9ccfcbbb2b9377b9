# Sourced after common.sh, as root. Starts a Slurm of one node, on loopback, with all of its files in $scratch/slurm.
install_debian slurmctld slurmd slurm-client munge

slurm=$scratch/slurm
mkdir "$slurm"
export SLURM_CONF=$slurm/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmUser=root
SlurmctldHost=localhost(127.0.0.1)
# Apart from those of a real Slurm on the same machine.
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
# A requeued job waits for its credential to expire.
AuthInfo=socket=$slurm/munge.socket,cred_expire=5
StateSaveLocation=$slurm/state
SlurmdSpoolDir=$slurm/spool
SlurmctldPidFile=$slurm/slurmctld.pid
SlurmdPidFile=$slurm/slurmd.pid
# These need no cgroups.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
END

PATH=$PATH:/usr/sbin
mungekey --keyfile "$slurm/munge.key"
munged --foreground --force --key-file "$slurm/munge.key" --socket "$slurm/munge.socket" --pid-file "$slurm/munge.pid" \
    --seed-file "$slurm/munge.seed" --log-file "$slurm/munge.log" >"$slurm/munged.out" 2>&1 &
await test -S "$slurm/munge.socket"
slurmctld -D >"$slurm/slurmctld.out" 2>&1 &
slurmd -D -N localhost >"$slurm/slurmd.out" 2>&1 &

node_is_idle() { [ "$(sinfo --noheader --format %t)" = idle ]; }
await node_is_idle
