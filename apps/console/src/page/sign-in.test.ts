// Signing in with real Chromium, to the built `bowline console` with no cluster.
import { openTab } from '@bowline/lab/services/browser-tab';
import { chromiumRoot, startChromium } from '@bowline/lab/services/chromium';
import { startConsole } from '@bowline/lab/services/console';
import { startOidcProvider } from '@bowline/lab/services/oidc';
import { atFileEnd, describeWith, eventually } from '@bowline/lab/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';

describeWith(chromiumRoot, 'signing in to the console’s page', () => {
  let chromium;
  beforeAll(async () => {
    chromium = await startChromium();
    atFileEnd(chromium.stop);
  });

  async function newTab(...origins) {
    const tab = await openTab(chromium.browser, { origins });
    onTestFinished(tab.close);
    return { ...tab, sees: (text) => tab.page.getByText(text).first().waitFor() };
  }

  it('takes the printed link once, keeps its code out of the address, and notices the session’s end', async () => {
    const bowline = await startConsole({ config: {} });
    onTestFinished(bowline.stop);
    const link = await eventually(async () => /http\S+#sign-in=\S+/.exec(await bowline.output())?.[0] ?? false);
    const { origin } = new URL(link);

    const { page, audit, sees } = await newTab(origin);
    await page.clock.install();
    const reply = await page.goto(link);
    expect(reply.headers()['content-security-policy']).toContain("default-src 'none'");
    await sees('This console takes no alerts yet');
    await sees('No cluster is configured');
    expect(page.url()).toBe(`${origin}/`);
    expect(await audit('now-empty')).toEqual([]);
    await page.goto(`${origin}/incidents/gone`);
    await sees('Could not load the incident');
    expect(await audit('incident-missing')).toEqual([]);

    // A connection that falls silent counts as lost.
    await page.getByText('Live', { exact: true }).waitFor({ state: 'attached' });
    await page.clock.pauseAt(Date.now() + 600_000);
    await sees('Lost the server.');
    await page.context().clearCookies();
    await page.clock.resume();
    await sees('Your session has ended.');

    const second = await newTab(origin);
    await second.page.goto(link);
    await second.page.getByRole('alert').waitFor();
    await second.sees('Sign in to Bowline');
    expect(await second.audit('sign-in-link')).toEqual([]);
  });

  it('goes through a real OIDC provider, back to the view that was asked for', async () => {
    const provider = await startOidcProvider({ accounts: { lead: { email: 'lead@example.com', groups: ['oncall'] } } });
    onTestFinished(() => provider.stop());
    const { issuer, clientId, clientSecret } = provider;
    const oidc = { issuer, client_id: clientId, client_secret_env: 'SECRET', roles: { approver: ['oncall'] } };
    const bowline = await startConsole({
      config: { team: { oidc, users: [{ name: 'deputy', role: 'viewer', token_env: 'TOKEN' }] } },
      env: { SECRET: clientSecret, TOKEN: 'deputy-token-0123456789abcdefghijklmnopqrstuv' },
    });
    onTestFinished(bowline.stop);

    const { page, audit, sees } = await newTab(bowline.url, issuer);
    const asked = `${bowline.url}/record?text=pricing`;
    await page.goto(asked);
    await sees('Sign in to Bowline');
    expect(await audit('sign-in')).toEqual([]);
    await page.getByLabel('Your token').fill('a guess');
    await page.getByRole('button', { name: 'Sign in' }).tap();
    await page.getByRole('alert').getByText(/token/).waitFor();

    await page.getByRole('link', { name: 'single sign-on' }).tap();
    await page.getByRole('button', { name: 'Cancel' }).tap();
    await sees('The identity provider did not sign you in.');
    await page.getByRole('link', { name: 'single sign-on' }).tap();
    await page.getByLabel('Account').fill('lead');
    await page.getByRole('button', { name: 'Sign in' }).tap();
    await sees('Nothing in the record matches');
    expect(page.url()).toBe(asked);
    await page.getByLabel('Account: lead@example.com').tap();
    await sees('An approver');
    expect(await audit('record-empty')).toEqual([]);

    await page.getByRole('button', { name: 'Sign out' }).tap();
    await page.getByRole('heading', { name: 'Sign in to Bowline' }).waitFor();
    await page.reload();
    await page.getByRole('heading', { name: 'Sign in to Bowline' }).waitFor();
  });
});
