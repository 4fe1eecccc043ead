import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { META, stateDirectory, writeStateFile } from '@bowline/kit';
import { connectInProcess } from '@bowline/kit/testing';
import { alertmanagerRoot, startAlertmanager } from '@bowline/lab/services/alertmanager';
import { prometheusRoot, startPrometheus } from '@bowline/lab/services/prometheus';
import { describeWith, eventually } from '@bowline/lab/testing';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { server } from '../server.ts';
import { open } from '../testing/open.ts';

const ODD = 'a "b", c=\\d ü\n\t.';
const rules = [
  {
    alert: 'DiskFull',
    expr: 'label_replace(vector(97), "instance", "db1", "", "") or label_replace(vector(93), "instance", "db2", "", "")',
    labels: { severity: 'critical' },
    annotations: { summary: 'The disk is nearly full.', runbook_url: 'https://wiki.example/disk' },
  },
  { alert: 'Slow', expr: 'vector(2)', labels: { severity: 'warning' } },
  { alert: 'Echo', expr: 'vector(1)', labels: { severity: 'info' } },
  { alert: 'Soon', expr: 'vector(1)', for: '1h' },
  { alert: 'Broken', expr: 'label_replace(ALERTS{alertname="DiskFull"}, "instance", "x", "", "")' },
];
const inhibit_rules = [{ source_matchers: ['alertname="DiskFull"'], target_matchers: ['alertname="Echo"'] }];

