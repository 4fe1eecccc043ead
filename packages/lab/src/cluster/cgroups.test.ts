import { expect, it } from 'vitest';
import { parseHierarchies } from './cgroups.ts';

it('finds v1 hierarchies, with controllers that are mounted together and named ones', () => {
  const mounts = `tmpfs /sys/fs/cgroup tmpfs rw 0 0
cgroup /sys/fs/cgroup/cpu,cpuacct cgroup rw,nosuid,cpu,cpuacct 0 0
cgroup /sys/fs/cgroup/systemd cgroup rw,xattr,name=systemd 0 0`;
  expect(parseHierarchies('3:rdma:/\n2:cpu,cpuacct:/jobs\n1:name=systemd:/init.scope\n0::/\n', mounts)).toMatchObject([
    { options: 'cpu,cpuacct', current: '/sys/fs/cgroup/cpu,cpuacct/jobs' },
    { options: 'none,name=systemd', current: '/sys/fs/cgroup/systemd/init.scope' },
  ]);
});

it('finds the one v2 hierarchy', () => {
  expect(parseHierarchies('0::/user.slice\n', 'cgroup2 /sys/fs/cgroup cgroup2 rw,nsdelegate 0 0\n')).toEqual([
    { type: 'cgroup2', options: 'rw', mountPoint: '/sys/fs/cgroup', current: '/sys/fs/cgroup/user.slice' },
  ]);
});
