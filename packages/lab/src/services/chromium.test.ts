import { expect, it, onTestFinished } from 'vitest';
import { run } from '../process/run.ts';
import { describeWith } from '../testing/describe.ts';
import { openTab } from './browser-tab.ts';
import { chromiumIn, chromiumRoot, startChromium } from './chromium.ts';

describeWith(chromiumRoot, 'Chromium', (root) => {
  it('takes no library from the machine but the C and C++ runtimes', async () => {
    const { program, libraryPath } = chromiumIn(root);
    const listed = await run('ldd', [program], { env: { PATH: process.env.PATH, LD_LIBRARY_PATH: libraryPath } });
    const libraries = listed.split('\n').filter((line) => line.includes('=>'));
    const runtime = /^\s*lib(?:c|m|mvec|dl|pthread|resolv|rt|gcc_s|stdc\+\+)\.so/;
    expect(libraries.length).toBeGreaterThan(30);
    expect(libraries.filter((line) => !line.includes(root) && !runtime.test(line))).toEqual([]);
  });

  it('gives a tab whose audit finds each kind of fault', async () => {
    const { browser, stop } = await startChromium();
    onTestFinished(stop);
    const { page, audit } = await openTab(browser, { origins: [] });
    // The request is answered here, and never leaves the browser.
    await page.route('**', (route) =>
      route.fulfill({
        headers: { 'content-type': 'text/html', 'content-security-policy': "script-src 'none'" },
        body: `<html lang="en"><title>Faulty</title><meta name="viewport" content="width=device-width">
          <style>p { width: 900px } @media (prefers-color-scheme: dark) { p { color: #eee } }</style>
          <p>Pale in the dark</p><script>1</script>`,
      }),
    );
    await page.goto('http://faulty.test/');
    expect(await audit('faulty')).toEqual([
      'request: http://faulty.test/',
      expect.stringContaining('The CSP blocked script-src'),
      'the page is 908 px wide',
      expect.stringMatching(/^dark: color-contrast/),
    ]);
  });

  it('finds no fault in a button that is enabled just as the audit begins', async () => {
    const { browser, stop } = await startChromium();
    onTestFinished(stop);
    const { page, audit } = await openTab(browser, { origins: [] });
    await page.setContent(`<html lang="en"><title>Sound</title><meta name="viewport" content="width=device-width">
      <style>
        button { color: #fff; background: #146 }
        [aria-disabled=true] { opacity: 0.3 }
        @media (prefers-reduced-motion: no-preference) { [aria-disabled=false] { transition: opacity 60s } }
      </style>
      <p>A fix waits.</p><button aria-disabled="true">Approve</button>`);
    await page.evaluate(() => {
      const button = document.querySelector('button');
      button.getAttribute = (name) => {
        if (name === 'aria-disabled') button.ariaDisabled = 'false';
        return Element.prototype.getAttribute.call(button, name);
      };
    });
    expect(await audit('sound')).toEqual([]);
    expect(await page.evaluate('document.querySelector("button").ariaDisabled')).toBe('false');
  });
});