describeWith(
  () => Promise.all([prometheusRoot(), alertmanagerRoot()]),
  'a real Alertmanager and Prometheus',
  () => {
    let alertmanager, prometheus, both;
    const silences = async () => (await fetch(`${alertmanager.url}/api/v2/silences`)).json();
    const inForce = async () => (await silences()).filter(({ status }) => status.state !== 'expired');
    const args = { matchers: 'alertname=DiskFull, instance=~"db1|db9"', duration: '2h', comment: 'Resizing.' };
    const yes = { approve: () => true };

    beforeAll(async () => {
      alertmanager = await startAlertmanager({ routePrefix: '/am', config: { inhibit_rules } });
      const externalLabels = { cluster: 'prod' };
      prometheus = await startPrometheus({
        rules,
        alertmanager: alertmanager.url,
        externalLabels,
        scrapesItself: true,
      });
      both = { prometheus: prometheus.url, alertmanager: alertmanager.url, allow_writes: true };
      await eventually(async () => {
        const alerts = await (await fetch(`${alertmanager.url}/api/v2/alerts?inhibited=false`)).json();
        return String(alerts.map(({ labels }) => labels.alertname).sort()) === 'DiskFull,DiskFull,Slow';
      });
    });
    afterAll(() => Promise.all([prometheus?.stop(), alertmanager?.stop()]));

    it('lists what fires, worst first, and counts the others apart', async () => {
      const text = await (await open(both)).text('alerts_list');
      expect(text).toMatch(/^3 alerts firing.\nInhibited by other alerts: 1 \(Echo\).\nPending, .*: 1 \(Soon\).\n/);
      expect(text).toMatch(/1 rule cannot be evaluated, and so cannot fire: Broken/);
      expect(text).toMatch(/\[critical\] DiskFull ×2, since .*\[warning\] Slow, since .*vector\(2\).*value 2$/s);
      for (const part of ['runbook: https://wiki.example/disk', 'labels: cluster=prod', '- instance=db2, value 93'])
        expect(text).toContain(part);
    });

    it('works from either alone, and says what it could not check', async () => {
      const list = async (section) => (await open(section)).text('alerts_list');
      expect(await list({ prometheus: prometheus.url })).toMatch(/^4 alerts.*silences were not checked.*value 97/s);
      expect(await list({ alertmanager: alertmanager.url })).toMatch(/^3 alerts.*expression: vector\(2\)/s);
      expect(await list({ ...both, alertmanager: prometheus.url })).toMatch(
        /^4 alerts.*Alertmanager could not be read/s,
      );
    });

    it.each([
      ['nearly FULL', 2],
      ['instance=db2', 1],
      ['{severity=~"warn.*|critical", instance!="db1"}', 2],
      [['alertname=DiskFull', 'instance=db2'], 1],
      [{ alertname: 'DiskFull' }, 2],
      [[{ name: 'instance', value: 'db.*', isRegex: true, isEqual: false }], 1],
      ['zebra', 0],
    ])('filters by %s', async (filter, count) => {
      expect(await (await open(both)).text('alerts_list', { filter })).toContain(`the filter keeps ${count}.`);
    });

    it('says that no alert has a misspelt label', async () => {
      expect(await (await open(both)).text('alerts_list', { filter: 'instnce=db1' })).toContain('mean "instance"?');
    });

    it('finds a scraped metric by its help, with its type', async () => {
      const client = await open(both);
      await eventually(async () => {
        expect(await client.text('metrics_find', { text: 'resident memory size' })).toMatch(
          /first:\nprocess_resident_memory_bytes \(gauge\)\n {2}Resident memory.*\n {2}labels: instance, job/,
        );
      });
    });

    it('silences after a question that lists the alerts, and a later process takes that back', async () => {
      const questions = [];
      const approve = (question) => questions.push(question) > 0;
      const { content, _meta } = await (
        await open(both, { approve })
      ).mcp.callTool({ name: 'alerts_silence', arguments: args });
      expect(questions[0]).toMatch(/for 2h, until .*It matches 1 alert now:\n {2}DiskFull cluster=prod instance=db1 /s);
      expect(content[0].text).toContain(_meta[META.change]);
      const [{ startsAt, endsAt }] = await inForce();
      expect(Math.round((Date.parse(endsAt) - Date.parse(startsAt)) / 600_000)).toBe(12);

      const later = await open(both, { approve });
      expect(await later.text('alerts_list')).toMatch(/^2 alerts firing.\nSilenced: 1 \(DiskFull\)/);
      expect(await later.text('alerts_unsilence')).toMatch(
        /^Ended the silence alertname="DiskFull", instance=~"db1\|db9"/,
      );
      expect(questions[1]).toContain('instance=db1 severity=critical (silenced)');
      expect(await later.text('alerts_list')).toMatch(/^3 alerts firing/);
      expect(await later.error('alerts_unsilence', { change: _meta[META.change] })).toContain('undone already');
      expect(await later.error('alerts_unsilence')).toContain('No silence');
    });

    it.each([
      [{ matchers: '' }, 'every alert'],
      [{ matchers: 'alertname=~".+"' }, 'every alert'],
      [{ matchers: 'alertname=~"Disk|.*", severity!=none' }, 'every alert'],
      [{ matchers: 'alertname=~"(Disk)?[A-Z].*"' }, 'every alert'],
      [{ matchers: 'alertname=~".*er.*|.*in.*"' }, 'every alert'],
      [{ matchers: 'severity=~"critical|warning|info"' }, 'every alert'],
      [{ matchers: [{ name: 'alertname', value: 'Slow', operator: '!=' }] }, 'cannot be read'],
      [{ matchers: 'nothing=""' }, 'every alert'],
      [{ matchers: 'alertname=Disk Full' }, 'cannot be read at: Full'],
      [{ matchers: 'alertname=Slow, a=~"("' }, 'HTTP 400'],
      [{ duration: 'forever' }, 'always has an end'],
      [{ duration: '0s' }, 'always has an end'],
      [{ duration: '30d' }, 'at most 7d'],
    ])('makes no silence of %j', async (changes, reason) => {
      expect(await (await open(both, yes)).error('alerts_silence', { ...args, ...changes })).toContain(reason);
      expect(await inForce()).toEqual([]);
    });

    it('makes no silence without a yes, or where there is no grant', async () => {
      expect(await (await open(both, { approve: () => false })).error('alerts_silence', args)).toContain('Refused');
      const reader = await open({ ...both, allow_writes: false }, yes);
      expect(await reader.error('alerts_silence', args)).toContain('switched off');
      expect(await inForce()).toEqual([]);
    });

    it('keeps odd text as text, and asks again if other alerts match than were shown', async () => {
      const client = await connectInProcess(server, both, { confirm: 'host' });
      onTestFinished(() => client.close());
      const odd = { ...args, matchers: [`path=${JSON.stringify(ODD)}`] };
      await alertmanager.post([{ labels: { alertname: 'One', path: ODD } }]);
      const { text, id } = await client.preview('alerts_silence', odd);
      expect(text).toMatch(/It matches 1 alert now.*! It names no alert/s);
      await alertmanager.post([{ labels: { alertname: 'Two', path: ODD } }]);
      expect(await client.error('alerts_silence', odd, { meta: { [META.previewId]: id } })).toContain('have changed');
      await client.text('alerts_silence', odd);
      expect(await inForce()).toMatchObject([{ matchers: [{ name: 'path', value: ODD, isRegex: false }] }]);
      await client.text('alerts_unsilence');
    });

    it('ends a silence whose author somebody has edited', async () => {
      const client = await open(both, yes);
      await client.text('alerts_silence', args);
      const [made] = await inForce();
      await fetch(`${alertmanager.url}/api/v2/silences`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ ...made, createdBy: 'lead' }),
      });
      expect(await inForce()).toMatchObject([{ createdBy: 'lead' }]);
      await client.text('alerts_unsilence');
      expect(await inForce()).toEqual([]);
    });

    it('refuses a label that every alert has, unless the alerts are named', async () => {
      const own = await startAlertmanager();
      onTestFinished(own.stop);
      await own.post(['Aa', 'Bb', 'Cc', 'Dd', 'Ee'].map((alertname) => ({ labels: { alertname, cluster: 'prod' } })));
      const client = await open({ alertmanager: own.url, allow_writes: true }, yes);
      expect(await client.error('alerts_silence', { ...args, matchers: 'cluster=prod' })).toContain('all 5');
      expect(await client.text('alerts_silence', { ...args, matchers: 'alertname=~"Aa|Bb|Cc|Dd|Ee"' })).toContain(
        '5 alerts',
      );
    });

    it('takes back a silence of format 1, and only in its own Alertmanager', async () => {
      const sample = JSON.parse(readFileSync(new URL('../silences/samples/format-1.json', import.meta.url), 'utf8'));
      const path = join(stateDirectory(process.env), 'monitoring/silences', `${sample.id}.json`);
      const client = await open(both, yes);
      const undo = async (record) => {
        await writeStateFile(path, JSON.stringify(record));
        return (await client.call('alerts_unsilence', { change: sample.id })).text;
      };
      await fetch(`${alertmanager.url}/api/v2/silences`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({
          matchers: [{ name: 'alertname', value: 'Old', isRegex: false }],
          startsAt: new Date(),
          endsAt: new Date(Date.now() + 3_600_000),
          createdBy: `bowline (change ${sample.id})`,
          comment: 'Old.',
        }),
      });
      expect(await undo(sample)).toContain('was made in https://alerts.example.com');
      expect(await undo({ ...sample, version: 2 })).toContain('a later release');
      expect(await undo({ ...sample, alertmanager: alertmanager.url })).toContain('Ended the silence alertname="Old"');
    });

    it('fits a storm of alerts, with the worst first and no secret', async () => {
      const storm = Array.from({ length: 600 }, (_, index) => ({
        labels: { alertname: `Storm${index % 200}`, severity: index === 577 ? 'page' : 'info', pod: `web-${index}` },
        annotations: { summary: 'Cannot reach postgres://shop:Xk29fjq0Lm@db/shop' },
      }));
      await alertmanager.post(storm);
      const client = await open(both);
      const text = await client.text('alerts_list', { filter: 'storm' });
      expect(text).toMatch(
        /\n\n\[page\] Storm177, .*postgres:\/\/shop:\[bowline:redacted\].*more groups. Narrow with filter.\]$/s,
      );
      expect(text).not.toContain('bytes left out');
      expect(await client.text('alerts_list', { filter: 'Xk29' })).toContain('the filter keeps 0.');
    });
  },
);
