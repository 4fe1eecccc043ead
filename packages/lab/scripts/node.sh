#!/usr/bin/env bash
# Process 1 of the lab's node, in namespaces of its own: every mount and address below is private to them.
# src/cluster/node.ts starts it in the node's folder, and sets the variables in capitals.
set -euo pipefail
[ $$ = 1 ]

if [ -n "$CGROUP_V1_MOUNTS" ]; then
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while read -r type options path; do
    mkdir -p "$path"
    mount -t "$type" -o "$options" "$type" "$path"
  done <<<"$CGROUP_V1_MOUNTS"
else
  # The kernel refuses to mount cgroup2 straight over itself, and a cgroup with processes cannot hand controllers down.
  mount -t tmpfs tmpfs /sys/fs/cgroup
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  mkdir /sys/fs/cgroup/init
  echo $$ >/sys/fs/cgroup/init/cgroup.procs
  for controller in $(</sys/fs/cgroup/cgroup.controllers); do
    echo "+$controller" >/sys/fs/cgroup/cgroup.subtree_control
  done
fi

# This setting belongs to the network namespace. A Service's traffic is routed from one pod to another.
echo 1 >/proc/sys/net/ipv4/ip_forward
# ICMP redirects would use up the rate limit, and a Service with no endpoints would drop calls instead of refusing them.
echo 0 >/proc/sys/net/ipv4/conf/all/send_redirects
echo 0 >/proc/sys/net/ipv4/conf/default/send_redirects

# The kubelet would otherwise tune the machine's kernel.
mount --bind /proc/sys /proc/sys
mount -o remount,bind,ro /proc/sys
for path in /run /var/log /var/lib /usr/libexec; do mount -t tmpfs tmpfs $path; done
mount --make-rshared /

ip link set lo up
ip addr add 10.200.0.1/32 dev lo # The kubelet rejects a node address in 127/8.
# HTTP probes reach pods over this bridge. With no MAC address of its own it would take that of some pod, and each time
# that changed, calls to Services would hang until the pods' ARP entries had expired.
ip link add lab0 address 02:00:00:00:00:01 type bridge
ip addr add 10.201.0.1/22 dev lab0
ip link set lab0 up
ip route add 10.96.0.0/16 dev lab0 # The cluster IPs, which kube-proxy translates.
ip addr add 10.96.0.10/32 dev lo   # CoreDNS listens here.

"$NODE" "$(dirname "$0")/relay.js" "$API_PORT" api.sock kubelet.sock "$KUBELET_PORT" &
"$NODE" "$(dirname "$0")/egress.js" node &
containerd --config containerd.toml >containerd.log 2>&1 &
LD_LIBRARY_PATH=$NFTABLES_LIBRARIES kube-proxy --config kube-proxy.json >kube-proxy.log 2>&1 &

# One image, made of busybox alone, serves as the workload and as the pods' sandbox.
busybox=$(command -v busybox)
mkdir -p image/root/{bin,tmp,etc}
chmod 1777 image/root/tmp
cp "$busybox" image/root/bin/busybox
for applet in $("$busybox" --list); do [ "$applet" = busybox ] || ln -s busybox "image/root/bin/$applet"; done
tar -C image/root -cf image/layer.tar .
cat >image/config.json <<JSON
{"architecture": "$(dpkg --print-architecture)", "os": "linux",
 "config": {"Env": ["PATH=/bin"], "Cmd": ["sleep", "2147483647"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum image/layer.tar | cut -d' ' -f1)"]}}
JSON
echo '[{"Config": "config.json", "RepoTags": ["localhost/busybox:1", "localhost/pause:1"], "Layers": ["layer.tar"]}]' >image/manifest.json
tar -C image -cf image.tar manifest.json config.json layer.tar
ctr --connect-timeout 60s --namespace k8s.io images import image.tar

coredns -conf Corefile >coredns.log 2>&1 &
kubelet --config kubelet.json --kubeconfig "$KUBECONFIG" --root-dir "$PWD/kubelet" --cert-dir "$PWD/kubelet/pki" \
  --hostname-override localhost --node-ip 10.200.0.1 --housekeeping-interval "${MEASURE_SECONDS}s" &
wait -n
