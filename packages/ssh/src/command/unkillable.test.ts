import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canServeRoot, openSshPrograms } from '@bowline/lab/services/sshd';
import { atTimeLimit, describeWith } from '@bowline/lab/testing';
import { expect, it } from 'vitest';
import { ownSshd, warm } from '../testing/clients.ts';

describeWith(openSshPrograms, 'a command that cannot be killed', () => {
  it.skipIf(!canServeRoot())('is reported as such, under a restricted shell', async () => {
    const web = await warm(await ownSshd({ root: true, shell: '/bin/rbash' }));
    // OpenSSH 10 passes on root's signal too, so the command leaves the process group that would get it.
    const text = await atTimeLimit(
      (timeout_seconds) => web.fail('setsid sh -c "echo so far; sleep 60"; true', { timeout_seconds }),
      /so far/,
    );
    expect(text).toMatch(/MAY STILL BE RUNNING.*so far/s);
  });

  it.for([
    { by: 'sshd_config', root: false },
    { by: 'authorized_keys', root: true },
  ])('is not started again if $by forces it', async ({ by, root }, { skip }) => {
    skip(root && !canServeRoot());
    const forced =
      'if [ "$SSH_ORIGINAL_COMMAND" != true ]; then echo $SSH_ORIGINAL_COMMAND >> runs; echo begun; sleep 60; fi';
    const sshd = await ownSshd({ root, config: by === 'sshd_config' ? [`ForceCommand ${forced}`] : [] });
    const option = by === 'sshd_config' ? '' : `command=${JSON.stringify(forced)} `;
    writeFileSync(sshd.authorizedKeys, option + readFileSync(sshd.authorizedKeys, 'utf8'));
    const web = await warm(sshd);
    const text = await atTimeLimit(
      (timeout_seconds) => web.fail(`touch asked ${timeout_seconds}`, { timeout_seconds }),
      /begun/,
    );
    expect(text).toContain('MAY STILL BE RUNNING');
    // No line twice, and none from a second session that was meant to kill the first.
    expect(readFileSync(join(sshd.home, 'runs'), 'utf8')).toMatch(/^(?:(touch asked \d+\n)(?![^]*\1))+$/);
    expect(existsSync(join(sshd.home, 'asked'))).toBe(false);
  });
});
