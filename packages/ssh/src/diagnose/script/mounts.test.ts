import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { MOUNT_FUNCTIONS } from './mounts.ts';

/** Written, in the format of proc_pid_mountinfo(5): a Kubernetes node with snaps and a CD. Mount 38 hides 36, 37 and 40. */
const MOUNTINFO = `25 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw,errors=remount-ro
26 25 0:22 / /proc rw,nosuid shared:12 - proc proc rw
27 25 7:0 / /snap/core22/1122 ro,nodev shared:60 - squashfs /dev/loop0 ro,errors=continue
28 25 7:1 / /var/lib/snapd/snap/lxd/1 ro,nodev - squashfs /dev/loop1 ro
29 25 11:0 / /media/cdrom ro,relatime - iso9660 /dev/sr0 ro,nojoliet
30 25 0:40 / /run/containerd/io.containerd.runtime.v2.task/k8s.io/a1/rootfs rw - overlay overlay rw,lowerdir=/a
31 25 0:41 / /var/lib/kubelet/pods/b2/volumes/kubernetes.io~projected/token rw - tmpfs tmpfs rw,size=4k
32 25 8:1 /etc/app /var/lib/kubelet/pods/b2/volume-subpaths/c/app/0 ro shared:1 - ext4 /dev/sda1 rw
33 25 0:42 / /home rw shared:2 master:3 - autofs systemd-1 rw,fd=5
34 33 0:43 / /home rw - cifs //files/home rw,password=hunter2
35 25 8:16 / /data rw - ext4 /dev/sdb rw,errors=remount-ro,emergency_ro
36 25 8:32 / /srv/old rw - ext4 /dev/sdc rw
37 36 8:48 / /srv/old/cache rw - ext4 /dev/sdd rw
38 25 8:64 / /srv rw - xfs /dev/sde rw
39 38 8:80 / /srv/new rw - xfs /dev/sdf rw
40 25 8:80 / /srv/new rw - xfs /dev/sdf rw`;

test('lists each file system that holds data once, and no image, container, hidden mount or option', () => {
  const script = `${MOUNT_FUNCTIONS}\nmount_table() { echo '${MOUNTINFO}'; }\nlist_mounts`;
  const listed = execFileSync('sh', { input: script, encoding: 'utf8' }).trim().split('\n');
  expect(listed).toEqual([
    expect.stringMatching(/^mount 25 rw rw \w+ ext4 8:1 \/$/),
    expect.stringMatching(/^mount 34 rw rw \w+ cifs 0:43 \/home$/),
    expect.stringMatching(/^mount 35 rw failed \w+ ext4 8:16 \/data$/),
    expect.stringMatching(/^mount 38 rw rw \w+ xfs 8:64 \/srv$/),
    expect.stringMatching(/^mount 39 rw rw \w+ xfs 8:80 \/srv\/new$/),
  ]);
});
