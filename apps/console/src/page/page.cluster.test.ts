// The page in real Chromium, at a phone's size, against the built `bowline console` on the lab's cluster.
import { readFile } from 'node:fs/promises';
import { connectHttp } from '@bowline/kit/testing';
import { openTab } from '@bowline/lab/services/browser-tab';
import { chromiumRoot, startChromium } from '@bowline/lab/services/chromium';
import { startConsole } from '@bowline/lab/services/console';
import { startRelay } from '@bowline/lab/services/relay';
import { apply, atFileEnd, busybox, describeNode, describeWith, eventually, freePort } from '@bowline/lab/testing';
import { freshNamespace, kubectl, lab, live, startAlertingShop } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';

const ROLES = { lead: 'approver', deputy: 'approver', guest: 'viewer', opencode: 'caller' };
const tokenOf = (name) => `${name}-token-0123456789abcdefghijklmnopqrstuv`;
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

let browser;
let shop;
let bowline;
let host;
/** A namespace beside the shop's. */
let office;

async function started(starting) {
  const service = await starting;
  atFileEnd(service.stop);
  return service;
}

/** Makes the office, and rolls out a mailer there that stays Ready and logs errors with markup in them. */
async function startOffice() {
  office = await freshNamespace('office');
  const script = `while sleep 1; do [ $MODE = fast ] || echo "ERROR unknown mode $MODE ${MARKUP}"; done`;
  for (const mode of ['fast', 'turbo']) {
    const labels = { app: 'mailer' };
    const template = { metadata: { labels }, spec: busybox(script, { env: [{ name: 'MODE', value: mode }] }) };
    const spec = { selector: { matchLabels: labels }, template };
    await apply({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'mailer' }, spec }, office);
    await kubectl(['rollout', 'status', '-n', office, 'deploy/mailer']);
  }
  await eventually(async () => /(?:ERROR[^]*){3}/.test(await kubectl(['logs', '-n', office, '-l', 'app=mailer'])));
}

async function startAll() {
  const port = await freePort();
  const webhook = { url: `http://127.0.0.1:${port}/alerts`, token: tokenOf('alerts') };
  [{ browser }, shop] = await Promise.all([
    started(startChromium()),
    started(startAlertingShop(lab, webhook)),
    startOffice(),
  ]);
  const users = Object.entries(ROLES).map(([name, role]) => ({ name, role, token_env: `TOKEN_${name}` }));
  const config = {
    k8s: {
      enabled: true,
      kubeconfig: lab.kubeconfig,
      namespace: shop.namespace,
      allow_writes: true,
      history: { namespaces: [shop.namespace, office] },
      prometheus: { url: shop.prometheus.url },
    },

    team: { users, second_approver: ['*'] },
    console: { alerts_token_env: 'TOKEN_alerts' },
  };
  const env = Object.fromEntries([...Object.keys(ROLES), 'alerts'].map((name) => [`TOKEN_${name}`, tokenOf(name)]));
  bowline = await started(startConsole({ config, env, port }));
  // Old values are known only once the watch has read them.
  for (const namespace of [shop.namespace, office]) {
    await eventually(
      async () => (await api(`/api/changes?namespace=${namespace}`)).timeline?.remembers_since !== undefined,
    );
  }
  host = await connectHttp(`${bowline.url}/mcp`, { token: tokenOf('opencode') });
  atFileEnd(() => host.close());
}

/** A tab at a path, signed in by token. */
async function signedIn(name, path, origin = bowline.url) {
  const tab = await openTab(browser, { origins: [origin] });
  onTestFinished(tab.close);
  const { page } = tab;
  await page.goto(origin + path);
  await page.getByLabel('Your token').fill(tokenOf(name));
  await page.keyboard.press('Enter');
  await page.getByText('Live', { exact: true }).waitFor({ state: 'attached' });
  return {
    ...tab,
    button: (label) => page.getByRole('button', { name: label, exact: true }),
    section: (title) => page.getByRole('region', { name: title, exact: true }),
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
  };
}

async function api(path) {
  const reply = await fetch(bowline.url + path, { headers: { authorization: `Bearer ${tokenOf('guest')}` } });
  return reply.json();
}

async function pathOfQuestionOn(name) {
  const { id } = (await api('/api/questions')).find((question) => question.arguments.name === name);
  return `/questions/${id}`;
}

/** A host with no elicitation asks to set a new ConfigMap's `level` from 1 to 2. */
async function hostAsks(name) {
  await apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { level: '1' } }, office);
  const patch = { data: { level: '2' } };
  await host.call('k8s_apply', { action: 'patch', kind: 'configmap', name, namespace: office, patch });
  return { path: await pathOfQuestionOn(name), level: async () => (await live('ConfigMap', name, office)).data.level };
}

