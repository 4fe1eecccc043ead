import { describe, expect, it } from 'vitest';
import { ownFolder } from './testing/clients.ts';
import { doctorOf } from './testing/doctor.ts';

describe('doctor', () => {
  const web = { name: 'web', addr: 'web.example.com', user: 'ops', password_env: 'LOGIN' };
  const env = { LOGIN: 'made up' };

  it('marks a host that allows old algorithms, and one that is reached through it', async () => {
    const hosts = [web, { ...web, name: 'old', legacy_algorithms: true }, { ...web, name: 'inner', jump: 'old' }];
    expect((await doctorOf({ hosts }, env)).split('\n').slice(0, 3)).toEqual([
      'ok    web → ops@web.example.com',
      'warn  old → ops@web.example.com (OLD ALGORITHMS ALLOWED)',
      'warn  inner → ops@web.example.com via ops@web.example.com (OLD ALGORITHMS ALLOWED)',
    ]);
  });

  it('names a sudo password that is not set', async () => {
    const section = { hosts: [{ ...web, sudo_password_env: 'SUDO' }] };
    expect(await doctorOf(section, env)).toMatch(/^warn .*\n.*SUDO, named by sudo_password_env, is not set/);
    expect(await doctorOf(section, { ...env, SUDO: 'made up too' })).toMatch(/^ok /);
  });

  it.each([
    [false, /^ok +allow_reads is off/m],
    [true, /^ok +allow_reads \(true\).* unasked on web, db$/m],
    [['w*'], /^ok +allow_reads \(w\*\).* unasked on web$/m],
    [['x*'], /^warn +allow_reads \(x\*\) covers no listed host/m],
  ])('shows allow_reads %j', async (allow_reads, line) => {
    expect(await doctorOf({ allow_reads, hosts: [web, { ...web, name: 'db' }] }, env)).toMatch(line);
  });

  it('shows copy_paths, and names one that is missing', async () => {
    const folder = ownFolder();
    expect(await doctorOf({ copy_paths: [folder] })).toContain(`ok    copy_paths: ssh_copy may use ${folder}`);
    expect(await doctorOf({ copy_paths: [`${folder}/gone`] })).toMatch(/^warn +copy_paths.*\n.*no folder at .*gone/m);
  });
});
