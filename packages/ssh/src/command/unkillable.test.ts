import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canServeRoot, openSshPrograms } from '@bowline/lab/services/sshd';
import { describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { ownSshd, warm } from '../testing/clients.ts';

const briefly = { timeout_seconds: 1 };

describeWith(openSshPrograms, 'a command that cannot be killed', () => {
  it.skipIf(!canServeRoot())('is reported as such, under a restricted shell', async () => {
    const web = await warm(await ownSshd({ root: true, shell: '/bin/rbash' }));
    expect(await web.fail('echo so far; sleep 60', briefly)).toMatch(/MAY STILL BE RUNNING.*so far/s);
  });

  it.for([
    { by: 'sshd_config', root: false },
    { by: 'authorized_keys', root: true },
  ])('is not started again if $by forces it', async ({ by, root }, { skip }) => {
    skip(root && !canServeRoot());
    const forced = 'if [ "$SSH_ORIGINAL_COMMAND" != true ]; then echo run >> runs; sleep 60; fi';
    const sshd = await ownSshd({ root, config: by === 'sshd_config' ? [`ForceCommand ${forced}`] : [] });
    const option = by === 'sshd_config' ? '' : `command=${JSON.stringify(forced)} `;
    writeFileSync(sshd.authorizedKeys, option + readFileSync(sshd.authorizedKeys, 'utf8'));
    expect(await (await warm(sshd)).fail('touch asked', briefly)).toContain('MAY STILL BE RUNNING');
    expect(readFileSync(join(sshd.home, 'runs'), 'utf8')).toBe('run\n');
    expect(existsSync(join(sshd.home, 'asked'))).toBe(false);
  });
});