function tests() {
  beforeAll(startAll);

  it('shows the cause of a real alert with the old value, fixes it on one yes, and closes', async () => {
    const { page, audit, button, section, sees } = await signedIn('lead', `/?namespace=${shop.namespace}`);
    await sees('No open incidents');
    await sees('No problems found');
    expect(await audit('now-calm')).toEqual([]);

    await shop.breakIt();
    await section('Waiting for a yes').getByRole('link').waitFor();
    await section('Incidents').getByText('Waiting for a yes').waitFor();
    await shop.stage.requireAllReady();
    expect(await section('Findings').innerText()).not.toContain('No problems found');
    expect(await audit('now')).toEqual([]);

    await section('Incidents').getByRole('link').tap();
    await button('Approve').waitFor();
    expect(await section('Cause').innerText()).toMatch(/ConfigMap pricing[^]*\n- .*currency.*EUR\n\+ .*currency.*euro/);
    expect(await section('Fix').innerText()).toMatch(/\n- .*currency: euro\n\+ .*currency: EUR[^]*can be undone/);
    const path = await section('From symptom to cause').innerText();
    expect(path).toMatch(/CheckoutsFailing[^]*storefront[^]*checkout[^]*ConfigMap pricing/);
    await section('Log patterns').getByText('unknown currency "euro"').first().waitFor();
    await section('Metrics').getByText('ConfigMap pricing edited').first().waitFor();
    await section('Metrics').locator('canvas').first().waitFor();
    expect(await audit('incident')).toEqual([]);
    expect((await live('ConfigMap', 'pricing', shop.namespace)).data.currency).toBe('euro');

    await button('Approve').tap();
    await sees('Approved by lead');
    await section('Alerts').getByText('Resolved', { exact: true }).waitFor();
    await section('Fix').getByText('Fixed.', { exact: true }).waitFor();
    await page.getByText('Closed', { exact: true }).waitFor();
    expect((await live('ConfigMap', 'pricing', shop.namespace)).data.currency).toBe('EUR');
    expect(await audit('incident-closed')).toEqual([]);

    const downloading = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download the write-up' }).tap();
    expect(await readFile(await (await downloading).path(), 'utf8')).toMatch(/pricing[^]*lead/);

    // Undo is a question like any other. It is refused here, so that the shop stays healthy.
    await button('Undo…').tap();
    await section('Fix').getByText('+ data.currency: euro').waitFor();
    await button('Refuse').tap();
    await sees('Refused by lead');
  });

  it('keeps markup as text, takes a no with its reason, and never lets one tap approve a new diff', async () => {
    await shop.alertmanager.post([
      {
        labels: { alertname: 'MailUndelivered', namespace: office, deployment: 'mailer', severity: 'critical' },
        annotations: { summary: `No mail ${MARKUP} \u202egnp.exe`, runbook_url: 'javascript:alert(1)' },
      },
    ]);
    const { id } = await eventually(async () => {
      return (await api('/api/incidents')).find(({ scope }) => scope.namespace === office) ?? false;
    });

    const { page, audit, button, section, sees } = await signedIn('lead', `/incidents/${id}`);
    await button('Approve').waitFor();
    await section('Log patterns').getByText(`unknown mode turbo ${MARKUP}`).first().waitFor();
    expect(await section('Alerts').innerText()).toContain(`No mail ${MARKUP} \\u{202e}gnp.exe`);
    expect(await page.locator('img, b, a[href^="javascript"]').count()).toBe(0);
    expect(await audit('incident-markup')).toEqual([]);

    await page.getByLabel('Reason').fill('The release is being mended');
    await button('Refuse').tap();
    await section('Fix').getByText('The release is being mended').waitFor();
    await sees('Refused by lead');
    expect(await audit('incident-refused')).toEqual([]);

    // Whoever asks again cannot also say yes, so another does.
    const deputy = await signedIn('deputy', `/incidents/${id}`);
    await deputy.button('Ask for this fix…').first().tap();
    await button('Approve').waitFor();
    await kubectl(['set', 'env', '-n', office, 'deploy/mailer', 'MODE=warp']);
    // The quickest of fingers: it taps each new Approve button at the very moment that it appears.
    await page.evaluate(() => {
      const approveButtons = () =>
        [...document.querySelectorAll('button')].filter((one) => one.innerText === 'Approve');
      const seen = new Set(approveButtons());
      window.hastyTaps = 0;
      new MutationObserver(() => {
        for (const fresh of approveButtons().filter((one) => !seen.has(one))) {
          seen.add(fresh);
          fresh.click();
          window.hastyTaps++;
        }
      }).observe(document.body, { subtree: true, childList: true });
    });
    const answers = [];
    page.on('request', (request) => request.method() === 'POST' && answers.push(request.url()));
    await button('Approve').tap();
    await sees('This is a new question.');
    await button('Approve').tap({ trial: true });
    expect(await page.evaluate('hastyTaps')).toBeGreaterThan(0);
    expect(answers).toHaveLength(1);
    expect(await section('Fix').innerText()).toMatch(/\n- .*MODE.*warp\n\+ .*MODE.*fast/);
    expect(JSON.stringify((await live('Deployment', 'mailer', office)).spec)).toContain('warp');
    expect(await audit('incident-stale')).toEqual([]);

    await page.goto(`${bowline.url}/?namespace=${office}`);
    await section('Findings').getByText('Deployment mailer', { exact: true }).waitFor();
    expect(await audit('now-findings')).toEqual([]);
  });

  it('answers a host by keyboard alone, and undoes that from Changes with a second approver', async () => {
    const { path, level } = await hostAsks('by-keyboard');
    const lead = await signedIn('lead', `/?namespace=${office}`);
    const { page } = lead;
    async function tabToAndEnter(target) {
      await target.waitFor();
      const hasFocus = () => target.evaluate((element) => element === document.activeElement);
      for (let presses = 0; presses < 60 && !(await hasFocus()); presses++) await page.keyboard.press('Tab');
      expect(await hasFocus()).toBe(true);
      await eventually(() => target.isEnabled());
      await page.keyboard.press('Enter');
    }
    await tabToAndEnter(page.locator(`a[href="${path}"]`));
    await lead.sees('A question from opencode');
    expect(await page.evaluate('document.activeElement.tagName')).toBe('MAIN');
    expect(await lead.audit('question')).toEqual([]);
    await tabToAndEnter(lead.button('Approve'));
    await lead.button('Undo…').waitFor();
    expect(await level()).toBe('2');
    expect(await lead.audit('question-done')).toEqual([]);

    await tabToAndEnter(page.getByRole('link', { name: 'Changes', exact: true }));
    await page.getByLabel('Namespace').fill(office);
    await page.keyboard.press('Enter');
    expect(page.url()).toContain(`/changes?namespace=${office}`);
    const change = page.getByRole('listitem').filter({ hasText: 'ConfigMap by-keyboard' });
    await change.getByRole('button', { name: 'Undo…' }).waitFor();
    expect(await lead.audit('changes')).toEqual([]);
    await tabToAndEnter(change.getByRole('button', { name: 'Undo…' }));
    await lead.sees('it needs a second person’s yes');
    expect(await lead.button('Approve').count()).toBe(0);
    expect(await lead.audit('question-second-approver')).toEqual([]);

    const deputy = await signedIn('deputy', new URL(page.url()).pathname);
    await deputy.button('Approve').tap();
    await lead.page.getByText('Done', { exact: true }).waitFor();
    await lead.sees('Approved by deputy');
    expect(await level()).toBe('1');
  });

  it('puts back what kubectl deleted, from Changes', async () => {
    const data = { motto: 'Hold fast' };
    await apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'banner' }, data }, office);
    await kubectl(['delete', 'configmap', 'banner', '-n', office]);
    const lead = await signedIn('lead', `/changes?namespace=${office}`);
    const deletion = lead.page.getByRole('listitem').filter({ hasText: 'ConfigMap banner deleted' });
    await deletion.getByRole('button', { name: 'Put this back…' }).tap();
    await lead.sees('A question from lead');
    const deputy = await signedIn('deputy', new URL(lead.page.url()).pathname);
    await deputy.button('Approve').tap();
    await deputy.page.getByText('Done', { exact: true }).waitFor();
    expect((await live('ConfigMap', 'banner', office)).data).toEqual(data);
  });

  it('shows a viewer the diff and why they cannot answer, and then who did', async () => {
    await host.call('k8s_apply', { action: 'scale', kind: 'deployment', name: 'checkout', replicas: 0 });
    const path = await pathOfQuestionOn('checkout');
    const { page, audit, sees } = await signedIn('guest', path);
    await sees('Only an approver can answer a question, and you are a viewer.');
    await sees('+ spec.replicas: 0');
    await sees(`! Service ${shop.namespace}/checkout will have no pod`);
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    expect(await audit('question-viewer')).toEqual([]);

    const lead = await signedIn('lead', path);
    await lead.page.getByLabel('Reason').fill('Not during the sale');
    await lead.button('Refuse').tap();
    await sees('Not during the sale');
    expect((await live('Deployment', 'checkout', shop.namespace)).spec.replicas).toBe(1);
    expect(await audit('question-refused')).toEqual([]);
  });

  it('shows an approver the record of who asked and who answered', async () => {
    const { page, audit, sees } = await signedIn('lead', '/');
    await page.getByRole('link', { name: 'Record', exact: true }).tap();
    await sees('opencode, through');
    expect(await audit('record')).toEqual([]);
    await page.getByLabel('Text').fill('in no record');
    await page.keyboard.press('Enter');
    await sees('Nothing in the record matches');
    await page.getByLabel('Text').fill('during the sale');
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'opencode, through' }).tap();
    await sees('Verified.');
    await sees('k8s_apply: refused by lead');
    expect(await audit('conversation')).toEqual([]);
    await page.goBack();
    await eventually(async () => (await page.getByLabel('Text').inputValue()) === 'during the sale');
  });

  it('lets its caller withdraw a question, and says what became of one in every other way', async () => {
    const { path } = await hostAsks('second-thoughts');
    const { page, audit, button, sees } = await signedIn('opencode', path);
    await button('Withdraw the question').tap();
    await sees('It was withdrawn by opencode. Nothing was changed.');

    // These take a restart or an hour to come about, so the server's answer is rewritten.
    const withdrawn = await api(`/api${path}`);
    const answer = { approved: true, approver: 'lead', route: 'console' };
    const ends = [
      [{ state: 'expired' }, 'Expired. Nothing was changed.'],
      [{ state: 'lapsed' }, 'Lapsed. Nothing was changed.'],
      [{ state: 'running', answer, ended_at: undefined }, 'Running'],
      [{ state: 'done', answer, result: { text: 'The disk is full.', failure: 'failed' } }, 'Failed'],
      [{ state: 'interrupted', answer }, 'It may have made its change'],
    ];
    for (const [end, words] of ends) {
      const json = { ...withdrawn, why: undefined, result: undefined, ...end };
      await page.route(`**/api${path}`, (route) => route.fulfill({ json }));
      await page.reload();
      await sees(words);
      expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    }
    expect(await audit('question-interrupted')).toEqual([]);
  });

  it('starts an incident by hand, and closes it', async () => {
    const calm = await freshNamespace('calm');
    const { page, audit, button, section, sees } = await signedIn('lead', `/?namespace=${calm}`);
    await page.getByText('Start an incident yourself').tap();
    await page.getByLabel('What is wrong?').fill('Customers say it is slow');
    await button('Start and diagnose').tap();
    await sees('Needs a person');
    await eventually(async () => expect(await page.title()).toBe('Customers say it is slow · Bowline'));
    await page.getByText('Close this incident').tap();
    await page.getByLabel('Why').fill('It was their wifi');
    expect(await audit('incident-no-cause')).toEqual([]);
    await button('Close it').tap();
    await section('Timeline').getByText('It was their wifi').waitFor();
  });

  it('says that it has lost the server, catches up, and keeps what was being typed', async () => {
    const { path, level } = await hostAsks('in-a-tunnel');
    const relay = await startRelay(bowline.url);
    onTestFinished(relay.stop);
    const { page, audit, button, sees } = await signedIn('lead', path, relay.url);
    await page.getByLabel('Reason').fill('Half a thou');

    relay.setCut(true);
    await sees('Lost the server.');
    await button('Approve').tap();
    await sees('It is not known whether this reached it.');
    expect(await audit('question-offline')).toEqual([]);
    relay.setCut(false);
    await page.getByText('Lost the server.').waitFor({ state: 'detached' });
    expect(await page.getByLabel('Reason').inputValue()).toBe('Half a thou');
    expect(await level()).toBe('1');

    // What happens meanwhile is shown once the server is back.
    relay.setCut(true);
    await sees('Lost the server.');
    await kubectl(['patch', 'configmap', 'in-a-tunnel', '-n', office, '--patch', '{"data":{"level":"5"}}']);
    const deputy = await signedIn('deputy', path);
    await deputy.button('Approve').tap();
    await deputy.sees('Read the new question');
    relay.setCut(false);
    await sees('Read the new question');
    expect(await audit('question-replaced')).toEqual([]);
    await page.getByRole('link', { name: 'Read the new question' }).tap();
    await sees("- data.level: '5'");
    expect(await level()).toBe('5');
  });
}

describeNode('the console’s page', () => describeWith(chromiumRoot, 'in Chromium', tests));
