#!/usr/bin/env bash
# Process 1 of a lab machine, in mount, process and host name namespaces of its own. Its root is in memory, with this
# machine's /usr and /etc beneath an overlay, so nothing that is done in it, even as root, changes a real file.
# src/services/machine.ts starts it in the machine's folder, and sets the variables in capitals.
set -euo pipefail
[ $$ = 1 ]

mkdir -p root layers
mount -t tmpfs -o size=1g,mode=755 rootfs root
mount -t tmpfs -o mode=755 layers layers
for name in usr etc; do
  mkdir -p "root/$name" "layers/$name" "layers/$name-work"
  mount -t overlay -o "lowerdir=/$name,upperdir=layers/$name,workdir=layers/$name-work" overlay "root/$name"
done
for name in bin sbin lib lib64; do ln -s "usr/$name" "root/$name"; done
mkdir -p root/{dev/pts,proc,sys,root,srv,data,old,run/sshd,var/log,var/lib,var/tmp,tmp,home/ops,busybox}
chmod 1777 root/tmp root/var/tmp
mount -t tmpfs -o "size=$DATA_SIZE,nr_inodes=$DATA_INODES,mode=1777" data root/data

for name in null zero full random urandom tty; do
  touch "root/dev/$name"
  mount --bind "/dev/$name" "root/dev/$name"
done
mount -t devpts -o newinstance,ptmxmode=666,gid=5 devpts root/dev/pts
ln -s pts/ptmx root/dev/ptmx
ln -s /proc/self/fd root/dev/fd
ln -s fd/0 root/dev/stdin
ln -s fd/1 root/dev/stdout
ln -s fd/2 root/dev/stderr
mount -t proc proc root/proc
# The kernel's settings are the real machine's.
mount --bind -o ro root/proc/sys root/proc/sys
mount -t sysfs -o ro sysfs root/sys

for tree in "$OPENSSH" "$SUDO"; do
  for name in bin sbin lib libexec; do
    [ ! -d "$tree/usr/$name" ] || cp -r --remove-destination "$tree/usr/$name" root/usr/
  done
done
# Debian 12 has tcsh in /bin.
[ ! -d "$OPENSSH/bin" ] || cp -r --remove-destination "$OPENSSH/bin" root/usr/
chmod 4755 root/usr/bin/sudo
# For a PATH that has sudo and BusyBox alone.
mkdir -p root/usr/local/sudo
ln -s /usr/bin/sudo root/usr/local/sudo/sudo
cp "$BUSYBOX" root/busybox/busybox
for applet in $("$BUSYBOX" --list); do [ "$applet" = busybox ] || ln -s busybox "root/busybox/$applet"; done
# The real machine's own keys, accounts and rules stay out of sight.
rm -rf root/etc/{ssh,sudoers,sudoers.d,sudo.conf,gshadow,gshadow-,shadow-,ssl/private}
cp -r --remove-destination etc root/
chown "$OPS_ID:$OPS_ID" root/home/ops

hostname "$NAME"
cd root
pivot_root . old
umount -l /old
rmdir /old
# This shell stays process 1, and so reaps the orphans.
/usr/sbin/sshd -D -e &
wait
