import { chromiumRoot, startChromium } from '@bowline/lab/services/chromium';
import { startConsole } from '@bowline/lab/services/console';
import { describeWith } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';

describeWith(chromiumRoot, 'Chromium', () => {
  it('a person who follows a notification from another site arrives signed in, at that view', async () => {
    const token = 'the-token-of-the-team-lead';
    const users = [{ name: 'lead', token_env: 'LEAD', role: 'approver' }];
    const server = await startConsole({
      config: { workspace: { enabled: false }, team: { users } },
      env: { LEAD: token },
    });
    onTestFinished(server.stop);
    const { browser, stop } = await startChromium();
    onTestFinished(stop);
    const page = await browser.newPage();
    await page.request.post(`${server.url}/api/session`, { data: { token } });

    // The browser is handed this page, and asks nobody for it.
    const chat = 'https://chat.lab.test/';
    await page.route(chat, (route) =>
      route.fulfill({ contentType: 'text/html', body: `<a href="${server.url}/record">Open</a>` }),
    );
    await page.goto(chat);
    const [reply] = await Promise.all([page.waitForResponse(/\/api\/record/), page.getByRole('link').click()]);
    expect([reply.status(), page.url()]).toEqual([200, `${server.url}/record`]);
  });
});
